//! How many rows `newest N` reads, where each range holds its rows in that order and so can be left early.

use super::condition::First;
use super::route::{Known, Route};
use super::search::Search;
use super::selectivity::size;
use super::subset::Subset;
use crate::analysis::groups::Groups;
use crate::key::shape::order::{Order, last_where};

/// The rows within a route's ranges, and those of them that meet the conditions.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub all: f64,
    pub matching: f64,
}

impl Search<'_> {
    /// The rows that are read to find the first `count`. `None` if the ranges must be read whole.
    pub(super) fn read_for_first(&self, route: &Route, covered: &Subset, rows: Rows, count: f64) -> Option<f64> {
        let reading = self.ordered_reading(self.query.first.as_ref()?, route)?;
        let ranges = self.ranges_per_prefix(route);
        let share_read = |matching: f64| reading.share_read(count, matching / ranges);
        Some(if rows.matching > 0.0 { self.read_until_enough(route, covered, rows, &share_read) } else { rows.all })
    }

    /// The rows that `newest N` reads, given the share that it reads behind a prefix with so many matching rows.
    fn read_until_enough(&self, route: &Route, covered: &Subset, rows: Rows, share_read: &dyn Fn(f64) -> f64) -> f64 {
        let prefixes =
            if self.prefixes(route) > 1.0 { covered.beginnings(route.known.len()) } else { Groups::even(1.0) };
        let salts = (0..route.known.len()).filter(|&at| route.known[at] != Known::Periods);
        let mut narrowed: Vec<usize> = salts.flat_map(|at| self.segments[at].fields.clone()).collect();
        narrowed.retain(|&field| !covered.meets(field));
        if narrowed.is_empty() {
            let in_prefix = |matching: f64| matching * share_read(matching);
            return rows.all * prefixes.sum(rows.matching, &in_prefix) / rows.matching;
        }
        // The wanted values of a salt's input fall into only some of its buckets. The others are read to their ends.
        let wanted = covered.wanted(&narrowed);
        let unwanted = rows.all * (1.0 - wanted.share() / covered.share()).max(0.0);
        let unwanted_in_each = unwanted / prefixes.among(rows.all).max(1.0);
        let wanted_for_each_match = (rows.all - unwanted) / rows.matching;
        let spared =
            |matching: f64| (matching * wanted_for_each_match + unwanted_in_each) * (1.0 - share_read(matching));
        let all_spared = wanted.beginnings(route.known.len()).sum(rows.matching, &spared);
        (rows.all - all_spared).max(rows.all * share_read(rows.matching))
    }

    /// How `newest N` reads the ranges, if they hold their rows in that order.
    fn ordered_reading(&self, first: &First, route: &Route) -> Option<OrderedReading> {
        self.reading(route)?;
        let at = route.known.len();
        if !self.can_tie(at) {
            return Some(OrderedReading::ByRow);
        }
        let order = self.order(at)?;
        let typical = self.selectivities[first.field].typical;
        Some(OrderedReading::ByPeriod {
            first: period_at_end(order, typical, first.newest) / size(typical),
            each: order.stride as f64 / size(typical),
        })
    }
}

enum OrderedReading {
    ByRow,
    /// Rows of one period are in no order, so periods are read whole. These are their shares of a range.
    ByPeriod {
        first: f64,
        each: f64,
    },
}

impl OrderedReading {
    /// The share that is read of a range with so many matching rows, to find `count` of them.
    fn share_read(&self, count: f64, matching: f64) -> f64 {
        let needed = count / matching;
        let OrderedReading::ByPeriod { first, each } = *self else { return needed.min(1.0) };
        // Where the last of them lies varies by chance. Its mean and a deviation either side stand for that.
        let deviation = needed / count.max(1.0).sqrt();
        let read_to = |place: f64| (first + ((place - first) / each).ceil().max(0.0) * each).min(1.0);
        [needed - deviation, needed, needed + deviation].map(read_to).iter().sum::<f64>() / 3.0
    }
}

/// How many of some values give an ordered segment the bytes of the greatest of them, or else of the least.
fn period_at_end(order: &Order, (low, high): (i64, i64), greatest: bool) -> f64 {
    let pieces = order.cover(low, high);
    let Some((piece, _)) = (if greatest { pieces.last() } else { pieces.first() }) else { return 1.0 };
    let (first_bytes, last_bytes) = (order.bytes(piece.low), order.bytes(piece.high));
    if first_bytes == last_bytes {
        size((piece.low, piece.high))
    } else if greatest {
        size((last_where(piece.low, piece.high, &|value| order.bytes(value) != last_bytes) + 1, piece.high))
    } else {
        size((piece.low, last_where(piece.low, piece.high, &|value| order.bytes(value) == first_bytes)))
    }
}
