//! Matches a vehicle's keys to a ruleset's inputs, and reads each value as its input's type.

use super::misplaced::unknown_input;
use super::wrong_type::spelt;
use super::{CarriedDesigns, Data, Entry, LEFT_OUT, Record, Vehicle};
use crate::language::check::CAMPAIGN_KEYS;
use crate::language::diagnostic::{Code, Diagnostic, error, is_flood};
use crate::language::graph::{DefId, Domain, Graph, Measure, PartId, Role, Type, Value};
use crate::language::quantity::arithmetic::whole;
use crate::language::quantity::dice::Dice;
use crate::language::source::Span;
use crate::language::source::words::{nearest, yes_or_no};
use crate::language::syntax;
use crate::language::syntax::tree::{FindingKind, Name, Quantity};
use ecow::EcoString;
use itertools::Itertools;
use std::sync::Arc;

/// A vehicle's inputs, ready for the evaluator.
#[derive(Clone, Debug, Default)]
pub struct Design {
    pub span: Option<Span>,
    pub title: EcoString,
    pub inputs: Vec<BoundInput>,
    pub waived: Vec<EcoString>,
    pub seed: Option<u64>,
    pub carried: Option<Arc<CarriedDesigns>>,
}

#[derive(Clone, Debug)]
pub struct BoundInput {
    pub def: DefId,
    pub given: Given,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Given {
    Value(Value),
    /// Free text, or a name that only the evaluator can look up.
    Text(String),
    Dice(Dice),
    List(Vec<Given>),
    Item(PartId, Span, Vec<BoundInput>),
    /// The `--` that stands for giving nothing.
    LeftOut,
    /// A value whose error has been reported. The input is then not reported as missing too.
    Mistaken,
}

pub fn bind(graph: &Graph, vehicle: &Vehicle, problems: &mut Vec<Diagnostic>) -> Design {
    let mut waived = Vec::new();
    for name in vehicle.waive.iter().unique_by(|name| &name.text) {
        if is_flood(problems) {
            break;
        }
        match bad_waiver(graph, name) {
            Some(problem) => problems.push(problem),
            None => waived.push(name.text.clone()),
        }
    }
    Design {
        span: vehicle.span,
        title: vehicle.title.as_deref().unwrap_or(Vehicle::UNTITLED).into(),
        inputs: bind_record(
            graph,
            PartId::VEHICLE,
            &vehicle.inputs,
            Some(vehicle),
            problems,
        ),
        waived,
        seed: vehicle.seed,
        carried: vehicle.carried.clone(),
    }
}

fn bad_waiver(graph: &Graph, Name { text: name, span }: &Name) -> Option<Diagnostic> {
    let checks = || graph.parts.iter().flat_map(|part| &part.checks);
    let violations = checks()
        .filter(|check| check.kind == FindingKind::Violation)
        .map(|check| &*check.name);
    if violations.clone().any(|violation| violation == &**name) {
        return None;
    }
    let Some(check) = checks().find(|check| check.name == *name) else {
        let problem = error!(BadWaiver, "there is no violation called `{name}` to waive");
        let help = "A sheet shows each violation's name beside its message.";
        return Some(problem.at(*span).help(help).suggest(name, violations));
    };
    Some(
        error!(
            BadWaiver,
            "only a violation can be waived, and `{name}` is not one"
        )
        .at(*span)
        .label(check.span, format!("declared as `{}`", check.kind.word()))
        .help("Take it out of `waive`. A house rule can `remove` any check."),
    )
}

fn bind_record(
    graph: &Graph,
    part: PartId,
    record: &Record,
    vehicle: Option<&Vehicle>,
    problems: &mut Vec<Diagnostic>,
) -> Vec<BoundInput> {
    let mut inputs = indexmap::IndexMap::with_capacity(record.len());
    let mut misspelled = Vec::new();
    for (key, entry) in record {
        if is_flood(problems) {
            break;
        }
        let def = graph[part].values.get(&key.text);
        let Some(&def) = def.filter(|&&def| graph[def].role == Role::Input) else {
            let names = graph.inputs(part).map(|def| &*graph[def].name);
            misspelled
                .extend(nearest(&key.text, names).map(|near| (graph[part].values[near], key.span)));
            problems.push(unknown_input(graph, (part, record), key, entry, vehicle));
            continue;
        };
        // A list may be long, so messages point at its key alone.
        let span = match entry.data {
            Data::List(_) | Data::Record(_) => key.span,
            _ => key.span.to(entry.span),
        };
        let given = Binder {
            graph,
            def,
            vehicle,
            problems,
        }
        .input(entry);
        if let Some(first) = inputs.insert(def, BoundInput { def, given, span }) {
            let problem = error!(Duplicate, "`{}` is set twice", key.text)
                .label(span, "again here")
                .label(first.span, "first here");
            problems.push(problem.help("Keep one of them."));
        }
    }
    for (def, span) in misspelled {
        let given = Given::Mistaken;
        inputs.entry(def).or_insert(BoundInput { def, given, span });
    }
    let mut bound = Vec::with_capacity(inputs.len());
    bound.extend(
        inputs
            .into_values()
            .filter(|input| !matches!(input.given, Given::LeftOut)),
    );
    bound
}

/// Reads `entry` as a value for the input `def`. With no vehicle to carry it, a design is its path.
pub fn bind_value(
    graph: &Graph,
    def: DefId,
    entry: &Entry,
    vehicle: Option<&Vehicle>,
    problems: &mut Vec<Diagnostic>,
) -> Given {
    Binder {
        graph,
        def,
        vehicle,
        problems,
    }
    .input(entry)
}

/// Whether an item of this record, or one inside it, is called `--`.
fn has_item_called_dashes(record: &Record) -> bool {
    record.iter().any(|(key, entry)| {
        key.text == "name" && entry.is_left_out()
            || entry.elements().iter().any(|element| match &element.data {
                Data::Record(inner) => has_item_called_dashes(inner),
                _ => false,
            })
    })
}

/// Reads a number and its unit. Escapes shift the offsets in the text, so each name gets `span`.
pub fn read_quantity(graph: &Graph, text: &str, measure: &Measure, span: Span) -> Option<Quantity> {
    let mut quantity = graph.figure(text, measure, span)?;
    for (name, _) in quantity.unit.iter_mut().flat_map(|unit| &mut unit.factors) {
        name.span = span;
    }
    Some(quantity)
}

pub(super) struct Binder<'a> {
    pub graph: &'a Graph,
    pub def: DefId,
    /// The whole vehicle, if it is known, for advice on where a key belongs.
    vehicle: Option<&'a Vehicle>,
    problems: &'a mut Vec<Diagnostic>,
}

