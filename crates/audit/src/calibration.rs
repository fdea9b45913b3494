//! What each grade of event really says of a person's taste.
//!
//! An event is followed by what the person does with other items of the same creator or topic. That
//! is compared with what follows the same person's exposures in the same week, whatever became of them.

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::Serialize;
use sought_core::evidence::{Class, Evidence, Fold, Grade, Origin};
use sought_core::ledger::Damaged;
use sought_core::{Config, Figure, ItemId, Key, Kind, Span, Time};

use crate::resample::{Parted, Replicates, Unit};

const HORIZON: Span = Span::days(7);
const FEWEST_EVENTS: f64 = 100.0;
/// A weight is proposed in steps of one over this.
const STEPS: f64 = 20.0;
/// The weights are scaled so that the first of these that clearly says something keeps its own.
const ANCHORS: [Class; 4] = [Class::SearchPlay, Class::Play, Class::Seek, Class::Like];

/// What counts as a sign of taste.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    /// An act of the person's own origin.
    OwnAct,
    /// The share of later showings that are taken. It serves where nobody searches or browses.
    TakenShowing,
}

/// For each sign and grade, the excess of the sign over that after exposures, and the events.
#[derive(Clone)]
pub struct Contributions([Vec<Parted<2>>; 2]);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    pub sign: Option<Sign>,
    pub classes: IndexMap<&'static str, Contribution>,
    /// Every weight to adopt, changed or not.
    pub intentionality: IndexMap<&'static str, f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contribution {
    pub weight: Figure,
    pub current: f64,
    pub proposed: f64,
}

/// A later event on a group, with the running count of those that were taken.
struct Later {
    time: Time,
    taken: u32,
}

fn place_of(grade: Grade) -> usize {
    Grade::all().position(|other| other == grade).expect("they are all there")
}

impl Default for Contributions {
    fn default() -> Self {
        Self([(); _].map(|()| vec![Parted::default(); Grade::all().count()]))
    }
}

impl Contributions {
    /// Adds one person's evidence, folded under a config in which no exposure counts.
    pub fn add(&mut self, user: &str, unit: Unit, evidence: &[Evidence], fold: &Fold) -> Result<(), Damaged> {
        let catalogue = fold.catalogue;
        let is_followed = |key: &Key| matches!(catalogue.kind(*key), Some(Kind::Creator | Kind::Topic));
        let mut later = [(); 2].map(|()| HashMap::<Key, Vec<Later>>::default());
        let mut graded = Vec::with_capacity(evidence.len());
        for (evidence, time) in evidence.iter().filter_map(|it| Some((it, it.fact.time?))) {
            let length = evidence.fact.item.and_then(|item| catalogue.length(item));
            graded.push((
                evidence,
                time,
                Grade::of(evidence.class, &evidence.fact.details()?, length, fold.baselines),
            ));
        }
        for &(evidence, time, grade) in &graded {
            let own = (evidence.origin == Origin::User && evidence.weight() > 0.0).then_some(true);
            // Nobody need have been there to take an autoplay that ran to its end.
            let shown = evidence.verdict().filter(|&is_taken| is_taken || grade != Grade::FinishedAutoplay);
            for (later, is_taken) in later.iter_mut().zip([own, shown]) {
                let Some(is_taken) = is_taken else { continue };
                for key in
                    evidence.keys(catalogue).filter(|key| is_followed(key) || matches!(key, Key::Item(_)))
                {
                    let events = later.entry(key).or_default();
                    events.push(Later {
                        time,
                        taken: events.last().map_or(0, |last| last.taken) + u32::from(is_taken),
                    });
                }
            }
        }
        // The takes and the events on the item's groups in the horizon, but for those on the item itself.
        let following = |later: &HashMap<Key, Vec<Later>>, item: ItemId, from: Time| {
            let on = |key: Key| {
                let events = later.get(&key).map_or(&[][..], Vec::as_slice);
                let [first, end] =
                    [from, from + HORIZON].map(|time| events.partition_point(|it| it.time <= time));
                let taken_before = |place: usize| events[..place].last().map_or(0, |it| it.taken);
                (taken_before(end) - taken_before(first), end - first)
            };
            let itself = on(Key::Item(item));
            let others = catalogue.keys(item).filter(is_followed).map(on);
            others.fold((0, 0), |sum, (taken, all)| (sum.0 + taken - itself.0, sum.1 + all - itself.1))
        };

        let mut weeks = HashMap::<(usize, i64), [f64; 2]>::default();
        let mut events = Vec::new();
        for (evidence, time, grade) in graded {
            let is_grouped = |&item: &ItemId| catalogue.keys(item).any(|key| is_followed(&key));
            let Some(item) = evidence.fact.item.filter(is_grouped) else { continue };
            // An exposure that was taken leaves its evidence to the act.
            let is_credited = !evidence.class.is_exposure() || evidence.verdict() == Some(false);
            let grade = is_credited.then(|| place_of(grade));
            let [own, (taken, shown)] =
                later.each_ref().map(|later| following(later, item, time + fold.config.evidence.window));
            let signs = [Some(f64::from(own.0 > 0)), (shown > 0).then(|| f64::from(taken) / shown as f64)];
            for (sign, value) in
                signs.into_iter().enumerate().filter_map(|(sign, value)| Some((sign, value?)))
            {
                let week = (sign, time.day().div_euclid(7));
                if evidence.showing.is_some() {
                    let [sum, count] = weeks.entry(week).or_default();
                    (*sum, *count) = (*sum + value, *count + 1.0);
                }
                events.extend(grade.map(|grade| (week, grade, unit.part(user, Some(time)), value)));
            }
        }
        for (week, grade, part, value) in events {
            if let Some([sum, count]) = weeks.get(&week) {
                self.0[week.0][grade].add(part, [value - sum / count, 1.0]);
            }
        }
        Ok(())
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.iter_mut().flatten().zip(other.0.iter().flatten()).for_each(|(own, other)| own.merge(other));
    }

