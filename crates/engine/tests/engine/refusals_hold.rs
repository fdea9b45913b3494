//! Random statements, events, clocks and requests, against a plain model of who may see what.

use proptest::prelude::*;
use proptest::sample::select;
use sought_engine::ListRequest;

use crate::promises::seeded;
use crate::story::*;

const ITEMS: usize = 12;
const LIFTS: [&str; 4] = ["like", "save", "follow", "more"];
const OTHERS: [&str; 7] =
    ["less", "dislike", "snooze", "known_declined", "interested_later", "major_only", "block"];
const SCOPES: [&str; 4] = ["", "", "surface=home", "session=s1"];

/// Times are in days.
#[derive(Clone, Debug)]
struct Said {
    time: i64,
    r#type: &'static str,
    target: String,
    scope: &'static str,
    start: i64,
    life: Option<i64>,
    withdrawn: Option<i64>,
    threshold: Option<f64>,
    /// If an event said it, that event's trigger.
    trigger: Option<&'static str>,
}

fn targets_of(item: usize) -> [String; 4] {
    [
        format!("item:i{item}"),
        format!("topic:t{}", item % 3),
        format!("topic:u{}", item % 2),
        format!("creator:c{}", item / 4),
    ]
}

fn importance_of(item: usize) -> f64 {
    (item % 5) as f64 / 4.0
}

fn said() -> impl Strategy<Value = Said> {
    let r#type = select([&LIFTS[..], &["save"], &OTHERS].concat());
    let (sometimes, subject) = (|| prop::option::weighted(0.25, 1..30i64), (0..ITEMS, 0..4usize));
    let parts = (
        0..20i64,
        r#type,
        subject.clone(),
        select(&SCOPES),
        sometimes(),
        sometimes(),
        sometimes(),
        any::<bool>(),
    );
    let outright =
        parts.prop_map(|(time, r#type, (item, kind), scope, delay, life, withdrawn, has_threshold)| Said {
            time,
            r#type,
            target: targets_of(item)[if r#type == "save" { 0 } else { kind }].clone(),
            scope,
            start: time + delay.unwrap_or(0),
            life,
            withdrawn: withdrawn.map(|days| time + days),
            threshold: (has_threshold && ["snooze", "known_declined", "major_only"].contains(&r#type))
                .then_some(0.5),
            trigger: None,
        });
    let by_event = (0..20i64, subject, select(&["manual", "recommendation", "unknown"]));
    let by_event = by_event.prop_map(|(time, (item, _), trigger)| Said {
        time,
        r#type: "save",
        target: format!("item:i{item}"),
        scope: "",
        start: time,
        life: None,
        withdrawn: None,
        threshold: None,
        trigger: Some(trigger),
    });
    prop_oneof![4 => outright, 1 => by_event]
}

impl Said {
    fn line(&self) -> String {
        let Self { time, r#type, target, scope, start, .. } = self;
        let terms = [
            self.life.map(|life| format!(" expiry={}", (start + life) * DAY)),
            self.withdrawn.map(|day| format!(" withdrawn={}", day * DAY)),
            self.threshold.map(|threshold| format!(" importance={threshold}")),
        ];
        format!(
            "{} {type} {target} start={} {scope}{}",
            time * DAY,
            start * DAY,
            terms.into_iter().flatten().collect::<String>()
        )
    }

    fn holds(&self, day: i64, scope: &str) -> bool {
        let life = self.life.or(["snooze", "interested_later"].contains(&self.r#type).then_some(30));
        (self.start..life.map_or(i64::MAX, |life| self.start + life)).contains(&day)
            && self.withdrawn.is_none_or(|withdrawn| day < withdrawn)
            && ["", scope].contains(&self.scope)
            && self.trigger.is_none_or(|trigger| trigger == "manual")
    }
}

fn is_refused(item: usize, holding: &[&Said]) -> bool {
    let later = |said: &Said, types: &[&str]| {
        let is_later = |other: &&Said| {
            other.target == said.target && other.scope == said.scope && other.time > said.time
        };
        holding.iter().copied().filter(is_later).any(|other| types.contains(&other.r#type))
    };
    // At one time, the refusal is the later word.
    let is_taken_back = |save: &Said| {
        let just_before = Said { time: save.time - 1, ..save.clone() };
        later(&just_before, &["less", "dislike", "block"])
    };
    let saves = || {
        holding
            .iter()
            .filter(|it| it.r#type == "save" && it.target == format!("item:i{item}") && !is_taken_back(it))
    };
    holding.iter().filter(|said| targets_of(item).contains(&said.target)).any(|said| {
        let threshold = said.threshold.or((said.r#type == "major_only").then_some(0.8));
        let excludes = match said.r#type {
            "block" => return true,
            "dislike" => said.target.starts_with("item:"),
            "less" => false,
            other => {
                !LIFTS.contains(&other) && threshold.is_none_or(|threshold| importance_of(item) < threshold)
            }
        };
        excludes && !later(said, &LIFTS) && !saves().any(|save| save.time > said.time)
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_list_holds_all_that_may_be_shown_and_nothing_else(
        statements in prop::collection::vec(said(), 1..14),
        plays in prop::collection::vec((0..40i64, 0..ITEMS, select(&["search", "autoplay"])), 0..12),
        requests in prop::collection::vec((0..60i64, select(&SCOPES), 1..ITEMS), 6),
    ) {
        let crowd = (0..60).map(|n| format!("0 p{} play i{} trigger=manual\n", n % 7, n % (ITEMS - 2)));
        let own = plays.iter().map(|(day, item, trigger)| format!("{} ada play i{item} trigger={trigger}\n", day * DAY));
        let saves = statements.iter().filter_map(|it| Some(format!("{} ada save {} trigger={}\n", it.time * DAY, &it.target[5..], it.trigger?)));
        // A save with no trigger of its own would take the origin of a play before it.
        let saves = saves.map(|line| if plays.is_empty() { line } else { line.replace("unknown", "notification") });
        let engine = story(&crowd.chain(own).chain(saves).collect::<String>());
        let entry = |item| format!("i{item} topics=T{}|u{} creators=c{} importance={}\n", item % 3, item % 2, item / 4, importance_of(item));
        stock(&engine, &(0..ITEMS).map(entry).collect::<String>());
        say(&engine, &statements.iter().filter(|it| it.trigger.is_none()).map(Said::line).collect::<Vec<_>>().join("\n"));
        train(&engine, 10 * DAY);

        for (day, scope, n) in requests {
            let holding: Vec<&Said> = statements.iter().filter(|said| said.holds(day, scope)).collect();
            let is_consumed = |item| plays.iter().any(|&(when, played, trigger)| when <= day && (played, trigger) == (item, "search"));
            let allowed = (0..ITEMS).filter(|&item| !is_refused(item, &holding) && !is_consumed(item));
            let mut allowed: Vec<_> = allowed.map(|item| format!("i{item}")).collect();
            allowed.sort();

            let [surface, session] = ["surface=", "session="].map(|key| scope.strip_prefix(key).map(String::from));
            let request = ListRequest { surface, session, ..top(n, day * DAY) };
            prop_assert_eq!(&eligible(&engine, &request), &allowed, "day {} {}", day, scope);
            let list = listed(&engine, "ada", &request);
            prop_assert!(list.len() == n.min(allowed.len()) && list.iter().all(|item| allowed.contains(item)));
            let similar = engine.similar("i0", Some("ada"), &request).unwrap().items;
            prop_assert!(similar.iter().all(|listed| allowed.contains(&listed.item)));
        }
    }
}
