//! A rules language for tabletop vehicle design.
//!
//! Load a [`Ruleset`], turn house rules on, build a [`Vehicle`] into a [`Sheet`], and ask for an [`Explanation`]:
//!
#![doc = concat!("```\n", include_str!("../docs/library.rs"), "```")]
//!
//! The language and the command line are in the manual, in the package's `docs` folder.

mod analysis;
mod engine;
mod faces;
mod formats;
mod host;
mod language;
mod project;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub use faces::internals;
pub use faces::library::{Error, Explanation, Finding, FindingKind, Problem, Ruleset, Sheet, Vehicle};

/// The `wainwright` program. Not part of the library's promises.
#[doc(hidden)]
pub use faces::cli::run as run_command_line;
