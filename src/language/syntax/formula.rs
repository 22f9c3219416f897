//! Builds formulas, and gives the operators their precedence.

use super::pairs::Pairs;
use super::parser::{Children, Pair, Parsed, Parser, Rule};
use super::tree::*;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::quantity::arithmetic::{Comparison, Operator};
use crate::language::source::Span;

/// The levels of precedence, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Any,
    Or,
    And,
    Not,
    Compare,
    In,
    Sum,
    Product,
    Sign,
    Power,
}

#[derive(Clone, Copy)]
enum Infix {
    Or,
    And,
    Compare(Comparison),
    IsOneOf,
    IsNotOneOf,
    Arithmetic(Operator),
}

fn infix(text: &str) -> (Infix, Level) {
    let compare = |comparison| (Infix::Compare(comparison), Level::Compare);
    match text {
        "or" => (Infix::Or, Level::Or),
        "and" => (Infix::And, Level::And),
        "==" => compare(Comparison::Equal),
        "!=" | "≠" => compare(Comparison::Unequal),
        "<" => compare(Comparison::Less),
        "<=" | "≤" => compare(Comparison::AtMost),
        ">" => compare(Comparison::Greater),
        ">=" | "≥" => compare(Comparison::AtLeast),
        "+" => (Infix::Arithmetic(Operator::Add), Level::Sum),
        "-" | "−" | "–" => (Infix::Arithmetic(Operator::Subtract), Level::Sum),
        "*" | "×" => (Infix::Arithmetic(Operator::Multiply), Level::Product),
        "/" | "÷" => (Infix::Arithmetic(Operator::Divide), Level::Product),
        "^" => (Infix::Arithmetic(Operator::Power), Level::Power),
        _ if text.contains("not") => (Infix::IsNotOneOf, Level::Compare),
        _ => (Infix::IsOneOf, Level::Compare),
    }
}

impl<'a> Parser<'a> {
    pub fn formula(&self, pair: Pair<'a>) -> Parsed<Expr> {
        let span = self.full_span(&pair);
        self.nested(1, span, || {
            self.climb(&mut pair.into_inner(), Level::Any, span)
        })
    }

    pub fn optional_formula(&self, children: &mut Children<'a>) -> Parsed<Option<Expr>> {
        children.optional(Rule::formula, |pair| self.formula(pair))
    }

    /// Reads operators for as long as they bind more tightly than `outer`.
    fn climb(&self, run: &mut Pairs<'a>, outer: Level, whole: Span) -> Parsed<Expr> {
        let mut left = self.operand(run, whole)?;
        let mut last = None;
        let mut wrappers = 0;
        while let Some(next) = run.peek() {
            let at = self.span(&next);
            let (operator, level) = match next.as_rule() {
                Rule::infix => {
                    let (operator, level) = infix(next.as_str());
                    (Some(operator), level)
                }
                Rule::in_unit => (None, Level::In),
                _ => return Err(unclear_what_if(at)),
            };
            if level <= outer {
                break;
            }
            let Some(pair) = run.next() else { break };
            self.count_operator(whole)?;
            let Some(operator) = operator else {
                wrappers += 1;
                let unit = self.nested(wrappers, at, || self.unit(self.children(pair).next()?))?;
                left = Expr::new(left.span.to(at), ExprKind::In(Box::new(left), unit.into()));
                continue;
            };
            if level == Level::Compare && last == Some(Level::Compare) {
                return Err(error!(Syntax, "comparisons don't chain")
                    .label(at, "a second comparison")
                    .help("Join two comparisons with `and`, as in `1 < x and x < 5`."));
            }
            last = Some(level);
            let right = match level {
                Level::Power => self.nested(1, at, || self.climb(run, Level::Sign, whole))?,
                _ => self.climb(run, level, whole)?,
            };
            if matches!(operator, Infix::Arithmetic(_)) {
                refuse_bare_what_if(&left)?;
                refuse_bare_what_if(&right)?;
            }
            left = join(left, operator, right);
        }
        if let ExprKind::Arithmetic(_, rest) = &mut left.kind {
            rest.shrink_to_fit();
        }
        Ok(left)
    }

