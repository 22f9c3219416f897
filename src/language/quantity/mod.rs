//! Numbers, units and dice, with no knowledge of any ruleset.

pub mod arithmetic;
pub mod band;
pub mod bisection;
mod chances;
pub mod convergence;
pub mod dice;
pub mod digits;
pub mod money;
pub mod standard;
mod totals;
pub mod unit;
