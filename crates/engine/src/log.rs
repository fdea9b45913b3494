//! A log to analyse: the store's, or one in files that need no store.

use std::path::PathBuf;

use rayon::prelude::*;
use sought_core::evidence::{Baselines, Fold};
use sought_core::ledger::{Arrivals, History, Newcomer};
use sought_core::{Catalogue, ItemId, Time};
use sought_formats::{Preset, Reader};

use crate::{Engine, Result};

/// People whom one thread takes at a time, and those whose results are held at once.
const SHARE: usize = 1024;
const GROUP: usize = 64 * SHARE;

pub(crate) struct Files {
    pub catalogue: Catalogue,
    arrivals: Arrivals,
}

impl Files {
    pub fn read(engine: &Engine, paths: &[PathBuf], preset: &Preset) -> Result<Self> {
        let (reader, mut batches) =
            (Reader { preset, skip_invalid: false, progress: &engine.progress }, Vec::new());
        for path in paths {
            batches.extend(reader.events(path)?.records.0);
        }
        let mut catalogue = Catalogue::default();
        let number = |name: &str| {
            catalogue.find(name).unwrap_or_else(|| {
                let id = ItemId(catalogue.id_count() as u32);
                catalogue.set(id, name, None, false);
                id
            })
        };
        Ok(Self { arrivals: Arrivals::new(batches, number), catalogue })
    }

    pub fn people(&self) -> Vec<Newcomer<'_>> {
        self.arrivals.people().collect()
    }

    /// A file is finished, so every window in it has closed.
    pub fn fold<'a>(&'a self, engine: &'a Engine, baselines: &'a Baselines) -> Fold<'a> {
        Fold { config: &engine.config, catalogue: &self.catalogue, baselines, now: Time::END }
    }
}

/// As [`Engine::for_everyone`] does for the store.
pub(crate) fn for_everyone_in<T: Send>(
    people: &[Newcomer],
    work: impl Fn(&[History]) -> Result<T> + Sync,
    mut collect: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let work = |share: &[Newcomer]| {
        work(&share.iter().map(|person| Ok(person.history()?)).collect::<Result<Vec<_>>>()?)
    };
    people.chunks(GROUP).try_for_each(|group| {
        group.par_chunks(SHARE).map(work).collect::<Result<Vec<_>>>()?.into_iter().try_for_each(&mut collect)
    })
}
