//! Spreads work over the threads that a host lends, and lets the host follow and stop long work.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The threads that work may use.
/// The core never starts one itself, since a browser has none to give.
#[derive(Clone, Copy)]
pub struct Threads {
    pub count: usize,
    /// Calls the work on up to that many threads at once, the caller's among them, and waits for
    /// them all.
    pub run: fn(usize, &(dyn Fn() + Sync)),
}

impl Threads {
    pub fn at_most(self, count: usize) -> Threads {
        Threads {
            count: self.count.min(count).max(1),
            ..self
        }
    }

    /// Calls `work` once on each thread, and gives the results in no particular order.
    pub fn each<R: Send>(self, work: impl Fn() -> R + Sync) -> Vec<R> {
        let results = Mutex::new(Vec::new());
        (self.run)(self.count, &|| {
            let result = work();
            results
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(result);
        });
        results.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The results are in the order of the items, however many threads there are.
    pub fn map<T: Sync, R: Send>(self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let take = || {
            let index = next.fetch_add(1, Relaxed);
            Some((index, work(items.get(index)?)))
        };
        let shares = self
            .at_most(items.len())
            .each(|| Vec::from_iter(std::iter::from_fn(take)));
        let mut results: Vec<(usize, R)> = shares.into_iter().flatten().collect();
        results.sort_unstable_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// How a caller steers one slice of a [`Task`].
#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub threads: Threads,
    /// Setting this ends the whole task soon.
    pub stop: &'a AtomicBool,
    /// This is told, from any thread, how much is done and of how much.
    /// It ends the slice by answering false.
    pub progress: &'a (dyn Fn(u64, u64) -> bool + Sync),
}

impl Control<'_> {
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }
}

/// Long work that runs in slices, so that a caller with only one thread can still show progress and
/// stop it.
pub trait Task {
    /// Does one slice, and says whether there is more to do.
    /// Where the slices end never changes the result.
    fn advance(&mut self, control: Control) -> bool;

    fn run_to_end(&mut self, control: Control) {
        while self.advance(control) {}
    }
}
