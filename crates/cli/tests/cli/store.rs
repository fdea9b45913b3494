//! The store's files.

use crate::shell::Shell;

#[test]
fn a_store_from_a_newer_version_is_refused_and_left_alone() {
    let shell = Shell::new();
    shell.text("train");
    let file = shell.path("sought-data/sought.db");
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = std::fs::read(&file).unwrap();
    shell.fails("train", 1, &["999", "newer"]);
    assert!(std::fs::read(&file).unwrap() == before);
}

#[test]
fn an_import_killed_half_way_leaves_the_store_as_it_was() {
    let shell = Shell::new();
    shell.write("first.csv", "user,item\nada,a\n");
    shell.text("import events first.csv");
    let before = shell.json("status");
    let rows: String = (0..400_000).map(|n| format!("person-{n},item-{}\n", n % 999)).collect();
    shell.write("large.csv", format!("user,item\n{rows}"));

    let mut import = shell.command("import events large.csv").spawn().unwrap();
    let written = || shell.path("sought-data/sought.db-wal").metadata().map_or(0, |log| log.len());
    while written() < 1 << 20 {
        assert!(import.try_wait().unwrap().is_none(), "it ended before it wrote anything");
        std::thread::yield_now();
    }
    import.kill().unwrap();
    import.wait().unwrap();
    assert_eq!(shell.json("status"), before);
}

#[test]
fn imports_at_the_same_time_are_all_stored() {
    let shell = Shell::new();
    let start = |n| {
        shell.write(&format!("{n}.csv"), format!("user,item\nada,item-{n}\n"));
        shell.command(&format!("import events {n}.csv")).spawn().unwrap()
    };
    for mut import in [0, 1, 2, 3].map(start) {
        assert!(import.wait().unwrap().success());
    }
    assert_eq!(shell.json("status")["items"], 4);
}
