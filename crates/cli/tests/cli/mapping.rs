//! The flags that say how to read a file.

use serde_json::{Value, json};

use crate::shell::Shell;

/// The stored events, without the fields that are derived or unknown.
fn events(file: impl AsRef<[u8]>, flags: &str) -> Value {
    let shell = Shell::new();
    shell.write("log", file);
    shell.write("preset.toml", "separator = '|'\n[map]\nuser = 'who'\n[files.'log*'.set]\nitem = 'x'");
    shell.text(&format!("import events log {flags}"));
    shell.text("export events --out out.json");
    let mut events: Vec<serde_json::Map<_, _>> = serde_json::from_str(&shell.read("out.json")).unwrap();
    events.iter_mut().for_each(|event| event.retain(|field, value| field != "id" && value != "unknown"));
    events.sort_by_key(|event| (event["action"].to_string(), event["item"].to_string()));
    json!(events)
}

#[test]
fn columns_are_mapped_set_renamed_and_filtered() {
    let flags = "--map user=Kunde --set trigger=manual --rename action:view=play --where Menge>0 \
                 --unit duration=ms --rank-from 0";
    assert_eq!(
        events("Kunde,item,action,Menge,duration,rank\nk,a,view,2,1500,0\nk,b,return,-2,1,1\n", flags),
        json!([{"user": "k", "item": "a", "action": "play", "trigger": "manual", "rank": 1, "duration": 1.5}])
    );
}

#[test]
fn a_row_can_hold_several_events() {
    let flags = "--flag like=liked --each impression=shown --map play.duration=read";
    assert_eq!(
        events("user,item,liked,shown,read\nu,a,1,a|b,30\n", flags),
        json!([
            {"user": "u", "item": "a", "action": "impression", "rank": 1},
            {"user": "u", "item": "b", "action": "impression", "rank": 2},
            {"user": "u", "item": "a", "action": "like"},
            {"user": "u", "item": "a", "action": "play", "duration": 30.0},
        ])
    );
}

#[test]
fn a_file_with_no_header_is_read_as_described() {
    let flags = "--columns user,item,rating,time --separator ~ --encoding windows-1252 \
                 --time-format %d/%m/%Y␣%H:%M --time-zone Europe/Paris";
    assert_eq!(
        events(b"No\xebl~a~4~01/07/2025 12:00\n", flags),
        json!([{"user": "Noël", "item": "a", "action": "rate", "time": "2025-07-01T10:00:00Z", "rating": 4.0}])
    );
}

#[test]
fn a_preset_file_holds_the_same_flags() {
    let expected = json!([{"user": "u", "item": "x", "action": "play"}]);
    assert_eq!(events("who|other\nu|1\n", "--preset preset.toml"), expected);
}

#[test]
fn a_flag_that_fits_nothing_is_refused_with_the_choices() {
    let shell = Shell::new();
    shell.write("log.csv", "who,item\nu,a\n");
    shell.fails("import events log.csv", 2, &["--map user=COLUMN", "`who`"]);
    shell.fails("import events log.csv --map person=who", 2, &["person", "user, item"]);
    shell.fails("import events log.csv --map user=whom", 2, &["whom", "`who`"]);
    shell.fails("import events log.csv --preset netflix", 2, &["movielens"]);
}

#[test]
fn skipped_rows_go_to_a_file() {
    let shell = Shell::new();
    shell.write("log.csv", "user,item,duration\nu,a,1\nu,b,long\n");
    let report = shell.json("import events log.csv --skip-invalid");
    assert_eq!((&report["imported"], &report["rejected"]), (&json!(1), &json!(1)));
    assert!(shell.read("log.csv.rejected.csv").contains("log.csv,3,duration,long"));
}
