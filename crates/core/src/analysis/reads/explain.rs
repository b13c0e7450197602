//! Puts a search into words: why each method is or is not open, and what to know about the one chosen.

use serde::{Deserialize, Serialize};

use super::dates::day_text;
use super::estimate::Cost;
use super::recipe::{Assumption, HeavyValues, MAX_RANGES, Method};
use super::route::{Ending, Known, Route};
use super::search::{Obstacle, Routes, Search};
use super::selectivity::OPEN_SHARE;
use crate::base::time::{Date, MILLIS_PER_DAY};
use crate::base::words::{Arg, Message, plan as say};
use crate::key::fields::Type;

/// Nobody hoped to enumerate this many prefixes, so the number is not worth printing.
const COUNTLESS: f64 = 1e10;

/// A method that a plan was compared with, or its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    pub method: Method,
    /// Absent when the key does not allow the method.
    pub cost: Option<Cost>,
    /// What it would do, or why it cannot be used.
    pub reason: Message,
}

impl Method {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Method::None => "none",
            Method::Get => "get",
            Method::MultiGet => "multi_get",
            Method::Prefix => "prefix",
            Method::Range => "range",
            Method::MultiRange => "multi_range",
            Method::Fuzzy => "fuzzy",
            Method::Regex => "regex",
            Method::Full => "full",
        }
    }

    pub fn label(self) -> Message {
        match self {
            Method::None => say::none(),
            Method::Get => say::get(),
            Method::MultiGet => say::multi_get(),
            Method::Prefix => say::prefix(),
            Method::Range => say::range(),
            Method::MultiRange => say::multi_range(),
            Method::Fuzzy => say::fuzzy(),
            Method::Regex => say::regex(),
            Method::Full => say::full(),
        }
    }
}

