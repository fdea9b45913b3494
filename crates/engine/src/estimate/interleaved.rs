//! The verdict of an experiment.

use sought_audit::{Comparison, Credits, Unit, responses};
use sought_core::Time;
use sought_core::ledger::{History, Slate};

use crate::snapshot::Length;
use crate::{Engine, Result};

impl Engine {
    /// On the slates of the latest pair of configs that were interleaved.
    pub fn compare_interleaved(&self, at: Option<Time>) -> Result<Comparison> {
        self.flush_slates()?;
        self.store.read(|store| {
            let (snapshot, unit) =
                (self.snapshot(store, at, Length::Long)?, Unit::among(store.totals()?.people));
            let (fold, mut latest, mut credits) = (snapshot.fold(), None, Credits::default());
            let pair = |slate: &Slate| Some((slate.config_hash, slate.rival_hash?));
            self.each_slate(store, |slate| {
                latest = pair(slate).or(latest);
                Ok(())
            })?;
            let earners = |history: &History, slates: &[Slate]| {
                let responses = responses(&fold.evidence(history)?)?;
                let earners = |slate: &Slate| {
                    let is_engaged = |item| responses.get(&(slate.id, item)).is_some_and(|it| it.is_engaged);
                    let teams =
                        slate.slots.iter().filter(|slot| is_engaged(slot.item)).filter_map(|slot| slot.team);
                    (unit.part(&history.user, Some(slate.time)), teams.collect::<Vec<_>>())
                };
                Ok(slates
                    .iter()
                    .filter(|slate| latest.is_some() && pair(slate) == latest)
                    .map(earners)
                    .collect::<Vec<_>>())
            };
            self.for_everyone_served(store, earners, |slates| {
                slates.into_iter().for_each(|(part, teams)| credits.add_slate(part, teams.into_iter()))
            })?;
            Ok(credits.compare())
        })
    }
}
