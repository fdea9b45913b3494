//! Results as a person reads them.

mod estimates;
mod simulated;
mod state;

use sought_engine::{
    Config, Erased, Evaluation, Exported, Imported, KeptModel, KeyRecord, List, Measures, Merged,
    ModelSummary, NewKey, Status, Time,
};

use crate::output::table;

pub trait Render {
    fn render(&self) -> String;
}

macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
use row;

impl Render for Imported {
    fn render(&self) -> String {
        let others = [
            (self.duplicates, "already stored"),
            (self.rejected, "rejected"),
            (self.filtered, "left out by --where"),
            (self.forgotten, "left out because their person was forgotten"),
        ];
        let others =
            others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}"));
        format!("{} imported{}", self.imported, others.collect::<String>())
    }
}

impl Render for Exported {
    fn render(&self) -> String {
        format!("{} rows written", self.rows)
    }
}

impl Render for Erased {
    fn render(&self) -> String {
        table([
            row!["People erased", self.people],
            row!["Events erased", self.events],
            row!["Declarations erased", self.declarations],
        ])
    }
}

impl Render for Merged {
    fn render(&self) -> String {
        table([row!["Events moved", self.events], row!["Declarations moved", self.declarations]])
    }
}

impl Render for Config {
    fn render(&self) -> String {
        toml::to_string(self).expect("a config is a table of plain values")
    }
}

impl Render for ModelSummary {
    fn render(&self) -> String {
        let Self { model, trained, acts, people, items, .. } = self;
        let tuning = self.validation.map_or("Not tuned".into(), |validation| {
            let (before, after) = (validation.untuned_ndcg, validation.ndcg);
            format!(
                "Tuned on the latest choices of {} people: NDCG@10 from {before:.3} to {after:.3}",
                validation.people
            )
        });
        let reception = if self.reception.is_some() { "\nRanks by how items are received" } else { "" };
        let trained = when(Some(*trained));
        format!(
            "Model {model}, trained {trained} on {acts} deliberate acts by {people} people on {items} items\n{tuning}{reception}"
        )
    }
}

impl Render for Vec<KeptModel> {
    fn render(&self) -> String {
        let rows = self.iter().map(|KeptModel { id, in_use, summary }| {
            row![
                id,
                when(Some(summary.trained)),
                summary.events,
                summary.items,
                if *in_use { "in use" } else { "" }
            ]
        });
        table([row!["Model", "Trained", "Events", "Items"]].into_iter().chain(rows))
    }
}

impl Render for NewKey {
    fn render(&self) -> String {
        self.key.clone()
    }
}

impl Render for KeyRecord {
    fn render(&self) -> String {
        vec![self.clone()].render()
    }
}

impl Render for Vec<KeyRecord> {
    fn render(&self) -> String {
        let rows = self.iter().map(|key| {
            row![
                key.id,
                key.scope,
                when(Some(key.created)),
                key.revoked.map(|time| when(Some(time))).unwrap_or_default()
            ]
        });
        table([row!["Id", "Scope", "Created", "Revoked"]].into_iter().chain(rows))
    }
}

impl Render for Status {
    fn render(&self) -> String {
        let counts = table([
            row!["Format version", self.format_version],
            row!["People", self.people],
            row!["Events", self.events],
            row!["Declarations", self.declarations],
            row!["Items", format!("{}, of which {} are in the catalogue", self.items, self.catalogued)],
            row!["Erasures", self.erasures],
        ]);
        let model = self.model.as_ref().map_or("No model yet; run `sought train`".into(), Render::render);
        let warnings: String = self.warnings.iter().map(|warning| format!("\nWarning: {warning}")).collect();
        format!("{counts}\n{model}{warnings}")
    }
}

impl Render for List {
    fn render(&self) -> String {
        if self.items.is_empty() {
            return "Nothing to recommend".into();
        }
        let title = if self.items.iter().any(|item| item.title.is_some()) { "Title" } else { "" };
        let rows = self.items.iter().map(|item| {
            row![
                item.rank,
                item.item,
                item.title.as_deref().unwrap_or_default(),
                format!("{:.4}", item.score),
                item.reason
            ]
        });
        table([row!["#", "Item", title, "Score", "Reason"]].into_iter().chain(rows))
    }
}

impl Render for Evaluation {
    fn render(&self) -> String {
        let line = |name: &str, Measures { ndcg, recall, coverage }| {
            row![name, format!("{ndcg:.4}"), format!("{recall:.4}"), format!("{:.1}%", 100.0 * coverage)]
        };
        let header = row!["", format!("NDCG@{}", self.k), format!("Recall@{}", self.k), "Coverage"];
        let rows = table([header, line("Sought", self.sought), line("Popularity", self.popularity)]);
        format!("{rows}\nOn the held-out choices of {} people", self.people)
    }
}

fn when(time: Option<Time>) -> String {
    time.map_or("undated".into(), |time| Time::from_seconds(time.micros().div_euclid(1_000_000)).to_string())
}
