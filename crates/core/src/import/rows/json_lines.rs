//! JSON Lines: an object on each line. Numbers keep their digits, however many, and the members of
//! an inner object become columns named `outer_inner`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{MOST_COLUMNS, Output, RowReader};
use crate::base::error::Error;
use crate::base::names::{name_letters, same_name};
use crate::base::words::import as say;
use crate::import::{Options, Reading};

/// How deep objects may nest.
const DEEPEST: usize = 32;
/// How many columns with gaps get a note, besides those that feed the design.
const MOST_NOTES: usize = 5;
/// The most columns for each member of the fullest line. With more, the names are data and not columns.
const MOST_COLUMNS_A_MEMBER: usize = 100;

/// The object on a line, also where the lines are the items of one array.
fn object(line: &str) -> &str {
    line.trim().trim_start_matches(['[', '\u{FEFF}']).trim_end_matches([',', ']']).trim()
}

pub(in crate::import) fn recognises(head: &[&str]) -> bool {
    let opens_object = |line: &str| match line.strip_prefix('{') {
        // A brace on its own may be a key.
        Some("") => head.iter().any(|line| line.contains("\":") || line.contains("\" :")),
        Some(rest) => rest.trim_start().starts_with('"') && rest.contains(':'),
        None => false,
    };
    head.iter().map(|line| object(line)).filter(|line| !line.is_empty()).take(20).any(opens_object)
}

/// A JSON string, borrowed from its line unless it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

struct Member<'a> {
    name: Cow<'a, str>,
    /// `None` for `null`. An array stays as it was written.
    value: Option<Cow<'a, str>>,
}

/// Collects an object's members in their order, with their values unparsed.
struct RawMembers;

impl<'a> Visitor<'a> for RawMembers {
    type Value = Vec<(Text<'a>, &'a RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(entries)
    }
}

enum Unread {
    NoObject,
    TooDeep,
}

impl From<serde_json::Error> for Unread {
    fn from(_: serde_json::Error) -> Unread {
        Unread::NoObject
    }
}

/// The members of an object that lies inside `depth` others, with those of its inner objects in their place.
fn members(object: &str, depth: usize) -> Result<Vec<Member<'_>>, Unread> {
    if depth >= DEEPEST {
        return Err(Unread::TooDeep);
    }
    let mut parser = serde_json::Deserializer::from_str(object);
    let entries = parser.deserialize_map(RawMembers)?;
    parser.end()?;

    let mut found = Vec::with_capacity(entries.len());
    for (Text(name), raw) in entries {
        let raw = raw.get();
        if raw.starts_with('{') {
            for inner in members(raw, depth + 1)? {
                found.push(Member { name: format!("{name}_{}", inner.name).into(), value: inner.value });
            }
        } else if raw.starts_with('"') {
            let Text(text) = serde_json::from_str(raw)?;
            found.push(Member { name, value: Some(text) });
        } else if raw == "null" {
            found.push(Member { name, value: None });
        } else {
            found.push(Member { name, value: Some(raw.into()) });
        }
    }
    Ok(found)
}

/// The names that head the columns.
#[derive(Default)]
struct Columns {
    names: Vec<String>,
    by_name: HashMap<String, usize>,
    /// By their letters and digits in lower case.
    by_letters: HashMap<String, Vec<usize>>,
}

fn letters(name: &str) -> String {
    name_letters(name).collect()
}

impl Columns {
    fn add(&mut self, name: &str) {
        if !self.by_name.contains_key(name) {
            self.by_name.insert(name.to_owned(), self.names.len());
            self.by_letters.entry(letters(name)).or_default().push(self.names.len());
            self.names.push(name.to_owned());
        }
    }

    /// Finds the member that fills each column, and returns those that fill none. A name in another
    /// case or punctuation will do for a column that no member names exactly.
    fn place(&self, members: &[Member], places: &mut Vec<Option<usize>>) -> Vec<usize> {
        places.clear();
        places.resize(self.names.len(), None);
        let mut inexact = Vec::new();
        for (index, member) in members.iter().enumerate() {
            // Members nearly always come in the same order.
            let is_in_order = self.names.get(index).is_some_and(|name| *name == member.name);
            let column = if is_in_order { Some(index) } else { self.by_name.get(&*member.name).copied() };
            match column {
                Some(column) => places[column] = places[column].or(Some(index)),
                None => inexact.push(index),
            }
        }
        let mut unplaced = Vec::new();
        for index in inexact {
            let mut alike = self.by_letters.get(&letters(&members[index].name)).into_iter().flatten();
            match alike.find(|&&column| places[column].is_none()) {
                Some(&column) => places[column] = Some(index),
                None => unplaced.push(index),
            }
        }
        unplaced
    }
}

/// The rows that have no value for a column.
#[derive(Clone, Copy, Default)]
struct Gap {
    rows: u64,
    first_line: u64,
}

pub(super) struct JsonLinesReader {
    /// Every name that the first lines use.
    columns: Columns,
    /// Reused for the member that fills each column.
    places: Vec<Option<usize>>,
    gaps: Vec<Gap>,
    fields: Vec<String>,
}

impl JsonLinesReader {
    pub fn open(head: &[&str], options: &Options, out: &mut Output) -> Result<JsonLinesReader, Error> {
        let mut columns = Columns::default();
        let mut places = Vec::new();
        let mut most_members = 0;
        // A line that is no object is reported when its turn comes.
        for members in head.iter().filter_map(|line| members(object(line), 0).ok()) {
            most_members = most_members.max(members.len());
            for index in columns.place(&members, &mut places) {
                columns.add(&members[index].name);
            }
            if columns.names.len() > MOST_COLUMNS {
                break;
            }
        }
        if columns.names.is_empty() {
            let is_too_deep = head.iter().any(|line| matches!(members(object(line), 0), Err(Unread::TooDeep)));
            return Err(if is_too_deep { say::deep_json(DEEPEST) } else { say::not_json_lines() }.into());
        }
        if columns.names.len() > most_members * MOST_COLUMNS_A_MEMBER {
            return Err(say::names_are_data(columns.names.len(), most_members, MOST_COLUMNS_A_MEMBER).into());
        }
        out.set_columns(&columns.names, options)?;
        let gaps = vec![Gap::default(); columns.names.len()];
        Ok(JsonLinesReader { columns, places, gaps, fields: options.fields.clone() })
    }
}

impl RowReader for JsonLinesReader {
    fn line(&mut self, number: u64, line: &str, out: &mut Output) {
        let object = object(line);
        if object.is_empty() {
            return;
        }
        let members = match members(object, 0) {
            Ok(members) => members,
            Err(Unread::NoObject) => return out.skipped.add(number, say::not_json_object()),
            Err(Unread::TooDeep) => return out.skipped.add(number, say::deep_json(DEEPEST)),
        };
        self.columns.place(&members, &mut self.places);
        out.add_row(number, |column, cell| {
            if let Some(value) = self.places[column].and_then(|index| members[index].value.as_ref()) {
                return cell.extend_from_slice(value.as_bytes());
            }
            let gap = &mut self.gaps[column];
            if gap.rows == 0 {
                gap.first_line = number;
            }
            gap.rows += 1;
        });
    }

    fn finish(&mut self, out: &mut Output) {
        let Reading { columns, notes, .. } = &mut out.reading;
        for (name, gap) in columns.iter().zip(&self.gaps) {
            let feeds_the_design = self.fields.iter().any(|field| same_name(field, name));
            if gap.rows > 0 && (notes.len() < MOST_NOTES || feeds_the_design) {
                notes.push(say::member_missing(name, gap.rows, gap.first_line));
            }
        }
    }
}
