//! Reads and writes text, Markdown, CSV, HTML and JSON. Users' words stay text in all of them.

#[cfg(all(feature = "page-engine", target_family = "wasm"))]
pub mod archive;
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
pub mod page;
pub mod roster;
pub mod rules_text;
pub mod saved_sheet;
pub mod sheets;
mod starter;
mod summary;
mod table;
pub mod text;
pub mod vehicle_code;

pub use table::{PlainCell, PlainTable};
