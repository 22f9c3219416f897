//! Indexes a table's rows by their keys.

use super::bands::BandEntry;
use super::draft::{DraftRow, TableDraft};
use crate::language::check::Checker;
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{Row, RowId, Section, SectionId, TableId, TextId, Type, Value};
use crate::language::house::duplicate;
use crate::language::quantity::band::Band;
use crate::language::source::words::{quoted, yes_or_no};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// The rows of a section, as drafted and as the graph knows them.
pub type Members<'d> = Vec<(&'d DraftRow<'d>, RowId)>;

impl Checker<'_> {
    /// Gives the graph a table's rows, as yet without cells, and returns the first one.
    pub fn index_rows(&mut self, table: TableId, draft: &TableDraft) -> RowId {
        let first = self.graph.rows.len() as u32;
        for row in &draft.rows {
            let name = self.graph.texts.add(&draft.row_name(row).text);
            self.graph.rows.push(Row {
                table,
                section: SectionId(0),
                name,
                span: row.span,
                cells: Box::default(),
                instead: Box::default(),
                added_by: row.rule,
            });
        }
        let members: Members = draft.rows.iter().zip((first..).map(RowId)).collect();
        let (title, mut parents) = (draft.name.text.to_string(), FxHashMap::default());
        self.graph[table].root = self.section(table, draft, &members, 0, title, &mut parents);
        let faces = |(_, row): &(_, RowId)| self.graph[self.graph[*row].section].faces.len();
        self.graph[table].has_die_per_section =
            draft.keys.len() > 1 && members.iter().all(|member| faces(member) == 1);
        self.link_redirects(draft, &members, &parents);
        let columns = &self.graph[table].columns;
        let is_number = |&key: &usize| matches!(columns[key].ty, Type::Number(_) | Type::Unknown);
        if self.graph[table].interpolate && !draft.keys.iter().any(is_number) {
            let key = &draft.columns[draft.keys[0]].name;
            let message = format!("`{}` can't interpolate between names", draft.name.text);
            let help = format!("Give the key a type, as in `{}: number`.", key.text);
            self.error(Code::TableShape, key.span, message, &help);
        }
        RowId(first)
    }

    fn section(
        &mut self,
        table: TableId,
        draft: &TableDraft,
        members: &Members,
        depth: usize,
        title: String,
        parents: &mut FxHashMap<SectionId, SectionId>,
    ) -> SectionId {
        let id = SectionId(self.graph.sections.len() as u32);
        self.graph.sections.push(Section {
            table,
            depth,
            title: title.clone(),
            rows: members.iter().map(|(_, row)| *row).collect(),
            ..Section::default()
        });
        let is_last = depth + 1 == draft.keys.len();
        let column = self.graph[table].key(depth);
        let (ty, is_die) = (column.ty.clone(), column.die.is_some());

        let mut groups: IndexMap<TextId, (TextId, Members)> = IndexMap::new();
        for &(row, row_id) in members {
            if is_last {
                self.graph[row_id].section = id;
            }
            let written = &draft.key(row, depth).text;
            let truth = yes_or_no(written).filter(|_| matches!(ty, Type::YesNo));
            let written = truth.map_or(&**written, |truth| if truth { "yes" } else { "no" });
            let name = self.graph.texts.add(written);
            if !(is_last && draft.redirects(row)) {
                let group = groups.entry(self.graph.texts.key(name));
                // Most names have one row.
                let (_, rows) = group.or_insert_with(|| (name, Vec::with_capacity(1)));
                rows.push((row, row_id));
            }
        }
        let mut numbered: Vec<BandEntry<Value>> = Vec::new();
        for (key, (name, group)) in groups {
            let cell = draft.key(group[0].0, depth);
            let entry = if is_last {
                if !is_die {
                    self.check_repeats(draft, &group, &title);
                }
                Value::Row(group[0].1)
            } else {
                let inner = self.graph[id].entry_title(&cell.text);
                let inner = self.section(table, draft, &group, depth + 1, inner, parents);
                parents.insert(inner, id);
                Value::Section(inner)
            };
            self.graph[id].names.insert(key, (name, entry));
            if ty.measure().is_some() && !(is_die && is_last) {
                match self.read_band(cell, &ty, None) {
                    Ok(band) => numbered.push((band, cell, entry)),
                    Err(problem) => self.report_lost_row(table, problem),
                }
            }
        }
        self.index_bands(id, numbered, &ty);
        if is_last {
            self.index_faces(id, draft, members);
        }
        id
    }

    fn report_lost_row(&mut self, table: TableId, problem: Diagnostic) {
        self.problems.push(problem);
        self.graph[table].complete = false;
    }

    /// Reports repeated names, since a name must decide every cell.
    /// Only a die table may repeat one, and then with the same cells.
    fn check_repeats(&mut self, draft: &TableDraft, group: &Members, title: &str) {
        let text = |row, column| draft.cell(row, column).map(|cell| &cell.text);
        let alike = |a, b| {
            (0..draft.columns.len()).all(|column| {
                draft.columns[column].die.is_some() || text(a, column) == text(b, column)
            })
        };
        let first = group[0].0;
        for &(again, _) in &group[1..] {
            if draft.has_dice() && alike(first, again) {
                continue;
            }
            let (name, earlier) = (draft.row_name(again), draft.row_name(first));
            let (at, before) = if draft.is_grid {
                (again.span, first.span)
            } else {
                (name.span, earlier.span)
            };
            let message = format!("`{title}` has two rows called {}", quoted(&name.text));
            let help = "Rename one. A house rule can `change` a row's cells, \
                        or `remove` the row and add its own.";
            self.problems
                .push(duplicate(message, at, before).help(help));
        }
    }

    fn index_bands(&mut self, id: SectionId, mut entries: Vec<BandEntry<Value>>, ty: &Type) {
        let (table, title) = (self.graph[id].table, self.graph[id].title.clone());
        if self.graph[table].interpolate {
            for (_, cell, _) in entries.extract_if(.., |(band, ..)| band.point().is_none()) {
                let message = format!("`{title}` interpolates, so each key must be one number");
                let problem = error!(BadCell, "{message}").label(cell.span, "this is a band");
                self.report_lost_row(table, problem.help("Write a row for each end of the band."));
            }
        }
        if self.join_bands(&mut entries, &title)
            && self.graph[table].complete
            && let Some(measure) = ty.measure()
        {
            self.report_gaps(&entries, measure, &title);
        }
        self.graph[id].bands = without_cells(entries);
    }

    fn index_faces(&mut self, id: SectionId, draft: &TableDraft, members: &Members) {
        let (table, title) = (self.graph[id].table, self.graph[id].title.clone());
        for (column, heading, die) in draft.dice() {
            let mut entries: Vec<BandEntry<RowId>> = Vec::new();
            for &(drafted, row) in members {
                let Some(cell) = draft.available(drafted, column) else {
                    continue;
                };
                match self.read_band(cell, &Type::WHOLE, Some(die)) {
                    Ok(band) => entries.push((band, cell, row)),
                    Err(problem) => self.report_lost_row(table, problem),
                }
            }
            if entries.is_empty() {
                continue;
            }
            if self.join_bands(&mut entries, &title) && self.graph[table].complete {
                self.check_faces(&entries, die, &title, heading.name.span);
            }
            // With one die column, a number looks up the row that it would roll.
            if (draft.dice().count() == 1 || draft.keys.last() == Some(&column))
                && self.graph[id].bands.is_empty()
            {
                let results = entries.iter().filter(|(.., row)| {
                    members
                        .binary_search_by_key(row, |(_, id)| *id)
                        .is_ok_and(|at| !draft.redirects(members[at].0))
                });
                self.graph[id].bands = results
                    .map(|(band, _, row)| (*band, Value::Row(self.graph.first_named(*row))))
                    .collect();
            }
            self.graph[id].faces.insert(column, without_cells(entries));
        }
    }
}

fn without_cells<T>(entries: Vec<BandEntry<T>>) -> Vec<(Band, T)> {
    entries
        .into_iter()
        .map(|(band, _, to)| (band, to))
        .collect()
}
