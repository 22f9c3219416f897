//! Prints vehicles one after another, and counts how they turn out.

use super::console::{Console, Done};
use crate::formats::sheets::{SheetFormat, SheetWriter};
use crate::jobs::{BuiltVehicle, Status, Unbuilt};
use crate::language::diagnostic::{Diagnostic, Problem};
use crate::language::source::Sources;
use crate::language::source::words::counted;

pub struct Printer<'c> {
    console: &'c mut Console,
    writer: SheetWriter,
    /// How many vehicles have come to each [`Status`].
    counts: [usize; 3],
    worst: Status,
    /// A mistake in the rules comes up for every vehicle of a fleet, so what was last reported is
    /// not repeated.
    last_problems: Vec<Diagnostic>,
}

impl<'c> Printer<'c> {
    pub fn new(format: SheetFormat, console: &'c mut Console) -> Printer<'c> {
        let writer = SheetWriter::new(format, console.colour);
        Printer {
            console,
            writer,
            counts: [0; 3],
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
        let [fine, illegal, failed] = self.counts;
        let reported = if status == Status::Failed {
            failed
        } else {
            fine + illegal
        };
        if reported <= MOST_REPORTED && problems != self.last_problems {
            self.console.report(&problems, sources);
        } else if reported == MOST_REPORTED + 1 && status == Status::Failed {
            self.console.say(
                "Further vehicles' errors are only counted here. --format json lists them all.",
            );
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
        Ok(self.worst)
    }
}
