//! What the routes do.

use super::*;

#[test]
fn events_declarations_and_items_act_on_the_very_next_request() {
    let shell = Shell::new();
    let server = library(&shell);
    let ada = json!({"user": "ada", "n": 3, "include": ["url"]});
    server.ok("POST /v1/events", json!([play("ada", "jazz4")]));
    let list = server.ok("POST /v1/recommend", ada.clone());
    assert!(names(&list).iter().all(|item| item.starts_with("jazz")) && list["items"][0]["url"].is_string());
    assert_eq!(list["items"][0]["score"], shell.json("recommend ada")["items"][0]["score"]);

    server.ok("POST /v1/declarations", json!({"user": "ada", "type": "snooze", "target": "topic:Jazz"}));
    assert!(server.list(ada.clone()).iter().all(|item| item.starts_with("chess")));
    assert_eq!(server.get("/v1/users/ada/explain?item=jazz1")["excluded_by"]["type"], "snooze");
    server.ok("DELETE /v1/users/ada/declarations?type=snooze&target=topic:jazz", Value::Null);
    assert_eq!(server.get("/v1/users/ada/declarations")["declarations"], json!([]));

    let is_listed = || server.list(json!({"user": "ada", "filter": ["topic:new"]})) == ["debut"];
    server.ok("PUT /v1/items", json!([{"item": "debut", "topics": ["new"]}]));
    assert!(is_listed());
    server.ok("PATCH /v1/items", json!([{"item": "debut", "topics": null, "title": "Debut"}]));
    assert!(!is_listed() && server.get("/v1/items/debut") == json!({"item": "debut", "title": "Debut"}));
    server.ok("DELETE /v1/items/debut", Value::Null);
    server.ok("POST /v1/events", json!([play("bo", "debut")]));
    assert_eq!(server.list(json!({"user": "ada", "n": 99})).len(), 19);
}

#[test]
fn a_batch_is_stored_whole_or_not_at_all_and_a_retry_adds_nothing() {
    let shell = Shell::new();
    let server = Server::start(&shell);
    let lines = r#"{"user": "ada", "item": "a", "action": "like", "id": "1"}
        {"user": "ada", "item": "b", "action": "skip", "time": 1700000000}"#;
    assert_eq!(server.ok("POST /v1/events", json!(lines))["imported"], 2);
    assert_eq!(server.ok("POST /v1/events", json!(lines))["duplicates"], 2);
    server.refuses(
        "POST /v1/events",
        json!([play("bo", "a"), {"user": "ada", "item": "c", "action": "like", "id": "1"}]),
        409,
        "`1`",
    );
    server.refuses(
        "POST /v1/events",
        json!([play("bo", "a"), {"user": "bo", "item": "a", "action": "play"}]),
        400,
        "record 2: `trigger`",
    );
    server.ok("DELETE /v1/users/ada/events/1", Value::Null);
    assert_eq!(crate::shell::column(&server.get("/v1/users/ada/events")["events"], "item"), ["b"]);
    assert_eq!(shell.json("status")["events"], 1);
}

#[test]
fn pages_do_not_repeat_and_only_they_are_recorded() {
    let shell = Shell::new();
    let server = library(&shell);
    assert_eq!(
        server.ok("POST /v1/recommend", json!({"user": "ada", "preview": true}))["slate"],
        Value::Null
    );
    let (mut seen, mut after) = (Vec::new(), Value::Null);
    for _ in 0..3 {
        let page = server.ok("POST /v1/recommend", json!({"user": "ada", "n": 8, "after": after}));
        seen.extend(names(&page));
        after = page["slate"].clone();
    }
    assert_eq!(seen, server.list(json!({"user": "ada", "n": 99, "preview": true})));
    eventually("the slates are stored", || shell.text("export slates --out -").lines().count() == 21);
    assert_eq!(shell.json("status")["events"], 200);
}

#[test]
fn an_explored_slot_can_be_followed_from_its_list_to_the_export() {
    let shell = Shell::new();
    let server = library(&shell);
    let preview = server.ok("POST /v1/recommend", json!({"user": "ada", "explore": 1, "preview": true}));
    assert_eq!(preview["items"][0]["propensity"], 1.0);
    let list = server.ok("POST /v1/recommend", json!({"user": "ada", "n": 2, "explore": 1}));
    let (slot, slate) = (&list["items"][1], &list["slate"]);
    assert!(slot["source"] == "explore" && slot["propensity"] == 1.0 / 19.0, "{list}");
    let play = json!([{"item": slot["item"], "action": "play", "trigger": "recommendation", "slate": slate}]);
    server.token(json!({"user": "ada"})).ok("POST /v1/events", play);
    eventually("the slate is stored", || shell.json("export slates --out slates.json")["rows"] == 2);
    let rows: Value = serde_json::from_str(&shell.read("slates.json")).unwrap();
    assert!(
        rows[0]["click"] == 0 && rows[1]["click"] == 1 && rows[1]["propensity_score"] == slot["propensity"],
        "{rows}"
    );
}

