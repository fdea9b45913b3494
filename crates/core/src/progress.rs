//! How long work tells its caller where it is.

/// Called with the name of the task, the amount done and the total. A total of 0 is unknown.
pub type Progress<'a> = &'a (dyn Fn(&str, u64, u64) + Sync);

pub const SILENT: Progress = &|_, _, _| {};
