//! Time goes on: the table's rows, written again at later times, and where they land then.
//!
//! Later times are measured in laps. One lap is as long as the rows at hand took to write.

use serde::{Deserialize, Serialize};

use super::Writes;
use super::hotspot::{Hotspot, reaches};
use super::moment::{Moment, Scale, count, total};
use super::timeline::{FEWEST_ROWS, Timeline};
use crate::analysis::balance::{EVEN_RATIO, Skew};
use crate::base::bytes::Packed;
use crate::base::error::Span;
use crate::base::random::Random;
use crate::base::time::{self, Zone};
use crate::base::units::DAY;
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::data::tally::Tallier;
use crate::key::fields::{Batch, Extent, FieldKind};
use crate::key::{Builder, Expr, Key};

/// A design is judged at least this far on, which is well past the next change of any date in a key.
const HORIZON_MILLIS: f64 = 731.0 * DAY as f64;
/// The horizon when nothing tells how fast rows are written.
const HORIZON_LAPS: f64 = 4.0;
/// A part of the key that changes only past the horizon is waited for, up to so many times as long.
const LONGEST_WAITS: [f64; 3] = [2.0, 4.0, 8.0];

const LATER_MOMENTS: usize = 12;
/// Enough to find a change to the second.
const HALVINGS: usize = 26;

/// Later rows are counted so many to the region, within these bounds.
const ROWS_PER_REGION: u64 = 200;
const FEWEST_COUNTED: u64 = 20_000;
const MOST_COUNTED: u64 = 200_000;
const LAP_BYTES: u64 = 256 << 20;

/// Later rows must crowd one region this many times as much as today's do, for time to be the cause.
const WORSE_BY: f64 = 1.15;

/// When something starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum When {
    /// As `2025-02-01`, in the zone of the field that orders the writes.
    Date(String),
    /// After so many rows in all, when no field is a time.
    Rows(f64),
}

/// Split keys that suit today's rows and not later ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expiry {
    pub when: When,
    /// How the later rows lie.
    pub skew: Skew,
    /// The part of the key that moves.
    pub part: Span,
}

/// Whether and when a design's split keys expire. It costs next to nothing unless they reach into a part of
/// the key that follows a time or a sequence.
pub fn expiry(scenario: &Scenario) -> Option<Expiry> {
    Future::new(&Timeline::new(scenario)?)?.expiry()
}

/// How far a field moves in one lap.
struct Pace {
    field: usize,
    change: f64,
    /// It moves by multiples of this, so that whole seconds stay whole and a sequence keeps its step.
    unit: i64,
}

pub(super) struct Future<'a> {
    scenario: &'a Scenario,
    key: &'a Key,
    /// The field that dates what happens.
    clock: usize,
    paces: Vec<Pace>,
    /// The parts that move and can decide a row's region.
    moving: Vec<&'a Expr>,
    /// The last moment of the rows at hand.
    last: Drawn,
    /// In laps.
    horizon: f64,
}

