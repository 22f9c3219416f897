//! Prints vehicles one after another, in any format.

use super::session::{Done, Session, Status};
use crate::engine::build::Build;
use crate::engine::vehicle::Vehicle;
use crate::formats::html;
use crate::formats::roster::{Roster, RosterRow};
use crate::language::diagnostic::Diagnostic;
use crate::language::source::words::counted;
use crate::project::About;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// For programs: one object to a line
    Json,
    /// For a wiki or your notes
    Markdown,
    /// For a spreadsheet
    Csv,
    /// One page to read or print, which needs no other file
    Html,
    /// One line to paste into a chat
    Summary,
}

pub struct Printer {
    format: Format,
    /// How many vehicles have come to each [`Status`].
    counts: [usize; 3],
    printed: usize,
    roster: Roster,
    /// The title and text of a page's first sheet, which waits to see whether it will be the only one.
    first_sheet: Option<(String, String)>,
    /// What was last reported, since a mistake in the rules comes up for every vehicle of a fleet.
    last_problems: Vec<Diagnostic>,
}

impl Printer {
    pub fn new(format: Format) -> Printer {
        Printer {
            format,
            counts: [0; 3],
            printed: 0,
            roster: Roster::default(),
            first_sheet: None,
            last_problems: Vec::new(),
        }
    }

    pub fn print(&mut self, session: &mut Session, build: &mut Build, vehicle: &Vehicle, about: &About) -> Done<()> {
        match self.format {
            Format::Json => {
                let json = build.json(about, &session.workspace.sources);
                session.print_json(&json)?;
            }
            _ if !build.is_readable => self.print_gap(session, build.title.as_deref(), &build.problems)?,
            Format::Text => self.print_after(session, "\n\n", &build.sheet(about).to_text(session.colour))?,
            Format::Markdown => self.print_after(session, "\n---\n\n", &build.sheet(about).to_markdown())?,
            Format::Summary => session.print(&build.sheet(about).to_summary())?,
            Format::Csv => {
                session.print(&self.roster.add(RosterRow::of(build, vehicle, about, &session.workspace.sources)))?
            }
            Format::Html => {
                let sheet = html::explained_sheet(build, about, &session.workspace.sources, self.printed + 1);
                self.print_on_page(session, build.title.as_deref().unwrap_or("Vehicle"), sheet)?;
            }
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
        self.print_gap(session, title, &problems)?;
        self.count(session, Status::Failed, problems);
        Ok(())
    }

    /// A vehicle with no sheet still has its row in a table, so that the rows stay in step with the fleet's.
    fn print_gap(&mut self, session: &mut Session, title: Option<&str>, problems: &[Diagnostic]) -> Done<()> {
        if self.format != Format::Csv {
            return Ok(());
        }
        session.print(&self.roster.add(RosterRow::failed(title, problems, &session.workspace.sources)))
    }

    /// `parting` comes between one sheet and the next.
    fn print_after(&mut self, session: &mut Session, parting: &str, sheet: &str) -> Done<()> {
        session.print(if self.printed > 0 { parting } else { "" })?;
        self.printed += 1;
        session.print(sheet)
    }

    fn print_on_page(&mut self, session: &mut Session, title: &str, sheet: String) -> Done<()> {
        self.printed += 1;
        if self.printed == 1 {
            self.first_sheet = Some((title.to_owned(), sheet));
            return Ok(());
        }
        if let Some((title, first)) = self.first_sheet.take() {
            session.print(&(html::page_start(&format!("{title}, and others")) + &first))?;
        }
        session.print(&sheet)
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

    pub fn finish(mut self, session: &mut Session) -> Done {
        session.print(&match (self.format, &self.first_sheet) {
            (Format::Csv, _) => self.roster.flush(),
            (Format::Html, Some((title, sheet))) => html::page(title, sheet),
            (Format::Html, None) if self.printed > 0 => html::PAGE_END.to_owned(),
            _ => String::new(),
        })?;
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
