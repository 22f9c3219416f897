//! Tries a ruleset out: every problem in it, its examples, and its saved sheets.

pub mod example;
mod problems;
mod run;

pub use problems::problems;
pub use run::{Misprint, TestResults, run_examples};

use crate::language::diagnostic::{Outcome, has_errors};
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
    pub scope: TestScope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TestScope {
    Ruleset,
    /// One file of a ruleset's folder. The saved sheets go with the file that starts the ruleset.
    Part {
        has_sheets: bool,
    },
    HouseRules,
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
        if target.scope == TestScope::Ruleset {
            target.files = target.selection.files().into_iter().cloned().collect();
        }
        Ok(target)
    }

    pub fn of_file(
        selection: RuleSelection,
        file: Arc<ParsedFile>,
        scope: TestScope,
    ) -> TestTarget {
        TestTarget {
            selection,
            files: vec![file],
            without: Vec::new(),
            scope,
        }
    }

    /// Takes the name as a vehicle that gave it as its ruleset would.
    fn named(workspace: &mut Workspace, name: &Name) -> Outcome<TestTarget> {
        let (ruleset, house_file) = workspace.open(name, &workspace.folder_of(name.span))?;
        let selection = workspace.whole(ruleset, house_file.clone());
        if let Some(file) = house_file {
            return Ok(TestTarget::of_file(selection, file, TestScope::HouseRules));
        }
        let files = selection.files().into_iter().cloned().collect();
        Ok(TestTarget {
            selection,
            files,
            without: Vec::new(),
            scope: TestScope::Ruleset,
        })
    }

    /// Gives `None` unless the name is that of one file of a ruleset's folder.
    fn part_of_folder(workspace: &mut Workspace, name: &Name) -> Option<Outcome<TestTarget>> {
        let path = workspace.path_of(name);
        if !(is_path(&name.text) && has_extension(&path, "rules") && workspace.files.is_file(&path))
        {
            return None;
        }
        let file = workspace.parse(&path, None).ok()?;
        if file.header().is_some_and(|header| header.extends) {
            return None;
        }
        let home = workspace.home(&file)?;
        // A vehicle may name any file as its ruleset, so in doubt a file that is sound by itself stands alone.
        let is_sound_alone = |workspace: &mut Workspace| {
            TestTarget::named(workspace, name)
                .is_ok_and(|alone| !has_errors(&problems(workspace, &alone)))
        };
        if !home.is_certain && is_sound_alone(workspace) {
            return None;
        }
        let has_sheets = starts_ruleset(&file);
        match workspace.ruleset_at(&home.folder, name.span) {
            Err(_) if has_sheets || !home.is_certain => None,
            ruleset => Some(ruleset.map(|ruleset| {
                TestTarget::of_file(
                    RuleSelection::new(ruleset),
                    file,
                    TestScope::Part { has_sheets },
                )
            })),
        }
    }
}
