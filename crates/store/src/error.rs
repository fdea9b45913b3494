//! Why the store could not be read or written.

use std::convert::Infallible;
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
    #[error("cannot create {}: {source}", path.display())]
    Create { path: PathBuf, source: std::io::Error },
    #[error("{} exists already, and is left as it is", .0.display())]
    Exists(PathBuf),
    #[error("nothing was stored: {0}")]
    NotCommitted(String),
    #[error("the store is damaged: {0}")]
    Damaged(String),
    #[error("the store failed: {0}")]
    Database(#[from] rusqlite::Error),
}

/// What is stored but cannot be read back is damaged.
macro_rules! damage_from {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::Damaged(error.to_string())
            }
        }
    )*};
}

damage_from!(rusqlite::types::FromSqlError, serde_json::Error, postcard::SerializerError<Infallible, Infallible>, postcard::DeserializerError<postcard::UnexpectedEnd, Infallible>, sought_core::ledger::Damaged);
