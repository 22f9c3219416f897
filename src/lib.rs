//! A rules language for tabletop vehicle design.
//!
//! Load a [`Ruleset`], turn house rules on, build a [`Vehicle`] into a [`Sheet`], and ask for an [`Explanation`]:
//!
#![doc = concat!("```\n", include_str!("../docs/library.rs"), "```")]
//!
//! The language and the command line are in the manual, in the package's `docs` folder.

mod api;
mod check;
mod cli;
mod diagnostic;
mod eval;
mod export;
mod fleet;
mod graph;
mod house;
mod import;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod load;
mod lsp;
mod odds;
mod print;
mod quantity;
mod report;
mod roll;
mod search;
mod serve;
mod source;
mod syntax;
mod tidy;
mod vehicle;
mod verify;

pub use api::{Error, Explanation, Finding, FindingKind, Problem, Ruleset, Sheet, Vehicle};

/// The `wainwright` program. Not part of the library's promises.
#[doc(hidden)]
pub use cli::run as run_command_line;
