//! Results as plain text, for a terminal.

pub mod columns;
mod diff;
mod explanation;
mod odds;
mod search;
mod sheet;
