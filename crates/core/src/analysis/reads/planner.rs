//! What is worked out once for a key, whatever the queries.

use std::cell::OnceCell;

use super::condition::Query;
use super::estimate::Cost;
use super::recipe::Recipe;
use super::search::Search;
use super::segments::{Segment, language, segments};
use crate::analysis::balance::field_frequencies;
use crate::analysis::groups::Groups;
use crate::base::bytes::Packed;
use crate::base::random::{below, draw};
use crate::data::sample::estimated_values;
use crate::design::entity::Entity;
use crate::key::Key;
use crate::key::fields::{Batch, Column, Generator, Heavy, Odds};
use crate::key::shape::Facts;

/// So many rows would show every value that a field can have, or more than any table holds.
const COUNTLESS_ROWS: f64 = 1e19;

const TRIED_IDS: u64 = 256;

pub struct Planner<'a> {
    pub(super) key: &'a Key,
    pub(super) segments: Vec<Segment>,
    /// For each field, what its declaration allows.
    pub(super) facts: Vec<Facts>,
    /// For each numeric field, the values that it is expected to take. They prove nothing.
    pub(super) expected_ranges: Vec<Option<(i64, i64)>>,
    /// For each field, how many values a sample suggests that it has. Empty without a sample.
    measured: Vec<f64>,
    /// For each field, made on first use.
    odds: Vec<OnceCell<Option<Odds>>>,
    groups: Vec<OnceCell<Option<Groups>>>,
    /// For each segment, made on first use.
    expected_values: Vec<OnceCell<f64>>,
    /// What a row stands for, if its rows are written again.
    entity: Option<&'a Entity>,
    pub(super) rows: f64,
    pub(super) regions: f64,
}

