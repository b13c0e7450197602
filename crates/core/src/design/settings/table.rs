//! `[table]`, within the limits that HBase sets.

use super::declare::settings;
use super::family::{self, BLOCK_SIZE, Family, RETENTION, VERSIONS, family_name};
use super::kinds::{Count, Custom, List, Nested, Number, OneOf, Pairs, Parsed, Repeated, Size, Text};
use super::section::Section;
use super::{Choice, Form};
use crate::base::bytes::MAX_KEY_LENGTH;
use crate::base::draft::Setting;
use crate::base::error::Error;
use crate::base::time::Period;
use crate::base::units::{self, GB, MB};
use crate::base::words::design as say;
use crate::design::descriptor::{Attributes, LEFT_TO_CLUSTER, SPLIT_POLICY, unescaped};
use crate::design::{Compression, Content, Encoding, FurtherWrites, MAX_ROWS, SplitPolicy};

/// An exabyte.
const MAX_DATA: u64 = 1 << 60;
pub(crate) const MAX_COLUMNS: usize = 1_000;
/// `hbase.server.keyvalue.maxsize`.
const MAX_CELL: u64 = 10 * MB;

settings! {
    /// Sizes are bytes, and durations are milliseconds. The settings in [`Family::INHERITED`] are only
    /// the families' defaults: what holds for a family is in `families`.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Table {
        /// `name` or `namespace:name`.
        name: String = Parsed(table_name), default "my_table";
        /// The table's size before compression.
        data: Option<u64> = Size(1, MAX_DATA);
        rows: Option<u64> = Count(1, MAX_ROWS);
        /// What is written in a day, before compression.
        daily: Option<u64> = Size(1, MAX_DATA);
        daily_rows: Option<u64> = Count(1, MAX_ROWS);
        /// How long rows are kept.
        retention: Option<i64> = RETENTION;
        /// A new table is created so often.
        period: Option<Period> = Parsed(table_period);
        /// `Design::entity` has these two, read.
        one_row_per: Vec<Setting> = List;
        further_writes: Option<FurtherWrites> = OneOf(FurtherWrites::ALL);
        /// When absent, it follows from `columns`, else it is 200.
        row_size: Option<u64> = Size(1, GB);
        region_size: u64 = Custom(Form::Line, region_size), default "10G";
        /// Stored size over raw size.
        compression_ratio: f64 = Number(0.001, 2.0), default "1";
        compression: Compression = OneOf(Compression::ALL), default "NONE";
        encoding: Encoding = OneOf(Encoding::ALL), default "NONE";
        /// `None` is the default of the cluster's HBase version.
        split_policy: Option<SplitPolicy> = OneOf(SplitPolicy::ALL);
        /// For [`SplitPolicy::KeyPrefix`].
        prefix_length: Option<usize> = Count(1, MAX_KEY_LENGTH);
        /// For [`SplitPolicy::DelimitedKeyPrefix`].
        prefix_delimiter: Option<String> = Parsed(unescaped);
        flush_size: u64 = Size(MB, 1024 * GB), default "128M";
        block_size: u64 = BLOCK_SIZE, default "64K";
        compaction_threshold: u32 = Count(2, 1_000), default "3";
        versions: u32 = VERSIONS, default "1";
        /// What that ratio was measured on, if it was measured.
        measured: Option<String> = Text;
        /// At least one. They are read after their defaults, so that an error names the setting at fault.
        families: Vec<Family> = Custom(Form::Tables(Family::DECLARED), family::read_list), default "d";
        columns: Vec<TableColumn> = Repeated(MAX_COLUMNS, Nested(TableColumn::DECLARED, TableColumn::read));
        /// Its other options, its coprocessors and its `METADATA`, which are only carried.
        attributes: Attributes = Pairs;
        configuration: Attributes = Pairs;
    }
}

