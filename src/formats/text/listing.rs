//! Lists of packs, inputs and house rules, as text.

use super::columns::{AlignedCell, align, paragraph, safe, strong};
use crate::analysis::describe::{InputSummary, Inputs, RuleSummary};
use crate::project::About;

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
        [
            &pack.name,
            pack.title.as_deref().unwrap_or(""),
            &pack.origin,
        ]
        .map(AlignedCell::text)
        .to_vec()
    };
    align(&packs.iter().map(row).collect::<Vec<_>>()).join("\n") + "\n"
}

impl RulesetListing {
    pub fn to_text(&self, colour: bool) -> String {
        let about = &self.ruleset;
        let mut out = format!(
            "{} ({})\n",
            strong(about.title.as_ref().unwrap_or(&about.name), colour),
            safe(&about.origin)
        );
        about
            .source
            .iter()
            .for_each(|source| paragraph(&mut out, "Source: ", source));
        about
            .licence
            .iter()
            .for_each(|licence| paragraph(&mut out, "Licence: ", licence));
        let parts = self
            .inputs
            .parts
            .iter()
            .map(|(part, inputs)| (format!("Inputs of each {part}"), inputs));
        for (title, inputs) in std::iter::once(("Inputs".to_owned(), &self.inputs.inputs))
            .chain(parts)
            .filter(|(_, inputs)| !inputs.is_empty())
        {
            out.push_str(&format!("\n{}\n", strong(&title, colour)));
            write_entries(
                &mut out,
                inputs
                    .iter()
                    .map(|input| (&*input.name, input_lines(input)))
                    .collect(),
            );
        }
        if !self.house_rules.is_empty() {
            out.push_str(&format!("\n{}\n", strong("House rules", colour)));
            write_entries(
                &mut out,
                self.house_rules
                    .iter()
                    .map(|rule| (&*rule.name, rule_lines(rule)))
                    .collect(),
            );
        }
        if !self.vehicles.is_empty() {
            out.push_str(&format!("\n{}\n", strong("Vehicles", colour)));
            paragraph(&mut out, "  ", &self.vehicles.join(", "));
        }
        out
    }
}

fn write_entries(out: &mut String, entries: Vec<(&str, Vec<String>)>) {
    let rows: Vec<Vec<AlignedCell>> = entries
        .iter()
        .map(|(name, _)| vec![AlignedCell::text(name), AlignedCell::text("·")])
        .collect();
    for (name, (_, lines)) in align(&rows).iter().zip(&entries) {
        let mut lead = format!("  {}", name.trim_end_matches('·'));
        for line in lines {
            paragraph(out, &lead, line);
            lead = " ".repeat(unicode_width::UnicodeWidthStr::width(&*lead));
        }
    }
}

fn input_lines(input: &InputSummary) -> Vec<String> {
    let need = match &input.default {
        _ if input.optional => "optional".to_owned(),
        Some(_) if input.rolled => "rolled".to_owned(),
        Some(default) => format!("default {default}"),
        None => "required".to_owned(),
    };
    let when = input
        .when
        .as_ref()
        .map_or_else(String::new, |when| format!("; only when {when}"));
    std::iter::once(format!("{}; {need}{when}", input.wanted()))
        .chain(input.doc.clone())
        .collect()
}

fn rule_lines(rule: &RuleSummary) -> Vec<String> {
    let relations = [
        ("Needs", &rule.needs),
        ("Comes after", &rule.after),
        ("Excludes", &rule.excludes),
    ]
    .into_iter();
    let relations = relations
        .filter(|(_, names)| !names.is_empty())
        .map(|(word, names)| format!("{word} {}.", names.join(", ")));
    let inputs = rule.inputs.iter().map(|input| {
        let doc = input
            .doc
            .as_ref()
            .map_or_else(|| ".".to_owned(), |doc| format!(": {doc}"));
        format!(
            "{} {}{doc}",
            if input.required {
                "You must supply"
            } else {
                "Input"
            },
            input.name
        )
    });
    std::iter::once(rule.title.clone().unwrap_or_default())
        .chain(rule.doc.clone())
        .chain(relations)
        .chain(inputs)
        .collect()
}
