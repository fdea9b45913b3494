//! The settings that tuning may change, and the values that it tries.

use sought_core::config::Training;

use crate::Settings;

pub struct Knob {
    /// In rising order. It includes the default.
    pub ladder: &'static [f32],
    pub is_given: fn(&Training) -> bool,
    pub get: fn(&Settings) -> f32,
    pub set: fn(&mut Settings, f32),
}

macro_rules! knobs {
    ($($constant:ident = $name:ident: $ladder:expr;)*) => {$(
        pub const $constant: Knob = Knob {
            ladder: &$ladder,
            is_given: |training| training.$name.is_some(),
            get: |settings| settings.$name as f32,
            set: |settings, value| settings.$name = value as _,
        };
    )*};
}

knobs! {
    FACTORS = factors: [16.0, 32.0, 64.0, 128.0, 256.0];
    REGULARISATION = regularisation: [1.0, 5.0, 15.0, 50.0, 150.0, 500.0];
    CONFIDENCE = confidence: [3.0, 8.0, 20.0, 50.0, 120.0, 300.0];
    REACH = reach: [1.0, 2.5, 6.0, 16.0, 40.0];
    BACKWARD = backward: [0.0, 0.25, 0.6, 1.0];
    SHRINKAGE = shrinkage: [3.0, 10.0, 30.0, 100.0, 300.0];
    RARITY = rarity: [0.0, 0.15, 0.3, 0.5];
    RECENCY = recency: [0.4, 0.75, 1.5, 3.0, 6.0, 15.0, 50.0];
    INTEREST_WEIGHT = interest_weight: [0.02, 0.08, 0.2, 0.4, 0.7, 1.0];
    RECENT_INTEREST_WEIGHT = recent_interest_weight: [0.0, 0.2, 0.5, 1.0];
    INTENT_WEIGHT = intent_weight: [0.05, 0.2, 0.4, 0.7, 1.0];
    POPULARITY_WEIGHT = popularity_weight: [0.01, 0.15, 0.4, 0.7, 1.0];
}
