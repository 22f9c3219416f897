//! Applies house rules to syntax trees, which gives one rulebook.

mod apply;
mod catalogue;
mod edit;
mod history;

pub use apply::apply;
pub use catalogue::{ActiveRules, Catalogue, Layer, Rule, RuleId, same_name};
pub use edit::ChangeTarget;
pub use history::{ChangeStep, History};

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::graph::DesignRulesets;
use crate::language::source::Span;
use crate::language::syntax::tree::{
    CheckSyntax, Expr, Name, Rows, SheetLineSyntax, ShowSyntax, TableSyntax, UnitDefinition,
    ValueSyntax,
};
use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// Things by their names, in the order of their declarations.
pub type ByName<T> = IndexMap<EcoString, T, FxBuildHasher>;

/// A ruleset's declarations gathered by name, each with what the active house rules do to it.
#[derive(Default)]
pub struct Rulebook<'a> {
    pub rules: ActiveRules<'a>,
    pub units: ByName<&'a UnitDefinition>,
    pub tables: ByName<TableEntry<'a>>,
    /// The first part is the vehicle itself, whose name is empty.
    pub parts: IndexMap<EcoString, PartEntry<'a>>,
    pub summary: Option<(&'a Expr, Origin)>,
    /// Each `show` with its part, the earliest first.
    pub shows: Vec<(&'a ShowSyntax, usize)>,
    pub item_edits: Vec<ItemEdit<'a>>,
    pub design_rulesets: Option<&'a DesignRulesets>,
    /// Names whose declarations did not parse. Their uses are not mistakes of their own.
    pub broken: IndexMap<EcoString, &'a Name>,
    /// The formulas of refused declarations and changes, each with its part.
    /// An editor still reads their names.
    pub rejected: Vec<(usize, &'a Expr)>,
}

impl Rulebook<'_> {
    pub fn is_broken(&self, name: &str) -> bool {
        self.broken.contains_key(name)
    }
}

/// Makes the error for two things where there may be only one.
pub fn duplicate(message: impl Into<String>, again: Span, first: Span) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, message)
        .label(again, "and this one")
        .label(first, "this one")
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
    pub values: ByName<ValueEntry<'a>>,
    pub functions: ByName<ValueEntry<'a>>,
    pub checks: ByName<CheckEntry<'a>>,
    pub sheets: Vec<(&'a Name, &'a [SheetLineSyntax], Origin)>,
    /// Whether it has had a sheet, of which house rules may have left nothing.
    pub has_own_sheet: bool,
}

pub struct ValueEntry<'a> {
    pub value: &'a ValueSyntax,
    pub origin: Origin,
    /// Few values are changed, so this is boxed.
    changes: Option<Box<ValueChanges<'a>>>,
}

#[derive(Default)]
pub struct ValueChanges<'a> {
    pub to_formula: Vec<ChangeStep<'a>>,
    pub to_condition: Vec<ChangeStep<'a>>,
}

impl<'a> ValueEntry<'a> {
    pub fn changes(&self) -> &ValueChanges<'a> {
        static NONE: ValueChanges = ValueChanges {
            to_formula: Vec::new(),
            to_condition: Vec::new(),
        };
        self.changes.as_deref().unwrap_or(&NONE)
    }
}

pub struct CheckEntry<'a> {
    pub check: &'a CheckSyntax,
    pub origin: Origin,
    pub condition_changes: Vec<ChangeStep<'a>>,
}

pub struct TableEntry<'a> {
    pub table: &'a TableSyntax,
    pub origin: Origin,
    /// The checker makes these edits, since finding a row can take units.
    pub edits: Vec<(RuleId, TableEdit<'a>)>,
}

/// A change to `list[key].field`, where `list` is a value of `part`.
pub struct ItemEdit<'a> {
    pub part: usize,
    pub list: &'a Name,
    pub key: &'a Expr,
    pub field: Option<&'a Name>,
    pub step: ChangeStep<'a>,
}

pub enum TableEdit<'a> {
    Remove {
        keys: Vec<&'a Expr>,
        span: Span,
    },
    AddRows(&'a Rows),
    AddColumns(&'a Rows),
    /// A change to some cells. With no keys, it changes the whole column.
    Change {
        keys: Vec<&'a Expr>,
        column: Option<&'a Name>,
        step: ChangeStep<'a>,
    },
}