#[test]
fn what_plays_next_never_leads_in_a_circle() {
    let shell = Shell::new();
    let server = library(&shell);
    for (user, reports_plays) in [("ada", true), ("bo", false)] {
        let mut played = vec!["jazz0".to_owned()];
        for step in 0..8 {
            let event = json!([{"user": user, "item": played[step], "action": "play", "autoplay": true, "duration": 3}]);
            server.ok("POST /v1/events", if reports_plays { event } else { json!([]) });
            let request = json!({"user": user, "item": played[step], "n": 1, "preview": reports_plays});
            let next = names(&server.ok("POST /v1/similar", request)).remove(0);
            assert!(!played.contains(&next), "{played:?} {next}");
            played.push(next);
        }
    }
}

#[test]
fn any_id_works_in_a_path() {
    let shell = Shell::new();
    let server = Server::start(&shell);
    let id = "a/b 視頻?#%+";
    let escaped: String = id.bytes().map(|byte| format!("%{byte:02X}")).collect();
    server.ok("PUT /v1/items", json!([{"item": id}]));
    server.ok("POST /v1/events", json!([play(id, id)]));
    assert_eq!(server.get(&format!("/v1/items/{escaped}"))["item"], id);
    assert_eq!(server.get(&format!("/v1/users/{escaped}"))["events"][0]["user"], id);
    assert_eq!(server.get(&format!("/v1/users/{escaped}/state?target=item:{escaped}"))["phase"], "active");
}

#[test]
fn what_is_unknown_or_past_a_limit_is_refused_by_name() {
    let shell = Shell::new();
    let server = Server::start(&shell);
    let many = |count| vec![0; count];
    for (route, body, status, cause) in [
        ("POST /v1/events", json!([{"user": "a", "action": "search", "colour": null}]), 400, "`colour`"),
        ("POST /v1/recommend", json!({"user": "a", "budget": {"colour": 1}}), 400, "`colour`"),
        (
            "POST /v1/declarations",
            json!({"user": "a", "type": "like", "target": "item:a", "colour": 1}),
            400,
            "`colour`",
        ),
        ("PUT /v1/items", json!([{"item": "a", "colour": null}]), 400, "`colour`"),
        ("GET /v1/users/a/events?colour=1", Value::Null, 400, "`colour`"),
        ("POST /v1/recommend", json!({"user": "a", "include": ["colour"]}), 400, "title, teaser"),
        ("POST /v1/recommend", json!({"user": "a", "n": 1001}), 400, "1,000"),
        ("POST /v1/recommend", json!({"user": "a".repeat(513)}), 400, "512 bytes"),
        ("PUT /v1/items", json!([{"item": "a", "body": "a".repeat((1 << 20) + 1)}]), 400, "1 MiB"),
        ("PUT /v1/items", json!([{"item": "a", "cover_vector": many(4097)}]), 400, "4,096"),
        ("PUT /v1/items", json!([{"item": "a", "cover_vector": many(200_000)}]), 413, "4,096"),
        ("POST /v1/events", json!(many(10_001)), 413, "10,000"),
        ("POST /v1/events", json!(" ".repeat((16 << 20) + 1)), 413, "16 MiB"),
        ("POST /v1/events", json!("[{"), 400, "not JSON"),
        ("GET /v1/nothing", Value::Null, 404, "route"),
        ("GET /v1/events", Value::Null, 405, "method"),
    ] {
        server.refuses(route, body, status, cause);
    }
}

#[test]
fn a_forgotten_person_is_in_no_file_and_does_not_come_back() {
    let shell = Shell::new();
    let server = library(&shell);
    let token = server.token(json!({"user": "zebediah"}));
    let event = json!([{"user": "zebediah", "item": "jazz1", "action": "like", "id": "1"}]);
    let said = json!({"user": "zebediah", "type": "block", "target": "item:a", "id": "2"});
    server.ok("POST /v1/events", event.clone());
    server.ok("POST /v1/declarations", said.clone());
    server.ok("POST /v1/train", json!({"tune": false}));
    shell.text("export events --user zebediah --out his.csv");
    token.list(json!({}));
    assert_eq!(token.get("/v1/users/zebediah")["slates"].as_array().unwrap().len(), 10);
    token.list(json!({}));
    let is_held = || {
        let mut files = std::fs::read_dir(shell.path("sought-data"))
            .unwrap()
            .map(|file| std::fs::read(file.unwrap().path()).unwrap());
        files.any(|bytes| bytes.windows(8).any(|window| window == b"zebediah"))
    };
    assert!(is_held());

    assert_eq!(token.ok("DELETE /v1/users/zebediah", Value::Null)["events"], 1);
    assert!(!is_held());
    token.refuses("POST /v1/recommend", json!({}), 401, "in force");
    assert_eq!(server.ok("POST /v1/events", event)["imported"], 0);
    server.refuses("POST /v1/declarations", said, 400, "forgotten");
    assert_eq!(shell.json("import events his.csv")["imported"], 0);
    assert!(server.stop() && !is_held());
}
