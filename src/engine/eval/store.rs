//! The lists, texts, dice, items and failures made for one vehicle.

use super::making::Making;
use super::{Evaluator, Failure, Place};
use crate::language::graph::{DefId, DiceId, Graph, ItemId, NodeId, PartId, TextId, Value};
use crate::language::quantity::dice::Dice;
use crate::language::source::Span;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// What an item and each of its values count for. These are fixed, so that a change of layout
/// never changes which vehicles fit the budget.
const ITEM_BYTES: usize = 72;
const SLOT_BYTES: usize = 56;

/// Texts and dice are numbered on from the graph's own.
#[derive(Default)]
pub struct Store {
    pub(super) elements: Vec<Value>,
    texts: Vec<String>,
    dice: Vec<Dice>,
    items: Vec<StoredItem>,
    pub(super) failures: Vec<Failure>,
    /// The position of each name in each list that has been searched, or `None` if it is repeated.
    pub(super) name_indexes: FxHashMap<(u32, u32), FxHashMap<String, Option<u32>>>,
    /// The first position of each item, in each long list that `position` has searched.
    pub(super) item_indexes: FxHashMap<(u32, u32), FxHashMap<ItemId, usize>>,
    /// These bytes count against the budget.
    pub(super) bytes: usize,
}

pub struct StoredItem {
    pub part: PartId,
    pub parent: ItemId,
    pub depth: usize,
    /// Where it is written.
    pub span: Option<Span>,
    /// The value that holds it, and its position if that is a list. Other values only refer to it.
    pub home: Option<(Place, Option<u32>)>,
    /// The first definition of any kind whose result had it, and that result.
    pub(super) source: Option<(Place, Value)>,
    /// This is `None` unless a formula made it.
    pub(super) making: Option<Rc<Making>>,
    /// What was being worked out when it was made, and in which world.
    pub(super) maker: (Place, usize),
    /// The value that the vehicle gave it for, or whose formula made it.
    pub(super) origin: DefId,
    /// Its first slot.
    pub(super) base: usize,
}

impl std::ops::Index<ItemId> for Store {
    type Output = StoredItem;
    #[inline]
    fn index(&self, item: ItemId) -> &StoredItem {
        &self.items[item.index()]
    }
}

#[inline]
pub fn first_failure(values: &[Value]) -> Option<Value> {
    values.iter().copied().find(|value| value.is_failure())
}

impl Store {
    pub(super) fn clear(&mut self) {
        self.elements.clear();
        self.texts.clear();
        self.dice.clear();
        self.items.clear();
        self.failures.clear();
        self.name_indexes.clear();
        self.item_indexes.clear();
        self.bytes = 0;
    }

    /// Gives a list's elements. Any other value is its own only element.
    pub fn elements<'a>(&'a self, value: &'a Value) -> &'a [Value] {
        match *value {
            Value::List { start, len } | Value::Between { start, len } => {
                &self.elements[start as usize..(start + len) as usize]
            }
            _ => std::slice::from_ref(value),
        }
    }

    /// Makes a list of these values, or gives the first failure among them.
    pub fn add_list(&mut self, values: &[Value]) -> Value {
        if let Some(failure) = first_failure(values) {
            return failure;
        }
        self.add_elements(values.iter().copied())
    }

    /// Makes a list of values that are known not to be failures.
    pub(super) fn add_elements(&mut self, values: impl IntoIterator<Item = Value>) -> Value {
        let start = self.elements.len();
        self.elements.extend(values);
        let len = self.elements.len() - start;
        self.bytes += len * size_of::<Value>();
        Value::List {
            start: start as u32,
            len: len as u32,
        }
    }

    pub fn add_text(&mut self, graph: &Graph, text: String) -> Value {
        self.bytes += size_of::<String>() + text.len();
        self.texts.push(text);
        Value::Text(TextId((graph.texts.count() + self.texts.len() - 1) as u32))
    }

    pub fn add_dice(&mut self, graph: &Graph, dice: Dice) -> Value {
        self.bytes += size_of::<Dice>() + size_of_val(&*dice.handfuls);
        self.dice.push(dice);
        Value::Dice(DiceId((graph.dice.len() + self.dice.len() - 1) as u32))
    }

    pub fn text<'a>(&'a self, graph: &'a Graph, id: TextId) -> &'a str {
        id.index()
            .checked_sub(graph.texts.count())
            .map_or_else(|| graph.texts.get(id), |index| &self.texts[index])
    }

    pub fn dice<'a>(&'a self, graph: &'a Graph, id: DiceId) -> &'a Dice {
        id.index()
            .checked_sub(graph.dice.len())
            .map_or_else(|| &graph.dice[id.index()], |index| &self.dice[index])
    }

