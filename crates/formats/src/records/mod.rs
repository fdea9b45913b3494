//! Rows as events and items.

mod binding;
mod condition;
mod events;
mod input;
mod objects;
mod policy;
mod schema;

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use sought_core::declaration::Declaration;
use sought_core::ledger::Batch;
use sought_core::{Invalid, Item, Progress, Time, limits};

use self::binding::Binding;
use self::condition::Condition;
pub use self::events::{EventNotes, event_cells};
use self::events::{EventPlan, Events};
use self::input::Input;
use self::objects::ObjectPlan;
pub use self::policy::SlotRow;
use self::schema::FORGOTTEN;
pub use self::schema::{DECLARATIONS, ERASURES, EVENTS, ITEMS, Kind, Schema, SchemaField};
use crate::cells::Problem;
use crate::error::file_label;
use crate::table::Row;
use crate::{Cell, Error, Preset, Rejection, Writer};

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub preset: &'a Preset,
    /// Collect the rows that are refused, where otherwise the first ends the reading.
    pub skip_invalid: bool,
    pub progress: Progress<'a>,
}

/// What came of reading one file.
#[derive(Default)]
pub struct Reading<T> {
    pub records: T,
    pub file: String,
    pub rejected: Vec<Rejection>,
    /// Rows that `--where` left out.
    pub filtered: u64,
    pub unused_columns: Vec<String>,
}

impl<T> Reading<T> {
    fn map<U>(self, change: impl FnOnce(T) -> U) -> Reading<U> {
        let Self { records, file, rejected, filtered, unused_columns } = self;
        Reading { records: change(records), file, rejected, filtered, unused_columns }
    }
}

/// Someone to forget: their id, or the hash and time of an earlier erasure.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Forgotten {
    pub user: Option<String>,
    pub hash: Option<String>,
    pub time: Option<Time>,
}

/// Why a row is refused, and the input at fault.
struct Refusal<'p, 't> {
    input: Option<&'p Input<'t>>,
    invalid: Invalid,
}

impl<'p, 't> Refusal<'p, 't> {
    #[cold]
    fn of(input: &'p Input<'t>, problem: Problem) -> Self {
        Self { input: Some(input), invalid: Invalid::new(input.field.name, problem) }
    }
}

