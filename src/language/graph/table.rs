//! Tables, ready to look things up in.

use super::{DefId, Graph, RowId, SectionId, TableId, TextId, Type, Value};
use crate::language::quantity::band::Band;
use crate::language::quantity::dice::Dice;
use crate::language::quantity::digits;
use crate::language::source::Span;
use crate::language::source::words::{counted, quoted};
use ecow::EcoString;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Table {
    pub name: EcoString,
    pub span: Span,
    pub doc: Option<Arc<str>>,
    pub columns: Vec<Column>,
    /// The columns that are its keys, outermost first.
    pub keys: Vec<usize>,
    pub root: SectionId,
    pub interpolate: bool,
    /// A grid is held as two keys and one more column, which a look-up reads at once.
    pub is_grid: bool,
    /// Whether each section fills in just one die column, which is then the one that it rolls.
    pub has_die_per_section: bool,
    /// Whether no row was lost to a mistake. If one was, its absence is not reported too.
    pub complete: bool,
    /// The keys of the names of rows that house rules have removed.
    pub removed: Vec<TextId>,
}

#[derive(Debug)]
pub struct Column {
    pub name: EcoString,
    pub span: Span,
    pub ty: Type,
    pub die: Option<Dice>,
}

/// The rows that share their first `depth` keys. An entry is a section or, at the last key, a row.
#[derive(Debug, Default)]
pub struct Section {
    pub table: TableId,
    pub depth: usize,
    /// The section as a formula would write it, such as `Finds["Rare"]`.
    pub title: String,
    /// The rows, including those that redirect a roll.
    pub rows: Vec<RowId>,
    /// Entries by the key of their names, each with its name as written.
    pub names: IndexMap<TextId, (TextId, Value), FxBuildHasher>,
    /// Entries by number, in order, with no overlap.
    pub bands: Vec<(Band, Value)>,
    /// For each die column that has rows here, the rows by total, in order.
    pub faces: IndexMap<usize, Vec<(Band, RowId)>>,
}

#[derive(Debug)]
pub struct Row {
    pub table: TableId,
    pub section: SectionId,
    pub name: TextId,
    pub span: Span,
    pub cells: Box<[Cell]>,
    /// The sections that are rolled in its place. Such a row is never a result.
    pub instead: Box<[SectionId]>,
    pub added_by: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub content: Content,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    NotAvailable,
    Constant(Value),
    Formula(DefId),
}

impl Table {
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| &*column.name == name)
    }

    pub fn key(&self, depth: usize) -> &Column {
        &self.columns[self.keys[depth]]
    }

    pub fn die_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(|&column| self.columns[column].die.is_some())
    }
}

impl Section {
    pub fn entry_title(&self, key: &str) -> String {
        match self.title.strip_suffix(']') {
            Some(open) => format!("{open}, {}]", quoted(key)),
            None => format!("{}[{}]", self.title, quoted(key)),
        }
    }

    pub fn named(&self, key: TextId) -> Option<Value> {
        self.names.get(&key).map(|(_, entry)| *entry)
    }

    /// Finds the row that a die column gives for a total.
    pub fn face(&self, column: usize, total: f64) -> Option<RowId> {
        let faces = self.faces.get(&column)?;
        faces
            .get(faces.partition_point(|(band, _)| band.ends_before(total)))
            .map(|&(_, row)| row)
    }

    /// Lists the rows that a die column can give.
    pub fn rolled_rows(&self, column: usize) -> impl Iterator<Item = RowId> {
        let faces = self.faces.get(&column).into_iter().flatten();
        faces.map(|&(_, row)| row)
    }

    /// Finds the position of the first band that does not end before `x`.
    #[inline]
    pub fn band_at(&self, x: f64) -> usize {
        self.bands.partition_point(|(band, _)| band.ends_before(x))
    }

    #[inline]
    pub fn band_holding(&self, x: f64) -> Option<usize> {
        let position = self.band_at(x);
        if self.bands.get(position)?.0.starts_after(x) {
            None
        } else {
            Some(position)
        }
    }

    #[inline]
    pub fn numbered(&self, x: f64) -> Option<Value> {
        self.band_holding(x).map(|place| self.bands[place].1)
    }
}

impl Graph {
    pub fn row_name(&self, row: RowId) -> &str {
        self.texts.get(self[row].name)
    }

