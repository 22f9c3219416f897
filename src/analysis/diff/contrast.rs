//! Shows the two sides of a change, so that what differs can be seen.

use super::side::Side;
use super::snapshot::Entry;
use crate::language::graph::Measure;
use crate::language::quantity::arithmetic::{Operator, same};
use crate::language::quantity::digits;
use crate::language::source::words::{clip, listed, printable, single_spaced};
use itertools::Itertools;
use serde_json::Value as Json;

/// This stands for a value on a side that lacks it.
const ABSENT: &str = "—";
const REORDERED: &str = "in another order";
/// Two texts that start with this many of the same characters are shown from where they part.
const LONGEST_SHARED: usize = 200;

/// Gives the two sides as a sheet shows them, or more fully if those look alike, and the change.
pub(super) fn shown(old: Option<&Entry>, new: Option<&Entry>) -> [String; 3] {
    let plain = [old, new].map(|entry| entry.map_or(ABSENT, |own| &own.shown).to_owned());
    let ([was, is], by) = match old.zip(new) {
        Some((old, new)) if let Some(was) = old.as_in(new) => (
            numbers_apart(old, new).unwrap_or(plain),
            difference(was, new).unwrap_or_default(),
        ),
        Some((old, new)) => (
            elements_apart(old, new).unwrap_or(plain),
            elements_changed(&old.json(), &new.json()).unwrap_or_default(),
        ),
        None => (plain, String::new()),
    };
    let [was, is] = if was == is {
        [(was, old), (is, new)].map(|(shown, entry)| format!("{shown} ({})", kind(entry)))
    } else {
        texts_apart([was, is])
    };
    [was, is, by]
}

/// Shows the stretch of a list in which two orders of its items differ. Each item is called what
/// the first side calls it, which tells namesakes apart.
pub(super) fn orders(before: &Side, orders: &[Vec<usize>; 2]) -> [String; 3] {
    let pairs = orders[0].iter().zip(&orders[1]);
    let moved = pairs.positions(|(was, is)| was != is);
    let (first, last) = moved.minmax().into_option().unwrap_or_default();
    let [was, is] = orders.each_ref().map(|order| {
        let items = order[first..=last].iter().filter_map(|&at| before.item(at));
        listed(items.map(|item| item.short_label()), "then")
    });
    [was, is, REORDERED.to_owned()]
}

/// Gives the two sides and the change as bare numbers, and the unit that they are in.
pub(super) fn numbers(old: Option<&Entry>, new: Option<&Entry>) -> ([Option<f64>; 3], String) {
    let Some(last) = new.or(old).filter(|last| last.number.is_some()) else {
        return Default::default();
    };
    let unit = if last.measure.percent {
        "%".to_owned()
    } else {
        last.measure.unit.name()
    };
    let [was, is] = [old, new].map(|entry| Some(last.measure.scaled(entry?.as_in(last)?)));
    let by = was.zip(is);
    let by = by.map(|(was, is)| Operator::Subtract.apply(is, was));
    ([was, is, by], unit)
}

fn numbers_apart(old: &Entry, new: &Entry) -> Option<[String; 2]> {
    let figures = [(old.number?, &old.measure), (new.number?, &new.measure)];
    let places = Measure::places_apart(&figures);
    if places == 0 && old.shown != new.shown {
        return None;
    }
    let shown = figures.map(|(x, measure)| measure.show_to(x, places));
    Some(if shown[0] == shown[1] {
        // A step can hide a change that the figures show without it.
        let plainly = figures.map(|(x, measure)| measure.without_step().show_to(x, places));
        if plainly[0] != plainly[1] {
            return Some(plainly);
        }
        figures.map(|(x, measure)| measure.show_exactly(x))
    } else {
        shown
    })
}

fn difference(was: f64, new: &Entry) -> Option<String> {
    let is = new.number.filter(|&is| !same(is, was))?;
    let by = Some(Operator::Subtract.apply(is, was)).filter(|by| by.is_finite())?;
    let sign = if by > 0.0 { "+" } else { "" };
    let (mut text, share) = (
        format!("{sign}{}", new.measure.show_size(by)),
        by / was * 100.0,
    );
    if was > 0.0 && share.is_finite() && !new.measure.percent {
        let share = digits::to_significant(share, if share.abs() < 10.0 { 2 } else { 3 });
        text += &format!(" ({sign}{}%)", digits::full(share));
    }
    Some(text)
}

/// Two lists can look alike if they are cut short or rounded. This shows where they first differ.
fn elements_apart(old: &Entry, new: &Entry) -> Option<[String; 2]> {
    let (was, is) = (old.json(), new.json());
    let (was, is) = (was.as_array()?, is.as_array()?);
    let mut pairs = was.iter().zip(is);
    let at = pairs.position(|(was, is)| was != is);
    let at = at.filter(|_| old.shown == new.shown)?;
    Some([(old, &was[at]), (new, &is[at])].map(|(entry, element)| {
        let shown = match element {
            Json::Number(x) => entry.measure.show_in_full(x.as_f64().unwrap_or_default()),
            Json::Bool(truth) => if *truth { "yes" } else { "no" }.to_owned(),
            other => other.as_str().unwrap_or_default().to_owned(),
        };
        format!("#{}: {shown}", at + 1)
    }))
}

/// Says which names a list has gained and lost.
fn elements_changed(was: &Json, is: &Json) -> Option<String> {
    fn names(list: &Json) -> Option<Vec<&str>> {
        list.as_array()?.iter().map(Json::as_str).collect()
    }
    let (was, is) = (names(was)?, names(is)?);
    let beyond = |verb: &str, ours: &[&str], theirs: &[&str]| {
        let mut spare = theirs.iter().counts();
        let extra = ours.iter().filter(|name| match spare.get_mut(name) {
            Some(count @ 1..) => {
                *count -= 1;
                false
            }
            _ => true,
        });
        let extra = extra.collect_vec();
        (!extra.is_empty()).then(|| format!("{verb} {}", listed(extra, "and")))
    };
    let changes = [beyond("gains", &is, &was), beyond("loses", &was, &is)];
    Some(match changes {
        [None, None] => REORDERED.to_owned(),
        changes => changes.into_iter().flatten().join("; "),
    })
}

/// Cuts a long start that two texts share, and quotes them if only spaces or controls differ.
fn texts_apart(texts: [String; 2]) -> [String; 2] {
    const KEPT: usize = 40;
    let pairs = texts[0].chars().zip(texts[1].chars());
    let shared = pairs.take_while(|(was, is)| was == is).count();
    let texts = texts.map(
        |text| match text.char_indices().nth(shared.saturating_sub(KEPT)) {
            Some((from, _)) if shared > LONGEST_SHARED => {
                format!("…{}", clip(&text[from..], LONGEST_SHARED))
            }
            _ => text,
        },
    );
    let [was, is] = texts.each_ref().map(|text| single_spaced(&printable(text)));
    if was == is && texts[0] != texts[1] {
        texts.map(|text| format!("{text:?}"))
    } else {
        texts
    }
}

/// Names the kind of a value, for when that is all that differs.
fn kind(entry: Option<&Entry>) -> &'static str {
    match entry.map(Entry::json).as_deref() {
        None => "does not apply",
        Some(Json::Null) => "can't be worked out",
        Some(Json::Bool(_)) => "yes or no",
        Some(Json::Number(_)) => "a number",
        Some(Json::Array(_)) => "a list",
        Some(_) => "text",
    }
}
