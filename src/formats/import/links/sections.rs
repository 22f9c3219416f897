//! Makes one table, with an `instead` column, of tables that link to each other.

use super::Targets;
use crate::formats::import::cell::{CellKind, is_given};
use crate::formats::import::declaration::RollColumns;
use crate::formats::import::names::{self, UniqueNames};
use crate::formats::import::notes::{GroupedNotes, ImportNote};
use crate::formats::import::raw::{RawRow, RawTable};
use crate::formats::import::{Candidate, shape};
use crate::language::quantity::dice::Dice;
use crate::language::source::Span;
use crate::language::source::words::{counted, fold, listed, quoted};
use indexmap::{IndexMap, IndexSet};
use itertools::{Itertools, chain};
use rustc_hash::{FxHashMap, FxHashSet};
use std::iter::zip;

/// The cells besides a row's totals and its name, by the position of their headings.
type OtherCells = Vec<(usize, String)>;

#[derive(Clone)]
struct SectionRow {
    span: Span,
    section: String,
    /// The position of its die among the table's, and its totals.
    die: (usize, String),
    name: String,
    cells: OtherCells,
    instead: String,
}

#[derive(Default)]
struct Merger {
    sections: FxHashMap<usize, String>,
    unique: UniqueNames,
    dice: IndexSet<String>,
    /// The other headings, as they are matched and as they are first written.
    headings: IndexMap<(String, usize), String>,
    rows: Vec<SectionRow>,
    remarks: Vec<(Span, String)>,
    notes: GroupedNotes,
}

/// Returns the table and its name, which is that of the table where rolls start.
pub fn merge(
    group: &[usize],
    tables: &[Candidate],
    targets: &[Targets],
    notes: &mut Vec<ImportNote>,
) -> (String, RawTable) {
    let led_to = |&from: &usize| {
        targets[from]
            .values()
            .flatten()
            .flatten()
            .filter(move |&&to| to != from)
    };
    let led_to: FxHashSet<usize> = group.iter().flat_map(led_to).copied().collect();
    let start = *group
        .iter()
        .find(|table| !led_to.contains(table))
        .unwrap_or(&group[0]);
    let (mut name, mut merger) = (tables[start].name.clone(), Merger::default());
    let exported: Option<Vec<_>> = group
        .iter()
        .map(|&at| exported_section(&tables[at].raw))
        .collect();
    let exported =
        exported.filter(|all| all.len() > 1 && all.iter().map(|(table, _)| table).all_equal());
    for (position, &index) in group.iter().enumerate() {
        let own = exported
            .as_ref()
            .map_or(&*tables[index].name, |all| all[position].1);
        let section = merger.section_name(own);
        merger.sections.insert(index, section);
    }
    if let Some(table) = exported.and_then(|all| names::table(all[0].0))
        && tables.iter().all(|other| other.name != table)
    {
        name = table;
    }
    for &index in group {
        if let Some(roll) = tables[index].roll() {
            merger.add(index, &tables[index].raw, roll, &targets[index]);
        }
    }
    let (first, start) = (&tables[start].raw, merger.sections[&start].clone());
    merger.notes.move_to(notes);
    let mut raw = merger.finish(first.header.span);
    raw.has_semicolons = group.iter().any(|&index| tables[index].raw.has_semicolons);
    if group.len() == 1 {
        (raw.title, raw.description) = (first.title.clone(), first.description.clone());
    } else {
        let all = listed(
            group
                .iter()
                .map(|&index| format!("`{}`", tables[index].name)),
            "and",
        );
        let note = format!(
            "links join {all}, so they are sections of one table. Roll on one as in `roll 1 times {name}[\"{start}\"]`"
        );
        notes.push((first.header.span, note));
    }
    (name, raw)
}

/// Reads the title that `export` gives a section, such as `Finds[Rare]`.
fn exported_section(raw: &RawTable) -> Option<(&str, &str)> {
    raw.title.as_ref()?.strip_suffix(']')?.split_once('[')
}

impl Merger {
    fn section_name(&mut self, wanted: &str) -> String {
        // A comma separates the names in `instead`, where `again` has a meaning of its own.
        let name = if fold(wanted) == "again" {
            "Again table".to_owned()
        } else {
            wanted.replace(',', "")
        };
        self.unique.take(&name)
    }

    fn add(&mut self, index: usize, raw: &RawTable, roll: &RollColumns, targets: &Targets) {
        let section = self.sections[&index].clone();
        let (die_column, dice) = match &roll.die {
            Some((column, die)) => (Some(*column), die.dice.clone()),
            None => (
                None,
                Dice::new(1.0, raw.rows.len() as f64).unwrap_or_default(),
            ),
        };
        if die_column.is_none() {
            let list = || format!("this list of {}", counted(raw.rows.len(), "row"));
            self.notes.add(
                raw.header.span,
                list,
                "has no die column, so each row is given one face",
            );
        }
        let die = self.dice.insert_full(dice.heading()).0;
        let is_called = |column: usize, name: &str| fold(raw.header.cell(column)) == name;
        let instead = (0..raw.header.cells.len()).find(|&column| is_called(column, "instead"));
        let others = (0..raw.header.cells.len())
            .filter(|&it| ![die_column, roll.name, instead].contains(&Some(it)));
        let others = self.columns(raw, others);
        let about = raw.doc_lines(&section);
        if self.sections.len() > 1 {
            self.remarks
                .extend(about.map(|line| (raw.rows[0].span, line.clone())));
        }
        self.remarks.extend(raw.remarks.iter().cloned());
        let (mut named, mut results) = (FxHashMap::default(), Vec::new());
        for (position, raw_row) in raw.rows.iter().enumerate() {
            let cell = |column: Option<usize>| column.map_or("", |column| raw_row.cell(column));
            let totals = die_column.map_or((position + 1).to_string(), |column| {
                raw_row.cell(column).to_owned()
            });
            let links = targets.get(&position);
            // The address of a link that is followed has done its work.
            let kept = others
                .iter()
                .filter(|&&(column, _)| links.is_none() || !is_called(column, "link"));
            let mut row = SectionRow {
                span: raw_row.span,
                section: section.clone(),
                name: Some(cell(roll.name))
                    .filter(|name| is_given(name))
                    .unwrap_or(&totals)
                    .to_owned(),
                die: (die, totals),
                cells: kept
                    .map(|&(column, to)| (to, raw_row.cell(column).to_owned()))
                    .collect(),
                instead: cell(instead).to_owned(),
            };
            if let Some(links) = links {
                results.extend(self.redirect(index, &mut row, raw_row, links, &dice));
            } else if !is_given(&row.instead) {
                self.tell_apart(&mut row, &mut named);
            }
            self.rows.push(row);
        }
        self.rows.extend(results);
    }

