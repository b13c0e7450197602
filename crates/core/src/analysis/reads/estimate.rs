//! What a route costs, from the fields' declarations alone. Fields are independent unless one belongs to another.

use serde::{Deserialize, Serialize};

use super::early_stop::Rows;
use super::recipe::Method;
use super::route::{Ending, Known, Route};
use super::search::Search;
use super::subset::Subset;
use crate::base::bytes::KeyRange;
use crate::key::fields::Class;
use crate::key::shape::order::Order;

/// When plans are compared, a seek weighs as much as reading this many rows. It ranks, and is no timing.
const ROWS_PER_SEEK: f64 = 10.0;

/// A plan is poor when its score is over this many times the rows returned, plus this many: a thousand seeks.
const WASTE_FACTOR: f64 = 10.0;
const WASTE_ALLOWED: f64 = 10_500.0;

/// A small table would be read whole sooner than sought in, but it is designed in order to grow.
const FEWEST_ROWS: f64 = 1e6;

/// The N of `newest ?`.
pub(super) const OPEN_COUNT: i64 = 10;

/// Expected figures for one run of a query.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub method: Method,
    /// Ranges, or gets.
    pub ranges: f64,
    pub regions: f64,
    /// One to start each range in each region, and those that a fuzzy filter asks for.
    pub seeks: f64,
    pub rows_read: f64,
    pub rows_returned: f64,
}

impl Cost {
    pub(super) const NOTHING: Cost =
        Cost { method: Method::None, ranges: 0.0, regions: 0.0, seeks: 0.0, rows_read: 0.0, rows_returned: 0.0 };

    /// Whether the key fails the query: it reads the whole table and returns under half of it, or does far more
    /// work than the rows returned call for.
    pub fn is_poor(&self) -> bool {
        let is_full = self.is_full_scan() && self.rows_read > 2.0 * self.rows_returned;
        is_full || self.score() > WASTE_FACTOR * self.rows_returned + WASTE_ALLOWED
    }

    /// Whether it reads the whole table, with or without a filter.
    pub fn is_full_scan(&self) -> bool {
        matches!(self.method, Method::Regex | Method::Full)
    }

    /// The cost on a thin index, after which so many rows are fetched from the main table.
    pub(crate) fn with_gets(self, gets: f64) -> Cost {
        Cost { seeks: self.seeks + gets.ceil(), rows_read: self.rows_read + gets, ..self }
    }

    /// One number to compare plans by, in rows read. Less is better.
    pub fn score(&self) -> f64 {
        self.rows_read + ROWS_PER_SEEK * self.seeks
    }
}

/// The table that a route is costed in.
#[derive(Clone, Copy)]
pub(super) struct Table {
    /// How many rows are written to it.
    written: f64,
    /// Whether rows that get the same key count as one.
    overwrites: bool,
}

