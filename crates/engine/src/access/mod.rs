//! Who may call a server.

mod keys;
mod tokens;

pub use keys::{KeyRecord, NewKey, Scope};
pub use tokens::{Issuer, Token};
