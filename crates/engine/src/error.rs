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
    #[error("this person has no declaration `{0}`")]
    UnknownDeclaration(String),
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
        !matches!(
            self,
            Self::Store(_)
                | Self::Diverged
                | Self::NotWiped
                | Self::File(sought_formats::Error::Write { .. })
        )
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
