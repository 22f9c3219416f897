//! Fleets: files of many vehicles. They are read a vehicle at a time, so they can be of any length.

mod cells;
mod filled;
mod headings;
mod lines;
mod rows;
pub mod verbatim;

use crate::engine::vehicle::Vehicle;
use crate::formats::csv::{CsvReader, Dialect};
use crate::language::diagnostic::{Diagnostic, Outcome, error, unless, warning};
use crate::language::source::paths::{display, has_any_extension, has_extension};
use crate::language::source::{FileId, Source};
use crate::project::{FLEET_EXTENSIONS, Options, Workspace};
use headings::Headings;
pub use headings::key as heading_key;
use itertools::Itertools;
use lines::LineReader;
use rows::CsvRow;
use std::path::{Path, PathBuf};

pub struct Fleet {
    path: PathBuf,
    lines: LineReader,
    /// The text of the vehicle in hand, which is freed when the next is read.
    file: FileId,
    /// This is `None` for JSON lines.
    table: Option<(Dialect, Headings, CsvReader)>,
    /// A warning about the whole file, which goes with its first vehicle.
    warning: Option<Diagnostic>,
}

impl Fleet {
    pub fn is_at(path: &Path) -> bool {
        has_any_extension(path, &FLEET_EXTENSIONS)
    }

    pub fn open(workspace: &mut Workspace, path: &Path, options: &Options) -> Outcome<Fleet> {
        let mut fleet = Fleet {
            path: path.to_path_buf(),
            lines: LineReader::open(&workspace.files, path)?,
            file: workspace.sources.reserve(),
            table: None,
            warning: None,
        };
        if !has_extension(path, "jsonl") {
            fleet.find_headings(workspace, options)?;
        }
        Ok(fleet)
    }

    /// Gives the next vehicle, or why it can't be read. Its text is kept until the one after.
    pub fn next(
        &mut self,
        workspace: &mut Workspace,
        options: &Options,
    ) -> Option<Outcome<Vehicle>> {
        workspace.sources.release(self.file);
        let vehicle = match self.table {
            Some(_) => self.next_row(workspace, options),
            None => self.next_line(workspace),
        };
        let place = || {
            let line = workspace.sources.get(self.file).first_line;
            format!("{}:{line}", display(&self.path))
        };
        Some(vehicle.transpose()?.map(|mut vehicle| {
            vehicle.title.get_or_insert_with(place);
            vehicle.warnings.extend(self.warning.take());
            vehicle
        }))
    }

    fn source(&self, text: &str, first_line: usize) -> Source {
        let mut source = Source::new(display(&self.path), Some(&self.path), text);
        source.first_line = first_line;
        source
    }

    fn next_line(&mut self, workspace: &mut Workspace) -> Outcome<Option<Vehicle>> {
        let is_blank = |line: &Result<lines::NumberedLine, _>| {
            line.as_ref().is_ok_and(|line| line.text.trim().is_empty())
        };
        let Some(line) = self.lines.find(|line| !is_blank(line)).transpose()? else {
            return Ok(None);
        };
        self.file = workspace.sources.add(self.source(&line.text, line.number));
        lines::legible(self.file, line.is_garbled, &workspace.sources)?;
        Vehicle::parse(self.file, &line.text, true).map(Some)
    }

    /// Skips any titles, to the first row that names two keys or inputs or, failing that, one.
    fn find_headings(&mut self, workspace: &mut Workspace, options: &Options) -> Outcome<()> {
        const MOST_TITLES: usize = 30;
        // What `--without` turns off, only a row can have turned on.
        let common = Options {
            without: Vec::new(),
            ..options.clone()
        };
        let rules = match options.rules {
            Some(_) => Some(workspace.rules(&Vehicle::default(), &common)?),
            None => None,
        };
        let sample = self.lines.peek();
        let text: String = sample.iter().flat_map(|line| [&line.text, "\n"]).collect();
        let dialect = Dialect::of(&text);
        let mut reader = CsvReader::new(dialect.delimiter);
        let mut ahead = sample.into_iter().map(Ok);
        let rows = std::iter::from_fn(|| CsvRow::read(&mut ahead, &mut reader));
        let (rows, unread): (Vec<CsvRow>, Vec<_>) = rows.take(MOST_TITLES).partition_result();
        let known = |row: &&CsvRow| {
            Headings::new(row, self.file).known(rules.as_ref().map(|rules| &rules.program.graph))
        };
        // Of equals, `max_by_key` takes the last.
        let Some(row) = rows.iter().rev().max_by_key(|row| known(row).min(2)) else {
            return unless(unread, ());
        };
        let file = workspace
            .sources
            .add(self.source(&row.text, row.first_line));
        lines::legible(file, row.is_garbled, &workspace.sources)?;
        let headings = Headings::new(row, file);
        if rules.is_none() && !headings.has("ruleset") && !headings.has("based_on") {
            let problem = error!(
                UnknownRuleset,
                "the fleet does not say which ruleset it is for"
            );
            let help = "Add a column headed `ruleset`, or pass --rules.";
            return Err(problem.at(headings.span).help(help).into());
        }
        if known(&row) == 0 {
            let problem = error!(Fleet, "the fleet has no row of headings").at(headings.span);
            let help = "Start it with a row that names `title` and the inputs. \
                `wainwright list` with a ruleset shows them.";
            return Err(problem.help(help).into());
        }
        let above = rows
            .iter()
            .take_while(|above| above.first_line < row.first_line);
        let heads_table = |(above, _): &(&CsvRow, &CsvRow)| {
            known(above)
                == above
                    .cells
                    .iter()
                    .filter(|cell| !cell.text.is_empty())
                    .count()
        };
        self.warning = above.tuple_windows().find(heads_table).map(|(above, _)| {
            warning!(
                Fleet,
                "the table at line {} is skipped, as if it were a title",
                above.first_line
            )
            .label(headings.span, "these are taken as the first headings")
            .help("Give that table a file of its own.")
        });
        self.lines
            .nth(row.first_line + row.text.matches('\n').count() - 1);
        self.table = Some((dialect, headings, reader));
        Ok(())
    }

    fn next_row(
        &mut self,
        workspace: &mut Workspace,
        options: &Options,
    ) -> Outcome<Option<Vehicle>> {
        while let Some((.., reader)) = &mut self.table
            && let Some(row) = CsvRow::read(&mut self.lines, reader).transpose()?
        {
            let source = self.source(&row.text, row.first_line);
            let Some((dialect, headings, _)) = &mut self.table else {
                break;
            };
            if headings.are_restarted_by(&row) {
                workspace.sources.release(headings.span.file);
                *headings = Headings::new(&row, workspace.sources.add(source));
                continue;
            }
            self.file = workspace.sources.add(source);
            lines::legible(self.file, row.is_garbled, &workspace.sources)?;
            return cells::vehicle(workspace, options, (*dialect, headings), &row, self.file)
                .map(Some);
        }
        Ok(None)
    }
}
