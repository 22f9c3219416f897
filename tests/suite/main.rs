//! Runs the real program, as a user would. One test program, so that it is linked only once.

mod client;
mod commands;
mod diagnostics;
mod dice_packs;
mod docs;
mod export;
mod extremes;
mod files;
mod fleets;
mod fmt;
mod formats;
mod gurps;
mod harness;
mod import;
mod language;
mod library;
mod limits;
mod lsp;
mod odds;
mod packs;
mod properties;
mod roll;
mod search;
mod serve;
