//! Results: a sheet, its findings, and an explanation.

use super::Problem;
use crate::jobs::{self, BuiltVehicle, FindingKind};
use crate::language::diagnostic::Outcome;
use indexmap::IndexMap;
use std::fmt;

/// A built vehicle. It displays as the text sheet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sheet {
    layout: jobs::Sheet,
    values: IndexMap<String, (String, Option<f64>)>,
    findings: Vec<Finding>,
    errors: Vec<Problem>,
    json: serde_json::Value,
}

/// A check that the vehicle raises.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How serious it is.
    pub kind: FindingKind,
    /// The check's name.
    pub name: String,
    /// The check's message, with its figures filled in.
    pub message: String,
    /// Whether the vehicle waives it.
    pub waived: bool,
}

/// Where a value comes from. It displays as `wainwright explain` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation(pub(super) jobs::Explanation);

impl Sheet {
    pub(super) fn of(built: &mut BuiltVehicle) -> Outcome<Sheet> {
        let layout = built.sheet()?;
        let findings = layout.findings.iter().map(Finding::of).collect();
        Ok(Sheet {
            layout,
            findings,
            values: built.values(),
            errors: built.errors(),
            json: built.json(),
        })
    }

    /// Whether every check could be made, and no violation stands.
    pub fn is_legal(&self) -> bool {
        self.layout.legal
    }

    /// A number in its declared unit, by its name or a path such as `cargo[2].weight`.
    /// A percentage is its fraction.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.values.get(name)?.1
    }

    /// Any value that applies, as a sheet shows it: `1,300 lb`.
    pub fn text(&self, name: &str) -> Option<&str> {
        Some(&self.values.get(name)?.0)
    }

    /// The checks that it raises, the most serious first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Why some figures can't be worked out.
    pub fn errors(&self) -> &[Problem] {
        &self.errors
    }

    /// What `wainwright build --format json` prints.
    pub fn to_json(&self) -> String {
        self.json.to_string()
    }
}

impl Finding {
    fn of(finding: &jobs::Finding) -> Finding {
        Finding {
            kind: finding.kind,
            name: finding.name.to_string(),
            message: finding.message.clone(),
            waived: finding.waived,
        }
    }
}

impl Explanation {
    /// The value, as a sheet shows it.
    pub fn value(&self) -> &str {
        &self.0.shown
    }

    /// The house rules that declare or change it.
    pub fn house_rules(&self) -> &[String] {
        &self.0.house_rules
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.layout.to_text(false))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.to_text(false))
    }
}
