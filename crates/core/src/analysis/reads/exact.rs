//! What a route proves: which conditions it settles, what order its rows come in, and what it assumes.

use super::condition::{Condition, Operand};
use super::recipe::{Assumption, Reading};
use super::route::{Ending, Known, Route};
use super::search::Search;
use super::segments::{DATES, prints_date};
use crate::key::fields::{Type, Value};
use crate::key::shape::order::Stretch;

/// How a route's ranges hold their rows in the order of the field of `newest N`.
struct Sorting {
    field: usize,
    /// The values over which the order holds.
    stretch: Stretch,
    /// Whether the declaration and the query keep the field within them.
    is_proved: bool,
}

impl Search<'_> {
    /// The fields whose conditions some row that the route returns may not meet.
    pub fn residual(&self, route: &Route) -> Vec<usize> {
        let mut settled = self.settled(&route.known, route.ending == Ending::Key, false);
        let at = route.known.len();
        let ends_exactly = match route.ending {
            Ending::Nothing(_) => return Vec::new(),
            Ending::Key | Ending::Prefix => false,
            Ending::StartsWith => self.start_is_exact(at, false),
            Ending::Numbers => self.bounds_are_exact(at),
            Ending::Text => self.text_is_exact(at),
            Ending::Subnet => self.subnet_is_exact(at),
        };
        if ends_exactly && self.unclosed(&route.known, false).is_none() {
            settled.push(self.segments[at].fields[0]);
        }
        if let Some(filter) = &route.filter {
            let whole = !filter.fuzzy && filter.known.len() == self.segments.len();
            settled.extend(self.settled(&filter.known, whole, filter.fuzzy));
        }
        self.query.conditions.iter().map(|condition| condition.field).filter(|field| !settled.contains(field)).collect()
    }

    /// The first segment whose end cannot be told from the bytes matched, so that `123` also finds `1234`.
    /// When the `whole` key is matched, segments of fixed width at its end show where the one before ends.
    pub fn unclosed(&self, known: &[Known], whole: bool) -> Option<usize> {
        let is_closed = |at: usize| match (known[at], known.get(at + 1)) {
            (Known::Start, _) => false,
            _ if self.segments[at].width.is_some() => true,
            (how, _) if how != Known::Not && self.segments[at].prefix_free => true,
            (_, None | Some(Known::Not | Known::Start)) => false,
            (Known::Not, _) => self.delimiter(at).is_some(),
            _ => self.segments[at].is_ended_by(&self.segments[at + 1]),
        };
        let rest_is_fixed = |at: usize| {
            !known[at..].contains(&Known::Start) && self.segments[at + 1..].iter().all(|later| later.width.is_some())
        };
        let open = (0..known.len()).find(|&at| !is_closed(at))?;
        if whole && rest_is_fixed(open) { None } else { Some(open) }
    }

    /// The fields whose conditions every row with these known segments meets.
    fn settled(&self, known: &[Known], whole: bool, fuzzy: bool) -> Vec<usize> {
        let end = self.unclosed(known, whole).unwrap_or(known.len());
        let settles = |(at, how): (usize, &Known)| match how {
            Known::Computed if at < end => self.keeps(at),
            Known::Periods if at < end && self.bounds_are_exact(at) => Some(self.segments[at].fields[0]),
            Known::Start if at <= end && self.start_is_exact(at, fuzzy) => Some(self.segments[at].fields[0]),
            _ => None,
        };
        known.iter().enumerate().filter_map(settles).collect()
    }

    fn condition_on(&self, at: usize) -> Option<&Condition> {
        self.selectivities[*self.segments[at].fields.first()?].condition.filter(|condition| condition.one_of.is_none())
    }

    fn bounds_are_exact(&self, at: usize) -> bool {
        let (Some(order), Some(condition)) = (self.order(at), self.condition_on(at)) else { return false };
        let isolated = || self.selectivities[order.field].limits.is_some_and(|(low, high)| order.isolates(low, high));
        (order.strict && order.apart) || (!condition.has_open_limits() && isolated())
    }

    /// A prefix is exact unless it can run on past a short value, into what follows. A fuzzy filter also
    /// passes a key that ends before the prefix does.
    fn start_is_exact(&self, at: usize, fuzzy: bool) -> bool {
        let segment = &self.segments[at];
        let Some(condition) = self.condition_on(at).filter(|asked| !asked.is_bounded() && asked.subnet.is_none())
        else {
            return false;
        };
        let stays_inside = |prefix: &Value| {
            let Some(bytes) = segment.expr.bytes_of(condition.field, prefix) else { return false };
            bytes.len() <= segment.language.min_len() || self.delimiter(at).is_some_and(|byte| !bytes.contains(&byte))
        };
        if segment.prefix_expr() != Some(&segment.expr) {
            return false;
        }
        let ends_key = at + 1 == self.segments.len();
        (ends_key && !fuzzy) || condition.prefix.as_ref().and_then(Operand::value).is_some_and(stays_inside)
    }

    fn subnet_is_exact(&self, at: usize) -> bool {
        let asks_no_more = self.condition_on(at).is_some_and(|asked| !asked.is_bounded() && asked.prefix.is_none());
        asks_no_more && self.subnet_prefixes(at).is_some_and(|subnet| subnet.is_exact)
    }

    fn text_is_exact(&self, at: usize) -> bool {
        let Some(condition) = self.condition_on(at).filter(|condition| condition.subnet.is_none()) else {
            return false;
        };
        let compares_alike = |text: &str| {
            self.segments[at].width == Some(text.len())
                || self.low_delimiter(at).is_some_and(|delimiter| text.bytes().all(|byte| byte > delimiter))
        };
        at + 1 == self.segments.len() || condition.bounds().all(|bound| bound.text().is_some_and(compares_alike))
    }

    /// How to read the first N rows, if the route's ranges hold their rows in that order.
    pub fn reading(&self, route: &Route) -> Option<Reading> {
        let newest = self.query.first.as_ref()?.newest;
        let descending = self.sorting(route).map(|sorting| sorting.stretch.descending).or(self.text_sorting(route))?;
        let limit = !self.can_tie(route.known.len()) && self.residual(route).is_empty();
        Some(Reading { reversed: newest != descending, limit })
    }

    /// Whether each of the route's ranges holds its rows in the order of the next segment.
    fn keeps_rows_in_order(&self, route: &Route) -> bool {
        // Ranges whose prefixes can run together may merge, and then their rows interleave.
        let may_merge = self.unclosed(&route.known, false).is_some() && self.prefixes(route) > 1.0;
        route.filter.is_none() && !matches!(route.ending, Ending::Nothing(_)) && !may_merge
    }

    /// Whether the ranges descend, if they are in the order of a text such as a ULID.
    fn text_sorting(&self, route: &Route) -> Option<bool> {
        let field = self.query.first.as_ref()?.field;
        let segment = self.segments.get(route.known.len()).filter(|segment| segment.fields == [field])?;
        segment.descends_with_text(&self.planner.key.fields[field]).filter(|_| self.keeps_rows_in_order(route))
    }

    fn sorting(&self, route: &Route) -> Option<Sorting> {
        let field = self.query.first.as_ref()?.field;
        let order = self.order(route.known.len())?;
        if order.field != field || !self.keeps_rows_in_order(route) {
            return None;
        }
        let only_stretch = |(low, high): (i64, i64)| match order.cover(low, high)[..] {
            [(_, whole)] => Some(*whole),
            _ => None,
        };
        let selectivity = &self.selectivities[field];
        match only_stretch(selectivity.limits?) {
            Some(stretch) => Some(Sorting { field, stretch, is_proved: true }),
            None => Some(Sorting { field, stretch: only_stretch(selectivity.expected)?, is_proved: false }),
        }
    }

    /// Whether rows that the query matches can be out of order in a range that an ordered segment sorts.
    pub(crate) fn can_tie(&self, at: usize) -> bool {
        // Only numbers are cut to periods. A text that sorts is there whole.
        let Some(order) = self.order(at) else { return false };
        // Where nothing after the segment varies, its bytes complete the key, and a key has one row.
        let has_one_row_each =
            order.clocks.is_none() && self.segments[at + 1..].iter().all(|later| self.is_fixed(later));
        !order.strict && !has_one_row_each
    }

    pub fn assumptions(&self, route: &Route) -> Vec<Assumption> {
        let mut assumptions = Vec::new();
        let sorting = self.sorting(route);
        let mut bounded = route.known.len();
        if route.ending == Ending::Numbers || sorting.is_some() {
            bounded += 1;
        }
        let filtered = route.filter.as_ref().map_or(0, |filter| filter.known.len());
        for (at, segment) in self.segments[..bounded.max(filtered)].iter().enumerate() {
            for &field in &segment.fields {
                if self.planner.key.fields[field].ty() == Type::Time && prints_date(&segment.expr) {
                    self.assume(field, DATES, &mut assumptions);
                }
            }
            let Some(order) = self.order(at) else { continue };
            let sorts_rows = sorting.is_some() && at + 1 == bounded;
            let is_asked = self.selectivities[order.field].condition.is_some() || sorts_rows;
            let needs_no_order = route.known.get(at) == Some(&Known::Computed) && segment.keeps == self.keeps(at);
            if is_asked && !needs_no_order {
                self.assume(order.field, order.domain(), &mut assumptions);
            }
        }
        if let Some(Sorting { field, stretch, is_proved: false }) = sorting {
            self.assume(field, (stretch.low, stretch.high), &mut assumptions);
        }
        assumptions
    }

    /// Adds that a field is within these values, unless its declaration says as much.
    fn assume(&self, field: usize, (low, high): (i64, i64), assumptions: &mut Vec<Assumption>) {
        if let Some(earlier) = assumptions.iter_mut().find(|earlier| earlier.field == field) {
            earlier.low = earlier.low.max(low);
            earlier.high = earlier.high.min(high);
        } else if self.planner.facts[field].range().is_some_and(|(min, max)| low > min || high < max) {
            assumptions.push(Assumption { field, low, high });
        }
    }
}
