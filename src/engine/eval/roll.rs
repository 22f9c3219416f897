//! Rolls dice and tables. Results come from a seed's streams or, for exact odds, from `Paths`.

use super::allowed::Allowed;
use super::different::Undrawn;
use super::trace::Landing;
use super::{Cause, Evaluator, Place};
use crate::language::graph::{NodeId, RowId, SectionId, Value};
use crate::language::quantity::dice::Dice;
use crate::language::source::limits;

impl Evaluator<'_> {
    /// `times` is [`Value::Absent`] for a roll that is made once.
    pub(super) fn roll(
        &mut self,
        what: Value,
        column: usize,
        (times, different): (Value, bool),
        allowed: Allowed,
        node: NodeId,
    ) -> Result<Value, Cause> {
        let count = match times {
            Value::Number(count) if !(0.0..=limits::DICE.into()).contains(&count) => {
                return Err(Cause::RollCount(count));
            }
            Value::Number(count) => count as usize,
            _ => 1,
        };
        if let Value::Dice(dice) = what {
            // The dice are charged for at the start, so that too many are refused at once.
            self.steps += count as u64 * u64::from(self.store.dice(self.graph, dice).count());
        }
        if let Some(paths) = &mut self.paths {
            paths.rolls.insert(node);
        }
        let mut undrawn = match what {
            Value::Section(section) if different && self.has_room(0) => {
                Some(self.undrawn(section, column, count, allowed)?)
            }
            _ => None,
        };
        // Results pile up on the stack, which saves allocating for each roll.
        let start = self.stack.len();
        for _ in 0..if self.has_room(0) { count } else { 0 } {
            match what {
                Value::Section(section) => self.roll_on(section, column, allowed, &mut undrawn)?,
                Value::Dice(dice) => {
                    let total = match self.graph.dice.get(dice.index()) {
                        Some(dice) => self.total(dice, node)?,
                        None => self.total(&self.store.dice(self.graph, dice).clone(), node)?,
                    };
                    self.stack.push(total);
                }
                _ => {}
            }
        }
        Ok(match self.stack[start..] {
            _ if !self.has_room(0) => self.exhausted(),
            [only] if !self.graph.type_of(node).is_list() => only,
            _ => self.gather(start),
        })
    }

    fn total(&mut self, dice: &Dice, node: NodeId) -> Result<Value, Cause> {
        if self.paths.is_some() {
            return self.choose_total(dice, node).ok_or(Cause::Reported);
        }
        let total = self.throw(dice)?;
        self.note_throw(dice, total, None);
        Ok(Value::Number(total))
    }

    /// Starts a roll of `count` different rows, if that many can come up.
    fn undrawn(
        &mut self,
        section: SectionId,
        column: usize,
        count: usize,
        allowed: Allowed,
    ) -> Result<Undrawn, Cause> {
        let graph = self.graph;
        let mut rows = Vec::from_iter(graph.results(section, column));
        let search = self.store.elements(&allowed.rows).len() as u64 / 16;
        self.steps += rows.len() as u64 * (8 + search);
        rows.retain(|&row| !self.has_room(0) || self.allows(allowed, row));
        if rows.len() < count {
            return Err(Cause::TooFewRows(section, count, rows.len()));
        }
        Ok(Undrawn::new(graph, section, column, rows))
    }

    /// Rolls on a section, and on each that its rows send the roll to.
    fn roll_on(
        &mut self,
        first: SectionId,
        column: usize,
        allowed: Allowed,
        undrawn: &mut Option<Undrawn>,
    ) -> Result<(), Cause> {
        let graph = self.graph;
        let (mut next, mut pending, mut further) = (Some(first), Vec::new(), 0);
        while let Some(section) = next.take().or_else(|| pending.pop())
            && self.has_room(0)
        {
            // A row that says to roll twice may use up what the later rolls would have drawn.
            if undrawn.as_ref().is_some_and(|rows| !rows.is_live(section)) {
                continue;
            }
            let column = graph.die_of(section, column);
            let row = self.row(section, column, allowed.among(undrawn.as_ref()))?;
            if graph[row].instead.is_empty() {
                let result = graph.first_named(row);
                self.stack.push(Value::Row(result));
                self.steps += undrawn.as_mut().map_or(0, |rows| rows.draw(graph, result));
            }
            further += graph[row].instead.len();
            if further > limits::DICE as usize {
                return Err(Cause::EndlessRoll(first));
            }
            pending.extend(graph[row].instead.iter().rev());
        }
        Ok(())
    }

    /// Throws until a row stands, or sends the roll on.
    fn row(&mut self, section: SectionId, column: usize, allowed: Allowed) -> Result<RowId, Cause> {
        let graph = self.graph;
        let leads_on = |row: RowId| graph[row].instead.iter().any(|&other| other != section);
        let can_end = |row: RowId| {
            leads_on(row) || graph[row].instead.is_empty() && !self.is_rerolled(row, allowed)
        };
        let Some(faces) = graph[section].faces.get(&column) else {
            return Err(Cause::NothingToRoll(section));
        };
        let passed = match allowed.rows {
            Value::List { len: 0, .. } => None,
            _ => faces.iter().position(|&(_, row)| can_end(row)),
        };
        let die = graph[graph[section].table].columns[column].die.as_ref();
        let (die, passed) = die.zip(passed).ok_or(Cause::NothingPasses(section))?;
        let search = self.store.elements(&allowed.rows).len() as u64 / 16;
        self.steps += passed as u64 * (1 + search);
        if self.paths.is_some() {
            return match self.choose_row(section, column, allowed) {
                Some(Value::Row(row)) => Ok(row),
                _ => Err(Cause::Reported),
            };
        }
        loop {
            let total = self.throw(die)?;
            let row = graph[section].face(column, total);
            let row = row.ok_or(Cause::NothingToRoll(section))?;
            let is_rerolled = self.is_rerolled(row, allowed);
            self.steps += search + u64::from(die.count()) + 1;
            if self.trace.is_some() {
                let is_refused = graph[row].instead.is_empty() && !self.allows(allowed, row);
                let landing = match is_rerolled {
                    false => Landing::Stands,
                    true if is_refused => Landing::Refused,
                    true if graph[row].instead[..] == [section] => Landing::Again,
                    true => Landing::Repeat,
                };
                self.note_throw(die, total, Some((row, landing)));
            }
            if !is_rerolled || !self.has_room(0) {
                return Ok(row);
            }
        }
    }

    /// Whether a row only means throwing again: it says `again`, a `where` turns it down, or it
    /// could only repeat a row where they must be different.
    pub(super) fn is_rerolled(&self, row: RowId, allowed: Allowed) -> bool {
        let is_spent = |rows: &Undrawn| rows.is_spent(self.graph, row);
        match self.graph[row].instead[..] {
            _ if allowed.undrawn.is_some_and(is_spent) => true,
            [] => !self.allows(allowed, row),
            [only] => only == self.graph[row].section,
            _ => false,
        }
    }

    /// What is being worked out.
    pub(super) fn current_place(&self) -> Place {
        let frame = self.frames.last();
        frame.map(|frame| frame.place).unwrap_or_default()
    }
}
