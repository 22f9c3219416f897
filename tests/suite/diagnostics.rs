//! Each file in `tests/diagnostics` is a case: `--- NAME` starts a file, and `$ ARGUMENTS` runs the program.
//! Its snapshot holds the case and what the program said. A case is named after the code that it shows.

use crate::harness::{Folder, entries, project, snapshot};

fn transcript(case: &str) -> String {
    let (folder, mut out, mut file) = (Folder::new(), String::new(), None);
    for line in case.lines() {
        out.push_str(&format!("{line}\n"));
        if let Some(name) = line.strip_prefix("--- ") {
            folder.write(name, "");
            file = Some(name);
        } else if let Some(arguments) = line.strip_prefix("$ ") {
            let run = folder.run(arguments);
            out.push_str(&format!("{}{}(exit {})\n\n", run.out, run.err, run.status));
            file = None;
        } else if let Some(name) = file {
            folder.write(name, format!("{}{line}\n", folder.read(name)));
        }
    }
    out
}

#[test]
fn each_case_says_what_its_snapshot_says() {
    for (name, path) in entries("tests/diagnostics") {
        snapshot(
            &format!("diagnostic-{name}"),
            &transcript(&std::fs::read_to_string(path).unwrap()),
        );
    }
}

#[test]
fn every_code_has_a_case_and_a_line_in_the_manual() {
    let read = |path: &str| std::fs::read_to_string(project(path)).unwrap_or_default();
    let (source, manual) = (
        read("src/language/diagnostic/code.rs"),
        read("docs/diagnostics.md"),
    );
    let codes: Vec<&str> = source
        .lines()
        .filter_map(|line| line.split('"').nth(1))
        .collect();
    assert!(codes.len() > 50);
    for code in codes {
        assert!(
            read(&format!("snapshots/diagnostic-{code}.snap")).contains(&format!("[{code}]")),
            "no case shows `{code}`"
        );
        assert!(
            manual.contains(&format!("| `{code}`")),
            "the manual lacks `{code}`"
        );
    }
}
