//! Failures, which are cheap to make and only worded if they are reported.

use super::{Evaluator, Place};
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{
    DefId, ItemId, NodeId, Reduction, Role, RowId, SectionId, Type, Value,
};
use crate::language::quantity::arithmetic::{Comparison, Fault};
use crate::language::quantity::dice::DiceFault;
use crate::language::quantity::digits;
use crate::language::source::words::{counted, listed, quoted};
use crate::language::source::{Span, limits};

#[derive(Debug)]
pub struct Failure {
    /// What was being worked out.
    pub place: Place,
    /// The node of its formula that failed. This is `None` if the fault is in the value as a whole.
    pub node: Option<NodeId>,
    pub cause: Cause,
    /// Whether a formula has read it. An input that is missing matters only then.
    pub is_needed: bool,
}

#[derive(Debug)]
pub enum Cause {
    /// A mistake that an earlier stage has reported.
    Reported,
    MissingInput,
    NoSeed,
    OutOfBounds(f64, Box<[(Comparison, f64)]>),
    Arithmetic(Fault),
    Dice(DiceFault),
    RollCount(f64),
    NothingToRoll(SectionId),
    NothingPasses(SectionId),
    EndlessRoll(SectionId),
    DoesNotApply(Place),
    NoRow(SectionId, Value),
    NotAvailable(RowId, usize),
    BetweenRows,
    UnknownRow(SectionId, Value),
    UnknownChoice(Value),
    BadLink {
        name: Value,
        names: Value,
        twice: bool,
    },
    NoPosition(f64, usize),
    Empty(Reduction),
    Circle(Box<[Place]>),
    Unsettled {
        places: Box<[Place]>,
        grows: bool,
    },
    NoGoal(f64, f64),
    WhatIfsTooDeep(Box<[Place]>),
    ItemsTooDeep,
    OutOfSteps,
    OutOfMemory,
}

impl Cause {
    /// Whether `exists` answers no to this failure, and does not pass it on.
    pub(super) fn is_absence(&self) -> bool {
        matches!(
            self,
            Cause::DoesNotApply(_)
                | Cause::NoRow(..)
                | Cause::NotAvailable(..)
                | Cause::NoPosition(..)
                | Cause::BadLink { twice: false, .. }
        )
    }

    pub fn is_missing_input(&self) -> bool {
        matches!(self, Cause::MissingInput | Cause::NoSeed)
    }
}

