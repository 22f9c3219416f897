//! The host: the only code that touches the disk, the terminal, threads, the clock, entropy or sockets.

pub mod threads;
