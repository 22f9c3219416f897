//! Reads a vehicle, and fits it to the rules that it is to be built under.

use super::{
    BUILT_IN, CompiledRuleset, Files, Options, RuleSelection, RulesInUse, Workspace, built_in_name,
    is_path,
};
use crate::engine::vehicle::{Data, Record, Vehicle};
use crate::language::diagnostic::warning;
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::graph::{Graph, PartId, Role, Type};
use crate::language::house::Rule;
use crate::language::source::paths::{display, has_any_extension, has_extension, stem};
use crate::language::source::words::nearest;
use crate::language::source::{FileId, Span};
use crate::language::syntax::tree::{FindingKind, Name};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const VEHICLE_EXTENSIONS: [&str; 2] = ["toml", "json"];
pub const FLEET_EXTENSIONS: [&str; 3] = ["jsonl", "csv", "tsv"];

/// A vehicle as the flags leave it, with the rules that it is under.
#[derive(Clone)]
pub struct LoadedVehicle {
    pub vehicle: Vehicle,
    pub selection: RuleSelection,
}

impl Workspace {
    pub fn vehicle(&mut self, path: &Path, named_at: Option<Span>) -> Outcome<Vehicle> {
        let path = self.vehicle_path(path);
        if has_extension(&path, "rules") || self.files.is_folder(&path) {
            let problem = error!(Usage, "`{}` is not a vehicle's file", display(&path));
            let help = "A vehicle is a .toml or .json file. `wainwright new` with a ruleset prints one to start from.";
            return Err(problem.at(named_at).help(help).into());
        }
        let file = self.read(&path, named_at)?;
        let vehicle = self.parse_vehicle(file, has_extension(&path, "json"));
        if vehicle.is_err() && has_any_extension(&path, &FLEET_EXTENSIONS) {
            let problem = error!(
                Usage,
                "`{}` is a fleet, and one vehicle is wanted",
                display(&path)
            );
            let help =
                "Put the vehicle in a .toml or .json file. Only `wainwright build` reads a fleet.";
            return Err(problem.at(named_at).help(help).into());
        }
        vehicle
    }

    /// Reads the vehicle that another names, by its path or as `PACK/NAME`.
    pub(super) fn named_vehicle(&mut self, name: &Name) -> Outcome<(PathBuf, Vehicle)> {
        let path = self.path_of(name);
        let path = self
            .pack_vehicle(name)
            .filter(|_| !self.files.is_file(&path))
            .unwrap_or(path);
        let key = self.files.identity(&path);
        if let Some(known) = self.cache.vehicles.get(&key) {
            return Ok((path, known.clone()?));
        }
        let vehicle = self.vehicle(&path, Some(name.span));
        if vehicle.is_err()
            && !self.files.is_file(&path)
            && let Some(near) = self.vehicle_like(&path)
        {
            let help = |problem: Diagnostic| problem.help(format!("Did you mean `{near}`?"));
            return Err(vehicle.err().into_iter().flatten().map(help).collect());
        }
        // Any other mistake points at the name, and would not suit the next that is given.
        let is_in_file = |problem: &Diagnostic| problem.spans().all(|at| at != name.span);
        if vehicle
            .as_ref()
            .err()
            .is_none_or(|problems| problems.iter().all(is_in_file))
        {
            self.cache.vehicles.insert(key, vehicle.clone());
        }
        Ok((path, vehicle?))
    }

    /// Finds the file beside a missing one that is nearest to it in name.
    fn vehicle_like(&self, missing: &Path) -> Option<String> {
        let mut files = self.files.list(missing.parent()?).ok()?;
        files.retain(|file| has_any_extension(file, &VEHICLE_EXTENSIONS));
        let (wanted, stems) = (
            stem(missing),
            files.iter().map(|file| stem(file)).collect_vec(),
        );
        let same = stems.iter().map(String::as_str).find(|own| *own == wanted);
        let near = same.or_else(|| nearest(&wanted, stems.iter().map(String::as_str)))?;
        let file = files.iter().find(|file| stem(file) == near)?;
        built_in_name(file).or(Some(file.file_name()?.to_str()?.to_owned()))
    }

