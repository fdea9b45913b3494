//! What else decides a list: series, variety, context, age, fatigue, filters and surfaces.

use proptest::prelude::*;
use sought_engine::{Config, Engine, Exclusion, Filter, ListRequest, Part};

use crate::promises::seeded;
use crate::story::*;

#[test]
fn the_next_episode_leads_and_a_later_one_waits() {
    let engine = library();
    stock(&engine, &[1, 2, 3, 10].map(|n| format!("ep{n} series=Tides episode={n}\n")).concat());
    tell(&engine, "30 ada play ep1 trigger=manual").unwrap();
    let list = engine.recommend("ada", &top(3, 40)).unwrap().items;
    assert!(
        list.iter().any(|item| (item.item.as_str(), item.reason.as_str()) == ("ep2", "Next in Tides")),
        "{list:?}"
    );
    assert_eq!(count_on("ep", &eligible(&engine, &top(3, 40))), 1);
    assert_eq!(explain(&engine, "ep10", 40).excluded_by, Some(Exclusion::LaterEpisode));
}

#[test]
fn one_creator_is_capped_unless_nobody_else_can_fill_the_list() {
    let engine = library();
    stock(&engine, &(0..10).map(|n| format!("chess{n} creators=kim duration=1\n")).collect::<String>());
    for budget in
        ["money=1", "time=99"].map(|text| text.parse().unwrap()).into_iter().chain([Default::default()])
    {
        let request = ListRequest { budget, ..top(6, 30) };
        assert_eq!(count_on("chess", &listed(&engine, "ada", &request)), 3);
        let only_kim = ListRequest { filters: vec![Filter(vec!["creator:kim".into()])], ..request };
        assert_eq!(listed(&engine, "ada", &only_kim).len(), 6);
    }
}

#[test]
fn the_context_lifts_what_matches_it() {
    let request = ListRequest { context: vec!["topic:jazz".parse().unwrap()], ..top(12, 30) };
    let engine = library();
    assert!(
        count_on("jazz", &listed(&engine, "ada", &request))
            > count_on("jazz", &listed(&engine, "ada", &top(12, 30)))
    );
    assert_eq!(state(&engine, "item:jazz1", &request).relevance, 1.0);
}

#[test]
fn a_new_item_gains_and_one_that_is_passed_over_loses() {
    let engine = library();
    let before = explain(&engine, "chess5", 30).score;
    stock(&engine, "chess5 topics=chess published=30");
    assert!((explain(&engine, "chess5", 30).score / before - 1.2).abs() < 1e-9);

    let fatigue = |item| explain(&engine, item, 40).parts.get(Part::Fatigue);
    tell(&engine, "31 ada skip chess5\n32 ada skip chess5").unwrap();
    assert_eq!(fatigue("chess5"), 0.0);
    tell(&engine, "33 ada skip chess5").unwrap();
    assert!(fatigue("chess5") < 0.0 && fatigue("chess6") < 0.0);
    tell(&engine, "34 ada play chess9 trigger=manual").unwrap();
    assert!(fatigue("chess5") < 0.0 && fatigue("chess6") == 0.0);
}

#[test]
fn a_filter_takes_any_within_a_kind_and_all_across_kinds() {
    let engine = empty();
    stock(
        &engine,
        "a topics=x labels=language:de\nb topics=y labels=language:en|age:12\nc topics=z labels=language:de",
    );
    for (terms, expected) in [
        ("topic:X topic:y", "ab"),
        ("topic:x topic:y language:de", "a"),
        ("language:de language:en !age:12 !item:c", "a"),
        ("topic:unheard-of", ""),
        ("!topic:unheard-of", "abc"),
    ] {
        let filters = vec![Filter(terms.split(' ').map(String::from).collect())];
        assert_eq!(eligible(&engine, &ListRequest { filters, ..top(9, 0) }).concat(), expected, "{terms}");
    }
}

#[test]
fn a_surface_sets_defaults_that_a_request_can_override() {
    let config: Config =
        serde_json::from_str(r#"{"surfaces": {"news": {"max_age": "2d", "repeats": "1h"}}}"#).unwrap();
    let engine = Engine::in_memory(config).unwrap();
    stock(&engine, "old published=0\nread published=4000\nundated");
    tell(&engine, "4001 ada play read trigger=manual").unwrap();
    let news = ListRequest { surface: Some("news".into()), ..top(9, 5000) };
    assert_eq!(eligible(&engine, &top(9, 5000)), ["old", "undated"]);
    assert_eq!(eligible(&engine, &news), ["read"]);
    assert_eq!(eligible(&engine, &ListRequest { max_age: "9d".parse().ok(), ..news }), ["old", "read"]);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_short_list_is_the_start_of_the_whole_order(
        items in prop::collection::vec((0..20 * DAY, 0..9000, 0..6), 60),
        said in prop::collection::vec((prop::sample::select(&["more", "less", "dislike", "follow"]), 0..6), 0..4),
        n in 1..12usize,
    ) {
        let plays = (0..900).map(|n| format!("{} p{} play i{} trigger=manual\n", n % 11, n % 90, n * n / 7 % 55));
        let engine = story(&(plays.collect::<String>() + "0 ada play i7\n1 ada play i20\n2 ada save i33"));
        let entry = |(item, (published, length, topic))| format!("i{item} published={published} duration={length} topics=t{topic}\n");
        stock(&engine, &items.into_iter().enumerate().map(entry).collect::<String>());
        say(&engine, &said.iter().map(|(r#type, topic)| format!("5 {type} topic:t{topic}")).collect::<Vec<_>>().join("\n"));
        train(&engine, 20 * DAY);
        let scores = |n| engine.recommend("ada", &top(n, 20 * DAY)).unwrap().items.into_iter().map(|item| item.score);
        prop_assert!(scores(n).zip(scores(100)).all(|(short, whole)| (short - whole).abs() < 1e-6));
    }
}
