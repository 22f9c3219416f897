//! A ruleset's files, read but not yet checked.

use super::include::{IncludedFiles, in_written_order, misplaced_in_house_file};
use super::{Files, Workspace, is_built_in, starts_ruleset};
use crate::language::diagnostic::unless;
use crate::language::diagnostic::{Diagnostic, Outcome, error};
use crate::language::source::paths::{display, stem};
use crate::language::source::{FileId, Span};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{
    Credit, Declaration, DeclarationKind, Header, Name, WrittenPath,
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Which ruleset a sheet was made with.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct About {
    pub name: String,
    pub title: Option<String>,
    /// This is `built in`, or the path that it was read from.
    pub origin: String,
    pub source: Option<String>,
    pub licence: Option<String>,
    /// The campaign's file, and the standing rules that are off. Only a compiled ruleset has these.
    #[serde(skip)]
    pub campaign: Option<FileId>,
    #[serde(skip)]
    pub lifted: Vec<String>,
}

impl About {
    pub const BUILT_IN: &str = "built in";
}

impl std::fmt::Display for About {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.title.as_ref().unwrap_or(&self.name))?;
        if self.origin.is_empty() {
            Ok(())
        } else {
            write!(f, " ({})", self.origin)
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ParsedRuleset {
    pub about: About,
    /// Its folder, or its one file.
    pub path: PathBuf,
    /// Among these are its files of house rules, and all that any of them includes.
    pub files: Vec<Arc<ParsedFile>>,
    /// The file that each `include` leads to.
    pub included: FxHashMap<WrittenPath, FileId>,
    /// The house rules that are on for every vehicle.
    pub standing_rules: Vec<Name>,
}

impl ParsedRuleset {
    pub fn holds(&self, file: FileId) -> bool {
        self.files.iter().any(|own| own.id == file)
    }

    /// Tells one ruleset from another, whether it was named by its folder or by its one file.
    pub fn identity(&self) -> Option<FileId> {
        let start = self.files.iter().find(|file| starts_ruleset(file));
        start.or(self.files.first()).map(|file| file.id)
    }

    pub fn is_extended_by(&self, file: &ParsedFile) -> bool {
        file.extends()
            .is_some_and(|header| *header.name.text == self.about.name)
    }
}

impl Workspace {
    /// Opens the ruleset that is this folder or this file.
    pub fn ruleset_at(&mut self, path: &Path, named_at: Span) -> Outcome<Arc<ParsedRuleset>> {
        let key = self.files.identity(path);
        if let Some(ruleset) = self.cache.rulesets.get(&key) {
            return Ok(ruleset.clone());
        }
        let ruleset = Arc::new(self.read_ruleset(path, named_at)?);
        self.cache.rulesets.insert(key, ruleset.clone());
        Ok(ruleset)
    }

    fn read_ruleset(&mut self, path: &Path, named_at: Span) -> Outcome<ParsedRuleset> {
        let is_folder = self.files.is_folder(path);
        let paths = if is_folder {
            self.files_in(path, &["rules"])?
        } else {
            vec![path.to_path_buf()]
        };
        let mut problems = Vec::new();
        let files = self.parse_all(&paths, Some(named_at), &mut problems);
        let all = self.follow_includes(&files, &mut problems);
        let standing_rules = self.standing_rules(&files, &all, &mut problems);
        let (files, included) = (all.files.into_values().collect_vec(), all.targets);
        let (mut headers, mut credits, mut is_empty) = (Vec::new(), Vec::new(), true);
        for file in &files {
            let is_own = file.extends().is_none();
            is_empty &= !is_own || file.declarations.is_empty() && file.problems.is_empty();
            for declaration in &file.declarations {
                match &declaration.kind {
                    DeclarationKind::Header(header) => headers.push(header),
                    DeclarationKind::Credit(credit) if is_own => credits.push(&**credit),
                    _ => {}
                }
            }
        }
        let mut own_headers = headers.iter().filter(|header| !header.extends);
        let header = own_headers.next();
        if let (Some(first), Some(second)) = (header, own_headers.next()) {
            let problem = error!(Header, "`{}` holds more than one ruleset", display(path));
            let problem = problem
                .label(second.name.span, "and this one")
                .label(first.name.span, "this one");
            return Err(problem
                .help("Name one ruleset's file, or give each a folder of its own.")
                .into());
        }
        if is_empty && problems.is_empty() {
            let problem = error!(UnknownRuleset, "`{}` holds no ruleset", display(path));
            let help = "A ruleset is one or more .rules files, one of which starts `ruleset NAME \"Title\"`.";
            return Err(problem.at(named_at).help(help).into());
        }
        let stem = || stem(&self.files.identity(path));
        let mut about = About {
            name: header.map_or_else(stem, |header| header.name.text.to_string()),
            title: header.and_then(|header| Some(header.title.as_ref()?.text.to_string())),
            origin: display(path),
            ..About::default()
        };
        if is_built_in(path) {
            about.origin = About::BUILT_IN.to_owned();
        }
        for other in headers.iter().filter(|_| header.is_some()) {
            problems.extend(other_ruleset(other, &about.name));
        }
        let own_credits = header.into_iter().flat_map(|header| &header.credits);
        for credit in own_credits.chain(credits) {
            match credit {
                Credit::Source(text) => add_credit(&mut about.source, &text.text),
                Credit::Licence(text) => add_credit(&mut about.licence, &text.text),
            }
        }
        let path = path.to_path_buf();
        unless(
            problems,
            ParsedRuleset {
                about,
                path,
                files,
                included,
                standing_rules,
            },
        )
    }

    /// Gives what the ruleset's own `with` lines name. Those of its campaigns don't count, and nor
    /// do those of the files that only a campaign includes.
    fn standing_rules(
        &mut self,
        files: &[Arc<ParsedFile>],
        all: &IncludedFiles,
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<Name> {
        let (house_files, mut own): (Vec<_>, Vec<_>) = files
            .iter()
            .cloned()
            .partition(|file| file.extends().is_some());
        if !all.targets.is_empty() {
            let of_house_files = self.follow_includes(&house_files, &mut Vec::new()).files;
            own.retain(|file| !of_house_files.contains_key(&file.id));
            own = self
                .follow_includes(&own, &mut Vec::new())
                .files
                .into_values()
                .collect();
            let is_known = |file: &ParsedFile| own.iter().chain(files).any(|it| it.id == file.id);
            for file in &house_files {
                let included = self.with_includes(file).unwrap_or_default();
                let new = included.iter().filter(|it| !is_known(it));
                problems.extend(new.filter_map(|it| misplaced_in_house_file(it, file)));
            }
        }
        let declarations = in_written_order(&own, &all.targets).into_iter();
        declarations
            .flat_map(Declaration::standing_rules)
            .cloned()
            .collect()
    }
}

fn add_credit(all: &mut Option<String>, credit: &str) {
    let joined = all.as_deref().into_iter().chain([credit]).join("; ");
    *all = Some(joined);
}

/// Gives the mistake, if this header is for another ruleset than the one in use.
pub fn other_ruleset(header: &Header, name: &str) -> Option<Diagnostic> {
    (*header.name.text != *name).then(|| {
        error!(
            Header,
            "this file is for the ruleset `{}`, but `{name}` is in use", header.name.text
        )
        .at(header.name.span)
        .help(format!(
            "If it is meant for this one, start it with `extends {name}`."
        ))
    })
}
