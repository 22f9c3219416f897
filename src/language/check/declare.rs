//! Makes a definition for everything that is computed, before any formula is read.

use super::Checker;
use super::definition::{Body, PendingDefinition, Typing};
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{Check, DefId, Definition, Part, PartId, Role, SheetLine, Type};
use crate::language::house::{ChangeStep, CheckEntry, History, Origin, ValueEntry};
use crate::language::source::words::{counted, label};
use crate::language::source::{Span, limits};
use crate::language::syntax::tree::{self, Expr, ExprKind, Name, TypeKind};
use ecow::EcoString;
use itertools::Itertools;
use std::rc::Rc;

/// The keys of a vehicle's file that are not inputs.
pub const RESERVED_KEYS: [&str; 5] = ["title", "ruleset", "house_rules", "waive", "seed"];
/// These are keys too, but give way to a ruleset's own input of the same name.
pub const CAMPAIGN_KEYS: [&str; 2] = ["based_on", "without"];

impl<'a> Checker<'a> {
    pub fn declare_parts(&mut self) {
        let book = self.book;
        // A part that only one other holds is enclosed by it, as if it were declared inside.
        let mut holders: Vec<Vec<(usize, Span)>> = vec![Vec::new(); book.parts.len()];
        for (holder, values) in self.undeclared.iter().enumerate() {
            for ValueEntry { value, .. } in values.values() {
                if value.is_input
                    && let Some(ty) = &value.ty
                    && let TypeKind::Named(unit) = &ty.kind
                    && let Some(word) = unit.single_word()
                    && let Some(held) = book.parts.get_index_of(&word.text)
                    && held != holder
                {
                    holders[held].push((holder, ty.span));
                }
            }
        }
        for (index, (name, part)) in book.parts.iter().enumerate() {
            let sole = holders[index].iter().map(|held| held.0).all_equal_value();
            let enclosing = match part.inside {
                0 => sole.unwrap_or(0),
                inside => inside,
            };
            self.graph.parts.push(Part {
                name: name.clone(),
                span: part.name.map_or_else(Span::default, |name| name.span),
                doc: part.origin.doc.clone(),
                enclosing: (index > 0).then_some(PartId(enclosing as u32)),
                ..Part::default()
            });
        }
        for (index, holders) in holders.iter().enumerate().skip(1) {
            self.check_enclosure(PartId(index as u32), holders);
        }
    }

    fn check_enclosure(&mut self, part: PartId, holders: &[(usize, Span)]) {
        let (name, span) = (self.graph[part].name.clone(), self.graph[part].span);
        if self.graph.outward(part).nth(limits::NESTING + 1).is_some() {
            self.graph[part].enclosing = Some(PartId::VEHICLE);
            let message = format!(
                "`{name}` is held more than {} levels deep, or only by parts that it holds",
                limits::NESTING
            );
            let help =
                "Let the vehicle hold it, with an input such as `input parts: list of Part`.";
            self.error(Code::Limit, span, message, help);
        }
        let Some(outer) = self.graph[part].enclosing else {
            return;
        };
        for &(holder, at) in holders {
            let around = self.graph.outward(PartId(holder as u32));
            if !around.take(limits::NESTING + 2).contains(&outer) {
                self.problems.push(self.outside_its_part(part, at));
            }
        }
    }

    pub fn outside_its_part(&self, part: PartId, span: Span) -> Diagnostic {
        let name = &self.graph[part].name;
        let outer = &self.graph[self.graph[part].enclosing.unwrap_or_default()].name;
        let help = format!("Its formulas can read the values of its `{outer}`, so it needs one.");
        error!(Misplaced, "a `{name}` can only be inside a `{outer}`")
            .label(span, format!("this is outside any `{outer}`"))
            .help(help)
    }

    pub fn add_definition(
        &mut self,
        mut definition: Definition,
        pending: PendingDefinition<'a>,
    ) -> DefId {
        let part = &mut self.graph[definition.owner];
        definition.slot = part.slots;
        part.slots += 1;
        self.has_type.push(matches!(pending.typing, Typing::Known));
        self.pending.push(pending);
        self.graph.definitions.push(definition);
        DefId(self.graph.definitions.len() as u32 - 1)
    }

