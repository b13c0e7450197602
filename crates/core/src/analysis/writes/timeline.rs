//! The order in which rows are written, and the rows of one moment.

use super::hotspot::ideal_regions;
use super::moment::{busiest, count, total};
use crate::base::random::Random;
use crate::data::rows::Drawn;
use crate::data::sample::Coverage;
use crate::data::scenario::Scenario;
use crate::design::Design;
use crate::key::Key;
use crate::key::fields::{Batch, Column, Field, FieldKind};

/// A moment is one second's writes, and at least this many.
pub(crate) const FEWEST_ROWS: usize = 1_000;

/// A report holds many moments at once, so a moment of very long rows has fewer.
const MOMENT_BYTES: u64 = 4 << 20;

/// How many of a sample's rows are put in order.
const ORDERED_ROWS: usize = 20_000;

/// A moment is at most this part of a small sample, or it would span the whole of its time.
const FEWEST_MOMENTS: usize = 20;

/// Columns that could each order a sample's writes are compared at these positions, on so many equal parts of its rows.
const COMPARED_AT: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
const COMPARED_PARTS: usize = 32;
/// A column rises with the writes if it falls at no more than this share of them. An unrelated one falls at half.
const MOST_FALLS: f64 = 0.1;

/// The fields that may rise as rows are written: the one that the design names, else the times, else the sequences.
/// Those of the key come first, in its order, so that nothing depends on the order of their declarations.
fn clocks(key: &Key, design: &Design) -> Vec<usize> {
    let named = design.writes.ordered_by.as_deref();
    if let Some(named) = key.fields.iter().position(|field| Some(field.name.as_str()) == named) {
        return vec![named];
    }
    let mut clocks: Vec<usize> = (0..key.fields.len()).filter(|&field| key.fields[field].moves_with_time()).collect();
    if clocks.iter().any(|&field| key.fields[field].span().is_some()) {
        clocks.retain(|&field| key.fields[field].span().is_some());
    }
    let place = |field: usize| key.parts.iter().take_while(|part| !part.fields().contains(&field)).count();
    clocks.sort_by_key(|&field| (place(field), &key.fields[field].name));
    clocks
}

/// The drawn rows' indexes in the order of writing; `None` if nothing in them rises.
pub(crate) fn write_order(scenario: &Scenario, drawn: &Drawn) -> Option<Vec<usize>> {
    let clocks = clocks(scenario.model.key.as_ref()?, &scenario.model.design);
    let chosen = if clocks.len() > 1 { Timeline::new(scenario).and_then(|timeline| timeline.clock) } else { None };
    order_by(chosen.or(clocks.first().copied())?, scenario, drawn)
}

fn order_by(clock: usize, scenario: &Scenario, drawn: &Drawn) -> Option<Vec<usize>> {
    let readings = scenario.model.key.as_ref()?.fields[clock].readings(drawn.batch.columns.get(clock)?);
    if scenario.sample.is_some() {
        return Some(sorted_places(&readings));
    }
    Some(sorted_places(&drawn.numbers.iter().map(|&number| number as i64).collect::<Vec<_>>()))
}

/// The places of some readings of a clock, earliest first. Equal ones keep their order.
pub(crate) fn sorted_places(readings: &[i64]) -> Vec<usize> {
    let mut placed: Vec<(i64, usize)> = readings.iter().copied().zip(0..).collect();
    placed.sort_unstable();
    placed.into_iter().map(|(_, place)| place).collect()
}

pub(crate) struct Timeline<'a> {
    pub scenario: &'a Scenario,
    pub key: &'a Key,
    /// The field that orders the writes.
    pub clock: Option<usize>,
    /// For a sample, the numbers of some of its rows, in the order of writing.
    sampled: Vec<u64>,
    /// The milliseconds from the first row to the last, if a time field tells.
    pub span: Option<f64>,
    /// The share of all the table's rows that one moment holds.
    moment: f64,
}

