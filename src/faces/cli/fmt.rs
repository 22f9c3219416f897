//! `wainwright fmt`

use super::console::{Console, Done};
use super::read_input;
use crate::jobs::Overwrite;
use crate::jobs::{Files, Session, Status};
use crate::language::diagnostic::Outcome;
use crate::language::source::words::{counted, printable};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};

/// Line up the tables and the spacing of .rules files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright fmt wagons.rules
  wainwright fmt --check rulesets")]
pub struct FmtArgs {
    /// Files to rewrite, or folders of them; `-` tidies standard input to standard output
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing, but name the files that are untidy, and exit with 1 if any is
    #[arg(long)]
    check: bool,
}

impl FmtArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        let (mut status, mut problems, mut already_tidy) = (Status::Fine, Vec::new(), 0);
        let mut paths = IndexMap::new();
        for named in &self.paths {
            match session.rules_files(named) {
                Ok(found) => paths.extend(
                    found
                        .into_iter()
                        .map(|path| (session.files().identity(&path), path)),
                ),
                Err(problem) => problems.push(problem),
            }
        }
        for path in paths.values() {
            match self.format(session, path) {
                Ok(Some(text)) => {
                    console.print(&text)?;
                    status = if self.check {
                        Status::Illegal
                    } else {
                        Status::Fine
                    };
                }
                Ok(None) => already_tidy += 1,
                Err(found) => problems.extend(found),
            }
        }
        if already_tidy > 0 {
            console.say(&format!("{} already tidy.", counted(already_tidy, "file")));
        }
        if problems.is_empty() {
            Ok(status)
        } else {
            Err(problems.into())
        }
    }

    /// Gives what to print for a file, or `None` if it is tidy already.
    fn format(&self, session: &mut Session, path: &Path) -> Outcome<Option<String>> {
        let input = read_input(session, path)?;
        let (formatted, name) = (session.format(&input)?, printable(&input.name));
        Ok(match formatted.first_change {
            _ if path == Path::new("-") && !self.check => Some(formatted.text),
            None => None,
            Some(line) if self.check => Some(format!("{name} is untidy, from line {line}.\n")),
            Some(_) => {
                let overwrite = Overwrite::IfStill(&input.bytes);
                session.save(path, formatted.text.as_bytes(), overwrite)?;
                Some(format!("Tidied {name}.\n"))
            }
        })
    }
}
