//! Builds the designs that a vehicle carries, each once, before the vehicle itself.

use super::include::{circle, too_many_links};
use super::{Files, RuleSelection, RulesInUse, SelectionKey, Workspace};
use crate::engine::build::Build;
use crate::engine::legality::Legality;
use crate::engine::vehicle::{BuiltDesign, CarriedDesign, CarriedDesigns, CarriedValue, Vehicle};
use crate::language::diagnostic::{Code, Diagnostic, Outcome, error};
use crate::language::graph::DesignRuleset;
use crate::language::house::{Layer, Rule};
use crate::language::source::limits;
use crate::language::source::paths::{display, stem};
use crate::language::syntax::tree::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What a design counts for in steps: for being one, for each node of rules that must be compiled
/// for it, and for each value that is kept of it. This bounds their memory too.
const STEPS_A_DESIGN: u64 = 5_000;
const STEPS_A_NODE: u64 = 20;
const STEPS_A_VALUE: u64 = 16;
const MOST_REPORTED: usize = 20;

/// What is known while the designs of one vehicle, and theirs in turn, are built.
#[derive(Default)]
struct Loading {
    /// The names that have led to the design in hand, each with the file that it means.
    trail: Vec<(Name, PathBuf)>,
    built: FxHashMap<(PathBuf, SelectionKey), Arc<CarriedDesign>>,
    compiled: FxHashSet<SelectionKey>,
    steps: u64,
    /// A circle or a spent budget fails every design above it, so that the carrier reports it.
    fatal: Option<Diagnostic>,
}

impl Workspace {
    /// Gives a vehicle the designs that it names. It must be given them again under other rules.
    pub fn carry(&mut self, vehicle: &mut Vehicle, selection: &RuleSelection) {
        self.carry_with(vehicle, selection, &[]);
    }

    /// Gives it those that any of its `variants` names too.
    pub fn carry_with(
        &mut self,
        vehicle: &mut Vehicle,
        selection: &RuleSelection,
        variants: &[Vehicle],
    ) {
        vehicle.carried = None;
        // Rules that don't compile are reported by whatever builds the vehicle.
        if selection.has_designs()
            && let Ok(rules) = self.compile(selection)
        {
            let all = [&*vehicle].into_iter().chain(variants);
            let names = all.flat_map(|it| it.designs(rules.graph())).collect();
            vehicle.carried = Some(self.build_designs(names, selection, &mut Loading::default()));
        }
    }

    fn build_designs(
        &mut self,
        names: Vec<(Name, DesignRuleset)>,
        carrier: &RuleSelection,
        loading: &mut Loading,
    ) -> Arc<CarriedDesigns> {
        let mut designs = CarriedDesigns::default();
        for (name, ruleset) in names {
            if designs.find(&name, &ruleset).is_none() {
                let design = self.design(&name, &ruleset, carrier, loading);
                let design = design.unwrap_or_else(|mut problems| {
                    problems.truncate(MOST_REPORTED);
                    let path = self.path_of(&name);
                    let (title, built) = (stem(&path), Err(problems));
                    Arc::new(CarriedDesign { title, path, built })
                });
                designs.add(&name, &ruleset, design);
            }
        }
        // The budget that the designs have overrun is reported as theirs.
        designs.steps = if loading.fatal.is_some() {
            0
        } else {
            loading.steps
        };
        Arc::new(designs)
    }

    fn design(
        &mut self,
        name: &Name,
        ruleset: &DesignRuleset,
        carrier: &RuleSelection,
        loading: &mut Loading,
    ) -> Outcome<Arc<CarriedDesign>> {
        loading.steps += STEPS_A_DESIGN;
        if loading.steps > limits::STEPS {
            loading.fatal.get_or_insert_with(|| over_budget(name));
        }
        if let Some(fatal) = loading
            .fatal
            .as_ref()
            .filter(|fatal| fatal.code == Code::Limit)
        {
            return Err(fatal.clone().into());
        }
        let (path, written) = self.named_vehicle(name)?;
        let identity = self.files.identity(&path);
        loading.trail.push((name.clone(), identity.clone()));
        let design = self.check_trail(loading).and_then(|()| {
            let (vehicle, selection) = self.design_rules(written, name, ruleset, carrier)?;
            let key = (identity, selection.key());
            if let Some(known) = loading.built.get(&key) {
                return Ok(known.clone());
            }
            let title = vehicle.title.clone().unwrap_or_default();
            let built = self.build_design(vehicle, &selection, loading);
            let design = Arc::new(CarriedDesign { title, path, built });
            loading.built.insert(key, design.clone());
            Ok(design)
        });
        loading.trail.pop();
        design
    }

    fn check_trail(&self, loading: &mut Loading) -> Outcome<()> {
        let Some(((name, file), earlier)) = loading.trail.split_last() else {
            return Ok(());
        };
        let problem = if let Some(start) = earlier.iter().position(|(_, other)| other == file) {
            let links: Vec<Name> = loading.trail[start + 1..]
                .iter()
                .map(|(name, _)| name.clone())
                .collect();
            let files = loading.trail[start..]
                .iter()
                .map(|(name, _)| self.path_of(name));
            circle(
                files.map(|path| display(&path)).collect(),
                "carries",
                &links,
            )
            .help("Take one of them out, or let it carry a copy that carries nothing.")
        } else if earlier.len() >= limits::NESTING {
            too_many_links("carried designs", name)
        } else {
            return Ok(());
        };
        Err(loading.fatal.insert(problem).clone().into())
    }

