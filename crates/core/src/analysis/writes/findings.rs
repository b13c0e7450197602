//! The writes in words.

use super::timeline::FEWEST_ROWS;
use super::{Expiry, Hotspot, Path, When, Writes};
use crate::base::figure::Figure;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::words::balance::sentences;
use crate::base::words::{Message, number, writes as say};
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::key::fields::{COUNTER_BITS, FieldKind, Value};
use crate::key::{Expr, ExprKind, Key, Operator};

impl When {
    /// To start a sentence: "From 2025-02-01".
    pub(crate) fn onwards(&self) -> Message {
        match self {
            When::Date(date) => say::from_date(date),
            When::Rows(rows) => say::from_rows(*rows),
        }
    }
}

impl Expiry {
    pub fn finding(&self, key: &Key) -> Finding {
        let message = say::expiry(self.part.of(&key.source), self.when.onwards(), self.skew.ratio);
        Finding::new(Code::SplitsExpire, Severity::Warning, Basis::Measured, message).at(self.part)
    }
}

impl Writes {
    pub fn unknown() -> Message {
        say::unknown_order()
    }

    /// Where the writes go, now or later.
    pub fn summary(&self, model: &Model) -> Message {
        let mut summary = self.course(model);
        if let Some(hotspot) = self.hotspot.filter(|hotspot| hotspot.share < 1.0 && model.regions.count() > 1) {
            summary = sentences(summary, say::times_even(hotspot.share / self.even_share));
        }
        if let Some(heavy) = &self.heavy_value {
            summary = sentences(summary, say::heavy_value(&heavy.field, &heavy.value, heavy.share));
        }
        match &self.ordered_by {
            Some(column) => sentences(summary, say::ordered_by(column)),
            None => summary,
        }
    }

    fn course(&self, model: &Model) -> Message {
        if let (Some(hotspot), Some(when)) = (self.hotspot, &self.hot_from) {
            let (from, takes_all) = (when.onwards(), hotspot.share == 1.0);
            return match hotspot.path {
                Path::Stripe(0) if takes_all => say::later_all_first(from),
                Path::Stripe(region) if takes_all && region + 1 == model.regions.count() => say::later_all_last(from),
                Path::Stripe(_) | Path::Diagonal | Path::Jumping => say::later(from, hotspot.share),
            };
        }
        match (self.hotspot, model.regions.count()) {
            (None, 1) if !model.design.can_split() => say::never_split(),
            (None, 1) => say::calm_unsplit(),
            (None, _) => say::calm(self.hottest_write_share),
            (Some(hotspot), 1) => say::hot_unsplit(hotspot.share),
            (Some(hotspot), _) if self.has_turned_hot() => say::turned_hot(hotspot.share),
            (Some(Hotspot { share, path: Path::Stripe(region), .. }), _) => say::stripe(share, region),
            (Some(Hotspot { share, path: Path::Diagonal, .. }), _) => say::diagonal(share),
            (Some(Hotspot { share, path: Path::Jumping, .. }), _) => say::jumping(share),
        }
    }

    /// Whether the newest moments are hot, though writes were well spread for most of the time before.
    fn has_turned_hot(&self) -> bool {
        let hot_at_the_end = self.moments.iter().rev().take_while(|moment| moment.hot).count();
        let hot = self.moments.iter().filter(|moment| moment.hot).count();
        hot > 0 && hot == hot_at_the_end && hot * 2 < self.moments.len()
    }

    pub fn figures(&self, model: &Model) -> Vec<Figure> {
        let count =
            |label, count: usize, working| Figure::new(label, number::count(count as u64), Basis::Measured, working);
        let working = say::busiest_working(self.moments.len(), self.rows_per_moment);
        let hot = self.moments.iter().filter(|moment| moment.hot).count();
        let all = [
            Some(Figure::new(say::busiest(), number::percent(self.hottest_write_share), Basis::Measured, working)),
            Some(count(say::busy_regions(), self.busy_regions, say::out_of(model.regions.count()))),
            model
                .design
                .cluster
                .servers
                .map(|servers| count(say::busy_servers(), self.busy_servers, say::out_of(servers))),
            (model.regions.count() > 1)
                .then(|| count(say::hot_moments(), hot, say::hot_working(self.moments.len(), self.hot_share))),
        ];
        all.into_iter().flatten().collect()
    }

