//! Checks `x.field` and `x[key]`.

use super::Checker;
use crate::language::diagnostic::{Code, Diagnostic, error};
use crate::language::graph::{
    Entity, Namespace, Node, NodeId, Operation, PartId, TableId, Type, Value,
};
use crate::language::source::Span;
use crate::language::source::words::{counted, listed};
use crate::language::syntax::tree::{Expr, Name};
use itertools::Itertools;

impl Checker<'_> {
    pub fn field(&mut self, of: NodeId, name: &Name, span: Span) -> NodeId {
        match self.ty(of) {
            Type::Item(part) => {
                let found = self.graph[part].value(&name.text);
                self.record(name, |_| {
                    (found.map(Entity::Value), Namespace::Values(part))
                });
                match found {
                    Some(def) if matches!(self.graph[of], Node::This(_)) => self.read(def, span),
                    Some(def) => {
                        let ty = self.type_of_definition(def);
                        self.node(Node::Field(of, def), ty, span)
                    }
                    None if self.book.is_broken(&name.text) => self.broken(span),
                    None if part == PartId::VEHICLE
                        && let Some(fact) = self.about_the_vehicle(name, span) =>
                    {
                        fact
                    }
                    None => self.report(span, self.unknown_field(part, name)),
                }
            }
            Type::Row(table)
                if &*name.text == "name" && self.graph[table].column("name").is_none() =>
            {
                self.operation(Operation::NameOf, [of], Type::Text, span)
            }
            Type::Row(table) => match self.column(table, name) {
                Some(column) => self.cell(of, table, column, span),
                None => self.broken(span),
            },
            Type::Design(ruleset) => self.design_value(of, ruleset, name, span),
            Type::List(_) | Type::Section(..) => {
                let list = self.as_list(of);
                self.map(list, span, |checker, each| checker.field(each, name, span))
            }
            _ => {
                let help = format!(
                    "Only rows and items have values to read with a dot, such as `.{}`.",
                    name.text
                );
                self.mismatch(of, "a row or an item", &help);
                self.broken(span)
            }
        }
    }

    pub fn unknown_field(&self, part: PartId, name: &Name) -> Diagnostic {
        let owner = if part == PartId::VEHICLE {
            "the vehicle".to_owned()
        } else {
            format!("`{}`", self.graph[part].name)
        };
        let known = self.graph[part].values.keys().map(|name| &**name);
        error!(UnknownName, "{owner} has no value called `{}`", name.text)
            .at(name.span)
            .help(format!("It has {}.", listed(known.clone(), "and")))
            .suggest(&name.text, known)
    }

    /// Finds a column's index, or gives `None` once the mistake has been reported.
    pub fn column(&mut self, id: TableId, name: &Name) -> Option<usize> {
        let found = self.graph[id].column(&name.text);
        let entity = found.map(|column| Entity::Column(id, column));
        self.record(name, |_| (entity, Namespace::Columns(id)));
        let table = &self.graph[id];
        if found.is_none() && table.complete && !self.book.is_broken(&table.name) {
            let known = table.columns.iter().map(|column| &*column.name);
            self.problems.push(unknown_column(&table.name, name, known));
        }
        found
    }

    fn cell(&mut self, row: NodeId, table: TableId, column: usize, span: Span) -> NodeId {
        let ty = self.graph[table].columns[column].ty.clone();
        self.node(Node::Cell(row, column as u32), ty, span)
    }

    pub fn index(&mut self, of: &Expr, keys: &[Expr], span: Span) -> NodeId {
        let of = self.formula(of);
        let probing = std::mem::take(&mut self.scope.probing);
        let keys = self.formulas(keys);
        self.scope.probing = probing;
        match (self.ty(of), &keys[..]) {
            (Type::Section(table, depth), _) => self.lookup(of, table, depth as usize, &keys, span),
            (Type::List(_), &[key]) => self.pick(of, key, span),
            _ => {
                let help = "Square brackets look up a row of a table, or pick one element of a \
                            list. A row's cell is read with a dot.";
                self.mismatch(of, "a table", help);
                self.broken(span)
            }
        }
    }

    fn lookup(
        &mut self,
        of: NodeId,
        id: TableId,
        depth: usize,
        keys: &[NodeId],
        span: Span,
    ) -> NodeId {
        self.record_keys(of, id, depth, keys);
        let table = &self.graph[id];
        let (wanted, reached) = (&table.keys[depth..], depth + keys.len());
        let is_number = |&column: &usize| table.columns[column].ty.measure().is_some();
        let stops_short = keys.len() < wanted.len()
            && table.interpolate
            && wanted[..keys.len()].iter().any(is_number);
        if keys.len() > wanted.len() || stops_short {
            let mut names = wanted.iter().map(|&column| &table.columns[column].name);
            let takes = counted(wanted.len(), "key");
            let message = format!("`{}` takes {takes} here, not {}", table.name, keys.len());
            let help = format!("Look it up by [{}].", names.join(", "));
            return self.fail(Code::Arguments, span, message, &help);
        }
        let (is_last, is_grid) = (reached == table.keys.len(), table.is_grid);
        let mut operands = vec![of];
        for (offset, &key) in keys.iter().enumerate() {
            operands.push(self.key(key, id, depth + offset));
        }
        let ty = if is_last {
            Type::Row(id)
        } else {
            Type::Section(id, reached as u32)
        };
        let found = match self.fixed_lookup(&operands) {
            Ok(Some(entry)) => self.literal(entry, ty, span),
            Err(problem) if !self.scope.probing && self.graph[id].complete => {
                return self.report(span, problem);
            }
            _ => self.operation(Operation::Lookup, operands, ty, span),
        };
        if is_last && is_grid {
            self.cell(found, id, 2, span)
        } else {
            found
        }
    }

    fn key(&mut self, key: NodeId, id: TableId, depth: usize) -> NodeId {
        let table = &self.graph[id];
        let column = table.key(depth);
        let by_die = depth + 1 == table.keys.len() && table.die_columns().count() == 1;
        let (found, wanted) = (self.ty(key), column.ty.loosened());
        match (&found, &wanted) {
            (_, Type::Number(_) | Type::YesNo | Type::Unknown)
                if !(found.is_name() && column.die.is_some()) =>
            {
                self.coerce(key, &wanted)
            }
            (Type::Number(_), _) if by_die => self.coerce(key, &Type::NUMBER),
            // The table is reported already, for having no key to interpolate on.
            (Type::Number(_), _) if table.interpolate && table.keys.len() == 1 => {
                self.broken(self.graph.span(key))
            }
            _ if found.is_name() => {
                if !self.scope.probing && depth > 0 {
                    self.check_name_exists(key, &wanted);
                }
                key
            }
            _ => {
                let help = format!(
                    "The key `{0}` holds names. If it should hold numbers, \
                     give it a type, as in `{0}: whole`.",
                    column.name
                );
                self.mismatch(key, "a name", &help);
                self.broken(self.graph.span(key))
            }
        }
    }

    /// Looks up keys that are written out, so that a mistake is found before any vehicle is built.
    fn fixed_lookup(&self, operands: &[NodeId]) -> Result<Option<Value>, Diagnostic> {
        let mut entry = self.constant(operands[0]);
        for &key in &operands[1..] {
            let (Some(Value::Section(id)), span) = (entry, self.graph.span(key)) else {
                return Ok(None);
            };
            let (graph, section) = (&self.graph, &self.graph[id]);
            entry = Some(match self.constant(key) {
                Some(Value::Text(name)) => section
                    .named(graph.texts.key(name))
                    .ok_or_else(|| graph.unknown_key(graph.texts.get(name), id, span))?,
                Some(Value::Number(x)) if !graph[section.table].interpolate => section
                    .numbered(x)
                    .ok_or_else(|| graph.no_band(x, id, span))?,
                _ => return Ok(None),
            });
        }
        Ok(entry)
    }
}

pub fn unknown_column<'n>(
    table: &str,
    name: &Name,
    columns: impl Iterator<Item = &'n str> + Clone,
) -> Diagnostic {
    let (text, known) = (&name.text, listed(columns.clone(), "and"));
    error!(UnknownName, "`{table}` has no column called `{text}`")
        .at(name.span)
        .help(format!("Its columns are {known}."))
        .suggest(text, columns)
}
