//! Writes a cell as its spreadsheet shows it, but with every digit that it holds.

use crate::language::quantity::arithmetic::same;
use crate::language::quantity::digits::to_significant;
use crate::language::source::Span;
use crate::language::source::words::is_dash;
use crate::language::syntax::lone_number;
use calamine::DataRef;

const DATE: &str =
    "is a date. If a range such as 1-20 was meant, format the cell as text and type it again";
const ROUNDED: &str = "is shown rounded, and is imported with all its digits";
const AS_SHOWN: &str = "is imported as it is shown, which may not be all that it holds";
const HIDDEN: &str = "shows no digits, and is imported as the number that it holds";

#[derive(Default)]
pub struct ShownCell {
    pub text: String,
    pub note: Option<&'static str>,
}

impl ShownCell {
    pub fn new(text: impl Into<String>) -> ShownCell {
        ShownCell {
            text: text.into(),
            note: None,
        }
    }

    fn noted(text: String, note: &'static str) -> ShownCell {
        ShownCell {
            text,
            note: Some(note),
        }
    }

    /// `show` gives the text that the cell's format makes of a number, if it has a format.
    pub fn of(value: &DataRef, show: impl FnOnce(f64) -> Option<String>) -> ShownCell {
        // Past fifteen digits, what a format shows is noise.
        let number = |x: f64| match (x.abs() < 1e15).then(|| show(x)).flatten() {
            Some(shown) => ShownCell::unrounded(x, shown.trim()),
            None => ShownCell::new(digits(x)),
        };
        match value {
            DataRef::Int(x) => number(*x as f64),
            DataRef::Float(x) => number(*x),
            DataRef::String(text) | DataRef::DurationIso(text) => ShownCell::new(text),
            DataRef::SharedString(text) => ShownCell::new(*text),
            DataRef::Bool(truth) => ShownCell::new(if *truth { "yes" } else { "no" }),
            DataRef::DateTimeIso(date) => ShownCell::noted(date.clone(), DATE),
            DataRef::DateTime(time) if time.is_duration() => {
                let hours = format!("{} h", to_significant(time.as_f64() * 24.0, 12));
                ShownCell::noted(hours, "is a length of time, and is written in hours")
            }
            DataRef::DateTime(date) => {
                let text = match date.to_ymd_hms_milli() {
                    (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
                    (.., hour, minute, second, _) if date.as_f64() < 1.0 => {
                        format!("{hour}:{minute:02}:{second:02}")
                    }
                    (year, month, day, hour, minute, second, _) => {
                        format!("{year}-{month:02}-{day:02} {hour}:{minute:02}:{second:02}")
                    }
                };
                ShownCell::noted(text, DATE)
            }
            DataRef::Error(error) => ShownCell::new(error.to_string()),
            DataRef::Empty => ShownCell::default(),
        }
    }

    /// Puts the digits of `x` in place of those that are `shown`, and keeps the words around them.
    fn unrounded(x: f64, shown: &str) -> ShownCell {
        let is_digit = |c: char| c.is_ascii_digit();
        let Some(start) = shown.find(is_digit) else {
            return match shown.contains(char::is_alphabetic) {
                true => ShownCell::new(shown),
                false => ShownCell::noted(digits(x), HIDDEN),
            };
        };
        let (before, rest) = shown.split_at(start);
        let run = rest.find(|c: char| !is_digit(c) && !".,'’\u{a0}\u{202f}".contains(c));
        let end = rest[..run.unwrap_or(rest.len())]
            .trim_end_matches(|c| !is_digit(c))
            .len();
        let (written, after) = rest.split_at(end);
        // `.5` has lost its point to `before`, and `Cr.5` has not.
        let bare = before
            .strip_suffix(['.', ','])
            .filter(|_| !before.contains(char::is_alphabetic));
        let decimals = written
            .rsplit_once(['.', ','])
            .map_or(0, |(_, last)| last.len());
        let places = [
            0,
            if bare.is_some() {
                written.len()
            } else {
                decimals
            },
        ];
        let figure: f64 = written
            .replace(|c| !is_digit(c), "")
            .parse()
            .unwrap_or(f64::NAN);
        // A format may show a share as a percentage, or a number in thousands or millions.
        let scales = [100.0, 1.0, 1e-3, 1e-6, 1e-9]
            .into_iter()
            .skip(usize::from(!shown.contains('%')));
        let fit = itertools::iproduct!(scales, places).find_map(|(scale, places)| {
            let error = (x.abs() * scale * libm::exp10(places as f64) - figure).abs();
            (error <= 0.500_001).then_some((x.abs() * scale, error > figure.max(1.0) * 1e-13))
        });
        // The digits of a fraction, or of a format that scatters them, can't be replaced.
        let Some((size, is_rounded)) =
            fit.filter(|_| !after.trim_start().starts_with(is_digit) && !is_more_digits(after))
        else {
            return match lone_number(shown, Span::default()) {
                Some(number) if same(number.number(), x) => ShownCell::new(shown),
                Some(number) if number.is_bare() => ShownCell::noted(digits(x), ROUNDED),
                _ => ShownCell::noted(shown.to_owned(), AS_SHOWN),
            };
        };
        // Accountants show a loss in brackets, or only in red.
        let is_sign = |c: char| x < 0.0 && (is_dash(c) || matches!(c, '(' | ')'));
        let before = bare.unwrap_or(before).replace(is_sign, "");
        let after = after.trim_end_matches(is_sign);
        let sign = if x < 0.0 { "-" } else { "" };
        let is_padded = written.starts_with('0') && decimals == 0 && !is_rounded && bare.is_none();
        let number = if is_padded {
            written.to_owned()
        } else {
            digits(size)
        };
        ShownCell {
            text: format!("{sign}{}{number}{after}", before.trim_start()),
            note: is_rounded.then_some(ROUNDED),
        }
    }
}

/// Tells whether a number goes on, as after the first digit of `1/2`, `1E+03` or `5-12`.
fn is_more_digits(after: &str) -> bool {
    let rest = after.trim_start_matches(['/', 'E', 'e', '+', '-', ':']);
    rest.starts_with(|c: char| c.is_ascii_digit())
}

/// A spreadsheet keeps fifteen digits, and any more are noise.
fn digits(x: f64) -> String {
    if x.fract() == 0.0 && x.abs() < 1e15 {
        return (x as i64).to_string();
    }
    let shortest = x.to_string();
    if shortest.len() <= 15 {
        return shortest;
    }
    to_significant(x, 15).to_string()
}
