//! Odds for a terminal.

use super::columns::{AlignedCell, align, paragraph, strong};
use crate::analysis::odds::Odds;
use crate::analysis::odds::histogram::Bar;
use crate::language::quantity::digits;
use crate::language::source::words::listed;

/// The bars of one row may fill this many columns.
const BARS_WIDTH: usize = 36;
const MOST_FAILURES: usize = 5;

impl Odds {
    /// Draws a histogram, beside that of the odds `before` some house rules if there are any.
    pub fn to_text(&self, before: Option<&Odds>, colour: bool) -> String {
        let all: Vec<&Odds> = before.into_iter().chain([self]).collect();
        let mut out = format!("{}\n", strong(&format!("Odds of {}", self.formula), colour));
        let leads: &[&str] = if before.is_some() {
            &["Before: ", "After:  "]
        } else {
            &[""]
        };
        for (odds, lead) in all.iter().zip(leads) {
            paragraph(&mut out, lead, &odds.basis());
        }
        for table in [histogram(&all), figures(&all)]
            .iter()
            .filter(|table| !table.is_empty())
        {
            out.push('\n');
            align(table)
                .iter()
                .for_each(|line| out.push_str(&format!("  {line}\n")));
        }
        for (odds, lead) in all
            .iter()
            .zip(leads)
            .filter(|(odds, _)| !odds.failures.is_empty())
        {
            out.push_str(&format!("\n{lead}Why there may be no value:\n"));
            for failure in odds.failures.iter().take(MOST_FAILURES) {
                paragraph(
                    &mut out,
                    &format!("  {:>7}  ", percent(failure.probability)),
                    &failure.message,
                );
            }
            if let more @ 1.. = odds.failures.len().saturating_sub(MOST_FAILURES) {
                out.push_str(&format!("  and {more} more\n"));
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
        let method = self.sampling.as_ref().map_or_else(
            || "Exact.".to_owned(),
            |sampling| {
                let (samples, margin) = (digits::full(sampling.samples as f64), rough(self.margin * 100.0));
                format!(
                    "Sampled from {samples} vehicles, because {}. Each chance is good to ±{margin}%, 19 times in 20.",
                    sampling.reason
                )
            },
        );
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
    let longest = bars
        .iter()
        .flat_map(|bar| &bar.chances)
        .copied()
        .fold(f64::MIN_POSITIVE, f64::max);
    let shows_rest = is_numeric && all.len() == 1 && valued > 1;
    let headings: &[&str] = match all.len() {
        1 if shows_rest => &["", "chance", "or more"],
        1 => &["", "chance"],
        _ => &["", "before", "", "after"],
    };
    let mut rows = vec![headings.iter().map(|heading| right(heading)).collect()];
    for (index, bar) in bars.iter().enumerate() {
        let mut row = vec![if is_numeric {
            right(&bar.label)
        } else {
            AlignedCell::text(&bar.label)
        }];
        for &chance in &bar.chances {
            row.push(right(&percent(chance)));
            if shows_rest && index < valued {
                row.push(right(&percent(
                    bars[index..valued].iter().map(|bar| bar.chances[0]).sum(),
                )));
            } else if shows_rest {
                row.push(right(""));
            }
            row.push(AlignedCell::text(&blocks(
                chance / longest * (BARS_WIDTH / all.len()) as f64,
            )));
        }
        rows.push(row);
    }
    rows
}

/// Lays out the mean and the percentiles, with a column for each of the odds.
fn figures(all: &[&Odds]) -> Vec<Vec<AlignedCell>> {
    if all
        .iter()
        .any(|odds| odds.percentiles.is_empty() || odds.outcomes.len() == 1 && all.len() == 1)
    {
        return Vec::new();
    }
    let labelled = |label: String, of: &dyn Fn(&Odds) -> Option<String>| {
        [AlignedCell::text(&label)]
            .into_iter()
            .chain(all.iter().map(|odds| right(&of(odds).unwrap_or_default())))
            .collect::<Vec<AlignedCell>>()
    };
    let show = |odds: &Odds, x: Option<f64>| x.map(|x| odds.measure.show(x));
    let mut rows = Vec::new();
    if all.len() > 1 {
        rows.push(["", "before", "after"].map(right).to_vec());
    }
    rows.push(labelled("Mean".to_owned(), &mean));
    rows.push(labelled("Least".to_owned(), &|odds| {
        show(odds, odds.outcomes.first()?.value.number())
    }));
    for percent in all[0].percentiles.keys() {
        let label = if *percent == 50 {
            "Median".to_owned()
        } else {
            format!("{percent}th percentile")
        };
        rows.push(labelled(label, &|odds| {
            show(odds, odds.percentiles.get(percent)?.number())
        }));
    }
    rows.push(labelled("Greatest".to_owned(), &|odds| {
        show(odds, odds.outcomes.last()?.value.number())
    }));
    rows
}

/// A sample's mean has no more digits than its margin bears out.
fn mean(odds: &Odds) -> Option<String> {
    let (mean, margin) = (odds.mean?, digits::to_significant(odds.mean_margin?, 2));
    if margin == 0.0 {
        return Some(odds.measure.show(mean));
    }
    let place = libm::pow(10.0, libm::log10(margin).floor() - 1.0);
    Some(format!(
        "{} ± {}",
        odds.measure.show_in_full((mean / place).round() * place),
        odds.measure.show_in_full(margin)
    ))
}

fn right(text: &str) -> AlignedCell {
    AlignedCell::number(text, 0)
}

fn rough(x: f64) -> String {
    digits::full(digits::to_significant(x, 2))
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

/// A bar this many columns long, to the nearest eighth.
fn blocks(length: f64) -> String {
    let eighths = (length * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
