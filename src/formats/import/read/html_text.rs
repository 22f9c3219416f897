//! Finds the text that a piece of HTML shows.

use crate::language::source::words::single_spaced;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use std::borrow::Cow;

/// The tags that leave no space around their text.
#[rustfmt::skip]
const INLINE: [&str; 25] = [
    "a", "abbr", "b", "bdi", "big", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd",
    "mark", "nobr", "s", "small", "span", "strike", "strong", "sub", "sup", "u", "wbr",
];

pub fn tokens(html: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

pub fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

pub fn attribute<'t>(tag: &'t StartTag<usize>, name: &str) -> Option<Cow<'t, str>> {
    tag.attributes
        .get(name.as_bytes())
        .map(|it| utf8(&it.value))
}

/// Returns the text of some HTML, on one line.
pub fn text_of(html: &str) -> String {
    let mut shown = ShownText::default();
    shown.add_html(html);
    shown.take()
}

/// Gathers the text that a browser would show.
#[derive(Default)]
pub struct ShownText {
    pub text: String,
    /// The tag whose contents are hidden, and how many of its name are open.
    hidden: Option<(String, usize)>,
}

impl ShownText {
    /// Tells whether this is one tag that only formats. Markdown keeps any other as text.
    pub fn is_formatting(tag: &str) -> bool {
        let mut words = tag.split(|c: char| !c.is_ascii_alphanumeric());
        let name = words
            .find(|word| !word.is_empty())
            .unwrap_or("")
            .to_ascii_lowercase();
        let breaks = ["br", "center", "div", "hr", "input", "li", "ol", "p", "ul"];
        tag.starts_with("<!--") || INLINE.contains(&&*name) || breaks.contains(&&*name)
    }

    pub fn add_html(&mut self, html: &str) {
        tokens(html).for_each(|token| self.add(&token));
    }

    pub fn add_text(&mut self, text: &str) {
        if self.hidden.is_some() {
            return;
        }
        // A raised digit before a slash is the top of a fraction, and no power.
        let above = || self.text.trim_end_matches(|c: char| c.is_ascii_digit());
        if matches!(text, "/" | "⁄")
            && let Some(before) = above().strip_suffix('^')
        {
            self.text.replace_range(before.len()..=before.len(), " ");
        }
        self.text += text;
    }

    pub fn add(&mut self, token: &Token<usize>) {
        let (name, tag) = match token {
            Token::String(text) => return self.add_text(&utf8(&text.value)),
            Token::StartTag(tag) => (utf8(&tag.name), Some(tag)),
            Token::EndTag(tag) => (utf8(&tag.name), None),
            _ => return,
        };
        if let Some((hidden, open)) = &mut self.hidden {
            if *hidden == name {
                *open = if tag.is_some() { *open + 1 } else { *open - 1 };
                self.hidden.take_if(|(_, open)| *open == 0);
            }
            return;
        }
        match (&*name, tag) {
            (name, Some(tag)) if is_hidden(name, tag) => self.hidden = Some((name.to_owned(), 1)),
            // Without its mark, `10<sup>3</sup>` would become 103.
            ("sup", Some(_)) => self.text.push('^'),
            ("s" | "del" | "strike", _) => self.text += "~~",
            ("img", Some(tag)) => self.text += &attribute(tag, "alt").unwrap_or_default(),
            ("input", Some(tag)) if attribute(tag, "type").is_some_and(|it| it == "checkbox") => {
                self.text += attribute(tag, "checked").map_or("no", |_| "yes");
            }
            ("input", Some(tag)) => self.text += &attribute(tag, "value").unwrap_or_default(),
            (name, _) if INLINE.contains(&name) => {}
            _ if self.text.ends_with(' ') => {}
            _ => self.text.push(' '),
        }
    }

    /// Tells whether the tags that come now are not part of the page at all.
    pub fn is_in_script(&self) -> bool {
        self.hidden.as_ref().is_some_and(|(name, _)| name != "span")
    }

    pub fn take(&mut self) -> String {
        single_spaced(&std::mem::take(self).text)
    }
}

/// Wikis hide a key for sorting in a cell. A table that is hidden, as on a closed tab, is still read.
fn is_hidden(name: &str, tag: &StartTag<usize>) -> bool {
    let style = || attribute(tag, "style").unwrap_or_default().replace(' ', "");
    matches!(name, "script" | "style" | "template" | "title")
        || name == "span"
            && (attribute(tag, "hidden").is_some() || style().contains("display:none"))
}
