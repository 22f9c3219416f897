//! Chooses the figures by which vehicles are compared.

use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{DefId, Graph, Node, PartId, Role, Type};
use crate::language::source::words::{fold, label, listed};
use crate::language::syntax::tree::Name;
use indexmap::IndexSet;
use itertools::Itertools;

/// Every comparison has these, so asking for them is no mistake.
const ALWAYS_SHOWN: [&str; 2] = ["title", "legal"];

/// The figures that the user asks for, and what the vehicles so far have made of them.
/// With none, each ruleset gives its usual ones.
#[derive(Default)]
pub struct ColumnChoice {
    wanted: Vec<WantedColumn>,
    /// The names and labels to suggest in place of one that is not found.
    known: IndexSet<String>,
}

struct WantedColumn {
    name: Name,
    is_found: bool,
    /// The values that share it as their label.
    namesakes: Vec<String>,
}

/// A column of a comparison, as one ruleset fills it.
#[derive(Clone, Debug)]
pub struct FigureColumn {
    /// Figures with the same key share a column, whatever their rulesets.
    pub key: String,
    pub position: usize,
    /// The value's name, or the label of a line that has a formula of its own.
    pub name: String,
    pub label: String,
    pub def: DefId,
}

impl ColumnChoice {
    pub fn new(names: impl IntoIterator<Item = Name>) -> ColumnChoice {
        let names = names.into_iter().unique_by(|name| loose(&name.text));
        let wanted = |name: Name| WantedColumn {
            is_found: ALWAYS_SHOWN.contains(&&*loose(&name.text)),
            namesakes: Vec::new(),
            name,
        };
        ColumnChoice {
            wanted: names.map(wanted).collect(),
            known: IndexSet::new(),
        }
    }

    pub fn is_chosen(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// Gives those of the columns that these rules have.
    pub fn columns(&mut self, graph: &Graph) -> Vec<FigureColumn> {
        let lines = lines(graph);
        if !self.is_chosen() {
            let usual = usual(graph, &lines).into_iter().enumerate();
            let placed = |(position, line): (usize, &FigureColumn)| FigureColumn {
                position,
                ..line.clone()
            };
            return usual.map(placed).collect();
        }
        let wanted = self.wanted.iter_mut().enumerate();
        let found = wanted.filter_map(|(position, wanted)| {
            Some(FigureColumn {
                key: position.to_string(),
                position,
                ..wanted.find(graph, &lines)?
            })
        });
        let columns = found.collect();
        if self.wanted.iter().any(|wanted| !wanted.is_found) {
            let names = graph[PartId::VEHICLE].values.keys();
            self.known.extend(names.map(ToString::to_string));
            self.known
                .extend(sheet_labels(graph).map(|(label, _)| label.to_owned()));
        }
        columns
    }

    /// Reports each name that no vehicle has had, and each label that could mean several figures.
    /// If no vehicle had rules to look in, the names are not to blame.
    pub fn mistakes(&self) -> Vec<Diagnostic> {
        let report = |wanted: &WantedColumn| {
            let Name { text, span } = &wanted.name;
            if !wanted.namesakes.is_empty() {
                let names = listed(
                    wanted.namesakes.iter().map(|name| format!("`{name}`")),
                    "or",
                );
                return error!(Usage, "the sheet has several figures labelled `{text}`")
                    .at(*span)
                    .help(format!("Name the one that you mean: {names}."));
            }
            error!(UnknownName, "no vehicle has a figure called `{text}`")
                .at(*span)
                .help(
                    "Give the name of one of the vehicle's own values, or its label on the sheet.",
                )
                .suggest(text, self.known.iter().map(String::as_str))
        };
        let is_wrong = |wanted: &&WantedColumn| {
            !wanted.namesakes.is_empty() || !wanted.is_found && !self.known.is_empty()
        };
        self.wanted.iter().filter(is_wrong).map(report).collect()
    }
}

impl WantedColumn {
    /// A value's name wins over a label on the sheet.
    fn find(&mut self, graph: &Graph, lines: &[FigureColumn]) -> Option<FigureColumn> {
        let (vehicle, wanted) = (&graph[PartId::VEHICLE], loose(&self.name.text));
        let loosely = || {
            Some(
                *vehicle
                    .values
                    .iter()
                    .find(|(name, _)| loose(name) == wanted)?
                    .1,
            )
        };
        let column = match vehicle.value(&self.name.text).or_else(loosely) {
            Some(def) => {
                let line = lines.iter().find(|line| line.def == def);
                line.cloned().unwrap_or_else(|| column(graph, def, ""))
            }
            None => self.labelled(graph, &wanted)?,
        };
        self.is_found = true;
        Some(column)
    }

