//! The public library: a small face over the jobs, whose own types stay free to change.

mod error;
mod ruleset;
mod sheet;
mod vehicle;

pub use crate::jobs::FindingKind;
pub use crate::language::diagnostic::Problem;
pub use error::Error;
pub use ruleset::Ruleset;
pub use sheet::{Explanation, Finding, Sheet};
pub use vehicle::Vehicle;
