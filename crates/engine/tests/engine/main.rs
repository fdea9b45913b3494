//! The engine, through its public interface and a real database.

mod evidence;
mod files;
mod forgetting;
mod lists;
mod promises;
mod story;
