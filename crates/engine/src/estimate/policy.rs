//! Estimates for a policy in a file.

use std::path::Path;

use sought_audit::{Estimate, Estimates, Exposures, SlotTable, Unit, by_policy};
use sought_core::evidence::{Baselines, Fold};
use sought_core::ledger::History;
use sought_core::{Catalogue, Figure, Names, Numbering};
use sought_formats::{Preset, Reader, SlotRow};

use super::EstimateRequest;
use crate::log::{Files, for_everyone_in};
use crate::snapshot::Length;
use crate::{Engine, Result};

impl Engine {
    /// The file has the columns `item`, `rank`, `probability` and perhaps `user`.
    pub fn estimate_policy(&self, policy: &Path, request: &EstimateRequest) -> Result<Estimate> {
        let reader = Reader { preset: &Preset::default(), skip_invalid: false, progress: &self.progress };
        let (policy, rewards) =
            (reader.policy(policy)?, request.rewards.as_deref().map(|path| reader.rewards(path)));
        let (rewards, mut users) = (rewards.transpose()?.unwrap_or_default(), Names::default());
        policy
            .iter()
            .chain(&rewards)
            .filter_map(|row| row.user.as_deref())
            .for_each(|user| _ = users.intern(user));

        let read = |fold: Fold, unit: Unit, histories: &[History]| {
            let mut share = Exposures::default();
            for history in histories {
                share.add(&history.user, users.find(&history.user), unit, &fold.evidence(history)?);
            }
            Ok(share)
        };
        let estimate = |log: &Exposures, catalogue: &Catalogue| {
            let mut items = Numbering::new(catalogue);
            let [policy, rewards] = [&policy, &rewards].map(|rows| {
                let mut table = SlotTable::default();
                for SlotRow { user, item, rank, value } in rows {
                    let (person, rank) =
                        (user.as_deref().and_then(|user| users.find(user)), (*rank).try_into());
                    table.insert(person, rank.unwrap_or(u16::MAX), items.number(item), *value);
                }
                table
            });
            let estimate = by_policy(log, &policy, &rewards, request.switch);
            match (&estimate.estimates.ips, items.added().next()) {
                // Often it is another spelling, such as 7.0 for 7.
                (Figure::Unknown { needs, .. }, Some((_, name))) if estimate.exposures > 0 => Estimate {
                    estimates: Estimates::all(&Figure::needs(format!(
                        "{needs}; the log has no item `{name}`"
                    ))),
                    ..estimate
                },
                _ => estimate,
            }
        };
        let mut log = Exposures::default();
        let collect = |share| {
            log.append(share);
            Ok(())
        };
        if request.files.is_empty() {
            let snapshot = self.store.read(|store| {
                let (snapshot, unit) =
                    (self.snapshot(store, request.at, Length::Long)?, Unit::among(store.totals()?.people));
                let fold = snapshot.fold();
                self.for_everyone(store, "Estimating", |share| read(fold, unit, share), collect)
                    .map(|()| snapshot)
            })?;
            Ok(estimate(&log, &snapshot.catalogue))
        } else {
            let (files, baselines) =
                (Files::read(self, &request.files, &request.preset)?, Baselines::default());
            let (people, fold) = (files.people(), files.fold(self, &baselines));
            for_everyone_in(&people, |share| read(fold, Unit::among(people.len() as u64), share), collect)?;
            Ok(estimate(&log, &files.catalogue))
        }
    }
}