    pub fn declare_values(&mut self) {
        for (index, entry) in self.book.parts.values().enumerate() {
            let part = PartId(index as u32);
            let values = std::mem::take(&mut self.undeclared[index]);
            self.graph[part].values.reserve_exact(values.len());
            for (name, value) in values {
                let def = self.declare_value(part, &value);
                self.graph[part].values.insert(name, def);
            }
            for (name, function) in &entry.functions {
                let def = self.declare_value(part, function);
                self.graph[part].functions.insert(name.clone(), def);
            }
            for check in entry.checks.values() {
                self.declare_check(part, check);
            }
            for (title, lines, origin) in &entry.sheets {
                let declare = |line| self.declare_sheet_line(part, line, origin);
                let lines = lines.iter().map(declare).collect_vec();
                let sheet = &mut self.graph[part].sheet;
                sheet.entry(title.text.clone()).or_default().extend(lines);
            }
            // With no section at all, every value would be shown.
            if entry.has_own_sheet && entry.sheets.is_empty() {
                self.graph[part].sheet.entry(EcoString::new()).or_default();
            }
        }
        if let Some((text, origin)) = &self.book.summary {
            let summary = self.declare_text(PartId::VEHICLE, "summary".into(), text, origin);
            self.graph.summary = Some(summary);
        }
    }

    pub fn declare_questions(&mut self, questions: &[&'a Expr], may_roll: bool) {
        for question in questions {
            let def = self.declare_helper(PartId::VEHICLE, "".into(), question, &Origin::default());
            self.pending_mut(def).may_roll = may_roll;
            self.graph.questions.push(def);
        }
    }

    fn declare_check(&mut self, part: PartId, entry: &CheckEntry<'a>) {
        let (check, origin, changes) = (entry.check, &entry.origin, &entry.condition_changes);
        let name = &check.name;
        let condition = self.declare_condition(part, name, origin, Some(&check.when), changes);
        let message = self.declare_text(part, name.text.clone(), &check.message, origin);
        self.graph[part].checks.push(Check {
            kind: check.kind,
            name: name.text.clone(),
            span: name.span,
            condition,
            message,
        });
    }

    fn declare_value(&mut self, part: PartId, entry: &ValueEntry<'a>) -> DefId {
        let (value, name, origin) = (entry.value, &entry.value.name, &entry.origin);
        self.check_signature(part, value);
        let role = if value.is_input {
            Role::Input
        } else if value.parameters.is_some() {
            Role::Function
        } else {
            Role::Formula
        };
        let mut parameters = Vec::new();
        for (name, ty) in value.parameters.iter().flatten() {
            let ty = ty.as_ref().map_or(Type::NUMBER, |ty| self.fixed_type(ty));
            parameters.push((name.clone(), ty));
        }
        let (when, changes) = (value.when.as_ref(), &entry.changes().to_condition);
        let when = (when.is_some() || !changes.is_empty())
            .then(|| self.declare_condition(part, name, origin, when, changes));
        let mut definition = Definition {
            when,
            role,
            ..named(part, name, origin)
        };
        if !parameters.is_empty() {
            definition.details_mut().parameters = parameters;
        }
        let history = self.history(&entry.changes().to_formula, format_args!("`{}`", name.text));
        let written = value.formula.as_ref();
        let replacement = history.replacement.as_ref().map(|step| step.formula);
        let typing = match &value.ty {
            Some(ty) => Typing::Declared(ty),
            // The lack of a type is reported already, and looking for one would only find the loop.
            None if value.start.is_some() => Typing::Known,
            None => Typing::Inferred([written, replacement]),
        };
        let pending = PendingDefinition {
            typing,
            bounds: &value.bounds,
            lone: value.is_input,
            may_roll: value.is_input,
            ..PendingDefinition::default()
        };
        let def = self.add_definition(definition, pending);
        let to_formula = &entry.changes().to_formula;
        if !(self.book.item_edits.is_empty() || to_formula.is_empty()) {
            self.changes_to_every_item.insert(def, to_formula.clone());
        }
        let original = written.map(|formula| (Body::Formula(formula), formula.span, origin.rule));

        // A roll and a loop's pass are evaluated apart from the value that they serve.
        let additions = history.additions.iter().map(|step| step.formula);
        let mut live = replacement.or(written).into_iter().chain(additions);
        let rolls = value.is_input && live.any(Expr::rolls);
        if !rolls && value.start.is_none() {
            self.write_steps(def, original, history);
            return def;
        }
        let last = self.add_step(def);
        self.graph[last].rolls = rolls;
        self.write_steps(last, original, history);
        self.pending_mut(def).body = match &value.start {
            None => Body::Rolled(last),
            Some(formula) => {
                let start = self.add_step(def);
                let pending = self.pending_mut(start);
                (pending.body, pending.lone) = (Body::Formula(formula), true);
                Body::Settled { start, pass: last }
            }
        };
        def
    }

    fn check_signature(&mut self, part: PartId, value: &tree::ValueSyntax) {
        let (name, span) = (&*value.name.text, value.name.span);
        if value.is_input && value.ty.is_none() && value.formula.is_none() {
            let message = format!("the input `{name}` does not say what it holds");
            let help = format!("Give it a type, as in `input {name}: whole`.");
            self.error(Code::WrongType, span, message, &help);
        }
        if value.is_input && part == PartId::VEHICLE && RESERVED_KEYS.contains(&name) {
            let message = format!("`{name}` already means something in every vehicle's file");
            let help = "Give this input another name.";
            self.error(Code::Duplicate, span, message, help);
        }
        if value.start.is_some() && value.ty.is_none() {
            let message = format!("`{name}` is on a loop, so it needs a type");
            let help = format!("Write it as in `{name}: lb starting at 0 = …`.");
            self.error(Code::WrongType, span, message, &help);
        }
        let mut seen = rustc_hash::FxHashSet::default();
        for (again, _) in value.parameters.iter().flatten() {
            if !seen.insert(&again.text) {
                let message = format!("`{name}` has two arguments called `{}`", again.text);
                self.error(Code::Duplicate, again.span, message, "Rename one of them.");
            }
        }
    }

    pub fn pending_mut(&mut self, def: DefId) -> &mut PendingDefinition<'a> {
        &mut self.pending[def.index()]
    }

