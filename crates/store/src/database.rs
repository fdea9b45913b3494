//! Opening a store, and its transactions.

use std::fs::DirBuilder;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use crate::Error;

pub const FORMAT_VERSION: i64 = 1;
const FILE: &str = "sought.db";
const APPLICATION_ID: i64 = i32::from_be_bytes(*b"SGHT") as i64;
/// How long a writer waits for another, which may be in the middle of a large import.
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Store {
    connection: Mutex<Connection>,
}

/// One consistent view of the store.
pub struct Transaction<'a> {
    pub(crate) sql: rusqlite::Transaction<'a>,
}

impl Store {
    pub fn exists(directory: &Path) -> bool {
        directory.join(FILE).exists()
    }

    /// Opens the store in `directory`, creating it, for its owner alone, if there is none.
    pub fn open(directory: &Path) -> Result<Self, Error> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let created = builder.recursive(true).create(directory);
        created.map_err(|source| Error::Create { path: directory.into(), source })?;
        let file = directory.join(FILE);
        Self::prepare(Connection::open(&file)?, &file)
    }

    pub fn in_memory() -> Result<Self, Error> {
        Self::prepare(Connection::open_in_memory()?, Path::new(""))
    }

    fn prepare(mut connection: Connection, file: &Path) -> Result<Self, Error> {
        connection.busy_timeout(PATIENCE)?;
        let blank = is_blank(&connection.transaction()?, file)?;
        connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;")?;
        if blank {
            // A run is a few kilobytes, and large pages take fewer system calls to write and scan.
            connection.pragma_update(None, "page_size", 32_768)?;
            use_write_ahead_log(&connection)?;
            let creation = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if is_blank(&creation, file)? {
                creation.execute_batch(include_str!("schema.sql"))?;
                creation.pragma_update(None, "application_id", APPLICATION_ID)?;
                creation.pragma_update(None, "user_version", FORMAT_VERSION)?;
            }
            creation.commit()?;
        }
        Ok(Self { connection: Mutex::new(connection) })
    }

    pub fn read<T, E: From<Error>>(&self, work: impl FnOnce(&Transaction) -> Result<T, E>) -> Result<T, E> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Stores all that `work` did, durably, or none of it.
    pub fn write<T, E: From<Error>>(&self, work: impl FnOnce(&Transaction) -> Result<T, E>) -> Result<T, E> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    /// Rewrites the files, so that no deleted byte is left in a page or in the log. Returns false
    /// if a reader kept the log from being emptied.
    pub fn scrub(&self) -> Result<bool, Error> {
        let connection = self.connection();
        connection.execute_batch("VACUUM")?;
        Ok(!connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))?)
    }

    fn transact<T, E: From<Error>>(
        &self,
        behaviour: TransactionBehavior,
        work: impl FnOnce(&Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut connection = self.connection();
        let sql = connection.transaction_with_behavior(behaviour).map_err(Error::from)?;
        let transaction = Transaction { sql };
        let result = work(&transaction)?;
        transaction.sql.commit().map_err(Error::from)?;
        Ok(result)
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        // A panic rolls its transaction back, so the connection is still sound.
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether the database has yet to be made a store. Fails if it is something that we cannot read.
fn is_blank(view: &rusqlite::Transaction, file: &Path) -> Result<bool, Error> {
    let pragma = |name| view.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION_ID, FORMAT_VERSION) => Ok(false),
        (APPLICATION_ID, version) if version > FORMAT_VERSION => Err(Error::Newer(version)),
        (0, 0) if pragma("schema_version")? == 0 => Ok(true),
        _ => Err(Error::Foreign(file.into())),
    }
}

/// When two processes make this change at once, SQLite fails one without the usual wait.
fn use_write_ahead_log(connection: &Connection) -> rusqlite::Result<()> {
    let started = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && started.elapsed() < PATIENCE =>
            {
                std::thread::sleep(Duration::from_millis(5));
            }
            done => return done,
        }
    }
}
