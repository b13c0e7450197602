//! What is wrong with a real table, from its regions' sizes and requests. Uneven regions are the
//! fault of the key or its splits. Even regions on uneven servers are the balancer's.

mod blocked;
mod collection;
mod commands;

use serde::{Deserialize, Serialize};

pub use collection::Collection;
pub use commands::Command;
pub(crate) use commands::warn_of_switches;

use crate::base::bytes;
use crate::base::draft::Draft;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::quote::ruby_text;
use crate::base::units::{KB, MB};
use crate::base::words::balance::sentences;
use crate::base::words::{Message, diagnosis as say, number};
use crate::design::Design;
use crate::import::{Region, Table, groups};

/// Regions that split by themselves lie between half and all of the region size, so less is no skew.
pub(super) const SKEWED: f64 = 2.0;
const BADLY_SKEWED: f64 = 4.0;
/// How much busier than it need be a server is before the assignment is blamed.
const BADLY_ASSIGNED: f64 = 1.5;
/// The most regions a server should hold, by HBase's reference guide.
const MOST_REGIONS: f64 = 200.0;
/// In regions.
const LARGE_TABLE: usize = 100;
/// The findings that blame the key or its splits.
const SKEW_CODES: [Code; 3] = [Code::UnevenSizes, Code::HotRegion, Code::EmptyRegions];

/// A figure that a paste may give for each region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    Size,
    Requests,
    Reads,
    Writes,
}

impl Measure {
    pub const ALL: [Measure; 4] = [Measure::Size, Measure::Requests, Measure::Reads, Measure::Writes];

    pub fn of(self, region: &Region) -> Option<u64> {
        let counts = region.recent.unwrap_or(region.counts());
        [region.size, counts.requests, counts.reads, counts.writes][self as usize]
    }

    pub(crate) fn noun(self) -> Message {
        [say::the_data, say::the_requests, say::the_reads, say::the_writes][self as usize]()
    }

    pub fn print(self, value: f64) -> String {
        if self == Measure::Size { number::size(value) } else { number::count(value as u64) }
    }

    /// Below this a region's figure is mostly rounding or chance. Listings round sizes up to whole MB.
    fn floor(self) -> f64 {
        if self == Measure::Size { 32.0 * MB as f64 } else { 200.0 }
    }
}

/// What the user knows of the cluster. It wins over what the pastes say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    pub servers: Option<usize>,
    /// In bytes.
    pub heap: Option<u64>,
    /// The milliseconds between two listings.
    pub elapsed: Option<i64>,
}

/// One server's part of the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServerLoad {
    pub name: String,
    pub regions: usize,
    /// By [`Measure`]; `None` where no region has the figure.
    pub totals: [Option<f64>; 4],
}

/// How one measure is spread over the regions that have it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub total: f64,
    pub mean: f64,
    /// The region with the most, and how much that is.
    pub top: usize,
    pub most: f64,
    regions: usize,
}

impl Spread {
    fn of(measure: Measure, regions: &[Region]) -> Option<Spread> {
        let figures = || regions.iter().enumerate().filter_map(|(index, region)| Some((index, measure.of(region)?)));
        let (top, most) = figures().rev().max_by_key(|figure| figure.1)?;
        let (total, regions): (f64, usize) = (figures().map(|figure| figure.1 as f64).sum(), figures().count());
        Some(Spread { total, mean: total / regions as f64, top, most: most as f64, regions })
    }

    /// The most over the mean.
    pub fn ratio(&self) -> f64 {
        if self.total > 0.0 { self.most / self.mean } else { 1.0 }
    }

    fn is_skewed(&self, measure: Measure) -> bool {
        self.regions > 1 && self.most >= measure.floor() && self.ratio() >= skewed_ratio(self.regions)
    }
}