    fn operand(&self, run: &mut Pairs<'a>, whole: Span) -> Parsed<Expr> {
        let pair = run
            .next()
            .ok_or_else(|| error!(Syntax, "this formula is not finished").at(whole))?;
        if pair.as_rule() != Rule::prefix {
            let term = self.term(pair)?;
            return self.suffixes(term, run);
        }
        let at = self.span(&pair);
        self.count_operator(whole)?;
        let level = if pair.as_str() == "not" {
            Level::Not
        } else {
            Level::Sign
        };
        let inner = self.nested(1, at, || self.climb(run, level, whole))?;
        let span = at.to(inner.span);
        let kind = match (pair.as_str(), inner.kind) {
            ("+", kind) => kind,
            ("not", kind) => ExprKind::Not(Box::new(Expr { kind, ..inner })),
            (_, ExprKind::Quantity(quantity)) => ExprKind::Quantity(Quantity {
                amount: -quantity.amount,
                ..quantity
            }),
            (_, kind) => ExprKind::Negate(Box::new(Expr { kind, ..inner })),
        };
        Ok(Expr { span, kind })
    }

    pub fn term_with_suffixes(&self, pair: Pair<'a>) -> Parsed<Expr> {
        let span = self.span(&pair);
        self.nested(1, span, || self.operand(&mut pair.into_inner(), span))
    }

    fn suffixes(&self, of: Expr, run: &mut Pairs<'a>) -> Parsed<Expr> {
        const SUFFIXES: [Rule; 4] = [Rule::field, Rule::index, Rule::arguments, Rule::what_if];
        let Some(pair) = run.next_if(|rule| SUFFIXES.contains(&rule)) else {
            return Ok(of);
        };
        let span = of.span.to(self.span(&pair));
        let (rule, of) = (pair.as_rule(), Box::new(of));
        let children = &mut self.children(pair);
        let kind = match rule {
            Rule::field => ExprKind::Field(of, self.name(children.next()?).into()),
            Rule::index => ExprKind::Index(of, self.elements(children)?),
            Rule::arguments => ExprKind::Call(of, self.elements(children)?),
            _ => ExprKind::WhatIf(of, self.settings(children)?),
        };
        let formula = Expr { span, kind };
        match run.next_rule() {
            None | Some(Rule::infix) => Ok(formula),
            _ => self.nested(1, span, || self.suffixes(formula, run)),
        }
    }

