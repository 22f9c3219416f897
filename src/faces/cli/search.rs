//! `wainwright search`

use super::console::{Console, Done};
use super::flags::VehicleFlags;
use super::saving::{destination, save_to};
use crate::formats::json;
use crate::host::{interrupt, terminal, threads};
use crate::jobs::{SearchQuery, SearchResults, Session, Status};
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Sources;
use crate::language::source::words::listed;
use std::path::PathBuf;

/// Find the best legal designs, by varying some inputs and adding parts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright search wagon.toml --vary frame --vary horses --maximize speed --where \"cost <= 50 gp\"
  wainwright search wagon.toml --vary \"cargo[1].count=1..20\" --maximize load --maximize speed
  wainwright search wagon.toml --vary \"ballast=0..200 lb:25\" --minimize oats --top 3 --save winners
  wainwright search wagon.toml --add cargo.item --most 3 --maximize value
  wainwright search wagon.toml --add \"cargo.item=[g for g in Goods if g.weight < 50 lb]\" --most 30 --improve --maximize value")]
pub struct SearchArgs {
    /// A vehicle's file, which settles all that is not varied; or a ruleset
    vehicle: String,
    /// Try every value of an input: all that the rules allow, or NAME=A..B, NAME=A..B:STEP,
    /// NAME=A,B,C or NAME=[FORMULA]. LIST[*].INPUT means that input of every item (repeats)
    #[arg(long, value_name = "NAME[=VALUES]", required_unless_present = "add")]
    vary: Vec<String>,
    /// Try adding items to a list, with each value of this input; or rows to a list of rows. The
    /// values are written as for --vary (repeats)
    #[arg(long, value_name = "LIST.INPUT[=VALUES]")]
    add: Vec<String>,
    /// Add up to this many: give it once for all the lists, or once for each [default: 1]
    #[arg(long, value_name = "COUNT", requires = "add", value_parser = clap::value_parser!(u16).range(0..=1_000))]
    most: Vec<u16>,
    /// Keep only the designs for which this holds (repeats)
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// Rank by this, the highest first. Two goals give the designs that trade one against the other
    #[arg(
        long,
        alias = "maximise",
        value_name = "FORMULA",
        allow_hyphen_values = true
    )]
    maximize: Vec<String>,
    /// Rank by this, the lowest first
    #[arg(
        long,
        alias = "minimise",
        value_name = "FORMULA",
        allow_hyphen_values = true
    )]
    minimize: Vec<String>,
    /// How many designs to show [default: 10, or with two goals 200]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    top: Option<u16>,
    /// Try only this many designs, taken from all over the grid
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Look for a good design without trying them all, when there are too many
    #[arg(long, conflicts_with = "sample")]
    improve: bool,
    /// Make --improve work this many times as hard [default: 1, which takes a few seconds]
    #[arg(long, value_name = "TIMES", requires = "improve", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    effort: Option<u32>,
    /// Also write the winners as vehicles' files in this folder, or the first of them as this .toml
    /// file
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
    format: SearchOutput,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum SearchOutput {
    Text,
    Json,
    Markdown,
    Csv,
    Html,
}

impl SearchArgs {
    pub fn run(self, session: &mut Session, console: &mut Console) -> Done {
        let query = SearchQuery {
            save: destination(self.save, &self.vehicle),
            vehicle: self.flags.on(self.vehicle),
            vary: self.vary,
            add: self.add,
            most: self.most.into_iter().map(usize::from).collect(),
            conditions: self.conditions,
            maximize: self.maximize,
            minimize: self.minimize,
            top: self.top.map(usize::from),
            sample: self.sample,
            improve: self.improve.then(|| self.effort.unwrap_or(1)),
        };
        let (mut search, warnings) = session.search(&query)?;
        let (sources, stop) = (session.sources(), interrupt::stop_flag());
        console.report(&warnings, sources);
        if self.verbose {
            search
                .method(sources)
                .iter()
                .for_each(|line| console.say(line));
        }
        let mut threads = threads::all_cores();
        threads.count = self.threads.map_or(threads.count, usize::from);
        let bar = if self.improve {
            "{wide_bar} {percent}%, {eta} left (Ctrl-C stops)"
        } else {
            "{wide_bar} {human_pos} of {human_len} designs, {eta} left (Ctrl-C stops)"
        };
        terminal::run_with_progress(&mut search, bar, threads, stop);
        let results = search.finish(sources)?;
        // The files are wanted even if nobody is reading the table, and the table even if they
        // can't be written.
        let printed = print(&results, self.format, console);
        let winners = results.best.iter().map(|winner| &winner.vehicle);
        let saved = save_to(query.save.as_ref(), console, |to| {
            session.save_ranked(to, winners)
        });
        console.report(&results.shared_warnings(&warnings), sources);
        report_failures(&results, console, sources);
        saved?;
        printed.and(Ok(results.status()))
    }
}

fn print(results: &SearchResults, format: SearchOutput, console: &mut Console) -> Done<()> {
    console.print(&match format {
        SearchOutput::Text => results.to_text(console.colour),
        SearchOutput::Json => json::line(results),
        SearchOutput::Markdown => results.table(false).to_markdown(),
        SearchOutput::Html => results.table(false).to_html(),
        SearchOutput::Csv => results.table(true).to_csv(),
    })?;
    if format == SearchOutput::Csv {
        results.notes().iter().for_each(|note| console.say(note));
    }
    Ok(())
}

/// Shows why one design failed, and what is wrong on a winner's sheet.
fn report_failures(results: &SearchResults, console: &mut Console, sources: &Sources) {
    if let Some(failure) = &results.failure {
        let inputs = listed(
            failure
                .design
                .iter()
                .map(|(path, value)| format!("{path} = {value}")),
            "and",
        );
        console.say(&format!(
            "The first design that can't be worked out has {inputs}:"
        ));
        let is_fatal = results.status() == Status::Failed;
        let problem = failure.problem.clone().map(|problem| {
            if is_fatal {
                problem
            } else {
                problem.softened()
            }
        });
        console.report(problem.as_slice(), sources);
    }
    if let Some((winner, rank)) = results
        .best
        .iter()
        .zip(1..)
        .find(|(winner, _)| !winner.problems.is_empty())
    {
        console.say(&format!(
            "Design {rank} breaks no rule, but some of its sheet can't be worked out:"
        ));
        console.report(
            &Vec::from_iter(winner.problems.iter().cloned().map(Diagnostic::softened)),
            sources,
        );
    }
}
