#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wainwright::internals::exercise::vehicles(bytes));