impl Evaluator<'_> {
    #[cold]
    pub(super) fn fail(&mut self, node: NodeId, cause: Cause) -> Value {
        self.fail_at(self.current_place(), Some(node), cause)
    }

    #[cold]
    pub(super) fn fail_at(&mut self, place: Place, node: Option<NodeId>, cause: Cause) -> Value {
        self.store.bytes += size_of::<Failure>();
        self.store.failures.push(Failure {
            place,
            node,
            is_needed: !cause.is_missing_input(),
            cause,
        });
        Value::Failed(self.store.failures.len() as u32 - 1)
    }

    /// Hands a failure to the formula that has read it.
    #[cold]
    pub(super) fn pass_on(&mut self, failure: u32) -> Value {
        // A sheet only shows an input, and a roll that nobody needs does not need its own inputs.
        let is_idle = |def: DefId| {
            self.graph[def].role == Role::Line || self.graph.is_rolled(def) || self.graph[def].rolls
        };
        if self.trace.is_none()
            && self
                .frames
                .last()
                .is_some_and(|frame| !is_idle(frame.place.def))
        {
            self.store.failures[failure as usize].is_needed = true;
        }
        Value::Failed(failure)
    }

    pub fn failure(&self, value: Value) -> Option<&Failure> {
        match value {
            Value::Failed(failure) => self.store.failures.get(failure as usize),
            _ => None,
        }
    }

    /// Words a failure, unless it has been reported already.
    pub fn diagnose(&self, failure: &Failure) -> Option<Diagnostic> {
        let (graph, place) = (self.graph, failure.place);
        let Some(definition) = graph.definitions.get(place.def.index()) else {
            return Some(over_budget("the vehicle", "memory"));
        };
        let span = failure
            .node
            .map(|node| graph.span(node))
            .or(self.given_at(place))
            .unwrap_or(definition.span);
        let path = self.path(place);
        let subject = if path.is_empty() {
            "this".to_owned()
        } else {
            format!("`{path}`")
        };
        let cannot = |code, cause: String| {
            Diagnostic::error(code, format!("{subject} can't be worked out: {cause}")).at(span)
        };
        let ty = failure
            .node
            .map_or(&definition.ty, |node| graph.type_of(node));
        let measure = ty.element().measure().cloned().unwrap_or_default();
        let named = |places: &[Place]| {
            places
                .iter()
                .map(|&place| (place.def, self.path(place)))
                .collect::<Vec<_>>()
        };
        Some(match &failure.cause {
            Cause::Reported => return None,
            Cause::MissingInput | Cause::NoSeed => self.missing(failure, &path),
            Cause::OutOfBounds(x, bounds) => {
                let bounds = listed(
                    bounds.iter().map(|(comparison, edge)| {
                        format!("{} {}", bound_words(*comparison), measure.show_in_full(*edge))
                    }),
                    "and",
                );
                let is_default = self.given_at(place).is_none();
                let how = if is_default { " by default" } else { "" };
                error!(OutOfBounds, "{subject} is {}{how}, but it must be {bounds}", measure.show_in_full(*x))
                    .at(span)
                    .label(Some(definition.span).filter(|&at| at != span), "its bounds are set here")
                    .label(self.store[place.item].span.filter(|_| is_default), "not given here")
                    .help(format!("Give it a value that is {bounds}."))
            }
            Cause::Arithmetic(Fault::Fraction(x)) => cannot(
                Code::NotWhole,
                format!("a whole number is wanted, and this comes to {}", measure.show_in_full(*x)),
            )
            .help("Say which way it goes, with `round(…)`, `floor(…)` or `ceil(…)`."),
            Cause::Arithmetic(fault) => {
                let (cause, help) = arithmetic_words(*fault);
                cannot(Code::Arithmetic, cause).help(help)
            }
            Cause::Dice(fault) => {
                let (cause, help) = fault.explain();
                cannot(Code::BadDice, cause).help(help)
            }
            Cause::RollCount(count) => cannot(Code::BadDice, format!("it asks for {} rolls", digits::full(*count)))
                .help("The number of rolls must be from 0 to 10,000."),
            Cause::NothingToRoll(section) => {
                cannot(Code::NoRow, format!("no row of `{}` has a range for these dice", graph[*section].title))
                    .help("Fill in that die column, or roll another.")
            }
            Cause::NothingPasses(section) => {
                cannot(Code::NoRow, format!("no row of `{}` passes its `where`", graph[*section].title))
                    .help("Loosen the `where`, or add a row that passes it.")
            }
            Cause::EndlessRoll(section) => {
                cannot(Code::Redirect, format!("a roll on `{}` keeps leading to more rolls", graph[*section].title))
                    .help("It was stopped after 10,000. Give fewer rows an `instead` cell, or loosen any `where`.")
            }
            Cause::DoesNotApply(absent) => {
                let (name, when) = (self.path(*absent), graph[absent.def].when.and_then(|when| graph[when].formula));
                cannot(Code::DoesNotApply, format!("it reads `{name}`, which does not apply to this vehicle"))
                    .label(when.map(|when| graph.span(when)), "this is false")
                    .help(format!(
                        "Give it the same `when`, or ask first: `if exists({0}) then {0} else …`.",
                        graph[absent.def].name
                    ))
            }
            Cause::NoRow(section, Value::Number(x)) => graph.no_band(*x, *section, span),
            Cause::NoRow(section, name) => graph.unknown_key(self.name(*name), *section, span),
            Cause::NotAvailable(row, column) => {
                cannot(Code::NotAvailable, format!("`{}` is not available", graph.cell_name(*row, *column)))
                    .label(graph[*row].cells[*column].span, "the table has no value here")
                    .help("Choose something that the table allows, or ask first with `exists(…)`.")
            }
            Cause::BetweenRows => {
                cannot(Code::NotAvailable, "it falls between two rows, and only numbers can be interpolated".to_owned())
                    .help("Put this column in a table of bands.")
            }
            Cause::UnknownRow(section, name) => graph.unknown_row(self.name(*name), *section, span),
            Cause::UnknownChoice(name) => graph.unknown_choice(self.name(*name), ty, span),
            Cause::BadLink { name, names, twice } => self.bad_link(&subject, span, self.name(*name), *names, *twice),
            Cause::NoPosition(n, len) => cannot(
                Code::EmptyList,
                format!("it asks for number {} of a list that has {}", digits::full(*n), counted(*len, "element")),
            )
            .help("Positions count from 1. Ask first with `exists(…)`."),
            Cause::Empty(reduction) => cannot(Code::EmptyList, "this list is empty".to_owned()).help(match reduction {
                Reduction::First => "Add something to fall back on: `first(list, fallback)`.",
                _ => "Add a number to fall back on, as in `max(0, list)`.",
            }),
            Cause::Circle(places) => graph.named_circle(named(places)),
            Cause::Unsettled { places, grows } => {
                let names = listed(places.iter().map(|&place| format!("`{}`", self.path(place))), "and");
                let cause = if *grows {
                    "it grows without end".to_owned()
                } else {
                    format!("it is still changing after {} passes", digits::full(limits::PASSES.into()))
                };
                let problem = error!(Unsettled, "the loop through {names} has no solution: {cause}");
                let problem = places.iter().take(4).fold(problem, |problem, place| problem.at(graph[place.def].span));
                problem.help("Each pass must change it by less than the last. Look for shares that add up to 100% or more, or a test that flips back and forth.")
            }
            Cause::NoGoal(from, to) => cannot(
                Code::NoGoal,
                format!("the goal is met neither at {} nor at {}", measure.show(*from), measure.show(*to)),
            )
            .help("Widen the range, or give the value a `when` that leaves out the vehicles which can't meet it."),
            Cause::WhatIfsTooDeep(places) if !places.is_empty() => graph
                .named_circle(named(places))
                .help("Each what-if opens another, without end. Let the what-if set a value that is on the loop."),
            Cause::WhatIfsTooDeep(_) => {
                cannot(Code::Limit, format!("what-ifs are nested more than {} deep", limits::NESTING))
                    .help("Set several values in one what-if.")
            }
            Cause::ItemsTooDeep => cannot(Code::Limit, format!("items are nested more than {} deep", limits::NESTING))
                .help("An item's default must not make another like it."),
            Cause::OutOfSteps => over_budget(&subject, "steps").label(definition.span, "it stopped here"),
            Cause::OutOfMemory => over_budget(&subject, "memory").label(definition.span, "it stopped here"),
        })
    }

    fn missing(&self, failure: &Failure, path: &str) -> Diagnostic {
        let (graph, Place { item, def }) = (self.graph, failure.place);
        let (name, ty) = (&graph[def].name, &graph[def].ty);
        let example = match ty {
            Type::Row(table) => graph
                .choosable(graph[*table].root)
                .next()
                .map(|row| quoted(graph.row_name(row))),
            Type::Choice(choices) => graph.choice_names(choices).next().map(quoted),
            _ => None,
        };
        let line = format!(
            "Add `{name} = {}`, giving {}",
            example.as_deref().unwrap_or("…"),
            graph.describe(ty)
        );
        let dice = if matches!(failure.cause, Cause::NoSeed) {
            ". To let the dice choose, give the vehicle a `seed`, or use `wainwright roll`"
        } else {
            ""
        };
        error!(MissingInput, "the vehicle does not give `{path}`")
            .label(
                self.store[item].span,
                if item == ItemId::VEHICLE {
                    "in this vehicle"
                } else {
                    "in this item"
                },
            )
            .label(graph[def].span, "the rules ask for it here")
            .help(format!(
                "{line}{dice}.{}",
                graph[def]
                    .doc
                    .as_ref()
                    .map_or_else(String::new, |doc| format!(" {}", doc.replace('\n', " ")))
            ))
    }

    fn bad_link(
        &self,
        subject: &str,
        span: Span,
        name: &str,
        names: Value,
        twice: bool,
    ) -> Diagnostic {
        let problem = |how: &str| {
            error!(
                BadLink,
                "{subject} names {}, and {how} called that",
                quoted(name)
            )
            .at(span)
        };
        if twice {
            return problem("two things are").help("Give each a name of its own.");
        }
        problem("nothing is").offer(
            name,
            self.store
                .elements(&names)
                .iter()
                .map(|&name| self.name(name)),
        )
    }
}

