//! The command line: a file for each command, which calls one job.

mod build;
mod check;
mod console;
mod copy;
mod diff;
mod explain;
mod export;
mod fix;
mod flags;
mod fmt;
mod import;
mod list;
mod lsp;
mod new;
mod odds;
mod roll;
mod saving;
mod search;
mod serve;
mod share;
mod sheets;
mod test;

use crate::host::{self, interrupt, terminal, threads};
use crate::jobs::{InputFile, Session, Status};
use crate::language::diagnostic::Diagnostic;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use console::{Console, Done};
use std::path::Path;
use std::process::ExitCode;

/// A rules language for tabletop vehicle design.
#[derive(Parser)]
#[command(name = "wainwright", version, max_term_width = 100, after_help = START)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const START: &str = "\
To start:
  wainwright list                   shows the built-in packs
  wainwright new PACK > mine.toml   writes a vehicle to fill in
  wainwright build mine.toml        prints its sheet

Exit status: 0 fine; 1 an illegal vehicle or a failed test; 2 something could not be read, checked or computed.";

#[derive(Subcommand)]
enum Command {
    Build(build::BuildArgs),
    Explain(explain::ExplainArgs),
    Diff(diff::DiffArgs),
    Check(check::CheckArgs),
    Test(test::TestArgs),
    List(list::ListArgs),
    New(new::NewArgs),
    Copy(copy::CopyArgs),
    Import(import::ImportArgs),
    Export(export::ExportArgs),
    Fmt(fmt::FmtArgs),
    Roll(roll::RollArgs),
    Odds(odds::OddsArgs),
    Search(search::SearchArgs),
    Fix(fix::FixArgs),
    Serve(serve::ServeArgs),
    Share(share::ShareArgs),
    Lsp(lsp::LspArgs),
    /// Print the script that completes commands in a shell
    #[command(
        after_help = "Example:\n  wainwright completions fish > ~/.config/fish/completions/wainwright.fish"
    )]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, session: &mut Session, console: &mut Console) -> Done {
        match self {
            Command::Build(command) => command.run(session, console),
            Command::Explain(command) => command.run(session, console),
            Command::Diff(command) => command.run(session, console),
            Command::Check(command) => command.run(session, console),
            Command::Test(command) => command.run(session, console),
            Command::List(command) => command.run(session, console),
            Command::New(command) => command.run(session, console),
            Command::Copy(command) => command.run(session, console),
            Command::Import(command) => command.run(session, console),
            Command::Export(command) => command.run(session, console),
            Command::Fmt(command) => command.run(session, console),
            Command::Roll(command) => command.run(session, console),
            Command::Odds(command) => command.run(session, console),
            Command::Search(command) => command.run(session, console),
            Command::Fix(command) => command.run(session, console),
            Command::Serve(command) => command.run(session, console),
            Command::Share(command) => command.run(session, console),
            Command::Lsp(command) => command.run(),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut Arguments::command(),
                    "wainwright",
                    &mut script,
                );
                console.print(&String::from_utf8_lossy(&script))?;
                Ok(Status::Fine)
            }
        }
    }
}

/// Gives the command, and the warnings that its flags alone call for.
fn parse() -> Result<(Command, Vec<Diagnostic>), clap::Error> {
    let matches = Arguments::command().try_get_matches()?;
    let command = matches.subcommand();
    let warnings = command.map_or_else(Vec::new, |(_, own)| flags::contradictions(own));
    Ok((Arguments::from_arg_matches(&matches)?.command, warnings))
}

/// Reads the arguments, and does what they ask.
pub fn run() -> ExitCode {
    // `import` reports a panic of the workbook reader as a damaged file.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic
            .location()
            .is_some_and(|at| at.file().contains("calamine"))
        {
            report(panic);
        }
    }));
    let work = || {
        let (mut session, mut console) = (host::session(), Console::new());
        let done = match parse() {
            Ok((command, warnings)) => {
                console.report(&warnings, session.sources());
                command.run(&mut session, &mut console)
            }
            Err(usage) => Ok(console.show_usage(&usage)),
        };
        let status = console.finish(done, session.sources());
        // The program is about to end, and freeing every tree and graph would only hold it up.
        std::mem::forget(session);
        status
    };
    // A fault of our own has printed its message by now, and ends the program as any other failure
    // does.
    let status =
        std::panic::catch_unwind(|| threads::with_large_stack(work)).unwrap_or(Status::Failed);
    drop(interrupt::clean_up());
    ExitCode::from(status as u8)
}

/// Reads a file that may be `-`, for standard input.
fn read_input(session: &Session, path: &Path) -> Result<InputFile, Diagnostic> {
    if path == Path::new("-") {
        terminal::read_input()
    } else {
        session.read_input(path)
    }
}
