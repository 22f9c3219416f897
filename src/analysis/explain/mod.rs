//! Says where a value comes from.

mod designs;
mod dice;
mod explanation;
pub mod fill;
mod items;
mod loops;
mod target;

pub use explanation::{Explanation, FormulaStep, ValueOrigin};

use crate::analysis::explain::fill::one_line;
use crate::engine::build::Build;
use crate::engine::eval::{Place, ReadTarget, TraceTarget};
use crate::language::graph::{DefId, ItemId, Node, Operation, Role, RowId, Type, Value};
use crate::language::source::words::clip;
use crate::language::source::{Sources, Span};
use indexmap::IndexMap;

/// An explanation must stay readable, however large the ruleset.
pub const MOST_PARTS: usize = 30;
/// A total of the whole vehicle has a part for each item.
const MOST_PARTS_OF_TOTAL: usize = 250;
const MOST_OPENED: usize = 10_000;
const DEEPEST: usize = 100;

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

/// A value's path, what is supposed, the item if no list holds it, and its definition. Two values
/// can share a path, so the path alone can't tell a repeat.
type OpenedKey = (String, Option<String>, Option<ItemId>, Option<DefId>);

pub struct Explainer<'b, 'p> {
    pub build: &'b mut Build<'p>,
    pub sources: &'b Sources,
    /// What has been opened already, and how deeply.
    opened: rustc_hash::FxHashMap<OpenedKey, usize>,
    /// How much has been opened in carried designs, and in the vehicles that carry this one.
    opened_elsewhere: usize,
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
            opened_elsewhere: 0,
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
        let made_by = self.build.evaluator.piece_giving(place);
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
            _ if self.build.evaluator.is_pinned(place) => ValueOrigin::Supposed,
            _ if let Some(piece) = &made_by => match items::has_roll(graph, piece.node) {
                true => ValueOrigin::Rolled,
                false => ValueOrigin::Formula,
            },
            _ if given.is_some() => ValueOrigin::Given,
            Role::Input if graph.is_rolled(place.def) => ValueOrigin::Rolled,
            Role::Input => ValueOrigin::Default,
            Role::Cell => ValueOrigin::Table,
            _ if !arguments.is_empty() => ValueOrigin::Function,
            _ => ValueOrigin::Formula,
        };
        let changes = self.item_changes(subject);
        let rules = graph
            .steps(place.def)
            .into_iter()
            .map(|step| graph[step].written_by)
            .filter(|_| given.is_none())
            .chain(made_by.map(|piece| graph[piece.place().def].written_by))
            .chain(changes.iter().map(|(change, ..)| Some(change.rule)));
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
            change: self.change_target(place, origin),
            exact: if let (Value::Number(x), Type::Number(measure)) = (value, &definition.ty) {
                measure.more_exactly(x)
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
        // Items that no list holds all have the same path.
        let unheld =
            Some(place.item).filter(|&item| self.build.evaluator.store[item].home.is_none());
        let key = (
            explanation.name.clone(),
            explanation.supposing.clone(),
            unheld,
            Some(place.def),
        );
        let is_plain = matches!(
            explanation.origin,
            ValueOrigin::Given | ValueOrigin::Supposed
        );
        if depth == 0 {
            return explanation;
        }
        if self.opened.len() + self.opened_elsewhere >= MOST_OPENED && !is_plain {
            let note = "There is no room for more here. Ask about this value by itself.";
            explanation.notes.push(note.to_owned());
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
            match self.build.evaluator.piece_giving(place) {
                Some(piece) => self.making_step(piece, place.def, &mut explanation, &mut readings),
                None => self.steps(subject, place.def, &mut explanation, &mut readings),
            }
        }
        self.item_change_steps(subject, &mut explanation, &mut readings);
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
        let is_field = |node| {
            matches!(
                graph[node],
                Node::Field(..) | Node::Operation(Operation::DesignValue(_), _)
            )
        };
        let is_alias = graph.named_by(place.def).is_some()
            || graph.questions.contains(&place.def)
                && graph[place.def].formula.is_some_and(is_field);
        // An optional input's condition asks about the input itself.
        if value == Value::Absent {
            readings.retain(|read| !matches!(read, ReadTarget::Subject(read) if read == subject));
        }
        self.drop_walked_lists(&mut readings);
        self.parts(
            readings,
            subject,
            depth + usize::from(is_alias && self.level < DEEPEST),
            &mut explanation,
        );
        explanation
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
        let mut steps = graph.steps(def);
        if def == subject.place.def
            && self
                .item_changes(subject)
                .iter()
                .any(|(change, ..)| change.restarts)
        {
            steps.retain(|&step| graph[step].written_by == graph[def].declared_by);
        }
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
            let (value, trace) = if definition.item_changes.is_empty() {
                self.build.evaluator.trace(&subject)
            } else {
                let (value, trace) = self.trace_of(&subject, formula);
                (value.unwrap_or(Value::Absent), trace)
            };
            let span = graph.span(formula);
            let written = self.written(span);
            // A verdict's formula is written nowhere.
            explanation
                .steps
                .extend((definition.role != Role::Verdict).then(|| FormulaStep {
                    house_rule: self.rule(definition.written_by),
                    doc: definition.change_doc.as_deref().map(str::to_owned),
                    filled: Some(self.filled(formula, &trace)).filter(|filled| *filled != written),
                    formula: written,
                    shown: Some(self.show(value, &definition.ty)),
                    at: self.sources.location(span),
                }));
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
                ReadTarget::Design(design, name, _) => format!("{design:?}{name:?}"),
            };
            parts.entry(key).or_insert(read);
        }
        self.level += 1;
        // An item's value may be a total too, if one of the vehicle's formulas made the item.
        let maker = self.build.evaluator.piece_giving(parent.place);
        let most = match maker.map_or(parent.place, |piece| piece.place()).item {
            ItemId::VEHICLE => MOST_PARTS_OF_TOTAL,
            _ => MOST_PARTS,
        };
        explanation.more = parts.len().saturating_sub(most);
        for read in parts.into_values().take(most) {
            explanation.parts.push(match read {
                ReadTarget::Cell { row, column, share } => self.cell(row, column, share),
                ReadTarget::Design(design, name, node) => {
                    self.design_value(design, name, node, depth - 1)
                }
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
            change: self.cell_target(row, column),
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
