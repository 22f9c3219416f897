//! Describes a ruleset's inputs and house rules as plain data.

use super::explain::fill::one_line;
use crate::engine::eval::bound_words;
use crate::language::graph::{DefId, Domain, Graph, Node, NodeId, PartId, Type, Value};
use crate::language::house::Rule;
use crate::language::quantity::arithmetic::Comparison;
use crate::language::source::words::label;
use crate::language::source::{Location, Sources};
use crate::language::syntax::tree::{Declaration, DeclarationKind, Relation};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Inputs {
    pub inputs: Vec<InputSummary>,
    /// The inputs of each part, by the part's name.
    pub parts: IndexMap<String, Vec<InputSummary>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct InputSummary {
    pub name: String,
    pub label: String,
    pub doc: Option<String>,
    pub kind: InputKind,
    pub is_list: bool,
    pub unit: Option<String>,
    pub choices: Vec<String>,
    /// The part that the input is an item of, or links to.
    pub part: Option<String>,
    /// The bounds in words, such as `at least 1`.
    pub bounds: Vec<String>,
    /// The bounds that are fixed numbers.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// This is set for a lower bound that is written with `over`.
    #[serde(skip)]
    pub excludes_min: bool,
    /// The default's formula, as the rules write it.
    pub default: Option<String>,
    pub rolled: bool,
    pub when: Option<String>,
    /// An optional input applies only when the vehicle gives it.
    pub optional: bool,
    pub house_rule: Option<String>,
}

/// The kind of value that an input takes, or that each element of a list does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    Number,
    Whole,
    Percent,
    #[serde(rename = "yes/no")]
    YesNo,
    Text,
    Dice,
    Choice,
    Link,
    Part,
    Design,
}

#[derive(Clone, Debug, Serialize)]
pub struct RuleSummary {
    pub name: String,
    pub title: Option<String>,
    pub doc: Option<String>,
    /// Whether it is on for every vehicle that does not turn it off.
    pub standing: bool,
    pub needs: Vec<String>,
    pub after: Vec<String>,
    pub excludes: Vec<String>,
    pub inputs: Vec<RuleInput>,
    pub at: Location,
}

#[derive(Clone, Debug, Serialize)]
pub struct RuleInput {
    /// The name, after that of its part if it has one, as in `Load.crated`.
    pub name: String,
    pub doc: Option<String>,
    pub required: bool,
}

impl Inputs {
    pub fn of(graph: &Graph, sources: &Sources) -> Inputs {
        let inputs = |part| {
            graph
                .inputs(part)
                .map(|def| InputSummary::of(graph, def, sources))
                .collect()
        };
        let parts = (1..graph.parts.len() as u32)
            .map(PartId)
            .map(|part| (graph[part].name.to_string(), inputs(part)));
        Inputs {
            inputs: inputs(PartId::VEHICLE),
            parts: parts.collect(),
        }
    }
}

impl InputSummary {
    pub fn of(graph: &Graph, def: DefId, sources: &Sources) -> InputSummary {
        let definition = &graph[def];
        let ty = definition.ty.element();
        let written = |node: NodeId| one_line(sources.text(graph.span(node)));
        let bounds = if let Domain::Bounds(bounds) = &definition.domain {
            &bounds[..]
        } else {
            &[]
        };
        let fixed = |node: NodeId| {
            if let Node::Constant(Value::Number(x)) = graph[node] {
                Some(x)
            } else {
                None
            }
        };
        let edge = |kinds: [Comparison; 2]| {
            bounds
                .iter()
                .find(|(kind, _)| kinds.contains(kind))
                .and_then(|&(_, node)| fixed(node))
        };
        let bound = |&(kind, node): &(Comparison, NodeId)| {
            let shown = fixed(node)
                .zip(ty.measure())
                .map_or_else(|| written(node), |(x, measure)| measure.loosened().show(x));
            format!("{} {shown}", bound_words(kind))
        };
        let when = definition.when.and_then(|when| graph[when].formula);
        let optional = when.is_some() && when == graph.asks_if_given(def);
        InputSummary {
            name: definition.name.to_string(),
            label: label(&definition.name),
            doc: definition.doc.as_deref().map(str::to_owned),
            kind: match ty {
                _ if matches!(definition.domain, Domain::Link { .. }) => InputKind::Link,
                Type::Number(measure) if measure.percent => InputKind::Percent,
                Type::Number(measure) if measure.whole => InputKind::Whole,
                Type::Number(_) => InputKind::Number,
                Type::YesNo => InputKind::YesNo,
                Type::Dice => InputKind::Dice,
                Type::Choice(_) | Type::Row(_) => InputKind::Choice,
                Type::Item(_) => InputKind::Part,
                Type::Design(_) => InputKind::Design,
                _ => InputKind::Text,
            },
            is_list: definition.ty.is_list(),
            unit: ty
                .measure()
                .filter(|measure| !measure.unit.is_plain())
                .map(|measure| measure.unit.name()),
            choices: choices(graph, def).into_iter().map(str::to_owned).collect(),
            part: if let Type::Item(part) = ty {
                Some(graph[*part].name.to_string())
            } else {
                None
            },
            bounds: bounds.iter().map(bound).collect(),
            min: edge([Comparison::AtLeast, Comparison::Greater]),
            max: edge([Comparison::AtMost, Comparison::Less]),
            excludes_min: bounds
                .iter()
                .any(|(comparison, _)| *comparison == Comparison::Greater),
            default: graph[graph.written(def)].formula.map(written),
            rolled: graph.is_rolled(def),
            when: when.filter(|_| !optional).map(written),
            optional,
            house_rule: definition
                .declared_by
                .map(|rule| graph.house_rules[rule].name.to_string()),
        }
    }

