//! A ruleset's files, read but not yet checked.

use super::{Workspace, display};
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{Credit, DeclarationKind, Header, Name};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Which ruleset a sheet was made with.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct About {
    pub name: String,
    pub title: Option<String>,
    /// `built in`, or the path that it was read from.
    pub origin: String,
    pub source: Option<String>,
    pub licence: Option<String>,
}

impl About {
    pub const BUILT_IN: &str = "built in";
}

impl std::fmt::Display for About {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.title.as_ref().unwrap_or(&self.name))?;
        if self.origin.is_empty() { Ok(()) } else { write!(f, " ({})", self.origin) }
    }
}

#[derive(Debug)]
pub struct ParsedRuleset {
    pub about: About,
    /// Its folder, or its one file.
    pub path: PathBuf,
    /// Those of house rules are included.
    pub files: Vec<Arc<ParsedFile>>,
}

impl Workspace {
    /// The ruleset that is this folder or this file.
    pub fn ruleset_at(&mut self, path: &Path, named: &Name) -> Outcome<Arc<ParsedRuleset>> {
        let key = self.files.identity(path);
        if !self.rulesets.contains_key(&key) {
            let ruleset = self.read_ruleset(path, named).map(Arc::new);
            self.rulesets.insert(key.clone(), ruleset);
        }
        self.rulesets[&key].clone()
    }

    fn read_ruleset(&mut self, path: &Path, named: &Name) -> Outcome<ParsedRuleset> {
        let paths =
            if self.files.is_folder(path) { self.files_in(path, &["rules"])? } else { vec![path.to_path_buf()] };
        let mut problems = Vec::new();
        let files = self.parse_each(&paths, named.span, &mut problems);
        let declarations = || files.iter().flat_map(|file| &file.declarations);
        let headers = || {
            declarations().filter_map(|declaration| {
                if let DeclarationKind::Header(header) = &declaration.kind { Some(header) } else { None }
            })
        };
        let mut own = headers().filter(|header| !header.extends);
        let header = own.next();
        if let (Some(first), Some(second)) = (header, own.next()) {
            let problem = Diagnostic::error(Code::Header, format!("`{}` holds more than one ruleset", display(path)));
            return Err(problem
                .at(second.name.span, "and this one")
                .at(first.name.span, "this one")
                .help("Name one ruleset's file, or give each a folder of its own.")
                .into());
        }
        let is_blank = |file: &ParsedFile| file.declarations.is_empty() && file.problems.is_empty();
        if problems.is_empty()
            && files.iter().all(|file| is_blank(file) || file.header().is_some_and(|header| header.extends))
        {
            let problem = Diagnostic::error(Code::UnknownRuleset, format!("`{}` holds no ruleset", display(path)))
                .at(named.span, "");
            return Err(problem
                .help("A ruleset is one or more .rules files, one of which starts `ruleset NAME \"Title\"`.")
                .into());
        }
        let stem = || self.files.identity(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut about = About {
            name: header.map_or_else(stem, |header| header.name.text.to_string()),
            title: header.and_then(|header| Some(header.title.as_ref()?.text.to_string())),
            origin: Workspace::origin(path),
            ..About::default()
        };
        problems.extend(headers().filter(|_| header.is_some()).filter_map(|header| other_ruleset(header, &about.name)));
        let own_files = files.iter().filter(|file| file.header().is_none_or(|header| !header.extends));
        let alone = own_files
            .flat_map(|file| &file.declarations)
            .filter_map(|d| if let DeclarationKind::Credit(credit) = &d.kind { Some(credit) } else { None });
        for credit in header.into_iter().flat_map(|header| &header.credits).chain(alone) {
            let (Credit::Source(text) | Credit::Licence(text)) = credit;
            let slot = if matches!(credit, Credit::Source(_)) { &mut about.source } else { &mut about.licence };
            *slot =
                Some(slot.take().map_or_else(|| text.text.to_string(), |earlier| format!("{earlier}; {}", text.text)));
        }
        if problems.is_empty() { Ok(ParsedRuleset { about, path: path.to_path_buf(), files }) } else { Err(problems) }
    }
}

/// The mistake, if this header is for another ruleset than the one in use.
pub fn other_ruleset(header: &Header, name: &str) -> Option<Diagnostic> {
    (*header.name.text != *name).then(|| {
        Diagnostic::error(
            Code::Header,
            format!("this file is for the ruleset `{}`, but `{name}` is in use", header.name.text),
        )
        .at(header.name.span, "")
        .help(format!("If it is meant for this one, start it with `extends {name}`."))
    })
}
