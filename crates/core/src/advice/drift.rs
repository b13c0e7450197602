//! Finds the bytes of a key that drift as time goes on. Split keys that reach into them expire.

use crate::base::bytes::Packed;
use crate::base::units::DAY;
use crate::data::rows::Drawn;
use crate::key::fields::Field;
use crate::key::rewrite::{Part, Parts};
use crate::key::{Expr, Key};

const YEAR: i64 = 365 * DAY;

/// A part drifts when some split key would have this much more or less of the rows below it a year on.
const DRIFTING_SHARE: f64 = 0.1;

/// The key up to its first part that drifts. A hash or a remainder of a time moves, but its values stay
/// spread as they were, so it is steady. `None` when nothing that varies comes before the drift.
pub(super) fn steady_prefix(key: &Key, drawn: &Drawn) -> Option<Key> {
    let later = a_year_later(drawn, &key.fields);
    let Some(first_drifting) = key.parts.iter().position(|part| drifts(key, part, drawn, &later)) else {
        return Some(key.clone());
    };
    let steady = &key.parts[..first_drifting];
    if steady.iter().all(|part| part.constant().is_some()) {
        return None;
    }
    steady.iter().map(|part| Part::of(key, part)).collect::<Parts>().compile(&key.fields)
}

/// The same rows, written a year after the last of them. Their keys are left to be built.
pub(super) fn a_year_later(drawn: &Drawn, fields: &[Field]) -> Drawn {
    let mut batch = drawn.batch.clone();
    for (field, column) in fields.iter().zip(&mut batch.columns) {
        if !field.moves_with_time() {
            continue;
        }
        let readings = field.readings(column);
        let (Some(&first), Some(&last)) = (readings.iter().min(), readings.iter().max()) else { continue };
        let length = last.saturating_sub(first);
        // A sequence has no clock, so as many rows again stand for the year.
        let gap = if field.span().is_some() { YEAR } else { length };
        field.retime(column, &|reading| reading.saturating_add(length).saturating_add(gap));
    }
    Drawn { numbers: drawn.numbers.clone(), batch, keys: Packed::default() }
}

fn drifts(key: &Key, part: &Expr, now: &Drawn, later: &Drawn) -> bool {
    if !key.moves_with_time(part) {
        return false;
    }
    let Some(alone) = Parts::from(vec![Part::of(key, part)]).compile(&key.fields) else { return true };
    // Two draws of n rows from one spread are further apart than 2√(2/n) in under one case in a thousand.
    let sampling_noise = 2.0 * (2.0 / now.batch.len as f64).sqrt();
    let limit = sampling_noise.clamp(DRIFTING_SHARE, 1.0 - DRIFTING_SHARE);
    greatest_gap(&now.keys_under(&alone), &later.keys_under(&alone)) > limit
}

/// The Kolmogorov-Smirnov distance of two equally long lists: how far their shares below any one value differ.
fn greatest_gap(first: &Packed, second: &Packed) -> f64 {
    let (first, second) = (first.sorted(), second.sorted());
    let (mut in_first, mut in_second, mut greatest) = (0, 0, 0);
    while let Some(value) = first.get(in_first).into_iter().chain(second.get(in_second)).min() {
        let count_in = |values: &[&[u8]]| values.iter().take_while(|other| *other == value).count();
        in_first += count_in(&first[in_first..]);
        in_second += count_in(&second[in_second..]);
        greatest = greatest.max(in_first.abs_diff(in_second));
    }
    greatest as f64 / first.len().max(1) as f64
}
