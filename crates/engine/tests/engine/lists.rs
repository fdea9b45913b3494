//! What is recommended.

use std::collections::HashSet;

use sought_engine::{Action, EvaluateRequest, Event, ListRequest, Span, TrainRequest};

use crate::story::*;

fn trained() -> sought_engine::Engine {
    let engine = story(&two_shelves());
    train(&engine, 20);
    engine
}

#[test]
fn events_after_training_count_at_once() {
    let engine = trained();
    assert_eq!(engine.recommend("ada", &top(1, 30)).unwrap().items[0].source, "popularity");
    tell(&engine, "31 ada play jazz3 trigger=search").unwrap();
    let list = engine.recommend("ada", &top(5, 32)).unwrap().items;
    assert!(list.iter().all(|item| item.item.starts_with("jazz") && item.item != "jazz3"), "{list:?}");
    assert!(list[0].reason.contains("jazz3"));
    assert_eq!(explain(&engine, &list[0].item, 32).because[0].item, "jazz3");
}

#[test]
fn the_latest_acts_lead_even_after_a_year_away() {
    let engine = trained();
    let earlier: String = (0..6).map(|n| format!("{n} ada play chess{n} trigger=manual\n")).collect();
    let later: String = (0..6).map(|n| format!("1{n} ada play jazz{n} trigger=manual\n")).collect();
    tell(&engine, &(earlier + &later)).unwrap();
    assert!(listed(&engine, "ada", &top(2, 365 * DAY)).iter().all(|item| item.starts_with("jazz")));
}

#[test]
fn similar_items_share_a_shelf_and_respect_the_person() {
    let engine = trained();
    tell(&engine, "21 ada play chess5 trigger=manual").unwrap();
    let list = engine.similar("chess4", Some("ada"), &top(8, 30)).unwrap().items;
    let allowed = |item: &str| item.starts_with("chess") && item != "chess4" && item != "chess5";
    assert!(list.len() == 8 && list.iter().all(|item| allowed(&item.item)), "{list:?}");
    assert!(engine.similar("nothing", None, &top(8, 30)).unwrap_err().is_bad_input());
}

#[test]
fn a_consumed_item_comes_back_only_when_repeats_allow() {
    let engine = story("0 ada play a trigger=manual");
    let weekly = |at| ListRequest { repeats: Some(Span::days(7)), ..top(5, at) };
    assert!(listed(&engine, "ada", &top(5, 8 * DAY)).is_empty());
    assert!(listed(&engine, "ada", &weekly(6 * DAY)).is_empty());
    assert_eq!(listed(&engine, "ada", &weekly(8 * DAY)), ["a"]);
}

#[test]
fn with_a_catalogue_only_its_available_items_are_listed() {
    let engine = trained();
    stock(&engine, "chess1\nchess2 hidden=true\nchess3 expires=25\nchess4 published=35\nunplayed");
    assert_eq!(listed(&engine, "ada", &top(10, 30)), ["chess1", "unplayed"]);
}

#[test]
fn everyones_lists_are_the_same_as_each_ones() {
    let (engine, folder) = (trained(), tempfile::tempdir().unwrap());
    let path = folder.path().join("lists.csv");
    assert_eq!(engine.recommend_all(&top(3, 30), &path).unwrap().rows, 120);
    for row in std::fs::read_to_string(path).unwrap().lines().skip(1) {
        let [user, item, rank, score] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let own = &engine.recommend(user, &top(3, 30)).unwrap().items[rank.parse::<usize>().unwrap() - 1];
        assert_eq!((item, score.parse().unwrap()), (own.item.as_str(), own.score));
    }
}

#[test]
fn an_empty_store_and_a_single_item_give_short_lists() {
    let engine = empty();
    train(&engine, 0);
    assert!(listed(&engine, "ada", &top(10, 0)).is_empty());
    assert!(engine.evaluate(&EvaluateRequest::default()).unwrap_err().is_bad_input());
    tell(&engine, "0 bo play only trigger=manual").unwrap();
    train(&engine, 1);
    assert_eq!(listed(&engine, "ada", &top(10, 1)), ["only"]);
    assert!(listed(&engine, "bo", &top(10, 1)).is_empty());
}

#[test]
fn more_factors_and_slots_than_items_give_each_item_once() {
    let engine = story(&format!("{}1 ada play jazz1 trigger=manual", two_shelves()));
    engine.train(&TrainRequest { factors: Some(512), ..TrainRequest::default() }).unwrap();
    let list = engine.recommend("ada", &top(1000, 30)).unwrap().items;
    assert_eq!((list.len(), list.iter().map(|item| &item.item).collect::<HashSet<_>>().len()), (19, 19));
    assert!(
        list.is_sorted_by(|a, b| a.score >= b.score) && list[18].score > 0.0 && list[0].score.is_finite()
    );
    assert!(engine.recommend("ada", &top(1001, 30)).unwrap_err().to_string().contains("1,000"));
}

#[test]
fn a_person_with_a_million_events_is_served() {
    let (engine, items) = (story(&two_shelves()), ["chess0", "chess1", "chess2", "chess3"]);
    let play =
        |n: usize| Event { time: Some(minute(n as i64)), ..Event::new("ada", Action::Play, items[n % 4]) };
    engine.record(&(0..1_000_000).map(play).collect::<Vec<_>>()).unwrap();
    train(&engine, 1_000_000);
    let list = engine.recommend("ada", &top(6, 1_000_000)).unwrap().items;
    assert!(list.iter().all(|item| item.item.starts_with("chess") && item.score.is_finite()), "{list:?}");
}

#[test]
fn evaluation_holds_out_the_latest_choices_or_takes_a_file() {
    let engine = trained();
    let held_out = engine.evaluate(&EvaluateRequest { k: 2, ..EvaluateRequest::default() }).unwrap();
    assert!(held_out.people == 40 && held_out.sought.ndcg > held_out.popularity.ndcg, "{held_out:?}");

    // Of its shelf, p0 lacks only chess0 and chess7.
    let tested = with_file("user,item\np0,chess7\np0,unheard-of", |file| {
        let test = Some((file.files[0].clone(), file.preset.clone()));
        engine.evaluate(&EvaluateRequest { test, k: 2, ..EvaluateRequest::default() }).unwrap()
    });
    assert_eq!((tested.people, tested.sought.recall, tested.sought.coverage), (1, 0.5, 0.1));
}
