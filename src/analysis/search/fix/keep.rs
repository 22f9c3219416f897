//! Reads `--keep`, and says which changes it forbids.

use super::change::Target;
use crate::analysis::search::paths::{self, Purpose};
use crate::analysis::search::range::Substring;
use crate::engine::eval::{Evaluator, Place};
use crate::language::diagnostic::Diagnostic;
use crate::language::graph::ItemId;
use crate::language::syntax::{self, tree::Name};
use rustc_hash::FxHashSet;

const KEEPING: Purpose = Purpose {
    to_do: "keep",
    done: "kept as it is",
};

#[derive(Default)]
pub struct Kept {
    /// The inputs and items that stay as they are, with all that is in them.
    whole: FxHashSet<Target>,
    /// The items that can't be removed, since something in them stays.
    anchored: FxHashSet<Target>,
}

fn home_target((list, at): (Place, Option<u32>)) -> Target {
    at.map_or(Target::Input(list), |at| Target::Element(list, at as usize))
}

impl Kept {
    /// Takes an input, a list, an item, or `LIST.INPUT` for that input of every item.
    pub fn add(&mut self, evaluator: &mut Evaluator, name: &Name) -> Result<(), Diagnostic> {
        let name = Substring::new(&name.text, name.span).part(0..name.text.len());
        let (starts, rest) = paths::starts(evaluator, name, KEEPING)?;
        for start in starts {
            let path = syntax::formula(rest.text, rest.span).ok();
            if rest.text.is_empty() && start != ItemId::VEHICLE {
                self.add_item(evaluator, start);
            } else if rest.text.ends_with(']')
                && let Some(item) = path.and_then(|path| evaluator.find_item(start, &path))
            {
                self.add_item(evaluator, item?);
            } else if let Some((list, _, input)) = paths::input_of_list(evaluator, start, rest) {
                let items = evaluator.value(list);
                for item in Vec::from_iter(evaluator.store.held_by(list, &items)) {
                    self.add_input(evaluator, item, input)?;
                }
            } else {
                self.add_input(evaluator, start, rest)?;
            }
        }
        Ok(())
    }

    fn add_item(&mut self, evaluator: &Evaluator, item: ItemId) {
        self.whole
            .extend(evaluator.homes(item).take(1).map(home_target));
        self.anchored.extend(evaluator.homes(item).map(home_target));
    }

    fn add_input(
        &mut self,
        evaluator: &mut Evaluator,
        start: ItemId,
        name: Substring,
    ) -> Result<(), Diagnostic> {
        let place = paths::find(evaluator, start, name, KEEPING)?;
        paths::must_be_input(evaluator, place, name.span, KEEPING)?;
        self.whole.insert(Target::Input(place));
        self.anchored
            .extend(evaluator.homes(place.item).map(home_target));
        Ok(())
    }

    /// `evaluator` has loaded the vehicle as it is written.
    pub fn forbids(&self, evaluator: &Evaluator, target: Target) -> bool {
        let is_whole = |target: Target| {
            self.whole.contains(&target) || self.whole.contains(&Target::Input(target.place()))
        };
        is_whole(target)
            || self.anchored.contains(&target)
            || evaluator
                .homes(target.place().item)
                .map(home_target)
                .any(is_whole)
    }
}
