//! Says what to do with a key that is no input where it stands. Advice is given only if it would work.

use super::wrong_type::fits;
use super::{Entry, Record, Vehicle};
use crate::language::check::{CAMPAIGN_KEYS, RESERVED_KEYS};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::graph::{Graph, PartId, Role};
use crate::language::source::words::listed;
use crate::language::syntax::tree::Name;
use rustc_hash::FxHashSet;

/// A longer record is a flood of mistakes, each of which must not cost a pass over it.
const MOST_KEYS: usize = 1_000;

/// `key` is in `record`, which gives the inputs of an item of `part`.
pub fn unknown_input(
    graph: &Graph,
    (part, record): (PartId, &Record),
    key: &Name,
    entry: &Entry,
    vehicle: Option<&Vehicle>,
) -> Diagnostic {
    let (name, is_vehicle) = (&*key.text, part == PartId::VEHICLE);
    if let Some(&def) = graph[part].values.get(name) {
        let help = format!(
            "Delete this. To overrule the formula, write a house rule with `change {} = …`.",
            graph.full_name(def)
        );
        return error!(
            UnknownInput,
            "`{name}` is worked out by the rules, so a vehicle can't set it"
        )
        .at(key.span)
        .label(graph[def].span, "its formula")
        .help(help);
    }
    let owner = if is_vehicle {
        "these rules have".to_owned()
    } else {
        format!("`{}` has", graph[part].name)
    };
    let problem = error!(UnknownInput, "{owner} no input called `{name}`").at(key.span);
    if !is_vehicle && vehicle.is_some_and(|vehicle| could_take(graph, vehicle, key, entry)) {
        return problem.help(format!(
            "`{name}` belongs to the vehicle. Move it up, out of any item and above the first [[heading]]."
        ));
    }
    let names = graph.inputs(part).map(|def| &*graph[def].name);
    let inputs = match names.clone().next() {
        Some(_) => format!("The inputs are {}.", listed(names.clone(), "and")),
        None => "There are no inputs here.".to_owned(),
    };
    let help = format!("{inputs} A house rule's inputs need that rule turned on.");
    let outer = graph[PartId::VEHICLE].values.get(name);
    if let Some(&def) = outer.filter(|&&def| graph[def].role != Role::Input) {
        let help =
            format!("Delete it. The vehicle's own `{name}` is worked out by the rules. {help}");
        return problem.label(graph[def].span, "its formula").help(help);
    }
    let given: FxHashSet<&str> = keys(record).collect();
    let is_free = |reserved: &&str| {
        let key = Name::new(*reserved, key.span);
        is_vehicle && vehicle.is_some_and(|vehicle| could_take(graph, vehicle, &key, entry))
    };
    let free = names.filter(|name| !given.contains(name));
    let campaign_keys = CAMPAIGN_KEYS.into_iter().filter(|_| is_vehicle);
    let reserved = RESERVED_KEYS
        .into_iter()
        .filter(is_free)
        .chain(campaign_keys);
    problem.help(help).suggest(name, free.chain(reserved))
}

fn keys(record: &Record) -> impl Iterator<Item = &str> {
    record.iter().take(MOST_KEYS).map(|(key, _)| &*key.text)
}

/// Whether the vehicle could have this key and value at its top, beside what it has there now.
fn could_take(graph: &Graph, vehicle: &Vehicle, key: &Name, entry: &Entry) -> bool {
    if RESERVED_KEYS.contains(&&*key.text) {
        let is_written = vehicle.reserved_keys.contains(&key.text);
        return !is_written && Vehicle::default().put_reserved(key, entry).is_ok();
    }
    let Some(def) = graph[PartId::VEHICLE].value(&key.text) else {
        return CAMPAIGN_KEYS.contains(&&*key.text);
    };
    graph[def].role == Role::Input
        && fits(graph, def, entry)
        && keys(&vehicle.inputs).all(|given| *given != *key.text)
}
