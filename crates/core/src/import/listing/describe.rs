//! `describe`: the table's attributes and a hash for each family. It looks like Ruby, but its values
//! are not escaped and a terminal wraps it anywhere, so a value ends at the quote that the next pair or a brace follows.

use super::definition::{Change, Place};
use super::region::table_name;
use super::schema::Schema;
use super::shell_options::ENCRYPTION_KEY;
use super::{Format, ListingReader, Paste};
use crate::base::error::Error;
use crate::base::finding::Code;
use crate::base::words::import as say;
use crate::design::descriptor::options::Kind;
use crate::design::descriptor::unescaped;
use crate::import::lines::{is_chatter, is_row_count};

pub(crate) const READER: ListingReader = ListingReader { format: Format::Describe, recognises, read };

const FAMILIES: &str = "COLUMN FAMILIES DESCRIPTION";

fn recognises(lines: &[&str]) -> bool {
    lines.iter().any(|line| marks(line))
}

fn marks(line: &str) -> bool {
    line.trim() == FAMILIES
}

fn table(line: &str) -> Option<&str> {
    let rest = line.trim().strip_prefix("Table ")?;
    rest.strip_suffix(" is ENABLED").or(rest.strip_suffix(" is DISABLED"))
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let lines = paste.lines;
    let mut at = 0;
    while let Some(offset) = lines[at..].iter().position(|line| table(line).is_some() || marks(line)) {
        let first = at + offset;
        let goes_on = |line: &&&str| {
            !is_row_count(line) && table(line).is_none() && !line.starts_with("hbase:0") && !line.starts_with("hbase(")
        };
        at = first + 1 + lines[first + 1..].iter().take_while(goes_on).count();
        let text: String = lines[first..at].iter().copied().filter(|line| !is_chatter(line)).collect();
        let Some((attributes, families)) = text.split_once(FAMILIES) else { continue };
        let name = table_name(table(lines[first]).unwrap_or_default());
        let mut schema = Schema { table: name, line: first, changes: vec![Change::Create], ..Schema::default() };
        let found = describe(attributes, families, &mut schema).map_err(|error| error.on_line(first as u64 + 1))?;
        let printed = lines.get(at).and_then(|line| line.split_once(" row(s)")?.0.parse::<usize>().ok());
        if let Some(printed) = printed.filter(|&printed| printed > found) {
            schema.warn(Code::IncompleteListing, say::families_missing(found, printed));
        }
        paste.found.schemas.push(schema);
        for (line, used) in lines[first..at].iter().zip(&mut paste.used[first..at]) {
            *used |= !is_chatter(line);
        }
    }
    Ok(())
}

/// Gives the number of families.
fn describe(attributes: &str, mut families: &str, schema: &mut Schema) -> Result<usize, Error> {
    if let Some((_, hash)) = attributes.split_once('{') {
        // HBase 1 leaves out a closing brace here.
        read_hash(hash, None, schema)?;
    }
    let mut count = 0;
    while let Some((_, hash)) = families.split_once('{') {
        let name = key(hash).filter(|(key, _)| *key == "NAME").and_then(|(_, rest)| quoted(rest));
        let (name, rest) = name.ok_or_else(|| unreadable(hash))?;
        schema.changes.push(Change::AddFamily(name.to_owned()));
        families = read_hash(rest, Some(name), schema)?.ok_or_else(|| unreadable(hash))?;
        count += 1;
    }
    Ok(count)
}

fn unreadable(text: &str) -> Error {
    say::describe_damaged(text.trim().chars().take(40).collect::<String>()).into()
}

/// Reads the pairs after an opening brace. Gives the text after the closing one, if there is one.
fn read_hash<'a>(mut text: &'a str, family: Option<&str>, schema: &mut Schema) -> Result<Option<&'a str>, Error> {
    let mut inner = Vec::new();
    loop {
        text = text.trim_start_matches([' ', '\t', ',']);
        if text.is_empty() {
            return Ok(None);
        }
        if let Some(rest) = text.strip_prefix('}') {
            if inner.pop().is_none() {
                return Ok(Some(rest));
            }
            text = rest;
            continue;
        }
        let (name, rest) = key(text).ok_or_else(|| unreadable(text))?;
        if let Some(rest) = rest.strip_prefix('{') {
            inner.push(name);
            text = rest;
            continue;
        }
        let (printed, rest) = quoted(rest).ok_or_else(|| unreadable(text))?;
        let is_configuration = inner.last() == Some(&"CONFIGURATION");
        set(Place { family: family.map(str::to_owned), is_configuration, name: name.to_owned() }, printed, schema)?;
        text = rest;
    }
}

/// The name in `NAME =>` or `'name' =>`, and the text after the arrow.
fn key(text: &str) -> Option<(&str, &str)> {
    /// Longer than any name, so that a search for one soon ends.
    const LONGEST: usize = 1_000;
    let text = text.trim_start();
    let arrow = text[..text.floor_char_boundary(LONGEST)].find("=>")?;
    let typed = text[..arrow].trim_end();
    let name = match typed.strip_prefix('\'') {
        Some(quoted) => quoted.strip_suffix('\'').filter(|name| !name.contains("', '"))?,
        None if typed.contains([' ', '\'', ',', '{', '}']) => return None,
        None => typed,
    };
    (!name.is_empty()).then(|| (name, text[arrow + 2..].trim_start()))
}

/// The value that a text starts with, and the text after it.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('\'')?;
    let ends_value = |after: &str| match after.strip_prefix(',') {
        Some(next) => key(next).is_some(),
        None => after.starts_with('}') && !after.trim_start_matches('}').starts_with('\''),
    };
    let (end, _) = inside.match_indices('\'').find(|&(at, _)| ends_value(&inside[at + 1..]))?;
    Some((&inside[..end], &inside[end + 1..]))
}

fn set(place: Place, printed: &str, schema: &mut Schema) -> Result<(), Error> {
    // These carry notes, as in `65536 B (64KB)` and `86400 SECONDS (1 DAY)`.
    let amount = |kind: Kind| kind.stored(printed).ok_or_else(|| say::bad_option_value(&place.name, printed));
    let value = match place.name.as_str() {
        _ if place.is_configuration => printed.to_owned(),
        ENCRYPTION_KEY => {
            schema.warn(Code::UnreadSetting, say::key_not_carried());
            return Ok(());
        }
        "TTL" if place.family.is_some() => amount(Kind::Interval)?,
        "BLOCKSIZE" | "MOB_THRESHOLD" if place.family.is_some() => amount(Kind::Size)?,
        "MAX_FILESIZE" | "MEMSTORE_FLUSHSIZE" if place.family.is_none() => amount(Kind::Size)?,
        name => {
            let Ok(text) = unescaped(printed) else {
                schema.warn(Code::UnreadSetting, say::setting_not_text(name));
                return Ok(());
            };
            text
        }
    };
    schema.changes.push(Change::Set(place, value));
    Ok(())
}
