//! The name index, which says what each name refers to and what else could stand in its place.

use super::{Choices, DefId, Graph, PartId, RowId, SectionId, TableId, Type};
use crate::language::source::Span;
use crate::language::syntax::tree::Name;
use ecow::EcoString;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Something that a name can refer to.
#[derive(Clone, Debug)]
pub enum Entity {
    /// An input, a formula or a function.
    Value(DefId),
    Table(TableId),
    Column(TableId, usize),
    Row(RowId),
    Choice(Name, Arc<Choices>),
    Part(PartId),
    Check(PartId, usize),
    /// A unit, which has no declaration if it is built in.
    Unit(EcoString, Option<Span>),
    /// A ruleset, which has no declaration unless its files are in use.
    Ruleset(EcoString, Option<Span>),
    HouseRule(Name),
    /// A parameter, or what a `for` or a goal binds.
    Local(Name, Type),
    /// A value of another ruleset, which a design has.
    DesignValue(Name, Type),
    /// One of a vehicle's items, by its name.
    Item(Name),
    /// A name whose declaration does not parse.
    Unfinished(Name),
    BuiltIn {
        name: &'static str,
        usage: &'static str,
    },
    Keyword(&'static str),
}

/// The entities among which a name is looked up. Large sets are listed only for completion.
#[derive(Clone, Debug)]
pub enum Namespace {
    /// What a formula in this part can read, after its own locals, of which the innermost is first.
    Formula(PartId, Vec<Entity>),
    Values(PartId),
    Columns(TableId),
    Rows(SectionId),
    /// These choices, or only those of them that the section has an entry for.
    Choices(Arc<Choices>, Option<SectionId>),
    Types,
    Units,
    Styles,
    Listed(Arc<[Entity]>),
}

/// One use or declaration of a name.
#[derive(Clone, Debug, Default)]
pub struct Occurrence {
    /// An unknown name has none.
    pub entity: Option<Entity>,
    /// A declaration has none, since its name is new.
    pub namespace: Option<Namespace>,
    /// The rows or choices that would fit in the place of an unknown name.
    pub expected: Option<Namespace>,
}

/// Where each of a type's choices is declared.
#[derive(Debug)]
pub struct ChoiceDeclarations {
    pub choices: Arc<Choices>,
    /// The names are in the order of `choices`.
    pub names: Vec<Name>,
    /// The table whose rows the choices name, if they are its last key.
    pub rows_of: Option<TableId>,
}

#[derive(Debug, Default)]
pub struct NameIndex {
    /// The span of a text includes its quotes.
    pub occurrences: BTreeMap<Span, Occurrence>,
    pub choices: Vec<ChoiceDeclarations>,
    /// Where the ruleset declares each of its own units, by name and by symbol.
    pub units: BTreeMap<EcoString, Span>,
    pub unfinished: Vec<Name>,
}

impl NameIndex {
    pub fn insert(&mut self, span: Span, entity: Option<Entity>, namespace: Option<Namespace>) {
        let occurrence = Occurrence {
            entity,
            namespace,
            expected: None,
        };
        self.occurrences.insert(span, occurrence);
    }

    pub fn declare(&mut self, span: Span, entity: Entity) {
        self.insert(span, Some(entity), None);
    }

    /// Finds the shortest name that covers a span.
    pub fn covering(&self, span: Span) -> Option<(Span, &Occurrence)> {
        let (mut last, first) = (span, Span::new(span.file, 0..0));
        last.end = u32::MAX;
        self.occurrences
            .range(first..=last)
            .filter(|(name, _)| name.contains(span))
            .map(|(name, occurrence)| (*name, occurrence))
            .min_by_key(|(name, _)| name.range().len())
    }

    pub fn declarations_of(&self, choices: &Arc<Choices>) -> Option<&ChoiceDeclarations> {
        let mut all = self.choices.iter();
        all.find(|declared| Arc::ptr_eq(&declared.choices, choices))
    }

    /// Gives the rows or choices that a text can name where this type, or a list of it, is wanted.
    pub fn values_of(&self, graph: &Graph, ty: &Type) -> Option<Namespace> {
        match ty.element() {
            Type::Row(table) => Some(Namespace::Rows(graph[*table].root)),
            Type::Choice(choices) => Some(match self.declarations_of(choices)?.rows_of {
                Some(table) => Namespace::Rows(graph[table].root),
                None => Namespace::Choices(choices.clone(), None),
            }),
            _ => None,
        }
    }