impl<'a> Planner<'a> {
    /// For a table of this many rows, evenly spread over this many regions.
    pub fn new(key: &'a Key, rows: u64, regions: usize) -> Planner<'a> {
        Planner::counted(key, rows, regions, &Batch::default(), Vec::new())
    }

    /// As [`Planner::new`], with estimates that follow these rows of a sample, if there are any. `measured` is
    /// their [`value_counts`], which are slow to make.
    pub(crate) fn counted(key: &'a Key, rows: u64, regions: usize, sample: &Batch, measured: Vec<f64>) -> Planner<'a> {
        let columns = if sample.len > 1 { &sample.columns[..] } else { &[] };
        let expected_range = |index: usize| match columns.get(index) {
            Some(Column::Numbers(numbers)) => Some((*numbers.iter().min()?, *numbers.iter().max()?)),
            _ => key.fields[index].generated_range(rows),
        };
        let expected_ranges: Vec<_> = (0..key.fields.len()).map(expected_range).collect();
        let facts = Facts::all_declared(&key.fields);
        let segments = segments(key, &facts, &expected_ranges);
        Planner {
            key,
            expected_values: vec![OnceCell::new(); segments.len()],
            groups: vec![OnceCell::new(); key.fields.len()],
            segments,
            facts,
            expected_ranges,
            measured,
            odds: key.fields.iter().map(|_| OnceCell::new()).collect(),
            entity: None,
            rows: rows.max(1) as f64,
            regions: regions.max(1) as f64,
        }
    }

    /// For a table that has a row for each entity, however often that is written.
    pub(crate) fn of_entities(self, entity: Option<&'a Entity>) -> Planner<'a> {
        Planner { entity, ..self }
    }

    pub(super) fn has_entities(&self) -> bool {
        self.entity.is_some()
    }

    /// The cost of the best plan. It builds no range and draws no row.
    pub fn cost(&self, query: &Query) -> Cost {
        let search = Search::new(self, query);
        search.cost(search.routes().best())
    }

    /// The best plan.
    pub fn recipe(&self, query: &Query) -> Recipe {
        let search = Search::new(self, query);
        search.recipe(search.routes().best())
    }

    pub(super) fn has_sample(&self) -> bool {
        !self.measured.is_empty()
    }

    fn odds(&self, field: usize) -> Option<&Odds> {
        let declared = &self.key.fields[field];
        let odds = || if self.is_member(field) { declared.evened().odds() } else { declared.odds() };
        self.odds[field].get_or_init(odds).as_ref()
    }

    /// Whether a field is among those that there is one row for.
    fn is_member(&self, field: usize) -> bool {
        self.entity.is_some_and(|entity| entity.member(&self.key.fields[field]).is_some())
    }

    /// A field's named values, unless a sample stands in for them or each has as many rows as any other.
    pub(super) fn named(&self, field: usize) -> &[Heavy] {
        if self.has_sample() || self.is_member(field) { &[] } else { &self.key.fields[field].top }
    }

    /// A field's declared odds, if its values are not equally likely and no sample stands in for them.
    pub(super) fn skewed_odds(&self, field: usize) -> Option<&Odds> {
        if self.has_sample() { None } else { self.odds(field).filter(|odds| odds.is_skewed()) }
    }

    /// The rows grouped by the values of such a field.
    pub(super) fn skewed_groups(&self, field: usize) -> Option<&Groups> {
        self.groups[field].get_or_init(|| self.skewed_odds(field).map(Groups::of)).as_ref()
    }

    /// How many values a segment takes over what its fields are expected to hold. A time is never negative then, and
    /// an id that starts with one has few beginnings.
    pub(super) fn expected_values(&self, at: usize) -> f64 {
        let expected = |(field, declared): (usize, &Facts)| match self.expected_ranges[field] {
            Some((low, high)) if self.key.fields[field].moves_with_time() => Facts::between(low, high),
            None if !self.has_sample() => Facts::of_ids(&self.key.fields[field]).unwrap_or_else(|| declared.clone()),
            Some(_) | None => declared.clone(),
        };
        *self.expected_values[at].get_or_init(|| {
            let segment = &self.segments[at];
            if !segment.fields.iter().any(|&field| self.key.fields[field].moves_with_time()) {
                return segment.language.count();
            }
            let facts: Vec<Facts> = self.facts.iter().enumerate().map(expected).collect();
            self.few_values_of_ids(segment).unwrap_or_else(|| language(&segment.expr, &self.key.fields, &facts).count())
        })
    }

    /// A sequence's step, or a snowflake's counter, can keep a remainder to few of its values. Some ids show that.
    fn few_values_of_ids(&self, segment: &Segment) -> Option<f64> {
        let [field] = segment.fields[..] else { return None };
        let declared = &self.key.fields[field];
        if self.has_sample() || !declared.is_unique() || !declared.ty().is_number() || segment.expr.is_hashed() {
            return None;
        }
        let (rows, mut batch) = (self.rows as u64, Batch::default());
        let numbers: Vec<u64> = (0..TRIED_IDS).map(|index| below(draw(0, index), rows)).collect();
        Generator::new(std::slice::from_ref(declared), 0, rows).fill(&numbers, &mut batch);
        let of_row = |row| segment.expr.bytes_of(field, &batch.columns[0].value(row));
        let values: Packed = (0..batch.len).filter_map(of_row).collect();
        let count = values.sorted().chunk_by(|a, b| a == b).count() as u64;
        (count <= TRIED_IDS / 4).then_some(count as f64)
    }

    /// How many values a field has among this many of the table's rows.
    pub(super) fn distinct(&self, field: usize, rows: f64) -> f64 {
        let values = if let Some(&measured) = self.measured.get(field) {
            measured
        } else if let Some(odds) = self.odds(field) {
            // Each entity has its row, where random writes would miss some.
            if self.is_member(field) { odds.count() as f64 } else { odds.distinct(rows as u64) }
        } else {
            self.key.fields[field].distinct(rows as u64)
        };
        values.min(rows).max(1.0)
    }

    /// How many values a field's rows are drawn from.
    pub(super) fn possible_values(&self, field: usize) -> f64 {
        match self.skewed_odds(field) {
            Some(odds) => odds.count() as f64,
            None => self.distinct(field, COUNTLESS_ROWS),
        }
    }

    /// The share of rows that have the same value as a row picked at random.
    pub(super) fn repeat_share(&self, field: usize) -> f64 {
        let others = if let Some(values) = self.measured.get(field) {
            1.0 / values
        } else if let Some(odds) = self.odds(field) {
            odds.repeat_chance()
        } else {
            self.key.fields[field].repeat_chance(self.rows as u64)
        };
        if self.is_member(field) { others.max(1.0 / self.rows) } else { (others + 1.0 / self.rows).min(1.0) }
    }
}

/// How many values each column of a sample seems to have; nothing if it has too few rows to tell.
pub(crate) fn value_counts(sample: &Batch) -> Vec<f64> {
    let values = |field: usize| estimated_values(&field_frequencies(sample, &[field])).unwrap_or(f64::INFINITY);
    if sample.len > 1 { (0..sample.columns.len()).map(values).collect() } else { Vec::new() }
}