    /// Finds `PACK/NAME` in the pack that a vehicle at `name` would use, which may be a copy.
    pub(super) fn pack_vehicle(&mut self, name: &Name) -> Option<PathBuf> {
        let (pack, vehicle) = name.text.split_once('/')?;
        if is_path(pack) || vehicle.contains(['/', '\\']) {
            return None;
        }
        let pack = self.locate(&Name::new(pack, name.span), &self.folder_of(name.span));
        let file = format!("{}.toml", vehicle.trim_end_matches(".toml"));
        Some(pack.ok()?.join("vehicles").join(file))
    }

    /// A vehicle with no title takes its file's name.
    pub fn parse_vehicle(&self, file: FileId, is_json: bool) -> Outcome<Vehicle> {
        let mut vehicle = Vehicle::parse(file, &self.sources.get(file).text, is_json)?;
        vehicle.title = vehicle.title.or_else(|| self.sources.path(file).map(stem));
        Ok(vehicle)
    }

    /// Reads the vehicle that a name means.
    /// If it means a ruleset, this gives an empty vehicle for that.
    pub fn vehicle_or_ruleset(&mut self, name: &Name) -> Outcome<Vehicle> {
        let path = self.vehicle_path(&self.path_of(name));
        if has_any_extension(
            &path,
            &[&VEHICLE_EXTENSIONS[..], &FLEET_EXTENSIONS].concat(),
        ) {
            return self.vehicle(&path, None);
        }
        Ok(Vehicle {
            span: Some(name.span),
            ruleset: Some(name.clone()),
            ..Vehicle::default()
        })
    }

    /// `PACK/NAME` is a built-in pack's vehicle, unless there is such a file.
    fn vehicle_path(&self, path: &Path) -> PathBuf {
        if let Some((pack, name)) = path.parent().zip(path.file_stem()) {
            let built_in = Path::new(BUILT_IN)
                .join(pack)
                .join("vehicles")
                .join(name)
                .with_extension("toml");
            if !self.files.is_file(path) && self.files.is_file(&built_in) {
                return built_in;
            }
        }
        path.to_path_buf()
    }

    /// Applies the flags.
    /// What the vehicle says to a house rule that they turn off is ignored, with a warning.
    pub fn load(&mut self, written: Vehicle, options: &Options) -> Outcome<LoadedVehicle> {
        let written = self.with_base(written, RulesInUse::Named(options))?;
        if options.without.is_empty() {
            return Ok(self.load_beside(written, options, &[])?.0);
        }
        // A rule may be turned off because it excludes one that is turned on, and then the two
        // don't compile together.
        let mut all_on = options.clone();
        all_on.without.clear();
        let as_written = options.with_own_house_rules();
        let mut compile = |options| self.rules(&written, options).ok();
        let before = compile(&all_on).or_else(|| compile(&as_written));
        let (mut loaded, dropped) = self.load_beside(written, options, before.as_slice())?;
        loaded
            .vehicle
            .warnings
            .extend(dropped.iter().map(ignored_input));
        Ok(loaded)
    }

    /// Drops what a vehicle says to the house rules that it, or a base, turns off.
    /// Only its own words get a warning, since turning a base's rule off is how a variant drops them.
    pub fn drop_inputs_of_rules_off(&mut self, vehicle: &mut Vehicle, selection: &RuleSelection) {
        if !vehicle.turns_rules_off() {
            return;
        }
        let Ok(rules) = self.compile(selection) else {
            return;
        };
        let off = selection.house_rules().map(Rule::name);
        let off = off.filter(|name| selection.lifted.contains(&name.text));
        let alone = off.map(|name| selection.wanting([name])).collect_vec();
        let others = alone
            .iter()
            .filter_map(|it| self.compile(it).ok())
            .collect_vec();
        let mut dropped = drop_undeclared_inputs(vehicle, &rules, &others);
        dropped.retain(|name| vehicle.span.is_none_or(|own| own.file == name.span.file));
        vehicle.warnings.extend(dropped.iter().map(ignored_input));
    }

