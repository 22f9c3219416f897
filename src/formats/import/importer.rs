//! Makes a declaration of one table, and has the checker pass it.

use super::cell::is_plain_number;
use super::declaration::TableDeclaration;
use super::notes::ImportNote;
use super::raw::RawTable;
use super::reader::ColumnReader;
use super::typed::TypedTable;
use super::units::Units;
use super::{ImportOptions, grid, keys};
use crate::formats::csv::Dialect;
use crate::language::check::check;
use crate::language::diagnostic::{Code, Diagnostic, Outcome, sorted};
use crate::language::house::{self, Catalogue};
use crate::language::source::words::counted;
use crate::language::source::{FileId, Sources, Span};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::DeclarationKind;

pub struct Importer<'i> {
    pub options: &'i ImportOptions<'i>,
    pub sources: &'i mut Sources,
    pub units: Units<'i>,
}

impl<'i> Importer<'i> {
    /// A table that can't be imported gets one message, however many mistakes it has.
    pub fn table(
        &mut self,
        raw: &RawTable,
        name: &str,
        notes: &mut Vec<ImportNote>,
    ) -> Result<TableDeclaration, Diagnostic> {
        let problems = match &raw.fault {
            Some(fault) => vec![fault.clone()],
            None => match self.declare(raw, name, notes) {
                Ok(written) => return Ok(written),
                Err(problems) => problems,
            },
        };
        let first = &problems[0];
        let row = |span| format!(" at row {}", self.sources.location(span).line);
        let row = first.span().map(row).unwrap_or_default();
        let more = match problems.len() - 1 {
            0 => String::new(),
            more => format!(" ({} in this table)", counted(more, "more problem")),
        };
        let message = format!("`{name}` stops{row}: {}{more}", first.message);
        Err(relabelled(first, message, |span| span))
    }

    fn reader(&mut self, dialect: Dialect) -> ColumnReader<'_, 'i> {
        ColumnReader {
            dialect,
            units: &mut self.units,
        }
    }

    fn declare(
        &mut self,
        raw: &RawTable,
        name: &str,
        notes: &mut Vec<ImportNote>,
    ) -> Outcome<TableDeclaration> {
        let numbers = raw.likely_numbers().into_iter();
        let dialect = Dialect::of_table(numbers, raw.has_semicolons, self.options.decimal);
        if let Some(keys) = raw.grid_keys() {
            if !self.options.by.is_empty() {
                let note = "this is a grid, whose keys are in its corner, so --by is ignored";
                notes.push((raw.header.span, note.to_owned()));
            }
            let written = grid::write(raw, name, keys, &mut self.reader(dialect))?;
            return self.checked(written);
        }
        if let Some(keys) = grid::implied_keys(raw, &self.units).filter(|_| raw.by.is_empty())
            && let Ok(written) = grid::write(raw, name, keys, &mut self.reader(dialect))
            && !grid::is_mixed(raw, &written)
            && let Ok(written) = self.checked(written)
        {
            let outcome = "is taken as the values of a second key, which makes this a grid";
            notes.push(raw.header.note("the row ", outcome));
            return Ok(written);
        }
        if raw.header.filled().any(is_plain_number) {
            notes.push(
                raw.header
                    .note("", "is taken as the headings, though it holds numbers"),
            );
        }
        let typed = TypedTable::new(raw, name, &mut self.reader(dialect), notes)?;
        // If no proposal holds, the one with the fewest problems is reported.
        let mut fewest = Vec::new();
        for keys in keys::proposals(&typed)? {
            let written = typed
                .write(&keys, &mut self.reader(dialect))
                .map_err(Vec::from);
            match written.and_then(|written| self.checked(written)) {
                Ok(written) => return Ok(written),
                Err(problems) if fewest.is_empty() || problems.len() < fewest.len() => {
                    fewest = problems
                }
                Err(_) => {}
            }
        }
        Err(fewest)
    }

    /// Checks a declaration. Its problems point at the rows that they come from.
    fn checked(&mut self, mut written: TableDeclaration) -> Outcome<TableDeclaration> {
        let units = self.units.declarations(&written.new_units);
        let file = self.sources.reserve();
        let problems = self.problems(file, &(written.text.clone() + &units));
        let lines = &written.lines;
        let row = |span: Span| {
            if span.file != file {
                return span;
            }
            let after = lines.partition_point(|(start, _)| *start <= span.start as usize);
            lines[after.saturating_sub(1)].1
        };
        let mut errors = Vec::new();
        for problem in sorted(problems) {
            let message = problem.message.clone();
            if problem.is_error() {
                errors.push(relabelled(&problem, message, row));
            } else if let Some(span) = problem.span() {
                written.notes.push((row(span), message));
            }
        }
        if errors.is_empty() {
            Ok(written)
        } else {
            Err(errors)
        }
    }

    fn problems(&self, id: FileId, declaration: &str) -> Vec<Diagnostic> {
        let mut file = ParsedFile::parse(id, declaration);
        let known = &self.options.graph.tables;
        // The table may be meant to replace the ruleset's of that name, so a clash is no error.
        if let Some(DeclarationKind::Table(table)) =
            file.declarations.first_mut().map(|first| &mut first.kind)
            && known.iter().any(|known| known.name == table.name.text)
        {
            table.name.text = format!("{} (imported)", table.name.text).into();
        }
        let mut problems = std::mem::take(&mut file.problems);
        let files: Vec<&ParsedFile> = self.options.files.iter().copied().chain([&file]).collect();
        if let Ok(selection) = Catalogue::new([], None, |_, _| false, &mut problems).select(&[]) {
            let applied = house::apply(
                files.iter().flat_map(|file| &file.declarations),
                selection,
                &mut problems,
            );
            check(applied, &[], Default::default(), &mut problems);
        }
        problems.retain(|problem| {
            problem.is_error() || problem.span().is_some_and(|span| span.file == id)
        });
        problems
    }
}

fn relabelled(problem: &Diagnostic, message: String, place: impl Fn(Span) -> Span) -> Diagnostic {
    let help = match problem.code {
        Code::Duplicate => Some(
            "Rename one, or pass --by with the columns that tell the rows apart, \
             as in `--by name,size`.",
        ),
        Code::Overlap => Some(
            "Each number must lead to one row. Correct one of the two in the file or, if another \
             column tells them apart, pass --by with both, as in `--by name,level`.",
        ),
        _ => problem.help.as_deref(),
    };
    let mut moved = Diagnostic::error(problem.code, message);
    for (span, label) in &problem.labels {
        moved = moved.label(place(*span), label);
    }
    match help {
        Some(help) if matches!(problem.code, Code::Duplicate | Code::Overlap) => {
            moved.help(help).page_help(
                "Correct one of the two rows, or name the columns that tell the rows apart.",
            )
        }
        Some(help) => moved.help(help),
        None => moved,
    }
}
