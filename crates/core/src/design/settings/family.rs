//! `table.families`: names, or tables with settings of their own.

use super::declare::settings;
use super::kinds::{Count, Custom, Duration, OneOf, Pairs, Parsed, Size};
use super::section::Section;
use super::{Choice, Form};
use crate::base::draft::Setting;
use crate::base::error::Error;
use crate::base::units::{KB, MB};
use crate::base::words::design as say;
use crate::design::descriptor::Attributes;
use crate::design::{Compression, Encoding};

pub(crate) const MAX_FAMILIES: usize = 100;

/// The `retention` of a family that keeps its rows although the table's other families do not.
pub const FOREVER: &str = "forever";

pub(super) const RETENTION: Custom<Option<i64>> = Custom(Form::Line, retention);
pub(super) const VERSIONS: Count<u32> = Count(1, i32::MAX as u32);
pub(super) const BLOCK_SIZE: Size = Size(KB, 16 * MB);

settings! {
    /// A column family. What it leaves out is taken from the table.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Family {
        name: String = Parsed(family_name);
        /// Its TTL in milliseconds. `None` is for ever.
        retention: Option<i64> = RETENTION;
        versions: u32 = VERSIONS;
        compression: Compression = OneOf(Compression::ALL);
        encoding: Encoding = OneOf(Encoding::ALL);
        block_size: u64 = BLOCK_SIZE;
        /// Its other options and its `METADATA`, which are only carried.
        attributes: Attributes = Pairs;
        configuration: Attributes = Pairs;
    }
}

impl Family {
    /// The settings whose defaults are the table's.
    pub(crate) const INHERITED: [&str; 5] = ["retention", "versions", "compression", "encoding", "block_size"];

    /// The items of a draft's `table.families`, each a name or a table. In a single value, commas separate names.
    pub fn items(families: &Setting) -> Vec<Setting> {
        match families {
            Setting::List(items) => items.clone(),
            names => {
                let names = names.text();
                names
                    .split([',', '，', '\n'])
                    .map(str::trim)
                    .filter(|name| !name.is_empty())
                    .map(Setting::from)
                    .collect()
            }
        }
    }
}

fn retention(section: &Section, name: &str) -> Result<Option<i64>, Error> {
    if section.is_word(name, FOREVER) { Ok(None) } else { Duration(1_000).read(section, name) }
}

/// The rules of HBase's `ColumnFamilyDescriptorBuilder`.
pub fn family_name(text: &str) -> Result<String, Error> {
    let illegal = text.starts_with('.') || text.contains([':', '/', '\\']) || text.contains(char::is_control);
    if illegal || text == "recovered.edits" || !(1..=127).contains(&text.len()) {
        return Err(say::bad_family_name(text).into());
    }
    Ok(text.to_owned())
}

pub(super) fn read_list(table: &Section, setting: &str) -> Result<Vec<Family>, Error> {
    let items = match table.get(setting) {
        Some(list @ Setting::List(_)) => Family::items(list),
        _ => Family::items(&table.needed(setting, table.text(setting)?)?.into()),
    };
    if !(1..=MAX_FAMILIES).contains(&items.len()) {
        return Err(table.error(setting, say::needs_values(MAX_FAMILIES)));
    }
    let path = table.path_of(setting);
    let mut families: Vec<Family> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let family = match item {
            Setting::Table(_) => read(table, format!("{path}.{index}"), item)?,
            Setting::List(_) => return Err(table.error(setting, say::expected_values())),
            name => named(table, &family_name(&name.text()).map_err(|error| error.in_setting(&path))?)?,
        };
        if families.iter().any(|earlier| earlier.name == family.name) {
            return Err(table.error(setting, say::duplicate_family(&family.name)));
        }
        families.push(family);
    }
    Ok(families)
}

/// A family with no settings of its own.
pub(super) fn named(table: &Section, name: &str) -> Result<Family, Error> {
    read(table, table.path_of("families"), &Setting::table(vec![("name", name.into())]))
}

fn read(table: &Section, path: String, item: &Setting) -> Result<Family, Error> {
    let section = Section::new(path, Some(item))?.declaring(Family::DECLARED)?.inheriting(table, &Family::INHERITED);
    let family = Family::read(&section)?;
    // Attributes are only carried, so sizes, diffs and other targets would not know what these two delete.
    for (option, setting) in [("TTL", "retention"), ("VERSIONS", "versions")] {
        let number = family.attributes.get(option).and_then(|value| value.trim().parse::<i32>().ok());
        if number.is_some_and(|number| (1..i32::MAX).contains(&number)) {
            return Err(section.error("attributes", say::has_a_setting(option, setting)));
        }
    }
    Ok(family)
}
