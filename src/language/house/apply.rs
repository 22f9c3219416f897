//! Gathers the declarations of a ruleset and of its active house rules.

use super::*;
use crate::language::diagnostic::{Diagnostic, error, is_flood, warning};
use crate::language::syntax::tree::{Declaration, DeclarationKind, Relation};
use rustc_hash::{FxHashMap, FxHashSet};

/// The vehicle's index among the parts.
pub const VEHICLE: usize = 0;

/// Gathers a ruleset's declarations into a rulebook, with only the house rules in `rules`.
pub fn apply<'a>(
    declarations: impl IntoIterator<Item = &'a Declaration>,
    rules: ActiveRules<'a>,
    problems: &mut Vec<Diagnostic>,
) -> Rulebook<'a> {
    let book = Rulebook {
        rules: rules.clone(),
        parts: IndexMap::from([("".into(), PartEntry::default())]),
        ..Rulebook::default()
    };
    let mut builder = RulebookBuilder {
        book,
        problems,
        pending_extensions: Vec::new(),
        edits: Vec::new(),
        removed: FxHashMap::default(),
        removed_sheets: FxHashSet::default(),
    };
    for declaration in declarations {
        builder.declare(declaration, VEHICLE, None);
    }
    for (id, rule) in rules.iter().enumerate() {
        builder.declare_all(&rule.syntax.body, VEHICLE, Some(id));
    }
    // A rule may extend a part, or change a value, that a later rule declares.
    for (name, body, rule) in std::mem::take(&mut builder.pending_extensions) {
        if let Some(part) = builder.part(name) {
            builder.declare_all(body, part, rule);
        }
    }
    builder.edits.sort_by_key(|(.., rule)| *rule);
    for (declaration, part, rule) in std::mem::take(&mut builder.edits) {
        if !is_flood(builder.problems) {
            builder.edit(declaration, part, rule);
        }
    }
    builder.book
}

pub struct RulebookBuilder<'a, 'p> {
    pub book: Rulebook<'a>,
    pub problems: &'p mut Vec<Diagnostic>,
    /// Extensions of parts that are not declared yet.
    pending_extensions: Vec<(&'a Name, &'a [Declaration], Option<RuleId>)>,
    edits: Vec<(&'a Declaration, usize, RuleId)>,
    /// The checks that have been removed, by part and name, and where and by which rule.
    pub removed: FxHashMap<(usize, EcoString), (Span, RuleId)>,
    pub removed_sheets: FxHashSet<(usize, String)>,
}

impl<'a> PartEntry<'a> {
    pub(super) fn entries(&mut self, of_functions: bool) -> &mut ByName<ValueEntry<'a>> {
        if of_functions {
            &mut self.functions
        } else {
            &mut self.values
        }
    }
}

