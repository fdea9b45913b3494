//! From a row to its events.

use sought_core::event::{Action, Event, Field, Slot, Trigger, Value};
use sought_core::ledger::Batch;
use sought_core::{Invalid, Time, choose};
use strum::VariantNames;

use super::binding::Binding;
use super::input::{Input, Origin};
use super::{EVENTS, Kind, Refusal, SchemaField};
use crate::cells::Problem;
use crate::table::Row;
use crate::{Cell, Error};

/// The events that one thread has read.
#[derive(Default)]
pub struct Events {
    pub batch: Batch,
    pub notes: EventNotes,
}

/// What whoever imports a file should hear of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EventNotes {
    pub unknown_trigger: u64,
    pub undated: u64,
    pub latest: Option<Time>,
}

impl EventNotes {
    pub fn merge(&mut self, other: Self) {
        self.unknown_trigger += other.unknown_trigger;
        self.undated += other.undated;
        self.latest = self.latest.max(other.latest);
    }
}

pub(super) struct EventPlan<'t> {
    inputs: Vec<Input<'t>>,
    action: Option<usize>,
    /// For each action, each field that has an input, with its place in `inputs`.
    fields: Vec<Vec<(Field, usize)>>,
    flags: Vec<(Action, Input<'t>)>,
    lists: Vec<(Action, Input<'t>)>,
    rank_from: u32,
    /// If each row is another person's, what comes before its line in their id.
    strangers: Option<String>,
}

impl<'t> EventPlan<'t> {
    pub fn new(binding: &'t Binding) -> Result<Self, Error> {
        let mapping = &binding.mapping;
        let not_an_action = |word: &str| {
            Error::Mapping(format!(
                "`{word}` is not an action; the actions are {}",
                Action::VARIANTS.join(", ")
            ))
        };
        let action_of = |word: &str| word.parse::<Action>().map_err(|_| not_an_action(word));
        for (action, _) in mapping.map.keys().chain(mapping.set.keys()).filter_map(|key| key.split_once('.'))
        {
            if !Action::VARIANTS.contains(&action) {
                return Err(not_an_action(action));
            }
        }
        let added = |columns: &'t indexmap::IndexMap<String, String>, field: SchemaField| {
            let input = |name| binding.input(field, Origin::Column(binding.column(name)?));
            columns
                .iter()
                .map(|(action, name)| Ok((action_of(action)?, input(name)?)))
                .collect::<Result<_, Error>>()
        };
        let mut plan = Self {
            inputs: Vec::new(),
            action: None,
            fields: vec![Vec::new(); Action::VARIANTS.len()],
            flags: added(&mapping.flag, SchemaField::new("--flag", Kind::Flag))?,
            lists: added(&mapping.each, EVENTS[Field::Item as usize])?,
            rank_from: mapping.rank_from.unwrap_or(1),
            strangers: None,
        };
        for (&field, &described) in Field::ALL.iter().zip(EVENTS) {
            let usual = binding.find(described)?.map(|input| plan.keep(input));
            if field == Field::Action {
                plan.action = usual;
                continue;
            }
            for (number, action) in Action::VARIANTS.iter().enumerate() {
                let own = binding.given(&format!("{action}.{}", described.name), described)?;
                let input = own.map(|input| plan.keep(input)).or(usual);
                plan.fields[number].extend(input.map(|input| (field, input)));
            }
        }
        let has = |name| plan.inputs.iter().any(|input| input.field.name == name);
        let file = binding.table.path.file_name().unwrap_or_default().to_string_lossy();
        let strangers = (mapping.anonymous && !has("user")).then(|| format!("{file}:"));
        match () {
            _ if !has("user") && strangers.is_none() => Err(binding.lacks("user")),
            _ if !has("item") && !has("query") && !has("creator") && plan.lists.is_empty() => {
                Err(binding.lacks("item"))
            }
            _ => Ok(Self { strangers, ..plan }),
        }
    }

    fn keep(&mut self, input: Input<'t>) -> usize {
        self.inputs.push(input);
        self.inputs.len() - 1
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input<'t>> {
        self.inputs.iter().chain(self.flags.iter().chain(&self.lists).map(|(_, input)| input))
    }

    /// Adds all of the row's events, or none.
    #[inline]
    pub fn read(&self, row: &Row, into: &mut Events) -> Result<(), Refusal<'_, 't>> {
        let stranger = self.strangers.as_ref().map(|file| format!("{file}{:09}", row.line));
        let mut own = self.event(self.action_of(row)?, row)?;
        own.user = own.user.or(stranger.as_deref());
        if self.flags.is_empty() && self.lists.is_empty() {
            return self.push(&own, row, into);
        }
        let lists: Vec<_> = self.lists.iter().map(|(action, input)| (*action, input.list(row))).collect();
        let is_only_lists = !lists.is_empty() && own.item.is_none() && own.details.query.is_none();
        let mut events = if is_only_lists { Vec::new() } else { vec![own] };
        for (action, input) in &self.flags {
            if input.flag(row).map_err(|problem| Refusal::of(input, problem))? == Some(true) {
                events.push(self.added_event(*action, row)?);
            }
        }
        for (action, items) in &lists {
            let mut event = self.added_event(*action, row)?;
            for (rank, item) in (1..).zip(items) {
                event.item = Some(item);
                event.details.rank = (*action == Action::Impression).then_some(rank);
                events.push(event);
            }
        }
        events.iter_mut().for_each(|event| event.user = event.user.or(own.user));
        events.iter().try_for_each(|event| event.check().map_err(|invalid| self.refusal(event, invalid)))?;
        events.iter().try_for_each(|event| self.push(event, row, into))
    }

    #[inline]
    fn push(&self, event: &Event, row: &Row, into: &mut Events) -> Result<(), Refusal<'_, 't>> {
        into.batch.push(event, row.line).map_err(|invalid| self.refusal(event, invalid))?;
        let details = &event.details;
        let unknown = details.action == Action::Play
            && details.trigger == Trigger::Unknown
            && details.autoplay.is_none();
        into.notes.merge(EventNotes {
            unknown_trigger: unknown.into(),
            undated: event.time.is_none().into(),
            latest: event.time,
        });
        Ok(())
    }

    #[inline]
    fn action_of(&self, row: &Row) -> Result<Action, Refusal<'_, 't>> {
        let Some(input) = self.action.map(|input| &self.inputs[input]) else {
            let rated = self.input(Action::Rate, "rating").is_some_and(|input| input.value(row).is_some());
            return Ok(if rated { Action::Rate } else { Action::Play });
        };
        word("action", input.value(row).unwrap_or_default()).map_err(|problem| Refusal::of(input, problem))
    }

    #[inline]
    fn event<'p: 'r, 'r>(&'p self, action: Action, row: &Row<'r>) -> Result<Event<'r>, Refusal<'p, 't>> {
        let mut event = Event::default();
        event.details.action = action;
        for &(field, input) in &self.fields[action as usize] {
            let input = &self.inputs[input];
            let read = match event.slot(field) {
                Slot::Text(text) => {
                    *text = input.text(row);
                    Ok(())
                }
                Slot::Number(number) => input.number(row).map(|read| *number = read),
                Slot::Count(count) if field == Field::Rank => self.rank(input, row).map(|read| *count = read),
                Slot::Count(count) => input.count(row).map(|read| *count = read),
                Slot::Flag(flag) => input.flag(row).map(|read| *flag = read),
                Slot::Time(time) => input.time(row).map(|read| *time = read),
                Slot::Trigger(trigger) => {
                    input.value(row).map_or(Ok(()), |cell| word("trigger", cell).map(|read| *trigger = read))
                }
                Slot::Action(_) => Ok(()),
            };
            read.map_err(|problem| Refusal::of(input, problem))?;
        }
        Ok(event)
    }

    /// An event from `--flag` or `--each`. The row's id is not its own, and only a showing or a
    /// play has a duration.
    fn added_event<'p: 'r, 'r>(
        &'p self,
        action: Action,
        row: &Row<'r>,
    ) -> Result<Event<'r>, Refusal<'p, 't>> {
        let mut event = self.event(action, row)?;
        let details = &mut event.details;
        details.id = None;
        if !matches!(action, Action::Play | Action::Impression) {
            (details.duration, details.seeks, details.playback) = (None, None, None);
        }
        Ok(event)
    }

    fn rank(&self, input: &Input, row: &Row) -> Result<Option<u32>, Problem> {
        let from_one = |rank: u32| match rank.checked_sub(self.rank_from) {
            Some(places_down) => Ok(places_down.saturating_add(1)),
            None => Err(format!(
                "counts from {}; if this file's counts from 0, give --rank-from 0",
                self.rank_from
            )
            .into()),
        };
        input.count(row)?.map(from_one).transpose()
    }

    #[inline]
    fn input(&self, action: Action, field: &str) -> Option<&Input<'t>> {
        let mut inputs = self.fields[action as usize].iter().map(|&(_, input)| &self.inputs[input]);
        inputs.find(|input| input.field.name == field)
    }

    #[cold]
    fn refusal(&self, event: &Event, invalid: Invalid) -> Refusal<'_, 't> {
        Refusal { input: self.input(event.details.action, invalid.field), invalid }
    }
}

#[inline]
fn word<T: std::str::FromStr + VariantNames>(field: &'static str, cell: &str) -> Result<T, Problem> {
    choose(field, cell).map_err(|invalid| {
        format!("{}; turn other words into these with --rename {field}:OLD=NEW", invalid.problem).into()
    })
}

/// An event's cells, in the order of [`EVENTS`].
pub fn event_cells<'a>(event: &Event<'a>) -> impl Iterator<Item = Cell<'a>> {
    Field::ALL.iter().map(|&field| match event.get(field) {
        None => Cell::Missing,
        Some(Value::Text(text)) => Cell::Text(text),
        Some(Value::Number(number)) => Cell::Number(number),
        Some(Value::Count(count)) => Cell::Count(count.into()),
        Some(Value::Flag(flag)) => Cell::Flag(flag),
        Some(Value::Time(time)) => Cell::Time(time),
    })
}
