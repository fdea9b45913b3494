//! Tables that give a number to an item in a slot: a policy's probabilities, or a model's rewards.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::Deserialize;
use sought_core::Invalid;

use super::binding::Binding;
use super::schema::{POLICY, REWARDS};
use super::{Reader, Schema};
use crate::{Error, Rejection};

/// Enough for probabilities that were rounded to six places.
const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct SlotRow {
    /// Without one, the row is for whoever has none of their own in this slot.
    pub user: Option<String>,
    pub item: String,
    pub rank: u32,
    #[serde(alias = "probability", alias = "reward", default = "missing")]
    pub value: f64,
}

/// The check refuses it, by the name that the file gives the value.
fn missing() -> f64 {
    f64::NAN
}

impl Reader<'_> {
    /// The probabilities of each slot add up to 1.
    pub fn policy(&self, path: &Path) -> Result<Vec<SlotRow>, Error> {
        let (file, rows) = self.slot_rows(path, POLICY)?;
        let mut sums = BTreeMap::new();
        for (line, row) in &rows {
            sums.entry((&row.user, row.rank)).or_insert((*line, 0.0)).1 += row.value;
        }
        let wrong = sums.into_iter().filter(|(_, (_, sum))| (sum - 1.0f64).abs() > TOLERANCE);
        if let Some(((user, rank), (line, sum))) = wrong.min_by_key(|&(_, (line, _))| line) {
            let whose = user.as_ref().map(|user| format!(" for `{user}`")).unwrap_or_default();
            let problem = format!(
                "the probabilities of rank {rank}{whose}, from this line on, sum to {sum:.6} and not to 1"
            );
            return Err(Error::Row(Box::new(Rejection { file, line, problem, ..Rejection::default() })));
        }
        Ok(super::without_lines(rows))
    }

    pub fn rewards(&self, path: &Path) -> Result<Vec<SlotRow>, Error> {
        Ok(super::without_lines(self.slot_rows(path, REWARDS)?.1))
    }

    fn slot_rows(&self, path: &Path, schema: Schema) -> Result<(String, Vec<(u64, SlotRow)>), Error> {
        let (binding, value) = (Binding::open(path, schema, self.preset.mapping_for(path))?, schema[3].name);
        let check = |row: &SlotRow| {
            Invalid::unless(row.rank > 0, "rank", "counts from 1")?;
            Invalid::unless_share(value, row.value)
        };
        let reading = self.objects(&binding, &["item", "rank", value], check)?;
        let mut seen = HashSet::new();
        match reading.records.iter().find(|(_, row)| !seen.insert((&row.user, &row.item, row.rank))) {
            Some(&(line, SlotRow { ref item, rank, .. })) => {
                let problem = format!("`{item}` has an earlier row at rank {rank}");
                Err(Error::Row(Box::new(Rejection {
                    file: reading.file.clone(),
                    line,
                    problem,
                    ..Rejection::default()
                })))
            }
            None if reading.records.is_empty() => Err(Error::file(path, "there are no rows")),
            None => Ok((reading.file, reading.records)),
        }
    }
}
