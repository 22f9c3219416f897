//! Compares the sheet of each vehicle in a ruleset's `vehicles` folder with the one saved beside
//! it.

use super::check::TestReport;
use super::{BuiltVehicle, Files, Overwrite, Session, is_built_in};
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::paths::display;
use crate::language::source::words::single_spaced;
use crate::language::source::{FileId, Sources, Span};
use crate::project::{RuleSelection, VEHICLE_EXTENSIONS};
use itertools::{EitherOrBoth, Itertools};
use std::path::Path;

impl Session {
    pub(super) fn test_sheets(
        &mut self,
        rules: &RuleSelection,
        accept: bool,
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
            let problems = match self.compare_sheet(rules.clone(), &vehicle, &path) {
                Ok((_, SheetState::Same)) => Vec::new(),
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
                Ok((_, SheetState::Changed(problem))) => vec![problem],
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
        self.workspace.turn_on(&mut rules, &vehicle.house_rules)?;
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
        let change = first_change(self.sources(), file, &text, saved);
        Ok((text, change.map_or(SheetState::Same, SheetState::Changed)))
    }
}

enum SheetState {
    Same,
    Unsaved,
    Changed(Diagnostic),
}

/// Only the words count, so that a sheet outlives a change of spacing.
fn first_change(sources: &Sources, saved: FileId, text: &str, path: &Path) -> Option<Diagnostic> {
    let source = sources.get(saved);
    let pairs = words(&source.text).zip_longest(words(text));
    let (old, new) = pairs
        .map(EitherOrBoth::left_and_right)
        .find(|(old, new)| old.unzip().1 != new.unzip().1)?;
    let (line, _) = old
        .or_else(|| words(&source.text).last())
        .unwrap_or_default();
    let now = match new.and_then(|(line, _)| text.lines().nth(line)) {
        Some(now) => format!("now: {}", single_spaced(now)),
        None => "it now ends before this".to_owned(),
    };
    let path = display(path);
    let problem = error!(
        ChangedSheet,
        "the rules no longer give the sheet saved in `{path}`"
    );
    let help = "This is the first difference. If the new sheet is right, save it with --accept.";
    Some(
        problem
            .label(Span::new(saved, source.line_range(line)), now)
            .help(help),
    )
}

/// Gives each word with the number of its line.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().enumerate();
    lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)))
}
