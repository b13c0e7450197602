//! `create` and `alter`, read as the shell's `admin.rb` reads them, and `RegionSplitter`'s command line.

use super::definition::Change;
use super::region::table_name;
use super::region_splitter::{self, Request};
use super::schema::Schema;
use super::shell_options::{self, Pairs, get, scalar};
use super::splits_file::{TypedKey, boundaries};
use super::{Format, ListingReader, Paste};
use crate::base::error::Error;
use crate::base::finding::Code;
use crate::base::regions::Regions;
use crate::base::words::import as say;
use crate::data::sample::same_name;
use crate::import::lines::without_prompt;
use crate::import::ruby::{Value, flattened};
use crate::import::script::{self, Command, Statement};

pub(crate) const READER: ListingReader = ListingReader { format: Format::Create, recognises: script::recognises, read };

const SPLIT_OPTIONS: [&str; 4] = ["SPLITS", "SPLITS_FILE", "NUMREGIONS", "SPLITALGO"];
/// What people write for one of those, besides its name in another case.
const NEAR_MISSES: [&str; 6] = ["SPLIT", "SPLIT_KEYS", "SPLIT_FILE", "NUMREGION", "REGIONS", "SPLIT_ALGORITHM"];

fn read(paste: &mut Paste) -> Result<(), Error> {
    for statement in script::statements(paste.lines)? {
        let lines = statement.lines.clone();
        paste.used[lines.clone()].fill(true);
        let earlier_findings = paste.found.findings.len();
        let mut schema = schema(statement, paste).map_err(|error| {
            if error.details().line.is_some() { error } else { error.on_line(lines.start as u64 + 1) }
        })?;
        schema.findings.extend(paste.found.findings.drain(earlier_findings..));
        paste.found.schemas.push(schema);
    }
    // In a session, a `describe` may stand between statements.
    paste.found.schemas.sort_by_key(|schema| schema.line);
    Ok(())
}

fn schema(statement: Statement, paste: &mut Paste) -> Result<Schema, Error> {
    let mut schema = Schema { line: statement.lines.start, ..Schema::default() };
    let end = statement.lines.end;
    let after = &paste.lines[end..];
    match statement.command {
        Command::Create(values) => {
            create(values, &mut schema, paste)?;
            if let Some((offset, option)) = stranded_option(after).filter(|_| !schema.table.is_empty()) {
                schema.warn(Code::IgnoredSplits, say::splits_after_end(option, end + offset + 1, end));
            }
        }
        Command::Alter(values) => {
            alter(values, &mut schema)?;
            if after.iter().find(|line| !line.trim().is_empty()).is_some_and(|line| line.starts_with("ERROR:")) {
                schema.changes.clear();
                schema.warn(Code::IgnoredSetting, say::alter_failed(schema.line + 1));
            }
        }
        Command::RegionSplitter(words) => region_splitter::command_line(&words, &mut schema)?,
    }
    Ok(schema)
}

/// A split option in the lines after a statement that were meant to go on with it.
fn stranded_option(after: &[&str]) -> Option<(usize, &'static str)> {
    let goes_on = |line: &&str| {
        line.is_empty() || line.starts_with([',', '{']) || SPLIT_OPTIONS.iter().any(|option| line.starts_with(option))
    };
    let option = |line: &str| SPLIT_OPTIONS.into_iter().rfind(|option| line.contains(option));
    after
        .iter()
        .map(|line| without_prompt(line).trim())
        .take_while(goes_on)
        .enumerate()
        .find_map(|(at, line)| Some((at, option(line)?)))
}

/// Whether an option splits the table, or was meant to. No other option takes a list.
pub(super) fn is_split_option(name: &str, value: &Value) -> bool {
    matches!(value, Value::List(_)) || SPLIT_OPTIONS.iter().chain(&NEAR_MISSES).any(|option| same_name(option, name))
}

/// A name that was meant to split the table, but is misspelt or inside an inner hash.
fn mistaken_option(pairs: &Pairs, is_inner: bool) -> Option<&str> {
    pairs.iter().find_map(|(name, value)| match value {
        Value::Hash(inner) => mistaken_option(inner, true),
        _ if !is_inner && SPLIT_OPTIONS.contains(&name.as_str()) => None,
        _ => is_split_option(name, value).then_some(name.as_str()),
    })
}