    /// Adds a definition for one stage in working out `def`, of the same type.
    fn add_step(&mut self, def: DefId) -> DefId {
        let pending = &self.pending[def.index()];
        let typing = match &pending.typing {
            Typing::Inferred(_) => Typing::Like(def),
            other => other.clone(),
        };
        let pending = PendingDefinition {
            typing,
            lone: pending.lone,
            may_roll: pending.may_roll,
            ..PendingDefinition::default()
        };
        let step = Definition {
            role: Role::Step,
            when: None,
            ..self.graph[def].clone()
        };
        self.add_definition(step, pending)
    }

    /// Gives `def` its formula as the house rules leave it. Each earlier stage becomes a step.
    pub fn write_steps(
        &mut self,
        def: DefId,
        original: Option<(Body<'a>, Span, Option<usize>)>,
        history: History<'a>,
    ) {
        let mut replaced = Vec::new();
        let mut stages = Vec::new();
        match original {
            Some((_, span, rule)) if history.replacement.is_some() => replaced.push((span, rule)),
            Some((body, ..)) => stages.push((body, None)),
            None => {}
        }
        for step in history.overruled {
            replaced.push((step.formula.span, Some(step.rule)));
        }
        for step in history.replacement.into_iter().chain(history.additions) {
            stages.push((Body::Formula(step.formula), Some(step)));
        }
        let mut steps: Vec<DefId> = stages.iter().skip(1).map(|_| self.add_step(def)).collect();
        steps.push(def);
        let mut previous = None;
        for (step, (body, change)) in steps.into_iter().zip(stages) {
            self.pending_mut(step).body = body;
            let before = previous.replace(step);
            // The original formula is written by whoever declared it.
            let Some(change) = change else { continue };
            self.rename_parameters(step, &change);
            let details = self.graph[step].details_mut();
            (details.previous, details.written_by) = (before, Some(change.rule));
            details.replaced = std::mem::take(&mut replaced);
            details.change_doc = change.doc;
        }
    }

    fn rename_parameters(&mut self, def: DefId, change: &ChangeStep) {
        let function = &mut self.graph[def];
        let count = function.parameters.len();
        let names: Option<Vec<&Name>> = change.parameters.iter().map(Expr::as_name).collect();
        let Some(names) = names.filter(|names| names.len() == count) else {
            let message = format!("`{}` takes {}", function.name, counted(count, "argument"));
            let help = format!("Write `change {} = …`.", usage(function));
            return self.error(Code::Arguments, change.target, message, &help);
        };
        for (parameter, name) in function.details_mut().parameters.iter_mut().zip(names) {
            parameter.0 = name.clone();
        }
    }

    fn declare_condition(
        &mut self,
        part: PartId,
        name: &Name,
        origin: &Origin,
        when: Option<&'a Expr>,
        changes: &[ChangeStep<'a>],
    ) -> DefId {
        let history = self.history(changes, format_args!("the condition of `{}`", name.text));
        let condition = Definition {
            role: Role::Condition,
            ty: Type::YesNo,
            ..named(part, name, origin)
        };
        let def = self.add_definition(condition, PendingDefinition::default());
        let (span, kind) = (name.span, ExprKind::YesNo(true));
        let original = match when {
            Some(when) => Some((Body::Formula(when), when.span)),
            None if history.replacement.is_none() => {
                Some((Body::Parsed(Rc::new(Expr { span, kind })), span))
            }
            None => None,
        };
        let original = original.map(|(body, span)| (body, span, origin.rule));
        self.write_steps(def, original, history);
        def
    }

    fn declare_helper(
        &mut self,
        part: PartId,
        text: EcoString,
        formula: &'a Expr,
        origin: &Origin,
    ) -> DefId {
        let span = formula.span;
        let (doc, rule) = (None, origin.rule);
        let helper = named(part, &Name { text, span }, &Origin { doc, rule });
        let pending = PendingDefinition {
            typing: Typing::Inferred([Some(formula), None]),
            body: Body::Formula(formula),
            ..PendingDefinition::default()
        };
        self.add_definition(helper, pending)
    }

    fn declare_text(
        &mut self,
        part: PartId,
        name: EcoString,
        formula: &'a Expr,
        origin: &Origin,
    ) -> DefId {
        let def = self.declare_helper(part, name, formula, origin);
        self.pending_mut(def).typing = Typing::Known;
        (self.graph[def].ty, self.has_type[def.index()]) = (Type::Text, true);
        def
    }

    fn declare_sheet_line(
        &mut self,
        part: PartId,
        line: &'a tree::SheetLineSyntax,
        origin: &Origin,
    ) -> SheetLine {
        let value = self.declare_helper(part, line.written.clone(), &line.formula, origin);
        self.graph[value].role = Role::Line;
        let limit = line.limit.as_ref().map(|limit| {
            let def = self.declare_helper(part, line.written.clone(), limit, origin);
            self.graph[def].role = Role::Line;
            let pending = self.pending_mut(def);
            (pending.typing, pending.lone, pending.is_limit) = (Typing::Like(value), true, true);
            def
        });
        let computes = |kind: &ExprKind| !matches!(kind, ExprKind::Name(_) | ExprKind::Field(..));
        let label = match &line.label {
            Some(label) => label.text.to_string(),
            None if line.formula.any(&computes) => line.written.to_string(),
            None => label(&line.written.replace(".", " ")),
        };
        SheetLine {
            label,
            value,
            limit,
        }
    }
}

/// Spells a call of a function, such as `drag(area, speed)`.
pub fn usage(function: &Definition) -> String {
    let mut names = function.parameters.iter().map(|(name, _)| &name.text);
    format!("{}({})", function.name, names.join(", "))
}

pub fn named(owner: PartId, name: &Name, origin: &Origin) -> Definition {
    let mut definition = Definition {
        name: name.text.clone(),
        span: name.span,
        owner,
        ..Definition::default()
    };
    if origin.doc.is_some() || origin.rule.is_some() {
        let details = definition.details_mut();
        details.doc = origin.doc.clone();
        (details.declared_by, details.written_by) = (origin.rule, origin.rule);
    }
    definition
}
