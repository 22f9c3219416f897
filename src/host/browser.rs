//! What the engine exports as WebAssembly. `assets/standalone/worker.js` is the other side.
//!
//! The worker asks for `room`, writes a message there, calls `answer`, and reads that many bytes
//! from `answer_at`. The first message starts the engine.

use crate::faces::standalone::Standalone;
use std::cell::RefCell;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn now() -> f64;
}

thread_local! {
    static ENGINE: RefCell<Option<Standalone>> = const { RefCell::new(None) };
    /// It holds a message, and then the answer to it.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[unsafe(no_mangle)]
extern "C" fn room(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn answer() -> usize {
    let message = BUFFER.take();
    let answer = ENGINE.with_borrow_mut(|engine| match engine {
        Some(engine) => engine.answer(&message),
        None => {
            let start = serde_json::from_slice(&message).ok();
            *engine = start.map(|start| Standalone::new(start, || now()));
            engine.is_some().to_string()
        }
    });
    BUFFER.set(answer.into_bytes());
    BUFFER.with_borrow(Vec::len)
}

#[unsafe(no_mangle)]
extern "C" fn answer_at() -> *const u8 {
    BUFFER.with_borrow(|buffer| buffer.as_ptr())
}
