//! Where the reads land. A query's `?`s follow the rows, so a value with many rows is read often.

use serde::{Deserialize, Serialize};

use crate::analysis::reads::{Requests, ScenarioPlanner};
use crate::analysis::writes::{
    FEWEST_ROWS, HeatMap, HeavyValue, Hotspot, Load, Moment, Scale, Timeline, loads, median, without_luck,
};
use crate::base::figure::Figure;
use crate::base::finding::{Basis, Code, Finding};
use crate::base::random::Random;
use crate::base::words::balance::sentences;
use crate::base::words::{Message, load as say, number};
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;

/// Reads that follow time are run at this many moments, unless they fan out widely, and any others once.
const MOMENTS: usize = 5;
const RUNS: usize = 4_000;
const STORED_BYTES: u64 = 16 << 20;
const HEAT_COLUMNS: usize = 32;
const HEAT_RUNS: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadLoad {
    /// The busiest region's share of the requests, the median over moments.
    pub hottest_read_share: f64,
    /// Each region's share of the requests of all the moments.
    pub shares: Vec<f64>,
    /// Requests a second to all regions, if the queries have rates.
    pub rate: Option<f64>,
    pub even_share: f64,
    pub hotspot: Option<Hotspot>,
    pub heavy_value: Option<HeavyValue>,
}

impl ReadLoad {
    /// `None` when there is no query that can be planned.
    pub fn new(scenario: &Scenario) -> Option<ReadLoad> {
        let scenario = &scenario.as_written();
        let model = &scenario.model;
        let planner = ScenarioPlanner::new(scenario).ok().filter(|_| !model.design.queries.is_empty())?;
        let requests = Requests::new(&planner)?;
        let timeline = Timeline::new(scenario).filter(|_| requests.follow_time());
        let mut random = Random::new(model.design.seed);
        let moments = if timeline.is_some() && !requests.fan_out() { MOMENTS } else { 1 };
        let mut all_loads: Vec<Vec<Load>> = Vec::new();
        let (mut runs, mut shares) = (0, vec![0.0; model.regions.count()]);
        for index in 0..moments {
            let stored = stored_rows(scenario, index, RUNS.div_ceil(moments).max(FEWEST_ROWS));
            let position = (index as f64 + random.unit()) / moments as f64;
            let now = timeline.as_ref().map(|timeline| timeline.moment(position, FEWEST_ROWS, &mut random).0);
            let done = requests.run(&stored, now.as_ref().unwrap_or(&stored), &mut random);
            runs += done.count;
            done.regions.iter().for_each(|&region| shares[region as usize] += 1.0);
            all_loads.push(loads(done.regions));
        }
        let sent: f64 = shares.iter().sum();
        if sent == 0.0 {
            return None;
        }
        shares.iter_mut().for_each(|share| *share /= sent);

        let scale = Scale::new(model, model.regions.count());
        let judged: Vec<Moment> = all_loads.iter().map(|loads| scale.judge(loads)).collect();
        let hotspot = Hotspot::of_loads(&all_loads, scale, sent);
        let measured = median(&judged, |moment| moment.share);
        let even = 1.0 / model.regions.count() as f64;
        let rates = model.design.queries.iter().filter(|query| !query.is_blank()).filter_map(|query| query.rate);
        Some(ReadLoad {
            hottest_read_share: if hotspot.is_some() {
                measured
            } else {
                without_luck(measured, sent / moments as f64).max(even)
            },
            shares,
            rate: rates.reduce(|a, b| a + b).map(|rate| rate * sent / runs as f64),
            even_share: scale.even_share(),
            heavy_value: hotspot.and_then(|_| HeavyValue::find(scenario, &[scenario.spread(RUNS)])),
            hotspot,
        })
    }

    /// Regions against time. `None` also when the order of writes is unknown.
    pub fn heat_map(scenario: &Scenario) -> Option<HeatMap> {
        let scenario = &scenario.as_written();
        let planner = ScenarioPlanner::new(scenario).ok()?;
        let (requests, timeline) = (Requests::new(&planner)?, Timeline::new(scenario)?);
        let stored = scenario.spread(HEAT_RUNS);
        let loads_of = |now: &Drawn, random: &mut Random| loads(requests.run(&stored, now, random).regions);
        Some(HeatMap::of(&timeline, &scenario.model.regions, None, HEAT_COLUMNS, &loads_of))
    }

    pub fn summary(&self) -> Message {
        let Some(hotspot) = self.hotspot else { return say::reads_spread(self.hottest_read_share) };
        let summary = say::reads_hot(hotspot.share, hotspot.share / self.even_share);
        match &self.heavy_value {
            Some(heavy) => sentences(summary, say::heavy_reads(&heavy.field, &heavy.value, heavy.share)),
            None => summary,
        }
    }

    /// Only where the queries have rates: a query that is asked once a day may well go to one region.
    pub fn finding(&self) -> Option<Finding> {
        let (hotspot, rate) = (self.hotspot?, self.rate?);
        let message = sentences(self.summary(), say::reads_a_second(rate * hotspot.share));
        Some(Finding::new(Code::ReadHotspot, hotspot.severity, Basis::Measured, message))
    }

    pub fn figures(&self) -> Vec<Figure> {
        let share = self.hottest_read_share;
        let mut figures =
            vec![Figure::new(say::busiest_read(), number::percent(share), Basis::Measured, say::of_requests())];
        if let Some(rate) = self.rate {
            figures.push(Figure::new(say::requests(), number::about(rate), Basis::Assumed, say::requests_working()));
            figures.push(Figure::new(say::on_region(), number::about(rate * share), Basis::Assumed, say::a_second()));
        }
        figures
    }
}

/// Other rows for each moment.
fn stored_rows(scenario: &Scenario, moment: usize, count: usize) -> Drawn {
    let count = scenario.rows_within(STORED_BYTES, count);
    let first = (moment * count) as u64 % scenario.len().saturating_sub(count as u64).max(1);
    scenario.numbered(scenario.shuffled(first..first + count as u64))
}
