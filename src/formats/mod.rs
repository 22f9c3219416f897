//! Sheets, differences and plain tables as Markdown, CSV, HTML and stat lines. Users' words stay text in all of them.

pub mod csv;
mod diff;
pub mod export;
pub mod fleet;
pub mod html;
pub mod import;
mod markdown;
pub mod roster;
mod starter;
mod summary;
mod table;
pub mod text;

pub use table::{PlainCell, PlainTable};
