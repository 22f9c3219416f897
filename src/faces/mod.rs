//! The faces turn what a user asks into a job, and show its result.

pub mod cli;
#[cfg(feature = "internals")]
pub mod internals;
pub mod library;
pub mod lsp;
pub mod workbench;
