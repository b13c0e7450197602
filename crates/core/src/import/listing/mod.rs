//! What HBase and Hadoop print about a table. Each format is a file with one [`ListingReader`]. Every
//! reader that recognises a paste picks its own lines from it, so a whole session can be pasted.

pub mod busy_log;
pub mod create;
mod definition;
pub mod describe;
pub mod du;
pub mod get_splits;
pub mod jmx;
mod known;
pub mod list_regions;
pub mod master_page;
pub mod meta;
mod overlap;
pub mod phoenix;
mod region;
mod region_splitter;
mod row;
mod schema;
mod settings;
mod shell_options;
pub mod site;
mod snapshots;
pub mod splits_file;
pub mod status;
mod table;

use serde::{Deserialize, Serialize};

pub use busy_log::{Blockage, Blocked};
pub use region::Region;
pub use snapshots::{Interval, Recent};
pub use table::Table;
pub(crate) use table::groups;

use super::limits::MOST_LISTED_REGIONS;
use super::recognise::LISTING_READERS;
use super::{Format, Imported, Reading, lines, quoted, tidy};
use crate::base::draft::Edit;
use crate::base::error::Error;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::words::import as say;
use schema::Schema;

pub struct ListingReader {
    pub format: Format,
    /// Whether some of the lines are in this format.
    pub recognises: fn(&[&str]) -> bool,
    read: fn(&mut Paste) -> Result<(), Error>,
}

/// All that one or more pastes say, of any number of tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// A region comes once for each listing that names it, the earlier ones too.
    regions: Vec<Region>,
    schemas: Vec<Schema>,
    /// The live servers, whether or not they hold a region.
    servers: Vec<Server>,
    /// The settings of each `hbase-site.xml`.
    sites: Vec<Vec<Edit>>,
    blocked: Vec<Blocked>,
    findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Server {
    pub name: String,
    /// In bytes.
    pub heap: Option<u64>,
}

impl Listing {
    /// Adds a later paste, whose figures win.
    pub fn add(&mut self, later: &Listing) {
        let first = overlap::next_listing(&self.regions);
        self.regions
            .extend(later.regions.iter().map(|region| Region { listing: first + region.listing, ..region.clone() }));
        self.sites.extend_from_slice(&later.sites);
        self.blocked.extend_from_slice(&later.blocked);
        self.schemas.extend_from_slice(&later.schemas);
        self.findings.extend_from_slice(&later.findings);
        if !later.servers.is_empty() {
            self.servers.clone_from(&later.servers);
        }
    }
}

/// A text's lines, and what the readers have made of them so far.
struct Paste<'a> {
    lines: &'a [&'a str],
    /// Which lines some reader understood.
    used: Vec<bool>,
    had_byte_order_mark: bool,
    /// The lines that are only a time, each with that time.
    times: Vec<(usize, i64)>,
    found: Listing,
}

impl Paste<'_> {
    /// Adds a region that was read from the line at `index`.
    fn add_region(&mut self, index: usize, region: Region) {
        self.used[index] = true;
        // One more than the limit is kept, to show that it was passed.
        if !region.is_replica && self.found.regions.len() <= MOST_LISTED_REGIONS {
            let before = self.times.partition_point(|&(line, _)| line < index);
            let listed_at = self.times.get(before.saturating_sub(1)).map(|&(_, time)| time);
            self.found.regions.push(Region { listed_at, ..region });
        }
    }

    fn warn(&mut self, code: Code, message: crate::base::words::Message) {
        self.found.findings.push(Finding::new(code, Severity::Warning, Basis::Proved, message));
    }
}

/// Reads a text as `format`, or else as every format that is in it.
pub(super) fn read(text: &str, format: Option<Format>, had_byte_order_mark: bool) -> Result<Imported, Error> {
    let cleaned;
    let lines = if format == Some(Format::SplitsFile) {
        lines::split(text)
    } else {
        cleaned = tidy::clean(text);
        quoted::printed_lines(&cleaned)
    };
    let is_wanted = |reader: &&ListingReader| match format {
        Some(format) => reader.format == format,
        None => (reader.recognises)(&lines),
    };
    let readers: Vec<&ListingReader> = LISTING_READERS.iter().filter(is_wanted).collect();

    let mut used = vec![false; lines.len()];
    let timed = lines.iter().enumerate().filter(|_| format != Some(Format::SplitsFile));
    let times: Vec<(usize, i64)> = timed.filter_map(|(index, line)| Some((index, snapshots::time_of(line)?))).collect();
    times.iter().for_each(|&(index, _)| used[index] = true);
    let mut paste = Paste { lines: &lines, used, had_byte_order_mark, times, found: Listing::default() };
    let mut reading = Reading::default();
    for reader in &readers {
        let regions_before = paste.found.regions.len();
        let schemas_before = paste.found.schemas.len();
        let others_before = paste.found.sites.len() + paste.found.blocked.len();
        (reader.read)(&mut paste)?;
        if paste.found.regions.len() > MOST_LISTED_REGIONS {
            return Err(say::many_listed_regions(MOST_LISTED_REGIONS).into());
        }
        paste.found.regions[regions_before..].iter_mut().for_each(|region| region.format = Some(reader.format));
        overlap::number_listings(&mut paste.found.regions, regions_before);
        region::shorten_servers(&mut paste.found, regions_before);
        let found_others = paste.found.sites.len() + paste.found.blocked.len() > others_before;
        if found_others || paste.found.regions.len() > regions_before || paste.found.schemas.len() > schemas_before {
            reading.formats.push(reader.format);
        }
    }
    if reading.formats.is_empty() {
        let tried: Vec<&str> = readers.iter().map(|reader| reader.format.name()).collect();
        return Err(say::no_regions(tried.join(", ")).into());
    }
    for (index, line) in lines.iter().enumerate() {
        if !paste.used[index] {
            reading.ignored.add_line(index as u64 + 1, line);
        }
    }
    Ok(Imported { reading, listing: Some(paste.found), ..Imported::default() })
}

/// A count such as `1,520,000`.
fn number(text: &str) -> Option<u64> {
    text.trim().replace(',', "").parse().ok()
}

/// A size such as `2.10 GB` or `812.0 M`, in bytes. `unit` is for a number that has none.
fn size(text: &str, unit: u64) -> Option<u64> {
    let text = text.trim();
    let (digits, suffix) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && !".,".contains(c)).unwrap_or(text.len()));
    // Hadoop writes `2,1 G` in some locales.
    let decimal_comma = digits.split_once(',').is_some_and(|(_, after)| after.len() < 3);
    let value: f64 = digits.replace(',', if decimal_comma { "." } else { "" }).parse().ok()?;
    let power = |letter: char| "BKMGTPE".find(letter.to_ascii_uppercase()).map(|power| 1 << (10 * power));
    let unit = suffix.trim_start().chars().next().map_or(Some(unit), power)?;
    Some((value * unit as f64).round() as u64)
}

/// The text between the first `before` and the next `after`.
fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}
