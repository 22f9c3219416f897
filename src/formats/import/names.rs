//! Makes names that the language accepts out of titles and headings.

use crate::language::source::Span;
use crate::language::source::words::compose;
use crate::language::syntax;
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub fn is_name(word: &str) -> bool {
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return !syntax::keywords::is_reserved(word);
    }
    syntax::formula(word, Span::default())
        .is_ok_and(|formula| formula.as_name().is_some_and(|name| *name.text == *word))
}

fn words(text: &str) -> Vec<String> {
    const LONGEST: usize = 200;
    let is_letter =
        |c: char| c.is_ascii_alphanumeric() || !c.is_ascii() && is_name(&format!("a{c}"));
    let text: String = compose(text)
        .chars()
        .filter(|c| !matches!(c, '\'' | '’'))
        .take(LONGEST)
        .collect();
    text.split(|c| !is_letter(c))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Turns `Top Speed` into `top_speed`. A word that can't be a name, like `15`, follows `column_`.
pub fn column(heading: &str, index: usize) -> String {
    let spelled = heading.replace('%', " percent ").replace('#', " number ");
    let name = words(&spelled.to_lowercase()).join("_");
    let is_die = name
        .strip_prefix('d')
        .is_some_and(|sides| sides.parse::<u64>().is_ok());
    match name.as_str() {
        "" => format!("column_{}", index + 1),
        _ if is_name(&name) && !is_die => name,
        _ => format!("column_{name}"),
    }
}

/// Turns `Table 54.2: Cargo vehicle type` into `CargoVehicleType`.
pub fn table(title: &str) -> Option<String> {
    if is_name(title) && title.starts_with(|c: char| !c.is_lowercase()) {
        return Some(title.to_owned());
    }
    let all = words(title);
    let is_table = |word: &String| word.eq_ignore_ascii_case("table");
    let is_lead = |word: &&String| is_table(word) || word.starts_with(|c: char| c.is_ascii_digit());
    let mut kept: Vec<&String> = all.iter().skip_while(is_lead).take(12).collect();
    kept.pop_if(|last| is_table(last));
    let capitalised = |word: &String| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    let name = if kept.is_empty() {
        let numbers = all.iter().filter(|word| !is_table(word)).join("_");
        format!("Table{numbers}")
    } else {
        kept.into_iter().map(capitalised).collect()
    };
    (!all.is_empty() && is_name(&name)).then_some(name)
}

/// Gives each name once, numbering any that is asked for again.
#[derive(Default)]
pub struct UniqueNames(FxHashMap<String, usize>);

impl UniqueNames {
    pub fn reserve(&mut self, name: &str) {
        self.0.entry(name.to_owned()).or_insert(1);
    }

    pub fn take(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let count = self.0.entry(wanted.to_owned()).or_default();
            *count += 1;
            name = format!("{wanted}_{count}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
