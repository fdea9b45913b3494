//! An acknowledged write is never lost.

use super::*;

const WRITERS: usize = 4;
const EVENTS: usize = 100;

/// Every tenth batch goes with a declaration. Says whether the server acknowledged it all.
fn send(client: &Client, batch: usize) -> bool {
    let event = |n| json!({"user": format!("p{}", (batch * 7 + n) % 500), "item": format!("i{}", batch % 5000), "action": "seek", "id": format!("{batch}-{n}")});
    let is_stored = |route, body: Value| {
        client.send(route, &[], &body.to_string()).is_ok_and(|answer| answer.status() == 200)
    };
    is_stored("POST /v1/events", (0..EVENTS).map(event).collect())
        && (!batch.is_multiple_of(10)
            || is_stored(
                "POST /v1/declarations",
                json!({"user": "p0", "type": "block", "target": "item:a", "id": batch.to_string()}),
            ))
}

fn check_holds(shell: &Shell, batches: &[usize]) {
    let (status, declared) =
        (shell.json("status"), batches.iter().filter(|batch| batch.is_multiple_of(10)).count());
    assert_eq!(
        (&status["events"], &status["declarations"]),
        (&json!(batches.len() * EVENTS), &json!(declared))
    );
}

fn check_is_sound(shell: &Shell) {
    let database = rusqlite::Connection::open(shell.path("sought-data/sought.db")).unwrap();
    assert_eq!(
        database.query_one("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(),
        "ok"
    );
}

/// `SOUGHT_KILL_ROUNDS=200` runs the long version.
#[test]
fn killing_it_under_load_loses_nothing_and_retries_double_nothing() {
    let rounds = std::env::var("SOUGHT_KILL_ROUNDS").map_or(6, |rounds| rounds.parse().unwrap());
    let (shell, mut sent) = (Shell::new(), Vec::new());
    let mut server = Server::start(&shell);
    for round in 0..rounds {
        let write = |writer: usize| {
            let (client, first) = (server.clone(), (round * WRITERS + writer) * 100_000);
            std::thread::spawn(move || first..=(first..).find(|&batch| !send(&client, batch)).unwrap())
        };
        let writers: Vec<_> = (0..WRITERS).map(write).collect();
        std::thread::sleep(Duration::from_millis(20 + round as u64 * 37 % 200));
        drop(server);
        let batches: Vec<_> = writers.into_iter().map(|writer| writer.join().unwrap()).collect();
        server = Server::start(&shell);
        // Only what went unanswered is sent again, so an acknowledged batch that was lost would be missed.
        assert!(batches.iter().all(|batches| send(&server, *batches.end())));
        sent.extend(batches.into_iter().flatten());
        check_holds(&shell, &sent);
    }
    check_is_sound(&shell);
}

#[test]
#[cfg(unix)]
fn a_full_disk_gives_an_error_and_leaves_the_store_whole() {
    let shell = Shell::new();
    let limited = format!(
        "trap '' XFSZ; ulimit -f 2000; exec '{}' serve --listen 127.0.0.1:0",
        env!("CARGO_BIN_EXE_sought")
    );
    let mut command = Command::new("sh");
    command
        .args(["-c", &limited])
        .env("SOUGHT_STORE", shell.path("sought-data"))
        .env("SOUGHT_API_KEY", ADMIN);
    let server = Server::spawn(&shell, &mut command);
    let stored: Vec<usize> = (1..).step_by(10).take_while(|&batch| send(&server, batch)).collect();
    server.refuses("POST /v1/events", (0..5000).map(|n| play("ada", &n.to_string())).collect(), 503, "");
    assert!(!stored.is_empty() && !server.list(json!({"user": "ada", "preview": true})).is_empty());
    drop(server);
    check_holds(&shell, &stored);
    check_is_sound(&shell);
}
