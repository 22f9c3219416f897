//! The types of values. The evaluator needs them only to show a value.

use super::{DesignRuleset, Graph, PartId, Style, TableId, TextId};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::quantity::digits;
use crate::language::quantity::standard::{STANDARD, kind_of};
use crate::language::quantity::unit::Unit;
use crate::language::source::Span;
use crate::language::source::words::{listed, quoted};
use crate::language::syntax::tree::{Quantity, UnitSyntax};
use indexmap::IndexMap;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub enum Type {
    /// The type of a reported mistake. It fits everything, so that nothing more is reported.
    #[default]
    Unknown,
    /// What `[]` is a list of.
    Nothing,
    Number(Measure),
    YesNo,
    Text,
    Dice,
    Choice(Arc<Choices>),
    Row(TableId),
    /// A table with this many of its keys given.
    Section(TableId, u32),
    Item(PartId),
    Design(DesignRuleset),
    List(Arc<Type>),
}

#[derive(Clone, Debug, Default)]
pub struct Measure {
    pub unit: Unit,
    pub whole: bool,
    pub percent: bool,
    /// Styles are added once all formulas are checked, so that no other value takes one on.
    pub style: Option<Arc<Style>>,
}

/// The names to choose from, as they are written, by their keys.
#[derive(Debug, Default)]
pub struct Choices(pub IndexMap<TextId, TextId>);

impl Type {
    pub const NUMBER: Type = Type::Number(Measure::PLAIN);
    pub const WHOLE: Type = Type::whole(Unit::PLAIN);

    pub fn quantity(unit: Unit) -> Type {
        Type::Number(Measure::new(unit, false))
    }

    pub const fn whole(unit: Unit) -> Type {
        Type::Number(Measure {
            unit,
            whole: true,
            percent: false,
            style: None,
        })
    }

    /// Gives the type of a list of these. Lists of lists flatten.
    pub fn list(self) -> Type {
        match self {
            Type::List(_) | Type::Unknown => self,
            element => Type::List(Arc::new(element)),
        }
    }

    /// Gives what a list holds, or else the type itself.
    pub fn element(&self) -> &Type {
        match self {
            Type::List(element) => element,
            other => other,
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Type::Unknown)
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Type::List(_))
    }

    /// Says whether text can stand for it, and it for text.
    pub fn is_name(&self) -> bool {
        matches!(self, Type::Text | Type::Choice(_) | Type::Row(_))
    }

    pub fn measure(&self) -> Option<&Measure> {
        match self {
            Type::Number(measure) => Some(measure),
            _ => None,
        }
    }

    /// Gives the same type, but free to be a fraction. Only a declaration makes a number whole.
    pub fn loosened(&self) -> Type {
        match self {
            Type::Number(measure) => Type::Number(measure.loosened()),
            Type::List(element) => element.loosened().list(),
            other => other.clone(),
        }
    }
}

impl Measure {
    pub const PLAIN: Measure = Measure::new(Unit::PLAIN, false);

    /// Makes a measure that is free to be a fraction.
    pub const fn new(unit: Unit, percent: bool) -> Measure {
        Measure {
            unit,
            whole: false,
            percent,
            style: None,
        }
    }

    pub fn loosened(&self) -> Measure {
        Measure::new(self.unit.clone(), self.percent)
    }

    /// Spells a number as a formula must, such as `1540 kg`, for help that is to be copied.
    pub fn spell(&self, x: f64) -> String {
        let digits = |x| digits::full(x).replace(',', "");
        match self.unit.raised(-1.0).filter(|_| self.unit.is_reciprocal()) {
            _ if self.percent => format!("{}%", digits(x * 100.0)),
            _ if self.unit.is_plain() => digits(x),
            Some(per) => format!("{} / (1 {})", digits(x), per.name()),
            None => format!("{} {}", digits(x), self.unit.name()),
        }
    }

    /// Spells a number that stands alone, where it needs no unit that is awkward to write.
    fn spell_alone(&self, x: f64) -> String {
        if self.unit.is_reciprocal() {
            Measure::PLAIN.spell(x)
        } else {
            self.spell(x)
        }
    }
}

impl Graph {
    /// Describes a type for a message, such as "a number in kg" or "a row of `Frames`".
    pub fn describe(&self, ty: &Type) -> String {
        match ty {
            Type::Unknown | Type::Nothing => "nothing".to_owned(),
            Type::Number(Measure { percent: true, .. }) => "a percentage".to_owned(),
            Type::Number(Measure { unit, whole, .. }) => match (unit.is_plain(), whole) {
                (true, true) => "a whole number".to_owned(),
                (true, false) => "a plain number".to_owned(),
                (false, _) => {
                    // Few can tell at a glance that mi/mph is a time.
                    let kind = kind_of(unit).filter(|_| unit.is_compound());
                    format!("{} in {}", kind.unwrap_or("a number"), unit.name())
                }
            },
            Type::YesNo => "yes or no".to_owned(),
            Type::Text => "text".to_owned(),
            Type::Dice => "dice".to_owned(),
            Type::Choice(choices) => format!(
                "one of {}",
                listed(self.choice_names(choices).map(quoted), "or")
            ),
            Type::Row(table) => format!("a row of `{}`", self[*table].name),
            Type::Section(table, 0) => format!("the whole table `{}`", self[*table].name),
            Type::Section(table, _) => format!("a section of `{}`", self[*table].name),
            Type::Item(PartId::VEHICLE) => "the vehicle".to_owned(),
            Type::Item(part) => format!("an item of `{}`", self[*part].name),
            Type::Design(_) => format!("a {}", self.spell(ty)),
            Type::List(element) if matches!(**element, Type::Nothing) => "an empty list".to_owned(),
            Type::List(element) => format!("a list of {}", self.spell(element)),
        }
    }

