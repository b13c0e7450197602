//! The plans of a design's queries, with all that a front end shows of them.

use serde::{Deserialize, Serialize};

use super::condition::Query;
use super::dated::{a_period_reached, periods_reached};
use super::dates::BareDates;
use super::estimate::Cost;
use super::explain::Alternative;
use super::planner::{Planner, value_counts};
use super::recipe::{Method, Reading, Recipe};
use super::remedy::Remedy;
use super::route::Route;
use super::scan::Scan;
use super::search::Search;
use super::segments::Segment;
use crate::base::bytes::KeyRange;
use crate::base::error::Error;
use crate::base::figure::Figure;
use crate::base::finding::Basis;
use crate::base::regions::Regions;
use crate::base::words::{Message, number, plan as say};
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::design::calendar::Calendar;
use crate::key::Key;
use crate::key::fields::{Batch, Value};

/// Past this many ranges a program should compute them, and a Java method could not hold them.
pub(crate) const MAX_WRITTEN_RANGES: usize = 1_000;
/// Rows to take stand-ins and a sample's statistics from.
const DRAWN_ROWS: usize = 4_096;

/// A design's key and some of its rows, ready for planning.
pub struct ScenarioPlanner<'a> {
    pub(super) scenario: &'a Scenario,
    /// The model's key, less the declarations that the sample breaks.
    pub(super) key: Key,
    pub(super) drawn: Drawn,
    /// How many values each field seems to have. Empty without a sample.
    value_counts: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub cost: Cost,
    /// What the method does here.
    pub summary: Message,
    /// The query with the values that stand in for its `?`s, if it has any.
    pub example: Option<String>,
    /// The query as it is written to take in all of the days that it names, if it does not.
    pub whole_days: Option<String>,
    pub scan: Scan,
    pub tables: Tables,
    /// For each region, whether a range reaches into it.
    pub touched: Vec<bool>,
    /// The fields whose conditions the reader must still check. With none, the plan is exact.
    pub residual: Vec<String>,
    pub reading: Option<Reading>,
    /// The most rows to take from each range.
    pub limit: Option<i64>,
    pub notes: Vec<Message>,
    pub alternatives: Vec<Alternative>,
    /// Empty when the key serves the query.
    pub remedies: Vec<Remedy>,
    /// Where each segment of a key ends, for colouring bounds.
    cuts: Vec<Cut>,
}

