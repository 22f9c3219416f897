//! The flags that several commands share.

use crate::project::{Options, Workspace};

#[derive(clap::Args)]
pub struct RuleFlags {
    /// Turn on a house rule, or all those in a file (repeats)
    #[arg(long, value_name = "RULE_OR_FILE")]
    with: Vec<String>,
    /// Turn off a house rule (repeats)
    #[arg(long, value_name = "RULE")]
    without: Vec<String>,
}

#[derive(clap::Args)]
pub struct VehicleFlags {
    /// Use this ruleset, whatever the vehicle names
    #[arg(long, value_name = "NAME_OR_PATH")]
    rules: Option<String>,
    #[command(flatten)]
    house_rules: RuleFlags,
    /// Give an input this value (repeats)
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

/// For a command whose result is not a sheet or a table.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

impl RuleFlags {
    pub fn options(&self, workspace: &mut Workspace) -> Options {
        let mut each = |flag, values: &[String]| values.iter().map(|value| workspace.argument(flag, value)).collect();
        Options { with: each("--with", &self.with), without: each("--without", &self.without), ..Options::default() }
    }
}

impl VehicleFlags {
    pub fn options(&self, workspace: &mut Workspace) -> Options {
        Options {
            rules: self.rules.as_ref().map(|rules| workspace.argument("--rules", rules)),
            set: self.set.iter().map(|setting| workspace.argument("--set", setting)).collect(),
            ..self.house_rules.options(workspace)
        }
    }
}
