//! Writes a vehicle as TOML, laid out as a person would write it.

use super::{Data, Entry, Vehicle};
use crate::language::source::words::is_control;
use crate::language::syntax::tree::{Name, Quantity};
use itertools::Itertools;

/// A longer list of plain values gets a line for each.
const LINE: usize = 100;

impl Vehicle {
    /// Reading the text back gives the same vehicle. Its paths are written as they stand.
    pub fn to_toml(&self) -> String {
        let name = |name: &Name| toml_string(&name.text);
        let names = |names: &[Name]| {
            (!names.is_empty()).then(|| format!("[{}]", names.iter().map(name).join(", ")))
        };
        let reserved = [
            ("title", self.title.as_deref().map(toml_string)),
            ("based_on", self.base.as_ref().map(|base| name(&base.name))),
            ("ruleset", self.ruleset.as_ref().map(name)),
            ("house_rules", names(&self.house_rules)),
            ("without", names(&self.without)),
            ("waive", names(&self.waive)),
            ("seed", self.seed.map(|seed| integer(seed.into()))),
        ];
        let head: String = reserved
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)))
            .collect();
        let body: String = self
            .inputs
            .iter()
            .map(|(name, entry)| format!("{} = {}\n", toml_key(&name.text), top_level_value(entry)))
            .collect();
        if head.is_empty() || body.is_empty() {
            head + &body
        } else {
            format!("{head}\n{body}")
        }
    }
}

/// Writes a top-level value. A list of items, or a long list, gets a line for each element.
fn top_level_value(entry: &Entry) -> String {
    let line = entry.to_toml();
    let is_item = |entry: &Entry| matches!(entry.data, Data::Record(_));
    match &entry.data {
        Data::List(all) if line.len() > LINE || all.iter().any(is_item) => {
            format!("[\n  {},\n]", all.iter().map(Entry::to_toml).join(",\n  "))
        }
        _ => line,
    }
}

impl Entry {
    /// Writes the value on one line.
    pub fn to_toml(&self) -> String {
        let is_number = |text: &str| {
            text.parse()
                .is_ok_and(|x: f64| x.is_finite() && number(x) == text)
        };
        match &self.data {
            Data::Integer(n) => integer(*n),
            Data::Number(x) => number(*x),
            Data::YesNo(truth) => truth.to_string(),
            // `--set horses=2` leaves text, which means the same without its quotes.
            Data::Text(text) if is_number(text) && !text.contains('e') => text.clone(),
            Data::Text(text) => toml_string(text),
            Data::Dice(dice) => toml_string(&dice.to_string()),
            Data::Quantity(quantity) => quantity_value(quantity),
            Data::List(all) => format!("[{}]", all.iter().map(Entry::to_toml).join(", ")),
            Data::Record(record) if record.is_empty() => "{}".to_owned(),
            Data::Record(record) => {
                let pair = |(key, entry): &(Name, Entry)| {
                    format!("{} = {}", toml_key(&key.text), entry.to_toml())
                };
                format!("{{ {} }}", record.iter().map(pair).join(", "))
            }
        }
    }
}

fn quantity_value(quantity: &Quantity) -> String {
    let Some(unit) = &quantity.unit else {
        return if quantity.percent {
            format!("\"{}%\"", quantity.amount)
        } else {
            number(quantity.amount)
        };
    };
    let mut text = quantity.amount.to_string();
    for (index, (name, power)) in unit.factors.iter().enumerate() {
        let (operator, power) = match index {
            0 => (" ", *power),
            _ if *power < 0.0 => ("/", -power),
            _ => ("*", *power),
        };
        text.extend([operator, &name.text]);
        if power != 1.0 {
            text += &format!("^{power}");
        }
    }
    toml_string(&text)
}

/// TOML's own integers stop at 64 bits.
fn integer(n: i128) -> String {
    if i64::try_from(n).is_ok() {
        n.to_string()
    } else {
        format!("\"{n}\"")
    }
}

fn number(x: f64) -> String {
    // Adding 0 turns −0 into 0.
    if x == 0.0 || (1e-6..1e15).contains(&x.abs()) {
        (x + 0.0).to_string()
    } else {
        format!("{x:e}").to_lowercase()
    }
}

/// Writes a TOML key, in quotes only if it needs them.
pub fn toml_key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if !name.is_empty() && name.chars().all(is_bare) {
        name.to_owned()
    } else {
        toml_string(name)
    }
}

/// Writes a TOML string on one line. It escapes every character that a terminal would obey.
pub fn toml_string(text: &str) -> String {
    let escape = |c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        c if is_control(c) => format!("\\u{:04X}", u32::from(c)),
        c => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::source::FileId;

    #[test]
    fn a_vehicle_is_written_as_it_was_read() {
        let text = r#"title = "A \"fast\" one\n\u001B[0m \\"
ruleset = "../wagons.rules"
house_rules = ["bad-roads", "house.rules:tolls"]
waive = ["overloaded"]
seed = "18446744073709551615"

"größe" = 0.30000000000000004
tiny = 1e-300
code = "007"
load = "1.5 t"
covered = true
none = []
cargo = [
  { item = "Wine cask", count = -5, inside = [{}] },
]
"#;
        assert_eq!(
            Vehicle::parse(FileId::default(), text, false)
                .unwrap()
                .to_toml(),
            text
        );
    }
}
