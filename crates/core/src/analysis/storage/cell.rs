//! One cell, and what it weighs before any encoding.

/// The bytes of a cell's key that are not row, family or qualifier: two lengths, the timestamp and the type.
const KEY_OVERHEAD: usize = 2 + 1 + 8 + 1;

/// `KeyValue.Type.Put`.
pub const PUT: u8 = 4;

/// HBase's `KeyValue`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cell<'a> {
    pub row: &'a [u8],
    pub family: &'a [u8],
    pub qualifier: &'a [u8],
    pub timestamp: u64,
    pub kind: u8,
    pub value: &'a [u8],
    pub sequence_id: u64,
}

impl Cell<'_> {
    pub(super) fn key_len(&self) -> usize {
        KEY_OVERHEAD + self.row.len() + self.family.len() + self.qualifier.len()
    }

    /// The length as a `KeyValue`.
    pub(super) fn len(&self) -> usize {
        8 + self.key_len() + self.value.len()
    }

    pub(super) fn write_key(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&(self.row.len() as u16).to_be_bytes());
        out.extend_from_slice(self.row);
        out.push(self.family.len() as u8);
        out.extend_from_slice(self.family);
        out.extend_from_slice(self.qualifier);
        out.extend_from_slice(&self.timestamp.to_be_bytes());
        out.push(self.kind);
    }
}

/// The heap that a cell of `length` bytes takes in the memstore: its object, padded, and a skip-list entry.
pub fn heap_size(length: u64) -> u64 {
    40 + (32 + length).next_multiple_of(8)
}