impl Search<'_> {
    /// The route's cost in the planner's table.
    pub fn cost(&self, route: &Route) -> Cost {
        // A sample's few hours say too little of how many different keys the whole table has.
        let table = Table {
            written: self.planner.rows,
            overwrites: !self.planner.has_sample() && !self.planner.has_entities(),
        };
        let mut cost = self.cost_in(route, table);
        self.average_over_skew(&mut cost, route, table);
        if route.ending == Ending::Key {
            cost.rows_read = cost.rows_read.min(cost.ranges);
            cost.rows_returned = cost.rows_returned.min(cost.ranges);
        }
        cost
    }

    /// The cost that routes are chosen by. Overwritten rows are left in, or a key of few values would be read whole.
    pub(crate) fn cost_to_compare(&self, route: &Route) -> Cost {
        self.cost_in(route, Table { written: self.planner.rows.max(FEWEST_ROWS), overwrites: false })
    }

    /// For `field = ?` or a list of `?`s on a skewed field, makes the rows read and returned a mean over its common and its rare values.
    /// One typical value would not do, since `newest N` and overwriting cap only the common ones.
    fn average_over_skew(&self, cost: &mut Cost, route: &Route, table: Table) {
        if self.query.first.is_none() && self.has_unique_keys() {
            return;
        }
        let open = (0..self.selectivities.len()).filter(|&field| self.selectivities[field].is_any_values());
        let skewed = open.filter_map(|field| Some((field, self.planner.skewed_odds(field)?.classes())));
        let Some((field, classes)) = skewed.max_by_key(|(_, classes)| classes.len()) else { return };
        let (mut search, asked) = (self.clone(), self.selectivities[field].passing);
        cost.rows_read = 0.0;
        cost.rows_returned = 0.0;
        // `newest N` is met by all of a list's values together. Otherwise each adds its own rows, so they can be alike.
        let lists = match self.query.first {
            Some(_) => Class::of_lists(&classes, asked),
            None => classes.iter().map(|class| Class { value_share: asked * class.value_share, ..*class }).collect(),
        };
        for class in lists {
            search.selectivities[field].share = (class.value_share + asked / table.written).min(1.0);
            let of_class = search.cost_in(route, table);
            cost.rows_read += class.share * of_class.rows_read;
            cost.rows_returned += class.share * of_class.rows_returned;
        }
    }

    /// Whether the key keeps a field that has another value in every row.
    fn has_unique_keys(&self) -> bool {
        let mut kept = (0..self.segments.len()).filter_map(|at| self.keeps(at));
        kept.any(|field| self.planner.key.fields[field].is_unique())
    }

    fn cost_in(&self, route: &Route, table: Table) -> Cost {
        if let Ending::Nothing(_) = route.ending {
            return Cost::NOTHING;
        }
        let ranges = self.prefixes(route) * self.ranges_per_prefix(route);
        let covered = self.covered(route);
        let regions = self.regions_touched(ranges, covered.share());
        let mut seeks = ranges.max(regions);
        let mut rows_read = self.rows_stored(&covered, table);
        let mut rows_returned = self.rows_matching(&covered, table).min(rows_read);
        if let Some(filter) = route.filter.as_ref().filter(|filter| filter.fuzzy) {
            let skipping = self.skipping(route, filter, covered.clone(), table);
            seeks += skipping.seeks;
            rows_read = rows_read.min(skipping.seeks + skipping.rows_passing.max(rows_returned));
        }
        if let Some(first) = &self.query.first {
            let count = first.count.number().unwrap_or(OPEN_COUNT) as f64;
            if let Some(read) =
                self.read_for_first(route, &covered, Rows { all: rows_read, matching: rows_returned }, count)
            {
                rows_read = read;
                seeks = seeks.min(ranges.max(1.0));
            }
            rows_returned = rows_returned.min(count);
        }
        Cost {
            method: self.method(route, ranges),
            ranges: ranges.round(),
            regions: regions.min(seeks).round(),
            seeks: seeks.round(),
            rows_read,
            rows_returned,
        }
    }

    fn method(&self, route: &Route, ranges: f64) -> Method {
        if let Some(filter) = &route.filter {
            return if filter.fuzzy { Method::Fuzzy } else { Method::Regex };
        }
        let only_literals = self.segments[..route.known.len()].iter().all(|segment| segment.literal.is_some());
        match route.ending {
            Ending::Nothing(_) => Method::None,
            Ending::Key if ranges > 1.0 => Method::MultiGet,
            Ending::Key => Method::Get,
            _ if ranges > 1.0 => Method::MultiRange,
            Ending::Numbers | Ending::Text | Ending::Subnet => Method::Range,
            Ending::Prefix if only_literals && self.reading(route).is_none() => Method::Full,
            Ending::Prefix | Ending::StartsWith => Method::Prefix,
        }
    }

    /// Each range starts in some region, and together they run on through their share of the rest.
    fn regions_touched(&self, ranges: f64, share: f64) -> f64 {
        let all = self.planner.regions;
        let started_in = all * (1.0 - (1.0 - 1.0 / all).powf(ranges));
        (started_in + share * (all - 1.0)).round().clamp(1.0, all)
    }

    /// How many different prefixes the route's steps make.
    pub fn prefixes(&self, route: &Route) -> f64 {
        let mut enumerated = self.passing(&route.looped);
        let mut possible = 1.0;
        for (at, &known) in route.known.iter().enumerate() {
            let count = match known {
                Known::Buckets => self.buckets(at).count(),
                Known::Periods => (self.periods(at).unwrap_or(1.0) - 1.0).max(1.0),
                Known::Computed | Known::Start | Known::Not => self.segments[at].language.count(),
            };
            enumerated *= match known {
                Known::Computed => 1.0,
                Known::Buckets => self.buckets_read(route, at),
                Known::Periods | Known::Start | Known::Not => count,
            };
            possible *= count;
        }
        enumerated.min(possible).max(1.0)
    }

    /// How many combinations of these fields' values the query wants.
    pub fn passing(&self, fields: &[usize]) -> f64 {
        fields.iter().map(|&field| self.selectivities[field].passing).product()
    }

    pub(super) fn ranges_per_prefix(&self, route: &Route) -> f64 {
        match self.order(route.known.len()) {
            Some(order) if route.ending == Ending::Numbers => self.typical_ranges(order).len().max(1) as f64,
            _ if route.ending == Ending::Subnet => {
                self.subnet_prefixes(route.known.len()).map_or(1, |subnet| subnet.ranges()) as f64
            }
            _ => 1.0,
        }
    }

    /// The bounds of an ordered segment, with typical values for the query's `?`s.
    pub(crate) fn typical_ranges(&self, order: &Order) -> Vec<KeyRange> {
        let (low, high) = self.selectivities[order.field].scanned();
        let pieces = order.cover(low, high).into_iter();
        KeyRange::merge(pieces.filter_map(|(piece, whole)| order.bounds(piece, whole)).collect())
    }

    /// The rows that lie within the route's ranges.
    fn covered(&self, route: &Route) -> Subset<'_> {
        let mut covered = Subset::whole_table(self);
        for (at, known) in route.known.iter().enumerate() {
            match (known, self.order(at)) {
                (Known::Computed, _) => covered.match_bytes(at),
                (Known::Buckets, _) => covered.match_buckets(at),
                (Known::Periods, Some(order)) => covered.match_bounds(order),
                _ => {}
            }
        }
        let next = route.known.len();
        match (route.ending, self.order(next)) {
            (Ending::Numbers, Some(order)) => covered.match_bounds(order),
            (Ending::StartsWith | Ending::Text | Ending::Subnet, _) => covered.meet(self.segments[next].fields[0]),
            _ => {}
        }
        covered
    }

    pub(super) fn rows_stored(&self, subset: &Subset, table: Table) -> f64 {
        let written = table.written * subset.share();
        if table.overwrites && !self.has_unique_keys() {
            // The first row of all overwrites none.
            subset.beginnings(self.segments.len()).among(written).max(written.min(1.0))
        } else {
            written
        }
    }

    /// How many stored rows meet every condition.
    fn rows_matching(&self, covered: &Subset, table: Table) -> f64 {
        let mut subset = covered.clone();
        for field in self.query.conditions.iter().map(|condition| condition.field) {
            let selectivity = &self.selectivities[field];
            let is_in_key = (0..self.segments.len()).any(|at| self.keeps(at) == Some(field));
            let is_written_last = self.planner.key.fields[field].moves_with_time()
                && !selectivity.is_listed()
                && selectivity.typical.1 == selectivity.expected.1;
            // Then only a row that meets the condition can overwrite one that does.
            if is_in_key || is_written_last {
                subset.meet(field);
            }
        }
        let matching =
            self.joint_share(&self.selectivities.iter().map(|selectivity| selectivity.share).collect::<Vec<_>>());
        self.rows_stored(&subset, table) * matching / subset.share()
    }
}
