//! x
mod diagnostic;
mod quantity;
mod source;
mod syntax;
