//! A vehicle that has been built, with all that is needed to report on it.

use super::sheet::Sheet;
use crate::engine::build::Build;
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, Outcome, Problem, sorted};
use crate::language::source::Sources;
use crate::project::{About, CompiledRuleset, Options, Workspace};

/// How a job has turned out. Of several, the worst counts, and its number is the exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Fine,
    /// A vehicle is illegal, or a test has failed.
    Illegal,
    /// Something could not be read, checked or computed.
    Failed,
}

pub struct BuiltVehicle<'a> {
    pub build: Build<'a>,
    pub vehicle: &'a Vehicle,
    pub about: &'a About,
    pub sources: &'a Sources,
}

impl Workspace {
    /// Builds a vehicle as the flags leave it.
    /// `read` takes only what it needs, since a fleet may be very long.
    pub fn build<T>(
        &mut self,
        written: Vehicle,
        options: &Options,
        read: impl FnOnce(&mut BuiltVehicle) -> T,
    ) -> Outcome<T> {
        let loaded = self.load(written, options)?;
        let rules = self.compile(&loaded.selection)?;
        Ok(read(&mut BuiltVehicle::new(
            &rules,
            &loaded.vehicle,
            &self.sources,
        )))
    }
}

impl<'a> BuiltVehicle<'a> {
    pub fn new(
        rules: &'a CompiledRuleset,
        vehicle: &'a Vehicle,
        sources: &'a Sources,
    ) -> BuiltVehicle<'a> {
        BuiltVehicle {
            build: Build::new(&rules.program, vehicle),
            vehicle,
            about: &rules.about,
            sources,
        }
    }

    /// Refuses a vehicle whose file has a mistake, since none of its values can be trusted.
    pub fn readable(&mut self) -> Outcome<&mut Self> {
        if self.build.is_readable {
            Ok(self)
        } else {
            Err(sorted(self.build.problems.clone()))
        }
    }

    pub fn sheet(&mut self) -> Outcome<Sheet> {
        let about = self.about;
        Ok(self.readable()?.build.sheet(about))
    }

    pub fn errors(&self) -> Vec<Problem> {
        Problem::errors(&self.build.problems, self.sources)
    }

    /// Gives its errors, its warnings, and the rules that it breaks.
    pub fn diagnostics(&mut self) -> Vec<Diagnostic> {
        self.build.diagnostics()
    }

    pub fn status(&self) -> Status {
        if self.build.has_errors() {
            Status::Failed
        } else if self.build.is_legal {
            Status::Fine
        } else {
            Status::Illegal
        }
    }
}
