//! Writes the commented vehicle that `wainwright new` starts from.

use super::text::columns::paragraph;
use crate::analysis::describe::{InputSummary, Inputs};
use crate::engine::vehicle::{Data, toml, toml_key, toml_string};
use crate::language::quantity::digits;
use crate::language::source::Span;
use crate::language::source::words::printable;

/// A part may hold itself, so a sample stops at this depth.
const DEEPEST: usize = 3;

impl Inputs {
    /// Writes a vehicle whose required inputs have placeholders, and whose other inputs are comments.
    pub fn starter(&self, ruleset: &str, house_rules: &[&str]) -> String {
        let rules: Vec<String> = house_rules.iter().map(|rule| toml_string(rule)).collect();
        let mut out = format!(
            "title = \"My vehicle\"\nruleset = {}\nhouse_rules = [{}]\n",
            toml_string(ruleset),
            rules.join(", ")
        );
        out.push_str(
            "\n# The values below are placeholders. To set an optional input, take the # off its last line.\n",
        );
        for input in &self.inputs {
            out.push('\n');
            self.explain(&mut out, input, "", 0);
            let lead = if is_required(input) { "" } else { "# " };
            out.push_str(&format!("{lead}{} = {}\n", toml_key(&input.name), self.sample(input, 0)));
        }
        out
    }

    fn explain(&self, out: &mut String, input: &InputSummary, indent: &str, depth: usize) {
        let need = match &input.default {
            _ if input.optional => "Optional.".to_owned(),
            Some(_) if input.rolled => "Rolled if left out.".to_owned(),
            Some(default) => format!("If left out: {default}."),
            None => "Required.".to_owned(),
        };
        let when = input.when.as_ref().map_or_else(String::new, |when| format!(" Only when {when}."));
        let doc = input.doc.as_ref().map_or_else(String::new, |doc| format!(" {doc}"));
        let name = if depth == 0 { &input.label } else { &input.name };
        let mut lines = String::new();
        paragraph(&mut lines, "", &format!("{name}: {}. {need}{when}{doc}", input.wanted()));
        for (index, line) in lines.lines().enumerate() {
            out.push_str(&format!("# {indent}{}{line}\n", if index > 0 { "  " } else { "" }));
        }
        let held = self.inside(input, depth).iter().filter(|inner| inner.part != input.part || inner.kind != "part");
        held.for_each(|inner| self.explain(out, inner, &format!("{indent}    "), depth + 1));
    }

    fn inside(&self, input: &InputSummary, depth: usize) -> &[InputSummary] {
        let part = input.part.as_ref().filter(|_| input.kind == "part" && depth < DEEPEST);
        part.and_then(|part| self.parts.get(part)).map_or(&[], Vec::as_slice)
    }

    fn sample(&self, input: &InputSummary, depth: usize) -> String {
        // A default that is also a single TOML value is its own best sample.
        let is_single = |formula: &str| {
            toml::value(formula, Span::default()).is_ok_and(|entry| !matches!(entry.data, Data::List(_)))
        };
        if let Some(default) = &input.default
            && is_single(default)
        {
            return printable(default).into_owned();
        }
        let number = || match (input.min, input.max) {
            (Some(min), Some(max)) if min >= 1.0 || max <= 1.0 => {
                if input.kind == "whole" {
                    ((min + max) / 2.0).floor()
                } else {
                    (min + max) / 2.0
                }
            }
            (Some(min), _) if min >= 1.0 => min + f64::from(input.bounds.iter().any(|bound| bound.starts_with("more"))),
            (_, Some(max)) if max <= 1.0 => max - 1.0,
            _ => 1.0,
        };
        let single = match input.kind {
            "number" | "whole" => digits::clean(number()).to_string(),
            "percent" => format!("\"{}%\"", digits::clean(number() * 100.0)),
            "yes/no" => (input.default.as_deref() == Some("yes")).to_string(),
            "dice" => toml_string("1d6"),
            "part" => {
                let required = self.inside(input, depth).iter().filter(|inner| is_required(inner));
                let members: Vec<String> = required
                    .map(|inner| format!("{} = {}", toml_key(&inner.name), self.sample(inner, depth + 1)))
                    .collect();
                format!("{{ {} }}", members.join(", "))
            }
            _ => toml_string(input.choices.first().unwrap_or(&input.label)),
        };
        if input.is_list { format!("[{single}]") } else { single }
    }
}

fn is_required(input: &InputSummary) -> bool {
    input.default.is_none() && input.when.is_none() && !input.optional
}
