//! The host: the only code that touches the disk, the terminal, threads, the clock, entropy or
//! sockets.

#[cfg(all(feature = "page-engine", target_family = "wasm"))]
mod browser;
pub mod disk;
#[cfg(feature = "cli")]
pub mod folder;
#[cfg(feature = "cli")]
pub mod http;
#[cfg(feature = "cli")]
pub mod interrupt;
#[cfg(feature = "cli")]
pub mod memory;
#[cfg(feature = "cli")]
pub mod messages;
#[cfg(feature = "cli")]
mod pool;
#[cfg(feature = "cli")]
pub mod save;
#[cfg(feature = "cli")]
pub mod terminal;
pub mod threads;

use crate::jobs::Session;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Instant;

/// Starts a session on this machine's files and cores.
pub fn session() -> Session {
    Session::new(Arc::new(disk::Disk), threads::all_cores())
}

pub fn now() -> Instant {
    Instant::now()
}

/// Gives a seed that is short enough to read out at the table.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}
