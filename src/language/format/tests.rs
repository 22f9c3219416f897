//! Tests the formatter on a formatted file whose spacing has been disturbed at random.

use super::format;
use crate::language::source::FileId;
use crate::language::syntax::ParsedFile;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const TIDY: &str = include_str!("../../../tests/tables/tidy.rules");

/// Prints the syntax tree without its spans.
fn meaning(text: &str) -> Option<String> {
    let file = ParsedFile::parse(FileId::default(), text);
    let tree = format!("{:?}", file.declarations);
    let pieces = tree
        .split("Span { file: FileId(0),")
        .map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest));
    file.problems.is_empty().then(|| pieces.collect())
}

/// Keeps only the characters that the formatter may not add or remove.
fn marks(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '|' | '-'))
        .collect()
}

/// Makes each edit that leaves the text able to parse, whether or not it means the same.
fn disturbed(text: &str, edits: &[(prop::sample::Index, &str)]) -> String {
    let mut text = text.to_owned();
    for (place, new) in edits {
        let places: Vec<(usize, char)> = text
            .char_indices()
            .filter(|(_, c)| c.is_ascii() && !c.is_alphanumeric())
            .collect();
        let (at, old) = *place.get(&places);
        let mut edited = text.clone();
        edited.replace_range(at..at + usize::from(old == ' ' || new.is_empty()), new);
        if ParsedFile::parse(FileId::default(), &edited)
            .problems
            .is_empty()
        {
            text = edited;
        }
    }
    text
}

#[test]
fn a_tidy_file_is_left_as_it_is() {
    assert_eq!(format(TIDY).as_deref(), Some(TIDY));
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn meaning_comments_and_line_breaks_are_kept_and_a_second_pass_changes_nothing(
        paragraph in prop::sample::select(TIDY.split("\n\n").collect::<Vec<_>>()),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&[
            "", "", "", " ", "   ", "\t", "\u{a0}", "\n", "\n\n", "\n ", "\n     ", "\n\t\t",
            " # a  remark\n    ", "\n#own  line\n      ", "\n   ## a  doc\n",
        ][..])), 1..16)
    ) {
        let messy = disturbed(paragraph, &edits);
        let tidy = format(&messy);
        prop_assert!(tidy.is_some(), "refused:\n{messy}");
        let tidy = tidy.unwrap_or_default();
        prop_assert!(meaning(&tidy) == meaning(&messy), "changed:\n{messy}\nto:\n{tidy}");
        prop_assert_eq!(marks(&tidy).replace(':', ""), marks(&messy).replace(':', ""));
        for comment in ["# a  remark", "#own  line", "## a  doc"] {
            prop_assert!(tidy.matches(comment).count() >= messy.matches(comment).count());
        }
        prop_assert!(tidy.lines().count() >= messy.trim().lines().count());
        prop_assert_eq!(format(&tidy), Some(tidy));
    }
}