    /// Gives the names that a table's key can take. `section` is where earlier keys lead, if known.
    pub fn keys_of(
        &self,
        graph: &Graph,
        id: TableId,
        depth: usize,
        section: Option<SectionId>,
    ) -> Option<Namespace> {
        let table = &graph[id];
        let ty = &table.columns[*table.keys.get(depth)?].ty;
        let names_rows = depth + 1 == table.keys.len() && !table.is_grid;
        let own_rows = Namespace::Rows(section.unwrap_or(table.root));
        match self.values_of(graph, ty) {
            None if names_rows && matches!(ty, Type::Text) => Some(own_rows),
            Some(Namespace::Rows(rows)) if names_rows && rows == table.root => Some(own_rows),
            Some(Namespace::Choices(choices, _)) => Some(Namespace::Choices(choices, section)),
            other => other,
        }
    }

    /// Finds the row or choice that a text names.
    pub fn find_choice(&self, graph: &Graph, namespace: &Namespace, text: &str) -> Option<Entity> {
        let key = graph.texts.key_of(text)?;
        match namespace {
            Namespace::Rows(section) => {
                Some(Entity::Row(*graph.rows_named(*section, key).first()?))
            }
            Namespace::Choices(choices, _) => {
                let names = &self.declarations_of(choices)?.names;
                let name = names.get(choices.0.get_index_of(&key)?)?;
                Some(Entity::Choice(name.clone(), choices.clone()))
            }
            _ => None,
        }
    }
}

impl Entity {
    pub fn name<'a>(&'a self, graph: &'a Graph) -> &'a str {
        match self {
            Entity::Value(def) => &graph[*def].name,
            Entity::Table(table) => &graph[*table].name,
            Entity::Column(table, column) => &graph[*table].columns[*column].name,
            Entity::Row(row) => graph.row_name(*row),
            Entity::Part(part) => &graph[*part].name,
            Entity::Check(part, check) => &graph[*part].checks[*check].name,
            Entity::Unit(name, _) | Entity::Ruleset(name, _) => name,
            Entity::Choice(name, _) | Entity::Local(name, _) | Entity::DesignValue(name, _) => {
                &name.text
            }
            Entity::HouseRule(name) | Entity::Item(name) | Entity::Unfinished(name) => &name.text,
            Entity::BuiltIn { name, .. } | Entity::Keyword(name) => name,
        }
    }

    /// Gives the span of the declared name, which identifies an entity under any house rules.
    pub fn declared_at(&self, graph: &Graph) -> Option<Span> {
        match self {
            Entity::Value(def) => Some(graph[*def].span),
            Entity::Table(table) => Some(graph[*table].span),
            Entity::Column(table, column) => Some(graph[*table].columns[*column].span),
            Entity::Row(row) => {
                let key = *graph[graph[*row].table].keys.last()?;
                Some(graph[*row].cells.get(key)?.span)
            }
            Entity::Part(part) => Some(graph[*part].span),
            Entity::Check(part, check) => Some(graph[*part].checks[*check].span),
            Entity::Unit(_, span) | Entity::Ruleset(_, span) => *span,
            Entity::Choice(name, _) | Entity::Local(name, _) | Entity::DesignValue(name, _) => {
                Some(name.span)
            }
            Entity::HouseRule(name) | Entity::Item(name) | Entity::Unfinished(name) => {
                Some(name.span)
            }
            Entity::BuiltIn { .. } | Entity::Keyword(_) => None,
        }
    }
}

impl Graph {
    pub fn part_ids(&self) -> impl Iterator<Item = PartId> {
        (0..self.parts.len() as u32).map(PartId)
    }

    /// Lists the parts that have names, which the vehicle has not.
    pub fn part_entities(&self) -> impl Iterator<Item = Entity> {
        self.part_ids().skip(1).map(Entity::Part)
    }

    pub fn table_entities(&self) -> impl Iterator<Item = Entity> {
        (0..self.tables.len() as u32).map(|id| Entity::Table(TableId(id)))
    }

    pub fn column_entities(&self, table: TableId) -> impl Iterator<Item = Entity> {
        (0..self[table].columns.len()).map(move |column| Entity::Column(table, column))
    }

    /// Lists a part's values, and then its functions.
    pub fn definition_entities(&self, part: PartId) -> impl Iterator<Item = Entity> {
        let (values, functions) = (self[part].values.values(), self[part].functions.values());
        values.chain(functions).copied().map(Entity::Value)
    }

    /// Lists a part's values and functions, and then its checks.
    pub fn member_entities(&self, part: PartId) -> impl Iterator<Item = Entity> {
        self.definition_entities(part)
            .chain(self.check_entities(part))
    }

    pub fn check_entities(&self, part: PartId) -> impl Iterator<Item = Entity> {
        (0..self[part].checks.len()).map(move |check| Entity::Check(part, check))
    }

    /// Finds the section inside another that a key leads to.
    pub fn subsection(&self, section: SectionId, key: &str) -> Option<SectionId> {
        self[section].named(self.texts.key_of(key)?)?.as_section()
    }
}
