//! Slow work, which a page can follow and stop.

use super::desk::WorkbenchState;
use super::refusal::RequestError;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

#[derive(Default)]
pub struct Job {
    pub cancelled: AtomicBool,
    done: AtomicU64,
    all: AtomicU64,
}

impl Job {
    pub fn report(&self, done: u64, all: u64) {
        self.done.store(done, Relaxed);
        self.all.store(all, Relaxed);
    }
}

/// Dropped when the answer has been sent, or the page has gone away.
#[derive(Default)]
pub struct Awaited(pub Arc<Job>);

impl Drop for Awaited {
    fn drop(&mut self) {
        self.0.cancelled.store(true, Relaxed);
    }
}

/// Running jobs, by the names that their pages gave them.
#[derive(Default)]
pub struct Jobs(Mutex<BTreeMap<String, Weak<Job>>>);

impl Jobs {
    pub fn add(&self, name: String, job: &Arc<Job>) {
        self.running().insert(name, Arc::downgrade(job));
    }

    fn running(&self) -> MutexGuard<'_, BTreeMap<String, Weak<Job>>> {
        let mut jobs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        jobs.retain(|_, job| job.strong_count() > 0);
        jobs
    }
}

#[derive(Deserialize)]
pub struct Follow {
    job: String,
    /// A job that is stopped answers with what it has so far.
    #[serde(default)]
    stop: bool,
}

#[derive(Default, Serialize)]
pub struct Progress {
    running: bool,
    done: u64,
    all: u64,
}

pub fn progress(desk: &WorkbenchState, follow: Follow) -> Result<Progress, RequestError> {
    let Some(job) = desk.jobs.running().get(&follow.job).and_then(Weak::upgrade) else {
        return Ok(Progress::default());
    };
    job.cancelled.fetch_or(follow.stop, Relaxed);
    Ok(Progress { running: true, done: job.done.load(Relaxed), all: job.all.load(Relaxed) })
}
