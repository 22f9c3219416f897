//! Follows `instead` cells, and finds the tables whose rolls could never end.

use super::draft::TableDraft;
use super::sections::Members;
use crate::language::check::Checker;
use crate::language::diagnostic::error;
use crate::language::graph::{RowId, SectionId};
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
        for &(drafted, row) in members {
            let Some(cell) = draft.instead(drafted) else {
                continue;
            };
            let own = self.graph[row].section;
            let parent = parents.get(&own).copied();
            if let Some(parent) = parent {
                self.record_redirects(cell, parent);
            }
            let graph = &self.graph;
            let mut targets = Vec::new();
            for name in cell.text.split(',').map(str::trim) {
                let sibling = parent.and_then(|parent| graph.subsection(parent, name));
                if sibling.is_none() && fold(name) != "again" {
                    let known = parent.into_iter().flat_map(|id| graph.entry_names(id));
                    let (table, wanted) = (&draft.name.text, quoted(name));
                    let problem = error!(
                        Redirect,
                        "`{table}` has no section called {wanted} to roll on"
                    )
                    .at(cell.span)
                    .offer(name, known.chain(["again"]));
                    self.problems.push(problem);
                }
                targets.push(sibling.unwrap_or(own));
            }
            self.graph[row].instead = targets.into();
        }
        if self.problems.len() == problems && draft.complete {
            let sections = members.iter().map(|(_, row)| self.graph[*row].section);
            let sections: IndexSet<SectionId> = sections.collect();
            for (column, ..) in draft.dice() {
                self.check_endings(&sections, column);
                if sections
                    .first()
                    .is_some_and(|&id| self.graph[self.graph[id].table].has_die_per_section)
                {
                    break;
                }
            }
        }
    }

    /// Reports the sections whose rolls never end.
    /// A section can end if one of its rows is a result, or leads only to sections that can.
    fn check_endings(&mut self, sections: &IndexSet<SectionId>, column: usize) {
        let graph = &self.graph;
        let rows = |section: SectionId| graph.landings(section, column);
        let mut waiting_on: FxHashMap<SectionId, Vec<RowId>> = FxHashMap::default();
        let mut unproven: FxHashMap<RowId, usize> = FxHashMap::default();
        let mut ready = Vec::new();
        for row in sections.iter().flat_map(|&section| rows(section)) {
            for &target in &graph[row].instead {
                waiting_on.entry(target).or_default().push(row);
            }
            unproven.insert(row, graph[row].instead.len());
            if graph[row].instead.is_empty() {
                ready.push(graph[row].section);
            }
        }
        let mut ending = FxHashSet::default();
        while let Some(section) = ready.pop() {
            if !ending.insert(section) {
                continue;
            }
            for row in waiting_on.get(&section).into_iter().flatten() {
                let left = unproven.entry(*row).and_modify(|left| *left -= 1);
                if *left.or_default() == 0 {
                    ready.push(graph[*row].section);
                }
            }
        }
        let is_rolled = |id: SectionId| rows(id).next().is_some() || waiting_on.contains_key(&id);
        let is_endless = |id: &&SectionId| !ending.contains(*id) && is_rolled(**id);
        let endless = || sections.iter().filter(is_endless).map(|&id| &graph[id]);
        if let Some(first) = endless().next() {
            let names = listed(endless().map(|each| format!("`{}`", each.title)), "or");
            let at = first.rows.first().map(|&row| graph[row].span);
            let problem = error!(Redirect, "a roll on {names} can never end")
                .label(at, "no row here leads to a result")
                .help("Give it a row with a die range and a blank `instead` cell.");
            self.problems.push(problem);
        }
    }
}
