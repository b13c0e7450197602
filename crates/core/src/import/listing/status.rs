//! `status 'detailed'`: each live server, its totals, and then each of its regions as a quoted name
//! and a line of figures. It has every table's regions, and no end keys. HBase 3 renames the figures and gives them units.

use super::region::{Region, server_name};
use super::{Format, ListingReader, Paste, Server, groups, number, size};
use crate::base::error::Error;
use crate::base::units::MB;

pub(crate) const READER: ListingReader = ListingReader { format: Format::Status, recognises, read };

fn recognises(lines: &[&str]) -> bool {
    lines.iter().any(|line| marks(line))
}

fn marks(line: &str) -> bool {
    let line = line.trim();
    line.ends_with(" regionsInTransition") || line.starts_with("numberOfStores=") || line.starts_with("storeCount=")
}

/// The figure that has one of these names.
fn figure<'a>(line: &'a str, names: &[&str]) -> Option<&'a str> {
    let mut pairs = line.split(',').filter_map(|pair| pair.trim().split_once('='));
    pairs.find(|(name, _)| names.contains(name)).map(|(_, value)| value)
}

/// `host:port startcode`.
fn server(line: &str) -> Option<String> {
    let (address, start_code) = line.split_once(' ')?;
    number(address.split_once(':')?.1).and(number(start_code)).and_then(|_| server_name(address))
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let lines = paste.lines;
    let first_region = paste.found.regions.len();
    let (mut current, mut servers) = (None, Vec::new());
    for (at, line) in lines.iter().map(|line| line.trim()).enumerate() {
        let figures = || figures(&lines[at + 1..]);
        if let Some(name) = server(line).filter(|_| figures().0.starts_with("requestsPerSecond=")) {
            let (figures, length) = figures();
            servers.push(Server {
                name: name.clone(),
                heap: figure(&figures, &["maxHeapMB"]).and_then(|heap| size(heap, MB)),
            });
            current = Some(name);
            paste.used[at..=at + length].fill(true);
        } else if let Some((region, last)) = quoted_region(lines, at) {
            let (figures, length) = self::figures(&lines[last + 1..]);
            let size = figure(&figures, &["storefileSizeMB", "storeFileSize"]).and_then(|text| size(text, MB));
            let reads = figure(&figures, &["readRequestsCount", "readRequestCount"]).and_then(number);
            let writes = figure(&figures, &["writeRequestsCount", "writeRequestCount"]).and_then(number);
            let region = Region { server: current.clone(), size, ..region };
            paste.used[at..=last + length].fill(true);
            paste.add_region(at, region.with_requests(reads, writes));
        }
    }
    paste.found.servers = servers;
    if is_whole(lines) {
        fill_in_ends(&mut paste.found.regions[first_region..]);
    }
    Ok(())
}

/// Whether the lines hold one output, from its start to its end, in which every region is on some server.
fn is_whole(lines: &[&str]) -> bool {
    let ending = |end: &'static str| lines.iter().map(|line| line.trim()).filter(move |line| line.ends_with(end));
    ending(" regionsInTransition").eq(["0 regionsInTransition"]) && ending(" dead servers").eq(["0 dead servers"])
}

/// Ends each region where the next of its table starts, so that it can replace those that were merged into it.
fn fill_in_ends(regions: &mut [Region]) {
    for mut table in groups(regions.iter().map(|region| region.table.as_bytes()).collect()) {
        table.sort_by(|&a, &b| regions[b].start.cmp(&regions[a].start));
        let mut end = Some(Vec::new());
        for index in table {
            regions[index].end = std::mem::replace(&mut end, regions[index].start.clone());
        }
    }
}

/// The region whose name starts on the line `at`, and the line on which the name ends.
fn quoted_region(lines: &[&str], at: usize) -> Option<(Region, usize)> {
    lines[at].trim_start().strip_prefix('"')?;
    let last = at + lines[at..].iter().take(8).position(|line| line.trim_end().ends_with('"'))?;
    let quoted = lines[at..=last].concat();
    let name = quoted.trim().strip_prefix('"')?.strip_suffix('"')?;
    // Ruby's `dump` puts a backslash before `"`, `#` and the backslash itself.
    let plain: Vec<String> = name.split("\\\\").map(|piece| piece.replace('\\', "")).collect();
    Some((Region::named(&plain.join("\\"))?, last))
}

/// The figures that start `lines`, and how many lines a terminal made of them.
fn figures(lines: &[&str]) -> (String, usize) {
    let is_more = |line: &&&str| line.contains('=') && !line.starts_with("  ") && !line.starts_with(['"', '=']);
    let length = lines
        .first()
        .filter(|line| line.contains('='))
        .map_or(0, |_| 1 + lines[1..].iter().take(16).take_while(is_more).count());
    (lines[..length].concat().trim().to_owned(), length)
}
