//! Decides which neighbouring tokens have a space between them.

use crate::language::syntax::outline::{OutlineToken, TokenRole};

pub fn before(tokens: &[OutlineToken], index: usize) -> bool {
    use TokenRole::*;
    let Some(previous) = index.checked_sub(1) else {
        return true;
    };
    match (tokens[previous].role, tokens[index].role) {
        (_, Suffix | Dot | Call | Close)
        | (Sign | Dot | Open | Call, _)
        | (OpenBrace, CloseBrace) => false,
        _ => !is_unspaced(tokens, previous) && !is_unspaced(tokens, index),
    }
}

/// `1/3` and `x^2` read as one thing, so they stay as the author wrote them.
fn is_unspaced(tokens: &[OutlineToken], index: usize) -> bool {
    let Some([left, operator, right, ..]) = tokens.get(index.wrapping_sub(1)..) else {
        return false;
    };
    let touches = left.range.end == operator.range.start && operator.range.end == right.range.start;
    touches
        && match operator.role {
            TokenRole::Slash => left.role == TokenRole::Number && right.role == TokenRole::Number,
            // An operator that touches a unit could be parsed as part of that unit.
            TokenRole::Joiner => !matches!(left.role, TokenRole::Unit | TokenRole::Suffix),
            _ => false,
        }
}
