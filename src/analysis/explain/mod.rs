//! Says where a value comes from.

mod dice;
pub mod fill;
mod loops;

use crate::analysis::explain::fill::one_line;
use crate::engine::build::Build;
use crate::engine::eval::{Place, ReadTarget, TraceTarget};
use crate::language::graph::{DefId, Node, Role, RowId, Type, Value};
use crate::language::source::words::clip;
use crate::language::source::{Location, Sources, Span};
use indexmap::IndexMap;
use serde::Serialize;

/// An explanation must stay readable, however large the ruleset.
pub const MOST_PARTS: usize = 30;
const MOST_OPENED: usize = 2_000;
const DEEPEST: usize = 100;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation {
    /// A path such as `cargo[2].weight`, a cell, or a call with its arguments.
    pub name: String,
    /// The name of the item that it belongs to.
    pub item: Option<String>,
    pub shown: String,
    /// The value with all its digits, if `shown` leaves some out.
    pub exact: Option<String>,
    pub origin: ValueOrigin,
    /// The what-if that it is read in: `load = 0 lb`.
    pub supposing: Option<String>,
    pub at: Option<Location>,
    /// The house rules that declare or change it.
    pub house_rules: Vec<String>,
    pub doc: Option<String>,
    pub steps: Vec<FormulaStep>,
    pub notes: Vec<String>,
    pub parts: Vec<Explanation>,
    /// How many parts are left out.
    pub more: usize,
    /// Which value this is. Only [`Build::explain_alone`] sets it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

/// Where a value has come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueOrigin {
    Given,
    Default,
    Rolled,
    #[default]
    Formula,
    Table,
    Function,
    Supposed,
}

/// The original formula, or one house rule's change to it.
#[derive(Clone, Debug, Serialize)]
pub struct FormulaStep {
    pub house_rule: Option<String>,
    pub doc: Option<String>,
    pub formula: String,
    /// The formula with its numbers filled in.
    pub filled: Option<String>,
    /// This is `None` for a formula that a house rule has replaced.
    pub shown: Option<String>,
    pub at: Location,
}

impl Explanation {
    /// Gives the place and name of each part, however deep, that has an explanation of its own.
    pub fn links(&self) -> Vec<(Place, String)> {
        let own = |part: &Explanation| part.place.map(|place| (place, part.name.clone()));
        self.parts
            .iter()
            .flat_map(|part| own(part).into_iter().chain(part.links()))
            .collect()
    }
}

impl Build<'_> {
    /// At a `depth` of 1, the values that it reads are listed; each further level opens them in
    /// turn.
    pub fn explain(&mut self, place: Place, depth: usize, sources: &Sources) -> Explanation {
        let mut explainer = Explainer::new(self, sources, false);
        let mut explanation = explainer.subject(&place.into(), depth.min(DEEPEST));
        if let Value::Item(item) = explainer.build.evaluator.value(place)
            && depth > 0
        {
            // Picking an item out of a list needs no explaining.
            if !explainer.is_named_value(&place.into()) {
                explanation = Explanation {
                    steps: Vec::new(),
                    parts: Vec::new(),
                    at: None,
                    ..explanation
                };
            }
            let figures = explainer
                .build
                .figures_of(item)
                .into_iter()
                .map(|place| ReadTarget::Subject(place.into()));
            explainer.parts(
                figures.collect(),
                &place.into(),
                depth.min(DEEPEST),
                &mut explanation,
            );
        }
        explanation
    }

    /// Opens the calls, cells and what-ifs that a value reads.
    /// The values that it reads stay shut, each with its `place`.
    pub fn explain_alone(&mut self, place: Place, sources: &Sources) -> Explanation {
        const DEPTH: usize = 3;
        let mut explainer = Explainer::new(self, sources, true);
        Explanation {
            place: Some(place),
            ..explainer.subject(&place.into(), DEPTH)
        }
    }
}

