//! Works out a formula's odds, and what they were before a change of house rules.

use super::{Session, VehicleRequest};
use crate::analysis::odds::{Odds, OddsRequest, OddsTask};
use crate::language::diagnostic::{Diagnostic, Outcome, warning};
use crate::language::parallel::{Control, Task};
use serde::Serialize;

pub struct OddsJob {
    after: OddsTask,
    is_after_done: bool,
    before: Option<Outcome<OddsTask>>,
}

#[derive(Serialize)]
pub struct OddsReport {
    #[serde(flatten)]
    pub after: Odds,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Odds>,
    /// Why there are no odds from before the change, such as that the formula is the house rule's
    /// own.
    #[serde(skip)]
    pub why_no_before: Option<Diagnostic>,
}

impl Session {
    /// With `samples`, it samples that many vehicles from `seed` even if the odds could be exact.
    pub fn odds(
        &mut self,
        vehicle: &VehicleRequest,
        formula: &str,
        samples: Option<u64>,
        seed: u64,
    ) -> Outcome<OddsJob> {
        let (written, options) = self.read_request(vehicle)?;
        let request = OddsRequest {
            formula: self.workspace.argument("", formula),
            samples,
            seed,
        };
        let mut loaded = self.workspace.load(written.clone(), &options)?;
        if let Some(span) = loaded.vehicle.seed_span {
            let warning = warning!(
                UnusedInput,
                "the odds are over every roll, so the vehicle's seed is ignored"
            );
            let help =
                "To keep what a seed rolls, write its rolls out with `wainwright roll --save`.";
            loaded.vehicle.warnings.push(warning.at(span).help(help));
        }
        let after = OddsTask::new(&loaded.selection, &loaded.vehicle, &request)?;
        let before = options.changes_house_rules().then(|| {
            let changed = [self.workspace.compile(&loaded.selection)?];
            let (before, _) =
                self.workspace
                    .load_beside(written, &options.with_own_house_rules(), &changed)?;
            OddsTask::new(&before.selection, &before.vehicle, &request)
        });
        Ok(OddsJob {
            after,
            is_after_done: false,
            before,
        })
    }

    /// Works out the odds with one house rule and, as those from before, without it.
    pub fn odds_of_rule(
        &mut self,
        vehicle: &VehicleRequest,
        formula: &str,
        rule: &str,
    ) -> Outcome<OddsJob> {
        let request = OddsRequest {
            formula: self.workspace.argument("", formula),
            samples: None,
            seed: 0,
        };
        let sides = self.sides_of_rule(vehicle, rule)?;
        let [without, with] = sides.map(|it| OddsTask::new(&it.selection, &it.vehicle, &request));
        Ok(OddsJob {
            after: with?,
            is_after_done: false,
            before: Some(without),
        })
    }
}

impl Task for OddsJob {
    fn advance(&mut self, control: Control) -> bool {
        if !self.is_after_done {
            self.is_after_done = !self.after.advance(control);
            return true;
        }
        self.before
            .iter_mut()
            .flatten()
            .any(|before| before.advance(control))
    }
}

impl OddsJob {
    /// Gives `None` if the job was stopped.
    pub fn finish(self) -> Outcome<Option<OddsReport>> {
        let Some(after) = self.after.finish()? else {
            return Ok(None);
        };
        let (before, why_no_before) = match self.before.map(|before| before?.finish()) {
            Some(Err(problems)) => (None, problems.into_iter().next()),
            Some(Ok(before)) => (before, None),
            None => (None, None),
        };
        Ok(Some(OddsReport {
            after,
            before,
            why_no_before,
        }))
    }
}
