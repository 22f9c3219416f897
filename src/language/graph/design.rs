//! What a ruleset knows of another, whose designs it can carry.

use super::{Entity, Graph, PartId, Type};
use crate::language::diagnostic::Outcome;
use crate::language::quantity::unit::Unit;
use crate::language::source::Span;
use crate::language::syntax::tree::{Name, WrittenPath};
use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The violation that a vehicle breaks by carrying an illegal design.
pub const CARRIED_DESIGN: &str = "carried_design";

/// The ruleset that a design is under. `None` is the carrier's own.
pub type DesignRuleset = Option<Arc<OtherRuleset>>;

/// What each `design of` names.
pub type DesignRulesets = FxHashMap<WrittenPath, Outcome<DesignRuleset>>;

#[derive(Debug)]
pub struct OtherRuleset {
    pub name: EcoString,
    pub path: PathBuf,
    /// Each top-level value, with where it is declared and its [`Type::as_carried`].
    pub values: IndexMap<EcoString, (Span, Option<Type>)>,
    pub units: IndexMap<EcoString, Unit>,
}

impl OtherRuleset {
    pub fn new(name: &str, path: PathBuf, graph: &Graph) -> OtherRuleset {
        let values = graph[PartId::VEHICLE].values.iter();
        OtherRuleset {
            name: name.into(),
            path,
            values: values
                .map(|(name, &def)| (name.clone(), (graph[def].span, graph[def].ty.as_carried())))
                .collect(),
            units: graph.units.clone(),
        }
    }

    /// Lists what a carrier can read, for an editor.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.values.iter().filter_map(|(name, (span, ty))| {
            Some(Entity::DesignValue(
                Name::new(name.clone(), *span),
                ty.clone()?,
            ))
        })
    }
}

impl Type {
    /// Gives the type that a carrier reads such a value as, or `None` if it can't read one.
    pub fn as_carried(&self) -> Option<Type> {
        match self {
            Type::Number(_) | Type::YesNo | Type::Dice | Type::Unknown => Some(self.styled(None)),
            name if name.is_name() => Some(Type::Text),
            _ => None,
        }
    }
}
