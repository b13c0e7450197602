//! The rows that the analyses look at, whether generated or the user's own.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use crate::base::bytes::{Packed, common_prefix};
use crate::base::error::Error;
use crate::base::random::{Shuffle, mix};
use crate::base::words;
use crate::data::sample::{Audit, KEPT_ROWS, Sample, SampleRows, Usable};
use crate::data::scenario::Scenario;
use crate::design::entity::Entity;
use crate::design::model::Model;
use crate::design::splits::{self, Fit};
use crate::key::fields::{Batch, Extent, Field, Generator};
use crate::key::{Builder, Key};

/// Findings need balance counted on this many generated rows a region, within these bounds.
const ROWS_PER_REGION: u64 = 400;
const COUNTED_ROWS: Range<u64> = 400_000..8_000_000;

/// So many rows a region bring the fullest of 1,000 regions within 0.03 of its true ratio to the mean.
const SETTLING_ROWS_PER_REGION: u64 = 16_000;
const MOST_SETTLING_ROWS: u64 = 1_000 * SETTLING_ROWS_PER_REGION;

/// Splits are fitted to this many generated rows a region, within these bounds.
const ROWS_TO_FIT: usize = 1_000;
const FITTED_ROWS: Range<usize> = 50_000..2_000_000;

/// Long rows are fewer: these are the most bytes that are made for a count, that are held as drawn rows, and that
/// are held as keys to fit.
const COUNTED_BYTES: u64 = 2 << 30;
const DRAWN_BYTES: u64 = 64 << 20;
const FITTED_BYTES: usize = 128 << 20;

/// A key that is cut for fitting keeps so many bytes more than it takes to tell so many keys apart.
const MEASURED_ROWS: usize = 4_096;
const SPARE_BYTES: usize = 16;

/// Where a scenario's rows come from.
pub(super) enum Source {
    /// There is no key.
    Nothing,
    /// With the extent of each field.
    Generated(Generator, Vec<Extent>),
    /// A sample's usable kept rows, and what is wrong with the kept rows.
    Kept(Usable, Audit),
}

/// Some rows and their keys.
#[derive(Clone, Debug, Default)]
pub struct Drawn {
    /// Each row's number in the table, or among the sample's kept rows.
    pub numbers: Vec<u64>,
    /// The fields' values; no columns when the sample is whole keys.
    pub batch: Batch,
    /// Empty for a row whose key cannot be built.
    pub keys: Packed,
}

impl Drawn {
    /// The same rows' keys under another key of the same fields.
    pub(crate) fn keys_under(&self, key: &Key) -> Packed {
        let mut keys = Packed::default();
        Builder::new(key).build(&self.batch, &self.numbers, &mut keys);
        keys
    }

    /// The keys that could be built.
    pub(crate) fn built_keys(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.keys.iter().filter(|key| !key.is_empty())
    }

    /// Of the keys that could be built; `None` if there are none.
    pub(crate) fn mean_key_length(&self) -> Option<f64> {
        let built = self.built_keys().count();
        (built > 0).then(|| self.keys.total_bytes() as f64 / built as f64)
    }
}

