//! Group commit: writers that arrive together share one wait for the disk.
//!
//! Each works in a savepoint of one open transaction. Whoever finds nobody waiting behind them
//! commits it, and only then does any of them return.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rusqlite::Connection;

use crate::Error;
use crate::database::execute;

const LARGEST_GROUP: usize = 32;

type Outcome = Arc<OnceLock<Result<(), String>>>;

pub(crate) struct Writer {
    desk: Mutex<Desk>,
    waiting: AtomicUsize,
    epoch: AtomicU64,
}

struct Desk {
    connection: Connection,
    /// How many have worked in the open transaction.
    members: usize,
    outcome: Outcome,
}

impl Writer {
    pub fn new(connection: Connection) -> Self {
        let desk = Mutex::new(Desk { connection, members: 0, outcome: Outcome::default() });
        Self { desk, waiting: AtomicUsize::new(0), epoch: AtomicU64::new(0) }
    }

    pub fn epoch(&self) -> u64 {
        self.epoch.load(SeqCst)
    }

    pub fn write<T, E: From<Error>>(&self, work: impl FnOnce(&Connection) -> Result<T, E>) -> Result<T, E> {
        self.waiting.fetch_add(1, SeqCst);
        let mut desk = self.desk.lock();
        self.waiting.fetch_sub(1, SeqCst);

        // The first needs no savepoint, which would slow a large import down.
        let [start, keep, undo] = match desk.members {
            0 => ["BEGIN IMMEDIATE", "", "ROLLBACK"],
            _ => ["SAVEPOINT member", "RELEASE member", "ROLLBACK TO member; RELEASE member"],
        };
        let (sql, outcome) = (&desk.connection, desk.outcome.clone());
        let result =
            catch_unwind(AssertUnwindSafe(|| execute(sql, start).map_err(E::from).and_then(|()| work(sql))));
        let is_done = matches!(result, Ok(Ok(_)));
        let settled = sql.execute_batch(if is_done { keep } else { undo }).map_err(Error::from);
        // Some errors, such as a full disk, end the whole transaction.
        let is_over = settled.is_err() || sql.is_autocommit();
        desk.members += 1;
        if is_over || desk.members == LARGEST_GROUP || self.waiting.load(SeqCst) == 0 {
            self.close(&mut desk, settled);
        }
        drop(desk);
        let value = result.unwrap_or_else(|panic| resume_unwind(panic))?;
        outcome.wait().clone().map_err(Error::NotCommitted)?;
        Ok(value)
    }

    /// Lends the connection, with no transaction open.
    pub fn alone<T>(&self, work: impl FnOnce(&Connection) -> T) -> T {
        let mut desk = self.desk.lock();
        self.close(&mut desk, Ok(()));
        work(&desk.connection)
    }

    fn close(&self, desk: &mut Desk, so_far: Result<(), Error>) {
        let members = std::mem::take(&mut desk.members);
        let committed =
            so_far.and_then(|()| if members > 0 { execute(&desk.connection, "COMMIT") } else { Ok(()) });
        // A later member may have shown a cache what an earlier one wrote.
        self.epoch.fetch_add(u64::from(committed.is_err() && members > 1), SeqCst);
        if !desk.connection.is_autocommit() {
            // If this fails too, so will the next BEGIN, which tries it again.
            let _ = execute(&desk.connection, "ROLLBACK");
        }
        std::mem::take(&mut desk.outcome).get_or_init(|| committed.map_err(|error| error.to_string()));
    }
}
