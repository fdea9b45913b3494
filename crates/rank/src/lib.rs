//! The models, how they are trained, and the stages that turn them into a list.
//!
//! `learn` goes from everyone's evidence to a [`Model`]. `list` goes from the model and one
//! person's evidence to their recommendations.

mod accuracy;
mod acts;
mod learn;
mod list;
mod model;
mod reception;
mod settings;

pub use accuracy::{Accuracy, held_out_from};
pub use learn::{Corpus, Trails, Trained, Validation, train};
pub use list::{
    Because, Cause, Exclusion, Gate, Listed, Lottery, Occasion, Part, Parts, Person, Pick, Ranker, Seeker,
    Slate, Unlearned, draft,
};
pub use model::Model;
pub use reception::Weights;
pub use settings::Settings;
