//! A design's settings. Each is declared once, in the file of its table.

mod cluster;
mod declare;
mod family;
mod fields;
mod kinds;
mod read;
mod sampled;
mod section;
mod shares;
mod table;
mod workload;

pub use cluster::Cluster;
pub use declare::{Declaration, Form};
pub(crate) use family::MAX_FAMILIES;
pub use family::{FOREVER, Family, family_name};
pub(crate) use fields::MAX_FIELDS;
pub use fields::{FIELD_TYPES, FieldType, is_field_name};
pub use read::{Index, Query, Waiver, locate};
pub use sampled::Sampled;
pub(crate) use sampled::fingerprint;
pub(super) use section::position_among;
pub(crate) use table::MAX_COLUMNS;
pub(crate) use table::plain_name;
pub use table::{Table, TableColumn, table_name};
pub use workload::Workload;

use super::{Compression, Content, Encoding, FurtherWrites, Holds, SplitPolicy};
use crate::design::splits::Method;

impl Declaration {
    /// The setting at a path such as `table.columns.0.size`. A field's settings depend on its type,
    /// and are in [`FIELD_TYPES`].
    pub fn at(path: &str) -> Option<&'static Declaration> {
        let mut table = read::Root::DECLARED;
        let mut found = None;
        for name in path.split('.').filter(|name| name.parse::<usize>().is_err()) {
            let setting = table.iter().find(|setting| setting.name == name)?;
            table = setting.inner();
            found = Some(setting);
        }
        found
    }

    /// The settings inside this one.
    pub fn inner(&self) -> &'static [Declaration] {
        match self.form {
            Form::Table(inner) | Form::Tables(inner) => inner,
            Form::Line | Form::Lines | Form::Choice(_) | Form::Pairs => &[],
        }
    }
}

/// The path of the first table that has a setting of this name. It is empty for the top of the file.
fn home_of(name: &str) -> Option<String> {
    fn search(table: &[Declaration], name: &str) -> Option<Vec<&'static str>> {
        if table.iter().any(|setting| setting.name == name) {
            return Some(Vec::new());
        }
        table.iter().find_map(|setting| Some([vec![setting.name], search(setting.inner(), name)?].concat()))
    }
    search(read::Root::DECLARED, name).map(|path| path.join("."))
}

/// A setting that takes one of a few names.
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];
    /// The names, in the order of `ALL`.
    const NAMES: &'static [&'static str];

    fn name(self) -> &'static str {
        Self::ALL.iter().position(|choice| *choice == self).map_or("", |index| Self::NAMES[index])
    }
}

macro_rules! choices {
    ($($kind:ident { $($variant:ident = $name:literal),* $(,)? })*) => {$(
        impl Choice for $kind {
            const ALL: &'static [Self] = &[$($kind::$variant),*];
            const NAMES: &'static [&'static str] = &[$($name),*];
        }
    )*};
}

choices! {
    Method {
        None = "none", Hex = "hex", Decimal = "decimal", Uniform = "uniform",
        Range = "range", Manual = "manual", Buckets = "buckets", Fitted = "fitted",
    }
    Compression {
        None = "NONE", Snappy = "SNAPPY", Lz4 = "LZ4", Gz = "GZ", Zstd = "ZSTD",
        Lzo = "LZO", Bzip2 = "BZIP2", Lzma = "LZMA", Brotli = "BROTLI",
    }
    Encoding { None = "NONE", Prefix = "PREFIX", Diff = "DIFF", FastDiff = "FAST_DIFF", RowIndexV1 = "ROW_INDEX_V1" }
    SplitPolicy {
        ConstantSize = "ConstantSize", IncreasingToUpperBound = "IncreasingToUpperBound", Stepping = "Stepping",
        KeyPrefix = "KeyPrefix", DelimitedKeyPrefix = "DelimitedKeyPrefix", Disabled = "Disabled",
    }
    FurtherWrites { Updates = "updates", Cells = "cells" }
    Holds { Key = "key", Copy = "copy" }
    Content { Text = "text", Digits = "digits", Binary = "binary" }
}

impl SplitPolicy {
    pub(crate) fn of_class(class: &str) -> Option<SplitPolicy> {
        SplitPolicy::ALL.iter().copied().find(|policy| policy.class() == class)
    }

    /// The full name of HBase's class.
    pub fn class(self) -> String {
        let suffix = if self == SplitPolicy::Stepping { "SplitPolicy" } else { "RegionSplitPolicy" };
        format!("org.apache.hadoop.hbase.regionserver.{}{suffix}", self.name())
    }
}
