//! A table whose columns have types, which can be written as a declaration for any choice of keys.

use super::column::ImportedColumn;
use super::heading::{self, Hint, ImportedHeading};
use super::names::{self, UniqueNames};
use super::numbers::with_band_words;
use super::raw::{ImportNote, RawTable, half_width};
use super::units::Units;
use super::{decimals, die};
use crate::formats::csv::Dialect;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Span;
use crate::language::source::words::{fold, printable, quoted};
use indexmap::IndexSet;
use itertools::{Itertools, chain, iproduct, izip};

pub struct TypedTable<'f> {
    pub raw: &'f RawTable,
    pub name: String,
    dialect: Dialect,
    pub headings: Vec<ImportedHeading>,
    /// The columns, each read as if it were not a key.
    pub columns: Vec<ImportedColumn>,
    /// For each column, its die if it has one.
    dice: Vec<Option<die::Die>>,
}

/// A `table` declaration that has not been checked yet.
#[derive(Default)]
pub struct TableDeclaration {
    pub text: String,
    /// The offset of each line in `text`, and the row that it comes from.
    pub lines: Vec<(usize, Span)>,
    pub new_units: IndexSet<String>,
    pub notes: Vec<ImportNote>,
}

impl<'f> TypedTable<'f> {
    pub fn new(
        raw: &'f RawTable,
        name: String,
        dialect: Dialect,
        units: &mut Units,
    ) -> Result<TypedTable<'f>, Diagnostic> {
        let headings = heading::read(&raw.header.cells, units);
        let mut table = TypedTable {
            raw,
            name,
            dialect,
            headings,
            columns: Vec::new(),
            dice: Vec::new(),
        };
        for index in (0..table.headings.len()).filter(|_| raw.grid_keys().is_none()) {
            let banded = raw
                .column(index)
                .map(|cell| with_band_words(&half_width(cell)))
                .collect_vec();
            let heading = &table.headings[index];
            let die = die::read(&heading.written, &banded, index == 0)
                .filter(|_| !matches!(heading.hint, Hint::Text | Hint::Dice));
            let column = match &die {
                Some(die) => {
                    let written = raw.column(index).map(str::to_owned).collect_vec();
                    ImportedColumn::of_die(&die.dice, &written, &banded)
                }
                None => table.column(heading, &table.cells(index), false, units)?,
            };
            table.columns.push(column);
            table.dice.push(die);
        }
        Ok(table)
    }

    pub fn is_die(&self, column: usize) -> bool {
        self.dice[column].is_some()
    }

    /// Lists a column's cells, each with the row that it is in.
    fn cells(&self, column: usize) -> Vec<(Span, &'f str)> {
        let rows = self.raw.rows.iter();
        rows.map(|row| (row.span, row.cell(column))).collect()
    }

    fn column(
        &self,
        heading: &ImportedHeading,
        cells: &[(Span, &str)],
        is_key: bool,
        units: &mut Units,
    ) -> Result<ImportedColumn, Diagnostic> {
        const HELP: &str =
            "The table does not show which it means. Pass `--decimal point` or `--decimal comma`.";
        let (mut written, mut pointed, mut first_ambiguous) = (Vec::new(), Vec::new(), None);
        for &(span, cell) in cells {
            written.push(cell.to_owned());
            let cell = half_width(cell);
            let cell = if is_key { with_band_words(&cell) } else { cell };
            pointed.push(
                decimals::pointed(&cell, &self.dialect).unwrap_or_else(|ambiguous| {
                    first_ambiguous.get_or_insert((span, ambiguous));
                    cell
                }),
            );
        }
        let column = ImportedColumn::read(heading, &written, &pointed, is_key, units);
        match first_ambiguous {
            Some((span, ambiguous)) if !column.is_words() => Err(ambiguous.error(span).help(HELP)),
            _ => Ok(column),
        }
    }

    /// Returns the name that a column takes, unless another has it.
    pub fn plain_name(&self, index: usize, column: &ImportedColumn) -> String {
        let heading = &self.headings[index];
        match &self.dice[index] {
            Some(die) if let Some(name) = &die.name => names::column(name, index),
            Some(die) => die.dice.clone(),
            None if index == 0 && heading.written.is_empty() && column.is_words() => {
                "name".to_owned()
            }
            None => names::column(heading.name_for(column), index),
        }
    }

    pub fn write(&self, keys: &[usize], units: &mut Units) -> Result<TableDeclaration, Diagnostic> {
        let raw = self.raw;
        let (mut written, mut unique) = (TableDeclaration::default(), UniqueNames::default());
        let (mut columns, mut headings, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for (index, heading) in self.headings.iter().enumerate() {
            let is_key = keys.contains(&index) && !self.is_die(index);
            let column = if is_key {
                self.column(heading, &self.cells(index), true, units)?
            } else {
                self.columns[index].clone()
            };
            let plain = self.plain_name(index, &column);
            let mut name = unique.take(&plain);
            if name != plain && column.ty.written() == Some(&plain) {
                name = unique.take("throw");
            }
            // The language reads these two kinds of column by their names alone.
            let is_bare = self.is_die(index) && column.ty.written() == Some(&name)
                || name == "instead" && column.is_words() && self.dice.iter().any(Option::is_some);
            headings.push(typed(&name, column.ty.written().filter(|_| !is_bare)));
            written.add_notes_and_units(&column, &name, |index| raw.rows[index].span);
            let die = self.dice[index].as_ref();
            if let Some(die) = die.filter(|die| die.is_guess) {
                let (heading, dice) = (quoted(&heading.written), &die.dice);
                let note = format!("{heading} is taken to be a roll of {dice}, from its totals");
                written.notes.push((raw.header.span, note));
            }
            if die.is_none_or(|die| die.name.is_some())
                && says_more_than_name(heading.name_for(&column), &name)
            {
                let comment = format!("# {name} was headed: {}", heading.written);
                written.line(raw.header.span, &comment);
            }
            columns.push(column);
            names.push(name);
        }
        let is_usual = keys == [0] && !(self.is_die(0) && names.iter().any(|name| name == "name"))
            || self.is_die(0) && matches!(keys, &[only] if names[only] == "name");
        let by = if is_usual {
            String::new()
        } else {
            format!(" by {}", keys.iter().map(|&key| &names[key]).join(", "))
        };
        self.write_head(&mut written, &by, headings.iter());
        for (index, row) in raw.rows.iter().enumerate() {
            written.row(row.span, columns.iter().map(|column| &column.cells[index]));
        }
        Ok(self.with_remarks(written))
    }

    /// Writes a table whose first heading is `down \ across`.
    pub fn write_grid(
        &self,
        (down, across): (&str, &str),
        units: &mut Units,
    ) -> Result<TableDeclaration, Diagnostic> {
        let raw = self.raw;
        let (mut written, mut unique) = (TableDeclaration::default(), UniqueNames::default());
        let width = self.headings.len() - 1;
        let mut key = |heading: &str, cells: Vec<(Span, &str)>| {
            let heading = heading::read(&[heading.to_owned()], units).remove(0);
            let column = self.column(&heading, &cells, true, units)?;
            let name = unique.take(&names::column(heading.name_for(&column), 0));
            written.add_notes_and_units(&column, &name, |index| cells[index].0);
            Ok::<_, Diagnostic>((typed(&name, column.ty.written()), column.cells))
        };
        let down = key(down, self.cells(0))?;
        let keys = (1..=width).map(|column| (raw.header.span, raw.header.cell(column)));
        let across = key(across, keys.collect())?;
        let body = iproduct!(&raw.rows, 1..=width).map(|(row, at)| (row.span, row.cell(at)));
        let body = body.collect_vec();
        let body = self.column(&ImportedHeading::default(), &body, false, units)?;
        written.add_notes_and_units(&body, "the grid", |index| raw.rows[index / width].span);
        let corner = format!("{} \\ {}", down.0, across.0);
        let clause = typed("", body.ty.written());
        self.write_head(&mut written, &clause, chain!([&corner], &across.1));
        for (row, key, cells) in izip!(&raw.rows, &down.1, body.cells.chunks(width)) {
            written.row(row.span, chain!([key], cells));
        }
        Ok(self.with_remarks(written))
    }

    fn with_remarks(&self, mut written: TableDeclaration) -> TableDeclaration {
        for remark in &self.raw.remarks {
            written.line(self.raw.header.span, &format!("  # {remark}"));
        }
        written
    }

    /// Writes the doc, the `table` line and the headings.
    fn write_head<'c>(
        &self,
        written: &mut TableDeclaration,
        clause: &str,
        headings: impl Iterator<Item = &'c String>,
    ) {
        let (raw, span) = (self.raw, self.raw.header.span);
        let says_more = |title: &&String| fold(&title.replace(' ', "")) != fold(&self.name);
        for line in raw.title.iter().filter(says_more).chain(&raw.description) {
            written.line(span, &format!("## {line}"));
        }
        let interpolate = if raw.interpolate { " interpolate" } else { "" };
        written.line(span, &format!("table {}{clause}{interpolate}", self.name));
        written.row(span, headings);
    }
}

