//! Follows a path such as `cargo[2].weight` to the value that it names.

use super::{Evaluator, Place};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{ItemId, PartId};
use crate::language::quantity::arithmetic::whole;
use crate::language::source::words::{counted, fold, listed};
use crate::language::syntax::tree::{Expr, ExprKind, Name};

impl Evaluator<'_> {
    /// Finds the place named by a path such as `parts["Body"].volume`. Other formulas give `None`.
    pub fn find(&mut self, path: &Expr) -> Option<Result<Place, Diagnostic>> {
        self.find_from(ItemId::VEHICLE, path)
    }

    /// Does what [`Evaluator::find`] does, for a path that starts at this item.
    pub fn find_from(&mut self, start: ItemId, path: &Expr) -> Option<Result<Place, Diagnostic>> {
        let (item, name) = match &path.kind {
            ExprKind::Name(name) => (start, name),
            ExprKind::Field(of, name) => match self.find_item(start, of)? {
                Ok(item) => (item, &**name),
                Err(problem) => return Some(Err(problem)),
            },
            _ => return None,
        };
        let values = &self.part(item).values;
        values.get(&name.text).map(|&def| Ok(Place { item, def }))
    }

    /// Finds the item named by a path such as `parts["Body"]`.
    pub fn find_item(&mut self, start: ItemId, path: &Expr) -> Option<Result<ItemId, Diagnostic>> {
        let (holder, key) = match &path.kind {
            ExprKind::Index(list, keys) if keys.len() == 1 => (&**list, Some(&keys[0])),
            _ => (path, None),
        };
        let value = match self.find_from(start, holder)? {
            Ok(place) => self.value(place),
            Err(problem) => return Some(Err(problem)),
        };
        let Some(key) = key else {
            return value.as_item().map(Ok);
        };
        let elements = self.store.elements(&value).iter();
        let items: Vec<ItemId> = elements.map(|item| item.as_item()).collect::<Option<_>>()?;
        let names: Vec<String> = items
            .iter()
            .map(|&item| self.item_name(item).unwrap_or_default())
            .collect();
        let named = |text| names.iter().position(|name| fold(name) == fold(text));
        let is_value = |text| self.graph[PartId::VEHICLE].values.contains_key(text);
        let index = match &key.kind {
            ExprKind::Text(text) => named(text),
            // A shell may have taken the quotes off a name.
            ExprKind::Name(Name { text, .. }) if named(text).is_some() || !is_value(text) => {
                named(text)
            }
            // A key that must be worked out makes the whole path a formula.
            _ => whole(key.plain_number()?).map(|n| (n as usize).wrapping_sub(1)),
        };
        if let Some(&item) = index.and_then(|index| items.get(index)) {
            return Some(Ok(item));
        }
        let count = counted(names.len(), "item");
        let help = if names.is_empty() {
            "The list is empty.".to_owned()
        } else if names.iter().any(String::is_empty) {
            format!("The list has {count}. Pick one by its position from 1.")
        } else {
            let names = listed(&names, "and");
            format!(
                "The list has {count}: {names}. Pick one by its name, or by its position from 1."
            )
        };
        let problem = error!(UnknownName, "the list has no such item");
        Some(Err(problem.at(key.span).help(help)))
    }
}
