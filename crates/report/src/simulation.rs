//! What each policy did to simulated people.

use maud::html;
use sought_sim::{Metric, Simulation};

use crate::chart::{legend, lines};
use crate::page::page;

pub fn simulation(name: &str, simulation: &Simulation) -> String {
    let Simulation { scenario, policies, .. } = simulation;
    let first = policies.keys().next().map_or("", String::as_str);
    let content = html! {
        p { (scenario.description) }
        p { strong { (simulation.verdict()) } }
        p.note { (simulation.method()) }
        div.wide {
            table {
                tr {
                    th scope="col" { "Policy" }
                    th scope="col" { "Utility less " (first) "'s" }
                    @for metric in Metric::ALL { th scope="col" { (metric.describe().0) } }
                }
                @for (name, outcome) in policies {
                    tr {
                        th scope="row" { (name) }
                        td { @if name != first { (outcome.difference) } }
                        @for measure in outcome.overall.values() { td { (measure) } }
                    }
                }
            }
        }
        h2 { "Round by round" }
        (legend(policies.keys()))
        div.charts {
            @for metric in Metric::ALL {
                @let (title, meaning) = metric.describe();
                figure {
                    figcaption { strong { (title) } span { (meaning) } }
                    (lines("Round", &policies.values().map(|outcome| &outcome.rounds[metric][..]).collect::<Vec<_>>()))
                }
            }
        }
        h2 { "The scenario" }
        pre { (toml::to_string(scenario).expect("a scenario is a table of plain values")) }
    };
    page(&format!("Simulation: {name}"), content)
}
