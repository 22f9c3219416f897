//! Applies house rules: syntax trees in, one rulebook out.

mod apply;
mod catalogue;
mod history;

pub use apply::{Target, apply};
pub use catalogue::{Catalogue, Rule, RuleId, Selection};
pub use history::{History, Step};

use crate::language::source::Span;
use crate::language::syntax::tree::{Check, Formula, Name, Rows, SheetLine, Table, UnitDefinition, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A ruleset's declarations gathered by name, each with what the active house rules do to it.
pub struct Rulebook<'a> {
    pub rules: Selection<'a>,
    pub units: IndexMap<Arc<str>, &'a UnitDefinition>,
    pub tables: IndexMap<Arc<str>, TableEntry<'a>>,
    /// The first is the vehicle itself, whose name is empty.
    pub parts: IndexMap<Arc<str>, PartEntry<'a>>,
    pub summary: Option<(&'a Formula, Origin)>,
    /// Names whose declarations did not parse. Their uses are not mistakes of their own.
    pub broken: FxHashSet<Arc<str>>,
}

/// Where a declaration comes from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub doc: Option<Arc<str>>,
    pub rule: Option<RuleId>,
}

#[derive(Default)]
pub struct PartEntry<'a> {
    pub name: Option<&'a Name>,
    pub origin: Origin,
    /// The part that it is declared inside, as an index into [`Rulebook::parts`].
    pub inside: usize,
    pub values: IndexMap<Arc<str>, ValueEntry<'a>>,
    pub functions: IndexMap<Arc<str>, ValueEntry<'a>>,
    pub checks: IndexMap<Arc<str>, CheckEntry<'a>>,
    pub sheets: Vec<(&'a Name, &'a [SheetLine], Origin)>,
}

pub struct ValueEntry<'a> {
    pub value: &'a Value,
    pub origin: Origin,
    pub changes: Vec<Step<'a>>,
    pub condition_changes: Vec<Step<'a>>,
}

pub struct CheckEntry<'a> {
    pub check: &'a Check,
    pub origin: Origin,
    pub condition_changes: Vec<Step<'a>>,
}

pub struct TableEntry<'a> {
    pub table: &'a Table,
    pub origin: Origin,
    /// Left for the checker to make, since finding a row can take units.
    pub edits: Vec<(RuleId, Edit<'a>)>,
}

pub enum Edit<'a> {
    Remove {
        keys: Vec<&'a Formula>,
        span: Span,
    },
    AddRows(&'a Rows),
    AddColumns(&'a Rows),
    /// With no keys, it changes the whole column.
    Change {
        keys: Vec<&'a Formula>,
        column: Option<&'a Name>,
        step: Step<'a>,
    },
}