    /// Spells a type as a declaration does, such as `whole kg` or `list of Load`.
    pub fn spell(&self, ty: &Type) -> String {
        match ty {
            Type::Number(Measure { percent: true, .. }) => "percent".to_owned(),
            Type::Number(Measure { unit, whole, .. }) => match (unit.is_plain(), whole) {
                (_, true) => format!("whole {}", unit.name()).trim_end().to_owned(),
                (true, false) => "number".to_owned(),
                (false, false) => unit.name(),
            },
            Type::YesNo => "yes/no".to_owned(),
            Type::Row(table) => self[*table].name.to_string(),
            Type::Item(part) => self[*part].name.to_string(),
            Type::Design(None) => "design".to_owned(),
            Type::Design(Some(ruleset)) => format!("design of {}", ruleset.name),
            Type::List(element) => format!("list of {}", self.spell(element)),
            other => self.describe(other),
        }
    }

    pub fn choice_names<'a>(
        &'a self,
        choices: &'a Choices,
    ) -> impl Iterator<Item = &'a str> + Clone {
        choices.0.values().map(|name| self.texts.get(*name))
    }

    pub fn read_unit(&self, syntax: &UnitSyntax) -> Result<Unit, Diagnostic> {
        let mut product = Unit::PLAIN;
        for (name, power) in &syntax.factors {
            let unit = self
                .unit(&name.text)
                .ok_or_else(|| self.unknown_unit(&name.text, name.span))?;
            product = if product.is_plain() && *power == 1.0 {
                unit.clone()
            } else {
                unit.raised(*power)
                    .and_then(|unit| product.times(&unit))
                    .ok_or_else(|| absurd_unit(syntax.span))?
            };
        }
        Ok(product)
    }

    fn unknown_unit(&self, name: &str, span: Span) -> Diagnostic {
        let own = self.units.keys().map(|name| &**name);
        error!(UnknownUnit, "there is no unit called `{name}`")
            .at(span)
            .help(declaring_unit(name))
            .suggest(name, own.chain(STANDARD.keys().copied()))
    }

    /// Converts a lone number to the unit of `measure`. A bare number is already in that unit.
    pub fn read_lone(
        &self,
        quantity: &Quantity,
        measure: &Measure,
        span: Span,
    ) -> Result<f64, Diagnostic> {
        let amount = quantity.number();
        if quantity.is_bare() && measure.percent && amount.abs() > 1.0 {
            let written = Measure::PLAIN.spell(amount);
            let message = format!("{written} could mean {written}% or {written} times");
            let times = measure.spell(amount);
            return Err(error!(AmbiguousNumber, "{message}")
                .label(span, "a percentage is wanted here")
                .help(format!("Write {written}% or {times}.")));
        }
        let unit = match &quantity.unit {
            Some(unit) => self.read_unit(unit)?,
            None if quantity.percent => Unit::PLAIN,
            None => return Ok(amount),
        };
        let Some(factor) = unit.factor_to(&measure.unit) else {
            let found = self.describe(&Type::Number(Measure::new(unit, quantity.percent)));
            let wanted = self.describe(&Type::Number(measure.clone()));
            let example = if measure.percent {
                0.1
            } else {
                quantity.amount
            };
            let help = format!("Write {wanted}, such as {}.", measure.spell_alone(example));
            let problem = error!(WrongUnit, "this is {found}, but {wanted} is wanted");
            return Err(problem.at(span).help(help));
        };
        let converted = amount * factor;
        if !converted.is_finite() {
            return Err(error!(Arithmetic, "this number is too large").at(span));
        }
        Ok(converted)
    }
}

/// Says how to declare a unit that has this name or symbol.
pub fn declaring_unit(name: &str) -> String {
    let sides = name.strip_prefix(['d', 'D']);
    if sides.is_some_and(|sides| sides.starts_with(|c: char| c.is_ascii_digit())) {
        "If these are dice, write them as in 2d6, 4d6kh3, 2d20kl1, 3d6! or 1d6x10.".to_owned()
    } else if name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        format!("A ruleset declares a unit of its own with `unit {name}`.")
    } else {
        format!("A ruleset gives a unit its symbol with `unit NAME \"{name}\"`.")
    }
}

pub fn absurd_unit(span: Span) -> Diagnostic {
    let message = "this would make a unit that has no sensible size or power";
    let help = "Take the units off first, as in `(weight in lb) ^ 0.37`.";
    error!(WrongUnit, "{message}").at(span).help(help)
}
