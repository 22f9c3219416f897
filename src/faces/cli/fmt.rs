//! `wainwright fmt`

use super::save::{Existing, save};
use super::session::{Done, Session, Status};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::format;
use crate::language::source::words::{counted, printable};
use crate::language::source::{FileId, Span};
use crate::language::syntax::ParsedFile;
use crate::project::{Workspace, display, has_extension};
use std::path::{Path, PathBuf};

/// Line up the tables and the spacing of .rules files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright fmt wagons.rules
  wainwright fmt --check rulesets")]
pub struct Fmt {
    /// Files to rewrite, or folders of them; `-` tidies standard input to standard output
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing, but name the files that are untidy, and exit with 1 if any is
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self, session: &mut Session) -> Done {
        let (mut status, mut problems) = (Status::Fine, Vec::new());
        let paths = self
            .paths
            .iter()
            .flat_map(|path| files(&session.workspace, path).map_err(|problem| problems.push(problem)))
            .flatten();
        let paths: indexmap::IndexMap<PathBuf, PathBuf> =
            paths.map(|path| (session.workspace.files.identity(&path), path)).collect();
        let mut tidy = 0;
        for path in paths.values() {
            let is_piped = path == Path::new("-");
            let (name, tidied) = match Tidied::read(&mut session.workspace, path) {
                Ok(tidied) => (printable(&session.workspace.sources.get(tidied.file).name).into_owned(), tidied),
                Err(found) => {
                    problems.extend(found);
                    continue;
                }
            };
            match tidied.first_change {
                _ if is_piped && !self.check => session.print(&tidied.text)?,
                None => tidy += 1,
                Some(line) if self.check => {
                    session.print(&format!("{name} is untidy, from line {line}.\n"))?;
                    status = Status::Illegal;
                }
                Some(_) => match save(path, tidied.text.as_bytes(), Existing::Replace) {
                    Ok(()) => session.print(&format!("Tidied {name}.\n"))?,
                    Err(problem) => problems.push(problem),
                },
            }
        }
        if tidy > 0 {
            session.say(&format!("{} already tidy.", counted(tidy, "file")));
        }
        if problems.is_empty() { Ok(status) } else { Err(problems.into()) }
    }
}

fn files(workspace: &Workspace, path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let refuse = |cause: &str| {
        Diagnostic::error(Code::Usage, format!("`{}` {cause}", display(path)))
            .help("Name a .rules file, or a folder that holds some.")
    };
    if workspace.files.is_folder(path) {
        return Some(workspace.files_in(path, &["rules"])?)
            .filter(|found| !found.is_empty())
            .ok_or_else(|| refuse("holds no .rules file"));
    }
    // A vehicle's file can pass for formulas.
    let is_other = workspace.files.is_file(path) && !has_extension(path, "rules");
    if is_other { Err(refuse("is not a .rules file")) } else { Ok(vec![path.to_path_buf()]) }
}

struct Tidied {
    file: FileId,
    /// With the file's own line endings, and its byte-order mark if it had one.
    text: String,
    first_change: Option<usize>,
}

impl Tidied {
    fn read(workspace: &mut Workspace, path: &Path) -> Outcome<Tidied> {
        let (name, bytes) = super::piped::read(workspace, path)?;
        let file = workspace.decode(&name, Some(path), &bytes, None)?;
        let before = &workspace.sources.get(file).text;
        let after = format::format(before).ok_or_else(|| match ParsedFile::parse(file, before).problems {
            problems if problems.is_empty() => {
                let problem =
                    Diagnostic::error(Code::Syntax, format!("`{name}` can't be tidied without changing what it says"));
                problem
                    .at(Span::new(file, 0..0), "")
                    .help("It is left as it is. Try a space around each operator.")
                    .into()
            }
            problems => problems,
        })?;
        let same = before.bytes().zip(after.bytes()).take_while(|(old, new)| old == new).count();
        let first_change = (*before != after).then(|| workspace.sources.get(file).line_index(same as u32) + 1);
        let mark = if encoding_rs::Encoding::for_bom(&bytes).is_some() { "\u{feff}" } else { "" };
        let ending = if bytes.contains(&b'\r') && bytes.contains(&b'\n') { "\r\n" } else { "\n" };
        Ok(Tidied { file, text: mark.to_owned() + &after.replace('\n', ending), first_change })
    }
}
