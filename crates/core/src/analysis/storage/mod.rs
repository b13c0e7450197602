//! What a row weighs on disk, in the block cache and in the memstore, measured by encoding and
//! compressing real blocks.

mod block;
mod cell;
mod draw;
mod explain;
mod file;
mod neighbours;
mod stretch;
mod values;

use serde::{Deserialize, Serialize};

pub use block::Block;
pub use cell::{Cell, PUT, heap_size};
pub use draw::Anatomy;
pub(crate) use draw::heap_ratio;
pub use explain::finding;
pub use file::{File, on_disk};
pub use stretch::{Change, Footprint};

use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::design::{Choice, Compression, Encoding};
use stretch::Stretch;

/// The codecs that are built in, and so are really run.
pub const CODECS: [Compression; 4] = [Compression::None, Compression::Snappy, Compression::Lz4, Compression::Gz];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Storage {
    pub anatomy: Anatomy,
    /// The bytes that a key shares with the one before it in the full table, on average.
    pub shared_prefix: f64,
    /// With each family's own encoding and compression.
    pub footprint: Footprint,
    /// With every family under each of the encodings.
    pub grid: Vec<Encoded>,
    pub key_cost: KeyCost,
    /// Each change that would alter this table, and then all of them together.
    pub what_ifs: Vec<WhatIf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoded {
    pub encoding: Encoding,
    /// A row's bytes on disk under each of [`CODECS`].
    pub sizes: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WhatIf {
    pub changes: Vec<Change>,
    pub footprint: Footprint,
}

/// What the key still costs under the encoding and the codec that make the smallest files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyCost {
    pub encoding: Encoding,
    pub compression: Compression,
    /// The share of each size that would go if rows had no keys.
    pub shares: Footprint,
}

impl Storage {
    /// `None` when there are no keys.
    pub fn new(scenario: &Scenario) -> Option<Storage> {
        let (anatomy, stretch) = draw::stretch(scenario)?;
        let footprint = stretch.footprint();
        let short = stretch.shortened();
        let grid = grid(&short, footprint.disk);
        Some(Storage {
            anatomy,
            shared_prefix: stretch.shared_prefix(),
            footprint,
            key_cost: key_cost(&short, &grid),
            what_ifs: what_ifs(&stretch),
            grid,
        })
    }

    /// What a size for each row comes to in the whole table. That has the bytes that its sizing gives it, even where
    /// the columns would make others.
    pub fn in_table(&self, model: &Model, bytes_a_row: f64) -> f64 {
        model.sizing.data * bytes_a_row / self.footprint.raw
    }
}

/// The table's own encoding and codec take `own_size`, which may have been measured on a longer stretch.
fn grid(stretch: &Stretch, own_size: f64) -> Vec<Encoded> {
    let mut grid = Vec::new();
    for &encoding in Encoding::ALL {
        let mut sizes = stretch.measure(encoding, &CODECS);
        if let Some(own) = CODECS.iter().position(|&codec| stretch.is_stored_as(encoding, codec)) {
            sizes[own] = own_size;
        }
        grid.push(Encoded { encoding, sizes });
    }
    grid
}

fn key_cost(stretch: &Stretch, grid: &[Encoded]) -> KeyCost {
    let mut encoding = Encoding::None;
    let mut compression = Compression::None;
    let mut least = f64::INFINITY;
    for encoded in grid {
        for (codec, &size) in CODECS.into_iter().zip(&encoded.sizes) {
            if size < least {
                encoding = encoded.encoding;
                compression = codec;
                least = size;
            }
        }
    }
    let smallest = stretch.stored_as(encoding, compression);
    let with = smallest.footprint();
    let without = smallest.without_keys().footprint();
    let share = |with: f64, without: f64| (1.0 - without / with).max(0.0);
    let shares = Footprint {
        raw: share(with.raw, without.raw),
        disk: share(with.disk, without.disk),
        cache: share(with.cache, without.cache),
        memstore: share(with.memstore, without.memstore),
    };
    KeyCost { encoding, compression, shares }
}

fn what_ifs(stretch: &Stretch) -> Vec<WhatIf> {
    let mut what_ifs = Vec::new();
    let mut useful = Vec::new();
    let mut with_all = stretch.clone();
    for change in [Change::HalfKey, Change::ShortNames, Change::BinaryIntegers] {
        let mut changed = stretch.clone();
        changed.apply(change);
        if changed.raw() < stretch.raw() {
            what_ifs.push(WhatIf { changes: vec![change], footprint: changed.footprint() });
            useful.push(change);
            with_all.apply(change);
        }
    }
    if useful.len() > 1 {
        what_ifs.push(WhatIf { changes: useful, footprint: with_all.footprint() });
    }
    what_ifs
}
