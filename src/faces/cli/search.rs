//! `wainwright search`

use super::flags::VehicleFlags;
use super::save::{Existing, folder_for, save, unwritable};
use super::session::{Done, Session, Status};
use crate::analysis::search::{self, SearchRequest, SearchResults};
use crate::language::diagnostic::Diagnostic;
use crate::language::parallel::{Control, Task, Threads};
use crate::language::source::words::{counted, listed};
use crate::project::{Workspace, display, has_extension};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Find the best legal designs, by trying every combination of some inputs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright search wagon.toml --vary frame --vary horses --maximize speed --where \"cost <= 50 gp\"
  wainwright search wagon.toml --vary \"cargo[1].count=1..20\" --maximize load --maximize speed
  wainwright search wagon.toml --vary \"ballast=0..200 lb:25\" --minimize oats --top 3 --save winners")]
pub struct Search {
    /// A vehicle's file, which settles all that is not varied; or a ruleset
    vehicle: String,
    /// Try every value of an input: all that the rules allow, or NAME=A..B, NAME=A..B:STEP or NAME=A,B,C (repeats)
    #[arg(long, value_name = "NAME[=VALUES]", required = true)]
    vary: Vec<String>,
    /// Keep only the designs for which this holds (repeats)
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// Rank by this, the highest first. Two goals give the designs that trade one against the other
    #[arg(long, alias = "maximise", value_name = "FORMULA", allow_hyphen_values = true)]
    maximize: Vec<String>,
    /// Rank by this, the lowest first
    #[arg(long, alias = "minimise", value_name = "FORMULA", allow_hyphen_values = true)]
    minimize: Vec<String>,
    /// How many designs to show [default: 10, or with two goals 200]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    top: Option<u16>,
    /// Try only this many designs, taken from all over the grid
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Also write the winners as vehicles' files in this folder, or the first of them as this .toml file
    #[arg(long, value_name = "FOLDER_OR_FILE")]
    save: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Say how the search is run, and what slows it
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    flags: VehicleFlags,
    /// How to print the winners
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Csv,
    Html,
}

impl Search {
    pub fn run(self, session: &mut Session) -> Done {
        let workspace = &mut session.workspace;
        let (options, name) = (self.flags.options(workspace), workspace.argument("", &self.vehicle));
        let mut vehicle = workspace.adjusted(&name, &options)?;
        let plan = workspace.plan(&vehicle, &options)?;
        if let Some(path) = &self.save {
            vehicle = workspace.rehomed(&vehicle, &plan, self.folder(path)?)?;
        }
        let search = search::Search::new(&plan, &vehicle, &self.request(workspace))?;
        session.report(&vehicle.warnings);
        let found = self.watch(search, session)?;
        // The files are wanted even if nobody is reading the table, and the table even if they can't be written.
        let (printed, saved) = (self.print(&found, session), self.save(&found, session));
        let status = conclude(&found, session);
        saved.and(printed).and(Ok(status))
    }

    fn request(&self, workspace: &mut Workspace) -> SearchRequest {
        let mut each = |flag, values: &[String]| values.iter().map(|value| workspace.argument(flag, value)).collect();
        SearchRequest {
            vary: each("--vary", &self.vary),
            conditions: each("--where", &self.conditions),
            maximize: each("--maximize", &self.maximize),
            minimize: each("--minimize", &self.minimize),
            top: self.top.map(usize::from),
            sample: self.sample,
        }
    }

    /// Runs the search under a progress bar, until it ends or Ctrl-C is pressed.
    fn watch(&self, mut search: search::Search, session: &mut Session) -> Done<SearchResults> {
        static STOP: AtomicBool = AtomicBool::new(false);
        // A second Ctrl-C ends the program as usual. With no handler the first does, and the search still runs.
        ctrlc::set_handler(|| {
            if STOP.swap(true, Relaxed) {
                std::process::exit(130);
            }
        })
        .ok();
        if self.verbose {
            search.method(&session.workspace.sources).iter().for_each(|line| session.say(line));
        }
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} designs, {eta} left (Ctrl-C stops)");
        let bar = ProgressBar::new(search.size()).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let cores = crate::host::threads::all_cores();
        let threads = Threads { count: self.threads.map_or(cores.count, usize::from), ..cores };
        let progress = |tried, _| {
            bar.set_position(tried);
            true
        };
        search.run_to_end(Control { threads, stop: &STOP, progress: &progress });
        let found = search.finish(&session.workspace.sources);
        bar.finish_and_clear();
        Ok(found?)
    }

    fn print(&self, found: &SearchResults, session: &mut Session) -> Done<()> {
        match self.format {
            Format::Text => session.print(&found.to_text(session.colour)),
            Format::Json => session.print_json(found),
            Format::Markdown => session.print(&found.table(false).to_markdown()),
            Format::Html => session.print(&found.table(false).to_html()),
            Format::Csv => {
                session.print(&found.table(true).to_csv())?;
                found.notes().iter().for_each(|note| session.say(note));
                Ok(())
            }
        }
    }

    /// Where the winners will go. A file that is in the way is found now, and not after a long search.
    fn folder<'p>(&self, path: &'p Path) -> Result<&'p Path, Diagnostic> {
        if self.file(path, 1).exists() {
            Err(unwritable(&self.file(path, 1), &std::io::ErrorKind::AlreadyExists.into()))
        } else {
            folder_for(path, "the table")
        }
    }

    fn file(&self, path: &Path, rank: usize) -> PathBuf {
        let stem = Path::new(&self.vehicle).file_stem().map_or("design".into(), |stem| stem.to_string_lossy());
        if has_extension(path, "toml") { path.to_path_buf() } else { path.join(format!("{stem}-{rank}.toml")) }
    }

    fn save(&self, found: &SearchResults, session: &mut Session) -> Done<()> {
        let Some(path) = self.save.as_ref().filter(|_| !found.best.is_empty()) else { return Ok(()) };
        let winners = if has_extension(path, "toml") { &found.best[..1] } else { &found.best };
        for (winner, rank) in winners.iter().zip(1..) {
            save(&self.file(path, rank), winner.vehicle.to_toml().as_bytes(), Existing::Refuse)?;
        }
        session.say(&format!("Saved {} in {}.", counted(winners.len(), "vehicle"), display(path)));
        Ok(())
    }
}

/// Shows why one design failed, and what is wrong on a winner's sheet.
fn conclude(found: &SearchResults, session: &mut Session) -> Status {
    let any_works = found.tally.failed < found.tally.tried;
    if let Some(failure) = &found.failure {
        let inputs = listed(failure.design.iter().map(|(path, value)| format!("{path} = {value}")), "and");
        session.say(&format!("The first design that can't be worked out has {inputs}:"));
        session.report(&Vec::from_iter(
            failure.problem.clone().map(|problem| if any_works { problem.softened() } else { problem }),
        ));
    }
    if let Some((winner, rank)) = found.best.iter().zip(1..).find(|(winner, _)| !winner.problems.is_empty()) {
        session.say(&format!("Design {rank} breaks no rule, but some of its sheet can't be worked out:"));
        session.report(&winner.problems.iter().cloned().map(Diagnostic::softened).collect::<Vec<_>>());
    }
    match found.best[..] {
        [] if found.failure.is_some() && !any_works => Status::Failed,
        [] => Status::Illegal,
        _ => Status::Fine,
    }
}
