//! Prints vehicles one after another, in any format.

use super::session::{Done, Session, Status};
use crate::diagnostic::Diagnostic;
use crate::report::{About, Build};
use crate::source::words::counted;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub struct Printer {
    format: Format,
    /// How many vehicles have come to each [`Status`].
    counts: [usize; 3],
    printed: usize,
    /// What was last reported, since a mistake in the rules comes up for every vehicle of a fleet.
    last_problems: Vec<Diagnostic>,
}

impl Printer {
    pub fn new(format: Format) -> Printer {
        Printer { format, counts: [0; 3], printed: 0, last_problems: Vec::new() }
    }

    pub fn print(&mut self, session: &mut Session, build: &mut Build, about: &About) -> Done<()> {
        match self.format {
            Format::Json => {
                let json = build.to_json(about, &session.workspace.sources);
                session.print_json(&json)?;
            }
            Format::Text if build.is_readable => {
                let gap = if self.printed > 0 { "\n\n" } else { "" };
                session.print(&format!("{gap}{}", build.sheet(about).to_text(session.colour)))?;
                self.printed += 1;
            }
            Format::Text => {}
        }
        let status = if build.has_errors() {
            Status::Failed
        } else if build.is_legal {
            Status::Fine
        } else {
            Status::Illegal
        };
        self.count(session, status, build.diagnostics());
        Ok(())
    }

    /// For a vehicle that never got as far as being built.
    pub fn print_failure(&mut self, session: &mut Session, title: Option<&str>, problems: Vec<Diagnostic>) -> Done<()> {
        if self.format == Format::Json {
            session.print_json(&Build::failed_json(title, &problems, &session.workspace.sources))?;
        }
        self.count(session, Status::Failed, problems);
        Ok(())
    }

    fn count(&mut self, session: &mut Session, status: Status, problems: Vec<Diagnostic>) {
        const MOST_REPORTED: usize = 20;
        self.counts[status as usize] += 1;
        let reported = if status == Status::Failed { self.counts[2] } else { self.counts[0] + self.counts[1] };
        if reported <= MOST_REPORTED && problems != self.last_problems {
            session.report(&problems);
        } else if reported == MOST_REPORTED + 1 && status == Status::Failed {
            session.say("Further vehicles' errors are only counted here. --format json lists them all.");
        }
        self.last_problems = problems;
    }

    pub fn finish(self, session: &mut Session) -> Done {
        let [fine, illegal, failed] = self.counts;
        let all = fine + illegal + failed;
        if all > 1 && (fine < all || self.format == Format::Text) {
            session
                .say(&format!("{}: {fine} legal, {illegal} not legal, {failed} with errors.", counted(all, "vehicle")));
        }
        Ok(if failed > 0 {
            Status::Failed
        } else if illegal > 0 {
            Status::Illegal
        } else {
            Status::Fine
        })
    }
}
