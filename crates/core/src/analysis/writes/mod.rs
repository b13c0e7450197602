//! Write balance: where the writes of one moment land. A table can be even on disk and hot at every moment.

mod findings;
mod future;
mod heat;
mod hotspot;
mod moment;
mod timeline;

use serde::{Deserialize, Serialize};

pub use future::{Expiry, When, expiry};
pub use heat::{HeatColumn, HeatMap};
pub use hotspot::{HeavyValue, Hotspot, Path};
pub use moment::Moment;
pub(crate) use moment::{Load, Scale, judged_servers, loads, without_luck};

use crate::base::finding::Severity;
use crate::base::random::Random;
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use future::Future;
pub(crate) use hotspot::median;
use moment::count;
pub(crate) use timeline::{FEWEST_ROWS, Timeline, sorted_places, write_order};

/// The report looks at this many moments, and at up to this many rows of each.
const MOMENTS: usize = 15;
const MOST_ROWS: usize = 4_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Writes {
    /// The busiest region's share of a moment, the median over moments.
    pub hottest_write_share: f64,
    /// Medians too.
    pub busy_regions: usize,
    pub busy_servers: usize,
    /// In order of time.
    pub moments: Vec<Moment>,
    pub rows_per_moment: usize,
    /// A server's share of even writes, and the share from which a region is hot.
    pub even_share: f64,
    pub hot_share: f64,
    /// The gravest, now or later.
    pub hotspot: Option<Hotspot>,
    /// When that starts, if it is only after the moments above.
    pub hot_from: Option<When>,
    pub heavy_value: Option<HeavyValue>,
    /// The column that a sample's rows were put in order by, if several could have been.
    pub ordered_by: Option<String>,
}

impl Writes {
    /// `None` when the order of writes is unknown: there is no key, or a sample has nothing that rises.
    pub fn new(scenario: &Scenario) -> Option<Writes> {
        let scenario = &scenario.as_written();
        let timeline = Timeline::new(scenario)?;
        let moments = draw(&timeline, MOMENTS, MOST_ROWS);
        let mut writes = Writes::measure(&timeline, &moments)?;
        let today = writes.hotspot.map(|hotspot| hotspot.severity);
        if today != Some(Severity::Error)
            && let Some((hotspot, when)) = Future::new(&timeline).and_then(|future| future.hotspot(&writes))
        {
            writes.hotspot = Some(hotspot);
            writes.hot_from = Some(when);
        } else if today.is_some() {
            writes.heavy_value = HeavyValue::find(scenario, &moments);
        }
        Some(writes)
    }

    /// The same from a few short moments and no later ones, for screening many designs. It builds about a
    /// thousand keys for each moment, and some thousands more if they are hot.
    pub fn glance(scenario: &Scenario, moments: usize) -> Option<Writes> {
        let scenario = scenario.as_written();
        let timeline = Timeline::new(&scenario)?;
        Writes::measure(&timeline, &draw(&timeline, moments.max(1), FEWEST_ROWS))
    }

    pub fn is_hot(&self) -> bool {
        self.hotspot.is_some()
    }

    fn measure(timeline: &Timeline, drawn: &[Drawn]) -> Option<Writes> {
        let model = &timeline.scenario.model;
        let scale = Scale::new(model, model.regions.count());
        let moments: Vec<Moment> = drawn.iter().map(|drawn| scale.judge(&count(&drawn.keys, &model.regions))).collect();
        Some(Writes {
            rows_per_moment: drawn.first()?.keys.len(),
            hottest_write_share: median(&moments, |moment| moment.share),
            busy_regions: median(&moments, |moment| moment.busy_regions as f64) as usize,
            busy_servers: median(&moments, |moment| moment.busy_servers as f64) as usize,
            even_share: scale.even_share(),
            hot_share: scale.hot_share(),
            hotspot: Hotspot::find(timeline.scenario, drawn),
            hot_from: None,
            heavy_value: None,
            ordered_by: timeline.chosen_column().map(str::to_owned),
            moments,
        })
    }
}

/// Moments from all through the table's life, less those in which no row has a key.
fn draw(timeline: &Timeline, moments: usize, most_rows: usize) -> Vec<Drawn> {
    let mut random = Random::new(timeline.scenario.model.design.seed);
    let moment = |index: usize| {
        let position = (index as f64 + random.unit()) / moments as f64;
        timeline.moment(position, most_rows, &mut random).0
    };
    (0..moments).map(moment).filter(|drawn| drawn.keys.total_bytes() > 0).collect()
}
