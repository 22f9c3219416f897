//! Tries a ruleset out: every problem in it, its examples, and its saved sheets.

mod example;
mod problems;
mod run;
mod sheets;

pub use problems::problems;
pub use run::{TestResults, run_examples};
pub use sheets::saved_sheets;

use crate::language::diagnostic::Outcome;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use crate::project::{Options, RuleSelection, Workspace};
use std::sync::Arc;

/// What is being tried: a whole ruleset, or one file of house rules for it.
pub struct TestTarget {
    pub plan: RuleSelection,
    /// The files whose house rules and examples are tried.
    pub files: Vec<Arc<ParsedFile>>,
    /// House rules to leave off, even in the examples that ask for them.
    pub without: Vec<Name>,
    /// False for a file of house rules.
    pub is_whole: bool,
}

impl TestTarget {
    pub fn open(workspace: &mut Workspace, name: &Name, options: &Options) -> Outcome<TestTarget> {
        let (mut plan, house_file) = workspace.whole_ruleset(name)?;
        workspace.turn_on(&mut plan, &options.with)?;
        let without = workspace.take_out(&mut plan, &options.without)?;
        let all = plan.ruleset.files.iter().chain(&plan.named_files).map(|file| (file.id, file.clone()));
        let files = house_file
            .clone()
            .map_or_else(|| all.collect::<indexmap::IndexMap<_, _>>().into_values().collect(), |file| vec![file]);
        Ok(TestTarget { plan, files, without, is_whole: house_file.is_none() })
    }
}
