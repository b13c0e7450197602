//! Tells skew from sampling noise.

use libm::log;
use serde::{Deserialize, Serialize};

/// The fullest region may hold this many times the mean before the table counts as uneven.
pub(crate) const EVEN_RATIO: f64 = 1.2;
/// A fair spread is called uneven at most once in e^7, or about a thousand, times.
const SURPRISE: f64 = 7.0;

/// How evenly some counts are spread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skew {
    /// The index of the greatest count.
    pub fullest: usize,
    /// Its fraction of the total.
    pub share: f64,
    /// Its ratio to the mean.
    pub ratio: f64,
    /// Whether the true ratio is past [`EVEN_RATIO`], beyond what chance explains.
    pub uneven: bool,
}

impl Skew {
    pub fn of(counts: &[u64]) -> Skew {
        let most = counts.iter().copied().max().unwrap_or(0);
        if most == 0 {
            return Skew::default();
        }
        let (total, bins) = (counts.iter().sum::<u64>() as f64, counts.len() as f64);
        let share = most as f64 / total;
        let fullest = counts.iter().position(|&count| count == most).unwrap_or(0);
        Skew { fullest, share, ratio: share * bins, uneven: is_uneven(most as f64, total, bins) }
    }
}

/// Whether `most` of `total` rows in one of `bins` is both too many for chance and too many to ignore.
pub(super) fn is_uneven(most: f64, total: f64, bins: f64) -> bool {
    let (share, fair) = (most / total, 1.0 / bins);
    if share <= fair {
        return false;
    }
    // Any of the bins could be the lucky one.
    let surprising = surprise(share, fair, total) > log(bins) + SURPRISE;
    // The greatest of many noisy counts lies about √(2 ln bins) standard deviations above its true mean.
    let luck = (2.0 * log(bins) * most * (1.0 - share)).sqrt();
    surprising && (most - luck >= EVEN_RATIO * total * fair || share >= 3.0 * fair)
}

/// Minus the logarithm of Chernoff's bound on the chance that a bin whose fair share is `fair` gets `share` of the rows.
pub(crate) fn surprise(share: f64, fair: f64, rows: f64) -> f64 {
    let rest = if share < 1.0 { (1.0 - share) * log((1.0 - share) / (1.0 - fair)) } else { 0.0 };
    rows * (share * log(share / fair) + rest)
}
