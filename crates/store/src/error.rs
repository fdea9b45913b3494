//! Why the store could not be read or written.

use std::path::PathBuf;

use crate::FORMAT_VERSION;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the store has format version {0}, and this Sought reads up to {FORMAT_VERSION}; \
         it was written by a newer Sought, so upgrade to open it"
    )]
    Newer(i64),
    #[error("{} is not a Sought store", .0.display())]
    Foreign(PathBuf),
    #[error("cannot create the store at {}: {source}", path.display())]
    Create { path: PathBuf, source: std::io::Error },
    #[error("the store is damaged: {0}")]
    Damaged(String),
    #[error("the store failed: {0}")]
    Database(#[from] rusqlite::Error),
}

impl From<rusqlite::types::FromSqlError> for Error {
    fn from(error: rusqlite::types::FromSqlError) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
