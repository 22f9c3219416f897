//! Runs a step down a column. The compiler copies each loop for each kind of vector instruction.

use crate::language::graph::Section;
use crate::language::quantity::arithmetic::{Comparison, Function, Operator};

/// The widest instructions that the tape may use. Only [`Vectors::available`] makes one, so the
/// processor has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vectors(VectorKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum VectorKind {
    /// Whatever every processor of this family has.
    Basic,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Work that is copied for each kind of vector instruction. `run` must be `#[inline(always)]`.
pub trait Vectorized {
    type Output;
    fn run(self) -> Self::Output;
}

impl Vectors {
    /// Every kind that this processor has, the widest first.
    pub fn available() -> Vec<Vectors> {
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            (
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512dq"),
                VectorKind::Avx512,
            ),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2"), VectorKind::Avx2),
            (true, VectorKind::Basic),
        ];
        kinds
            .into_iter()
            .filter_map(|(present, kind)| present.then_some(Vectors(kind)))
            .collect()
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            VectorKind::Basic => "basic",
            #[cfg(target_arch = "x86_64")]
            VectorKind::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            VectorKind::Avx512 => "AVX-512",
        }
    }

    pub fn run<W: Vectorized>(self, work: W) -> W::Output {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2")]
        fn with_avx2<W: Vectorized>(work: W) -> W::Output {
            work.run()
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx512f,avx512dq")]
        fn with_avx512<W: Vectorized>(work: W) -> W::Output {
            work.run()
        }
        match self.0 {
            VectorKind::Basic => work.run(),
            // SAFETY: `available` has found these instructions on this processor.
            #[cfg(target_arch = "x86_64")]
            VectorKind::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: `available` has found these instructions on this processor.
            #[cfg(target_arch = "x86_64")]
            VectorKind::Avx512 => unsafe { with_avx512(work) },
        }
    }
}

#[inline(always)]
pub fn after(first: f64, then: f64) -> f64 {
    if first.is_finite() { then } else { f64::NAN }
}

#[inline(always)]
pub fn arithmetic(operator: Operator, a: f64, b: f64) -> f64 {
    let result = operator.apply(a, b);
    match operator {
        // These pass a failure on by themselves, where `1 / ∞` or `min(1, ∞)` would lose it.
        Operator::Add | Operator::Subtract | Operator::Multiply => result,
        Operator::Divide => after(b, result),
        _ => after(a, after(b, result)),
    }
}

#[inline(always)]
pub fn apply(function: Function, x: f64) -> f64 {
    after(x, function.apply(x))
}

#[inline(always)]
pub fn compare(comparison: Comparison, a: f64, b: f64) -> f64 {
    after(a, after(b, truth(comparison.holds(a, b))))
}

#[inline(always)]
pub fn choose(condition: f64, yes: f64, no: f64) -> f64 {
    let otherwise = if condition == 0.0 { no } else { f64::NAN };
    if condition == 1.0 { yes } else { otherwise }
}

#[inline(always)]
pub fn either(a: f64, b: f64) -> f64 {
    if (a == 1.0) | (b == 1.0) { 1.0 } else { a + b }
}

#[inline(always)]
pub fn truth(holds: bool) -> f64 {
    if holds { 1.0 } else { 0.0 }
}

#[inline(always)]
pub fn entry(table: &[u64], place: f64) -> f64 {
    // Adding 2^52 leaves a small whole number in the low bits, which is much quicker than a cast.
    const SHIFT: f64 = 4_503_599_627_370_496.0;
    let Some(last) = table.len().checked_sub(1) else {
        return f64::NAN;
    };
    let place = (place + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits());
    f64::from_bits(table[place.min(last as u64) as usize])
}

#[inline(always)]
pub fn rank(table: &[u64], x: f64) -> f64 {
    let above = table.partition_point(|&entry| f64::from_bits(entry) <= x);
    above.saturating_sub(1) as f64
}

#[inline(always)]
pub fn band(section: &Section, x: f64) -> f64 {
    after(
        x,
        section
            .band_holding(x)
            .map_or(f64::NAN, |place| place as f64),
    )
}

/// Runs `$body` with `$name` as a function from a lane to its number. One number fills all lanes.
macro_rules! lanes {
    ($name:ident, $len:expr, $body:expr) => {
        if let [only] = *$name {
            let $name = |_: usize| only;
            $body
        } else {
            let column = &$name[..$len];
            let $name = |lane: usize| column[lane];
            $body
        }
    };
}

#[inline(always)]
#[expect(
    clippy::needless_range_loop,
    reason = "a plain index is what lets the compiler drop its bounds checks"
)]
fn fill(out: &mut [f64], number: impl Fn(usize) -> f64) {
    for lane in 0..out.len() {
        out[lane] = number(lane);
    }
}

#[inline(always)]
pub fn each(out: &mut [f64], a: &[f64], step: impl Fn(f64) -> f64) {
    for (out, &a) in out.iter_mut().zip(a) {
        *out = step(a);
    }
}

#[inline(always)]
pub fn each_pair(out: &mut [f64], a: &[f64], b: &[f64], step: impl Fn(f64, f64) -> f64) {
    let len = out.len();
    lanes!(
        a,
        len,
        lanes!(
            b,
            len,
            fill(
                out,
                #[inline(always)]
                |lane| step(a(lane), b(lane))
            )
        )
    )
}

#[inline(always)]
pub fn choose_each(out: &mut [f64], condition: &[f64], yes: &[f64], no: &[f64]) {
    match *condition {
        [1.0] => each_pair(out, yes, &[0.0], |yes, _| yes),
        [0.0] => each_pair(out, no, &[0.0], |no, _| no),
        [_] => out.fill(f64::NAN),
        _ => {
            let (len, condition) = (out.len(), &condition[..out.len()]);
            lanes!(
                yes,
                len,
                lanes!(
                    no,
                    len,
                    fill(out, |lane| choose(condition[lane], yes(lane), no(lane)))
                )
            )
        }
    }
}

// Each operator has a loop of its own, so that no choice is left inside it.

#[inline(always)]
pub fn arithmetic_each(out: &mut [f64], operator: Operator, a: &[f64], b: &[f64]) {
    macro_rules! by_operator {
        ($($known:ident)*) => {
            match operator {
                $(Operator::$known => each_pair(out, a, b, #[inline(always)] |a, b| arithmetic(Operator::$known, a, b)),)*
            }
        };
    }
    by_operator!(Add Subtract Multiply Divide Power Min Max Mod RoundTo FloorTo CeilTo)
}

#[inline(always)]
pub fn apply_each(out: &mut [f64], function: Function, x: &[f64]) {
    macro_rules! by_function {
        ($($known:ident)*) => {
            match function {
                $(Function::$known => each(out, x, #[inline(always)] |x| apply(Function::$known, x)),)*
                // The rest call the maths library for each lane.
                _ => each(out, x, |x| apply(function, x)),
            }
        };
    }
    by_function!(Negate Abs Round Floor Ceil Whole Sqrt)
}

#[inline(always)]
pub fn compare_each(out: &mut [f64], comparison: Comparison, a: &[f64], b: &[f64]) {
    macro_rules! by_comparison {
        ($($known:ident)*) => {
            match comparison {
                $(Comparison::$known => each_pair(out, a, b, #[inline(always)] |a, b| compare(Comparison::$known, a, b)),)*
            }
        };
    }
    by_comparison!(Equal Unequal Less AtMost Greater AtLeast)
}
