#![no_main]

use std::sync::LazyLock;
use tempfile::TempDir;

static SCRATCH: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().expect("a scratch folder"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wainwright::internals::exercise::editing(bytes, SCRATCH.path()));
