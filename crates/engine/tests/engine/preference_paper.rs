//! The scenarios, and the seven kinds of "I don't want this", of *Explicit Preference versus
//! Inferred Preference* (Neo.K, 2026).

use sought_engine::{Engine, ListRequest, Phase};

use crate::story::*;

#[test]
fn a_game_that_she_would_enjoy_but_has_no_time_for() {
    let engine = story("0 ada visit saga trigger=search");
    stock(&engine, "saga duration=360000\npuzzle duration=600");
    let evening = ListRequest { budget: "time=2h".parse().unwrap(), ..top(10, DAY) };
    let game = state(&engine, "item:saga", &evening);
    assert!(game.levels.awareness > 0.7 && game.levels.interest > 0.4 && game.feasibility < 0.1);
    assert_eq!(game.phase, Phase::ResourceConstrained);

    say(&engine, "1440 interested_later item:saga");
    assert_eq!(eligible(&engine, &top(10, 29 * DAY)), ["puzzle"]);
    assert_eq!(state(&engine, "item:saga", &top(10, 29 * DAY)).phase, Phase::ResourceConstrained);
    let next_month = engine.recommend("ada", &top(10, 32 * DAY)).unwrap().items;
    assert_eq!((next_month[0].item.as_str(), &*next_month[0].source), ("saga", "reminder"));
}

#[test]
fn news_that_she_follows_for_work_and_not_for_fun() {
    let engine = library();
    stock(&engine, "chip-prices topics=AI");
    say(&engine, "30 follow topic:ai purpose=work");
    let news = state(&engine, "item:chip-prices", &top(3, 60 * DAY));
    assert_eq!((news.relevance, news.levels.interest, news.phase), (1.0, 0.0, Phase::Intending));
    assert!(listed(&engine, "ada", &top(3, 60 * DAY)).contains(&"chip-prices".into()));
}

#[test]
fn a_topic_that_she_watched_a_lot_and_has_tired_of() {
    let engine = library();
    let unsnoozed = |at| {
        (
            state(&library(), "topic:chess", &top(5, at)).levels.interest,
            listed(&library(), "ada", &top(5, at)),
        )
    };
    say(&engine, "30 snooze topic:chess");
    let autoplays: String =
        (0..10_000).map(|n| format!("{} ada play chess{} trigger=autoplay\n", 40 + n, n % 10)).collect();
    tell(&engine, &autoplays).unwrap();

    assert_eq!(count_on("chess", &eligible(&engine, &top(5, 29 * DAY))), 0);
    assert_eq!(state(&engine, "topic:chess", &top(5, 29 * DAY)).levels.interest, unsnoozed(29 * DAY).0);
    assert_eq!(state(&engine, "topic:chess", &top(5, 31 * DAY)).levels.interest, unsnoozed(31 * DAY).0);
    assert_eq!(listed(&engine, "ada", &top(5, 31 * DAY)), unsnoozed(31 * DAY).1);
}

#[test]
fn a_product_of_which_only_major_news_should_reach_her() {
    let engine = empty();
    stock(
        &engine,
        "tip product=phone importance=0.3\nrumour product=phone\nlaunch product=phone importance=0.8",
    );
    say(&engine, "0 major_only product:phone");
    assert_eq!(eligible(&engine, &top(10, 900 * DAY)), ["launch"]);
}

fn after_saying(line: &str) -> Engine {
    let engine = empty();
    stock(
        &engine,
        "clip creators=kim topics=golf format=short
         final creators=kim topics=golf format=live importance=0.9
         lesson creators=lou topics=golf format=short
         vlog creators=kim topics=travel",
    );
    say(&engine, line);
    engine
}

#[test]
fn not_now() {
    let engine = after_saying("0 snooze topic:golf session=tonight");
    let in_session = |session: &str| ListRequest { session: Some(session.into()), ..top(10, 5) };
    assert_eq!(eligible(&engine, &in_session("tonight")), ["vlog"]);
    assert_eq!(eligible(&engine, &in_session("tomorrow")).len(), 4);
}

#[test]
fn not_for_a_while() {
    let engine = after_saying("0 snooze topic:golf");
    assert_eq!(eligible(&engine, &top(10, 30 * DAY - 1)), ["vlog"]);
    assert_eq!(eligible(&engine, &top(10, 30 * DAY)).len(), 4);
}

#[test]
fn not_unless_major() {
    let engine = after_saying("0 known_declined topic:golf importance=0.85");
    assert_eq!(eligible(&engine, &top(10, 5)), ["final", "vlog"]);
    assert_eq!(state(&engine, "item:clip", &top(10, 5)).phase, Phase::KnownDeclined);
    assert_eq!(state(&engine, "item:final", &top(10, 5)).phase, Phase::Reconsider);
}

#[test]
fn not_this_format() {
    assert_eq!(eligible(&after_saying("0 block format:Short"), &top(10, 5)), ["final", "vlog"]);
}

#[test]
fn not_this_creator() {
    assert_eq!(eligible(&after_saying("0 block creator:kim"), &top(10, 5)), ["lesson"]);
}

#[test]
fn not_this_topic() {
    let engine = after_saying("0 dislike topic:golf");
    assert_eq!(listed(&engine, "ada", &top(1, 5)), ["vlog"]);
    assert!(state(&engine, "topic:golf", &top(1, 5)).levels.interest < 0.0);
}

#[test]
fn never() {
    let engine = after_saying("0 block topic:golf\n1 follow topic:golf\n2 save item:final");
    stock(&engine, "added-later topics=GOLF importance=1");
    assert_eq!(eligible(&engine, &top(10, 9000 * DAY)), ["vlog"]);
}
