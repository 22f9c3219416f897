//! The units of an import, which are built in, the ruleset's own, or new and to be declared.

use super::heading::ImportedHeading;
use super::names::is_name;
use super::spellings;
use crate::language::graph::Graph;
use crate::language::quantity::digits;
use crate::language::quantity::money::{is_currency, is_spelt_as_money};
use crate::language::quantity::unit::Unit;
use crate::language::source::Span;
use crate::language::syntax;
use crate::language::syntax::tree::{ExprKind, UnitSyntax};
use indexmap::{IndexMap, IndexSet};
use itertools::chain;
use rustc_hash::FxHashSet;

/// Words that follow a number or a heading without being its unit, such as the multiplier `k`.
#[rustfmt::skip]
const NOT_UNITS: [&str; 22] = [
    "d", "x", "k", "st", "nd", "rd", "th", "thousands", "millions",
    "max", "maximum", "minimum", "avg", "average", "approx", "each", "total", "base", "optional", "empty", "loaded", "up",
];

pub struct Units<'g> {
    /// The ruleset that the tables are for, or an empty one.
    pub graph: &'g Graph,
    /// For each new symbol, the name of its unit and whether it stands before the number.
    symbols: IndexMap<String, (String, bool)>,
    /// The new units that some heading names in brackets.
    pub announced: IndexSet<String>,
    /// The tables so far. As a column's type, a table's name would hide a unit's.
    pub tables: FxHashSet<String>,
}

/// Finds the currency's sign in a symbol such as `$` or `R$`.
fn symbol(name: &str) -> Option<char> {
    name.chars().find(|&c| is_currency(c))
}

/// Parses a text that is only a unit, as in a heading.
pub fn parse_unit(text: &str) -> Option<UnitSyntax> {
    let per = text.strip_prefix("1/");
    let mut unit =
        syntax::lone_number(&format!("1 {}", per.unwrap_or(text)), Span::default())?.unit?;
    unit.factors.first_mut()?.1 *= if per.is_some() { -1.0 } else { 1.0 };
    Some(*unit)
}

impl<'g> Units<'g> {
    pub fn new(graph: &'g Graph) -> Units<'g> {
        Units {
            graph,
            symbols: IndexMap::new(),
            announced: IndexSet::new(),
            tables: FxHashSet::default(),
        }
    }

    fn is_known(&self, name: &str) -> bool {
        self.graph.unit(name).is_some()
    }

    /// Tells whether a cell is a formula over the ruleset's values, as `export` writes for one that
    /// depends on the vehicle.
    pub fn is_formula(&self, cell: &str) -> bool {
        let Some(vehicle) = self.graph.parts.first().filter(|_| !cell.contains('#')) else {
            return false;
        };
        let is_own = |name: &str| {
            vehicle.values.contains_key(name)
                || vehicle.functions.contains_key(name)
                || self.graph.tables.iter().any(|table| *table.name == *name)
        };
        syntax::formula(cell, Span::default()).is_ok_and(|formula| {
            formula.any(&|kind| matches!(kind, ExprKind::Name(name) if is_own(&name.text)))
        })
    }

    /// Tells whether every word in `unit` is a known unit or money.
    pub fn is_familiar(&self, unit: &UnitSyntax) -> bool {
        unit.factors.iter().all(|(name, _)| {
            let name = &*name.text;
            self.is_known(name)
                || symbol(name).is_some()
                || self.is_money(name)
                || self.announced.contains(name)
        })
    }

    pub fn respell(&self, text: &str) -> String {
        spellings::respell(text, self.graph)
    }

    /// Tells whether a word can stand before a number as its unit, as `Cr` does in `Cr500`.
    /// Under a heading such as `Price` any short word can, and elsewhere it is more likely a code.
    pub fn is_prefix(&self, word: &str, heading: &ImportedHeading) -> bool {
        let is_headed = heading
            .hint
            .unit()
            .and_then(UnitSyntax::single_word)
            .is_some_and(|it| it.text == word);
        self.graph.units.contains_key(word)
            || symbol(word).is_some()
                && word.len() <= 8
                && !word.contains(['"', '\\', '{', '}', ' '])
            || !self.is_known(word)
                && (self.is_money(word)
                    || is_headed
                    || heading.is_price() && (2..=4).contains(&word.len()))
                && is_new_unit(word)
    }

    fn is_money(&self, word: &str) -> bool {
        is_spelt_as_money(word, None) || self.multiple(word).is_some()
    }

    /// Reads `MCr` as a million `Cr`.
    fn multiple<'w>(&self, word: &'w str) -> Option<(f64, &'w str)> {
        let (letter, base) = word.split_at_checked(1)?;
        let is_own = self.graph.units.get(base).is_some_and(Unit::is_money);
        let is_money = is_own
            || is_spelt_as_money(base, None)
            || self.symbols.contains_key(base) && is_name(base);
        magnitude(letter)
            .filter(|_| is_money && is_name(word))
            .map(|times| (times, base))
    }

    /// Finds the unit that ends a heading with no brackets, as in `Tons` or `Max Spaces`.
    pub fn ending(&self, heading: &str) -> Option<String> {
        // These are more often ordinary words.
        const DOUBTFUL: [&str; 12] = [
            "in", "min", "sec", "second", "hp", "day", "week", "hour", "foot", "degree", "cc",
            "rad",
        ];
        let mut words = heading.rsplit(' ');
        let (last, before) = (words.next()?, words.next().unwrap_or(""));
        let lower = last.to_lowercase();
        if last.len() < 2
            || DOUBTFUL.contains(&&*lower)
            || before.eq_ignore_ascii_case("per")
            || before.starts_with(char::is_numeric)
        {
            return None;
        }
        let own = self.graph.units.keys().map(|name| &**name);
        let same = |name: &&str| {
            name.to_lowercase() == lower || name.to_lowercase() == lower.clone() + "s"
        };
        let named = own
            .chain(self.announced.iter().map(String::as_str))
            .find(same);
        let spelt = named.map_or_else(|| self.respell(last), str::to_owned);
        let is_unit = named.is_some()
            || self.is_known(&spelt)
            || self.multiple(&spelt).is_some()
            || spelt == "Cr";
        is_unit.then_some(spelt)
    }

