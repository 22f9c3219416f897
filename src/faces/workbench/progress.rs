//! Lets a page follow and stop a long job.

use super::locked;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

#[derive(Default)]
pub struct JobProgress {
    pub stop: AtomicBool,
    done: AtomicU64,
    all: AtomicU64,
}

impl JobProgress {
    pub fn report(&self, done: u64, all: u64) {
        self.done.store(done, Relaxed);
        self.all.store(all, Relaxed);
    }
}

/// Each job is kept by the name that its page gave it.
#[derive(Default)]
pub struct RunningJobs(Mutex<BTreeMap<String, Weak<JobProgress>>>);

#[derive(Deserialize)]
pub struct ProgressBody {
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

impl RunningJobs {
    pub fn add(&self, name: String, job: &Arc<JobProgress>) {
        let mut jobs = locked(&self.0);
        jobs.retain(|_, job| job.strong_count() > 0);
        jobs.insert(name, Arc::downgrade(job));
    }

    pub fn follow(&self, request: ProgressBody) -> Progress {
        let Some(job) = locked(&self.0).get(&request.job).and_then(Weak::upgrade) else {
            return Progress::default();
        };
        job.stop.fetch_or(request.stop, Relaxed);
        Progress {
            running: true,
            done: job.done.load(Relaxed),
            all: job.all.load(Relaxed),
        }
    }
}
