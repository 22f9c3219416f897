//! Writes declarations into a file of rules, and leaves the rest of its text as it is.

use crate::language::source::FileId;
use crate::language::source::words::single_spaced;
use crate::language::syntax::tree::{Declaration, DeclarationKind};
use crate::language::syntax::{ParsedFile, quoted_text};
use itertools::Itertools;
use std::ops::Range;

/// A file's new text, and the stretch of it to show its writer.
pub struct Written {
    pub text: String,
    pub selected: Range<usize>,
}

fn parsed(text: &str) -> ParsedFile {
    ParsedFile::parse(FileId::default(), text)
}

/// Finds the end of the line that holds a byte, which may be inside a letter.
fn line_end(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
}

/// Makes the name of a ruleset or a house rule from any words.
pub fn name_from(words: &str) -> Option<String> {
    let lower = words.to_lowercase().replace(['\'', '’'], "");
    let words = lower.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| word.starts_with(char::is_alphabetic));
    Some(words.take(6).join("-")).filter(|name| !name.is_empty())
}

/// Gives a small ruleset that works, and a vehicle for it.
pub fn first_ruleset(name: &str, title: &str) -> [String; 2] {
    let rules = include_str!("templates/first.rules").replacen("NAME", name, 1);
    [
        rules.replacen("\"TITLE\"", &quoted_text(title), 1),
        include_str!("templates/first.toml").replacen("NAME", name, 1),
    ]
}

/// Gives a house rule that changes nothing yet. `change` is its target, with the formula that the
/// rules have for that.
pub fn house_rule(
    name: &str,
    title: &str,
    needs: Option<&str>,
    change: Option<(&str, &str)>,
) -> String {
    let needs = needs.map_or_else(String::new, |rule| format!("  needs {rule}\n"));
    let body = match change {
        Some((target, formula)) => format!(
            "  # The rules have: {}\n  # `previous` stands for that. Build on it, or replace it.\n  \
             change {target} = previous\n",
            single_spaced(formula)
        ),
        None => "  # Write a line such as: change NAME = previous * 110%\n".to_owned(),
    };
    format!(
        "house rule {name} {} {{\n{needs}{body}}}\n",
        quoted_text(title)
    )
}

/// Puts declarations at the end of a file.
pub fn appended(text: &str, declarations: &str) -> Written {
    inserted(text, text.len(), declarations)
}

fn inserted(text: &str, at: usize, declarations: &str) -> Written {
    let (mut new, after) = (text[..at].to_owned(), &text[at..]);
    while !new.is_empty() && !new.ends_with("\n\n") && !new.ends_with("{\n") {
        new.push('\n');
    }
    let start = new.len();
    new += declarations;
    if !after.is_empty() && !after.starts_with(['\n', '}']) {
        new.push('\n');
    }
    Written {
        text: new + after,
        selected: start..start,
    }
}

/// Puts declarations after the one at the cursor. A file of house rules can hold them only inside
/// a rule, so there they go at the end of the nearest, or else into a new one of this name.
pub fn inserted_near(text: &str, cursor: usize, declarations: &str, rule_name: &str) -> Written {
    let file = parsed(text);
    let nearest = |is_wanted: &dyn Fn(&Declaration) -> bool| {
        let mut all = file.declarations.iter().filter(|it| is_wanted(it));
        let before = all.clone().rfind(|it| it.span.range().start <= cursor);
        Some(before.or_else(|| all.next())?.span.range())
    };
    if file.extends().is_none() {
        let end = nearest(&|_| true).map_or(text.len(), |span| line_end(text, span.end - 1));
        return inserted(text, end, declarations);
    }
    let indented = textwrap::indent(declarations, "  ");
    let is_open_rule = |it: &Declaration| {
        matches!(it.kind, DeclarationKind::HouseRule(_))
            && text[it.span.range()].trim_end().ends_with("\n}")
    };
    match nearest(&is_open_rule) {
        Some(span) => inserted(text, text[..span.end].trim_end().len() - 1, &indented),
        None => appended(text, &format!("house rule {rule_name} {{\n{indented}}}\n")),
    }
}

/// Makes just these house rules stand. The `with` lines stay if they say so already.
pub fn with_standing_rules(text: &str, rules: &[&str]) -> Written {
    let file = parsed(text);
    let lines = file.declarations.iter();
    let lines = lines.filter(|it| matches!(it.kind, DeclarationKind::With(_)));
    let spans = lines.map(|it| it.span.range()).collect_vec();
    let line = textwrap::fill(
        &format!("with {}", rules.join(", ")),
        textwrap::Options::new(100)
            .subsequent_indent("  ")
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation),
    );
    let Some(start) = spans.first().map(|span| span.start) else {
        let header = file.declarations.first().map(|it| it.span.range().end - 1);
        return inserted(text, line_end(text, header.unwrap_or(0)), &(line + "\n"));
    };
    let mut text = text.to_owned();
    if !file
        .standing_rules()
        .map(|name| &*name.text)
        .eq(rules.iter().copied())
    {
        for span in spans.into_iter().rev() {
            // A name holds no `#`, so each one here starts a comment, which must stay.
            let end = line_end(&text, span.end - 1);
            let comments = text[span.start..end].lines();
            let comments = comments.filter_map(|it| Some(format!("{}\n", &it[it.find('#')?..])));
            let own = (span.start == start).then(|| format!("{line}\n"));
            let new: String = comments.chain(own).collect();
            text.replace_range(span.start..end, &new);
        }
    }
    Written {
        text,
        selected: start..start,
    }
}
