//! How a table's bytes divide among its families, which can keep their cells for different times.

use serde::{Deserialize, Serialize};

use crate::base::time::Period;
use crate::base::units::DAY;
use crate::design::version::Feature;
use crate::design::{Design, Family, TableColumn};

/// What a cell takes beside its row, family, qualifier and value: lengths, timestamp and type.
pub(crate) const CELL_OVERHEAD: u64 = 20;

/// How much of an endless table is planned for, unless a time field's span says.
const YEAR: i64 = 365 * DAY;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FamilyShares {
    /// How long a row lives, in milliseconds: the longest TTL. `None` if a family keeps its cells for ever.
    pub retention: Option<i64>,
    /// The milliseconds of writes that the table is planned to hold: the retention, if there is one.
    pub period: i64,
    /// The share of a period's writes that is still there at its end. It is 1 unless the TTLs differ.
    pub kept: f64,
    /// The largest family's share of the data.
    pub largest: f64,
    /// The share of a region's data that HBase compares with the region size.
    pub deciding: f64,
}

/// A family, and its share of the bytes that are written.
struct Written<'a> {
    family: &'a Family,
    share: f64,
}

impl FamilyShares {
    pub(super) fn new(design: &Design, key_length: u64) -> FamilyShares {
        let written = written(design, key_length);
        let longest_ttl = written.iter().filter_map(|part| part.family.retention).max();
        let is_endless = written.iter().any(|part| part.family.retention.is_none());
        let retention = if is_endless { None } else { longest_ttl };
        let period = retention.unwrap_or_else(|| design.span.unwrap_or(YEAR).max(longest_ttl.unwrap_or(0)));
        FamilyShares { retention, ..FamilyShares::after(period, &written, design) }
    }

    /// The same for one table of a period, when that period ends.
    pub(super) fn of_one_table(&self, design: &Design, key_length: u64, period: Period) -> FamilyShares {
        let when_full = FamilyShares::after(period.millis.min(self.period), &written(design, key_length), design);
        FamilyShares { retention: self.retention, period: self.period, ..when_full }
    }

    /// After so many milliseconds of writes.
    fn after(period: i64, written: &[Written], design: &Design) -> FamilyShares {
        let lasts = |part: &Written| part.family.retention.map_or(period, |ttl| ttl.min(period));
        let (mut kept, mut largest) = (0.0, 0.0_f64);
        for part in written {
            let held = part.share * lasts(part) as f64 / period as f64;
            kept += held;
            largest = largest.max(held);
        }
        let largest = largest / kept;
        FamilyShares {
            retention: None,
            period,
            kept: if written.iter().all(|part| lasts(part) == period) { 1.0 } else { kept },
            largest,
            deciding: if splits_on_sum(design) { 1.0 } else { largest },
        }
    }
}

/// Whether HBase compares the sum of a region's families with the region size, and not each of them.
fn splits_on_sum(design: &Design) -> bool {
    const SETTING: &str = "hbase.hregion.split.overallfiles";
    let Design { table, cluster, .. } = design;
    match table.attributes.get(SETTING).or(table.configuration.get(SETTING)) {
        Some(value) if cluster.has(Feature::SplitOnSum) => value.trim().eq_ignore_ascii_case("true"),
        _ => cluster.has(Feature::DefaultSplitOnSum),
    }
}

/// The families that are written to. Without columns to tell, all goes to the one that keeps it longest, which makes
/// the largest table and the earliest splits.
fn written(design: &Design, key_length: u64) -> Vec<Written<'_>> {
    let table = &design.table;
    let Some(row) = column_bytes(table.columns.iter(), key_length) else {
        let longest = table.families.iter().max_by_key(|family| family.retention.unwrap_or(i64::MAX));
        return longest.into_iter().map(|family| Written { family, share: 1.0 }).collect();
    };
    let mut written = Vec::new();
    for family in &table.families {
        let columns = table.columns.iter().filter(|column| column.family == family.name);
        if let Some(bytes) = column_bytes(columns, key_length) {
            written.push(Written { family, share: bytes as f64 / row as f64 });
        }
    }
    written
}

/// The unencoded size of these columns in one row; `None` if there are none. Every cell repeats the key.
pub(super) fn column_bytes<'a>(columns: impl Iterator<Item = &'a TableColumn>, key_length: u64) -> Option<u64> {
    let cell = |column: &TableColumn| {
        CELL_OVERHEAD + key_length + column.family.len() as u64 + column.name.len() as u64 + column.size
    };
    columns.map(cell).reduce(|sum, bytes| sum + bytes)
}
