//! How `show` has a figure appear to a reader.

use super::{DefId, Graph, Measure, Node, NodeId, Operation, Reduction, Type};
use crate::language::quantity::unit::Unit;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Style {
    /// The step to round to, and the decimal places that it is written with.
    pub step: Option<(f64, usize)>,
    pub unit: Option<Unit>,
    pub signed: bool,
    pub fraction: bool,
    pub plain: bool,
    pub total: bool,
    pub boxes: bool,
}

impl Style {
    /// Lays `later` over this one. It wins in each kind of style that it has.
    pub fn overlay(&mut self, later: &Style) {
        self.step = later.step.or(self.step);
        self.unit = later.unit.clone().or(self.unit.take());
        self.signed |= later.signed;
        self.fraction |= later.fraction;
        self.plain |= later.plain;
        self.total |= later.total;
        self.boxes |= later.boxes;
    }
}

impl Type {
    /// Gives the same type, with its numbers in this style.
    pub fn styled(&self, style: Option<Arc<Style>>) -> Type {
        match self {
            Type::Number(measure) => Type::Number(Measure {
                style,
                ..measure.clone()
            }),
            Type::List(element) => element.styled(style).list(),
            other => other.clone(),
        }
    }

    pub fn style(&self) -> Option<&Arc<Style>> {
        self.element().measure()?.style.as_ref()
    }
}

impl Graph {
    pub fn unit_style(&self, ty: &Type) -> Option<&Arc<Style>> {
        let measure = ty.element().measure().filter(|measure| !measure.percent)?;
        let mut styles = self.unit_styles.iter();
        styles.find_map(|(unit, style)| unit.equals(&measure.unit).then_some(style))
    }

    /// Gives a node's type in the style of the value or column that it reads, or else of its unit.
    pub fn shown_type(&self, node: NodeId) -> Type {
        let ty = self.type_of(node);
        let unit_of = |ty: &Type| ty.element().measure().map(|measure| measure.unit.clone());
        let source = self.shown_source(node).filter(|source| {
            unit_of(source)
                .zip(unit_of(ty))
                .is_some_and(|(theirs, ours)| theirs.equals(&ours))
        });
        match source.and_then(Type::style).or(self.unit_style(ty)) {
            Some(style) => ty.styled(Some(style.clone())),
            None => ty.clone(),
        }
    }

    /// Finds the type of the value or column whose own figures a node passes on.
    fn shown_source(&self, node: NodeId) -> Option<&Type> {
        let of_definition = |def: DefId| Some(&self[def].ty);
        match self[node] {
            Node::Read(def) | Node::Field(_, def) | Node::Call(def, _) => of_definition(def),
            Node::Cell(row, column) if let &Type::Row(table) = self.type_of(row) => {
                Some(&self[table].columns[column as usize].ty)
            }
            Node::Let { body: inner, .. }
            | Node::For { each: inner, .. }
            | Node::WhatIf(inner, _) => self.shown_source(inner),
            Node::Operation(
                Operation::Position | Operation::Reduce(Reduction::First),
                ref list,
            ) => self.shown_source(list[0]),
            Node::Operation(Operation::DesignValue(name), ref of)
                if let Type::Design(None) = self.type_of(of[0]) =>
            {
                of_definition(self.parts[0].value(self.texts.get(name))?)
            }
            _ => None,
        }
    }
}
