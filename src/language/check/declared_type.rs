//! Reads the types that declarations spell out.

use super::Checker;
use crate::language::diagnostic::{Code, error};
use crate::language::graph::{
    Choices, Domain, Entity, Measure, Namespace, PartId, TableId, Type, declaring_unit,
};
use crate::language::quantity::standard::STANDARD;
use crate::language::quantity::unit::Unit;
use crate::language::source::words::quoted;
use crate::language::syntax::keywords;
use crate::language::syntax::tree::{Expr, Name, TypeKind, TypeSyntax, UnitSyntax};
use std::sync::Arc;

impl Checker<'_> {
    /// Reads a type, and the domain that its values must also be in.
    pub fn declared_type(&mut self, syntax: &TypeSyntax) -> (Type, Domain) {
        let (ty, domain) = match &syntax.kind {
            TypeKind::OneOf(list) => self.link_type(list),
            TypeKind::Section(section) => {
                let node = self.formula(section);
                match self.ty(node) {
                    Type::Section(table, _) => (Type::Row(table), Domain::Section(node)),
                    _ => {
                        let help = "A table with several keys, `table T by kind, name`, \
                                    has sections such as `T[kind]`.";
                        (
                            self.mismatch(node, "a section of a table", help),
                            Domain::Any,
                        )
                    }
                }
            }
            _ => return (self.fixed_type(syntax), Domain::Any),
        };
        (if syntax.lists > 0 { ty.list() } else { ty }, domain)
    }

    fn link_type(&mut self, list: &Expr) -> (Type, Domain) {
        let list = self.list(list);
        let names = self.names_of(list);
        if self.ty(names).is_unknown() {
            (Type::Unknown, Domain::Any)
        } else {
            (self.element_type(list), Domain::Link { list, names })
        }
    }

    /// Reads a type that must not depend on any vehicle, such as a column's or an argument's.
    pub fn fixed_type(&mut self, syntax: &TypeSyntax) -> Type {
        let ty = match &syntax.kind {
            TypeKind::YesNo => Some(Type::YesNo),
            TypeKind::Whole(None) => Some(Type::WHOLE),
            TypeKind::Whole(Some(unit)) => self.unit(unit).map(Type::whole),
            TypeKind::Choices(names) => Some(self.choices(names)),
            TypeKind::Column(table, column) => self.column_type(table, column),
            TypeKind::Named(unit) => self.named_type(unit),
            TypeKind::DesignOf(ruleset) => self.design_of(ruleset),
            TypeKind::OneOf(_) | TypeKind::Section(_) => {
                let message =
                    "only an input or a formula can have a type that depends on the vehicle";
                let help = "Name the whole table or the part instead.";
                self.error(Code::WrongType, syntax.span, message, help);
                None
            }
        };
        let ty = ty.unwrap_or_default();
        if syntax.lists > 0 { ty.list() } else { ty }
    }

    fn choices(&mut self, names: &[Name]) -> Type {
        let mut choices = Choices::default();
        for name in names {
            let text = self.graph.texts.add(&name.text);
            if choices.0.insert(self.graph.texts.key(text), text).is_some() {
                let message = format!("{} is listed twice", quoted(&name.text));
                let help =
                    "Choices match whatever their case, so each must differ in more than that.";
                self.error(Code::Duplicate, name.span, message, help);
            }
        }
        let choices = Arc::new(choices);
        self.record_choice_declarations(&choices, names, None);
        Type::Choice(choices)
    }

    fn column_type(&mut self, table: &Name, column: &Name) -> Option<Type> {
        let id = self.table_named(&table.text);
        self.record(table, |_| (id.map(Entity::Table), Namespace::Types));
        let Some(id) = id else {
            let problem =
                error!(UnknownName, "there is no table called `{}`", table.text).at(table.span);
            let problem = problem
                .help("A type such as `Grip.ground` names a table and one of its keys.")
                .suggest(&table.text, self.book.tables.keys().map(|name| &**name));
            if !self.book.is_broken(&table.text) {
                self.problems.push(problem);
            }
            return None;
        };
        let index = self.column(id, column)?;
        let ty = self.graph[id].columns[index].ty.clone();
        if matches!(ty, Type::Nothing) {
            let name = format!("{}.{}", table.text, column.text);
            let message = format!("`{name}` can't be the type of this column");
            let help = "Name a key whose names are written in its own table.";
            self.error(Code::WrongType, column.span, message, help);
            return None;
        }
        Some(ty)
    }

    pub fn table_named(&self, name: &str) -> Option<TableId> {
        Some(TableId(self.book.tables.get_index_of(name)? as u32))
    }

    fn named_type(&mut self, syntax: &UnitSyntax) -> Option<Type> {
        let Some(word) = syntax.single_word() else {
            return self.unit(syntax).map(Type::quantity);
        };
        let name = &*word.text;
        let book = self.book;
        let found = match name {
            "number" => Some(Type::NUMBER),
            "percent" => Some(Type::Number(Measure::new(Unit::PLAIN, true))),
            "text" => Some(Type::Text),
            "dice" => Some(Type::Dice),
            _ if let Some(table) = self.table_named(name) => Some(Type::Row(table)),
            _ if let Some(part) = book.parts.get_index_of(name) => {
                Some(Type::Item(PartId(part as u32)))
            }
            _ => {
                self.check_not_stale(word);
                let is_design = name == "design" && !self.is_broken_unit(name);
                let quantity = self.graph.unit(name).cloned().map(Type::quantity);
                quantity.or(is_design.then_some(Type::Design(None)))
            }
        };
        self.record(word, |checker| {
            let entity = match found {
                Some(Type::Row(table)) => Some(Entity::Table(table)),
                Some(Type::Item(part)) => Some(Entity::Part(part)),
                _ => checker.unit_entity(&word.text),
            };
            (entity, Namespace::Types)
        });
        if found.is_none() && !self.is_broken_unit(name) {
            let declared = book.tables.keys().chain(book.parts.keys());
            let declared = declared.chain(self.graph.units.keys()).map(|name| &**name);
            let built_in = keywords::TYPES.into_iter().chain(STANDARD.keys().copied());
            let help = format!(
                "A type is number, whole, percent, yes/no, text, dice, a unit, a table or a part. \
                 {}",
                declaring_unit(name)
            );
            let problem = error!(UnknownUnit, "there is no type or unit called `{name}`");
            let problem = problem.at(word.span).help(help);
            self.problems
                .push(problem.suggest(name, declared.chain(built_in)));
        }
        found
    }
}
