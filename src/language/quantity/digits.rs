//! Writes numbers without floating-point noise.

use super::arithmetic::whole;

/// The count of significant digits that survive the arithmetic.
pub const SIGNIFICANT: usize = 12;

/// Halves go away from zero, as on paper, even where the nearest float falls just short of one.
pub fn to_significant(x: f64, digits: usize) -> f64 {
    let nudged = if digits <= SIGNIFICANT {
        x * (1.0 + 4.0 * f64::EPSILON)
    } else {
        x
    };
    by_scaling(nudged, digits)
        .or_else(|| by_printing(nudged, digits))
        .unwrap_or(x)
}

fn by_printing(x: f64, digits: usize) -> Option<f64> {
    let near = format!("{x:.*e}", digits.max(1) - 1).parse().ok();
    near.filter(|near: &f64| near.is_finite())
}

/// Gives just what [`by_printing`] does, far more quickly, or else `None`. A power of ten up to 22
/// is exact, so the last step rounds only once.
fn by_scaling(x: f64, digits: usize) -> Option<f64> {
    const POWERS: [f64; 23] = {
        let (mut powers, mut at) = ([1.0; 23], 1);
        while at < powers.len() {
            powers[at] = 10.0 * powers[at - 1];
            at += 1;
        }
        powers
    };
    if !x.is_normal() || !(1..=SIGNIFICANT).contains(&digits) {
        return None;
    }
    let shift = digits as i32 - 1 - libm::log10(x.abs()).floor() as i32;
    let power = *POWERS.get(shift.unsigned_abs() as usize)?;
    let scaled = if shift < 0 { x / power } else { x * power };
    let near = scaled.round();
    let has_digits = (POWERS[digits - 1]..POWERS[digits]).contains(&scaled.abs());
    let is_clear = (scaled - near).abs() < 0.499;
    (has_digits && is_clear).then(|| {
        if shift < 0 {
            near * power
        } else {
            near / power
        }
    })
}

/// Rounds away floating-point noise. A whole number keeps all its digits.
pub fn clean(x: f64) -> f64 {
    // Adding 0 turns −0 into 0.
    if is_exact_whole(x) {
        x + 0.0
    } else {
        to_significant(x, SIGNIFICANT) + 0.0
    }
}

fn is_exact_whole(x: f64) -> bool {
    x.fract() == 0.0 && x.abs() < 9e15
}

/// Finds the figure of at most four decimals that `x` is, but for noise.
fn exact(x: f64) -> Option<f64> {
    if x.fract() == 0.0 {
        return Some(clean(x));
    }
    // Subtraction leaves more noise than twelve digits hide, and a large figure needs more digits.
    let noise = (x.abs() * 1e-10).min(1e-7).max(x.abs() * 4e-15);
    [1.0, 1e1, 1e2, 1e3, 1e4]
        .map(|scale| (x * scale).round() / scale)
        .into_iter()
        .find(|near| (near - x).abs() <= noise)
}

/// Writes every digit that is not noise, with thousands marks, as in `44.7477346459` or `159,850`.
pub fn full(x: f64) -> String {
    grouped(in_full(x))
}

/// Works like [`clean`], but keeps the decimals of a very large figure that is exact.
pub fn in_full(x: f64) -> f64 {
    exact(x)
        .filter(|_| x.abs() >= 1e8)
        .unwrap_or_else(|| clean(x))
}

/// Writes `1/2` or `-1 1/4`, or gives `None` if no denominator up to 16 fits.
pub fn fraction(x: f64) -> Option<String> {
    let parts = |per: u32| Some((whole(x.abs() * f64::from(per))?, f64::from(per)));
    let (parts, per) = (1..=16).find_map(parts).filter(|_| x.abs() < 1e9)?;
    let sign = if x < 0.0 && parts > 0.0 { "-" } else { "" };
    Some(match ((parts / per).floor(), parts % per) {
        (units, 0.0) => format!("{sign}{}", grouped(units)),
        (0.0, rest) => format!("{sign}{rest}/{per}"),
        (units, rest) => format!("{sign}{} {rest}/{per}", grouped(units)),
    })
}

/// Writes a number that is already rounded, with thousands marks.
pub fn grouped(x: f64) -> String {
    if x != 0.0 && !(1e-9..1e18).contains(&x.abs()) {
        return format!("{x:e}");
    }
    let plain = x.abs().to_string();
    let (units, decimals) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
    let mut out = String::from(if x < 0.0 { "-" } else { "" });
    for (index, digit) in units.chars().enumerate() {
        if index > 0 && (units.len() - index) % 3 == 0 {
            out.push(',');
        }
        out.push(digit);
    }
    out + decimals
}

