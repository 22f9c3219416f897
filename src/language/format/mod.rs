//! The formatter. It only changes spaces, and adds the bars and line breaks that a table lacks.

mod output;
mod spacing;
mod table;
#[cfg(test)]
mod tests;

pub use table::{column_widths, padded_row};

use crate::language::source::{FileId, with_line_feeds};
use crate::language::syntax::outline::{Outline, OutlineToken, Rest, TokenRole, outline};
use crate::language::syntax::{ParsedFile, layout};
use output::{FormattedText, STEP};

/// Formats a `.rules` file, or returns `None` if it does not parse. Windows line endings are kept.
pub fn format(text: &str) -> Option<String> {
    let plain = with_line_feeds(text);
    let problems = ParsedFile::parse(FileId::default(), &plain).problems;
    if !problems.is_empty() {
        return None;
    }
    let before = outline(&plain)?;
    let mut output = FormattedText::new(&plain);
    for declaration in &before {
        write(&mut output, declaration, 0);
    }
    let formatted = output.finish();
    // The result replaces the author's file, so it is parsed again in case the formatter has a bug.
    let is_faithful = formatted == plain
        || outline(&formatted).is_some_and(|after| same_structure(&before, &after));
    is_faithful.then(|| {
        if text.contains("\r\n") {
            formatted.replace('\n', "\r\n")
        } else {
            formatted
        }
    })
}

fn same_structure(before: &[Outline], after: &[Outline]) -> bool {
    let same = |(a, b): (&Outline, &Outline)| {
        let role = |token: &OutlineToken| token.role;
        a.tokens.iter().map(role).eq(b.tokens.iter().map(role))
            && match (&a.rest, &b.rest) {
                (Rest::Nothing, Rest::Nothing) => true,
                (Rest::Block(a, _), Rest::Block(b, _)) => same_structure(a, b),
                (Rest::Rows(a), Rest::Rows(b)) => a.len() == b.len(),
                _ => false,
            }
    };
    before.len() == after.len() && before.iter().zip(after).all(same)
}

/// Writes a declaration whose first line, if it starts one, is indented by `margin`.
fn write(output: &mut FormattedText, declaration: &Outline, margin: usize) {
    write_tokens(output, &declaration.tokens, margin);
    match &declaration.rest {
        Rest::Nothing => {}
        Rest::Rows(rows) => table::write(output, rows, margin + STEP),
        &Rest::Block(ref body, close) => {
            // Only a block of one declaration can start beside its brace.
            let is_beside =
                matches!(&body[..], [only] if !output.breaks_before(only.tokens[0].range.start));
            for inner in body {
                if is_beside {
                    write(output, inner, margin);
                } else {
                    output.start_line(inner.tokens[0].range.start, margin + STEP, false);
                    write(output, inner, margin + STEP);
                }
            }
            if output.breaks_before(close) {
                output.start_line(close, margin, true);
            }
            output.copy(close..close + 1, !body.is_empty());
        }
    }
}

fn write_tokens(output: &mut FormattedText, tokens: &[OutlineToken], margin: usize) {
    let text = output.text;
    // Each level of the author's indentation of the continuation lines becomes one step.
    let mut widths: Vec<usize> = Vec::new();
    let mut stepped = |width: usize| {
        while widths.pop_if(|outer| *outer >= width).is_some() {}
        widths.push(width);
        margin + STEP * widths.len()
    };
    // This stack holds the indentation of the line of each open bracket.
    let mut open: Vec<usize> = Vec::new();
    for (index, OutlineToken { range, role }) in tokens.iter().enumerate() {
        let closes = open.pop_if(|_| matches!(role, TokenRole::Close | TokenRole::CloseBrace));
        if output.breaks_before(range.start) {
            let indent = match closes {
                _ if index == 0 => margin,
                Some(indent) => indent,
                None => stepped(output.indentation_at(range.start)),
            };
            output.start_line(range.start, indent, closes.is_some());
        }
        if let TokenRole::Open | TokenRole::Call | TokenRole::OpenBrace = role {
            open.push(output.indent());
        }
        // A break inside a text reads as one space, however the next line is indented.
        for (offset, line) in
            layout::lines(&text[range.clone()]).filter(|(_, line)| !line.trim().is_empty())
        {
            let content = layout::trimmed(line, range.start + offset);
            if offset > 0 {
                output.start_line(content.start, stepped(layout::indentation(line)), false);
            }
            output.copy(content, spacing::before(tokens, index));
        }
    }
}