    /// A weight changes only where its interval leaves out the one in the config.
    pub fn calibrate(&self, config: &Config) -> Calibration {
        let lift = |sums: &Parted<2>, left_out| {
            let [excess, events] = sums.without(left_out);
            excess / events
        };
        let is_clear = |sums: &Parted<2>| {
            let events = sums.without(None)[1];
            let lift = sums.replicates().figure(|[excess, events]| excess / events, events, 0.0).known();
            // Four standard errors, because every weight is divided by it.
            events >= FEWEST_EVENTS
                && lift.is_some_and(|lift| lift.margin().is_some_and(|margin| lift.value > 2.0 * margin))
        };
        let anchors = [Sign::OwnAct, Sign::TakenShowing]
            .into_iter()
            .flat_map(|sign| ANCHORS.map(|class| (sign, Grade::Of(class))));
        let sums = |sign: Sign, grade| &self.0[sign as usize][place_of(grade)];
        let anchor = anchors
            .filter(|&(_, grade)| config.is_deliberate(grade))
            .find(|&(sign, grade)| is_clear(sums(sign, grade)));

        let contribution = |grade: Grade| {
            let weight = anchor.map_or_else(
                || {
                    Figure::needs(
                        "more dated plays and exposures by the same people, of items with creators or topics",
                    )
                },
                |(sign, anchor)| {
                    let (own, scale) = (sums(sign, grade), config.intentionality.of(anchor));
                    let without = |left_out| scale * lift(own, left_out) / lift(sums(sign, anchor), left_out);
                    match own.without(None)[1] {
                        events if events < FEWEST_EVENTS => {
                            Figure::needs(format!("{FEWEST_EVENTS} events; there are {events}"))
                        }
                        events => Replicates::new(|part| own.has(part), without).figure(
                            |&weight| weight,
                            events,
                            0.0,
                        ),
                    }
                },
            );
            let current = config.intentionality.of(grade);
            let differs =
                weight.known().filter(|it| it.low > Some(current + 1e-9) || it.high < Some(current - 1e-9));
            // A skip's weight has no use, and an impression is what the others are measured against.
            let is_open = !matches!(grade, Grade::Of(Class::Skip | Class::Impression));
            // Against well-aimed exposures a choice may show no lift, and it is a choice all the same.
            let is_choice = config.is_deliberate(grade) && !grade.class().is_exposure();
            let least = if is_choice { config.evidence.gate } else { 0.0 };
            // Adding zero turns -0 into 0.
            let proposed = differs
                .filter(|_| is_open)
                .map_or(current, |it| ((it.value * STEPS).round() / STEPS).clamp(least, 1.0) + 0.0);
            (grade.name(), Contribution { weight, current, proposed })
        };
        let classes: IndexMap<_, _> = Grade::all().map(contribution).collect();
        Calibration {
            sign: anchor.map(|(sign, _)| sign),
            intentionality: classes.iter().map(|(&name, it)| (name, it.proposed)).collect(),
            classes,
        }
    }
}
