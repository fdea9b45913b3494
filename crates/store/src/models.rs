//! Trained models.

use rusqlite::params;

use crate::{Error, Transaction};

/// Far below SQLite's limit on a row, and small enough that its copy of one costs little memory.
const PART_BYTES: usize = 16 << 20;
const MODELS_KEPT: i64 = 5;

impl Transaction<'_> {
    /// The number and the summary of each model, the oldest first.
    pub fn models(&self) -> Result<Vec<(i64, String)>, Error> {
        let mut statement = self.sql.prepare_cached("SELECT id, summary FROM models ORDER BY id")?;
        Ok(statement.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    pub fn model_bytes(&self, id: i64) -> Result<Vec<u8>, Error> {
        let mut statement =
            self.sql.prepare("SELECT bytes FROM model_parts WHERE model = ? ORDER BY part")?;
        let (mut rows, mut bytes) = (statement.query([id])?, Vec::new());
        while let Some(row) = rows.next()? {
            bytes.extend_from_slice(row.get_ref(0)?.as_blob()?);
        }
        Ok(bytes)
    }

    /// Makes this the model in use, drops the oldest, and returns its number.
    pub fn publish_model(&self, summary: &str, bytes: &[u8]) -> Result<i64, Error> {
        self.sql.execute("INSERT INTO models (summary) VALUES (?)", [summary])?;
        let id = self.sql.last_insert_rowid();
        self.sql.execute("DELETE FROM models WHERE id <= ?", [id - MODELS_KEPT])?;
        self.sql.execute("DELETE FROM model_parts WHERE model <= ?", [id - MODELS_KEPT])?;
        for (part, bytes) in (0..).zip(bytes.chunks(PART_BYTES)) {
            self.sql.execute("INSERT INTO model_parts VALUES (?, ?, ?)", params![id, part, bytes])?;
        }
        self.use_model(id, false).map(|()| id)
    }

    pub fn use_model(&self, id: i64, is_pinned: bool) -> Result<(), Error> {
        let update = "UPDATE store SET model = ?, is_pinned = ?, publication = publication + 1";
        self.sql.execute(update, params![id, is_pinned])?;
        Ok(())
    }
}
