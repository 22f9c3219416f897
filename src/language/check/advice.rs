//! Says how to mend a formula that has the wrong type or unit.

use crate::language::graph::Type;
use crate::language::quantity::standard::kind_of;
use crate::language::quantity::unit::Unit;

fn ratio(above: &Unit, below: &Unit) -> Option<Unit> {
    Some(above.times_simplified(&below.raised(-1.0)?)?.0)
}

/// Whether two units differ by something that has a name, such as a time.
pub fn has_everyday_factor(a: &Unit, b: &Unit) -> bool {
    let mut ratios = [ratio(a, b), ratio(b, a)].into_iter().flatten();
    ratios.any(|ratio| kind_of(&ratio).is_some())
}

/// Says what `subject`, which is in `found`, must be multiplied or divided by to be in `wanted`.
pub fn missing_factor(subject: &str, found: &Unit, wanted: &Unit) -> String {
    let (Some(factor), Some(divisor)) = (ratio(wanted, found), ratio(found, wanted)) else {
        return "Check the units on both sides.".to_owned();
    };
    let by = match (kind_of(&factor), kind_of(&divisor)) {
        (Some(kind), _) => format!("multiplying by {kind}"),
        (_, Some(kind)) => format!("dividing by {kind}"),
        _ if factor.is_reciprocal() => format!("dividing by something in {}", divisor.name()),
        _ => format!("multiplying by something in {}", factor.name()),
    };
    format!("{subject} may need {by}.")
}

pub fn advice(found: &Type, wanted: &Type) -> &'static str {
    match (found, wanted) {
        (Type::List(element), Type::YesNo) if matches!(**element, Type::YesNo) => {
            "Use `any(…)` or `all(…)`."
        }
        (Type::List(_), _) => {
            "Make one value of the list with `sum(…)`, `count(…)`, `max(…)` or `first(…)`."
        }
        (Type::Section(..), _) => {
            "Look up a row with `Table[key]`, and read its cell with `.column`."
        }
        (_, Type::List(_)) => "Put it in square brackets to make a list of one.",
        (
            Type::Row(_) | Type::Item(_) | Type::Design(_),
            Type::Number(_) | Type::YesNo | Type::Dice,
        ) => "Name one of its values after a dot, as in `frame.weight`.",
        (Type::Text, Type::Design(_)) => {
            "Only a vehicle can name a design's file, by giving an input."
        }
        (Type::Number(_), Type::YesNo) => "Compare it with something, as in `x > 0`.",
        (Type::YesNo, Type::Number(_)) => "Write `if … then 1 else 0`.",
        (Type::Dice, Type::Number(_)) => {
            "Dice become a number when they are rolled: `roll 2d6`, \
             in an input's default or in a question for `odds`."
        }
        (Type::Text, Type::Number(_)) => {
            "Leave the quotes off a number. To join text, put formulas inside it: \"{a} and {b}\"."
        }
        (Type::Text, Type::YesNo) => "Write yes or no without quotes.",
        (_, Type::Text) => "To make text of it, put it in braces inside quotes: \"{…}\".",
        (_, Type::Row(_) | Type::Choice(_)) => "Write its name in quotes.",
        _ => "Change the formula or the declared type, so that they agree.",
    }
}