impl Scenario {
    /// How many rows there are to draw from: the table's, or the sample's usable kept ones.
    pub fn len(&self) -> u64 {
        match self.source() {
            Source::Nothing => 0,
            Source::Generated(..) => self.model.rows,
            Source::Kept(usable, _) => usable.numbers.len() as u64,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many rows to count for balance, unless the user says: enough for its ratio to be no noise.
    pub fn count(&self) -> u64 {
        if self.digest_lead().is_some() {
            return self.quick_count();
        }
        let settling = (self.model.regions.count() as u64 * SETTLING_ROWS_PER_REGION).min(MOST_SETTLING_ROWS);
        self.quick_count().max(self.counted_within(COUNTED_BYTES, settling).min(self.len()))
    }

    /// Fewer rows: enough to tell skew from noise, though the ratio still has noise in it.
    pub fn quick_count(&self) -> u64 {
        let enough = (self.model.regions.count() as u64 * ROWS_PER_REGION).clamp(COUNTED_ROWS.start, COUNTED_ROWS.end);
        if self.sample.is_some() { self.len() } else { self.len().min(self.counted_within(COUNTED_BYTES, enough)) }
    }

    /// The numbers of the rows at some places of a seeded shuffle of all of them. Any stretch of the
    /// shuffle is a fair sample, so work can be divided or cut short anywhere.
    pub(crate) fn shuffled(&self, places: Range<u64>) -> Vec<u64> {
        let mut numbers: Vec<u64> = (places.start..places.end.min(self.len())).collect();
        Shuffle::new(self.len().max(1), mix(self.model.design.seed)).apply(&mut numbers);
        if let Source::Kept(usable, _) = self.source() {
            numbers.iter_mut().for_each(|number| *number = usable.numbers[*number as usize]);
        }
        numbers
    }

    /// Up to `count` different rows from all over the table, and fewer if they are very long.
    pub fn spread(&self, count: usize) -> Drawn {
        self.numbered(self.shuffled(0..self.rows_within(DRAWN_BYTES, count) as u64))
    }

    /// Up to `count` rows that are written one after another. Only generated rows have such an order.
    pub fn run(&self, first: u64, count: usize) -> Option<Drawn> {
        let numbers = first..first.saturating_add(self.rows_within(DRAWN_BYTES, count) as u64).min(self.len());
        matches!(self.source(), Source::Generated(..)).then(|| self.numbered(numbers.collect()))
    }

    /// The rows with these numbers, which for a sample are those of usable kept rows.
    pub fn numbered(&self, numbers: Vec<u64>) -> Drawn {
        let mut drawn = Drawn { numbers, ..Drawn::default() };
        if let Some(keys) = self.whole_keys() {
            drawn.keys = drawn.numbers.iter().map(|&number| keys.get(number as usize)).collect();
        } else if let Some(key) = &self.model.key {
            self.fill(&drawn.numbers, &mut drawn.batch);
            Builder::new(key).build(&drawn.batch, &drawn.numbers, &mut drawn.keys);
        }
        drawn
    }

    /// Whether the sample's kept row of this number is usable.
    pub(crate) fn can_read(&self, number: u64) -> bool {
        matches!(self.source(), Source::Kept(usable, _) if usable.numbers.binary_search(&number).is_ok())
    }

    /// What makes the rows, if they are generated.
    pub(crate) fn generator(&self) -> Option<&Generator> {
        if let Source::Generated(generator, _) = self.source() { Some(generator) } else { None }
    }

    /// Splits fitted to the sample's kept rows, or to enough generated ones.
    pub fn fit(&self, regions: usize) -> Result<Fit, Error> {
        let rows = self.len().min(self.rows_to_fit(regions) as u64);
        let longest = self.longest_to_fit(rows);
        let mut keys = Packed::default();
        for batch in self.in_batches(rows) {
            batch.keys.iter().for_each(|key| keys.push(&key[..key.len().min(longest)]));
            if keys.total_bytes() > FITTED_BYTES {
                break;
            }
        }
        if keys.len() < regions && (keys.len() as u64) < self.len() {
            return Err(words::fit::long_keys(regions).into());
        }
        splits::fit(&keys, regions)
    }

    /// Where so many keys are cut for fitting, if they are too long to hold whole.
    fn longest_to_fit(&self, rows: u64) -> usize {
        if self.generator().is_some() && self.row_bytes() as u64 * rows <= FITTED_BYTES as u64 {
            return usize::MAX;
        }
        let some = self.spread(MEASURED_ROWS).keys;
        let mean = (some.total_bytes() / some.len().max(1)) as u64;
        if mean * rows <= FITTED_BYTES as u64 { usize::MAX } else { telling_length(&some) + SPARE_BYTES }
    }

    /// So many rows from all over the table, a few at a time.
    pub(crate) fn in_batches(&self, count: u64) -> impl Iterator<Item = Drawn> {
        self.shuffled_batches(0..count).map(|numbers| self.numbered(numbers))
    }

    /// [`Scenario::shuffled`], a few rows at a time.
    pub(crate) fn shuffled_batches(&self, places: Range<u64>) -> impl Iterator<Item = Vec<u64>> {
        let (batch_rows, end) = (self.batch_rows(), places.end.min(self.len()));
        (places.start..end)
            .step_by(batch_rows)
            .map(move |start| self.shuffled(start..end.min(start + batch_rows as u64)))
    }

    pub(crate) fn rows_to_fit(&self, regions: usize) -> usize {
        let enough = if self.sample.is_some() { KEPT_ROWS } else { regions.saturating_mul(ROWS_TO_FIT) };
        self.rows_within(COUNTED_BYTES, enough.clamp(FITTED_ROWS.start, FITTED_ROWS.end))
    }

    /// The sample's keys, if it is a sample of whole keys.
    pub fn whole_keys(&self) -> Option<&Packed> {
        if let SampleRows::Keys(keys) = &self.sample.as_ref()?.rows { Some(keys) } else { None }
    }

    /// Makes `batch` hold the fields of the rows with these numbers.
    pub fn fill(&self, numbers: &[u64], batch: &mut Batch) {
        match self.source() {
            Source::Generated(generator, _) => generator.fill(numbers, batch),
            Source::Kept(usable, _) => usable.fill(numbers, batch),
            Source::Nothing => *batch = Batch::default(),
        }
    }
}

/// How many bytes tell apart any two of these keys that differ.
fn telling_length(keys: &Packed) -> usize {
    let sorted = keys.sorted();
    let differing = sorted.windows(2).filter(|pair| pair[0] != pair[1]);
    differing.map(|pair| common_prefix(pair[0], pair[1]) + 1).max().unwrap_or(0)
}

/// A sample's lines are writes, and an update replaces the row's last. All stay if they lack a field that tells rows apart.
fn last_writes(usable: Usable, entity: &Entity, fields: &[Field]) -> Usable {
    let members: Vec<usize> = (0..fields.len()).filter(|&field| entity.member(&fields[field]).is_some()).collect();
    if members.len() < entity.members.len() {
        return usable;
    }
    let mut seen = BTreeSet::new();
    let is_last = |&row: &usize| {
        let of_member = |&field: &usize| entity.identity(&fields[field], usable.batch.columns[field].value(row));
        seen.insert(members.iter().map(of_member).collect::<Vec<_>>())
    };
    let mut places: Vec<usize> = (0..usable.batch.len).rev().filter(is_last).collect();
    places.reverse();
    let mut last = Usable { numbers: places.iter().map(|&place| usable.numbers[place]).collect(), ..Usable::default() };
    usable.batch.pick(&places, &mut last.batch);
    last
}

impl Source {
    pub(super) fn new(model: &Model, sample: Option<&Sample>) -> Source {
        match (&model.key, sample) {
            (_, Some(sample @ Sample { rows: SampleRows::Keys(_), .. })) => {
                let all = Usable { numbers: (0..sample.len() as u64).collect(), ..Usable::default() };
                Source::Kept(all, Audit::default())
            }
            (None, _) => Source::Nothing,
            (Some(key), None) => {
                let extents = key.fields.iter().map(Extent::generated).collect();
                Source::Generated(Generator::new(&key.fields, model.design.seed, model.rows), extents)
            }
            (Some(key), Some(sample)) => {
                let (usable, audit) = sample.audit(&key.fields).expect("a scenario's fields all have columns");
                match model.design.updated_entity() {
                    Some(entity) => Source::Kept(last_writes(usable, entity, &key.fields), audit),
                    None => Source::Kept(usable, audit),
                }
            }
        }
    }

    pub(super) fn audit(&self) -> &Audit {
        static NOTHING_WRONG: LazyLock<Audit> = LazyLock::new(Audit::default);
        match self {
            Source::Kept(_, audit) => audit,
            Source::Nothing | Source::Generated(..) => &NOTHING_WRONG,
        }
    }
}