    fn labelled(&mut self, graph: &Graph, wanted: &str) -> Option<FigureColumn> {
        let lines = sheet_labels(graph).filter(|(label, _)| loose(label) == wanted);
        let columns = lines
            .unique_by(|(_, def)| *def)
            .map(|(label, def)| FigureColumn {
                label: label.to_owned(),
                ..column(graph, def, label)
            });
        let columns = columns.collect_vec();
        if columns.len() > 1 {
            let named = columns.iter().filter(|it| graph[it.def].role != Role::Line);
            self.namesakes = named.map(|column| column.name.clone()).collect();
        }
        columns
            .into_iter()
            .next()
            .filter(|_| self.namesakes.is_empty())
    }
}

/// Gives the form in which `Top speed` and `top_speed` are the same.
fn loose(name: &str) -> String {
    fold(&name.replace('_', " "))
}

/// Lists the label of each line of the sheet, and the value that it shows.
fn sheet_labels(graph: &Graph) -> impl Iterator<Item = (&str, DefId)> {
    let lines = graph[PartId::VEHICLE].sheet.values().flatten();
    lines.map(|line| {
        (
            &*line.label,
            graph.named_by(line.value).unwrap_or(line.value),
        )
    })
}

/// Lists the sheet's lines or, if the rules have no sheet, all the values.
fn lines(graph: &Graph) -> Vec<FigureColumn> {
    let vehicle = &graph[PartId::VEHICLE];
    let unlisted = vehicle.values.values().filter(|_| vehicle.sheet.is_empty());
    let lines = sheet_labels(graph).chain(unlisted.map(|&def| ("", def)));
    lines
        .map(|(label, def)| column(graph, def, label))
        .collect()
}

/// A label such as `Total` means little away from its section, so a value is headed by its name.
/// The sheet's label only lends its capitals.
fn column(graph: &Graph, def: DefId, on_sheet: &str) -> FigureColumn {
    let name = match graph[def].role {
        Role::Line => on_sheet,
        _ => &graph[def].name,
    };
    let is_same = loose(name) == loose(on_sheet);
    FigureColumn {
        key: name.to_owned(),
        position: 0,
        name: name.to_owned(),
        label: if is_same {
            on_sheet.to_owned()
        } else {
            label(name)
        },
        def,
    }
}

/// Lists every line of the sheet that is short enough to compare, the usual ones first.
pub fn all_figures(graph: &Graph) -> Vec<FigureColumn> {
    let lines = lines(graph);
    let rest = lines.iter().filter(|line| is_short(graph, line));
    let all = usual(graph, &lines).into_iter().chain(rest);
    all.unique_by(|line| &line.key).cloned().collect()
}

fn is_short(graph: &Graph, line: &FigureColumn) -> bool {
    !matches!(graph[line.def].ty, Type::List(_) | Type::Text)
}

/// The ruleset's `summary` holds what its author thinks matters most, so the lines that it mentions
/// come first. If they are few, the sheet's first lines follow. Lists and free text are too wide.
fn usual<'l>(graph: &Graph, lines: &'l [FigureColumn]) -> Vec<&'l FigureColumn> {
    const FEWEST: usize = 5;
    const MOST: usize = 8;
    let is_short = |line: &&FigureColumn| is_short(graph, line);
    let summary = graph.summary.map(|summary| graph.steps(summary));
    let formulas = summary
        .iter()
        .flatten()
        .filter_map(|&def| graph[def].formula);
    let nodes = graph
        .nodes_of(formulas)
        .sorted_by_key(|&node| graph.span(node));
    let mentioned = nodes.filter_map(|node| match graph[node] {
        Node::Read(def) => lines.iter().find(|line| line.def == def),
        _ => None,
    });
    let count = mentioned
        .clone()
        .filter(is_short)
        .unique_by(|line| line.def)
        .count();
    let candidates = mentioned.chain(lines).filter(is_short);
    let candidates = candidates.unique_by(|line| &line.key);
    candidates.take(count.clamp(FEWEST, MOST)).collect()
}
