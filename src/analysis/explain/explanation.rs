//! An explanation, as plain data that any format can lay out.

use crate::engine::eval::Place;
use crate::language::source::Location;
use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation {
    /// A path such as `cargo[2].weight`, a cell, or a call with its arguments.
    pub name: String,
    /// The name of the item that it belongs to.
    pub item: Option<String>,
    pub shown: String,
    /// The value with all its digits, if `shown` leaves some out.
    pub exact: Option<String>,
    pub origin: ValueOrigin,
    /// The what-if that it is read in: `load = 0 lb`.
    pub supposing: Option<String>,
    pub at: Option<Location>,
    /// The house rules that declare or change it.
    pub house_rules: Vec<String>,
    pub doc: Option<String>,
    pub steps: Vec<FormulaStep>,
    pub notes: Vec<String>,
    pub parts: Vec<Explanation>,
    /// How many parts are left out.
    pub more: usize,
    /// Which value this is. Only [`Build::explain_alone`] sets it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// What a house rule would `change` to alter it. Only [`Build::explain_alone`] sets it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
}

/// Where a value has come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueOrigin {
    Given,
    Default,
    Rolled,
    #[default]
    Formula,
    Table,
    Function,
    Supposed,
}

/// The original formula, or one house rule's change to it.
#[derive(Clone, Debug, Serialize)]
pub struct FormulaStep {
    pub house_rule: Option<String>,
    pub doc: Option<String>,
    pub formula: String,
    /// The formula with its numbers filled in.
    pub filled: Option<String>,
    /// This is `None` for a formula that a house rule has replaced.
    pub shown: Option<String>,
    pub at: Location,
}

impl Explanation {
    /// Gives the place and name of each part, however deep, that has an explanation of its own.
    pub fn links(&self) -> Vec<(Place, String)> {
        let own = |part: &Explanation| part.place.map(|place| (place, part.name.clone()));
        self.parts
            .iter()
            .flat_map(|part| own(part).into_iter().chain(part.links()))
            .collect()
    }
}
