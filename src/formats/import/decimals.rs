//! Gives numbers a decimal point, and leaves alone those that the language reads as they are.

use crate::formats::csv::{Ambiguous, Dialect};
use crate::language::source::words::is_dash;
use crate::language::syntax::{self, Affixed};

pub fn pointed(cell: &str, dialect: &Dialect) -> Result<String, Ambiguous> {
    let is_read = || {
        dialect.has_point()
            && Affixed::split(cell).is_some_and(|it| syntax::is_usual_number(it.rest))
    };
    if !cell.contains(['.', ',', '\'', '’']) || is_read() {
        return Ok(cell.to_owned());
    }
    // A band holds two numbers.
    cell.split_inclusive(|c: char| c.is_alphabetic() || is_dash(c))
        .map(|piece| one(piece, dialect))
        .collect()
}

fn one(piece: &str, dialect: &Dialect) -> Result<String, Ambiguous> {
    let plain = dialect.number(piece)?;
    let is_same = plain == piece.replace([',', '\u{a0}', '\u{202f}', '\u{2009}'], "")
        || plain == piece.replacen('.', "0.", 1);
    Ok(if is_same { piece } else { &plain }.to_owned())
}
