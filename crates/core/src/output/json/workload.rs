//! Load, wide rows, and the tables together.

use serde_json::{Value, json};

use super::common::whole;
use crate::analysis::periods::{Periods, Scans};
use crate::analysis::report::{Report, Totals};
use crate::analysis::wide_rows::RowLayout;
use crate::analysis::write_load::WriteLoad;
use crate::design::model::Model;

/// A figure is null where the design does not give the rate that it follows from.
pub(super) fn load(report: &Report) -> Value {
    let written = |figure: fn(WriteLoad) -> Option<f64>| report.write_load.and_then(figure);
    let reads = report.read_load.as_ref();
    json!({
        "puts_per_second": written(|load| Some(load.rate)),
        "peak_puts_per_second": written(|load| Some(load.rate * load.peak)),
        "bytes_per_second": written(|load| Some(load.rate * load.put_bytes)),
        "peak_bytes_per_second": written(|load| Some(load.rate * load.peak * load.put_bytes)),
        "busiest_region_puts_per_second": written(|load| Some(load.rate * load.region_share?)),
        "busiest_server_puts_per_second": written(|load| Some(load.rate * load.server_share?)),
        "reads_per_second": reads.and_then(|reads| reads.rate),
        "busiest_region_reads_per_second": reads.and_then(|reads| Some(reads.rate? * reads.hottest_read_share)),
        "working_set_bytes": report.working_set.map(|set| whole(set.bytes)),
        "block_cache_bytes": report.working_set.and_then(|set| set.cache).map(whole),
    })
}

pub(super) fn layout(layout: &RowLayout) -> Value {
    json!({
        "period_seconds": layout.period.map(|millis| millis as f64 / 1_000.0),
        "designed": layout.is_own,
        "rows": whole(layout.rows),
        "cells_per_row": layout.cells_a_row,
        "row_bytes": whole(layout.row_bytes),
        "data_bytes": whole(layout.bytes),
        "packed_bytes": whole(layout.packed_bytes),
    })
}

pub(super) fn periods(periods: &Periods) -> Value {
    let scans = |scans: Scans| json!({ "tables": scans.tables, "scans": whole(scans.scans) });
    json!({
        "tables": periods.tables,
        "regions_per_table": periods.regions_each,
        "regions": periods.regions_in_all(),
        "regions_written": periods.regions_written,
        "regions_with_ttl": periods.regions_with_ttl,
        "queries": periods.scans.iter().map(|each| each.map(scans)).collect::<Value>(),
    })
}

pub(super) fn totals(model: &Model) -> Value {
    let totals = Totals::new(model);
    json!({
        "tables": totals.tables,
        "regions": totals.regions,
        "stored_bytes": whole(totals.stored),
        "puts_per_second": totals.puts_a_second,
    })
}
