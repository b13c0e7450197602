//! A table a period: what all of them come to, beside one table with a TTL.

use serde::{Deserialize, Serialize};

use crate::analysis::reads::{Cost, Query, periods_reached};
use crate::base::draft::Edit;
use crate::base::figure::Figure;
use crate::base::finding::Basis;
use crate::base::time::Period;
use crate::base::words::{Message, number, tables as say};
use crate::design::Design;
use crate::design::calendar::Calendar;
use crate::design::model::Model;
use crate::design::sizing::Sizing;
use crate::key::Key;

/// A query that reaches more tables than this is taken to ask them all.
const MOST_TABLES: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Periods {
    /// In milliseconds.
    pub period: i64,
    /// How many full tables the retention holds. The one that is being written comes on top.
    pub tables: u64,
    pub regions_each: u64,
    /// The regions that take writes: the newest table's, and those of older ones if rows come late.
    pub regions_written: u64,
    pub stored_each: f64,
    pub stored_in_all: f64,
    /// One for each query that can be planned.
    pub scans: Vec<Option<Scans>>,
    /// The regions that one table with a TTL would need. All of them take writes, unless its key follows time.
    pub regions_with_ttl: u64,
}

/// What one run of a query takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scans {
    pub tables: u64,
    pub scans: f64,
}

impl Periods {
    /// `costs` are those of the design's queries on one table.
    pub fn new(model: &Model, costs: &[Option<Cost>]) -> Option<Periods> {
        let (design, sizing) = (&model.design, &model.sizing);
        let calendar = Calendar::of(design)?;
        let period = calendar.period;
        let tables = (sizing.tables - 1e-9).ceil().max(1.0) as u64;
        let regions_each = if model.regions.count() > 1 { model.regions.count() as u64 } else { sizing.regions };
        let late_tables = if design.writes.late > 0.0 { periods_in(design.writes.late_by, period) } else { 0 };
        let scans = |(typed, cost): (&crate::design::Query, &Option<Cost>)| {
            let asked = tables_asked(&typed.condition, model.key.as_ref()?, &calendar)
                .map_or(tables + 1, |asked| asked.min(tables + 1));
            Some(Scans { tables: asked, scans: asked as f64 * cost.as_ref()?.ranges })
        };
        let one_table = Design::read(&design.draft.with(&[Edit::remove("table.period")])).ok()?;
        Some(Periods {
            period: period.millis,
            tables,
            regions_each,
            regions_written: regions_each * (1 + late_tables.min(tables)),
            stored_each: sizing.stored,
            stored_in_all: sizing.stored * sizing.share_after_ttls * tables as f64,
            scans: design.queries.iter().zip(costs).map(scans).collect(),
            regions_with_ttl: Sizing::new(&one_table, sizing.key_length).regions,
        })
    }

    /// How many of the queries do not narrow the tables, and so must ask them all.
    pub(crate) fn queries_asking_all(&self) -> usize {
        self.scans.iter().flatten().filter(|scans| scans.tables > self.tables).count()
    }

    pub(crate) fn regions_in_all(&self) -> u64 {
        self.tables.saturating_mul(self.regions_each)
    }

    pub fn figures(&self) -> Vec<Figure> {
        let figure = |label, count: u64, working| Figure::new(label, number::count(count), Basis::Assumed, working);
        let in_all = say::in_all_working(self.stored_in_all, self.regions_in_all() + self.regions_each);
        vec![
            figure(say::tables(), self.tables, say::tables_working(self.period)),
            figure(say::regions_each(), self.regions_each, say::each_working(self.stored_each)),
            figure(say::regions_in_all(), self.regions_in_all(), in_all),
            figure(say::written_at_once(), self.regions_written, say::written_working()),
        ]
    }

    pub(crate) fn beside_ttl(&self) -> Message {
        say::beside_ttl(self.regions_with_ttl, self.regions_written)
    }
}

fn periods_in(millis: i64, period: Period) -> u64 {
    (millis as u64).div_ceil(period.millis as u64)
}

/// How many tables a query's time reaches into. `None` if it does not say, and so must ask them all.
fn tables_asked(source: &str, key: &Key, calendar: &Calendar) -> Option<u64> {
    let (query, clock) = (Query::parse(source, &key.fields).ok()?, calendar.place_of_clock(&key.fields)?);
    let condition = query.condition(clock)?;
    if let Some(recent) = condition.recent {
        return Some(periods_in(recent, calendar.period) + 1);
    }
    let mut operands = condition.one_of.iter().flatten().chain(condition.bounds());
    if operands.all(|operand| operand.value().is_some()) {
        return periods_reached(calendar, &query, &key.fields, MOST_TABLES).map(|starts| starts.len() as u64);
    }
    // Bounds that are left open are taken to be near each other, as in the query's cost.
    let is_between = condition.low.is_some() && condition.high.is_some();
    condition.one_of.as_ref().map(|list| list.len() as u64).or(is_between.then_some(1))
}
