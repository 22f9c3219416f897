//! Reads a vehicle, evaluates it under a checked ruleset, and decides whether it is legal.

pub mod build;
pub mod eval;
pub mod legality;
pub mod vehicle;
