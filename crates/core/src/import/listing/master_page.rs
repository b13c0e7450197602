//! The table of regions on the master's page, which copies as tab-separated text. From 2.0 on, the
//! header has totals in brackets that break it over several lines.

use super::region::Region;
use super::row::Row;
use super::{Format, ListingReader, Paste};
use crate::base::bytes;
use crate::base::error::Error;
use crate::base::words::{Message, import as say};

pub(crate) const READER: ListingReader = ListingReader { format: Format::MasterPage, recognises, read };

const SERVER: &str = "Region Server";
const START_KEY: &str = "Start Key";
const END_KEY: &str = "End Key";

fn recognises(lines: &[&str]) -> bool {
    lines.iter().any(|line| marks(line))
}

fn marks(line: &str) -> bool {
    is_header(line)
        || has_lost_tabs(line)
        || line.split_once('\t').is_some_and(|(name, _)| Region::named(name).is_some())
}

fn is_header(line: &str) -> bool {
    line.trim_start().starts_with("Name") && line.contains("\tRegion Server")
}

/// Whether a line is the header or a row with spaces for its tabs. Empty cells can then not be told.
fn has_lost_tabs(line: &str) -> bool {
    let is_heading = |rest: &str| {
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit() || "()".contains(c));
        rest.starts_with(' ') && rest.trim_start().starts_with("Region Server ")
    };
    let is_row = |end: usize| {
        let (name, server) = (&line[..=end], line[end + 1..].split_whitespace().next().unwrap_or_default());
        let has_port = server.rsplit_once([':', ',']).is_some_and(|(_, port)| port.parse::<u64>().is_ok());
        has_port && name.split(',').next().is_some_and(|table| !table.contains(' ')) && Region::named(name).is_some()
    };
    (line.strip_prefix("Name").is_some_and(is_heading) || line.find(". ").is_some_and(is_row)) && !line.contains('\t')
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let mut header = None;
    for (at, line) in paste.lines.iter().enumerate() {
        let on_line = |message| Error::from(message).on_line(at as u64 + 1);
        if is_header(line) {
            let more = paste.lines[at + 1..].iter().take(20).take_while(|line| line.starts_with('(')).count();
            header = Some(Header::read(&paste.lines[at..=at + more].concat()));
            paste.used[at..=at + more].fill(true);
        } else if has_lost_tabs(line) {
            return Err(on_line(say::tabs_lost()));
        } else if let Some(named) = line.split_once('\t').and_then(|(name, _)| Region::named(name)) {
            let cells: Vec<&str> = line.trim().split('\t').map(str::trim).collect();
            let region = match &header {
                Some(header) => header.region(&named, &cells),
                None => without_header(&named, &cells),
            };
            paste.add_region(at, region.map_err(on_line)?);
        }
    }
    Ok(())
}

struct Header {
    /// Without their totals.
    names: Vec<String>,
    /// Whether tabs were added to line the columns up, so that a run of them shows no empty cell.
    is_lined_up: bool,
}

impl Header {
    fn read(line: &str) -> Header {
        let names = line.trim().split('\t').filter_map(|name| name.split('(').next()).map(str::trim);
        let names = names.filter(|name| !name.is_empty()).map(str::to_owned).collect();
        Header { names, is_lined_up: line.trim().contains("\t\t") }
    }

    fn region(&self, named: &Region, cells: &[&str]) -> Result<Region, Message> {
        if !self.is_lined_up && cells.len() == self.names.len() {
            return region(named, &self.names, cells);
        }
        // Only the two keys can be empty, and the name shows whether the first is.
        let mut filled: Vec<&str> = cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
        let is_first = named.start.as_ref().is_some_and(|start| start.trim_ascii().is_empty());
        for (name, may_be_empty) in [(START_KEY, is_first), (END_KEY, true)] {
            let column = self.names.iter().position(|known| known == name).filter(|&column| column <= filled.len());
            if let Some(column) = column.filter(|_| may_be_empty && filled.len() < self.names.len()) {
                filled.insert(column, "");
            }
        }
        if filled.len() != self.names.len() {
            return Err(say::ragged_listing(cells.len(), self.names.len()));
        }
        region(named, &self.names, &filled)
    }
}

/// Every release has the server after the name, and they differ from there on.
fn without_header(named: &Region, cells: &[&str]) -> Result<Region, Message> {
    let filled: Vec<&str> = cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
    region(named, &["Name", SERVER], &filled)
}

fn region(named: &Region, names: &[impl AsRef<str>], cells: &[&str]) -> Result<Region, Message> {
    let row = Row::new(names, cells);
    let key = |text: &str| if text == "-" { Vec::new() } else { bytes::parse(text) };
    if let Some((text, start)) = row.cell(START_KEY).zip(named.start.as_ref())
        && key(text) != start.trim_ascii()
        && bytes::parse(text) != start.trim_ascii()
        && bytes::parse(text) != *start
    {
        return Err(say::odd_cell(text, START_KEY));
    }
    let region = Region {
        end: row.cell(END_KEY).map(key),
        server: row.server(SERVER)?,
        size: row.size("StorefileSize")?,
        requests: row.count("Requests")?,
        ..named.clone()
    };
    Ok(region.with_requests(row.count("ReadRequests")?, row.count("WriteRequests")?))
}
