//! The syntax tree: what a file says, before anything is looked up.

use crate::language::quantity::arithmetic::{Comparison, Operator};
use crate::language::quantity::dice::Dice;
use crate::language::source::Span;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub span: Span,
    /// The `##` lines above it.
    pub doc: Option<Arc<str>>,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Header(Header),
    Credit(Credit),
    Unit(UnitDefinition),
    Table(Table),
    Part(Name, Vec<Declaration>),
    Value(Box<Value>),
    Check(Box<Check>),
    Sheet(Name, Vec<SheetLine>),
    Summary(Formula),
    Example(Example),
    HouseRule(HouseRule),

    // Only in a house rule.
    Relation(Relation, Vec<Name>),
    Change(Box<Change>),
    AddRows(Name, Rows),
    AddColumns(Name, Rows),
    Extend(Name, Vec<Declaration>),
    Remove(Formula),

    // Only in an example.
    Given(Vec<Setting>),
    With(Vec<Name>),
    Expect(Box<Expectation>),
    ExpectFindings(FindingKind, Vec<Name>),

    /// Did not parse, and has been reported. It keeps the name that it meant to declare.
    Broken(Option<Name>),
}

/// `ruleset NAME "Title"`, or `extends NAME`.
#[derive(Clone, Debug)]
pub struct Header {
    pub name: Name,
    pub extends: bool,
    pub title: Option<Name>,
    pub credits: Vec<Credit>,
}

#[derive(Clone, Debug)]
pub enum Credit {
    Source(Name),
    Licence(Name),
}

#[derive(Clone, Debug)]
pub struct UnitDefinition {
    pub name: Name,
    pub symbol: Option<Name>,
    pub prefix: bool,
    pub amount: Option<Formula>,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub name: Name,
    /// The type of a grid's cells.
    pub cell_type: Option<TypeSyntax>,
    pub by: Vec<Name>,
    pub interpolate: bool,
    pub rows: Rows,
}

#[derive(Clone, Debug)]
pub struct Rows {
    pub headings: Vec<Heading>,
    /// In a grid, the key that runs across, and its values. `headings` then holds the key that runs down.
    pub across: Option<(Heading, Vec<Cell>)>,
    pub rows: Vec<Vec<Cell>>,
    /// False if a row was too broken to keep, so that its absence is not reported again.
    pub complete: bool,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub name: Name,
    pub ty: Option<TypeSyntax>,
    pub die: Option<Dice>,
    pub default: Option<Cell>,
}

/// A cell's meaning depends on its column's type, so it stays text until that is known.
pub type Cell = Name;

/// An input, a formula or a function.
#[derive(Clone, Debug)]
pub struct Value {
    pub name: Name,
    pub is_input: bool,
    pub parameters: Option<Vec<(Name, Option<TypeSyntax>)>>,
    pub ty: Option<TypeSyntax>,
    pub bounds: Vec<(Comparison, Formula)>,
    pub when: Option<Formula>,
    pub start: Option<Formula>,
    pub formula: Option<Formula>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    Error,
    Violation,
    Warning,
    Note,
}