    pub(super) fn set_source(&mut self, item: ItemId, place: Place, result: Value) {
        let source = &mut self.items[item.index()].source;
        source.get_or_insert((place, result));
    }

    /// Takes these items out of their homes, so that they can be adopted in new positions.
    pub(super) fn evict(&mut self, values: &[Value]) {
        for item in values.iter().filter_map(|value| value.as_item()) {
            self.items[item.index()].home = None;
        }
    }

    pub fn next_item(&self) -> ItemId {
        ItemId(self.items.len() as u32)
    }

    /// The nearest item of `part`, from `item` outward.
    #[inline]
    pub fn enclosing(&self, mut item: ItemId, part: PartId) -> ItemId {
        while self[item].part != part && item != ItemId::VEHICLE {
            item = self[item].parent;
        }
        item
    }

    /// The items that `place` holds, as opposed to those that its value only refers to.
    pub fn held_by<'a>(&'a self, place: Place, value: &'a Value) -> impl Iterator<Item = ItemId> {
        let elements = self.elements(value).iter().enumerate();
        elements.filter_map(move |(index, element)| {
            let item = element.as_item()?;
            let (home, at) = self[item].home?;
            (home == place && at.is_none_or(|at| at as usize == index)).then_some(item)
        })
    }
}

impl Evaluator<'_> {
    pub fn new_item(
        &mut self,
        part: PartId,
        parent: ItemId,
        origin: DefId,
        span: Option<Span>,
    ) -> ItemId {
        let slots = self.graph[part].slots as usize;
        let outer = self.store.items.get(parent.index());
        let depth = outer.map_or(0, |parent| parent.depth + 1);
        self.store.bytes += ITEM_BYTES + slots * SLOT_BYTES;
        let maker = (self.current_place(), self.memory.world);
        self.store.items.push(StoredItem {
            part,
            parent,
            depth,
            span,
            home: None,
            source: None,
            making: None,
            maker,
            origin,
            base: self.memory.add_slots(slots),
        });
        ItemId(self.store.items.len() as u32 - 1)
    }

    /// Makes the item of the `{ … }` at `node`, and puts it in the local `at` on the stack.
    pub(super) fn make_item(&mut self, part: PartId, parent: ItemId, node: NodeId, at: usize) {
        // A function has no slot, and makes its items for whatever called it.
        let frame = self.frames.iter().rfind(|frame| frame.slot.is_some());
        let origin = frame.or(self.frames.first()).map(|frame| frame.place.def);
        let span = Some(self.graph.span(node));
        let item = self.new_item(part, parent, origin.unwrap_or_default(), span);
        self.stack[at] = Value::Item(item);
        self.store.items[item.index()].making = self.making(node);
    }

    /// Lists the value that holds an item, then the one that holds that value's item, and so on.
    /// Each comes with the position that it holds it at, if it is a list.
    pub fn homes(&self, item: ItemId) -> impl Iterator<Item = (Place, Option<u32>)> {
        std::iter::successors(self.store[item].home, |(home, _)| {
            self.store[home.item].home
        })
    }

    pub(super) fn adopt(&mut self, place: Place, value: Value) {
        let is_list = matches!(value, Value::List { .. });
        for index in 0..self.store.elements(&value).len() {
            // Only a newer item can be held, so no item ever holds itself.
            if let Value::Item(item) = self.store.elements(&value)[index]
                && item > place.item
            {
                let home = &mut self.store.items[item.index()].home;
                home.get_or_insert((place, is_list.then_some(index as u32)));
            }
        }
    }

    /// Makes one flat list of the values on the stack from `start` up.
    pub(super) fn gather(&mut self, start: usize) -> Value {
        let values = &self.stack[start..];
        if let Some(failure) = first_failure(values) {
            return failure;
        }
        let len_of = |value: &Value| match value {
            Value::List { len, .. } => *len as usize,
            _ => 1,
        };
        let len: usize = values.iter().map(len_of).sum();
        self.steps += len as u64 / 4;
        if !self.has_room(len * size_of::<Value>()) {
            return self.exhausted();
        }
        let first = self.store.elements.len() as u32;
        let elements = &mut self.store.elements;
        for &value in &self.stack[start..] {
            match value {
                Value::List { start, len } => {
                    elements.extend_from_within(start as usize..(start + len) as usize)
                }
                single => elements.push(single),
            }
        }
        self.store.bytes += len * size_of::<Value>();
        Value::List {
            start: first,
            len: len as u32,
        }
    }

    /// Frees a list that only a trace could still refer to, if it was the last one made.
    pub(super) fn release(&mut self, list: Value) {
        if let Value::List { start, len } = list
            && (start + len) as usize == self.store.elements.len()
            && self.trace.is_none()
        {
            self.store.elements.truncate(start as usize);
            self.store.bytes -= len as usize * size_of::<Value>();
        }
    }
}