    /// Finds each of a table's columns a place among the merged table's.
    fn columns(
        &mut self,
        raw: &RawTable,
        columns: impl Iterator<Item = usize>,
    ) -> Vec<(usize, usize)> {
        let mut seen = FxHashMap::<String, usize>::default();
        let place = |column| {
            let heading = raw.header.cell(column);
            let repeats = seen
                .entry(fold(heading))
                .and_modify(|count| *count += 1)
                .or_default();
            let entry = self.headings.entry((fold(heading), *repeats));
            let place = entry.index();
            entry.or_insert_with(|| heading.to_owned());
            (column, place)
        };
        columns.map(place).collect()
    }

    /// Fills in a row's `instead`. A row that sends its roll on is never a result, so whatever else
    /// it gives becomes a section of one row, which is returned.
    fn redirect(
        &mut self,
        table: usize,
        row: &mut SectionRow,
        raw: &RawRow,
        targets: &[Option<usize>],
        dice: &Dice,
    ) -> Option<SectionRow> {
        let links = zip(&raw.links, targets);
        let followed = links
            .clone()
            .filter_map(|(link, target)| Some((link, (*target)?)))
            .collect_vec();
        let is_beside = |column| followed.iter().any(|(link, _)| link.column == column);
        let beside = links.filter(|(link, target)| target.is_none() && is_beside(link.column));
        let mut words = beside.map(|(link, _)| &link.label).join("; ");
        let is_named_apart = followed
            .iter()
            .all(|(link, _)| !row.name.contains(&link.label));
        if is_named_apart
            && row
                .cells
                .iter()
                .any(|(_, cell)| CellKind::of(cell).is_figure())
        {
            words = row.name.clone();
        }
        let result = (!words.is_empty()).then(|| {
            let outcome = "is drawn together with a further roll, so it has a section of its own";
            self.notes.add(row.span, || quoted(&words), outcome);
            SectionRow {
                section: self.section_name(&format!("{} {}", row.section, row.die.1)),
                die: (row.die.0, format!("from {}", dice.extremes().0)),
                name: words,
                cells: std::mem::take(&mut row.cells),
                ..row.clone()
            }
        });
        let section = |&(_, target): &(_, usize)| {
            if target == table {
                "again"
            } else {
                &self.sections[&target]
            }
        };
        row.instead = chain!(
            result.as_ref().map(|it| &*it.section),
            followed.iter().map(section)
        )
        .join(", ");
        result
    }

    /// Numbers a name that an earlier row of the section has, with other cells.
    fn tell_apart(
        &mut self,
        row: &mut SectionRow,
        named: &mut FxHashMap<String, IndexSet<(String, OtherCells)>>,
    ) {
        let kinds = named.entry(fold(&row.name)).or_default();
        if let earlier @ 1.. = kinds.insert_full((row.name.clone(), row.cells.clone())).0 {
            self.notes.add(
                row.span,
                || quoted(&row.name),
                "names an earlier row too, so it is numbered",
            );
            row.name += &format!(" ({})", earlier + 1);
        }
    }

    fn finish(self, span: Span) -> RawTable {
        let has_sections = !self.rows.iter().map(|row| &row.section).all_equal();
        let cells = self.rows.iter().flat_map(|row| &row.cells);
        let used = cells
            .filter(|(_, cell)| !cell.is_empty())
            .map(|(place, _)| *place)
            .sorted()
            .dedup()
            .collect_vec();
        let section = has_sections.then_some("Table (text)");
        let dice = self.dice.iter().map(String::as_str);
        let others = used.iter().map(|&place| &*self.headings[place]);
        let headings = chain!(section, dice, ["Name (text)"], others, ["Instead"]);
        let mut table = RawTable {
            header: RawRow::new(span, headings.map(str::to_owned)),
            by: chain!(section, ["Name (text)"])
                .map(str::to_owned)
                .collect(),
            remarks: self.remarks,
            ..RawTable::default()
        };
        table.fault = shape::check_size(self.rows.len(), &table).err();
        for row in self.rows.into_iter().filter(|_| table.fault.is_none()) {
            let mut dice = vec!["--".to_owned(); self.dice.len()];
            dice[row.die.0] = row.die.1;
            let mut others = vec![String::new(); used.len()];
            for (place, cell) in row.cells {
                if let Ok(at) = used.binary_search(&place) {
                    others[at] = cell;
                }
            }
            let cells = chain!(
                has_sections.then_some(row.section),
                dice,
                [row.name],
                others,
                [row.instead]
            );
            table.rows.push(RawRow::new(row.span, cells));
        }
        table
    }
}