pub struct Explainer<'b, 'p> {
    pub build: &'b mut Build<'p>,
    pub sources: &'b Sources,
    /// What has been opened already, and how deeply.
    opened: rustc_hash::FxHashMap<(String, Option<String>), usize>,
    is_alone: bool,
    /// How many explanations the one in hand lies within.
    level: usize,
}

impl<'b, 'p> Explainer<'b, 'p> {
    fn new(build: &'b mut Build<'p>, sources: &'b Sources, is_alone: bool) -> Self {
        Explainer {
            build,
            sources,
            opened: Default::default(),
            is_alone,
            level: 0,
        }
    }

    pub fn show(&mut self, value: Value, ty: &Type) -> String {
        clip(&self.build.evaluator.show(value, ty), 300).into_owned()
    }

    fn rule(&self, rule: Option<usize>) -> Option<String> {
        rule.map(|rule| self.build.graph.house_rules[rule].name.to_string())
    }

    /// A subject's name and value, without working out how it came about.
    fn heading(&mut self, subject: &TraceTarget, value: Value) -> Explanation {
        let (graph, place) = (self.build.graph, subject.place);
        let definition = &graph[place.def];
        let given = self.build.evaluator.given_at(place);
        let arguments: Vec<String> = subject
            .arguments
            .iter()
            .zip(&definition.parameters)
            .map(|(value, (_, ty))| self.show(*value, ty))
            .collect();
        let settings = subject.supposed.iter().map(|&(place, value)| {
            format!(
                "{} = {}",
                self.build.evaluator.path(place),
                self.show(value, &graph[place.def].ty)
            )
        });
        let supposing =
            Some(settings.collect::<Vec<_>>().join(", ")).filter(|settings| !settings.is_empty());
        let origin = match definition.role {
            _ if subject.supposed.iter().any(|(set, _)| *set == place) => ValueOrigin::Supposed,
            _ if given.is_some() => ValueOrigin::Given,
            Role::Input if graph.is_rolled(place.def) => ValueOrigin::Rolled,
            Role::Input => ValueOrigin::Default,
            Role::Cell => ValueOrigin::Table,
            _ if !arguments.is_empty() => ValueOrigin::Function,
            _ => ValueOrigin::Formula,
        };
        let rules = graph
            .steps(place.def)
            .into_iter()
            .map(|step| graph[step].written_by)
            .filter(|_| given.is_none());
        let rules: indexmap::IndexSet<String> = [definition.declared_by]
            .into_iter()
            .chain(rules)
            .filter_map(|rule| self.rule(rule))
            .collect();
        let (path, shown) = (
            self.build.evaluator.path(place),
            self.show(value, &definition.ty),
        );
        Explanation {
            name: match definition.role {
                Role::Helper | Role::Line => self.written(definition.span),
                _ if origin == ValueOrigin::Function => format!("{path}({})", arguments.join(", ")),
                _ => path,
            },
            item: self.build.evaluator.item_name(place.item),
            exact: if let (Value::Number(x), Type::Number(measure)) = (value, &definition.ty) {
                Some(measure.show_in_full(x)).filter(|full| *full != shown)
            } else {
                None
            },
            shown,
            origin,
            supposing,
            at: Some(self.sources.location(given.unwrap_or(definition.span))),
            house_rules: rules.into_iter().collect(),
            ..Explanation::default()
        }
    }

