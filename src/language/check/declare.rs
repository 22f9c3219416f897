//! Makes a definition for everything that is computed, before any formula is read.

use super::Checker;
use super::definition::{Body, PendingDefinition, Typing};
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{Check, DefId, Definition, Part, PartId, Role, SheetLine, Type};
use crate::language::house::{ChangeStep, History, Origin, ValueEntry};
use crate::language::source::words::{counted, label};
use crate::language::source::{Span, limits};
use crate::language::syntax::tree::{self, Expr, ExprKind, Name, TypeKind};
use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

/// The keys of a vehicle's file that are not inputs.
pub const RESERVED_KEYS: [&str; 5] = ["title", "ruleset", "house_rules", "waive", "seed"];

impl<'a> Checker<'a> {
    pub fn declare_parts(&mut self) {
        let book = self.book;
        // A part that only one other holds is enclosed by it, as if it were declared inside.
        let mut holders: Vec<Vec<(usize, Span)>> = vec![Vec::new(); book.parts.len()];
        for (holder, part) in book.parts.values().enumerate() {
            for ty in part
                .values
                .values()
                .filter(|entry| entry.value.is_input)
                .filter_map(|entry| entry.value.ty.as_ref())
            {
                if let TypeKind::Named(word) = &ty.kind
                    && let Some(held) = word
                        .single_word()
                        .and_then(|word| book.parts.get_index_of(&word.text))
                        .filter(|&held| held != holder)
                {
                    holders[held].push((holder, ty.span));
                }
            }
        }
        for (index, (name, part)) in book.parts.iter().enumerate() {
            let sole = holders[index]
                .first()
                .map(|first| first.0)
                .filter(|&first| holders[index].iter().all(|other| other.0 == first));
            let enclosing = if part.inside > 0 {
                part.inside
            } else {
                sole.unwrap_or(0)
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
            if !self
                .graph
                .outward(PartId(holder as u32))
                .take(limits::NESTING + 2)
                .any(|part| part == outer)
            {
                self.problems.push(self.outside_its_part(part, at));
            }
        }
    }

    pub fn outside_its_part(&self, part: PartId, span: Span) -> Diagnostic {
        let outer = &self.graph[self.graph[part].enclosing.unwrap_or_default()].name;
        error!(
            Misplaced,
            "a `{}` can only be inside a `{outer}`", self.graph[part].name
        )
        .label(span, format!("this is outside any `{outer}`"))
        .help(format!(
            "Its formulas can read the values of its `{outer}`, so it needs one."
        ))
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
        self.pending.push(Rc::new(pending));
        self.graph.definitions.push(definition);
        DefId(self.graph.definitions.len() as u32 - 1)
    }

    pub fn declare_values(&mut self, questions: &[&'a Expr]) {
        for (index, entry) in self.book.parts.values().enumerate() {
            let part = PartId(index as u32);
            for (name, value) in &entry.values {
                let def = self.declare_value(part, value);
                self.graph[part].values.insert(name.clone(), def);
            }
            for (name, function) in &entry.functions {
                let def = self.declare_value(part, function);
                self.graph[part].functions.insert(name.clone(), def);
            }
            for entry in entry.checks.values() {
                let tree::CheckSyntax {
                    kind,
                    name,
                    when,
                    message,
                } = entry.check;
                let condition = self.declare_condition(
                    part,
                    name,
                    &entry.origin,
                    Some(when),
                    &entry.condition_changes,
                );
                let message = self.declare_helper(
                    part,
                    name.text.clone(),
                    message,
                    Some(Type::Text),
                    &entry.origin,
                );
                self.graph[part]
                    .checks
                    .extend(condition.map(|condition| Check {
                        kind: *kind,
                        name: name.text.clone(),
                        span: name.span,
                        condition,
                        message,
                    }));
            }
            for (title, lines, origin) in &entry.sheets {
                let lines: Vec<SheetLine> = lines
                    .iter()
                    .map(|line| self.declare_sheet_line(part, line, origin))
                    .collect();
                self.graph[part]
                    .sheet
                    .entry(title.text.clone())
                    .or_default()
                    .extend(lines);
            }
        }
        self.graph.summary = self.book.summary.as_ref().map(|(text, origin)| {
            self.declare_helper(
                PartId::VEHICLE,
                "summary".into(),
                text,
                Some(Type::Text),
                origin,
            )
        });
        self.graph.questions = questions
            .iter()
            .map(|question| {
                self.declare_helper(
                    PartId::VEHICLE,
                    "".into(),
                    question,
                    None,
                    &Origin::default(),
                )
            })
            .collect();
    }

    fn declare_value(&mut self, part: PartId, entry: &ValueEntry<'a>) -> DefId {
        let ValueEntry {
            value,
            origin,
            changes,
            condition_changes,
        } = entry;
        let name = &value.name;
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
            parameters.push((
                name.clone(),
                ty.as_ref().map_or(Type::NUMBER, |ty| self.fixed_type(ty)),
            ));
        }
        let definition = Definition {
            when: self.declare_condition(
                part,
                name,
                origin,
                value.when.as_ref(),
                condition_changes,
            ),
            role,
            parameters,
            ..named(part, name, origin)
        };
        let history = History::of(
            changes,
            &format!("`{}`", name.text),
            &self.book.rules,
            &mut self.problems,
        );
        let typing = match &value.ty {
            Some(ty) => Typing::Declared(ty),
            // The lack of a type is reported already, and looking for one would only find the loop.
            None if value.start.is_some() => Typing::Known,
            None => Typing::Inferred(
                value
                    .formula
                    .iter()
                    .chain(history.replacement.as_ref().map(|step| step.formula))
                    .collect(),
            ),
        };
        let pending = PendingDefinition {
            typing,
            bounds: &value.bounds,
            lone: value.is_input,
            may_roll: value.is_input,
            ..PendingDefinition::default()
        };
        let def = self.add_definition(definition, pending);
        let original = value
            .formula
            .as_ref()
            .map(|formula| (Cow::Borrowed(formula), origin.rule));

        // A roll and a loop's pass are evaluated apart from the value that they serve.
        let live = history
            .replacement
            .as_ref()
            .map(|step| step.formula)
            .or(value.formula.as_ref());
        let rolls = value.is_input
            && live
                .into_iter()
                .chain(history.additions.iter().map(|step| step.formula))
                .any(Expr::rolls);
        if !rolls && value.start.is_none() {
            self.write_steps(def, original, history);
            return def;
        }
        let last = self.add_step(def);
        self.graph[last].rolls = rolls;
        self.write_steps(last, original, history);
        let body = match &value.start {
            None => Body::Rolled(last),
            Some(formula) => {
                let start = self.add_step(def);
                self.edit_pending(start, |pending| {
                    (pending.body, pending.lone) = (Body::Formula(Cow::Borrowed(formula)), true)
                });
                Body::Settled { start, pass: last }
            }
        };
        self.edit_pending(def, |pending| pending.body = body);
        def
    }

    fn check_signature(&mut self, part: PartId, value: &tree::ValueSyntax) {
        let name = &value.name;
        if value.is_input && value.ty.is_none() && value.formula.is_none() {
            let message = format!("the input `{}` does not say what it holds", name.text);
            let help = format!("Give it a type, as in `input {}: whole`.", name.text);
            self.error(Code::WrongType, name.span, message, help);
        }
        if value.is_input && part == PartId::VEHICLE && RESERVED_KEYS.contains(&&*name.text) {
            let message = format!(
                "`{}` already means something in every vehicle's file",
                name.text
            );
            self.error(
                Code::Duplicate,
                name.span,
                message,
                "Give this input another name.",
            );
        }
        if value.start.is_some() && value.ty.is_none() {
            let message = format!("`{}` is on a loop, so it needs a type", name.text);
            let help = format!("Write it as in `{}: lb starting at 0 = …`.", name.text);
            self.error(Code::WrongType, name.span, message, help);
        }
        let mut seen = rustc_hash::FxHashSet::default();
        for (again, _) in value
            .parameters
            .iter()
            .flatten()
            .filter(|(name, _)| !seen.insert(&name.text))
        {
            let message = format!("`{}` has two arguments called `{}`", name.text, again.text);
            self.error(Code::Duplicate, again.span, message, "Rename one of them.");
        }
    }

    pub fn edit_pending(&mut self, def: DefId, edit: impl FnOnce(&mut PendingDefinition<'a>)) {
        edit(Rc::make_mut(&mut self.pending[def.index()]));
    }

    /// Adds a definition for one stage in working out `def`, of the same type.
    fn add_step(&mut self, def: DefId) -> DefId {
        let pending = &self.pending[def.index()];
        let typing = if matches!(pending.typing, Typing::Inferred(_)) {
            Typing::Like(def)
        } else {
            pending.typing.clone()
        };
        let pending = PendingDefinition {
            typing,
            lone: pending.lone,
            may_roll: pending.may_roll,
            ..PendingDefinition::default()
        };
        self.add_definition(
            Definition {
                role: Role::Step,
                when: None,
                ..self.graph[def].clone()
            },
            pending,
        )
    }

    /// Gives `def` its formula as the house rules leave it. Each earlier stage becomes a step of its own.
    pub fn write_steps(
        &mut self,
        def: DefId,
        original: Option<(Cow<'a, Expr>, Option<usize>)>,
        history: History<'a>,
    ) {
        let History {
            overruled,
            replacement,
            additions,
        } = history;
        let mut replaced = Vec::new();
        let mut stages = Vec::new();
        match original {
            Some((formula, rule)) if replacement.is_some() => replaced.push((formula.span, rule)),
            Some((formula, rule)) => stages.push((formula, rule, None)),
            None => {}
        }
        replaced.extend(
            overruled
                .iter()
                .map(|step| (step.formula.span, Some(step.rule))),
        );
        stages.extend(
            replacement
                .into_iter()
                .chain(additions)
                .map(|step| (Cow::Borrowed(step.formula), Some(step.rule), Some(step))),
        );
        let mut steps: Vec<DefId> = stages.iter().skip(1).map(|_| self.add_step(def)).collect();
        steps.push(def);
        let mut previous = None;
        for (step, (formula, rule, change)) in steps.into_iter().zip(stages) {
            if let Some(change) = &change {
                self.rename_parameters(step, change);
            }
            let definition = &mut self.graph[step];
            (
                definition.previous,
                definition.written_by,
                definition.replaced,
            ) = (previous, rule, std::mem::take(&mut replaced));
            definition.change_doc = change.and_then(|change| change.doc);
            self.edit_pending(step, |pending| pending.body = Body::Formula(formula));
            previous = Some(step);
        }
    }

    fn rename_parameters(&mut self, def: DefId, change: &ChangeStep) {
        let function = &mut self.graph[def];
        let names: Option<Vec<&Name>> = change.parameters.iter().map(Expr::as_name).collect();
        match names.filter(|names| names.len() == function.parameters.len()) {
            Some(names) => function
                .parameters
                .iter_mut()
                .zip(names)
                .for_each(|(parameter, name)| parameter.0 = name.clone()),
            None => {
                let names: Vec<&str> = function
                    .parameters
                    .iter()
                    .map(|(name, _)| &*name.text)
                    .collect();
                let message = format!(
                    "`{}` takes {}",
                    function.name,
                    counted(names.len(), "argument")
                );
                let help = format!(
                    "Write `change {}({}) = …`.",
                    function.name,
                    names.join(", ")
                );
                self.error(Code::Arguments, change.target, message, help);
            }
        }
    }

    fn declare_condition(
        &mut self,
        part: PartId,
        name: &Name,
        origin: &Origin,
        when: Option<&'a Expr>,
        changes: &[ChangeStep<'a>],
    ) -> Option<DefId> {
        if when.is_none() && changes.is_empty() {
            return None;
        }
        let history = History::of(
            changes,
            &format!("the condition of `{}`", name.text),
            &self.book.rules,
            &mut self.problems,
        );
        let def = self.add_definition(
            Definition {
                role: Role::Condition,
                ty: Type::YesNo,
                ..named(part, name, origin)
            },
            PendingDefinition::default(),
        );
        let always = || {
            Cow::Owned(Expr {
                span: name.span,
                kind: ExprKind::YesNo(true),
            })
        };
        let original = when
            .map(Cow::Borrowed)
            .or_else(|| history.replacement.is_none().then(always));
        self.write_steps(def, original.map(|formula| (formula, origin.rule)), history);
        Some(def)
    }

    fn declare_helper(
        &mut self,
        part: PartId,
        name: Arc<str>,
        formula: &'a Expr,
        ty: Option<Type>,
        origin: &Origin,
    ) -> DefId {
        let typing = if ty.is_some() {
            Typing::Known
        } else {
            Typing::Inferred(vec![formula])
        };
        let definition = Definition {
            ty: ty.unwrap_or_default(),
            doc: None,
            ..named(
                part,
                &Name {
                    text: name,
                    span: formula.span,
                },
                origin,
            )
        };
        self.add_definition(
            definition,
            PendingDefinition {
                typing,
                body: Body::Formula(Cow::Borrowed(formula)),
                ..PendingDefinition::default()
            },
        )
    }

    fn declare_sheet_line(
        &mut self,
        part: PartId,
        line: &'a tree::SheetLineSyntax,
        origin: &Origin,
    ) -> SheetLine {
        let value = self.declare_helper(part, line.written.clone(), &line.formula, None, origin);
        let limit = line.limit.as_ref().map(|limit| {
            let def = self.declare_helper(part, line.written.clone(), limit, None, origin);
            self.edit_pending(def, |pending| {
                (pending.typing, pending.lone, pending.is_limit) = (Typing::Like(value), true, true)
            });
            def
        });
        [value]
            .into_iter()
            .chain(limit)
            .for_each(|def| self.graph[def].role = Role::Line);
        let is_path = !line
            .formula
            .any(&|form| !matches!(form, ExprKind::Name(_) | ExprKind::Field(..)));
        let written = || {
            if is_path {
                label(&line.written.replace('.', " "))
            } else {
                line.written.to_string()
            }
        };
        SheetLine {
            label: line
                .label
                .as_ref()
                .map_or_else(written, |label| label.text.to_string()),
            value,
            limit,
        }
    }
}

pub fn named(owner: PartId, name: &Name, origin: &Origin) -> Definition {
    Definition {
        name: name.text.clone(),
        span: name.span,
        doc: origin.doc.clone(),
        owner,
        declared_by: origin.rule,
        written_by: origin.rule,
        ..Definition::default()
    }
}
