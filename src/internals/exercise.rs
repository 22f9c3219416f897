//! Takes any bytes through the jobs, for a fuzzer. A panic is a fault. All files are in memory.

use crate::analysis::roll;
use crate::engine::vehicle::Vehicle;
use crate::formats::export::ExportFormat;
use crate::formats::html;
use crate::host::threads;
use crate::jobs::{BuiltVehicle, Flags, ImportRequest, Session, VehicleRequest, VehicleSource};
use crate::language::diagnostic::{Diagnostic, Outcome, Style, render};
use crate::language::format::format;
use crate::language::house::Rule;
use crate::language::source::words::is_control;
use crate::language::source::{FileId, Sources};
use crate::language::syntax::ParsedFile;
use crate::language::syntax::tree::DeclarationKind;
use crate::project::files::MemoryFiles;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

const RULES: &str = "fuzz.rules";

/// Every pack is compiled once.
static WITH_PACKS: LazyLock<Session> = LazyLock::new(|| {
    let mut session = Session::new(
        Arc::new(MemoryFiles::default()),
        threads::all_cores().at_most(1),
    );
    for pack in session.list_packs() {
        assert!(
            session
                .compile(&Flags {
                    rules: Some(pack.name),
                    ..Flags::default()
                })
                .is_ok()
        );
    }
    session
});

fn attempt(name: &str, bytes: &[u8], work: impl FnOnce(&mut Session) -> Outcome<()>) {
    let mut session = WITH_PACKS.clone();
    session.set_unsaved(Path::new(name), Some(bytes));
    report(
        &work(&mut session).err().unwrap_or_default(),
        session.sources(),
    );
}

/// Checks them as a ruleset, runs its examples, exports its tables, and builds a vehicle under its
/// house rules.
pub fn rules(bytes: &[u8]) {
    attempt(RULES, bytes, |session| {
        let mut flags = Flags::default();
        report(&session.check(RULES, &flags).diagnostics, session.sources());
        report(
            &session.test(RULES, &flags, false)?.diagnostics,
            session.sources(),
        );
        let file = ParsedFile::parse(FileId::default(), &String::from_utf8_lossy(bytes));
        for declaration in file.declarations.iter().take(8) {
            if let DeclarationKind::Table(table) = &declaration.kind {
                session
                    .export(RULES, &flags, &table.name.text, ExportFormat::Markdown)
                    .ok();
            }
        }
        if let Ok(handout) = session.handout(RULES, &flags, None) {
            show(&html::handout(&handout));
        }
        flags.set.push("seed=1".to_owned());
        let mut request = VehicleRequest {
            source: VehicleSource::VehicleOrRuleset(RULES.to_owned()),
            flags,
        };
        session.build(&request, read_all)?;
        request
            .flags
            .with
            .extend(Rule::in_file(&file).map(|rule| rule.name().text.to_string()));
        session.build(&request, read_all)
    });
}

/// Builds them as a vehicle's file, and as a fleet.
pub fn vehicles(bytes: &[u8]) {
    for name in if bytes.starts_with(b"{") {
        ["fuzz.json", "fuzz.jsonl"]
    } else {
        ["fuzz.toml", "fuzz.csv"]
    } {
        attempt(name, bytes, |session| {
            session.build_all(&[PathBuf::from(name)], &Flags::default(), &mut |vehicle| {
                vehicle.map_or_else(
                    |unbuilt| report(&unbuilt.problems, unbuilt.sources),
                    read_all,
                );
                Ok(())
            })
        });
    }
}

/// Imports them as tables. What is printed must parse.
pub fn tables(bytes: &[u8]) {
    attempt("fuzz", bytes, |session| {
        let imported = session.import(
            &[session.read_input(Path::new("fuzz"))?],
            ImportRequest::default(),
        )?;
        assert!(
            ParsedFile::parse(FileId::default(), &imported.text)
                .problems
                .is_empty(),
            "{}",
            imported.text
        );
        show(&imported.text);
        Err(imported.problems)
    });
}

/// Formats them as rules, and asks an editor's questions about places all through them.
pub fn editing(bytes: &[u8]) {
    if let Some(formatted) = str::from_utf8(bytes).ok().and_then(format) {
        assert_eq!(
            format(&formatted).as_ref(),
            Some(&formatted),
            "a second formatting changes it"
        );
    }
    attempt(RULES, bytes, |session| {
        let Some(open) = session.analysis().open(Path::new(RULES)) else {
            return Ok(());
        };
        let text = session.sources().get(open.file).text.clone();
        for (offset, _) in text
            .char_indices()
            .step_by(text.len() / 40 + 1)
            .chain([(text.len(), ' ')])
        {
            session.analysis().describe(&open, offset);
            session.analysis().complete(&open, offset);
        }
        Ok(())
    });
}

fn read_all(built: &mut BuiltVehicle) {
    built.json();
    report(&built.diagnostics(), built.sources);
    let Ok(sheet) = built.sheet() else { return };
    for text in [
        sheet.to_text(false),
        sheet.to_markdown(),
        sheet.to_summary(),
        html::sheet(&sheet),
    ] {
        show(&text);
    }
    for figure in sheet.figures().iter().rev().take(8) {
        show(
            &built
                .build
                .explain(figure.place, 2, built.sources)
                .to_text(false),
        );
    }
    let saved = roll::written_out(&mut built.build, built.vehicle).to_toml();
    assert!(
        Vehicle::parse(FileId::default(), &saved, false).is_ok(),
        "{saved}"
    );
}

fn report(problems: &[Diagnostic], sources: &Sources) {
    show(&render(problems, sources, Style { colour: false }));
}

fn show(text: &str) {
    assert!(
        !text.contains(|c| c != '\n' && is_control(c)),
        "a control character would be printed: {text:?}"
    );
}
