//! Reads keys of numbers, joins their open ends, and finds overlaps and gaps.

use crate::language::check::Checker;
use crate::language::diagnostic::{Code, Diagnostic, error, warning};
use crate::language::graph::{Measure, Type};
use crate::language::quantity::arithmetic::Comparison;
use crate::language::quantity::band::{Band, Edge};
use crate::language::quantity::dice::Dice;
use crate::language::source::Span;
use crate::language::source::words::quoted;
use crate::language::syntax;
use crate::language::syntax::tree::CellSyntax;
use itertools::Itertools;
use std::cmp::Ordering;

/// A band, the cell that spells it, and what it leads to.
pub type BandEntry<'d, T> = (Band, &'d CellSyntax, T);

impl Checker<'_> {
    pub fn read_band(
        &self,
        cell: &CellSyntax,
        ty: &Type,
        die: Option<&Dice>,
    ) -> Result<Band, Diagnostic> {
        let measure = ty.measure().cloned().unwrap_or_default();
        let unreadable = |before: &str, after: &str| {
            let help = "Write one number, a range such as `10 to 11`, or an open band: \
                        `up to 400`, `under 400`, `from 96` or `over 96`.";
            let problem = error!(BadCell, "{before}{} {after}", quoted(&cell.text));
            problem.at(cell.span).help(help)
        };
        let is_own = |symbol: &str| self.graph.units.contains_key(symbol);
        let key = syntax::key(&cell.text, cell.span)
            .or_else(|| syntax::prefixed_key(&cell.text, is_own, cell.span))
            .ok_or_else(|| unreadable("", "is not a number or a band of numbers"))?;
        let mut band = Band::default();
        for (comparison, quantity) in key {
            let mut at = self.graph.read_lone(&quantity, &measure, cell.span)?;
            // On a d100, `00` is the top face; so is `0` on a d10.
            if let Some(top) = die.and_then(Dice::top_shown_as_zero).filter(|_| at == 0.0) {
                at = top as f64;
            }
            let side = match comparison {
                Comparison::AtLeast | Comparison::Greater => &mut band.low,
                _ => &mut band.high,
            };
            let closed = matches!(comparison, Comparison::AtLeast | Comparison::AtMost);
            if side.replace(Edge { at, closed }).is_some() {
                return Err(unreadable("", "gives the same edge twice"));
            }
        }
        if band.is_empty() {
            let problem = unreadable("the band ", "runs backwards");
            return Err(problem.help("Write the lower number first."));
        }
        Ok(band)
    }

    /// Sorts bands, and runs each open end to its neighbour. It gives false if any overlap.
    pub fn join_bands<T>(&mut self, entries: &mut [BandEntry<T>], title: &str) -> bool {
        let key = |entry: &BandEntry<T>| entry.0.sort_key();
        entries.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
        let problems = self.problems.len();
        for index in 1..entries.len() {
            let (below, above) = (entries[index - 1].0, entries[index].0);
            let overlaps = match (below.high, above.low) {
                (None, None) => true,
                (None, Some(low)) => {
                    entries[index - 1].0.high = Some(low.other_side());
                    entries[index - 1].0.is_empty()
                }
                (Some(high), None) => {
                    entries[index].0.low = Some(high.other_side());
                    entries[index].0.is_empty()
                }
                (high, low) => !Band { low, high }.is_empty(),
            };
            if overlaps {
                let (first, second) = (entries[index - 1].1, entries[index].1);
                let (one, other) = (quoted(&first.text), quoted(&second.text));
                let help = "Each number must lead to one row. For bands that meet, \
                            write `from 10` and `from 20`, or `up to 10` and `up to 20`.";
                let problem = error!(Overlap, "{one} and {other} overlap in `{title}`")
                    .label(second.span, "and this one")
                    .label(first.span, "this row");
                self.problems.push(problem.help(help));
            }
        }
        self.problems.len() == problems
    }

    /// Warns of numbers that fall between two bands. Single numbers need not meet.
    pub fn report_gaps<T>(&mut self, entries: &[BandEntry<T>], measure: &Measure, title: &str) {
        for (below, above) in entries.iter().tuple_windows() {
            let gap = between(Some(&below.0), Some(&above.0));
            let is_gap = if measure.whole {
                gap.whole_numbers().is_some()
            } else {
                !gap.is_empty()
            };
            if is_gap
                && (below.0.point().is_none() || above.0.point().is_none())
                && let (Some(low), Some(high)) = (gap.low, gap.high)
            {
                let (low, high) = (measure.show(low.at), measure.show(high.at));
                let help = "Bands written `up to …` or `from …` meet by themselves. \
                            If only whole numbers are looked up, give the key the type `whole`.";
                let problem = warning!(Gap, "`{title}` has no row between {low} and {high}")
                    .label(below.1.span, "this band ends")
                    .label(above.1.span, "before this one starts");
                self.warn(problem.help(help));
            }
        }
    }

    /// Checks that every total of the dice has a row, and that every row has a total.
    pub fn check_faces<T>(
        &mut self,
        entries: &[BandEntry<T>],
        die: &Dice,
        title: &str,
        heading: Span,
    ) {
        let (lowest, highest) = die.extremes();
        let possible = |band: Band| {
            let (low, high) = band.whole_numbers()?;
            die.totals_within(low as i64, high as i64)
        };
        let up_to = |high: i64| {
            if high == highest && die.explodes() {
                "or more".to_owned()
            } else {
                format!("to {high}")
            }
        };
        for index in 0..=entries.len() {
            let (below, above) = (entries[..index].last(), entries.get(index));
            let is_open = below.is_some_and(|below| below.0.high.is_none())
                || above.is_some_and(|above| above.0.low.is_none());
            let gap = between(below.map(|entry| &entry.0), above.map(|entry| &entry.0));
            if !is_open && let Some((low, high)) = possible(gap) {
                let totals = if low == high {
                    low.to_string()
                } else {
                    format!("{low} {}", up_to(high))
                };
                let message = format!("`{title}` has no row for a roll of {totals}");
                let at = below.or(above).map_or(heading, |entry| entry.1.span);
                self.error(
                    Code::Gap,
                    at,
                    message,
                    "Widen this row's range, or add a row.",
                );
            }
            let is_outside = |edge: &Edge| edge.at < lowest as f64 || edge.at > highest as f64;
            if let Some(&(band, cell, _)) = above
                && (possible(band).is_none() || band.low.iter().chain(&band.high).any(is_outside))
            {
                let range = quoted(&cell.text);
                let problem = error!(BadCell, "{range} has totals that these dice can't give")
                    .at(cell.span)
                    .label(heading, format!("from {lowest} {}", up_to(highest)))
                    .help("Correct the range, or the dice in the heading.");
                self.problems.push(problem);
            }
        }
    }
}

fn between(below: Option<&Band>, above: Option<&Band>) -> Band {
    Band {
        low: below.and_then(|band| band.high).map(Edge::other_side),
        high: above.and_then(|band| band.low).map(Edge::other_side),
    }
}
