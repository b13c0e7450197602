//! Joins what several pastes say into one table.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::known::unlisted;
use super::region::table_name;
use super::schema::{self, size_setting};
use super::{Blocked, Interval, Listing, Region, Server, busy_log, overlap, site, snapshots};
use crate::base::bytes::{self, Packed};
use crate::base::draft::{Draft, Edit};
use crate::base::error::Error;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::regions::Regions;
use crate::base::words::{Arg, Message, import as say};
use crate::design::Design;
use crate::design::descriptor::Descriptor;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Empty when no paste says.
    pub name: String,
    /// In key order, each with both keys. If no paste has keys, they are in the order of their ids.
    pub regions: Vec<Region>,
    /// Present when two listings tell what happened between them.
    pub interval: Option<Interval>,
    /// The live servers, if a paste lists them.
    pub servers: Vec<Server>,
    /// The regions that a log shows to have refused writes, the worst first.
    pub blocked: Vec<Blocked>,
    /// Its attributes, as settings of a design.
    pub settings: Vec<Edit>,
    /// What is wrong with the pastes themselves.
    pub findings: Vec<Finding>,
}

/// The positions of equal keys, in key order and then in their own.
pub(crate) fn groups(keys: Vec<&[u8]>) -> Vec<Vec<usize>> {
    let mut order: Vec<(&[u8], usize)> = keys.into_iter().zip(0..).collect();
    order.sort_unstable();
    order.chunk_by(|a, b| a.0 == b.0).map(|group| group.iter().map(|member| member.1).collect()).collect()
}

/// The edits that make `regions` a design's splits.
pub(super) fn manual_splits(regions: &Regions) -> Vec<Edit> {
    vec![Edit::remove("splits"), Edit::set("splits.method", "manual"), regions.keys_edit()]
}

impl Listing {
    /// The tables that the pastes name, the likeliest to be meant first: one that was described or
    /// pasted twice, then the one with most regions. HBase's own come last.
    pub fn tables(&self) -> Vec<String> {
        let of_schemas = self.schemas.iter().map(|schema| schema.table.as_str());
        let of_logs = self.blocked.iter().map(|blocked| blocked.region.table.as_str());
        let names: Vec<&str> =
            self.regions.iter().map(|region| region.table.as_str()).chain(of_schemas).chain(of_logs).collect();
        let mut ranked = Vec::new();
        for group in groups(names.iter().map(|name| name.as_bytes()).collect()) {
            let (name, last) = (names[group[0]], group[group.len() - 1]);
            let ids = group.iter().filter_map(|&index| self.regions.get(index)).map(|region| region.id.as_bytes());
            let singled_out = last >= self.regions.len() || groups(ids.collect()).len() < group.len();
            let rank = if name.starts_with("hbase:") { 2 } else { u64::from(!singled_out) };
            let listed = group.iter().filter(|&&index| index < self.regions.len()).count();
            let schemas = group[listed..].iter().filter_map(|index| self.schemas.get(index - self.regions.len()));
            let created = schemas.filter_map(|schema| schema.splits.as_ref());
            let regions = created.map(Regions::count).fold(listed, usize::max);
            if !name.is_empty() {
                ranked.push(((rank << 32) + u64::from(u32::MAX) - regions as u64, last as u64));
            }
        }
        ranked.sort_unstable();
        ranked.iter().map(|&(_, index)| names[index as usize].to_owned()).collect()
    }

    /// The table of that name, or else the likeliest.
    pub fn table(&self, name: Option<&str>) -> Result<Table, Error> {
        let tables = self.tables();
        let is_guess = name.is_none();
        let name = name.map(table_name).or(tables.first().cloned()).unwrap_or_default();
        if !tables.is_empty() && !tables.contains(&name) {
            return Err(say::no_such_table(name, tables.iter().take(20).collect::<Arg>()).into());
        }
        let is_mine = |table: &str| table.is_empty() || table == name;
        let schemas = || self.schemas.iter().filter(|schema| is_mine(&schema.table));
        let mut findings = self.findings.clone();
        let settings = schema::settings(schemas(), &mut findings)?;
        if is_guess && self.schemas.iter().any(|schema| !is_mine(&schema.table)) {
            let message = say::several_tables(&name, tables.iter().skip(1).take(20).collect::<Arg>(), tables.len());
            findings.push(Finding::new(Code::SeveralTables, Severity::Note, Basis::Proved, message));
        }
        let listed: Vec<&Region> = self.regions.iter().filter(|region| is_mine(&region.table)).collect();
        let mut table = Table {
            name: name.clone(),
            regions: joined(&listed),
            interval: None,
            servers: self.servers.clone(),
            blocked: Vec::new(),
            settings,
            findings,
        };
        site::add_defaults(&self.sites, &mut table.settings);
        table.blocked = self.blocked_in(&table);
        if table.has_keys() {
            table.settings.retain(|edit| !edit.path.starts_with("splits"));
            table.put_in_order();
        } else if let Some(splits) = schemas().filter_map(|schema| schema.splits.as_ref()).next_back() {
            table.report_unjoined(table.regions.len());
            let bounded = |at| Region {
                start: Some(splits.start(at).to_vec()),
                end: Some(splits.end(at).to_vec()),
                ..Region::default()
            };
            table.regions = (0..splits.count()).map(bounded).collect();
        }
        table.interval = snapshots::compare(&listed, &mut table.regions);
        Ok(table)
    }

