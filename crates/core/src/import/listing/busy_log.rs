//! `RegionTooBusyException` in the log of a client or a server. HBase 1 names the whole region, and
//! later releases only its id.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::region::{Region, is_id, server_name, table_name};
use super::{Format, ListingReader, Paste, groups};
use crate::base::error::Error;

pub(crate) const READER: ListingReader = ListingReader { format: Format::BusyLog, recognises, read };

/// Why a region refused writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blockage {
    /// Its memstore filled faster than it was flushed.
    Memstore,
    /// Too many threads wrote to one of its stores at once.
    Store,
    /// Its lock was held for too long, as by a bulk load or a close.
    Lock,
}

impl Blockage {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Blockage::Memstore => "memstore",
            Blockage::Store => "store",
            Blockage::Lock => "lock",
        }
    }
}

/// A region that refused writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blocked {
    pub region: Region,
    pub cause: Blockage,
    /// How many lines say so.
    pub times: u64,
}

fn recognises(lines: &[&str]) -> bool {
    lines.iter().any(|line| blocked(line).is_some())
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    for (at, line) in paste.lines.iter().enumerate() {
        let Some(blocked) = blocked(line) else { continue };
        paste.used[at] = true;
        match paste.found.blocked.last_mut() {
            Some(last) if last.region == blocked.region && last.cause == blocked.cause => last.times += 1,
            _ => paste.found.blocked.push(blocked),
        }
    }
    Ok(())
}

fn blocked(line: &str) -> Option<Blocked> {
    let (before, message) = line.split_once("RegionTooBusyException")?;
    let (cause, named) = match message.split_once("StoreTooBusy,") {
        Some((_, named)) => (Blockage::Store, named),
        None => match message.split_once("regionName=")? {
            (reason, named) if reason.contains("memstore limit") => (Blockage::Memstore, named),
            (reason, named) if reason.contains("lock") => (Blockage::Lock, named),
            _ => return None,
        },
    };
    let mut region = leading_region(named)?;
    if region.table.is_empty() {
        region.table = value_of("table=", before).map(table_name).unwrap_or_default();
    }
    region.server = named.split_once("server=").and_then(|(_, server)| server_name(server));
    Some(Blocked { region, cause, times: 1 })
}

fn value_of<'a>(name: &str, text: &'a str) -> Option<&'a str> {
    text.split_once(name)?.1.split([',', ' ']).next()
}

/// The region whose id or whole name starts the text. A start key may hold anything, so the id shows where a name ends.
fn leading_region(text: &str) -> Option<Region> {
    if let Some(id) = text.get(..32).filter(|id| is_id(id)) {
        return Some(Region { id: id.to_owned(), ..Region::default() });
    }
    let is_before_id = |&dot: &usize| text.get(dot + 1..dot + 33).is_some_and(is_id);
    let dot = text.match_indices('.').map(|(dot, _)| dot).find(is_before_id)?;
    Region::named(text.get(..dot + 34)?)
}

/// One for each region, the most often blocked first, with what `listed` knows of it.
pub(super) fn joined(reports: &[&Blocked], listed: &[Region]) -> Vec<Blocked> {
    let by_id: HashMap<&str, &Region> = listed.iter().map(|region| (region.id.as_str(), region)).collect();
    let mut all = Vec::new();
    for group in groups(reports.iter().map(|report| report.region.id.as_bytes()).collect()) {
        let mut blocked = reports[group[0]].clone();
        for &later in &group[1..] {
            blocked.region.update(&reports[later].region);
            blocked.times += reports[later].times;
        }
        if let Some(known) = by_id.get(blocked.region.id.as_str()) {
            let server = blocked.region.server.or(known.server.clone());
            blocked.region = Region { server, ..(*known).clone() };
        }
        all.push(blocked);
    }
    all.sort_by_key(|blocked| std::cmp::Reverse(blocked.times));
    all
}
