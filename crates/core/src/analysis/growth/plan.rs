//! Reads from a design and its rows what the simulation needs.

use super::course::Course;
use super::fill::Fill;
use super::policy::{Rule, default_policy, jitter};
use super::prefixes::Prefixes;
use super::simulate::{History, Ingest, simulate};
use crate::analysis::storage::heap_ratio;
use crate::analysis::writes::write_order;
use crate::base::units;
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::design::SplitPolicy;
use crate::design::sizing::SPLIT_LIMIT;
use crate::key::fields::FieldKind;

pub(super) const DAY: f64 = units::DAY as f64;

/// Enough rows to tell about 2,000 lanes apart.
const DRAWN_ROWS: usize = 8_192;

pub(super) struct Plan {
    pub policy: SplitPolicy,
    pub ingest: Ingest,
    pub prefixes: Prefixes,
    /// Each region's share of the rows.
    pub shares: Vec<f64>,
    /// Whether the shares come from rows. If not, they are equal.
    pub counted: bool,
    ratio: f64,
}

impl Plan {
    pub fn new(scenario: &Scenario, counts: &[u64], horizon: u32) -> Plan {
        Plan::of_rows(scenario, &scenario.spread(DRAWN_ROWS), counts, horizon)
    }

    /// For the findings, which need the order of the keys only under a TTL or a policy of prefixes.
    pub fn for_findings(scenario: &Scenario, counts: &[u64]) -> Plan {
        let model = &scenario.model;
        let keeps_prefixes = model.design.table_descriptor().kept_prefix().is_some();
        if keeps_prefixes || model.sizing.families.retention.is_some() {
            return Plan::new(scenario, counts, 1);
        }
        Plan::of_rows(scenario, &Drawn::default(), counts, 1)
    }

    fn of_rows(scenario: &Scenario, drawn: &Drawn, counts: &[u64], horizon: u32) -> Plan {
        let model = &scenario.model;
        let (table, cluster) = (&model.design.table, &model.design.cluster);
        let policy = table.split_policy.unwrap_or(default_policy(cluster.hbase_version));
        let sizing = &model.sizing;
        let stored_in = |millis: i64| Some(sizing.stored * millis as f64 / sizing.lifetime?);
        let sorted = in_key_order(drawn);
        let prefixes = Prefixes::new(model, &sorted);
        let ingest = Ingest {
            fill: fill(scenario, drawn, &sorted),
            bytes: sizing.stored * f64::from(horizon),
            described: generated_span(scenario).and_then(stored_in).unwrap_or(sizing.stored),
            kept: sizing.families.retention.and_then(stored_in).unwrap_or(f64::INFINITY),
            rule: Rule::of(policy, cluster.hbase_version),
            // A region is this large when the part of it that HBase looks at has reached the setting.
            region_size: table.region_size as f64 / sizing.families.deciding,
            flush_size: table.flush_size as f64 / sizing.families.deciding,
            flush_file: table.flush_size as f64 / heap_ratio(model) * sizing.ratio,
            jitter: jitter(cluster.hbase_version),
            servers: model.servers,
            split_limit: if cluster.servers.is_some() { SPLIT_LIMIT } else { usize::MAX },
            prefixes: prefixes.count,
            seed: model.design.seed,
        };
        let regions = model.regions.count();
        let fair = !scenario.is_partial_scan();
        let is_complete = scenario.sample.is_none() && counts.iter().sum::<u64>() == model.rows;
        let exact = || counts.iter().map(|&count| count as f64 / model.rows as f64).collect();
        let shares = if is_complete { Some(exact()) } else { shares(counts) };
        let shares = shares.filter(|shares| fair && shares.len() == regions);
        let counted = shares.is_some();
        let shares = shares.unwrap_or_else(|| vec![1.0 / regions as f64; regions]);
        Plan { policy, ingest, prefixes, shares, counted, ratio: sizing.ratio }
    }

    pub fn written(&self) -> f64 {
        self.ingest.bytes / self.ratio
    }

    pub fn run(&self, shares: &[f64]) -> (History, Course) {
        let history = simulate(&self.ingest, shares);
        let course = Course::new(&history, self.written(), self.ratio);
        (history, course)
    }
}

/// The milliseconds that generated rows cover, which need not be as long as the table takes to fill.
fn generated_span(scenario: &Scenario) -> Option<i64> {
    let key = scenario.model.key.as_ref().filter(|_| scenario.sample.is_none())?;
    key.used_fields().into_iter().find_map(|field| {
        let FieldKind::Time { span, .. } = key.fields[field].kind else { return None };
        Some(span)
    })
}

/// The keys with their indexes among the drawn rows. Rows with the same key are one row.
fn in_key_order(drawn: &Drawn) -> Vec<(&[u8], usize)> {
    let mut keys = drawn.keys.sorted();
    keys.dedup();
    let mut rows: Vec<_> = keys.iter().map(|&key| (key, 0)).collect();
    for (index, key) in drawn.keys.iter().enumerate() {
        rows[keys.partition_point(|&other| other < key)].1 = index;
    }
    rows.retain(|row| !row.0.is_empty());
    rows
}

fn fill(scenario: &Scenario, drawn: &Drawn, sorted: &[(&[u8], usize)]) -> Fill {
    let Some(order) = write_order(scenario, drawn).filter(|_| sorted.len() >= 20) else { return Fill::EVEN };
    let mut times = vec![0.0; order.len()];
    order.iter().enumerate().for_each(|(rank, &index)| times[index] = rank as f64 / order.len() as f64);
    Fill::from_times(&sorted.iter().map(|row| times[row.1]).collect::<Vec<_>>())
}

/// Counted shares, drawn towards their mean by as much of their spread as chance explains. Regions
/// that are sized to stay just under their threshold would otherwise split on noise. `None` when the
/// rows say nothing: there are none, or so few that chance explains even the empty regions.
fn shares(counts: &[u64]) -> Option<Vec<f64>> {
    let used: Vec<u64> = counts.iter().copied().filter(|&count| count > 0).collect();
    if used.is_empty() || (used.len() < counts.len() && real_spread(counts) == 0.0) {
        return None;
    }
    let (total, real) = (used.iter().sum::<u64>() as f64, real_spread(&used));
    let mean = total / used.len() as f64;
    let share = |&count: &u64| if count == 0 { 0.0 } else { (mean + real * (count as f64 - mean)) / total };
    Some(counts.iter().map(share).collect())
}

/// The part of the counts' variance that is not sampling noise; 0 if all of it could be.
fn real_spread(counts: &[u64]) -> f64 {
    let regions = counts.len() as f64;
    let mean = counts.iter().sum::<u64>() as f64 / regions;
    let squares: f64 = counts.iter().map(|&count| (count as f64 - mean) * (count as f64 - mean)).sum();
    let by_chance = mean * (regions + 3.0 * (2.0 * regions).sqrt());
    if squares > by_chance { 1.0 - mean * regions / squares } else { 0.0 }
}