    /// Selects a design's own campaign and house rules, and any that it shares with its carrier.
    fn design_rules(
        &mut self,
        written: Vehicle,
        name: &Name,
        ruleset: &DesignRuleset,
        carrier: &RuleSelection,
    ) -> Outcome<(Vehicle, RuleSelection)> {
        let mut selection = RuleSelection::new(match ruleset {
            Some(other) => self.ruleset_at(&other.path, name.span)?,
            None => carrier.ruleset.clone(),
        });
        let vehicle = self.with_base(written, RulesInUse::Selected(&selection))?;
        if let Some(own) = &vehicle.ruleset {
            let (theirs, house_file) = self.open(own, &self.folder_of(own.span))?;
            let [theirs, wanted] = [&theirs, &selection.ruleset].map(|it| &it.about.name);
            if theirs != wanted {
                return Err(wrong_ruleset(&self.path_of(name), own, theirs, wanted)
                    .at(name.span)
                    .into());
            }
            if let Some(file) = house_file {
                self.name_as_ruleset(&mut selection, &file, own)?;
            }
        }
        self.choose_rules(&mut selection, &vehicle, &[])?;
        if ruleset.is_none() {
            selection.take_rules_of(carrier);
            self.find_other_rulesets(&mut selection);
        }
        Ok((vehicle, selection))
    }

    fn build_design(
        &mut self,
        mut vehicle: Vehicle,
        selection: &RuleSelection,
        loading: &mut Loading,
    ) -> Outcome<BuiltDesign> {
        let rules = self.compile(selection)?;
        self.drop_inputs_of_rules_off(&mut vehicle, selection);
        if loading.compiled.insert(selection.key()) {
            loading.steps += STEPS_A_NODE * rules.graph().nodes.len() as u64;
        }
        let (names, earlier) = (vehicle.designs(rules.graph()), loading.fatal.take());
        vehicle.carried = Some(self.build_designs(names, selection, loading));
        if let Some(fatal) = &loading.fatal {
            return Err(fatal.clone().into());
        }
        loading.fatal = earlier;
        let mut build = Build::new(&rules.program, &vehicle);
        let (values, fault) = (build.carried_values(), build.fault());
        let cost = |value: &CarriedValue| match value {
            CarriedValue::Text(text) => STEPS_A_VALUE + text.len() as u64 / 4,
            _ => STEPS_A_VALUE,
        };
        loading.steps = build.evaluator.steps_taken() + values.values().map(cost).sum::<u64>();
        if !build.is_readable
            || build.evaluator.is_spent()
            || build.legality() == Legality::Nonsense
        {
            let errors = build.diagnostics().into_iter().filter(Diagnostic::is_error);
            return Err(errors.take(MOST_REPORTED).collect());
        }
        drop(build);
        let program = rules.program.clone();
        Ok(BuiltDesign {
            program,
            vehicle,
            values,
            fault,
        })
    }
}

impl RuleSelection {
    /// Turns on every rule that a carrier has on. Its campaign comes after the design's own.
    fn take_rules_of(&mut self, carrier: &RuleSelection) {
        let (mut theirs, mut ours) = (Layer::RULESET, Layer::RULESET);
        let catalogue = carrier.catalogue(&mut Vec::new());
        for (name, layer) in carrier.asked() {
            // Its declaration says which rule is meant, if the design's campaign has one so called.
            let name = catalogue.find(name).map_or(name, Rule::name);
            self.lifted.retain(|off| *off != name.text);
            let is_known = self.files().iter().any(|file| file.id == name.span.file);
            if is_known && self.asked().any(|(own, _)| own.text == name.text) {
                continue;
            }
            if !layer.is_standing() {
                self.wanted.push(name.clone());
                continue;
            }
            if layer != theirs {
                (theirs, ours) = (layer, self.next_layer());
            }
            self.standing.push((name.clone(), ours));
        }
        let known: FxHashSet<_> = self.files().iter().map(|file| file.id).collect();
        let new = carrier
            .named_files
            .iter()
            .filter(|file| !known.contains(&file.id));
        self.named_files.extend(new.cloned());
    }
}

fn wrong_ruleset(file: &Path, own: &Name, theirs: &str, wanted: &str) -> Diagnostic {
    let file = display(file);
    let help = format!("Name another design, or let the rules ask for a `design of {theirs}`.");
    error!(
        Header,
        "the design `{file}` is under the ruleset `{theirs}`, and one under `{wanted}` is wanted"
    )
    .label(own.span, "its ruleset")
    .help(help)
}

fn over_budget(name: &Name) -> Diagnostic {
    let message =
        "the designs that this vehicle carries take more steps than one vehicle is allowed";
    let problem = error!(Limit, "{message}").label(name.span, "it stopped here");
    problem.help("Carry fewer different designs. One that is carried many times counts once.")
}
