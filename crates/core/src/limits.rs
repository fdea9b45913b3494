//! The sizes past which input is refused.

use crate::Invalid;

pub const ID_BYTES: usize = 512;
pub const TEXT_BYTES: usize = 1 << 20;
pub const VECTOR_LENGTH: usize = 4096;
pub const LIST_LENGTH: usize = 1000;
pub const RECORDS: usize = 10_000;
pub const FACTORS: usize = 1024;

#[inline]
pub fn check_id(field: &'static str, id: &str) -> Result<(), Invalid> {
    Invalid::unless(!id.is_empty(), field, "is required")?;
    Invalid::unless(id.len() <= ID_BYTES, field, "is longer than the limit of 512 bytes")
}

pub fn check_text(field: &'static str, text: &str) -> Result<(), Invalid> {
    Invalid::unless(text.len() <= TEXT_BYTES, field, "is longer than the limit of 1 MiB")
}

pub fn check_vector(field: &'static str, vector: &[f32]) -> Result<(), Invalid> {
    Invalid::unless(vector.len() <= VECTOR_LENGTH, field, "is longer than the limit of 4,096 numbers")?;
    Invalid::unless(vector.iter().all(|value| value.is_finite()), field, "must hold finite numbers")
}

pub fn check_count(field: &'static str, count: usize) -> Result<(), Invalid> {
    Invalid::unless(count <= RECORDS, field, "has more entries than the limit of 10,000")
}

pub fn check_list_length(field: &'static str, length: usize) -> Result<(), Invalid> {
    Invalid::unless((1..=LIST_LENGTH).contains(&length), field, "must be from 1 to the limit of 1,000")
}
