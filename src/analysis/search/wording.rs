//! Puts a search, and what it has found, into words and a table.

use super::{Search, SearchResults};
use crate::formats::text::columns::{self, align, paragraph, strong};
use crate::formats::{PlainCell, PlainTable};
use crate::language::quantity::digits;
use crate::language::source::Sources;
use crate::language::source::words::listed;

/// Checks or conditions that are named when no design is kept.
const MOST_OBSTACLES: usize = 5;

fn count(n: u64) -> String {
    digits::full(n as f64)
}

fn designs(n: u64) -> String {
    format!("{} design{}", count(n), if n == 1 { "" } else { "s" })
}

impl Search {
    /// `The vintner's wagon: most speed for least cost`
    pub(super) fn title(&self) -> String {
        let goals = self.space.goals.iter().map(|goal| {
            format!("{} {}", if goal.sign > 0.0 { "highest" } else { "lowest" }, goal.question.written.text.trim())
        });
        let goals = Some(goals.collect::<Vec<_>>().join(" against ")).filter(|goals| !goals.is_empty());
        let name = self
            .space
            .vehicle
            .title
            .as_ref()
            .or(self.space.rules.about.title.as_ref())
            .unwrap_or(&self.space.rules.about.name);
        format!("{name}: {}", goals.as_deref().unwrap_or("legal designs"))
    }

    /// How it will run: its axes, and what is on the tape and what is not.
    pub fn method(&self, sources: &Sources) -> Vec<String> {
        let (graph, split) = (self.space.graph(), &self.sweep.split);
        let axes = self.space.axes.iter().map(|axis| format!("{} of {}", count(axis.values.count()), axis.path));
        let mut lines = vec![
            format!("The grid has {}: {}.", designs(self.space.grid.size), axes.collect::<Vec<_>>().join(" × ")),
            format!(
                "The tape has {} steps, and takes {} at a time with {} instructions.",
                count(split.schedule.steps as u64),
                designs(split.schedule.layout.lanes as u64),
                self.sweep.vectors.name()
            ),
        ];
        let mut by_cause: indexmap::IndexMap<String, Vec<&str>> = indexmap::IndexMap::new();
        for (name, beyond) in &split.left {
            let cause = format!("{} ({})", beyond.what, sources.location(graph[beyond.def].span));
            by_cause.entry(cause).or_default().push(name);
        }
        lines.extend(by_cause.iter().map(|(cause, names)| {
            format!("The ordinary evaluator works out {}, because of {cause}.", listed(names, "and"))
        }));
        lines.extend(
            split.has_doubts.then(|| {
                "The ordinary evaluator judges any design that may need an input which is not given.".to_owned()
            }),
        );
        lines.extend(split.left.is_empty().then(|| "Every check, condition and goal is on the tape.".to_owned()));
        lines
    }
}

impl SearchResults {
    /// For a spreadsheet, which gets bare numbers, the headings carry the units.
    pub fn table(&self, units_in_headings: bool) -> PlainTable {
        let headings = self.headings.iter().map(|heading| match &*heading.unit {
            unit if units_in_headings && !unit.is_empty() => format!("{} ({unit})", heading.name),
            _ => heading.name.clone(),
        });
        let rows = self
            .best
            .iter()
            .zip(1..)
            .map(|(winner, rank)| [&[PlainCell::plain(rank.into())], &winner.cells[..]].concat());
        PlainTable {
            title: self.title.clone(),
            headings: std::iter::once("#".to_owned()).chain(headings).collect(),
            rows: rows.collect(),
            notes: self.notes(),
        }
    }

    pub fn to_text(&self, colour: bool) -> String {
        let table = self.table(false);
        let cell = |cell: &PlainCell| match cell.number {
            Some(_) => columns::AlignedCell::number(&cell.shown, unit_len(&cell.shown)),
            None => columns::AlignedCell::text(&cell.shown),
        };
        let mut rows = vec![table.headings.iter().map(|heading| columns::AlignedCell::text(heading)).collect()];
        rows.extend(table.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>()));
        let mut out = format!("{}\n\n", strong(&table.title, colour));
        if !table.rows.is_empty() {
            out += &(align(&rows).iter().map(|line| format!("  {line}\n")).collect::<String>() + "\n");
        }
        table.notes.iter().for_each(|note| paragraph(&mut out, "", note));
        out
    }

    pub fn notes(&self) -> Vec<String> {
        let tally = self.tally;
        let tried = match (self.stopped, tally.tried < self.designs) {
            (true, _) => format!("Stopped after {} of {}", count(tally.tried), designs(self.designs)),
            (false, true) => format!("Tried a sample of {} of {}", count(tally.tried), designs(self.designs)),
            (false, false) => format!("Tried {}", designs(tally.tried)),
        };
        let some = |n: u64, one: &str, many: &str| match n {
            0 => format!("none {one}"),
            _ => format!("{} {}", count(n), if n == 1 { one } else { many }),
        };
        let mut outcome = format!("{tried}: {}", some(tally.legal, "is legal", "are legal"));
        if tally.kept < tally.legal {
            outcome += &format!(", and of those {} every condition", some(tally.kept, "meets", "meet"));
        }
        let mut notes = vec![outcome + "."];
        notes.extend((tally.failed > 0).then(|| format!("{} can't be worked out.", designs(tally.failed))));
        notes.extend(self.front.filter(|&front| front > 0).map(|front| {
            let shown = if front > self.best.len() {
                format!(", of which {} are shown, evenly spaced", self.best.len())
            } else {
                String::new()
            };
            format!(
                "The trade-off front has {}{shown}. No other design beats one of them on both goals.",
                designs(front as u64)
            )
        }));
        notes.extend(self.turned_away.iter().take(MOST_OBSTACLES).map(|obstacle| {
            let of = if obstacle.of < tally.tried {
                format!("a sample of {}", count(obstacle.of))
            } else {
                count(obstacle.of)
            };
            format!("`{}` turns away {} of {of}.", obstacle.name, count(obstacle.count))
        }));
        notes
    }
}

/// How many bytes follow a number's digits. A unit may hold digits too, as `m2` does.
fn unit_len(shown: &str) -> usize {
    let number = shown.trim_start_matches(|c: char| !c.is_ascii_digit());
    number.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ',' | '.')).len()
}
