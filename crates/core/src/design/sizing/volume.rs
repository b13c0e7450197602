//! The table's rows and bytes, from whichever of its six figures the design gives.

use super::Step;
use super::families::FamilyShares;
use crate::base::time::Period;
use crate::base::units::DAY;
use crate::base::words::sizing as say;
use crate::design::{Design, MAX_ROWS, Table};

const ASSUMED_ROWS: u64 = 100_000_000;
const ASSUMED_ROW_SIZE: u64 = 200;

pub(super) struct Volume {
    pub declared: bool,
    pub rows: u64,
    pub row_size: u64,
    pub data: f64,
    pub lifetime: Option<f64>,
    /// Whether the size follows from `writes.rate`, since the table states none.
    pub by_rate: bool,
}

/// The totals that the design states, outright or as a daily figure over the planned period.
pub(super) struct Totals {
    pub data: Option<f64>,
    pub rows: Option<f64>,
}

impl Totals {
    fn stated(table: &Table, families: &FamilyShares) -> Totals {
        let has_total = table.data.is_some() || table.rows.is_some();
        // Beside a total, a daily figure with no retention only sets the pace.
        let over_period = if has_total && families.retention.is_none() {
            Totals { data: None, rows: None }
        } else {
            Totals::over_period(table, families)
        };
        Totals {
            data: table.data.map(|data| data as f64).or(over_period.data),
            rows: table.rows.map(|rows| rows as f64).or(over_period.rows),
        }
    }

    pub fn over_period(table: &Table, families: &FamilyShares) -> Totals {
        let days = families.period as f64 / DAY as f64;
        Totals {
            data: table.daily.map(|daily| daily as f64 * days * families.kept),
            rows: table.daily_rows.map(|daily| daily as f64 * days),
        }
    }
}

/// The row size that follows from stating both bytes and rows.
pub(super) fn implied_row_size(table: &Table, families: &FamilyShares) -> Option<u64> {
    let totals = Totals::stated(table, families);
    let size = if let (Some(data), Some(rows)) = (totals.data, totals.rows) {
        data / families.kept / rows
    } else {
        table.daily? as f64 / table.daily_rows? as f64
    };
    Some(size.round().max(1.0) as u64)
}

impl Volume {
    pub fn new(design: &Design, families: &FamilyShares, column_bytes: Option<u64>) -> Volume {
        let table = &design.table;
        let mut totals = Totals::stated(table, families);
        let rate = design.writes.rate.filter(|_| totals.data.is_none() && totals.rows.is_none());
        if let Some(rate) = rate {
            totals.rows = Some(rate * families.period as f64 / 1_000.0);
        }
        let row_size =
            implied_row_size(table, families).or(table.row_size).or(column_bytes).unwrap_or(ASSUMED_ROW_SIZE);
        let kept_of_row = row_size as f64 * families.kept;
        let rows = match (table.rows, totals.rows, totals.data) {
            (Some(rows), _, _) => rows,
            (None, Some(rows), _) => rows.round() as u64,
            (None, None, Some(data)) => (data / kept_of_row).round() as u64,
            (None, None, None) => ASSUMED_ROWS,
        };
        let rows = rows.clamp(1, MAX_ROWS);
        let data = totals.data.unwrap_or(rows as f64 * kept_of_row);
        let lifetime = if let Some(daily) = table.daily {
            Some(data / families.kept / daily as f64 * DAY as f64)
        } else if let Some(daily) = table.daily_rows {
            Some(rows as f64 / daily as f64 * DAY as f64)
        } else if rate.is_some() {
            Some(families.period as f64)
        } else {
            // Updates add no rows, so their rate does not tell how long those take to come.
            let by_rate = design.writes.rate.filter(|&rate| rate > 0.0 && design.entity.is_none());
            let by_rate = by_rate.map(|rate| rows as f64 / rate * 1_000.0);
            families.retention.or(design.span).map(|millis| millis as f64).or(by_rate)
        };
        let declared = totals.data.is_some() || totals.rows.is_some();
        Volume { declared, rows, row_size, data, lifetime, by_rate: rate.is_some() }
    }

    /// How many writes a day the table's daily figures make.
    pub fn daily_writes(&self, table: &Table) -> Option<f64> {
        table.daily_rows.map(|rows| rows as f64).or(table.daily.map(|bytes| bytes as f64 / self.row_size as f64))
    }

    /// Leaves the part of one table, where there is a table a period. Returns how many such parts there were.
    pub fn divide(&mut self, period: Period, families: &FamilyShares, steps: &mut Vec<Step>) -> f64 {
        let tables = self.lifetime.unwrap_or(families.period as f64) / period.millis as f64;
        steps.push(Step::new(say::each_table(), say::size_over_tables(self.data, tables, self.data / tables)));
        self.data /= tables;
        self.rows = ((self.rows as f64 / tables).round() as u64).clamp(1, MAX_ROWS);
        self.lifetime = Some(period.millis as f64);
        tables
    }

    /// A table is at its fullest when its period ends, before the shorter TTLs leave only a share of it.
    pub fn before_ttls(&mut self, share: f64, steps: &mut Vec<Step>) {
        if share < 1.0 {
            steps.push(Step::new(say::before_ttls(), say::size_over_share(self.data, share, self.data / share)));
            self.data /= share;
        }
    }

    /// The working that leads to the data, unless that is given outright.
    pub fn steps(&self, design: &Design, families: &FamilyShares) -> Vec<Step> {
        let table = &design.table;
        let mut steps = Vec::new();
        if table.data.is_some() {
            return steps;
        }
        let totals = Totals::stated(table, families);
        let written = self.data / families.kept;
        if let (Some(daily), Some(_)) = (table.daily, totals.data) {
            steps.push(Step::new(say::data(), say::daily_times_retention(daily, families.period, written)));
        } else {
            if let (Some(daily), None) = (table.daily_rows, table.rows) {
                steps.push(Step::new(say::rows(), say::daily_rows_times_retention(daily, families.period, self.rows)));
            }
            if let Some(rate) = design.writes.rate.filter(|_| self.by_rate) {
                steps.push(Step::new(say::rows(), say::rate_times_retention(rate, families.period, self.rows)));
            }
            let label = if self.declared { say::data() } else { say::assumed_data() };
            steps.push(Step::new(label, say::rows_times_size(self.rows, self.row_size, written)));
        }
        if families.kept < 1.0 {
            steps.push(Step::new(say::after_ttls(), say::size_times_share(written, families.kept, self.data)));
        }
        steps
    }
}