    /// Learns a plural that a heading has in brackets, so that `Spaces` alone is that unit too.
    pub fn announce(&mut self, heading: &str) {
        const MOST: usize = 100;
        let inner = heading
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once('('));
        if let Some((_, word)) = inner
            && word.ends_with('s')
            && self.announced.len() < MOST
            && !self.is_known(&self.respell(word))
            && is_new_unit(word)
            && !self
                .announced
                .iter()
                .any(|known| known.eq_ignore_ascii_case(word))
        {
            self.announced.insert(word.to_owned());
        }
    }

    /// Names each new symbol in `unit`. Under `Cost (nuyen)`, `¥` becomes the symbol of `nuyen`.
    pub fn name_symbols(
        &mut self,
        unit: &UnitSyntax,
        is_prefix: bool,
        heading: Option<&UnitSyntax>,
    ) {
        for (index, (name, _)) in unit.factors.iter().enumerate() {
            let written = &*name.text;
            if self.is_known(written) || self.symbols.contains_key(written) {
                continue;
            }
            let Some(sign) = symbol(written) else {
                if is_prefix && index == 0 {
                    // Where `MCr` stands before its number, so does `Cr`.
                    let base = self.multiple(written).map(|(_, base)| base);
                    for name in chain!([written], base) {
                        self.symbols
                            .entry(name.to_owned())
                            .or_insert((name.to_owned(), true));
                    }
                }
                continue;
            };
            let is_free = |name: &str| {
                !self.is_known(name) && self.symbols.values().all(|(taken, _)| taken != name)
            };
            let headed = heading
                .and_then(UnitSyntax::single_word)
                .map(|word| word.text.to_string())
                .filter(|word| is_new_unit(word));
            let usual = match sign {
                '$' => "dollar",
                '¢' => "cent",
                '£' => "sterling",
                '¥' => "yen",
                '€' => "euro",
                _ => "coin",
            };
            let numbered = (2..).map(|count| format!("{usual}_{count}"));
            let name = chain!(headed, [usual.to_owned()], numbered).find(|name| is_free(name));
            self.symbols
                .insert(written.to_owned(), (name.unwrap_or_default(), is_prefix));
        }
    }

    /// Resolves a unit, if it can be one, and adds to `new` the names that must be declared.
    pub fn read(&self, syntax: &UnitSyntax, new: &mut IndexSet<String>) -> Option<Unit> {
        let (mut product, mut own) = (Unit::PLAIN, Vec::new());
        for (name, power) in &syntax.factors {
            product = product.times(&self.named(&name.text, &mut own)?.raised(*power)?)?;
        }
        (!product.is_plain()).then(|| {
            new.extend(own);
            product
        })
    }

    fn named(&self, written: &str, new: &mut Vec<String>) -> Option<Unit> {
        if let Some(known) = self.graph.unit(written) {
            return Some(known.clone());
        }
        let name = self.symbols.get(written).map(|(name, _)| name.as_str());
        let name = name.or(Some(written).filter(|word| is_new_unit(word)))?;
        let unit = match self.multiple(name) {
            _ if self.tables.contains(name) => return None,
            Some((times, base)) => self.named(base, new)?.multiple(times, name, None),
            None => Unit::base(name, None),
        };
        new.push(name.to_owned());
        Some(unit)
    }

    /// Says what a new unit is taken for, unless it is plainly money.
    pub fn introduce(&self, name: &str) -> Option<String> {
        let is_symbol = |(own, _): &(String, bool)| own == name;
        match self.multiple(name) {
            Some((times, base)) => Some(format!(
                "\"{name}\" is taken as {} {base}",
                digits::full(times)
            )),
            None if self.is_money(name) || self.symbols.values().any(is_symbol) => None,
            None => Some(format!(
                "\"{name}\" is declared as a new unit, which converts to no other"
            )),
        }
    }

    /// Declares the new units of these names, one to a line.
    pub fn declarations(&self, names: &IndexSet<String>) -> String {
        let declaration = |name: &String| {
            let symbol = match self.symbols.iter().find(|(_, (own, _))| own == name) {
                Some((symbol, (_, true))) => format!(" \"{symbol}\" prefix"),
                Some((symbol, _)) => format!(" \"{symbol}\""),
                None => String::new(),
            };
            let amount =
                |(times, base)| format!(" = {} {base}", digits::full(times).replace(',', "_"));
            format!(
                "unit {name}{symbol}{}\n",
                self.multiple(name).map(amount).unwrap_or_default()
            )
        };
        names.iter().map(declaration).collect()
    }
}

/// Reads the letter for thousands, millions or billions of some money.
pub fn magnitude(letter: &str) -> Option<f64> {
    match letter {
        "k" | "K" => Some(1e3),
        "M" => Some(1e6),
        "G" | "B" | "bn" => Some(1e9),
        _ => None,
    }
}

fn is_new_unit(word: &str) -> bool {
    let lower = word.to_lowercase();
    is_name(word)
        && word.chars().all(|c| c.is_alphabetic() || c == '_')
        && word != "M"
        && !NOT_UNITS.contains(&lower.as_str())
        && !syntax::keywords::TYPES.contains(&lower.as_str())
}