    /// A log may give only a region's id. It is then this table's, unless it is listed under another.
    fn blocked_in(&self, table: &Table) -> Vec<Blocked> {
        if self.blocked.is_empty() {
            return Vec::new();
        }
        let is_other = |region: &Region| !region.table.is_empty() && region.table != table.name;
        let others: HashSet<&str> =
            self.regions.iter().filter(|region| is_other(region)).map(|region| region.id.as_str()).collect();
        let is_mine = |blocked: &&Blocked| !is_other(&blocked.region) && !others.contains(blocked.region.id.as_str());
        busy_log::joined(&self.blocked.iter().filter(is_mine).collect::<Vec<_>>(), &table.regions)
    }
}

/// One region for each id.
fn joined(regions: &[&Region]) -> Vec<Region> {
    let identity = |region: &Region| {
        if region.id.is_empty() { region.start.clone().unwrap_or_default() } else { region.id.clone().into_bytes() }
    };
    let identities: Packed = regions.iter().map(|region| identity(region)).collect();
    let join = |group: Vec<usize>| {
        let mut region = regions[group[0]].clone();
        group[1..].iter().for_each(|&later| region.update(regions[later]));
        let (reads, writes) = (region.reads, region.writes);
        if region.requests.is_none() { region.with_requests(reads, writes) } else { region }
    };
    groups(identities.iter().collect()).into_iter().map(join).collect()
}

impl Table {
    pub fn has_keys(&self) -> bool {
        self.regions.iter().any(|region| region.start.is_some())
    }

    /// A count of requests as a rate, if the time between two listings is known.
    pub fn per_second(&self, requests: f64) -> Option<f64> {
        Some(requests / self.interval?.seconds?)
    }

    /// Takes the user's word for the milliseconds between the two listings.
    pub fn set_elapsed(&mut self, millis: Option<i64>) {
        if let Some((interval, millis)) = self.interval.as_mut().zip(millis.filter(|&millis| millis > 0)) {
            interval.seconds = Some(millis as f64 / 1_000.0);
        }
    }

    /// Its regions' boundaries, to count keys into.
    pub fn splits(&self) -> Result<Regions, Error> {
        if !self.has_keys() {
            return Err(self
                .findings
                .iter()
                .find(|finding| finding.code == Code::SplitsElsewhere)
                .map_or_else(say::no_split_keys, |finding| finding.message.clone())
                .into());
        }
        Regions::new(
            &self.regions.iter().filter_map(|region| region.start.as_ref()).filter(|key| !key.is_empty()).collect(),
        )
    }

    /// The edits that give a design this table's splits, by their method if a statement named one.
    pub fn split_edits(&self) -> Result<Vec<Edit>, Error> {
        let method: Vec<Edit> = self.settings.iter().filter(|edit| edit.path.starts_with("splits")).cloned().collect();
        if method.is_empty() { Ok(manual_splits(&self.splits()?)) } else { Ok(method) }
    }

    /// This table as a design, with what `known` says of it that the listings do not.
    pub fn design(&self, known: Option<&Draft>) -> Draft {
        let mut draft = known.map_or_else(Draft::default, |known| unlisted(self, known));
        let placed =
            groups(self.regions.iter().filter_map(|region| Some(region.server.as_ref()?.as_bytes())).collect());
        let servers = placed.len().max(self.servers.len());
        draft.apply(&Vec::from_iter((servers > 1).then(|| Edit::set("cluster.servers", servers))));
        draft.with(&self.edits())
    }

    /// The edits that make a design describe this table.
    pub fn edits(&self) -> Vec<Edit> {
        let mut edits = self.settings.clone();
        // Many listings have no keys, and the table's findings tell of keys that cannot be splits.
        if let Ok(splits) = self.split_edits() {
            edits.extend(splits);
        }
        edits.extend((!self.name.is_empty()).then(|| Edit::set("table.name", self.name.as_str())));
        // Store files are measured after compression, so they stand for the data only at a ratio of 1.
        let stored = self.regions.iter().try_fold(0u64, |sum, region| sum.checked_add(region.size?));
        if let Some(stored) = stored.filter(|&stored| stored > 0) {
            edits.extend([Edit::set("table.data", size_setting(stored)), Edit::remove("table.compression_ratio")]);
        }
        edits
    }

    /// What its statement or its description sets.
    pub(crate) fn descriptor(&self) -> Descriptor {
        Design::read(&Draft::default().with(&self.settings)).map(|design| design.table_descriptor()).unwrap_or_default()
    }

    fn report(&mut self, severity: Severity, message: Message) {
        self.findings.push(Finding::new(Code::IncompleteListing, severity, Basis::Measured, message));
    }

    fn report_unjoined(&mut self, count: usize) {
        if count > 0 {
            self.report(Severity::Note, say::regions_unjoined(count));
        }
    }

    /// Sorts the regions, fills in their ends and reports where they do not meet.
    fn put_in_order(&mut self) {
        let (keyed, keyless): (Vec<Region>, Vec<Region>) =
            self.regions.drain(..).partition(|region| region.start.is_some());
        self.report_unjoined(keyless.len());
        self.regions = overlap::current(keyed);
        let mut gaps = Vec::new();
        let mut next_start = Vec::new();
        for region in self.regions.iter_mut().rev() {
            // A listing's cells lose the spaces around a key.
            match &region.end {
                Some(end) if end.trim_ascii() != next_start.trim_ascii() => gaps.push(end.clone()),
                _ => region.end = Some(next_start),
            }
            next_start = region.start.clone().unwrap_or_default();
        }
        if !next_start.is_empty() {
            gaps.push(next_start);
        }
        if let Some(first) = gaps.last() {
            self.report(Severity::Warning, say::regions_missing(gaps.len(), bytes::to_text(first)));
        }
        if let Some(damaged) = self.regions.iter().find(|region| region.is_damaged) {
            self.report(
                Severity::Warning,
                say::damaged_name(&damaged.id, self.regions.iter().filter(|region| region.is_damaged).count()),
            );
        }
    }
}
