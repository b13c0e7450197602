//! One moment's writes, counted by region, and whether they are hot.

use libm::log;
use serde::{Deserialize, Serialize};

use crate::analysis::balance::surprise;
use crate::base::bytes::Packed;
use crate::base::finding::Severity;
use crate::base::regions::Regions;
use crate::design::model::Model;

/// Times a server's even share that one region alone takes: a warning, and an error.
const WARNING_FACTOR: f64 = 1.5;
const ERROR_FACTOR: f64 = 2.5;
/// From here a count is an error as it stands, with no allowance for the luck of the busiest region.
const GROSS_FACTOR: f64 = 3.0;
/// A share that is exactly at a limit, as of four buckets on ten servers, is measured just under it half the time.
const TOLERANCE: f64 = 0.99;

/// What a key is judged for when the design gives no number of servers.
pub(super) const ASSUMED_SERVERS: usize = 10;

/// Even writes pass for hot in fewer than one moment in this many.
const NOISE_ODDS: f64 = 10_000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// The busiest region, and its share of the writes.
    pub region: usize,
    pub share: f64,
    /// The regions that take any writes, and the servers that they can be expected to be on.
    pub busy_regions: usize,
    pub busy_servers: usize,
    /// Whether that share is at least a warning, and whether it is an error.
    pub hot: bool,
    pub severe: bool,
}

/// The writes that one region takes.
#[derive(Clone, Copy)]
pub(crate) struct Load {
    pub region: usize,
    pub rows: u32,
}

pub(crate) fn judged_servers(model: &Model) -> usize {
    model.design.cluster.servers.unwrap_or(ASSUMED_SERVERS)
}

/// What counts as hot for a table on a cluster.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    regions: usize,
    servers: usize,
}

impl Scale {
    pub fn new(model: &Model, regions: usize) -> Scale {
        Scale { regions, servers: judged_servers(model) }
    }

    /// Writes are as even as they need be when each server has its share, however few regions
    /// take them. A key is judged for three servers at least, since clusters grow.
    pub fn even_share(self) -> f64 {
        1.0 / self.regions.min(self.servers.max(3)) as f64
    }

    /// The share from which a region is hot.
    pub fn hot_share(self) -> f64 {
        self.limit(WARNING_FACTOR)
    }

    /// With few regions, a limit lies no further than halfway from even to all.
    fn limit(self, factor: f64) -> f64 {
        f64::min(factor * self.even_share(), (1.0 + self.even_share()) / 2.0)
    }

    /// Whether a share of so many rows is more than chance gives the luckiest region.
    fn is_beyond_chance(self, share: f64, rows: f64) -> bool {
        let even = self.even_share();
        self.regions > 1 && share > even && surprise(share, even, rows) > log(NOISE_ODDS / even)
    }

    /// How grave a share is that was measured on so many rows, and has no luck in it.
    pub fn severity(self, share: f64, rows: f64) -> Option<Severity> {
        if !self.is_beyond_chance(share, rows) || share < TOLERANCE * self.limit(WARNING_FACTOR) {
            None
        } else if share < TOLERANCE * self.limit(ERROR_FACTOR) {
            Some(Severity::Warning)
        } else {
            Some(Severity::Error)
        }
    }

    /// The same for the greatest of many shares, which lies about √(2 ln n) standard deviations above its true value.
    pub fn severity_of_busiest(self, share: f64, rows: f64) -> Option<Severity> {
        if !self.is_beyond_chance(share, rows) {
            return None;
        }
        if share >= self.limit(GROSS_FACTOR) {
            return Some(Severity::Error);
        }
        self.severity(without_luck(share, rows), rows)
    }

    /// How grave a share is that follows from the declarations.
    pub fn severity_of_exact(self, share: f64) -> Option<Severity> {
        self.severity(share, f64::MAX)
    }

    pub fn judge(self, loads: &[Load]) -> Moment {
        let rows = total(loads).max(1.0);
        let busiest = busiest(loads);
        let share = f64::from(busiest.rows) / rows;
        let severity = self.severity_of_busiest(share, rows);
        Moment {
            region: busiest.region,
            share,
            busy_regions: loads.len(),
            busy_servers: self.servers_holding(loads.len()),
            hot: severity.is_some(),
            severe: severity == Some(Severity::Error),
        }
    }

    /// HBase gives each server as many regions, but any regions. This is the mean over all such assignments.
    fn servers_holding(self, busy_regions: usize) -> usize {
        if self.regions <= self.servers {
            return busy_regions;
        }
        let each = self.regions as f64 / self.servers as f64;
        let misses = |placed: usize| (1.0 - each / self.regions.saturating_sub(placed).max(1) as f64).max(0.0);
        let idle: f64 = (0..busy_regions).map(misses).product();
        (self.servers as f64 * (1.0 - idle)).round() as usize
    }
}

/// A busiest region's share of so many requests, less the luck that made it the busiest.
pub(crate) fn without_luck(share: f64, requests: f64) -> f64 {
    share - (-2.0 * log(share) * share * (1.0 - share) / requests).sqrt()
}

pub(super) fn total(loads: &[Load]) -> f64 {
    loads.iter().map(|load| f64::from(load.rows)).sum()
}

/// The first of those that take the most.
pub(super) fn busiest(loads: &[Load]) -> Load {
    loads.iter().rev().copied().max_by_key(|load| load.rows).unwrap_or(Load { region: 0, rows: 0 })
}

/// The regions that take any of the keys, in order. Rows that have no key are left out.
pub(super) fn count(keys: &Packed, regions: &Regions) -> Vec<Load> {
    loads(keys.iter().filter(|key| !key.is_empty()).map(|key| regions.locate(key) as u64).collect())
}

/// The same from the region of each request.
pub(crate) fn loads(mut places: Vec<u64>) -> Vec<Load> {
    places.sort_unstable();
    places.chunk_by(u64::eq).map(|run| Load { region: run[0] as usize, rows: run.len() as u32 }).collect()
}
