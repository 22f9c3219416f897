//! Reads the designs that the vehicle carries.

use super::{Cause, Evaluator};
use crate::engine::vehicle::{CarriedDesign, CarriedValue};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{DesignId, NodeId, TextId, Type, Value};
use crate::language::source::Span;
use crate::language::source::paths::display;
use crate::language::source::words::quoted;
use itertools::Itertools;
use std::sync::Arc;

impl Evaluator<'_> {
    pub fn design(&self, design: DesignId) -> Option<&Arc<CarriedDesign>> {
        Some(&self.carried.as_ref()?[design])
    }

    pub(super) fn design_value(
        &mut self,
        id: DesignId,
        name: TextId,
        node: NodeId,
    ) -> Result<Value, Cause> {
        let (graph, design) = (self.graph, self.design(id).ok_or(Cause::Reported)?.clone());
        // The carrier's build reports a design that could not be built, whether or not it is read.
        let built = design.built.as_ref().map_err(|_| Cause::Reported)?;
        let text = graph.texts.get(name);
        Ok(match (built.values.get(text), graph.type_of(node)) {
            (Some(CarriedValue::Number(x, unit)), Type::Number(wanted))
                if let Some(factor) = unit.factor_to(&wanted.unit) =>
            {
                Value::Number(x * factor)
            }
            (Some(CarriedValue::YesNo(truth)), Type::YesNo) => Value::YesNo(*truth),
            (Some(CarriedValue::Text(text)), Type::Text) => self.new_text(text.clone()),
            (Some(CarriedValue::Dice(dice)), Type::Dice) => {
                self.store.add_dice(graph, dice.clone())
            }
            (None, Type::Text) if text == "title" => self.new_text(design.title.clone()),
            (None, Type::YesNo) if text == "legal" => Value::YesNo(built.fault.is_none()),
            (Some(CarriedValue::Failed(problem)), _) => {
                return Err(Cause::InDesign(problem.clone()));
            }
            (Some(CarriedValue::Absent) | None, _) => return Err(Cause::NotInDesign(id, name)),
            _ => return Err(Cause::UnlikeInDesign(id, name)),
        })
    }

    /// Reads a design's value as the formula at `node` does.
    pub fn read_design(&mut self, id: DesignId, name: TextId, node: NodeId) -> Value {
        let value = self.design_value(id, name, node);
        value.unwrap_or_else(|cause| self.fail(node, cause))
    }

    pub(super) fn illegal_designs(&mut self, designs: Value) -> Value {
        const MOST_NAMED: usize = 5;
        let designs = self.store.elements(&designs);
        self.steps += designs.len() as u64;
        let ids = designs.iter().filter_map(|design| match design {
            Value::Design(id) => Some(*id),
            _ => None,
        });
        let sentence = |id| {
            let design = self.design(id)?;
            let fault = design.built.as_ref().ok()?.fault.as_ref()?;
            Some(format!(
                "It carries {}, which is not legal: {fault}",
                design.name()
            ))
        };
        let text = ids.unique().filter_map(sentence).take(MOST_NAMED).join(" ");
        self.new_text(text)
    }

    /// Words the failure of reading a value that a design lacks, or has as another type.
    pub(super) fn unread_design(
        &self,
        id: DesignId,
        name: TextId,
        is_unlike: bool,
        span: Span,
    ) -> Diagnostic {
        let (design, name) = (self.design(id), self.graph.texts.get(name));
        let design = design.map(|design| design.name()).unwrap_or_default();
        if is_unlike {
            let problem = error!(WrongType, "`{name}` is another kind of value in {design}");
            return problem
                .at(span)
                .help("Build both under house rules that agree on its type.");
        }
        let help = format!("Ask first, as in `if exists(boat.{name}) then boat.{name} else …`.");
        error!(DoesNotApply, "`{name}` does not apply to {design}")
            .at(span)
            .help(help)
    }
}

impl CarriedDesign {
    /// Names it for a message, by its title and its file.
    pub fn name(&self) -> String {
        format!("{} ({})", quoted(&self.title), display(&self.path))
    }
}
