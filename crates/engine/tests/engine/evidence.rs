//! What each kind of event says about a person.

use sought_engine::{Config, Engine, Exclusion};

use crate::story::*;

fn interest(lines: &str) -> f64 {
    explain(&story(lines), "a", 100).state.levels.interest
}

fn intent(lines: &str) -> f64 {
    explain(&story(lines), "a", 200).state.levels.intent
}

#[test]
fn class_origin_and_intentionality_follow_from_what_happened() {
    let cases = [
        ("play a trigger=queue autoplay=true", "queued", "unknown", 0.4),
        ("play a trigger=autoplay", "autoplay", "platform", 0.0),
        ("play a trigger=manual autoplay=true", "autoplay", "platform", 0.0),
        ("play a trigger=autoplay seeks=2", "seek", "platform", 0.6),
        ("play a trigger=search", "search_play", "user", 0.8),
        ("play a", "unattributed", "unknown", 0.4),
        ("play a autoplay=false", "play", "unknown", 0.6),
        ("play a trigger=manual", "play", "user", 0.6),
        ("play a trigger=manual slate=s1", "play", "platform", 0.6),
        ("play a trigger=notification", "play", "platform", 0.6),
        ("impression a visibility=0.5 duration=2", "attention", "platform", 0.1),
        ("impression a visibility=0.4 duration=9", "impression", "platform", 0.0),
        ("skip a", "skip", "unknown", 0.3),
        ("visit a", "visit", "user", 0.8),
        ("rate a rating=4", "rate", "unknown", 0.9),
        ("save a trigger=external", "save", "user", 1.0),
    ];
    for (line, class, origin, intentionality) in cases {
        let event = explain(&story(&format!("0 ada {line}")), "a", 1).evidence.remove(0);
        let found = (event.class, event.origin.into(), event.intentionality);
        assert_eq!(found, (class, origin, intentionality), "{line}");
    }
}

#[test]
fn a_reaction_takes_the_origin_of_what_it_follows() {
    let origin = |lines| explain(&story(lines), "a", 9).evidence.pop().unwrap().origin.to_string();
    assert_eq!(origin("0 ada play a trigger=autoplay\n1 ada like a"), "platform");
    assert_eq!(origin("0 ada play a trigger=search\n0 ada like a"), "user");
    assert_eq!(origin("0 ada play b trigger=search\n1 ada play a trigger=queue"), "user");
    assert_eq!(origin("0 ada play b trigger=search\n1 ada like a"), "unknown");
}

#[test]
fn an_autoplay_raises_awareness_and_only_the_act_after_it_raises_interest() {
    let levels = explain(&story("0 ada play a trigger=autoplay duration=900"), "a", 1).state.levels;
    assert!(levels.awareness > 0.0 && levels.interest == 0.0 && levels.intent == 0.0);
    assert_eq!(interest("0 ada play a trigger=autoplay\n1 ada like a"), interest("1 ada like a"));
}

#[test]
fn an_operator_can_let_autoplays_count_and_status_says_so() {
    let mut config = Config::default();
    config.intentionality.autoplay = 0.5;
    let engine = Engine::in_memory(config).unwrap();
    tell(&engine, "0 ada play a trigger=autoplay").unwrap();
    assert!(explain(&engine, "a", 1).state.levels.interest > 0.0);
    assert!(engine.status().unwrap().warnings[0].contains("autoplay"));
}

#[test]
fn a_play_is_weighed_against_the_usual_dwell() {
    let others: String = (0..30).map(|n| format!("0 p{n} play a trigger=manual duration=120\n")).collect();
    let after = |seconds| interest(&format!("{others}1 ada play a trigger=manual duration={seconds}"));
    assert!(after(2) < 0.0);
    assert!(0.0 < after(30) && after(30) < after(120) && after(120) < after(600));
}

#[test]
fn a_rating_is_read_against_the_persons_usual_one() {
    let three_among = |usual| interest(&format!("0 ada rate b rating={usual}\n1 ada rate a rating=3"));
    assert!(three_among(5) < three_among(3) && three_among(3) < three_among(1));
}

#[test]
fn heartbeats_are_one_play_with_the_first_trigger_and_the_longest_duration() {
    let engine = story(
        "0 ada play a trigger=autoplay playback=x duration=5
         1 ada play a trigger=manual playback=x duration=90",
    );
    stock(&engine, "a duration=100");
    let explanation = explain(&engine, "a", 9);
    assert_eq!((explanation.evidence.len(), explanation.state.levels.interest), (1, 0.0));
    assert!(matches!(explanation.excluded_by, Some(Exclusion::Consumed { .. })));
}

#[test]
fn intent_falls_from_the_third_skip_until_a_deliberate_act() {
    let two = "0 ada skip a\n40 ada impression a\n";
    assert_eq!(intent(two), 0.0);
    assert!(intent(&format!("{two}80 ada skip a")) < 0.0);
    assert_eq!(interest(&format!("{two}80 ada skip a")), 0.0);
    let played = "120 ada play a trigger=manual\n";
    assert_eq!(intent(&format!("{two}80 ada skip a\n{played}130 ada skip a")), intent(played));
}

#[test]
fn a_private_event_is_no_evidence() {
    let explanation = explain(&story("0 ada play a trigger=search private=true"), "a", 1);
    assert_eq!((explanation.state.levels.awareness, explanation.excluded_by), (0.0, None));
}

#[test]
fn only_a_play_that_was_kept_up_or_ran_its_course_consumes_an_item() {
    for (play, consumed) in [
        ("trigger=manual duration=50", true),
        ("trigger=manual duration=1", false),
        ("trigger=autoplay duration=50", false),
        ("trigger=autoplay duration=80", true),
    ] {
        let engine = story(&format!("0 ada play a {play}"));
        stock(&engine, "a duration=100");
        assert_eq!(explain(&engine, "a", 9).excluded_by.is_some(), consumed, "{play}");
    }
}

#[test]
fn a_thousand_plays_by_one_person_do_not_outweigh_five_people() {
    let fan = (0..1000).map(|n| format!("{} fan play a trigger=search\n", n % 10));
    let crowd = (0..5).map(|n| format!("5 p{n} play b trigger=manual\n"));
    assert_eq!(listed(&story(&fan.chain(crowd).collect::<String>()), "new", &top(2, 10)), ["b", "a"]);
}
