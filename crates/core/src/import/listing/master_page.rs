//! The table of regions on the master's page, which copies as tab-separated text. From 2.0 on, the
//! header has totals in brackets that break it over several lines.

use super::region::{Region, server_name};
use super::{Format, Paste, Reader, number, size};
use crate::bytes;
use crate::error::Error;
use crate::units::MB;

pub(super) const READER: Reader = Reader { format: Format::MasterPage, marks, read };

fn marks(line: &str) -> bool {
    is_header(line) || line.split_once('\t').is_some_and(|(name, _)| Region::named(name).is_some())
}

fn is_header(line: &str) -> bool {
    line.trim_start().starts_with("Name") && line.contains("\tRegion Server")
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let mut header = "Name\tRegion Server".to_owned();
    for (at, line) in paste.lines.iter().enumerate() {
        if is_header(line) {
            let more = paste.lines[at + 1..].iter().take(20).take_while(|line| line.starts_with('(')).count();
            header = paste.lines[at..=at + more].concat();
            paste.used[at..=at + more].fill(true);
        } else if let Some(region) = region(line, &header) {
            paste.add_region(at, region);
        }
    }
    Ok(())
}

fn region(line: &str, header: &str) -> Option<Region> {
    let (name, _) = line.split_once('\t')?;
    let region = Region::named(name)?;
    let cell = |wanted: &str| {
        let column = header.split('\t').position(|name| name.split('(').next().map(str::trim) == Some(wanted))?;
        line.split('\t').nth(column).map(str::trim)
    };
    let region = Region {
        end: cell("End Key").map(|key| if key == "-" { Vec::new() } else { bytes::parse(key) }),
        server: cell("Region Server").filter(|server| *server != "not deployed").and_then(server_name),
        size: cell("StorefileSize").and_then(|text| size(text, MB)),
        requests: cell("Requests").and_then(number),
        ..region
    };
    Some(region.with_requests(cell("ReadRequests").and_then(number), cell("WriteRequests").and_then(number)))
}
