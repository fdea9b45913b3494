//! The `--where` filter.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use sought_core::Time;

use super::binding::Binding;
use super::input::{Input, Origin};
use super::{Kind, SchemaField};
use crate::Error;
use crate::cells::{self, Context, Problem, Times};
use crate::table::Row;

/// The longer spellings come first.
const OPERATORS: [(&str, &[Ordering]); 7] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("!=", &[Less, Greater]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    (">", &[Greater]),
    ("<", &[Less]),
];

pub struct Condition<'t> {
    pub input: Input<'t>,
    accepted: &'static [Ordering],
    operand: Operand<'t>,
}

enum Operand<'t> {
    /// For equality.
    Text(&'t str),
    Number(f64),
    Time(Time),
}

impl<'t> Condition<'t> {
    pub fn parse(text: &'t str, binding: &'t Binding) -> Result<Self, Error> {
        let refusal = |problem| Error::Mapping(format!("--where '{text}' {problem}"));
        let (name, rest) = text.split_at(text.find(['<', '>', '=', '!']).unwrap_or(text.len()));
        let operator =
            OPERATORS.iter().find_map(|&(sign, accepted)| Some((accepted, rest.strip_prefix(sign)?.trim())));
        let (accepted, value) =
            operator.ok_or_else(|| refusal("must compare a column with =, !=, <, <=, > or >="))?;

        let as_field =
            || binding.find(*binding.schema.iter().find(|field| field.name == name.trim())?).ok()??.column();
        let column = binding.column(name.trim()).or_else(|error| as_field().ok_or(error))?;
        let input = binding.input(SchemaField::new("--where", Kind::Number), Origin::Column(column))?;

        let plain = crate::Mapping { time_zone: binding.mapping.time_zone.clone(), ..Default::default() };
        let operand = match value.parse() {
            _ if accepted.contains(&Less) == accepted.contains(&Greater) => Operand::Text(value),
            Ok(number) => Operand::Number(number),
            Err(_) => {
                let time = Times::new(Context(None), &plain, None)?.read(value);
                Operand::Time(time.map_err(|_| refusal("can order only by a number or a time"))?)
            }
        };
        Ok(Self { input, accepted, operand })
    }

    /// An empty cell is neither less nor greater than anything.
    pub fn holds(&self, row: &Row) -> Result<bool, Problem> {
        let order = match self.operand {
            Operand::Text(text) => Some(if is_same(self.input.raw(row).trim(), text) { Equal } else { Less }),
            Operand::Number(number) => self.input.number(row)?.and_then(|cell| cell.partial_cmp(&number)),
            Operand::Time(time) => self.input.time(row)?.map(|cell| cell.cmp(&time)),
        };
        Ok(order.is_some_and(|order| self.accepted.contains(&order)))
    }
}

/// `1` is `1.0` and `true` is `TRUE`, but `007` is not `7`.
fn is_same(cell: &str, value: &str) -> bool {
    let whole = |text| str::strip_suffix(text, ".0").unwrap_or(text);
    whole(cell) == whole(value) || cells::flag(value).is_ok_and(|flag| cells::flag(cell) == Ok(flag))
}
