//! Puts the changes to one thing in order: the replacement first, then those that build on it.

use super::{ActiveRules, RuleId};
use crate::language::diagnostic::{Diagnostic, error, warning};
use crate::language::source::Span;
use crate::language::syntax::tree::{Expr, Relation};
use std::sync::Arc;

/// One house rule's change to one formula.
#[derive(Clone)]
pub struct ChangeStep<'a> {
    pub rule: RuleId,
    /// Where the name of what it changes is written.
    pub target: Span,
    pub doc: Option<Arc<str>>,
    pub formula: &'a Expr,
    /// A changed function's own names for its arguments.
    pub parameters: &'a [Expr],
}

impl ChangeStep<'_> {
    fn whole(&self) -> Span {
        self.target.to(self.formula.span)
    }
}

#[derive(Default)]
pub struct History<'a> {
    /// The changes that a later replacement overrules.
    pub overruled: Vec<ChangeStep<'a>>,
    pub replacement: Option<ChangeStep<'a>>,
    /// The changes that read `previous`.
    pub additions: Vec<ChangeStep<'a>>,
}

impl<'a> History<'a> {
    /// Sorts out `changes`, which are in the order of their rules. `what` names their target.
    pub fn of(
        changes: &[ChangeStep<'a>],
        what: &str,
        rules: &ActiveRules,
        problems: &mut Vec<Diagnostic>,
    ) -> History<'a> {
        let mut history = History::default();
        for layer in changes.chunk_by(|a, b| rules.layer(a.rule) == rules.layer(b.rule)) {
            let later = History::of_layer(layer, what, rules, problems);
            if later.replacement.is_some() {
                history.overruled.extend(history.replacement);
                history.overruled.append(&mut history.additions);
                history.overruled.extend(later.overruled);
                history.replacement = later.replacement;
            }
            history.additions.extend(later.additions);
        }
        history
    }

    fn of_layer(
        changes: &[ChangeStep<'a>],
        what: &str,
        rules: &ActiveRules,
        problems: &mut Vec<Diagnostic>,
    ) -> History<'a> {
        let builds_on = |step: &ChangeStep| step.formula.reads_previous();
        let (additions, mut overruled): (Vec<_>, _) = changes.iter().cloned().partition(builds_on);
        let replacement = overruled.pop();
        if let Some(last) = replacement.as_ref().filter(|_| !overruled.is_empty()) {
            let earlier = rules.reached(last.rule, &[Relation::After]);
            let unsettled = overruled
                .iter()
                .filter(|first| !earlier.contains(&first.rule));
            problems.extend(unsettled.map(|first| clash(first, last, what, rules)));
        }
        if let Some(last) = replacement.as_ref().filter(|_| !additions.is_empty()) {
            let earlier = rules.reached(last.rule, &[Relation::After, Relation::Needs]);
            let is_meant_first = |step: &&ChangeStep| {
                earlier.contains(&step.rule) || step.rule == last.rule && step.target < last.target
            };
            let overtaken = additions.iter().find(is_meant_first);
            problems.extend(overtaken.map(|step| out_of_turn(step, last, what, rules)));
        }
        History {
            overruled,
            replacement,
            additions,
        }
    }
}

fn out_of_turn(
    addition: &ChangeStep,
    replacement: &ChangeStep,
    what: &str,
    rules: &ActiveRules,
) -> Diagnostic {
    let (other, own) = (rules.name(addition.rule), rules.name(replacement.rule));
    let mut afters = rules.get(replacement.rule).related(Relation::After);
    let (despite, said_at) = match afters.find(|name| &*name.text == other) {
        Some(name) => (format!("`after {other}`"), Some(name.span)),
        None if own == other => ("the order of its lines".to_owned(), None),
        None => (format!("coming after `{other}`"), None),
    };
    let help = "To come last, a change must read `previous`: write `min(previous, …)` to cap \
                the value, or `if yes then … else previous` to set it outright.";
    warning!(
        Ignored,
        "the house rule `{own}` replaces {what}, and so runs first in spite of {despite}"
    )
    .label(replacement.whole(), "this comes first")
    .label(addition.whole(), "and this builds on it")
    .label(said_at, "this does not delay a replacement")
    .help(help)
}

fn clash(first: &ChangeStep, second: &ChangeStep, what: &str, rules: &ActiveRules) -> Diagnostic {
    let (one, other) = (rules.name(first.rule), rules.name(second.rule));
    let problem = if first.rule == second.rule {
        error!(Clash, "the house rule `{one}` replaces {what} twice")
            .help("Keep one of the two changes.")
    } else {
        let message = format!("the house rules `{one}` and `{other}` both replace {what}");
        error!(Clash, "{message}").help(format!(
            "Turn one off, or say which wins: `after {one}` inside `{other}`. \
             A change that reads `previous` builds on the other instead."
        ))
    };
    problem
        .label(first.whole(), format!("`{one}` says this"))
        .label(second.whole(), format!("`{other}` says this"))
}
