//! Takes any bytes through the stages, for a fuzzer. A panic is a fault.

use crate::analysis::roll;
use crate::analysis::verify::{self, TestTarget};
use crate::engine::build::Build;
use crate::engine::vehicle::Vehicle;
use crate::formats::export::{ExportFormat, export};
use crate::formats::fleet::Fleet;
use crate::formats::html;
use crate::formats::import::{self, ImportOptions};
use crate::language::diagnostic::{Diagnostic, Outcome, Style, render};
use crate::language::format;
use crate::language::graph::Graph;
use crate::language::house::Rule;
use crate::language::source::words::is_control;
use crate::language::source::{FileId, Sources};
use crate::language::syntax::ParsedFile;
use crate::project::{BUILT_IN, CompiledRuleset, Disk, Files, Options, Workspace, is_built_in, normalised};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

const RULES: &str = "fuzz.rules";

/// One file of rules and the built-in packs, so that no path in an input reaches the disk.
struct Alone(Vec<u8>);

impl Files for Alone {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path {
            _ if is_built_in(path) => Disk.read(path),
            _ if self.is_file(path) => Ok(self.0.clone()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        if is_built_in(folder) { Disk.list(folder) } else { Ok(Vec::new()) }
    }

    fn is_file(&self, path: &Path) -> bool {
        if is_built_in(path) { Disk.is_file(path) } else { normalised(path) == Path::new(RULES) }
    }

    fn is_folder(&self, path: &Path) -> bool {
        is_built_in(path) && Disk.is_folder(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        normalised(path)
    }
}

/// Every pack, compiled once.
static PACKS: LazyLock<Workspace> = LazyLock::new(|| {
    let mut workspace = Workspace::new(Arc::new(Alone(Vec::new())));
    for pack in workspace.packs(Path::new(BUILT_IN)).into_keys() {
        let options = Options { rules: Some(workspace.argument("", &pack)), ..Options::default() };
        workspace.rules(&Vehicle::default(), &options).expect("the packs are sound");
    }
    workspace
});

/// Checks them as a ruleset, runs its examples, exports its tables, and builds a vehicle under its house rules.
pub fn rules(bytes: &[u8]) {
    attempt(Workspace::new(Arc::new(Alone(bytes.to_vec()))), |workspace| {
        let name = workspace.argument("", RULES);
        let subject = TestTarget::open(workspace, &name, &Options::default())?;
        report(&verify::problems(workspace, &subject), &workspace.sources);
        let plain = subject.plan.compile(&[])?;
        report(&verify::run_examples(workspace, &subject).problems, &workspace.sources);
        for table in plain.program.graph.tables.iter().take(2) {
            let wanted = workspace.argument("", &table.name);
            export(&subject.plan, &wanted, ExportFormat::Markdown, &workspace.sources).ok();
        }
        let vehicle = Vehicle { seed: Some(1), ..Vehicle::default() };
        build(&plain, &vehicle, &workspace.sources);
        let mut plan = subject.plan.clone();
        plan.wanted.extend(subject.files.iter().flat_map(|file| Rule::in_file(file)).map(|rule| rule.name().clone()));
        if !plan.wanted.is_empty() {
            build(&plan.compile(&[])?, &vehicle, &workspace.sources);
        }
        Ok(())
    });
}

/// Builds them as a vehicle's file, and as each kind of fleet. `scratch` is a folder to save them in.
pub fn vehicles(bytes: &[u8], scratch: &Path) {
    let options = Options::default();
    let one = |workspace: &mut Workspace, vehicle: Outcome<Vehicle>| {
        let built = vehicle.and_then(|vehicle| {
            let rules = workspace.rules(&vehicle, &options)?;
            build(&rules, &vehicle, &workspace.sources);
            Ok(())
        });
        report(&built.err().unwrap_or_default(), &workspace.sources);
    };
    attempt(PACKS.clone(), |workspace| {
        let file = workspace.decode("fuzz", None, bytes, None)?;
        let vehicle = Vehicle::parse(file, &workspace.sources.get(file).text, bytes.starts_with(b"{"));
        one(workspace, vehicle);
        let path = scratch.join(if bytes.starts_with(b"{") { "fuzz.jsonl" } else { "fuzz.csv" });
        std::fs::write(&path, bytes).expect("a scratch file");
        let mut fleet = Fleet::open(workspace, &path, &options)?;
        while let Some(vehicle) = fleet.next(workspace, &options) {
            one(workspace, vehicle);
        }
        Ok(())
    });
}

/// Imports them as tables. What is printed must parse.
pub fn tables(bytes: &[u8]) {
    attempt(Workspace::new(Arc::new(Alone(Vec::new()))), |workspace| {
        let file = workspace.decode("fuzz", None, bytes, None)?;
        let contents = import::read::text(&mut workspace.sources, file, false)?;
        let (file_stem, graph) = ("fuzz".to_owned(), &Graph::default());
        let wishes = ImportOptions { name: None, file_stem, by: Vec::new(), decimal: None, files: Vec::new(), graph };
        let imported = import::import(contents, &wishes, &mut workspace.sources)?;
        assert!(ParsedFile::parse(FileId::default(), &imported.text).problems.is_empty(), "{}", imported.text);
        show(&imported.text);
        Err(imported.problems)
    });
}

/// Tidies them as rules, and asks the language server about places all through them.
pub fn editing(bytes: &[u8], scratch: &Path) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    if let Some(tidied) = format::format(text) {
        assert_eq!(format::format(&tidied).as_ref(), Some(&tidied), "a second tidying changes it");
    }
    let (mut desk, path) = (crate::analysis::editor::desk::Desk::new(), scratch.join(RULES));
    desk.edit(&path, Some(text.into()));
    let Some(page) = desk.page(&path) else { return };
    let text = desk.workspace.sources.get(page.file).text.clone();
    for (offset, _) in text.char_indices().step_by(text.len() / 40 + 1).chain([(text.len(), ' ')]) {
        desk.describe(&page, offset);
        desk.complete(&page, offset);
    }
}

fn attempt(mut workspace: Workspace, work: impl FnOnce(&mut Workspace) -> Outcome<()>) {
    report(&work(&mut workspace).err().unwrap_or_default(), &workspace.sources);
}

fn build(rules: &CompiledRuleset, vehicle: &Vehicle, sources: &Sources) {
    let mut build = Build::new(&rules.program, vehicle);
    build.json(&rules.about, sources);
    report(&build.diagnostics(), sources);
    if build.is_readable {
        let sheet = build.sheet(&rules.about);
        for text in [sheet.to_text(false), sheet.to_markdown(), sheet.to_summary(), html::sheet(&sheet)] {
            show(&text);
        }
        for figure in sheet.figures().iter().rev().take(8) {
            show(&build.explain(figure.place, 2, sources).to_text(false));
        }
        let saved = roll::written_out(&mut build, vehicle).to_toml();
        assert!(Vehicle::parse(FileId::default(), &saved, false).is_ok(), "{saved}");
    }
}

fn report(problems: &[Diagnostic], sources: &Sources) {
    show(&render(problems, sources, Style { colour: false }));
}

fn show(text: &str) {
    assert!(!text.contains(|c| c != '\n' && is_control(c)), "a control character would be printed: {text:?}");
}
