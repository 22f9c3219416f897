//! The designs that a vehicle carries. Each is built before its carrier, which sees only the results.

use super::{Data, Entry, Record, Vehicle};
use crate::engine::eval::Program;
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::{DesignId, DesignRuleset, Graph, PartId, Role, Type};
use crate::language::quantity::dice::Dice;
use crate::language::quantity::unit::Unit;
use crate::language::source::Span;
use crate::language::syntax::tree::{Name, WrittenPath};
use ecow::EcoString;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct CarriedDesigns {
    /// Each design stands once, however often it is named, with the place that first names it.
    all: Vec<(Arc<CarriedDesign>, Span)>,
    by_address: FxHashMap<usize, DesignId>,
    /// A path may be given for designs under several rulesets, and is right for one at most.
    named: FxHashMap<WrittenPath, Vec<(Option<PathBuf>, DesignId)>>,
    /// The steps that have been taken so far, which count against this vehicle's own.
    pub steps: u64,
}

#[derive(Debug)]
pub struct CarriedDesign {
    pub title: String,
    pub path: PathBuf,
    pub built: Result<BuiltDesign, Vec<Diagnostic>>,
}

#[derive(Debug)]
pub struct BuiltDesign {
    /// An explanation builds the design again from these two.
    pub program: Arc<Program>,
    pub vehicle: Vehicle,
    pub values: FxHashMap<EcoString, CarriedValue>,
    /// Why it is not legal, unless it is.
    pub fault: Option<String>,
}

#[derive(Debug)]
pub enum CarriedValue {
    Number(f64, Unit),
    YesNo(bool),
    Text(String),
    Dice(Dice),
    Absent,
    Failed(Diagnostic),
}

fn ruleset_path(ruleset: &DesignRuleset) -> Option<&PathBuf> {
    ruleset.as_ref().map(|other| &other.path)
}

impl CarriedDesigns {
    pub fn add(&mut self, name: &Name, ruleset: &DesignRuleset, design: Arc<CarriedDesign>) {
        let address = self.by_address.entry(Arc::as_ptr(&design).addr());
        let id = *address.or_insert_with(|| {
            self.all.push((design, name.span));
            DesignId(self.all.len() as u32 - 1)
        });
        let under = self.named.entry(name.as_written_path()).or_default();
        under.push((ruleset_path(ruleset).cloned(), id));
    }

    pub fn find(&self, name: &Name, ruleset: &DesignRuleset) -> Option<DesignId> {
        let mut under = self.named.get(&name.as_written_path())?.iter();
        let (_, id) = under.find(|(path, _)| path.as_ref() == ruleset_path(ruleset))?;
        Some(*id)
    }

    /// Rewrites the path of each design among these inputs, for a file that stands somewhere else.
    pub fn rename(&self, inputs: &mut Record, new_name: impl Fn(&Name, &Path) -> String) {
        let mut open: Vec<&mut Entry> = inputs.iter_mut().map(|(_, entry)| entry).collect();
        while let Some(entry) = open.pop() {
            let name = entry.design_name();
            match (&mut entry.data, name) {
                (Data::Text(text), Some(name)) => {
                    if let Some([(_, id), ..]) =
                        self.named.get(&name.as_written_path()).map(Vec::as_slice)
                    {
                        *text = new_name(&name, &self[*id].path);
                    }
                }
                (Data::List(entries), _) => open.extend(entries),
                (Data::Record(inner), _) => open.extend(inner.iter_mut().map(|(_, entry)| entry)),
                _ => {}
            }
        }
    }

    /// Says why each design that could not be built failed, and where it is named.
    pub fn errors(&self) -> impl Iterator<Item = Diagnostic> {
        self.all.iter().flat_map(|(design, named_at)| {
            let problems = design.built.as_ref().err().into_iter().flatten();
            problems.map(|problem| problem.clone().by_way_of(*named_at, "carried here"))
        })
    }
}

impl std::ops::Index<DesignId> for CarriedDesigns {
    type Output = Arc<CarriedDesign>;
    fn index(&self, id: DesignId) -> &Arc<CarriedDesign> {
        &self.all[id.index()].0
    }
}

impl Entry {
    /// Reads this as the path of a design. `--` and empty text are none.
    pub fn design_name(&self) -> Option<Name> {
        match &self.data {
            Data::Text(text) if !self.is_left_out() && !text.trim().is_empty() => {
                Some(Name::new(text.trim(), self.span))
            }
            _ => None,
        }
    }
}

impl Vehicle {
    /// Lists the designs that it names, each with the ruleset that its input asks for.
    pub fn designs(&self, graph: &Graph) -> Vec<(Name, DesignRuleset)> {
        let mut found = Vec::new();
        find_designs(graph, PartId::VEHICLE, &self.inputs, &mut found);
        found
    }
}

fn find_designs(
    graph: &Graph,
    part: PartId,
    record: &Record,
    found: &mut Vec<(Name, DesignRuleset)>,
) {
    for (key, entry) in record {
        let def = graph[part].value(&key.text);
        let Some(def) = def.filter(|&def| graph[def].role == Role::Input) else {
            continue;
        };
        for element in entry.elements() {
            match (graph[def].ty.element(), &element.data) {
                (Type::Design(ruleset), _) => {
                    found.extend(element.design_name().map(|name| (name, ruleset.clone())))
                }
                (&Type::Item(part), Data::Record(record)) => {
                    find_designs(graph, part, record, found)
                }
                _ => {}
            }
        }
    }
}
