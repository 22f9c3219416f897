//! Evenly spaced numbers, and how they are written: `100..500:50`, `1..3 t:0.5`.

use super::grid::MOST_DESIGNS;
use crate::engine::vehicle::read_quantity;
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{Graph, Measure};
use crate::language::quantity::arithmetic::{Comparison, Operator, ceil, floor, less, whole};
use crate::language::source::Span;
use crate::language::source::words::quoted;
use crate::language::syntax::tree::Quantity;

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// `first` and `step` are multiplied by `scale`, to whole numbers if possible, so 0.1 × 3 is 0.3.
#[derive(Debug)]
pub struct Steps {
    pub first: f64,
    pub step: f64,
    pub scale: f64,
    pub count: u64,
}

impl Steps {
    fn new(first: f64, last: f64, step: f64) -> Steps {
        let count = (floor(Operator::Subtract.apply(last, first) / step) + 1.0)
            .min(MOST_DESIGNS as f64 + 1.0) as u64;
        let exact = |x: f64| {
            Some(x.round())
                .filter(|near| (near - x).abs() <= 4.0 * f64::EPSILON * x.abs() && x.abs() < 1e13)
        };
        let scaled = |scale: f64| Some((exact(first * scale)?, exact(step * scale)?, scale));
        let scaled = (0..12).find_map(|power| scaled(10_u64.pow(power) as f64));
        let (first, step, scale) = scaled.unwrap_or((first, step, 1.0));
        Steps {
            first,
            step,
            scale,
            count,
        }
    }

    /// Steps through each whole unit, or each whole percent, between an input's bounds.
    pub fn within(
        measure: &Measure,
        low: (Comparison, f64),
        high: (Comparison, f64),
    ) -> Option<Steps> {
        let step = if measure.percent { 0.01 } else { 1.0 };
        let (first, last) = (first_within(low, step), last_within(high, step));
        Some(Steps::new(first, last, step)).filter(|steps| steps.count > 0)
    }

    /// The position whose number is nearest to `x`.
    pub fn nearest(&self, x: f64) -> u64 {
        (((x * self.scale - self.first) / self.step).round() as u64).min(self.count - 1)
    }

    #[inline]
    pub fn at(&self, position: u64) -> f64 {
        Operator::Add.apply(self.first, position as f64 * self.step) / self.scale
    }
}

/// The least multiple of `step` that a lower bound allows.
pub fn first_within((comparison, edge): (Comparison, f64), step: f64) -> f64 {
    let near = ceil(edge / step);
    let holds = comparison.holds(near * step, edge);
    step * if holds { near } else { near + 1.0 }
}

/// The greatest multiple of `step` that an upper bound allows.
pub fn last_within((comparison, edge): (Comparison, f64), step: f64) -> f64 {
    let near = floor(edge / step);
    let holds = comparison.holds(near * step, edge);
    step * if holds { near } else { near - 1.0 }
}

/// A piece of what was typed, with its span.
#[derive(Clone, Copy)]
pub struct Substring<'t> {
    pub text: &'t str,
    pub span: Span,
}

impl<'t> Substring<'t> {
    pub fn new(text: &'t str, span: Span) -> Substring<'t> {
        Substring { text, span }
    }

    /// Takes a range of the text, without the spaces around it.
    pub fn part(self, range: std::ops::Range<usize>) -> Substring<'t> {
        let start = range.end - self.text[range.clone()].trim_start().len();
        let text = self.text[range].trim();
        Substring::new(text, self.span.within(start..start + text.len()))
    }

    pub fn split_once(self, mark: &str) -> Option<(Substring<'t>, Substring<'t>)> {
        let at = self.text.find(mark)?;
        let rest = at + mark.len()..self.text.len();
        Some((self.part(0..at), self.part(rest)))
    }

    /// Splits off what follows `mark`, if it is there.
    pub fn split_off(self, mark: &str) -> (Substring<'t>, Option<Substring<'t>>) {
        let (first, rest) = self.split_once(mark).unzip();
        (first.unwrap_or(self), rest)
    }

    /// Gives the length of the name in quotes that the text starts with, or else 0.
    /// A quote that stands anywhere else is part of a name, as in `5" gun`.
    fn quoted_len(self) -> usize {
        let Some(rest) = self.text.strip_prefix(QUOTES) else {
            return 0;
        };
        let ends = rest
            .match_indices(QUOTES)
            .map(|(at, quote)| &rest[at + quote.len()..]);
        let is_end = |after: &&str| {
            let after = after.trim_start();
            after.is_empty() || after.starts_with(',') || after.starts_with("..")
        };
        ends.into_iter()
            .find(is_end)
            .map_or(0, |after| self.text.len() - after.len())
    }

    pub fn is_quoted(self) -> bool {
        self.quoted_len() == self.text.len().max(1)
    }

