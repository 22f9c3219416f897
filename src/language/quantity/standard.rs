//! The built-in units.

use super::unit::{Symbol, Unit};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::LazyLock;

type StandardUnit = (&'static str, f64, &'static [(&'static str, f64)]);

pub(super) const BASE: [&str; 4] = ["kg", "m", "s", "rad"];

/// Each unit is a multiple of units that are defined above it, by the international definitions.
#[rustfmt::skip]
const DERIVED: &[StandardUnit] = &[
    ("g", 0.001, &[("kg", 1.0)]), ("t", 1000.0, &[("kg", 1.0)]), ("tonne", 1000.0, &[("kg", 1.0)]),
    ("lb", 0.453_592_37, &[("kg", 1.0)]), ("oz", 0.0625, &[("lb", 1.0)]), ("ton", 2000.0, &[("lb", 1.0)]),
    ("mm", 0.001, &[("m", 1.0)]), ("cm", 0.01, &[("m", 1.0)]), ("km", 1000.0, &[("m", 1.0)]),
    ("inch", 0.0254, &[("m", 1.0)]), ("ft", 0.3048, &[("m", 1.0)]), ("yd", 0.9144, &[("m", 1.0)]),
    ("mi", 1609.344, &[("m", 1.0)]), ("nmi", 1852.0, &[("m", 1.0)]),
    ("min", 60.0, &[("s", 1.0)]), ("h", 3600.0, &[("s", 1.0)]), ("day", 24.0, &[("h", 1.0)]),
    ("week", 7.0, &[("day", 1.0)]),
    ("m2", 1.0, &[("m", 2.0)]), ("cm2", 1.0, &[("cm", 2.0)]), ("km2", 1.0, &[("km", 2.0)]), ("sf", 1.0, &[("ft", 2.0)]),
    ("m3", 1.0, &[("m", 3.0)]), ("cc", 1.0, &[("cm", 3.0)]), ("cf", 1.0, &[("ft", 3.0)]),
    ("L", 0.001, &[("m", 3.0)]), ("mL", 0.001, &[("L", 1.0)]), ("gal", 231.0, &[("inch", 3.0)]),
    ("kph", 1.0, &[("km", 1.0), ("h", -1.0)]), ("mph", 1.0, &[("mi", 1.0), ("h", -1.0)]),
    ("knot", 1.0, &[("nmi", 1.0), ("h", -1.0)]),
    ("gph", 1.0, &[("gal", 1.0), ("h", -1.0)]), ("mpg", 1.0, &[("mi", 1.0), ("gal", -1.0)]),
    ("N", 1.0, &[("kg", 1.0), ("m", 1.0), ("s", -2.0)]), ("kN", 1000.0, &[("N", 1.0)]),
    ("lbf", 9.806_65, &[("lb", 1.0), ("m", 1.0), ("s", -2.0)]),
    ("J", 1.0, &[("N", 1.0), ("m", 1.0)]), ("kJ", 1e3, &[("J", 1.0)]), ("MJ", 1e6, &[("J", 1.0)]), ("GJ", 1e9, &[("J", 1.0)]),
    ("W", 1.0, &[("J", 1.0), ("s", -1.0)]), ("kW", 1e3, &[("W", 1.0)]), ("MW", 1e6, &[("W", 1.0)]), ("GW", 1e9, &[("W", 1.0)]),
    ("hp", 550.0, &[("ft", 1.0), ("lbf", 1.0), ("s", -1.0)]),
    ("Wh", 1.0, &[("W", 1.0), ("h", 1.0)]), ("kWh", 1.0, &[("kW", 1.0), ("h", 1.0)]),
    ("Pa", 1.0, &[("N", 1.0), ("m", -2.0)]), ("kPa", 1e3, &[("Pa", 1.0)]), ("psi", 1.0, &[("lbf", 1.0), ("inch", -2.0)]),
    ("deg", std::f64::consts::PI / 180.0, &[("rad", 1.0)]),
];

/// The other spellings of the built-in units.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &[&str])] = &[
    ("lb", &["lbs"]), ("ton", &["tons"]), ("tonne", &["tonnes"]), ("inch", &["inches"]), ("ft", &["foot", "feet"]),
    ("yd", &["yard", "yards"]), ("mi", &["mile", "miles"]), ("s", &["sec", "second", "seconds"]),
    ("min", &["minute", "minutes"]), ("h", &["hr", "hour", "hours"]), ("day", &["days"]), ("week", &["weeks"]),
    ("L", &["l", "litre", "litres", "liter", "liters"]), ("mL", &["ml"]), ("gal", &["gallon", "gallons"]),
    ("knot", &["knots"]), ("deg", &["°", "degree", "degrees"]),
];

pub static STANDARD: LazyLock<IndexMap<&'static str, Unit, FxBuildHasher>> = LazyLock::new(|| {
    let mut units = IndexMap::from_iter(BASE.map(|name| (name, Unit::base(name, None))));
    for &(name, amount, factors) in DERIVED {
        let product = factors
            .iter()
            .try_fold(Unit::PLAIN, |product, (name, power)| {
                product.times(&units[name].raised(*power)?)
            });
        let symbol = (name == "deg").then(|| Symbol {
            text: "°".into(),
            prefix: false,
        });
        units.extend(product.map(|product| (name, product.multiple(amount, name, symbol))));
    }
    for &(name, spellings) in SPELLINGS {
        let unit = units[name].clone();
        units.extend(spellings.iter().map(|&spelling| (spelling, unit.clone())));
    }
    units
});

