//! A loaded ruleset, and what can be asked of it.

use super::{Error, Explanation, Sheet, Vehicle};
use crate::host::{self, threads};
use crate::jobs::{Flags, Session, VehicleRequest};
use crate::language::diagnostic::Outcome;

/// A checked ruleset, under some house rules. It can be shared between threads.
#[derive(Clone)]
#[non_exhaustive]
pub struct Ruleset {
    session: Session,
    flags: Flags,
}

impl Ruleset {
    /// Loads a pack by its name, or a ruleset's file or folder by its path.
    pub fn load(name_or_path: &str) -> Result<Ruleset, Error> {
        let flags = Flags {
            rules: Some(name_or_path.to_owned()),
            ..Flags::default()
        };
        Ruleset {
            session: host::session(),
            flags,
        }
        .compiled()
    }

    /// Gives the same with one more house rule on: a rule's name, or the path of a file of them.
    pub fn with(&self, rule_or_file: &str) -> Result<Ruleset, Error> {
        let mut changed = self.clone();
        changed.flags.with.push(rule_or_file.to_owned());
        changed.compiled()
    }

    /// Builds a vehicle under these rules, whatever ruleset it names.
    /// Its own house rules come first.
    ///
    /// A vehicle that breaks the rules, or has figures that can't be worked out, still has a sheet.
    pub fn build(&self, vehicle: &Vehicle) -> Result<Sheet, Error> {
        let request = self.request(vehicle);
        attempt(&mut self.session.clone(), |session| {
            session.build(&request, Sheet::of)?
        })
    }

    /// Says where a value comes from: a name, a path such as `cargo[2].weight`, or any formula.
    /// `depth` is how many levels of formulas to open.
    pub fn explain(
        &self,
        vehicle: &Vehicle,
        name: &str,
        depth: usize,
    ) -> Result<Explanation, Error> {
        let request = self.request(vehicle);
        attempt(&mut self.session.clone(), |session| {
            let explained = session.explain(&request, name, depth, None)?;
            explained
                .failure
                .map_or(Ok(Explanation(explained.explanation)), |problem| {
                    Err(problem.into())
                })
        })
    }

    fn request(&self, vehicle: &Vehicle) -> VehicleRequest {
        let flags = Flags {
            set: vehicle.settings.clone(),
            ..self.flags.clone()
        };
        VehicleRequest {
            source: vehicle.source.clone(),
            flags,
        }
    }

    /// The session keeps what it has compiled, so each build starts from that.
    fn compiled(mut self) -> Result<Ruleset, Error> {
        attempt(&mut self.session, |session| session.compile(&self.flags))?;
        Ok(self)
    }
}

fn attempt<T: Send>(
    session: &mut Session,
    job: impl Fn(&mut Session) -> Outcome<T> + Sync,
) -> Result<T, Error> {
    threads::with_large_stack(|| job(session))
        .map_err(|problems| Error::new(&problems, session.sources()))
}

impl std::fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let names: Vec<&String> = self.flags.rules.iter().chain(&self.flags.with).collect();
        f.debug_tuple("Ruleset").field(&names).finish()
    }
}
