//! Lays cells out in an HFile data block under each of HBase's encodings. The bytes are written,
//! not just counted, because what a compressor makes of a block depends on them.

use super::cell::Cell;
use crate::base::bytes::common_prefix;
use crate::design::Encoding;

/// A data block that is being written. Cells come in HBase's order, all of one family and with no tags.
pub struct Block<'a> {
    encoding: Encoding,
    has_sequence_ids: bool,
    out: Vec<u8>,
    row_offsets: Vec<u32>,
    unencoded: usize,
    previous: Option<Cell<'a>>,
    previous_key: Vec<u8>,
    key: Vec<u8>,
}

impl<'a> Block<'a> {
    pub fn new(encoding: Encoding, has_sequence_ids: bool) -> Block<'a> {
        let (out, row_offsets, previous_key, key) = Default::default();
        Block { encoding, has_sequence_ids, out, row_offsets, unencoded: 0, previous: None, previous_key, key }
    }

    /// The bytes that the cells have added so far.
    pub fn encoded_len(&self) -> usize {
        self.out.len() + 4 * self.row_offsets.len()
    }

    /// HBase closes a block on whichever size is larger, so delta encodings make smaller blocks, not fewer.
    pub(super) fn is_full(&self, block_size: usize) -> bool {
        self.encoded_len().max(self.unencoded) >= block_size
    }

    pub fn push(&mut self, cell: Cell<'a>) {
        std::mem::swap(&mut self.key, &mut self.previous_key);
        self.key.clear();
        cell.write_key(&mut self.key);
        match self.encoding {
            Encoding::None | Encoding::RowIndexV1 => self.write_plain(&cell),
            Encoding::Prefix => self.write_prefix(&cell),
            Encoding::Diff => self.write_diff(&cell),
            Encoding::FastDiff => self.write_fast_diff(&cell),
        }
        let before = self.out.len();
        if self.has_sequence_ids {
            write_hadoop_long(&mut self.out, cell.sequence_id);
        }
        self.unencoded += cell.len() + self.out.len() - before;
        self.previous = Some(cell);
    }

    /// The block's payload: everything but its header and checksums.
    pub fn finish(self) -> Vec<u8> {
        let id: u16 = match self.encoding {
            Encoding::None => return self.out,
            Encoding::Prefix => 2,
            Encoding::Diff => 3,
            Encoding::FastDiff => 4,
            Encoding::RowIndexV1 => 7,
        };
        let mut payload = id.to_be_bytes().to_vec();
        if self.encoding == Encoding::RowIndexV1 {
            payload.extend_from_slice(&self.out);
            write_int(&mut payload, self.row_offsets.len());
            self.row_offsets.iter().for_each(|&offset| write_int(&mut payload, offset as usize));
            write_int(&mut payload, self.out.len());
        } else {
            write_int(&mut payload, self.unencoded);
            payload.extend_from_slice(&self.out);
        }
        payload
    }

    fn write_plain(&mut self, cell: &Cell) {
        if self.encoding == Encoding::RowIndexV1 && self.previous.is_none_or(|previous| previous.row != cell.row) {
            self.row_offsets.push(self.out.len() as u32);
        }
        write_int(&mut self.out, self.key.len());
        write_int(&mut self.out, cell.value.len());
        self.out.extend_from_slice(&self.key);
        self.out.extend_from_slice(cell.value);
    }

    fn write_prefix(&mut self, cell: &Cell) {
        let mut shared = self.shared_column();
        if self.key.len() == self.previous_key.len() && shared == self.key.len() - 9 {
            shared = common_prefix(&self.key, &self.previous_key);
        }
        for number in [self.key.len() - shared, cell.value.len(), shared] {
            write_compact(&mut self.out, number);
        }
        self.out.extend_from_slice(&self.key[shared..]);
        self.out.extend_from_slice(cell.value);
    }

    fn write_diff(&mut self, cell: &Cell) {
        let (mut stamp, mut flags) = (cell.timestamp, self.sameness(cell));
        match self.previous {
            None => {
                self.out.push(cell.family.len() as u8);
                self.out.extend_from_slice(cell.family);
            }
            Some(previous) if width(previous.timestamp.abs_diff(stamp)) < width(stamp) => {
                flags |= if previous.timestamp < stamp { 0x88 } else { 0x08 };
                stamp = previous.timestamp.abs_diff(stamp);
            }
            Some(_) => {}
        }
        self.out.push(flags | (width(stamp) as u8 - 1) << 4);
        self.write_lengths(cell);
        self.write_column(cell);
        self.out.extend_from_slice(&stamp.to_le_bytes()[..width(stamp)]);
        self.write_kind(cell);
        self.out.extend_from_slice(cell.value);
    }

    fn write_fast_diff(&mut self, cell: &Cell) {
        let Some(previous) = self.previous else {
            self.out.push(0);
            return self.write_prefix(cell);
        };
        let stamp = cell.timestamp.to_be_bytes();
        let shared = common_prefix(&stamp, &previous.timestamp.to_be_bytes()).min(7);
        let same_value = previous.value == cell.value;
        self.out.push(shared as u8 | self.sameness(cell) << 3 | u8::from(same_value) << 6);
        self.write_lengths(cell);
        self.write_column(cell);
        self.out.extend_from_slice(&stamp[shared..]);
        self.write_kind(cell);
        if !same_value {
            self.out.extend_from_slice(cell.value);
        }
    }

    /// A bit each for the same key length, value length and type as the cell before.
    fn sameness(&self, cell: &Cell) -> u8 {
        self.previous.map_or(0, |previous| {
            u8::from(previous.key_len() == cell.key_len())
                | u8::from(previous.value.len() == cell.value.len()) << 1
                | u8::from(previous.kind == cell.kind) << 2
        })
    }

    fn write_lengths(&mut self, cell: &Cell) {
        for (bit, length) in [(1, cell.key_len()), (2, cell.value.len())] {
            if self.sameness(cell) & bit == 0 {
                write_compact(&mut self.out, length);
            }
        }
    }

    fn write_kind(&mut self, cell: &Cell) {
        if self.sameness(cell) & 4 == 0 {
            self.out.push(cell.kind);
        }
    }

    /// What is new of the row and the qualifier. The family is never repeated.
    fn write_column(&mut self, cell: &Cell) {
        let shared = self.shared_column();
        let row_end = 2 + cell.row.len();
        let qualifier_start = row_end + 1 + cell.family.len();
        write_compact(&mut self.out, shared);
        self.out.extend_from_slice(&self.key[shared.min(row_end)..row_end]);
        self.out.extend_from_slice(&self.key[shared.max(qualifier_start)..self.key.len() - 9]);
    }

    /// The bytes shared with the key before, short of the timestamp. A key starts with its row's
    /// length, so rows of different lengths share at most one byte.
    fn shared_column(&self) -> usize {
        common_prefix(&self.key[..self.key.len() - 9], &self.previous_key[..self.previous_key.len().saturating_sub(9)])
    }
}

/// The fewest whole bytes that hold the number.
fn width(number: u64) -> usize {
    (number | 1).ilog2() as usize / 8 + 1
}

fn write_int(out: &mut Vec<u8>, number: usize) {
    out.extend_from_slice(&(number as u32).to_be_bytes());
}

/// Seven bits a byte, low bits first.
fn write_compact(out: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// `WritableUtils.writeVLong`.
fn write_hadoop_long(out: &mut Vec<u8>, number: u64) {
    if number > 127 {
        out.push(0x90 - width(number) as u8);
    }
    out.extend_from_slice(&number.to_be_bytes()[8 - width(number)..]);
}
