//! Defines the ruleset's own units, which may refer to each other in any order.

use super::Checker;
use crate::language::diagnostic::{Code, error};
use crate::language::graph::{Namespace, absurd_unit};
use crate::language::quantity::arithmetic::Operator;
use crate::language::quantity::standard::{STANDARD, spelled_as};
use crate::language::quantity::unit::{Symbol, Unit};
use crate::language::syntax::tree::{Expr, ExprKind, Name, UnitDefinition, UnitSyntax};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

impl Checker<'_> {
    pub fn define_units(&mut self) {
        let units = &self.book.units;
        let mut owners: FxHashMap<&str, usize> = units
            .keys()
            .enumerate()
            .map(|(index, name)| (&**name, index))
            .collect();
        for (index, symbol) in units
            .values()
            .enumerate()
            .filter_map(|(index, unit)| Some((index, unit.symbol.as_ref()?)))
        {
            let owner = *owners.entry(&symbol.text).or_insert(index);
            if owner != index {
                let problem = error!(Duplicate, "`{}` stands for two units", symbol.text);
                self.problems.push(
                    problem
                        .label(symbol.span, "and this one")
                        .label(units[owner].name.span, "this one")
                        .help("Give one of them another symbol."),
                );
            }
        }
        let mut done = vec![false; units.len()];
        for start in 0..units.len() {
            let mut path = IndexSet::from([start]);
            while let Some(&index) = path.last().filter(|_| !done[start]) {
                let mut mentioned = Vec::new();
                units[index]
                    .amount
                    .iter()
                    .for_each(|amount| mentions(amount, &mut mentioned));
                // A unit that redefines a built-in one may mention the original.
                let is_original =
                    |name: &Name, owner| owner == index && STANDARD.contains_key(&*name.text);
                let waiting = mentioned.iter().find_map(|name| {
                    owners
                        .get(&*name.text)
                        .filter(|&&owner| !done[owner] && !is_original(name, owner))
                });
                match waiting {
                    Some(&owner) if path.insert(owner) => continue,
                    Some(_) => {
                        let name = &units[index].name;
                        let message =
                            format!("the unit `{}` is defined by way of itself", name.text);
                        let help = "Leave one unit of the family with no `=`, as in `unit gp`.";
                        self.error(Code::Loop, name.span, message, help);
                        self.mark_broken(units[index]);
                    }
                    None => self.define_unit(units[index]),
                }
                done[index] = true;
                path.pop();
            }
        }
    }

    fn define_unit(&mut self, definition: &UnitDefinition) {
        let name = &definition.name.text;
        let symbol = definition.symbol.as_ref().map(|symbol| Symbol {
            text: symbol.text.clone(),
            prefix: definition.prefix,
        });
        let unit = match &definition.amount {
            None => Some(Unit::base(name, symbol)),
            Some(amount) => self.amount(amount).and_then(|(times, of)| {
                let unit = if times > 0.0 {
                    of.multiple(times, name, symbol).sensible()
                } else {
                    None
                };
                if unit.is_none() {
                    let help = "A unit must be more than nothing, as in `unit sp = 0.1 gp`.";
                    self.problems.push(absurd_unit(amount.span).help(help));
                }
                unit
            }),
        };
        let Some(unit) = unit else {
            return self.mark_broken(definition);
        };
        // Redefining `ton` redefines `tons` too.
        for spelling in STANDARD.keys().filter(|spelling| {
            spelled_as(spelling) == Some(name) && !self.book.units.contains_key(**spelling)
        }) {
            self.graph.units.insert((*spelling).into(), unit.clone());
        }
        for name in [Some(&definition.name), definition.symbol.as_ref()]
            .into_iter()
            .flatten()
        {
            self.graph.units.insert(name.text.clone(), unit.clone());
        }
    }

    fn mark_broken(&mut self, definition: &UnitDefinition) {
        self.broken_units.extend(
            [Some(&definition.name), definition.symbol.as_ref()]
                .into_iter()
                .flatten()
                .map(|name| name.text.clone()),
        );
    }

    /// Reads `0.1 gp`, `km/h` or `1 gp / 20`.
    fn amount(&mut self, formula: &Expr) -> Option<(f64, Unit)> {
        let product = match &formula.kind {
            ExprKind::Quantity(quantity) => {
                return Some((
                    quantity.number(),
                    quantity
                        .unit
                        .as_ref()
                        .map_or(Some(Unit::PLAIN), |unit| self.unit(unit))?,
                ));
            }
            ExprKind::Name(name) => {
                return Some((
                    1.0,
                    self.unit(&UnitSyntax {
                        span: name.span,
                        factors: vec![(name.clone(), 1.0)],
                    })?,
                ));
            }
            ExprKind::Arithmetic(first, rest) => {
                let mut product = Some(self.amount(first)?);
                for (operator, right) in rest {
                    let (by, other) = self.amount(right)?;
                    product = product.and_then(|(times, unit)| {
                        let unit = match operator {
                            Operator::Multiply => unit.times(&other),
                            Operator::Divide => unit.times(&other.raised(-1.0)?),
                            Operator::Power if other.is_plain() => unit.raised(by),
                            _ => None,
                        };
                        Some((operator.apply(times, by), unit?))
                    });
                }
                product
            }
            _ => None,
        };
        if product.is_none() {
            let message = "a unit must be an amount of other units";
            self.error(
                Code::WrongUnit,
                formula.span,
                message,
                "Write it as in `unit sp = 0.1 gp`.",
            );
        }
        product
    }

    /// Reads a unit, or gives `None` once the mistake has been reported.
    pub fn unit(&mut self, syntax: &UnitSyntax) -> Option<Unit> {
        for (name, _) in &syntax.factors {
            self.record(name, |checker| {
                (checker.unit_entity(&name.text), Namespace::Units)
            });
        }
        let unknown = syntax
            .factors
            .iter()
            .map(|(name, _)| name)
            .find(|name| self.graph.unit(&name.text).is_none());
        if unknown.is_some_and(|name| {
            self.broken_units.contains(&name.text) || self.book.broken.contains_key(&name.text)
        }) {
            return None;
        }
        let problem = match (self.graph.read_unit(syntax), unknown) {
            (Ok(unit), _) => return Some(unit),
            (Err(problem), Some(name)) if self.is_value(&name.text) => {
                let example = if syntax.factors.len() > 1 {
                    format!("6 lb / {}", name.text)
                } else {
                    format!("2 * {}", name.text)
                };
                error!(
                    UnknownUnit,
                    "`{}` is a value, but here it is read as a unit", name.text
                )
                .at(problem.span())
                .help(format!(
                    "Put an operator with spaces around it before a value, as in `{example}`."
                ))
            }
            // A symbol's declaration may be the one that did not parse.
            (Err(_), Some(name))
                if !name.text.starts_with(char::is_alphabetic) && !self.book.broken.is_empty() =>
            {
                return None;
            }
            (Err(problem), _) => problem,
        };
        self.problems.push(problem);
        None
    }
}

fn mentions<'f>(formula: &'f Expr, names: &mut Vec<&'f Name>) {
    match &formula.kind {
        ExprKind::Quantity(quantity) => names.extend(
            quantity
                .unit
                .iter()
                .flat_map(|unit| &unit.factors)
                .map(|(name, _)| name),
        ),
        ExprKind::Name(name) => names.push(name),
        ExprKind::Arithmetic(first, rest) => std::iter::once(&**first)
            .chain(rest.iter().map(|(_, right)| right))
            .for_each(|side| mentions(side, names)),
        _ => {}
    }
}
