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
        let unreadable = |message: String| {
            let help = "Write one number, a range such as `10 to 11`, or an open band: `up to 400`, `under 400`, `from 96` or `over 96`.";
            Diagnostic::error(Code::BadCell, message)
                .at(cell.span)
                .help(help)
        };
        let key = syntax::key(&cell.text, cell.span).ok_or_else(|| {
            unreadable(format!(
                "{} is not a number or a band of numbers",
                quoted(&cell.text)
            ))
        })?;
        let mut band = Band::default();
        for (comparison, quantity) in key {
            let mut at = self.graph.read_lone(&quantity, &measure, cell.span)?;
            // On a d100, `00` is the top face; so is `0` on a d10.
            if let Some((1, top @ (10 | 100 | 1000))) =
                die.map(Dice::extremes).filter(|_| at == 0.0)
            {
                at = top as f64;
            }
            let side = if matches!(comparison, Comparison::AtLeast | Comparison::Greater) {
                &mut band.low
            } else {
                &mut band.high
            };
            if side
                .replace(Edge {
                    at,
                    closed: matches!(comparison, Comparison::AtLeast | Comparison::AtMost),
                })
                .is_some()
            {
                return Err(unreadable(format!(
                    "{} gives the same edge twice",
                    quoted(&cell.text)
                )));
            }
        }
        if band.is_empty() {
            return Err(
                unreadable(format!("the band {} runs backwards", quoted(&cell.text)))
                    .help("Write the lower number first."),
            );
        }
        Ok(band)
    }

    /// Sorts bands, and runs each open end to its neighbour. It gives false if any overlap.
    pub fn join_bands<T>(&mut self, entries: &mut [BandEntry<T>], title: &str) -> bool {
        entries.sort_by(|a, b| {
            a.0.sort_key()
                .partial_cmp(&b.0.sort_key())
                .unwrap_or(std::cmp::Ordering::Equal)
        });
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
                (Some(high), Some(low)) => !Band {
                    low: Some(low),
                    high: Some(high),
                }
                .is_empty(),
            };
            if overlaps {
                let (first, second) = (entries[index - 1].1, entries[index].1);
                self.problems.push(
                    error!(Overlap, "{} and {} overlap in `{title}`", quoted(&first.text), quoted(&second.text))
                        .label(second.span, "and this one")
                        .label(first.span, "this row")
                        .help("Each number must lead to one row. For bands that meet, write `from 10` and `from 20`, or `up to 10` and `up to 20`."),
                );
            }
        }
        self.problems.len() == problems
    }

    /// Warns of numbers that fall between two bands. Single numbers are not bands, and need not meet.
    pub fn report_gaps<T>(&mut self, entries: &[BandEntry<T>], measure: &Measure, title: &str) {
        for pair in entries.windows(2) {
            let (below, above) = (&pair[0], &pair[1]);
            let gap = between(Some(&below.0), Some(&above.0));
            let is_gap = if measure.whole {
                gap.whole_numbers().is_some()
            } else {
                !gap.is_empty()
            };
            if let (true, Some(low), Some(high)) = (
                is_gap && (below.0.point().is_none() || above.0.point().is_none()),
                gap.low,
                gap.high,
            ) {
                self.problems.push(
                    warning!(Gap, "`{title}` has no row between {} and {}", measure.show(low.at), measure.show(high.at))
                        .label(below.1.span, "this band ends")
                        .label(above.1.span, "before this one starts")
                        .help("Bands written `up to …` or `from …` meet by themselves. If only whole numbers are looked up, give the key the type `whole`."),
                );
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
            let can_give = |total: &i64| die.can_give(*total as f64, &mut 10_000).unwrap_or(true);
            let totals = || {
                (low.max(lowest as f64) as i64..=high.min(highest as f64) as i64).filter(can_give)
            };
            Some((totals().next()?, totals().next_back()?))
        };
        for index in 0..=entries.len() {
            let (below, above) = (
                index.checked_sub(1).map(|below| &entries[below]),
                entries.get(index),
            );
            let is_open = below.is_some_and(|below| below.0.high.is_none())
                || above.is_some_and(|above| above.0.low.is_none());
            if let Some((low, high)) =
                possible(between(below.map(|e| &e.0), above.map(|e| &e.0))).filter(|_| !is_open)
            {
                let totals = if low == high {
                    low.to_string()
                } else {
                    format!("{low} to {high}")
                };
                let message = format!("`{title}` has no row for a roll of {totals}");
                let help = "Widen this row's range, or add a row.";
                self.error(
                    Code::Gap,
                    below.or(above).map_or(heading, |entry| entry.1.span),
                    message,
                    help,
                );
            }
            let is_out_of_range = |edge: Option<Edge>| {
                edge.is_some_and(|edge| edge.at < lowest as f64 || edge.at > highest as f64)
            };
            if let Some((_, cell, _)) = above.filter(|(band, ..)| {
                possible(*band).is_none() || is_out_of_range(band.low) || is_out_of_range(band.high)
            }) {
                let problem = error!(
                    BadCell,
                    "{} has totals that these dice can't give",
                    quoted(&cell.text)
                );
                self.problems.push(
                    problem
                        .at(cell.span)
                        .label(heading, format!("from {lowest} to {highest}"))
                        .help("Mend the range, or the dice in the heading."),
                );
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
