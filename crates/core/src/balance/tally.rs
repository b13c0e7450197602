//! Counts rows into regions.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::bytes::Packed;
use crate::fields::Batch;
use crate::key::Builder;
use crate::model::Model;
use crate::rows::Rows;
use crate::sample::Audit;
use crate::words::Message;

const BATCH_ROWS: u64 = 1024;

/// Counts of rows. Tallies of different rows merge, in any order, to the same result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// By region.
    pub rows: Vec<u64>,
    /// Rows whose key could not be built.
    pub failed: u64,
    /// The lowest-numbered of those, and why.
    pub failure: Option<(u64, Message)>,
    /// What is wrong with the whole sample, when it was streamed and not only its kept rows counted.
    pub audit: Option<Audit>,
}

impl Tally {
    /// Counts some places of the rows' shuffle: `0..rows.count()` for the default.
    pub fn of(rows: &Rows, places: Range<u64>) -> Tally {
        let mut tallier = Tallier::new(rows.model);
        let (mut numbers, mut batch) = (Vec::new(), Batch::default());
        for start in (places.start..places.end.min(rows.len())).step_by(BATCH_ROWS as usize) {
            rows.shuffled(start..places.end.min(start + BATCH_ROWS), &mut numbers);
            if let Some(keys) = rows.whole_keys() {
                numbers.iter().for_each(|&number| tallier.key(keys.get(number as usize)));
            } else {
                rows.fill(&numbers, &mut batch);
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

/// Builds a [`Tally`] from batches, in memory that does not grow with the rows.
pub struct Tallier<'a> {
    model: &'a Model,
    builder: Option<Builder>,
    keys: Packed,
    tally: Tally,
}

impl<'a> Tallier<'a> {
    pub fn new(model: &'a Model) -> Tallier<'a> {
        let tally = Tally { rows: vec![0; model.regions.count()], ..Tally::default() };
        Tallier { model, builder: model.key.as_ref().map(Builder::new), keys: Packed::default(), tally }
    }

    /// Counts rows given by their fields. `numbers` are the rows' own, which salts and reports use.
    pub fn batch(&mut self, batch: &Batch, numbers: &[u64]) {
        let Some(builder) = &mut self.builder else { return };
        for (index, cause) in builder.build(batch, numbers, &mut self.keys) {
            self.tally.failed += 1;
            self.tally.note_failure(numbers[*index], &|| cause.message());
        }
        for key in self.keys.iter().filter(|key| !key.is_empty()) {
            self.tally.rows[self.model.regions.locate(key)] += 1;
        }
    }

    pub fn key(&mut self, key: &[u8]) {
        self.tally.rows[self.model.regions.locate(key)] += 1;
    }

    pub fn keys(&mut self, keys: &Packed) {
        keys.iter().for_each(|key| self.key(key));
    }

    pub fn finish(self) -> Tally {
        self.tally
    }
}
