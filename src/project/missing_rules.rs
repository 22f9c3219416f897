//! Finds the house rules that a vehicle names but that are no longer there.

use super::find::{file_and_rule, is_path};
use super::{Options, Workspace};
use crate::engine::vehicle::Vehicle;
use crate::language::syntax::tree::Name;

impl Workspace {
    /// Takes such entries out of the vehicle and its bases, so that the rest can still be used.
    pub fn take_missing_rules(&mut self, vehicle: &mut Vehicle) -> Vec<Name> {
        let (options, mut missing) = (Options::default(), Vec::new());
        let as_written = self.select(vehicle, &options);
        if as_written.is_ok_and(|selection| !selection.has_unknown_rules()) {
            return missing;
        }
        let bare = Vehicle {
            ruleset: vehicle.ruleset.clone(),
            span: vehicle.span,
            ..Vehicle::default()
        };
        let Ok(mut selection) = self.select(&bare, &options) else {
            return missing;
        };
        // A file comes first, since a bare name may be found only through it.
        for wants_files in [true, false] {
            let inherited = vehicle.inherited_rules.iter_mut().map(|it| &mut it.with);
            for names in inherited.chain([&mut vehicle.house_rules]) {
                missing.extend(names.extract_if(.., |name| {
                    is_path(file_and_rule(&name.text).0) == wants_files && {
                        selection.wanted.clear();
                        let is_read = self.turn_on(&mut selection, [&*name]).is_ok();
                        !is_read || selection.known().count() < selection.wanted.len()
                    }
                }));
            }
        }
        missing.extend(vehicle.without.extract_if(.., |name| {
            let names = std::slice::from_ref(&*name);
            self.resolve_rules(&mut selection, names).is_err()
        }));
        missing
    }
}
