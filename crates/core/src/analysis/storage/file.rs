//! Cuts cells into the blocks of an HFile, and weighs the file under a compression codec.

use super::block::Block;
use super::cell::Cell;
use crate::base::bytes::common_prefix;
use crate::design::{Compression, Encoding};

const BLOCK_HEADER: usize = 33;
const BYTES_PER_CHECKSUM: usize = 16_384;

/// An index entry but for its row: offset, size, key length, and the fixed fields of a key.
const INDEX_ENTRY: usize = 8 + 4 + 1 + 12;

/// The data blocks of one HFile, encoded and not yet compressed.
pub struct File {
    payloads: Vec<Vec<u8>>,
    index: usize,
}

impl File {
    pub fn new(cells: &[Cell], encoding: Encoding, has_sequence_ids: bool, block_size: usize) -> File {
        let mut file = File { payloads: Vec::new(), index: 0 };
        let mut block = Block::new(encoding, has_sequence_ids);
        for (position, cell) in cells.iter().enumerate() {
            block.push(*cell);
            let next = cells.get(position + 1);
            if next.is_none() || block.is_full(block_size) {
                file.payloads.push(std::mem::replace(&mut block, Block::new(encoding, has_sequence_ids)).finish());
                // The index keeps only as much of a row as tells the two blocks apart.
                file.index += INDEX_ENTRY + next.map_or(cell.row.len(), |next| common_prefix(cell.row, next.row) + 1);
            }
        }
        file
    }

    pub fn blocks(&self) -> usize {
        self.payloads.len()
    }

    /// The bytes that grow with the data: the blocks and their index.
    pub fn data_size(&self, compression: Compression) -> usize {
        self.index + self.payloads.iter().map(|payload| on_disk(compressed_size(payload, compression))).sum::<usize>()
    }
}

/// A block with its header and checksums.
pub fn on_disk(payload: usize) -> usize {
    BLOCK_HEADER + payload + 4 * (BLOCK_HEADER + payload).div_ceil(BYTES_PER_CHECKSUM)
}

/// The codec that is run for this one: itself, or the nearest of those that are built in.
pub(super) fn stand_in(compression: Compression) -> Compression {
    match compression {
        Compression::Lzo => Compression::Lz4,
        Compression::Zstd | Compression::Bzip2 | Compression::Lzma | Compression::Brotli => Compression::Gz,
        built_in => built_in,
    }
}

fn compressed_size(payload: &[u8], compression: Compression) -> usize {
    /// Hadoop's block streams write the raw and the compressed length.
    const BLOCK_FRAME: usize = 8;
    const GZIP_FRAME: usize = 18;
    match stand_in(compression) {
        Compression::Snappy => {
            BLOCK_FRAME + snap::raw::Encoder::new().compress_vec(payload).map_or(payload.len(), |out| out.len())
        }
        Compression::Lz4 => BLOCK_FRAME + lz4_flex::block::compress(payload).len(),
        Compression::Gz => GZIP_FRAME + miniz_oxide::deflate::compress_to_vec(payload, 6).len(),
        _ => payload.len(),
    }
}
