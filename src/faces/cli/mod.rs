//! The command line: a file for each command, over one [`Session`].

mod build;
mod check;
mod copy;
mod diff;
mod explain;
mod export;
mod flags;
mod fleet;
mod fmt;
mod import;
mod list;
mod lsp;
mod new;
mod odds;
mod piped;
mod roll;
mod save;
mod search;
mod serve;
mod session;
mod sheets;
mod test;

use crate::language::source::limits;
use clap::{CommandFactory, Parser, Subcommand};
use session::{Done, Session, Status};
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
    Build(build::Build),
    Explain(explain::Explain),
    Diff(diff::Diff),
    Check(check::Check),
    Test(test::Test),
    List(list::List),
    New(new::New),
    Copy(copy::Copy),
    Import(import::Import),
    Export(export::Export),
    Fmt(fmt::Fmt),
    Roll(roll::Roll),
    Odds(odds::Odds),
    Search(search::Search),
    Serve(serve::Serve),
    Lsp(lsp::Lsp),
    /// Print the script that completes commands in a shell
    #[command(after_help = "Example:\n  wainwright completions fish > ~/.config/fish/completions/wainwright.fish")]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, session: &mut Session) -> Done {
        // Starting threads would be a good part of the time that these take.
        if !matches!(self, Command::Build(_) | Command::Explain(_)) {
            rayon::ThreadPoolBuilder::new().stack_size(limits::STACK).build_global().ok();
        }
        match self {
            Command::Build(command) => command.run(session),
            Command::Explain(command) => command.run(session),
            Command::Diff(command) => command.run(session),
            Command::Check(command) => command.run(session),
            Command::Test(command) => command.run(session),
            Command::List(command) => command.run(session),
            Command::New(command) => command.run(session),
            Command::Copy(command) => command.run(session),
            Command::Import(command) => command.run(session),
            Command::Export(command) => command.run(session),
            Command::Fmt(command) => command.run(session),
            Command::Roll(command) => command.run(session),
            Command::Odds(command) => command.run(session),
            Command::Search(command) => command.run(session),
            Command::Serve(command) => command.run(session),
            Command::Lsp(command) => command.run(),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "wainwright", &mut script);
                session.print(&String::from_utf8_lossy(&script))?;
                Ok(Status::Fine)
            }
        }
    }
}

/// Reads the arguments, and does what they ask.
pub fn run() -> ExitCode {
    let work = || {
        let mut session = Session::new();
        let done = match Arguments::try_parse() {
            Ok(arguments) => arguments.command.run(&mut session),
            Err(usage) => Ok(session.show_usage(&usage)),
        };
        let status = session.finish(done);
        // The program is about to end, and freeing every tree and graph would only hold it up.
        std::mem::forget(session);
        status
    };
    // The first thread's stack is too small on some systems for formulas nested to the limit.
    let status =
        std::thread::Builder::new().stack_size(limits::STACK).spawn(work).ok().and_then(|thread| thread.join().ok());
    ExitCode::from(status.unwrap_or(Status::Failed) as u8)
}
