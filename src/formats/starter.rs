//! Writes the commented vehicle that `wainwright new` starts from.

use super::text::columns::{optional, paragraph};
use crate::analysis::describe::{InputKind, InputSummary, Inputs};
use crate::engine::vehicle::{Data, toml, toml_key, toml_string};
use crate::language::quantity::digits;
use crate::language::source::Span;
use crate::language::source::words::printable;
use itertools::Itertools;

/// A part may hold itself, so a sample stops at this depth.
const DEEPEST: usize = 3;

impl Inputs {
    /// Writes a vehicle whose required inputs have placeholders, and whose others are comments.
    pub fn starter(&self, ruleset: &str, house_rules: &[String], without: &[String]) -> String {
        let ruleset = toml_string(ruleset);
        let names = |rules: &[String]| rules.iter().map(|rule| toml_string(rule)).join(", ");
        let rules = names(house_rules);
        let mut out =
            format!("title = \"My vehicle\"\nruleset = {ruleset}\nhouse_rules = [{rules}]\n");
        if !without.is_empty() {
            out += &format!("without = [{}]\n", names(without));
        }
        out += "\n# The values below are placeholders. \
                To set an optional input, take the # off its last line.\n";
        for input in &self.inputs {
            out.push('\n');
            self.write_comment(&mut out, input, "", 0);
            let lead = if is_required(input) { "" } else { "# " };
            out += &format!("{lead}{}\n", self.assignment(input, 0));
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
        let when = optional(" Only when ", &input.when, ".");
        let doc = optional(" ", &input.doc, "");
        let name = if depth == 0 {
            &input.label
        } else {
            &input.name
        };
        let mut lines = String::new();
        let text = format!("{name}: {}. {need}{when}{doc}", input.wanted());
        paragraph(&mut lines, "", &text);
        for (index, line) in lines.lines().enumerate() {
            let hanging = if index > 0 { "  " } else { "" };
            *out += &format!("# {indent}{hanging}{line}\n");
        }
        for inner in self.part_inputs(input, depth) {
            if inner.part != input.part || inner.kind != InputKind::Part {
                self.write_comment(out, inner, &format!("{indent}    "), depth + 1);
            }
        }
    }

    fn part_inputs(&self, input: &InputSummary, depth: usize) -> &[InputSummary] {
        match &input.part {
            Some(part) if input.kind == InputKind::Part && depth < DEEPEST => {
                self.parts.get(part).map_or(&[], Vec::as_slice)
            }
            _ => &[],
        }
    }

    fn assignment(&self, input: &InputSummary, depth: usize) -> String {
        format!("{} = {}", toml_key(&input.name), self.sample(input, depth))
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
            InputKind::Design if input.is_list => return "[]".to_owned(),
            InputKind::Design => toml_string("./another-vehicle.toml"),
            InputKind::Dice => toml_string("1d6"),
            InputKind::Part => {
                let inputs = self.part_inputs(input, depth).iter();
                let required = inputs.filter(|inner| is_required(inner));
                let mut members = required.map(|inner| self.assignment(inner, depth + 1));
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