fn over_budget(subject: &str, what: &str) -> Diagnostic {
    error!(Limit, "working out {subject} takes more {what} than one vehicle is allowed")
        .help("Look for a list or a text that doubles, a roll that never ends, or what-ifs inside what-ifs.")
}

pub fn bound_words(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Greater => "more than",
        Comparison::Less => "less than",
        Comparison::AtMost => "at most",
        _ => "at least",
    }
}

fn arithmetic_words(fault: Fault) -> (String, &'static str) {
    match fault {
        Fault::DivisionByZero => (
            "it divides by zero".to_owned(),
            "Change the value that is 0, or let the rule test for it: `if x > 0 then … / x else …`.",
        ),
        Fault::NegativeRoot(x) => (
            format!(
                "it takes a root of the negative number {}",
                digits::sensible(x)
            ),
            "Keep it from going below zero, as in `sqrt(max(0, x))`.",
        ),
        Fault::Step(step) => (
            format!("it rounds to a step of {}", digits::sensible(step)),
            "A step must be more than 0.",
        ),
        Fault::Undefined(what, x) => (
            format!("{} has no {what}", digits::sensible(x)),
            "Test for that case first, with `if`.",
        ),
        Fault::Overflow | Fault::Fraction(_) => (
            "the result is too large".to_owned(),
            "Numbers reach to about 1e308. Look for a runaway power or product.",
        ),
    }
}
