//! The database file: creating it, recognising it and copying it.

use std::fs::DirBuilder;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::Error;

pub const FORMAT_VERSION: i64 = 1;
const APPLICATION_ID: i64 = i32::from_be_bytes(*b"SGHT") as i64;
/// How long a writer waits for another, which may be in the middle of a large import.
const PATIENCE: Duration = Duration::from_secs(600);
/// A log that a large write has grown is cut back to this.
const LOG_BYTES: i64 = 64 << 20;

pub(crate) fn in_directory(directory: &Path) -> PathBuf {
    directory.join("sought.db")
}

/// Makes the directory, for its owner alone, if there is none.
pub(crate) fn create_directory(directory: &Path) -> Result<(), Error> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(directory)
        .map_err(|source| Error::Create { path: directory.into(), source })
}

pub(crate) fn connect(file: &Path, flags: OpenFlags) -> Result<Connection, Error> {
    let connection = Connection::open_with_flags(file, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

/// Opens the file for writing, and makes it a store if it is blank.
pub(crate) fn prepare(file: &Path) -> Result<Connection, Error> {
    let mut connection = connect(file, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    let blank = is_blank(&*connection.transaction()?, file)?;
    connection
        .execute_batch("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -16384;")?;
    connection.pragma_update(None, "journal_size_limit", LOG_BYTES)?;
    // A run is a few kilobytes. This has no effect on a store that exists.
    connection.pragma_update(None, "page_size", 8192)?;
    use_write_ahead_log(&connection)?;
    if blank {
        let creation = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if is_blank(&creation, file)? {
            creation.execute_batch(include_str!("schema.sql"))?;
            creation.pragma_update(None, "application_id", APPLICATION_ID)?;
            creation.pragma_update(None, "user_version", FORMAT_VERSION)?;
        }
        creation.commit()?;
    }
    Ok(connection)
}

/// Makes a new file with all that `source` holds at one moment. It appears whole, for its owner
/// alone, and never in place of another.
pub(crate) fn copy(source: &Connection, to: &Path) -> Result<(), Error> {
    let failed = |source| Error::Create { path: to.into(), source };
    let to = std::path::absolute(to).map_err(failed)?;
    if to.exists() {
        return Err(Error::Exists(to));
    }
    let folder = to.parent().unwrap_or(&to);
    let draft = tempfile::Builder::new().prefix(".sought-").tempfile_in(folder).map_err(failed)?;
    let name = draft.path().to_str().ok_or_else(|| failed(std::io::ErrorKind::InvalidFilename.into()))?;
    source.execute("VACUUM INTO ?", [name])?;
    draft.as_file().sync_all().map_err(failed)?;
    draft.persist_noclobber(&to).map(drop).map_err(|error| failed(error.error))
}

/// Makes a store in `directory` from a backup, once that has proved sound.
pub fn restore(backup: &Path, directory: &Path) -> Result<(), Error> {
    let not_a_store = || Error::Foreign(backup.into());
    let source = connect(backup, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(|_| not_a_store())?;
    if is_blank(&source, backup)? {
        return Err(not_a_store());
    }
    match source.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => {
            create_directory(directory).and_then(|()| copy(&source, &in_directory(directory)))
        }
        problem => Err(Error::Damaged(problem)),
    }
}

/// Whether the database has yet to be made a store. Fails if it is something that we cannot read.
fn is_blank(view: &Connection, file: &Path) -> Result<bool, Error> {
    let pragma = |name| view.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
    let application = match pragma("application_id") {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => {
            return Err(Error::Foreign(file.into()));
        }
        application => application?,
    };
    match (application, pragma("user_version")?) {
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
