//! Compares the sheet of each vehicle in a ruleset's `vehicles` folder with the one saved beside
//! it.

use super::check::TestReport;
use super::{BuiltVehicle, Files, Overwrite, Session, is_built_in};
use crate::formats::saved_sheet::{Difference, MOST_DIFFERENCES};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::paths::display;
use crate::language::source::words::listed;
use crate::language::source::{FileId, Span};
use crate::project::{RuleSelection, RulesInUse, VEHICLE_EXTENSIONS};
use itertools::Itertools;
use std::path::Path;

impl Session {
    pub(super) fn test_sheets(
        &mut self,
        rules: &RuleSelection,
        accepts: &dyn Fn(&Path) -> bool,
        report: &mut TestReport,
    ) -> Outcome<()> {
        let ruleset = &rules.ruleset.path;
        let is_folder = self.files().is_folder(ruleset);
        let folder = if is_folder {
            ruleset.join("vehicles")
        } else {
            ruleset.with_file_name("vehicles")
        };
        if !self.files().is_folder(&folder) {
            return Ok(());
        }
        for vehicle in self.workspace.files_in(&folder, &VEHICLE_EXTENSIONS)? {
            let path = vehicle.with_extension("sheet");
            let accept = accepts(&path);
            let problems = match self.compare_sheet(rules.clone(), &vehicle, &path) {
                Ok((_, SheetState::Same)) => Vec::new(),
                Ok((text, SheetState::LaidOutDifferently)) => {
                    // The sheet passes as it is, so one that can't be written is no failure.
                    if accept && !is_built_in(&path) {
                        match self.save(&path, text.as_bytes(), Overwrite::Always) {
                            Ok(()) => report.accepted.push(path),
                            Err(problem) => report.sheets.problems.push(problem.softened()),
                        }
                    }
                    Vec::new()
                }
                Ok(_) if accept && is_built_in(&path) => {
                    let problem = error!(Unwritable, "a built-in pack can't be changed");
                    return Err(problem
                        .help("`wainwright copy` makes a copy that can.")
                        .into());
                }
                Ok((text, _)) if accept => {
                    match self.save(&path, text.as_bytes(), Overwrite::Always) {
                        Ok(()) => {
                            report.accepted.push(path);
                            Vec::new()
                        }
                        Err(problem) => vec![problem],
                    }
                }
                Ok((_, SheetState::Unsaved)) => {
                    report.unsaved.push(path);
                    continue;
                }
                Ok((_, SheetState::Changed(problem))) => {
                    report.changed.push((path, problem.clone()));
                    vec![problem]
                }
                Err(problems) => problems,
            };
            report.sheets.count(problems);
        }
        Ok(())
    }

    /// Gives the sheet as the rules give it now, and how the saved one compares.
    fn compare_sheet(
        &mut self,
        mut rules: RuleSelection,
        vehicle: &Path,
        saved: &Path,
    ) -> Outcome<(String, SheetState)> {
        let vehicle = self.workspace.vehicle(vehicle, None)?;
        let mut vehicle = self
            .workspace
            .with_base(vehicle, RulesInUse::Selected(&rules))?;
        self.workspace.select_under(&mut rules, &vehicle)?;
        self.workspace.fit(&mut vehicle, &rules);
        let rules = self.workspace.compile(&rules)?;
        let mut built = BuiltVehicle::new(&rules, &vehicle, self.sources());
        if built.build.has_errors() {
            return Err(built.diagnostics());
        }
        let mut sheet = built.sheet()?;
        // Where the rules were read from depends on where the test is run.
        sheet.ruleset.origin.clear();
        let text = sheet.to_text(false);
        if !self.files().is_file(saved) {
            return Ok((text, SheetState::Unsaved));
        }
        let file = self.workspace.read(saved, None)?;
        let saved_text = &self.sources().get(file).text;
        let differences = sheet.differences_from_saved(saved_text);
        let state = if !differences.is_empty() {
            SheetState::Changed(changed_sheet(saved, file, differences))
        } else if saved_text.lines().eq(text.lines()) {
            SheetState::Same
        } else {
            SheetState::LaidOutDifferently
        };
        Ok((text, state))
    }
}

enum SheetState {
    Same,
    /// It says the same, in another layout or to other digits.
    LaidOutDifferently,
    Unsaved,
    Changed(Diagnostic),
}

/// Points at each saved line that no longer holds, and names what the sheet has gained.
fn changed_sheet(path: &Path, file: FileId, differences: Vec<Difference>) -> Diagnostic {
    let path = display(path);
    let names = differences.iter().map(|difference| &difference.name);
    let names = listed(names.unique(), "and");
    let mut problem = error!(
        ChangedSheet,
        "the rules no longer give the sheet saved in `{path}`: it differs in {names}"
    );
    let count = differences.len();
    for Difference { range, remark, .. } in differences.into_iter().take(MOST_DIFFERENCES) {
        problem = problem.label(Span::new(file, range), remark);
    }
    let more = if count > MOST_DIFFERENCES {
        "More differs than is shown here. "
    } else {
        ""
    };
    problem
        .help(format!(
            "{more}If the new sheet is right, save it with --accept."
        ))
        .page_help("If the new sheet is right, accept it.")
}
