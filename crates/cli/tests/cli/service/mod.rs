//! `sought serve`, as a client meets it.

mod access;
mod api;
mod durability;
mod operations;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::{Request, Response};

use crate::shell::Shell;

const ADMIN: &str = "the-admin-key";

struct Server {
    process: Child,
    client: Client,
}

#[derive(Clone)]
struct Client {
    agent: ureq::Agent,
    url: String,
    secret: Option<String>,
}

impl Server {
    /// It trains and explores only when asked to.
    fn start(shell: &Shell) -> Self {
        Self::with_config(shell, "server.train_automatically = false\nexploration.rate = 0")
    }

    fn with_config(shell: &Shell, config: &str) -> Self {
        shell.write("config.toml", config);
        Self::spawn(
            shell,
            shell
                .command("serve --listen 127.0.0.1:0 --config config.toml --log debug")
                .env("SOUGHT_API_KEY", ADMIN),
        )
    }

    fn spawn(shell: &Shell, command: &mut Command) -> Self {
        let log = std::fs::File::create(shell.path("log")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let url =
            lines.find_map(|line| line.split(' ').find(|word| word.starts_with("http://")).map(String::from));
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let url = url.unwrap_or_else(|| panic!("{}", shell.read("log")));
        Self { process, client: Client { agent, url, secret: Some(ADMIN.into()) } }
    }

    /// Asks it to stop, and says whether it did so cleanly.
    fn stop(mut self) -> bool {
        Command::new("sh").args(["-c", &format!("kill {}", self.process.id())]).status().unwrap();
        self.process.wait().unwrap().success()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl std::ops::Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Client {
    fn with(&self, secret: &str) -> Self {
        Self { secret: Some(secret.into()), ..self.clone() }
    }

    fn token(&self, body: Value) -> Self {
        self.with(self.ok("POST /v1/tokens", body)["token"].as_str().unwrap())
    }

    /// `route` is a method and a path.
    fn send(
        &self,
        route: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Result<Response<String>, ureq::Error> {
        let (method, path) = route.split_once(' ').unwrap();
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let bearer = self.secret.as_ref().map(|secret| format!("Bearer {secret}"));
        for (name, value) in
            headers.iter().copied().chain(bearer.as_deref().map(|value| ("Authorization", value)))
        {
            request = request.header(name, value);
        }
        let (head, mut body) = self.agent.run(request.body(body).unwrap())?.into_parts();
        Ok(Response::from_parts(head, body.with_config().limit(u64::MAX).read_to_string()?))
    }

    /// A body that is a string is sent as it is.
    fn call(&self, route: &str, body: Value) -> (u16, Value) {
        let text = match body {
            Value::Null => String::new(),
            Value::String(text) => text,
            body => body.to_string(),
        };
        let response = self.send(route, &[], &text).unwrap();
        (response.status().as_u16(), serde_json::from_str(response.body()).unwrap_or(json!(response.body())))
    }

    fn ok(&self, route: &str, body: Value) -> Value {
        let (status, answer) = self.call(route, body);
        assert_eq!(status, 200, "{route}: {answer}");
        answer
    }

    fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), Value::Null)
    }

    fn refuses(&self, route: &str, body: Value, status: u16, cause: &str) {
        let (found, problem) = self.call(route, body);
        assert!(found == status && problem["detail"].as_str().unwrap().contains(cause), "{route}: {problem}");
    }

    fn list(&self, body: Value) -> Vec<String> {
        names(&self.ok("POST /v1/recommend", body))
    }
}

fn names(list: &Value) -> Vec<String> {
    crate::shell::column(&list["items"], "item").into_iter().map(String::from).collect()
}

fn play(user: &str, item: &str) -> Value {
    json!({"user": user, "item": item, "action": "play", "trigger": "manual"})
}

/// Two shelves of ten, `chess0` and so on and `jazz0` and so on, with people who keep to one. It is trained.
fn library(shell: &Shell) -> Server {
    let (server, shelves) = (Server::start(shell), ["chess", "jazz"]);
    let item = |n: usize| json!({"item": format!("{}{}", shelves[n % 2], n / 2), "topics": [shelves[n % 2]], "url": format!("/{n}")});
    server.ok("PUT /v1/items", (0..20).map(item).collect());
    let plays = (0..200)
        .map(|n| play(&format!("p{}", n % 40), &format!("{}{}", shelves[n % 2], (n / 40 + n / 2) % 10)));
    server.ok("POST /v1/events", plays.collect());
    server.ok("POST /v1/train", json!({"tune": false}));
    server
}

/// The deadline only keeps a broken test from hanging.
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "never: {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
