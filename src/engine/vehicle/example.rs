//! Reads the values that an example gives.

use super::{Data, Entry};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::syntax::tree::{Expr, ExprKind, Quantity, SettingSyntax};
use itertools::Itertools;

impl Entry {
    pub fn from_formula(formula: &Expr) -> Result<Entry, Diagnostic> {
        let not_fixed = |span| {
            error!(BadValue, "an example gives fixed values, as a vehicle does")
                .label(span, "this would have to be worked out")
                .help("Write the value itself. Names go in quotes.")
        };
        let member = |SettingSyntax { target, formula }: &SettingSyntax| {
            let name = target.as_name().ok_or_else(|| not_fixed(target.span))?;
            Ok::<_, Diagnostic>((name.clone(), Entry::from_formula(formula)?))
        };
        let data = match &formula.kind {
            ExprKind::Quantity(quantity) => Data::Quantity(quantity.clone().into()),
            ExprKind::Text(text) => Data::Text(text.to_string()),
            // Text is read by the input's type, which tells dice from a number with its unit.
            ExprKind::Dice(written)
                if let Some(Quantity {
                    amount,
                    unit: Some(unit),
                    ..
                }) = &written.quantity
                    && let Some(word) = unit.single_word() =>
            {
                Data::Text(format!("{amount}{}", word.text))
            }
            ExprKind::YesNo(truth) => Data::YesNo(*truth),
            ExprKind::List(all) => Data::List(all.iter().map(Entry::from_formula).try_collect()?),
            ExprKind::Item(settings) => Data::Record(settings.iter().map(member).try_collect()?),
            _ => formula
                .plain_number()
                .map(Data::Number)
                .or_else(|| formula.plain_dice().map(|dice| Data::Dice(dice.into())))
                .ok_or_else(|| not_fixed(formula.span))?,
        };
        Ok(Entry::new(formula.span, data))
    }
}
