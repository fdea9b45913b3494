//! From a row to a record that is not an event, by way of its JSON form.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use sought_core::Invalid;

use super::binding::Binding;
use super::input::Input;
use super::{Kind, Refusal};
use crate::Error;
use crate::cells::Problem;
use crate::table::Row;

pub(super) struct ObjectPlan<'t> {
    pub inputs: Vec<Input<'t>>,
}

impl<'t> ObjectPlan<'t> {
    pub fn new(binding: &'t Binding, required: &[&str]) -> Result<Self, Error> {
        let mapping = &binding.mapping;
        let by_action = mapping.map.keys().chain(mapping.set.keys()).any(|key| key.contains('.'));
        if by_action || !mapping.flag.is_empty() || !mapping.each.is_empty() {
            return Err(Error::Mapping("--flag, --each and action.field are for events only".into()));
        }
        let inputs = binding.schema.iter().filter_map(|&field| binding.find(field).transpose());
        let inputs: Vec<Input> = inputs.collect::<Result<_, _>>()?;
        match required.iter().find(|&&name| inputs.iter().all(|input| input.field.name != name)) {
            Some(name) => Err(binding.lacks(name)),
            None => Ok(Self { inputs }),
        }
    }

    pub fn read<T: DeserializeOwned>(
        &self,
        row: &Row,
        check: impl Fn(&T) -> Result<(), Invalid>,
    ) -> Result<T, Refusal<'_, 't>> {
        let mut object = Map::new();
        for input in &self.inputs {
            let value = value(input, row).map_err(|problem| Refusal::of(input, problem))?;
            if !value.is_null() {
                object.insert(input.field.name.into(), value);
            }
        }
        let record = serde_path_to_error::deserialize(Value::from(object)).map_err(|error| {
            let field = self
                .inputs
                .iter()
                .map(|input| input.field.name)
                .find(|&name| error.path().to_string() == name);
            let (field, message) = (field.unwrap_or("row"), error.into_inner().to_string());
            let problem = message.strip_prefix(&format!("`{field}` "));
            Invalid::new(field, problem.map_or_else(|| format!("is invalid: {message}"), String::from))
        });
        record.and_then(|record| check(&record).map(|()| record)).map_err(|invalid| Refusal {
            input: self.inputs.iter().find(|input| input.field.name == invalid.field),
            invalid,
        })
    }
}

fn value(input: &Input, row: &Row) -> Result<Value, Problem> {
    Ok(match input.field.kind {
        Kind::Text => json!(input.text(row)),
        Kind::Word => json!(input.value(row).map(str::to_lowercase)),
        Kind::Number | Kind::Seconds => json!(input.number(row)?),
        Kind::Span => input
            .number(row)
            .map_or_else(|_| json!(input.value(row).map(str::to_lowercase)), |seconds| json!(seconds)),
        Kind::Count => json!(input.count(row)?),
        Kind::Flag => json!(input.flag(row)?),
        Kind::Time => json!(input.time(row)?),
        Kind::List => json!(input.list(row)),
        Kind::Vector => {
            let finite = |text: &str| text.parse::<f32>().ok().filter(|number| number.is_finite());
            let numbers: Option<Vec<f32>> = input.list(row).iter().map(|text| finite(text)).collect();
            json!(numbers.ok_or("must be a list of finite numbers, joined by | or as a JSON array")?)
        }
    })
}
