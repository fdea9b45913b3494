//! What the store keeps, and for how long.

use sought_engine::{Action, Config, Engine, Event, Export, Order, Span, TrainRequest, now};

use crate::files::exported;
use crate::story::*;

#[test]
fn live_events_from_many_threads_read_back_the_same_across_folds_of_the_journal() {
    let (folder, long) = (tempfile::tempdir().unwrap(), "q".repeat(20_000));
    let users: Vec<String> = (0..50).map(|n| format!("p{n}")).collect();
    let event = |n: usize| {
        let mut event = Event {
            time: Some(minute(n as i64)),
            ..Event::new(&users[n % 50], Action::Search, &users[n % 7])
        };
        event.details.query = Some(&long);
        event
    };
    let events: Vec<Event> = (0..1200).map(event).collect();
    let (live, whole) = (Engine::open(&folder, Config::default()).unwrap(), empty());
    std::thread::scope(|scope| {
        for share in events.chunks(200) {
            scope.spawn(|| {
                for batch in share.chunks(10) {
                    assert!(live.record(&[batch[0], Event::default()]).is_err());
                    assert_eq!(live.record(batch).unwrap().imported, 10);
                    assert_eq!(live.record(batch).unwrap().duplicates, 10);
                    assert_eq!(live.status().unwrap().events % 10, 0);
                }
            });
        }
    });
    whole.record(&events).unwrap();
    let reopened = Engine::open(&folder, Config::default()).unwrap();
    assert_eq!(reopened.status().unwrap(), whole.status().unwrap());
    assert!(
        exported(&reopened, Export::Events { user: None }) == exported(&whole, Export::Events { user: None })
    );
}

#[test]
fn retention_is_per_ledger_and_spares_what_is_in_force() {
    let mut config = Config::default();
    config.retention.exposure = Some(Span::days(10));
    (config.retention.interaction, config.retention.declaration) =
        (Some(Span::days(100)), Some(Span::days(1)));
    let engine = Engine::in_memory(config).unwrap();
    tell(
        &engine,
        "0 ada play a trigger=autoplay\n0 ada play b trigger=manual\n0 ada save c\n0 ada save d id=undone",
    )
    .unwrap();
    say(&engine, "0 block item:a\n0 snooze item:b");
    engine.withdraw("ada", "undone", Some(minute(1))).unwrap();
    engine.serve(&Order { user: Some("ada"), ..Order::default() }, &top(5, 1)).unwrap();
    engine.flush_slates().unwrap();

    let prune =
        |at| engine.prune(Some(at)).map(|gone| (gone.events, gone.declarations, gone.slates)).unwrap();
    assert_eq!(prune(minute(9 * DAY)), (0, 0, 0));
    assert_eq!(prune(minute(11 * DAY)), (1, 0, 0));
    assert_eq!(prune(now(None) + Span::days(11)), (2, 2, 1));
    let held: Vec<_> =
        engine.declarations("ada").unwrap().iter().map(|said| said.target.to_string()).collect();
    assert!(
        held.len() == 2 && held.contains(&"item:a".into()) && held.contains(&"item:c".into()),
        "{held:?}"
    );
}

#[test]
fn automatic_training_waits_for_enough_and_never_replaces_a_chosen_model() {
    let engine = empty();
    assert!(engine.training_due().unwrap().is_none());
    tell(&engine, &two_shelves()).unwrap();
    engine.train(&engine.training_due().unwrap().unwrap()).unwrap();
    tell(&engine, "0 ada play jazz1").unwrap();
    assert!(engine.training_due().unwrap().is_none());

    tell(&engine, &two_shelves().replace(" p", " q").replace("qlay", "play")).unwrap();
    let under_way = engine.learn(&engine.training_due().unwrap().unwrap()).unwrap();
    engine.use_model(1).unwrap();
    assert!(engine.publish(under_way).is_err() && engine.training_due().unwrap().is_none());
    assert_eq!(engine.train(&TrainRequest::default()).unwrap().model, 2);
}