impl<'a> Timeline<'a> {
    /// `None` when the order of writes is unknown. Generated rows always have one, and all their clocks rise together.
    /// A sample's may not: then the order is that in which its writes crowd most.
    pub fn new(scenario: &'a Scenario) -> Option<Timeline<'a>> {
        let key = scenario.model.key.as_ref().filter(|_| !scenario.is_empty())?;
        let clocks = clocks(key, &scenario.model.design);
        if scenario.sample.is_none() || clocks.len() < 2 {
            return Timeline::by(clocks.first().copied(), scenario, key);
        }
        let timelines = clocks.into_iter().rev().filter_map(|clock| Timeline::by(Some(clock), scenario, key));
        // Positive floats order as their bits do.
        timelines.max_by_key(|timeline| timeline.crowding().to_bits())
    }

    /// The busiest region's share of some moments, added up.
    fn crowding(&self) -> f64 {
        let model = &self.scenario.model;
        let is_unsplit = model.regions.count() == 1;
        let parts = is_unsplit.then(|| ideal_regions(&self.scenario.spread(FEWEST_ROWS).keys, COMPARED_PARTS));
        let share = |position: f64| {
            let (drawn, _) = self.moment(position, FEWEST_ROWS, &mut Random::new(model.design.seed));
            let loads = count(&drawn.keys, parts.as_ref().unwrap_or(&model.regions));
            f64::from(busiest(&loads).rows) / total(&loads).max(1.0)
        };
        COMPARED_AT.into_iter().map(share).sum()
    }

    /// The name of the clock, if it is one of several columns that could be.
    pub fn chosen_column(&self) -> Option<&str> {
        let is_chosen = self.scenario.sample.is_some() && clocks(self.key, &self.scenario.model.design).len() > 1;
        self.clock.filter(|_| is_chosen).map(|clock| self.key.fields[clock].name.as_str())
    }

    /// The fields of the first row written, and of the last.
    pub fn first_and_last(&self) -> Batch {
        let numbers = match self.sampled[..] {
            [first, .., last] => [first, last],
            _ => [0, self.scenario.len() - 1],
        };
        let mut batch = Batch::default();
        self.scenario.fill(&numbers, &mut batch);
        batch
    }

    fn by(clock: Option<usize>, scenario: &'a Scenario, key: &'a Key) -> Option<Timeline<'a>> {
        let model = &scenario.model;
        let mut span = clock.and_then(|field| key.fields[field].span()).map(|span| span as f64);
        let (mut sampled, mut table_rows) = (Vec::new(), model.rows);
        if let Some(sample) = &scenario.sample {
            let drawn = scenario.spread(ORDERED_ROWS);
            let order = order_by(clock?, scenario, &drawn)?;
            if sample.coverage == Coverage::PartialScan || order.len() < FEWEST_MOMENTS * 10 {
                return None;
            }
            let times = key.fields[clock?].readings(&drawn.batch.columns[clock?]);
            span = span.map(|_| times[order[order.len() - 1]] as f64 - times[order[0]] as f64);
            sampled = order.into_iter().map(|index| drawn.numbers[index]).collect();
            table_rows = if model.sizing.declared { model.rows.max(sample.total) } else { sample.total };
        }
        let second = span.or(model.sizing.lifetime).map_or(0.0, |span| 1_000.0 / span);
        Some(Timeline {
            scenario,
            key,
            clock,
            sampled,
            span,
            moment: second.max(FEWEST_ROWS as f64 / table_rows as f64).min(1.0),
        })
    }

    /// Up to `most` rows of the moment at `position`, from 0 to 1, and its time if there is one.
    pub fn moment(&self, position: f64, most: usize, random: &mut Random) -> (Drawn, Option<i64>) {
        let most = self.scenario.rows_within(MOMENT_BYTES, most);
        let mut drawn = if self.sampled.is_empty() {
            // One row from each equal stretch of the moment: a fixed stride would beat against `id % n`.
            let length = ((self.moment * self.scenario.len() as f64).round() as u64).max(1);
            let first = (position * (self.scenario.len().saturating_sub(length)) as f64) as u64;
            let count = length.min(most as u64);
            let edge = |index: u64| first + length / count * index + (length % count) * index / count;
            self.scenario
                .numbered((0..count).map(|index| edge(index) + random.below(edge(index + 1) - edge(index))).collect())
        } else {
            let count = most.min(FEWEST_ROWS).min(self.sampled.len() / FEWEST_MOMENTS);
            let first = (position * (self.sampled.len() - count) as f64) as usize;
            self.scenario.numbered(self.sampled[first..first + count].to_vec())
        };
        let dated = self.clock.filter(|_| self.span.is_some());
        let time =
            dated.and_then(|clock| self.key.fields[clock].readings(&drawn.batch.columns[clock]).first().copied());
        if !self.sampled.is_empty() {
            let run = drawn.numbers.len() as f64 / self.sampled.len() as f64;
            let (thinning, least) = (self.moment / run, least_factor(self.key, &drawn.batch));
            for (index, (field, column)) in self.key.fields.iter().zip(&mut drawn.batch.columns).enumerate() {
                draw_together(field, column, if Some(index) == dated { thinning } else { thinning.max(least) });
            }
            drawn.keys = drawn.keys_under(self.key);
        }
        (drawn, time)
    }
}

/// Rows can come no closer than a step of their sequence apart, and those of an export may be that close already.
fn least_factor(key: &Key, batch: &Batch) -> f64 {
    let mut least = 0.0_f64;
    for (field, column) in key.fields.iter().zip(&batch.columns) {
        if let (FieldKind::Sequence { step, .. }, Column::Numbers(ids)) = (&field.kind, column)
            && let Some((last, first)) = ids.iter().max().zip(ids.iter().min())
        {
            least =
                least.max(step.unsigned_abs() as f64 * (ids.len() - 1) as f64 / last.abs_diff(*first).max(1) as f64);
        }
    }
    least
}

/// A thin sample's neighbours lie far apart in time, which would hide a hotspot that moves often. This shrinks their
/// spread to a moment's, in a column that rises with the writes. Whole seconds stay whole, and a sequence keeps its step.
fn draw_together(field: &Field, column: &mut Column, factor: f64) {
    if !field.moves_with_time() || factor >= 1.0 {
        return;
    }
    let readings = field.readings(column);
    let falls = readings.windows(2).filter(|pair| pair[1] < pair[0]).count();
    if falls as f64 > MOST_FALLS * readings.len() as f64 {
        return;
    }
    let first = readings[0];
    let unit = match field.kind {
        FieldKind::Sequence { step, .. } => step.saturating_abs().max(1),
        _ if readings.iter().all(|time| time % 1_000 == 0) => 1_000,
        _ => 1,
    };
    field.retime(column, &|reading| {
        first.saturating_add(((reading as f64 - first as f64) * factor) as i64 / unit * unit)
    });
}
