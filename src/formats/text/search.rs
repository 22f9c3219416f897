//! Puts a search, and what it has found, into words and a table.

use super::columns::{AlignedCell, paragraph, strong, write_aligned};
use crate::analysis::search::{
    OffTape, ResultCell, ResultColumn, Search, SearchResults, show_count,
};
use crate::formats::{PlainCell, PlainTable};
use crate::language::quantity::digits;
use crate::language::source::Sources;
use itertools::{Itertools, chain};

/// At most this many checks or conditions are named when no design is kept.
const MOST_OBSTACLES: usize = 5;
/// The method names at most this many axes, causes, and values for each cause.
const MOST_AXES: usize = 8;
const MOST_CAUSES: usize = 4;
const MOST_NAMES: usize = 2;

fn count(n: u64) -> String {
    digits::full(n as f64)
}

pub(super) fn designs(n: u64) -> String {
    any_designs(n as f64)
}

fn any_designs(n: f64) -> String {
    format!(
        "{} design{}",
        show_count(n),
        if n == 1.0 { "" } else { "s" }
    )
}

/// Joins the first few of these, and counts the rest.
pub(super) fn first_few(
    all: impl ExactSizeIterator<Item = String>,
    most: usize,
    between: &str,
) -> String {
    let more = all.len().saturating_sub(most);
    let first = all.take(most).join(between);
    if more == 0 {
        first
    } else {
        format!("{first} and {} more", count(more as u64))
    }
}

fn off_tape(cause: &OffTape, sources: &Sources) -> String {
    let names = first_few(cause.names.iter().cloned(), MOST_NAMES, ", ");
    let how_often = match cause.runs {
        Some(runs) => format!(
            "once for each combination of the inputs behind it ({} in all)",
            count(runs)
        ),
        None => "for every design that passes the rest".to_owned(),
    };
    let (construct, place) = (cause.construct, sources.location(cause.span));
    format!(
        "The ordinary evaluator works out {names} {how_often}, because of {construct} ({place})."
    )
}

impl Search {
    /// Says how the search will run: its axes, and what is on the tape and what is not.
    pub fn method(&self, sources: &Sources) -> Vec<String> {
        let method = self.method_data();
        let axis = |&(path, values): &(&str, f64)| format!("{} of {path}", show_count(values));
        let axes = first_few(method.axes.iter().map(axis), MOST_AXES, " × ");
        let (steps, lanes) = (count(method.steps as u64), designs(method.lanes as u64));
        let vectors = method.vectors;
        let mut lines = vec![
            format!("The grid has {}: {axes}.", any_designs(method.designs)),
            format!(
                "The tape has {steps} steps, \
                 and takes {lanes} at a time with {vectors} instructions."
            ),
        ];
        lines.extend(
            method
                .off_tape
                .iter()
                .take(MOST_CAUSES)
                .map(|cause| off_tape(cause, sources)),
        );
        if let more @ 1.. = method.off_tape.len().saturating_sub(MOST_CAUSES) {
            lines.push(format!("It has {more} more such causes."));
        }
        if method.has_doubts {
            let doubts = "The ordinary evaluator judges any design \
                that may need an input which is not given.";
            lines.push(doubts.to_owned());
        }
        if method.off_tape.is_empty() {
            lines.push("Every check, condition and goal is on the tape.".to_owned());
        }
        lines
    }
}

impl SearchResults {
    /// A spreadsheet gets bare numbers, so its headings must carry the units.
    pub fn table(&self, units_in_headings: bool) -> PlainTable {
        let headings = self.headings.iter().map(|heading| match &*heading.unit {
            unit if units_in_headings && !unit.is_empty() => format!("{} ({unit})", heading.name),
            _ => heading.name.clone(),
        });
        let rows = self.best.iter().zip(1..).map(|(winner, rank)| {
            let cells = winner.cells.iter().map(|cell| PlainCell {
                shown: cell.shown.clone(),
                number: cell.number,
            });
            chain!([PlainCell::plain(rank.into())], cells)
        });
        PlainTable {
            title: self.title(),
            notes: self.notes(),
            ..PlainTable::new(chain!(["#".to_owned()], headings), rows)
        }
    }

