//! Checks which declarations may stand where, so that later stages can rely on it.

use super::tree::{Declaration, DeclarationKind};
use crate::language::diagnostic::{Diagnostic, error, is_flood};

#[derive(Clone, Copy, PartialEq)]
enum Enclosure {
    Ruleset,
    HouseFile,
    Part,
    HouseRule,
    Extension,
    Example,
}

pub fn check(declarations: &mut [Declaration], problems: &mut Vec<Diagnostic>) {
    let extends = declarations
        .iter()
        .any(|d| matches!(&d.kind, DeclarationKind::Header(header) if header.extends));
    let place = if extends {
        Enclosure::HouseFile
    } else {
        Enclosure::Ruleset
    };
    walk(declarations, place, problems);
}

fn walk(declarations: &mut [Declaration], place: Enclosure, problems: &mut Vec<Diagnostic>) {
    use Enclosure::*;
    const IN_RULE: &str = "Put it inside `house rule NAME \"Title\" { … }`, and indent it.";
    const OUTSIDE: &str = "Move it out of this block.";
    for declaration in declarations {
        let (what, allowed, help): (&str, &[Enclosure], &str) = match &declaration.kind {
            DeclarationKind::Broken(_) => continue,
            DeclarationKind::Header(_) | DeclarationKind::Credit(_) => (
                "a header",
                &[Ruleset, HouseFile],
                "Move it to the top of the file.",
            ),
            DeclarationKind::Include(_) => ("an `include`", &[Ruleset, HouseFile], OUTSIDE),
            DeclarationKind::With(_) => (
                "a `with` line",
                &[Ruleset, HouseFile, Example],
                "Move it out of this block. One rule turns another on with `needs`.",
            ),
            DeclarationKind::HouseRule(_) => (
                "a house rule",
                &[Ruleset, HouseFile],
                "Move it out of this block. One rule can say that it `needs` another.",
            ),
            DeclarationKind::Example(_) => {
                ("an example", &[Ruleset, HouseFile, HouseRule], OUTSIDE)
            }
            DeclarationKind::Unit(_) | DeclarationKind::Table(_) | DeclarationKind::Summary(_) => {
                ("this", &[Ruleset, HouseRule], OUTSIDE)
            }
            DeclarationKind::Value(_)
            | DeclarationKind::Check(_)
            | DeclarationKind::Sheet(..)
            | DeclarationKind::Show(_)
            | DeclarationKind::Part(..) => (
                "a new declaration",
                &[Ruleset, HouseRule, Part, Extension],
                "An example holds `given`, `with` and `expect` lines.",
            ),
            DeclarationKind::Change(_)
            | DeclarationKind::Remove(_)
            | DeclarationKind::RemoveSheet(_) => ("a change", &[HouseRule, Extension], IN_RULE),
            DeclarationKind::Relation(..)
            | DeclarationKind::AddRows(..)
            | DeclarationKind::AddColumns(..)
            | DeclarationKind::Extend(..) => ("a change", &[HouseRule], IN_RULE),
            DeclarationKind::Given(_)
            | DeclarationKind::Expect(_)
            | DeclarationKind::ExpectFindings(..) => (
                "this line",
                &[Example],
                "Put it inside `example \"Title\" { … }`, and indent it.",
            ),
        };
        if !allowed.contains(&place) {
            let (here, help) = match place {
                HouseFile if allowed.contains(&HouseRule) => (
                    "outside a house rule in a file that starts with `extends`",
                    IN_RULE,
                ),
                Ruleset | HouseFile => ("on its own", help),
                Part | Extension => ("inside a part", help),
                HouseRule => ("directly inside a house rule", help),
                Example => ("inside an example", help),
            };
            let problem = error!(Misplaced, "{what} can't stand {here}");
            if !is_flood(problems) {
                problems.push(problem.at(declaration.span).help(help));
            }
            let name = match &declaration.kind {
                DeclarationKind::Value(value) => Some(value.name.clone()),
                DeclarationKind::Table(table) => Some(table.name.clone()),
                DeclarationKind::Unit(unit) => Some(unit.name.clone()),
                DeclarationKind::Part(name, _) => Some((**name).clone()),
                _ => None,
            };
            declaration.kind = DeclarationKind::Broken(name.map(Box::new));
        }
        match &mut declaration.kind {
            DeclarationKind::Part(_, body) => walk(body, Part, problems),
            DeclarationKind::Extend(_, body) => walk(body, Extension, problems),
            DeclarationKind::HouseRule(rule) => {
                if let Some(rule) = rule.whole.if_parsed() {
                    walk(&mut rule.body, HouseRule, problems)
                }
            }
            DeclarationKind::Example(example) => {
                if let Some(example) = example.0.if_parsed() {
                    walk(&mut example.body, Example, problems)
                }
            }
            _ => {}
        }
    }
}
