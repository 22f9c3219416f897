//! Says how a search will run, as plain data.

use super::space::Space;
use super::split::Split;
use super::tape::Vectors;
use crate::language::source::Span;
use indexmap::{IndexMap, IndexSet};

pub struct SearchMethod<'s> {
    pub designs: f64,
    /// The path of each varied input or list, and how many ways it can be.
    pub axes: Vec<(&'s str, f64)>,
    pub steps: usize,
    pub lanes: usize,
    pub vectors: &'static str,
    /// What the evaluator does, by the construct that keeps it off the tape.
    pub off_tape: Vec<OffTape>,
    /// Whether the evaluator must also see the designs that may need an input which is not given.
    pub has_doubts: bool,
}

pub struct OffTape {
    pub construct: &'static str,
    pub span: Span,
    pub names: IndexSet<String>,
    /// The most times that each is worked out, or `None` if that is once for every design.
    pub runs: Option<u64>,
}

impl SearchMethod<'_> {
    pub(super) fn new<'s>(space: &'s Space, split: &Split, vectors: Vectors) -> SearchMethod<'s> {
        let graph = space.graph();
        let left = split
            .left
            .iter()
            .map(|(name, cause)| (name.clone(), *cause, None));
        let hoisted = split.answers.asked().map(|hoisted| {
            let def = hoisted.what.def();
            let mut questions = space.conditions.iter().chain(&space.goals);
            let asked = questions
                .find(|it| it.def == def)
                .map(|it| it.written.text.to_string());
            let name = asked.unwrap_or_else(|| graph.full_name(def).to_string());
            (format!("`{name}`"), hoisted.cause, Some(hoisted.count()))
        });
        let mut causes = IndexMap::new();
        for (name, cause, runs) in left.chain(hoisted) {
            let (construct, span) = (cause.what, graph[cause.def].span);
            let new = || OffTape {
                construct,
                span,
                names: IndexSet::new(),
                runs,
            };
            let known = causes
                .entry((construct, span, runs.is_some()))
                .or_insert_with(new);
            known.names.insert(name);
            known.runs = known.runs.max(runs);
        }
        SearchMethod {
            designs: space.size(),
            axes: space.factors().collect(),
            steps: split.schedule.steps,
            lanes: split.schedule.layout.lanes,
            vectors: vectors.name(),
            off_tape: causes.into_values().collect(),
            has_doubts: split.has_doubts,
        }
    }
}