    /// Names a row as a formula would, such as `Frames["Cart"]`.
    pub fn row_title(&self, row: RowId) -> String {
        self[self[row].section].entry_title(self.row_name(row))
    }

    /// Names a cell as a formula would, such as `Frames["Cart"].capacity`.
    pub fn cell_name(&self, row: RowId, column: usize) -> String {
        let table = &self[self[row].table];
        if table.is_grid {
            self.row_title(row)
        } else {
            format!("{}.{}", self.row_title(row), table.columns[column].name)
        }
    }

    /// Lists the names that a section's next key can take.
    pub fn entry_names(&self, section: SectionId) -> impl Iterator<Item = &str> + Clone {
        let entries = self[section].names.values();
        entries.map(|(name, _)| self.texts.get(*name))
    }

    /// Lists the rows of a section that can be chosen, each name once.
    pub fn choosable(&self, section: SectionId) -> impl Iterator<Item = RowId> + Clone {
        let rows = self[section].rows.iter().copied();
        rows.filter(|&row| self[row].instead.is_empty() && self.first_named(row) == row)
    }

    /// Finds the first row of this name, which stands for both if a die table lists a result twice.
    pub fn first_named(&self, row: RowId) -> RowId {
        match self[self[row].section].named(self.texts.key(self[row].name)) {
            Some(Value::Row(first)) => first,
            _ => row,
        }
    }

    /// Finds the die column that a section uses when a roll by `column` comes to it.
    #[inline]
    pub fn die_of(&self, section: SectionId, column: usize) -> usize {
        let section = &self[section];
        match section.faces.first() {
            Some((&own, _)) if self[section.table].has_die_per_section => own,
            _ => column,
        }
    }

    /// Lists the rows that a roll by `column` can land on in a section.
    pub fn landings(&self, section: SectionId, column: usize) -> impl Iterator<Item = RowId> {
        self[section].rolled_rows(self.die_of(section, column))
    }

    /// Lists the different rows that a roll can end at, in this section or one that it leads to.
    pub fn results(&self, section: SectionId, column: usize) -> IndexSet<RowId> {
        let (mut sections, mut results) = (IndexSet::from([section]), IndexSet::new());
        let mut next = 0;
        while let Some(&section) = sections.get_index(next) {
            for row in self.landings(section, column) {
                sections.extend(&self[row].instead);
                if self[row].instead.is_empty() {
                    results.insert(self.first_named(row));
                }
            }
            next += 1;
        }
        results
    }

    /// Words the mistake of asking for more different rows than can come up, and its help.
    pub fn too_few_rows(
        &self,
        section: SectionId,
        wanted: f64,
        rows: usize,
    ) -> (String, &'static str) {
        let (wanted, title) = (digits::full(wanted), &self[section].title);
        let rows = counted(rows, "row");
        (
            format!(
                "asks for {wanted} different results, but only {rows} of `{title}` can come up"
            ),
            "Ask for fewer, or write `times` in place of `different` to let rows repeat.",
        )
    }

    /// Says whether this is a die column, and some total on it gives this row.
    pub fn can_roll(&self, row: RowId, column: usize) -> bool {
        let mut rolled = self[self[row].section].rolled_rows(column);
        rolled.any(|rolled| self.first_named(rolled) == row)
    }

    /// Finds the rows of that name, in a section or in the sections inside it.
    pub fn rows_named(&self, section: SectionId, key: TextId) -> Vec<RowId> {
        let section = &self[section];
        if section.depth + 1 == self[section.table].keys.len() {
            return match section.named(key) {
                Some(Value::Row(row)) => vec![row],
                _ => Vec::new(),
            };
        }
        let inner = section.names.values().filter_map(|(_, to)| to.as_section());
        inner.flat_map(|id| self.rows_named(id, key)).collect()
    }

    /// Lists a section, and every section that its rows send a roll on to.
    pub fn reachable(&self, section: SectionId) -> IndexSet<SectionId> {
        let mut sections = IndexSet::from([section]);
        let mut next = 0;
        while let Some(&section) = sections.get_index(next) {
            let rows = self[section].rows.iter();
            sections.extend(rows.flat_map(|&row| &self[row].instead));
            next += 1;
        }
        sections
    }
}
