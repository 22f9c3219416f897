//! Compares the sheet of each vehicle in a ruleset's `vehicles` folder with the one saved beside it.

use super::TestTarget;
use crate::engine::build::Build;
use crate::language::diagnostic::{Code, Diagnostic, Outcome};
use crate::language::source::words::single_spaced;
use crate::language::source::{FileId, Sources, Span};
use crate::project::{About, RuleSelection, Workspace, display};
use std::path::{Path, PathBuf};

pub struct SavedSheet {
    pub path: PathBuf,
    /// The sheet as the rules give it now.
    pub text: String,
    pub is_new: bool,
    pub change: Option<Diagnostic>,
}

pub fn saved_sheets(workspace: &mut Workspace, subject: &TestTarget) -> Vec<Outcome<SavedSheet>> {
    let ruleset = &subject.plan.ruleset.path;
    let is_folder = workspace.files.is_folder(ruleset);
    let folder = if is_folder { ruleset.join("vehicles") } else { ruleset.with_file_name("vehicles") };
    if !subject.is_whole || !workspace.files.is_folder(&folder) {
        return Vec::new();
    }
    match workspace.files_in(&folder, &["toml", "json"]) {
        Ok(paths) => paths.iter().map(|path| saved_sheet(workspace, subject.plan.clone(), path)).collect(),
        Err(problem) => vec![Err(problem.into())],
    }
}

fn saved_sheet(workspace: &mut Workspace, mut plan: RuleSelection, vehicle: &Path) -> Outcome<SavedSheet> {
    let path = vehicle.with_extension("sheet");
    let vehicle = workspace.vehicle(vehicle, None)?;
    workspace.turn_on(&mut plan, &vehicle.house_rules)?;
    let rules = plan.compile(&[])?;
    let mut build = Build::new(&rules.program, &vehicle);
    if build.has_errors() {
        return Err(build.diagnostics());
    }
    // Where the rules were read from depends on where the test is run.
    let text = build.sheet(&About { origin: String::new(), ..rules.about.clone() }).to_text(false);
    let saved = workspace.files.is_file(&path).then(|| workspace.read(&path, None)).transpose()?;
    let change = saved.and_then(|saved| first_change(&workspace.sources, saved, &text, &path));
    Ok(SavedSheet { path, text, is_new: saved.is_none(), change })
}

/// Only the words count, so that a sheet outlives a change of spacing.
fn first_change(sources: &Sources, saved: FileId, text: &str, path: &Path) -> Option<Diagnostic> {
    let words = |text: &str| -> Vec<(usize, String)> {
        text.lines()
            .enumerate()
            .flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word.to_owned())))
            .collect()
    };
    let source = sources.get(saved);
    let (old, new) = (words(&source.text), words(text));
    let word = |words: &[(usize, String)], index: usize| words.get(index).map(|(_, word)| word.clone());
    let index = (0..old.len().max(new.len())).find(|&index| word(&old, index) != word(&new, index))?;
    let line = old.get(index).or(old.last()).map_or(0, |(line, _)| *line);
    let now = new.get(index).and_then(|(line, _)| text.lines().nth(*line)).map(single_spaced);
    Some(
        Diagnostic::error(
            Code::ChangedSheet,
            format!("the rules no longer give the sheet saved in `{}`", display(path)),
        )
        .at(
            Span::new(saved, source.line_range(line)),
            now.map_or_else(|| "it now ends before this".to_owned(), |now| format!("now: {now}")),
        )
        .help("This is the first difference. If the new sheet is right, save it with --accept."),
    )
}