impl<'a> RulebookBuilder<'a, '_> {
    fn declare_all(&mut self, declarations: &'a [Declaration], part: usize, rule: Option<RuleId>) {
        // Checks and sections go first, so that a rule can declare its own under the same name.
        for declaration in declarations {
            if let DeclarationKind::RemoveSheet(title) = &declaration.kind {
                self.remove_sheet(title, part);
            }
            if let (DeclarationKind::Remove(target), Some(rule)) = (&declaration.kind, rule)
                && !self.remove_check(target, part, rule)
            {
                self.edits.push((declaration, part, rule));
            }
        }
        for declaration in declarations {
            self.declare(declaration, part, rule);
        }
    }

    fn declare(&mut self, declaration: &'a Declaration, part: usize, rule: Option<RuleId>) {
        let doc = declaration.doc.clone();
        let origin = Origin { doc, rule };
        match &declaration.kind {
            DeclarationKind::Unit(unit) => {
                let first = self.book.units.get(&unit.name.text).map(|unit| &unit.name);
                if self.is_new(&unit.name, first, "Keep one of them.") {
                    self.book.units.insert(unit.name.text.clone(), unit);
                }
            }
            DeclarationKind::Table(table) => {
                let help =
                    "Rename one of them. A house rule gives a table more rows with `add to`.";
                if self.is_new(&table.name, self.declared(VEHICLE, &table.name.text), help) {
                    let entry = TableEntry {
                        table,
                        origin,
                        edits: Vec::new(),
                    };
                    self.book.tables.insert(table.name.text.clone(), entry);
                }
            }
            DeclarationKind::Part(name, body) => {
                let help = "Rename one of them. A house rule adds to a part with `extend`.";
                if self.is_new(name, self.declared(VEHICLE, &name.text), help) {
                    let part = PartEntry {
                        name: Some(name),
                        origin,
                        inside: part,
                        ..PartEntry::default()
                    };
                    let (index, _) = self.book.parts.insert_full(name.text.clone(), part);
                    self.declare_all(body, index, rule);
                }
            }
            DeclarationKind::Value(value) => {
                let name = &value.name.text;
                let functions = &self.book.parts[part].functions;
                let first = match value.parameters {
                    Some(_) => functions.get(name).map(|first| &first.value.name),
                    None => self.declared(part, name),
                };
                let help = if rule.is_some() && first.is_some() {
                    &format!(
                        "To give it a new formula, write `change {} = …`. \
                         Otherwise rename one of them.",
                        value.as_target()
                    )
                } else {
                    "Rename or delete one of them."
                };
                if self.is_new(&value.name, first, help) {
                    let entry = ValueEntry {
                        value,
                        origin,
                        changes: None,
                    };
                    let entries = self.book.parts[part].entries(value.parameters.is_some());
                    entries.insert(name.clone(), entry);
                } else {
                    self.reject(part, value.when.iter().chain(&value.formula));
                }
            }
            DeclarationKind::Check(check) => {
                let name = &check.name.text;
                let first = self.book.parts[part].checks.get(name);
                let help =
                    "Rename one of them. A house rule can `remove` a check and declare its own.";
                if self.is_new(&check.name, first.map(|first| &first.check.name), help) {
                    let entry = CheckEntry {
                        check,
                        origin,
                        condition_changes: Vec::new(),
                    };
                    self.book.parts[part].checks.insert(name.clone(), entry);
                } else {
                    self.reject(part, [&check.when, &check.message]);
                }
            }
            DeclarationKind::Sheet(title, lines) => {
                self.book.parts[part].sheets.push((title, lines, origin))
            }
            DeclarationKind::Show(show) => self.book.shows.push((show, part)),
            DeclarationKind::Summary(text) => self.declare_summary(text, origin),
            DeclarationKind::Extend(name, body) => match self.book.parts.get_index_of(&name.text) {
                Some(part) => self.declare_all(body, part, rule),
                None => self.pending_extensions.push((name, body, rule)),
            },
            DeclarationKind::Change(_)
            | DeclarationKind::AddRows(..)
            | DeclarationKind::AddColumns(..) => {
                if let Some(rule) = rule {
                    self.edits.push((declaration, part, rule));
                }
            }
            DeclarationKind::Broken(Some(name)) => {
                _ = self.book.broken.insert(name.text.clone(), name)
            }
            _ => {}
        }
    }

    fn declare_summary(&mut self, text: &'a Expr, origin: Origin) {
        let rule = origin.rule;
        let Some((first, earlier)) = self.book.summary.replace((text, origin)) else {
            return;
        };
        let rules = &self.book.rules;
        if earlier.rule == rule {
            let problem = duplicate("there are two summaries", text.span, first.span);
            self.problems.push(problem.help("Keep one of them."));
        } else if let (Some(loser), Some(winner)) = (earlier.rule, rule)
            && rules.layer(loser) == rules.layer(winner)
            && !rules
                .reached(winner, &[Relation::After, Relation::Needs])
                .contains(&loser)
        {
            let (loser, winner) = (rules.name(loser), rules.name(winner));
            let problem = warning!(
                Ignored,
                "the summary of `{winner}` replaces that of `{loser}`"
            )
            .label(first.span, "this is not shown")
            .label(text.span, "this is");
            let help = format!("If that is meant, write `after {loser}` inside `{winner}`.");
            self.problems.push(problem.help(help));
        }
    }

    pub fn reject(&mut self, part: usize, formulas: impl IntoIterator<Item = &'a Expr>) {
        let rejected = formulas.into_iter().map(|formula| (part, formula));
        self.book.rejected.extend(rejected);
    }

    /// Finds where a name is already declared. Tables and parts share the vehicle's names.
    fn declared(&self, part: usize, name: &str) -> Option<&'a Name> {
        match self.book.parts[part].values.get(name) {
            Some(entry) => Some(&entry.value.name),
            None if part != VEHICLE => None,
            None if let Some(entry) = self.book.tables.get(name) => Some(&entry.table.name),
            None => self.book.parts.get(name)?.name,
        }
    }

    fn is_new(&mut self, name: &Name, first: Option<&Name>, help: &str) -> bool {
        let Some(first) = first else { return true };
        let problem = error!(Duplicate, "`{}` is declared twice", name.text)
            .label(name.span, "again here")
            .label(first.span, "first here");
        self.problems.push(problem.help(help));
        false
    }
}
