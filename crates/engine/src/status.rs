//! What the store holds.

use serde::Serialize;

use crate::models::model_in_use;
use crate::{Engine, ModelSummary, Result};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Status {
    pub format_version: i64,
    pub people: u64,
    pub events: u64,
    pub declarations: u64,
    /// All that were imported or that an event mentions.
    pub items: usize,
    /// Those that were imported.
    pub catalogued: usize,
    pub erasures: usize,
    pub model: Option<ModelSummary>,
    pub warnings: Vec<String>,
}

impl Engine {
    pub fn status(&self) -> Result<Status> {
        self.store.read(|store| {
            let (totals, catalogue) = (store.totals()?, self.catalogue(store)?);
            let (items, catalogued) =
                (catalogue.ids().filter(|&id| !catalogue.is_deleted(id)).count(), catalogue.items().count());
            let counted = self.config.exposures_that_count().into_iter();
            let mut warnings: Vec<_> = counted
                .map(|grade| {
                    let class = grade.name();
                    format!(
                        "the config lets `{class}` count as interest, so being shown an item can raise it"
                    )
                })
                .collect();
            if catalogued > 0 && items > catalogued {
                warnings.push(format!(
                    "{} items in events are not in the catalogue, and are never recommended",
                    items - catalogued
                ));
            }
            let model = model_in_use(store)?;
            if model.as_ref().is_some_and(|model| model.lacks_rival(&self.config)) {
                warnings.push("no lists are interleaved until the next training".into());
            }
            Ok(Status {
                format_version: sought_store::FORMAT_VERSION,
                people: totals.people,
                events: totals.events,
                declarations: totals.declarations,
                items,
                catalogued,
                erasures: store.erasures()?.len(),
                model,
                warnings,
            })
        })
    }
}
