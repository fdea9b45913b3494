//! Random slots, their propensities, and what events get from their slates.

use std::collections::{BTreeMap, BTreeSet};

use sought_core::config::Experiment;
use sought_engine::{Budget, Config, Engine, Explore, List, ListRequest, Order, Team};

use crate::story::*;

const DRAWS: u64 = 4000;

fn served(engine: &Engine, user: &str, explore: Explore, seed: u64, request: &ListRequest) -> List {
    engine.serve(&Order { user: Some(user), explore, seed: Some(seed), ..Order::default() }, request).unwrap()
}

fn drawn(engine: &Engine, explore: Explore, request: &ListRequest) -> Vec<List> {
    (0..DRAWS).map(|seed| served(engine, "ada", explore, seed, request)).collect()
}

/// Pearson's test of each item's count after each run of slots, against its propensity there.
fn check_frequencies(lists: &[List]) {
    let mut after = BTreeMap::<Vec<&str>, BTreeMap<&str, (f64, f64)>>::new();
    for List { items, .. } in lists {
        for (place, slot) in items.iter().enumerate() {
            let before = items[..place].iter().map(|slot| slot.item.as_str()).collect();
            let (count, propensity) =
                after.entry(before).or_default().entry(&slot.item).or_insert((0.0, slot.propensity));
            assert_eq!(*propensity, slot.propensity);
            *count += 1.0;
        }
    }
    let (mut statistic, mut freedom) = (0.0, 0.0);
    for items in after.values() {
        let draws: f64 = items.values().map(|(count, _)| count).sum();
        // With ten of each expected, every item that can come has come.
        if items.values().all(|(_, propensity)| draws * propensity >= 10.0) && draws >= 500.0 {
            assert!((items.values().map(|(_, propensity)| propensity).sum::<f64>() - 1.0).abs() < 1e-9);
            statistic +=
                items.values().map(|(count, it)| (count - draws * it).powi(2) / (draws * it)).sum::<f64>();
            freedom += items.len() as f64 - 1.0;
        }
    }
    assert!(freedom >= 2.0 && statistic < freedom + 4.0 * (2.0 * freedom).sqrt(), "{statistic} at {freedom}");
}

fn all_items(lists: &[List]) -> BTreeSet<&str> {
    lists.iter().flat_map(|list| &list.items).map(|slot| slot.item.as_str()).collect()
}

#[test]
fn propensities_are_exact_under_declarations_and_new_items_are_drawn() {
    let engine = library();
    stock(&engine, "fresh topics=Chess\nrefused topics=Jazz\nhidden hidden=true");
    say(&engine, "21 block topic:jazz\n21 snooze item:chess5");
    let lists = drawn(&engine, Explore::At(0.3), &top(3, 30));
    check_frequencies(&lists);
    assert_eq!(Vec::from_iter(all_items(&lists)), eligible(&engine, &top(3, 30)));
    assert!(all_items(&lists).contains("fresh"));
}

#[test]
fn propensities_are_exact_within_a_budget_and_the_creator_cap() {
    let (engine, length) = (library(), |n: usize| 100 * (1 + n % 4));
    let line =
        |n| format!("chess{n} creators=c{} duration={}\njazz{n} creators=j duration=100\n", n % 2, length(n));
    stock(&engine, &(0..10).map(line).collect::<String>());
    let request = ListRequest { budget: Budget { time: Some(700.0), ..Budget::default() }, ..top(5, 30) };
    let lists = drawn(&engine, Explore::At(0.4), &request);
    check_frequencies(&lists);
    for List { items, .. } in &lists {
        let cost = |item: &str| item.strip_prefix("chess").map_or(100, |n| length(n.parse().unwrap()));
        assert!(items.iter().map(|slot| cost(&slot.item)).sum::<usize>() <= 700);
    }
}

#[test]
fn propensities_are_exact_in_a_tiny_pool() {
    let request = ListRequest {
        candidates: Some(["chess2", "chess3", "jazz1"].map(String::from).into()),
        ..top(10, 30)
    };
    let lists = drawn(&library(), Explore::At(0.5), &request);
    check_frequencies(&lists);
    assert!(lists.iter().all(|list| list.items.len() == 3 && list.items[2].propensity == 1.0));
}

