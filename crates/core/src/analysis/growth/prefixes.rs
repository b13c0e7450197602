//! The key prefixes that a table's split policy keeps whole, as some of its rows show them.

use crate::design::model::Model;

/// Fewer pairs of rows with one prefix, or rows of one prefix, say too little.
const ENOUGH: usize = 30;

#[derive(Default)]
pub(super) struct Prefixes {
    /// `None` if there are too many to matter.
    pub count: Option<f64>,
    /// The greatest share of the rows that one prefix has in one region, and that so can never be split.
    pub largest_share: f64,
    /// A split key that lies within a prefix.
    pub parting_split: Option<Vec<u8>>,
}

impl Prefixes {
    /// `sorted` has each drawn key once, with its row.
    pub fn new(model: &Model, sorted: &[(&[u8], usize)]) -> Prefixes {
        let Some(kept) = model.design.table_descriptor().kept_prefix() else { return Prefixes::default() };
        let region_of = |key: &[u8]| model.regions.locate(key);
        let mut prefixes = Prefixes::default();
        let (mut groups, mut pairs, mut largest) = (0, 0, 0);
        for group in sorted.chunk_by(|a, b| kept.of(a.0) == kept.of(b.0)) {
            groups += 1;
            pairs += group.len() * (group.len() - 1) / 2;
            for (place, part) in group.chunk_by(|a, b| region_of(a.0) == region_of(b.0)).enumerate() {
                largest = largest.max(part.len());
                if place > 0 {
                    prefixes.parting_split.get_or_insert_with(|| model.regions.start(region_of(part[0].0)).to_vec());
                }
            }
        }
        let rows = sorted.len() as f64;
        if largest >= ENOUGH {
            prefixes.largest_share = largest as f64 / rows;
        }
        if pairs >= ENOUGH {
            // If the rows show most prefixes several times, they show nearly all. Else the pairs tell.
            let by_pairs = (rows * rows / 2.0 / pairs as f64).round();
            prefixes.count = Some(if groups * 4 < sorted.len() { groups as f64 } else { by_pairs });
        }
        prefixes
    }
}