/// Gives the number that a reader is shown for `x`.
///
/// One that is exact to four decimals, or to six digits, is kept whole. Any other is rounded to
/// four digits and at least `places` decimals. It gets more where it would pass for a whole number
/// or a round one, since that is what a limit usually is.
pub fn rounded(x: f64, places: usize) -> f64 {
    if let Some(exact) = exact(x) {
        return exact;
    }
    let x = clean(x);
    if to_significant(x, 6) == x {
        return x;
    }
    let whole_digits = libm::log10(x.abs()).floor() as i64 + 1;
    let for_places = (places > 0).then_some((whole_digits + places as i64).max(0) as usize);
    let least = for_places.unwrap_or(0).max(4);
    // What follows from a goal's answer is only this near to the round figure that was sought.
    let sought = to_significant(x, 6);
    if least < 9 && (sought - x).abs() <= (x.abs() * 2e-9).min(1e-5) {
        return sought;
    }
    (least..SIGNIFICANT)
        .map(|digits| to_significant(x, digits))
        .find(|&near| near.fract() != 0.0 && to_significant(near, 3) != near)
        .unwrap_or(x)
}

/// Writes a plain number as a sheet shows it.
pub fn sensible(x: f64) -> String {
    grouped(rounded(x, 0))
}

/// Converts a number for JSON, where a whole one is written `4` and not `4.0`.
pub fn json(x: f64) -> serde_json::Value {
    let x = clean(x);
    if is_exact_whole(x) {
        (x as i64).into()
    } else {
        x.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_rounds_to_the_very_number_that_printing_does() {
        let mut scaled = 0;
        for (step, power, digits) in itertools::iproduct!(1..400, -14..20, 1..=SIGNIFICANT) {
            let size = 10_f64.powi(power);
            for x in [
                f64::from(step) / 8.0,
                f64::from(step).sqrt(),
                -1.0 + f64::from(step) * 1e-15,
            ]
            .map(|x| x * size)
            {
                if let Some(near) = by_scaling(x, digits) {
                    assert_eq!(Some(near), by_printing(x, digits), "{x} to {digits}");
                    scaled += 1;
                }
            }
        }
        assert!(scaled > 300_000);
    }

    #[test]
    fn halves_round_away_from_zero() {
        assert_eq!(
            [15.625, -31.25, 1.005, 2.675].map(|x| to_significant(x, 3)),
            [15.6, -31.3, 1.01, 2.68]
        );
        assert_eq!(clean(f64::MAX), f64::MAX);
    }

    #[test]
    fn sheets_show_sensible_digits() {
        let shown = [
            44.747_734_6,
            1151.75,
            0.1 + 0.2,
            -0.0,
            159_850.0,
            600.004_000_1,
            12_345.678_91,
            -0.391_542_7,
            135.375,
        ]
        .map(sensible);
        assert_eq!(
            shown,
            [
                "44.75", "1,151.75", "0.3", "0", "159,850", "600.004", "12,345.7", "-0.3915",
                "135.375"
            ]
        );
    }

    #[test]
    fn a_figure_that_is_exact_to_four_decimals_is_shown_in_full() {
        for (x, shown) in [
            (1_234.56 + 0.015, "1,234.575"),
            (12_345.678_9, "12,345.6789"),
            (10_000_012.345_6 - 1e7, "12.3456"),
            (-98_765.432_1 * 3.0, "-296,296.2963"),
            (1_234_567_890.123_4, "1,234,567,890.1234"),
            (12_345_678_901.0 + 0.25, "12,345,678,901.25"),
            (0.000_125, "0.000125"),
            (1e20, "1e20"),
        ] {
            assert_eq!(sensible(x), shown);
        }
        assert_eq!(full(12_345_678_901.25), "12,345,678,901.25");
    }

    #[test]
    fn a_figure_within_a_goals_precision_is_round_unless_more_places_are_wanted() {
        assert_eq!(
            [0, 8].map(|places| rounded(40.000_000_03, places)),
            [40.0, 40.000_000_03]
        );
    }

    #[test]
    fn a_rounded_figure_never_passes_for_a_round_one() {
        assert_eq!(
            [39.999_999_9, 62.501_234_5, 0.749_991_23, 1e7 / 3.0].map(sensible),
            ["39.9999999", "62.501", "0.74999", "3,333,333.3"]
        );
    }
}
