//! The figures that a page offers wherever a formula is asked for, by the sheet's labels.

use crate::analysis::explain::fill::one_line;
use crate::language::graph::{DefId, Graph, PartId, Role, Type};
use crate::language::source::Sources;
use crate::language::source::words::label;
use itertools::Itertools;
use serde::Serialize;

#[derive(Serialize)]
pub struct OfferedFigure {
    formula: String,
    label: String,
    /// This is `None` for a value that is not on the sheet.
    section: Option<String>,
    /// What follows a number in a formula, for it to be as the sheet shows this figure.
    /// This is `None` if the figure is not a number.
    suffix: Option<String>,
}

pub fn offered_figures(graph: &Graph, sources: &Sources) -> Vec<OfferedFigure> {
    let vehicle = &graph[PartId::VEHICLE];
    let labels = vehicle.sheet.values().flatten().counts_by(|it| &it.label);
    let figure = |def: DefId, label, section| {
        let (definition, ty) = (&graph[def], &graph[def].ty);
        let formula = match definition.role {
            Role::Line => one_line(sources.text(graph.span(definition.formula?))),
            _ => definition.name.to_string(),
        };
        let spelt = ty.measure().map(|measure| measure.as_shown().0.spell(0.0));
        (!matches!(ty, Type::List(_) | Type::Item(_))).then(|| OfferedFigure {
            formula,
            label,
            section,
            suffix: spelt.map(|zero| zero.trim_start_matches('0').to_owned()),
        })
    };
    let mut all = Vec::new();
    for (section, lines) in &vehicle.sheet {
        for line in lines {
            let label = match labels[&line.label] {
                1 => line.label.clone(),
                _ => format!("{section} › {}", line.label),
            };
            let def = graph.named_by(line.value).unwrap_or(line.value);
            all.extend(figure(def, label, Some(section.to_string())));
        }
    }
    let values = vehicle.values.iter();
    all.extend(values.filter_map(|(name, &def)| figure(def, label(name), None)));
    all.into_iter().unique_by(|it| it.formula.clone()).collect()
}
