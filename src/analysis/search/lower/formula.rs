//! Lowers each kind of node.

use super::term::FAILED;
use super::{DEEPEST, Lowered, LoweredWorld, Lowerer, Term};
use crate::analysis::search::tape::{ColumnId, Step};
use crate::engine::eval::Place;
use crate::language::graph::{DefId, Graph, Node, NodeId, Operation, PartId, Setting, Type, Value};
use crate::language::source::limits;

/// The place whose formula is being lowered, and the formula's locals.
pub struct LoweringFrame {
    place: Place,
    pub locals: Vec<Term>,
}

impl LoweringFrame {
    pub fn new(graph: &Graph, place: Place) -> LoweringFrame {
        LoweringFrame {
            place,
            locals: vec![FAILED; graph[place.def].locals as usize],
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn formula(&mut self, node: NodeId, frame: &mut LoweringFrame) -> Lowered<Term> {
        self.spend(1)?;
        if self.depth >= DEEPEST {
            return Err(self.unsupported("too long a chain of formulas"));
        }
        self.depth += 1;
        let term = self.node(node, frame);
        self.depth -= 1;
        term.or_else(|cause| self.hoist_value(frame.place, Some(node), cause))
    }

    pub(super) fn formulas(
        &mut self,
        nodes: &[NodeId],
        frame: &mut LoweringFrame,
    ) -> Lowered<Vec<Term>> {
        nodes.iter().map(|&it| self.formula(it, frame)).collect()
    }

    pub(super) fn formula_column(
        &mut self,
        node: NodeId,
        frame: &mut LoweringFrame,
    ) -> Lowered<ColumnId> {
        let term = self.formula(node, frame)?;
        self.column(&term)
    }

    fn node(&mut self, node: NodeId, frame: &mut LoweringFrame) -> Lowered<Term> {
        match self.graph[node] {
            Node::Broken => Ok(FAILED),
            Node::Constant(value) => Ok(Term::Fixed(value)),
            Node::Read(def) => self.read(self.evaluator.nearest(frame.place.item, def)),
            Node::This(part) => Ok(Term::Fixed(Value::Item(
                self.evaluator.store.enclosing(frame.place.item, part),
            ))),
            Node::Field(of, def) => {
                let of = self.formula(of, frame)?;
                self.each_place(&of, def, Self::read)
            }
            Node::Cell(row, column) => {
                let row = self.formula(row, frame)?;
                self.cell(&row, column as usize, node)
            }
            Node::Local(local) => Ok(frame.locals[local as usize].clone()),
            Node::Let { local, value, body } => {
                frame.locals[local as usize] = self.formula(value, frame)?;
                self.formula(body, frame)
            }
            Node::Arithmetic(first, ref rest) => {
                let mut total = self.formula_column(first, frame)?;
                for &(operator, right) in rest {
                    let right = self.formula_column(right, frame)?;
                    total = self.tape.arithmetic(operator, total, right);
                }
                Ok(self.number(total))
            }
            Node::Apply(function, x) => {
                let x = self.formula_column(x, frame)?;
                let result = self.tape.add(Step::Apply(function, x));
                Ok(self.number(result))
            }
            Node::Compare(comparison, a, b) => {
                let a = self.formula_column(a, frame)?;
                let b = self.formula_column(b, frame)?;
                let holds = self.tape.compare(comparison, a, b);
                Ok(self.yes_no(holds))
            }
            Node::Not(truth) => {
                let truth = self.formula_column(truth, frame)?;
                let opposite = self.tape.not(truth);
                Ok(self.yes_no(opposite))
            }
            Node::And(ref all) => self.logic(all, ColumnId::YES, frame),
            Node::Or(ref all) => self.logic(all, ColumnId::NO, frame),
            Node::If(ref branches, otherwise) => self.choice(branches, otherwise, frame),
            Node::Call(function, ref arguments) => self.call(function, arguments, frame),
            Node::For {
                local,
                list,
                filter,
                each,
            } => self.walk(local as usize, list, filter, each, frame),
            Node::Item {
                part,
                local,
                parent,
                ref inputs,
            } => self.item(part, local as usize, parent, inputs, frame),
            Node::WhatIf(body, ref settings) => self.what_if(body, settings, frame),
            Node::Goal { .. } => self.seek(node, frame),
            Node::Settle { start, pass } => self.settle(
                Place::new(frame.place.item, start),
                Place::new(frame.place.item, pass),
            ),
            Node::Exists(probe) => self.exists(probe, frame),
            Node::Operation(ref operation, ref operands) => {
                let terms = self.formulas(operands, frame)?;
                self.operation(node, operation, operands, &terms)
            }
        }
    }

    /// Applies `lower` to one definition, for each item that a term might be.
    pub(super) fn each_place(
        &mut self,
        item: &Term,
        def: DefId,
        lower: fn(&mut Self, Place) -> Lowered<Term>,
    ) -> Lowered<Term> {
        self.each_case(item, |lowerer, item| match item {
            Value::Item(item) => lower(lowerer, Place { item, def }),
            _ => Ok(FAILED),
        })
    }

    /// Goes on to each condition only where all before it are `on`.
    fn logic(&mut self, all: &[NodeId], on: ColumnId, frame: &mut LoweringFrame) -> Lowered<Term> {
        let mut result = on;
        for &condition in all {
            if result != on && self.tape.fixed(result).is_some() {
                break;
            }
            let next = self.formula_column(condition, frame)?;
            result = match on {
                ColumnId::YES => self.tape.and(result, next),
                _ => self.tape.choose(result, ColumnId::YES, next),
            };
        }
        Ok(self.yes_no(result))
    }

    fn choice(
        &mut self,
        branches: &[(NodeId, NodeId)],
        otherwise: NodeId,
        frame: &mut LoweringFrame,
    ) -> Lowered<Term> {
        let (mut open, mut last) = (Vec::new(), Some(otherwise));
        for &(condition, then) in branches {
            match self.formula_column(condition, frame)? {
                ColumnId::NO => {}
                settled @ (ColumnId::YES | ColumnId::FAILED) => {
                    last = (settled == ColumnId::YES).then_some(then);
                    break;
                }
                condition => open.push((condition, self.formula(then, frame)?)),
            }
        }
        let last = last.map_or(Ok(FAILED), |last| self.formula(last, frame))?;
        open.into_iter().try_rfold(last, |rest, (condition, then)| {
            self.switch(condition, vec![rest, then])
        })
    }

    fn call(
        &mut self,
        function: DefId,
        arguments: &[NodeId],
        frame: &mut LoweringFrame,
    ) -> Lowered<Term> {
        let place = self.evaluator.nearest(frame.place.item, function);
        let mut inner = LoweringFrame::new(self.graph, place);
        let arguments = self.formulas(arguments, frame)?;
        inner.locals.splice(..arguments.len(), arguments);
        let body = self.graph[function].formula;
        let body = body.map_or(Ok(FAILED), |body| self.formula(body, &mut inner))?;
        self.check_domain(place, body, &mut inner)
    }

    fn item(
        &mut self,
        part: PartId,
        local: usize,
        parent: NodeId,
        inputs: &[(DefId, NodeId)],
        frame: &mut LoweringFrame,
    ) -> Lowered<Term> {
        self.spend(self.graph[part].slots as usize)?;
        let item = match self.formula(parent, frame)? {
            Term::Fixed(Value::Item(parent))
                if self.evaluator.store[parent].depth < limits::NESTING =>
            {
                self.evaluator.new_item(part, parent, self.current, None)
            }
            _ => return Err(self.unsupported("items nested too deep")),
        };
        self.made.insert(item);
        frame.locals[local] = Term::Fixed(Value::Item(item));
        for &(def, value) in inputs {
            let term = self.formula(value, frame)?;
            self.given.insert(Place { item, def }, term);
        }
        Ok(Term::Fixed(Value::Item(item)))
    }

    fn what_if(
        &mut self,
        body: NodeId,
        settings: &[Setting],
        frame: &mut LoweringFrame,
    ) -> Lowered<Term> {
        let (mut supposed, mut sound) = (self.world().supposed.clone(), ColumnId::NO);
        self.spend(supposed.len())?;
        for setting in settings {
            let Term::Fixed(Value::Item(item)) = self.formula(setting.item, frame)? else {
                return Err(self.unsupported("a what-if on an item that varies"));
            };
            if self.made.contains(&item) || self.evaluator.is_made(item) {
                return Err(self.unsupported("a what-if on an item that a formula makes"));
            }
            let term = self.formula(setting.value, frame)?;
            let own = self.soundness(&term);
            sound = self.tape.after(own, sound);
            supposed.insert(Place::new(item, setting.def), term);
        }
        if self.worlds.len() >= limits::NESTING {
            return Err(self.unsupported("what-ifs nested too deep"));
        }
        self.worlds.push(LoweredWorld {
            supposed,
            ..LoweredWorld::default()
        });
        let term = self.formula(body, frame);
        self.worlds.pop();
        self.after(sound, term?)
    }

    fn operation(
        &mut self,
        node: NodeId,
        operation: &Operation,
        nodes: &[NodeId],
        terms: &[Term],
    ) -> Lowered<Term> {
        let are_enumerable = terms.iter().all(Term::is_enumerable);
        match *operation {
            Operation::Roll { .. } => Err(self.unsupported("a roll")),
            Operation::Given(def) => self.each_place(&terms[0], def, |lowerer, place| {
                let is_supposed = lowerer.world().supposed.contains_key(&place);
                let is_set = if is_supposed {
                    ColumnId::YES
                } else {
                    lowerer.is_given(place)
                };
                Ok(lowerer.yes_no(is_set))
            }),
            Operation::Applies(def) => self.each_place(&terms[0], def, |lowerer, place| {
                let applies = lowerer.applies(place)?;
                Ok(lowerer.yes_no(applies))
            }),
            Operation::List => self.gather(terms),
            Operation::IsAllowed(def) => self.each_place(&terms[0], def, Self::is_allowed),
            Operation::Inner if !are_enumerable => self.inner(&terms[0], &terms[1]),
            Operation::Template | Operation::Join | Operation::Lower => {
                self.template(node, nodes, terms)
            }
            Operation::Reduce(reduction) if !are_enumerable => self.reduce(reduction, &terms[0]),
            Operation::Position | Operation::Pick if !are_enumerable => {
                self.pick(node, operation, terms)
            }
            Operation::IsOneOf { as_names }
                if !are_enumerable && self.graph.type_of(nodes[1]).is_list() =>
            {
                self.is_one_of(&terms[0], &terms[1], as_names)
            }
            Operation::Lookup if !are_enumerable => match *self.graph.type_of(node) {
                Type::Row(table) if self.graph[table].interpolate => self.interpolate(terms),
                _ if self.may_interpolate(&terms[0])? => {
                    Err(self.unsupported("a section between rows"))
                }
                _ => self.lookup(terms),
            },
            _ => self.operate(node, terms),
        }
    }

    fn may_interpolate(&self, section: &Term) -> Lowered<bool> {
        let (graph, (_, values)) = (self.graph, self.cases(section)?);
        let mut sections = values.iter().filter_map(|value| value.as_section());
        Ok(sections.any(|section| graph[graph[section].table].interpolate))
    }

    fn is_allowed(&mut self, place: Place) -> Lowered<Term> {
        if self.given(place).is_none() {
            return Ok(Term::Fixed(Value::YesNo(true)));
        }
        let known = self.place(place)?;
        let sound = self.soundness(&known.term);
        let sound = self.tape.and(known.applies, sound);
        let fails = self.tape.add(Step::Fails(sound));
        let is_refused = self.tape.and(self.is_given(place), fails);
        let is_allowed = self.tape.not(is_refused);
        Ok(self.yes_no(is_allowed))
    }

    pub(super) fn operate(&mut self, node: NodeId, terms: &[Term]) -> Lowered<Term> {
        self.tabulate(terms, |evaluator, values| {
            evaluator.operate_on(node, values)
        })
    }

    fn template(&mut self, node: NodeId, pieces: &[NodeId], terms: &[Term]) -> Lowered<Term> {
        let mut types = pieces.iter().map(|&it| self.graph.type_of(it).element());
        if self.are_few(terms) && !types.clone().any(|ty| matches!(ty, Type::Item(_))) {
            return self.operate(node, terms);
        }
        if types.any(|ty| matches!(ty, Type::Row(table) if self.graph[*table].interpolate)) {
            return Err(self.unsupported("text made of an interpolation"));
        }
        Ok(Term::Words(self.all_sound(terms)))
    }

    /// A column that fails wherever any of these does.
    pub(super) fn all_sound(&mut self, terms: &[Term]) -> ColumnId {
        terms.iter().fold(ColumnId::NO, |rest, term| {
            let own = self.soundness(term);
            self.tape.after(own, rest)
        })
    }
}