    pub fn to_text(&self, colour: bool) -> String {
        let headings = self.headings.iter().map(|heading| &*heading.name);
        let mut rows = vec![AlignedCell::row(chain!(["#"], headings))];
        for (winner, rank) in self.best.iter().zip(1..) {
            let cells = winner.cells.iter().zip(&self.headings).map(aligned);
            rows.push(chain!([AlignedCell::number(&count(rank), 0)], cells).collect());
        }
        let mut out = format!("{}\n\n", strong(&self.title(), colour));
        if !self.best.is_empty() {
            write_aligned(&mut out, "  ", &rows);
            out.push('\n');
        }
        for note in self.notes() {
            paragraph(&mut out, "", &note);
        }
        out
    }

    /// Gives a title such as `The vintner's wagon: highest speed against lowest cost`.
    fn title(&self) -> String {
        if self.goals.is_empty() {
            return format!("{}: legal designs", self.subject);
        }
        let mut goals = self.goals.iter().map(|(formula, is_maximized)| {
            let extreme = if *is_maximized { "highest" } else { "lowest" };
            format!("{extreme} {}", formula.trim())
        });
        format!("{}: {}", self.subject, goals.join(" against "))
    }

    pub fn notes(&self) -> Vec<String> {
        let tally = self.tally;
        let share = format!("{} of {}", count(tally.tried), any_designs(self.designs));
        let tried = if self.stopped && self.is_local {
            format!("Stopped after {} tries", count(tally.tried))
        } else if self.stopped {
            format!("Stopped after {share}")
        } else if self.is_local {
            format!(
                "Made {} tries among {}",
                count(tally.tried),
                any_designs(self.designs)
            )
        } else if !self.proven {
            format!("Tried a sample of {share}")
        } else {
            format!("Tried {}", designs(tally.tried))
        };
        let some = |n: u64, one: &str, many: &str| match n {
            0 => format!("none {one}"),
            _ => format!("{} {}", count(n), if n == 1 { one } else { many }),
        };
        let mut outcome = format!("{tried}: {}", some(tally.legal, "is legal", "are legal"));
        if tally.kept < tally.legal {
            let kept = some(tally.kept, "meets", "meet");
            outcome += &format!(", and of those {kept} every condition");
        }
        let mut notes = vec![outcome + "."];
        if self.is_local {
            let caveat = if self.best.is_empty() {
                "There may still be one that it missed"
            } else {
                "This is the best that it found, and is not proven best"
            };
            notes.push(format!("{caveat}. A higher --effort looks harder."));
        }
        if tally.failed > 0 {
            notes.push(format!("{} can't be worked out.", designs(tally.failed)));
        }
        if let Some(front @ 1..) = self.front {
            let mut size = designs(front as u64);
            if front > self.best.len() {
                size += &format!(", of which {} are shown, evenly spaced", self.best.len());
            }
            notes.push(format!(
                "The trade-off front has {size}. No other design beats one of them on both goals."
            ));
        }
        for obstacle in self.turned_away.iter().take(MOST_OBSTACLES) {
            let sample = if obstacle.of < tally.tried {
                "a sample of "
            } else {
                ""
            };
            let (name, refused, of) = (&obstacle.name, count(obstacle.count), count(obstacle.of));
            notes.push(format!("`{name}` turns away {refused} of {sample}{of}."));
        }
        notes
    }
}

fn aligned((cell, column): (&ResultCell, &ResultColumn)) -> AlignedCell {
    match cell.number {
        Some(_) => AlignedCell::number(&cell.shown, column.unit_len),
        None => AlignedCell::text(&cell.shown),
    }
}
