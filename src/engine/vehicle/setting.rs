//! Changes one value of a vehicle, as `--set` and an example's `given` do.

use super::{Data, Entry, Record, Vehicle, put, set_twice, toml};
use crate::language::diagnostic::{Diagnostic, error, warning};
use crate::language::source::Span;
use crate::language::source::words::{counted, fold};
use crate::language::syntax;
use crate::language::syntax::tree::{Expr, ExprKind, Name};
use itertools::Itertools;

impl Vehicle {
    /// Applies `NAME=VALUE`, which stands at `span`.
    pub fn set(&mut self, setting: &str, span: Span) -> Result<(), Diagnostic> {
        let Some((name, value)) = setting.split_once('=') else {
            return Err(error!(Usage, "this gives a name but no value")
                .at(span)
                .help("Write it as in `--set horses=2`, with no spaces round the `=`."));
        };
        let at = span.within(setting.len() - value.trim_start().len()..setting.len());
        let entry = match value.trim() {
            written if written.starts_with(['[', '{', '"']) => {
                toml::value(written, at).map_err(with_shell_help)?
            }
            text => Entry::new(at, Data::Text(text.to_owned())),
        };
        let at = span.within(0..name.len());
        let target = syntax::formula(name, at).map_err(|_| not_an_input(at))?;
        // The path is found first, since this may be what renames an item.
        let path = self.path(&target);
        self.put_at(&target, entry)?;
        if let Some(path) = path {
            for (earlier, at) in self.take_settings(&path) {
                self.warnings.push(set_twice(&earlier, at, span));
            }
            self.settings.push((path, span));
        }
        Ok(())
    }

    /// Warns of each `--set` that another flag, at `span`, overrules by giving `name` its own value.
    pub fn overrule(&mut self, name: &str, flag: &str, span: Span) {
        let target = syntax::formula(name, span).ok();
        let Some(path) = target.and_then(|target| self.path(&target)) else {
            return;
        };
        for (path, at) in self.take_settings(&path) {
            let warning = warning!(
                UnusedInput,
                "--set of `{path}` is ignored, because {flag} overrules it"
            )
            .label(at, "this is ignored")
            .label(span, "this wins");
            self.warnings.push(warning.help("Keep one of them."));
        }
    }

    /// Applies `--seed`, which stands at `span`.
    pub fn set_seed(&mut self, seed: u64, span: Span) {
        self.overrule("seed", "--seed", span);
        (self.seed, self.seed_span) = (Some(seed), Some(span));
    }

    /// Takes out the settings of a value, and of all that is inside it.
    fn take_settings(&mut self, path: &str) -> Vec<(String, Span)> {
        let is_inside = |(own, _): &mut (String, Span)| {
            let rest = own.strip_prefix(path);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        self.settings.extract_if(.., is_inside).collect()
    }

    /// Spells a target in one way, whether it picks its items by name or by position.
    fn path(&mut self, target: &Expr) -> Option<String> {
        Some(match &target.kind {
            ExprKind::Name(name) => name.text.to_string(),
            ExprKind::Field(of, name) => format!("{}.{}", self.path(of)?, name.text),
            ExprKind::Index(of, keys) => {
                let Data::List(entries) = &find(&mut self.inputs, of).ok()?.data else {
                    return None;
                };
                let index = position(entries, keys.first()?)?;
                format!("{}[{}]", self.path(of)?, index + 1)
            }
            _ => return None,
        })
    }

    /// Sets `horses`, `cargo[2].count` or `parts["Body"].frame`.
    pub fn put_at(&mut self, target: &Expr, entry: Entry) -> Result<(), Diagnostic> {
        match &target.kind {
            ExprKind::Name(name) => return self.put(name.clone(), entry),
            ExprKind::Field(of, name) => match &mut find(&mut self.inputs, of)?.data {
                Data::Record(record) => put(record, (**name).clone(), entry),
                _ => return Err(not_an_input(target.span)),
            },
            _ => *find(&mut self.inputs, target)? = entry,
        }
        Ok(())
    }

    /// Finds what the vehicle writes for `horses`, `cargo[2]` or `parts["Body"].frame`.
    pub fn entry_at(&mut self, target: &Expr) -> Result<&mut Entry, Diagnostic> {
        find(&mut self.inputs, target)
    }
}

fn with_shell_help(problem: Diagnostic) -> Diagnostic {
    let help = problem.help.clone().unwrap_or_default();
    problem.help(help + " A shell takes quotes out, so put the whole setting in 'single quotes'.")
}

fn not_an_input(span: Span) -> Diagnostic {
    error!(UnknownInput, "this does not name an input")
        .at(span)
        .help("Name one as in `horses`, or one of a list's items as in `cargo[2].count`.")
}

fn find<'v>(inputs: &'v mut Record, target: &Expr) -> Result<&'v mut Entry, Diagnostic> {
    let member = |record: &'v mut Record, name: &Name| {
        if let Some(at) = record.iter().position(|(key, _)| key.text == name.text) {
            return Ok(&mut record[at].1);
        }
        Err(error!(
            UnknownInput,
            "the vehicle does not write out `{}`", name.text
        )
        .at(name.span)
        .help("Only an item that the vehicle lists can be changed.")
        .suggest(&name.text, record.iter().map(|(key, _)| &*key.text)))
    };
    match &target.kind {
        ExprKind::Name(name) => member(inputs, name),
        ExprKind::Field(of, name) => match &mut find(inputs, of)?.data {
            Data::Record(record) => member(record, name),
            _ => Err(not_an_input(target.span)),
        },
        ExprKind::Index(of, keys) => match (&mut find(inputs, of)?.data, &keys[..]) {
            (Data::List(entries), [key]) => {
                if let Some(index) = position(entries, key) {
                    return Ok(&mut entries[index]);
                }
                let count = counted(entries.len(), "item");
                let help = format!(
                    "The list has {count}. Pick one by its position, from 1, \
                     or by a `name` that only it has."
                );
                let problem = error!(UnknownInput, "this does not pick one item of the list");
                Err(problem.at(key.span).help(help))
            }
            _ => Err(not_an_input(target.span)),
        },
        _ => Err(not_an_input(target.span)),
    }
}

fn position(entries: &[Entry], key: &Expr) -> Option<usize> {
    // A shell may have taken the quotes off a name.
    let (ExprKind::Text(wanted) | ExprKind::Name(Name { text: wanted, .. })) = &key.kind else {
        let n = key.plain_number()?;
        return (n.fract() == 0.0 && (1.0..=entries.len() as f64).contains(&n))
            .then(|| n as usize - 1);
    };
    let is_named = |(key, value): &(Name, Entry)| {
        &*key.text == "name"
            && matches!(&value.data, Data::Text(name) if fold(name) == fold(wanted))
    };
    let has_name =
        |entry: &Entry| matches!(&entry.data, Data::Record(item) if item.iter().any(is_named));
    entries.iter().positions(has_name).exactly_one().ok()
}
