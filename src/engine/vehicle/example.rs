//! Reads the values that an example gives.

use super::{Data, Entry};
use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::syntax::tree::{Form, Formula, Setting};

impl Entry {
    pub fn from_formula(formula: &Formula) -> Result<Entry, Diagnostic> {
        let not_fixed = |span| {
            Diagnostic::error(Code::BadValue, "an example gives fixed values, as a vehicle does")
                .at(span, "this would have to be worked out")
                .help("Write the value itself. Names go in quotes.")
        };
        let member = |Setting { target, formula }: &Setting| {
            Ok((target.as_name().ok_or_else(|| not_fixed(target.span))?.clone(), Entry::from_formula(formula)?))
        };
        let data = match &formula.form {
            Form::Quantity(quantity) => Data::Quantity(quantity.clone()),
            Form::Text(text) => Data::Text(text.to_string()),
            Form::YesNo(truth) => Data::YesNo(*truth),
            Form::List(elements) => Data::List(elements.iter().map(Entry::from_formula).collect::<Result<_, _>>()?),
            Form::Item(settings) => Data::Record(settings.iter().map(member).collect::<Result<_, Diagnostic>>()?),
            _ => formula
                .plain_number()
                .map(Data::Number)
                .or_else(|| formula.plain_dice().map(Data::Dice))
                .ok_or_else(|| not_fixed(formula.span))?,
        };
        Ok(Entry { span: formula.span, data })
    }
}
