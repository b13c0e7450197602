//! What is kept of the user's own rows: a bounded set of them, and what is known of the rest.

mod cells;
mod dates;
mod declare;
mod decode;
mod findings;
mod infer;
mod keeper;
mod problems;
mod structure;

use rowkey_kernel::strings::gather;
use serde::{Deserialize, Serialize};

pub use cells::{Audit, CellReader};
pub(crate) use cells::{check_cell, is_reformatted_number};
pub use dates::DateOrder;
pub use declare::Values;
pub(crate) use declare::estimated_values;
pub use infer::infer_type;
pub use keeper::{KEPT_ROWS, Keeper};
pub use problems::Problems;
pub use structure::{Piece, PieceKind, structure};

use crate::base::bytes::Packed;
use crate::base::error::Error;
use crate::base::lists::in_one_piece;
pub(crate) use crate::base::names::identifier;
pub use crate::base::names::same_name;
use crate::base::random;
use crate::base::words::Message;
use crate::design::model::Input;
use crate::key::fields::{Batch, Field};

/// Rows of the user's, in the order of their source. A file streams as a series of small samples,
/// and a [`Keeper`] makes one of them all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// All the rows if they are few; else a choice in which every row had the same chance.
    pub rows: SampleRows,
    /// The line of the source that each kept row starts on.
    #[serde(with = "in_one_piece")]
    pub lines: Vec<u64>,
    /// How many rows the source had, not counting `skipped`.
    pub total: u64,
    /// The lines that should have been rows and were not.
    pub skipped: Problems,
    pub coverage: Coverage,
    pub date_order: DateOrder,
    /// Why the lines may be something other than keys.
    pub doubt: Option<Message>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SampleRows {
    /// Whole rowkeys. The design's key expression does not apply to them.
    Keys(Packed),
    /// Named columns of UTF-8 text, which feed the fields of the same names.
    Columns(Vec<(String, Packed)>),
}

/// The kept rows that can be read.
#[derive(Debug, Default)]
pub struct Usable {
    /// Their numbers among the kept rows, ascending.
    pub numbers: Vec<u64>,
    /// Their values; no columns when the sample is whole keys.
    pub batch: Batch,
}

impl Usable {
    /// Makes `batch` hold the rows with some of these numbers.
    pub(crate) fn fill(&self, numbers: &[u64], batch: &mut Batch) {
        let index = |number: &u64| match self.numbers.get(*number as usize) {
            Some(same) if same == number => *number as usize,
            _ => self.numbers.partition_point(|other| other < number),
        };
        self.batch.pick(&numbers.iter().map(index).collect::<Vec<_>>(), batch);
    }
}

/// How much of the table the source says that it covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Coverage {
    /// Nothing speaks against its being a fair sample.
    #[default]
    Fair,
    /// A scan's output without its command, which may have had a limit.
    UnknownScan,
    /// A scan with a limit or with bounds: one stretch of keys, which says nothing on balance.
    PartialScan,
    /// A whole `count`: the last key of every `interval` rows, in a table of so many.
    Quantiles { interval: u64, rows: u64 },
}

impl SampleRows {
    fn lists(&self) -> Vec<&Packed> {
        match self {
            SampleRows::Keys(keys) => vec![keys],
            SampleRows::Columns(columns) => columns.iter().map(|column| &column.1).collect(),
        }
    }

    fn lists_mut(&mut self) -> Vec<&mut Packed> {
        match self {
            SampleRows::Keys(keys) => vec![keys],
            SampleRows::Columns(columns) => columns.iter_mut().map(|column| &mut column.1).collect(),
        }
    }
}

impl Sample {
    /// A sample that is all of `rows`, a row a line.
    pub fn new(rows: SampleRows) -> Sample {
        let total = rows.lists().first().map_or(0, |list| list.len() as u64);
        Sample {
            rows,
            lines: (1..=total).collect(),
            total,
            skipped: Problems::default(),
            coverage: Coverage::Fair,
            date_order: DateOrder::Unknown,
            doubt: None,
        }
    }

    /// How many rows are kept.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether every row of the source is kept.
    pub fn is_whole(&self) -> bool {
        self.len() as u64 == self.total
    }

    /// The columns; none when the rows are whole keys.
    pub fn columns(&self) -> &[(String, Packed)] {
        match &self.rows {
            SampleRows::Keys(_) => &[],
            SampleRows::Columns(columns) => columns,
        }
    }

    /// What a key is compiled against, to run on these rows.
    pub fn input(&self) -> Input {
        match &self.rows {
            SampleRows::Keys(_) => Input::Keys,
            SampleRows::Columns(columns) => Input::Columns(columns.iter().map(|(name, _)| name.clone()).collect()),
        }
    }

    /// The kept rows with these numbers, read as the fields' types. A cell that cannot be read is an
    /// error here: [`Sample::audit`] tells which rows are usable.
    pub fn batch(&self, fields: &[Field], rows: &[u64]) -> Result<Batch, Error> {
        let mut reader = CellReader::new(self, fields)?;
        let mut batch = reader.empty_batch();
        for &row in rows {
            let row = row as usize;
            reader.read(self, row, &mut batch).map_err(|message| Error::from(message).on_line(self.lines[row]))?;
        }
        Ok(batch)
    }

    /// The kept rows that can be read as the fields' types, and what is wrong with the others.
    pub fn audit(&self, fields: &[Field]) -> Result<(Usable, Audit), Error> {
        let mut reader = CellReader::new(self, fields)?;
        let (mut batch, mut numbers, mut audit) = (reader.empty_batch(), Vec::new(), Audit::default());
        reader.read_all(self, &mut batch, &mut numbers, &mut audit);
        Ok((Usable { numbers, batch }, audit))
    }

    /// Up to `count` of the kept rows: one from each equal stretch of them.
    pub(crate) fn thinned(&self, count: usize) -> Sample {
        let (all, count) = (self.len() as u64, self.len().min(count) as u64);
        let pick = |index: u64| {
            let (start, end) = (index * all / count, (index + 1) * all / count);
            (start + random::draw(0, index) % (end - start)) as usize
        };
        self.picked(&(0..count).map(pick).collect::<Vec<_>>())
    }

    /// The same sample with only the kept rows at these places.
    fn picked(&self, places: &[usize]) -> Sample {
        let pick = |list: &Packed| {
            let mut picked = Packed::default();
            gather(list.strings(), places, picked.output());
            picked
        };
        let rows = match &self.rows {
            SampleRows::Keys(keys) => SampleRows::Keys(pick(keys)),
            SampleRows::Columns(columns) => {
                SampleRows::Columns(columns.iter().map(|(name, cells)| (name.clone(), pick(cells))).collect())
            }
        };
        let lines = places.iter().map(|&place| self.lines[place]).collect();
        Sample { rows, lines, skipped: self.skipped.clone(), doubt: self.doubt.clone(), ..*self }
    }

    /// Empties the rows and keeps their memory.
    pub(crate) fn clear(&mut self) {
        self.rows.lists_mut().into_iter().for_each(Packed::clear);
        self.lines.clear();
    }
}
