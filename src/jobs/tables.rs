//! Brings tables in from other tools, and sends them out.

use super::{Flags, InputFile, Session, VehicleRequest};
use crate::analysis::handout::Handout;
use crate::analysis::table_cells::without_vehicle;
use crate::engine::vehicle::Vehicle;
use crate::formats::export::{ExportFormat, ExportTarget, Exported, export};
use crate::formats::import::read::{self, Contents};
use crate::formats::import::{ImportOptions, Imported, import};
use crate::language::diagnostic::{Outcome, error};
use crate::language::graph::Graph;
use crate::language::source::limits;
use crate::language::source::paths::stem;
use crate::project::{Options, RuleSelection};

/// Each field is described by the flag of its name.
#[derive(Default)]
pub struct ImportRequest {
    pub name: Option<String>,
    pub by: Vec<String>,
    pub decimal: Option<char>,
    pub rules: Option<String>,
}

impl Session {
    /// Links are followed from any of the files to any other. One that can't be read stops no other.
    pub fn import(&mut self, inputs: &[InputFile], request: ImportRequest) -> Outcome<Imported> {
        let read = |input: &InputFile| {
            let unread = |problems| Contents {
                problems,
                ..Contents::default()
            };
            (
                stem(&input.path),
                self.tables_in(input).unwrap_or_else(unread),
            )
        };
        let files = inputs.iter().map(read).collect();
        let (mut selection, mut rules) = (None, None);
        if let Some(name) = &request.rules {
            let name = self.workspace.argument("--rules", name);
            let whole = selection.insert(self.workspace.whole_ruleset(&name)?);
            rules = Some(self.workspace.compile(whole)?);
        }
        let no_rules = Graph::default();
        let options = ImportOptions {
            name: request.name,
            by: request.by,
            decimal: request.decimal,
            files: selection
                .iter()
                .flat_map(|all| all.parsed_files())
                .collect(),
            graph: rules.as_ref().map_or(&no_rules, |rules| rules.graph()),
        };
        import(files, &options, &mut self.workspace.sources)
    }

    fn tables_in(&mut self, InputFile { name, path, bytes }: &InputFile) -> Outcome<Contents> {
        if bytes.len() > limits::FILE_BYTES {
            let problem = error!(Limit, "`{name}` is larger than 16 MB");
            return Err(problem.help("Import one table at a time.").into());
        }
        let contents = if read::is_workbook(bytes) {
            read::workbook(bytes, name, &mut self.workspace.sources)?
        } else {
            let file = self.workspace.decode(name, Some(path), bytes, None)?;
            read::text(&mut self.workspace.sources, file, path)?
        };
        if contents.tables.is_empty() && contents.problems.is_empty() {
            let help = "A table needs a row of headings, and tabs, commas, semicolons or bars between its cells. \
                Spaces alone do not show where a cell ends.";
            return Err(error!(TableShape, "no table was found in `{name}`")
                .help(help)
                .into());
        }
        Ok(contents)
    }

    /// `table` may also name one section of a table, or one of its die columns.
    pub fn export(
        &mut self,
        ruleset: &str,
        flags: &Flags,
        table: &str,
        format: ExportFormat,
    ) -> Outcome<Exported> {
        let selection = self.select_ruleset(ruleset, flags)?;
        let table = self.workspace.argument("", table);
        export(&selection, &table, format, self.sources())
    }

    /// Gives the rules as players need them. `only` names the one table, or section, to show.
    pub fn handout(
        &mut self,
        ruleset: &str,
        flags: &Flags,
        only: Option<&str>,
    ) -> Outcome<Handout> {
        let selection = self.select_ruleset(ruleset, flags)?;
        self.handout_under(&selection, only)
    }

    /// Gives the rules as one vehicle's house rules leave them.
    pub fn handout_for(&mut self, vehicle: &VehicleRequest) -> Outcome<Handout> {
        let selection = self.load(vehicle)?.selection;
        self.handout_under(&selection, None)
    }

    fn handout_under(&mut self, selection: &RuleSelection, only: Option<&str>) -> Outcome<Handout> {
        let program = without_vehicle(selection)?;
        let sections = match only {
            Some(table) => {
                let table = self.workspace.argument("", table);
                vec![ExportTarget::read(&program.graph, &table)?.section]
            }
            None => program
                .graph
                .tables
                .iter()
                .map(|table| table.root)
                .collect(),
        };
        Ok(Handout::of(selection, &program, &sections, self.sources()))
    }

    fn select_ruleset(&mut self, ruleset: &str, flags: &Flags) -> Outcome<RuleSelection> {
        let options = Options {
            rules: Some(self.workspace.argument("", ruleset)),
            ..self.options(flags)
        };
        self.workspace.select(&Vehicle::default(), &options)
    }
}
