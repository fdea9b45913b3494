//! A person's deliberate acts, which are all that any model sees of them.

use sought_core::config::EvidenceRules;
use sought_core::evidence::{Evidence, Origin};
use sought_core::state::{lasting_share, saturate};
use sought_core::{ItemId, Time};
use sought_linalg::Entry;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Act {
    /// The item's place in a model or a corpus.
    pub item: u32,
    /// Below 0, it speaks against the item.
    pub weight: f32,
    pub time: Option<Time>,
    pub prompt: Prompt,
}

/// What led to an act.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Prompt {
    #[default]
    Unknown,
    /// The person themselves.
    Own,
    /// The platform, with a chance that was not logged.
    Platform,
    /// A slot, with this propensity.
    Logged(f32),
    /// A slot that was filled by chance, with its propensity or 0.
    Random(f32),
}

impl Prompt {
    #[inline]
    fn of(evidence: &Evidence) -> Self {
        match (evidence.propensity, evidence.origin) {
            (propensity, _) if evidence.is_random => Self::Random(propensity.unwrap_or_default() as f32),
            (Some(propensity), _) => Self::Logged(propensity as f32),
            (None, Origin::Platform) => Self::Platform,
            (None, Origin::User) => Self::Own,
            (None, Origin::Unknown) => Self::Unknown,
        }
    }

    /// Whether no ranking had a hand in it.
    pub fn is_unbiased(self) -> bool {
        matches!(self, Self::Own | Self::Random(_))
    }
}

impl Act {
    pub fn just_now(item: u32) -> Self {
        Self { item, weight: 1.0, time: Some(Time::END), prompt: Prompt::Own }
    }
}

/// The acts in time order, on the items that `place` numbers.
pub(crate) fn acts<'a>(
    evidence: &'a [Evidence],
    place: impl Fn(ItemId) -> Option<u32> + 'a,
) -> impl Iterator<Item = Act> + 'a {
    evidence.iter().filter(|evidence| evidence.weight() != 0.0).filter_map(move |evidence| {
        Some(Act {
            item: place(evidence.fact.item?)?,
            weight: evidence.weight() as f32,
            time: evidence.fact.time,
            prompt: Prompt::of(evidence),
        })
    })
}

/// The person's interest in each item at `now`, times `scale`, in the order of the items.
pub(crate) fn interests(acts: &[Act], scale: f32, now: Time, rules: &EvidenceRules) -> Vec<Entry> {
    let mut last = (None, 1.0);
    let mut faded = |act: &Act| {
        let day = act.time.map(Time::day);
        if day != last.0 {
            last = (day, lasting_share(act.time, now, rules) as f32);
        }
        act.weight * last.1
    };
    let mut totals = totals(acts.iter().map(|act| Entry { index: act.item, value: faded(act) }));
    totals.iter_mut().for_each(|total| total.value = scale * saturate(total.value.into()) as f32);
    totals
}

/// The sum for each item, in the order of the items.
pub(crate) fn totals(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    // Whole numbers sort several times faster than pairs.
    let mut keys: Vec<u64> =
        entries.map(|entry| u64::from(entry.index) << 32 | u64::from(entry.value.to_bits())).collect();
    keys.sort_unstable();
    let sum = |same: &[u64]| Entry {
        index: (same[0] >> 32) as u32,
        value: same.iter().map(|&key| f32::from_bits(key as u32)).sum(),
    };
    let mut totals = Vec::with_capacity(keys.len());
    totals.extend(keys.chunk_by(|a, b| a >> 32 == b >> 32).map(sum));
    totals
}

/// The acts that speak for their item, each weighing its share of the item's saturated total. So
/// however often a person repeats an item, its shares come to less than 1.
pub(crate) fn shares(acts: &[Act]) -> Vec<Act> {
    let mut shares: Vec<Act> = acts.iter().copied().filter(|act| act.weight > 0.0).collect();
    let totals = totals(shares.iter().map(|act| Entry { index: act.item, value: act.weight }));
    let has_repeats = totals.len() < shares.len();
    for act in &mut shares {
        let total = if has_repeats {
            totals[totals.partition_point(|total| total.index < act.item)].value
        } else {
            act.weight
        };
        act.weight *= saturate(total.into()) as f32 / total;
    }
    shares
}
