//! The interest model: weighted ALS on each person's interest in each item.

use sought_linalg::{Als, Basis, Sparse};

use super::Lesson;
use crate::Settings;
use crate::acts::interests;

pub fn fit(Lesson { corpus, config, now, progress }: Lesson, settings: &Settings) -> Basis {
    let by_person = Sparse::build(
        corpus.people(),
        || (),
        |(), person| interests(corpus.trails.row(person), settings.confidence, now, &config.evidence),
    );
    let by_item = by_person.transpose(corpus.items.ids.len());
    // More factors than items would add nothing but time.
    let factors = settings.factors.min(by_item.rows().max(1));
    let mut als = Als::new(&by_person, &by_item, factors, settings.regularisation, config.training.seed);
    for done in 0..config.training.iterations {
        progress("Learning interests", done as u64, config.training.iterations as u64);
        als.iterate();
    }
    als.finish()
}