/// Two regions cannot reach twice the mean, so there nearly all in one is skew too.
fn skewed_ratio(regions: usize) -> f64 {
    SKEWED.min(0.9 * regions as f64)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub verdict: Message,
    /// Which requests were counted, and how to learn more.
    pub counted: Option<Message>,
    /// By [`Measure`].
    pub spreads: [Option<Spread>; 4],
    /// By name, those without regions included.
    pub servers: Vec<ServerLoad>,
    /// Worst first.
    pub findings: Vec<Finding>,
    /// Shell commands that would even the sizes of the regions, and their number on each server.
    pub commands: Vec<Command>,
}

impl Diagnosis {
    /// The measures that the pastes give.
    pub fn measures(&self) -> Vec<Measure> {
        Measure::ALL.into_iter().filter(|&measure| self.spreads[measure as usize].is_some()).collect()
    }

    pub fn new(table: &Table, cluster: Cluster) -> Diagnosis {
        let spreads = Measure::ALL.map(|measure| Spread::of(measure, &table.regions));
        let servers = server_loads(table);
        // JMX covers one server, so the regions that it places say nothing of the cluster.
        let placed: usize = servers.iter().map(|server| server.regions).sum();
        let seen = if table.has_keys() && placed * 2 > table.regions.len() { servers.as_slice() } else { &[] };
        let server_count = seen.len().max(cluster.servers.unwrap_or_default());
        let may_be_more = server_count == 1 && cluster.servers.is_none() && table.servers.is_empty();
        let heap = cluster.heap.or(table.servers.iter().filter_map(|server| server.heap).min());
        let all = [
            blocked::finding(table),
            bad_assignment(&spreads, seen, server_count),
            uneven_sizes(table, &spreads),
            hot_region(table, &spreads),
            empty_regions(table),
            if may_be_more { one_server(&seen[0]) } else { crowded_servers(table, server_count, heap) },
        ];
        let all: Vec<Finding> = all.into_iter().flatten().chain(table.findings.clone()).collect();
        let of = |severity| all.iter().filter(move |finding| finding.severity == severity).cloned();
        let findings: Vec<Finding> =
            [Severity::Error, Severity::Warning, Severity::Note].into_iter().flat_map(of).collect();
        // The balancer evens the numbers of regions, and hardly their load.
        let is_crowded = seen.iter().any(|server| server.regions > placed.div_ceil(server_count.max(1)) + 1);
        let badly_assigned =
            warns(&findings, &[Code::OneServer]) || (is_crowded && warns(&findings, &[Code::BadAssignment]));
        let commands = commands::to_even(table, &spreads, badly_assigned, warns(&findings, &SKEW_CODES));
        let counted = spreads[Measure::Requests as usize].map(|requests| counted(table, requests.total));
        Diagnosis { verdict: verdict(&findings, &spreads), counted, spreads, servers, findings, commands }
    }

    /// The measure by which a region is hot, and how it is spread. Writes come before reads.
    pub fn heat(&self) -> Option<(Measure, Spread)> {
        heat(&self.spreads)
    }
}

fn heat(spreads: &[Option<Spread>; 4]) -> Option<(Measure, Spread)> {
    let skewed =
        |measure: Measure| Some((measure, spreads[measure as usize].filter(|spread| spread.is_skewed(measure))?));
    [Measure::Writes, Measure::Reads, Measure::Requests].into_iter().find_map(skewed)
}

fn counted(table: &Table, requests: f64) -> Message {
    let Some(interval) = table.interval else {
        let name = if table.name.is_empty() { "TABLE" } else { &table.name };
        return say::lifetime_counts(format!("puts Time.now; list_regions {}", ruby_text(name)));
    };
    let counted = match interval.seconds {
        Some(seconds) => say::rates(requests, seconds * 1_000.0, requests / seconds),
        None => say::shares_only(requests),
    };
    let counted = if interval.is_reversed { sentences(counted, say::reversed()) } else { counted };
    if interval.restarted == 0 { counted } else { sentences(counted, say::restarted(interval.restarted)) }
}

fn warns(findings: &[Finding], codes: &[Code]) -> bool {
    findings.iter().any(|finding| finding.severity < Severity::Note && codes.contains(&finding.code))
}

