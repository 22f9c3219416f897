//! The language's own words. The tests below keep the grammars in step with these lists.

use BlockKind::*;

/// The words that join a formula, which therefore can't be names.
pub const RESERVED: [&str; 24] = [
    "and", "else", "false", "for", "from", "greatest", "if", "in", "is", "least", "no", "not",
    "of", "or", "previous", "roll", "then", "times", "to", "true", "when", "where", "with", "yes",
];

/// The types that need no declaration.
pub const TYPES: [&str; 7] = [
    "number", "whole", "percent", "text", "dice", "yes/no", "design",
];

/// The phrases that make a type out of what follows them.
pub const TYPE_PREFIXES: [&str; 3] = ["list of", "one of", "design of"];

/// The styles of `show` that are words.
pub const STYLES: [&str; 5] = ["signed", "fraction", "plain", "total", "boxes"];

/// What a declaration stands directly inside.
#[derive(Clone, Copy, PartialEq)]
pub enum BlockKind {
    File,
    Part,
    HouseRule,
    Extension,
    Example,
}

const BESIDE_VALUES: &[BlockKind] = &[File, Part, HouseRule, Extension];

/// Each phrase that opens a declaration, and the blocks in which it does.
const OPENERS: [(&str, &[BlockKind]); 29] = [
    ("ruleset", &[File]),
    ("extends", &[File]),
    ("source", &[File]),
    ("licence", &[File]),
    ("include", &[File]),
    ("unit", &[File, HouseRule]),
    ("table", &[File, HouseRule]),
    ("part", BESIDE_VALUES),
    ("input", BESIDE_VALUES),
    ("function", BESIDE_VALUES),
    ("error", BESIDE_VALUES),
    ("violation", BESIDE_VALUES),
    ("warning", BESIDE_VALUES),
    ("note", BESIDE_VALUES),
    ("sheet", BESIDE_VALUES),
    ("show", BESIDE_VALUES),
    ("summary", &[File, HouseRule]),
    ("example", &[File, HouseRule]),
    ("house rule", &[File]),
    ("needs", &[HouseRule]),
    ("after", &[HouseRule]),
    ("excludes", &[HouseRule]),
    ("change", &[HouseRule, Extension]),
    ("add to", &[HouseRule]),
    ("remove", &[HouseRule, Extension]),
    ("extend", &[HouseRule]),
    ("given", &[Example]),
    ("expect", &[Example]),
    ("with", &[File, Example]),
];

pub fn is_reserved(word: &str) -> bool {
    RESERVED.contains(&word)
}

pub fn openers_in(block: BlockKind) -> impl Iterator<Item = &'static str> {
    OPENERS
        .into_iter()
        .filter(move |(_, blocks)| blocks.contains(&block))
        .map(|(phrase, _)| phrase)
}

/// Lists the first words that show what a declaration is. `add` shows nothing without its `to`, and
/// `with` may continue a formula.
pub fn starters() -> impl Iterator<Item = &'static str> {
    let first_words = OPENERS
        .into_iter()
        .filter_map(|(phrase, _)| phrase.split(' ').next());
    first_words.filter(|word| !matches!(*word, "add" | "with"))
}

pub fn is_starter(word: &str) -> bool {
    starters().any(|starter| starter == word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    type Words = BTreeSet<&'static str>;

    const PEST: &str = include_str!("../../../grammar/wainwright.pest");
    const TEXTMATE: &str = include_str!("../../../grammar/vscode/wainwright.tmLanguage.json");

    /// The words that mean something only at one place in a declaration, which no Rust code lists.
    const CONTEXTUAL: &str = "about as at by design different interpolate license list one over prefix \
        printed starting under up whole";

    fn words(text: &'static str) -> Words {
        text.split(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| word.len() > 1)
            .collect()
    }

    fn after(text: &'static str, start: &str, end: &str) -> &'static str {
        text.split_once(start).unwrap().1.split_once(end).unwrap().0
    }

    fn all_keywords() -> Words {
        let openers = OPENERS.into_iter().flat_map(|(phrase, _)| words(phrase));
        openers.chain(RESERVED).chain(words(CONTEXTUAL)).collect()
    }

    #[test]
    fn the_grammar_has_just_these_keywords() {
        assert_eq!(
            words(after(PEST, "\nreserved = @{", "~")),
            Words::from(RESERVED)
        );
        let rules = PEST.lines().filter(|line| !line.starts_with("//"));
        let literals = rules.flat_map(|line| line.split('"').skip(1).step_by(2));
        let literals =
            literals.filter(|text| text.len() > 1 && text.chars().all(|c| c.is_ascii_lowercase()));
        assert_eq!(literals.collect::<Words>(), all_keywords());
    }

    #[test]
    fn vs_code_highlights_every_keyword() {
        let patterns = TEXTMATE
            .lines()
            .filter(|line| line.contains("\"match\"") || line.contains("\"begin\""));
        let patterns = String::from_iter(patterns)
            .replace("licen[cs]e", "licence|license")
            .replace("\\\\b", " ");
        let highlighted = words(patterns.leak());
        assert_eq!(
            Vec::from_iter(all_keywords().difference(&highlighted)),
            [] as [&&str; 0]
        );

        // A unit's name is any word that can't continue the formula or the declaration.
        let joiners = &Words::from(RESERVED) - &words("yes no true false previous");
        let not_units: Vec<&str> = TEXTMATE
            .split("(?!(?:")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .collect();
        assert!(!not_units.is_empty());
        for listed in not_units {
            assert_eq!(
                words(listed),
                &joiners | &words("up under over starting different")
            );
        }
    }

    #[test]
    fn the_workbench_and_the_manual_list_the_same_words() {
        let painted = after(
            include_str!("../../faces/workbench/assets/editor/highlight.js"),
            "const OPENERS =",
            ";",
        );
        let openers: Words = OPENERS
            .into_iter()
            .flat_map(|(phrase, _)| words(phrase))
            .collect();
        assert_eq!(words(painted), &openers - &words("source licence with"));
        let reserved = after(
            include_str!("../../../docs/language.md"),
            "These words can't be names: `",
            "`",
        );
        assert_eq!(words(reserved), Words::from(RESERVED));
    }
}
