//! Real logs, from the folder that `SOUGHT_DATA` names.

use std::collections::BTreeSet;
use std::io::Write;

use crate::shell::{Shell, column};

/// The folder, as an argument.
pub fn data() -> Option<String> {
    let folder = std::env::var("SOUGHT_DATA").ok();
    if folder.is_none() {
        // Not `eprintln!`, which the test harness would hide.
        std::io::stderr().write_all(b"skipped: SOUGHT_DATA is not set\n").unwrap();
    }
    Some(std::fs::canonicalize(folder?).unwrap().to_str()?.replace(' ', "␣"))
}

/// Checks untuned NDCG@10 on each person's latest choices, as a multiple of popularity's.
fn check_accuracy(file: &str, events: u64, least_multiple: f64) {
    let (Some(data), shell) = (data(), Shell::new()) else { return };
    assert_eq!(shell.json(&format!("import events {data}/{file}"))["imported"], events);
    let result = shell.json("evaluate --no-tune");
    let multiple = result["ndcg"].as_f64().unwrap() / result["popularity"]["ndcg"].as_f64().unwrap();
    assert!(multiple > least_multiple, "{result}");
}

#[test]
fn movielens_small() {
    check_accuracy("movielens-small/ratings.csv", 100_836, 3.0);
}

#[test]
fn movietweetings() {
    check_accuracy("movietweetings/ratings.dat --preset movielens", 100_000, 1.05);
}

#[test]
fn online_retail() {
    check_accuracy("online-retail/onlineretail.csv.gz --where CustomerID!= --where Quantity>0", 397_924, 5.0);
}

#[test]
fn gowalla() {
    check_accuracy("gowalla/train.csv.gz", 810_128, 4.0);
}

#[test]
fn three_autoplays_for_every_play_teach_nothing() {
    let (Some(data), shell) = (data(), Shell::new()) else { return };
    let ratings =
        std::fs::read_to_string(format!("{}/movielens-small/ratings.csv", data.replace('␣', " "))).unwrap();
    let rows: Vec<Vec<&str>> = ratings.lines().skip(1).map(|row| row.split(',').collect()).collect();
    let films: BTreeSet<&str> = rows.iter().map(|row| row[1]).collect();
    let promoted: Vec<&str> = films.into_iter().step_by(50).collect();
    let (mut plays, mut autoplays) = (String::new(), String::new());
    for (number, row) in rows.iter().enumerate() {
        plays += &format!("{},{},{}\n", row[0], row[1], row[3]);
        for step in 1..=3 {
            let (film, time) =
                (promoted[(number * 3 + step) % promoted.len()], row[3].parse::<usize>().unwrap());
            autoplays += &format!("{},{film},{}\n", row[0], time + step);
        }
    }
    let measure = |rows: &str, trigger: &str| {
        shell.write("log.csv", rows);
        shell.text(&format!("import events log.csv --columns user,item,time --set trigger={trigger}"));
        shell.text("train --no-tune --at 2018-10-01");
        let lists = shell.text("recommend --all --out - --at 2018-10-01");
        let share = lists.lines().filter(|row| promoted.contains(&row.split(',').nth(1).unwrap())).count();
        let interest =
            |film| shell.json(&format!("explain 414 {film} --at 2018-10-01"))["state"]["interest"].clone();
        let interests: Vec<_> = promoted[..8].iter().map(interest).collect();
        (interests, share, shell.json("evaluate --no-tune --at 2018-10-01")["ndcg"].as_f64().unwrap())
    };
    let (before, after) = (measure(&plays, "manual"), measure(&autoplays, "autoplay"));
    assert_eq!(before.0, after.0);
    assert!(after.1 <= before.1 && after.2 >= 0.97 * before.2, "{before:?} {after:?}");
}

#[test]
fn a_dislike_takes_the_neighbours_with_it_and_known_declined_does_not() {
    let (Some(data), shell) = (data(), Shell::new()) else { return };
    shell.text(&format!("import events {data}/movielens-small/ratings.csv"));
    shell.text("train --no-tune");
    let items = |line: &str| {
        column(&shell.json(line)["items"], "item").into_iter().map(String::from).collect::<Vec<_>>()
    };
    let (mut neighbours_before, mut neighbours_after) = (0, 0);
    for user in (1..600).step_by(40) {
        let before = items(&format!("recommend {user} -n 21"));
        let neighbours = items(&format!("similar {}", before[0]));
        let count = |list: &[String]| list.iter().filter(|item| neighbours.contains(item)).count();

        shell.text(&format!("declare {user} known_declined item:{}", before[0]));
        assert_eq!(items(&format!("recommend {user} -n 20")), before[1..]);
        shell.text(&format!("declare {user} dislike item:{}", before[0]));
        neighbours_before += count(&before[..20]);
        neighbours_after += count(&items(&format!("recommend {user} -n 20")));
    }
    assert!(
        neighbours_before > 15 && neighbours_after * 10 <= neighbours_before * 4,
        "{neighbours_before} {neighbours_after}"
    );
}