    pub fn unquoted(self) -> Substring<'t> {
        let inner = self
            .text
            .strip_prefix(QUOTES)
            .and_then(|it| it.strip_suffix(QUOTES));
        let text = inner.filter(|_| self.is_quoted()).unwrap_or(self.text);
        Substring { text, ..self }
    }

    /// Does what [`Substring::split_once`] does, but passes over a name in quotes at the start.
    pub fn split_unquoted(self, mark: &str) -> Option<(Substring<'t>, Substring<'t>)> {
        let at = self.quoted_len() + self.text[self.quoted_len()..].find(mark)?;
        Some((
            self.part(0..at),
            self.part(at + mark.len()..self.text.len()),
        ))
    }

    /// Splits the text at its commas, but for those in quotes.
    pub fn list(self, of_numbers: bool) -> Result<Vec<Substring<'t>>, Diagnostic> {
        let is_spaced = of_numbers && self.text.contains(", ");
        let mark = if is_spaced { ", " } else { "," };
        let is_thousand = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
        if of_numbers && !is_spaced && self.text.split(',').skip(1).any(is_thousand) {
            let problem = error!(
                AmbiguousNumber,
                "a comma here could separate two numbers, or the thousands of one"
            );
            return Err(problem.at(self.span).help(
                "Put a space after each comma that separates two numbers, and quotes around it all.",
            ));
        }
        let (mut pieces, mut rest) = (Vec::new(), self);
        while let Some((first, others)) = rest.first_of_list(mark) {
            pieces.push(first);
            rest = others;
        }
        pieces.push(rest);
        if pieces.iter().any(|piece| piece.text.is_empty()) {
            let help = "Write a range as in `=1..5`, or a list as in `=1,2,5`. \
                        With no `=`, every value that the rules allow is tried.";
            let problem = error!(BadRange, "a value is missing here");
            return Err(problem.at(self.span).help(help));
        }
        Ok(pieces)
    }

    /// The first piece may be a range, whose far end has quotes of its own.
    fn first_of_list(self, mark: &str) -> Option<(Substring<'t>, Substring<'t>)> {
        let (first, _) = self.split_unquoted(mark)?;
        let far_end = first.split_unquoted("..").and(self.split_unquoted(".."));
        let (_, others) = far_end.map_or(self, |(_, end)| end).split_unquoted(mark)?;
        let end = self.text[..self.text.len() - others.text.len()].rfind(',')?;
        Some((self.part(0..end), others))
    }

    fn quantity(self, graph: &Graph, measure: &Measure) -> Result<Quantity, Diagnostic> {
        read_quantity(graph, self.text, measure, self.span).ok_or_else(|| {
            let problem = match self.text {
                "" => error!(BadRange, "this range lacks a number"),
                text => error!(BadRange, "{} is not a number", quoted(text)),
            };
            let help = "Write a range as FIRST..LAST or FIRST..LAST:STEP, as in 100..500:50.";
            let on_page = "From, To and Step each take one number.";
            problem.at(self.span).help(help).page_help(on_page)
        })
    }
}

/// Reads the two sides of a `..`. A bare number takes the first unit written, or else the input's.
pub fn read(
    graph: &Graph,
    measure: &Measure,
    (from, rest): (Substring, Substring),
) -> Result<Steps, Diagnostic> {
    let (to, by) = rest.split_off(":");
    let (span, has_step) = (from.span.to(rest.span), by.is_some());
    let by = by.unwrap_or(Substring { text: "1", span });
    let read = |piece: Substring| piece.quantity(graph, measure);
    let written = [read(from)?, read(to)?, read(by)?];
    // A step's unit says nothing of the ends: `0..2000:0.5 t`.
    let model = written[..2].iter().find(|quantity| !quantity.is_bare());
    let number = |quantity: &Quantity, span: Span| {
        let like = model.filter(|_| quantity.is_bare()).unwrap_or(quantity);
        let quantity = Quantity {
            amount: quantity.amount,
            ..like.clone()
        };
        let x = graph.read_lone(&quantity, measure, span)?;
        if !measure.whole {
            return Ok(x);
        }
        whole(x).ok_or_else(|| {
            let x = measure.show_in_full(x);
            let problem = error!(NotWhole, "the input is a whole number, and this is {x}");
            let help = "Give whole numbers for the ends and the step.";
            problem.at(span).help(help)
        })
    };
    let first = number(&written[0], from.span)?;
    let last = number(&written[1], to.span)?;
    let step = if measure.percent && !has_step {
        0.01
    } else {
        number(&written[2], by.span)?
    };
    let steps = Steps::new(first, last, step);
    let [from, to, stride] = [first, last, step].map(|x| measure.loosened().show(x));
    let refuse = |message: String, at: Span, help: &str| {
        Err(Diagnostic::error(Code::BadRange, message).at(at).help(help))
    };
    if step <= 0.0 {
        let message = format!("a step of {stride} never gets from one end to the other");
        refuse(message, by.span, "Give a step of more than 0.")
    } else if less(last, first) {
        let message = format!("this range runs backward, from {from} to {to}");
        refuse(message, span, "Write the lower end first.")
    } else if steps.count == 1 && less(first, last) {
        let message = format!("a step of {stride} goes straight past the end, {to}");
        let help = "Give a smaller step after a colon, as in 0..0.5:0.1.";
        refuse(message, by.span, help).map_err(|it| it.page_help("Give a smaller step."))
    } else {
        Ok(steps)
    }
}
