//! Formats files of rules.

use super::{Files, Overwrite, Session, unreadable};
use crate::language::diagnostic::{Code, Diagnostic, Outcome, error};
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
        let bytes = self
            .files()
            .read(path)
            .map_err(|error| unreadable(path, &error))?;
        Ok(InputFile {
            name: display(path),
            path: path.to_path_buf(),
            bytes,
        })
    }

    /// Finds the files of rules that a file or folder stands for.
    pub fn rules_files(&self, path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let refuse = |cause: &str| {
            let problem = error!(Usage, "`{}` {cause}", display(path));
            Err(problem.help("Name a .rules file, or a folder that holds some."))
        };
        if self.files().is_folder(path) {
            let found = self.workspace.files_in(path, &["rules"])?;
            return if found.is_empty() {
                refuse("holds no .rules file")
            } else {
                Ok(found)
            };
        }
        // A vehicle's file can pass for formulas.
        let is_other = self.files().is_file(path) && !has_extension(path, "rules");
        if is_other {
            refuse("is not a .rules file")
        } else {
            Ok(vec![path.to_path_buf()])
        }
    }

    pub fn format(&mut self, input: &InputFile) -> Outcome<Formatted> {
        let file = self
            .workspace
            .decode(&input.name, Some(&input.path), &input.bytes, None)?;
        let before = self.sources().get(file);
        let Some(after) = format(&before.text) else {
            let mut problems = ParsedFile::parse(file, &before.text).problems;
            if problems.is_empty() {
                let message = format!(
                    "`{}` can't be tidied without changing what it says",
                    input.name
                );
                let problem = Diagnostic::error(Code::Syntax, message).at(Span::new(file, 0..0));
                problems
                    .push(problem.help("It is left as it is. Try a space around each operator."));
            }
            return Err(problems);
        };
        let same = before
            .text
            .bytes()
            .zip(after.bytes())
            .take_while(|(old, new)| old == new)
            .count();
        let first_change = (before.text != after).then(|| before.line_index(same as u32) + 1);
        let mark = if encoding_rs::Encoding::for_bom(&input.bytes).is_some() {
            "\u{feff}"
        } else {
            ""
        };
        Ok(Formatted {
            text: mark.to_owned() + &with_line_endings_of(&input.bytes, &after),
            first_change,
        })
    }

    pub fn save_formatted(
        &self,
        input: &InputFile,
        formatted: &Formatted,
    ) -> Result<(), Diagnostic> {
        self.save(
            &input.path,
            formatted.text.as_bytes(),
            Overwrite::IfStill(&input.bytes),
        )
    }
}
