//! A table whose columns have types, which can be written as a declaration for any choice of keys.

use super::column::{ColumnCells, ImportedColumn};
use super::heading::{self, Hint, ImportedHeading};
use super::names::{self, UniqueNames};
use super::numbers::with_band_words;
use super::raw::{ImportNote, RawTable, half_width};
use super::units::Units;
use super::{decimals, die};
use crate::formats::csv::Dialect;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source::Span;
use crate::language::source::words::{fold, printable, quoted};
use indexmap::IndexSet;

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

/// Cells, each with the row that it is in.
type LocatedCells = Vec<(Span, String)>;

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
            let written: Vec<String> = raw
                .rows
                .iter()
                .map(|row| row.cell(index).to_owned())
                .collect();
            let banded: Vec<String> = written
                .iter()
                .map(|cell| with_band_words(&half_width(cell)))
                .collect();
            let heading = &table.headings[index];
            let die = die::read(&heading.written, &banded, index == 0)
                .filter(|_| !matches!(heading.hint, Hint::Text | Hint::Dice));
            let column = match &die {
                Some(die) => ImportedColumn::of_die(
                    &die.dice,
                    &ColumnCells {
                        written: &written,
                        pointed: &banded,
                    },
                ),
                None => table.column(heading, table.cells(index), false, units)?,
            };
            table.columns.push(column);
            table.dice.push(die);
        }
        Ok(table)
    }

    pub fn is_die(&self, column: usize) -> bool {
        self.dice[column].is_some()
    }

    fn cells(&self, column: usize) -> LocatedCells {
        self.raw
            .rows
            .iter()
            .map(|row| (row.span, row.cell(column).to_owned()))
            .collect()
    }

    fn column(
        &self,
        heading: &ImportedHeading,
        cells: LocatedCells,
        is_key: bool,
        units: &mut Units,
    ) -> Result<ImportedColumn, Diagnostic> {
        let (spans, written): (Vec<Span>, Vec<String>) = cells.into_iter().unzip();
        let mut first_ambiguous = None;
        let point = |(cell, &span): (&String, &Span)| {
            let cell = if is_key {
                with_band_words(&half_width(cell))
            } else {
                half_width(cell)
            };
            decimals::pointed(&cell, &self.dialect).unwrap_or_else(|ambiguous| {
                first_ambiguous.get_or_insert((span, ambiguous));
                cell
            })
        };
        let pointed: Vec<String> = written.iter().zip(&spans).map(point).collect();
        let column = ImportedColumn::read(
            heading,
            &ColumnCells {
                written: &written,
                pointed: &pointed,
            },
            is_key,
            units,
        );
        match first_ambiguous.filter(|_| !column.is_words()) {
            None => Ok(column),
            Some((span, ambiguous)) => Err(Diagnostic::error(Code::AmbiguousNumber, ambiguous.cause())
                .at(span)
                .help("The table does not show which it means. Pass `--decimal point` or `--decimal comma`.")),
        }
    }

    /// Returns the name that a column takes, unless another has it.
    pub fn plain_name(&self, index: usize, column: &ImportedColumn) -> String {
        let heading = &self.headings[index];
        match &self.dice[index] {
            Some(die) => die
                .name
                .as_ref()
                .map_or_else(|| die.dice.clone(), |name| names::column(name, index)),
            None if index == 0 && heading.written.is_empty() && column.is_words() => {
                "name".to_owned()
            }
            None => names::column(heading.name_for(column), index),
        }
    }

    pub fn write(&self, keys: &[usize], units: &mut Units) -> Result<TableDeclaration, Diagnostic> {
        let (raw, mut written, mut unique) = (
            self.raw,
            TableDeclaration::default(),
            UniqueNames::default(),
        );
        let (mut columns, mut headings, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for (index, heading) in self.headings.iter().enumerate() {
            let is_key = keys.contains(&index) && !self.is_die(index);
            let column = if is_key {
                self.column(heading, self.cells(index), true, units)?
            } else {
                self.columns[index].clone()
            };
            let plain = self.plain_name(index, &column);
            let name = unique.take(&plain);
            let name = if name != plain && column.ty.written() == Some(&plain) {
                unique.take("throw")
            } else {
                name
            };
            // The language reads these two kinds of column by their names alone.
            let is_bare = self.is_die(index) && column.ty.written() == Some(&name)
                || name == "instead" && column.is_words() && self.dice.iter().any(Option::is_some);
            headings.push(typed(&name, column.ty.written().filter(|_| !is_bare)));
            written.add_notes_and_units(&column, &name, |index| raw.rows[index].span);
            if let Some(die) = self.dice[index].as_ref().filter(|die| die.is_guess) {
                written.notes.push((
                    raw.header.span,
                    format!(
                        "{} is taken to be a roll of {}, from its totals",
                        quoted(&heading.written),
                        die.dice
                    ),
                ));
            }
            if self.dice[index]
                .as_ref()
                .is_none_or(|die| die.name.is_some())
                && says_more_than_name(heading.name_for(&column), &name)
            {
                written.line(
                    raw.header.span,
                    &format!("# {name} was headed: {}", heading.written),
                );
            }
            columns.push(column);
            names.push(name);
        }
        let is_usual = keys == [0] && !(self.is_die(0) && names.iter().any(|name| name == "name"))
            || self.is_die(0) && matches!(keys, &[only] if names[only] == "name");
        let by = if is_usual {
            String::new()
        } else {
            format!(
                " by {}",
                keys.iter()
                    .map(|&key| &*names[key])
                    .collect::<Vec<_>>()
                    .join(", ")
            )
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
        let (raw, mut written, mut unique) = (
            self.raw,
            TableDeclaration::default(),
            UniqueNames::default(),
        );
        let width = self.headings.len() - 1;
        let mut key = |heading: &str, cells: LocatedCells| {
            let spans: Vec<Span> = cells.iter().map(|(span, _)| *span).collect();
            let heading = heading::read(&[heading.to_owned()], units).remove(0);
            let column = self.column(&heading, cells, true, units)?;
            let name = unique.take(&names::column(heading.name_for(&column), 0));
            written.add_notes_and_units(&column, &name, |index| spans[index]);
            Ok::<_, Diagnostic>((typed(&name, column.ty.written()), column.cells))
        };
        let down = key(down, self.cells(0))?;
        let across = key(
            across,
            raw.header.cells[1..]
                .iter()
                .map(|cell| (raw.header.span, cell.clone()))
                .collect(),
        )?;
        let body = raw
            .rows
            .iter()
            .flat_map(|row| (1..=width).map(|column| (row.span, row.cell(column).to_owned())));
        let body = self.column(&ImportedHeading::default(), body.collect(), false, units)?;
        written.add_notes_and_units(&body, "the grid", |index| raw.rows[index / width].span);
        let corner = format!("{} \\ {}", down.0, across.0);
        self.write_head(
            &mut written,
            &typed("", body.ty.written()),
            [&corner].into_iter().chain(&across.1),
        );
        for ((row, key), cells) in raw.rows.iter().zip(&down.1).zip(body.cells.chunks(width)) {
            written.row(row.span, [key].into_iter().chain(cells));
        }
        Ok(self.with_remarks(written))
    }

    fn with_remarks(&self, mut written: TableDeclaration) -> TableDeclaration {
        self.raw
            .remarks
            .iter()
            .for_each(|remark| written.line(self.raw.header.span, &format!("  # {remark}")));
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
        let title = raw
            .title
            .iter()
            .filter(|title| fold(&title.replace(' ', "")) != fold(&self.name));
        title
            .chain(&raw.description)
            .for_each(|line| written.line(span, &format!("## {line}")));
        written.line(
            span,
            &format!(
                "table {}{clause}{}",
                self.name,
                if raw.interpolate { " interpolate" } else { "" }
            ),
        );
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
        self.notes.extend(
            column
                .notes
                .iter()
                .map(|(index, note)| (row(*index), format!("in {name}, {note}"))),
        );
    }
}