settings! {
    /// `[[table.columns]]`: a cell that every row has.
    #[derive(Clone, Debug, PartialEq)]
    pub struct TableColumn {
        /// One that is left out becomes the table's first.
        family: String = Parsed(column_family), default "";
        name: String = Parsed(qualifier), default "";
        /// The value's length in bytes.
        size: u64 = Size(0, MAX_CELL);
        content: Content = OneOf(Content::ALL), default "text";
    }
}

/// The table, with the rules that hold between its settings.
pub(super) fn read(section: &Section) -> Result<Table, Error> {
    let mut table = Table::read(section)?;
    for column in table.columns.iter_mut().filter(|column| column.family.is_empty()) {
        column.family.clone_from(&table.families[0].name);
    }
    if section.get("families").is_none() && !table.columns.is_empty() {
        table.families.clear();
    }
    for column in &table.columns {
        if table.families.iter().all(|family| family.name != column.family) {
            table.families.push(family::named(section, &column.family)?);
        }
    }
    if table.split_policy == Some(SplitPolicy::KeyPrefix) && table.prefix_length.is_none() {
        return Err(section.error("prefix_length", say::policy_needs()));
    }
    if table.split_policy == Some(SplitPolicy::DelimitedKeyPrefix) && table.prefix_delimiter.is_none() {
        return Err(section.error("prefix_delimiter", say::policy_needs()));
    }
    // A policy that is carried under its other name holds although the design names none.
    if table.split_policy.is_none() && table.attributes.get(SPLIT_POLICY.first).is_none() {
        let class = table.attributes.get(SPLIT_POLICY.second).or(table.configuration.get(SPLIT_POLICY.second));
        table.split_policy = class.and_then(SplitPolicy::of_class);
    }
    Ok(table)
}

impl Table {
    /// The family of that name, which every column has.
    pub fn family(&self, name: &str) -> Option<&Family> {
        self.families.iter().find(|family| family.name == name)
    }
}

/// A size that is left to the cluster is taken to be HBase's default, which is ours.
fn region_size(table: &Section, name: &str) -> Result<u64, Error> {
    let size = if table.is_word(name, LEFT_TO_CLUSTER) {
        table.default_of(name).map(units::size).transpose()?
    } else {
        Size(2 * MB, MAX_DATA).read(table, name)?
    };
    table.needed(name, size)
}

/// Tables are named by their periods, so a period is whole hours.
fn table_period(text: &str) -> Result<Period, Error> {
    let period = Period::parse(text)?;
    if period.millis % 3_600_000 == 0 { Ok(period) } else { Err(say::table_period(text.trim()).into()) }
}

fn column_family(text: &str) -> Result<String, Error> {
    if text.is_empty() { Ok(String::new()) } else { family_name(text) }
}

fn qualifier(text: &str) -> Result<String, Error> {
    if text.len() > MAX_KEY_LENGTH {
        return Err(say::out_of_range(text.len(), 0, MAX_KEY_LENGTH).into());
    }
    Ok(text.to_owned())
}

/// The rules of HBase's `TableName`.
pub fn table_name(text: &str) -> Result<String, Error> {
    const LONGEST_TABLE_NAME: usize = 255;
    let text = text.trim();
    if text.len() > LONGEST_TABLE_NAME {
        return Err(say::long_table_name(LONGEST_TABLE_NAME).into());
    }
    let (namespace, name) = text.split_once(':').unwrap_or(("default", text));
    // Java tests one UTF-16 unit at a time, and takes only decimal digits for digits.
    let word = |c: char| (c.is_alphabetic() || c.is_ascii_digit() || c == '_') && c.len_utf16() == 1;
    let reserved = |part: &str| part.is_empty() || part == "zookeeper";
    let name_is_legal = name.starts_with(word) && name.chars().all(|c| word(c) || c == '-' || c == '.');
    if reserved(namespace) || reserved(name) || !namespace.chars().all(word) || !name_is_legal {
        return Err(say::bad_table_name(text).into());
    }
    Ok(text.to_owned())
}

/// A table's name without the namespace that it has anyway.
pub(crate) fn plain_name(name: &str) -> &str {
    name.strip_prefix("default:").unwrap_or(name)
}
