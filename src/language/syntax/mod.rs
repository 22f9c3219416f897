//! Parses text into a syntax tree. pest's types stay inside this module.

mod affixed;
mod cell;
mod declaration;
mod deferred;
mod depth;
mod dice;
mod expr;
mod formula;
pub mod keywords;
pub mod layout;
mod literal;
mod mistake;
pub mod outline;
mod pairs;
mod parser;
mod placement;
mod shortcut;
mod table;
pub mod tree;

pub use affixed::{Affixed, prefixed_key};
pub use cell::{NumberKey, dice_range, key, lone_number};
pub use deferred::Reading;
pub use dice::named_dice;
pub use shortcut::is_usual_number;
pub use table::is_ruled;

use crate::language::diagnostic::{Diagnostic, error, is_flood};
use crate::language::source::{FileId, Span};
use parser::{Parser, Rule};
use tree::{Declaration, DeclarationKind, Example, Expr, Header, Name, TypeKind, TypeSyntax};

/// One `.rules` file, with whatever of it could be read.
#[derive(Debug)]
pub struct ParsedFile {
    pub id: FileId,
    pub declarations: Vec<Declaration>,
    /// The ruleset of each design that its values are declared to be. `None` is its own.
    pub design_types: Vec<Option<Name>>,
    pub problems: Vec<Diagnostic>,
}

impl ParsedFile {
    pub fn parse(id: FileId, text: &str) -> ParsedFile {
        ParsedFile::read(id, text, Reading::AtOnce)
    }

    pub fn read(id: FileId, text: &str, reading: Reading) -> ParsedFile {
        let (span, mut problems) = (Span::new(id, 0..text.len()), Vec::new());
        let mut declarations = declaration::block(text, span, 0, reading, &mut problems);
        placement::check(&mut declarations, &mut problems);
        if is_flood(&problems) {
            // The rest is unread, so this must count even if the mistakes are in a rule that is off.
            let problem = error!(
                Limit,
                "this file has too many mistakes to look for them all"
            );
            problems.push(problem.at(Span::new(id, text.len()..text.len())));
        }
        ParsedFile {
            id,
            design_types: design_types(&declarations),
            declarations,
            problems,
        }
    }

    /// Gives the header of a file of house rules.
    pub fn extends(&self) -> Option<&Header> {
        self.header().filter(|header| header.extends)
    }

    /// Lists the paths that the file includes.
    pub fn includes(&self) -> impl Iterator<Item = &Name> {
        let declarations = self.declarations.iter();
        declarations.filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Include(path) => Some(&**path),
            _ => None,
        })
    }

    /// Gives each example, with the house rule that it stands in.
    pub fn examples(&self) -> Vec<(&Example, Option<&Name>)> {
        examples(&self.declarations, None)
    }

    /// Lists the house rules that its top-level `with` lines name.
    pub fn standing_rules(&self) -> impl Iterator<Item = &Name> {
        self.declarations
            .iter()
            .flat_map(Declaration::standing_rules)
    }

    pub fn is_campaign(&self) -> bool {
        self.extends().is_some() && self.standing_rules().next().is_some()
    }

    /// Finds the first declaration that a file of house rules could not include.
    pub fn first_of_ruleset(&self) -> Option<&Declaration> {
        self.declarations.iter().find(|declaration| {
            use DeclarationKind::*;
            !matches!(
                declaration.kind,
                HouseRule(_) | Example(_) | With(_) | Include(_) | Credit(_) | Broken(_)
            )
        })
    }

    pub fn header(&self) -> Option<&Header> {
        let mut declarations = self.declarations.iter();
        declarations.find_map(|declaration| match &declaration.kind {
            DeclarationKind::Header(header) => Some(&**header),
            _ => None,
        })
    }
}

fn examples<'a>(
    declarations: &'a [Declaration],
    rule: Option<&'a Name>,
) -> Vec<(&'a Example, Option<&'a Name>)> {
    let inside = |declaration: &'a Declaration| match &declaration.kind {
        DeclarationKind::Example(example) => vec![(&***example, rule)],
        DeclarationKind::HouseRule(rule) => examples(&rule.body, Some(&rule.name)),
        _ => Vec::new(),
    };
    declarations.iter().flat_map(inside).collect()
}

pub fn design_types(declarations: &[Declaration]) -> Vec<Option<Name>> {
    let design = |ty: &TypeSyntax| match &ty.kind {
        TypeKind::DesignOf(ruleset) => Some(Some((**ruleset).clone())),
        TypeKind::Named(unit) if unit.single_word()?.text == "design" => Some(None),
        _ => None,
    };
    let mut found = Vec::new();
    for declaration in declarations {
        match &declaration.kind {
            DeclarationKind::Value(value) => {
                let parameters = value.parameters.iter().flatten().flat_map(|(_, ty)| ty);
                found.extend(parameters.chain(value.ty.as_deref()).filter_map(design));
            }
            DeclarationKind::Part(_, body) | DeclarationKind::Extend(_, body) => {
                found.extend(design_types(body))
            }
            DeclarationKind::HouseRule(rule) if rule.whole.may_have("design") => {
                found.extend(design_types(&rule.body))
            }
            _ => {}
        }
    }
    found
}

/// Writes text as a formula must, with its quotes.
pub fn quoted_text(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('{', "\\{"))
}

/// Reads a formula that stands alone, in a cell or on the command line. `span` is where `text` is.
pub fn formula(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    let parser = Parser::new(text, span);
    parser.formula(parser.parse(Rule::lone_formula)?)
}