impl Binder<'_> {
    fn input(&mut self, entry: &Entry) -> Given {
        if entry.is_left_out() && !self.takes_dashes() {
            return Given::LeftOut;
        }
        self.value(&self.graph[self.def].ty, entry)
    }

    /// Whether `--` is text to this input, or the name of a choice, a row or an item.
    fn takes_dashes(&self) -> bool {
        let (graph, input) = (self.graph, &self.graph[self.def]);
        let key = graph.texts.key_of(LEFT_OUT);
        match (&input.ty, &input.domain) {
            (Type::Item(_) | Type::Text, Domain::Link { .. }) => {
                key.is_some()
                    || self
                        .vehicle
                        .is_some_and(|it| has_item_called_dashes(&it.inputs))
            }
            (Type::Text, _) => true,
            (Type::Choice(choices), _) => key.is_some_and(|key| choices.0.contains_key(&key)),
            (&Type::Row(table), _) => {
                key.is_some_and(|key| !graph.rows_named(graph[table].root, key).is_empty())
            }
            _ => false,
        }
    }

    fn value(&mut self, ty: &Type, entry: &Entry) -> Given {
        if is_flood(self.problems) {
            return Given::Mistaken;
        }
        self.read(ty, entry).unwrap_or_else(|problem| {
            self.problems.push(self.with_key_advice(problem));
            Given::Mistaken
        })
    }

    fn with_key_advice(&self, problem: Diagnostic) -> Diagnostic {
        let (graph, input) = (self.graph, &self.graph[self.def]);
        let is_design = matches!(input.ty.element(), Type::Design(_));
        let label = if input.owner == PartId::VEHICLE && CAMPAIGN_KEYS.contains(&&*input.name) {
            format!("this input takes the place of the usual `{}`", input.name)
        } else if !is_design && graph.spell(input.ty.element()) == "design" {
            "the ruleset's own `design` takes the place of the built-in type".to_owned()
        } else {
            return problem;
        };
        problem.label(input.span, label)
    }

    fn read(&mut self, ty: &Type, entry: &Entry) -> Result<Given, Diagnostic> {
        let (graph, span) = (self.graph, entry.span);
        let takes_name = matches!(
            graph[self.def].domain,
            Domain::Section(_) | Domain::Link { .. }
        );
        let text = match &entry.data {
            Data::Text(text) => Some(text.clone()),
            Data::Integer(n) => Some(n.to_string()),
            Data::Number(x) => Some(x.to_string()),
            Data::Quantity(x) if x.unit.is_none() && !x.percent => Some(x.amount.to_string()),
            _ => None,
        };
        let key = || graph.texts.key_of(text.as_ref()?);
        Ok(match (ty, &entry.data, &text) {
            (Type::List(element), Data::List(all), _) => {
                Given::List(all.iter().map(|entry| self.value(element, entry)).collect())
            }
            (Type::List(_), ..) => return Err(self.wrong_type(ty, entry)),
            (_, _, Some(text)) if takes_name || matches!(ty, Type::Text) => {
                Given::Text(text.clone())
            }
            (Type::Item(part), Data::Record(record), _) if !takes_name => {
                let inputs = bind_record(graph, *part, record, self.vehicle, self.problems);
                Given::Item(*part, span, inputs)
            }
            (Type::Design(ruleset), ..) if let Some(name) = entry.design_name() => {
                let carried = self.vehicle.and_then(|vehicle| vehicle.carried.as_ref());
                match carried.and_then(|carried| carried.find(&name, ruleset)) {
                    Some(design) => Given::Value(Value::Design(design)),
                    None => Given::Text(name.text.to_string()),
                }
            }
            (Type::Number(measure), ..) => {
                Given::Value(Value::Number(self.number(measure, entry)?))
            }
            (Type::YesNo, Data::YesNo(truth), _) => Given::Value(Value::YesNo(*truth)),
            (Type::YesNo, _, Some(text)) if let Some(truth) = yes_or_no(text) => {
                Given::Value(Value::YesNo(truth))
            }
            (Type::Dice, Data::Dice(dice), _) => Given::Dice((**dice).clone()),
            (Type::Dice, _, Some(text)) => Given::Dice(self.dice(text, entry)?),
            (Type::Choice(choices), _, Some(text)) => {
                match key().and_then(|key| choices.0.get(&key)) {
                    Some(&choice) => Given::Value(Value::Text(choice)),
                    None => return Err(graph.unknown_choice(text, ty, span)),
                }
            }
            (Type::Row(table), _, Some(text)) => {
                let root = graph[*table].root;
                let by_number = || graph[root].numbered(text.parse().ok()?);
                let row = match key().map(|key| graph.rows_named(root, key)).as_deref() {
                    Some(&[row]) => row,
                    _ if graph[root].faces.is_empty()
                        && let Some(Value::Row(row)) = by_number() =>
                    {
                        row
                    }
                    _ => return Err(graph.unknown_choice(text, ty, span)),
                };
                Given::Value(Value::Row(row))
            }
            _ => return Err(self.wrong_type(ty, entry)),
        })
    }

    fn number(&self, measure: &Measure, entry: &Entry) -> Result<f64, Diagnostic> {
        let bare = |amount: f64| amount.is_finite().then(|| Quantity::bare(amount));
        let quantity = match &entry.data {
            Data::Integer(n) => bare(*n as f64),
            Data::Number(x) => bare(*x),
            Data::Quantity(quantity) => Some((**quantity).clone()),
            Data::Text(text) => read_quantity(self.graph, text.trim(), measure, entry.span),
            _ => None,
        };
        let quantity =
            quantity.ok_or_else(|| self.wrong_type(&Type::Number(measure.clone()), entry))?;
        let x = self.graph.read_lone(&quantity, measure, entry.span);
        let x = x.map_err(|problem| match entry.data {
            // A percentage is text to TOML and JSON, so it needs the quotes that the number lacks.
            Data::Integer(_) | Data::Number(_) if problem.code == Code::AmbiguousNumber => {
                let [share, times] = [0.01, 1.0].map(|by| measure.spell(quantity.amount * by));
                problem.help(format!("Write \"{share}\" or \"{times}\"."))
            }
            _ => problem,
        })?;
        if !measure.whole {
            return Ok(x);
        }
        whole(x).ok_or_else(|| {
            let (name, shown) = (&self.graph[self.def].name, measure.show_in_full(x));
            let problem = error!(
                NotWhole,
                "`{name}` must be a whole number, and this is {shown}"
            )
            .at(entry.span);
            // The unit is spelt out, since a fleet's heading may give a bare number another.
            let [below, above] = [x.floor(), x.ceil()].map(|x| spelt(x, measure));
            problem.help(format!("Write {below} or {above}."))
        })
    }

    fn dice(&self, text: &str, entry: &Entry) -> Result<Dice, Diagnostic> {
        let relocate = |problem: Diagnostic| {
            Diagnostic::error(problem.code, &problem.message)
                .at(entry.span)
                .help(problem.help.clone().unwrap_or_default())
        };
        if let Some(range) = syntax::dice_range(text, entry.span) {
            return range.map_err(relocate);
        }
        match syntax::formula(text, entry.span) {
            Err(problem) if problem.code == Code::BadDice => Err(relocate(problem)),
            formula => formula
                .ok()
                .and_then(|formula| formula.plain_dice())
                .ok_or_else(|| self.wrong_type(&Type::Dice, entry)),
        }
    }
}
