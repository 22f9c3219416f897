//! Says which declarations may stand where, so that later stages need not ask.

use super::tree::{Declaration, Kind};
use crate::language::diagnostic::{Code, Diagnostic};

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Ruleset,
    HouseFile,
    Part,
    HouseRule,
    Extension,
    Example,
}

pub fn check(declarations: &mut [Declaration], problems: &mut Vec<Diagnostic>) {
    let extends = declarations.iter().any(|d| matches!(&d.kind, Kind::Header(header) if header.extends));
    walk(declarations, if extends { Place::HouseFile } else { Place::Ruleset }, problems);
}

fn walk(declarations: &mut [Declaration], place: Place, problems: &mut Vec<Diagnostic>) {
    use Place::*;
    const IN_RULE: &str = "Put it inside `house rule NAME \"Title\" { … }`, and indent it.";
    const OUTSIDE: &str = "Move it out of this block.";
    for declaration in declarations {
        let (what, allowed, help): (&str, &[Place], &str) = match &declaration.kind {
            Kind::Broken(_) => continue,
            Kind::Header(_) | Kind::Credit(_) => ("a header", &[Ruleset, HouseFile], "Move it to the top of the file."),
            Kind::HouseRule(_) => (
                "a house rule",
                &[Ruleset, HouseFile],
                "Move it out of this block. One rule can say that it `needs` another.",
            ),
            Kind::Example(_) => ("an example", &[Ruleset, HouseFile, HouseRule], OUTSIDE),
            Kind::Unit(_) | Kind::Table(_) | Kind::Summary(_) => ("this", &[Ruleset, HouseRule], OUTSIDE),
            Kind::Value(_) | Kind::Check(_) | Kind::Sheet(..) | Kind::Part(..) => (
                "a new declaration",
                &[Ruleset, HouseRule, Part, Extension],
                "An example holds `given`, `with` and `expect` lines.",
            ),
            Kind::Change(_) | Kind::Remove(_) => ("a change", &[HouseRule, Extension], IN_RULE),
            Kind::Relation(..) | Kind::AddRows(..) | Kind::AddColumns(..) | Kind::Extend(..) => {
                ("a change", &[HouseRule], IN_RULE)
            }
            Kind::Given(_) | Kind::With(_) | Kind::Expect(_) | Kind::ExpectFindings(..) => {
                ("this line", &[Example], "Put it inside `example \"Title\" { … }`, and indent it.")
            }
        };
        if !allowed.contains(&place) {
            let (here, help) = match place {
                HouseFile if allowed.contains(&HouseRule) => {
                    ("outside a house rule in a file that starts with `extends`", IN_RULE)
                }
                Ruleset | HouseFile => ("on its own", help),
                Part | Extension => ("inside a part", help),
                HouseRule => ("directly inside a house rule", help),
                Example => ("inside an example", help),
            };
            problems.push(
                Diagnostic::error(Code::Misplaced, format!("{what} can't stand {here}"))
                    .at(declaration.span, "")
                    .help(help),
            );
            declaration.kind = Kind::Broken(match &declaration.kind {
                Kind::Value(value) => Some(value.name.clone()),
                Kind::Table(table) => Some(table.name.clone()),
                Kind::Unit(unit) => Some(unit.name.clone()),
                Kind::Part(name, _) => Some(name.clone()),
                _ => None,
            });
        }
        match &mut declaration.kind {
            Kind::Part(_, body) => walk(body, Part, problems),
            Kind::Extend(_, body) => walk(body, Extension, problems),
            Kind::HouseRule(rule) => walk(&mut rule.body, HouseRule, problems),
            Kind::Example(example) => walk(&mut example.body, Example, problems),
            _ => {}
        }
    }
}