    pub fn assumptions(model: &Model, sampled: bool) -> Vec<Message> {
        let timeless = model.key.as_ref().is_some_and(|key| moving_part(key).is_none());
        let all = [
            Some(say::moment_is(FEWEST_ROWS)),
            (!timeless).then(say::time_goes_on),
            sampled.then(say::from_sample),
            (timeless && !sampled).then(say::random_order),
            Some(
                model
                    .design
                    .cluster
                    .servers
                    .map_or_else(|| say::no_servers(super::moment::ASSUMED_SERVERS), say::on_servers),
            ),
        ];
        all.into_iter().flatten().collect()
    }

    /// `uneven` is how grave the stored skew is. One that is as grave covers a hotspot that the splits cause.
    pub fn finding(&self, scenario: &Scenario, uneven: Option<Severity>) -> Option<Finding> {
        let (key, what) = (scenario.model.key.as_ref()?, self.summary(&scenario.model));
        let Some(hotspot) = self.hotspot else { return self.idle_servers(scenario, key) };
        let is_mild_already = hotspot.severity == Severity::Warning && self.hot_from.is_none();
        if is_mild_already && let Some(idle) = self.idle_servers(scenario, key) {
            return Some(idle);
        }
        if hotspot.splits_at_fault {
            let finding = Finding::new(Code::HotRegion, hotspot.severity, Basis::Measured, say::wrong_splits(what));
            return uneven.is_none_or(|uneven| hotspot.severity < uneven).then_some(finding);
        }
        let heavy_part = self.part_with_heavy_value(key);
        let part = heavy_part.or(moving_part(key));
        let bits_skipped = part.and_then(|part| snowflake_bits_skipped(key, part));
        let message = match part {
            Some(part) if heavy_part.is_some() => say::heavy_key(what, part.span.of(&key.source)),
            Some(part) if bits_skipped == Some(0) => say::snowflake_salt(what, part.span.of(&key.source)),
            Some(part) if bits_skipped == Some(COUNTER_BITS.into()) => {
                say::worker_salt(what, part.span.of(&key.source))
            }
            Some(part) if self.hot_from.is_some() => say::outgrown(what, part.span.of(&key.source)),
            Some(part) => say::moving_key(what, part.span.of(&key.source)),
            None => say::crowded_key(what),
        };
        let finding = Finding::new(Code::WriteHotspot, hotspot.severity, Basis::Measured, message);
        Some(Finding { span: part.map(|part| part.span), ..finding })
    }

    /// The part that gathers a heavy value's rows, if it comes before any that follows time.
    fn part_with_heavy_value<'k>(&self, key: &'k Key) -> Option<&'k Expr> {
        let heavy = self.heavy_value.as_ref()?;
        let is_steady = |part: &&Expr| !key.moves_with_time(part);
        let has_it = |part: &&Expr| part.fields().iter().any(|&field| key.fields[field].name == heavy.field);
        key.parts.iter().take_while(is_steady).find(has_it)
    }

    /// No region is an error, yet the table has regions for every server and the key writes to few of them.
    fn idle_servers(&self, scenario: &Scenario, key: &Key) -> Option<Finding> {
        let (servers, part) = (scenario.model.design.cluster.servers?, moving_part(key)?);
        let few = self.busy_regions * 2 <= servers.min(self.rows_per_moment / 4);
        let holding = || super::count(&scenario.spread(FEWEST_ROWS).keys, &scenario.model.regions).len();
        (few && holding() >= 2 * self.busy_regions).then(|| {
            let finding = Finding::new(
                Code::IdleServers,
                Severity::Warning,
                Basis::Measured,
                say::idle_servers(self.busy_regions, servers),
            );
            Finding { span: Some(part.span), ..finding }
        })
    }
}

/// The first part of the key that follows time.
fn moving_part(key: &Key) -> Option<&Expr> {
    key.parts.iter().find(|part| key.moves_with_time(part))
}

/// If the part is a remainder of a snowflake id, how many of the id's last bits it shifts away.
fn snowflake_bits_skipped(key: &Key, part: &Expr) -> Option<i64> {
    let is_snowflake = |field: &usize| matches!(key.fields[*field].kind, FieldKind::Snowflake { .. });
    if !part.is_remainder() || part.is_hashed() || !part.fields().iter().all(is_snowflake) {
        return None;
    }
    let shift = part.walk().into_iter().find_map(|expr| match &expr.kind {
        ExprKind::Binary(Operator::ShiftRight | Operator::ShiftUnsigned, _, bits) => bits.constant(),
        _ => None,
    });
    Some(if let Some(Value::Number(bits)) = shift { bits } else { 0 })
}
