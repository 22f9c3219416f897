//! Checks `show`: its styles, what they are given to, and whether they suit it.

use super::Checker;
use super::definition::Typing;
use super::styled_types::{StyleTarget, style_readers_text, style_values};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{Entity, Measure, Namespace, Node, PartId, Style, Type};
use crate::language::house::ChangeTarget;
use crate::language::quantity::unit::Unit;
use crate::language::source::Span;
use crate::language::source::words::listed;
use crate::language::syntax::keywords::STYLES;
use crate::language::syntax::tree::{Expr, Name, ShowSyntax, StyleSyntax};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const NAME_A_VALUE: &str = "Name a value, as in `price`, `Load.weight` or `Frames.cost`.";

impl Checker<'_> {
    pub fn apply_styles(&mut self) {
        if self.book.shows.is_empty() {
            return;
        }
        let mut own: FxHashMap<StyleTarget, Style> = FxHashMap::default();
        let mut units: Vec<(Unit, Style)> = Vec::new();
        for &(show, part) in &self.book.shows {
            let styles = self.styles(show);
            if let Some(unit) = show.unit.as_ref().and_then(|unit| self.unit(unit)) {
                let at = units.iter().position(|(known, _)| known.equals(&unit));
                let at = at.unwrap_or(units.len());
                units.extend((at == units.len()).then(|| (unit.clone(), Style::default())));
                for (style, span) in &styles {
                    match self.unconvertible(&Measure::new(unit.clone(), false), style) {
                        Some(problem) => self.problems.push(problem.at(*span)),
                        None => units[at].1.overlay(style),
                    }
                }
            }
            for written in &show.targets {
                let Some(target) = self.style_target(written, PartId(part as u32)) else {
                    continue;
                };
                for (style, span) in &styles {
                    match self.unsuitable(target, style) {
                        Some(problem) => {
                            self.report_unsuitable(problem, target, written.span, *span)
                        }
                        None => own.entry(target).or_default().overlay(style),
                    }
                }
            }
        }
        let shared = units
            .into_iter()
            .map(|(unit, style)| (unit, Arc::new(style)));
        self.graph.unit_styles = shared.collect();
        style_values(&mut self.graph, &own);
        style_readers_text(&mut self.graph);
    }

    /// Reads each style of a `show` on its own.
    fn styles(&mut self, show: &ShowSyntax) -> Vec<(Style, Span)> {
        let read = |(syntax, span): &(StyleSyntax, Span)| Some((self.style(syntax, *span)?, *span));
        show.styles.iter().filter_map(read).collect()
    }

    fn style(&mut self, syntax: &StyleSyntax, span: Span) -> Option<Style> {
        let mut style = Style::default();
        match syntax {
            &StyleSyntax::Step(step, places) if (1e-12..1e15).contains(&step) && places <= 12 => {
                style.step = Some((step, places))
            }
            StyleSyntax::Step(..) => {
                let problem = error!(BadStyle, "a figure can't be rounded to this step").at(span);
                self.problems
                    .push(problem.help("Write a step such as 0.01, 1 or 50."));
                return None;
            }
            StyleSyntax::Named(unit) if let Some(word) = unit.single_word() => match &*word.text {
                "signed" => style.signed = true,
                "fraction" => style.fraction = true,
                "plain" => style.plain = true,
                "total" => style.total = true,
                "boxes" => style.boxes = true,
                name if self.graph.unit(name).is_some() || self.is_broken_unit(name) => {
                    style.unit = Some(self.unit(unit)?)
                }
                _ => {
                    self.record(word, |_| (None, Namespace::Styles));
                    self.problems.push(self.unknown_style(word));
                    return None;
                }
            },
            StyleSyntax::Named(unit) | StyleSyntax::Unit(unit) => {
                style.unit = Some(self.unit(unit)?)
            }
        }
        Some(style)
    }

    fn unknown_style(&self, word: &Name) -> Diagnostic {
        let words = listed(STYLES.map(|style| format!("`{style}`")), "or");
        let known = STYLES
            .into_iter()
            .chain(self.graph.units.keys().map(|name| &**name));
        error!(BadStyle, "there is no style or unit called `{}`", word.text)
            .at(word.span)
            .help(format!("A style is a step such as 0.01, a unit, {words}."))
            .suggest(&word.text, known)
    }

    fn style_target(&mut self, written: &Expr, part: PartId) -> Option<StyleTarget> {
        let target = ChangeTarget::read(written);
        let target = target.filter(|it| it.keys.is_empty() && it.parameters.is_none());
        let Some(ChangeTarget { root, field, .. }) = target else {
            let problem = error!(BadStyle, "this can't be given a style of its own");
            self.problems
                .push(problem.at(written.span).help(NAME_A_VALUE));
            return None;
        };
        if self.book.is_broken(&root.text) || field.is_some_and(|it| self.book.is_broken(&it.text))
        {
            return None;
        }
        if let Some(table) = self
            .table_named(&root.text)
            .filter(|&it| field.is_some() || self.graph[it].is_grid)
        {
            self.record(root, |_| (Some(Entity::Table(table)), Namespace::Types));
            // A grid's cells are its third column, which has no name.
            let column = field.map_or(Some(2), |field| self.column(table, field))?;
            return Some(StyleTarget::Column(table, column));
        }
        let owner = match field {
            None => part,
            Some(_) if root.text == "vehicle" => PartId::VEHICLE,
            Some(field) => self.styled_part(root, field)?,
        };
        let name = field.unwrap_or(root);
        let def = self.graph[owner].value(&name.text);
        self.record(name, |_| (def.map(Entity::Value), Namespace::Values(owner)));
        if def.is_none() {
            if field.is_none() {
                self.record(name, |checker| (None, checker.style_targets(owner)));
            }
            let mut problem = self.unknown_field(owner, name);
            if let Some(other) = self
                .graph
                .parts
                .iter()
                .find(|it| it.value(&name.text).is_some())
            {
                let holder = if other.name.is_empty() {
                    "vehicle"
                } else {
                    &other.name
                };
                problem = problem.help(format!("Did you mean `{holder}.{}`?", name.text));
            }
            if field.is_none() && self.graph.unit(&name.text).is_some() {
                problem = problem.help(format!(
                    "For every figure in a unit, write `show unit {} as …`.",
                    name.text
                ));
            }
            self.problems.push(problem);
        }
        def.map(StyleTarget::Value)
    }

    /// Lists what may follow `show`, for an editor.
    fn style_targets(&self, part: PartId) -> Namespace {
        let values = self.graph[part].values.values().copied().map(Entity::Value);
        let owners = self
            .graph
            .part_entities()
            .chain(self.graph.table_entities());
        Namespace::Listed(
            values
                .chain(owners)
                .chain([Entity::Keyword("unit")])
                .collect(),
        )
    }

    fn styled_part(&mut self, root: &Name, field: &Name) -> Option<PartId> {
        let part = self
            .book
            .parts
            .get_index_of(&root.text)
            .map(|index| PartId(index as u32));
        self.record(root, |_| (part.map(Entity::Part), Namespace::Types));
        if part.is_none() {
            let known = self.book.parts.keys().chain(self.book.tables.keys());
            let problem = error!(
                UnknownName,
                "there is no part or table called `{}`", root.text
            )
            .at(root.span);
            let holder = self.graph[PartId::VEHICLE].value(&root.text);
            self.problems
                .push(match holder.map(|def| self.graph[def].ty.element()) {
                    Some(held @ (Type::Item(_) | Type::Row(_))) => problem.help(format!(
                        "Write `{}.{}`.",
                        self.graph.spell(held),
                        field.text
                    )),
                    _ => problem
                        .help(NAME_A_VALUE)
                        .suggest(&root.text, known.map(|name| &**name)),
                });
        }
        part
    }

    fn target_type(&self, target: StyleTarget) -> &Type {
        match target {
            StyleTarget::Value(def) => &self.graph[def].ty,
            StyleTarget::Column(table, column) => &self.graph[table].columns[column].ty,
        }
    }

    fn unconvertible(&self, measure: &Measure, style: &Style) -> Option<Diagnostic> {
        let unit = style
            .unit
            .as_ref()
            .filter(|unit| measure.percent || !unit.measures_same(&measure.unit))?;
        let found = self.graph.describe(&Type::Number(measure.clone()));
        let problem = error!(BadStyle, "{found} can't be shown in {}", unit.name());
        Some(problem.help("Name a unit that measures the same kind of thing."))
    }

    fn unsuitable(&self, target: StyleTarget, style: &Style) -> Option<Diagnostic> {
        let ty = self.target_type(target);
        let found = self.graph.describe(ty);
        let Some(measure) = ty.element().measure() else {
            let problem = error!(
                BadStyle,
                "only a number can be given a style, and this is {found}"
            );
            return (!ty.is_unknown()).then(|| problem.help("Take it out of this `show`."));
        };
        let def = match target {
            StyleTarget::Value(def) => Some(def),
            StyleTarget::Column(..) => None,
        };
        // Only a declaration makes a number whole, so one with no type is given the benefit of the doubt.
        let is_untyped =
            def.is_some_and(|def| matches!(self.pending[def.index()].typing, Typing::Inferred(_)));
        if style.boxes && (ty.is_list() || measure.percent || !measure.whole && !is_untyped) {
            let problem = error!(
                BadStyle,
                "only a whole number can be shown as boxes, and this is {found}"
            );
            return Some(problem.help("Declare it `whole`, and round it if need be."));
        }
        if style.total && (ty.is_list() || !self.is_in_table_of_items(target)) {
            let problem = error!(
                BadStyle,
                "this is no column of a table of items, so it has no total"
            );
            return Some(
                problem.help("Name one number of a part, as in `show Load.weight as total`."),
            );
        }
        self.unconvertible(measure, style)
    }

    fn is_in_table_of_items(&self, target: StyleTarget) -> bool {
        let graph = &self.graph;
        let lines = graph.parts[1..]
            .iter()
            .flat_map(|part| part.sheet.values().flatten());
        let mut shown = lines.filter_map(|line| graph[line.value].formula);
        match target {
            StyleTarget::Value(def) => graph[def].owner != PartId::VEHICLE,
            StyleTarget::Column(table, column) => shown.any(|node| {
                matches!(graph[node], Node::Cell(row, read)
                    if read as usize == column && matches!(graph.type_of(row), &Type::Row(of) if of == table))
            }),
        }
    }

    fn report_unsuitable(
        &mut self,
        problem: Diagnostic,
        target: StyleTarget,
        written: Span,
        style: Span,
    ) {
        let declared = match target {
            StyleTarget::Value(def) => self.graph[def].span,
            StyleTarget::Column(table, column) => self.graph[table].columns[column].span,
        };
        self.problems.push(
            problem
                .at(written)
                .label(style, "the style")
                .label(declared, "declared here"),
        );
    }
}
