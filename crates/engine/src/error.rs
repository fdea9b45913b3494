//! Why a call failed.

use sought_core::Invalid;
use sought_core::ledger::Damaged;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// One of several records in a call. They count from 1.
    #[error("record {record}: {invalid}")]
    Record { record: u64, invalid: Invalid },
    #[error(transparent)]
    File(#[from] sought_formats::Error),
    #[error("there is no item `{0}`")]
    UnknownItem(String),
    #[error("this person has no event `{0}`")]
    UnknownEvent(String),
    #[error("there is no key `{0}`")]
    UnknownKey(String),
    #[error("there is no model {0}; `sought models list` shows those that are kept")]
    UnknownModel(i64),
    #[error("the id `{0}` is already used by this person, for other content")]
    ReusedId(String),
    #[error("this person has no declaration `{0}`")]
    UnknownDeclaration(String),
    #[error("too many slates are waiting to be written")]
    Backlog,
    #[error("an operator chose the model in use, so it stays")]
    Pinned,
    #[error("{0}")]
    NothingToEvaluate(&'static str),
    #[error(
        "training gave numbers that are not finite, so the model in use stays; try a higher regularisation"
    )]
    Diverged,
    #[error(
        "the data is deleted, but a reader kept it from being wiped from the store's log; run `forget` again"
    )]
    NotWiped,
    #[error(transparent)]
    Store(#[from] sought_store::Error),
}

impl Error {
    /// Whether the caller's input is at fault, and not the engine or its machine.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Store(error) => {
                matches!(error, sought_store::Error::Exists(_) | sought_store::Error::Foreign(_))
            }
            Self::Diverged
            | Self::NotWiped
            | Self::Backlog
            | Self::File(sought_formats::Error::Write { .. }) => false,
            _ => true,
        }
    }

    pub(crate) fn damaged(problem: impl ToString) -> Self {
        sought_store::Error::Damaged(problem.to_string()).into()
    }
}

impl From<Damaged> for Error {
    fn from(damaged: Damaged) -> Self {
        Self::damaged(damaged)
    }
}
