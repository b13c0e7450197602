//! Infers a column's type, so that choosing a column is enough to start a design.

use std::net::IpAddr;

use super::structure::is_likely_window;
use super::{DateOrder, Sample, same_name};
use crate::base::bytes::Packed;
use crate::base::draft::{Draft, Edit, Setting};
use crate::base::time::{self, Zone};
use crate::key;
use crate::key::fields::{IdFormat, RANDOM_UUID, fits_outline};

const CELLS_LOOKED_AT: usize = 1_000;
/// Whole numbers that all have this many digits, or more, are phone numbers or codes. They are text,
/// so that they can be sliced and joined.
const CODE_LENGTH: usize = 7;

/// The field type that suits a column: `time`, `integer`, `uuid`, `ulid`, `ip` or `text`.
/// One odd cell in ten is let pass.
pub fn infer_type(name: &str, cells: &Packed) -> &'static str {
    let chosen = cells.iter().step_by(cells.len().div_ceil(CELLS_LOOKED_AT).max(1));
    let cells: Vec<&str> =
        chosen.filter_map(|cell| str::from_utf8(cell).ok()).filter(|cell| !cell.is_empty()).collect();
    let Some(first) = cells.first() else { return "text" };
    let is_most = |count: usize| count * 10 >= cells.len() * 9;
    let mostly = |test: &dyn Fn(&str) -> bool| is_most(cells.iter().filter(|cell| test(cell)).count());
    let times: Vec<i64> = cells.iter().filter_map(|cell| read_time(cell)).collect();
    let are_numbers = mostly(&|cell| cell.parse::<f64>().is_ok());
    let is_window =
        times.iter().min().zip(times.iter().max()).is_some_and(|(first, last)| is_likely_window(*first, *last));
    if is_most(times.len()) && (!are_numbers || sounds_like_time(name) || (is_window && first.len() >= 13)) {
        "time"
    } else if mostly(&|cell| fits_outline(cell, RANDOM_UUID)) || mostly(&|cell| is_recent_id(cell, IdFormat::Uuid7)) {
        "uuid"
    } else if mostly(&|cell| is_recent_id(cell, IdFormat::Ulid)) {
        "ulid"
    } else if mostly(&|cell| cell.parse::<IpAddr>().is_ok()) {
        "ip"
    } else {
        let has_zeros = cells.iter().any(|cell| cell.len() > 1 && cell.starts_with(['0', '+']));
        let is_code = first.len() >= CODE_LENGTH && mostly(&|cell| cell.len() == first.len());
        if !has_zeros && !is_code && mostly(&|cell| cell.parse::<i64>().is_ok()) { "integer" } else { "text" }
    }
}

fn is_recent_id(cell: &str, format: IdFormat) -> bool {
    fits_outline(cell, format.outline()) && format.millis(cell).is_some_and(|millis| is_likely_window(millis, millis))
}

/// A field of the inferred type, with its version if most cells are not of the usual one.
pub(super) fn declaration(ty: &str, cells: &Packed) -> Setting {
    let most = |test: fn(&[u8]) -> bool| cells.iter().filter(|cell| test(cell)).count() * 2 > cells.len();
    let mut settings = vec![("type", ty.into())];
    if ty == "uuid" && most(|cell| cell.get(14) == Some(&b'7')) {
        settings.push(("version", 7_i64.into()));
    } else if ty == "ip" && most(|cell| cell.contains(&b':')) {
        settings.push(("version", 6_i64.into()));
    }
    Setting::table(settings)
}

fn sounds_like_time(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["time", "date", "epoch", "created", "updated", "时间", "時間", "日期"].iter().any(|word| name.contains(word))
        || name.split('_').any(|word| ["t", "ts", "dt", "at", "day"].contains(&word))
}

impl Sample {
    /// The edits that make one column the key. It and the times become fields of their inferred types, unless
    /// the draft declares them. With `afresh`, the fields that the sample does not feed go, and the queries with them.
    pub fn start_from(&self, column: &str, draft: &Draft, afresh: bool) -> Vec<Edit> {
        let declared = if let Some(Setting::Table(fields)) = draft.get("fields") { fields.as_slice() } else { &[] };
        let mut fields = Vec::new();
        let mut chosen = column;
        for (name, cells) in self.columns() {
            if let Some(known) = declared.iter().find(|field| same_name(&field.0, name)) {
                if name == column {
                    chosen = &known.0;
                }
                fields.push(known.clone());
                continue;
            }
            // A declared column with a bad cell costs the row, so only times are declared unasked.
            let ty = infer_type(name, cells);
            if ty == "time" || name == column {
                fields.push((name.clone(), declaration(ty, cells)));
            }
        }
        let unfed: Vec<_> = declared.iter().filter(|field| !fields.contains(field)).cloned().collect();
        let loses_fields = afresh && !unfed.is_empty();
        if !afresh {
            fields.extend(unfed);
        }
        let mut edits = vec![Edit::set("key", key::quote_name(chosen)), Edit::set("fields", Setting::Table(fields))];
        if loses_fields {
            edits.push(Edit::remove("queries"));
        }
        edits
    }
}

/// Either order of day and month will do to tell that a cell is a time.
fn read_time(cell: &str) -> Option<i64> {
    let reordered = [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().filter_map(|order| order.year_first(cell));
    std::iter::once(cell.to_owned()).chain(reordered).find_map(|text| time::parse(&text, &Zone::default()).ok())
}
