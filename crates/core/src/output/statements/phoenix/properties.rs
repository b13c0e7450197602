//! The properties after the table's columns, and what of the design's settings they cannot carry.

use crate::analysis::reads::phoenix::{PhoenixTable, sql};
use crate::base::error::Error;
use crate::design::descriptor::phoenix::{SHAPE_THE_TABLE, TABLE_WIDE, is_for_families};
use crate::design::descriptor::{Attributes, Descriptor};
use crate::design::{Choice, Design, Family};
use crate::output::code::dialect::remark;

#[derive(Default)]
pub(super) struct Properties {
    pub assignments: Vec<String>,
    pub notes: Vec<String>,
}

/// A family that Phoenix makes.
struct MadeFamily<'a> {
    name: &'a str,
    settings: Attributes,
    has_columns: bool,
}

pub(super) fn of(design: &Design, table: &PhoenixTable) -> Result<Properties, Error> {
    let mut properties = Properties::default();
    if table.primary.buckets > 0 {
        properties.assignments.push(format!("SALT_BUCKETS = {}", table.primary.buckets));
    }
    properties.assignments.push(format!("DEFAULT_COLUMN_FAMILY = {}", sql::text(&design.table.families[0].name)));
    let mut families = properties.made_families(&design.table.families, table);
    properties.add_shared(&mut families);
    for family in &families {
        properties.add_own(family)?;
    }
    for (name, value) in joined(&design.table_descriptor()).iter() {
        // Phoenix would take these for something else.
        let is_taken = is_for_families(name) || SHAPE_THE_TABLE.contains(&name);
        match assignment(name, value) {
            Some(assignment) if !is_taken => properties.assignments.push(assignment),
            _ => properties.leave_out(name, "the table"),
        }
    }
    Ok(properties)
}

impl Properties {
    /// Those that have a column. With no such column, Phoenix makes the default family.
    fn made_families<'a>(&mut self, families: &'a [Family], table: &PhoenixTable) -> Vec<MadeFamily<'a>> {
        let has_only_key = table.columns.iter().all(|column| column.family.is_none());
        let mut made = Vec::new();
        for (index, family) in families.iter().enumerate() {
            let has_columns = table.columns.iter().any(|column| column.family.as_ref() == Some(&family.name));
            if has_columns || (has_only_key && index == 0) {
                let mut settings = joined(&family.descriptor());
                // Phoenix's default is FAST_DIFF, where HBase's is NONE.
                settings.set("DATA_BLOCK_ENCODING", family.encoding.name());
                made.push(MadeFamily { name: &family.name, settings, has_columns });
            } else {
                let name = remark(&family.name);
                self.notes.push(format!("Phoenix does not make the family {name}, since no column is in it."));
            }
        }
        made
    }

    /// Takes from the families what is written once for them all.
    fn add_shared(&mut self, families: &mut [MadeFamily]) {
        let first = families[0].settings.clone();
        for (name, value) in first.iter().filter(|(name, _)| is_for_families(name)) {
            if families.iter().all(|family| family.settings.get(name) == Some(value)) {
                take_all(families, name);
                self.assignments.extend(assignment(name, value));
            }
        }
        for name in TABLE_WIDE {
            let values = take_all(families, name);
            if values.is_empty() {
                continue;
            }
            // The longest deletes nothing that a family would keep. One with no TTL keeps all.
            let longest = values.iter().filter_map(|value| value.parse::<i32>().ok()).max();
            let outcome = match longest {
                Some(seconds) if name == "TTL" && values.len() == families.len() => {
                    self.assignments.push(format!("TTL = {seconds}"));
                    "All get the longest"
                }
                _ => "None gets it",
            };
            self.notes.push(format!("Phoenix has one {name} for a table, and the families differ in it. {outcome}."));
        }
    }

    fn add_own(&mut self, family: &MadeFamily) -> Result<(), Error> {
        for (name, value) in family.settings.iter() {
            match assignment(name, value) {
                Some(assignment) if family.has_columns => {
                    self.assignments.push(format!("{}.{assignment}", sql::name(family.name)?));
                }
                _ => self.leave_out(name, &format!("the family {}", remark(family.name))),
            }
        }
        Ok(())
    }

    fn leave_out(&mut self, setting: &str, owner: &str) {
        self.notes.push(format!("Phoenix cannot set {} on {owner} here, so it is left out.", remark(setting)));
    }
}

/// Removes a setting from every family, and returns the values that it had.
fn take_all(families: &mut [MadeFamily], name: &str) -> Vec<String> {
    families.iter_mut().filter_map(|family| family.settings.remove(name)).collect()
}

/// Phoenix sets only attributes, which HBase reads as configuration too.
fn joined(descriptor: &Descriptor) -> Attributes {
    let mut settings = descriptor.attributes.clone();
    for (name, value) in descriptor.configuration.iter() {
        if settings.get(name).is_none() {
            settings.set(name, value);
        }
    }
    settings
}

/// `None` for a name that Phoenix cannot spell, an empty value, which it takes for `NULL`, or one that cannot be printed.
fn assignment(name: &str, value: &str) -> Option<String> {
    if value.is_empty() || value.contains(|letter: char| letter.is_control() && !"\n\r\t".contains(letter)) {
        return None;
    }
    let is_option = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    // Quotes keep a name from being taken for one of SQL's words.
    let is_bare = is_option && (name.contains('_') || is_for_families(name));
    let name = if is_bare { name.to_owned() } else { sql::name(name).ok()? };
    let is_number = value.parse::<u64>().is_ok_and(|number| number.to_string() == value);
    let is_literal = is_option && (is_number || value == "true" || value == "false");
    Some(format!("{name} = {}", if is_literal { value.to_owned() } else { sql::text(value) }))
}