fn typed(name: &str, ty: Option<&str>) -> String {
    ty.map_or_else(|| name.to_owned(), |ty| format!("{name}: {ty}"))
}

/// Tells whether a heading says more than the name that is made of it, as `Speed < 14` does.
fn says_more_than_name(heading: &str, name: &str) -> bool {
    heading.contains(|c: char| !c.is_alphanumeric() && !" _-.'’()[]:,".contains(c))
        || name.len() + 8 < heading.len()
}

impl TableDeclaration {
    fn line(&mut self, from: Span, line: &str) {
        self.lines.push((self.text.len(), from));
        self.text += &printable(line);
        self.text.push('\n');
    }

    fn row<'c>(&mut self, from: Span, cells: impl Iterator<Item = &'c String>) {
        let cells: String = cells
            .map(|cell| format!(" {} |", cell.replace('|', "\\|")))
            .collect();
        self.line(from, &format!("  |{cells}"));
    }

    fn add_notes_and_units(
        &mut self,
        column: &ImportedColumn,
        name: &str,
        row: impl Fn(usize) -> Span,
    ) {
        self.new_units.extend(column.new_units.iter().cloned());
        for (index, note) in &column.notes {
            self.notes.push((row(*index), format!("in {name}, {note}")));
        }
    }
}