impl Search<'_> {
    fn has_swapped_bounds(&self, field: usize) -> bool {
        let bounds =
            self.query.condition(field).and_then(|condition| condition.low.as_ref().zip(condition.high.as_ref()));
        bounds
            .and_then(|(low, high)| low.operand.value().zip(high.operand.value()))
            .is_some_and(|(low, high)| low > high)
    }

    fn part(&self, at: usize) -> &str {
        self.segments[at].expr.span.of(&self.planner.key.source)
    }

    pub fn names(&self, fields: &[usize]) -> Arg {
        fields.iter().map(|&field| &self.planner.key.fields[field].name).collect()
    }

    /// Every method from the cheapest kind on. Those after the chosen one are left out unless they are open.
    pub(crate) fn alternatives(&self, routes: &Routes, chosen: Method) -> Vec<Alternative> {
        use Method::{Full, Fuzzy, Get, MultiGet, MultiRange, Prefix, Range, Regex};
        let mut alternatives = Vec::new();
        for method in [Method::None, Get, MultiGet, Prefix, Range, MultiRange, Fuzzy, Regex, Full] {
            if let Some(route) = routes.by(method) {
                let cost = self.cost(route);
                alternatives.push(Alternative { method, cost: Some(cost), reason: self.describe(route, &cost) });
            } else if method < chosen && !matches!(method, Method::None | MultiGet) {
                alternatives.push(Alternative { method, cost: None, reason: self.why_not(method, routes) });
            }
        }
        alternatives
    }

    /// Why the query's `=` conditions do not give a segment.
    fn why_open(&self, at: usize) -> Message {
        let segment = &self.segments[at];
        let mut open = segment.fields.clone();
        open.retain(|&field| !self.selectivities[field].is_single());
        if !segment.repeatable {
            say::unrepeatable(self.part(at))
        } else if segment.is_field() {
            say::not_fixed(self.names(&open))
        } else {
            say::needs(self.part(at), self.names(&open))
        }
    }

    pub(crate) fn why_not(&self, method: Method, routes: &Routes) -> Message {
        let first_open = self.segments.iter().position(|segment| !self.is_fixed(segment)).unwrap_or(0);
        match method {
            Method::None | Method::Get | Method::MultiGet => say::no_get(self.why_open(first_open)),
            Method::Prefix if routes.by(Method::Range).is_some() => say::range_is_tighter(self.part(first_open)),
            Method::Prefix => say::no_prefix(self.why_open(first_open)),
            Method::Range => self.why_no_range(first_open),
            Method::MultiRange => self.why_not_enumerated(routes.obstacle),
            Method::Fuzzy if routes.by(Method::Regex).is_some() => self.why_no_offsets(),
            Method::Fuzzy | Method::Regex | Method::Full => say::no_bytes(),
        }
    }

    fn why_no_range(&self, at: usize) -> Message {
        match self.segments[at].fields.iter().find(|&&field| self.selectivities[field].is_bounded()) {
            Some(_) if self.order(at).is_some() => say::broken_order(self.part(at)),
            Some(&field) => say::no_order(self.part(at), self.names(&[field])),
            None => say::no_bounds(self.part(at)),
        }
    }

    fn why_not_enumerated(&self, obstacle: Option<Obstacle>) -> Message {
        let Some(Obstacle { at, prefixes }) = obstacle else { return say::nothing_to_enumerate() };
        match prefixes {
            Some(COUNTLESS..) => say::countless(self.part(at)),
            Some(count) => say::too_many(self.part(at), count, MAX_RANGES),
            None => say::unlisted(self.part(at)),
        }
    }

    fn why_no_offsets(&self) -> Message {
        for (at, segment) in self.segments.iter().enumerate() {
            let is_listed = segment.fields.iter().all(|&field| self.selectivities[field].is_listed());
            if segment.width.is_none() && !(segment.repeatable && is_listed) {
                return say::no_offsets(self.part(at));
            }
        }
        say::no_bytes()
    }

    /// What a route does, in a sentence.
    pub fn describe(&self, route: &Route, cost: &Cost) -> Message {
        let at = route.known.len();
        let varied = |&at: &usize| match route.known[at] {
            Known::Computed => self.segments[at].fields.iter().any(|&field| self.selectivities[field].passing > 1.0),
            Known::Buckets | Known::Periods | Known::Start | Known::Not => true,
        };
        let enumerated: Vec<&str> = (0..at).filter(varied).map(|at| self.part(at)).collect();
        let parts = || enumerated.iter().copied().collect::<Arg>();
        match (cost.method, route.ending) {
            (_, Ending::Nothing(field)) if self.has_swapped_bounds(field) => say::swapped(self.names(&[field])),
            (_, Ending::Nothing(field)) => say::does_nothing(self.names(&[field])),
            (Method::Get, _) => say::does_get(),
            (Method::MultiGet, _) => say::does_gets(parts()),
            (Method::Prefix, Ending::StartsWith) => say::does_like(self.part(at)),
            (Method::Prefix, _) if self.reading(route).is_some() => say::does_ordered(self.part(at)),
            (Method::Prefix, _) => say::does_prefix(self.part(at)),
            (Method::Range, _) => say::does_range(self.part(at)),
            (Method::MultiRange, _) if enumerated.is_empty() => say::broken_order(self.part(at)),
            (Method::MultiRange, _) => say::does_ranges(parts()),
            (Method::Fuzzy, _) => {
                let within = self.cost(&Route { filter: None, ..route.clone() });
                if cost.score() < within.score() {
                    say::does_fuzzy()
                } else {
                    say::cannot_skip(within.rows_read / cost.seeks)
                }
            }
            (Method::Regex, _) => say::does_regex(),
            (Method::None | Method::Full, _) => say::does_full(),
        }
    }

    /// What the reader must do after the scan, and what the plan takes for granted.
    pub fn notes(&self, route: &Route, routes: &Routes) -> Vec<Message> {
        let mut notes = Vec::new();
        for field in self.residual(route) {
            notes.push(say::filter(self.names(&[field]), self.why_inexact(route, field)));
        }
        if let Some(Obstacle { at, prefixes: Some(count @ ..COUNTLESS) }) = routes.obstacle
            && at == route.known.len()
            && self.cost(route).is_poor()
        {
            notes.push(say::too_many(self.part(at), count, MAX_RANGES));
        }
        for at in (0..route.known.len()).filter(|&at| route.known[at] == Known::Buckets) {
            let Some(HeavyValues { field, values }) = self.heavy_salt(route, at) else { continue };
            let values: Arg = values.iter().map(|value| self.planner.key.fields[field].text_of(value)).collect();
            notes.push(say::heavy_buckets(self.names(&[field]), values, self.buckets(at).count()));
        }
        notes.extend(self.reading_notes(route));
        notes.extend(self.assumptions(route).into_iter().map(|assumption| self.assumed(assumption)));
        let stands_for_field = |&at: &usize| self.keeps(at).is_some() && self.segments[at].expr.has_digest();
        if let Some(digest) = (0..route.known.len()).find(stands_for_field) {
            notes.push(say::assumes_digest(self.part(digest)));
        }
        if self.query.conditions.iter().any(|condition| condition.has_open_limits() && condition.recent.is_none()) {
            notes.push(say::open_share(OPEN_SHARE));
        }
        let is_asked_outside_span = |&field: &usize| {
            self.planner.expected_ranges[field].is_some_and(|expected| expected != self.selectivities[field].expected)
        };
        if let Some(field) = (0..self.selectivities.len()).find(is_asked_outside_span) {
            notes.push(say::outside_span(self.names(&[field])));
        }
        notes
    }

    fn assumed(&self, Assumption { field, low, high }: Assumption) -> Message {
        let write = |end: i64| {
            if self.planner.key.fields[field].ty() == Type::Time {
                day_text(Date::from_days(end.div_euclid(MILLIS_PER_DAY)))
            } else {
                end.to_string()
            }
        };
        let name = self.names(&[field]);
        if high == i64::MAX { say::assumes_from(name, write(low)) } else { say::assumes(name, write(low), write(high)) }
    }

    fn why_inexact(&self, route: &Route, field: usize) -> Message {
        let filter = route.filter.as_ref().map_or(&[][..], |filter| &filter.known);
        let bounded = (route.ending != Ending::Prefix).then_some(route.known.len());
        let is_used = |at: usize| {
            route.known.get(at).is_some_and(|known| *known != Known::Buckets)
                || bounded == Some(at)
                || filter.get(at).is_some_and(|known| *known != Known::Not)
        };
        let holding = || (0..self.segments.len()).filter(|&at| self.segments[at].fields.contains(&field));
        let Some(at) = holding().rfind(|&at| is_used(at)) else {
            return holding().next_back().map_or_else(say::not_in_key, |at| say::past_bounds(self.part(at)));
        };
        let known = if at < filter.len() { filter } else { &route.known };
        let is_computed = known.get(at) == Some(&Known::Computed);
        match (self.unclosed(known, false).filter(|&open| open <= at && known[open] != Known::Start), self.order(at)) {
            (_, Some(order)) if order.clocks.is_some() && order.stride == 1 => say::clocks_go_back(self.part(at)),
            (_, Some(order)) if !order.strict => say::coarse(self.part(at)),
            _ if is_computed && self.keeps(at).is_none() => say::shared_bytes(self.part(at)),
            (Some(open), _) => say::unclosed(self.part(open)),
            (_, Some(_)) if self.planner.key.fields[field].ty() == Type::Time => say::old_times(self.part(at)),
            (_, Some(_)) => say::interleaved(self.part(at)),
            _ => say::runs_on(self.part(at)),
        }
    }

    fn reading_notes(&self, route: &Route) -> Vec<Message> {
        let Some(first) = &self.query.first else { return Vec::new() };
        if let Ending::Nothing(_) = route.ending {
            return Vec::new();
        }
        let name = self.names(&[first.field]);
        let at = route.known.len();
        let Some(reading) = self.reading(route) else { return vec![say::sort_all(name)] };
        let order = self.order(at);
        let mut notes = Vec::new();
        if reading.reversed {
            notes.push(say::reversed());
        }
        if !reading.limit {
            notes.push(say::close_early());
        }
        if self.can_tie(at) && order.is_some_and(|order| order.stride > 1) {
            notes.push(say::ties(self.part(at)));
        }
        if order.is_some_and(|order| order.clocks.is_some()) {
            notes.push(say::repeated_hour());
        }
        if self.prefixes(route) > 1.0 {
            notes.push(say::merge(name));
        }
        notes
    }
}
