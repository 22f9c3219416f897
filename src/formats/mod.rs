//! Reads and writes text, Markdown, CSV, HTML and JSON. Users' words stay text in all of them.

pub mod chart;
mod comparison;
pub mod csv;
mod diff;
pub mod document;
pub mod example;
pub mod export;
pub mod fleet;
pub mod html;
pub mod import;
pub mod json;
mod markdown;
pub mod roster;
pub mod rules_text;
pub mod saved_sheet;
pub mod sheets;
mod starter;
mod summary;
mod table;
pub mod text;

pub use table::{PlainCell, PlainTable};
