//! Repeats a column's lanes, to give it the shape of a step that depends on more axes.

use super::schedule::LINE;

/// The wide lanes come in runs of one length, each of which is filled in a few vector moves.
#[derive(Debug)]
pub struct Spread {
    /// The narrow lane that each run starts from.
    pub starts: Box<[u16]>,
    pub run: Run,
}

#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub len: usize,
    /// Whether a run repeats one narrow lane. Otherwise it copies as many as it has.
    pub repeats: bool,
}

impl Run {
    /// The cost of one lane, where a multiplication costs 1.
    pub fn weight(self) -> f64 {
        (self.len.next_multiple_of(LINE) + LINE) as f64 / self.len as f64
    }
}

impl Spread {
    #[inline(always)]
    pub fn apply(&self, out: &mut [f64], narrow: &[f64]) {
        let len = self.run.len;
        for (index, &start) in self.starts.iter().enumerate() {
            let (out, narrow) = (&mut out[index * len..], &narrow[usize::from(start)..]);
            // A run may spill into the next, which then writes over it. The last few have no room to.
            let spilt = len.next_multiple_of(LINE);
            match (out.get_mut(..spilt), narrow.get(..spilt)) {
                (Some(out), _) if self.run.repeats && spilt == LINE => out[..LINE].fill(narrow[0]),
                _ if self.run.repeats => out[..len].fill(narrow[0]),
                (Some(out), Some(narrow)) if spilt == LINE => {
                    out[..LINE].copy_from_slice(&narrow[..LINE])
                }
                _ => out[..len].copy_from_slice(&narrow[..len]),
            }
        }
    }
}
