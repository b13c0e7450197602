//! A region server's `/jmx`. Its figures are members named
//! `Namespace_<ns>_table_<table>_region_<id>_metric_<name>`, and it has no keys. Names are found by
//! their anchors, so an excerpt made with `grep` reads as well as the whole JSON does.

use super::region::{Region, is_id, table_name};
use super::{Format, ListingReader, Paste, number};
use crate::base::error::Error;

pub(crate) const READER: ListingReader = ListingReader { format: Format::Jmx, recognises, read };

fn recognises(lines: &[&str]) -> bool {
    lines.iter().any(|line| marks(line))
}

fn marks(line: &str) -> bool {
    line.contains("\"Hadoop:service=HBase")
        || (line.contains("_metric_") && line.split('"').any(|name| metric(name).is_some()))
}

/// The namespace and table, the region's id and the metric. Table names hold underscores, so the id anchors them.
fn metric(name: &str) -> Option<(&str, &str, &str)> {
    let (region, metric) = name.rsplit_once("_metric_")?;
    let (table, id) = region.rsplit_once("_region_").filter(|(_, id)| is_id(id))?;
    Some((table.get(1..)?.strip_prefix("amespace_")?, id, metric))
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let mut server = None;
    let mut regions: Vec<Region> = Vec::new();
    for (at, line) in paste.lines.iter().enumerate() {
        paste.used[at] |= line.contains("\" :")
            || line.contains("\":")
            || line.trim_matches(['{', '}', '[', ']', ',', ' ']).is_empty();
        let pieces: Vec<&str> = line.split('"').collect();
        for (index, pair) in pieces.windows(2).enumerate() {
            if pair[0] == "tag.Hostname" {
                server = pieces.get(index + 2).map(|host| (*host).to_owned());
            }
            let Some((table, id, name)) = metric(pair[0]) else { continue };
            let value = number(pair[1].trim_matches([':', ',', ' ', '}', ']']));
            if regions.last().is_none_or(|last| last.id != id) {
                let table = table_name(&table.replacen("_table_", ":", 1));
                regions.push(Region { table, id: id.to_owned(), server: server.clone(), ..Region::default() });
            }
            match (regions.last_mut(), name) {
                (Some(region), "storeFileSize") => region.size = value,
                (Some(region), "readRequestCount") => region.reads = value,
                (Some(region), "writeRequestCount") => region.writes = value,
                (Some(region), "replicaid") => region.is_replica = value != Some(0),
                _ => {}
            }
        }
    }
    for region in regions.into_iter().filter(|region| !region.is_replica) {
        let (reads, writes) = (region.reads, region.writes);
        paste.found.regions.push(region.with_requests(reads, writes));
    }
    Ok(())
}
