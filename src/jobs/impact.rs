//! Finds which of a folder's vehicles a change of rules would alter.

use super::{BuiltVehicle, Session, VehicleRequest};
use crate::analysis::columns::ColumnChoice;
use crate::analysis::comparison::ComparedVehicle;
use crate::analysis::diff::{Comparison, Snapshot};
use crate::language::diagnostic::Outcome;
use crate::language::source::paths::slashed;
use itertools::chain;
use serde::Serialize;
use std::path::Path;

#[derive(Default, Serialize)]
pub struct Impact {
    /// How many vehicles were looked at.
    tried: usize,
    /// Those that are no longer legal come first.
    vehicles: Vec<AlteredVehicle>,
}

#[derive(Serialize)]
struct AlteredVehicle {
    file: String,
    /// Its title and its verdict after the change.
    #[serde(flatten)]
    after: ComparedVehicle,
    was_legal: bool,
    /// Each is a line of the sheet, as in `Speed 4 mph → 5 mph`.
    changes: Vec<String>,
}

type Side = (ComparedVehicle, Option<Snapshot>);

fn side(built: &mut BuiltVehicle) -> Side {
    let verdict = ComparedVehicle::of(built, 0, &mut ColumnChoice::default());
    (verdict, Snapshot::of(built).ok())
}

impl Session {
    /// Compares each vehicle with what it is in a session that has the `changed` files.
    pub fn impact_of_files(&mut self, changed: &mut Session) -> Impact {
        let mut impact = Impact::default();
        for path in self.folder_vehicles() {
            let sides = [&mut *self, &mut *changed].map(|session| {
                let built = session.build(&VehicleRequest::of_file(&path), side);
                let found = built.unwrap_or_else(|it| (session.unbuilt(&path, &it, 0), None));
                session.release_requests();
                found
            });
            impact.add(&path, sides);
        }
        impact.worst_first()
    }

    /// Compares each vehicle that shares this one's ruleset, without and with one house rule.
    pub fn impact_of_rule(&mut self, vehicle: &VehicleRequest, rule: &str) -> Outcome<Impact> {
        let [_, with] = self.sides_of_rule(vehicle, rule)?;
        let mut impact = Impact::default();
        for path in self.folder_vehicles() {
            let request = VehicleRequest::of_file(&path);
            let ruleset = self
                .load(&request)
                .map(|it| it.selection.ruleset.identity());
            if ruleset.ok() != Some(with.selection.ruleset.identity()) {
                continue;
            }
            let sides = self
                .sides_of_rule(&request, rule)
                .and_then(|[without, with]| {
                    Ok([
                        self.build_loaded(&without, side)?,
                        self.build_loaded(&with, side)?,
                    ])
                });
            match sides {
                Ok(sides) => impact.add(&path, sides),
                Err(problems) => {
                    if let Ok(before) = self.build(&request, side) {
                        impact.add(&path, [before, (self.unbuilt(&path, &problems, 0), None)]);
                    }
                }
            }
        }
        Ok(impact.worst_first())
    }
}

impl Impact {
    fn add(&mut self, path: &Path, [(before, old), (after, new)]: [Side; 2]) {
        self.tried += 1;
        let mut changes = Vec::new();
        if let Some((old, new)) = old.zip(new) {
            let diff = Comparison::new(&old, &new, &[]).diff(String::new(), Default::default());
            let [on_sheet, _] = diff.outline().parts;
            let rows = on_sheet.rows_in_brief();
            let items = on_sheet
                .items
                .iter()
                .map(|it| format!("{} {}", it.lead, it.label));
            let findings = diff.findings_added.iter().filter(|it| !it.is_breach());
            changes.extend(chain!(rows, items, findings.map(|it| it.message.clone())));
        }
        if changes.is_empty() && (before.legal, before.failed) == (after.legal, after.failed) {
            return;
        }
        self.vehicles.push(AlteredVehicle {
            file: slashed(path),
            was_legal: before.is_sound(),
            after,
            changes,
        });
    }

    fn worst_first(mut self) -> Self {
        self.vehicles
            .sort_by_key(|it| !it.was_legal || it.after.is_sound());
        self
    }
}
