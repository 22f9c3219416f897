//! Sheets, differences and plain tables as Markdown, CSV, HTML and stat lines. Users' words stay text in all of them.

mod diff;
pub mod html;
mod markdown;
pub mod roster;
pub mod spreadsheet;
mod summary;
mod table;

pub use table::{Cell, Table};