impl<'a> Future<'a> {
    /// `None` when later rows land as today's do, because the split keys reach nothing that moves.
    pub fn new(timeline: &Timeline<'a>) -> Option<Future<'a>> {
        let (scenario, key, clock) = (timeline.scenario, timeline.key, timeline.clock?);
        let model = &scenario.model;
        let (last, _) = timeline.moment(1.0, FEWEST_ROWS, &mut Random::new(model.design.seed));
        let longest_split = model.regions.splits().iter().map(<[u8]>::len).max()?;
        let extents: Vec<Extent> = last.batch.columns.iter().map(Extent::measured).collect();
        let deciding = &key.parts[..key.parts_spelling(longest_split, &extents)];
        let moving: Vec<&Expr> = deciding.iter().filter(|part| key.moves_with_time(part)).collect();
        if moving.is_empty() {
            return None;
        }
        let lifetime = model.sizing.lifetime;
        let paces = paces(timeline);
        // Where a sequence orders the writes, a time beside it still tells how long they take.
        let mut times = paces.iter().filter(|pace| key.fields[pace.field].span().is_some() && pace.change > 0.0);
        let time = times.clone().find(|pace| pace.field == clock).or(times.next());
        let clock = time.map_or(clock, |time| time.field);
        let lap = match time {
            Some(time) => Some(time.change),
            None => lifetime.filter(|&millis| millis > 0.0 && scenario.sample.is_none()),
        };
        let retention = model.sizing.families.retention.map_or(0.0, |millis| millis as f64);
        let millis = HORIZON_MILLIS.max(retention).max(lifetime.unwrap_or(0.0));
        let horizon = lap.map_or(HORIZON_LAPS, |lap| (millis / lap).max(1.0));
        let mut future = Future { scenario, key, clock, paces, moving, last, horizon };
        future.horizon = future.past_every_period();
        Some(future)
    }

    /// The horizon, or further if a part of the key stays the same until then and changes later.
    fn past_every_period(&self) -> f64 {
        let value = |part: &Expr, laps: f64| part.eval(&self.shifted(&self.last.batch, laps).row(0), 0).ok();
        let wait = |part: &&Expr| {
            let changed = |times: &f64| value(part, times * self.horizon) != value(part, 0.0);
            if changed(&0.5) { None } else { LONGEST_WAITS.into_iter().find(changed) }
        };
        self.moving.iter().filter_map(wait).fold(0.5, f64::max) * 2.0 * self.horizon
    }

    fn shifted(&self, batch: &Batch, laps: f64) -> Batch {
        let mut later = batch.clone();
        for pace in &self.paces {
            let shift = ((pace.change * laps / pace.unit as f64).round() as i64).saturating_mul(pace.unit);
            self.key.fields[pace.field]
                .retime(&mut later.columns[pace.field], &|reading| reading.saturating_add(shift));
        }
        later
    }

    /// The keys of the moment so many laps after the last.
    fn keys(&self, laps: f64) -> Packed {
        let mut keys = Packed::default();
        Builder::new(self.key).build(&self.shifted(&self.last.batch, laps), &self.last.numbers, &mut keys);
        keys
    }

    fn moment(&self, laps: f64) -> Moment {
        let model = &self.scenario.model;
        Scale::new(model, model.regions.count()).judge(&count(&self.keys(laps), &model.regions))
    }

    /// The first time, up to `laps` on, from which something holds.
    fn onset(&self, laps: f64, holds: &dyn Fn(f64) -> bool) -> When {
        let (mut before, mut after) = (0.0, if holds(0.0) { 0.0 } else { laps });
        for _ in 0..HALVINGS {
            let middle = (before + after) / 2.0;
            if after == 0.0 || holds(middle) { after = middle } else { before = middle }
        }
        let later = self.shifted(&self.last.batch, after);
        let clock = &self.key.fields[self.clock];
        if clock.span().is_some()
            && let Some(latest) = clock.readings(&later.columns[self.clock]).into_iter().max()
            && let Some(date) = time::to_iso(latest, clock.zone().unwrap_or(&Zone::default())).split('T').next()
        {
            return When::Date(date.to_owned());
        }
        let lap = self.scenario.sample.as_ref().map_or(self.scenario.model.rows, |sample| sample.total);
        When::Rows(lap as f64 * (1.0 + after))
    }

    /// The hotspot of later moments and its start, if it is graver than today's.
    pub fn hotspot(&self, today: &Writes) -> Option<(Hotspot, When)> {
        // The last moment may be hot already, if the newest rows have passed a split key or begun a new period.
        let last = self.moment(0.0);
        let least_share = WORSE_BY * last.share.min(today.hottest_write_share);
        // Evenly spaced moments could all fall on the same hour of the day.
        let mut random = Random::new(self.scenario.model.design.seed);
        let place = |index: usize| self.horizon * (index as f64 + random.unit()) / LATER_MOMENTS as f64;
        let places: Vec<f64> = (0..LATER_MOMENTS).map(place).collect();
        let moments: Vec<Moment> = places.iter().map(|&laps| self.moment(laps)).collect();
        let hotspot = Hotspot::of_moments(&moments)?;
        let is_graver = today.hotspot.is_none_or(|today| hotspot.severity < today.severity);
        if !is_graver || (hotspot.share < least_share && !last.severe) {
            return None;
        }
        let first = moments.iter().position(|moment| reaches(moment, hotspot.severity))?;
        Some((hotspot, self.onset(places[first], &|laps| reaches(&self.moment(laps), hotspot.severity))))
    }

    fn expiry(&self) -> Option<Expiry> {
        let [today, next_lap, at_horizon] = self.count_laps([0.0, 1.0, self.horizon]);
        let least_ratio = WORSE_BY * Skew::of(&today).ratio;
        // The rows of a lap that starts one lap on reach two laps on, which is one after the last moment.
        let (later, laps) = [(next_lap, 1.0), (at_horizon, self.horizon)].into_iter().find(|(rows, _)| {
            // A region that time leaves empty is not let pass.
            let skew = Skew::of(rows);
            skew.uneven && skew.ratio >= least_ratio
        })?;

        let crowded = |region: usize| later[region] as f64 > EVEN_RATIO * today[region] as f64;
        let rows_there: u64 = (0..later.len()).filter(|&region| crowded(region)).map(|region| later[region]).sum();
        let final_share = rows_there as f64 / later.iter().sum::<u64>() as f64;
        let has_moved = |laps: f64| {
            let mut loads = count(&self.keys(laps), &self.scenario.model.regions);
            let all = total(&loads);
            loads.retain(|load| crowded(load.region));
            total(&loads) >= 0.5 * final_share * all
        };
        Some(Expiry { when: self.onset(laps, &has_moved), skew: Skew::of(&later), part: self.moving[0].span })
    }

    /// The rows of each region, when the same rows are written so many laps on.
    fn count_laps(&self, laps: [f64; 3]) -> [Vec<u64>; 3] {
        let model = &self.scenario.model;
        let enough = (model.regions.count() as u64 * ROWS_PER_REGION).clamp(FEWEST_COUNTED, MOST_COUNTED);
        let mut talliers = laps.map(|_| Tallier::new(model));
        let mut batch = Batch::default();
        let enough = self.scenario.rows_within(LAP_BYTES, enough as usize) as u64;
        for numbers in self.scenario.shuffled_batches(0..enough) {
            self.scenario.fill(&numbers, &mut batch);
            for (tallier, laps) in talliers.iter_mut().zip(laps) {
                tallier.batch(&self.shifted(&batch, laps), &numbers);
            }
        }
        talliers.map(|tallier| tallier.finish().rows)
    }
}

/// Generated fields carry on as declared. In a sample, times keep pace with the clock, and a sequence with its own past.
fn paces(timeline: &Timeline) -> Vec<Pace> {
    let (scenario, ends) = (timeline.scenario, timeline.first_and_last());
    let mut paces = Vec::new();
    for (index, field) in timeline.key.fields.iter().enumerate().filter(|(_, field)| field.moves_with_time()) {
        let values = field.readings(&ends.columns[index]);
        let seen = values[1] as f64 - values[0] as f64;
        let (change, unit) = match (&field.kind, scenario.sample.is_some()) {
            (FieldKind::Sequence { step, .. }, false) => (*step as f64 * scenario.len() as f64, step.saturating_abs()),
            (FieldKind::Sequence { step, .. }, true) => (seen, step.saturating_abs()),
            (_, false) => (field.span().map_or(seen, |span| span as f64), 1),
            // The rows of one date tell no pace, and their date will change all the same.
            (_, true) => match timeline.span.unwrap_or(seen) {
                0.0 => (field.span().map_or(0.0, |span| span as f64), 1_000),
                span => (span, 1_000),
            },
        };
        paces.push(Pace { field: index, change, unit: unit.max(1) });
    }
    paces
}
