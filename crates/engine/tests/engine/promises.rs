//! The promises that no setting may break, on random logs.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use sought_engine::{Engine, Explanation, List};

use crate::story::*;

const END: i64 = 30 * DAY;
const ITEMS: usize = 12;
const ANY_EVENT: &[&str] = &[
    "play # trigger=manual",
    "play # trigger=search duration=200",
    "play # trigger=recommendation duration=3",
    "play # trigger=queue duration=40",
    "play # trigger=autoplay duration=30 seeks=1",
    "play # trigger=manual playback=x duration=70",
    "play # trigger=manual private=true",
    "play #",
    "rate # rating=1",
    "rate # rating=5",
    "like #",
    "save #",
    "seek #",
    "skip #",
    "impression #",
];
const EXPOSURES: &[&str] = &[
    "impression #",
    "impression # visibility=1 duration=60",
    "play # trigger=autoplay",
    "play # autoplay=true duration=500",
];

const STATEMENTS: &[&str] = &[
    "1 more topic:t0",
    "2 less topic:t1",
    "3 dislike item:i2",
    "4 known_declined item:i3",
    "5 interested_later topic:t2 expiry=9000",
    "6 follow topic:t1 purpose=study",
    "7 save item:i4",
];

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Times are coarse, so that many are equal.
fn log(kinds: &'static [&str]) -> impl Strategy<Value = Vec<String>> {
    let line =
        (0..20i64, prop::sample::select(&["ada", "bo", "cy", "di"]), prop::sample::select(kinds), 0..ITEMS);
    let line = line.prop_map(|(day, user, kind, item)| {
        format!("{} {user} {}\n", day * DAY, kind.replace('#', &format!("i{item}")))
    });
    prop::collection::vec(line, 1..80)
}

fn trained(batches: &[&[String]]) -> Engine {
    let engine = empty();
    batches.iter().for_each(|lines| drop(tell(&engine, &lines.concat()).unwrap()));
    stock(&engine, &(0..ITEMS).map(|item| format!("i{item} topics=t{}\n", item % 3)).collect::<String>());
    train(&engine, END);
    engine
}

fn explanations(engine: &Engine) -> Vec<Explanation> {
    (0..ITEMS).map(|item| explain(engine, &format!("i{item}"), END)).collect()
}

fn list(engine: &Engine, user: &str) -> List {
    engine.recommend(user, &top(ITEMS, END)).unwrap()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn being_shown_is_not_liking(events in log(ANY_EVENT), shown in log(EXPOSURES)) {
        let (before, after) = (trained(&[&events]), trained(&[&events, &shown]));
        for (before, after) in explanations(&before).iter().zip(explanations(&after)) {
            prop_assert!(after.state.levels.interest <= before.state.levels.interest + 1e-12);
            prop_assert!(after.state.levels.awareness >= before.state.levels.awareness - 1e-12);
        }
        let only_shown = trained(&[&shown]);
        prop_assert_eq!(list(&only_shown, "stranger"), list(&trained(&[]), "stranger"));
        prop_assert!(explanations(&only_shown).iter().all(|it| it.state.levels.interest == 0.0));
    }

    #[test]
    fn every_number_has_a_reason(events in log(ANY_EVENT), said in prop::sample::subsequence(STATEMENTS, 0..5)) {
        let engine = trained(&[&events]);
        say(&engine, &said.join("\n"));
        for Explanation { state, evidence, score, parts, .. } in explanations(&engine) {
            let mut rest = state.levels;
            for event in evidence {
                rest.awareness -= event.delta.awareness;
                rest.interest -= event.delta.interest;
                rest.intent -= event.delta.intent;
            }
            prop_assert!(rest.awareness.abs() + rest.interest.abs() + rest.intent.abs() < 1e-9);
            prop_assert!((parts.iter().map(|(_, part)| part).sum::<f64>() - score).abs() < 1e-9);
        }
        for item in list(&engine, "ada").items {
            prop_assert_eq!(item.score, explain(&engine, &item.item, END).score);
        }
    }

    #[test]
    fn order_batching_and_threads_change_nothing(mut events in log(ANY_EVENT), seed: u64, size in 1..40usize) {
        // The same row in two batches would be a retry.
        events.sort();
        events.dedup();
        let whole = trained(&[&events]);
        events.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1 + size % 5).build().unwrap();
        let pieces = pool.install(|| trained(&events.chunks(size).collect::<Vec<_>>()));
        prop_assert_eq!(explanations(&whole), explanations(&pieces));
        prop_assert_eq!(list(&whole, "bo"), list(&pieces, "bo"));
    }

    #[test]
    fn a_retry_changes_nothing(events in log(ANY_EVENT)) {
        let engine = story(&events.concat());
        let again = tell(&engine, &events.concat()).unwrap();
        prop_assert_eq!((again.imported, again.duplicates), (0, events.len() as u64));
        prop_assert_eq!(engine.status().unwrap().events, events.len() as u64);
    }
}
