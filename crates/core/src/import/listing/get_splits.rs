//! `get_splits`: a total, which counts regions and not splits, then a key a line, then the same keys
//! as a Ruby array.

use super::region::table_name;
use super::schema::Schema;
use super::{Format, ListingReader, Paste, number};
use crate::base::bytes::{self, Packed};
use crate::base::error::Error;
use crate::base::finding::Code;
use crate::base::regions::Regions;
use crate::base::words::import as say;
use crate::import::foreign::is_stray;
use crate::import::lines::{is_chatter, shell_command, without_prompt};
use crate::import::ruby::{self, Value};

pub(crate) const READER: ListingReader = ListingReader { format: Format::GetSplits, recognises, read };

fn recognises(lines: &[&str]) -> bool {
    lines.iter().any(|line| marks(line))
}

fn marks(line: &str) -> bool {
    total(line).is_some()
}

fn total(line: &str) -> Option<u64> {
    number(line.trim_start().strip_prefix("Total number of splits =")?)
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let mut table = String::new();
    for (at, line) in paste.lines.iter().enumerate() {
        if let Some(argument) = without_prompt(line).strip_prefix("get_splits") {
            table = table_name(argument.trim_matches(['\'', '"', ' ', '(', ')']));
        }
        let Some(regions) = total(line) else { continue };
        paste.used[at] = true;
        let keys = keys(paste, at + 1, regions.saturating_sub(1));
        if keys.len() as u64 + 1 < regions {
            paste.warn(Code::IncompleteListing, say::splits_missing(keys.len(), regions - 1));
        }
        let splits = Regions::new(&keys).map_err(|error| error.on_line(at as u64 + 1))?;
        paste.found.schemas.push(Schema {
            table: std::mem::take(&mut table),
            splits: Some(splits),
            ..Schema::default()
        });
    }
    Ok(())
}

/// The array is exact where a terminal has padded or wrapped the lines, so it wins when it is whole.
fn keys(paste: &mut Paste, first: usize, count: u64) -> Packed {
    let mut keys = Packed::default();
    for (at, line) in paste.lines.iter().enumerate().skip(first) {
        if shell_command(line).is_some() || marks(line) {
            break;
        }
        if let Some(array) = line.strip_prefix("=> ") {
            paste.used[at] = true;
            return array_keys(array).filter(|all| all.len() as u64 == count).unwrap_or(keys);
        }
        if (keys.len() as u64) < count && !line.trim().is_empty() && !is_chatter(line) && !is_stray(line) {
            paste.used[at] = true;
            keys.push(&bytes::parse(line.trim_end()));
        }
    }
    keys
}

fn array_keys(array: &str) -> Option<Packed> {
    let (values, _) = ruby::arguments(array, 1).ok()?;
    let [Value::List(items)] = values.as_slice() else { return None };
    Some(items.iter().map(|item| bytes::parse(&item.text())).collect())
}
