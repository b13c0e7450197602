//! `scan 'hbase:meta'`: a row for each region of every table. A parent that has split stays for a
//! while beside its daughters, marked as offline.

use super::region::{Region, server_name};
use super::{Format, ListingReader, Paste, between};
use crate::base::bytes;
use crate::base::error::Error;
use crate::import::rows::scan::{Cell, Cells};

pub(crate) const READER: ListingReader = ListingReader { format: Format::Meta, recognises, read };

fn recognises(lines: &[&str]) -> bool {
    lines.iter().any(|line| marks(line))
}

fn marks(line: &str) -> bool {
    line.contains("column=info:regioninfo")
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let mut cells = Cells::new(paste.lines);
    let mut regions: Vec<Region> = Vec::new();
    let mut add = |cell: &Cell| {
        let (Some(region), Some((_, value))) = (Region::named(&cell.row), cell.text.split_once("value=")) else {
            return;
        };
        let value = value.trim_end();
        if cell.text.starts_with("column=info:regioninfo,") && !value.ends_with("SPLIT => true}") {
            let end = value.rsplit_once("ENDKEY => '").and_then(|(_, rest)| rest.rsplit_once('\'')).map(|(key, _)| key);
            regions.push(Region { end: end.map(read_key), ..region });
        } else if let Some(open) = regions.last_mut().filter(|open| open.id == region.id)
            && between(&cell.text, "column=", ",").is_some_and(|column| column == "info:server" || column == "info:sn")
        {
            open.server = server_name(value);
        }
    };
    for (at, line) in paste.lines.iter().enumerate() {
        paste.used[at] |= cells.line(at as u64 + 1, line, &mut add);
    }
    cells.close(&mut add);
    paste.found.regions.append(&mut regions);
    Ok(())
}

/// Some releases escape the value a second time, so that `\x80` comes as `\x5Cx80`.
fn read_key(text: &str) -> Vec<u8> {
    bytes::parse(&text.replace("\\x5Cx", "\\x"))
}
