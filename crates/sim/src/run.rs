//! The closed loop: one policy in one world.

use std::path::Path;

use rayon::prelude::*;

use crate::export::Log;
use crate::metrics::{Meter, Readings, mean};
use crate::policy::{Plan, Recommender};
use crate::visit::{Mind, Trace, Visit};
use crate::world::Round;
use crate::{Result, Scenario, World};

pub struct Loop<'a> {
    world: &'a World,
    pub recommender: Recommender<'a>,
    minds: Vec<Mind>,
    meter: Meter<'a>,
}

impl<'a> Loop<'a> {
    pub fn new(world: &'a World, plan: &'a Plan) -> Result<Self> {
        let minds = vec![Mind::default(); world.viewers.len()];
        Ok(Self { world, recommender: Recommender::new(world, plan)?, minds, meter: Meter::new(world) })
    }

    /// Plays one round. `watch` sees each person as their visit begins.
    pub fn play(
        &mut self,
        round: Round,
        watch: impl Fn(usize, &Visit) -> Result<()> + Sync,
    ) -> Result<Vec<Trace>> {
        let (world, recommender) = (self.world, &self.recommender);
        if round >= 0 {
            recommender.prepare(round)?;
        }
        let renown = renown(&self.meter.views, world.scenario.viewers.conformity.0);
        let aided = |person: usize, visit: Visit| {
            let (list, served) = recommender.list(person, &visit)?;
            watch(person, &visit)?;
            Ok(Trace { served, ..visit.offered(list) })
        };
        let visits = self.minds.par_iter_mut().enumerate().filter_map(|(person, mind)| {
            let visit = Visit::begin(world, person, mind, round, &renown)?;
            Some(if round >= 0 { aided(person, visit) } else { Ok(visit.unaided()) })
        });
        let traces: Vec<Trace> = visits.collect::<Result<_>>()?;
        recommender.hear(&traces)?;
        self.meter.add(&traces);
        Ok(traces)
    }
}

/// The history too.
pub fn rounds(scenario: &Scenario) -> std::ops::Range<Round> {
    -(scenario.history.0 as Round)..scenario.rounds.0 as Round
}

/// Returns the readings of each round from the launch, and calls `on_round` after each.
pub fn run(world: &World, plan: &Plan, export: Option<&Path>, on_round: impl Fn()) -> Result<Vec<Readings>> {
    let (mut site, mut readings, mut log) =
        (Loop::new(world, plan)?, Vec::new(), export.map(Log::create).transpose()?);
    for round in rounds(&world.scenario) {
        let traces = site.play(round, |_, _| Ok(()))?;
        log.iter_mut().try_for_each(|log| log.add(world, &traces, site.recommender.listens()))?;
        if round >= 0 {
            readings.push(site.meter.read(round, &traces));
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
