//! Gathers the declarations, and files each house rule's changes with their targets.

use super::*;
use crate::language::diagnostic::{Diagnostic, error, is_flood};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{ChangeSyntax, Declaration, DeclarationKind, ExprKind};
use rustc_hash::FxHashMap;

/// The vehicle's index among the parts.
const VEHICLE: usize = 0;

/// Gathers the declarations of `files` into a rulebook. A house rule in them counts only if it is among `rules`.
pub fn apply<'a>(
    files: &[&'a ParsedFile],
    rules: ActiveRules<'a>,
    problems: &mut Vec<Diagnostic>,
) -> Rulebook<'a> {
    let book = Rulebook {
        rules: rules.clone(),
        units: IndexMap::new(),
        tables: IndexMap::new(),
        parts: IndexMap::from([("".into(), PartEntry::default())]),
        summary: None,
        broken: IndexMap::new(),
        rejected: Vec::new(),
    };
    let mut builder = RulebookBuilder {
        book,
        problems,
        pending_extensions: Vec::new(),
        edits: Vec::new(),
        removed: FxHashMap::default(),
    };
    for file in files {
        builder.declare_all(&file.declarations, VEHICLE, None);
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

struct RulebookBuilder<'a, 'p> {
    book: Rulebook<'a>,
    problems: &'p mut Vec<Diagnostic>,
    /// Extensions of parts that are not declared yet.
    pending_extensions: Vec<(&'a Name, &'a [Declaration], Option<RuleId>)>,
    edits: Vec<(&'a Declaration, usize, RuleId)>,
    /// The checks that have been removed, by part and name, and where they were removed.
    removed: FxHashMap<(usize, Arc<str>), Span>,
}

/// What `change` or `remove` names, as `root[keys].field(parameters)`.
pub struct ChangeTarget<'a> {
    pub root: &'a Name,
    pub keys: Vec<&'a Expr>,
    pub field: Option<&'a Name>,
    pub parameters: Option<&'a [Expr]>,
}

impl<'a> ChangeTarget<'a> {
    pub fn read(formula: &'a Expr) -> Option<ChangeTarget<'a>> {
        Some(match &formula.kind {
            ExprKind::Name(root) => ChangeTarget {
                root,
                keys: Vec::new(),
                field: None,
                parameters: None,
            },
            ExprKind::Index(of, keys) => {
                let mut target = ChangeTarget::read(of)
                    .filter(|of| of.field.is_none() && of.parameters.is_none())?;
                target.keys.extend(keys);
                target
            }
            ExprKind::Field(of, field) => ChangeTarget {
                field: Some(field),
                ..ChangeTarget::read(of)
                    .filter(|of| of.field.is_none() && of.parameters.is_none())?
            },
            ExprKind::Call(of, parameters) => ChangeTarget {
                parameters: Some(parameters),
                ..ChangeTarget::read(of).filter(|of| of.parameters.is_none())?
            },
            _ => return None,
        })
    }
}

impl<'a> RulebookBuilder<'a, '_> {
    fn declare_all(&mut self, declarations: &'a [Declaration], part: usize, rule: Option<RuleId>) {
        // Checks are removed first, so that a rule can remove one and declare its own under the same name.
        for declaration in declarations {
            if let (DeclarationKind::Remove(target), Some(rule)) = (&declaration.kind, rule)
                && !self.remove_check(target, part)
            {
                self.edits.push((declaration, part, rule));
            }
        }
        for declaration in declarations {
            self.declare(
                declaration,
                part,
                Origin {
                    doc: declaration.doc.clone(),
                    rule,
                },
            );
        }
    }

    fn declare(&mut self, declaration: &'a Declaration, part: usize, origin: Origin) {
        let rule = origin.rule;
        match &declaration.kind {
            DeclarationKind::Unit(unit) => {
                let first = self
                    .book
                    .units
                    .get(&unit.name.text)
                    .map(|first| first.name.span);
                if self.is_new(&unit.name, first, "Keep one of them.") {
                    self.book.units.insert(unit.name.text.clone(), unit);
                }
            }
            DeclarationKind::Table(table) => {
                let help =
                    "Rename one of them. A house rule gives a table more rows with `add to`.";
                if self.is_new(&table.name, self.declared(VEHICLE, &table.name.text), help) {
                    self.book.tables.insert(
                        table.name.text.clone(),
                        TableEntry {
                            table,
                            origin,
                            edits: Vec::new(),
                        },
                    );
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
                let first = match value.parameters {
                    Some(_) => self.book.parts[part]
                        .functions
                        .get(&value.name.text)
                        .map(|first| first.value.name.span),
                    None => self.declared(part, &value.name.text),
                };
                let help = if rule.is_some() {
                    "To give it a new formula, put `change` before its name. Otherwise rename one of them."
                } else {
                    "Rename or delete one of them."
                };
                if self.is_new(&value.name, first, help) {
                    let part = &mut self.book.parts[part];
                    let entries = if value.parameters.is_some() {
                        &mut part.functions
                    } else {
                        &mut part.values
                    };
                    entries.insert(
                        value.name.text.clone(),
                        ValueEntry {
                            value,
                            origin,
                            changes: Vec::new(),
                            condition_changes: Vec::new(),
                        },
                    );
                } else {
                    self.reject(part, value.when.iter().chain(&value.formula));
                }
            }
            DeclarationKind::Check(check) => {
                let first = self.book.parts[part]
                    .checks
                    .get(&check.name.text)
                    .map(|first| first.check.name.span);
                if self.is_new(
                    &check.name,
                    first,
                    "Rename one of them. A house rule can `remove` a check and declare its own.",
                ) {
                    self.book.parts[part].checks.insert(
                        check.name.text.clone(),
                        CheckEntry {
                            check,
                            origin,
                            condition_changes: Vec::new(),
                        },
                    );
                } else {
                    self.reject(part, [&check.when, &check.message]);
                }
            }
            DeclarationKind::Sheet(title, lines) => {
                self.book.parts[part].sheets.push((title, lines, origin))
            }
            DeclarationKind::Summary(text) => {
                if let Some((first, _)) = self
                    .book
                    .summary
                    .replace((text, origin))
                    .filter(|(_, first)| first.rule == rule)
                {
                    let problem = error!(Duplicate, "there are two summaries")
                        .label(text.span, "and this one")
                        .label(first.span, "this one");
                    self.problems.push(problem.help("Keep one of them."));
                }
            }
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
            DeclarationKind::Broken(name) => self
                .book
                .broken
                .extend(name.iter().map(|name| (name.text.clone(), name))),
            _ => {}
        }
    }

    fn reject(&mut self, part: usize, formulas: impl IntoIterator<Item = &'a Expr>) {
        self.book
            .rejected
            .extend(formulas.into_iter().map(|formula| (part, formula)));
    }

    /// Finds where a name is already declared. Tables and parts share the vehicle's names.
    fn declared(&self, part: usize, name: &str) -> Option<Span> {
        let value = self.book.parts[part]
            .values
            .get(name)
            .map(|entry| &entry.value.name);
        let kind = || {
            self.book
                .tables
                .get(name)
                .map(|entry| &entry.table.name)
                .or_else(|| self.book.parts.get(name)?.name)
        };
        value
            .or_else(|| kind().filter(|_| part == VEHICLE))
            .map(|name| name.span)
    }

    fn is_new(&mut self, name: &Name, first: Option<Span>, help: &str) -> bool {
        let Some(first) = first else { return true };
        let problem = error!(Duplicate, "`{}` is declared twice", name.text);
        self.problems.push(
            problem
                .label(name.span, "again here")
                .label(first, "first here")
                .help(help),
        );
        false
    }

    /// Removes `target` if it is a check, and says whether it is one.
    fn remove_check(&mut self, target: &'a Expr, part: usize) -> bool {
        let found = ChangeTarget::read(target)
            .filter(|t| t.keys.is_empty() && t.parameters.is_none())
            .and_then(|t| match t.field {
                Some(field) => Some((self.book.parts.get_index_of(&t.root.text)?, field)),
                None => Some((part, t.root)),
            });
        let Some((part, name)) = found else {
            return false;
        };
        if self.book.parts[part]
            .checks
            .shift_remove(&name.text)
            .is_some()
        {
            self.removed.insert((part, name.text.clone()), target.span);
        }
        self.removed.contains_key(&(part, name.text.clone()))
    }

    fn edit(&mut self, declaration: &'a Declaration, part: usize, rule: RuleId) -> Option<()> {
        match &declaration.kind {
            DeclarationKind::AddRows(name, rows) => self
                .table(name)?
                .edits
                .push((rule, TableEdit::AddRows(rows))),
            DeclarationKind::AddColumns(name, rows) => self
                .table(name)?
                .edits
                .push((rule, TableEdit::AddColumns(rows))),
            DeclarationKind::Remove(target) if !self.remove_check(target, part) => {
                self.remove(target, part, rule)?
            }
            DeclarationKind::Change(change)
                if self
                    .change(change, declaration.doc.clone(), part, rule)
                    .is_none() =>
            {
                self.reject(part, change.when.iter().chain(&change.formula))
            }
            _ => {}
        }
        Some(())
    }

    fn remove(&mut self, formula: &'a Expr, part: usize, rule: RuleId) -> Option<()> {
        const HELP: &str = "`remove` takes a check, as in `remove overloaded`, or a row, as in `remove Frames[\"Cart\"]`.";
        match ChangeTarget::read(formula) {
            Some(ChangeTarget {
                root,
                keys,
                field: None,
                parameters: None,
            }) if !keys.is_empty() => {
                self.table(root)?.edits.push((
                    rule,
                    TableEdit::Remove {
                        keys,
                        span: formula.span,
                    },
                ));
            }
            Some(ChangeTarget {
                root,
                keys,
                field,
                parameters: None,
            }) if keys.is_empty() && !self.book.tables.contains_key(&root.text) => {
                let (part, name) = self.owner(root, field, part)?;
                let problem = no_target("check", name).help(HELP).suggest(
                    &name.text,
                    self.book.parts[part].checks.keys().map(|name| &**name),
                );
                self.report(name, problem);
            }
            _ => self.problems.push(
                error!(NoTarget, "this can't be removed")
                    .at(formula.span)
                    .help(HELP),
            ),
        }
        Some(())
    }

    fn change(
        &mut self,
        change: &'a ChangeSyntax,
        doc: Option<Arc<str>>,
        part: usize,
        rule: RuleId,
    ) -> Option<()> {
        let target = ChangeTarget::read(&change.target);
        let parameters = target.as_ref().and_then(|target| target.parameters);
        let step = |formula| ChangeStep {
            rule,
            target: change.target.span,
            doc: doc.clone(),
            formula,
            parameters: parameters.unwrap_or(&[]),
        };
        let in_table = target.as_ref().is_some_and(|t| {
            !t.keys.is_empty() || t.field.is_some() && self.book.tables.contains_key(&t.root.text)
        });
        match (target, &change.formula) {
            (
                Some(ChangeTarget {
                    root,
                    keys,
                    field,
                    parameters: None,
                }),
                Some(formula),
            ) if in_table && change.when.is_none() => {
                self.table(root)?.edits.push((
                    rule,
                    TableEdit::Change {
                        keys,
                        column: field,
                        step: step(formula),
                    },
                ));
            }
            (Some(ChangeTarget { root, field, .. }), _)
                if !in_table && (parameters.is_none() || change.when.is_none()) =>
            {
                let (index, name) = self.owner(root, field, part)?;
                let part = &mut self.book.parts[index];
                let entries = if parameters.is_some() {
                    &mut part.functions
                } else {
                    &mut part.values
                };
                if let Some(entry) = entries.get_mut(&name.text) {
                    entry.changes.extend(change.formula.as_ref().map(step));
                    entry
                        .condition_changes
                        .extend(change.when.as_ref().map(step));
                } else if let Some(entry) = part
                    .checks
                    .get_mut(&name.text)
                    .filter(|_| change.formula.is_none())
                {
                    entry
                        .condition_changes
                        .extend(change.when.as_ref().map(step));
                } else {
                    self.report(
                        name,
                        self.nothing_to_change(index, name, parameters.is_some()),
                    );
                    self.reject(index, change.when.iter().chain(&change.formula));
                }
            }
            _ => {
                const HELP: &str = "Write `change x = …`, `change x when …`, `change Part.x = …`, \
                                    `change f(a) = …` or `change Table[\"Row\"].column = …`.";
                let problem = error!(NoTarget, "this can't be changed in this way");
                self.problems
                    .push(problem.at(change.target.span).help(HELP));
                return None;
            }
        }
        Some(())
    }

    fn nothing_to_change(&self, index: usize, name: &Name, is_function: bool) -> Diagnostic {
        let (part, text) = (&self.book.parts[index], &name.text);
        let problem = no_target(if is_function { "function" } else { "value" }, name);
        if let Some(&span) = self.removed.get(&(index, text.clone())) {
            no_target("check", name)
                .label(span, "removed here")
                .help("Turn one of these two house rules off.")
        } else if part.checks.contains_key(text) {
            problem.help(format!(
                "It is a check. Change its condition with `change {text} when …`."
            ))
        } else if part.functions.contains_key(text) {
            problem.help(format!(
                "It is a function. Name its arguments, as in `change {text}(x) = …`."
            ))
        } else if self.book.tables.contains_key(text) {
            problem.help(format!(
                "It is a table. Name a cell, as in `change {text}[\"Row\"].column = …`."
            ))
        } else if let Some((owner, _)) = self
            .book
            .parts
            .iter()
            .skip(1)
            .find(|(_, part)| part.values.contains_key(text))
            .filter(|_| !is_function)
        {
            problem.help(format!("Did you mean `{owner}.{text}`?"))
        } else {
            let known = part
                .values
                .keys()
                .chain(part.functions.keys())
                .chain(part.checks.keys());
            problem
                .help("To declare something new, leave out `change`.")
                .suggest(text, known.map(|name| &**name))
        }
    }

    /// Finds the part that `root` or `root.field` is in, and its name there.
    fn owner(
        &mut self,
        root: &'a Name,
        field: Option<&'a Name>,
        part: usize,
    ) -> Option<(usize, &'a Name)> {
        match field {
            Some(field) if &*root.text == "vehicle" => Some((VEHICLE, field)),
            Some(field) => Some((self.part(root)?, field)),
            None => Some((part, root)),
        }
    }

    fn part(&mut self, name: &Name) -> Option<usize> {
        let found = self.book.parts.get_index_of(&name.text);
        if found.is_none() {
            let problem = no_target("part", name)
                .help("A part is named as in its declaration, `part NAME { … }`.");
            self.report(
                name,
                problem.suggest(&name.text, self.book.parts.keys().map(|name| &**name)),
            );
        }
        found
    }

    fn table(&mut self, name: &Name) -> Option<&mut TableEntry<'a>> {
        if !self.book.tables.contains_key(&name.text) {
            let problem = no_target("table", name)
                .help("A table is named as in its declaration, `table NAME`.");
            self.report(
                name,
                problem.suggest(&name.text, self.book.tables.keys().map(|name| &**name)),
            );
        }
        self.book.tables.get_mut(&name.text)
    }

    fn report(&mut self, name: &Name, problem: Diagnostic) {
        if !self.book.broken.contains_key(&name.text) {
            self.problems.push(problem);
        }
    }
}

fn no_target(what: &str, name: &Name) -> Diagnostic {
    error!(
        NoTarget,
        "this house rule works on a {what} called `{}`, and there is none", name.text
    )
    .at(name.span)
}
