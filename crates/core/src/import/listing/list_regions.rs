//! `list_regions`: right-aligned cells between bars, under a header and a rule. A `|` in a key is
//! not escaped, so a row with too many is cut where the rule has them.

use super::region::Region;
use super::row::Row;
use super::{Format, ListingReader, Paste};
use crate::base::bytes;
use crate::base::error::Error;
use crate::base::words::{Message, import as say};

pub(crate) const READER: ListingReader = ListingReader { format: Format::ListRegions, recognises, read };

const COLUMNS: [&str; 7] = ["SERVER_NAME", "REGION_NAME", "START_KEY", "END_KEY", "SIZE", "REQ", "LOCALITY"];

fn recognises(lines: &[&str]) -> bool {
    lines.iter().any(|line| marks(line))
}

fn marks(line: &str) -> bool {
    is_header(line) || (line.contains(". |") && line.split('|').nth(1).and_then(Region::named).is_some())
}

fn is_header(line: &str) -> bool {
    line.split_once('|').is_some_and(|(first, _)| COLUMNS[..3].contains(&first.trim()))
}

fn is_rule(line: &str) -> bool {
    line.contains('-') && line.bytes().all(|byte| b" -|".contains(&byte))
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let (mut header, mut rule) = (COLUMNS.join("|") + "|", String::new());
    let mut at = 0;
    while at < paste.lines.len() {
        let first = at;
        let line = paste.lines[at];
        at += 1;
        if is_header(line) {
            // A terminal that wraps makes several lines of the header, of the rule and of each row.
            let wrapped = paste.lines[at..].iter().take(8).position(|line| is_rule(line)).unwrap_or_default();
            header = paste.lines[first..at + wrapped].concat();
            at += wrapped;
            let rule_lines = paste.lines[at..]
                .iter()
                .take(wrapped + 1)
                .take_while(|line| line.bytes().all(|byte| b" -|".contains(&byte)));
            let rule_lines = rule_lines.count();
            rule = unwrap(&paste.lines[at..at + rule_lines]);
            at += rule_lines;
            paste.used[first..at].fill(true);
        } else if line.contains(['|', ',']) {
            let pieces = pieces_of_row(&paste.lines[first..], rule.trim_end().len());
            let on_line = |message| Error::from(message).on_line(first as u64 + 1);
            let row = unwrap(&paste.lines[first..first + pieces]);
            let names: Vec<&str> = header.split('|').map(str::trim).collect();
            let cells = cells(&row, names.len(), &rule);
            if cells.len() != names.len() {
                // The last row of a paste that was cut short is left out, and the gap is reported.
                let is_last = paste.lines[first + pieces..].iter().all(|line| line.trim().is_empty());
                if marks(line) && !is_last {
                    return Err(on_line(say::ragged_listing(cells.len() - 1, names.len() - 1)));
                }
            } else if let Some(region) = region(&Row::new(&names, &cells)).map_err(on_line)? {
                at = first + pieces;
                paste.used[first..at].fill(true);
                paste.add_region(first, region);
            }
        }
    }
    Ok(())
}

/// How many lines the row that starts them takes, when a row is `width` long.
fn pieces_of_row(lines: &[&str], width: usize) -> usize {
    let longest = lines.iter().take(8).map(|line| line.len()).max().unwrap_or_default();
    // A row whose runs of spaces were collapsed is short too, but the line after it starts another.
    let is_whole = longest + 2 > width || lines.get(1).is_none_or(|next| marks(next) || next.ends_with(" rows"));
    if is_whole { 1 } else { width.div_ceil(longest.max(20)).min(lines.len()).min(9) }
}

/// Joins wrapped lines, giving back the spaces that an editor trimmed from their ends.
fn unwrap(lines: &[&str]) -> String {
    let width = lines.iter().map(|line| line.len()).max().unwrap_or_default();
    lines.iter().map(|line| (*line).to_owned() + &" ".repeat(width - line.len())).collect()
}

fn cells<'a>(row: &'a str, columns: usize, rule: &str) -> Vec<&'a str> {
    let (row, rule) = (row.trim_end(), rule.trim_end());
    let cells: Vec<&str> = row.split('|').collect();
    if cells.len() <= columns {
        cells
    } else if rule.is_empty() {
        row.split(" |").collect()
    } else {
        cut_like(row, rule).unwrap_or(cells)
    }
}

/// `None` if the row is not a region's.
fn region(row: &Row) -> Result<Option<Region>, Message> {
    // The name has the start key with the outer spaces that its own cell loses.
    let region = match row.cell("REGION_NAME") {
        Some(name) => Region::named(name),
        None => row.cell("START_KEY").map(|key| Region { start: Some(bytes::parse(key)), ..Region::default() }),
    };
    let Some(region) = region else { return Ok(None) };
    Ok(Some(Region {
        end: row.cell("END_KEY").map(bytes::parse),
        server: row.server("SERVER_NAME")?,
        size: row.size("SIZE")?,
        requests: row.count("REQ")?,
        ..region
    }))
}

/// Cuts from the right, since pasting may have changed the indent.
fn cut_like<'a>(row: &'a str, rule: &str) -> Option<Vec<&'a str>> {
    let mut cells = Vec::new();
    let mut start = 0;
    for (bar, _) in rule.match_indices('|') {
        let bar = (bar + row.len()).checked_sub(rule.len()).filter(|&bar| row.as_bytes()[bar] == b'|')?;
        cells.push(&row[start..bar]);
        start = bar + 1;
    }
    cells.push("");
    Some(cells)
}
