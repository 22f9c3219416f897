//! Runs the real program, as a user would. One test program, so that it is linked only once.

mod harness;

mod commands;
mod diagnostics;
mod dice_packs;
mod docs;
mod fmt;
mod formats;
mod files;
mod language;
mod library;
mod properties;
mod packs;
