//! Formats files of rules.

use super::{Files, Session};
use crate::language::diagnostic::unless;
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::format::format;
use crate::language::source::paths::{display, has_extension};
use crate::language::source::{Span, with_line_endings_of};
use crate::language::syntax::ParsedFile;
use std::path::{Path, PathBuf};

/// A file's bytes, which may have come from a pipe or an editor.
pub struct InputFile {
    /// What messages call it.
    pub name: String,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

pub struct Formatted {
    /// This has the file's own line endings, and its byte-order mark if it had one.
    pub text: String,
    /// The first line that differs, counted from 1.
    pub first_change: Option<usize>,
}

impl Session {
    pub fn read_input(&self, path: &Path) -> Result<InputFile, Diagnostic> {
        Ok(InputFile {
            name: display(path),
            path: path.to_path_buf(),
            bytes: self.workspace.bytes(path)?,
        })
    }

    /// Finds the files of rules that a file or folder stands for.
    pub fn rules_files(&self, path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let mut found = vec![path.to_path_buf()];
        let mut cause = "is not a .rules file";
        if self.files().is_folder(path) {
            found = self.workspace.files_in(path, &["rules"])?;
            cause = "holds no .rules file";
        }
        // A vehicle's file can pass for formulas.
        if found.is_empty() || self.files().is_file(path) && !has_extension(path, "rules") {
            let problem = error!(Usage, "`{}` {cause}", display(path));
            return Err(problem.help("Name a .rules file, or a folder that holds some."));
        }
        Ok(found)
    }

    pub fn format(&mut self, input: &InputFile) -> Outcome<Formatted> {
        let InputFile { name, path, bytes } = input;
        let file = self.workspace.decode(name, Some(path), bytes, None)?;
        let before = self.sources().get(file);
        let Some(after) = format(&before.text) else {
            unless(ParsedFile::parse(file, &before.text).problems, ())?;
            let problem = error!(
                Syntax,
                "`{name}` can't be tidied without changing what it says"
            );
            let help = "It is left as it is. Try a space around each operator.";
            return Err(problem.at(Span::new(file, 0..0)).help(help).into());
        };
        let pairs = before.text.bytes().zip(after.bytes());
        let same = pairs.take_while(|(old, new)| old == new).count();
        let first_change = (before.text != after).then(|| before.line_index(same as u32) + 1);
        let mut text = with_line_endings_of(bytes, &after);
        if encoding_rs::Encoding::for_bom(bytes).is_some() {
            text.insert(0, '\u{feff}');
        }
        Ok(Formatted { text, first_change })
    }
}
