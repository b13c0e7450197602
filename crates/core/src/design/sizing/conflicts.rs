//! Figures of a table's size that contradict or override each other.

use super::volume::{Totals, implied_row_size};
use super::{Sizing, ratio};
use crate::base::draft::Edit;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::units::DAY;
use crate::base::words::{Message, sizing as say};
use crate::design::entity::Entity;
use crate::design::{Design, FurtherWrites, Table};

/// People round their figures, so two that lie this close agree.
const TOLERANCE: f64 = 0.1;

pub(super) fn findings(design: &Design, sizing: &Sizing) -> Vec<Finding> {
    let table = &design.table;
    let all = [
        total_against_daily(table, sizing),
        ignored_row_size(table, sizing),
        ignored_columns(design, sizing),
        rows_follow_key(design, sizing),
        rate_against_size(design, sizing),
        no_retention(design, sizing),
    ];
    all.into_iter().flatten().collect()
}

pub(crate) fn differ(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() > TOLERANCE
}

fn conflict(severity: Severity, message: Message) -> Finding {
    Finding::new(Code::ConflictingSizes, severity, Basis::Assumed, message)
}

/// A total wins over a daily figure.
fn total_against_daily(table: &Table, sizing: &Sizing) -> Option<Finding> {
    let has_total = table.data.is_some() || table.rows.is_some();
    let has_daily = table.daily.is_some() || table.daily_rows.is_some();
    // Where rows are written again, more is written than is kept.
    if !has_total || !has_daily || sizing.rewrites.is_some() {
        return None;
    }
    let finding = match sizing.families.retention {
        Some(retention) => {
            let by_daily = Totals::over_period(table, &sizing.families);
            let (all_data, all_rows) = (sizing.data * sizing.tables, (sizing.rows as f64 * sizing.tables).round());
            let message = match (by_daily.data, by_daily.rows) {
                (Some(data), _) if differ(data, all_data) => say::data_against_daily(all_data, retention, data),
                (_, Some(rows)) if differ(rows, all_rows) => say::rows_against_daily(all_rows, retention, rows.round()),
                _ => return None,
            };
            conflict(Severity::Warning, message)
        }
        None => {
            let lifetime = sizing.lifetime?;
            let severity = if lifetime < DAY as f64 { Severity::Warning } else { Severity::Note };
            conflict(severity, say::daily_sets_pace(sizing.data, lifetime))
        }
    };
    let drop_totals = vec![Edit::remove("table.data"), Edit::remove("table.rows")];
    let drop_daily = vec![Edit::remove("table.daily"), Edit::remove("table.daily_rows")];
    Some(finding.fix(say::size_by_daily(), drop_totals).fix(say::drop_daily(), drop_daily))
}

/// Bytes over rows wins over `row_size`.
fn ignored_row_size(table: &Table, sizing: &Sizing) -> Option<Finding> {
    let given = table.row_size?;
    if !differ(given as f64, sizing.row_size as f64) {
        return None;
    }
    let finding = conflict(Severity::Warning, say::row_size_ignored(sizing.row_size, given));
    Some(finding.fix(say::drop_row_size(), vec![Edit::remove("table.row_size")]))
}

/// Any stated row size wins over the columns.
fn ignored_columns(design: &Design, sizing: &Sizing) -> Option<Finding> {
    let table = &design.table;
    let by_columns = sizing.column_bytes?;
    // A sample's keys, and so its measured rows, can be longer or shorter than those of the fields' declarations.
    let is_measured = table.row_size == Some(sizing.row_size) && ratio::is_measured(design);
    if is_measured || !differ(by_columns as f64, sizing.row_size as f64) {
        return None;
    }
    let data = sizing.data / sizing.row_size as f64 * by_columns as f64;
    let finding = conflict(Severity::Warning, say::columns_ignored(sizing.row_size, sizing.data, by_columns, data));
    let mut edits = vec![Edit::remove("table.row_size")];
    if implied_row_size(table, &sizing.families).is_some() {
        edits.extend([Edit::remove("table.data"), Edit::remove("table.daily")]);
    }
    Some(finding.fix(say::size_by_columns(), edits))
}

fn rows_follow_key(design: &Design, sizing: &Sizing) -> Option<Finding> {
    let edits = sizing.keep_rows(design);
    if edits.is_empty() || design.key.is_none() {
        return None;
    }
    let message = say::rows_follow_key(sizing.rows, sizing.row_size);
    Some(Finding::new(Code::RowsFollowKey, Severity::Note, Basis::Assumed, message).fix(say::keep_rows(), edits))
}

/// The load follows the rate, and the size the table's own figures.
fn rate_against_size(design: &Design, sizing: &Sizing) -> Option<Finding> {
    let (rate, lifetime) = (design.writes.rate?, sizing.lifetime?);
    let by_size = sizing.rows as f64 / lifetime * 1_000.0;
    let is_apart = sizing.declared && sizing.rewrites.is_none() && !(0.5..=2.0).contains(&(rate / by_size));
    is_apart.then(|| conflict(Severity::Note, say::rate_against_size(rate, by_size)))
}

fn no_retention(design: &Design, sizing: &Sizing) -> Option<Finding> {
    let table = &design.table;
    let has_total = table.data.is_some() || table.rows.is_some();
    let has_daily = table.daily.is_some() || table.daily_rows.is_some();
    let is_updated = |entity: &Entity| entity.period().is_none() && entity.further_writes == FurtherWrites::Updates;
    let grows = (has_daily || design.writes.rate.is_some()) && !design.entity.as_ref().is_some_and(is_updated);
    if !grows || has_total || sizing.families.retention.is_some() {
        return None;
    }
    // A rate is given for the load's sake, and the size only follows from it.
    let severity = if has_daily { Severity::Warning } else { Severity::Note };
    Some(Finding::new(Code::NoRetention, severity, Basis::Assumed, say::no_retention(sizing.families.period)))
}
