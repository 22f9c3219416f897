//! Runs the real program, as a user would. One test program, so that it is linked only once.

mod client;
mod harness;

mod commands;
mod diagnostics;
mod dice_packs;
mod docs;
mod files;
mod fleets;
mod export;
mod fmt;
mod import;
mod formats;
mod gurps;
mod language;
mod library;
mod packs;
mod properties;
mod odds;
mod packs;
mod roll;
mod search;
mod serve;
