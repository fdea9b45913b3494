//! Parquet.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_array::builder::{
    ArrayBuilder, BooleanBuilder, Float32Builder, Float64Builder, Int64Builder, ListBuilder, StringBuilder,
    TimestampMicrosecondBuilder,
};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use super::{Cell, Destination, Failure, Format};
use crate::{Kind, Schema};

const BATCH_ROWS: usize = 8192;

pub(super) fn start(out: Destination, schema: Schema) -> Result<Box<dyn Format>, Failure> {
    let mut columns: Vec<_> = schema.iter().map(|field| Column::new(field.kind)).collect();
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let out = ArrowWriter::try_new(out, take_batch(schema, &mut columns)?.schema(), Some(properties))?;
    Ok(Box::new(Parquet { out, schema, columns }))
}

struct Parquet {
    out: ArrowWriter<Destination>,
    schema: Schema,
    columns: Vec<Column>,
}

impl Format for Parquet {
    fn row(&mut self, cells: &mut dyn Iterator<Item = Cell>) -> Result<(), Failure> {
        self.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
        if self.columns[0].builder().len() >= BATCH_ROWS {
            self.out.write(&take_batch(self.schema, &mut self.columns)?)?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<Destination, Failure> {
        self.out.write(&take_batch(self.schema, &mut self.columns)?)?;
        Ok(self.out.into_inner()?)
    }
}

fn take_batch(schema: Schema, columns: &mut [Column]) -> Result<RecordBatch, Failure> {
    let arrays =
        schema.iter().zip(columns).map(|(field, column)| (field.name, column.builder().finish(), true));
    Ok(RecordBatch::try_from_iter_with_nullable(arrays)?)
}

enum Column {
    Text(StringBuilder),
    Number(Float64Builder),
    Count(Int64Builder),
    Flag(BooleanBuilder),
    Time(TimestampMicrosecondBuilder),
    List(ListBuilder<StringBuilder>),
    Vector(ListBuilder<Float32Builder>),
}

impl Column {
    fn new(kind: Kind) -> Self {
        match kind {
            Kind::Text | Kind::Word | Kind::Span => Self::Text(StringBuilder::new()),
            Kind::Number | Kind::Seconds => Self::Number(Float64Builder::new()),
            Kind::Count => Self::Count(Int64Builder::new()),
            Kind::Flag => Self::Flag(BooleanBuilder::new()),
            Kind::Time => Self::Time(TimestampMicrosecondBuilder::new().with_timezone(Arc::from("UTC"))),
            Kind::List => Self::List(ListBuilder::new(StringBuilder::new())),
            Kind::Vector => Self::Vector(ListBuilder::new(Float32Builder::new())),
        }
    }

    fn push(&mut self, cell: Cell) {
        match (self, cell) {
            (Self::Text(column), Cell::Text(text)) => column.append_value(text),
            (Self::Number(column), Cell::Number(number)) => column.append_value(number),
            (Self::Count(column), Cell::Count(count)) => column.append_value(count as i64),
            (Self::Flag(column), Cell::Flag(flag)) => column.append_value(flag),
            (Self::Time(column), Cell::Time(time)) => column.append_value(time.micros()),
            (Self::List(column), Cell::List(list)) => {
                column.append_value(list.iter().map(|text| text.as_str()))
            }
            (Self::Vector(column), Cell::List(list)) => {
                column.append_value(list.iter().map(|number| Some(number.as_f64()? as f32)));
            }
            (Self::Text(column), _) => column.append_null(),
            (Self::Number(column), _) => column.append_null(),
            (Self::Count(column), _) => column.append_null(),
            (Self::Flag(column), _) => column.append_null(),
            (Self::Time(column), _) => column.append_null(),
            (Self::List(column), _) => column.append_null(),
            (Self::Vector(column), _) => column.append_null(),
        }
    }

    fn builder(&mut self) -> &mut dyn ArrayBuilder {
        match self {
            Self::Text(column) => column,
            Self::Number(column) => column,
            Self::Count(column) => column,
            Self::Flag(column) => column,
            Self::Time(column) => column,
            Self::List(column) => column,
            Self::Vector(column) => column,
        }
    }
}
