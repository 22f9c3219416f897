//! Lists of packs, inputs and house rules, as text.

use super::columns::{AlignedCell, align, optional, paragraph, safe, strong, write_heading};
use crate::analysis::describe::{InputSummary, Inputs, RuleSummary};
use crate::project::About;
use itertools::chain;

#[derive(serde::Serialize)]
pub struct RulesetListing {
    pub ruleset: About,
    #[serde(flatten)]
    pub inputs: Inputs,
    pub house_rules: Vec<RuleSummary>,
    pub vehicles: Vec<String>,
}

pub fn packs(packs: &[About]) -> String {
    let row = |pack: &About| {
        let title = pack.title.as_deref().unwrap_or("");
        AlignedCell::row([&pack.name, title, &pack.origin])
    };
    align(&packs.iter().map(row).collect::<Vec<_>>()).join("\n") + "\n"
}

impl RulesetListing {
    pub fn to_text(&self, colour: bool) -> String {
        let about = &self.ruleset;
        let title = strong(about.title.as_ref().unwrap_or(&about.name), colour);
        let mut out = format!("{title} ({})\n", safe(&about.origin));
        for (lead, credit) in [("Source: ", &about.source), ("Licence: ", &about.licence)] {
            credit
                .iter()
                .for_each(|text| paragraph(&mut out, lead, text));
        }
        let inputs = self.inputs.inputs.iter().map(input_entry);
        write_entries(&mut out, "Inputs", inputs, colour);
        for (part, inputs) in &self.inputs.parts {
            let title = format!("Inputs of each {part}");
            write_entries(&mut out, &title, inputs.iter().map(input_entry), colour);
        }
        let rules = self.house_rules.iter().map(rule_entry);
        write_entries(&mut out, "House rules", rules, colour);
        if !self.vehicles.is_empty() {
            write_heading(&mut out, "Vehicles", colour);
            paragraph(&mut out, "  ", &self.vehicles.join(", "));
        }
        out
    }
}

/// A name, and the paragraphs that stand beside it.
type ListingEntry<'a> = (&'a str, Vec<String>);

fn write_entries<'a>(
    out: &mut String,
    title: &str,
    entries: impl Iterator<Item = ListingEntry<'a>>,
    colour: bool,
) {
    let entries = entries.map(|(name, lines)| (AlignedCell::row([name, "·"]), lines));
    let (rows, texts): (Vec<_>, Vec<_>) = entries.unzip();
    if !rows.is_empty() {
        write_heading(out, title, colour);
    }
    for (name, lines) in align(&rows).iter().zip(&texts) {
        let mut lead = format!("  {}", name.trim_end_matches('·'));
        for line in lines {
            paragraph(out, &lead, line);
            lead = " ".repeat(unicode_width::UnicodeWidthStr::width(&*lead));
        }
    }
}

fn input_entry(input: &InputSummary) -> ListingEntry<'_> {
    let need = match &input.default {
        _ if input.optional => "optional".to_owned(),
        Some(_) if input.rolled => "rolled".to_owned(),
        Some(default) => format!("default {default}"),
        None => "required".to_owned(),
    };
    let when = optional("; only when ", &input.when, "");
    let first = format!("{}; {need}{when}", input.wanted());
    (&input.name, chain!([first], input.doc.clone()).collect())
}

fn rule_entry(rule: &RuleSummary) -> ListingEntry<'_> {
    let mut lines = vec![rule.title.clone().unwrap_or_default()];
    lines.extend(rule.doc.clone());
    if rule.standing {
        lines.push("It is on for every vehicle, unless `without` turns it off.".to_owned());
    }
    for (word, names) in [
        ("Needs", &rule.needs),
        ("Comes after", &rule.after),
        ("Excludes", &rule.excludes),
    ] {
        if !names.is_empty() {
            lines.push(format!("{word} {}.", names.join(", ")));
        }
    }
    for input in &rule.inputs {
        let lead = if input.required {
            "You must supply"
        } else {
            "Input"
        };
        lines.push(match &input.doc {
            Some(doc) => format!("{lead} {}: {doc}", input.name),
            None => format!("{lead} {}.", input.name),
        });
    }
    (&rule.name, lines)
}
