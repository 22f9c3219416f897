//! Units, as products of named ones. A number is always held in its own unit, so `lb + lb` is
//! exact, and the checker inserts a conversion only where two units meet.

use super::arithmetic::{same, whole};
use super::money::is_spelt_as_money;
use super::standard::BASE;
use ecow::EcoString;
use itertools::Itertools;
use std::sync::Arc;

/// A power is stored as a multiple of 1/2520, so every root up to the tenth is exact.
const ONE: i32 = 2520;
const HIGHEST_POWER: i32 = 100 * ONE;
const MOST_FACTORS: usize = 32;

/// The base units that something is measured in, sorted by name, with their powers.
type Dimension = Vec<(EcoString, i32)>;

#[derive(Debug)]
pub struct NamedUnit {
    pub name: EcoString,
    pub symbol: Option<Symbol>,
    is_money: bool,
    /// The unit's size in its base units.
    scale: f64,
    dimension: Dimension,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub text: EcoString,
    pub prefix: bool,
}

/// A product of named units. The default is the unit of a plain number.
#[derive(Clone, Debug, Default)]
pub struct Unit(Option<Arc<Product>>);

#[derive(Debug)]
struct Product {
    factors: Vec<(Arc<NamedUnit>, i32)>,
    scale: f64,
    dimension: Dimension,
}

impl Unit {
    pub const PLAIN: Unit = Unit(None);

    /// Makes the unit of a new dimension.
    pub fn base(name: &str, symbol: Option<Symbol>) -> Unit {
        let name: EcoString = name.into();
        let named = NamedUnit {
            dimension: vec![(name.clone(), ONE)],
            is_money: is_spelt_as_money(&name, symbol.as_ref()),
            name,
            symbol,
            scale: 1.0,
        };
        Unit::of(vec![(Arc::new(named), ONE)])
    }

    /// Makes a unit that is `amount` of this one.
    pub fn multiple(&self, amount: f64, name: &str, symbol: Option<Symbol>) -> Unit {
        let is_physical = match self.dimension() {
            [(base, ONE)] => BASE.contains(&&**base),
            _ => true,
        };
        let named = NamedUnit {
            is_money: self.is_money() || !is_physical && is_spelt_as_money(name, symbol.as_ref()),
            name: name.into(),
            symbol,
            scale: amount * self.scale(),
            dimension: self.dimension().to_vec(),
        };
        Unit::of(vec![(Arc::new(named), ONE)])
    }

    fn of(mut factors: Vec<(Arc<NamedUnit>, i32)>) -> Unit {
        factors.retain(|(_, power)| *power != 0);
        let (mut scale, mut dimension) = (1.0, Dimension::new());
        for (named, power) in &factors {
            let size = if power.abs() == ONE {
                named.scale
            } else {
                libm::pow(named.scale, f64::from(power.abs()) / f64::from(ONE))
            };
            scale = if *power > 0 {
                scale * size
            } else {
                scale / size
            };
            for (base, inner) in &named.dimension {
                let power = (f64::from(*inner) * f64::from(*power) / f64::from(ONE)).round() as i32;
                match dimension.binary_search_by(|(known, _)| known.cmp(base)) {
                    Ok(at) => dimension[at].1 = dimension[at].1.saturating_add(power),
                    Err(at) => dimension.insert(at, (base.clone(), power)),
                }
            }
        }
        dimension.retain(|(_, power)| *power != 0);
        Unit((!factors.is_empty()).then(|| {
            Arc::new(Product {
                factors,
                scale,
                dimension,
            })
        }))
    }

    fn factors(&self) -> &[(Arc<NamedUnit>, i32)] {
        self.0.as_ref().map_or(&[], |product| &product.factors)
    }

    fn dimension(&self) -> &[(EcoString, i32)] {
        self.0.as_ref().map_or(&[], |product| &product.dimension)
    }

    fn scale(&self) -> f64 {
        self.0.as_ref().map_or(1.0, |product| product.scale)
    }

    pub fn is_plain(&self) -> bool {
        self.0.is_none()
    }

    /// Whether it is only "per" something, as `1/h` is.
    pub fn is_reciprocal(&self) -> bool {
        !self.is_plain() && self.factors().iter().all(|(_, power)| *power < 0)
    }

    /// Two units have the same address only if one is a copy of the other, and so is spelt the same.
    pub fn address(&self) -> usize {
        self.0
            .as_ref()
            .map_or(0, |product| Arc::as_ptr(product).addr())
    }

    /// Lists the names of the units that it is written in, and of the base units behind them.
    pub fn names(&self) -> impl Iterator<Item = &EcoString> {
        let written = self.factors().iter().map(|(named, _)| &named.name);
        written.chain(self.dimension().iter().map(|(base, _)| base))
    }

