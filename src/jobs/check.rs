//! Checks a ruleset, and runs its tests.

use super::{Flags, Session, Status, VehicleRequest};
use crate::analysis::verify::{self, Misprint, TestResults, TestTarget};
use crate::language::diagnostic::{Code, Diagnostic, Outcome, Problem, sorted};
use crate::language::source::FileId;
use crate::language::source::paths::relative;
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Default, Serialize)]
pub struct CheckReport {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    pub house_rules: usize,
    /// The name of the ruleset, if just one file of its folder was named.
    #[serde(skip)]
    pub part_of: Option<String>,
}

#[derive(Default, Serialize)]
pub struct TestReport {
    pub examples: TestResults,
    pub sheets: TestResults,
    pub misprints: Vec<Misprint>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
    /// The sheets that have just been saved.
    #[serde(skip)]
    pub accepted: Vec<PathBuf>,
    /// The sheets that the rules no longer give, each with its problem.
    #[serde(skip)]
    pub changed: Vec<(PathBuf, Diagnostic)>,
    /// The sheets that have never been saved.
    #[serde(skip)]
    pub unsaved: Vec<PathBuf>,
    /// Whether saved sheets were passed over because the flags change the house rules.
    #[serde(skip)]
    pub skips_sheets: bool,
}

impl Session {
    /// `ruleset` is a pack's name, a ruleset's file or folder, or any one file of rules.
    pub fn check(&mut self, ruleset: &str, flags: &Flags) -> CheckReport {
        let mut report = CheckReport::default();
        report.diagnostics = match self.test_target(ruleset, flags) {
            Ok(target) => {
                report.house_rules = target.house_rules().len();
                if target.is_part {
                    report.part_of = Some(target.selection.ruleset.about.name.clone());
                }
                verify::problems(&mut self.workspace, &target)
            }
            Err(problems) => problems,
        };
        report.errors = Problem::errors(&report.diagnostics, self.sources());
        report.warnings = Problem::warnings(&report.diagnostics, self.sources());
        report
    }

    /// Runs the examples and compares the saved sheets.
    /// With `accept`, it saves the sheets as they are now.
    pub fn test(&mut self, ruleset: &str, flags: &Flags, accept: bool) -> Outcome<TestReport> {
        self.test_accepting(ruleset, flags, &|_| accept)
    }

    /// Works like [`Session::test`], and saves just the sheets that `accepts` picks.
    pub fn test_accepting(
        &mut self,
        ruleset: &str,
        flags: &Flags,
        accepts: &dyn Fn(&Path) -> bool,
    ) -> Outcome<TestReport> {
        let target = self.test_target(ruleset, flags)?;
        self.workspace.compile(&target.selection)?;
        let mut report = TestReport::default();
        report.examples = verify::run_examples(&mut self.workspace, &target);
        report.misprints = std::mem::take(&mut report.examples.misprints);
        // Saved sheets are those of the rules as the vehicles name them.
        report.skips_sheets = !(flags.with.is_empty() && flags.without.is_empty());
        if target.has_sheets && !report.skips_sheets {
            self.test_sheets(&target.selection, accepts, &mut report)?;
        }
        report.diagnostics =
            sorted([&report.examples.problems[..], &report.sheets.problems].concat());
        report.errors = Problem::errors(&report.diagnostics, self.sources());
        report.warnings = Problem::warnings(&report.diagnostics, self.sources());
        Ok(report)
    }

    /// Names all that there is to test around a vehicle: its ruleset, and each other file in the
    /// folder that extends it and has examples.
    pub fn test_targets(&mut self, vehicle: &VehicleRequest) -> Outcome<Vec<String>> {
        let ruleset = self.load_leniently(vehicle)?.0.selection.ruleset;
        let whole = self.workspace.whole(ruleset.clone(), None)?;
        let mut files = self.workspace.nearby_rules();
        files.retain(|file| {
            ruleset.is_extended_by(file)
                && !file.examples().is_empty()
                && whole.files().iter().all(|own| own.id != file.id)
        });
        let path = |file: FileId| relative(Path::new(""), &self.workspace.path_of_file(file));
        let others: Vec<String> = files.iter().map(|file| path(file.id)).collect();
        Ok([vec![self.name_from_top(&ruleset.path)], others].concat())
    }

    fn test_target(&mut self, ruleset: &str, flags: &Flags) -> Outcome<TestTarget> {
        let (options, name) = (self.options(flags), self.workspace.argument("", ruleset));
        TestTarget::open(&mut self.workspace, &name, &options)
    }
}

impl TestReport {
    pub fn status(&self) -> Status {
        let status = |problem: &Diagnostic| match problem.code {
            _ if !problem.is_error() => Status::Fine,
            Code::FailedExample | Code::ChangedSheet => Status::Illegal,
            _ => Status::Failed,
        };
        self.diagnostics
            .iter()
            .map(status)
            .max()
            .unwrap_or_default()
    }
}