fn create(mut values: Vec<Value>, schema: &mut Schema, paste: &mut Paste) -> Result<(), Error> {
    schema.splits = Some(Regions::default());
    match values.first() {
        Some(Value::List(keys)) => {
            schema.splits = Some(listed(keys, paste)?);
            return Ok(());
        }
        Some(Value::Hash(_)) | None => {}
        Some(name) => {
            schema.table = table_name(&scalar("create", name)?);
            schema.changes.push(Change::Create);
            values.remove(0);
        }
    }
    for (index, value) in flattened(values).iter().enumerate() {
        match value {
            Value::Hash(pairs) => create_from(pairs, schema, paste)?,
            Value::Text(_) | Value::Word(_) => {
                let name = scalar("NAME", value)?;
                schema.changes.extend([Change::DeleteFamily(name.clone()), Change::AddFamily(name)]);
            }
            _ => return Err(say::not_an_argument(index + 2).into()),
        }
    }
    Ok(())
}

fn create_from(pairs: &Pairs, schema: &mut Schema, paste: &mut Paste) -> Result<(), Error> {
    if let Some(name) = mistaken_option(pairs, false) {
        schema.warn(Code::IgnoredSplits, say::not_a_split_option(name));
    }
    let Some(name) = get(pairs, "NAME") else {
        split_options(pairs, schema, paste)?;
        return shell_options::set_options(None, pairs, schema);
    };
    if let Some(option) = SPLIT_OPTIONS.into_iter().find(|option| get(pairs, option).is_some()) {
        schema.warn(Code::IgnoredSplits, say::splits_in_family(option, name.text()));
    }
    shell_options::family(name, pairs, schema)
}

fn alter(values: Vec<Value>, schema: &mut Schema) -> Result<(), Error> {
    for (index, value) in values.iter().enumerate() {
        match value {
            _ if index == 0 => schema.table = table_name(&scalar("alter", value)?),
            Value::Hash(pairs) => {
                let splits = |(name, value): &&(String, Value)| {
                    !["NAME", "CLASSNAME"].contains(&name.as_str()) && is_split_option(name, value)
                };
                if let Some((name, _)) = pairs.iter().find(splits) {
                    schema.warn(Code::IgnoredSplits, say::splits_in_alter(name));
                }
                shell_options::alter(pairs, schema)?;
            }
            Value::Text(_) | Value::Word(_) => schema.changes.push(Change::AddFamily(scalar("NAME", value)?)),
            _ => return Err(say::not_an_argument(index + 1).into()),
        }
    }
    Ok(())
}

/// In one hash `SPLITS_FILE` wins over `SPLITS`, and that over `NUMREGIONS`.
fn split_options(pairs: &Pairs, schema: &mut Schema, paste: &mut Paste) -> Result<(), Error> {
    let algorithm = get(pairs, "SPLITALGO").map(Value::text).unwrap_or_default();
    schema.splits = match (get(pairs, "SPLITS_FILE"), get(pairs, "SPLITS"), get(pairs, "NUMREGIONS")) {
        (Some(file), ..) => {
            schema.warn(Code::SplitsElsewhere, say::splits_elsewhere(file.text()));
            None
        }
        (_, Some(Value::List(keys)), _) => Some(listed(keys, paste)?),
        (_, Some(Value::Word(word)), _) | (_, None, Some(Value::Word(word))) => {
            return Err(say::unknown_variable(word).into());
        }
        (_, Some(other), _) => return Err(say::split_not_text(other.text()).into()),
        (.., Some(&Value::Integer(count))) if count > 1 => {
            let regions = usize::try_from(count).unwrap_or(usize::MAX - 1);
            return Request { algorithm: &algorithm, regions, ..Request::default() }.split(schema);
        }
        (.., Some(_)) => return Err(say::bad_region_count().into()),
        _ if !algorithm.is_empty() => return Err(say::bad_region_count().into()),
        _ => return Ok(()),
    };
    schema.edits.clear();
    Ok(())
}

fn listed(keys: &[Value], paste: &mut Paste) -> Result<Regions, Error> {
    let key = |value: &Value| match value {
        Value::Text(literal) => Ok(TypedKey {
            line: literal.line,
            typed: literal.source.clone(),
            read: literal.as_split(),
            meant: literal.as_meant(),
        }),
        Value::Word(word) => Err(say::unknown_variable(word).into()),
        other => Err(Error::from(say::split_not_text(other.text()))),
    };
    boundaries(&keys.iter().map(key).collect::<Result<Vec<_>, _>>()?, paste)
}
