//! Writes a vehicle as an example that expects the figures which it has now.

use crate::analysis::built::BuiltVehicle;
use crate::analysis::columns::all_figures;
use crate::analysis::verify::literal;
use crate::engine::eval::Place;
use crate::engine::vehicle::{Data, Entry, Vehicle};
use crate::language::graph::Role;
use crate::language::syntax::quoted_text;
use crate::language::syntax::tree::{FindingKind, Name};
use itertools::Itertools;

/// Where an example takes its vehicle from.
pub enum ExampleSource<'a> {
    /// It gives these inputs itself, and turns on these house rules.
    Given(&'a Vehicle, Vec<&'a str>),
    File(String),
}

pub fn example(built: &mut BuiltVehicle, source: ExampleSource) -> String {
    let title = built.vehicle.title.as_deref().unwrap_or(Vehicle::UNTITLED);
    let (mut head, mut lines) = (format!("example {}", quoted_text(title)), Vec::new());
    match source {
        ExampleSource::File(path) => head += &format!(" from {}", quoted_text(&path)),
        ExampleSource::Given(vehicle, rules) => {
            if !rules.is_empty() {
                lines.push(format!("with {}", rules.join(", ")));
            }
            lines.extend(vehicle.seed.map(|seed| format!("given seed = \"{seed}\"")));
            if !vehicle.waive.is_empty() {
                let mut names = vehicle.waive.iter().map(|name| quoted_text(&name.text));
                lines.push(format!("given waive = [{}]", names.join(", ")));
            }
            lines.extend(vehicle.inputs.iter().map(given));
        }
    }
    let (graph, build) = (built.build.graph, &mut built.build);
    for figure in all_figures(graph) {
        let (place, definition) = (Place::of_vehicle(figure.def), &graph[figure.def]);
        if definition.role == Role::Formula
            && let Some(value) = build.applicable(place)
            && let Some((written, is_rounded)) =
                literal(&mut build.evaluator, value, &definition.ty)
        {
            let about = if is_rounded { "about " } else { "" };
            lines.push(format!("expect {} = {about}{written}", figure.name));
        }
    }
    let findings = build.findings.iter();
    let findings = findings.filter(|it| it.kind != FindingKind::Note && !it.waived);
    let findings = findings.map(|it| format!("expect {} {}", it.kind.word(), it.name));
    lines.extend(findings.unique());
    let body = textwrap::indent(&lines.join("\n"), "  ");
    format!("{head} {{\n{body}\n}}\n")
}

/// A list of items gets a line for each.
fn given((name, entry): &(Name, Entry)) -> String {
    match &entry.data {
        Data::List(all) if all.iter().any(|it| matches!(it.data, Data::Record(_))) => {
            let items = all.iter().map(formula).join(",\n  ");
            format!("given {} = [\n  {items}\n]", name.text)
        }
        _ => format!("given {} = {}", name.text, formula(entry)),
    }
}

fn formula(entry: &Entry) -> String {
    let member = |(name, entry): &(Name, Entry)| format!("{} = {}", name.text, formula(entry));
    match &entry.data {
        Data::Text(text) => quoted_text(text),
        Data::YesNo(truth) => if *truth { "yes" } else { "no" }.to_owned(),
        Data::Number(x) => x.to_string(),
        Data::List(all) => format!("[{}]", all.iter().map(formula).join(", ")),
        Data::Record(all) if !all.is_empty() => {
            format!("{{ {} }}", all.iter().map(member).join(", "))
        }
        _ => entry.to_toml(),
    }
}