    /// Says what may be written for the input, as in `a whole number, at least 1`.
    pub fn wanted(&self) -> String {
        let unit = self
            .unit
            .as_ref()
            .map_or_else(String::new, |unit| format!(" of {unit}"));
        let part = self.part.as_deref().unwrap_or("item");
        let kind = match self.kind {
            InputKind::Number => format!("a number{unit}"),
            InputKind::Whole => format!("a whole number{unit}"),
            InputKind::Percent => "a percentage".to_owned(),
            InputKind::YesNo => "yes or no".to_owned(),
            InputKind::Choice => format!("one of {}", self.choices.join(", ")),
            InputKind::Link => format!("the name of another {part}"),
            InputKind::Part if self.is_list => return format!("a list of {part}"),
            InputKind::Part => format!("one {part}"),
            InputKind::Text => "text".to_owned(),
            InputKind::Design => "the path of another vehicle's file".to_owned(),
            InputKind::Dice => "dice".to_owned(),
        };
        let lead = if self.is_list { "a list, each " } else { "" };
        std::iter::once(format!("{lead}{kind}"))
            .chain(self.bounds.iter().cloned())
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// Lists every name that an input could take. Another input may narrow them.
fn choices(graph: &Graph, def: DefId) -> IndexSet<&str> {
    match graph[def].ty.element() {
        Type::Choice(choices) => graph.choice_names(choices).collect(),
        Type::Row(table) => {
            let section = match graph[def].domain {
                Domain::Section(node)
                    if let Node::Constant(Value::Section(section)) = graph[node] =>
                {
                    section
                }
                _ => graph[*table].root,
            };
            let rows = graph
                .reachable(section)
                .into_iter()
                .flat_map(|section| graph.choosable(section));
            rows.map(|row| graph.row_name(row)).collect()
        }
        _ => IndexSet::new(),
    }
}

impl RuleSummary {
    pub fn of(rule: Rule, graph: &Graph, sources: &Sources) -> RuleSummary {
        let mut active = graph.house_rules.iter();
        let related = |relation| {
            rule.related(relation)
                .map(|name| name.text.to_string())
                .collect()
        };
        RuleSummary {
            name: rule.name().text.to_string(),
            title: rule
                .syntax
                .title
                .as_ref()
                .map(|title| title.text.to_string()),
            doc: rule.declaration.doc.as_deref().map(str::to_owned),
            standing: active.any(|on| on.name == rule.name().text && on.layer.is_standing()),
            needs: related(Relation::Needs),
            after: related(Relation::After),
            excludes: related(Relation::Excludes),
            inputs: declared_inputs(&rule.syntax.body, ""),
            at: sources.location(rule.name().span),
        }
    }
}

fn declared_inputs(body: &[Declaration], owner: &str) -> Vec<RuleInput> {
    let inputs = |declaration: &Declaration| match &declaration.kind {
        DeclarationKind::Value(value) if value.is_input => vec![RuleInput {
            name: format!("{owner}{}", value.name.text),
            doc: declaration.doc.as_deref().map(str::to_owned),
            required: value.formula.is_none(),
        }],
        DeclarationKind::Part(name, body) | DeclarationKind::Extend(name, body) => {
            declared_inputs(body, &format!("{}.", name.text))
        }
        _ => Vec::new(),
    };
    body.iter().flat_map(inputs).collect()
}
