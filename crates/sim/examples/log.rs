//! Prints a simulated log as CSV, for the benchmarks: `log PEOPLE ITEMS EVENTS`.

use std::io::{BufWriter, Write};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand_distr::{Distribution, LogNormal};
use rayon::prelude::*;
use sought_sim::{Scenario, World, own_choices};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sizes: Vec<usize> = std::env::args().skip(1).map(|size| size.parse()).collect::<Result<_, _>>()?;
    let [people, items, events] = sizes[..] else { return Err("usage: log PEOPLE ITEMS EVENTS".into()) };
    let topics = items.div_ceil(400);
    let text = format!("people = {people}\nitems = {items}\ncatalogue = {{ topics = {topics}, new = 0 }}");
    let world = World::new(&Scenario::parse("log", &text, &[])?, 7, None);

    // A few people choose many times more than the rest.
    let activity = LogNormal::from_mean_cv(events as f64 / people as f64, 1.2)?;
    let counts: Vec<f64> = activity.sample_iter(Xoshiro256PlusPlus::seed_from_u64(7)).take(people).collect();
    let plays = counts.par_iter().enumerate().flat_map_iter(|(person, count)| {
        let plays = own_choices(&world, person, (count.round() as usize).clamp(1, 3000));
        plays.into_iter().map(move |play| (play.time, person, play.video, play.trigger))
    });
    // A real log is in the order of time, with everyone's events mixed.
    let mut rows: Vec<_> = plays.collect();
    rows.par_sort_unstable_by_key(|&(time, person, ..)| (time, person));

    let mut out = BufWriter::new(std::io::stdout().lock());
    writeln!(out, "user,item,action,time,trigger")?;
    for (time, person, video, trigger) in rows {
        writeln!(out, "{},{},play,{time},{trigger}", world.viewers[person].name, world.videos[video].name)?;
    }
    Ok(out.flush()?)
}
