//! Turns tables from other tools into `table` declarations.
//!
//! `read` finds a file's rows, `shape` undoes their layout, `importer` gives the columns types and
//! keys, and `links` joins the tables that roll on each other. A cell is kept as it is written
//! wherever the language can read it, and every change is noted. Nothing is printed that the checker
//! has not passed.

mod aside;
mod cell;
mod column;
mod decimals;
mod declaration;
mod dice;
mod die;
mod grid;
mod heading;
mod importer;
mod keys;
mod links;
mod names;
mod notations;
mod notes;
mod numbers;
mod raw;
pub mod read;
mod reader;
mod shape;
mod spellings;
mod typed;
mod units;

use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::graph::Graph;
use crate::language::source::Sources;
use crate::language::source::words::quoted;
use crate::language::syntax::ParsedFile;
use declaration::{RollColumns, TableDeclaration};
use importer::Importer;
use indexmap::IndexSet;
use itertools::Itertools;
use notes::ImportNote;
use raw::RawTable;
use units::Units;

pub struct ImportOptions<'r> {
    /// A name that overrides the one made from a table's title.
    pub name: Option<String>,
    pub by: Vec<String>,
    /// The decimal mark, if the user states one.
    pub decimal: Option<char>,
    /// The ruleset that the tables are for, if any. Cells may use its units and its values.
    pub files: Vec<&'r ParsedFile>,
    pub graph: &'r Graph,
}

#[derive(Default)]
pub struct Imported {
    /// The tables that pass, after the units that they need.
    pub text: String,
    pub notes: Vec<ImportNote>,
    /// An error for each table or file that does not pass.
    pub problems: Vec<Diagnostic>,
}

/// A table on its way in.
struct Candidate {
    name: String,
    raw: RawTable,
    outcome: Result<TableDeclaration, Diagnostic>,
}

impl Candidate {
    fn roll(&self) -> Option<&RollColumns> {
        self.outcome.as_ref().ok()?.roll.as_ref()
    }
}

/// Tells whether a heading with no brackets would be taken to name its column's unit.
pub fn implies_unit(heading: &str, graph: &Graph) -> bool {
    Units::new(graph).ending(heading).is_some()
}

/// Each file comes with its name, less its ending, which names any table that has no title.
pub fn import(
    files: Vec<(String, read::Contents)>,
    options: &ImportOptions,
    sources: &mut Sources,
) -> Outcome<Imported> {
    if let Some(name) = options.name.as_ref().filter(|name| !names::is_name(name)) {
        let problem = error!(Usage, "{} can't be a table's name", quoted(name));
        let help = "Start it with a letter, and leave out spaces, as in `--name EngineTypes`.";
        return Err(problem.help(help).into());
    }
    let mut units = Units::new(options.graph);
    let all = files.iter().flat_map(|(_, contents)| &contents.tables);
    let tops = all.flat_map(|raw| std::iter::once(&raw.header).chain(raw.rows.first()));
    tops.flat_map(|row| &row.cells)
        .for_each(|heading| units.announce(heading));
    let mut unique = names::UniqueNames::default();
    units.announced.iter().for_each(|unit| unique.reserve(unit));
    let mut importer = Importer {
        options,
        sources,
        units,
    };
    let (mut imported, mut candidates) = (Imported::default(), Vec::new());
    for (stem, contents) in files {
        let notes = &mut imported.notes;
        notes.extend(contents.notes);
        imported.problems.extend(contents.problems);
        let shaped = contents
            .tables
            .into_iter()
            .flat_map(|raw| shape::tables(raw, &importer.units, notes));
        for mut raw in shaped.collect_vec() {
            raw.has_semicolons = contents.has_semicolons;
            if !options.by.is_empty() {
                raw.by = options.by.clone();
            }
            if raw.addresses.is_empty() {
                raw.addresses
                    .push(read::by_title(raw.title.as_ref().unwrap_or(&stem)));
            }
            let titled = || {
                raw.title
                    .as_deref()
                    .and_then(names::table)
                    .or_else(|| names::table(&stem))
            };
            let name = unique.take(
                options
                    .name
                    .clone()
                    .or_else(titled)
                    .as_deref()
                    .unwrap_or("Imported"),
            );
            importer.units.tables.insert(name.clone());
            let outcome = importer.table(&raw, &name, notes);
            for unit in outcome.iter().flat_map(|written| &written.new_units) {
                unique.reserve(unit);
            }
            candidates.push(Candidate { name, raw, outcome });
        }
    }
    let declarations = links::join(candidates, &mut importer, &mut imported);
    imported.gather(declarations, &importer.units);
    Ok(imported)
}

impl Imported {
    fn gather(&mut self, declarations: Vec<TableDeclaration>, units: &Units) {
        let (mut new_units, mut unit_notes, mut texts) = (IndexSet::new(), Vec::new(), Vec::new());
        for written in declarations {
            let at = written
                .lines
                .first()
                .map(|(_, span)| *span)
                .unwrap_or_default();
            unit_notes.extend(
                written
                    .new_units
                    .iter()
                    .filter_map(|name| Some((at, units.introduce(name)?))),
            );
            unit_notes.extend(written.unit_notes);
            new_units.extend(written.new_units);
            self.notes.extend(written.notes);
            texts.push(written.text);
        }
        texts.insert(0, units.declarations(&new_units));
        self.text = texts.iter().filter(|text| !text.is_empty()).join("\n");
        self.notes
            .extend(unit_notes.into_iter().unique_by(|(_, note)| note.clone()));
        self.notes.sort_by_key(|(span, _)| *span);
        self.notes.dedup();
    }
}
