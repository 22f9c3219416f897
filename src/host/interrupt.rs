//! Ctrl-C, which must never leave a temporary file behind.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use tempfile::TempDir;

/// Whoever holds this lock is writing. It keeps the temporary folders that outlast a write.
static TEMPORARY: Mutex<Vec<TempDir>> = Mutex::new(Vec::new());
static IS_ENDING: AtomicBool = AtomicBool::new(false);
static IS_STOPPABLE: AtomicBool = AtomicBool::new(false);
static STOP: AtomicBool = AtomicBool::new(false);

/// Keeps Ctrl-C waiting for as long as the guard lives.
pub fn hold() -> MutexGuard<'static, Vec<TempDir>> {
    listen();
    // A lock is not fair, so a run of saves could otherwise keep the handler waiting.
    while IS_ENDING.load(SeqCst) {
        std::thread::park();
    }
    lock()
}

/// Makes the first Ctrl-C set this flag. A second still ends the program.
pub fn stop_flag() -> &'static AtomicBool {
    IS_STOPPABLE.store(true, SeqCst);
    listen();
    &STOP
}

/// Removes the temporary folders. Nothing can be written while the guard lives.
pub fn clean_up() -> MutexGuard<'static, Vec<TempDir>> {
    let mut temporary = lock();
    temporary.clear();
    temporary
}

fn lock() -> MutexGuard<'static, Vec<TempDir>> {
    TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The handler needs a thread, so a command that has no use for it never sets it.
fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| drop(ctrlc::set_handler(handle)));
}

fn handle() {
    if IS_STOPPABLE.swap(false, SeqCst) {
        return STOP.store(true, SeqCst);
    }
    IS_ENDING.store(true, SeqCst);
    let _held = clean_up();
    std::process::exit(130);
}
