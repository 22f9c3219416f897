//! Measures nesting before pest runs, since pest can't see the end of a browser's stack.

use super::layout;
use crate::language::source::limits;

/// The exact limit is applied to the tree. This only has to keep pest's recursion short, so it
/// leaves room for a formula at the limit inside blocks at the limit.
const MOST_LEVELS: usize = 2 * limits::NESTING + 2;

/// Finds where brackets first pass the nesting limit. Rows are skipped, as they hold only text.
pub fn too_many_brackets(text: &str) -> Option<usize> {
    // Counting is much quicker than telling code from text, and nearly always settles it.
    if text.len() <= limits::NESTING || opening_brackets(text) <= limits::NESTING {
        return None;
    }
    let mut depth = 0usize;
    for (at, c) in layout::code(text) {
        match c {
            '|' => break,
            '(' | '[' | '{' if depth == limits::NESTING => return Some(at),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

fn opening_brackets(text: &str) -> usize {
    let is_opening = |&byte: &u8| u8::from((byte == b'(') | (byte == b'[') | (byte == b'{'));
    // Sums that fit in a byte are made many at a time.
    let count = |run: &[u8]| usize::from(run.iter().map(is_opening).sum::<u8>());
    text.as_bytes().chunks(128).map(count).sum()
}

/// Gives at least the number of `if`, `else`, `least`, `greatest`, `roll` and `where`, by counting a
/// pair of letters from each.
fn opening_words(text: &str) -> usize {
    let is_opening = |(&first, &second): (&u8, &u8)| {
        let is = |pair: &[u8; 2]| (first == pair[0]) & (second == pair[1]);
        u8::from(is(b"if") | is(b"ls") | is(b"st") | is(b"ll") | is(b"wh"))
    };
    let bytes = text.as_bytes();
    let runs = bytes.chunks(128).zip(bytes[1..].chunks(128));
    let count = |(run, next): (&[u8], &[u8])| run.iter().zip(next).map(is_opening).sum::<u8>();
    runs.map(count).map(usize::from).sum()
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Bracket,
    /// A `{` inside a text, which goes on after the `}`.
    Insert,
    /// An `if` before its `else`.
    Choice,
    /// A `least` or a `greatest` before its `where`.
    Goal,
    /// The last formula of one of those or of a roll, which runs on as far as it can.
    Tail,
}

/// Counts what nests without brackets too, and brackets inside texts. In doubt it counts too few,
/// so that no formula within the limit is refused.
pub fn is_far_too_deep(text: &str) -> bool {
    if text.len() <= MOST_LEVELS || opening_words(text) + opening_brackets(text) <= MOST_LEVELS {
        return false;
    }
    let mut open: Vec<Level> = Vec::new();
    let (mut rest, mut last, mut is_in_text) = (text, "", false);
    while let Some(first) = rest.chars().next() {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let length = match first {
            '#' if !is_in_text => rest.find('\n'),
            '\\' if is_in_text => rest.char_indices().nth(2).map(|(at, _)| at),
            _ if is_letter(first) => rest.find(|c| !is_letter(c)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        match token {
            "\"" => is_in_text = !is_in_text,
            "{" if is_in_text => {
                open.push(Level::Insert);
                is_in_text = false;
            }
            _ if is_in_text || first == '#' || first.is_whitespace() => continue,
            "|" => return false,
            ")" | "]" | "}" => {
                close(&mut open, &[Level::Choice, Level::Goal, Level::Tail]);
                is_in_text = open.pop() == Some(Level::Insert);
            }
            _ if last == "." => {}
            _ => step(&mut open, last, token),
        }
        if open.len() > MOST_LEVELS {
            return true;
        }
        last = token;
    }
    false
}

fn step(open: &mut Vec<Level>, last: &str, token: &str) {
    // A word that starts a formula straight after a value starts the next line of a sheet.
    let joins = [
        "if", "then", "else", "from", "to", "where", "and", "or", "not",
    ];
    let is_inside = joins.contains(&last) || last.starts_with(|c| "+-*/^<>".contains(c));
    match token {
        "(" | "[" | "{" => open.push(Level::Bracket),
        "if" | "least" | "greatest" => {
            if token == "if" && last == "else" {
                open.pop_if(|level| *level == Level::Tail);
            } else if !is_inside {
                close(open, &[Level::Tail]);
            }
            open.push(if token == "if" {
                Level::Choice
            } else {
                Level::Goal
            });
        }
        "roll" if ["roll", "times", "different"].contains(&last) => open.push(Level::Tail),
        "roll" if !is_inside => close(open, &[Level::Tail]),
        "else" | "where" => {
            let head = if token == "else" {
                Level::Choice
            } else {
                Level::Goal
            };
            let at = open.iter().rposition(|level| *level != Level::Tail);
            open.truncate(at.filter(|&at| open[at] == head).unwrap_or(open.len()));
            open.push(Level::Tail);
        }
        "then" | "to" | "for" | "when" | ":" | "=" => close(open, &[Level::Tail]),
        "," => close(open, &[Level::Choice, Level::Goal, Level::Tail]),
        _ => {}
    }
}

fn close(open: &mut Vec<Level>, kinds: &[Level]) {
    while open.pop_if(|level| kinds.contains(level)).is_some() {}
}

#[cfg(test)]
mod tests {
    use super::is_far_too_deep;

    #[test]
    fn every_way_of_nesting_is_counted() {
        for (open, close) in [
            ("if yes then ", " else 0"),
            ("if ", " then yes else no"),
            ("if no then 0 else 1 + ", ""),
            ("least v from 0 to ", " where yes"),
            ("greatest v: whole from ", " to 9 where yes"),
            ("least v from 0 to 9 where ", ""),
            ("roll T where ", ""),
            ("roll ", ""),
            ("roll 2 times ", ""),
            ("\"a {", "} b\""),
            ("(", ")"),
        ] {
            let nested =
                |depth| format!("x = \"{{{}1{}}}\"", open.repeat(depth), close.repeat(depth));
            assert!(!is_far_too_deep(&nested(400)), "{open}");
            assert!(is_far_too_deep(&nested(410)), "{open}");
        }
    }

    #[test]
    fn what_only_stands_side_by_side_is_not() {
        for piece in [
            "if a then b else ",
            "(if a then b else c) + ",
            "if a then b else c, ",
            "if a then b else c\n",
            "x = if a then b else c\n",
            "\"A\": least v from 0 to 9 where v > 1\n",
            "x = roll T where a\n",
            "roll T where a\n",
            "roll 1d6 + ",
            "a.if + ",
            "what-if, ",
            "\"if \\\" \\{ ( {a} \" + ",
            "# if ( \"\n",
            "sum(a for a in b if c) + ",
        ] {
            assert!(
                !is_far_too_deep(&format!("sheet {{ {} }}", piece.repeat(2_000))),
                "{piece}"
            );
        }
    }
}
