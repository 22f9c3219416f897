//! Checks `roll`.

use super::{Bound, Checker};
use crate::language::diagnostic::{Code, error};
use crate::language::graph::{Node, NodeId, Operation, TableId, Type, Value};
use crate::language::source::Span;
use crate::language::source::words::{listed, quoted};
use crate::language::syntax::tree::{Expr, ExprKind, RollSyntax};

impl Checker<'_> {
    pub fn roll(&mut self, roll: &RollSyntax, span: Span) -> NodeId {
        if !self.scope.may_roll {
            self.for_names_only(|checker| {
                checker.scope.may_roll = true;
                checker.roll(roll, span);
                checker.scope.may_roll = false;
            });
            let message = "dice are only rolled in an input's default, outside any what-if";
            let help = "Make the roll an input, as in `input wear: whole = roll 2d6`, \
                        and use that. Then a vehicle can record what was rolled.";
            return self.fail(Code::MisplacedRoll, span, message, help);
        }
        let (what, column) = self.rolled_source(&roll.what);
        let what = self.starting_section(what);
        let different = roll.different;
        let (times, many) = (roll.times.as_ref(), roll.times.is_some());
        let times = times.map(|times| self.formula_as(times, &Type::WHOLE));
        let result = |ty: Type| if many { ty.list() } else { ty };
        let Type::Section(table, depth) = self.ty(what) else {
            if let Some(filter) = roll.filter.as_ref().filter(|_| !self.ty(what).is_unknown()) {
                let message = "`where` tests the rows of a table, and these are plain dice";
                let help = "Make a table of the results, with a die column.";
                self.error(Code::WrongType, filter.span, message, help);
            }
            if different && !self.ty(what).is_unknown() {
                let message = "`different` draws rows of a table, and these are plain dice";
                let help = "Write `times`, or make a table of the results, with a die column.";
                self.error(Code::WrongType, roll.what.span, message, help);
            }
            self.record_skipped(&roll.filter);
            let dice = self.coerce(what, &Type::Dice);
            let ty = if self.ty(dice).is_unknown() {
                Type::Unknown
            } else {
                result(Type::WHOLE)
            };
            let operands: Vec<NodeId> = [dice].into_iter().chain(times).collect();
            let roll = Operation::Roll {
                column: 0,
                many,
                different,
            };
            return self.operation(roll, operands, ty, span);
        };
        let Some(column) = self.die_column(table, depth as usize, column, roll.what.span) else {
            if let Some(filter) = &roll.filter {
                self.for_names_only(|checker| _ = checker.allowed_rows(what, table, filter));
            }
            return self.broken(span);
        };
        if !many {
            self.check_single_result(what, table, span);
        }
        if let Some(times) = times.filter(|_| different) {
            self.check_enough_rows(what, column, times, span);
        }
        self.with_shared(what, |checker, section| {
            let filter = roll.filter.as_ref();
            let allowed = filter.map(|filter| checker.allowed_rows(section, table, filter));
            let operands: Vec<NodeId> = [section].into_iter().chain(times).chain(allowed).collect();
            let (column, ty) = (column as u32, result(Type::Row(table)));
            checker.operation(
                Operation::Roll {
                    column,
                    many,
                    different,
                },
                operands,
                ty,
                span,
            )
        })
    }

    /// Rolls a side of a comparison, since a question for odds such as `2d6 >= 7` is about a throw.
    pub fn rolled_for_odds(&mut self, side: NodeId) -> NodeId {
        if !(self.scope.may_roll
            && matches!(self.ty(side), Type::Dice)
            && self.graph.questions.contains(&self.scope.def))
        {
            return side;
        }
        let roll = Operation::Roll {
            column: 0,
            many: false,
            different: false,
        };
        self.operation(roll, [side], Type::WHOLE, self.graph.span(side))
    }

    /// Checks what is rolled, and finds the die column if one is named.
    fn rolled_source(&mut self, what: &Expr) -> (NodeId, Option<usize>) {
        let ExprKind::Field(of, name) = &what.kind else {
            return (self.formula(what), None);
        };
        let of = self.formula(of);
        if let Type::Section(table, _) = self.ty(of)
            && let Some(column) = self.graph[table].column(&name.text)
            && self.graph[table].columns[column].die.is_some()
        {
            return (of, self.column(table, name));
        }
        (self.field(of, name, what.span), None)
    }

    /// A roll on a whole table starts at the section that has the table's own name, if there is one.
    fn starting_section(&mut self, what: NodeId) -> NodeId {
        let Type::Section(table, 0) = self.ty(what) else {
            return what;
        };
        let (root, name) = (self.graph[table].root, &self.graph[table].name);
        match self.graph.subsection(root, name) {
            Some(start) => {
                let span = self.graph.span(what);
                self.literal(Value::Section(start), Type::Section(table, 1), span)
            }
            None => what,
        }
    }

    fn check_enough_rows(&mut self, section: NodeId, column: usize, times: NodeId, span: Span) {
        if let Some(Value::Section(section)) = self.constant(section)
            && let Some(Value::Number(wanted)) = self.constant(times)
            && self.graph[self.graph[section].table].complete
        {
            let rows = self.graph.results(section, column).len();
            if wanted > rows as f64 {
                let (cause, help) = self.graph.too_few_rows(section, wanted, rows);
                self.error(Code::NoRow, span, format!("this roll {cause}"), help);
            }
        }
    }

    fn die_column(
        &mut self,
        table: TableId,
        depth: usize,
        named: Option<usize>,
        span: Span,
    ) -> Option<usize> {
        let table = &self.graph[table];
        let (name, dice): (_, Vec<usize>) = (&table.name, table.die_columns().collect());
        let (message, help) = match (named, &dice[..]) {
            _ if depth + 1 < table.keys.len() => (
                format!("`{name}` has sections, and a roll is made on one of them"),
                format!("Say which, as in `roll {name}[kind]`."),
            ),
            (Some(column), _) | (None, &[column]) => return Some(column),
            (None, &[first, ..]) if table.has_die_per_section => return Some(first),
            (None, []) => (
                format!("`{name}` has no die column"),
                "Give it one, with a heading such as `d6` or `d100`.".to_owned(),
            ),
            (None, _) => {
                let choices = dice
                    .iter()
                    .map(|&column| format!("`roll {name}.{}`", table.columns[column].name));
                (
                    format!("`{name}` has several die columns"),
                    format!("Say which: {}.", listed(choices, "or")),
                )
            }
        };
        self.error(Code::BadDice, span, message, &help);
        None
    }

    fn check_single_result(&mut self, section: NodeId, table: TableId, span: Span) {
        let graph = &self.graph;
        let section = self.constant(section).and_then(Value::as_section);
        let sections = graph.reachable(section.unwrap_or(graph[table].root));
        let mut rows = sections.iter().flat_map(|&section| &graph[section].rows);
        if let Some(&row) = rows.find(|&&row| graph[row].instead.len() > 1) {
            let message = "this roll could give several rows, and it has room for one";
            let label = quoted(graph.row_name(row)) + " leads to more than one roll";
            let problem = error!(Redirect, "{message}")
                .at(span)
                .label(graph[row].span, label)
                .help("Write `roll 1 times …`, and put `list of` before the input's type.");
            self.problems.push(problem);
        }
    }

    /// Lists the rows that a `where` allows.
    fn allowed_rows(&mut self, section: NodeId, table: TableId, filter: &Expr) -> NodeId {
        let (row, span) = (Type::Row(table), filter.span);
        let local = self.new_locals(Node::FOR_LOCALS);
        let filter = self.with_binding(Bound::Columns, local, row.clone(), |checker| {
            checker.without_rolls(|checker| checker.formula_as(filter, &Type::YesNo))
        });
        let reachable =
            Operation::Reachable(self.columns_read(filter, local, table).map(Into::into));
        let list = self.operation(reachable, [section], row.clone().list(), span);
        let each = self.node(Node::Local(local), row.clone(), span);
        self.for_node(local, list, Some(filter), each, row, span)
    }

    /// Finds the columns that a `where` reads of the row in `local`.
    /// It gives `None` if anything else can tell rows apart.
    fn columns_read(&self, filter: NodeId, local: u32, table: TableId) -> Option<Vec<usize>> {
        let graph = &self.graph;
        let is_row = |node: NodeId| matches!(graph[node], Node::Local(read) if read == local);
        let (mut columns, mut open) = (std::collections::BTreeSet::new(), vec![filter]);
        while let Some(node) = open.pop() {
            match graph[node] {
                Node::Cell(of, column)
                    if is_row(of) && graph[table].columns[column as usize].die.is_none() =>
                {
                    columns.insert(column as usize);
                }
                _ if is_row(node) => return None,
                _ => graph[node].operands(|operand, _| open.push(operand)),
            }
        }
        Some(columns.into_iter().collect())
    }
}
