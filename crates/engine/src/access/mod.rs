//! Who may call a server.

mod keys;
mod tokens;

pub use keys::{KeyRecord, NewKey, Scope};
pub use tokens::{Issuer, Token};

/// Two of these compare in constant time.
pub type KeyHash = blake3::Hash;
