//! Whether the table's region and family counts suit its size and its cluster.

use super::{EARLIEST_SPLIT, SPLIT_LIMIT, Sizing, conflicts, ratio};
use crate::base::draft::{Edit, Setting};
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::regions::MAX_REGIONS;
use crate::base::words::{Message, sizing as say};
use crate::design::Design;
use crate::design::splits::Method;

/// HBase's reference guide calls two to three times the memstore's bound workable.
const WORKABLE_OVERCOMMIT: f64 = 3.0;

/// `regions` is how many the design's splits make.
pub fn findings(design: &Design, sizing: &Sizing, regions: usize) -> Vec<Finding> {
    let count = Count { design, sizing, regions };
    let sized = count
        .never_split()
        .or_else(|| count.too_few())
        .or_else(|| count.crowded_servers())
        .or_else(|| count.small_regions());
    let mut findings = conflicts::findings(design, sizing);
    findings.extend(ratio::finding(design));
    findings.extend(sized.or_else(|| count.not_a_multiple()));
    findings.extend(families(design));
    findings
}

fn assumed(code: Code, severity: Severity, message: Message) -> Finding {
    Finding::new(code, severity, Basis::Assumed, message)
}

struct Count<'a> {
    design: &'a Design,
    sizing: &'a Sizing,
    regions: usize,
}

impl Count<'_> {
    /// Offers another count, where the method takes one.
    fn offer(&self, finding: Finding, count: u64) -> Finding {
        let takes_count =
            matches!(self.design.splits.method, Method::Hex | Method::Decimal | Method::Uniform | Method::Range);
        if !takes_count || count == self.regions as u64 || !(3..=MAX_REGIONS as u64).contains(&count) {
            return finding;
        }
        finding.fix(say::use_regions(count), vec![Edit::set("splits.regions", count as usize)])
    }

    /// A small table that is seldom written may well stay one region.
    fn never_split(&self) -> Option<Finding> {
        let is_large = self.sizing.declared && self.sizing.exact > 1.0;
        let is_stuck = self.regions == 1 && !self.design.can_split() && (is_large || self.design.writes.rate.is_some());
        let severity = if is_large { Severity::Error } else { Severity::Warning };
        is_stuck.then(|| assumed(Code::TooFewRegions, severity, say::never_split()))
    }

    fn too_few(&self) -> Option<Finding> {
        let limit = self.design.table.region_size as f64;
        let deciding = self.sizing.families.deciding;
        let each = self.sizing.stored * deciding / self.regions as f64;
        let earliest = limit * EARLIEST_SPLIT;
        if !self.sizing.declared || !self.design.can_split() || each <= earliest * (1.0 + 1e-9) {
            return None;
        }
        let severity = if each > limit { Severity::Warning } else { Severity::Note };
        let fits_at = earliest * self.regions as f64 / (self.sizing.data * deciding);
        let message = if deciding < 1.0 {
            say::too_few_in_family(self.regions, each, earliest, fits_at)
        } else {
            say::too_few(self.regions, each, earliest, fits_at)
        };
        Some(self.offer(assumed(Code::TooFewRegions, severity, message), self.sizing.regions))
    }

    fn crowded_servers(&self) -> Option<Finding> {
        let cluster = &self.design.cluster;
        let each = self.regions as f64 / cluster.servers? as f64;
        let message = match cluster.heap.zip(self.sizing.memstore_regions) {
            Some((heap, bound)) if each > bound.max(1) as f64 * WORKABLE_OVERCOMMIT => {
                let memstore = heap as f64 * cluster.memstore_share / each;
                say::memstore_crowded(each, bound, memstore, self.design.table.flush_size)
            }
            _ if each >= SPLIT_LIMIT as f64 => say::split_limit(each, SPLIT_LIMIT),
            _ => return None,
        };
        let finding = assumed(Code::TooManyRegions, Severity::Warning, message);
        let fewer_will_do = self.sizing.declared && self.sizing.regions < self.regions as u64;
        Some(if fewer_will_do { self.offer(finding, self.sizing.regions) } else { finding })
    }

    fn small_regions(&self) -> Option<Finding> {
        let regions = self.regions as u64;
        (self.sizing.declared && regions > 100 && regions > self.sizing.regions.saturating_mul(10)).then(|| {
            let message = say::small_regions(regions, self.sizing.stored / regions as f64, self.sizing.regions);
            self.offer(assumed(Code::TooManyRegions, Severity::Note, message), self.sizing.regions)
        })
    }

    fn not_a_multiple(&self) -> Option<Finding> {
        let servers = self.design.cluster.servers?;
        let most = self.regions.div_ceil(servers);
        (most as f64 * servers as f64 >= 1.1 * self.regions as f64).then(|| {
            let message = say::not_a_multiple(self.regions, servers, most, most - 1);
            self.offer(assumed(Code::UnevenServers, Severity::Note, message), (most * servers) as u64)
        })
    }
}

fn families(design: &Design) -> Option<Finding> {
    let [first, _, _, ..] = design.table.families.as_slice() else { return None };
    let mut edits = vec![Edit::set("table.families", Setting::List(vec![first.name.as_str().into()]))];
    edits.extend((0..design.table.columns.len()).map(|index| Edit::remove(&format!("table.columns.{index}.family"))));
    let finding = assumed(Code::TooManyFamilies, Severity::Warning, say::many_families(design.table.families.len()));
    Some(finding.fix(say::keep_family(&first.name), edits))
}
