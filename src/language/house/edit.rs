//! Files each house rule's changes with their targets.

use super::apply::{RulebookBuilder, VEHICLE};
use super::{ChangeStep, ItemEdit, RuleId, TableEdit};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::words::{fold, quoted};
use crate::language::syntax::tree::{
    ChangeSyntax, Declaration, DeclarationKind, Expr, ExprKind, Name,
};
use ecow::EcoString;
use itertools::Itertools;
use std::sync::Arc;

/// What `change` or `remove` names, as `root[keys].field(parameters)`.
pub struct ChangeTarget<'a> {
    pub root: &'a Name,
    pub keys: Vec<&'a Expr>,
    pub field: Option<&'a Name>,
    pub parameters: Option<&'a [Expr]>,
}

impl<'a> ChangeTarget<'a> {
    pub fn named(root: &'a Name) -> ChangeTarget<'a> {
        ChangeTarget {
            root,
            keys: Vec::new(),
            field: None,
            parameters: None,
        }
    }

    pub fn read(formula: &'a Expr) -> Option<ChangeTarget<'a>> {
        let mut target = match &formula.kind {
            ExprKind::Name(root) => return Some(ChangeTarget::named(root)),
            ExprKind::Index(of, _) | ExprKind::Field(of, _) | ExprKind::Call(of, _) => {
                ChangeTarget::read(of).filter(|of| of.parameters.is_none())?
            }
            _ => return None,
        };
        match (&formula.kind, target.field) {
            (ExprKind::Index(_, keys), None) => target.keys.extend(keys),
            (ExprKind::Field(_, field), None) => target.field = Some(field),
            (ExprKind::Call(_, parameters), _) => target.parameters = Some(parameters),
            _ => return None,
        }
        Some(target)
    }
}

impl<'a> RulebookBuilder<'a, '_> {
    /// Removes `target` if it is a check, and says whether it is one.
    pub fn remove_check(&mut self, target: &'a Expr, part: usize, rule: RuleId) -> bool {
        let found = ChangeTarget::read(target)
            .filter(|t| t.keys.is_empty() && t.parameters.is_none())
            .and_then(|t| match t.field {
                Some(field) => Some((self.book.parts.get_index_of(&t.root.text)?, field)),
                None => Some((part, t.root)),
            });
        let Some((part, name)) = found else {
            return false;
        };
        let checks = &mut self.book.parts[part].checks;
        if checks.shift_remove(&name.text).is_some() {
            self.removed
                .insert((part, name.text.clone()), (target.span, rule));
        }
        self.removed.contains_key(&(part, name.text.clone()))
    }

    /// Takes off the sheet what the book and earlier rules have put under this title.
    pub fn remove_sheet(&mut self, title: &'a Name, part: usize) {
        let sheets = &mut self.book.parts[part].sheets;
        let (count, wanted) = (sheets.len(), fold(&title.text));
        sheets.retain(|(own, ..)| fold(&own.text) != wanted);
        // Two rules may agree in removing a section.
        let is_new = self.removed_sheets.insert((part, wanted));
        if sheets.len() == count && is_new {
            let what = format!("section of the sheet called {}", quoted(&title.text));
            let problem = error!(
                NoTarget,
                "this house rule removes a {what}, and there is none"
            );
            let known = sheets.iter().map(|(own, ..)| &*own.text).unique();
            let problem = problem.at(title.span);
            self.problems.push(match count {
                0 => problem.help("These rules have no `sheet`, so every value is shown."),
                _ => problem.offer(&title.text, known),
            });
        }
        self.book.parts[part].has_own_sheet |= count > 0;
    }

    pub fn edit(&mut self, declaration: &'a Declaration, part: usize, rule: RuleId) {
        match &declaration.kind {
            DeclarationKind::AddRows(name, rows) => {
                self.edit_table(name, rule, TableEdit::AddRows(rows))
            }
            DeclarationKind::AddColumns(name, rows) => {
                self.edit_table(name, rule, TableEdit::AddColumns(rows))
            }
            DeclarationKind::Remove(target) if !self.remove_check(target, part, rule) => {
                self.remove(target, part, rule)
            }
            DeclarationKind::Change(change)
                if self.change(change, &declaration.doc, part, rule).is_none() =>
            {
                self.reject(part, change.when.iter().chain(&change.formula))
            }
            _ => {}
        }
    }

    fn remove(&mut self, formula: &'a Expr, part: usize, rule: RuleId) {
        const HELP: &str = "`remove` takes a check, as in `remove overloaded`, \
                            or a row, as in `remove Frames[\"Cart\"]`.";
        let span = formula.span;
        match ChangeTarget::read(formula).filter(|target| target.parameters.is_none()) {
            Some(target) if !target.keys.is_empty() && target.field.is_none() => {
                let keys = target.keys;
                self.edit_table(target.root, rule, TableEdit::Remove { keys, span });
            }
            Some(target) if target.keys.is_empty() && !self.is_table(target.root) => {
                if let Some((part, name)) = self.owner(&target, part) {
                    let known = self.book.parts[part].checks.keys();
                    self.report(name, unknown_target("check", name, HELP, known));
                }
            }
            _ => {
                let problem = error!(NoTarget, "this can't be removed");
                self.problems.push(problem.at(span).help(HELP));
            }
        }
    }

    fn is_table(&self, name: &Name) -> bool {
        self.book.tables.contains_key(&name.text)
    }

    /// Files a change with its target, or gives `None` if no part or table is found for it.
    fn change(
        &mut self,
        change: &'a ChangeSyntax,
        doc: &Option<Arc<str>>,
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
        let in_table = |target: &ChangeTarget| {
            !target.keys.is_empty() || target.field.is_some() && self.is_table(target.root)
        };
        match (target, &change.formula) {
            (Some(target), Some(formula))
                if let [key] = target.keys[..]
                    && self.book.parts[part].values.contains_key(&target.root.text)
                    && !self.is_table(target.root)
                    && parameters.is_none()
                    && change.when.is_none() =>
            {
                self.book.item_edits.push(ItemEdit {
                    part,
                    list: target.root,
                    key,
                    field: target.field,
                    step: step(formula),
                });
            }
            (Some(target), Some(formula))
                if in_table(&target) && parameters.is_none() && change.when.is_none() =>
            {
                let (keys, column, step) = (target.keys, target.field, step(formula));
                self.edit_table(target.root, rule, TableEdit::Change { keys, column, step });
                return self.is_table(target.root).then_some(());
            }
            (Some(target), _)
                if !in_table(&target) && (parameters.is_none() || change.when.is_none()) =>
            {
                let (index, name) = self.owner(&target, part)?;
                let (rules, remover) = (
                    &self.book.rules,
                    self.removed.get(&(index, name.text.clone())),
                );
                // A later layer removes the check as this one leaves it.
                let is_gone = remover.is_some_and(|&(_, by)| rules.layer(by) > rules.layer(rule));
                let (part, when) = (&mut self.book.parts[index], change.when.as_ref().map(step));
                if let Some(entry) = part.entries(parameters.is_some()).get_mut(&name.text) {
                    let changes = entry.changes.get_or_insert_default();
                    changes.to_formula.extend(change.formula.as_ref().map(step));
                    changes.to_condition.extend(when);
                } else if is_gone && change.formula.is_none() {
                    self.reject(index, &change.when);
                } else if change.formula.is_none()
                    && let Some(entry) = part.checks.get_mut(&name.text)
                {
                    entry.condition_changes.extend(when);
                } else {
                    let problem = self.nothing_to_change(index, name, parameters.is_some());
                    self.report(name, problem);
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
        let what = if is_function { "function" } else { "value" };
        let (problem, mut parts) = (no_target(what, name), self.book.parts.iter().skip(1));
        if let Some(&(span, _)) = self.removed.get(&(index, text.clone())) {
            no_target("check", name)
                .label(span, "removed here")
                .help("Turn one of these two house rules off.")
        } else if part.checks.contains_key(text) {
            problem.help(format!(
                "It is a check. Change its condition with `change {text} when …`."
            ))
        } else if let Some(function) = part.functions.get(text) {
            problem.help(format!(
                "It is a function. Name its arguments, as in `change {} = …`.",
                function.value.as_target()
            ))
        } else if self.book.tables.contains_key(text) {
            problem.help(format!(
                "It is a table. Name a cell, as in `change {text}[\"Row\"].column = …`."
            ))
        } else if !is_function
            && let Some((owner, _)) = parts.find(|(_, part)| part.values.contains_key(text))
        {
            problem.help(format!("Did you mean `{owner}.{text}`?"))
        } else {
            let known = part.values.keys().chain(part.functions.keys());
            let help = "To declare something new, leave out `change`.";
            unknown_target(what, name, help, known.chain(part.checks.keys()))
        }
    }

    /// Finds the part that `root` or `root.field` is in, and its name there.
    fn owner(&mut self, target: &ChangeTarget<'a>, part: usize) -> Option<(usize, &'a Name)> {
        match target.field {
            Some(field) if &*target.root.text == "vehicle" => Some((VEHICLE, field)),
            Some(field) => Some((self.part(target.root)?, field)),
            None => Some((part, target.root)),
        }
    }

    pub fn part(&mut self, name: &Name) -> Option<usize> {
        let found = self.book.parts.get_index_of(&name.text);
        if found.is_none() {
            let help = "A part is named as in its declaration, `part NAME { … }`.";
            let problem = unknown_target("part", name, help, self.book.parts.keys());
            self.report(name, problem);
        }
        found
    }

    fn edit_table(&mut self, name: &Name, rule: RuleId, edit: TableEdit<'a>) {
        if let Some(table) = self.book.tables.get_mut(&name.text) {
            return table.edits.push((rule, edit));
        }
        let help = "A table is named as in its declaration, `table NAME`.";
        let problem = unknown_target("table", name, help, self.book.tables.keys());
        self.report(name, problem);
    }

    fn report(&mut self, name: &Name, problem: Diagnostic) {
        if !self.book.is_broken(&name.text) {
            self.problems.push(problem);
        }
    }
}

fn no_target(what: &str, name: &Name) -> Diagnostic {
    let target = format!("{what} called `{}`", name.text);
    let message = format!("this house rule works on a {target}, and there is none");
    error!(NoTarget, "{message}").at(name.span)
}

/// Says that there is no such target, and offers the nearest of those that are `known`.
fn unknown_target<'k>(
    what: &str,
    name: &Name,
    help: &str,
    known: impl Iterator<Item = &'k EcoString>,
) -> Diagnostic {
    let problem = no_target(what, name).help(help);
    problem.suggest(&name.text, known.map(|name| &**name))
}
