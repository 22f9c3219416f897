//! Lists a vehicle's house rules as switches, even while some of them are broken or gone.

use super::{BuiltVehicle, Session, VehicleRequest};
use crate::analysis::house_rules::{Switch, describe_switches};
use crate::language::diagnostic::{LineSpan, Outcome};
use crate::language::source::paths::{has_any_extension, slashed};
use crate::language::source::words::fingerprint;
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::Name;
use crate::project::{LoadedVehicle, Switches, VEHICLE_EXTENSIONS, is_built_in};
use indexmap::IndexSet;
use serde::Serialize;
use std::sync::Arc;

#[derive(Serialize)]
pub struct HouseRulePanel {
    /// The vehicle's title.
    #[serde(skip)]
    pub title: Option<String>,
    /// This changes whenever any file that the vehicle rests on does, but for its own.
    #[serde(skip)]
    pub fingerprint: u64,
    /// The ruleset's name.
    name: String,
    /// How a vehicle at the top of the folder would name the ruleset.
    ruleset: String,
    campaign: Option<String>,
    files: Vec<String>,
    switches: Vec<Switch>,
    /// The rules that the vehicle names, but that are not there.
    pub missing: Vec<MissingRule>,
}

#[derive(Serialize)]
pub struct MissingRule {
    /// The entry, as it is written.
    id: String,
    at: Option<LineSpan>,
}

impl Session {
    /// This works even while the rules do not compile, so that the rule at fault can be turned off.
    pub fn house_rules(&mut self, request: &VehicleRequest) -> Outcome<HouseRulePanel> {
        let (loaded, missing) = self.load_leniently(request)?;
        let (selection, spare_files) = (&loaded.selection, self.spare_files(&loaded.selection));
        let ruleset = self.name_from_top(&selection.ruleset.path);
        let sources = self.sources();
        let path = |file: &Arc<ParsedFile>| sources.path(file.id).map(slashed);
        let files = selection.files().into_iter().chain(&spare_files);
        let missing = missing.iter().map(|name| MissingRule {
            id: name.text.to_string(),
            at: LineSpan::new(name.span, "", sources),
        });
        Ok(HouseRulePanel {
            title: loaded.vehicle.title.clone(),
            fingerprint: self.fingerprint(&loaded),
            name: selection.ruleset.about.name.clone(),
            ruleset,
            campaign: selection.campaign.as_ref().and_then(path),
            files: files.filter_map(path).collect(),
            switches: describe_switches(&Switches::new(selection, &spare_files), sources),
            missing: missing.collect(),
        })
    }

    fn fingerprint(&self, loaded: &LoadedVehicle) -> u64 {
        let sources = self.sources();
        let own = loaded.vehicle.span.and_then(|span| sources.path(span.file));
        // The only other vehicles that have been read are its bases and its designs.
        let vehicles = sources.iter().filter(|source| {
            let path = source.path.as_deref().filter(|&path| Some(path) != own);
            path.is_some_and(|path| has_any_extension(path, &VEHICLE_EXTENSIONS))
        });
        let rules = loaded
            .selection
            .key()
            .files
            .into_iter()
            .map(|it| sources.get(it));
        let editable = rules
            .chain(vehicles)
            .filter(|it| !it.path.as_deref().is_some_and(is_built_in));
        let all: IndexSet<u64> = editable.map(|source| fingerprint(&source.text)).collect();
        all.into_iter().fold(0, u64::wrapping_add)
    }

    /// Loads a vehicle without the house rules that are no longer there, and gives those too.
    pub(super) fn load_leniently(
        &mut self,
        request: &VehicleRequest,
    ) -> Outcome<(LoadedVehicle, Vec<Name>)> {
        let (mut written, options) = self.read_request(request)?;
        let missing = self.workspace.take_missing_rules(&mut written);
        Ok((self.workspace.load(written, &options)?, missing))
    }

    /// Builds a vehicle without the house rules that are no longer there.
    pub fn build_leniently<T>(
        &mut self,
        request: &VehicleRequest,
        read: impl FnOnce(&mut BuiltVehicle) -> T,
    ) -> Outcome<T> {
        let (loaded, _) = self.load_leniently(request)?;
        self.build_loaded(&loaded, read)
    }
}