fn verdict(findings: &[Finding], spreads: &[Option<Spread>; 4]) -> Message {
    let is_small = |measure: Measure| spreads[measure as usize].is_none_or(|spread| spread.most < measure.floor());
    match (warns(findings, &[Code::BadAssignment, Code::OneServer]), warns(findings, &SKEW_CODES)) {
        (true, true) => say::verdict_both(),
        (true, false) if warns(findings, &[Code::OneServer]) => say::verdict_one_server(),
        (true, false) => say::verdict_assignment(),
        (false, true) => say::verdict_key(),
        _ if warns(findings, &[Code::BlockedRegion]) => say::verdict_blocked(),
        _ if warns(findings, &[Code::CrowdedServers]) => say::verdict_crowded(),
        _ if spreads.iter().all(Option::is_none) => say::verdict_no_figures(),
        _ if Measure::ALL.into_iter().all(is_small) => say::verdict_too_small(),
        _ => say::verdict_even(),
    }
}

/// A listing shows only the servers that hold a region. A test cluster may well have one, but not for a large table.
fn one_server(server: &ServerLoad) -> Option<Finding> {
    let severity = if server.regions >= LARGE_TABLE { Severity::Warning } else { Severity::Note };
    (server.regions > 1).then(|| found(Code::OneServer, severity, say::one_server(server.regions, &server.name)))
}

fn found(code: Code, severity: Severity, message: Message) -> Finding {
    Finding::new(code, severity, Basis::Measured, message)
}

fn severity(ratio: f64) -> Severity {
    if ratio >= BADLY_SKEWED { Severity::Error } else { Severity::Warning }
}

fn server_loads(table: &Table) -> Vec<ServerLoad> {
    let placed: Vec<&Region> = table.regions.iter().filter(|region| region.server.is_some()).collect();
    let of_regions = placed.iter().filter_map(|region| region.server.as_deref());
    let names: Vec<&str> = of_regions.chain(table.servers.iter().map(|server| server.name.as_str())).collect();
    let load = |group: Vec<usize>| {
        let regions = || group.iter().filter_map(|&index| placed.get(index));
        let total =
            |measure: Measure| regions().filter_map(|region| measure.of(region)).map(|n| n as f64).reduce(|a, b| a + b);
        ServerLoad { name: names[group[0]].to_owned(), regions: regions().count(), totals: Measure::ALL.map(total) }
    };
    groups(names.iter().map(|name| name.as_bytes()).collect()).into_iter().map(load).collect()
}

/// A server holds far more than a fair assignment of the same regions would give it: by count, or
/// else by requests or size. One huge region must sit somewhere, and that is not the balancer's fault.
fn bad_assignment(spreads: &[Option<Spread>; 4], servers: &[ServerLoad], count: usize) -> Option<Finding> {
    let fullest = servers.iter().max_by_key(|server| server.regions)?;
    let placed: usize = servers.iter().map(|server| server.regions).sum();
    let fair = placed.div_ceil(count);
    let excess = fullest.regions as f64 / fair as f64;

    if excess >= BADLY_ASSIGNED && fullest.regions > fair + 1 {
        return Some(found(
            Code::BadAssignment,
            severity(excess),
            say::crowded_server(&fullest.name, fullest.regions, placed, count, fair),
        ));
    }
    [Measure::Requests, Measure::Size].into_iter().find_map(|measure| {
        let spread = spreads[measure as usize].filter(|spread| spread.most >= measure.floor())?;
        let load = |server: &ServerLoad| server.totals[measure as usize].unwrap_or_default();
        let busiest = servers.iter().max_by_key(|server| load(server) as u64)?;
        // Placing the largest regions first never does worse than the mean load plus part of a region.
        let reachable = spread.most.max(spread.total / count as f64 + spread.mean.min(spread.most) * 0.5);
        let share = load(busiest) / spread.total;
        let what = measure.noun();
        (load(busiest) >= BADLY_ASSIGNED * reachable)
            .then(|| found(Code::BadAssignment, Severity::Warning, say::busy_server(&busiest.name, share, what, count)))
    })
}