    /// Readies a vehicle for the rules that have been selected for it.
    pub fn fit(&mut self, vehicle: &mut Vehicle, selection: &RuleSelection) {
        self.drop_inputs_of_rules_off(vehicle, selection);
        self.carry(vehicle, selection);
    }

    /// Loads one side of a comparison.
    /// Inputs and waivers that only the `others` declare are dropped, and given back.
    pub fn load_beside(
        &mut self,
        written: Vehicle,
        options: &Options,
        others: &[Arc<CompiledRuleset>],
    ) -> Outcome<(LoadedVehicle, Vec<Name>)> {
        // A setting may change an item of the base's, or may name the base.
        let rules = RulesInUse::Named(options);
        let vehicle = options.apply(self.with_base(written, rules)?)?;
        let mut vehicle = self.with_base(vehicle, rules)?;
        if let Some(rules) = &options.rules {
            vehicle.overrule("ruleset", "--rules", rules.span);
        }
        let selection = self.select(&vehicle, options)?;
        let mut dropped = Vec::new();
        if !others.is_empty() {
            dropped = drop_undeclared_inputs(&mut vehicle, &*self.compile(&selection)?, others);
        }
        self.fit(&mut vehicle, &selection);
        Ok((LoadedVehicle { vehicle, selection }, dropped))
    }
}

fn ignored_input(Name { text, span }: &Name) -> Diagnostic {
    let why = "belongs to a house rule that is turned off, so it is ignored";
    warning!(UnusedInput, "`{text}` {why}").at(*span)
}

/// Removes the inputs and waivers that `rules` lack but one of the `others` has.
/// What none declares stays a mistake.
pub fn drop_undeclared_inputs(
    vehicle: &mut Vehicle,
    rules: &CompiledRuleset,
    others: &[Arc<CompiledRuleset>],
) -> Vec<Name> {
    let own = (rules.graph(), PartId::VEHICLE);
    let others: Vec<GraphPart> = others
        .iter()
        .map(|rules| (rules.graph(), PartId::VEHICLE))
        .collect();
    let can_waive = |(graph, _): &GraphPart, name: &Name| {
        let mut checks = graph.parts.iter().flat_map(|part| &part.checks);
        checks.any(|check| check.kind == FindingKind::Violation && check.name == name.text)
    };
    let is_idle = |name: &mut Name| {
        !can_waive(&own, name) && others.iter().any(|other| can_waive(other, name))
    };
    let mut dropped = vehicle.waive.extract_if(.., is_idle).collect();
    drop_from_record(&mut vehicle.inputs, own, &others, &mut dropped);
    dropped
}

type GraphPart<'g> = (&'g Graph, PartId);

fn drop_from_record(
    record: &mut Record,
    own: GraphPart,
    others: &[GraphPart],
    dropped: &mut Vec<Name>,
) {
    record.retain_mut(|(key, entry)| {
        if input_type(own, key).is_none()
            && others.iter().any(|&other| input_type(other, key).is_some())
        {
            dropped.push(key.clone());
            return false;
        }
        if let Some(own) = held_part(own, key) {
            let others: Vec<GraphPart> = others
                .iter()
                .filter_map(|&other| held_part(other, key))
                .collect();
            let items = match entry.data {
                Data::List(ref mut items) => items.as_mut_slice(),
                _ => std::slice::from_mut(entry),
            };
            for item in items {
                if let Data::Record(record) = &mut item.data {
                    drop_from_record(record, own, &others, dropped);
                }
            }
        }
        true
    });
}

fn input_type<'g>((graph, part): GraphPart<'g>, key: &Name) -> Option<&'g Type> {
    let input = &graph[*graph[part].values.get(&key.text)?];
    (input.role == Role::Input).then_some(&input.ty)
}

fn held_part<'g>(owner: GraphPart<'g>, key: &Name) -> Option<GraphPart<'g>> {
    match input_type(owner, key)?.element() {
        Type::Item(part) => Some((owner.0, *part)),
        _ => None,
    }
}
