//! What a person can spend on a list.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Invalid, Item, Span};

pub const RESOURCES: [&str; 4] = ["time", "attention", "money", "commitment"];

/// Time is in seconds, and the rest in the catalogue's own units. What is left out is not limited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    pub time: Option<f64>,
    pub attention: Option<f64>,
    pub money: Option<f64>,
    pub commitment: Option<f64>,
}

impl Budget {
    pub fn is_limited(&self) -> bool {
        *self != Self::default()
    }

    pub fn check(&self) -> Result<(), Invalid> {
        let is_sane = |amount: &f64| (0.0..f64::INFINITY).contains(amount);
        if self.amounts().iter().flatten().all(is_sane) { Ok(()) } else { Err(refusal()) }
    }

    /// The share of each resource that the item takes. An unknown cost takes nothing.
    #[inline]
    pub fn shares(&self, item: Option<&Item>) -> [f64; RESOURCES.len()] {
        let costs =
            item.map_or([None; 4], |item| [item.duration, item.attention, item.money, item.commitment]);
        std::array::from_fn(|resource| match (costs[resource], self.amounts()[resource]) {
            (Some(cost), Some(amount)) if cost > 0.0 => cost / amount.abs(),
            _ => 0.0,
        })
    }

    /// The share of the scarcest resource that the item takes.
    #[inline]
    pub fn strain(&self, item: Option<&Item>) -> f64 {
        self.shares(item).into_iter().fold(0.0, f64::max)
    }

    pub fn feasibility(&self, item: Option<&Item>) -> f64 {
        self.strain(item).max(1.0).recip()
    }

    fn amounts(&self) -> [Option<f64>; 4] {
        [self.time, self.attention, self.money, self.commitment]
    }
}

impl FromStr for Budget {
    type Err = Invalid;

    /// Reads `time=10m,money=5`.
    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut budget = Self::default();
        for part in text.split(',') {
            let (resource, amount) = part.split_once('=').ok_or_else(refusal)?;
            let number = amount.trim().parse().ok();
            let (place, number) = match resource.trim().to_lowercase().as_str() {
                "time" => (&mut budget.time, number.or_else(|| amount.parse().ok().map(Span::seconds))),
                "attention" => (&mut budget.attention, number),
                "money" => (&mut budget.money, number),
                "commitment" => (&mut budget.commitment, number),
                _ => return Err(refusal()),
            };
            Invalid::unless(place.is_none(), "budget", "gives one resource twice")?;
            *place = Some(number.ok_or_else(refusal)?);
        }
        budget.check().map(|()| budget)
    }
}

fn refusal() -> Invalid {
    let resources = RESOURCES.join(", ");
    Invalid::new(
        "budget",
        format!("must give any of {resources} a number that is not negative, such as time=600"),
    )
}
