//! Help for whoever edits a file: its problems, and what its names mean. Nothing here knows a protocol.

pub mod buffers;
pub mod desk;
pub mod names;
pub mod problems;
