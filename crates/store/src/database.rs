//! A store, and its transactions.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::{Connection, OpenFlags};

use crate::journal::{Journals, View};
use crate::writer::Writer;
use crate::{Error, file};

pub struct Store {
    /// A store in memory has none, and reads through its writer.
    file: Option<PathBuf>,
    writer: Writer,
    idle_readers: Mutex<Vec<Connection>>,
    secret: [u8; 32],
    pub(crate) journals: Journals,
}

/// One consistent view of the store.
pub struct Transaction<'a> {
    pub(crate) sql: &'a Connection,
    pub(crate) store: &'a Store,
    pub(crate) journal: RefCell<Option<View>>,
}

/// The counters by which a cache knows that it is behind.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// Rises when writes that a cache may have seen are undone.
    pub epoch: u64,
    pub catalogue_revision: i64,
    /// How many events were ever added or deleted.
    pub changes: u64,
    pub model: Option<i64>,
    /// Rises when `model` changes.
    pub publication: i64,
    /// An operator chose the model.
    pub is_pinned: bool,
}

impl Store {
    pub fn exists(directory: &Path) -> bool {
        file::in_directory(directory).exists()
    }

    /// Opens the store in `directory`, creating it, for its owner alone, if there is none.
    pub fn open(directory: &Path) -> Result<Self, Error> {
        file::create_directory(directory)?;
        // Readers open it later, perhaps from another working directory.
        let file = std::path::absolute(file::in_directory(directory));
        let file = file.map_err(|source| Error::Create { path: directory.into(), source })?;
        Self::new(file::prepare(&file)?, Some(file))
    }

    pub fn in_memory() -> Result<Self, Error> {
        Self::new(file::prepare(Path::new(":memory:"))?, None)
    }

    fn new(connection: Connection, file: Option<PathBuf>) -> Result<Self, Error> {
        let secret = connection.query_one("SELECT secret FROM store", [], |row| row.get(0))?;
        let (idle_readers, journals) = Default::default();
        Ok(Self { file, writer: Writer::new(connection), idle_readers, secret, journals })
    }

    /// Readers wait neither for each other nor for a writer.
    pub fn read<T, E: From<Error>>(&self, work: impl FnOnce(&Transaction) -> Result<T, E>) -> Result<T, E> {
        self.with_reader(|sql| {
            execute(sql, "BEGIN")?;
            let result = work(&self.transaction(sql));
            let ended = execute(sql, "ROLLBACK");
            result.and_then(|value| Ok(ended.map(|()| value)?))
        })
    }

    /// Stores all that `work` did, durably, or none of it. Writes that overlap share one commit.
    pub fn write<T, E: From<Error>>(&self, work: impl FnOnce(&Transaction) -> Result<T, E>) -> Result<T, E> {
        self.writer.write(|sql| work(&self.transaction(sql)))
    }

    /// Rewrites the files, so that no deleted byte is left in a page or in the log. Returns false
    /// if a reader kept the log from being emptied.
    pub fn scrub(&self) -> Result<bool, Error> {
        self.writer.alone(|sql| {
            sql.execute_batch("VACUUM")?;
            Ok(!sql.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))?)
        })
    }

    /// Copies the store to a new file, while others go on using it.
    pub fn backup(&self, to: &Path) -> Result<(), Error> {
        self.with_reader(|sql| file::copy(sql, to))
    }

    /// A hash that only this store and its backups can compute. It compares in constant time.
    pub fn keyed_hash(&self, purpose: &str, bytes: &[u8]) -> blake3::Hash {
        blake3::Hasher::new_keyed(&self.secret)
            .update(purpose.as_bytes())
            .update(&[0])
            .update(bytes)
            .finalize()
    }

    fn with_reader<T, E: From<Error>>(&self, work: impl FnOnce(&Connection) -> Result<T, E>) -> Result<T, E> {
        let Some(file) = &self.file else { return self.writer.alone(work) };
        let idle = self.idle_readers.lock().pop();
        let reader = idle.map_or_else(|| file::connect(file, OpenFlags::SQLITE_OPEN_READ_ONLY), Ok)?;
        let result = work(&reader);
        self.idle_readers.lock().extend(reader.is_autocommit().then_some(reader));
        result
    }

    fn transaction<'a>(&'a self, sql: &'a Connection) -> Transaction<'a> {
        Transaction { sql, store: self, journal: RefCell::default() }
    }
}

impl Drop for Store {
    /// The last connection to close tidies the log away, which a reader cannot do.
    fn drop(&mut self) {
        self.idle_readers.get_mut().clear();
    }
}

impl Transaction<'_> {
    pub fn head(&self) -> Result<Head, Error> {
        let query = "SELECT catalogue_revision, changes, model, publication, is_pinned FROM store";
        let (catalogue_revision, changes, model, publication, is_pinned): (_, i64, _, _, _) =
            self.sql.prepare_cached(query)?.query_one([], |row| row.try_into())?;
        Ok(Head {
            epoch: self.epoch(),
            catalogue_revision,
            changes: changes as u64,
            model,
            publication,
            is_pinned,
        })
    }

    pub fn count_changes(&self, events: u64) -> Result<(), Error> {
        if events > 0 {
            self.sql.prepare_cached("UPDATE store SET changes = changes + ?")?.execute([events as i64])?;
        }
        Ok(())
    }

    pub(crate) fn epoch(&self) -> u64 {
        self.store.writer.epoch()
    }
}

pub(crate) fn execute(sql: &Connection, statement: &str) -> Result<(), Error> {
    sql.prepare_cached(statement)?.execute([])?;
    Ok(())
}
