//! Evenly spaced numbers, and how they are written: `100..500:50`, `1..3 t:0.5`.

use super::grid::MOST_DESIGNS;
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{Graph, Measure};
use crate::language::quantity::arithmetic::{Comparison, Operator, ceil, floor, less, whole};
use crate::language::source::Span;
use crate::language::source::words::quoted;
use crate::language::syntax;
use crate::language::syntax::tree::Quantity;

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
        let scaled = |scale: f64| {
            Some(Steps {
                first: exact(first * scale)?,
                step: exact(step * scale)?,
                scale,
                count,
            })
        };
        (0..12)
            .find_map(|power| scaled(10_u64.pow(power) as f64))
            .unwrap_or(Steps {
                first,
                step,
                scale: 1.0,
                count,
            })
    }

    /// Steps through each whole unit, or each whole percent, between an input's bounds.
    pub fn within(
        measure: &Measure,
        low: (Comparison, f64),
        high: (Comparison, f64),
    ) -> Option<Steps> {
        let step = if measure.percent { 0.01 } else { 1.0 };
        let inside = |(comparison, edge): (Comparison, f64), near: f64, inward: f64| {
            step * if comparison.holds(near * step, edge) {
                near
            } else {
                near + inward
            }
        };
        let (first, last) = (
            inside(low, ceil(low.1 / step), 1.0),
            inside(high, floor(high.1 / step), -1.0),
        );
        Some(Steps::new(first, last, step)).filter(|steps| steps.count > 0)
    }

    #[inline]
    pub fn at(&self, position: u64) -> f64 {
        Operator::Add.apply(self.first, position as f64 * self.step) / self.scale
    }
}

/// A piece of what was typed, with its span.
#[derive(Clone, Copy)]
pub struct Substring<'t> {
    pub text: &'t str,
    pub span: Span,
}

impl<'t> Substring<'t> {
    /// Takes a range of the text, without the spaces around it.
    fn part(self, range: std::ops::Range<usize>) -> Substring<'t> {
        let start = range.end - self.text[range.clone()].trim_start().len();
        let text = self.text[range].trim();
        Substring {
            text,
            span: self.span.within(start..start + text.len()),
        }
    }

    pub fn split_once(self, mark: &str) -> Option<(Substring<'t>, Substring<'t>)> {
        let at = self.text.find(mark)?;
        Some((
            self.part(0..at),
            self.part(at + mark.len()..self.text.len()),
        ))
    }

    /// Splits the text at its commas.
    pub fn list(self, of_numbers: bool) -> Result<Vec<Substring<'t>>, Diagnostic> {
        let mark = if of_numbers && self.text.contains(", ") {
            ", "
        } else {
            ","
        };
        let is_thousand = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
        if of_numbers && mark == "," && self.text.split(',').skip(1).any(is_thousand) {
            let problem = error!(
                AmbiguousNumber,
                "a comma here could part two numbers, or the thousands of one"
            );
            return Err(problem.at(self.span).help(
                "Put a space after each comma that parts two numbers, and quotes around it all.",
            ));
        }
        let (mut pieces, mut rest) = (Vec::new(), self);
        while let Some((first, others)) = rest.split_once(mark) {
            pieces.push(first);
            rest = others;
        }
        pieces.push(rest);
        if pieces.iter().any(|piece| piece.text.is_empty()) {
            let help = "Write a range as in `=1..5`, or a list as in `=1,2,5`. With no `=`, every value that the rules allow is tried.";
            return Err(error!(BadRange, "a value is missing here")
                .at(self.span)
                .help(help));
        }
        Ok(pieces)
    }

    fn quantity(self) -> Result<Quantity, Diagnostic> {
        let mut quantity = syntax::lone_number(self.text, self.span).ok_or_else(|| {
            let message = match self.text {
                "" => "this range lacks a number".to_owned(),
                text => format!("{} is not a number", quoted(text)),
            };
            Diagnostic::error(Code::BadRange, message)
                .at(self.span)
                .help("Write a range as FIRST..LAST or FIRST..LAST:STEP, as in 100..500:50.")
        })?;
        quantity
            .unit
            .iter_mut()
            .flat_map(|unit| &mut unit.factors)
            .for_each(|(name, _)| name.span = self.span);
        Ok(quantity)
    }
}

/// Reads the two sides of a `..`. A bare number takes the first unit written, or else the input's.
pub fn read(
    graph: &Graph,
    measure: &Measure,
    (from, rest): (Substring, Substring),
) -> Result<Steps, Diagnostic> {
    let (to, by) = rest
        .split_once(":")
        .map_or((rest, None), |(to, by)| (to, Some(by)));
    let (span, has_step) = (from.span.to(rest.span), by.is_some());
    let by = by.unwrap_or(Substring { text: "1", span });
    let written = [from.quantity()?, to.quantity()?, by.quantity()?];
    // A step's unit says nothing of the ends: `0..2000:0.5 t`.
    let model = written[..2].iter().find(|quantity| !quantity.is_bare());
    let number = |quantity: &Quantity, span: Span| {
        let like = model.filter(|_| quantity.is_bare()).unwrap_or(quantity);
        let x = graph.read_lone(
            &Quantity {
                amount: quantity.amount,
                ..like.clone()
            },
            measure,
            span,
        )?;
        if !measure.whole {
            return Ok(x);
        }
        whole(x).ok_or_else(|| {
            error!(
                NotWhole,
                "the input is a whole number, and this is {}",
                measure.show_in_full(x)
            )
            .at(span)
            .help("Give whole numbers for the ends and the step.")
        })
    };
    let (first, last) = (
        number(&written[0], from.span)?,
        number(&written[1], to.span)?,
    );
    let step = if measure.percent && !has_step {
        0.01
    } else {
        number(&written[2], by.span)?
    };
    let [shown_first, shown_last, shown_step] = [first, last, step].map(|x| measure.show(x));
    let steps = Steps::new(first, last, step);
    let (message, at, help) = if step <= 0.0 {
        (
            format!("a step of {shown_step} never gets from one end to the other"),
            by.span,
            "Give a step of more than 0.".to_owned(),
        )
    } else if less(last, first) {
        (
            format!("this range runs backward, from {shown_first} to {shown_last}"),
            span,
            "Write the lower end first.".to_owned(),
        )
    } else if steps.count == 1 && less(first, last) {
        let help = "Give a smaller step after a colon, as in 0..0.5:0.1.".to_owned();
        (
            format!("a step of {shown_step} goes straight past the end, {shown_last}"),
            by.span,
            help,
        )
    } else {
        return Ok(steps);
    };
    Err(Diagnostic::error(Code::BadRange, message).at(at).help(help))
}
