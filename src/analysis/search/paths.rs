//! Finds the inputs that a flag names, by paths such as `cargo[2].count` and `cargo[*].count`.

use super::range::Substring;
use crate::engine::eval::{Evaluator, Place};
use crate::engine::vehicle::{Data, Entry, Vehicle};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{Graph, ItemId, PartId, Role, Type};
use crate::language::source::Span;
use crate::language::source::words::listed;
use crate::language::syntax;
use crate::language::syntax::tree::Expr;

/// What a flag does with an input, in the words of its messages.
#[derive(Clone, Copy)]
pub struct Purpose {
    pub to_do: &'static str,
    pub done: &'static str,
}

/// Follows a path up to its last `[*]`. Gives the items that it has reached, and the rest of it.
pub fn starts<'t>(
    evaluator: &mut Evaluator,
    name: Substring<'t>,
    purpose: Purpose,
) -> Result<(Vec<ItemId>, Substring<'t>), Diagnostic> {
    let (mut items, mut rest) = (vec![ItemId::VEHICLE], name);
    while let Some((list, after)) = rest.split_once("[*]") {
        for item in std::mem::take(&mut items) {
            let place = find(evaluator, item, list, purpose)?;
            let value = evaluator.value(place);
            items.extend(evaluator.store.held_by(place, &value));
        }
        if items.is_empty() {
            let problem = error!(
                UnknownInput,
                "`{}` has no items for `[*]` to stand for", list.text
            );
            return Err(problem
                .at(list.span)
                .help("Write some in the vehicle's file, or use --add."));
        }
        rest = after.part(usize::from(after.text.starts_with('.'))..after.text.len());
    }
    Ok((items, rest))
}

/// Finds the value that a path with no `[*]` names, starting at this item.
pub fn find(
    evaluator: &mut Evaluator,
    start: ItemId,
    name: Substring,
    purpose: Purpose,
) -> Result<Place, Diagnostic> {
    let path = syntax::formula(name.text, name.span).ok();
    let found = path.and_then(|path| evaluator.find_from(start, &path));
    found.unwrap_or_else(|| {
        Err(unknown_input(
            evaluator.graph,
            start == ItemId::VEHICLE,
            name,
            purpose,
        ))
    })
}

pub fn must_be_input(
    evaluator: &Evaluator,
    place: Place,
    span: Span,
    purpose: Purpose,
) -> Result<(), Diagnostic> {
    let (definition, path, done) = (
        &evaluator.graph[place.def],
        evaluator.path(place),
        purpose.done,
    );
    if definition.role == Role::Input {
        return Ok(());
    }
    let problem = error!(
        UnknownInput,
        "`{path}` is worked out by the rules, so it can't be {done}"
    );
    let help = format!(
        "Name the inputs that it is made of. To keep it within limits, use --where \"{path} <= …\"."
    );
    Err(problem
        .at(span)
        .label(definition.span, "its formula")
        .help(help))
}

/// Gives the path by which an input is written into the vehicle, if it can be.
pub fn target(
    evaluator: &Evaluator,
    vehicle: &Vehicle,
    place: Place,
    span: Span,
) -> Result<Expr, Diagnostic> {
    let path = evaluator.path(place);
    // An item made by a formula or by dice has no place in the file for the winner's value.
    let is_written = |target: &Expr| {
        vehicle
            .clone()
            .put_at(target, Entry::new(span, Data::YesNo(true)))
            .is_ok()
    };
    syntax::formula(&path, span)
        .ok()
        .filter(is_written)
        .ok_or_else(|| {
            let problem = error!(
                UnknownInput,
                "`{path}` belongs to an item that the vehicle does not write out"
            );
            problem
                .at(span)
                .help("Write the item in the vehicle's file first.")
        })
}

/// Splits `LIST.INPUT` into a list of items and the name of an input of theirs.
pub fn input_of_list<'t>(
    evaluator: &mut Evaluator,
    start: ItemId,
    name: Substring<'t>,
) -> Option<(Place, PartId, Substring<'t>)> {
    let dot = name.text.rfind('.')?;
    let list = name.part(0..dot);
    let list = evaluator
        .find_from(start, &syntax::formula(list.text, list.span).ok()?)?
        .ok()?;
    match &evaluator.graph[list.def].ty {
        Type::List(element) if let Type::Item(part) = **element => {
            Some((list, part, name.part(dot + 1..name.text.len())))
        }
        _ => None,
    }
}

fn unknown_input(
    graph: &Graph,
    is_from_vehicle: bool,
    name: Substring,
    purpose: Purpose,
) -> Diagnostic {
    let last = name.text.rsplit('.').next().unwrap_or_default();
    let parts = (0..graph.parts.len() as u32).map(PartId);
    let inputs = parts
        .filter(|&part| (part == PartId::VEHICLE) == (is_from_vehicle && last == name.text))
        .flat_map(|part| graph.inputs(part))
        .map(|def| &*graph[def].name);
    let (text, names, to_do) = (name.text, listed(inputs.clone(), "and"), purpose.to_do);
    let help = format!(
        "The inputs are {names}. Name an item's as in `cargo[2].count`, or every item's as in `cargo[*].count`."
    );
    let problem = error!(UnknownInput, "there is no input called `{text}` to {to_do}");
    let problem = problem.at(name.span).help(help);
    if inputs.clone().any(|input| input == last) {
        problem
    } else {
        problem.suggest(last, inputs)
    }
}