/// What a plan's scan is run on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tables {
    One(String),
    /// The tables of these periods, in the order in which to read them.
    OfPeriods(Vec<String>),
    /// Each period's table that its time may reach. This is one of them.
    OfAnyPeriod(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Cut {
    part: usize,
    width: Option<usize>,
    delimiter: Option<u8>,
}

impl<'a> ScenarioPlanner<'a> {
    /// Fails when there is no key expression to plan by.
    pub fn new(scenario: &'a Scenario) -> Result<ScenarioPlanner<'a>, Error> {
        let missing = || if scenario.whole_keys().is_some() { say::whole_keys() } else { say::no_key() };
        let key = scenario.trusted_key().ok_or_else(missing)?;
        let drawn = scenario.spread(DRAWN_ROWS);
        let value_counts = if scenario.sample.is_some() { value_counts(&drawn.batch) } else { Vec::new() };
        Ok(ScenarioPlanner { scenario, key, drawn, value_counts })
    }

    pub(super) fn planner<'k>(&'k self, key: &'k Key) -> Planner<'k> {
        let model = &self.scenario.model;
        let no_rows = Batch::default();
        let sample = if self.scenario.sample.is_some() { &self.drawn.batch } else { &no_rows };
        Planner::counted(key, model.rows, model.regions.count(), sample, self.value_counts.clone())
            .of_entities(model.design.entity.as_ref())
    }

    pub(super) fn parse(&self, source: &str) -> Result<Query, Error> {
        Query::parse(source, &self.key.fields)
    }

    /// An error's span is within `source`.
    pub fn plan(&self, source: &str) -> Result<Plan, Error> {
        let query = self.parse(source)?;
        let planner = self.planner(&self.key);
        let search = Search::new(&planner, &query);
        let routes = search.routes();
        let route = routes.best();
        let Worked { recipe, stand_ins, example, scan, touched, estimate, cost } = self.work_out(&search, route);
        let limit = match (recipe.reading, &example.first) {
            (Some(reading), Some(first)) if reading.limit => first.count.number(),
            _ => None,
        };
        let no_key_fits = scan.ranges.is_empty() && cost.method != estimate.method;

        let dates = BareDates::find(source, &self.key.fields)?;
        let mut notes = dates.notes();
        notes.extend(search.notes(route, &routes));
        if scan.ranges.len() > MAX_WRITTEN_RANGES {
            notes.push(say::too_many_to_write(MAX_WRITTEN_RANGES));
        }
        let tables = self.tables(&query, &example, &scan);
        match &tables {
            Tables::One(_) => {}
            Tables::OfPeriods(names) => notes.push(say::on_period_tables(names.len())),
            Tables::OfAnyPeriod(name) => notes.push(say::on_every_period_table(name)),
        }
        Ok(Plan {
            tables,
            summary: if no_key_fits { say::no_key_fits() } else { search.describe(route, &estimate) },
            example: (!stand_ins.is_empty()).then(|| search.written_with(source, &stand_ins)),
            whole_days: dates.whole_days(),
            residual: recipe.residual.iter().map(|&field| self.key.fields[field].name.clone()).collect(),
            reading: recipe.reading,
            alternatives: with_counted_cost(search.alternatives(&routes, estimate.method), estimate.method, cost),
            remedies: if estimate.is_poor() { self.remedies(&search, &routes) } else { Vec::new() },
            cuts: cuts(search.segments),
            limit,
            cost,
            scan,
            touched,
            notes,
        })
    }

    fn tables(&self, query: &Query, example: &Query, scan: &Scan) -> Tables {
        let design = &self.scenario.model.design;
        let Some(calendar) = Calendar::of(design) else { return Tables::One(design.table.name.clone()) };
        let most = MAX_WRITTEN_RANGES / scan.ranges.len().max(1);
        // What stands in for the last stretch of time lies within one table, however long that stretch is.
        let reached = periods_reached(&calendar, example, &self.key.fields, most).filter(|_| query.recent().is_none());
        let Some(mut starts) = reached else {
            let start = a_period_reached(&calendar, example, &self.key.fields).or(calendar.first_start());
            return Tables::OfAnyPeriod(calendar.name(&design.table.name, start));
        };
        if example.first.as_ref().is_some_and(|first| first.newest) {
            starts.reverse();
        }
        Tables::OfPeriods(starts.into_iter().map(|start| calendar.name(&design.table.name, Some(start))).collect())
    }

    /// The cost that a query's plan has.
    pub(super) fn cost(&self, planner: &Planner, source: &str) -> Result<Cost, Error> {
        let query = self.parse(source)?;
        let search = Search::new(planner, &query);
        Ok(self.work_out(&search, search.routes().best()).cost)
    }

    fn work_out(&self, search: &Search, route: &Route) -> Worked {
        let recipe = search.recipe(route);
        let stand_ins = search.stand_ins(&self.drawn.batch);
        let example = search.query.bind(&stand_ins);
        let scan = recipe.scan(&self.key, &example);
        let touched = touched(&self.scenario.model.regions, &scan.ranges);
        let estimate = search.cost(route);
        // Stand-ins that find nothing say nothing of the values that a caller will give.
        let stand_ins_miss = scan.ranges.is_empty() && !stand_ins.is_empty();
        let stand_ins_mislead = recipe.fans_out_by_value() && !stand_ins.is_empty();
        let cost = if stand_ins_miss || stand_ins_mislead { estimate } else { counted(estimate, &scan, &touched) };
        Worked { recipe, stand_ins, example, scan, touched, estimate, cost }
    }
}

/// A route's scan, for the values that stand in for the query's `?`s.
struct Worked {
    recipe: Recipe,
    stand_ins: Vec<Value>,
    example: Query,
    scan: Scan,
    touched: Vec<bool>,
    estimate: Cost,
    cost: Cost,
}

/// For each of the design's queries, the cost that its plan has, if it has one.
pub fn costs(scenario: &Scenario) -> Vec<Option<Cost>> {
    let queries = &scenario.model.design.queries;
    if queries.is_empty() {
        return Vec::new();
    }
    let Ok(planned) = ScenarioPlanner::new(scenario) else { return vec![None; queries.len()] };
    let planner = planned.planner(&planned.key);
    queries.iter().map(|query| planned.cost(&planner, &query.condition).ok()).collect()
}

/// Gives the chosen method its counted cost. Counting may turn it into another method, whose place it then takes.
fn with_counted_cost(mut alternatives: Vec<Alternative>, chosen: Method, cost: Cost) -> Vec<Alternative> {
    if cost.method != chosen {
        alternatives.retain(|other| other.method != cost.method);
    }
    if let Some(own) = alternatives.iter_mut().find(|other| other.method == chosen) {
        own.method = cost.method;
        own.cost = Some(cost);
    }
    alternatives
}

fn cuts(segments: &[Segment]) -> Vec<Cut> {
    let cut = |(at, segment): (usize, &Segment)| {
        let delimiter = segments.get(at + 1).and_then(|next| next.literal.as_ref()?.first().copied());
        Cut { part: segment.part, width: segment.width, delimiter }
    };
    segments.iter().enumerate().map(cut).collect()
}

fn touched(regions: &Regions, ranges: &[KeyRange]) -> Vec<bool> {
    let mut touched = vec![false; regions.count()];
    for range in ranges {
        touched[regions_of(regions, range)].fill(true);
    }
    touched
}

/// The regions that a range reaches into.
pub(super) fn regions_of(regions: &Regions, range: &KeyRange) -> std::ops::Range<usize> {
    let first = regions.locate(&range.start);
    first..(first..regions.count()).find(|&region| !range.stops_after(regions.start(region))).unwrap_or(regions.count())
}

/// The estimate, with the ranges and regions that the scan really has.
fn counted(estimate: Cost, scan: &Scan, touched: &[bool]) -> Cost {
    let ranges = scan.ranges.len() as f64;
    let regions = touched.iter().filter(|&&touched| touched).count() as f64;
    let method = match (estimate.method, scan.ranges.len()) {
        (_, 0) => return Cost::NOTHING,
        (Method::MultiGet, 1) => Method::Get,
        (Method::MultiRange, 1) => Method::Range,
        (Method::Range | Method::Prefix, 2..) => Method::MultiRange,
        (method, _) => method,
    };
    let skips = if method == Method::Fuzzy { estimate.seeks - estimate.ranges.max(estimate.regions) } else { 0.0 };
    Cost { method, ranges, regions, seeks: ranges.max(regions) + skips, ..estimate }
}

/// A count of rows that is an expectation, and so may be a fraction of one.
pub fn about_rows(rows: f64) -> String {
    match rows {
        0.0 => "0".to_owned(),
        ..0.5 => "<1".to_owned(),
        _ => number::about(rows.round()),
    }
}

impl Plan {
    pub fn figures(&self) -> Vec<Figure> {
        let Cost { ranges, regions, seeks, rows_read, rows_returned, method } = self.cost;
        let count = |count: f64| number::count(count as u64);
        let (seek_basis, seek_working) = if method == Method::Fuzzy {
            (Basis::Assumed, say::seeks_skipping())
        } else {
            (Basis::Proved, say::seeks_starting())
        };
        let exactness = if self.residual.is_empty() { say::exact() } else { say::inexact() };
        let waste =
            if rows_returned >= 0.5 { say::read_per_row(rows_read / rows_returned) } else { say::by_declarations() };
        vec![
            Figure::new(
                if self.scan.gets { say::gets() } else { say::ranges() },
                count(ranges),
                Basis::Proved,
                exactness,
            ),
            Figure::new(say::regions(), count(regions), Basis::Proved, say::of_regions(self.touched.len())),
            Figure::new(say::seeks(), about_rows(seeks), seek_basis, seek_working),
            Figure::new(say::rows_read(), about_rows(rows_read), Basis::Assumed, waste),
            Figure::new(say::rows_returned(), about_rows(rows_returned), Basis::Assumed, say::by_declarations()),
        ]
    }

    /// A bound cut into runs, each with the part of the key that it falls in.
    pub fn parts_of<'k>(&self, mut bound: &'k [u8]) -> Vec<(usize, &'k [u8])> {
        let mut runs = Vec::new();
        for (index, cut) in self.cuts.iter().enumerate() {
            let is_last = index + 1 == self.cuts.len();
            let until_delimiter = || bound.iter().position(|&byte| Some(byte) == cut.delimiter);
            let length = match cut.width.or_else(until_delimiter) {
                Some(length) if !is_last => length.min(bound.len()),
                _ => bound.len(),
            };
            let (run, rest) = bound.split_at(length);
            if !run.is_empty() {
                runs.push((cut.part, run));
            }
            bound = rest;
        }
        runs
    }
}