#[test]
fn a_list_with_no_random_slot_is_the_preview_and_a_seed_repeats() {
    let (engine, request) = (library(), top(5, 30));
    let names = |list: List| list.items.into_iter().map(|slot| slot.item).collect::<Vec<_>>();
    for seed in 0..50 {
        let [list, again] = [(); 2].map(|()| served(&engine, "ada", Explore::Usual, seed, &request));
        assert_eq!(list.items, again.items);
        assert!(list.items.iter().any(|slot| slot.random) || names(list) == listed(&engine, "ada", &request));
    }
}

#[test]
fn the_holdout_is_a_stable_hundredth_that_explores_more() {
    let (engine, rules) = (library(), Config::default().exploration);
    let held: Vec<String> =
        (0..20_000).map(|n| format!("u{n}")).filter(|user| rules.holds_out(user)).collect();
    assert!((150..250).contains(&held.len()));
    let first_propensity =
        |user: &str| served(&engine, user, Explore::Usual, 1, &top(1, 30)).items[0].propensity;
    assert!((0.7..0.75).contains(&first_propensity(&held[0])) && first_propensity("ada") > 0.95);
}

#[test]
fn an_event_gets_its_rank_and_propensity_from_its_own_slate() {
    let engine = library();
    let request = ListRequest {
        context: vec!["topic:Chess".parse().unwrap()],
        surface: Some("home".into()),
        ..top(3, 30)
    };
    let List { slate, items, .. } = served(&engine, "ada", Explore::At(1.0), 1, &request);
    let (slate, item) = (slate.unwrap(), &items[1].item);
    engine.flush_slates().unwrap();
    let lines = format!(
        "31 ada impression {item} slate={slate} rank=9\n32 ada impression elsewhere slate={slate}\n\
         33 ada impression {item} slate=s0000000000000001\n31 bo impression {item} slate={slate}"
    );
    assert_eq!([(); 2].map(|()| tell(&engine, &lines).unwrap().imported), [4, 0]);
    let mut seen = Vec::new();
    let mut note = |user| {
        engine.events(Some(user), |event| {
            let it = event.details;
            seen.extend(it.slate.map(|_| (it.rank, it.propensity, it.random, it.surface == Some("home"))));
        })
    };
    note("ada").and_then(|()| note("bo")).unwrap();
    let unknown = (None, None, None, false);
    assert_eq!(
        seen,
        [(Some(2), Some(items[1].propensity), Some(true), true), (None, None, None, true), unknown, unknown]
    );
}

#[test]
fn interleaving_has_exact_propensities_and_finds_what_people_take() {
    let mut rival = Config::default();
    let training = &mut rival.training;
    (training.popularity_weight, training.intent_weight) = (Some(1.0), Some(0.0));
    (training.interest_weight, training.recent_interest_weight) = (Some(0.0), Some(0.0));
    let experiment = Experiment { settings: Some(rival.into()), ..Experiment::default() };
    let engine = Engine::in_memory(Config { experiment: Some(experiment), ..Config::default() }).unwrap();
    let jazz_fans: String =
        (0..200).map(|n| format!("1 fan{n} play jazz{} trigger=manual\n", n % 10)).collect();
    tell(&engine, &format!("{}{jazz_fans}11 ada play chess0 trigger=search", two_shelves())).unwrap();
    train(&engine, 20);
    assert_eq!(engine.compare_interleaved(None).unwrap().winner, None);

    let mut plays = String::new();
    for user in (0..60).map(|n| format!("player{n}")) {
        tell(&engine, &format!("21 {user} play chess0 trigger=search")).unwrap();
        let List { slate, items, .. } =
            served(&engine, &user, Explore::Usual, user.len() as u64 + plays.len() as u64, &top(4, 30));
        let chess = items.iter().filter(|slot| slot.item.starts_with("chess"));
        plays.extend(
            chess.map(|slot| format!("31 {user} play {} slate={}\n", slot.item, slate.as_ref().unwrap())),
        );
    }
    tell(&engine, &plays).unwrap();
    assert_eq!(engine.compare_interleaved(None).unwrap().winner, Some(Team::Current));
    check_frequencies(&drawn(&engine, Explore::Usual, &top(4, 30)));
}
