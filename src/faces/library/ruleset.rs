//! A loaded ruleset, and what can be asked of it.

use super::{Error, Explanation, Sheet, Vehicle};
use crate::engine::build::Build;
use crate::engine::vehicle;
use crate::language::diagnostic::{Code, Diagnostic, Outcome, sorted};
use crate::language::source::limits;
use crate::project::{Disk, Options, Workspace};
use std::sync::Arc;

/// A checked ruleset, under some house rules. It can be shared between threads.
#[derive(Clone)]
#[non_exhaustive]
pub struct Ruleset {
    workspace: Workspace,
    options: Options,
}

impl Ruleset {
    /// Loads a pack by its name, or a ruleset's file or folder by its path.
    pub fn load(name_or_path: &str) -> Result<Ruleset, Error> {
        let mut workspace = Workspace::new(Arc::new(Disk));
        let options = Options { rules: Some(workspace.argument("", name_or_path)), ..Options::default() };
        Ruleset { workspace, options }.checked()
    }

    /// The same with one more house rule on: a rule's name, or the path of a file of them.
    pub fn with(&self, rule_or_file: &str) -> Result<Ruleset, Error> {
        let mut changed = self.clone();
        changed.options.with.push(changed.workspace.argument("", rule_or_file));
        changed.checked()
    }

    /// Builds a vehicle under these rules, whatever ruleset it names. Its own house rules come first.
    ///
    /// A vehicle that breaks the rules, or has figures that can't be worked out, still has a sheet.
    pub fn build(&self, vehicle: &Vehicle) -> Result<Sheet, Error> {
        attempt(&mut self.workspace.clone(), |workspace| {
            let vehicle = vehicle.read(workspace)?;
            let rules = workspace.rules(&vehicle, &self.options)?;
            let mut build = Build::new(&rules.program, &vehicle);
            match build.is_readable {
                true => Ok(Sheet::of(&mut build, &rules.about, &workspace.sources)),
                false => Err(sorted(build.problems)),
            }
        })
    }

    /// Says where a value comes from: a name, a path such as `cargo[2].weight`, or any formula.
    /// `depth` is how many levels of formulas to open.
    pub fn explain(&self, vehicle: &Vehicle, name: &str, depth: usize) -> Result<Explanation, Error> {
        attempt(&mut self.workspace.clone(), |workspace| {
            let (vehicle, question) = (vehicle.read(workspace)?, workspace.argument("", name));
            match workspace.explain(&vehicle, &self.options, &question, depth)? {
                (explanation, None) => Ok(Explanation(explanation)),
                (_, Some(problem)) => Err(problem.into()),
            }
        })
    }

    fn checked(mut self) -> Result<Ruleset, Error> {
        attempt(&mut self.workspace, |workspace| workspace.rules(&vehicle::Vehicle::default(), &self.options))?;
        Ok(self)
    }
}

/// The caller's stack may be too small for formulas nested to the limit, so the work has one of its own.
fn attempt<T: Send>(
    workspace: &mut Workspace,
    work: impl FnOnce(&mut Workspace) -> Outcome<T> + Send,
) -> Result<T, Error> {
    let outcome = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(limits::STACK).spawn_scoped(scope, || work(workspace));
        let thread =
            thread.map_err(|error| Diagnostic::error(Code::Limit, format!("a thread can't be started: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    outcome.map_err(|problems| Error::new(&problems, &workspace.sources))
}

impl std::fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let names: Vec<&str> = self.options.rules.iter().chain(&self.options.with).map(|name| &*name.text).collect();
        f.debug_tuple("Ruleset").field(&names).finish()
    }
}
