//! How a table splits as it grows, and what a bulk load into it looks like.

mod bulk;
mod course;
mod explain;
mod fill;
mod findings;
mod plan;
mod policy;
mod prefixes;
mod schedule;
mod simulate;

use serde::{Deserialize, Serialize};

pub use bulk::BulkLoad;
pub use course::{Course, Storm};
pub use fill::Fill;
pub use findings::findings;
pub use policy::{Rule, default_policy, jitter};
pub use schedule::Batch;
pub use simulate::{History, Ingest, Split, simulate};

use crate::analysis::storage::heap_ratio;
use crate::data::scenario::Scenario;
use crate::design::SplitPolicy;
use crate::design::model::Model;
use plan::{DAY, Plan};

/// A run goes on to this many times the table's planned size, unless the user picks another. A
/// well-sized table does nothing until it is full.
pub const DEFAULT_HORIZON: u32 = 2;

/// Amounts written are bytes before compression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    pub policy: SplitPolicy,
    pub rule: Rule,
    pub fill: Fill,
    /// The table's size in the design, and what is written in the whole run.
    pub planned: f64,
    pub written: f64,
    /// What is written in a day, if the design tells. Cells that a shorter TTL takes early are left out of the run.
    pub daily: Option<f64>,
    /// The table as it is designed.
    pub course: Course,
    /// The same table created as one region, if it is not.
    pub unsplit: Option<Course>,
    /// Manual splits that forestall the first storm of full regions.
    pub schedule: Vec<Batch>,
    pub flushes: f64,
    /// The heap at which a memstore is flushed.
    pub flush_heap: f64,
    pub compactions: f64,
    pub bulk_load: BulkLoad,
}

impl Growth {
    /// Writes `horizon` times the table's planned size. `counts` is the counted rows of each region.
    pub fn new(scenario: &Scenario, counts: &[u64], horizon: u32) -> Growth {
        let (model, table) = (&scenario.model, &scenario.model.design.table);
        let plan = Plan::new(scenario, counts, horizon.max(1));
        let (history, course) = plan.run(&plan.shares);
        let flush_heap = flush_heap(model, &plan, course.final_regions());
        let flushes = (plan.written() * heap_ratio(model) / flush_heap).floor();
        let families = table.families.len() as f64;
        // A compaction leaves one file, so the next needs one flush fewer.
        let minor = (flushes / f64::from(table.compaction_threshold - 1)).floor();
        Growth {
            policy: plan.policy,
            rule: plan.ingest.rule,
            fill: plan.ingest.fill,
            planned: model.sizing.data,
            written: plan.written(),
            daily: model.sizing.lifetime.map(|millis| model.sizing.data / millis * DAY),
            unsplit: (plan.shares.len() > 1).then(|| plan.run(&[1.0]).1),
            schedule: schedule::batches(model, &history, &course),
            flushes,
            flush_heap,
            compactions: families * (minor + 2.0 * course.splits as f64),
            bulk_load: BulkLoad::new(&plan, &model.sizing),
            course,
        }
    }
}

/// The flush size, or less when the regions being written on a server do not all fit in its memstore.
fn flush_heap(model: &Model, plan: &Plan, regions: u32) -> f64 {
    let cluster = &model.design.cluster;
    let flush_size = model.design.table.flush_size as f64;
    let Some(heap) = cluster.heap else { return flush_size };
    let fill = plan.ingest.fill;
    let written = (f64::from(regions) / fill.steps).max(fill.lanes).min(regions.into());
    let on_server = (written / model.servers as f64).ceil();
    flush_size.min(heap as f64 * cluster.memstore_share / on_server)
}
