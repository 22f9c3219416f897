//! The part of the syntax tree that holds formulas.

use super::tree::{Name, TypeSyntax};
use crate::language::quantity::arithmetic::{Comparison, Operator};
use crate::language::quantity::dice::Dice;
use crate::language::source::Span;
use crate::language::source::words::fold;
use ecow::EcoString;

#[derive(Clone, Debug)]
pub struct UnitSyntax {
    pub span: Span,
    pub factors: Box<[(Name, f64)]>,
}

impl UnitSyntax {
    pub fn single_word(&self) -> Option<&Name> {
        match &self.factors[..] {
            [(name, power)] if *power == 1.0 => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Quantity {
    /// The number as written, so 10 for `10%`.
    pub amount: f64,
    /// The place value of the last digit written, so 0.01 for `120.00`.
    pub precision: f64,
    pub percent: bool,
    pub unit: Option<Box<UnitSyntax>>,
    /// Whether it stands alone in parentheses, as in `1 / (2 kg)`.
    pub is_enclosed: bool,
    /// Whether it is a lone number such as `1/2`, which a formula would read as a division.
    pub is_fraction: bool,
}

#[derive(Clone, Debug)]
pub struct DiceSyntax {
    pub dice: Dice,
    /// What `4dF` means in a ruleset that has a unit called `dF`.
    pub quantity: Option<Quantity>,
}

impl Quantity {
    pub fn bare(amount: f64) -> Quantity {
        Quantity {
            amount,
            precision: 1.0,
            percent: false,
            unit: None,
            is_enclosed: false,
            is_fraction: false,
        }
    }

    /// Returns the number, with a percentage as its fraction.
    pub fn number(&self) -> f64 {
        if self.percent {
            self.amount / 100.0
        } else {
            self.amount
        }
    }

    pub fn is_bare(&self) -> bool {
        !self.percent && self.unit.is_none()
    }
}

/// Runs of operators are flat, so a formula is only as deep as it is nested, and the nesting
/// limit makes it safe to walk by recursion.
#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Quantity(Quantity),
    Dice(Box<DiceSyntax>),
    YesNo(bool),
    Text(EcoString),
    /// Text with formulas inside.
    Template(Vec<Expr>),
    Name(Name),
    Previous,
    Field(Box<Expr>, Box<Name>),
    Index(Box<Expr>, Vec<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// A run of operators, which apply from left to right.
    Arithmetic(Box<Expr>, Vec<(Operator, Expr)>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    IsOneOf(Box<Expr>, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    In(Box<Expr>, Box<UnitSyntax>),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    List(Vec<Expr>),
    /// An element of a list, and the condition without which it is left out.
    When(Box<Expr>, Box<Expr>),
    Range(Box<Expr>, Box<Expr>),
    /// A list and its keys, which are the one argument of `sort` or `group`.
    By(Box<Expr>, Vec<Expr>),
    Item(Vec<SettingSyntax>),
    For(Box<For>),
    WhatIf(Box<Expr>, Vec<SettingSyntax>),
    Goal(Box<GoalSyntax>),
    Roll(Box<RollSyntax>),
}

#[derive(Clone, Debug)]
pub struct SettingSyntax {
    pub target: Expr,
    pub formula: Expr,
}

#[derive(Clone, Debug)]
pub struct For {
    pub each: Expr,
    pub name: Name,
    pub list: Expr,
    pub filter: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct GoalSyntax {
    pub greatest: bool,
    pub name: Name,
    pub ty: Option<TypeSyntax>,
    pub from: Expr,
    pub to: Expr,
    pub condition: Expr,
}

#[derive(Clone, Debug)]
pub struct RollSyntax {
    pub times: Option<Expr>,
    /// Whether no row may come up twice.
    pub different: bool,
    pub what: Expr,
    pub filter: Option<Expr>,
}

impl Expr {
    pub fn new(span: Span, kind: ExprKind) -> Expr {
        Expr { span, kind }
    }

    pub fn as_name(&self) -> Option<&Name> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Parts an element of a list from its `when`, if it has one.
    pub fn element_and_condition(&self) -> (&Expr, Option<&Expr>) {
        match &self.kind {
            ExprKind::When(element, condition) => (element, Some(condition)),
            _ => (self, None),
        }
    }

    /// Evaluates plain arithmetic on plain numbers, such as `2/3`.
    pub fn plain_number(&self) -> Option<f64> {
        match &self.kind {
            ExprKind::Quantity(quantity) if quantity.unit.is_none() => Some(quantity.number()),
            ExprKind::Negate(inner) => Some(-inner.plain_number()?),
            ExprKind::Arithmetic(first, rest) => {
                rest.iter()
                    .try_fold(first.plain_number()?, |left, (operator, right)| {
                        Some(operator.apply(left, right.plain_number()?)).filter(|x| x.is_finite())
                    })
            }
            _ => None,
        }
    }

    /// Evaluates plain arithmetic on dice and whole numbers, such as `2d6 + 1`.
    pub fn plain_dice(&self) -> Option<Dice> {
        match &self.kind {
            ExprKind::Dice(written) => Some(written.dice.clone()),
            ExprKind::Name(name) => super::named_dice(&name.text),
            ExprKind::Negate(inner) => inner.plain_dice()?.multiplied(-1.0).ok(),
            ExprKind::Arithmetic(first, rest) => {
                let apply = |left: Dice, (operator, right): &(Operator, Expr)| match operator {
                    Operator::Add => left.added(&right.plain_dice()?).ok(),
                    Operator::Subtract => {
                        left.added(&right.plain_dice()?.multiplied(-1.0).ok()?).ok()
                    }
                    Operator::Multiply => left.multiplied(right.plain_number()?).ok(),
                    _ => None,
                };
                rest.iter().try_fold(first.plain_dice()?, apply)
            }
            _ => Dice::constant(self.plain_number()?).ok(),
        }
    }

    /// Tells whether this formula, or any inside it, passes the test.
    pub fn any(&self, test: &impl Fn(&ExprKind) -> bool) -> bool {
        let any = |formula: &Expr| formula.any(test);
        let in_settings =
            |settings: &[SettingSyntax]| settings.iter().any(|s| any(&s.target) || any(&s.formula));
        test(&self.kind)
            || match &self.kind {
                ExprKind::Quantity(_)
                | ExprKind::Dice(_)
                | ExprKind::YesNo(_)
                | ExprKind::Text(_)
                | ExprKind::Name(_)
                | ExprKind::Previous => false,
                ExprKind::Field(of, _)
                | ExprKind::Negate(of)
                | ExprKind::Not(of)
                | ExprKind::In(of, _) => any(of),
                ExprKind::Template(all)
                | ExprKind::And(all)
                | ExprKind::Or(all)
                | ExprKind::List(all) => all.iter().any(any),
                ExprKind::Index(of, all) | ExprKind::Call(of, all) | ExprKind::By(of, all) => {
                    any(of) || all.iter().any(any)
                }
                ExprKind::Arithmetic(first, rest) => {
                    any(first) || rest.iter().any(|(_, right)| any(right))
                }
                ExprKind::Compare(_, left, right)
                | ExprKind::IsOneOf(left, right)
                | ExprKind::When(left, right)
                | ExprKind::Range(left, right) => any(left) || any(right),
                ExprKind::If(branches, otherwise) => {
                    branches.iter().any(|(a, b)| any(a) || any(b)) || any(otherwise)
                }
                ExprKind::Item(settings) => in_settings(settings),
                ExprKind::WhatIf(of, settings) => any(of) || in_settings(settings),
                ExprKind::For(each) => {
                    any(&each.each) || any(&each.list) || each.filter.iter().any(any)
                }
                ExprKind::Goal(goal) => any(&goal.from) || any(&goal.to) || any(&goal.condition),
                ExprKind::Roll(roll) => {
                    any(&roll.what) || roll.times.iter().chain(&roll.filter).any(any)
                }
            }
    }

    /// Tells whether this is a path such as `a[1].b`, which is `start` or begins with it.
    pub fn starts_with(&self, start: &Expr) -> bool {
        self.is_same_path(start)
            || matches!(&self.kind, ExprKind::Field(of, _) | ExprKind::Index(of, _) if of.starts_with(start))
    }

    fn is_same_path(&self, other: &Expr) -> bool {
        match (&self.kind, &other.kind) {
            (ExprKind::Name(a), ExprKind::Name(b)) => a.text == b.text,
            (ExprKind::Text(a), ExprKind::Text(b)) => fold(a) == fold(b),
            (ExprKind::Quantity(a), ExprKind::Quantity(b)) => a.amount == b.amount,
            (ExprKind::Field(a, x), ExprKind::Field(b, y)) => x.text == y.text && a.is_same_path(b),
            (ExprKind::Index(a, x), ExprKind::Index(b, y)) => {
                x.len() == y.len()
                    && a.is_same_path(b)
                    && x.iter().zip(y).all(|(x, y)| x.is_same_path(y))
            }
            _ => false,
        }
    }

    pub fn reads_previous(&self) -> bool {
        self.any(&|kind| matches!(kind, ExprKind::Previous))
    }

    pub fn rolls(&self) -> bool {
        self.any(&|kind| matches!(kind, ExprKind::Roll(_)))
    }
}
