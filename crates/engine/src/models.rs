//! The models that are kept, and going back to one.

use serde::Serialize;
use sought_store::Transaction;

use crate::{Engine, Error, ModelSummary, Result};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct KeptModel {
    pub id: i64,
    pub in_use: bool,
    #[serde(flatten)]
    pub summary: ModelSummary,
}

impl Engine {
    /// The oldest first.
    pub fn models(&self) -> Result<Vec<KeptModel>> {
        self.store.read(kept)
    }

    /// Goes back to a model. A server then trains no more by itself, until someone asks it to.
    pub fn use_model(&self, id: i64) -> Result<ModelSummary> {
        self.store.write(|store| {
            let model =
                kept(store)?.into_iter().find(|model| model.id == id).ok_or(Error::UnknownModel(id))?;
            store.use_model(id, true)?;
            Ok(model.summary)
        })
    }

    /// The number of the model in use.
    pub fn model_id(&self) -> Result<Option<i64>> {
        Ok(self.store.read(|store| store.head())?.model)
    }

    /// Loads the catalogue and the model, so that the first request need not. Returns the model's number.
    pub fn warm_up(&self) -> Result<Option<i64>> {
        self.store.read(|store| {
            let head = store.head()?;
            self.cache.catch_up(store, &head)?;
            Ok(self
                .cache
                .model(store, &head)?
                .inspect(|published| published.model.warm_up())
                .map(|published| published.id))
        })
    }
}

pub(crate) fn model_in_use(store: &Transaction) -> Result<Option<ModelSummary>> {
    Ok(kept(store)?.into_iter().find(|model| model.in_use).map(|model| model.summary))
}

fn kept(store: &Transaction) -> Result<Vec<KeptModel>> {
    let in_use = store.head()?.model;
    let describe = |(id, text): (i64, String)| {
        let summary = ModelSummary { model: id, ..serde_json::from_str(&text).map_err(Error::damaged)? };
        Ok(KeptModel { id, in_use: in_use == Some(id), summary })
    };
    store.models()?.into_iter().map(describe).collect()
}
