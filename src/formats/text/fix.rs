//! Puts the fixes for a vehicle into words.

use super::columns::{AlignedCell, paragraph, strong, write_aligned};
use super::search::{designs, first_few};
use crate::analysis::search::{Fix, FixChange, FixResults};
use crate::language::source::words::counted;

/// At most this many broken rules, lines of the sheet for each fix, and tried inputs are named.
const MOST_BROKEN: usize = 8;
const MOST_EFFECTS: usize = 6;
const MOST_INPUTS: usize = 20;

impl FixResults {
    pub fn to_text(&self, colour: bool) -> String {
        let mut out = String::new();
        if self.fine {
            paragraph(
                &mut out,
                "",
                &format!("{} is legal, and needs no fix.", self.title),
            );
            return out;
        }
        out += &format!("{}\n\n", strong(&self.title, colour));
        let broken = self.broken.iter().map(|finding| match &finding.item {
            Some(item) => format!("`{}` in {item}: {}", finding.name, finding.message),
            None => format!("`{}`: {}", finding.name, finding.message),
        });
        let unmet = self
            .unmet
            .iter()
            .map(|condition| format!("`{condition}` does not hold."));
        let errors = self.errors.iter().map(|message| format!("{message}."));
        let faults: Vec<String> = broken.chain(unmet).chain(errors).collect();
        for fault in faults.iter().take(MOST_BROKEN) {
            paragraph(&mut out, "  ✗ ", fault);
        }
        if let more @ 1.. = faults.len().saturating_sub(MOST_BROKEN) {
            out += &format!("  and {more} more\n");
        }
        for (fix, number) in self.fixes.iter().zip(1..) {
            out.push('\n');
            write_fix(&mut out, fix, number);
        }
        if self.fixes.is_empty() {
            out.push('\n');
            paragraph(&mut out, "", &self.what_was_tried());
        }
        out
    }

    fn what_was_tried(&self) -> String {
        let tried = &self.tried;
        if tried.inputs.is_empty() {
            return "Found no fix: this depends on no input that may be changed.".to_owned();
        }
        let inputs = first_few(
            tried.inputs.iter().map(|path| format!("`{path}`")),
            MOST_INPUTS,
            ", ",
        );
        let together = match tried.most_at_once {
            0 | 1 => "one at a time".to_owned(),
            most => format!("each alone, and some up to {most} at a time"),
        };
        let designs = designs(tried.designs);
        format!(
            "Found no fix. Tried {designs}, changing {inputs}: {together}. `wainwright search --improve` looks further, and can add parts."
        )
    }
}

fn write_fix(out: &mut String, fix: &Fix, number: usize) {
    for (index, change) in fix.changes.iter().enumerate() {
        let lead = if index == 0 {
            format!("{number}. ")
        } else {
            "   ".to_owned()
        };
        paragraph(out, &lead, &sentence(change));
    }
    let shown = |figure: &Option<String>| figure.clone().unwrap_or_else(|| "--".to_owned());
    let rows = fix.effects.iter().take(MOST_EFFECTS).map(|effect| {
        AlignedCell::row([
            &*effect.label,
            &shown(&effect.before),
            "→",
            &shown(&effect.after),
        ])
    });
    write_aligned(out, "     ", &rows.collect::<Vec<_>>());
    match fix.effects.len() {
        0 => *out += "     No other figure of the sheet changes.\n",
        1..=MOST_EFFECTS => {}
        count => *out += &format!("     and {}\n", counted(count - MOST_EFFECTS, "more line")),
    }
}

fn sentence(
    FixChange {
        path,
        item,
        before,
        after,
    }: &FixChange,
) -> String {
    let named = |name: &Option<String>| match name {
        // An item with no name is shown by its path.
        Some(name) if name != path => format!("{path} ({name})"),
        _ => path.clone(),
    };
    match (before, after) {
        (Some(before), Some(after)) => format!("Change {} from {before} to {after}.", named(item)),
        (None, Some(after)) => format!("Add {after} to {}.", named(item)),
        (_, None) => format!("Remove {}.", named(before)),
    }
}