    fn term(&self, pair: Pair<'a>) -> Parsed<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => ExprKind::Name(self.name(pair)),
            Rule::quantity | Rule::draws => ExprKind::Quantity(self.quantity(pair)?),
            Rule::dice => ExprKind::Dice(self.dice_syntax(pair)?.into()),
            Rule::text => return self.text(pair),
            Rule::truth => ExprKind::YesNo(matches!(pair.as_str(), "yes" | "true")),
            Rule::previous => ExprKind::Previous,
            Rule::item => ExprKind::Item(self.settings(&mut self.children(pair))?),
            Rule::choice => self.choice(&mut self.children(pair))?,
            Rule::roll => self.roll(&mut self.children(pair))?,
            Rule::goal => self.goal(&mut self.children(pair))?,
            rule => {
                let mut elements = self.elements(&mut self.children(pair))?;
                match elements.pop_if(|only| {
                    rule == Rule::group
                        || matches!(only.kind, ExprKind::For(_) | ExprKind::Range(..))
                }) {
                    Some(mut only) if elements.is_empty() => {
                        if let ExprKind::Quantity(quantity) = &mut only.kind {
                            quantity.is_enclosed = true;
                        }
                        only.kind
                    }
                    Some(_) if rule == Rule::group => {
                        let problem =
                            error!(Syntax, "parentheses hold one formula, with no commas");
                        let help = "Write a decimal with a point, as in 1.5, \
                            and a list in square brackets, as in [1, 5].";
                        return Err(problem.at(span).help(help));
                    }
                    last => ExprKind::List(elements.into_iter().chain(last).collect()),
                }
            }
        };
        Ok(Expr { span, kind })
    }

    /// Builds a formula between brackets, with any `when`, `to` or `by` that follows it.
    fn element(&self, pair: Pair<'a>, children: &mut Children<'a>) -> Parsed<Expr> {
        let first = self.formula(pair)?;
        let mut clauses = [Rule::condition, Rule::range_end, Rule::by_keys].into_iter();
        let Some(clause) = clauses.find_map(|rule| children.take(rule)) else {
            return Ok(first);
        };
        let (span, first) = (first.span.to(self.span(&clause)), Box::new(first));
        let kind = match clause.as_rule() {
            Rule::condition => ExprKind::When(first, self.inner_formula(clause)?.into()),
            Rule::range_end => ExprKind::Range(first, self.inner_formula(clause)?.into()),
            _ => ExprKind::By(first, self.elements(&mut self.children(clause))?),
        };
        Ok(Expr { span, kind })
    }

    /// Builds formulas between commas, or one formula followed by its `for` clauses.
    fn elements(&self, children: &mut Children<'a>) -> Parsed<Vec<Expr>> {
        let mut elements = Vec::new();
        while let Some(pair) = children.take(Rule::formula) {
            elements.push(self.element(pair, children)?);
        }
        elements.shrink_to_fit();
        let clauses: Vec<Pair> = children.all(Rule::each).collect();
        for (level, clause) in clauses.into_iter().rev().enumerate() {
            let end = self.span(&clause);
            let children = &mut self.children(clause);
            let Some(each) = elements.pop() else { break };
            let span = each.span.to(end);
            let walk = self.nested(level, end, || {
                Ok(For {
                    each,
                    name: self.name(children.next()?),
                    list: self.formula(children.next()?)?,
                    filter: self.optional_formula(children)?,
                })
            })?;
            elements.push(Expr::new(span, ExprKind::For(Box::new(walk))));
        }
        Ok(elements)
    }

    pub fn settings(&self, children: &mut Children<'a>) -> Parsed<Vec<SettingSyntax>> {
        let setting = |pair| {
            let mut children = self.children(pair);
            Ok(SettingSyntax {
                target: self.term_with_suffixes(children.next()?)?,
                formula: self.formula(children.next()?)?,
            })
        };
        children.many(Rule::setting, setting)
    }

    fn choice(&self, children: &mut Children<'a>) -> Parsed<ExprKind> {
        let mut branches = Vec::new();
        loop {
            let first = self.formula(children.next()?)?;
            self.count_operator(first.span)?;
            match self.optional_formula(children)? {
                Some(then) => branches.push((first, then)),
                None => return Ok(ExprKind::If(branches, Box::new(first))),
            }
        }
    }

    fn roll(&self, children: &mut Children<'a>) -> Parsed<ExprKind> {
        let first = self.term_with_suffixes(children.next()?)?;
        let different = children.take(Rule::k_different).is_some();
        let (times, what) = match children.take(Rule::rolled) {
            Some(second) => (Some(first), self.term_with_suffixes(second)?),
            None => (None, first),
        };
        Ok(ExprKind::Roll(Box::new(RollSyntax {
            times,
            different,
            what,
            filter: self.optional_formula(children)?,
        })))
    }

    fn goal(&self, children: &mut Children<'a>) -> Parsed<ExprKind> {
        Ok(ExprKind::Goal(Box::new(GoalSyntax {
            greatest: children.next()?.as_rule() == Rule::k_greatest,
            name: self.name(children.next()?),
            ty: self.optional_type(children)?,
            from: self.formula(children.next()?)?,
            to: self.formula(children.next()?)?,
            condition: self.formula(children.next()?)?,
        })))
    }

    pub fn optional_type(&self, children: &mut Children<'a>) -> Parsed<Option<TypeSyntax>> {
        children.optional(Rule::type_, |pair| self.type_syntax(pair))
    }

    pub fn type_syntax(&self, pair: Pair<'a>) -> Parsed<TypeSyntax> {
        let span = self.span(&pair);
        let children = &mut self.children(pair);
        let lists = children.all(Rule::k_list_of).count();
        let pair = self.nested(lists, span, || children.next())?;
        let kind = match pair.as_rule() {
            Rule::yes_no => TypeKind::YesNo,
            Rule::k_whole => {
                TypeKind::Whole(children.optional(Rule::unit, |unit| self.unit(unit))?)
            }
            Rule::unit => TypeKind::Named(self.unit(pair)?),
            Rule::design_of => {
                let ruleset = self.children(pair).next()?;
                TypeKind::DesignOf(Box::new(match ruleset.as_rule() {
                    Rule::text => self.plain_text(ruleset)?,
                    _ => self.name(ruleset),
                }))
            }
            Rule::one_of => {
                let children = &mut self.children(pair);
                match self.optional_formula(children)? {
                    Some(list) => TypeKind::OneOf(list.into()),
                    None => {
                        TypeKind::Choices(children.many(Rule::text, |text| self.plain_text(text))?)
                    }
                }
            }
            _ => {
                let path = self.term_with_suffixes(pair)?;
                match &path.kind {
                    ExprKind::Field(of, column) if let Some(table) = of.as_name() => {
                        TypeKind::Column(table.clone().into(), column.clone())
                    }
                    _ => TypeKind::Section(path.into()),
                }
            }
        };
        Ok(TypeSyntax { span, lists, kind })
    }
}