    /// Writes it in the units that `own` has of the same names and kinds, which may differ in size.
    pub fn respelt<'u>(&self, own: impl Fn(&str) -> Option<&'u Unit>) -> Option<Unit> {
        self.factors()
            .iter()
            .try_fold(Unit::PLAIN, |product, (named, power)| {
                let theirs = Unit::of(vec![(named.clone(), ONE)]);
                let unit = own(&named.name).filter(|own| own.measures_same(&theirs));
                product.times(
                    &unit
                        .unwrap_or(&theirs)
                        .raised(f64::from(*power) / f64::from(ONE))?,
                )
            })
    }

    pub fn is_compound(&self) -> bool {
        self.factors().len() > 1
    }

    /// Tells whether this is an amount of money, or a price such as `$/lb`.
    pub fn is_money(&self) -> bool {
        let above = self.factors().iter().filter(|(_, power)| *power > 0);
        matches!(above.exactly_one(), Ok((named, ONE)) if named.is_money)
    }

    pub fn measures_same(&self, other: &Unit) -> bool {
        self.dimension() == other.dimension()
    }

    /// Returns the factor that converts this unit to `other`, if they have the same dimension.
    pub fn factor_to(&self, other: &Unit) -> Option<f64> {
        let factor = self.scale() / other.scale();
        self.measures_same(other)
            .then(|| whole(factor).unwrap_or(factor))
    }

    pub fn equals(&self, other: &Unit) -> bool {
        self.measures_same(other) && same(self.scale(), other.scale())
    }

    /// Multiplies the units as written. Returns `None` if the product is outside the limits.
    pub fn times(&self, other: &Unit) -> Option<Unit> {
        self.merged(other, Arc::ptr_eq)
    }

    /// Multiplies and merges like units, so `km/L * gal` is `km`. Returns the number's factor too.
    pub fn times_simplified(&self, other: &Unit) -> Option<(Unit, f64)> {
        if self.is_plain() || other.is_plain() {
            return Some((if self.is_plain() { other } else { self }.clone(), 1.0));
        }
        let merged = self.merged(other, |a, b| a.dimension == b.dimension)?;
        let simple = if merged.dimension().is_empty() {
            Unit::PLAIN
        } else {
            merged
        };
        let factor = self.times(other)?.factor_to(&simple)?;
        Some((simple, factor))
    }

    fn merged(
        &self,
        other: &Unit,
        alike: impl Fn(&Arc<NamedUnit>, &Arc<NamedUnit>) -> bool,
    ) -> Option<Unit> {
        let mut factors = self.factors().to_vec();
        for (named, power) in other.factors() {
            match factors.iter_mut().find(|(known, _)| alike(known, named)) {
                Some((_, known)) => *known += power,
                None => factors.push((named.clone(), *power)),
            }
        }
        Unit::of(factors).sensible()
    }

    pub fn raised(&self, exponent: f64) -> Option<Unit> {
        let raise = |(named, power): &(Arc<NamedUnit>, i32)| {
            let power = whole(f64::from(*power) * exponent)
                .filter(|power| power.abs() <= HIGHEST_POWER.into())?;
            Some((named.clone(), power as i32))
        };
        Unit::of(self.factors().iter().map(raise).collect::<Option<_>>()?).sensible()
    }

    pub fn sensible(self) -> Option<Unit> {
        let is_modest = |power: i32| power.unsigned_abs() <= HIGHEST_POWER as u32;
        let modest = self.factors().iter().all(|f| is_modest(f.1))
            && self.dimension().iter().all(|d| is_modest(d.1));
        let few = self.factors().len().max(self.dimension().len()) <= MOST_FACTORS;
        (modest && few && (1e-100..1e100).contains(&self.scale())).then_some(self)
    }

    /// Spells the unit as a formula does, as in `nuyen/kg`. A plain number's name is empty.
    pub fn name(&self) -> String {
        self.spelled(|named| &named.name)
    }

    /// Returns what a sheet writes before and after the digits, such as `$` and `/lb`.
    pub fn affixes(&self) -> (String, String) {
        let spelled = self.spelled(|named| match &named.symbol {
            Some(symbol) => &symbol.text,
            None => &named.name,
        });
        let leading = self.factors().iter().find(|(_, power)| *power > 0);
        let leading = leading.filter(|(_, power)| *power == ONE);
        let after = match leading.and_then(|(named, _)| named.symbol.as_ref()) {
            Some(Symbol { text, prefix: true }) => {
                return (text.to_string(), spelled[text.len()..].to_owned());
            }
            Some(symbol) if !symbol.text.starts_with(char::is_alphabetic) => spelled,
            _ if spelled.is_empty() => spelled,
            _ if let Some(per) = spelled.strip_prefix("1/") => format!("/{per}"),
            _ => format!(" {spelled}"),
        };
        (String::new(), after)
    }

    fn spelled(&self, word: impl Fn(&NamedUnit) -> &str) -> String {
        let part = |(named, power): &(Arc<NamedUnit>, i32)| {
            let (word, power) = (word(named), power.abs());
            match (1..=ONE).find(|denominator| power * denominator % ONE == 0) {
                _ if power == ONE => word.to_owned(),
                Some(1) | None => format!("{word}^{}", power / ONE),
                Some(denominator) => {
                    format!("{word}^({}/{denominator})", power * denominator / ONE)
                }
            }
        };
        let factors = self.factors().iter();
        let above = factors.clone().filter(|f| f.1 > 0).map(part).join("*");
        let below = factors.filter(|f| f.1 < 0).map(part).join("/");
        match (&*above, &*below) {
            (_, "") => above,
            ("", _) => format!("1/{below}"),
            _ => format!("{above}/{below}"),
        }
    }
}
