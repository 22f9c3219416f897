//! The ways that books spell units, and the spellings that could mean more than one thing.

use crate::language::graph::Graph;
use crate::language::quantity::standard::STANDARD;

/// The ways that books write a unit in more than one word.
#[rustfmt::skip]
const PHRASES: [(&str, &str); 19] = [
    (" per ", "/"), (" / ", "/"),
    ("cu. ft", "cf"), ("cu ft", "cf"), ("cubic feet", "cf"), ("sq. ft", "sf"), ("sq ft", "sf"), ("square feet", "sf"),
    ("sq. m", "m2"), ("sq m", "m2"), ("square metres", "m2"), ("square meters", "m2"), ("cubic metres", "m3"), ("cubic meters", "m3"),
    ("cu. m", "m3"), ("cu m", "m3"), ("metric tonnes", "t"), ("metric tons", "t"), ("metric ton", "t"),
];

/// Other words for built-in units. Each may also end in `s`.
#[rustfmt::skip]
const SYNONYMS: [(&str, &[&str]); 25] = [
    ("kg", &["kg", "kilo", "kilogram", "kilogramme"]), ("g", &["gram", "gramme"]), ("lb", &["pound"]),
    ("oz", &["oz", "ounce"]), ("ton", &["tonnage"]), ("m", &["metre", "meter"]),
    ("km", &["km", "kilometre", "kilometer"]), ("cm", &["centimetre", "centimeter"]),
    ("mm", &["millimetre", "millimeter"]), ("yd", &["yd"]), ("s", &["sec"]), ("min", &["min"]), ("h", &["hr"]),
    ("week", &["wk"]), ("gal", &["gal"]), ("L", &["ltr"]), ("knot", &["kt"]), ("kph", &["kmh", "kmph"]),
    ("hp", &["horsepower", "bhp"]), ("W", &["watt"]), ("kW", &["kilowatt"]), ("MW", &["megawatt"]),
    ("J", &["joule"]), ("N", &["newton"]), ("cf", &["cuft"]),
];

/// Spellings that a game may well use for something else, each with what it is taken for.
#[rustfmt::skip]
const GUESSES: [(&[&str], &str); 9] = [
    (&["ton", "tons", "Ton", "Tons", "TONS", "tonnage", "Tonnage"],
     "2,000 lb. For 1,000 kg write `t`, and for a ton of the game's own add `unit ton`"),
    (&["gal", "gals", "gallon", "gallons", "Gallons"], "the US gallon"),
    (&["kt", "kts"], "knots, and not kilotonnes"),
    (&["pound", "pounds", "Pounds"], "a weight, and not money"),
    (&["hp"], "horsepower, and not hit points"),
    (&["J"], "joules"),
    (&["N"], "newtons"),
    (&["W"], "watts"),
    (&["g"], "grams, and not gravities"),
];

/// Says what each doubtful spelling in a text is taken for, unless the ruleset has settled it.
pub fn guesses(text: &str, graph: &Graph) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic()).filter_map(|word| {
        let (all, meaning) = GUESSES.iter().find(|(all, _)| all.contains(&word))?;
        let is_own = all
            .iter()
            .any(|spelling| graph.units.contains_key(*spelling));
        (!is_own).then(|| {
            format!(
                "\"{}\" is taken as {meaning}",
                if word.len() > 1 {
                    word.to_lowercase()
                } else {
                    word.to_owned()
                }
            )
        })
    })
}

/// Spells units as the language does, so `5 Kgs.` and `12 cu ft` become `5 kg` and `12 cf`.
pub fn respell(text: &str, graph: &Graph) -> String {
    let is_known = |word: &str| graph.unit(word).is_some();
    let is_abbreviation = |rest: &&str| rest.ends_with(char::is_alphabetic);
    let mut text = text
        .strip_suffix('.')
        .filter(is_abbreviation)
        .unwrap_or(text)
        .to_owned();
    let mut lower = text.to_ascii_lowercase();
    // Every phrase has a space that is not just after a number.
    let has_phrase = text
        .trim_start_matches(|c: char| !c.is_alphabetic())
        .contains(' ')
        || text.contains(" / ")
        || lower.contains(" per ");
    for (phrase, unit) in PHRASES.into_iter().filter(|_| has_phrase) {
        let is_whole = |at: &usize| {
            unit == "/"
                || !text[..*at].ends_with(char::is_alphabetic)
                    && !text[at + phrase.len()..].starts_with(char::is_alphabetic)
        };
        if let Some(at) = lower.find(phrase).filter(is_whole) {
            text.replace_range(at..at + phrase.len(), unit);
            lower = text.to_ascii_lowercase();
        }
    }
    let word = |piece| {
        let piece: &str = piece;
        let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
        // In a game, HP is more often hit points than horsepower.
        let standard = match word {
            "in" => Some("inch"),
            _ if word.len() < 2 || word == "HP" || is_known(word) => None,
            _ => built_in(word),
        };
        [standard.unwrap_or(word), &piece[word.len()..]]
    };
    text.split_inclusive(|c: char| !c.is_alphabetic())
        .flat_map(word)
        .collect()
}

fn built_in(word: &str) -> Option<&'static str> {
    // Only its case tells `mW` from `MW`.
    let is_alike = |name: &&str| {
        let is_prefixed = name.len() == 2 && name.starts_with(['m', 'M']) && *name != "mi";
        name.eq_ignore_ascii_case(word) && (!is_prefixed || name[..1] == word[..1] || word == "MM")
    };
    let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
    let has_it =
        |(_, words): &&(&str, &[&str])| words.iter().any(|it| it.eq_ignore_ascii_case(singular));
    let synonym = || SYNONYMS.iter().find(has_it).map(|(name, _)| *name);
    STANDARD.keys().copied().find(is_alike).or_else(synonym)
}
