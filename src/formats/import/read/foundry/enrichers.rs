//! Turns Foundry's own markup, such as `@UUID[…]{Lamp}` and `[[1d6]]`, into plain words.

use super::by_id;
use crate::formats::import::raw::{LinkKind, RawLink};
use crate::formats::import::read::pointers;
use itertools::chain;

/// A piece of markup that is any longer is left as it is, so that a huge text is still read quickly.
const LONGEST: usize = 500;

/// Returns the words that Foundry shows, and the links among them.
pub fn resolve(text: &str) -> (String, Vec<RawLink>) {
    let (mut plain, mut around, mut links) = (String::new(), String::new(), Vec::new());
    let mut rest = text;
    while let Some(at) = rest.find(['@', '&', '[']) {
        let (before, from) = rest.split_at(at);
        let near = &from[..from.floor_char_boundary(LONGEST)];
        let (kind, target, after) = markup(near).unwrap_or(("", &near[..1], &near[1..]));
        let labelled = after
            .strip_prefix('{')
            .and_then(|label| label.split_once('}'));
        let (label, after) = labelled
            .filter(|_| after.len() + 1 < near.len())
            .unwrap_or((target, after));
        plain.extend([before, label]);
        around += before;
        if kind.is_empty() {
            around += label;
        } else {
            let is_table = kind == "RollTable" || target.to_lowercase().contains("table");
            let titles = [target, label]
                .map(pointers::by_title)
                .into_iter()
                .filter(|_| is_table);
            links.push(RawLink {
                column: 1,
                label: label.to_owned(),
                addresses: chain!([by_id(target)], titles).collect(),
                kind: LinkKind::Alone,
            });
        }
        rest = &from[near.len() - after.len()..];
    }
    (plain + rest, pointers::settle(links, &(around + rest)))
}

/// Splits markup into its kind, which is empty for a roll, what it holds, and the text after it.
fn markup(text: &str) -> Option<(&str, &str, &str)> {
    if let Some(roll) = text.strip_prefix("[[") {
        let (roll, after) = roll.split_once("]]")?;
        let command = roll.strip_prefix('/').and_then(|roll| roll.split_once(' '));
        let is_roll = |(name, _): &(&str, &str)| name.ends_with('r') || name.ends_with("roll");
        let dice = command.filter(is_roll).map_or(roll, |(_, dice)| dice);
        return Some(("", dice.split('#').next()?.trim(), after));
    }
    let (kind, rest) = text.strip_prefix(['@', '&'])?.split_once('[')?;
    let (target, after) = rest.split_once(']')?;
    let is_kind = !kind.is_empty() && kind.chars().all(|c| c.is_ascii_alphabetic());
    is_kind.then_some((kind, target, after))
}