    fn subject(&mut self, subject: &TraceTarget, depth: usize) -> Explanation {
        let (graph, place) = (self.build.graph, subject.place);
        let (value, _) = self.build.evaluator.trace(subject);
        let mut explanation = self.heading(subject, value);
        let key = (explanation.name.clone(), explanation.supposing.clone());
        let is_plain = matches!(
            explanation.origin,
            ValueOrigin::Given | ValueOrigin::Supposed
        );
        if depth == 0 || self.opened.len() >= MOST_OPENED {
            return explanation;
        }
        if !is_plain
            && self
                .opened
                .get(&key)
                .is_some_and(|&earlier| earlier >= depth)
        {
            explanation.notes.push("Explained above.".to_owned());
            return explanation;
        }
        self.opened.insert(key, depth);
        explanation.doc = graph[place.def].doc.as_deref().map(str::to_owned);
        let problem = self.build.evaluator.problem(value);
        explanation.notes.extend(
            problem.map(|problem| format!("It has no value, because {}.", problem.message)),
        );
        let mut readings = Vec::new();
        // Further down, a condition that holds is only clutter.
        let is_of_note = explanation.origin != ValueOrigin::Supposed
            && (self.level == 0 || value == Value::Absent);
        if let Some(when) = graph[place.def].when.filter(|_| is_of_note) {
            let conditions: Vec<String> = graph
                .steps(when)
                .into_iter()
                .filter_map(|step| Some(self.written(graph.span(graph[step].formula?))))
                .collect();
            explanation.notes.push(format!(
                "It applies only when {}.",
                conditions.join(", changed to ")
            ));
            if value == Value::Absent {
                self.steps(subject, when, &mut Explanation::default(), &mut readings);
            }
        }
        if value != Value::Absent && !is_plain {
            self.steps(subject, place.def, &mut explanation, &mut readings);
        }
        if let Some(&Node::Settle { start, .. }) = graph[place.def].formula.map(|node| &graph[node])
        {
            let start = self.build.value(place.item, start);
            explanation.notes.push(format!(
                "It is on a loop, which starts at {} and is repeated until it settles.",
                self.show(start, &graph[place.def].ty)
            ));
            let way = if self.level == 0 {
                self.build.way_round(subject)
            } else {
                None
            };
            explanation.notes.extend(
                way.map(|way| format!("Each of these reads the next: {}.", way.join(" → "))),
            );
        }
        // A value that only passes another on explains nothing, so it uses up no depth.
        let is_alias = graph.named_by(place.def).is_some();
        self.drop_walked_lists(&mut readings);
        self.parts(
            readings,
            subject,
            depth + usize::from(is_alias && self.level < DEEPEST),
            &mut explanation,
        );
        explanation
    }

    /// A list that the vehicle gives says nothing beside the values read from its items, and nor
    /// does an empty one.
    fn drop_walked_lists(&mut self, readings: &mut Vec<ReadTarget>) {
        let evaluator = &mut self.build.evaluator;
        // The names by which items are picked only repeat their list.
        let is_names = |def: DefId| {
            evaluator.graph[def].role == Role::Helper && evaluator.graph[def].ty.is_list()
        };
        readings
            .retain(|read| !matches!(read, ReadTarget::Subject(read) if is_names(read.place.def)));
        let place_of = |read: &ReadTarget| {
            if let ReadTarget::Subject(read) = read {
                Some(read.place)
            } else {
                None
            }
        };
        let homes = readings
            .iter()
            .filter_map(|read| evaluator.store[place_of(read)?.item].home);
        let walked: rustc_hash::FxHashSet<Place> = homes.map(|(home, _)| home).collect();
        if walked.is_empty() {
            return;
        }
        readings.retain(|read| {
            let ReadTarget::Subject(TraceTarget {
                place, supposed, ..
            }) = read
            else {
                return true;
            };
            let definition = &evaluator.graph[place.def];
            let is_listed = definition.role == Role::Input
                && definition.ty.is_list()
                && supposed.is_empty()
                && !definition.rolls;
            !is_listed
                || !walked.contains(place)
                    && !matches!(evaluator.value(*place), Value::List { len: 0, .. })
        });
    }

