//! The size of a table whose rows are written again. Its stated figures count writes, as they do in any table, and
//! `one_row_per` folds those into rows.

use serde::{Deserialize, Serialize};

use super::Step;
use super::families::FamilyShares;
use super::volume::Volume;
use crate::base::words::sizing as say;
use crate::design::entity::Entity;
use crate::design::{Design, FurtherWrites, MAX_ROWS};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rewrites {
    /// How many writes a row gets, on average. It is 1 if the design does not tell.
    pub per_row: f64,
    /// The bytes of an average row and of the largest, before compression.
    pub row_bytes: f64,
    pub largest_row_bytes: f64,
}

/// Turns `volume` from writes into rows, and adds the working to `steps`.
pub(super) fn fold(
    design: &Design,
    entity: &Entity,
    families: &FamilyShares,
    volume: &mut Volume,
    steps: &mut Vec<Step>,
) -> Rewrites {
    let (table, fields) = (&design.table, &design.fields);
    let held =
        volume.lifetime.filter(|_| table.daily.is_some() || table.daily_rows.is_some() || table.period.is_some());
    let held = held.unwrap_or(families.period as f64);
    let periods = entity.period().map_or(1.0, |period| (held / period.millis as f64).ceil().max(1.0));
    let possible = entity.combinations(fields).map(|combinations| combinations * periods);

    let is_pace_only = table.data.is_none() && table.rows.is_none();
    let has_every_row =
        entity.period().is_none() && is_pace_only && families.retention.is_none() && table.period.is_none();
    let writes = volume.rows as f64;
    let rows = match possible {
        Some(possible) if !volume.declared || has_every_row => possible,
        Some(possible) if entity.period().is_none() && !is_pace_only => possible.min(writes),
        _ => periods * entity.rows_filled(fields, writes / periods),
    };
    let rows = rows.round().clamp(1.0, MAX_ROWS as f64);
    let per_row = if volume.declared { (writes / rows).max(1.0) } else { 1.0 };

    // Beside a rate of updates, `row_size` can only mean the whole row.
    let is_whole_row = volume.by_rate && table.row_size.is_some();
    let versions = table.families.iter().map(|family| family.versions).max().map_or(1.0, f64::from);
    let kept_writes = match entity.further_writes {
        FurtherWrites::Cells => per_row,
        FurtherWrites::Updates if is_whole_row => 1.0,
        FurtherWrites::Updates => per_row.min(versions),
    };
    let stated_bytes = table.data.filter(|_| table.rows.is_none()).map(|_| volume.data / families.kept / rows);
    let row_bytes = stated_bytes.unwrap_or(volume.row_size as f64 * kept_writes);
    let heaviest_over_mean = match entity.further_writes {
        FurtherWrites::Cells => (entity.heaviest_share(fields) * rows / periods).max(1.0),
        FurtherWrites::Updates => 1.0,
    };

    if !volume.declared || has_every_row {
        steps.clear();
    }
    let working = match (possible, entity.period()) {
        (Some(possible), Some(period)) if possible == rows => {
            say::values_times_periods(possible / periods, periods, period.millis, rows)
        }
        (Some(possible), None) if possible == rows => say::one_row_each(rows),
        _ => say::rows_filled(writes, rows),
    };
    steps.push(Step::new(say::stored_rows(), working));
    volume.declared |= possible.is_some();
    volume.rows = rows as u64;
    volume.data = rows * row_bytes * families.kept;
    steps.push(Step::new(say::stored_data(), say::rows_times_size(volume.rows, row_bytes, rows * row_bytes)));
    if entity.further_writes == FurtherWrites::Updates && stated_bytes.is_some() {
        volume.row_size = (row_bytes / kept_writes).round().max(1.0) as u64;
    }
    Rewrites { per_row, row_bytes, largest_row_bytes: row_bytes * heaviest_over_mean }
}
