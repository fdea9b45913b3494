//! `sought simulate`, and the files that go in and out of it.

use crate::shell::Shell;

const SMALL: &str = "people = 40\nitems = 60\nrounds = 3\nseeds = 2\npolicies = ['sought', 'random']\n";

#[test]
fn the_export_imports_and_tastes_can_be_fitted_to_it() {
    let shell = Shell::new();
    shell.write("small.toml", SMALL);
    let made_up = shell.json("simulate small.toml --export out --with viewers.declare=1");
    for (records, file) in
        [("items", "items"), ("events", "sought/events"), ("declarations", "sought/declarations")]
    {
        assert!(shell.json(&format!("import {records} out/{file}.csv"))["imported"].as_u64() > Some(0));
    }
    let read = |file| std::fs::read_to_string(shell.path(file)).unwrap();
    assert_eq!(
        read("out/sought/events.csv").matches(",play,").count() + 1,
        read("out/sought/true-plays.csv").lines().count()
    );

    let fitted = shell.json("simulate small.toml --tastes out/random/events.csv --with viewers.declare=1");
    let utility =
        |result: &serde_json::Value| result["policies"]["sought"]["utility"]["value"].as_f64().unwrap();
    assert_ne!(utility(&fitted), utility(&made_up));
    shell.write("few.csv", "user,item\nada,a\n");
    shell.fails("simulate small.toml --tastes few.csv", 2, &["32 items"]);
}

#[test]
fn the_report_has_charts_and_keeps_text_as_text() {
    let shell = Shell::new();
    shell.write("small.toml", format!("{SMALL}description = '<script>alert(1)</script>'"));
    shell.text("simulate small.toml --html report.html");
    let page = std::fs::read_to_string(shell.path("report.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && page.contains("<polyline"));
}

#[test]
fn a_bad_scenario_is_refused_by_key_and_line() {
    let shell = Shell::new();
    for (text, words) in [
        ("rounds = 3\n[site]\nautoplay = 1.5", ["line 3", "autoplay", "0 to 1"]),
        ("\npeeple = 5", ["line 2", "peeple", "people"]),
        ("policies = ['best']", ["line 1", "best", "watch-history"]),
        ("\n[configs.mine]\nevidence.gate = 7", ["line 2", "gate", "0 to 1"]),
        ("[configs.'../up']", ["line 1", "../up", "letters"]),
    ] {
        shell.write("bad.toml", text);
        shell.fails("simulate bad.toml", 2, &words);
    }
    shell.fails("simulate autoplai", 2, &["lean-back"]);
    shell.fails("simulate autoplay --with people=1000000", 2, &["limit"]);
}
