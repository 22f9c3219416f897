//! Writes a table, as the active house rules leave it, for other tools.

mod cells;
mod foundry;
mod plain;
mod target;

pub use foundry::Version;

use crate::engine::eval::{Evaluator, Program};
use crate::engine::vehicle::Design;
use crate::language::diagnostic::Outcome;
use crate::language::graph::{PartId, Role};
use crate::language::source::Sources;
use crate::language::syntax::tree::Name;
use crate::project::RuleSelection;
use cells::CellReader;
use target::ExportTarget;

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
    let mut graph = selection.graph(&[])?;
    // The defaults are removed so that a cell that depends on the vehicle is written as a formula,
    // and not as one vehicle's value.
    for def in &mut graph.definitions {
        if def.role == Role::Input && def.owner == PartId::VEHICLE {
            def.formula = None;
        }
    }
    let program = Program::new(graph);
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
