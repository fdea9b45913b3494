//! The demo and the simulator.

use sought_sim::{Demo, Metric, Simulation};

use super::{Render, row};
use crate::output::table;

impl Render for Simulation {
    fn render(&self) -> String {
        let first = self.policies.keys().next().map_or("", String::as_str);
        let against = format!("LESS {}'S", first.to_uppercase());
        let header = row![
            "POLICY", "UTILITY", against, "MINUTES", "CLICKS", "HOMOGEN.", "AMPLIF.", "GINI", "COVERAGE",
            "BAIT"
        ];
        let rows = self.policies.iter().map(|(name, outcome)| {
            let value =
                |metric: Metric, digits: usize| format!("{:.digits$}", outcome.overall[&metric].value);
            row![
                name,
                outcome.overall[&Metric::Utility],
                if name == first { String::new() } else { outcome.difference.to_string() },
                value(Metric::WatchTime, 1),
                value(Metric::Clicks, 2),
                value(Metric::Homogenisation, 3),
                value(Metric::Amplification, 2),
                value(Metric::Gini, 2),
                value(Metric::Coverage, 2),
                value(Metric::Bait, 2),
            ]
        });
        let table = table([header].into_iter().chain(rows));
        format!("{}\n\n{table}\n{}\n{}", self.scenario.description, self.verdict(), self.method())
            .trim_start()
            .into()
    }
}

impl Render for Demo {
    fn render(&self) -> String {
        let indented =
            |titles: &[String]| titles.iter().map(|title| format!("  {title}\n")).collect::<String>();
        let rows = self.sought.items.iter().zip(&self.watch_history.items).map(|(ours, theirs)| {
            row![
                ours.rank,
                ours.title.as_deref().unwrap_or_default(),
                theirs.title.as_deref().unwrap_or_default()
            ]
        });
        let lists = table([row!["", "SOUGHT", "WATCH HISTORY"]].into_iter().chain(rows));
        format!(
            "A made-up video site, with {} simulated viewers and {} events.\n\n\
             You searched for:\n{}\nThen you fell asleep, and autoplay ran:\n{}\n\
             The next morning's recommendations:\n\n{lists}\n\
             The right-hand list is from the same engine, set to count every play as a choice.\n\
             Try your own log: sought import events LOG.csv && sought train && sought recommend USER",
            self.people,
            self.events,
            indented(&self.searched),
            indented(&self.autoplayed),
        )
    }
}
