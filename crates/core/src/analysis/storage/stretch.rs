//! A short stretch of the table, cell by cell, and the changes that can be tried on it.

use serde::{Deserialize, Serialize};

use super::cell::{Cell, PUT, heap_size};
use super::file::File;
use super::values::{binary_width, write_as_binary, write_value};
use crate::base::bytes::{Packed, common_prefix};
use crate::base::random::Random;
use crate::design::sizing::CELL_OVERHEAD;
use crate::design::{Choice, Compression, Content, Encoding, Family, TableColumn};

/// About how many bytes of cells are encoded and compressed for each figure: two blocks of the usual size.
pub(super) const MEASURED_BYTES: f64 = 128_000.0;

/// What a value holds beyond this is weighed at its content's own ratio.
const LONGEST_VALUE: u64 = 8_192;

/// Enough rows that the first, which shares nothing, does not weigh much.
const FEWEST_ROWS: usize = 8;

/// When even the fewest rows are longer than a stretch should be, it is cut off at this many times its length.
const MOST_OVERRUN: f64 = 3.0;

/// Compactions zero old sequence ids, and a zero takes one byte.
const HAS_SEQUENCE_IDS: bool = true;

/// A change to the schema that keeps what the table says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    /// Two bytes of the key packed into one, as digits and hex can be.
    HalfKey,
    /// Families and qualifiers of one byte.
    ShortNames,
    /// Decimal text as a `short`, an `int` or a `long`.
    BinaryIntegers,
}

/// Bytes for each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    /// As `KeyValue`s.
    pub raw: f64,
    /// Encoded and compressed.
    pub disk: f64,
    /// Encoded: the block cache holds blocks decompressed.
    pub cache: f64,
    /// Neither encoded nor compressed, and with the heap's overhead.
    pub memstore: f64,
}

#[derive(Clone)]
pub(super) struct Stretch {
    keys: Packed,
    timestamps: Vec<u64>,
    stores: Vec<Store>,
    /// About how many bytes it should hold.
    length: f64,
}

/// One family's columns, which share a file.
#[derive(Clone)]
struct Store {
    family: Vec<u8>,
    encoding: Encoding,
    compression: Compression,
    block_size: usize,
    /// In the order of their qualifiers.
    columns: Vec<Values>,
}

#[derive(Clone)]
struct Values {
    qualifier: Vec<u8>,
    content: Content,
    size: u64,
    /// One for each row that can be measured.
    values: Packed,
}

/// How many rows make a stretch of `length` bytes.
pub(super) fn rows_in(length: f64, row_size: f64) -> usize {
    ((length / row_size) as usize).max(FEWEST_ROWS)
}

impl Stretch {
    pub fn new(
        keys: Packed,
        timestamps: Vec<u64>,
        families: &[Family],
        columns: &[TableColumn],
        length: f64,
    ) -> Stretch {
        // The values are made up, so the design's seed has no reason to move them.
        let mut random = Random::new(0);
        let written_length = |column: &TableColumn| column.size.min(LONGEST_VALUE) as usize;
        let value_bytes = columns.iter().map(written_length).sum::<usize>() as f64;
        let rows = keys.len().min((MOST_OVERRUN * length / value_bytes).ceil() as usize);
        let mut stores = Vec::new();
        for family in families {
            let mut own = Vec::new();
            for column in columns.iter().filter(|column| column.family == family.name) {
                let mut values = Packed::default();
                for _ in 0..rows {
                    values.push_with(|out| write_value(out, column.content, written_length(column), &mut random));
                }
                let qualifier = column.name.as_bytes().to_vec();
                own.push(Values { qualifier, content: column.content, size: column.size, values });
            }
            own.sort_by(|a, b| a.qualifier.cmp(&b.qualifier));
            if !own.is_empty() {
                stores.push(Store {
                    family: family.name.as_bytes().to_vec(),
                    encoding: family.encoding,
                    compression: family.compression,
                    block_size: family.block_size as usize,
                    columns: own,
                });
            }
        }
        Stretch { keys, timestamps, stores, length }
    }

    /// Its first [`MEASURED_BYTES`].
    pub fn shortened(&self) -> Stretch {
        let rows = rows_in(MEASURED_BYTES, self.raw());
        Stretch { keys: self.keys.iter().take(rows).collect(), length: MEASURED_BYTES, ..self.clone() }
    }

    /// The same cells with every family under one encoding and codec.
    pub fn stored_as(&self, encoding: Encoding, compression: Compression) -> Stretch {
        let stores = self.stores.iter().map(|store| Store { encoding, compression, ..store.clone() }).collect();
        Stretch { stores, ..self.clone() }
    }

    pub fn is_stored_as(&self, encoding: Encoding, compression: Compression) -> bool {
        self.stores.iter().all(|store| store.encoding == encoding && store.compression == compression)
    }

    /// The same cells with no row key at all, which shows what the key costs.
    pub fn without_keys(&self) -> Stretch {
        Stretch { keys: self.keys.iter().map(|_| &[] as &[u8]).collect(), ..self.clone() }
    }

    pub fn shared_prefix(&self) -> f64 {
        let shared = self.keys.iter().zip(self.keys.iter().skip(1)).map(|(a, b)| common_prefix(a, b));
        shared.sum::<usize>() as f64 / (self.keys.len() - 1) as f64
    }

    pub fn apply(&mut self, change: Change) {
        match change {
            Change::HalfKey => self.keys = self.keys.iter().map(pack_pairs).collect(),
            Change::ShortNames => self.stores.iter_mut().for_each(Store::shorten_names),
            Change::BinaryIntegers => {
                self.stores.iter_mut().flat_map(|store| &mut store.columns).for_each(Values::store_digits_as_binary);
            }
        }
    }

