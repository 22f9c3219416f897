//! Tries a ruleset out: every problem in it, its examples, and its saved sheets.

pub mod example;
mod literal;
mod problems;
mod run;

pub use literal::literal;
pub use problems::problems;
pub use run::{Misprint, TestResults, run_examples};

use crate::language::diagnostic::{Outcome, has_errors};
use crate::language::house::Rule;
use crate::language::source::paths::has_extension;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use crate::project::{Files, Options, RuleSelection, Workspace, is_path, starts_ruleset};
use std::sync::Arc;

/// What is being tried: a whole ruleset, or one file as a part of it.
pub struct TestTarget {
    pub selection: RuleSelection,
    /// The files whose house rules and examples are tried.
    pub files: Vec<Arc<ParsedFile>>,
    /// These house rules stay off, even in the examples that ask for them.
    pub without: Vec<Name>,
    /// The saved sheets go with a whole ruleset, or with the file that starts one.
    pub has_sheets: bool,
    /// Whether this is one file of a ruleset's folder.
    pub is_part: bool,
}

impl TestTarget {
    pub fn open(workspace: &mut Workspace, name: &Name, options: &Options) -> Outcome<TestTarget> {
        let mut target = match TestTarget::part_of_folder(workspace, name) {
            Some(target) => target?,
            None => TestTarget::named(workspace, name)?,
        };
        workspace.turn_on(&mut target.selection, &options.with)?;
        target.without = workspace.resolve_rules(&mut target.selection, &options.without)?;
        target.selection.leave_out(&target.without);
        if target.has_sheets && !target.is_part {
            target.files = target.selection.files().into_iter().cloned().collect();
        }
        Ok(target)
    }

    pub fn new(selection: RuleSelection, files: Vec<Arc<ParsedFile>>) -> TestTarget {
        TestTarget {
            selection,
            files,
            without: Vec::new(),
            has_sheets: false,
            is_part: false,
        }
    }

    pub fn house_rules(&self) -> Vec<Rule<'_>> {
        let files = self.files.iter();
        files.flat_map(|file| Rule::in_file(file)).collect()
    }

    /// Gives the rules under which one of its files is tried. A campaign's own rules stand there.
    pub fn selection_for(
        &self,
        workspace: &mut Workspace,
        file: &Arc<ParsedFile>,
    ) -> Outcome<RuleSelection> {
        let mut selection = self.selection.clone();
        if file.extends().is_some() {
            workspace.join_campaign(&mut selection, file)?;
        }
        Ok(selection)
    }

    /// Takes the name as a vehicle that gave it as its ruleset would.
    fn named(workspace: &mut Workspace, name: &Name) -> Outcome<TestTarget> {
        let (ruleset, house_file) = workspace.open(name, &workspace.folder_of(name.span))?;
        let selection = workspace.whole(ruleset, house_file.clone())?;
        let has_sheets = house_file.is_none();
        let all = selection.files().into_iter().cloned().collect();
        let mut target = TestTarget::new(
            selection,
            house_file.map_or(all, |file| workspace.and_included(&[file])),
        );
        target.has_sheets = has_sheets;
        Ok(target)
    }

    /// Gives `None` unless the name is that of one file of a ruleset's folder.
    fn part_of_folder(workspace: &mut Workspace, name: &Name) -> Option<Outcome<TestTarget>> {
        let path = workspace.path_of(name);
        if !(is_path(&name.text) && has_extension(&path, "rules") && workspace.files.is_file(&path))
        {
            return None;
        }
        let file = workspace.parse(&path, None).ok()?;
        if file.extends().is_some() {
            return None;
        }
        let Some(home) = workspace.home(&file) else {
            return TestTarget::included(workspace, name, file);
        };
        // A vehicle may name any file as its ruleset, so in doubt a file that is sound by itself
        // stands alone.
        if !home.is_certain && TestTarget::is_sound_alone(workspace, name) {
            return None;
        }
        let has_sheets = starts_ruleset(&file);
        match workspace.ruleset_at(&home.folder, name.span) {
            Err(_) if has_sheets || !home.is_certain => None,
            ruleset => Some(ruleset.map(|ruleset| TestTarget {
                has_sheets,
                is_part: true,
                ..TestTarget::new(RuleSelection::new(ruleset), vec![file])
            })),
        }
    }

    fn is_sound_alone(workspace: &mut Workspace, name: &Name) -> bool {
        TestTarget::named(workspace, name)
            .is_ok_and(|alone| !has_errors(&problems(workspace, &alone)))
    }

    /// A file that reads the names of whatever includes it is tried as a part of that.
    fn included(
        workspace: &mut Workspace,
        name: &Name,
        file: Arc<ParsedFile>,
    ) -> Option<Outcome<TestTarget>> {
        if file.header().is_some()
            || workspace.includer(&file).is_none()
            || TestTarget::is_sound_alone(workspace, name)
        {
            return None;
        }
        let ruleset = workspace.ruleset_of(&file);
        let selection = ruleset.and_then(|ruleset| workspace.whole(ruleset, None));
        Some(selection.map(|selection| TestTarget {
            is_part: true,
            ..TestTarget::new(selection, vec![file])
        }))
    }
}
