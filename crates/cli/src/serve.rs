//! Starting the server, for real or for the demo.

use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::Args;
use sought_engine::{Config, Engine, Scope};
use sought_server::Server;

use crate::Failure;
use crate::output::{print, tell};

const KEY_VARIABLE: &str = "SOUGHT_API_KEY";
const KEY_FILE: &str = "admin.key";

#[derive(Args)]
pub struct ServeFlags {
    /// The address to serve on. Beyond this machine, put a TLS proxy in front
    #[arg(long, default_value = "127.0.0.1:7700", value_name = "ADDR")]
    listen: String,
    /// `debug` logs each request
    #[arg(long, env = "SOUGHT_LOG", default_value = "info", value_name = "LEVEL")]
    log: tracing::Level,
}

impl ServeFlags {
    pub fn serve(self, engine: Engine, store: &Path, json: bool) -> Result<(), Failure> {
        self.run(engine, store, |address, _| {
            let url = format!("http://{address}");
            announce(&if json {
                serde_json::json!({ "url": url }).to_string()
            } else {
                format!("Listening on {url}")
            });
        })
    }

    /// The store is a temporary one, so that the demo cannot touch real data.
    pub fn demo(self, config: Config, json: bool) -> Result<(), Failure> {
        let store = tempfile::Builder::new().prefix("sought-demo-").tempdir()?;
        let engine = Engine::open(store.path().join("store"), config)?;
        print(&sought_sim::demo(&engine)?, json)?;
        self.run(engine, &store.path().join("store"), |address, key_file| {
            let key = key_file.map_or(format!("${KEY_VARIABLE}"), |file| format!("$(cat '{}')", file.display()));
            let curl = |route, body| format!("  curl -s http://{address}/v1/{route} -H \"Authorization: Bearer {key}\" \\\n    -d '{body}'\n");
            let commands = [
                curl("recommend", r#"{"user": "you", "n": 3}"#),
                curl("declarations", r#"{"user": "you", "type": "snooze", "target": "topic:moon gardening"}"#),
                curl("events", r#"[{"user": "you", "action": "play", "item": "v5", "trigger": "search"}]"#),
            ];
            let text = format!("\nThe site is at http://{address} until Ctrl-C. Ask for a list after each of these:\n\n{}", commands.join("\n"));
            if json { tell("note", text.trim()) } else { announce(&text) }
        })
    }

    /// `ready` is given the address, and the file that holds the key if the environment does not.
    fn run(
        self,
        engine: Engine,
        store: &Path,
        ready: impl FnOnce(SocketAddr, Option<PathBuf>),
    ) -> Result<(), Failure> {
        tracing_subscriber::fmt()
            .json()
            .flatten_event(true)
            .with_max_level(self.log)
            .with_writer(std::io::stderr)
            .init();
        let key =
            std::env::var(KEY_VARIABLE).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        let key_file = key.is_none().then(|| store.join(KEY_FILE));
        if let Some(file) = &key_file {
            ensure_admin_key(&engine, file)?;
        }
        Ok(Server::bind(engine, &self.listen, key.as_deref())?.run(|address| {
            tracing::info!(%address, "listening");
            ready(address, key_file);
        })?)
    }
}

fn ensure_admin_key(engine: &Engine, file: &Path) -> Result<(), Failure> {
    if engine.keys()?.iter().all(|key| key.scope != Scope::Admin || key.revoked.is_some()) {
        // A temporary file is for its owner alone from the start.
        let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
        writeln!(draft, "{}", engine.create_key(Scope::Admin)?.key)?;
        draft.as_file().sync_all()?;
        draft.persist(file).map_err(|error| error.error)?;
        tracing::info!(file = %file.display(), "made an admin key");
    }
    Ok(())
}

fn announce(text: &str) {
    // A server goes on though nobody reads its output.
    let _ = writeln!(std::io::stdout(), "{text}");
}
