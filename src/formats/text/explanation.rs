//! An explanation as text.

use super::columns::{optional, paragraph, safe, strong};
use crate::analysis::explain::{Explanation, ValueOrigin};

impl Explanation {
    pub fn to_text(&self, colour: bool) -> String {
        let mut out = String::new();
        self.write(&mut out, "", "", colour);
        out
    }

    /// `lead` starts the first line, and `margin` the others.
    fn write(&self, out: &mut String, lead: &str, margin: &str, colour: bool) {
        let is_root = lead.is_empty();
        let item = optional(" (", &self.item, ")");
        let supposing = optional(" with (", &self.supposing, ")");
        let mut remarks = Vec::new();
        if is_root && let Some(exact) = &self.exact {
            remarks.push(format!("more exactly {exact}"));
        }
        match self.origin {
            ValueOrigin::Given => remarks.push("given".to_owned()),
            ValueOrigin::Default => remarks.push("default".to_owned()),
            ValueOrigin::Rolled => remarks.push("rolled".to_owned()),
            ValueOrigin::Supposed => remarks.push("set by the what-if".to_owned()),
            _ => {}
        }
        if self.steps.is_empty() {
            for rule in &self.house_rules {
                remarks.push(format!("house rule {rule}"));
            }
            remarks.extend(self.at.iter().map(ToString::to_string));
        }
        let remarks = if remarks.is_empty() {
            String::new()
        } else {
            format!("  [{}]", remarks.join(", "))
        };
        let heading = format!("{}{item}{supposing} = {}", self.name, self.shown);
        let heading = strong(&heading, colour && is_root);
        *out += &format!("{lead}{heading}{}\n", safe(&remarks));

        let inside = format!("{margin}{} ", if self.parts.is_empty() { ' ' } else { '│' });
        let mut say = |lead: &str, text: &str| {
            let mut lines = String::new();
            paragraph(&mut lines, lead, text);
            out.extend(lines.lines().map(|line| format!("{inside}{line}\n")));
        };
        self.doc.iter().for_each(|doc| say("", doc));
        for (index, step) in self.steps.iter().enumerate() {
            let rule = optional("house rule ", &step.house_rule, ", ");
            let replaced = step.shown.as_ref().map_or(" (replaced)", |_| "");
            say("", &format!("{rule}{}{replaced}:", step.at));
            step.doc.iter().for_each(|doc| say("  ", doc));
            say("    ", &step.formula);
            if step.filled != step.shown
                && let Some(filled) = &step.filled
            {
                say("  = ", filled);
            }
            if let Some(shown) = &step.shown
                && (index + 1 < self.steps.len() || index > 0 && *shown != step.formula)
            {
                say("  = ", shown);
            }
        }
        self.notes.iter().for_each(|note| say("", note));
        for (index, part) in self.parts.iter().enumerate() {
            let (branch, below) = if index + 1 == self.parts.len() && self.more == 0 {
                ("└─ ", "   ")
            } else {
                ("├─ ", "│  ")
            };
            let lead = margin.to_owned() + branch;
            part.write(out, &lead, &(margin.to_owned() + below), colour);
        }
        if self.more > 0 {
            out.push_str(&format!("{margin}└─ and {} more\n", self.more));
        }
    }
}
