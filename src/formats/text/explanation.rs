//! An explanation as text.

use super::columns::{paragraph, safe, strong};
use crate::analysis::explain::Explanation;

impl Explanation {
    pub fn to_text(&self, colour: bool) -> String {
        let mut out = String::new();
        self.write(&mut out, "", "", colour);
        out
    }

    /// `lead` starts the first line, and `margin` the others.
    fn write(&self, out: &mut String, lead: &str, margin: &str, colour: bool) {
        let is_root = lead.is_empty();
        let item = self
            .item
            .as_ref()
            .map_or_else(String::new, |item| format!(" ({item})"));
        let supposing = self
            .supposing
            .as_ref()
            .map_or_else(String::new, |settings| format!(" with ({settings})"));
        let mut remarks: Vec<String> = self
            .exact
            .iter()
            .filter(|_| is_root)
            .map(|exact| format!("more exactly {exact}"))
            .collect();
        remarks.extend(match self.origin {
            "given" | "default" | "rolled" => Some(self.origin.to_owned()),
            "supposed" => Some("set by the what-if".to_owned()),
            _ => None,
        });
        if self.steps.is_empty() {
            remarks.extend(
                self.house_rules
                    .iter()
                    .map(|rule| format!("house rule {rule}")),
            );
            remarks.extend(self.at.iter().map(ToString::to_string));
        }
        let remarks = if remarks.is_empty() {
            String::new()
        } else {
            format!("  [{}]", remarks.join(", "))
        };
        let heading = format!("{}{item}{supposing} = {}", self.name, self.shown);
        out.push_str(&format!(
            "{lead}{}{}\n",
            strong(&heading, colour && is_root),
            safe(&remarks)
        ));

        let inside = format!("{margin}{} ", if self.parts.is_empty() { ' ' } else { '│' });
        let mut say = |lead: &str, text: &str| {
            let mut lines = String::new();
            paragraph(&mut lines, lead, text);
            lines
                .lines()
                .for_each(|line| out.push_str(&format!("{inside}{line}\n")));
        };
        self.doc.iter().for_each(|doc| say("", doc));
        for (index, step) in self.steps.iter().enumerate() {
            let rule = step
                .house_rule
                .as_ref()
                .map_or_else(String::new, |rule| format!("house rule {rule}, "));
            say(
                "",
                &format!(
                    "{rule}{}{}",
                    step.at,
                    if step.shown.is_none() {
                        " (replaced):"
                    } else {
                        ":"
                    }
                ),
            );
            step.doc.iter().for_each(|doc| say("  ", doc));
            say("    ", &step.formula);
            step.filled
                .iter()
                .filter(|filled| Some(*filled) != step.shown.as_ref())
                .for_each(|filled| say("  = ", filled));
            step.shown
                .iter()
                .filter(|shown| {
                    index + 1 < self.steps.len() || self.steps.len() > 1 && **shown != step.formula
                })
                .for_each(|shown| say("  = ", shown));
        }
        self.notes.iter().for_each(|note| say("", note));
        for (index, part) in self.parts.iter().enumerate() {
            let (branch, below) = if index + 1 == self.parts.len() && self.more == 0 {
                ("└─ ", "   ")
            } else {
                ("├─ ", "│  ")
            };
            part.write(
                out,
                &format!("{margin}{branch}"),
                &format!("{margin}{below}"),
                colour,
            );
        }
        if self.more > 0 {
            out.push_str(&format!("{margin}└─ and {} more\n", self.more));
        }
    }
}
