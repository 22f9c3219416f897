//! Offers what could be typed at the cursor.

use super::repair::{self, word_around};
use super::site::{Site, line_before};
use super::vehicle::is_json;
use super::{Analysis, FileNames, OpenFile};
use crate::engine::vehicle::toml_string;
use crate::language::check::built_in_entities;
use crate::language::graph::{Entity, Namespace, Occurrence, Role, TextId};
use crate::language::quantity::standard::STANDARD;
use crate::language::source::Span;
use crate::language::syntax::{keywords, quoted_text};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The name put in place of the word at the cursor, so that the checker says what could go there.
const PLACEHOLDER: &str = "_";
const VEHICLE_PLACEHOLDERS: [Option<&str>; 2] = [Some(PLACEHOLDER), Some("\"_\"")];

/// What kind of thing a name is, for the icon beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Icon {
    Input,
    Formula,
    Function,
    Table,
    Column,
    Choice,
    Part,
    Check,
    Unit,
    Rules,
    Sheet,
    Example,
    Keyword,
}

#[derive(Debug, serde::Serialize)]
pub struct Offer {
    pub name: String,
    /// The name as it must be typed there, with any quotes.
    pub typed: String,
    #[serde(skip)]
    pub icon: Icon,
    pub summary: String,
    pub doc: Option<Arc<str>>,
}

/// Spells a name as it is written between double quotes.
pub fn escaped(name: &str, is_vehicle: bool) -> String {
    let quoted = if is_vehicle {
        toml_string(name)
    } else {
        quoted_text(name)
    };
    quoted[1..quoted.len() - 1].to_owned()
}

impl Analysis<'_> {
    /// Gives the text that an offer would replace, and the offers, the likeliest first.
    pub fn complete(&mut self, open: &OpenFile, offset: usize) -> Option<(Span, Vec<Offer>)> {
        let text = &self.workspace.sources.get(open.file).text;
        let word = word_around(text, offset);
        let (span, syntax) = (Span::new(open.file, word.clone()), open.syntax.as_ref());
        let site = syntax.map(|syntax| Site::find(syntax, text, offset));
        let repair = match &site {
            Some(site) if site.is_first_word(text, word.start) => {
                let openers = keywords::openers_in(site.block());
                return Some((span, openers.map(keyword).collect()));
            }
            Some(site) => match repair::rules(text, site, word.clone(), Some(PLACEHOLDER)) {
                Some(repair) => repair,
                None if line_before(text, offset).contains('#') => return None,
                // No name can stand here, so only a word that joins a formula can.
                None => return Some((span, formula_keywords().map(keyword).collect())),
            },
            None => repair::vehicle(text, word.clone(), &VEHICLE_PLACEHOLDERS)?,
        };
        let is_in_number =
            text[..word.start].ends_with(|c: char| c.is_ascii_digit()) && word.start == offset;
        let declaration = site.map(|site| Span::new(open.file, site.range));
        self.with_names(open, &repair, &[word.start], |names| {
            let (replaced, occurrence) = names.at(word.start..word.start + PLACEHOLDER.len())?;
            if is_in_number && matches!(occurrence.namespace, Some(Namespace::Units)) {
                return None;
            }
            Some((replaced, names.offers(replaced, occurrence, declaration)))
        })?
    }
}

fn formula_keywords() -> impl Iterator<Item = &'static str> {
    keywords::RESERVED
        .into_iter()
        .chain(["vehicle", "is one of"])
}

fn keyword(phrase: &str) -> Offer {
    Offer {
        name: phrase.to_owned(),
        typed: phrase.to_owned(),
        icon: Icon::Keyword,
        summary: String::new(),
        doc: None,
    }
}

