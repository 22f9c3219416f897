//! `wainwright roll`

use super::console::{Console, Done, Stop};
use super::flags::VehicleFlags;
use super::sheets::{Printer, SheetFlags};
use crate::host;
use crate::jobs::{RollRequest, Session};
use crate::language::source::paths::display;
use crate::language::source::words::counted;
use std::io::ErrorKind;
use std::path::PathBuf;

/// Make random vehicles, by rolling whatever is left to the dice
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright roll exp
  wainwright roll exp --seed 42 --set primary_format=Cargo
  wainwright roll half-done.toml --count 20 --save traffic")]
pub struct RollArgs {
    /// A ruleset, or a vehicle's file that settles some things
    #[arg(value_name = "RULESET_OR_VEHICLE")]
    vehicle: String,
    /// Throw the dice from this seed; each further vehicle takes the next [default: the vehicle's,
    /// or a new one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many vehicles to make
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Also write each as a vehicle's file: in this folder, or as this .toml file
    #[arg(long, value_name = "FOLDER_OR_FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    flags: VehicleFlags,
    #[command(flatten)]
    sheets: SheetFlags,
}

impl RollArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        let RollArgs {
            vehicle,
            seed,
            count,
            save,
            flags,
            sheets,
        } = self;
        let writer = sheets.writer(session, console)?;
        let (vehicle, fresh_seed) = (flags.on(vehicle), host::fresh_seed());
        let mut roller = session.roll(RollRequest {
            vehicle,
            seed,
            fresh_seed,
            count,
            save: save.clone(),
        })?;
        console.say(&match (roller.has_dice(), roller.first_seed, count) {
            (false, ..) => {
                format!(
                    "No input of `{}` rolls dice, so every seed gives the same vehicle.",
                    roller.ruleset()
                )
            }
            (true, seed, 1) => format!("Rolled with --seed {seed}."),
            (true, seed, count) => format!("Rolled with --seed {seed} --count {count}."),
        });
        let mut printer = Printer::new(writer, console);
        while let Some(printed) = roller.next(session, |built| printer.print(built))? {
            match printed {
                // The files are wanted even if nobody is reading the sheets.
                Err(Stop::Output(error))
                    if save.is_some() && error.kind() == ErrorKind::BrokenPipe => {}
                printed => printed?,
            }
        }
        let status = printer.finish();
        console.report(roller.kept_seed.as_slice(), session.sources());
        if roller.lacks_input {
            console.say("The dice only choose inputs whose default is a roll. Give the others with --set NAME=VALUE.");
        }
        if let Some(path) = &save {
            let mut saved = format!(
                "Saved {} in {}",
                counted(roller.saved, "vehicle"),
                display(path)
            );
            if roller.skipped > 0 {
                saved += &format!(", leaving out {} with errors", roller.skipped);
            }
            console.say(&(saved + "."));
        }
        status
    }
}