    /// The bytes of a row as `KeyValue`s.
    pub fn raw(&self) -> f64 {
        self.stores.iter().map(|store| self.sum_over_cells(store, |length| length)).sum()
    }

    /// Each family under its own encoding and codec.
    pub fn footprint(&self) -> Footprint {
        let mut footprint = Footprint { raw: self.raw(), ..Footprint::default() };
        for store in &self.stores {
            let sizes = self.measure_store(store, store.encoding, &[store.compression, Compression::None]);
            footprint.disk += sizes[0];
            footprint.cache += sizes[1];
            footprint.memstore += self.sum_over_cells(store, heap_size);
        }
        footprint
    }

    /// A row's bytes on disk under one encoding and each of the codecs.
    pub fn measure(&self, encoding: Encoding, codecs: &[Compression]) -> Vec<f64> {
        let mut sizes = vec![0.0; codecs.len()];
        for store in &self.stores {
            for (size, more) in sizes.iter_mut().zip(self.measure_store(store, encoding, codecs)) {
                *size += more;
            }
        }
        sizes
    }

    fn measure_store(&self, store: &Store, encoding: Encoding, codecs: &[Compression]) -> Vec<f64> {
        let raw = self.sum_over_cells(store, |length| length);
        let written = raw - Content::ALL.iter().map(|&content| store.unwritten(content)).sum::<f64>();
        let cells = self.cells(store, MOST_OVERRUN * self.length / self.stores.len() as f64);
        let measured = cells.iter().map(Cell::len).sum::<usize>() as f64;
        let file = File::new(&cells, encoding, HAS_SEQUENCE_IDS, store.block_size);
        let size_under = |&codec: &Compression| {
            let mut size = file.data_size(codec) as f64 * written / measured;
            for &content in Content::ALL {
                if store.unwritten(content) > 0.0 {
                    size += store.unwritten(content) * bulk_ratio(content, codec);
                }
            }
            size
        };
        codecs.iter().map(size_under).collect()
    }

    /// The sum of `weigh`, given each cell's raw length, over a family's cells in an average row.
    fn sum_over_cells(&self, store: &Store, weigh: fn(u64) -> u64) -> f64 {
        let mut sum = 0.0;
        for column in &store.columns {
            let rest = CELL_OVERHEAD + (store.family.len() + column.qualifier.len()) as u64 + column.size;
            sum += self.keys.iter().map(|key| weigh(rest + key.len() as u64) as f64).sum::<f64>();
        }
        sum / self.keys.len() as f64
    }

    /// A family's cells, up to about `most` bytes. A row's cells are written by one `Put`, so they share a timestamp.
    fn cells<'a>(&'a self, store: &'a Store, most: f64) -> Vec<Cell<'a>> {
        let mut cells = Vec::new();
        let mut bytes = 0;
        for (index, (row, &timestamp)) in self.keys.iter().zip(&self.timestamps).enumerate() {
            for Values { qualifier, values, .. } in &store.columns {
                let value = values.get(index % values.len());
                let cell =
                    Cell { row, family: &store.family, qualifier, timestamp, kind: PUT, value, ..Cell::default() };
                bytes += cell.len();
                cells.push(cell);
                if bytes as f64 > most {
                    return cells;
                }
            }
        }
        cells
    }
}

impl Store {
    /// The bytes of a row's values of this content that lie beyond [`LONGEST_VALUE`].
    fn unwritten(&self, content: Content) -> f64 {
        let columns = self.columns.iter().filter(|column| column.content == content);
        columns.map(|column| column.size.saturating_sub(LONGEST_VALUE)).sum::<u64>() as f64
    }

    fn shorten_names(&mut self) {
        self.family.truncate(1);
        // The letters and digits name 62 columns, and two of them name the rest.
        for (number, column) in self.columns.iter_mut().enumerate() {
            let name = [b'0' + (number / 62 % 62) as u8, b'0' + (number % 62) as u8];
            let name = if number < 62 { &name[1..] } else { &name[..] };
            if column.qualifier.len() > name.len() {
                column.qualifier = name.to_vec();
            }
        }
    }
}

impl Values {
    fn store_digits_as_binary(&mut self) {
        let (Content::Digits, Some(width)) = (self.content, binary_width(self.size)) else { return };
        let mut values = Packed::default();
        for digits in self.values.iter() {
            values.push_with(|out| write_as_binary(out, digits, width as usize));
        }
        self.values = values;
        self.size = width;
        self.content = Content::Binary;
    }
}

/// Stored size over raw size for a block that is all value.
fn bulk_ratio(content: Content, codec: Compression) -> f64 {
    let mut value = Vec::new();
    write_value(&mut value, content, 1 << 16, &mut Random::new(0));
    let file = File::new(&[Cell { value: &value, ..Cell::default() }], Encoding::None, HAS_SEQUENCE_IDS, usize::MAX);
    file.data_size(codec) as f64 / value.len() as f64
}

/// Loses nothing of digits or hex. Other keys keep their length and variety, which is all that is measured.
fn pack_pairs(key: &[u8]) -> Vec<u8> {
    let nibble = |byte: u8| char::from(byte).to_digit(16).map_or(byte, |digit| digit as u8);
    key.chunks(2).map(|pair| pair.iter().fold(0, |packed: u8, &byte| packed.rotate_left(4) ^ nibble(byte))).collect()
}
