//! Counts rows into regions.

use std::ops::Range;

use rowkey_kernel::locate::Locator;
use serde::{Deserialize, Serialize};

use crate::base::bytes::Packed;
use crate::base::lists::in_one_piece;
use crate::base::words::Message;
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::key::fields::{Batch, Extent};
use crate::key::{Builder, Key};

/// Counts of rows. Tallies of different rows merge, in any order, to the same result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// By region.
    #[serde(with = "in_one_piece")]
    pub rows: Vec<u64>,
    /// Rows whose key could not be built.
    pub failed: u64,
    /// The lowest-numbered of those, and why.
    pub failure: Option<(u64, Message)>,
}

impl Tally {
    /// Counts some places of the rows' shuffle: `0..rows.count()` for the default.
    pub fn of(scenario: &Scenario, places: Range<u64>) -> Tally {
        let mut tallier = Tallier::new(&scenario.model);
        let mut batch = Batch::default();
        let generated = scenario.generator().zip(scenario.model.key.as_ref()).zip(scenario.deciding_parts());
        let generated = generated.map(|((generator, key), parts)| {
            (generator, parts, key.parts[..parts].iter().flat_map(|part| part.fields()).collect::<Vec<_>>())
        });
        for numbers in scenario.shuffled_batches(places) {
            if let Some(keys) = scenario.whole_keys() {
                tallier.keys(&numbers.iter().map(|&number| keys.get(number as usize)).collect());
            } else if let Some((generator, parts, fields)) = &generated {
                generator.fill_fields(&numbers, &|field| fields.contains(&field), &mut batch);
                tallier.leading_parts(*parts, &batch, &numbers);
            } else {
                scenario.fill(&numbers, &mut batch);
                tallier.batch(&batch, &numbers);
            }
        }
        tallier.finish()
    }

    /// How many rows landed in a region.
    pub fn counted(&self) -> u64 {
        self.rows.iter().sum()
    }

    pub fn merge(&mut self, other: &Tally) {
        self.rows.resize(self.rows.len().max(other.rows.len()), 0);
        self.rows.iter_mut().zip(&other.rows).for_each(|(rows, more)| *rows += more);
        self.failed += other.failed;
        if let Some((row, cause)) = &other.failure {
            self.note_failure(*row, &|| cause.clone());
        }
    }

    fn note_failure(&mut self, row: u64, cause: &dyn Fn() -> Message) {
        if self.failure.as_ref().is_none_or(|first| row < first.0) {
            self.failure = Some((row, cause()));
        }
    }
}

/// Builds a [`Tally`] from batches, in memory that does not grow with the rows. Of each key it builds
/// only the parts that can decide the region or fail.
pub struct Tallier<'a> {
    key: Option<(&'a Key, Builder)>,
    locator: Locator<'a>,
    longest_split: usize,
    keys: Packed,
    tally: Tally,
}

impl<'a> Tallier<'a> {
    pub fn new(model: &'a Model) -> Tallier<'a> {
        Tallier {
            key: model.key.as_ref().map(|key| (key, Builder::new(key))),
            locator: Locator::new(model.regions.splits().strings()),
            longest_split: model.regions.longest_split(),
            keys: Packed::default(),
            tally: Tally { rows: vec![0; model.regions.count()], ..Tally::default() },
        }
    }

    /// Counts rows given by their fields. `numbers` are the rows' own, which salts and reports use.
    pub fn batch(&mut self, batch: &Batch, numbers: &[u64]) {
        let Some((key, _)) = self.key else { return };
        let extents: Vec<Extent> = batch.columns.iter().map(Extent::measured).collect();
        self.leading_parts(key.deciding_parts(self.longest_split, &extents, &[]), batch, numbers);
    }

    fn leading_parts(&mut self, parts: usize, batch: &Batch, numbers: &[u64]) {
        let Some((_, builder)) = &mut self.key else { return };
        for (index, cause) in builder.build_leading(parts, batch, numbers, &mut self.keys) {
            self.tally.failed += 1;
            self.tally.note_failure(numbers[*index], &|| cause.message());
        }
        self.locator.count(self.keys.strings(), &mut self.tally.rows);
    }

    /// Counts whole keys. An empty one is no key, and is left out.
    pub fn keys(&mut self, keys: &Packed) {
        self.locator.count(keys.strings(), &mut self.tally.rows);
    }

    pub fn finish(self) -> Tally {
        self.tally
    }
}