impl Reader<'_> {
    pub fn events(&self, path: &Path) -> Result<Reading<(Vec<Batch>, EventNotes)>, Error> {
        let binding = Binding::open(path, EVENTS, self.preset.mapping_for(path))?;
        if binding.table.columns.is_empty() {
            return Ok(Reading::default());
        }
        let plan = EventPlan::new(&binding)?;
        let reading =
            self.scan(&binding, plan.inputs(), |events: &mut Events, row| plan.read(row, events))?;
        Ok(reading.map(|shares| {
            let mut notes = EventNotes::default();
            shares.iter().for_each(|share| notes.merge(share.notes));
            (shares.into_iter().map(|share| share.batch).collect(), notes)
        }))
    }

    /// The items, in the order of the file.
    pub fn items(&self, path: &Path) -> Result<Reading<Vec<Item>>, Error> {
        let binding = Binding::open(path, ITEMS, self.preset.mapping_for(path))?;
        Ok(self.objects(&binding, &["item"], Item::check)?.map(without_lines))
    }

    /// The declarations with their lines, in order.
    pub fn declarations(&self, path: &Path) -> Result<Reading<Vec<(u64, Declaration)>>, Error> {
        let binding = Binding::open(path, DECLARATIONS, self.preset.mapping_for(path))?;
        self.objects(&binding, &["user", "type", "target"], Declaration::check)
    }

    /// Reads a table with a column of people, exported erasures, or bare ids, one to a line.
    pub fn forgotten(&self, path: &Path) -> Result<Reading<Vec<Forgotten>>, Error> {
        let mut binding = Binding::open(path, FORGOTTEN, self.preset.mapping_for(path))?;
        let is_export = binding.find(ERASURES[0])?.is_some();
        if !is_export && binding.table.columns.len() == 1 && binding.find(FORGOTTEN[0])?.is_none() {
            binding.table.read_header_as_row(&["user"]);
        }
        let check = |person: &Forgotten| match &person.hash {
            Some(hash) => {
                let is_hash = hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
                Invalid::unless(is_hash, "hash", "must be 64 hexadecimal digits")?;
                Invalid::unless(person.time.is_some(), "time", "is required")
            }
            None => limits::check_id("user", person.user.as_deref().unwrap_or_default()),
        };
        Ok(self
            .objects(&binding, if is_export { &["hash", "time"] } else { &["user"] }, check)?
            .map(without_lines))
    }

    fn objects<T: DeserializeOwned + Send>(
        &self,
        binding: &Binding,
        required: &[&str],
        check: impl Fn(&T) -> Result<(), Invalid> + Sync,
    ) -> Result<Reading<Vec<(u64, T)>>, Error> {
        if binding.table.columns.is_empty() {
            return Ok(Reading::default());
        }
        let plan = ObjectPlan::new(binding, required)?;
        let reading = self.scan(binding, plan.inputs.iter(), |records: &mut Vec<_>, row| {
            plan.read(row, &check).map(|record| records.push((row.line, record)))
        })?;
        Ok(reading.map(|shares| {
            let mut records: Vec<_> = shares.into_iter().flatten().collect();
            records.sort_by_key(|&(line, _)| line);
            records
        }))
    }

    /// Gives `read` each sound row that passes the conditions, with one `S` for each thread.
    fn scan<'p, 't: 'p, S: Default + Send>(
        &self,
        binding: &'t Binding,
        inputs: impl Iterator<Item = &'p Input<'t>>,
        read: impl Fn(&mut S, &Row) -> Result<(), Refusal<'p, 't>> + Sync,
    ) -> Result<Reading<Vec<S>>, Error> {
        let (table, file) = (&binding.table, file_label(&binding.table.path));
        let conditions = binding.mapping.conditions.iter().map(|text| Condition::parse(text, binding));
        let conditions: Vec<Condition> = conditions.collect::<Result<_, _>>()?;
        let mut wanted: Vec<usize> = inputs.flat_map(Input::columns).collect();
        wanted.extend(conditions.iter().flat_map(|condition| condition.input.columns()));

        let rejection = |row: &Row, input: Option<&Input>, problem: String| {
            let column = input.map(|input| match input.column() {
                Some(column) => table.columns[column].clone(),
                None => format!("--set {}", input.field.name),
            });
            let value = input.map_or("", |input| input.raw(row)).into();
            Box::new(Rejection {
                file: file.clone(),
                line: row.line,
                column,
                value,
                problem,
                row: row.cells.join(","),
            })
        };
        let take = |share: &mut Reading<S>, row: &Row| {
            if let Some(problem) = row.malformed {
                return Err(rejection(row, None, problem.into()));
            }
            for condition in &conditions {
                let refuse =
                    |problem| rejection(row, Some(&condition.input), format!("for --where, it {problem}"));
                if !condition.holds(row).map_err(refuse)? {
                    share.filtered += 1;
                    return Ok(());
                }
            }
            read(&mut share.records, row)
                .map_err(|refusal| rejection(row, refusal.input, refusal.invalid.to_string()))
        };
        let shares =
            table.scan(&wanted, self.progress, |share: &mut Reading<S>, row| match take(share, row) {
                Err(rejection) if self.skip_invalid => {
                    share.rejected.push(*rejection);
                    Ok(())
                }
                taken => taken,
            })?;

        let unused = table
            .columns
            .iter()
            .enumerate()
            .filter(|(column, name)| !wanted.contains(column) && !name.is_empty());
        let unused_columns = unused.map(|(_, name)| name.clone()).collect();
        let mut reading = Reading { file, unused_columns, ..Reading::<Vec<S>>::default() };
        for share in shares {
            reading.records.push(share.records);
            reading.rejected.extend(share.rejected);
            reading.filtered += share.filtered;
        }
        reading.rejected.sort_by_key(|rejection| rejection.line);
        Ok(reading)
    }
}

fn without_lines<T>(records: Vec<(u64, T)>) -> Vec<T> {
    records.into_iter().map(|(_, record)| record).collect()
}

pub fn write_rejections(path: &Path, rejections: &[Rejection]) -> Result<(), Error> {
    const COLUMNS: Schema = &[
        SchemaField::new("file", Kind::Text),
        SchemaField::new("line", Kind::Count),
        SchemaField::new("column", Kind::Text),
        SchemaField::new("value", Kind::Text),
        SchemaField::new("problem", Kind::Text),
        SchemaField::new("row", Kind::Text),
    ];
    let mut writer = Writer::create(path, COLUMNS)?;
    for Rejection { file, line, column, value, problem, row } in rejections {
        let column = column.as_deref().map_or(Cell::Missing, Cell::Text);
        writer.row([
            Cell::Text(file),
            Cell::Count(*line),
            column,
            Cell::Text(value),
            Cell::Text(problem),
            Cell::Text(row),
        ])?;
    }
    writer.finish().map(drop)
}
