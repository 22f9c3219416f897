//! Dice as a value, which can be printed, stored or rolled.

use crate::language::source::limits;
use std::fmt;

/// A group of `count` dice with `sides` sides each, whose sum is multiplied by `times`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handful {
    pub count: u32,
    pub sides: u32,
    pub times: i64,
    pub counting: Counting,
}

/// How the faces of a handful make its sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counting {
    All,
    Highest(u32),
    Lowest(u32),
    /// A die that shows its top face is thrown again, and added.
    Exploding,
    /// The three faces count as −1, 0 and 1.
    Fudge,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dice {
    pub handfuls: Vec<Handful>,
    pub plus: i64,
    /// Dice that were written as a range, such as `8-13`, are shown as one too.
    pub is_range: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DiceFault {
    NoDice,
    NoSides,
    TooMany,
    TooManySides,
    TooLarge,
    Fraction,
    BadKeep,
    Endless,
}

impl DiceFault {
    /// Returns the message and its help.
    pub fn explain(self) -> (String, &'static str) {
        let shown = |limit: u32| super::digits::full(limit.into());
        match self {
            DiceFault::NoDice => (
                "a throw needs at least one die".into(),
                "For no throw at all, write a plain 0.",
            ),
            DiceFault::NoSides => (
                "a die needs at least one side".into(),
                "The number after the `d` is the sides, as in 2d6.",
            ),
            DiceFault::TooMany => (
                format!("a throw can have at most {} dice", shown(limits::DICE)),
                "Throw fewer dice and multiply, as in 10d6 * 100.",
            ),
            DiceFault::TooManySides => (
                format!("a die can have at most {} sides", shown(limits::SIDES)),
                "Use a smaller die and multiply, as in 1d100 * 100.",
            ),
            DiceFault::TooLarge => (
                "these dice could give a number too large to count exactly".into(),
                "Roll smaller dice, and multiply the result.",
            ),
            DiceFault::Fraction => (
                "dice work in whole numbers".into(),
                "Roll first and then divide or add, as in (roll 10d20) / 10.",
            ),
            DiceFault::BadKeep => (
                "a throw must keep at least one of its dice, and can't keep more than it has"
                    .into(),
                "Write 4d6kh3 to keep the highest three of four, or 2d20kl1 for the lower of two.",
            ),
            DiceFault::Endless => (
                "a die with one side would explode for ever".into(),
                "Leave out the `!`.",
            ),
        }
    }
}

/// Every total stays exact as an `f64`.
const LARGEST: i128 = 1 << 52;

/// One die explodes at most this often. Even a coin would get so far only once in 10³⁰ throws.
pub const MOST_EXPLOSIONS: i64 = 100;

pub(super) fn integer(x: f64) -> Result<i64, DiceFault> {
    let x = super::arithmetic::whole(x).ok_or(DiceFault::Fraction)?;
    if x.abs() > LARGEST as f64 {
        Err(DiceFault::TooLarge)
    } else {
        Ok(x as i64)
    }
}

impl Handful {
    fn new(count: u32, sides: u32, times: i64) -> Handful {
        Handful {
            count,
            sides,
            times,
            counting: Counting::All,
        }
    }

    /// Describes the possible sums, before `times`: the lowest, and two series of equal strides that
    /// rise from it. Each series is its stride and its number of strides.
    pub(super) fn sums(&self) -> (i64, [(i64, i64); 2]) {
        let (count, sides) = (i64::from(self.count), i64::from(self.sides));
        let plain = |count: i64| [(1, count * (sides - 1)), (1, 0)];
        match self.counting {
            Counting::All => (count, plain(count)),
            Counting::Highest(kept) | Counting::Lowest(kept) => (kept.into(), plain(kept.into())),
            Counting::Fudge => (-count, plain(count)),
            Counting::Exploding => (
                count,
                [(1, count * (sides - 2)), (sides, count * MOST_EXPLOSIONS)],
            ),
        }
    }

    /// Returns the lowest and the highest sum, before `times`.
    fn extremes(&self) -> (i64, i64) {
        let (low, series) = self.sums();
        let rise: i64 = series.iter().map(|(stride, count)| stride * count).sum();
        (low, low + rise)
    }
}

impl Dice {
    fn of(handfuls: Vec<Handful>, plus: i64) -> Dice {
        Dice {
            handfuls,
            plus,
            is_range: false,
        }
    }

    pub fn new(count: f64, sides: f64) -> Result<Dice, DiceFault> {
        if count > limits::DICE.into() {
            return Err(DiceFault::TooMany);
        }
        if sides > limits::SIDES.into() {
            return Err(DiceFault::TooManySides);
        }
        match (integer(count)?, integer(sides)?) {
            (..=0, _) => Err(DiceFault::NoDice),
            (_, ..=0) => Err(DiceFault::NoSides),
            (count, sides) => {
                let handful = Handful::new(count as u32, sides as u32, 1);
                Ok(Dice::of(vec![handful], 0))
            }
        }
    }

    /// Makes dice such as `4d6kh3`, whose faces are not simply added.
    pub fn counted(count: f64, sides: f64, counting: Counting) -> Result<Dice, DiceFault> {
        let mut dice = Dice::new(count, sides)?;
        for handful in &mut dice.handfuls {
            handful.counting = match counting {
                Counting::Highest(kept) | Counting::Lowest(kept) if kept == handful.count => {
                    Counting::All
                }
                Counting::Highest(kept) | Counting::Lowest(kept)
                    if kept == 0 || kept > handful.count =>
                {
                    return Err(DiceFault::BadKeep);
                }
                Counting::Exploding if handful.sides == 1 => return Err(DiceFault::Endless),
                counting => counting,
            };
        }
        Ok(dice)
    }

    pub fn constant(value: f64) -> Result<Dice, DiceFault> {
        Ok(Dice::of(Vec::new(), integer(value)?))
    }

    /// Makes a die on which every number from `low` to `high` is equally likely.
    pub fn range(low: f64, high: f64) -> Result<Dice, DiceFault> {
        if low == high {
            return Dice::constant(low);
        }
        Ok(Dice {
            plus: integer(low)? - 1,
            is_range: true,
            ..Dice::new(1.0, high - low + 1.0)?
        })
    }

    /// Makes `d66` or `d666`, in which a six-sided die gives each digit. Other `sides` give `None`.
    pub fn of_digits(sides: u32) -> Option<Dice> {
        let places: &[i64] = match sides {
            66 => &[10, 1],
            666 => &[100, 10, 1],
            _ => return None,
        };
        let handfuls = places.iter().map(|&place| Handful::new(1, 6, place));
        Some(Dice::of(handfuls.collect(), 0))
    }

    /// Writes the dice as a die column's heading, such as `d100`, `2d6` or `1d6+1d8`.
    pub fn heading(&self) -> String {
        let top = u32::try_from(self.extremes().1).unwrap_or(0);
        let digits = Dice::of_digits(top);
        let usual = digits.or_else(|| Dice::new(1.0, top.into()).ok());
        if usual.as_ref() == Some(self) {
            format!("d{top}")
        } else {
            self.to_string()
        }
    }

    pub fn added(&self, other: &Dice) -> Result<Dice, DiceFault> {
        let mut sum = Dice::of(self.handfuls.clone(), self.plus + other.plus);
        for handful in &other.handfuls {
            // The best of two dice, twice, is not the best two of four.
            let is_like = |h: &&mut Handful| {
                (h.sides, h.times, h.counting) == (handful.sides, handful.times, handful.counting)
                    && !matches!(h.counting, Counting::Highest(_) | Counting::Lowest(_))
            };
            match sum.handfuls.iter_mut().find(is_like) {
                Some(like) => like.count += handful.count,
                None => sum.handfuls.push(*handful),
            }
        }
        sum.within_limits()
    }

    pub fn multiplied(&self, by: f64) -> Result<Dice, DiceFault> {
        let by = integer(by)?;
        let scale = |x: i64| x.checked_mul(by).ok_or(DiceFault::TooLarge);
        let scaled = |h: &Handful| scale(h.times).map(|times| Handful { times, ..*h });
        let handfuls = self.handfuls.iter().filter(|_| by != 0).map(scaled);
        Dice::of(handfuls.collect::<Result<_, _>>()?, scale(self.plus)?).within_limits()
    }

    fn within_limits(self) -> Result<Dice, DiceFault> {
        let reach = |h: &Handful| i128::from(h.extremes().1) * i128::from(h.times).abs();
        if self.count() > limits::DICE {
            Err(DiceFault::TooMany)
        } else if self.handfuls.iter().map(reach).sum::<i128>() + i128::from(self.plus).abs()
            > LARGEST
        {
            Err(DiceFault::TooLarge)
        } else {
            Ok(self)
        }
    }

    pub fn count(&self) -> u32 {
        self.handfuls.iter().map(|h| h.count).sum()
    }

    /// Returns the lowest and the highest total.
    pub fn extremes(&self) -> (i64, i64) {
        let (mut low, mut high) = (self.plus, self.plus);
        for handful in &self.handfuls {
            let (ones, tops) = handful.extremes();
            let (ones, tops) = (ones * handful.times, tops * handful.times);
            low += ones.min(tops);
            high += ones.max(tops);
        }
        (low, high)
    }

    /// Returns the top face of a d10, a d100 or a d1000, which is printed as noughts.
    pub fn top_shown_as_zero(&self) -> Option<i64> {
        match self.extremes() {
            (1, top @ (10 | 100 | 1000)) => Some(top),
            _ => None,
        }
    }

    /// Returns the die that a book means, if a row such as `00-49` shows that it counts from 0.
    pub fn counted_from_zero(&self, mut rows: impl Iterator<Item = (f64, f64)>) -> Option<Dice> {
        let top = self.top_shown_as_zero()? as f64;
        rows.any(|(low, high)| low == 0.0 && 0.0 < high && high < top)
            .then(|| Dice::of(self.handfuls.clone(), self.plus - 1))
    }

    /// Tells whether these dice have no highest total, or no lowest, for all practical purposes.
    pub fn explodes(&self) -> bool {
        let mut handfuls = self.handfuls.iter();
        handfuls.any(|handful| handful.counting == Counting::Exploding)
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.handfuls.is_empty() {
            return write!(f, "{}", self.plus);
        }
        if self.is_range && self.plus >= -1 {
            let (low, high) = self.extremes();
            return write!(f, "{low}-{high}");
        }
        for (index, handful) in self.handfuls.iter().enumerate() {
            let sign = match handful.times {
                ..0 => "-",
                _ if index > 0 => "+",
                _ => "",
            };
            let Handful { count, sides, .. } = handful;
            match handful.counting {
                Counting::All => write!(f, "{sign}{count}d{sides}"),
                Counting::Highest(kept) => write!(f, "{sign}{count}d{sides}kh{kept}"),
                Counting::Lowest(kept) => write!(f, "{sign}{count}d{sides}kl{kept}"),
                Counting::Exploding => write!(f, "{sign}{count}d{sides}!"),
                Counting::Fudge => write!(f, "{sign}{count}dF"),
            }?;
            if handful.times.abs() != 1 {
                write!(f, "*{}", handful.times.abs())?;
            }
        }
        if self.plus == 0 {
            Ok(())
        } else {
            write!(f, "{:+}", self.plus)
        }
    }
}
