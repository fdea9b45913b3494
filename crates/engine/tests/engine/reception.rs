//! Ranking by what came of showings.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sought_engine::{Engine, ModelSummary, Part, TrainRequest};

use crate::story::*;

const END: i64 = 20 * DAY;

/// Everyone is shown `pushed` items five times as often as `gem` ones, which they take twice as
/// readily. `bait` is taken as readily as a gem, and dropped at once.
fn site() -> Vec<String> {
    let (mut rng, mut lines) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
    for (person, day) in (0..150).flat_map(|person| (0..12).map(move |day| (person, day))) {
        for rank in 1..=7 {
            let (maker, chance, seconds) = [("gem", 0.3, 200), ("bait", 0.3, 3)]
                .get(rng.random_range(0..7))
                .copied()
                .unwrap_or(("pushed", 0.15, 200));
            let about = |action: &str, item: u32| {
                format!("{} p{person} {action} {maker}{item} rank={rank} random=true", day * DAY)
            };
            let item = rng.random_range(0..60);
            lines.push(format!("{}\n", about("impression", item)));
            lines.extend(
                rng.random_bool(chance)
                    .then(|| format!("{} trigger=recommendation duration={seconds}\n", about("play", item))),
            );
        }
    }
    lines
}

fn tuned(lines: &[String]) -> (Engine, ModelSummary) {
    let engine = story(&lines.concat());
    let items = (0..60).flat_map(|n| {
        ["gem", "bait", "pushed"]
            .map(|maker| format!("{maker}{n} creators={maker}{} topics={maker} duration=300\n", n % 6))
    });
    stock(&engine, &items.collect::<String>());
    let request = TrainRequest { factors: Some(8), at: Some(minute(END)), ..TrainRequest::default() };
    let summary = engine.train(&request).unwrap();
    (engine, summary)
}

#[test]
fn what_is_taken_when_shown_beats_what_is_taken_most() {
    let (engine, _) = tuned(&site());
    assert!(count_on("gem", &listed(&engine, "ada", &top(10, END))) >= 8);
    stock(&engine, "new-gem creators=gem0 topics=gem\nnew-bait creators=bait0 topics=bait");
    assert!(explain(&engine, "new-gem", END).score > 1.5 * explain(&engine, "new-bait", END).score);

    let chance = |item| explain(&engine, item, END).preference.known().unwrap().value;
    assert!((0.2..0.4).contains(&chance("gem7")) && (0.1..0.2).contains(&chance("pushed7")));
}

#[test]
fn the_parts_add_up_and_being_shown_only_lowers_a_score() {
    let (engine, _) = tuned(&site());
    tell(&engine, "1 ada play gem1 trigger=search duration=280").unwrap();
    for slot in engine.recommend("ada", &top(10, END)).unwrap().items {
        let it = explain(&engine, &slot.item, END);
        assert!(
            it.score == slot.score
                && (it.parts.iter().map(|(_, part)| part).sum::<f64>() - it.score).abs() < 1e-9
        );
        let own = it.parts.get(Part::Interest) + it.parts.get(Part::Intent);
        assert!((it.because.iter().map(|because| because.contribution).sum::<f64>() - own).abs() < 0.01);
    }
    let scores = || ["gem2", "gem3", "gem8"].map(|item| explain(&engine, item, END).score);
    let before = scores();
    tell(&engine, "9 ada impression gem2\n9 ada play gem3 trigger=autoplay duration=100").unwrap();
    assert!(scores().iter().zip(before).all(|(&after, before)| after < before));
}

#[test]
fn refusals_hold_and_lists_stay_full() {
    let (engine, _) = tuned(&site());
    say(&engine, "1 block topic:gem\n1 less topic:pushed");
    let list = listed(&engine, "ada", &top(30, END));
    assert_eq!((list.len(), count_on("gem", &list)), (30, 0));
    assert_eq!(eligible(&engine, &top(1, END)).len(), 120);
}

#[test]
fn the_order_of_arrival_changes_nothing() {
    let lines = site();
    let backwards: Vec<String> = lines.iter().rev().cloned().collect();
    let [a, b] = [&lines, &backwards].map(|lines| tuned(lines).0.recommend("p3", &top(20, END)).unwrap());
    assert_eq!(a, b);
}

#[test]
fn showings_of_a_promoted_few_do_not_take_over_the_ranking() {
    let promoted =
        |line: &&String| line.contains(" play ") || line.contains("pushed1 ") || line.contains("pushed2 ");
    let lines: Vec<String> = site().iter().filter(promoted).cloned().collect();
    assert_eq!(tuned(&lines).1.reception, None);
}
