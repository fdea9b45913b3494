//! API keys. The store holds only a keyed hash of each.

use serde::{Deserialize, Serialize};
use sought_core::Time;
use sought_store::Transaction;
use strum::{Display, EnumString, VariantNames};

use crate::{Engine, Error, Result};

const PREFIX: &str = "sought_";
const ID_DIGITS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Scope {
    Admin,
    Serve,
    Metrics,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyRecord {
    pub id: String,
    pub scope: Scope,
    pub created: Time,
    pub revoked: Option<Time>,
}

/// The only time that a key can be seen.
#[derive(Clone, PartialEq, Serialize)]
pub struct NewKey {
    pub key: String,
    #[serde(flatten)]
    pub record: KeyRecord,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    hash: String,
    record: KeyRecord,
}

impl Engine {
    pub fn create_key(&self, scope: Scope) -> Result<NewKey> {
        let digits = blake3::Hash::from(crate::random()).to_hex();
        let (key, id) = (format!("{PREFIX}{digits}"), digits[..ID_DIGITS].into());
        let record = KeyRecord { id, scope, created: crate::now(None), revoked: None };
        let stored = Stored { hash: self.key_hash(&key).to_string(), record: record.clone() };
        self.store.write(|store| stored.put(store))?;
        Ok(NewKey { key, record })
    }

    /// The oldest first.
    pub fn keys(&self) -> Result<Vec<KeyRecord>> {
        let texts = self.store.read(|store| store.keys())?;
        let mut keys: Vec<_> =
            texts.iter().map(|text| Ok(Stored::parse(text)?.record)).collect::<Result<_>>()?;
        keys.sort_by_key(|key| key.created);
        Ok(keys)
    }

    /// Ends the key, and every token that was made with it.
    pub fn revoke_key(&self, id: &str) -> Result<KeyRecord> {
        self.store.write(|store| {
            let mut stored = Stored::find(store, id)?.ok_or_else(|| Error::UnknownKey(id.into()))?;
            stored.record.revoked.get_or_insert(crate::now(None));
            stored.put(store).map(|()| stored.record)
        })
    }

    /// The record of a key that is in force.
    pub fn check_key(&self, key: &str) -> Result<Option<KeyRecord>> {
        let Some(id) = key.strip_prefix(PREFIX).and_then(|digits| digits.get(..ID_DIGITS)) else {
            return Ok(None);
        };
        let is_same =
            |stored: &Stored| stored.hash.parse().is_ok_and(|hash: blake3::Hash| hash == self.key_hash(key));
        let stored = self.store.read(|store| Stored::find(store, id))?.filter(is_same);
        Ok(stored.map(|stored| stored.record).filter(|record| record.revoked.is_none()))
    }

    pub fn key_hash(&self, key: &str) -> blake3::Hash {
        self.store.keyed_hash("key", key.as_bytes())
    }
}

pub(super) fn is_in_force(store: &Transaction, id: &str) -> Result<bool> {
    Ok(Stored::find(store, id)?.is_some_and(|stored| stored.record.revoked.is_none()))
}

impl Stored {
    fn parse(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(Error::damaged)
    }

    fn find(store: &Transaction, id: &str) -> Result<Option<Self>> {
        store.key(id)?.as_deref().map(Self::parse).transpose()
    }

    fn put(&self, store: &Transaction) -> Result<()> {
        Ok(store.put_key(&self.record.id, &serde_json::to_string(self).map_err(Error::damaged)?)?)
    }
}
