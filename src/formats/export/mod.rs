//! Writes a table, as the active house rules leave it, for other tools.

mod cells;
mod foundry;
mod plain;
mod target;

pub use foundry::Version;
pub use target::ExportTarget;

use crate::analysis::table_cells::without_vehicle;
use crate::engine::eval::Evaluator;
use crate::engine::vehicle::Design;
use crate::language::diagnostic::Outcome;
use crate::language::source::Sources;
use crate::language::syntax::tree::Name;
use crate::project::RuleSelection;
use cells::CellReader;

#[derive(Clone, Copy)]
pub enum ExportFormat {
    Markdown,
    Csv,
    Foundry(Version),
}

pub enum ExportedContent {
    Text(String),
    Json(serde_json::Value),
}

pub struct Exported {
    pub output: ExportedContent,
    /// The cells that are written as their formulas.
    pub formulas: Vec<String>,
    /// The other sections that a roll table links to.
    pub linked: Vec<String>,
}

/// `wanted` is a table, a section (`Finds["Rare"]`), or either with a die column (`Drives.fast`).
pub fn export(
    selection: &RuleSelection,
    wanted: &Name,
    format: ExportFormat,
    sources: &Sources,
) -> Outcome<Exported> {
    let program = without_vehicle(selection)?;
    let target = ExportTarget::read(&program.graph, wanted)?;
    let mut reader = CellReader {
        evaluator: Evaluator::new(&program, &Design::default()),
        sources,
        formulas: Vec::new(),
    };
    let mut linked = Vec::new();
    let output = match format {
        ExportFormat::Markdown => {
            ExportedContent::Text(plain::markdown(&mut reader, target.section))
        }
        ExportFormat::Csv => ExportedContent::Text(plain::csv(&mut reader, target.section)),
        ExportFormat::Foundry(version) => {
            let (table, others) = foundry::roll_table(&mut reader, &target, version)?;
            linked = others;
            ExportedContent::Json(table)
        }
    };
    Ok(Exported {
        output,
        formulas: reader.formulas,
        linked,
    })
}
