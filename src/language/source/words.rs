//! Matches, lists and safely shows the words that users write.

use ecow::EcoString;
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Normalises a name for matching, so that case, spacing and typography make no difference.
pub fn fold(name: &str) -> String {
    let mut spaced = single_spaced(name);
    if spaced.is_ascii() {
        spaced.make_ascii_lowercase();
        return spaced;
    }
    let plain = |c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        c if is_dash(c) => '-',
        c => c,
    };
    spaced.to_lowercase().nfc().map(plain).collect()
}

/// Gives what a text is sorted by, in which case and accents make no difference.
pub fn alphabetical(text: &str) -> EcoString {
    let folded = fold(text);
    if folded.is_ascii() {
        return folded.into();
    }
    folded.nfd().filter(|&c| !is_combining_mark(c)).collect()
}

/// Puts text on one line, with one space between words.
pub fn single_spaced(text: &str) -> String {
    let is_plain = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_graphic);
    if text.as_bytes().split(|&byte| byte == b' ').all(is_plain) {
        return text.to_owned();
    }
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        spaced.extend([if spaced.is_empty() { "" } else { " " }, word]);
    }
    spaced
}

/// Composes accents, so that a name has one spelling however an editor stored it.
pub fn compose(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(name.nfc().collect())
    }
}

/// Hashes text by FNV-1a. Seeds and exported ids depend on it, so it may never change.
pub fn fingerprint(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐'..='―' | '−')
}

/// Tells whether a terminal would obey this character instead of showing it.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes text safe to show on one line of a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return Cow::Borrowed(text);
    }
    let visible = |c| match c {
        '\n' | '\t' => ' ',
        c if is_control(c) => '\u{fffd}',
        c => c,
    };
    Cow::Owned(text.chars().map(visible).collect())
}

/// Keeps at most `most` characters, and writes `…` for the rest.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// Quotes a user's text for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clip(text, 60))
}

/// Joins items as in `a, b and c`, and only counts those after the twelfth.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>, joiner: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items
        .by_ref()
        .take(12)
        .map(|item| item.as_ref().to_owned())
        .collect();
    let more = items.count();
    if more > 0 {
        shown.push(format!("{more} more"));
    }
    match shown.split_last() {
        None => "nothing".to_owned(),
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {joiner} {last}", rest.join(", ")),
    }
}

/// Writes a count with its noun, as in `1 row` or `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Turns `total_mass` into a sheet's `Total mass`.
/// Two consonants, as in `armor_dr`, can only be initials.
pub fn label(name: &str) -> String {
    let is_consonant = |c: char| c.is_ascii_lowercase() && !"aeiouy".contains(c);
    let word = |word: &str| {
        if word.len() == 2 && word.chars().all(is_consonant) {
            word.to_uppercase()
        } else {
            word.to_owned()
        }
    };
    let spaced = name.split('_').map(word).collect::<Vec<_>>().join(" ");
    let mut letters = spaced.trim().chars();
    letters
        .next()
        .map(|first| first.to_uppercase().chain(letters).collect())
        .unwrap_or_default()
}

/// Labels a name such as `SolarPanel`, whose capitals start its words.
pub fn part_label(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let starts_word = at > 0 && letter.is_uppercase() && letters[at - 1].is_lowercase();
        if starts_word {
            spaced.push('_');
        }
        if starts_word && letters.get(at + 1).is_some_and(|next| next.is_lowercase()) {
            spaced.extend(letter.to_lowercase());
        } else {
            spaced.push(letter);
        }
    }
    label(&spaced)
}

/// Leaves out the sentences that name a flag or a command, for a reader who has no terminal.
pub fn without_commands(text: &str) -> Option<String> {
    let is_flag = |word: &str| {
        let name = word.trim_start_matches('`').strip_prefix("--");
        name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_lowercase()))
    };
    let is_plain = |it: &&str| !it.contains("`wainwright ") && !it.split(' ').any(is_flag);
    let kept: String = text.split_inclusive(". ").filter(is_plain).collect();
    let kept = kept.trim_end();
    (!kept.is_empty()).then(|| kept.to_owned())
}

/// Finds the candidate that `wrong` is most likely a misspelling of.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The work is bounded, so that a flood of mistakes in a huge ruleset is still answered quickly.
    const MOST_CANDIDATES: usize = 2_000;
    const LONGEST: usize = 100;
    let plain = |name: &str| fold(name).replace(['_', '-'], " ");
    if wrong.len() > LONGEST {
        return None;
    }
    let wrong = plain(wrong);
    let length = wrong.chars().count();
    let edits = |candidate: &str| {
        let candidate = plain(candidate);
        let allowed = if length < 3 {
            0
        } else {
            length.div_ceil(3).min(3)
        };
        let close = candidate.chars().count().abs_diff(length) <= allowed;
        let distance = close.then(|| strsim::osa_distance(&wrong, &candidate));
        let shares = length >= 4
            && (candidate.contains(&wrong)
                || candidate.len() >= 3 && wrong.starts_with(&candidate));
        distance
            .filter(|&d| d <= allowed)
            .or(shares.then_some(allowed + 1))
    };
    let candidates = candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|c| c.len() <= LONGEST);
    candidates
        .filter_map(|c| Some((edits(c)?, c)))
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, c)| c)
}

/// Tells whether this is a usual name for a spreadsheet's row of totals.
pub fn names_totals(text: &str) -> bool {
    matches!(
        fold(text).trim_end_matches(':'),
        "total" | "totals" | "grand total" | "sum"
    )
}

/// Reads a yes/no written as a word.
pub fn yes_or_no(text: &str) -> Option<bool> {
    match fold(text).as_str() {
        "yes" | "true" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_match_whatever_their_typography() {
        assert_eq!(fold(" Ref’s\u{a0} Own–Table "), "ref's own-table");
        assert_eq!(fold("Cafe\u{301}"), fold("CAFÉ"));
    }

    #[test]
    fn labels_read_as_words() {
        assert_eq!(
            ["total_mass", "tl", "armor_dr", "by_sea"].map(label),
            ["Total mass", "TL", "Armor DR", "By sea"]
        );
    }

    #[test]
    fn near_names_are_slips_not_strangers() {
        assert_eq!(nearest("chasis", ["cost", "chassis"]), Some("chassis"));
        assert_eq!(
            nearest("armor", ["armor_points", "body"]),
            Some("armor_points")
        );
        assert_eq!(nearest("speed", ["cost", "chassis"]), None);
    }
}
