//! Decides whether the links in a result send the roll to other tables, or only mention them.

use crate::formats::import::raw::{LinkKind, RawLink};
use crate::language::source::words::fold;

/// The words that may stand around a link without adding a result of their own.
#[rustfmt::skip]
const LEADS: [&str; 15] = [
    "again", "and", "from", "go", "instead", "on", "once", "roll", "see", "subtable", "table", "tables", "the", "then", "to",
];
const REPEATS: [(&str, usize); 4] = [
    ("twice", 2),
    ("two times", 2),
    ("thrice", 3),
    ("three times", 3),
];

/// Gives the address of whatever has this title, in any file.
pub fn by_title(title: &str) -> String {
    format!("title {}", fold(title))
}

/// `words` is what the result says outside its links.
pub fn settle(mut links: Vec<RawLink>, words: &str) -> Vec<RawLink> {
    let Some(first) = links.first() else {
        return links;
    };
    let folded = fold(words);
    let repeat = REPEATS
        .iter()
        .find(|(phrase, _)| folded.contains(phrase) && links.len() == 1);
    let (rest, times) = repeat.map_or((folded.clone(), 1), |(phrase, times)| {
        (folded.replacen(phrase, "", 1), *times)
    });
    let mut rest = rest
        .split(|c: char| !c.is_alphanumeric() && c != '/')
        .filter(|word| !word.is_empty());
    if rest.all(|word| LEADS.contains(&word)) {
        if folded.contains("roll") {
            links.iter_mut().for_each(|link| link.kind = LinkKind::Roll);
        }
        return std::iter::repeat_n(links, times).flatten().collect();
    }
    let result = RawLink::result(first.column, words);
    for link in links.iter_mut().filter(|link| link.kind == LinkKind::Alone) {
        link.kind = LinkKind::Mention;
    }
    std::iter::once(result).chain(links).collect()
}
