//! A visitor signs in.

use sought_engine::{Declaration, Engine, Export, Type};

use crate::files::exported;
use crate::story::*;

const VISIT: &str = "1 guest play b trigger=search id=1\n2 guest play c trigger=search\n";

/// Both gave the id `1` to an event and to a declaration.
fn merged() -> Engine {
    let engine = story(&format!("0 ada play a trigger=manual id=1\n{VISIT}"));
    stock(&engine, "a\nb\nc\nd\ne\nf\ng");
    say(&engine, "0 block item:d id=1");
    let block = Declaration::new("guest", Type::Block, "item:e".parse().unwrap());
    engine.declare(Declaration { id: "1".into(), time: Some(minute(3)), ..block }).unwrap();
    let moved = engine.merge("ada", "guest").unwrap();
    assert_eq!((moved.events, moved.declarations), (2, 1));
    engine
}

#[test]
fn the_person_keeps_the_visitors_history_blocks_and_late_events() {
    let engine = merged();
    assert_eq!(eligible(&engine, &top(9, 9)), ["f", "g"]);
    let late = tell(&engine, &format!("{VISIT}3 guest play f trigger=manual")).unwrap();
    assert_eq!((late.imported, late.duplicates), (1, 2));
    assert_eq!((listed(&engine, "ada", &top(9, 9)), engine.status().unwrap().people), (vec!["g".into()], 1));

    let export = exported(&engine, Export::Events { user: Some("ada") });
    assert_eq!(with_file(&export, |file| engine.import_events(file)).unwrap().duplicates, 4);
}

#[test]
fn a_second_merge_changes_nothing_and_another_person_cannot_claim_the_visitor() {
    let engine = merged();
    assert_eq!(engine.merge("ada", "guest").unwrap().events, 0);
    assert!(engine.merge("bo", "guest").unwrap_err().to_string().contains("already merged"));
    engine.merge("ada-at-work", "ada").unwrap();
    assert_eq!(listed(&engine, "guest", &top(9, 9)), listed(&engine, "ada-at-work", &top(9, 9)));
    assert_eq!(listed(&engine, "guest", &top(9, 9)).len(), 2);
}

#[test]
fn erasure_takes_the_visitor_too() {
    let engine = merged();
    let erased = engine.forget("ada").unwrap();
    assert_eq!((erased.events, erased.declarations), (3, 2));
    assert_eq!(tell(&engine, VISIT).unwrap().forgotten, 2);
    assert_eq!((engine.status().unwrap().people, listed(&engine, "guest", &top(9, 9)).len()), (0, 7));
}
