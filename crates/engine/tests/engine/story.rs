//! Events written as lines: `minute user action item field=value…`.

use serde_json::{Map, Value};
use sought_engine::{
    Config, Engine, Error, Explanation, ImportRequest, Imported, ListRequest, Span, State, Time, TrainRequest,
};

pub const DAY: i64 = 24 * 60;

pub fn minute(number: i64) -> Time {
    Time::from_seconds(1_700_006_400) + Span::minutes(number)
}

pub fn empty() -> Engine {
    Engine::in_memory(Config::default()).unwrap()
}

pub fn story(lines: &str) -> Engine {
    let engine = empty();
    tell(&engine, lines).unwrap();
    engine
}

pub fn tell(engine: &Engine, lines: &str) -> Result<Imported, Error> {
    with_file(&as_json(lines, &["time", "user", "action", "item"]), |request| engine.import_events(request))
}

/// Imports lines of `item field=value…`.
pub fn stock(engine: &Engine, lines: &str) {
    with_file(&as_json(lines, &["item"]), |request| engine.import_items(request)).unwrap();
}

pub fn with_file<T>(text: &str, read: impl FnOnce(&ImportRequest) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    read(&ImportRequest { files: vec![file.path().into()], ..ImportRequest::default() })
}

pub fn as_json(lines: &str, leading: &[&str]) -> String {
    let record = |line: &str| {
        let mut object = Map::new();
        for (place, word) in line.split_whitespace().enumerate() {
            let (field, value) = word.split_once('=').unwrap_or_else(|| (leading[place], word));
            let is_time = ["time", "published", "expires", "start", "expiry", "withdrawn"].contains(&field);
            let value = if is_time { minute(value.parse().unwrap()).to_string() } else { value.into() };
            object.insert(field.into(), value.into());
        }
        format!("{}\n", Value::from(object))
    };
    lines.lines().filter(|line| !line.trim().is_empty()).map(record).collect()
}

/// Where `ada` stands with an item.
pub fn explain(engine: &Engine, item: &str, at: i64) -> Explanation {
    engine.explain("ada", item, &top(10, at)).unwrap()
}

pub fn train(engine: &Engine, at: i64) {
    let request = TrainRequest { tune: Some(false), at: Some(minute(at)), ..TrainRequest::default() };
    engine.train(&request).unwrap();
}

pub fn top(n: usize, at: i64) -> ListRequest {
    ListRequest { n, at: Some(minute(at)), ..ListRequest::default() }
}

pub fn listed(engine: &Engine, user: &str, request: &ListRequest) -> Vec<String> {
    engine.recommend(user, request).unwrap().items.into_iter().map(|item| item.item).collect()
}

/// Forty people who each go round most of one shelf: `chess0` to `chess9`, or the same of `jazz`.
pub fn two_shelves() -> String {
    let plays = (0..40).flat_map(|person| {
        let shelf = ["chess", "jazz"][person % 2];
        let steps = (0..10).filter(move |step| (person / 2 + step) % 7 != 0);
        steps.map(move |step| {
            format!("{} p{person} play {shelf}{step} trigger=manual\n", (step + person / 2) % 10)
        })
    });
    plays.collect()
}

/// Imports what `ada` says, from lines of `minute type target field=value…`.
pub fn say(engine: &Engine, lines: &str) {
    let lines: String = lines.lines().map(|line| format!("{line} user=ada\n")).collect();
    with_file(&as_json(&lines, &["time", "type", "target"]), |request| engine.import_declarations(request))
        .unwrap();
}

pub fn state(engine: &Engine, target: &str, request: &ListRequest) -> State {
    engine.state("ada", &target.parse().unwrap(), request).unwrap().state
}

/// All that `ada` could be shown, in the order of the names.
pub fn eligible(engine: &Engine, request: &ListRequest) -> Vec<String> {
    let mut items = listed(engine, "ada", &ListRequest { n: 1000, ..request.clone() });
    items.sort();
    items
}

/// The two shelves, trained, with each shelf a topic. `ada` has played `chess0` and `chess1`.
pub fn library() -> Engine {
    let engine = story(&format!(
        "{}11 ada play chess0 trigger=search\n12 ada play chess1 trigger=search",
        two_shelves()
    ));
    stock(
        &engine,
        &(0..10).map(|n| format!("chess{n} topics=Chess\njazz{n} topics=Jazz\n")).collect::<String>(),
    );
    train(&engine, 20);
    engine
}

pub fn count_on(shelf: &str, items: &[String]) -> usize {
    items.iter().filter(|item| item.starts_with(shelf)).count()
}