impl FindingKind {
    pub fn word(self) -> &'static str {
        match self {
            FindingKind::Error => "error",
            FindingKind::Violation => "violation",
            FindingKind::Warning => "warning",
            FindingKind::Note => "note",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Check {
    pub kind: FindingKind,
    pub name: Name,
    /// With no condition, it is always raised.
    pub when: Formula,
    pub message: Formula,
}

#[derive(Clone, Debug)]
pub struct SheetLine {
    pub label: Option<Name>,
    /// The formula as written, for a line with no other name.
    pub written: Arc<str>,
    pub formula: Formula,
    pub limit: Option<Formula>,
}

#[derive(Clone, Debug)]
pub struct HouseRule {
    pub name: Name,
    pub title: Option<Name>,
    pub body: Vec<Declaration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Needs,
    After,
    Excludes,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub target: Formula,
    pub when: Option<Formula>,
    pub formula: Option<Formula>,
}

#[derive(Clone, Debug)]
pub struct Example {
    pub title: Name,
    pub from: Option<Name>,
    pub body: Vec<Declaration>,
}

#[derive(Clone, Debug)]
pub struct Expectation {
    pub actual: Formula,
    /// With none, `actual` is a condition that must hold.
    pub expected: Option<Formula>,
    pub about: bool,
    pub printed: Option<Printed>,
}

/// The book's own, different figure.
#[derive(Clone, Debug)]
pub struct Printed {
    pub figure: Option<Formula>,
    pub reason: Name,
}

#[derive(Clone, Debug)]
pub struct TypeSyntax {
    pub span: Span,
    /// How many times `list of` stands before it.
    pub lists: usize,
    pub kind: TypeKind,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    YesNo,
    Whole(Option<UnitSyntax>),
    Choices(Vec<Name>),
    OneOf(Formula),
    /// `Table.key`
    Column(Name, Name),
    /// `Table[key]`
    Section(Formula),
    /// A unit; or, if a single word, perhaps a built-in type, a table or a part.
    Named(UnitSyntax),
}

#[derive(Clone, Debug)]
pub struct UnitSyntax {
    pub span: Span,
    pub factors: Vec<(Name, f64)>,
}

impl UnitSyntax {
    pub fn single_word(&self) -> Option<&Name> {
        match self.factors.as_slice() {
            [(name, power)] if *power == 1.0 => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Quantity {
    /// As written: 10 for `10%`.
    pub amount: f64,
    /// The place of the last digit written: 0.01 for `120.00`.
    pub precision: f64,
    pub percent: bool,
    pub unit: Option<UnitSyntax>,
}

impl Quantity {
    /// The number, with a percentage as its fraction.
    pub fn number(&self) -> f64 {
        if self.percent { self.amount / 100.0 } else { self.amount }
    }

    pub fn is_bare(&self) -> bool {
        !self.percent && self.unit.is_none()
    }
}

/// Runs of operators are flat, so a formula is only as deep as it is nested, and the nesting
/// limit makes it safe to walk by recursion.
#[derive(Clone, Debug)]
pub struct Formula {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    Quantity(Quantity),
    Dice(Dice),
    YesNo(bool),
    Text(Arc<str>),
    /// Text with formulas inside.
    Template(Vec<Formula>),
    Name(Name),
    Previous,
    Field(Box<Formula>, Name),
    Index(Box<Formula>, Vec<Formula>),
    Call(Box<Formula>, Vec<Formula>),
    Negate(Box<Formula>),
    Not(Box<Formula>),
    /// Worked from left to right.
    Arithmetic(Box<Formula>, Vec<(Operator, Formula)>),
    Compare(Comparison, Box<Formula>, Box<Formula>),
    IsOneOf(Box<Formula>, Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    In(Box<Formula>, UnitSyntax),
    If(Vec<(Formula, Formula)>, Box<Formula>),
    List(Vec<Formula>),
    Item(Vec<Setting>),
    For(Box<For>),
    WhatIf(Box<Formula>, Vec<Setting>),
    Goal(Box<Goal>),
    Roll(Box<Roll>),
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub target: Formula,
    pub formula: Formula,
}

#[derive(Clone, Debug)]
pub struct For {
    pub each: Formula,
    pub name: Name,
    pub list: Formula,
    pub filter: Option<Formula>,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub greatest: bool,
    pub name: Name,
    pub ty: Option<TypeSyntax>,
    pub from: Formula,
    pub to: Formula,
    pub condition: Formula,
}

#[derive(Clone, Debug)]
pub struct Roll {
    pub times: Option<Formula>,
    pub what: Formula,
    pub filter: Option<Formula>,
}

impl Formula {
    pub fn as_name(&self) -> Option<&Name> {
        match &self.form {
            Form::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The value of plain arithmetic on plain numbers, such as `2/3`.
    pub fn plain_number(&self) -> Option<f64> {
        let number = match &self.form {
            Form::Quantity(quantity) if quantity.unit.is_none() => quantity.number(),
            Form::Negate(inner) => -inner.plain_number()?,
            Form::Arithmetic(first, rest) => {
                rest.iter().try_fold(first.plain_number()?, |left, (operator, right)| {
                    Some(operator.apply(left, right.plain_number()?)).filter(|x| x.is_finite())
                })?
            }
            _ => return None,
        };
        Some(number)
    }

    /// The value of plain arithmetic on dice and whole numbers, such as `2d6 + 1`.
    pub fn plain_dice(&self) -> Option<Dice> {
        match &self.form {
            Form::Dice(dice) => Some(dice.clone()),
            Form::Name(name) => Dice::new(1.0, name.text.strip_prefix(['d', 'D'])?.parse::<u32>().ok()?.into()).ok(),
            Form::Negate(inner) => inner.plain_dice()?.multiplied(-1.0).ok(),
            Form::Arithmetic(first, rest) => {
                rest.iter().try_fold(first.plain_dice()?, |left, (operator, right)| match operator {
                    Operator::Add => left.added(&right.plain_dice()?).ok(),
                    Operator::Subtract => left.added(&right.plain_dice()?.multiplied(-1.0).ok()?).ok(),
                    Operator::Multiply => left.multiplied(right.plain_number()?).ok(),
                    _ => None,
                })
            }
            _ => Dice::constant(self.plain_number()?).ok(),
        }
    }

    /// Whether this formula, or any inside it, passes the test.
    pub fn any(&self, test: &impl Fn(&Form) -> bool) -> bool {
        let any = |formula: &Formula| formula.any(test);
        let in_settings = |settings: &[Setting]| settings.iter().any(|s| any(&s.target) || any(&s.formula));
        test(&self.form)
            || match &self.form {
                Form::Quantity(_) | Form::Dice(_) | Form::YesNo(_) | Form::Text(_) | Form::Name(_) | Form::Previous => {
                    false
                }
                Form::Field(of, _) | Form::Negate(of) | Form::Not(of) | Form::In(of, _) => any(of),
                Form::Template(all) | Form::And(all) | Form::Or(all) | Form::List(all) => all.iter().any(any),
                Form::Index(of, all) | Form::Call(of, all) => any(of) || all.iter().any(any),
                Form::Arithmetic(first, rest) => any(first) || rest.iter().any(|(_, right)| any(right)),
                Form::Compare(_, left, right) | Form::IsOneOf(left, right) => any(left) || any(right),
                Form::If(branches, otherwise) => branches.iter().any(|(a, b)| any(a) || any(b)) || any(otherwise),
                Form::Item(settings) => in_settings(settings),
                Form::WhatIf(of, settings) => any(of) || in_settings(settings),
                Form::For(each) => any(&each.each) || any(&each.list) || each.filter.iter().any(any),
                Form::Goal(goal) => any(&goal.from) || any(&goal.to) || any(&goal.condition),
                Form::Roll(roll) => any(&roll.what) || roll.times.iter().chain(&roll.filter).any(any),
            }
    }

    pub fn reads_previous(&self) -> bool {
        self.any(&|form| matches!(form, Form::Previous))
    }

    pub fn rolls(&self) -> bool {
        self.any(&|form| matches!(form, Form::Roll(_)))
    }
}
