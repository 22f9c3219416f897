//! Parses several files at once, since parsing is most of the time that a build under a large ruleset takes.

use super::ParsedFile;
use crate::language::source::{FileId, Sources, limits};
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// Less text than this is parsed sooner than a thread starts.
const BYTES_FOR_A_THREAD: usize = 16 * 1024;

/// They come back in any order.
pub fn parse_together(ids: &[FileId], sources: &Sources) -> Vec<ParsedFile> {
    let next = AtomicUsize::new(0);
    let work = || -> Vec<ParsedFile> {
        let taken = std::iter::from_fn(|| ids.get(next.fetch_add(1, Relaxed)));
        taken.map(|&id| ParsedFile::parse(id, &sources.get(id).text)).collect()
    };
    let bytes: usize = ids.iter().map(|&id| sources.get(id).text.len()).sum();
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().stack_size(limits::STACK).spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..cores.min(ids.len()).min(bytes / BYTES_FOR_A_THREAD)).map_while(start).collect();
        let mut files = work();
        for other in others {
            files.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        files
    })
}
