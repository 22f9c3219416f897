//! A rules language for tabletop vehicle design.

mod check;
mod cli;
mod diagnostic;
mod eval;
mod fleet;
mod graph;
mod house;
mod load;
mod odds;
mod print;
mod quantity;
mod report;
mod roll;
mod source;
mod syntax;
mod tidy;
mod vehicle;
mod verify;

/// The `wainwright` program. Not part of the library's promises.
#[doc(hidden)]
pub use cli::run as run_command_line;
