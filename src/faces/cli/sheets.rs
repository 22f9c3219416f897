//! Prints vehicles one after another, and counts how they turn out.

use super::console::{Console, Done};
use crate::formats::sheets::{SheetFormat, SheetWriter};
use crate::jobs::{BuiltVehicle, Session, Status, Unbuilt};
use crate::language::diagnostic::{Diagnostic, Problem, unless, warning};
use crate::language::source::Sources;
use crate::language::source::words::counted;

#[derive(clap::Args)]
pub struct SheetFlags {
    /// How to print each sheet
    #[arg(long, default_value = "text")]
    format: SheetFormat,
    /// Compare the vehicles by these figures, in html, csv or markdown: names or labels, separated
    /// by commas (repeats)
    #[arg(long, value_name = "NAMES")]
    columns: Vec<String>,
}

impl SheetFlags {
    pub fn writer(mut self, session: &mut Session, console: &mut Console) -> Done<SheetWriter> {
        if !self.columns.is_empty() && !self.format.has_columns() {
            let warning = warning!(
                Usage,
                "this format has no table of vehicles, so --columns is ignored"
            );
            console.warn(warning.help("Use it with --format html, csv or markdown."));
            self.columns.clear();
        }
        let columns = session.columns(&self.columns)?;
        Ok(SheetWriter::new(self.format, columns, console.colour))
    }
}

pub struct Printer<'c> {
    console: &'c mut Console,
    writer: SheetWriter,
    /// How many vehicles have come to each [`Status`].
    counts: [usize; 3],
    /// How many have had errors, warnings and broken rules to report.
    reported: [usize; 3],
    worst: Status,
    /// A mistake in the rules comes up for every vehicle of a fleet, so what was last reported is
    /// not repeated.
    last_problems: Vec<Diagnostic>,
}

impl<'c> Printer<'c> {
    pub fn new(writer: SheetWriter, console: &'c mut Console) -> Printer<'c> {
        Printer {
            console,
            writer,
            counts: [0; 3],
            reported: [0; 3],
            worst: Status::Fine,
            last_problems: Vec::new(),
        }
    }

    pub fn print(&mut self, built: &mut BuiltVehicle) -> Done<()> {
        self.console.print(&self.writer.add(built))?;
        self.count(built.status(), built.diagnostics(), built.sources);
        Ok(())
    }

    pub fn print_failure(
        &mut self,
        Unbuilt {
            title,
            problems,
            sources,
        }: Unbuilt,
    ) -> Done<()> {
        self.console.print(
            &self
                .writer
                .add_failure(title.as_deref(), &Problem::errors(&problems, sources)),
        )?;
        self.count(Status::Failed, problems, sources);
        Ok(())
    }

    fn count(&mut self, status: Status, problems: Vec<Diagnostic>, sources: &Sources) {
        const MOST_REPORTED: usize = 20;
        self.counts[status as usize] += 1;
        self.worst = self.worst.max(status);
        if !problems.is_empty() && problems != self.last_problems {
            let has_warning = problems.iter().any(|problem| !problem.is_error());
            // Each kind has its own count, so that a run of one never hides the first of another.
            let (count, kind) = match status {
                Status::Failed => (&mut self.reported[0], "errors are only counted"),
                _ if has_warning => (&mut self.reported[1], "warnings are not shown"),
                _ => (&mut self.reported[2], "broken rules are only counted"),
            };
            *count += 1;
            if *count <= MOST_REPORTED {
                self.console.report(&problems, sources);
            } else if *count == MOST_REPORTED + 1 {
                self.console.say(&format!(
                    "Further vehicles' {kind} here. --format json lists them all."
                ));
            }
        }
        self.last_problems = problems;
    }

    pub fn finish(mut self) -> Done {
        self.console.print(&self.writer.finish())?;
        let [fine, illegal, failed] = self.counts;
        let all = fine + illegal + failed;
        if all > 1 && (fine < all || self.writer.format == SheetFormat::Text) {
            let vehicles = counted(all, "vehicle");
            self.console.say(&format!(
                "{vehicles}: {fine} legal, {illegal} not legal, {failed} with errors."
            ));
        }
        // Any vehicle, down to the last, might have had the figure.
        Ok(unless(self.writer.columns.mistakes(), self.worst)?)
    }
}
