//! Follows `include`.

use super::Workspace;
use crate::language::diagnostic::{Diagnostic, Outcome, error, unless};
use crate::language::source::paths::{display, has_extension};
use crate::language::source::{FileId, limits};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::{Declaration, DeclarationKind, Name, WrittenPath};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Some files, with all that they include.
#[derive(Debug, Default)]
pub struct IncludedFiles {
    pub files: IndexMap<FileId, Arc<ParsedFile>>,
    pub targets: FxHashMap<WrittenPath, FileId>,
    /// The files whose own `include` lines have all been followed.
    followed: FxHashSet<FileId>,
}

impl Workspace {
    pub(super) fn follow_includes(
        &mut self,
        files: &[Arc<ParsedFile>],
        problems: &mut Vec<Diagnostic>,
    ) -> IncludedFiles {
        let mut all = IncludedFiles::default();
        all.files
            .extend(files.iter().map(|file| (file.id, file.clone())));
        for file in files {
            self.follow(file, &mut Vec::new(), &mut all, problems);
        }
        all
    }

    /// Gives a file of house rules, and then those that it includes.
    pub fn with_includes(&mut self, file: &Arc<ParsedFile>) -> Outcome<Vec<Arc<ParsedFile>>> {
        let mut problems = Vec::new();
        let all = self.follow_includes(std::slice::from_ref(file), &mut problems);
        unless(problems, all.files.into_values().collect())
    }

    /// `trail` holds the `include` lines that have led to this file.
    fn follow(
        &mut self,
        file: &ParsedFile,
        trail: &mut Vec<Name>,
        all: &mut IncludedFiles,
        problems: &mut Vec<Diagnostic>,
    ) {
        if all.followed.contains(&file.id) {
            return;
        }
        for path in file.includes().take(limits::MISTAKES) {
            trail.push(path.clone());
            match self.included(path, trail) {
                Ok(included) => {
                    all.targets.insert(path.as_written_path(), included.id);
                    all.files.insert(included.id, included.clone());
                    self.follow(&included, trail, all, problems);
                }
                Err(problem) => problems.push(problem),
            }
            trail.pop();
        }
        if let Some(extra) = file.includes().nth(limits::MISTAKES) {
            let problem = error!(Limit, "a file can include at most 1,000 others").at(extra.span);
            problems.push(problem.help("Put the files in the ruleset's folder instead."));
        }
        all.followed.insert(file.id);
    }

    fn included(&mut self, name: &Name, trail: &[Name]) -> Result<Arc<ParsedFile>, Diagnostic> {
        let path = self.path_of(name);
        let refusal = |why: &str| {
            error!(
                Header,
                "`{}` can't be included, because {why}",
                display(&path)
            )
        };
        if !has_extension(&path, "rules") {
            let help = "Name a file of rules, as in `include \"./drives.rules\"`.";
            return Err(refusal("it is not a .rules file").at(name.span).help(help));
        }
        let file = self.parse(&path, Some(name.span))?;
        if let Some(start) = trail.iter().position(|link| link.span.file == file.id) {
            let help = "Take one `include` out. A file counts once, wherever it is included.";
            return Err(self.circle_of_files("includes", &trail[start..]).help(help));
        }
        if trail.len() > limits::NESTING {
            return Err(too_many_links("includes", name));
        }
        if let Some(header) = file.header() {
            let help = "Move what is shared into a file with no `ruleset` or `extends` line, \
                        and include that.";
            let problem = refusal("it has a header").at(name.span);
            return Err(problem.label(header.name.span, "its header").help(help));
        }
        Ok(file)
    }

    /// Reports files that each name the next, at these `links`, until the last names the first.
    pub(super) fn circle_of_files(&self, verb: &str, links: &[Name]) -> Diagnostic {
        let file = |link: &Name| display(&self.path_of_file(link.span.file));
        circle(
            links.iter().chain(links.first()).map(file).collect(),
            verb,
            links,
        )
    }
}

/// The last of `files` is the first again.
pub fn circle(files: Vec<String>, verb: &str, links: &[Name]) -> Diagnostic {
    const MOST_LABELLED: usize = 4;
    let problem = error!(Loop, "`{}` {verb} itself: {}", files[0], files.join(" → "));
    let spans = links.iter().take(MOST_LABELLED).map(|link| link.span);
    spans.fold(problem, Diagnostic::at)
}

pub fn too_many_links(what: &str, last: &Name) -> Diagnostic {
    let problem = error!(
        Limit,
        "{what} lead through more than {} files",
        limits::NESTING
    );
    problem.at(last.span).help("Shorten the chain.")
}

/// Lists the declarations of `files`, with those of each included file in place of its `include`.
pub fn in_written_order<'a>(
    files: &'a [Arc<ParsedFile>],
    targets: &FxHashMap<WrittenPath, FileId>,
) -> Vec<&'a Declaration> {
    let mut unread: FxHashMap<FileId, &ParsedFile> =
        files.iter().map(|it| (it.id, &**it)).collect();
    let included: FxHashSet<FileId> = targets.values().copied().collect();
    // A file in the ruleset's folder takes its place from the `include` too.
    let (last, first): (Vec<_>, Vec<_>) = files.iter().partition(|it| included.contains(&it.id));
    let mut all = Vec::new();
    for file in first.into_iter().chain(last) {
        let mut open = Vec::from_iter(unread.remove(&file.id).map(|it| it.declarations.iter()));
        while let Some(rest) = open.last_mut() {
            match rest.next() {
                None => drop(open.pop()),
                Some(Declaration {
                    kind: DeclarationKind::Include(path),
                    ..
                }) => {
                    let target = targets.get(&path.as_written_path());
                    let file = target.and_then(|target| unread.remove(target));
                    open.extend(file.map(|file| file.declarations.iter()));
                }
                Some(declaration) => all.push(declaration),
            }
        }
    }
    all
}

/// Reports a file that gives a file of house rules something which can only stand inside a rule.
pub fn misplaced_in_house_file(included: &ParsedFile, includer: &ParsedFile) -> Option<Diagnostic> {
    let stray = included.first_of_ruleset()?;
    let message = "a file that starts with `extends` can only include house rules and examples";
    let problem = error!(Misplaced, "{message}")
        .at(includer.includes().next().map(|path| path.span))
        .label(stray.span.within(0..0), "this is neither");
    Some(problem.help("Put it inside a house rule, or let the ruleset itself include the file."))
}
