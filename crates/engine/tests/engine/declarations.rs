//! What each declaration does, and which one wins.

use sought_engine::{Declaration, Export, ListRequest, Part, Phase, Type};

use crate::files::exported;
use crate::story::*;

#[test]
fn wishes_bring_items_in_and_say_so() {
    for (line, source, reason) in [
        ("30 save item:jazz4", "save", "You saved this"),
        ("30 more topic:jazz", "more", "You asked for more of jazz"),
        ("30 follow topic:Jazz", "follow", "You follow Jazz"),
    ] {
        let engine = library();
        assert_eq!(count_on("jazz", &listed(&engine, "ada", &top(8, 40))), 0);
        say(&engine, line);
        let list = engine.recommend("ada", &top(8, 40)).unwrap().items;
        assert!(list.iter().any(|item| (&*item.source, &*item.reason) == (source, reason)), "{list:?}");
    }
}

#[test]
fn a_demotion_scales_with_strength_and_halves_in_its_half_life() {
    let demotion = |line, at| {
        let engine = empty();
        stock(&engine, "a topics=golf");
        say(&engine, line);
        explain(&engine, "a", at).parts.get(Part::Demotion)
    };
    let full = demotion("0 less topic:golf", 0);
    assert!(full < 0.0 && demotion("0 dislike topic:golf", 0) < full);
    assert_eq!(demotion("0 less topic:golf", 90 * DAY), full / 2.0);
    assert_eq!(demotion("0 less topic:golf half_life=1d strength=2", DAY), full);
    assert_eq!(demotion("0 less topic:golf\n1 more topic:golf", 2), 0.0);
}

#[test]
fn known_declined_leaves_interest_and_asks_again_when_it_expires() {
    let engine = library();
    let interest = state(&engine, "topic:chess", &top(1, 40)).levels.interest;
    say(&engine, "30 known_declined topic:chess expiry=100");
    let declined = state(&engine, "topic:chess", &top(1, 40));
    assert_eq!((declined.levels.awareness, declined.levels.interest), (1.0, interest));
    assert!(declined.levels.intent < 0.0);
    assert_eq!((declined.phase, declined.horizon), (Phase::KnownDeclined, Some(minute(100))));
    assert_eq!(state(&engine, "topic:chess", &top(1, 100)).phase, Phase::Reconsider);
}

#[test]
fn only_her_own_plays_on_three_days_put_a_refusal_in_doubt() {
    let after = |r#type, trigger, step| {
        let engine = library();
        say(&engine, &format!("30 {type} topic:jazz"));
        let plays: String =
            (1..=3).map(|n| format!("{} ada play jazz{n} trigger={trigger}\n", 40 + n * step)).collect();
        tell(&engine, &plays).unwrap();
        let item = explain(&engine, "jazz9", 4 * DAY);
        (
            item.state.phase == Phase::Reconsider,
            item.parts.get(Part::Demotion) < 0.0,
            item.excluded_by.is_some(),
        )
    };
    assert_eq!(after("less", "search", DAY), (true, false, false));
    assert_eq!(after("dislike", "manual", DAY), (true, false, false));
    assert_eq!(after("known_declined", "search", DAY), (true, false, true));
    assert_eq!(after("block", "search", DAY), (false, false, true));
    for (trigger, step) in [("search", 1), ("recommendation", DAY), ("unknown", DAY), ("autoplay", DAY)] {
        assert_eq!(after("less", trigger, step), (false, true, false), "{trigger}");
    }
}

#[test]
fn evidence_on_an_item_reaches_its_groups_and_moves_the_phase() {
    let engine = story("0 ada impression a\n10 ada save a\n20 ada play a trigger=manual");
    stock(&engine, "a creators=kim");
    let phases = [-1, 5, 15, 25, 60 * DAY].map(|at| state(&engine, "creator:kim", &top(1, at)).phase);
    assert_eq!(phases, [Phase::Unknown, Phase::Aware, Phase::Intending, Phase::Active, Phase::Interested]);
}

