//! Follows `instead` cells, and finds the tables whose rolls could never end.

use super::draft::TableDraft;
use super::sections::Members;
use crate::language::check::Checker;
use crate::language::diagnostic::error;
use crate::language::graph::{RowId, SectionId, Value};
use crate::language::source::words::{fold, listed, quoted};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

impl Checker<'_> {
    pub fn link_redirects(
        &mut self,
        draft: &TableDraft,
        members: &Members,
        parents: &FxHashMap<SectionId, SectionId>,
    ) {
        let problems = self.problems.len();
        for (cell, row) in members
            .iter()
            .filter_map(|(row, id)| Some((draft.instead(row)?, *id)))
        {
            let own = self.graph[row].section;
            if let Some(&parent) = parents.get(&own) {
                self.record_redirects(cell, parent);
            }
            let siblings = parents.get(&own).map(|&parent| &self.graph[parent]);
            let mut targets = Vec::new();
            for name in cell.text.split(',').map(str::trim) {
                match self
                    .graph
                    .texts
                    .key_of(name)
                    .and_then(|key| siblings?.named(key))
                {
                    Some(Value::Section(section)) => targets.push(section),
                    _ if fold(name) == "again" => targets.push(own),
                    _ => {
                        let known = siblings
                            .into_iter()
                            .flat_map(|parent| parent.names.values())
                            .map(|(name, _)| self.graph.texts.get(*name));
                        let problem = error!(
                            Redirect,
                            "`{}` has no section called {} to roll on",
                            draft.name.text,
                            quoted(name)
                        );
                        self.problems
                            .push(problem.at(cell.span).offer(name, known.chain(["again"])));
                        targets.push(own);
                    }
                }
            }
            self.graph[row].instead = targets;
        }
        if self.problems.len() == problems && draft.complete {
            let sections: IndexSet<SectionId> = members
                .iter()
                .map(|(_, row)| self.graph[*row].section)
                .collect();
            for column in
                (0..draft.columns.len()).filter(|&column| draft.columns[column].die.is_some())
            {
                self.check_endings(&sections, column);
            }
        }
    }

    /// Reports the sections whose rolls never end. One can end if one of its rows is a result, or leads only to
    /// sections that can.
    fn check_endings(&mut self, sections: &IndexSet<SectionId>, column: usize) {
        let graph = &self.graph;
        let rows = |section: SectionId| {
            graph[section]
                .faces
                .get(&column)
                .into_iter()
                .flatten()
                .map(|(_, row)| *row)
        };
        let mut waiting_on: FxHashMap<SectionId, Vec<RowId>> = FxHashMap::default();
        let mut unproven: FxHashMap<RowId, usize> = FxHashMap::default();
        let mut ready = Vec::new();
        for row in sections.iter().flat_map(|&section| rows(section)) {
            graph[row]
                .instead
                .iter()
                .for_each(|&target| waiting_on.entry(target).or_default().push(row));
            unproven.insert(row, graph[row].instead.len());
            if graph[row].instead.is_empty() {
                ready.push(graph[row].section);
            }
        }
        let mut ending = FxHashSet::default();
        while let Some(section) = ready.pop() {
            for row in waiting_on
                .get(&section)
                .filter(|_| !ending.contains(&section))
                .into_iter()
                .flatten()
            {
                let left = unproven
                    .entry(*row)
                    .and_modify(|left| *left -= 1)
                    .or_default();
                if *left == 0 {
                    ready.push(graph[*row].section);
                }
            }
            ending.insert(section);
        }
        let endless: Vec<SectionId> = sections
            .iter()
            .copied()
            .filter(|section| {
                !ending.contains(section)
                    && (rows(*section).next().is_some() || waiting_on.contains_key(section))
            })
            .collect();
        if let Some(&first) = endless.first() {
            let names = listed(
                endless
                    .iter()
                    .map(|&section| format!("`{}`", graph[section].title)),
                "or",
            );
            self.problems.push(
                error!(Redirect, "a roll on {names} can never end")
                    .label(
                        graph[first].rows.first().map(|&row| graph[row].span),
                        "no row here leads to a result",
                    )
                    .help("Give it a row with a die range and a blank `instead` cell."),
            );
        }
    }
}
