//! Estimates, verdicts and calibrations.

use sought_engine::{Calibration, Comparison, Estimate, Sign, Team};

use super::{Render, row};
use crate::output::table;

impl Render for Estimate {
    fn render(&self) -> String {
        let Self { estimates: it, logged, exposures, effective_sample_size: sample, unsupported, .. } = self;
        if it.ips.known().is_none() {
            return format!("An estimate {}", it.ips);
        }
        let rows = [
            ("IPS", &it.ips),
            ("Self-normalised IPS", &it.snips),
            ("Direct method", &it.dm),
            ("Doubly robust", &it.dr),
            ("Switch-DR", &it.switch_dr),
            ("As logged", &logged.all),
            ("  in chosen slots", &logged.policy),
            ("  in random slots", &logged.random),
        ];
        let rows = rows.into_iter().filter(|(_, figure)| figure.known().is_some());
        format!(
            "Deliberate engagement for each exposure, with 95% intervals\n\n{}\n\
             From {exposures} exposures, with an effective sample size of {sample:.0}.\n\
             The log cannot speak for {:.1}% of the choices.",
            table(rows.map(|(name, figure)| row![name, format!("{figure:.5}")])),
            100.0 * unsupported
        )
    }
}

impl Render for Comparison {
    fn render(&self) -> String {
        let Self { slates, rival_share, winner } = self;
        let verdict = match winner {
            _ if rival_share.known().is_none() => return format!("A verdict {rival_share}"),
            Some(Team::Rival) => "People prefer the experiment's config.",
            Some(Team::Current) => "People prefer the current config.",
            None => "Neither config is clearly ahead.",
        };
        format!(
            "{verdict}\nOver {slates} lists, the experiment's config earned {rival_share} of the engagement."
        )
    }
}

/// As a config, with the figures in comments.
impl Render for Calibration {
    fn render(&self) -> String {
        let method = match self.sign {
            Some(Sign::OwnAct) => "By what people later sought out from the same creator or topic.",
            Some(Sign::TakenShowing) => {
                "By how much they later took of what they were shown from the same creator or topic."
            }
            None => return format!("# Calibration {}", self.classes[0].weight),
        };
        let rows = self.classes.iter().map(|(name, it)| {
            let change =
                if it.proposed == it.current { String::new() } else { format!("; now {}", it.current) };
            row![format!("{name} = {:?}", it.proposed), format!("# {:.2}{change}", it.weight)]
        });
        format!("# {method}\n[intentionality]\n{}", table(rows))
    }
}
