//! The faces turn what a user asks into a job, and show its result.

#[cfg(feature = "cli")]
pub mod cli;
pub mod library;
#[cfg(feature = "cli")]
pub mod lsp;
pub mod workbench;
