//! The language: from text to a checked expression graph. This layer depends on no other.

pub mod check;
pub mod diagnostic;
pub mod format;
pub mod graph;
pub mod house;
pub mod parallel;
pub mod quantity;
pub mod source;
pub mod syntax;
