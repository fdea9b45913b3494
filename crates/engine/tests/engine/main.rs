//! The engine, through its public interface and a real database.

mod budgets;
mod declarations;
mod evidence;
mod exploration;
mod files;
mod forgetting;
mod keeping;
mod lists;
mod merging;
mod preference_paper;
mod promises;
mod reception;
mod refusals_hold;
mod shaping;
mod story;
