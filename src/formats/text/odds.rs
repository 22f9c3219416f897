//! Odds for a terminal.

use super::columns::{AlignedCell, paragraph, strong, write_aligned};
use crate::analysis::odds::Odds;
use crate::analysis::odds::histogram::Bar;
use crate::language::quantity::digits;
use crate::language::source::words::listed;
use itertools::chain;

/// The bars of one row may fill this many columns.
const BARS_WIDTH: usize = 36;
const MOST_FAILURES: usize = 5;

impl Odds {
    /// Draws a histogram, beside that of the odds `before` some house rules if there are any.
    pub fn to_text(&self, before: Option<&Odds>, colour: bool) -> String {
        let all: Vec<&Odds> = chain!(before, [self]).collect();
        let mut out = format!("{}\n", strong(&format!("Odds of {}", self.formula), colour));
        let leads: &[&str] = if before.is_some() {
            &["Before: ", "After:  "]
        } else {
            &[""]
        };
        for (odds, lead) in all.iter().zip(leads) {
            paragraph(&mut out, lead, &odds.basis());
        }
        for table in [histogram(&all), figures(&all)] {
            if !table.is_empty() {
                out.push('\n');
                write_aligned(&mut out, "  ", &table);
            }
        }
        for (odds, lead) in all.iter().zip(leads) {
            if !odds.failures.is_empty() {
                out += &format!("\n{lead}Why there may be no value:\n");
            }
            for failure in odds.failures.iter().take(MOST_FAILURES) {
                let chance = format!("  {:>7}  ", percent(failure.probability));
                paragraph(&mut out, &chance, &failure.message);
            }
            if let more @ 1.. = odds.failures.len().saturating_sub(MOST_FAILURES) {
                out += &format!("  and {more} more\n");
            }
        }
        out
    }

    /// Says which rules and which method gave the odds.
    fn basis(&self) -> String {
        let house_rules = if self.house_rules.is_empty() {
            String::new()
        } else {
            format!(" with {}", listed(&self.house_rules, "and"))
        };
        let method = match &self.sampling {
            None => "Exact.".to_owned(),
            Some(sampling) => format!(
                "Sampled from {} vehicles, because {}. \
                 Each chance is good to ±{}%, 19 times in 20.",
                digits::full(sampling.samples as f64),
                sampling.reason,
                digits::full(digits::to_significant(self.margin * 100.0, 2))
            ),
        };
        format!("Under {}{house_rules}. {method}", self.ruleset)
    }
}

fn histogram(all: &[&Odds]) -> Vec<Vec<AlignedCell>> {
    let mut bars = Odds::bars(all);
    let (valued, is_numeric) = (bars.len(), !all[0].percentiles.is_empty());
    let failed: Vec<f64> = all.iter().map(|odds| odds.failed).collect();
    if failed.iter().any(|&chance| chance > 0.0) {
        bars.push(Bar {
            label: "(no value)".to_owned(),
            chances: failed,
        });
    }
    let chances = bars.iter().flat_map(|bar| bar.chances.iter().copied());
    let longest = chances.fold(f64::MIN_POSITIVE, f64::max);
    let shows_rest = is_numeric && all.len() == 1 && valued > 1;
    let headings: &[&str] = match all.len() {
        1 if shows_rest => &["", "chance", "or more"],
        1 => &["", "chance"],
        _ => &["", "before", "", "after"],
    };
    let mut rows = vec![headings.iter().map(|heading| right(heading)).collect()];
    for (index, bar) in bars.iter().enumerate() {
        let label = if is_numeric { right } else { AlignedCell::text };
        let mut row = vec![label(&bar.label)];
        for &chance in &bar.chances {
            row.push(right(&percent(chance)));
            if shows_rest && index < valued {
                let rest = bars[index..valued].iter().map(|bar| bar.chances[0]);
                row.push(right(&percent(rest.sum())));
            } else if shows_rest {
                row.push(right(""));
            }
            let length = chance / longest * (BARS_WIDTH / all.len()) as f64;
            row.push(AlignedCell::text(&blocks(length)));
        }
        rows.push(row);
    }
    rows
}

/// Lays out the mean and the percentiles, with a column for each of the odds.
fn figures(all: &[&Odds]) -> Vec<Vec<AlignedCell>> {
    let is_certain = matches!(all, [only] if only.outcomes.len() == 1);
    if is_certain || all.iter().any(|odds| odds.percentiles.is_empty()) {
        return Vec::new();
    }
    let mut rows = Vec::new();
    if all.len() > 1 {
        rows.push(["", "before", "after"].map(right).to_vec());
    }
    let mut add = |label: &str, of: &dyn Fn(&Odds) -> Option<String>| {
        let figures = all.iter().map(|odds| right(&of(odds).unwrap_or_default()));
        rows.push(chain!([AlignedCell::text(label)], figures).collect());
    };
    let show = |odds: &Odds, x: Option<f64>| Some(odds.measure.show(x?));
    add("Mean", &mean);
    add("Least", &|odds| {
        show(odds, odds.outcomes.first()?.value.number())
    });
    for percent in all[0].percentiles.keys() {
        let label = match percent {
            50 => "Median",
            _ => &format!("{percent}th percentile"),
        };
        add(label, &|odds| {
            show(odds, odds.percentiles.get(percent)?.number())
        });
    }
    add("Greatest", &|odds| {
        show(odds, odds.outcomes.last()?.value.number())
    });
    rows
}

/// A sample's mean has no more digits than its margin bears out.
fn mean(odds: &Odds) -> Option<String> {
    let (mean, margin) = (odds.mean?, digits::to_significant(odds.mean_margin?, 2));
    if margin == 0.0 {
        return Some(odds.measure.show(mean));
    }
    let place = libm::pow(10.0, libm::log10(margin).floor() - 1.0);
    let mean = odds.measure.show_in_full((mean / place).round() * place);
    Some(format!("{mean} ± {}", odds.measure.show_in_full(margin)))
}

fn right(text: &str) -> AlignedCell {
    AlignedCell::number(text, 0)
}

/// Only what is impossible shows as 0%, and only what is certain as 100%.
fn percent(chance: f64) -> String {
    match chance * 100.0 {
        0.0 => "0%".to_owned(),
        ..0.005 => "<0.01%".to_owned(),
        99.999_999_999.. => "100%".to_owned(),
        99.995.. => ">99.99%".to_owned(),
        percent => format!("{:.2}%", digits::clean(percent * 100.0).round() / 100.0),
    }
}

/// Draws a bar this many columns long, to the nearest eighth.
fn blocks(length: f64) -> String {
    let eighths = (length * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
