//! Learning intentionality weights from the log. Nothing is applied.

use sought_audit::{Calibration, Contributions, Unit};
use sought_core::evidence::Fold;
use sought_core::ledger::History;
use sought_core::{Config, Time};

use crate::{Engine, Result};

impl Engine {
    pub fn calibrate(&self, at: Option<Time>) -> Result<Calibration> {
        // Under the default weights, so that an adopted weight cannot vouch for itself.
        let plain = Config { intentionality: Default::default(), ..self.config.clone() };
        self.store.read(|store| {
            let (catalogue, now, unit) =
                (self.catalogue(store)?, crate::now(at), Unit::among(store.totals()?.people));
            let (_, baselines) = self.corpus(store, &plain, &catalogue, now, |evidence| evidence.len())?;
            let fold = Fold { config: &plain, catalogue: &catalogue, baselines: &baselines, now };
            let read = |histories: &[History]| {
                let mut share = Contributions::default();
                histories.iter().try_for_each(|it| share.add(&it.user, unit, &fold.evidence(it)?, &fold))?;
                Ok(share)
            };
            let mut all = Contributions::default();
            self.for_everyone(store, "Calibrating", read, |share| {
                all.merge(&share);
                Ok(())
            })?;
            Ok(all.calibrate(&self.config))
        })
    }
}
