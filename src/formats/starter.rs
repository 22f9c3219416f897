//! Writes the commented vehicle that `wainwright new` starts from.

use super::text::columns::paragraph;
use crate::analysis::describe::{InputKind, InputSummary, Inputs};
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
            self.write_comment(&mut out, input, "", 0);
            let lead = if is_required(input) { "" } else { "# " };
            out.push_str(&format!(
                "{lead}{} = {}\n",
                toml_key(&input.name),
                self.sample(input, 0)
            ));
        }
        out
    }

    fn write_comment(&self, out: &mut String, input: &InputSummary, indent: &str, depth: usize) {
        let need = match &input.default {
            _ if input.optional => "Optional.".to_owned(),
            Some(_) if input.rolled => "Rolled if left out.".to_owned(),
            Some(default) => format!("If left out: {default}."),
            None => "Required.".to_owned(),
        };
        let when = input
            .when
            .as_ref()
            .map_or_else(String::new, |when| format!(" Only when {when}."));
        let doc = input
            .doc
            .as_ref()
            .map_or_else(String::new, |doc| format!(" {doc}"));
        let name = if depth == 0 {
            &input.label
        } else {
            &input.name
        };
        let mut lines = String::new();
        paragraph(
            &mut lines,
            "",
            &format!("{name}: {}. {need}{when}{doc}", input.wanted()),
        );
        for (index, line) in lines.lines().enumerate() {
            out.push_str(&format!(
                "# {indent}{}{line}\n",
                if index > 0 { "  " } else { "" }
            ));
        }
        let members = self
            .part_inputs(input, depth)
            .iter()
            .filter(|inner| inner.part != input.part || inner.kind != InputKind::Part);
        members
            .for_each(|inner| self.write_comment(out, inner, &format!("{indent}    "), depth + 1));
    }

    fn part_inputs(&self, input: &InputSummary, depth: usize) -> &[InputSummary] {
        let part = input
            .part
            .as_ref()
            .filter(|_| input.kind == InputKind::Part && depth < DEEPEST);
        part.and_then(|part| self.parts.get(part))
            .map_or(&[], Vec::as_slice)
    }

    fn sample(&self, input: &InputSummary, depth: usize) -> String {
        // A default that is also a single TOML value is its own best sample.
        let is_single = |formula: &str| {
            toml::value(formula, Span::default())
                .is_ok_and(|entry| !matches!(entry.data, Data::List(_)))
        };
        if let Some(default) = &input.default
            && is_single(default)
        {
            return printable(default).into_owned();
        }
        let single = match input.kind {
            InputKind::Number | InputKind::Whole => digits::clean(sample_number(input)).to_string(),
            InputKind::Percent => format!("\"{}%\"", digits::clean(sample_number(input) * 100.0)),
            InputKind::YesNo => (input.default.as_deref() == Some("yes")).to_string(),
            InputKind::Dice => toml_string("1d6"),
            InputKind::Part => {
                let required = self
                    .part_inputs(input, depth)
                    .iter()
                    .filter(|inner| is_required(inner));
                let members: Vec<String> = required
                    .map(|inner| {
                        format!(
                            "{} = {}",
                            toml_key(&inner.name),
                            self.sample(inner, depth + 1)
                        )
                    })
                    .collect();
                format!("{{ {} }}", members.join(", "))
            }
            InputKind::Text | InputKind::Choice | InputKind::Link => {
                toml_string(input.choices.first().unwrap_or(&input.label))
            }
        };
        if input.is_list {
            format!("[{single}]")
        } else {
            single
        }
    }
}

/// Chooses 1, or a number within the input's bounds if they may rule 1 out.
fn sample_number(input: &InputSummary) -> f64 {
    match (input.min, input.max) {
        (Some(min), Some(max)) if min >= 1.0 || max <= 1.0 => {
            let middle = (min + max) / 2.0;
            if input.kind == InputKind::Whole {
                middle.floor()
            } else {
                middle
            }
        }
        (Some(min), _) if min >= 1.0 => min + f64::from(input.excludes_min),
        (_, Some(max)) if max <= 1.0 => max - 1.0,
        _ => 1.0,
    }
}

fn is_required(input: &InputSummary) -> bool {
    input.default.is_none() && input.when.is_none() && !input.optional
}
