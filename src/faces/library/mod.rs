//! The public library: a small face over the stages, whose own types stay free to change.

mod error;
mod ruleset;
mod sheet;
mod vehicle;

pub use error::{Error, Problem};
pub use ruleset::Ruleset;
pub use sheet::{Explanation, Finding, FindingKind, Sheet};
pub use vehicle::Vehicle;
