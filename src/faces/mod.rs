//! The faces turn what a user asks into a job, and show its result.

#[cfg(feature = "cli")]
pub mod cli;
pub mod library;
#[cfg(feature = "cli")]
pub mod lsp;
#[cfg(all(feature = "page-engine", target_family = "wasm"))]
pub mod standalone;
pub mod workbench;
