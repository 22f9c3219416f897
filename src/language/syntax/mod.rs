//! Parses text into a syntax tree. pest's types stay inside this module.

mod affixed;
mod cell;
mod declaration;
mod dice;
mod expr;
mod formula;
pub mod keywords;
pub mod layout;
mod literal;
mod mistake;
pub mod outline;
mod parser;
mod placement;
mod shortcut;
mod table;
pub mod tree;

pub use affixed::{Affixed, prefixed_key};
pub use cell::{NumberKey, dice_range, key, lone_number};
pub use dice::named_dice;
pub use shortcut::is_usual_number;
pub use table::is_ruled;

use crate::language::diagnostic::{Diagnostic, error, is_flood};
use crate::language::source::{FileId, Span};
use parser::{Parser, Rule};
use tree::{Declaration, DeclarationKind, Expr, Header};

/// One `.rules` file, with whatever of it could be read.
#[derive(Debug)]
pub struct ParsedFile {
    pub id: FileId,
    pub declarations: Vec<Declaration>,
    pub problems: Vec<Diagnostic>,
}

impl ParsedFile {
    pub fn parse(id: FileId, text: &str) -> ParsedFile {
        let mut problems = Vec::new();
        let mut declarations =
            declaration::block(text, Span::new(id, 0..text.len()), 0, &mut problems);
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
            declarations,
            problems,
        }
    }

    /// Gives the header of a file of house rules.
    pub fn extends(&self) -> Option<&Header> {
        self.header().filter(|header| header.extends)
    }

    pub fn header(&self) -> Option<&Header> {
        let mut declarations = self.declarations.iter();
        declarations.find_map(|declaration| match &declaration.kind {
            DeclarationKind::Header(header) => Some(&**header),
            _ => None,
        })
    }
}

/// Reads a formula that stands alone, in a cell or on the command line. `span` is where `text` is.
pub fn formula(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    let parser = Parser::new(text, span);
    parser.formula(parser.parse(Rule::lone_formula)?)
}
