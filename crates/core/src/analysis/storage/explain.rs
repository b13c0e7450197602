//! The measurements in words.

use super::draw::Anatomy;
use super::file::stand_in;
use super::{Change, KeyCost, Storage};
use crate::base::draft::Edit;
use crate::base::figure::Figure;
use crate::base::finding::{Basis, Code, Finding, Fix, Severity};
use crate::base::lists::distinct;
use crate::base::words::{Message, number, storage as say};
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::design::sizing::measured_edits;
use crate::design::{Choice, Compression, Encoding, Family};

/// Needs no measuring, so it is cheap enough for every report.
pub fn finding(scenario: &Scenario) -> Option<Finding> {
    let table = &scenario.model.design.table;
    let repeats_names = |family: &Family| matches!(family.encoding, Encoding::None | Encoding::RowIndexV1);
    if table.columns.len() < 3 || !table.families.iter().all(repeats_names) {
        return None;
    }
    let anatomy = Anatomy::new(&table.columns, scenario.spread(100).mean_key_length()?);
    let share = (anatomy.key + anatomy.family + anatomy.qualifier) / anatomy.total();
    (share > 0.5).then(|| {
        Finding::new(Code::RepeatedNames, Severity::Note, Basis::Measured, say::repeated_names(share, anatomy.cells))
            .fix(say::use_fast_diff(), vec![Edit::set("table.encoding", Encoding::FastDiff.name())])
    })
}

impl Anatomy {
    /// The pieces of an average cell, and their bytes.
    pub fn pieces(&self) -> [(Message, f64); 7] {
        let cells = self.cells as f64;
        [
            (say::lengths(), 11.0),
            (say::row(), self.key / cells),
            (say::family(), self.family / cells),
            (say::qualifier(), self.qualifier / cells),
            (say::timestamp(), 8.0),
            (say::kind(), 1.0),
            (say::value(), self.value / cells),
        ]
    }
}

impl Change {
    /// Names one change, none, or several together.
    pub fn label(changes: &[Change]) -> Message {
        match changes {
            [] => say::as_designed(),
            [Change::HalfKey] => say::half_key(),
            [Change::ShortNames] => say::short_names(),
            [Change::BinaryIntegers] => say::binary_integers(),
            _ => say::all_changes(),
        }
    }
}

impl Storage {
    pub fn absent() -> Message {
        say::no_keys()
    }

    /// Sizes are those of the whole table.
    pub fn figures(&self, model: &Model) -> Vec<Figure> {
        let Storage { anatomy, footprint, .. } = self;
        let whole = |label, size: f64, working| {
            Figure::new(label, number::size(self.in_table(model, size)), Basis::Measured, working)
        };
        let encodings = names_of(model, |family| family.encoding.name());
        let codecs = names_of(model, |family| family.compression.name());
        let key_working = say::key_share_working(anatomy.key / anatomy.cells as f64, anatomy.cells);
        vec![
            Figure::new(say::key_share(), number::percent(anatomy.key / anatomy.total()), Basis::Measured, key_working),
            whole(say::disk(), footprint.disk, say::disk_working(footprint.disk, encodings, codecs)),
            whole(say::cache(), footprint.cache, say::cache_working(footprint.cache)),
            whole(say::memstore(), footprint.memstore, say::memstore_working(footprint.memstore)),
        ]
    }

    /// Whether compression makes up for a long key.
    pub fn key_verdict(&self) -> Message {
        let KeyCost { encoding, compression, shares } = &self.key_cost;
        say::key_cost(shares.raw, encoding.name(), compression.name(), shares.disk, shares.cache, shares.memstore)
    }

    /// Stored size over raw size, to the three digits that a measurement is good for.
    pub fn compression_ratio(&self) -> f64 {
        ((self.footprint.disk / self.footprint.raw * 1e3).round() / 1e3).clamp(0.001, 2.0)
    }

    /// Feeds the measurement into the table's size and region count; `None` if it would change them little.
    pub fn sizing_fix(&self, model: &Model) -> Option<Fix> {
        let ratio = self.compression_ratio();
        let edits = measured_edits(&model.design, &model.sizing, ratio, self.anatomy.total().round() as u64);
        (!edits.is_empty()).then(|| Fix::new(say::use_measured(ratio), edits))
    }

    pub fn assumptions(&self, model: &Model) -> Vec<Message> {
        let table = &model.design.table;
        let mut all = Vec::new();
        if table.columns.is_empty() {
            all.push(say::assumed_column(self.anatomy.value));
        }
        all.extend([say::dense(model.rows, self.shared_prefix), say::made_up()]);
        for &codec in Compression::ALL {
            let is_used = table.families.iter().any(|family| family.compression == codec);
            if is_used && stand_in(codec) != codec {
                all.push(say::stand_in(codec.name(), stand_in(codec).name()));
            }
        }
        all.extend([say::half_key_is(), say::left_out()]);
        all
    }
}

/// What the families have for a setting, each value once.
fn names_of(model: &Model, name: fn(&Family) -> &'static str) -> String {
    distinct(model.design.table.families.iter().map(name)).join(", ")
}
