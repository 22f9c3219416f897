//! The flags that several commands share.

use crate::jobs::{Flags, VehicleRequest, VehicleSource};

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

/// These are the formats of a command whose result is not a sheet or a table.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

impl From<RuleFlags> for Flags {
    fn from(RuleFlags { with, without }: RuleFlags) -> Flags {
        Flags {
            with,
            without,
            ..Flags::default()
        }
    }
}

impl From<VehicleFlags> for Flags {
    fn from(
        VehicleFlags {
            rules,
            house_rules,
            set,
        }: VehicleFlags,
    ) -> Flags {
        Flags {
            rules,
            set,
            ..house_rules.into()
        }
    }
}

impl VehicleFlags {
    pub fn on(self, vehicle_or_ruleset: String) -> VehicleRequest {
        VehicleRequest {
            source: VehicleSource::VehicleOrRuleset(vehicle_or_ruleset),
            flags: self.into(),
        }
    }
}
