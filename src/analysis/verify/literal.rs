//! Writes a value as an example would expect it.

use crate::engine::eval::Evaluator;
use crate::language::graph::{Type, Value};
use crate::language::quantity::digits;
use crate::language::syntax::quoted_text;

/// More digits than these are noise to whoever reads an example.
const DIGITS: usize = 6;

/// Also says whether it is rounded, and so needs `about`. A list or an item gives `None`.
pub fn literal(evaluator: &mut Evaluator, value: Value, ty: &Type) -> Option<(String, bool)> {
    Some(match (value, ty) {
        (Value::Number(x), Type::Number(measure)) => {
            let (exact, short) = (digits::in_full(x), digits::to_significant(x, DIGITS));
            let is_rounded = exact != short && exact.abs() < 1e5 && !measure.unit.is_reciprocal();
            let number = if is_rounded { short } else { exact };
            (measure.spell(number), is_rounded)
        }
        (Value::YesNo(_) | Value::Dice(_), _) => (evaluator.show(value, ty), false),
        (Value::Text(_) | Value::Row(_), _) => (quoted_text(evaluator.name(value)), false),
        _ => return None,
    })
}
