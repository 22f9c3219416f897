//! x
mod diagnostic;
mod quantity;
mod source;
mod syntax;
mod check;
mod graph;
mod house;
