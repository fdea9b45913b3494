//! How a deliberate act went.

use super::Baselines;
use super::baselines::log_dwell;
use crate::config::EvidenceRules;
use crate::event::Details;

const WEAKEST_PLAY: f64 = 0.1;
const STRONGEST: f64 = 2.0;

/// The strength of a play from its dwell residual, or `None` if it was abandoned at once.
#[inline]
pub(super) fn of_play(
    event: &Details,
    length: Option<f64>,
    earlier_exposures: u32,
    baselines: &Baselines,
    rules: &EvidenceRules,
) -> Option<f64> {
    let Some(duration) = event.duration else { return Some(1.0) };
    let expected = baselines.chosen.expected(event, length);
    let brief = expected.is_none_or(|expected| duration < rules.abandon_share * expected.exp_m1());
    if brief && duration < rules.abandon_seconds {
        return None;
    }
    // This is fixed and not estimated, so that no amount of exposure can lower the bar.
    let familiarity = (rules.familiarity * f64::from(earlier_exposures).ln_1p()).ln_1p();
    let residual = expected.map_or(0.0, |expected| log_dwell(duration, length) - expected - familiarity);
    Some((1.0 + rules.dwell_slope * residual).clamp(WEAKEST_PLAY, STRONGEST))
}

/// Moves a play's strength by a rating's distance from the person's usual one. The distance is a
/// ratio, so any scale that starts near 0 works.
#[inline]
pub(super) fn rated(strength: f64, rating: f64, usual: f64, rules: &EvidenceRules) -> f64 {
    let distance = if usual > 0.0 { rating / usual - 1.0 } else { 0.0 };
    (strength + rules.rating_slope * distance).clamp(-1.0, STRONGEST)
}
