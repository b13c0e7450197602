//! Where in the key space each write lands, reduced to a form in which a region's size at any time
//! is a formula. That is what lets a petabyte be simulated split by split.
//!
//! The key space is `lanes` equal stretches, such as salt buckets, that are written side by side.
//! Each lane is `steps` stretches, such as days, that are written one after another, and a step
//! fills evenly. Hashed keys are one lane of one step; a timestamp is one lane of countless steps.
//! Positions run from 0 to `lanes`, and time from 0 to 1.

use serde::{Deserialize, Serialize};

/// So many steps that each is smaller than any region.
const COUNTLESS: f64 = 1e9;

/// The median gap between two random times from 0 to 1: 1 − 1/√2.
const RANDOM_GAP: f64 = 0.293;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fill {
    pub lanes: f64,
    pub steps: f64,
    /// Whether later rows sort first. Positions then count from the table's end.
    pub falling: bool,
}

impl Fill {
    /// New rows land all over the table.
    pub const EVEN: Fill = Fill { lanes: 1.0, steps: 1.0, falling: false };

    /// Reads the pattern from the times, 0 to 1, at which rows were written, taken in key order.
    /// Neighbours in a lane were written close together, and time jumps back where a lane ends.
    pub fn from_times(times: &[f64]) -> Fill {
        let gaps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let mut sizes: Vec<u64> = gaps.iter().map(|gap| gap.abs().to_bits()).collect();
        sizes.sort_unstable();
        let typical = sizes.get(sizes.len() / 2).map_or(1.0, |&bits| f64::from_bits(bits));
        if typical > RANDOM_GAP * 0.7 {
            return Fill::EVEN;
        }
        let (mut drift, mut jumps, mut rises) = (0.0, 0.0, 0.0);
        for &gap in &gaps {
            if gap.abs() > 0.5 {
                jumps += gap.signum();
            } else {
                drift += gap;
            }
            rises += gap.signum();
        }
        let in_order = f64::abs(rises) > gaps.len() as f64 / 3.0;
        let steps = if in_order { COUNTLESS } else { (RANDOM_GAP / typical).round().min(COUNTLESS) };
        Fill { lanes: f64::abs(jumps) + 1.0, steps, falling: drift < 0.0 }
    }

    pub(crate) fn is_even(&self) -> bool {
        self.steps <= 1.0
    }

    /// The share of all writes that land before `position` by `time`.
    pub(super) fn written(&self, position: f64, time: f64) -> f64 {
        if time <= 0.0 {
            return 0.0;
        }
        let lane = position.floor();
        let (within, done) = (position - lane, self.step_start(time));
        let current = ((within - done) * self.steps).clamp(0.0, 1.0) * (time - done);
        (lane * time + within.min(done) + current) / self.lanes
    }

    /// The start and end of the step that holds a time, or a position within its lane. Between such
    /// corners [`Fill::written`] is a straight line.
    pub(super) fn corners(&self, at: f64) -> [f64; 2] {
        let start = self.step_start(at);
        [start, start + 1.0 / self.steps]
    }

    fn step_start(&self, at: f64) -> f64 {
        (at * self.steps).floor() / self.steps
    }
}

/// Where a function that is straight between `corners` first reaches `target`, from `from` to 1.
pub(super) fn first_reach(from: f64, corners: &[f64], target: f64, value: impl Fn(f64) -> f64) -> Option<f64> {
    let (mut at, mut reached) = (from, value(from));
    if reached >= target {
        return Some(from);
    }
    while at < 1.0 {
        let next = corners.iter().fold(1.0, |next, &corner| if corner > at && corner < next { corner } else { next });
        let there = value(next);
        if there >= target {
            return Some(at + (next - at) * (target - reached) / (there - reached));
        }
        (at, reached) = (next, there);
    }
    None
}
