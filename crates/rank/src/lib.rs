//! The models, how they are trained, and the stages that turn them into a list.
//!
//! `learn` goes from everyone's evidence to a [`Model`]. `list` goes from the model and one
//! person's evidence to their recommendations.

mod accuracy;
mod acts;
mod learn;
mod list;
mod model;
mod settings;

pub use accuracy::{Accuracy, held_out_from};
pub use learn::{Corpus, Trails, Trained, Validation, train};
pub use list::{Because, Exclusion, Gate, Listed, Part, Parts, Ranker, Seeker, Slate};
pub use model::Model;
pub use settings::Settings;

pub(crate) fn x(name: &str, default: f32) -> f32 {
    static V: std::sync::OnceLock<Vec<(String, f32)>> = std::sync::OnceLock::new();
    let v = V.get_or_init(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("X_")?.to_string(), v.parse().ok()?)))
            .collect()
    });
    v.iter().find(|e| e.0 == name).map_or(default, |e| e.1)
}
