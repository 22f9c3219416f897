//! Finds rows, cells and named items.

use super::{Cause, Evaluator, Place};
use crate::language::graph::{Content, Node, NodeId, Operation, RowId, SectionId, Value};
use crate::language::quantity::arithmetic::{Fault, Operator, whole};
use crate::language::source::words::fold;

impl Evaluator<'_> {
    /// Follows the keys that are on the stack from `start` up.
    pub(super) fn lookup(&mut self, section: SectionId, start: usize) -> Result<Value, Cause> {
        if self.graph[self.graph[section].table].interpolate {
            return self.interpolate(section, start);
        }
        let mut entry = Value::Section(section);
        for index in start..self.stack.len() {
            if let Value::Section(section) = entry {
                entry = self.entry(section, self.stack[index])?;
            }
        }
        Ok(entry)
    }

    pub fn entry(&mut self, section: SectionId, key: Value) -> Result<Value, Cause> {
        let found = match key {
            Value::Number(x) => self.graph[section].numbered(x),
            name => self
                .key(name)
                .and_then(|key| self.graph[section].named(key)),
        };
        found.ok_or(Cause::NoRow(section, key))
    }

    /// Shares each key that falls between two entries out between them.
    fn interpolate(&mut self, section: SectionId, start: usize) -> Result<Value, Cause> {
        let mut shares = vec![(Value::Section(section), 1.0)];
        for index in start..self.stack.len() {
            let key = self.stack[index];
            for (entry, share) in std::mem::take(&mut shares) {
                let Value::Section(section) = entry else {
                    continue;
                };
                self.steps += 1;
                let miss = match self.entry(section, key) {
                    Ok(entry) => {
                        shares.push((entry, share));
                        continue;
                    }
                    Err(miss) => miss,
                };
                let (Value::Number(x), section) = (key, &self.graph[section]) else {
                    return Err(miss);
                };
                let point = |index: usize| {
                    let (band, entry) = section.bands.get(index)?;
                    Some((band.point()?, *entry))
                };
                let above = section.band_at(x);
                let ((low, below), (high, above)) =
                    point(above.wrapping_sub(1)).zip(point(above)).ok_or(miss)?;
                shares.extend([
                    (below, share * (high - x) / (high - low)),
                    (above, share * (x - low) / (high - low)),
                ]);
            }
        }
        if let [(only, _)] = shares[..] {
            return Ok(only);
        }
        let flat: Vec<Value> = shares
            .into_iter()
            .flat_map(|(row, share)| [row, Value::Number(share)])
            .collect();
        Ok(match self.store.add_list(&flat) {
            Value::List { start, len } => Value::Between { start, len },
            failure => failure,
        })
    }

    /// The rows that a row, or a point between rows, draws on, and how much on each.
    pub fn shares(&self, row: Value) -> Vec<(RowId, f64)> {
        let share = |pair: &[Value]| match *pair {
            [Value::Row(row)] => Some((row, 1.0)),
            [Value::Row(row), Value::Number(share)] => Some((row, share)),
            _ => None,
        };
        let pairs = self.store.elements(&row).chunks(2);
        pairs.filter_map(share).collect()
    }

    /// Reads a cell, or gives `None` if a frame must run first.
    #[inline]
    pub fn cell(&mut self, row: Value, column: usize, node: NodeId) -> Option<Value> {
        match row {
            Value::Row(row) => match self.graph[row].cells[column].content {
                Content::Constant(value) => Some(value),
                Content::Formula(def) => self.read(Place::of_vehicle(def), node),
                Content::NotAvailable => Some(self.fail(node, Cause::NotAvailable(row, column))),
            },
            Value::Between { .. } => self.blend(row, column, node),
            failure => Some(failure),
        }
    }

    fn blend(&mut self, between: Value, column: usize, node: NodeId) -> Option<Value> {
        let (mut total, mut agreed) = (0.0, None);
        for (row, share) in self.shares(between) {
            match self.cell(Value::Row(row), column, node)? {
                Value::Number(x) => total = Operator::Add.apply(total, x * share),
                failure @ Value::Failed(_) => return Some(failure),
                other if *agreed.get_or_insert(other) == other => {}
                _ => return Some(self.fail(node, Cause::BetweenRows)),
            }
        }
        let is_whole = self.is_whole(node);
        Some(match whole(total) {
            None if is_whole => self.fail(node, Cause::Arithmetic(Fault::Fraction(total))),
            _ => agreed.unwrap_or(Value::Number(total)),
        })
    }

    pub(super) fn row_named(&mut self, name: Value, section: SectionId) -> Result<Value, Cause> {
        let rows = self
            .key(name)
            .map(|key| self.graph.rows_named(section, key));
        match rows.as_deref() {
            Some(&[row]) => Ok(Value::Row(row)),
            _ => Err(Cause::UnknownRow(section, name)),
        }
    }

    /// The element of `list` that stands where `name` does in `names`.
    pub(super) fn pick(&mut self, name: Value, list: Value, names: Value) -> Result<Value, Cause> {
        let Value::List { start, len } = names else {
            return Ok(names);
        };
        if !self.store.name_indexes.contains_key(&(start, len)) {
            let mut index = rustc_hash::FxHashMap::default();
            for (position, &name) in self.store.elements(&names).iter().enumerate() {
                if !self.has_room(0) {
                    break;
                }
                self.steps += 8 + self.name(name).len() as u64;
                index
                    .entry(fold(self.name(name)))
                    .and_modify(|found| *found = None)
                    .or_insert(Some(position as u32));
            }
            self.store.name_indexes.insert((start, len), index);
        }
        self.steps += self.name(name).len() as u64;
        match self.store.name_indexes[&(start, len)].get(&fold(self.name(name))) {
            Some(&Some(position)) => Ok(self.store.elements(&list)[position as usize]),
            found => Err(Cause::BadLink {
                name,
                names,
                twice: found.is_some(),
            }),
        }
    }

    /// Turns a probe's result into the answer to `exists`. Only the probe's own steps may come up
    /// empty, so a key that fails still fails.
    pub fn exists(&self, result: Value, probe: NodeId) -> Value {
        let graph = self.graph;
        let Some(failure) = self.failure(result) else {
            return match graph[probe] {
                Node::Operation(Operation::Applies(_), _) => result,
                _ => Value::YesNo(true),
            };
        };
        let mut steps = vec![probe];
        while let Some(step) = steps.pop() {
            if failure.node == Some(step) && failure.cause.is_absence() {
                // A die's range is no one number, so it can't be read, but it is there.
                return Value::YesNo(match failure.cause {
                    Cause::NotAvailable(row, column) => graph.can_roll(row, column),
                    _ => false,
                });
            }
            match &graph[step] {
                Node::Field(of, _) | Node::Cell(of, _) => steps.push(*of),
                Node::Let { value, body, .. } => steps.extend([*value, *body]),
                Node::Operation(Operation::Pick, operands) => steps.push(operands[1]),
                Node::Operation(
                    Operation::Lookup
                    | Operation::Position
                    | Operation::Applies(_)
                    | Operation::DesignValue(_),
                    operands,
                ) => steps.push(operands[0]),
                _ => {}
            }
        }
        result
    }
}