    /// Adds each step of a definition's formula, and gathers what they read.
    fn steps(
        &mut self,
        subject: &TraceTarget,
        def: DefId,
        explanation: &mut Explanation,
        readings: &mut Vec<ReadTarget>,
    ) {
        let graph = self.build.graph;
        let steps = graph.steps(def);
        for &step in &steps {
            let definition = &graph[step];
            for &(span, rule) in &definition.replaced {
                explanation.steps.push(FormulaStep {
                    house_rule: self.rule(rule),
                    doc: None,
                    formula: self.written(span),
                    filled: None,
                    shown: None,
                    at: self.sources.location(span),
                });
            }
            let Some(formula) = definition.formula else {
                continue;
            };
            let subject = TraceTarget {
                place: Place {
                    def: step,
                    ..subject.place
                },
                ..subject.clone()
            };
            let (value, trace) = self.build.evaluator.trace(&subject);
            let span = graph.span(formula);
            let written = self.written(span);
            explanation.steps.push(FormulaStep {
                house_rule: self.rule(definition.written_by),
                doc: definition.change_doc.as_deref().map(str::to_owned),
                filled: Some(self.filled(formula, &trace)).filter(|filled| *filled != written),
                formula: written,
                shown: Some(self.show(value, &definition.ty)),
                at: self.sources.location(span),
            });
            explanation.notes.extend(self.throws(&trace));
            if trace.notes.iter().any(|note| {
                matches!(graph[note.node], Node::Goal { .. }) && !note.value.is_failure()
            }) {
                explanation
                    .notes
                    .push("It is found by trial. The figures are those at the answer.".to_owned());
            }
            let is_step = |def| steps.contains(&def) && graph[def].role == Role::Step;
            for reading in self.build.evaluator.readings(&subject, &trace) {
                if !matches!(&reading.what, ReadTarget::Subject(read) if is_step(read.place.def)) {
                    readings.push(reading.what);
                }
            }
        }
    }

    fn parts(
        &mut self,
        readings: Vec<ReadTarget>,
        parent: &TraceTarget,
        depth: usize,
        explanation: &mut Explanation,
    ) {
        let mut parts: IndexMap<String, ReadTarget> = IndexMap::new();
        for read in readings {
            let key = match &read {
                ReadTarget::Subject(subject) => format!("{subject:?}"),
                ReadTarget::Cell { row, column, .. } => format!("{row:?}{column}"),
            };
            parts.entry(key).or_insert(read);
        }
        self.level += 1;
        explanation.more = parts.len().saturating_sub(MOST_PARTS);
        for read in parts.into_values().take(MOST_PARTS) {
            explanation.parts.push(match read {
                ReadTarget::Cell { row, column, share } => self.cell(row, column, share),
                ReadTarget::Subject(subject) if self.is_alone && self.is_named_value(&subject) => {
                    Explanation {
                        place: Some(subject.place),
                        ..self.subject(&subject, 0)
                    }
                }
                ReadTarget::Subject(subject) => {
                    let part = self.subject(&subject, depth - 1);
                    Explanation {
                        supposing: part
                            .supposing
                            .filter(|_| subject.supposed != parent.supposed),
                        ..part
                    }
                }
            });
        }
        self.level -= 1;
    }

    fn is_named_value(&self, subject: &TraceTarget) -> bool {
        subject.supposed.is_empty()
            && matches!(
                self.build.graph[subject.place.def].role,
                Role::Input | Role::Formula
            )
    }

    fn cell(&mut self, row: RowId, column: usize, share: f64) -> Explanation {
        let graph = self.build.graph;
        let (table, cell) = (&graph[graph[row].table], graph[row].cells[column]);
        let shown = match cell.content {
            crate::language::graph::Content::Constant(value) => {
                self.show(value, &table.columns[column].ty)
            }
            _ => "not available".to_owned(),
        };
        let weight = (share < 1.0).then(|| {
            format!(
                "It counts for {}% of the interpolated value.",
                crate::language::quantity::digits::sensible(share * 100.0)
            )
        });
        Explanation {
            name: graph.cell_name(row, column),
            shown,
            origin: ValueOrigin::Table,
            at: Some(self.sources.location(cell.span)),
            house_rules: self.rule(graph[row].added_by).into_iter().collect(),
            notes: weight.into_iter().collect(),
            ..Explanation::default()
        }
    }

    fn written(&self, span: Span) -> String {
        one_line(self.sources.text(span))
    }
}
