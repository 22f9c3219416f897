//! Random vehicles.
//!
//! A rolled vehicle is an ordinary one with a seed. To keep some results and roll the rest again,
//! give it those inputs of [`written_out`], and another seed.

mod behind;
mod record;

pub use record::{as_written, written_out};

use crate::analysis::built::BuiltVehicle;
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Diagnostic, warning};
use crate::project::{About, CompiledRuleset};
use serde_json::Value as Json;

/// Gives the vehicle under this seed, which its title names so that every format shows it.
pub fn seeded(vehicle: &Vehicle, about: &About, seed: u64) -> Vehicle {
    let title = vehicle
        .title
        .as_ref()
        .or(about.title.as_ref())
        .unwrap_or(&about.name);
    let is_seed = |rest: &str| {
        rest.strip_suffix(')')
            .is_some_and(|digits| digits.parse::<u64>().is_ok())
    };
    let title = title
        .rsplit_once(" (seed ")
        .filter(|(_, rest)| is_seed(rest))
        .map_or(&**title, |(title, _)| title);
    Vehicle {
        title: Some(format!("{title} (seed {seed})")),
        seed: Some(seed),
        ..vehicle.clone()
    }
}

/// Gives a vehicle that builds to the same sheet as this rolled one.
///
/// It has every roll written out and no seed, unless that would change the sheet. Then it keeps its
/// seed, and a warning says why.
pub fn saved(built: &mut BuiltVehicle, rules: &CompiledRuleset) -> (Vehicle, Option<Diagnostic>) {
    let vehicle = built.vehicle;
    let written = written_out(&mut built.build, vehicle);
    let (rolled, rebuilt) = (
        built.json(),
        BuiltVehicle::new(rules, &written, built.sources).json(),
    );
    let values = |json: &Json| json["values"].as_object().cloned().unwrap_or_default();
    let changed = values(&rolled)
        .into_iter()
        .chain(values(&rebuilt))
        .map(|(name, _)| name)
        .find(|name| rolled["values"][name] != rebuilt["values"][name]);
    let changed = match changed {
        Some(name) => format!("`{name}`"),
        None if ["legal", "summary", "findings", "errors"]
            .iter()
            .any(|key| rolled[key] != rebuilt[key]) =>
        {
            "the sheet".to_owned()
        }
        None => return (written, None),
    };
    let warning = warning!(KeptSeed, "the saved vehicle keeps its seed, because writing its rolls out would change {changed}")
        .help("A file can only set inputs. Look for items that roll dice but are made by a formula, or for `given(…)` of a rolled input.");
    (vehicle.clone(), Some(warning))
}
