//! `wainwright roll`

use super::flags::VehicleFlags;
use super::save::{Existing, folder_for, save};
use super::session::{Done, Session, Stop};
use super::sheets::{Format, Printer};
use crate::analysis::roll;
use crate::engine::build::Build;
use crate::engine::vehicle::Vehicle;
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source::words::counted;
use crate::project::{CompiledRuleset, display, has_extension};
use std::path::{Path, PathBuf};

/// Make random vehicles, by rolling whatever is left to the dice
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright roll exp
  wainwright roll exp --seed 42 --set primary_format=Cargo
  wainwright roll half-done.toml --count 20 --save traffic")]
pub struct Roll {
    /// A ruleset, or a vehicle's file that settles some things
    #[arg(value_name = "RULESET_OR_VEHICLE")]
    vehicle: String,
    /// Throw the dice from this seed; each further vehicle takes the next [default: the vehicle's, or a new one]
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
    /// How to print each sheet
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Roll {
    pub fn run(self, session: &mut Session) -> Done {
        let (vehicle, rules) = self.prepare(session)?;
        let first = self.seed.or(vehicle.seed).unwrap_or_else(roll::fresh_seed);
        session.say(&match self.count {
            _ if !roll::has_dice(&rules.program.graph) => {
                format!("No input of `{}` rolls dice, so every seed gives the same vehicle.", rules.about.name)
            }
            1 => format!("Rolled with --seed {first}."),
            count => format!("Rolled with --seed {first} --count {count}."),
        });
        let (mut printer, mut shelf) = (Printer::new(self.format), self.save.as_deref().map(Shelf::new));
        for seed in (0..self.count).map(|number| first.wrapping_add(number)) {
            let vehicle = roll::seeded(&vehicle, &rules, seed);
            let mut build = Build::new(&rules.program, &vehicle);
            if let Some(shelf) = &mut shelf {
                shelf.put(session, &mut build, &vehicle, &rules)?;
            }
            match printer.print(session, &mut build, &vehicle, &rules.about) {
                // The files are wanted even if nobody is reading the sheets.
                Err(Stop::Output(error)) if shelf.is_some() && error.kind() == std::io::ErrorKind::BrokenPipe => {}
                printed => printed?,
            }
            // No other seed would mend these.
            if !build.is_readable {
                break;
            } else if build.problems.iter().any(|problem| problem.code == Code::MissingInput) {
                session
                    .say("The dice only choose inputs whose default is a roll. Give the others with --set NAME=VALUE.");
                break;
            }
        }
        let status = printer.finish(session);
        shelf.iter().for_each(|shelf| session.say(&shelf.summary()));
        status
    }

    fn prepare(&self, session: &mut Session) -> Done<(Vehicle, CompiledRuleset)> {
        let workspace = &mut session.workspace;
        let (options, name) = (self.flags.options(workspace), workspace.argument("", &self.vehicle));
        let mut vehicle = workspace.adjusted(&name, &options)?;
        let plan = workspace.plan(&vehicle, &options)?;
        if let Some(path) = &self.save {
            vehicle = workspace.rehomed(&vehicle, &plan, self.folder(path)?)?;
        }
        Ok((vehicle, plan.compile(&[])?))
    }

    fn folder<'p>(&self, path: &'p Path) -> Result<&'p Path, Diagnostic> {
        if is_one_file(path) && self.count > 1 {
            let problem = Diagnostic::error(Code::Usage, format!("`{}` can hold only one vehicle", display(path)));
            return Err(problem.help("Give --save a folder."));
        }
        folder_for(path, "sheets")
    }
}

fn is_one_file(path: &Path) -> bool {
    has_extension(path, "toml")
}

/// Where vehicles are saved, and how that has gone.
struct Shelf<'a> {
    path: &'a Path,
    saved: usize,
    skipped: usize,
    has_warned: bool,
}

impl<'a> Shelf<'a> {
    fn new(path: &'a Path) -> Shelf<'a> {
        Shelf { path, saved: 0, skipped: 0, has_warned: false }
    }

    fn put(
        &mut self,
        session: &mut Session,
        build: &mut Build,
        vehicle: &Vehicle,
        rules: &CompiledRuleset,
    ) -> Done<()> {
        if build.has_errors() {
            self.skipped += 1;
            return Ok(());
        }
        let (saved, warning) = roll::saved(build, vehicle, rules, &session.workspace.sources);
        let name = format!("{}-{}.toml", rules.about.name, vehicle.seed.unwrap_or_default());
        let path = if is_one_file(self.path) { self.path.to_path_buf() } else { self.path.join(name) };
        save(&path, saved.to_toml().as_bytes(), Existing::Refuse)?;
        self.saved += 1;
        if let Some(warning) = warning.filter(|_| !self.has_warned) {
            session.report(&[warning]);
            self.has_warned = true;
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let skipped =
            if self.skipped > 0 { format!(", leaving out {} with errors", self.skipped) } else { String::new() };
        format!("Saved {} in {}{skipped}.", counted(self.saved, "vehicle"), display(self.path))
    }
}