impl FileNames<'_> {
    fn offers(
        &self,
        replaced: Span,
        occurrence: &Occurrence,
        declaration: Option<Span>,
    ) -> Vec<Offer> {
        let is_formula = matches!(occurrence.namespace, Some(Namespace::Formula(..)));
        // A formula is not offered the value that it defines, and the placeholder is never offered.
        let is_useful = |entity: &Entity| match (entity, self.declared_at(entity)) {
            (Entity::Value(_), Some(at)) if is_formula => {
                !declaration.is_some_and(|own| own.contains(at))
            }
            (_, at) => at != Some(replaced),
        };
        let namespaces = occurrence.expected.iter().chain(&occurrence.namespace);
        let entities = namespaces.flat_map(|namespace| self.entities_in(namespace));
        let offers = entities.filter(is_useful).map(|entity| Offer {
            name: entity.name(self.graph).to_owned(),
            typed: self.as_typed(&entity, replaced, is_formula),
            icon: self.icon(&entity),
            summary: self.summary(&entity),
            doc: self.doc(&entity),
        });
        let mut seen = FxHashSet::default();
        offers
            .filter(|offer| seen.insert((offer.typed.clone(), offer.icon == Icon::Function)))
            .collect()
    }

    /// Lists a namespace in the order in which the checker looks through it.
    fn entities_in(&self, namespace: &Namespace) -> Vec<Entity> {
        let graph = self.graph;
        match namespace {
            Namespace::Formula(part, locals) => {
                let mut entities = locals.clone();
                for part in graph.outward(*part) {
                    entities.extend(graph.definition_entities(part));
                }
                entities.extend(graph.table_entities());
                // A line that declares nothing, such as a `change`, is known by its first word.
                let unfinished = self.index.unfinished.iter();
                let unfinished = unfinished.filter(|name| !keywords::is_starter(&name.text));
                entities.extend(unfinished.cloned().map(Entity::Unfinished));
                entities.extend(built_in_entities());
                entities.extend(formula_keywords().map(Entity::Keyword));
                entities
            }
            Namespace::Values(part) => {
                let values = graph[*part].values.values();
                values.copied().map(Entity::Value).collect()
            }
            Namespace::Columns(table) => graph.column_entities(*table).collect(),
            Namespace::Rows(section) => graph.choosable(*section).map(Entity::Row).collect(),
            Namespace::Choices(choices, section) => {
                let is_there = |key: &TextId| {
                    section.is_none_or(|section| graph[section].named(*key).is_some())
                };
                let declared = self.index.declarations_of(choices);
                let names = declared.into_iter().flat_map(|declared| &declared.names);
                let names = names.zip(choices.0.keys()).filter(|(_, key)| is_there(key));
                names
                    .map(|(name, _)| Entity::Choice(name.clone(), choices.clone()))
                    .collect()
            }
            Namespace::Types => {
                let words = keywords::TYPES.into_iter().chain(keywords::TYPE_PREFIXES);
                let declared = graph.table_entities().chain(graph.part_entities());
                let types = words.map(Entity::Keyword).chain(declared);
                types.chain(self.units()).collect()
            }
            // A number need not have a unit, so the formula may go on instead.
            Namespace::Units => self
                .units()
                .chain(formula_keywords().map(Entity::Keyword))
                .collect(),
            Namespace::Styles => {
                let words = keywords::STYLES.into_iter().map(Entity::Keyword);
                words.chain(self.units()).collect()
            }
            Namespace::Listed(entities) => entities.to_vec(),
        }
    }

    fn units(&self) -> impl Iterator<Item = Entity> {
        let own = self.graph.units.keys();
        let declared =
            own.map(|name| Entity::Unit(name.clone(), self.index.units.get(name).copied()));
        let all = declared.chain(STANDARD.keys().map(|&name| Entity::Unit(name.into(), None)));
        all.filter(|unit| unit.name(self.graph).starts_with(char::is_alphabetic))
    }

    /// Spells a name as it must be typed in the place of `replaced`.
    fn as_typed(&self, entity: &Entity, replaced: Span, is_formula: bool) -> String {
        let text = &self.workspace.sources.get(replaced.file).text;
        let name = entity.name(self.graph);
        let is_vehicle = self.open.syntax.is_none();
        let needs_quotes = match entity {
            Entity::Keyword("true" | "false") => false,
            Entity::Value(_) | Entity::Keyword(_) => {
                is_vehicle && (is_json(text) || !name.is_ascii())
            }
            // In rules, a name that is in neither a formula nor quotes is a table's cell.
            Entity::Row(_) | Entity::Choice(..) => is_vehicle || is_formula,
            _ => is_vehicle,
        };
        match text[..replaced.range().start].chars().next_back() {
            Some('"') => escaped(name, is_vehicle),
            Some('\'') if is_vehicle => name.to_owned(),
            _ if needs_quotes => format!("\"{}\"", escaped(name, is_vehicle)),
            _ => name.replace('|', "\\|"),
        }
    }

    fn icon(&self, entity: &Entity) -> Icon {
        match entity {
            Entity::Value(def) if self.graph[*def].role == Role::Input => Icon::Input,
            Entity::Value(def) if self.graph[*def].role == Role::Function => Icon::Function,
            Entity::BuiltIn { usage, .. } if usage.contains('(') => Icon::Function,
            Entity::Value(_)
            | Entity::DesignValue(..)
            | Entity::Local(..)
            | Entity::Unfinished(_)
            | Entity::BuiltIn { .. } => Icon::Formula,
            Entity::Table(_) => Icon::Table,
            Entity::Column(..) => Icon::Column,
            Entity::Row(_) | Entity::Choice(..) | Entity::Item(_) => Icon::Choice,
            Entity::Part(_) => Icon::Part,
            Entity::Check(..) => Icon::Check,
            Entity::Unit(..) => Icon::Unit,
            Entity::HouseRule(_) | Entity::Ruleset(..) => Icon::Rules,
            Entity::Keyword(_) => Icon::Keyword,
        }
    }
}
