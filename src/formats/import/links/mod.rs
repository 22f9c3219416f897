//! Follows the links between tables.
//!
//! `instead` names sections of one table, so tables that link to each other become one table's
//! sections. Each has passed by itself first, so that a bad one spoils no other.

mod sections;

use super::declaration::TableDeclaration;
use super::importer::Importer;
use super::notes::{GroupedNotes, ImportNote};
use super::raw::{LinkKind, RawLink};
use super::{Candidate, Imported};
use crate::language::source::words::quoted;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// For each row of a table that sends its roll on, the table that each of its links leads to.
type Targets = FxHashMap<usize, Vec<Option<usize>>>;

/// Gives the declarations to print, and adds to `imported` what is to be said of the others.
pub fn join(
    candidates: Vec<Candidate>,
    importer: &mut Importer,
    imported: &mut Imported,
) -> Vec<TableDeclaration> {
    let directory = Directory::new(&candidates);
    let targets = candidates
        .iter()
        .map(|table| directory.follow(table, &mut imported.notes))
        .collect_vec();
    let mut joined: FxHashMap<usize, Option<TableDeclaration>> = FxHashMap::default();
    for group in groups(&targets) {
        let (name, raw) = sections::merge(&group, &candidates, &targets, &mut imported.notes);
        match importer.table(&raw, &name, &mut imported.notes) {
            Ok(written) => {
                joined.extend(group.iter().map(|&member| (member, None)));
                joined.insert(group[0], Some(written));
            }
            Err(problem) => imported.problems.push(problem.help(
                "These tables are printed one by one, with their links as plain results. \
                 Correct the links, and import them again.",
            )),
        }
    }
    let mut declarations = Vec::new();
    for (index, candidate) in candidates.into_iter().enumerate() {
        match (joined.remove(&index), candidate.outcome) {
            (Some(written), _) => declarations.extend(written),
            (None, Ok(written)) => declarations.push(written),
            (None, Err(problem)) => imported.problems.push(problem),
        }
    }
    declarations
}

struct Directory<'c> {
    tables: &'c [Candidate],
    /// An address that two tables have leads to neither.
    by_address: FxHashMap<&'c str, Option<usize>>,
}

impl<'c> Directory<'c> {
    fn new(tables: &'c [Candidate]) -> Directory<'c> {
        let mut by_address = FxHashMap::default();
        for (index, table) in tables.iter().enumerate() {
            for address in &table.raw.addresses {
                let owner = by_address.entry(&**address).or_insert(Some(index));
                owner.take_if(|owner| *owner != index);
            }
        }
        Directory { tables, by_address }
    }

    fn follow(&self, table: &Candidate, notes: &mut Vec<ImportNote>) -> Targets {
        let (mut targets, mut grouped) = (Targets::default(), GroupedNotes::default());
        for (index, row) in table
            .raw
            .rows
            .iter()
            .enumerate()
            .filter(|_| table.outcome.is_ok())
        {
            let mut own = Vec::new();
            for link in &row.links {
                let target = self.target(table, link);
                match target {
                    Err(Some(ADDRESS)) => {
                        grouped.add(row.span, || "a link's words".into(), ADDRESS)
                    }
                    Err(Some(why)) => grouped.add(row.span, || quoted(&link.label), why),
                    Ok(_) if self.is_guess(link) => {
                        let guess =
                            "is taken for the table of that name, since no table has its id";
                        grouped.add(row.span, || quoted(&link.label), guess);
                    }
                    _ => {}
                }
                own.push(target.ok());
            }
            if own.iter().any(Option::is_some) {
                targets.insert(index, own);
            }
        }
        grouped.move_to(notes);
        targets
    }

    /// Tells whether only its name could lead a link to a table, and it may not be to one at all.
    fn is_guess(&self, link: &RawLink) -> bool {
        let has_table = |id: &String| self.by_address.contains_key(&**id);
        link.kind == LinkKind::Document && !link.addresses.first().is_some_and(has_table)
    }

    /// Finds the table that a link rolls on, or else what to say of it.
    fn target(&self, from: &Candidate, link: &RawLink) -> Result<usize, Option<&'static str>> {
        let found = link
            .addresses
            .iter()
            .find_map(|address| *self.by_address.get(&**address)?);
        let roll = |table: &Candidate| table.roll().map(|it| it.die.is_some());
        // A table of parts may link to another without anyone's meaning to roll on it.
        let is_rolled = roll(from).is_some_and(|has_die| {
            has_die || link.kind == LinkKind::Roll || from.raw.header.cells.len() == 1
        });
        match (found, link.kind) {
            (_, LinkKind::Result) | (None, LinkKind::Document) => Err(None),
            // A table of potions may well be named after one of them.
            (Some(target), _) if self.is_guess(link) && self.tables[target].name == from.name => {
                Err(None)
            }
            (None, LinkKind::Roll) => Err(Some(
                "points at a table that is not among these files, or not only once, so it stays a plain result",
            )),
            (None, _) => Err(Some(ADDRESS)),
            (Some(_), LinkKind::Mention) => Err(Some(
                "points at a table, but is not all that its result says, so it is not rolled",
            )),
            (Some(target), _) if is_rolled && roll(&self.tables[target]).is_some() => Ok(target),
            (Some(_), _) => Err(Some(
                "points at a table, but one of the two can't be rolled on, so it stays a plain result",
            )),
        }
    }
}

const ADDRESS: &str = "are kept, but not its address";

/// Lists the sets of tables that links join, each in the order of the files.
fn groups(targets: &[Targets]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); targets.len()];
    for (from, rows) in targets.iter().enumerate() {
        for &to in rows.values().flatten().flatten() {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
    }
    let mut groups = Vec::new();
    for start in 0..targets.len() {
        if neighbours[start].is_empty() {
            continue;
        }
        let (mut group, mut next) = (IndexSet::from([start]), 0);
        while let Some(&table) = group.get_index(next) {
            group.extend(std::mem::take(&mut neighbours[table]));
            next += 1;
        }
        groups.push(group.into_iter().sorted().collect());
    }
    groups
}
