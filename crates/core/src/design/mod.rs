//! A checked design: every setting of a draft, read and given its default.

pub(crate) mod calendar;
pub mod descriptor;
pub mod entity;
mod errors;
pub mod examples;
pub mod indexes;
pub mod link;
pub mod model;
mod settings;
pub mod sizing;
pub mod splits;
pub mod version;

use serde::{Deserialize, Serialize};

pub use entity::Member;
pub use errors::further_errors;
pub use settings::Sampled;
pub(crate) use settings::fingerprint;
pub(crate) use settings::plain_name;
pub use settings::{
    Choice, Cluster, Declaration, FIELD_TYPES, FOREVER, Family, FieldType, Form, Index, Query, Table, TableColumn,
    Waiver, Workload, family_name, is_field_name, locate, table_name,
};
pub(crate) use settings::{MAX_COLUMNS, MAX_FAMILIES, MAX_FIELDS};

use crate::base::draft::Draft;
use crate::design::entity::Entity;
use crate::design::splits::Splits;
use crate::key::fields::Field;

/// The most rows that a table may have.
pub const MAX_ROWS: u64 = 1_000_000_000_000_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// What it was read from.
    pub draft: Draft,
    pub seed: u64,
    pub key: Option<String>,
    pub fields: Vec<Field>,
    pub splits: Splits,
    pub table: Table,
    pub cluster: Cluster,
    pub queries: Vec<Query>,
    pub writes: Workload,
    pub entity: Option<Entity>,
    /// The span of the first field that states one. With a table a period, the fields' own spans are that period.
    pub span: Option<i64>,
    pub indexes: Vec<Index>,
    pub waivers: Vec<Waiver>,
    /// The author's own words, for the review.
    pub notes: Option<String>,
    /// What someone else's rows showed. It lapses with any edit.
    pub sampled: Option<Sampled>,
}

impl Design {
    /// Whether the user gave the setting at `path`, as against leaving it to its default.
    pub fn gives(&self, path: &str) -> bool {
        !self.draft.text(path).is_empty()
    }
}

/// What a write does to a row that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FurtherWrites {
    /// It replaces the row's cells.
    Updates,
    /// It adds cells to them.
    Cells,
}

/// What a second table's row holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holds {
    /// The main table's key.
    Key,
    Copy,
}

/// What a column's values are like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    Text,
    /// An integer written as decimal text.
    Digits,
    /// Bytes that do not compress.
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compression {
    None,
    Snappy,
    Lz4,
    Gz,
    Zstd,
    Lzo,
    Bzip2,
    Lzma,
    Brotli,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    None,
    Prefix,
    Diff,
    FastDiff,
    RowIndexV1,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SplitPolicy {
    ConstantSize,
    /// Its rule depends on the HBase version.
    IncreasingToUpperBound,
    Stepping,
    KeyPrefix,
    DelimitedKeyPrefix,
    Disabled,
}