/// A region by its number and start key, or by its id when it has no keys.
fn describe(table: &Table, index: usize) -> Message {
    match &table.regions[index].start {
        Some(start) if start.is_empty() => say::first_region(),
        Some(start) => say::region_from(index, bytes::to_text(start)),
        None => say::region_with_id(&table.regions[index].id),
    }
}

fn uneven_sizes(table: &Table, spreads: &[Option<Spread>; 4]) -> Option<Finding> {
    let sizes = spreads[Measure::Size as usize].filter(|spread| spread.is_skewed(Measure::Size))?;
    let message = say::uneven_sizes(describe(table, sizes.top), sizes.most, sizes.ratio(), sizes.mean);
    Some(found(Code::UnevenSizes, severity(sizes.ratio()), message))
}

fn hot_region(table: &Table, spreads: &[Option<Spread>; 4]) -> Option<Finding> {
    let (measure, spread) = heat(spreads)?;
    let (region, share) = (describe(table, spread.top), spread.most / spread.total);
    let mut message = match table.interval {
        Some(_) => say::hot_region_now(region, spread.most, spread.total, measure.noun(), share, spread.ratio()),
        None => say::hot_region(region, share, measure.noun(), spread.ratio()),
    };
    if let Some(rate) = table.per_second(spread.most) {
        message = sentences(message, say::a_second(rate));
    }
    if measure != Measure::Reads && is_hot_end(table, &spread) {
        message = say::hot_end(message);
    }
    Some(found(Code::HotRegion, severity(spread.ratio()), message))
}

/// Whether most of the load is on the first or the last region, as it is under a key that follows time.
pub(crate) fn is_hot_end(table: &Table, spread: &Spread) -> bool {
    let last = table.regions.len() - 1;
    table.has_keys() && last >= 2 && (spread.top == 0 || spread.top == last) && spread.most * 2.0 > spread.total
}

/// An empty region's directory still holds a few bytes, and rows that are not flushed yet show only as requests.
pub(super) fn is_empty(region: &Region) -> bool {
    region.size.is_some_and(|size| size < KB) && region.writes.or(region.requests).is_none_or(|count| count == 0)
}

fn empty_regions(table: &Table) -> Option<Finding> {
    let (empty, all) = (table.regions.iter().filter(|region| is_empty(region)).count(), table.regions.len());
    let first = table.regions.iter().position(is_empty).filter(|_| empty < all)?;
    // A table that has had only a few rows is mostly empty whatever its key.
    let is_used = table
        .regions
        .iter()
        .any(|region| Measure::ALL.iter().any(|m| m.of(region).is_some_and(|n| n as f64 >= m.floor())));
    let severity = if empty > 1 && empty * 10 >= all && is_used { Severity::Warning } else { Severity::Note };
    Some(found(Code::EmptyRegions, severity, say::empty_regions(empty, all, describe(table, first))))
}

/// The memstore is shared by all the regions that a server writes to. With too many, each flushes
/// tiny files, and compaction never catches up.
fn crowded_servers(table: &Table, servers: usize, heap: Option<u64>) -> Option<Finding> {
    let design =
        Design::read(&Draft::default().with(&table.settings)).or_else(|_| Design::read(&Draft::default())).ok()?;
    let each = |regions: usize| (regions as f64 / servers as f64).round();
    let all = Some(each(table.regions.len())).filter(|_| servers > 0)?;
    let Some(heap) = heap else {
        return (all > MOST_REGIONS)
            .then(|| found(Code::CrowdedServers, Severity::Warning, say::many_regions(all, MOST_REGIONS)));
    };
    let written = each(table.regions.iter().filter(|region| region.writes.or(region.requests) != Some(0)).count());
    let memstore = heap as f64 * design.cluster.memstore_share / design.table.families.len() as f64;
    let suited = (memstore / design.table.flush_size as f64).floor();
    let message = say::small_memstores(written, heap, suited, memstore / written, design.table.flush_size);
    // The guide calls two to three times the figure workable.
    (written > 3.0 * suited.max(1.0)).then(|| found(Code::CrowdedServers, severity(written / (3.0 * suited)), message))
}
