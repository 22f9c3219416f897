//! Runs the manual. Each page has a scratch folder of its own.
//!
//! A block fenced as `LANGUAGE FILE` is saved as that file, and one fenced as `LANGUAGE FILE continued` is added to it.
//! In a `console` block each `$ wainwright …` is run, perhaps with `> FILE`, and must print the lines below it:
//! standard output and standard error, in either order. A line of `...` stands for any lines.
//! It must exit with 0, unless `$ echo $?` follows it and shows another status.

use crate::harness::{Folder, entries, project};

fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected.split_first() {
        None => found.is_empty(),
        Some((first, rest)) if first.trim() == "..." => {
            (0..=found.len()).any(|skip| matches(rest, &found[skip..]))
        }
        Some((first, rest)) => found.first() == Some(first) && matches(rest, &found[1..]),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .collect()
}

fn run_console(folder: &Folder, block: &str, wrong: &mut Vec<String>) {
    let block = format!("\n{block}");
    let mut steps = block.split("\n$ ").skip(1).peekable();
    while let Some(step) = steps.next() {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let arguments = command
            .strip_prefix("wainwright ")
            .unwrap_or_else(|| panic!("can't run `{command}`"));
        let redirect = arguments
            .rsplit_once(" > ")
            .filter(|(_, file)| !file.contains([' ', '"', '\'']));
        let mut run = folder.run(redirect.map_or(arguments, |(arguments, _)| arguments));
        if let Some((_, file)) = redirect {
            folder.write(file, std::mem::take(&mut run.out));
        }
        let echo = steps.next_if(|next| next.starts_with("echo $?\n"));
        let status = echo.map_or("0", |echo| echo.trim_start_matches("echo $?").trim());
        if run.status.to_string() != status {
            wrong.push(format!(
                "$ {command}\nexits with {}, not {status}\n",
                run.status
            ));
        }
        let either = [
            format!("{}{}", run.out, run.err),
            format!("{}{}", run.err, run.out),
        ];
        if !either
            .iter()
            .any(|found| matches(&lines(expected), &lines(found)))
        {
            wrong.push(format!("$ {command}\n{}", either[0]));
        }
    }
}

#[test]
fn the_examples_in_the_manual_print_what_it_says() {
    let packs = entries("rulesets")
        .into_iter()
        .map(|(_, pack)| pack.join("README.md"));
    let pages = entries("docs")
        .into_iter()
        .map(|(_, page)| page)
        .chain(packs)
        .chain([project("README.md")]);
    let mut wrong = Vec::new();
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let (folder, text) = (
            Folder::new(),
            std::fs::read_to_string(&page)
                .unwrap_or_default()
                .replace("\r\n", "\n"),
        );
        for block in text.split("\n```").skip(1).step_by(2) {
            let (fence, body) = block.split_once('\n').unwrap_or((block, ""));
            match fence.split_whitespace().collect::<Vec<_>>()[..] {
                ["console"] => run_console(&folder, body, &mut wrong),
                [_, file] => _ = folder.write(file, format!("{body}\n")),
                [_, file, "continued"] => {
                    _ = folder.write(file, format!("{}\n{body}\n", folder.read(file)))
                }
                _ => {}
            }
        }
    }
    assert!(
        wrong.is_empty(),
        "the manual shows something else for these:\n\n{}",
        wrong.join("\n")
    );
}
