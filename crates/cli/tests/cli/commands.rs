//! From a log to a list.

use crate::shell::{Shell, column};

const LOG: &str = "user,item,trigger\nada,a,manual\nada,b,manual\nbo,a,search\nbo,advert,autoplay\n";

#[test]
fn a_log_becomes_an_explained_list() {
    let shell = Shell::new();
    shell.write("log.csv", LOG);
    assert_eq!(shell.json("import events log.csv")["imported"], 4);
    assert_eq!(shell.json("train")["model"], 1);
    let list = shell.json("recommend bo");
    assert_eq!(column(&list["items"], "item"), ["b", "advert"]);
    assert_eq!(shell.json("explain bo b")["score"], list["items"][0]["score"]);
    assert!(shell.text("recommend bo").contains("Because you chose a"));
    assert_eq!(shell.json("similar a")["items"][0]["item"], "b");
    shell.text("recommend --all -n 1 --out lists.csv");
    assert!(shell.read("lists.csv").starts_with("user,item,rank,score\nada,advert,1,"));
    assert_eq!(shell.json("forget bo")["events"], 2);
    assert_eq!(shell.json("status")["people"], 1);
}

#[test]
fn standard_input_is_a_file() {
    let shell = Shell::new();
    shell.write("log.csv", LOG);
    let input = std::fs::File::open(shell.path("log.csv")).unwrap();
    assert!(shell.command("import events -").stdin(input).output().unwrap().status.success());
    assert_eq!(shell.text("export events --user bo --out -").lines().count(), 3);
}

#[test]
fn the_demo_keeps_autoplayed_videos_out_of_only_one_list() {
    let demo = Shell::new().json("demo --no-serve");
    let pranks =
        |list: &str| column(&demo[list]["items"], "title").iter().filter(|it| it.contains("Goblin")).count();
    assert!(pranks("sought") == 0 && pranks("watch_history") >= 4, "{demo}");
}

#[test]
fn the_printed_config_reads_back_and_a_wrong_one_is_refused() {
    let shell = Shell::new();
    shell.write("all.toml", shell.text("config"));
    assert_eq!(shell.json("--config all.toml config"), shell.json("config"));
    shell.write("typo.toml", "[training]\nfactor = 8");
    shell.fails("status --config typo.toml", 2, &["typo.toml", "factor"]);
    shell.write("range.toml", "[evidence]\ngate = 2");
    shell.fails("status --config range.toml", 2, &["gate", "0 to 1"]);
}

#[test]
fn bad_usage_exits_with_2_and_makes_no_store() {
    let shell = Shell::new();
    shell.fails("recommend ada -n 1001", 2, &["1,000"]);
    shell.fails("recommend ada --at soon", 2, &["soon"]);
    shell.fails("export events --out events.xlsx", 2, &[".csv"]);
    shell.fails("forget ada", 2, &["no store"]);
    assert!(!shell.path("sought-data").exists());
    shell.fails("import events absent.csv", 2, &["absent.csv"]);
}

#[test]
fn a_title_cannot_drive_the_terminal() {
    let shell = Shell::new();
    shell.write("items.csv", "item,title\na,\u{1b}[2Jgone\n");
    shell.text("import items items.csv");
    let list = shell.text("recommend ada");
    assert!(list.contains("gone") && !list.contains('\u{1b}'));
}
