//! Puts what the rules write for the program into the words of a rulebook.

use crate::language::source::words::label;
use itertools::Itertools;

/// A blank `##` line ends a paragraph.
pub fn paragraphs(doc: Option<&str>) -> Vec<String> {
    let paragraphs = doc.into_iter().flat_map(|doc| doc.split("\n\n"));
    let paragraphs = paragraphs.map(str::trim).filter(|text| !text.is_empty());
    paragraphs.map(str::to_owned).collect()
}

/// Turns `ArmorWeights` into `Armor weights`, and leaves initials as they are.
pub fn table_title(name: &str) -> String {
    let mut spaced = String::new();
    let padded = format!(" {name} ");
    for (before, letter, after) in padded.chars().tuple_windows() {
        let starts_word = letter.is_uppercase()
            && (before.is_lowercase() || before.is_uppercase() && after.is_lowercase());
        spaced.extend(starts_word.then_some('_'));
        if starts_word && after.is_lowercase() {
            spaced.extend(letter.to_lowercase());
        } else {
            spaced.push(letter);
        }
    }
    label(&spaced)
}

/// Turns `2_500 * hull.seat_count` into `2,500 × hull seat count`. What is in quotes stays as it is.
pub fn formula(written: &str) -> String {
    let word = |word: &str| {
        if word.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            word.replace(['_', '.'], " ")
        } else {
            word.replace('_', ",")
        }
    };
    let piece = |(index, piece): (usize, &str)| {
        if index % 2 == 1 {
            return piece.to_owned();
        }
        let words = piece.split_inclusive(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
        words.map(word).collect::<String>().replace('*', "×")
    };
    written.split('"').enumerate().map(piece).join("\"")
}
