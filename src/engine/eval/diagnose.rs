//! Words a failure for the GM, once it is to be reported.

use super::{Cause, Evaluator, Failure, Place};
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{DefId, Domain, ItemId, Node, Reduction, SectionId, Type, Value};
use crate::language::quantity::arithmetic::{Comparison, Fault};
use crate::language::quantity::digits;
use crate::language::source::words::{counted, listed, quoted};
use crate::language::source::{Span, limits};
use itertools::Itertools;

impl Evaluator<'_> {
    /// Where the condition under which a definition applies is written.
    pub fn when_span(&self, def: DefId) -> Option<Span> {
        Some(self.graph.span(self.graph[self.graph[def].when?].formula?))
    }

    /// Words a value's failure, if it has one that is not yet reported.
    pub fn problem(&self, value: Value) -> Option<Diagnostic> {
        self.diagnose(self.failure(value)?)
    }

    /// Words a failure, unless it has been reported already.
    pub fn diagnose(&self, failure: &Failure) -> Option<Diagnostic> {
        let (graph, place) = (self.graph, failure.place);
        let Some(definition) = graph.definitions.get(place.def.index()) else {
            return Some(over_budget("the vehicle", "memory"));
        };
        let (node, given) = (failure.node, self.given_at(place));
        let span = node.map(|node| graph.span(node)).or(given);
        let span = span.unwrap_or(definition.span);
        let path = self.path(place);
        let subject = if path.is_empty() {
            "this".to_owned()
        } else {
            format!("`{path}`")
        };
        let cannot = |code, cause: &str, help: &str| {
            let message = format!("{subject} can't be worked out: {cause}");
            Diagnostic::error(code, message).at(span).help(help)
        };
        let ty = node.map_or(&definition.ty, |node| graph.type_of(node));
        let measure = ty.element().measure().cloned().unwrap_or_default();
        let circle = |places: &[Place]| {
            let named = places.iter().map(|&place| (place.def, self.path(place)));
            graph.named_circle(named.collect_vec())
        };
        let title = |section: &SectionId| &graph[*section].title;
        let stopped = |what| {
            let problem = over_budget(&subject, what).label(definition.span, "it stopped here");
            problem.label(self.store[ItemId::VEHICLE].span, "for this vehicle")
        };
        Some(match &failure.cause {
            Cause::Reported => return None,
            Cause::MissingInput | Cause::NoSeed => self.missing(failure, &path),
            Cause::OutOfBounds(x, bounds) => {
                let words = |&(comparison, edge): &(Comparison, f64)| {
                    format!("{} {}", bound_words(comparison), measure.show_in_full(edge))
                };
                let (x, bounds) = (
                    measure.show_in_full(*x),
                    listed(bounds.iter().map(words), "and"),
                );
                let how = if given.is_none() { " by default" } else { "" };
                let declared = Some(definition.span).filter(|&at| at != span);
                let item = self.store[place.item].span.filter(|_| given.is_none());
                error!(
                    OutOfBounds,
                    "{subject} is {x}{how}, but it must be {bounds}"
                )
                .at(span)
                .label(declared, "its bounds are set here")
                .label(item, "not given here")
                .help(format!("Give it a value that is {bounds}."))
            }
            Cause::Arithmetic(Fault::Fraction(x)) => {
                let x = measure.show_in_full(*x);
                let cause = format!("a whole number is wanted, and this comes to {x}");
                let help = "Say which way it goes, with `round(…)`, `floor(…)` or `ceil(…)`.";
                cannot(Code::NotWhole, &cause, help)
            }
            Cause::Arithmetic(fault) => {
                let (cause, help) = arithmetic_words(*fault);
                cannot(Code::Arithmetic, &cause, help)
            }
            Cause::Dice(fault) => {
                let (cause, help) = fault.explain();
                cannot(Code::BadDice, &cause, help)
            }
            Cause::RollCount(count) => cannot(
                Code::BadDice,
                &format!("it asks for {} rolls", digits::full(*count)),
                "The number of rolls must be from 0 to 10,000.",
            ),
            Cause::NothingToRoll(section) => cannot(
                Code::NoRow,
                &format!("no row of `{}` has a range for these dice", title(section)),
                "Fill in that die column, or roll another.",
            ),
            Cause::NothingPasses(section) => cannot(
                Code::NoRow,
                &format!("no row of `{}` passes its `where`", title(section)),
                "Loosen the `where`, or add a row that passes it.",
            ),
            &Cause::TooFewRows(section, wanted, rows) => {
                let (cause, help) = graph.too_few_rows(section, wanted as f64, rows);
                cannot(Code::NoRow, &format!("it {cause}"), help)
            }
            Cause::EndlessRoll(section) => cannot(
                Code::Redirect,
                &format!("a roll on `{}` keeps leading to more rolls", title(section)),
                "It was stopped after 10,000. Give fewer rows an `instead` cell, \
                 or loosen any `where`.",
            ),
            Cause::DoesNotApply(absent) => {
                let (path, name) = (self.path(*absent), &graph[absent.def].name);
                let cause = format!("it reads `{path}`, which does not apply to this vehicle");
                let help = format!(
                    "Give it the same `when`, or ask first: `if exists({name}) then {name} else …`."
                );
                let when = self.when_span(absent.def);
                cannot(Code::DoesNotApply, &cause, &help).label(when, "this is false")
            }
            Cause::NoRow(section, Value::Number(x)) => graph.no_band(*x, *section, span),
            Cause::NoRow(section, name) => graph.unknown_key(self.name(*name), *section, span),
            Cause::NotAvailable(row, column) => {
                let cause = format!("`{}` is not available", graph.cell_name(*row, *column));
                let help = "Choose something that the table allows, or ask first with `exists(…)`.";
                let cell = graph[*row].cells[*column].span;
                cannot(Code::NotAvailable, &cause, help).label(cell, "the table has no value here")
            }
            Cause::BetweenRows => cannot(
                Code::NotAvailable,
                "it falls between two rows, and only numbers can be interpolated",
                "Put this column in a table of bands.",
            ),
            Cause::UnknownRow(section, name) => graph.unknown_row(self.name(*name), *section, span),
            Cause::UnknownChoice(name) => graph.unknown_choice(self.name(*name), ty, span),
            &Cause::BadLink { name, names, twice } => {
                let name = self.name(name);
                let how = if twice {
                    "two things are"
                } else {
                    "nothing is"
                };
                let message = format!("{subject} names {}, and {how} called that", quoted(name));
                let problem = Diagnostic::error(Code::BadLink, message).at(span);
                if twice {
                    problem.help("Give each a name of its own.")
                } else {
                    let names = self.store.elements(&names).iter();
                    problem.offer(name, names.map(|&name| self.name(name)))
                }
            }
            Cause::NoPosition(n, len) => {
                let (n, len) = (digits::full(*n), counted(*len, "element"));
                let cause = format!("it asks for number {n} of a list that has {len}");
                let help = "Positions count from 1. Ask first with `exists(…)`.";
                cannot(Code::EmptyList, &cause, help)
            }
            &Cause::NotInList(value) => {
                let sought = match node.map(|node| &graph[node]) {
                    Some(Node::Operation(_, operands)) => graph.type_of(operands[0]).element(),
                    _ => ty,
                };
                let cause = format!(
                    "{} is not in this list",
                    quoted(&self.show_to(value, sought, 0))
                );
                let help = "Ask first, as in `if x is one of list then position(x, list) else …`.";
                cannot(Code::NoRow, &cause, help)
            }
            &Cause::LongRange(first, last) => {
                let (first, last) = (digits::full(first), digits::full(last));
                let cause = format!("the range from {first} to {last} is too long for one vehicle");
                cannot(
                    Code::Limit,
                    &cause,
                    "Give whatever sets its length an upper bound.",
                )
            }
            Cause::Empty(reduction) => {
                let help = match reduction {
                    Reduction::First => "Add something to fall back on: `first(list, fallback)`.",
                    _ => "Add a number to fall back on, as in `max(0, list)`.",
                };
                cannot(Code::EmptyList, "this list is empty", help)
            }
            Cause::InDesign(problem) => problem.clone().by_way_of(span, "read here"),
            &Cause::NotInDesign(design, name) => self.unread_design(design, name, false, span),
            &Cause::UnlikeInDesign(design, name) => self.unread_design(design, name, true, span),
            Cause::Circle(places) => circle(places),
            Cause::Unsettled { places, grows } => self.unsettled(places, *grows),
            Cause::NoGoal(from, to) => {
                let (from, to) = (measure.show(*from), measure.show(*to));
                let cause = format!("the goal is met neither at {from} nor at {to}");
                let help = "Widen the range, or give the value a `when` that leaves out the \
                            vehicles which can't meet it.";
                cannot(Code::NoGoal, &cause, help)
            }
            Cause::EmptyRange(from, to) => {
                let (from, to) = (measure.show_in_full(*from), measure.show_in_full(*to));
                let cause = format!("the range from {from} to {to} is empty");
                let help = "Write the lower end first, or give the value a `when` that leaves \
                            out the vehicles for which there is nothing to choose from.";
                cannot(Code::BadRange, &cause, help)
            }
            Cause::LostItem(set) => {
                let (set, list) = (self.path(*set), &definition.name);
                let help = "Give each item a `name` of its own, and set only those that are \
                            still in the list.";
                error!(
                    BadLink,
                    "this what-if sets `{set}`, but it also changes `{list}`, \
                     so that the item can't be found there"
                )
                .at(span)
                .help(help)
            }
            Cause::WhatIfsTooDeep(places) if !places.is_empty() => circle(places).help(
                "Each what-if opens another, without end. \
                 Let the what-if set a value that is on the loop.",
            ),
            Cause::WhatIfsTooDeep(_) => {
                let cause = format!("what-ifs are nested more than {} deep", limits::NESTING);
                cannot(Code::Limit, &cause, "Set several values in one what-if.")
            }
            Cause::ItemsTooDeep => cannot(
                Code::Limit,
                &format!("items are nested more than {} deep", limits::NESTING),
                "An item's default must not make another like it.",
            ),
            Cause::OutOfSteps => stopped("steps"),
            Cause::OutOfMemory => stopped("memory"),
        })
    }

    fn unsettled(&self, places: &[Place], grows: bool) -> Diagnostic {
        let names = listed(
            places
                .iter()
                .map(|&place| format!("`{}`", self.path(place))),
            "and",
        );
        let cause = if grows {
            "it grows without end".to_owned()
        } else {
            let passes = digits::full(limits::PASSES.into());
            format!("it is still changing after {passes} passes")
        };
        let help = "Each pass must change it by less than the last. Look for shares that add up \
                    to 100% or more, or a test that flips back and forth.";
        let problem = error!(
            Unsettled,
            "the loop through {names} has no solution: {cause}"
        )
        .help(help);
        let spans = places.iter().map(|place| self.graph[place.def].span);
        spans.take(4).fold(problem, Diagnostic::at)
    }

    fn missing(&self, failure: &Failure, path: &str) -> Diagnostic {
        let (graph, Place { item, def }) = (self.graph, failure.place);
        let (name, ty) = (&graph[def].name, &graph[def].ty);
        let example = match ty {
            // Only the vehicle can say which rows of several sections are open to it.
            Type::Row(table)
                if graph[*table].keys.len() == 1 && matches!(graph[def].domain, Domain::Any) =>
            {
                graph
                    .choosable(graph[*table].root)
                    .next()
                    .map(|row| graph.row_name(row))
            }
            Type::Choice(choices) => graph.choice_names(choices).next(),
            _ => None,
        };
        let (example, ty) = (example.map_or("…".to_owned(), quoted), graph.describe(ty));
        let dice = if matches!(failure.cause, Cause::NoSeed) {
            ". To let the dice choose, give the vehicle a `seed`, or use `wainwright roll`"
        } else {
            ""
        };
        let holder = if item == ItemId::VEHICLE {
            "in this vehicle"
        } else {
            "in this item"
        };
        let doc = graph[def].doc.as_ref();
        let doc = doc.map_or_else(String::new, |doc| format!(" {}", doc.replace('\n', " ")));
        let help = format!("Add `{name} = {example}`, giving {ty}{dice}.{doc}");
        error!(MissingInput, "the vehicle does not give `{path}`")
            .label(self.store[item].span, holder)
            .label(graph[def].span, "the rules ask for it here")
            .help(help)
            .page_help("Give it in the vehicle's form.")
    }
}

fn over_budget(subject: &str, what: &str) -> Diagnostic {
    let help = "Look for a list or a text that doubles, a roll that never ends, \
                or what-ifs inside what-ifs.";
    error!(
        Limit,
        "working out {subject} takes more {what} than one vehicle is allowed"
    )
    .help(help)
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
    let show = digits::sensible;
    match fault {
        Fault::DivisionByZero => (
            "it divides by zero".to_owned(),
            "Change the value that is 0, or let the rule test for it: \
             `if x > 0 then … / x else …`.",
        ),
        Fault::NegativeRoot(x) => (
            format!("it takes a root of the negative number {}", show(x)),
            "Keep it from going below zero, as in `sqrt(max(0, x))`.",
        ),
        Fault::Step(step) => (
            format!("it rounds to a step of {}", show(step)),
            "A step must be more than 0.",
        ),
        Fault::Undefined(what, x) => (
            format!("{} has no {what}", show(x)),
            "Test for that case first, with `if`.",
        ),
        Fault::Overflow | Fault::Fraction(_) => (
            "the result is too large".to_owned(),
            "Numbers reach to about 1e308. Look for a runaway power or product.",
        ),
    }
}
