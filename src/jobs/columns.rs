//! Reads the names of the figures by which vehicles are to be compared.

use super::Session;
use crate::analysis::columns::ColumnChoice;
use crate::language::diagnostic::{Outcome, error};
use crate::language::syntax::tree::Name;

impl Session {
    /// Each of `lists` holds names, separated by commas. With no lists, the figures are the usual
    /// ones.
    pub fn columns(&mut self, lists: &[String]) -> Outcome<ColumnChoice> {
        let mut names = Vec::new();
        for list in self.workspace.arguments("--columns", lists) {
            let (before, mut start) = (names.len(), 0);
            for piece in list.text.split(',') {
                let (name, from) = (piece.trim(), start + piece.len() - piece.trim_start().len());
                if !name.is_empty() {
                    names.push(Name::new(name, list.span.within(from..from + name.len())));
                }
                start += piece.len() + 1;
            }
            if names.len() == before {
                let help = "Separate their names with commas, as in `--columns speed,price`.";
                let problem = error!(Usage, "--columns names no figures");
                return Err(problem.at(list.span).help(help).into());
            }
        }
        Ok(ColumnChoice::new(names))
    }
}
