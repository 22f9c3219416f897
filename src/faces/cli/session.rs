//! What every command shares: the files read so far, the two output streams, and the exit status.

use crate::language::diagnostic::{Code, Diagnostic, Style, render};
use crate::language::source::words::{is_control, printable};
use crate::project::{Disk, Workspace};
use anstream::{AutoStream, ColorChoice};
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

/// The exit status. Of several, the worst counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Fine,
    /// An illegal vehicle, or a failed test.
    Illegal,
    /// Something could not be read, checked or computed.
    Failed,
}

/// Why a command ends early.
pub enum Stop {
    Problems(Vec<Diagnostic>),
    /// Standard output can't be written.
    Output(io::Error),
}

pub type Done<T = Status> = Result<T, Stop>;

impl From<Vec<Diagnostic>> for Stop {
    fn from(problems: Vec<Diagnostic>) -> Stop {
        Stop::Problems(problems)
    }
}

impl From<Diagnostic> for Stop {
    fn from(problem: Diagnostic) -> Stop {
        Stop::Problems(vec![problem])
    }
}

pub struct Session {
    pub workspace: Workspace,
    /// Whether standard output takes colour.
    pub colour: bool,
    out: BufWriter<Box<dyn Write>>,
}

impl Session {
    pub fn new() -> Session {
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let out: Box<dyn Write> =
            if colour { Box::new(AutoStream::always(io::stdout())) } else { Box::new(io::stdout()) };
        Session { workspace: Workspace::new(Arc::new(Disk)), colour, out: BufWriter::new(out) }
    }

    /// Writes to standard output. Users' text in it must have been made printable.
    pub fn print(&mut self, text: &str) -> Done<()> {
        self.out.write_all(text.as_bytes()).map_err(Stop::Output)
    }

    /// One line of JSON.
    pub fn print_json(&mut self, value: &impl serde::Serialize) -> Done<()> {
        let mut line = serde_json::to_string(value).map_err(|error| Stop::Output(error.into()))?;
        // JSON allows some characters that a terminal would obey.
        if line.contains(is_control) {
            line = line
                .chars()
                .map(|c| if is_control(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() })
                .collect();
        }
        self.print(&(line + "\n"))
    }

    pub fn flush(&mut self) -> Done<()> {
        self.out.flush().map_err(Stop::Output)
    }

    /// Writes a line to standard error.
    pub fn say(&mut self, line: &str) {
        self.aside(&format!("{}\n", printable(line)));
    }

    pub fn report(&mut self, problems: &[Diagnostic]) {
        if !problems.is_empty() {
            let colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
            self.aside(&render(problems, &self.workspace.sources, Style { colour }));
        }
    }

    /// There is nowhere left to report a failure to write this, and standard output's will come up again.
    fn aside(&mut self, text: &str) {
        self.out.flush().ok();
        anstream::stderr().write_all(text.as_bytes()).ok();
    }

    /// Prints the help that was asked for, or a mistake in the command line.
    pub fn show_usage(&mut self, usage: &clap::Error) -> Status {
        if usage.use_stderr() {
            usage.render().to_string().lines().for_each(|line| self.say(line));
            return Status::Failed;
        }
        usage.print().ok();
        Status::Fine
    }

    pub fn finish(&mut self, done: Done) -> Status {
        let problems = match done.map(|status| (status, self.flush())) {
            Ok((status, Ok(()))) => return status,
            Ok((status, Err(Stop::Output(error)))) if error.kind() == io::ErrorKind::BrokenPipe => return status,
            Err(Stop::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return Status::Fine,
            Ok((_, Err(Stop::Problems(problems)))) | Err(Stop::Problems(problems)) => problems,
            Ok((_, Err(Stop::Output(error)))) | Err(Stop::Output(error)) => {
                Diagnostic::error(Code::Unwritable, format!("the result can't be written: {error}")).into()
            }
        };
        self.report(&problems);
        Status::Failed
    }
}
