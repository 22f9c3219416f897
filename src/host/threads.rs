//! The operating system's threads.

use crate::language::parallel::Threads;
use crate::language::source::limits;
use std::num::NonZero;
use std::thread::{self, Builder};

/// One thread for each core.
pub fn all_cores() -> Threads {
    Threads {
        count: thread::available_parallelism().map_or(1, NonZero::get),
        run,
    }
}

fn run(count: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        // If the system has no more threads to give, those that it has given do all the work.
        for _ in 1..count {
            Builder::new()
                .stack_size(limits::STACK)
                .spawn_scoped(scope, work)
                .ok();
        }
        work();
    });
}

/// The caller's stack may be too small for formulas nested to the limit, so this gives the work one
/// of its own.
pub fn with_large_stack<T: Send>(mut work: impl FnMut() -> T + Send) -> T {
    let joined = thread::scope(|scope| {
        Builder::new()
            .stack_size(limits::STACK)
            .spawn_scoped(scope, &mut work)
            .map(|thread| thread.join())
    });
    match joined {
        Ok(result) => result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        // WebAssembly has no threads, so there the caller's stack has to do.
        Err(_) => work(),
    }
}
