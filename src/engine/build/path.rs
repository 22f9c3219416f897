//! Follows a path such as `cargo[2].weight` to the value that it names.

use super::Build;
use crate::engine::eval::Place;
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{ItemId, Value};
use crate::language::source::words::{counted, fold, listed};
use crate::language::syntax::tree::{Expr, ExprKind, Name};

impl Build<'_> {
    /// Finds the place named by a path such as `parts["Body"].volume`. Other formulas give `None`.
    pub fn find(&mut self, path: &Expr) -> Option<Result<Place, Diagnostic>> {
        let (item, name) = match &path.kind {
            ExprKind::Name(name) => (ItemId::VEHICLE, name),
            ExprKind::Field(of, name) => match self.find_item(of)? {
                Ok(item) => (item, name),
                Err(problem) => return Some(Err(problem)),
            },
            _ => return None,
        };
        let values = &self.graph[self.evaluator.store[item].part].values;
        values.get(&name.text).map(|&def| Ok(Place { item, def }))
    }

    fn find_item(&mut self, path: &Expr) -> Option<Result<ItemId, Diagnostic>> {
        let (holder, key) = match &path.kind {
            ExprKind::Index(list, keys) if keys.len() == 1 => (&**list, Some(&keys[0])),
            _ => (path, None),
        };
        let value = match self.find(holder)? {
            Ok(place) => self.evaluator.value(place),
            Err(problem) => return Some(Err(problem)),
        };
        let elements = self.evaluator.store.elements(&value).iter();
        let items: Vec<ItemId> = elements
            .map(|element| element.as_item())
            .collect::<Option<_>>()?;
        let Some(key) = key else {
            return items
                .first()
                .filter(|_| matches!(value, Value::Item(_)))
                .copied()
                .map(Ok);
        };
        let names: Vec<String> = items
            .iter()
            .map(|&item| self.evaluator.item_name(item).unwrap_or_default())
            .collect();
        let index = match &key.kind {
            // A shell may have taken the quotes off a name.
            ExprKind::Text(text) | ExprKind::Name(Name { text, .. }) => {
                names.iter().position(|name| fold(name) == fold(text))
            }
            _ => key
                .plain_number()
                .filter(|n| n.fract() == 0.0)
                .map(|n| (n as usize).wrapping_sub(1)),
        };
        Some(
            index
                .and_then(|index| items.get(index))
                .copied()
                .ok_or_else(|| {
                    let help = format!(
                        "The list has {}: {}. Pick one by its name, or by its position from 1.",
                        counted(names.len(), "item"),
                        listed(&names, "and")
                    );
                    error!(UnknownName, "the list has no such item")
                        .at(key.span)
                        .help(help)
                }),
        )
    }
}
