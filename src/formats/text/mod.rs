//! Results as plain text, for a terminal.

pub mod columns;
mod diff;
mod explanation;
mod fix;
pub mod listing;
mod odds;
mod search;
pub mod sheet;
