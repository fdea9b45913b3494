//! Running a server.

use super::*;

#[test]
fn it_trains_by_itself_until_an_operator_picks_a_model() {
    let shell = Shell::new();
    let server = Server::with_config(&shell, "");
    let model = || server.ok("POST /v1/recommend", json!({"user": "ada"}))["model"].clone();
    for round in 1..=2 {
        server.ok(
            "POST /v1/events",
            (0..150).map(|n| play(&format!("p{}", n % 9), &format!("i{n}"))).collect(),
        );
        eventually("a model is trained", || model() == round);
    }
    shell.text("models use 1");
    assert_eq!((model(), &shell.json("models list")[0]["in_use"]), (json!(1), &json!(true)));
    shell.fails("models use 9", 2, &["no model 9"]);
    shell.text("train");
    assert_eq!(model(), 3);
}

#[test]
fn it_sees_what_the_command_line_does() {
    let shell = Shell::new();
    let server = Server::start(&shell);
    server.ok("POST /v1/events", json!([play("bo", "a")]));
    assert_eq!(server.list(json!({"user": "ada"})), ["a"]);
    shell.write("log.csv", "user,item\ncy,b\n");
    shell.text("import events log.csv");
    shell.text("declare ada block item:a");
    assert_eq!(server.list(json!({"user": "ada"})), ["b"]);
    shell.text("forget cy");
    assert!(server.list(json!({"user": "ada"})).is_empty());
}

#[test]
fn a_backup_of_a_live_store_restores_whole() {
    let shell = Shell::new();
    let server = library(&shell);
    shell.text("backup copy.db");
    shell.fails("backup copy.db", 2, &["exists"]);
    shell.fails("restore copy.db", 2, &["exists"]);
    shell.fails("restore config.toml --store other", 2, &["not a Sought store"]);
    assert_eq!(shell.json("restore copy.db --store other"), shell.json("status"));
    assert_eq!(names(&shell.json("recommend p1 --store other")), server.list(json!({"user": "p1"})));
}

#[test]
fn it_records_its_last_slates_before_it_stops() {
    let shell = Shell::new();
    let server = library(&shell);
    server.list(json!({"user": "ada"}));
    assert!(server.stop());
    assert_eq!(shell.json("export slates --out slates.parquet")["rows"], 10);
}

#[test]
fn the_demo_serves_its_site_from_a_store_of_its_own() {
    let shell = Shell::new();
    let server =
        Server::spawn(&shell, shell.command("demo --listen 127.0.0.1:0").env("SOUGHT_API_KEY", ADMIN));
    assert_eq!(server.list(json!({"user": "you"})).len(), 10);
    assert!(server.stop() && !shell.path("sought-data").exists());
}
