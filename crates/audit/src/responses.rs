//! What came of the slots of recorded slates.

use foldhash::HashMap;
use sought_core::evidence::Evidence;
use sought_core::ledger::{Damaged, SlateId};
use sought_core::{ItemId, Time};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Response {
    /// Its showings whose window has closed, and those of them that were taken.
    pub shown: u16,
    pub taken: u16,
    /// A showing was taken, or a deliberate act names the slate.
    pub is_engaged: bool,
    /// Of the earliest event that names the slot.
    pub time: Option<Time>,
}

/// For each slot that one person's events name.
pub fn responses(evidence: &[Evidence]) -> Result<HashMap<(SlateId, ItemId), Response>, Damaged> {
    let mut all = HashMap::<_, Response>::default();
    for evidence in evidence.iter().filter(|evidence| !evidence.fact.is_bare()) {
        let Some(slot) = evidence.fact.details()?.slate_id().zip(evidence.fact.item) else { continue };
        let (response, verdict) = (all.entry(slot).or_default(), evidence.verdict());
        response.shown = response.shown.saturating_add(verdict.is_some().into());
        response.taken = response.taken.saturating_add((verdict == Some(true)).into());
        response.is_engaged |= evidence.deliberate || verdict == Some(true);
        response.time = response.time.or(evidence.fact.time);
    }
    Ok(all)
}
