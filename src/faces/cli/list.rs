//! `wainwright list`

use super::flags::{RuleFlags, TextOrJson};
use super::session::{Done, Session, Status};
use crate::analysis::describe::{InputSummary, Inputs, RuleSummary};
use crate::formats::text::columns::{AlignedCell, align, paragraph, safe, strong};
use crate::language::house::Catalogue;
use crate::project::{About, Workspace};
use std::path::Path;

/// List the packs, or one ruleset's inputs and house rules
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright list
  wainwright list ./wagons.rules --with tolls")]
pub struct List {
    /// A pack's name, or a ruleset's file or folder
    ruleset: Option<String>,
    #[command(flatten)]
    flags: RuleFlags,
    /// How to print the list
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

#[derive(serde::Serialize)]
struct Listing {
    ruleset: About,
    #[serde(flatten)]
    inputs: Inputs,
    house_rules: Vec<RuleSummary>,
    vehicles: Vec<String>,
}

impl List {
    pub fn run(self, session: &mut Session) -> Done {
        let Some(ruleset) = &self.ruleset else { return self.list_packs(session) };
        let workspace = &mut session.workspace;
        let (options, name) = (self.flags.options(workspace), workspace.argument("", ruleset));
        let (mut plan, _) = workspace.whole_ruleset(&name)?;
        workspace.turn_on(&mut plan, &options.with)?;
        workspace.turn_off(&mut plan, &options.without)?;
        let (rules, sources) = (plan.compile(&[])?, &workspace.sources);
        let vehicles = workspace.files_in(&plan.ruleset.path.join("vehicles"), &["toml", "json"]).unwrap_or_default();
        let listing = Listing {
            ruleset: rules.about,
            inputs: Inputs::of(&rules.program.graph, sources),
            house_rules: Catalogue::new(plan.files(), &mut Vec::new())
                .rules()
                .map(|rule| RuleSummary::of(rule, sources))
                .collect(),
            vehicles: vehicles
                .iter()
                .filter_map(|path| Some(path.file_stem()?.to_string_lossy().into_owned()))
                .collect(),
        };
        match self.format {
            TextOrJson::Text => session.print(&listing.to_text(session.colour))?,
            TextOrJson::Json => session.print_json(&listing)?,
        }
        Ok(Status::Fine)
    }

    fn list_packs(&self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let about = |workspace: &mut Workspace, name: String, path: &Path| {
            let named = workspace.argument("", &name);
            Some(About { name, ..workspace.ruleset_at(path, &named).ok()?.about.clone() })
        };
        let packs: Vec<About> = workspace
            .packs(Path::new(""))
            .into_iter()
            .filter_map(|(name, path)| about(workspace, name, &path))
            .collect();
        if self.format == TextOrJson::Json {
            session.print_json(&serde_json::json!({ "packs": packs }))?;
        } else {
            let row = |pack: &About| {
                [&pack.name, pack.title.as_deref().unwrap_or(""), &pack.origin].map(AlignedCell::text).to_vec()
            };
            session.print(&(align(&packs.iter().map(row).collect::<Vec<_>>()).join("\n") + "\n"))?;
        }
        Ok(Status::Fine)
    }
}

impl Listing {
    fn to_text(&self, colour: bool) -> String {
        let about = &self.ruleset;
        let mut out =
            format!("{} ({})\n", strong(about.title.as_ref().unwrap_or(&about.name), colour), safe(&about.origin));
        about.source.iter().for_each(|source| paragraph(&mut out, "Source: ", source));
        about.licence.iter().for_each(|licence| paragraph(&mut out, "Licence: ", licence));
        let parts = self.inputs.parts.iter().map(|(part, inputs)| (format!("Inputs of each {part}"), inputs));
        for (title, inputs) in std::iter::once(("Inputs".to_owned(), &self.inputs.inputs))
            .chain(parts)
            .filter(|(_, inputs)| !inputs.is_empty())
        {
            out.push_str(&format!("\n{}\n", strong(&title, colour)));
            write_entries(&mut out, inputs.iter().map(|input| (&*input.name, input_lines(input))).collect());
        }
        if !self.house_rules.is_empty() {
            out.push_str(&format!("\n{}\n", strong("House rules", colour)));
            write_entries(&mut out, self.house_rules.iter().map(|rule| (&*rule.name, rule_lines(rule))).collect());
        }
        if !self.vehicles.is_empty() {
            out.push_str(&format!("\n{}\n", strong("Vehicles", colour)));
            paragraph(&mut out, "  ", &self.vehicles.join(", "));
        }
        out
    }
}

fn write_entries(out: &mut String, entries: Vec<(&str, Vec<String>)>) {
    let rows: Vec<Vec<AlignedCell>> =
        entries.iter().map(|(name, _)| vec![AlignedCell::text(name), AlignedCell::text("·")]).collect();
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
    let when = input.when.as_ref().map_or_else(String::new, |when| format!("; only when {when}"));
    std::iter::once(format!("{}; {need}{when}", input.wanted())).chain(input.doc.clone()).collect()
}

fn rule_lines(rule: &RuleSummary) -> Vec<String> {
    let relations = [("Needs", &rule.needs), ("Comes after", &rule.after), ("Excludes", &rule.excludes)].into_iter();
    let relations =
        relations.filter(|(_, names)| !names.is_empty()).map(|(word, names)| format!("{word} {}.", names.join(", ")));
    let inputs = rule.inputs.iter().map(|input| {
        let doc = input.doc.as_ref().map_or_else(|| ".".to_owned(), |doc| format!(": {doc}"));
        format!("{} {}{doc}", if input.required { "You must supply" } else { "Input" }, input.name)
    });
    std::iter::once(rule.title.clone().unwrap_or_default())
        .chain(rule.doc.clone())
        .chain(relations)
        .chain(inputs)
        .collect()
}
