//! What a vehicle comes to: its findings, sheet, explanations and differences, as plain data and as text.

mod blame;
mod build;
mod bulk;
pub mod columns;
pub mod describe;
mod diff;
mod diff_outline;
mod diff_text;
mod explain;
mod explain_dice;
mod explain_loop;
mod explain_text;
mod fill;
mod json;
mod path;
mod sheet;
mod sheet_text;
mod starter;
mod unrollable;

pub use build::{Build, Finding};
pub use diff::{Cause, Change, Diff, Snapshot};
pub use diff_outline::Row as DiffRow;
pub use explain::Explanation;
pub use sheet::{About, Figure, ItemTable, Line, Section, Sheet};
