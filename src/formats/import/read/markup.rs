//! Takes the formatting off Markdown and HTML. A mark that may be literal, as in `2 * 3`, stays.

use crate::language::source::words::single_spaced;

/// The tags that only format. Anything else between angle brackets is text.
const INLINE: [&str; 13] = [
    "a", "b", "code", "em", "font", "i", "mark", "small", "span", "strong", "sub", "sup", "u",
];
const BREAKS: [&str; 19] = [
    "blockquote",
    "br",
    "div",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "hr",
    "li",
    "ol",
    "p",
    "section",
    "table",
    "tbody",
    "td",
    "th",
    "tr",
    "ul",
];

/// Returns the text of some HTML, on one line.
pub fn from_html(html: &str) -> String {
    let mut text = String::new();
    let mut rest = html;
    while let Some(c) = rest.chars().next() {
        let (piece, length) = html_mark(rest).unwrap_or((c.to_string(), c.len_utf8()));
        text += &piece;
        rest = &rest[length..];
    }
    single_spaced(&text)
}

/// Returns the text of a cell or a heading, and whether a link was removed from it.
pub fn from_markdown(markdown: &str) -> (String, bool) {
    let (mut text, mut had_link) = (String::new(), false);
    let mut rest = markdown;
    // Each open mark has an entry here: its closer's offset from the end, and that closer's length.
    let mut closers: Vec<(usize, usize)> = Vec::new();
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        if let Some((_, closer)) = closers.pop_if(|(at, _)| *at == rest.len()) {
            length = closer;
        } else if let Some(escaped) = rest
            .strip_prefix('\\')
            .and_then(|after| after.chars().next())
            .filter(char::is_ascii_punctuation)
        {
            text.push(escaped);
            length = 2;
        } else if let Some(code) = rest
            .strip_prefix('`')
            .and_then(|after| near(after).split_once('`'))
            .map(|(code, _)| code)
        {
            text += &code.replace("\\|", "|");
            length = code.len() + 2;
        } else if let Some((opener, at, closer)) = link(rest).or_else(|| {
            emphasis(rest).filter(|_| !text.ends_with(|c: char| c.is_alphanumeric() || c == ')'))
        }) {
            had_link |= c == '[';
            closers.push((rest.len() - at, closer));
            length = opener;
        } else if let Some((piece, mark)) = html_mark(rest) {
            text += &piece;
            length = mark;
        } else {
            text.push(c);
        }
        rest = &rest[length..];
    }
    (text.trim().to_owned(), had_link)
}

/// Limits the search for the end of a mark, so that a huge cell is still read quickly.
fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(500)]
}

/// Matches a mark like `**bold**`. Returns the opener's length, and the closer's offset and length.
fn emphasis(text: &str) -> Option<(usize, usize, usize)> {
    let mark = ["***", "**", "__", "*", "_"]
        .into_iter()
        .find(|mark| text.starts_with(mark))?;
    let inside =
        Some(near(&text[mark.len()..])).filter(|inside| !inside.starts_with([' ', '*', '_']))?;
    let closes = |&at: &usize| {
        !inside[..at].ends_with([' ', '\\'])
            && !inside[at + mark.len()..].starts_with(char::is_alphanumeric)
    };
    let at = inside.match_indices(mark).map(|(at, _)| at).find(closes)?;
    Some((mark.len(), mark.len() + at, mark.len()))
}

/// Matches `[words](address)`, and returns the same measures as [`emphasis`].
fn link(text: &str) -> Option<(usize, usize, usize)> {
    let (words, after) = near(text.strip_prefix('[')?).split_once(']')?;
    Some((1, 1 + words.len(), after.strip_prefix('(')?.find(')')? + 3))
}

/// Decodes a tag or an entity at the start of `text`, and returns its length too.
fn html_mark(text: &str) -> Option<(String, usize)> {
    if text.starts_with('&') {
        let entity = &text[..=text.bytes().take(12).position(|b| b == b';')?];
        return Some((
            html_escape::decode_html_entities(entity).into_owned(),
            entity.len(),
        ))
        .filter(|(decoded, _)| decoded != entity && !entity[1..].contains('&'));
    }
    let (tag, _) = near(text.strip_prefix('<')?).split_once('>')?;
    let name = tag
        .trim_start_matches('/')
        .split([' ', '/'])
        .next()?
        .to_ascii_lowercase();
    let reads_as = match name.as_str() {
        // Without its mark, `10<sup>3</sup>` would become 103.
        "sup" if !tag.starts_with('/') => "^",
        name if INLINE.contains(&name) => "",
        name => BREAKS.contains(&name).then_some(" ")?,
    };
    Some((reads_as.to_owned(), tag.len() + 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_goes_and_arithmetic_stays() {
        let cells = [
            "**Mass** (kg)",
            "_Big_ `a*b`",
            "1d6*10+1d6*2",
            "2 * 3 * 4",
            "top_speed_",
            r"\*a\* &amp; b<br>c",
            "[Van](v.html)",
            "a <5 b>",
            "5*",
        ];
        let plain = [
            "Mass (kg)",
            "Big a*b",
            "1d6*10+1d6*2",
            "2 * 3 * 4",
            "top_speed_",
            "*a* & b c",
            "Van",
            "a <5 b>",
            "5*",
        ];
        assert_eq!(cells.map(|cell| from_markdown(cell).0), plain);
        assert_eq!(
            from_html("<p>R&amp;D</p><p>10<sup>3</sup> &lt;b&gt;</p>"),
            "R&D 10^3 <b>"
        );
    }
}
