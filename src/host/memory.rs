//! Ends the program with a message when the system has no more memory to give.
//!
//! The limits keep each stage within about a gigabyte, but a machine may have less, and no limit
//! foresees every way of printing a huge vehicle. Rust's own answer is to abort, and stable Rust
//! has no hook for it but the allocator.

use super::pool;
use crate::jobs::Status;
use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::ptr::NonNull;

const REFUSAL: &str = "\
error[limit]
  × there is not enough memory for this
  help: Try a smaller file, or let the program have more memory.
";

/// The [`pool`] and then the system's allocator, for the program alone. A user of the library
/// keeps its own.
pub struct Allocator;

// SAFETY: A block goes back to whichever of the two it came from, and nothing here unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { allocate(layout) }.as_ptr()
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) }).as_ptr()
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !pool::holds(block) {
            return granted(unsafe { System.realloc(block, layout, size) }).as_ptr();
        }
        if pool::is_same_size(layout, size) {
            return block;
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            pool::give_back(block, layout);
            moved
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if pool::holds(block) {
            unsafe { pool::give_back(block, layout) }
        } else {
            unsafe { System.dealloc(block, layout) }
        }
    }
}

/// To its callers this is one call that can't fail. Anything larger swells pest's step that matches
/// a string, which is then no longer inlined into the grammar.
#[inline(never)]
unsafe fn allocate(layout: Layout) -> NonNull<u8> {
    granted(pool::take(layout).unwrap_or_else(|| unsafe { System.alloc(layout) }))
}

#[inline]
fn granted(block: *mut u8) -> NonNull<u8> {
    NonNull::new(block).unwrap_or_else(|| refuse())
}

/// This must not allocate. The lock is never given back, so only one thread reports.
#[cold]
fn refuse() -> ! {
    let mut errors = std::io::stderr().lock();
    errors.write_all(REFUSAL.as_bytes()).ok();
    std::process::exit(Status::Failed as i32)
}
