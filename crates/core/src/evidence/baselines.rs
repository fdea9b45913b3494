//! How long people usually stay.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Class, Evidence, Grade};
use crate::event::{Action, Details};
use crate::ledger::Damaged;
use crate::{Catalogue, Config, stable_hash};

/// Sums are whole numbers of this part, so that they do not depend on the order of merging.
const GRAIN: f64 = 1e-6;
/// A cell needs this many plays before it counts for as much as the wider cell around it.
const PRIOR_PLAYS: f64 = 10.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Baselines {
    /// Of deliberate plays.
    pub(super) chosen: Dwell,
    pub(super) autoplayed: Dwell,
}

/// The mean logarithm of the dwell, by item length, surface and rank. Where an item's length is
/// known, it is the dwell as a share of that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Dwell {
    cells: HashMap<Cell, Sum>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Cell {
    LengthKnown(bool),
    Length(Option<u8>),
    Surface(Option<u8>, u64),
    Rank(Option<u8>, u64, Option<u32>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Sum {
    plays: u64,
    grains: i64,
}

impl Baselines {
    /// Whether the fold would come out otherwise than with no baselines.
    pub fn matter_to(&self, config: &Config) -> bool {
        let has_long_autoplays =
            config.is_deliberate(Grade::LongAutoplay) && !self.autoplayed.cells.is_empty();
        has_long_autoplays || !self.chosen.cells.is_empty()
    }

    pub fn observe(&mut self, evidence: &[Evidence], catalogue: &Catalogue) -> Result<(), Damaged> {
        for play in
            evidence.iter().filter(|evidence| evidence.deliberate || evidence.class == Class::Autoplay)
        {
            let (Some(duration), Some(item)) = (play.duration, play.fact.item) else { continue };
            let (event, length) = (play.fact.details()?, catalogue.length(item));
            if event.action == Action::Play && play.deliberate {
                self.chosen.observe(&event, duration, length);
            }
            if play.class == Class::Autoplay {
                self.autoplayed.observe(&event, duration, length);
            }
        }
        Ok(())
    }

    pub fn merge(&mut self, other: Self) {
        for (own, other) in [(&mut self.chosen, other.chosen), (&mut self.autoplayed, other.autoplayed)] {
            other.cells.into_iter().for_each(|(cell, sum)| own.add(cell, sum));
        }
    }
}

impl Dwell {
    fn observe(&mut self, event: &Details, duration: f64, length: Option<f64>) {
        let dwell = log_dwell(duration, length) - length.map_or(0.0, f64::ln_1p);
        let grains = (dwell / GRAIN).round() as i64;
        cells(event, length).into_iter().for_each(|cell| self.add(cell, Sum { plays: 1, grains }));
    }

    /// The expected [`log_dwell`], or `None` with neither a length nor any play to go by.
    pub(super) fn expected(&self, event: &Details, length: Option<f64>) -> Option<f64> {
        let mut expected = length.map(|_| 0.5f64.ln());
        for sum in cells(event, length).iter().map_while(|cell| self.cells.get(cell)) {
            let (plays, total) = (sum.plays as f64, sum.grains as f64 * GRAIN);
            let wider = expected.unwrap_or(total / plays);
            expected = Some((total + PRIOR_PLAYS * wider) / (plays + PRIOR_PLAYS));
        }
        Some(expected? + length.map_or(0.0, f64::ln_1p))
    }

    fn add(&mut self, cell: Cell, more: Sum) {
        let sum = self.cells.entry(cell).or_default();
        sum.plays += more.plays;
        sum.grains += more.grains;
    }
}

/// `ln(1 + seconds)`. Time past the item's end is a tab left open as often as it is interest.
pub(super) fn log_dwell(duration: f64, length: Option<f64>) -> f64 {
    length.map_or(duration, |length| duration.min(length)).ln_1p()
}

/// From the widest to the narrowest.
fn cells(event: &Details, length: Option<f64>) -> [Cell; 4] {
    let band = length.map(|length| length.log2() as u8);
    let surface = stable_hash(event.surface.unwrap_or_default(), 0);
    let rank = event.rank.and_then(u32::checked_ilog2);
    [
        Cell::LengthKnown(band.is_some()),
        Cell::Length(band),
        Cell::Surface(band, surface),
        Cell::Rank(band, surface, rank),
    ]
}
