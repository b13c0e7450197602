//! Whether what is read most fits in the block cache.

use serde::{Deserialize, Serialize};

use crate::analysis::reads::Query;
use crate::base::figure::Figure;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::words::{load as say, number};
use crate::design::model::Model;

/// What the queries of the last stretch of time read, beside the cache that could hold it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkingSet {
    /// The longest `in last`, in milliseconds.
    pub window: i64,
    /// What is written in that time, before compression: the cache holds blocks decompressed.
    pub bytes: f64,
    /// Of all servers together, if the design gives their number and their heap.
    pub cache: Option<f64>,
}

impl WorkingSet {
    pub fn new(model: &Model) -> Option<WorkingSet> {
        let (design, sizing, key) = (&model.design, &model.sizing, model.key.as_ref()?);
        let recent = |typed: &crate::design::Query| Query::parse(&typed.condition, &key.fields).ok()?.recent();
        let window = design.queries.iter().filter_map(recent).max()?;
        let share = window as f64 / sizing.lifetime.filter(|_| sizing.declared)?;
        let cluster = &design.cluster;
        let cache =
            cluster.servers.zip(cluster.heap).map(|(servers, heap)| servers as f64 * heap as f64 * cluster.cache_share);
        Some(WorkingSet { window, bytes: sizing.data * share.min(sizing.tables), cache })
    }

    pub fn finding(&self) -> Option<Finding> {
        let cache = self.cache.filter(|&cache| self.bytes > cache)?;
        Some(Finding::new(
            Code::WorkingSet,
            Severity::Note,
            Basis::Assumed,
            say::outgrows_cache(self.window, self.bytes, cache),
        ))
    }

    pub fn figure(&self) -> Figure {
        let working = match self.cache {
            Some(cache) => say::of_cache(self.window, self.bytes / cache, cache),
            None => say::no_cache(self.window),
        };
        Figure::new(say::working_set(), number::size(self.bytes), Basis::Assumed, working)
    }
}
