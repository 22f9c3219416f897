//! A fixed stock of small blocks of memory, which cost far less to take and give back than the
//! system's. A short command needs few others.
//!
//! Each thread keeps the blocks that are given back to it, in a list for each size. Those of a
//! thread that ends are lost, but no more than the stock can ever be, and the system does the rest.

use std::alloc::Layout;
use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const STOCK_BYTES: usize = 1024 * 1024;
const LARGEST_BLOCK: usize = 4096;
/// Every block's size and address is a multiple of this.
const GRAIN: usize = align_of::<Stock>();
const SIZES: usize = LARGEST_BLOCK / GRAIN + 1;

#[repr(align(16))]
struct Stock(UnsafeCell<MaybeUninit<[u8; STOCK_BYTES]>>);

// SAFETY: `CUT` hands each byte out once, and from then on it has one owner at a time.
unsafe impl Sync for Stock {}

static STOCK: Stock = Stock(UnsafeCell::new(MaybeUninit::uninit()));
/// How many bytes have been cut from the stock. It may end a little past the stock's size.
static CUT: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// The first spare block of each size in grains. A spare block starts with the next's address.
    static SPARE: [Cell<*mut u8>; SIZES] = const { [const { Cell::new(null_mut()) }; SIZES] };
}

fn start() -> *mut u8 {
    STOCK.0.get().cast()
}

fn grains(layout: Layout) -> usize {
    layout.size().max(1).div_ceil(GRAIN)
}

#[inline]
pub fn holds(block: *mut u8) -> bool {
    block.addr().wrapping_sub(start().addr()) < STOCK_BYTES
}

/// Tells whether the block for `layout` is also the one for `size` bytes.
#[inline]
pub fn is_same_size(layout: Layout, size: usize) -> bool {
    grains(layout) == size.div_ceil(GRAIN)
}

/// Gives a block, unless the pool has none that suits.
#[inline]
pub fn take(layout: Layout) -> Option<*mut u8> {
    if layout.size() > LARGEST_BLOCK || layout.align() > GRAIN {
        return None;
    }
    let grains = grains(layout);
    let block = SPARE.with(|spare| spare[grains].get());
    if block.is_null() {
        return cut(grains * GRAIN);
    }
    // SAFETY: `give_back` wrote this address, and the block has had no user since.
    let next = unsafe { block.cast::<*mut u8>().read() };
    SPARE.with(|spare| spare[grains].set(next));
    Some(block)
}

#[inline]
fn cut(bytes: usize) -> Option<*mut u8> {
    if CUT.load(Relaxed) >= STOCK_BYTES {
        return None;
    }
    let at = CUT.fetch_add(bytes, Relaxed);
    (at + bytes <= STOCK_BYTES).then(|| start().wrapping_add(at))
}

/// # Safety
///
/// The block must have been taken with this layout, and nothing may use it afterwards.
#[inline]
pub unsafe fn give_back(block: *mut u8, layout: Layout) {
    let next = SPARE.with(|spare| spare[grains(layout)].replace(block));
    // SAFETY: Every block is large enough and aligned for an address.
    unsafe { block.cast::<*mut u8>().write(next) }
}

#[cfg(test)]
mod tests {
    use crate::host::memory::Allocator;
    use std::alloc::{GlobalAlloc, Layout};

    /// The threads want several times the stock, so blocks also move between it and the system.
    #[test]
    fn blocks_keep_their_bytes_and_their_alignment() {
        let work = |seed: usize| {
            let mut blocks = Vec::new();
            for turn in 0..20_000 {
                let size = |salt| (turn * salt + seed) % (2 * super::LARGEST_BLOCK) + 1;
                let layout = Layout::from_size_align(size(37), 1 << (turn % 7)).unwrap();
                let resized = Layout::from_size_align(size(101), layout.align()).unwrap();
                let mark = (turn * 4 + seed) as u8;
                unsafe {
                    let block = Allocator.alloc(layout);
                    block.write_bytes(mark, layout.size());
                    let block = Allocator.realloc(block, layout, resized.size());
                    assert_eq!(block.addr() % layout.align(), 0);
                    blocks.push((block, resized, layout.size().min(resized.size()), mark));
                    if turn % 8 != 0 {
                        let (block, layout, kept, mark) = blocks.swap_remove(turn % blocks.len());
                        assert_eq!(std::slice::from_raw_parts(block, kept), vec![mark; kept]);
                        Allocator.dealloc(block, layout);
                    }
                }
            }
        };
        std::thread::scope(|scope| {
            for seed in 0..4 {
                scope.spawn(move || work(seed));
            }
        });
        assert!(super::CUT.load(super::Relaxed) >= super::STOCK_BYTES);
    }
}
