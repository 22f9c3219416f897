//! Lowers look-ups, cells and `exists`.

use super::formula::LoweringFrame;
use super::term::FAILED;
use super::{Lowered, Lowerer, Term};
use crate::analysis::search::tape::{ColumnId, Step};
use crate::engine::eval::Place;
use crate::language::graph::{Content, Graph, Node, NodeId, Operation, RowId, SectionId, Value};
use std::slice::from_ref;

impl Lowerer<'_> {
    /// Lowers a look-up. The terms are a section and then its keys.
    pub(super) fn lookup(&mut self, terms: &[Term]) -> Lowered<Term> {
        let mut entry = terms[0].clone();
        for key in &terms[1..] {
            entry = self.each_case(&entry, |lowerer, section| match section {
                Value::Section(section) => lowerer.entry(section, key),
                _ => Ok(FAILED),
            })?;
        }
        Ok(entry)
    }

    pub(super) fn entry(&mut self, section: SectionId, key: &Term) -> Lowered<Term> {
        let graph = self.graph;
        match *key {
            Term::Number(x) => {
                let place = self.tape.add(Step::Band(section, x));
                let bands = graph[section].bands.iter();
                self.switch(place, bands.map(|&(_, entry)| Term::Fixed(entry)).collect())
            }
            _ => self.each_case(key, |lowerer, key| {
                let entry = lowerer.evaluator.entry(section, key);
                Ok(entry.map_or(FAILED, Term::Fixed))
            }),
        }
    }

    pub(super) fn row_cell(&mut self, row: &Term, column: usize, node: NodeId) -> Lowered<Term> {
        self.each_case(row, |lowerer, row| match row {
            Value::Row(row)
                if let Content::Formula(def) = lowerer.graph[row].cells[column].content =>
            {
                lowerer.read(Place::of_vehicle(def))
            }
            Value::Row(_) => Ok(lowerer
                .evaluator
                .cell(row, column, node)
                .map_or(FAILED, Term::Fixed)),
            _ => Ok(FAILED),
        })
    }

    /// Whether the first cell that fails, of those that this node reads, is in a row that passes
    /// the test. It fails where the row does.
    fn fails_at_row(
        &mut self,
        (node, of, column): (NodeId, NodeId, usize),
        frame: &mut LoweringFrame,
        test: fn(&Graph, RowId, usize) -> bool,
    ) -> Lowered<ColumnId> {
        let row = self.formula(of, frame)?;
        let mut answer = ColumnId::NO;
        for share in self.shares(&row)?.into_iter().rev() {
            let passes = self.tabulate_column(from_ref(&share.entry), |evaluator, values| {
                Value::YesNo(
                    matches!(values[0], Value::Row(row) if test(evaluator.graph, row, column)),
                )
            })?;
            let cell = self.row_cell(&share.entry, column, node)?;
            let sound = self.soundness(&cell);
            let fails = self.tape.add(Step::Fails(sound));
            let is_first = self.tape.and(share.present, fails);
            answer = self.tape.choose(is_first, passes, answer);
        }
        let sound = self.soundness(&row);
        Ok(self.tape.after(sound, answer))
    }

    pub(super) fn exists(&mut self, probe: NodeId, frame: &mut LoweringFrame) -> Lowered<Term> {
        let found = self.formula(probe, frame)?;
        let answer = match self.graph[probe] {
            Node::Operation(Operation::Applies(_), _) => self.column(&found)?,
            _ => {
                let sound = self.soundness(&found);
                self.tape.after(sound, ColumnId::YES)
            }
        };
        let is_absent = self.is_absent(probe, frame)?;
        let is_range = self.is_range(probe, frame)?;
        let answer = self.tape.choose(is_absent, is_range, answer);
        Ok(self.yes_no(answer))
    }

    /// Whether a probe ends at a die's range, which exists but can't be read. This never fails.
    fn is_range(&mut self, probe: NodeId, frame: &mut LoweringFrame) -> Lowered<ColumnId> {
        match self.graph[probe] {
            Node::Let { body, .. } => self.is_range(body, frame),
            Node::Cell(of, column) => {
                let is_range =
                    self.fails_at_row((probe, of, column as usize), frame, Graph::can_roll)?;
                let has_no_row = self.tape.add(Step::Fails(is_range));
                Ok(self.tape.choose(has_no_row, ColumnId::NO, is_range))
            }
            _ => Ok(ColumnId::NO),
        }
    }

    /// Whether one of a probe's own steps comes up empty, as opposed to failing. This never fails.
    fn is_absent(&mut self, probe: NodeId, frame: &mut LoweringFrame) -> Lowered<ColumnId> {
        let (from, is_empty) = match self.graph[probe] {
            Node::Field(of, def) => {
                let item = self.formula(of, frame)?;
                let is_off = self.each_place(&item, def, |lowerer, place| {
                    let applies = lowerer.applies(place)?;
                    Ok(Term::YesNo(lowerer.tape.not(applies)))
                })?;
                (of, self.column(&is_off)?)
            }
            Node::Cell(of, column) => {
                let is_blank = |graph: &Graph, row: RowId, column: usize| {
                    graph[row].cells[column].content == Content::NotAvailable
                };
                (
                    of,
                    self.fails_at_row((probe, of, column as usize), frame, is_blank)?,
                )
            }
            Node::Let { value, body, .. } => {
                // The body reads the value by way of its local, so it would fail too.
                (value, self.is_absent(body, frame)?)
            }
            Node::Operation(Operation::Lookup | Operation::Position, ref operands) => {
                // The step is empty where it fails and its operands do not.
                let (terms, result) =
                    (self.formulas(operands, frame)?, self.formula(probe, frame)?);
                let (sound, result) = (self.all_sound(&terms), self.soundness(&result));
                let fails = self.tape.add(Step::Fails(result));
                (operands[0], self.tape.after(sound, fails))
            }
            Node::Operation(Operation::Pick, ref operands) => {
                let Term::Fixed(names) = self.formula(operands[2], frame)? else {
                    return Err(self.unsupported("`exists` on a list whose names vary"));
                };
                // A name that is there twice is a failure, and no absence.
                let name = self.formula(operands[0], frame)?;
                let is_there = self.tabulate_column(&[name], |evaluator, values| {
                    let picked = evaluator.operate_on(probe, &[values[0], names, names]);
                    evaluator.exists(picked, probe)
                })?;
                (operands[1], self.tape.not(is_there))
            }
            Node::Operation(Operation::Applies(_), ref operands) => (operands[0], ColumnId::NO),
            _ => return Ok(ColumnId::NO),
        };
        let is_moot = self.tape.add(Step::Fails(is_empty));
        let earlier = self.is_absent(from, frame)?;
        let is_empty = self.tape.choose(is_moot, ColumnId::NO, is_empty);
        Ok(self.tape.add(Step::Either(earlier, is_empty)))
    }
}
