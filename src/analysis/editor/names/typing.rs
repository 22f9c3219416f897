//! Follows types through a formula that may not parse yet. A list counts as one of its elements, since only names matter here.

use super::meaning::Meaning;
use super::reader::{Context, Reader};
use super::tokens::TokenKind;
use crate::language::graph::{DefId, PartId, Type};

/// Far more steps than any formula of a person's takes. It ends the search when a name is defined by itself.
const MOST_EFFORT: usize = 400;

/// The words that join a formula.
#[rustfmt::skip]
pub const JOINERS: [&str; 22] = [
    "if", "then", "else", "and", "or", "not", "for", "in", "is", "of", "with", "when", "where", "from", "to", "roll",
    "times", "least", "greatest", "yes", "no", "previous",
];

impl Reader<'_> {
    fn deeper(&self, work: impl FnOnce() -> Option<Type>) -> Option<Type> {
        let effort = self.effort.replace(self.effort.get() + 1);
        let ty = if effort < MOST_EFFORT { work() } else { None };
        if effort == 0 {
            self.effort.set(0);
        }
        ty.map(|ty| ty.element().clone())
    }

    /// The type of the term that ends just before a token.
    pub fn type_before(&self, index: usize) -> Option<Type> {
        let (tokens, last) = (&self.tokens, index.checked_sub(1)?);
        self.deeper(|| match tokens.code(last) {
            "vehicle" => Some(Type::Item(PartId::VEHICLE)),
            "this" => Some(Type::Item(self.part)),
            "previous" => self.own_type(),
            "]" if self.follows_term(tokens.group(last)?) => self.looked_up(last),
            ")" if self.follows_term(tokens.group(last)?) => self.called(tokens.group(last)?),
            ")" if tokens.before(tokens.group(last)?, 1) == "with" => self.type_before(tokens.group(last)? - 1),
            ")" | "]" => self.first_inside(tokens.group(last)?),
            _ => self.type_of(&self.meaning(last)?),
        })
    }

    /// Whether a bracket is a look-up or a call, and not a list or a group.
    pub fn follows_term(&self, open: usize) -> bool {
        let before = self.tokens.before(open, 1);
        let is_name = open > 0
            && self.tokens.sort(open - 1) == Some(TokenKind::Word)
            && (!JOINERS.contains(&before) || before == "previous");
        !self.is_vehicle() && (is_name || matches!(before, ")" | "]"))
    }

    fn first_inside(&self, open: usize) -> Option<Type> {
        self.type_before(self.tokens.until(open + 1, &[",", "for", "else"]))
    }

    fn called(&self, open: usize) -> Option<Type> {
        match self.meaning(open - 1)? {
            Meaning::Value(function) => Some(self.graph[function].ty.clone()),
            _ => self.first_inside(open),
        }
    }

    fn looked_up(&self, close: usize) -> Option<Type> {
        let of = self.type_before(self.tokens.group(close)?)?;
        let Type::Section(id, depth) = of else { return Some(of) };
        let (table, reached) = (&self.graph[id], depth + self.position(close) + 1);
        Some(match reached < table.keys.len() {
            true => Type::Section(id, reached),
            false if table.is_grid => table.columns[2].ty.clone(),
            false => Type::Row(id),
        })
    }

    /// How many commas stand before a token, inside its brackets.
    pub fn position(&self, index: usize) -> usize {
        self.tokens.earlier(index).filter(|&other| self.tokens.code(other) == ",").count()
    }

    pub fn type_of(&self, meaning: &Meaning) -> Option<Type> {
        match *meaning {
            Meaning::Value(def) => Some(self.graph[def].ty.clone()),
            Meaning::Table(table) => Some(Type::Section(table, 0)),
            Meaning::Part(part) => Some(Type::Item(part)),
            Meaning::Column(table, column) => Some(self.graph[table].columns[column].ty.clone()),
            Meaning::Local(index) => self.local_type(index),
            _ => None,
        }
    }

    fn local_type(&self, index: usize) -> Option<Type> {
        let tokens = &self.tokens;
        if tokens.before(index, 1) == "for" {
            return self.type_before(tokens.until(index + 1, &["if", "for", "where"])).map(as_element);
        }
        let parameter = self.own_definition().filter(|_| self.is_parameter(index));
        let checked =
            parameter.and_then(|function| Some(self.graph[function].parameters.get(self.position(index))?.1.clone()));
        checked.or_else(|| self.written_type(index + 1))
    }

    /// The type that is written after a `:`, if it is a table, a part or a key.
    fn written_type(&self, colon: usize) -> Option<Type> {
        let end = self.tokens.until(colon, &[",", "=", "when", "from", "starting"]);
        self.type_before(end).filter(|_| self.tokens.code(colon) == ":").map(as_element)
    }

    /// The value that this declaration declares or changes, if the checker knows it.
    fn own_definition(&self) -> Option<DefId> {
        let index = match self.opening() {
            "change" => {
                if self.tokens.code(2) == "." {
                    3
                } else {
                    1
                }
            }
            "input" | "function" => 1,
            _ => 0,
        };
        match self.meaning(index)? {
            Meaning::Value(def) => Some(def),
            _ => None,
        }
    }

    /// The type that the formula of this declaration or cell must have.
    fn own_type(&self) -> Option<Type> {
        let tokens = &self.tokens;
        let top = |marks: &[&str]| {
            (0..tokens.list.len()).find(|&index| tokens.group(index).is_none() && tokens.is_any(index, marks))
        };
        match (&self.ground, self.opening()) {
            (Context::Cell(ty), _) => Some(ty.clone()),
            (Context::Heading(_), _) => self.type_before(1),
            (_, "change") => self.type_before(top(&["=", "when"])?),
            _ => match self.own_definition() {
                Some(def) => Some(self.graph[def].ty.clone()),
                None => self.written_type(top(&[":"])?),
            },
        }
    }

    /// The type of the value that is wanted at a token.
    pub fn wanted(&self, index: usize) -> Option<Type> {
        let (tokens, group) = (&self.tokens, self.tokens.group(index));
        let before = |steps| tokens.before(index, steps);
        self.deeper(|| match before(1) {
            _ if index == 0 && self.is_vehicle() => Some(Type::Item(PartId::VEHICLE)),
            _ if index == 0 => self.own_type().filter(|_| matches!(self.ground, Context::Cell(_))),
            _ if self.is_equals(index - 1) => {
                match group.is_some() || self.is_vehicle() || matches!(self.opening(), "given" | "expect") {
                    true => self.type_before(index - 1),
                    false => self.own_type(),
                }
            }
            "==" | "!=" | "≠" => self.type_before(index - 1),
            "of" if before(2) == "one" => {
                self.type_before(index.checked_sub(if before(3) == "not" { 4 } else { 3 })?)
            }
            "[" | "(" | "," => self.wanted_inside(group?, index),
            "then" | "else" | "+" => {
                let start = tokens.earlier(index).find(|&other| tokens.is_any(other, &["=", ","]));
                self.wanted(start.or(group).map_or(0, |start| start + 1))
            }
            _ => None,
        })
    }

    fn wanted_inside(&self, open: usize, index: usize) -> Option<Type> {
        match (self.follows_term(open), self.tokens.code(open)) {
            (false, "(") if self.tokens.before(open, 1) == "with" => None,
            (false, "[" | "(") => self.wanted(open),
            (true, "(") => match self.meaning(open - 1)? {
                Meaning::Value(function) => Some(self.graph[function].parameters.get(self.position(index))?.1.clone()),
                _ => None,
            },
            (true, "[") => self.type_before(open).map(|of| match of {
                Type::Section(table, depth) => Type::Section(table, depth + self.position(index)),
                element => element,
            }),
            _ => None,
        }
    }

    /// Whether a token names an argument of the function that is being declared or changed.
    fn is_parameter(&self, index: usize) -> bool {
        let tokens = &self.tokens;
        let is_list = |open: usize| tokens.code(open) == "(" && (open == 2 || open == 4 && tokens.code(2) == ".");
        matches!(self.opening(), "function" | "change")
            && tokens.group(index).is_some_and(is_list)
            && matches!(tokens.before(index, 1), "(" | ",")
    }

    /// The names that this declaration binds and a token can see, the innermost first.
    pub fn locals(&self, index: usize) -> Vec<Meaning> {
        let tokens = &self.tokens;
        let around: Vec<Option<usize>> = tokens.groups(index).map(Some).chain([None]).collect();
        let mut found = Vec::new();
        for other in (0..tokens.list.len()).rev() {
            let meanings = match tokens.before(other, 1) {
                _ if self.is_parameter(other) => {
                    found.push((around.len(), Meaning::Local(other)));
                    continue;
                }
                "for" if !(other + 1..=tokens.until(other, &["if", "for"])).contains(&index) => {
                    vec![Meaning::Local(other)]
                }
                "least" | "greatest" if other == index || tokens.until(other, &["where"]) < index => {
                    vec![Meaning::Local(other)]
                }
                "roll" if around.contains(&tokens.group(other)) => self.rolled_columns(other, index),
                _ => continue,
            };
            if let Some(distance) = around.iter().position(|&group| group == tokens.group(other)) {
                found.extend(meanings.into_iter().map(|meaning| (distance, meaning)));
            }
        }
        found.sort_by_key(|&(distance, _)| distance);
        found.into_iter().map(|(_, meaning)| meaning).collect()
    }

    /// After the `where` of a roll, the row's columns are names.
    fn rolled_columns(&self, rolled: usize, index: usize) -> Vec<Meaning> {
        let tokens = &self.tokens;
        let filter = tokens.until(rolled, &["where", ",", "else"]);
        if tokens.code(filter) != "where" || !(filter + 1..tokens.until(filter, &[",", "else"])).contains(&index) {
            return Vec::new();
        }
        // In `roll T.fast where …`, the table comes before the dot.
        let end = if tokens.before(filter, 2) == "." { filter - 2 } else { filter };
        self.type_before(end).map(|ty| self.members(&ty)).unwrap_or_default()
    }
}

/// A table, as a type or after `for … in`, stands for one of its rows.
fn as_element(ty: Type) -> Type {
    match ty {
        Type::Section(table, _) => Type::Row(table),
        other => other,
    }
}
