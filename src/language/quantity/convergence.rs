//! Decides when a number on a loop has stopped changing.

/// A change this small is in the last bits, well past the twelve digits that are shown.
const STILL: f64 = 4e-16;
/// A change this small that has stopped shrinking is rounding, and would go on for ever.
const JITTER: f64 = 1e-12;
/// A value this far below its own peak is on its way to 0.
const VANISHED: f64 = 1e-18;

/// What one looped number has done so far.
#[derive(Clone, Copy)]
pub struct Convergence {
    last_change: f64,
    peak: f64,
}

impl Convergence {
    pub const START: Convergence = Convergence {
        last_change: f64::INFINITY,
        peak: 0.0,
    };

    /// Takes what a pass made of a guess. Gives the next guess, and whether the number is still.
    #[inline]
    pub fn advance(&mut self, guess: f64, next: f64) -> (f64, bool) {
        let change = (next - guess).abs();
        let jitters = change <= JITTER * next.abs()
            && change >= std::mem::replace(&mut self.last_change, change);
        self.peak = self.peak.max(next.abs());
        let has_vanished = next.abs() < VANISHED * self.peak && next.abs() < guess.abs();
        let is_still = change <= STILL * next.abs() || jitters;
        (if has_vanished { 0.0 } else { next }, is_still)
    }

    /// Whether any pass has given more than 0, so that an overflow can be put down to the loop.
    pub fn has_grown(&self) -> bool {
        self.peak > 0.0
    }
}
