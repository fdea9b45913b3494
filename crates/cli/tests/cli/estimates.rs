//! `estimate` and `calibrate`.

use crate::public_data::data;
use crate::shell::Shell;

const READ: &str = "estimate log.csv --anonymous --set action=impression --flag play=click";

/// `a` is shown four times in five and taken one time in ten. `b` is taken half of the time.
fn shell(rows: usize) -> Shell {
    let row = |n: usize| match n % 5 {
        0 => format!("b,1,0.2,{}\n", u8::from(n.is_multiple_of(10))),
        _ => format!("a,1,0.8,{}\n", u8::from(n % 50 < 5)),
    };
    let shell = Shell::new();
    shell.write("log.csv", format!("item,rank,propensity,click\n{}", (0..rows).map(row).collect::<String>()));
    shell.write("policy.csv", "item,rank,probability\na,1,0.25\nb,1,0.75\n");
    shell
}

#[test]
fn each_estimate_matches_a_sum_by_hand() {
    let shell = shell(1000);
    shell.write("rewards.csv", "item,rank,reward\na,1,0.2\nb,1,0.3\n");
    let result = shell.json(&format!("{READ} --policy policy.csv --rewards rewards.csv --switch 2"));
    // The truth is 0.25 × 0.1 + 0.75 × 0.5. Switch-DR corrects `a` alone, since `b` has a weight of 3.75.
    for (name, value) in [("ips", 0.4), ("snips", 0.4), ("dm", 0.275), ("dr", 0.4), ("switch_dr", 0.25)] {
        let [found, low, high] =
            ["value", "low", "high"].map(|key| result["estimates"][name][key].as_f64().unwrap());
        assert!((found - value).abs() < 1e-12 && low < 0.4 && 0.4 < high && high < 0.5, "{name}: {result}");
    }
    let sample = 1e6 / (800.0 * 0.3125f64.powi(2) + 200.0 * 3.75f64.powi(2));
    assert!(
        (result["effective_sample_size"].as_f64().unwrap() - sample).abs() < 1e-6
            && result["unsupported"] == 0.0
    );
    assert!(!shell.path("sought-data").exists());

    shell.text("import events log.csv --anonymous --set action=impression --flag play=click");
    assert_eq!(shell.json("estimate --policy policy.csv --rewards rewards.csv --switch 2"), result);
}

#[test]
fn too_little_says_what_it_needs() {
    let needs = |shell: &Shell, line: &str, what: &str| {
        let result = shell.json(line);
        let figure = result.get("rival_share").unwrap_or(&result["estimates"]["dr"]);
        assert!(figure["value"].is_null() && figure["needs"].as_str().unwrap().contains(what), "{result}");
    };
    needs(&shell(40), &format!("{READ} --policy policy.csv"), "there are 40");
    let shell = shell(1000);
    shell.write("unseen.csv", "item,rank,probability\na,1,0.2\nnever-shown,1,0.8\n");
    shell.write("empty.toml", "");
    needs(
        &shell,
        &format!("{READ} --policy unseen.csv"),
        "80% of them it could not; the log has no item `never-shown`",
    );
    needs(&shell, "estimate --candidate empty.toml", "slates");
    needs(&shell, "estimate --interleaved", "[experiment]");
    assert!(shell.text("calibrate").starts_with("# Calibration needs"));
}

#[test]
fn bad_probabilities_are_refused_by_line() {
    let (shell, line) = (shell(200), format!("{READ} --policy policy.csv"));
    for (rows, causes) in [
        ("a,1,1\na,2,0.5\nb,2,0.4\n", ["line 3", "rank 2", "0.9"]),
        ("a,1,1.5\nb,1,-0.5\n", ["line 2", "probability", "1.5"]),
        ("a,1,\n", ["line 2", "probability", "empty"]),
        ("a,1,0.5\na,1,0.5\n", ["line 3", "`a`", "earlier row"]),
    ] {
        shell.write("policy.csv", format!("item,rank,probability\n{rows}"));
        shell.fails(&line, 2, &causes);
    }
    shell.write("policy.csv", "item,rank,probability\na,1,1\n");
    shell.write("log.csv", "item,rank,propensity,click\na,1,0.5,0\na,1,0,1\n");
    shell.fails(&line, 2, &["line 3", "propensity"]);
}

#[test]
fn an_experiment_reads_its_config_from_beside_the_first() {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("configs")).unwrap();
    shell.write("configs/a.toml", "[experiment]\nconfig = 'b.toml'");
    shell.fails("--config configs/a.toml config", 2, &["b.toml"]);
    shell.write("configs/b.toml", "ranking.creator_cap = 1");
    shell.write("printed.toml", shell.text("--config configs/a.toml config"));
    assert_eq!(
        shell.json("--config printed.toml config")["experiment"]["settings"]["ranking"]["creator_cap"],
        1
    );
}

#[test]
fn a_negative_weight_for_autoplay_is_refused_by_name() {
    let shell = Shell::new();
    for key in ["long_autoplay", "finished_autoplay"] {
        shell.write("config.toml", format!("intentionality.{key} = -0.5"));
        shell.fails("--config config.toml config", 2, &[key]);
    }
}

#[test]
fn calibration_of_a_feed_prints_a_config_that_credits_long_autoplays() {
    let shell = Shell::new();
    shell.text("simulate lean-back --policies random --with seeds=1 --with rounds=12 --export out");
    shell.text("import items out/items.csv");
    shell.text("import events out/random/events.csv");
    shell.write("adopted.toml", shell.text("calibrate"));
    let weights = &shell.json("--config adopted.toml config")["intentionality"];
    assert!(weights["long_autoplay"].as_f64() >= Some(0.2) && weights["autoplay"] == 0.0, "{weights}");
    assert!(shell.text("--config adopted.toml status").contains("`long_autoplay` count as interest"));
}

#[test]
fn a_uniform_policy_on_its_own_public_log_gets_the_click_rate() {
    let (Some(data), shell) = (data(), Shell::new()) else { return };
    let rows = (0..34).flat_map(|item| (1..=3).map(move |rank| format!("{item},{rank},{}\n", 1.0 / 34.0)));
    shell.write("policy.csv", format!("item,rank,probability\n{}", rows.collect::<String>()));
    let result = shell
        .json(&format!("estimate {data}/open-bandit/random.csv.gz --preset open-bandit --policy policy.csv"));
    let [ips, logged] =
        [&result["estimates"]["ips"], &result["logged"]["random"]].map(|it| it["value"].as_f64().unwrap());
    assert!((ips - logged).abs() < 1e-12 && result["exposures"] == 10_000, "{result}");
}
