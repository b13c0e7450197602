//! `hdfs dfs -du` of a table's directory: a size, perhaps the size with replicas, and a path that
//! ends in `namespace/table/<id>`. It has no keys.

use super::region::{Region, is_id, table_name};
use super::{Format, ListingReader, Paste, size};
use crate::base::error::Error;

pub(crate) const READER: ListingReader = ListingReader { format: Format::Du, recognises, read };

fn recognises(lines: &[&str]) -> bool {
    lines.iter().any(|line| marks(line))
}

fn marks(line: &str) -> bool {
    region(line).is_some()
}

fn region(line: &str) -> Option<Region> {
    let (sizes, path) = line.trim().rsplit_once([' ', '\t'])?;
    let mut folders = path.trim_end_matches('/').rsplit('/');
    let (id, table, namespace) = (folders.next().filter(|id| is_id(id))?, folders.next()?, folders.next()?);
    let mut words = sizes.split_whitespace();
    let (digits, unit) = (words.next()?, words.next().filter(|word| word.starts_with(char::is_alphabetic)));
    // Before 0.96 there were no namespaces, and a table lay right under the root.
    let namespace = if folders.next() == Some("data") { namespace } else { "default" };
    let size = size(&[digits, unit.unwrap_or_default()].concat(), 1)?;
    Some(Region {
        table: table_name(&[namespace, table].join(":")),
        id: id.to_owned(),
        size: Some(size),
        ..Region::default()
    })
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    for (at, line) in paste.lines.iter().enumerate() {
        if let Some(region) = region(line) {
            paste.add_region(at, region);
        }
    }
    Ok(())
}
