//! The closed loop: one policy in one world.

use std::path::Path;

use rayon::prelude::*;

use crate::export::Log;
use crate::metrics::{Meter, Readings, mean};
use crate::policy::{Plan, Recommender};
use crate::visit::{Mind, Trace, Visit};
use crate::world::Round;
use crate::{Result, World};

/// Returns the readings of each round, and calls `on_round` after each.
pub fn run(world: &World, plan: &Plan, export: Option<&Path>, on_round: impl Fn()) -> Result<Vec<Readings>> {
    let (scenario, recommender) = (&world.scenario, Recommender::new(world, plan)?);
    let (mut minds, mut meter) = (vec![Mind::default(); world.viewers.len()], Meter::new(world));
    let (mut readings, mut log) = (Vec::new(), export.map(Log::create).transpose()?);
    for round in -(scenario.history.0 as Round)..scenario.rounds.0 as Round {
        let is_launched = round >= 0;
        if is_launched {
            recommender.prepare(round)?;
        }
        let renown = renown(&meter.views, scenario.viewers.conformity.0);
        let visits = minds.par_iter_mut().enumerate().filter_map(|(person, mind)| {
            let visit = Visit::begin(world, person, mind, round, &renown)?;
            Some(match is_launched {
                true => recommender.list(person, &visit).map(|list| visit.offered(list)),
                false => Ok(visit.unaided()),
            })
        });
        let traces: Vec<Trace> = visits.collect::<Result<_>>()?;
        recommender.hear(&traces)?;
        log.iter_mut().try_for_each(|log| log.add(world, &traces, recommender.listens()))?;
        meter.add(&traces);
        if is_launched {
            readings.push(meter.read(round, &traces));
            on_round();
        }
    }
    log.map_or(Ok(()), Log::finish).map(|()| readings)
}

/// The log-odds of a click that each video's view count adds. An ordinary count adds nothing.
fn renown(views: &[f64], conformity: f64) -> Vec<f64> {
    let usual = mean(views.iter().copied()).ln_1p();
    views.iter().map(|views| conformity * (views.ln_1p() - usual)).collect()
}
