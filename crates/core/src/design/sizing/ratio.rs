//! The compression ratio. One that was measured holds only while the table is still what was measured.

use super::Sizing;
use super::volume::implied_row_size;
use crate::base::draft::Edit;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::words::sizing as say;
use crate::design::{Choice, Compression, Design, Encoding};

/// A ratio this near to 1 needs no codec to explain it.
const BARELY_SMALLER: f64 = 0.95;

/// A measurement is good to about this much, so a smaller difference is not worth an edit.
const MEASURING_ERROR: f64 = 0.02;

/// The edits that size the table by a ratio and a row size which were measured on this design. Empty if they would
/// change little.
pub(crate) fn measured_edits(design: &Design, sizing: &Sizing, ratio: f64, row_size: u64) -> Vec<Edit> {
    let differs = |measured: f64, used: f64| (measured / used - 1.0).abs() > MEASURING_ERROR;
    let mut edits = Vec::new();
    let mut stated_row_size = design.table.row_size;
    if differs(row_size as f64, sizing.row_size as f64) && implied_row_size(&design.table, &sizing.families).is_none() {
        edits.push(Edit::set("table.row_size", row_size as i64));
        stated_row_size = Some(row_size);
    }
    if !edits.is_empty() || differs(ratio, sizing.ratio) {
        edits.push(Edit::set("table.compression_ratio", ratio));
        edits.push(Edit::set("table.measured", stamp(design, ratio, stated_row_size)));
    }
    edits
}

/// The value of `table.measured`: the ratio, and a checksum of all that bears on it. Designs are stored with it, so
/// the text that is summed must not change.
fn stamp(design: &Design, ratio: f64, row_size: Option<u64>) -> String {
    let table = &design.table;
    let mut measured: String = design.key.iter().flat_map(|key| key.split_whitespace()).collect();
    for family in &table.families {
        let (compression, encoding) = (family.compression.name(), family.encoding.name());
        measured += &format!("\n{} {compression} {encoding} {}", family.name, family.block_size);
    }
    for column in &table.columns {
        measured += &format!("\n{}:{} {} {}", column.family, column.name, column.size, column.content.name());
    }
    if let Some(row_size) = row_size {
        measured += &format!("\n{row_size}");
    }
    format!("{ratio} of {:08x}", rowkey_kernel::crc32::update(0, measured.as_bytes()))
}

/// Whether the ratio and the row size were measured on the design as it is now.
pub(super) fn is_measured(design: &Design) -> bool {
    let table = &design.table;
    table.measured.as_ref().is_some_and(|stamped| *stamped == stamp(design, table.compression_ratio, table.row_size))
}

/// A ratio that was typed over the measured one is the user's own, and never lapses.
fn has_lapsed(design: &Design) -> bool {
    let Some(stamped) = &design.table.measured else { return false };
    stamped.starts_with(&format!("{} of ", design.table.compression_ratio)) && !is_measured(design)
}

pub(super) fn in_force(design: &Design) -> f64 {
    if has_lapsed(design) { 1.0 } else { design.table.compression_ratio }
}

pub(super) fn finding(design: &Design) -> Option<Finding> {
    let table = &design.table;
    let ratio = table.compression_ratio;
    let drop_ratio = vec![Edit::remove("table.compression_ratio"), Edit::remove("table.measured")];
    if has_lapsed(design) {
        let finding = Finding::new(Code::LapsedRatio, Severity::Warning, Basis::Assumed, say::lapsed_ratio(ratio));
        return Some(finding.fix(say::drop_ratio(), drop_ratio));
    }
    let is_plain = table
        .families
        .iter()
        .all(|family| family.compression == Compression::None && family.encoding == Encoding::None);
    if !is_plain || ratio >= BARELY_SMALLER {
        return None;
    }
    // A quick sum may well leave the codec for later.
    let severity = if design.draft.get("table.compression").is_some() { Severity::Warning } else { Severity::Note };
    let finding = Finding::new(Code::ConflictingSizes, severity, Basis::Assumed, say::ratio_without_codec(ratio));
    let use_codec = vec![Edit::set("table.compression", Compression::Snappy.name())];
    Some(finding.fix(say::use_codec(Compression::Snappy.name()), use_codec).fix(say::drop_ratio(), drop_ratio))
}
