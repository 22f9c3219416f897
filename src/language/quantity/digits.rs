//! Writes numbers without floating-point noise.

/// The count of significant digits that survive the arithmetic.
pub const SIGNIFICANT: usize = 12;

/// Halves go away from zero, as on paper, even where the nearest float falls just short of one.
pub fn to_significant(x: f64, digits: usize) -> f64 {
    let nudged = if digits <= SIGNIFICANT {
        x * (1.0 + 4.0 * f64::EPSILON)
    } else {
        x
    };
    format!("{nudged:.*e}", digits.max(1) - 1)
        .parse()
        .ok()
        .filter(|near: &f64| near.is_finite())
        .unwrap_or(x)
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

/// Writes every digit that is not noise, with thousands marks, as in `44.7477346459` or `159,850`.
pub fn full(x: f64) -> String {
    let x = clean(x);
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

/// Writes the digits that a sheet shows. There are four significant ones, but all of an exact
/// figure such as `1,151.75`, and never so few that a fraction passes for a whole number.
pub fn sensible(x: f64) -> String {
    let x = clean(x);
    let decimals = x.to_string().split_once('.').unwrap_or_default().1.len();
    let exact = decimals <= 2 || to_significant(x, 6) == x;
    let rounded = (4..SIGNIFICANT)
        .map(|digits| to_significant(x, digits))
        .find(|r| r.fract() != 0.0);
    full(rounded.filter(|_| !exact).unwrap_or(x))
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
            12_345.678_9,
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
}
