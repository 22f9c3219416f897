//! The flags that several commands share.

use crate::formats::page::shell_of;
use crate::jobs::{Flags, InputFile, Session, VehicleRequest, VehicleSource};
use crate::language::diagnostic::{Diagnostic, error, warning};
use itertools::Itertools;
use std::path::PathBuf;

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
pub struct PageFlag {
    /// A built wainwright.html to make the players' page from, if the program has none inside it
    #[arg(long, value_name = "FILE")]
    page: Option<PathBuf>,
}

impl PageFlag {
    /// Gives the page without its contents, or `None` if there is none to be had.
    pub fn shell(&self, disk: &Session) -> Result<Option<String>, Diagnostic> {
        const BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/page.html"));
        let Some(path) = &self.page else {
            return Ok(shell_of(BUILT_IN).map(str::to_owned));
        };
        let InputFile { name, bytes, .. } = disk.read_input(path)?;
        let shell = shell_of(str::from_utf8(&bytes).unwrap_or_default()).ok_or_else(|| {
            error!(
                Usage,
                "`{name}` is not a Wainwright page that this program can use"
            )
            .help("Name the wainwright.html of the same release, as it was built or downloaded.")
        })?;
        Ok(Some(shell.to_owned()))
    }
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

impl RuleFlags {
    pub fn is_empty(&self) -> bool {
        self.with.is_empty() && self.without.is_empty()
    }
}

/// Warns of each house rule that a command turns both on and off. The later flag does not win.
pub fn contradictions(command: &clap::ArgMatches) -> Vec<Diagnostic> {
    let values = |flag| {
        let values = command.try_get_many::<String>(flag);
        values.ok().flatten().into_iter().flatten()
    };
    let is_off = |rule: &&String| values("without").any(|off| off == *rule);
    let warn = |rule| {
        warning!(
            Usage,
            "`{rule}` is given to both --with and --without, so it is off"
        )
        .help("Keep one of them.")
    };
    values("with").filter(is_off).unique().map(warn).collect()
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
