//! The operating system's threads.

use crate::language::parallel::Threads;
use crate::language::source::limits;
use std::num::NonZero;
use std::thread::{self, Builder};

/// One thread for each core.
pub fn all_cores() -> Threads {
    Threads { count: thread::available_parallelism().map_or(1, NonZero::get), run }
}

fn run(count: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        // If the system has no more threads to give, those that it has given do all the work.
        for _ in 1..count {
            Builder::new().stack_size(limits::STACK).spawn_scoped(scope, work).ok();
        }
        work();
    });
}
