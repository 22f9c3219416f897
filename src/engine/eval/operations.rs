//! The operations that need all their operands.

use super::allowed::Allowed;
use super::{Cause, Evaluator, Place, first_failure};
use crate::language::graph::{Node, NodeId, Operation, Reduction, SectionId, TextId, Value};
use crate::language::quantity::arithmetic::{Operator, same};
use crate::language::quantity::dice::{Dice, DiceFault};
use crate::language::source::limits;
use crate::language::source::words::fold;

impl Evaluator<'_> {
    /// Replaces the operands on the stack with the result. Gives `None` if a frame must run first.
    pub(super) fn operate(&mut self, node: NodeId) -> Option<()> {
        let Node::Operation(operation, operands) = &self.graph[node] else {
            return Some(());
        };
        let start = self.stack.len() - operands.len();
        let result = match first_failure(&self.stack[start..]) {
            Some(failure) => failure,
            None => self
                .apply(operation, operands, start, node)?
                .unwrap_or_else(|cause| self.fail(node, cause)),
        };
        self.stack.truncate(start);
        self.stack.push(result);
        Some(())
    }

    fn apply(
        &mut self,
        operation: &Operation,
        nodes: &[NodeId],
        start: usize,
        node: NodeId,
    ) -> Option<Result<Value, Cause>> {
        let graph = self.graph;
        let operand = |at: usize| *self.stack.get(start + at).unwrap_or(&Value::Absent);
        let (first, second, third) = (operand(0), operand(1), operand(2));
        Some(match (operation, first, second) {
            (Operation::List, ..) => Ok(self.gather(start)),
            (Operation::Reduce(reduction), list, _) => {
                let result = self.reduce(*reduction, list);
                if matches!(
                    graph[nodes[0]],
                    Node::For { .. } | Node::Operation(Operation::List, _)
                ) {
                    self.release(list);
                }
                result
            }
            (Operation::Position, list, Value::Number(n)) => {
                let elements = self.store.elements(&list);
                let element = elements.get((n as usize).wrapping_sub(1)).copied();
                element.ok_or(Cause::NoPosition(n, elements.len()))
            }
            (Operation::Pick, name, list) => self.pick(name, list, third),
            (&Operation::Equal { as_names }, a, b) => Ok(Value::YesNo(self.equal(a, b, as_names))),
            (Operation::IsOneOf { .. }, Value::Number(total), Value::Dice(dice)) => {
                let mut left = limits::STEPS.saturating_sub(self.steps);
                let answer = self.store.dice(graph, dice).can_give(total, &mut left);
                self.steps = answer.map_or(limits::STEPS + 1, |_| limits::STEPS - left);
                Ok(answer.map_or_else(|| self.exhausted(), Value::YesNo))
            }
            (&Operation::IsOneOf { as_names }, wanted, list) => {
                Ok(Value::YesNo(self.find_in(wanted, list, as_names).is_some()))
            }
            (&Operation::PositionOf { as_names }, wanted, list) => {
                self.position(wanted, list, as_names)
            }
            (Operation::Range, Value::Number(first), Value::Number(last)) => {
                self.range(first, last)
            }
            (&Operation::Arrange(how), ..) => self.arrange(how, &nodes[1..], start),
            (Operation::Template, ..) => self.template(nodes, start)?,
            (Operation::Join, list, between) => {
                let last = if nodes.len() > 2 { third } else { between };
                self.join(list, nodes[0], [between, last])?
            }
            (Operation::Lower, text, _) => Ok(self.new_text(self.name(text).to_lowercase())),
            (Operation::Title, ..) => Ok(self.new_text(self.title.to_string())),
            (&Operation::Waived(name), ..) => {
                let name = graph.texts.get(name);
                Ok(Value::YesNo(
                    self.waived.iter().any(|waived| waived == name),
                ))
            }
            (Operation::Inner, Value::Item(holder), items) => {
                let items = self.store.elements(&items).iter().copied();
                let inner: Vec<Value> = items.filter(|it| it.as_item() > Some(holder)).collect();
                self.steps += inner.len() as u64;
                Ok(self.store.add_elements(inner))
            }
            (&Operation::IsAllowed(def), Value::Item(item), _) => {
                let place = Place { item, def };
                let is_refused = self.given_at(place).is_some() && self.demand(place)?.is_failure();
                Ok(Value::YesNo(!is_refused))
            }
            (Operation::ComesFrom(sources), Value::Item(item), _) => {
                let origin = self.store[item].origin;
                Ok(Value::YesNo(sources.binary_search(&origin).is_ok()))
            }
            (&Operation::DesignValue(name), Value::Design(design), _) => {
                self.design_value(design, name, node)
            }
            (Operation::IllegalDesigns, designs, _) => Ok(self.illegal_designs(designs)),
            (Operation::Lookup, Value::Section(section), _) => self.lookup(section, start + 1),
            (Operation::Rows, Value::Section(section), _) => Ok(self.list_of_rows(section)),
            (Operation::Reachable(columns), Value::Section(section), _) => {
                Ok(self.candidates(node, section, columns.as_deref().map(Vec::as_slice)))
            }
            (Operation::NameOf, Value::Row(row), _) => Ok(Value::Text(graph[row].name)),
            (Operation::RowNamed, name, Value::Section(section)) => self.row_named(name, section),
            (Operation::Choose(choices), name, _) => self
                .key(name)
                .and_then(|key| choices.0.get(&key))
                .map(|&choice| Value::Text(choice))
                .ok_or(Cause::UnknownChoice(name)),
            (&Operation::Given(def), Value::Item(item), _) => {
                self.note_input(Place { item, def });
                Ok(Value::YesNo(self.is_set(Place { item, def })))
            }
            (&Operation::Applies(def), Value::Item(item), _) => {
                let place = Place { item, def };
                match graph[def].when.filter(|_| !self.is_supposed(place)) {
                    Some(when) => Ok(self.demand(Place::new(item, when))?),
                    None => Ok(Value::YesNo(true)),
                }
            }
            (Operation::MakeDice, Value::Number(count), Value::Number(sides)) => {
                Dice::new(count, sides)
                    .map(|dice| self.store.add_dice(graph, dice))
                    .map_err(Cause::Dice)
            }
            (Operation::DiceArithmetic(operators), ..) => self
                .dice_arithmetic(operators, start)
                .map(|dice| self.store.add_dice(graph, dice))
                .map_err(Cause::Dice),
            (
                &Operation::Roll {
                    column,
                    many,
                    different,
                },
                what,
                _,
            ) => {
                let (times, allowed) = if many {
                    (second, third)
                } else {
                    (Value::Absent, second)
                };
                let allowed = Allowed::new(graph, allowed, nodes[nodes.len() - 1]);
                self.roll(what, column as usize, (times, different), allowed, node)
            }
            // Only a point between rows gets past the checker to here.
            _ => Err(Cause::BetweenRows),
        })
    }

    fn list_of_rows(&mut self, section: SectionId) -> Value {
        let rows: Vec<Value> = self.graph.choosable(section).map(Value::Row).collect();
        self.steps += rows.len() as u64;
        if self.has_room(size_of_val(&*rows)) {
            self.store.add_list(&rows)
        } else {
            self.exhausted()
        }
    }

    fn reduce(&mut self, reduction: Reduction, list: Value) -> Result<Value, Cause> {
        let elements = self.store.elements(&list);
        match reduction {
            Reduction::Count => return Ok(Value::Number(elements.len() as f64)),
            Reduction::First => return elements.first().copied().ok_or(Cause::Empty(reduction)),
            _ => self.steps += elements.len() as u64,
        }
        let (operator, if_empty) = match reduction {
            Reduction::Sum => (Operator::Add, Some(0.0)),
            Reduction::Product => (Operator::Multiply, Some(1.0)),
            Reduction::Min => (Operator::Min, None),
            Reduction::Max => (Operator::Max, None),
            Reduction::Any => return Ok(Value::YesNo(elements.contains(&Value::YesNo(true)))),
            _ => return Ok(Value::YesNo(!elements.contains(&Value::YesNo(false)))),
        };
        let mut numbers = elements.iter().filter_map(|element| element.as_number());
        let first = numbers.next().or(if_empty).ok_or(Cause::Empty(reduction))?;
        let step = |a: f64, b| {
            let x = operator.apply(a, b);
            if x.is_finite() {
                Ok(x)
            } else {
                Err(Cause::Arithmetic(operator.fault(a, b)))
            }
        };
        numbers.try_fold(first, step).map(Value::Number)
    }

    /// The name that a text or a row stands for.
    pub fn name(&self, value: Value) -> &str {
        match value {
            Value::Text(text) => self.store.text(self.graph, text),
            Value::Row(row) => self.graph.row_name(row),
            Value::Design(design) => self.design(design).map_or("", |design| &design.title),
            Value::YesNo(true) => "yes",
            Value::YesNo(false) => "no",
            _ => "",
        }
    }

    /// The key that a name matches among the ruleset's own.
    #[inline]
    pub(super) fn key(&mut self, name: Value) -> Option<TextId> {
        let texts = &self.graph.texts;
        match name {
            Value::Text(text) if text.index() < texts.count() => Some(texts.key(text)),
            Value::Row(row) => Some(texts.key(self.graph[row].name)),
            _ => {
                self.steps += self.name(name).len() as u64;
                texts.key_of(self.name(name))
            }
        }
    }

    pub fn equal(&mut self, a: Value, b: Value, as_names: bool) -> bool {
        self.steps += 1;
        match (a, b) {
            _ if a == b => true,
            _ if self.steps > limits::STEPS => false,
            (Value::Number(a), Value::Number(b)) => same(a, b),
            (Value::List { len, .. }, Value::List { len: other, .. })
            | (Value::Between { len, .. }, Value::Between { len: other, .. }) => {
                len == other
                    && (0..len as usize).all(|index| {
                        let [a, b] = [a, b].map(|list| self.store.elements(&list)[index]);
                        self.equal(a, b, as_names)
                    })
            }
            (Value::Dice(a), Value::Dice(b)) => {
                let [a, b] = [a, b].map(|dice| self.store.dice(self.graph, dice));
                (&a.handfuls, a.plus) == (&b.handfuls, b.plus)
            }
            _ if as_names => match (self.key(a), self.key(b)) {
                (None, None) => fold(self.name(a)) == fold(self.name(b)),
                (a, b) => a == b,
            },
            (Value::Text(_), Value::Text(_)) => {
                self.steps += self.name(a).len() as u64 / 64;
                self.name(a) == self.name(b)
            }
            _ => false,
        }
    }

    fn dice_arithmetic(&mut self, operators: &[Operator], start: usize) -> Result<Dice, DiceFault> {
        let as_dice = |value: Value| match value {
            Value::Dice(dice) => Ok(self.store.dice(self.graph, dice).clone()),
            Value::Number(x) => Dice::constant(x),
            _ => Err(DiceFault::Fraction),
        };
        let mut total = as_dice(self.stack[start])?;
        for (operator, &right) in operators.iter().zip(&self.stack[start + 1..]) {
            let right = as_dice(right)?;
            self.steps += (total.handfuls.len() * right.handfuls.len().max(1)) as u64;
            total = match operator {
                _ if self.steps > limits::STEPS => break,
                Operator::Add => total.added(&right)?,
                Operator::Subtract => total.added(&right.multiplied(-1.0)?)?,
                _ if right.handfuls.is_empty() => total.multiplied(right.plus as f64)?,
                _ => right.multiplied(total.plus as f64)?,
            };
        }
        Ok(total)
    }
}
