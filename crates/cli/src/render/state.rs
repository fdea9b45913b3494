//! States, declarations and explanations.

use sought_engine::{Account, Declaration, Exclusion, Explanation, Reckoning, State};

use super::{Render, row, when};
use crate::output::table;

/// `--json` has them all.
const MOST_EVENTS: usize = 20;

impl Render for Declaration {
    fn render(&self) -> String {
        let terms = [
            self.start.map(|time| format!(" from {}", when(Some(time)))),
            self.expiry.map(|time| format!(" until {}", when(Some(time)))),
            self.surface.as_ref().map(|surface| format!(" on {surface}")),
            self.session.as_ref().map(|session| format!(" in session {session}")),
            self.importance.map(|importance| format!(", except at importance {importance} or more")),
            self.withdrawn.map(|time| format!(", withdrawn {}", when(Some(time)))),
        ];
        format!(
            "{} {}{} (id {})",
            self.r#type,
            self.target,
            terms.into_iter().flatten().collect::<String>(),
            self.id
        )
    }
}

impl Render for Account {
    fn render(&self) -> String {
        sections(&self.state, &self.evidence).join("\n")
    }
}

impl Render for Explanation {
    fn render(&self) -> String {
        let mut sections = sections(&self.state, &self.evidence);
        let parts = self.parts.iter().map(|(part, value)| row![format!("  {part}"), format!("{value:+.4}")]);
        sections.push(format!("Score: {:.4}\n{}", self.score, table(parts)));
        if self.preference.known().is_some() {
            sections.push(format!("Chance of a deliberate act if shown: {}\n", self.preference));
        }
        if !self.because.is_empty() {
            let rows = self.because.iter().map(|because| {
                row![
                    format!("  {:+.4}", because.contribution),
                    because.item,
                    because.title.as_deref().unwrap_or_default()
                ]
            });
            sections.push(format!("Because they chose:\n{}", table(rows)));
        }
        let why = |exclusion: &Exclusion| match exclusion {
            Exclusion::Declaration(declaration) => format!("they declared {}", declaration.render()),
            Exclusion::Consumed { time } => format!("they have had it already ({})", when(*time)),
            Exclusion::Unavailable => "it is hidden, unpublished, expired or not in the catalogue".into(),
            Exclusion::LaterEpisode => "they have an earlier episode still to come".into(),
            Exclusion::Request => "the request leaves it out".into(),
            Exclusion::OverBudget => "it costs more than the budget".into(),
        };
        sections.extend(self.excluded_by.as_ref().map(|exclusion| format!("Not listed: {}", why(exclusion))));
        sections.join("\n")
    }
}

fn sections(state: &State, evidence: &[Reckoning]) -> Vec<String> {
    let levels = [
        ("Awareness", state.levels.awareness),
        ("Interest", state.levels.interest),
        ("Intent", state.levels.intent),
        ("Feasibility", state.feasibility),
        ("Relevance", state.relevance),
    ];
    let rows = [row!["Phase", state.phase]]
        .into_iter()
        .chain(levels.map(|(name, level)| row![name, format!("{level:.2}")]))
        .chain(state.horizon.map(|time| row!["Changes", when(Some(time))]))
        .chain(state.declarations.iter().map(|declaration| row!["Declared", declaration.render()]));
    let mut sections = vec![table(rows)];

    let (earlier, latest) = evidence.split_at(evidence.len().saturating_sub(MOST_EVENTS));
    let rows = latest.iter().map(|event| {
        let [awareness, interest, intent] = [event.delta.awareness, event.delta.interest, event.delta.intent]
            .map(|delta| format!("{delta:+.3}"));
        row![
            when(event.time),
            event.class,
            event.item.as_deref().unwrap_or_default(),
            event.origin,
            awareness,
            interest,
            intent
        ]
    });
    let header = row!["Time", "Class", "Item", "Origin", "Awareness", "Interest", "Intent"];
    let omitted = (!earlier.is_empty()).then(|| row![format!("({} earlier)", earlier.len())]);
    sections.extend((!latest.is_empty()).then(|| table([header].into_iter().chain(omitted).chain(rows))));
    sections
}