/// Finds the built-in unit that `spelling` is another way to write.
pub fn spelled_as(spelling: &str) -> Option<&'static str> {
    SPELLINGS
        .iter()
        .find(|(_, spellings)| spellings.contains(&spelling))
        .map(|(name, _)| *name)
}

/// Lists the units that a built-in one is made of, if its name is only short for them.
pub fn abbreviated(name: &str) -> &'static [(&'static str, f64)] {
    const SHORT_FORMS: [&str; 15] = [
        "m2", "cm2", "km2", "sf", "m3", "cc", "cf", "kph", "mph", "knot", "gph", "mpg", "Wh",
        "kWh", "psi",
    ];
    let found = DERIVED.iter().find(|unit| unit.0 == name);
    found
        .filter(|_| SHORT_FORMS.contains(&name))
        .map_or(&[], |unit| unit.2)
}

/// Lists the units in which a built-in one is usually reckoned, as `week` is in `day`.
pub fn reckoned_in(name: &str) -> impl Iterator<Item = &'static str> {
    #[rustfmt::skip]
    const RECKONINGS: [(&str, &str); 13] = [
        ("t", "tonne"), ("tonne", "t"), ("oz", "lb"), ("ton", "lb"), ("lbf", "lb"), ("yd", "ft"),
        ("day", "h"), ("week", "day"), ("h", "min"), ("mL", "L"), ("kN", "N"), ("kW", "W"), ("kJ", "J"),
    ];
    let own = RECKONINGS
        .into_iter()
        .filter(move |(unit, _)| *unit == name);
    own.map(|(_, other)| other)
}

/// Says what a unit measures, as in "a time", if there is an everyday word for it.
pub fn kind_of(unit: &Unit) -> Option<&'static str> {
    const KINDS: [(&str, &str); 11] = [
        ("kg", "a weight"),
        ("m", "a length"),
        ("m2", "an area"),
        ("m3", "a volume"),
        ("s", "a time"),
        ("kph", "a speed"),
        ("N", "a force"),
        ("Pa", "a pressure"),
        ("J", "an energy"),
        ("W", "a power"),
        ("rad", "an angle"),
    ];
    let is_like = |(name, _): &(&str, _)| STANDARD[name].measures_same(unit);
    KINDS.into_iter().find(is_like).map(|(_, kind)| kind)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::quantity::digits::to_significant;

    #[test]
    fn conversions_match_the_published_factors() {
        let factor = |from: &str, to: &str| {
            STANDARD[from]
                .factor_to(&STANDARD[to])
                .map(|f| to_significant(f, 7))
        };
        assert_eq!(factor("ton", "lb"), Some(2000.0));
        assert_eq!(factor("gal", "L"), Some(3.785412));
        assert_eq!(factor("cf", "L"), Some(28.31685));
        assert_eq!(factor("hp", "W"), Some(745.6999));
        assert_eq!(factor("psi", "kPa"), Some(6.894757));
        assert_eq!(factor("mph", "kph"), Some(1.609344));
        assert_eq!(factor("lb", "L"), None);
    }
}
