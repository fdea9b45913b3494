//! Parquet. The members of a struct are columns such as `a.b`, and a list is a JSON array.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, make_array};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Fields};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder as Builder;
use parquet::errors::ParquetError;

use super::source::Source;
use super::{Block, Blocks, Fault, Report, Row, Visit};

const BATCH_ROWS: usize = 8192;

pub struct Batch {
    first_line: u64,
    records: RecordBatch,
    /// The table's column for each of the batch's.
    places: Vec<usize>,
}

pub fn columns(source: &Source) -> Result<Vec<String>, ParquetError> {
    Ok(leaf_names(Builder::try_new(source.file()?)?.schema().fields()))
}

fn leaf_names(fields: &Fields) -> Vec<String> {
    let names = fields.iter().flat_map(|field| match field.data_type() {
        DataType::Struct(inner) => {
            leaf_names(inner).iter().map(|name| format!("{}.{name}", field.name())).collect()
        }
        _ => vec![field.name().clone()],
    });
    names.collect()
}

pub(super) fn blocks<'a>(source: &Source, wanted: &[usize], report: Report<'a>) -> Result<Blocks<'a>, Fault> {
    let builder = source.file().map_err(ParquetError::from).and_then(Builder::try_new);
    let builder = builder.map_err(|error| Fault::at(1, error))?;
    let (mut roots, mut places, mut next) = (Vec::new(), Vec::new(), 0);
    for (root, field) in builder.schema().fields().iter().enumerate() {
        let leaves = next..next + leaf_names(&[field.clone()].into()).len();
        next = leaves.end;
        if wanted.iter().any(|column| leaves.contains(column)) {
            roots.push(root);
            places.extend(leaves);
        }
    }
    let total = builder.metadata().file_metadata().num_rows() as u64;
    let projection = ProjectionMask::roots(builder.parquet_schema(), roots);
    let reader = builder.with_projection(projection).with_batch_size(BATCH_ROWS).build();
    let mut done = 0;
    Ok(Box::new(reader.map_err(|error| Fault::at(1, error))?.map(move |records| {
        let first_line = done + 1;
        let records = records.map_err(|error| Fault::at(first_line, error))?;
        done += records.num_rows() as u64;
        report(done, total);
        Ok(Block::Columns(Batch { first_line, records, places: places.clone() }))
    })))
}

impl Batch {
    pub(super) fn rows(&self, width: usize, visit: &mut Visit) -> Result<(), Fault> {
        let mut columns = Vec::new();
        for array in self.records.columns() {
            push_texts(array, &mut columns).map_err(|error| Fault::at(self.first_line, error))?;
        }
        let mut cells = vec![""; width];
        for row in 0..self.records.num_rows() {
            for (&place, column) in self.places.iter().zip(&columns) {
                cells[place] = column.get(row);
            }
            if visit(&Row { line: self.first_line + row as u64, cells: &cells, malformed: None }).is_break() {
                break;
            }
        }
        Ok(())
    }
}

/// The values of one column as text, end to end.
#[derive(Default)]
struct Texts {
    text: String,
    ends: Vec<usize>,
}

impl Texts {
    fn get(&self, row: usize) -> &str {
        &self.text[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]]
    }
}

fn push_texts(array: &ArrayRef, columns: &mut Vec<Texts>) -> Result<(), ArrowError> {
    match array.as_struct_opt() {
        Some(members) => members.columns().iter().try_for_each(|member| push_texts(member, columns)),
        None => texts(array).map(|texts| columns.push(texts)),
    }
}

fn texts(array: &ArrayRef) -> Result<Texts, ArrowError> {
    let cast =
        |to: DataType| cast_with_options(array, &to, &CastOptions { safe: false, ..Default::default() });
    match array.data_type() {
        DataType::Dictionary(_, values) => texts(&cast(values.as_ref().clone())?),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView => texts(&cast(DataType::LargeUtf8)?),
        DataType::List(element) | DataType::FixedSizeList(element, _) => {
            texts(&cast(DataType::LargeList(element.clone()))?)
        }
        DataType::LargeList(_) => {
            let lists = array.as_list::<i64>();
            let (elements, mut all) = (texts(lists.values())?, Texts::default());
            for (row, ends) in lists.value_offsets().windows(2).enumerate() {
                if lists.is_valid(row) {
                    let list: Vec<_> =
                        (ends[0]..ends[1]).map(|element| elements.get(element as usize)).collect();
                    all.text.push_str(&serde_json::json!(list).to_string());
                }
                all.ends.push(all.text.len());
            }
            Ok(all)
        }
        // A timestamp with a zone is stored in UTC, so the zone's rules are not needed.
        DataType::Timestamp(unit, Some(_)) => {
            let in_utc =
                array.to_data().into_builder().data_type(DataType::Timestamp(*unit, None)).build()?;
            printed(&make_array(in_utc), "Z")
        }
        _ => printed(array, ""),
    }
}

fn printed(array: &ArrayRef, suffix: &str) -> Result<Texts, ArrowError> {
    let formatter = ArrayFormatter::try_new(array, &FormatOptions::new())?;
    let mut all = Texts::default();
    for row in 0..array.len() {
        if array.is_valid(row) {
            formatter.value(row).write(&mut all.text)?;
            all.text.push_str(suffix);
        }
        all.ends.push(all.text.len());
    }
    Ok(all)
}
