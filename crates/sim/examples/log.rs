//! Prints a simulated log as CSV, for the benchmarks: `log PEOPLE ITEMS EVENTS`.

use std::io::{BufWriter, Write};

use sought_sim::Site;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sizes: Vec<usize> = std::env::args().skip(1).map(|size| size.parse()).collect::<Result<_, _>>()?;
    let [people, items, events] = sizes[..] else { return Err("usage: log PEOPLE ITEMS EVENTS".into()) };
    let site = Site {
        people,
        items,
        topics: items.div_ceil(400),
        choices: events as f64 / people as f64,
        autoplays: 0,
        seed: 7,
    };

    // A real log is in the order of time, with everyone's events mixed.
    let number = |id: &str| id.trim_start_matches(|c: char| !c.is_ascii_digit()).parse::<u32>();
    let rows =
        site.plays().map(|play| Ok((play.time, number(&play.user)?, number(&play.item)?, play.trigger)));
    let mut rows: Vec<_> = rows.collect::<Result<_, std::num::ParseIntError>>()?;
    rows.sort_unstable_by_key(|&(time, user, ..)| (time, user));

    let mut out = BufWriter::new(std::io::stdout().lock());
    writeln!(out, "user,item,action,time,trigger")?;
    for (time, user, item, trigger) in rows {
        writeln!(out, "viewer-{user},v{item},play,{time},{trigger}")?;
    }
    Ok(out.flush()?)
}