#[test]
fn a_follow_event_is_a_declaration_that_can_be_withdrawn() {
    let engine = library();
    stock(&engine, "debut creators=kim");
    tell(&engine, "30 ada follow creator=kim id=f1").unwrap();
    assert_eq!(state(&engine, "creator:kim", &top(1, 40)).declarations[0].r#type, Type::Follow);
    assert!(listed(&engine, "ada", &top(8, 40)).contains(&"debut".into()));
    engine.withdraw("ada", "f1", Some(minute(50))).unwrap();
    assert!(!listed(&engine, "ada", &top(8, 60)).contains(&"debut".into()));
    assert_eq!(state(&engine, "creator:kim", &top(1, 60)).phase, Phase::Unknown);
}

#[test]
fn similar_items_and_everyones_lists_obey_too() {
    let (engine, folder) = (library(), tempfile::tempdir().unwrap());
    say(&engine, "30 block topic:chess");
    let similar = engine.similar("chess5", Some("ada"), &top(20, 40)).unwrap().items;
    assert!(similar.len() == 10 && similar.iter().all(|item| item.item.starts_with("jazz")));
    engine.recommend_all(&top(20, 40), &folder.path().join("all.csv")).unwrap();
    let rows = std::fs::read_to_string(folder.path().join("all.csv")).unwrap();
    assert!(rows.contains("ada,jazz") && !rows.contains("ada,chess"));
}

#[test]
fn a_list_stays_full_under_ten_thousand_declarations() {
    let engine = library();
    stock(&engine, &(0..10_500).map(|n| format!("i{n}\n")).collect::<String>());
    let types = ["block", "dislike", "snooze", "known_declined"];
    let lines: Vec<_> = (0..10_000).map(|n| format!("30 {} item:i{n}", types[n % 4])).collect();
    say(&engine, &lines.join("\n"));
    let list = listed(&engine, "ada", &top(500, 40));
    assert_eq!(list.len(), 500);
    assert!(list.iter().filter_map(|item| item.strip_prefix('i')).all(|number| number.len() == 5));
}

#[test]
fn refusing_nearly_everything_leaves_the_rest_as_it_was() {
    let engine = library();
    say(&engine, "30 snooze topic:chess\n31 save item:chess5");
    let list = || engine.recommend("ada", &top(11, 40)).unwrap().items;
    let before = list();
    assert!(before.len() == 11 && before[0].item == "chess5");
    stock(&engine, &(0..400).map(|n| format!("golf{n} topics=golf\n")).collect::<String>());
    say(&engine, "32 block topic:golf");
    assert_eq!(list(), before);
}

#[test]
fn exported_declarations_import_as_themselves_and_carry_withdrawals() {
    let (engine, copy) = (story("0 ada save a id=s"), story("0 ada save a id=s"));
    let all = Export::Declarations { user: None };
    let copy_over =
        || with_file(&exported(&engine, all), |file| copy.import_declarations(file)).unwrap().imported;
    say(
        &engine,
        "1 less topic:a:b id=x half_life=36h surface=home source=menu\n2 snooze item:a start=9 importance=0.5",
    );
    assert_eq!((copy_over(), copy_over()), (2, 0));
    engine.withdraw("ada", "x", Some(minute(5))).unwrap();
    engine.withdraw("ada", "s", Some(minute(5))).unwrap();
    assert_eq!((copy_over(), exported(&copy, all)), (2, exported(&engine, all)));
    let home = ListRequest { surface: Some("home".into()), ..top(1, 6) };
    assert!(state(&copy, "item:a", &home).declarations.is_empty());
}

#[test]
fn a_retry_with_an_id_changes_nothing_and_other_content_is_refused() {
    let engine = empty();
    let said =
        |r#type| Declaration { id: "1".into(), ..Declaration::new("ada", r#type, "item:a".parse().unwrap()) };
    assert_eq!(engine.declare(said(Type::Snooze)).unwrap(), engine.declare(said(Type::Snooze)).unwrap());
    assert!(engine.declare(said(Type::Block)).unwrap_err().to_string().contains("already used"));
}
