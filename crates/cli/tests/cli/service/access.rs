//! Who reaches what.

use super::*;

const OPEN: [&str; 3] = ["/healthz", "/readyz", "/openapi.json"];

#[test]
fn every_route_has_a_rule_and_keeps_to_it() {
    let shell = Shell::new();
    let server = library(&shell);
    let key =
        |scope| server.with(shell.json(&format!("keys create --scope {scope}"))["key"].as_str().unwrap());
    let (serve, metrics, revoked) = (key("serve"), key("metrics"), key("admin"));
    let orphan = revoked.token(json!({"user": "ada"}));
    shell.text(&format!("keys revoke {}", shell.json("keys list")[2]["id"].as_str().unwrap()));
    let (bo, expired) =
        (server.token(json!({"user": "bo"})), server.token(json!({"user": "ada", "ttl": 0.000_001})));
    let own = server.token(json!({"user": "ada"})).secret.unwrap();
    let forged = format!(
        "{}.{}",
        own.split('.').next().unwrap(),
        bo.secret.as_ref().unwrap().split('.').nth(1).unwrap()
    );
    let near_miss = format!("{}0", &serve.secret.as_ref().unwrap()[..30]);
    let strangers = [
        Client { secret: None, ..server.clone() },
        server.with(&near_miss),
        server.with(&forged),
        revoked,
        orphan,
        expired,
    ];

    let (document, mut walked) = (server.get("/openapi.json"), 0);
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let route = format!(
                "{} {}",
                method.to_uppercase(),
                path.replace("{user}", "ada").replace(['{', '}'], "")
            );
            let body = match path.as_str() {
                "/v1/events" => json!([play("ada", "jazz1")]),
                "/v1/declarations" => json!({"user": "ada", "type": "block", "target": "item:a"}),
                "/v1/recommend" => json!({"user": "ada"}),
                "/v1/similar" => json!({"user": "ada", "item": "jazz1"}),
                _ => Value::Null,
            };
            let status = |client: &Client| client.call(&route, body.clone()).0;
            let rule = operation["x-access"].as_str().unwrap_or_else(|| panic!("{route} has no rule"));
            assert_eq!(rule == "anyone", OPEN.contains(&path.as_str()), "{route}");
            if rule != "anyone" {
                assert_eq!(strangers.each_ref().map(status), [401; 6], "{route}");
                assert_eq!(status(&bo), 403, "{route}");
                assert_eq!(status(&metrics) == 403, rule != "metrics", "{route}");
                assert_eq!(status(&serve) == 403, ["admin", "metrics"].contains(&rule), "{route}");
                walked += 1;
            }
        }
    }
    assert!(walked >= 20);
    let log = shell.read("log");
    assert!(
        log.contains("/v1/users/{user}")
            && ["/ada", ADMIN, &own, &serve.secret.unwrap()].iter().all(|secret| !log.contains(secret))
    );
}

#[test]
fn a_token_acts_for_its_person_within_its_filter() {
    let shell = Shell::new();
    let server = library(&shell);
    let ada = server.token(json!({"user": "ada", "filter": ["topic:jazz"]}));
    ada.ok("POST /v1/events", json!([{"item": "chess1", "action": "play", "trigger": "search"}]));
    ada.ok("POST /v1/declarations", json!({"type": "block", "target": "item:jazz0"}));
    assert_eq!(ada.get("/v1/users/ada/events")["total"], 1);
    let list = ada.list(json!({"n": 20, "filter": ["topic:chess", "topic:jazz"]}));
    assert!(list.len() == 9 && list.iter().all(|item| item.starts_with("jazz")), "{list:?}");
    ada.refuses(
        "POST /v1/events",
        json!([{"item": "a", "action": "impression", "propensity": 0.1}]),
        403,
        "propensity",
    );
    ada.refuses("POST /v1/tokens", json!({"user": "ada"}), 403, "route");
    ada.refuses("POST /v1/users/ada/merge", json!({"from": "p1"}), 403, "route");
    let anothers = server.ok("POST /v1/recommend", json!({"user": "p1"}))["slate"].clone();
    ada.refuses("POST /v1/recommend", json!({"after": anothers}), 400, "same person");
}

#[test]
fn a_visitors_token_can_send_but_not_read_after_they_sign_in() {
    let shell = Shell::new();
    let server = Server::start(&shell);
    let guest = server.token(json!({"user": "guest"}));
    server.ok("POST /v1/users/ada/merge", json!({"from": "guest"}));
    guest.ok("POST /v1/events", json!([play("guest", "a")]));
    assert_eq!(server.get("/v1/users/ada/events")["total"], 1);
    guest.refuses("GET /v1/users/guest", Value::Null, 401, "signed in");
}

#[test]
fn a_token_is_rate_limited_and_a_key_is_not() {
    let shell = Shell::new();
    let server = Server::with_config(&shell, "[server]\ntoken_requests_per_second = 1");
    let is_limited = |client: &Client| {
        (0..200).any(|_| client.call("GET /v1/users/ada/declarations", Value::Null).0 == 429)
    };
    assert!(is_limited(&server.token(json!({"user": "ada"}))) && !is_limited(&server));
}

#[test]
fn only_listed_origins_may_call_from_a_page() {
    let shell = Shell::new();
    let server = Server::with_config(&shell, "[server]\nallowed_origins = ['https://shop.example']");
    let is_allowed = |origin| {
        let headers = [("Origin", origin), ("Access-Control-Request-Method", "POST")];
        server
            .send("OPTIONS /v1/events", &headers, "")
            .unwrap()
            .headers()
            .contains_key("access-control-allow-origin")
    };
    assert!(is_allowed("https://shop.example") && !is_allowed("https://other.example"));
}

#[test]
#[cfg(unix)]
fn the_first_key_is_made_in_a_file_for_its_owner_alone() {
    use std::os::unix::fs::PermissionsExt;

    let shell = Shell::new();
    let start =
        || Server::spawn(&shell, shell.command("serve --listen 127.0.0.1:0").env("SOUGHT_API_KEY", ""));
    drop(start());
    let key = shell.read("sought-data/admin.key");
    assert_eq!(shell.path("sought-data/admin.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!shell.read("log").contains(key.trim()));
    assert!(start().with(key.trim()).get("/metrics").as_str().unwrap().contains("sought_events_total 0"));
}