fn join(left: Expr, operator: Infix, right: Expr) -> Expr {
    let span = left.span.to(right.span);
    let kind = match (operator, left.kind) {
        (Infix::Arithmetic(operator), ExprKind::Arithmetic(first, mut rest))
            if first.span.start == span.start =>
        {
            rest.push((operator, right));
            ExprKind::Arithmetic(first, rest)
        }
        (Infix::And, ExprKind::And(mut all)) => {
            all.push(right);
            ExprKind::And(all)
        }
        (Infix::Or, ExprKind::Or(mut all)) => {
            all.push(right);
            ExprKind::Or(all)
        }
        (operator, kind) => {
            let left = Expr { kind, ..left };
            match operator {
                Infix::Or => ExprKind::Or(vec![left, right]),
                Infix::And => ExprKind::And(vec![left, right]),
                Infix::Arithmetic(operator) => {
                    ExprKind::Arithmetic(Box::new(left), vec![(operator, right)])
                }
                Infix::Compare(comparison) => {
                    ExprKind::Compare(comparison, Box::new(left), Box::new(right))
                }
                Infix::IsOneOf => ExprKind::IsOneOf(Box::new(left), Box::new(right)),
                Infix::IsNotOneOf => ExprKind::Not(Box::new(join(left, Infix::IsOneOf, right))),
            }
        }
    };
    Expr { span, kind }
}

fn unclear_what_if(span: Span) -> Diagnostic {
    error!(
        Syntax,
        "it is not clear how much of the formula this `with` covers"
    )
    .at(span)
    .help("Add parentheses: `(a + b) with (x = 1)` or `a + (b with (x = 1))`.")
}

/// `a + b with (…)` could mean two things, so it must have its parentheses.
fn refuse_bare_what_if(formula: &Expr) -> Parsed<()> {
    match &formula.kind {
        ExprKind::WhatIf(of, _) if of.span.start == formula.span.start => {
            Err(unclear_what_if(formula.span))
        }
        _ => Ok(()),
    }
}
