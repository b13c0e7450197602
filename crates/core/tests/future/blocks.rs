//! Blocks and whole files against what HBase wrote.

use md5::{Digest, Md5};
use rowkey_core::analysis::storage::{Block, Cell, File, PUT, heap_size, on_disk};
use rowkey_core::design::{Compression, Encoding};

use crate::support::{unhex, vectors};

/// The 4 KB trailer, the file-info block and the headers of the index blocks.
const FILE_OVERHEAD: usize = 4_096 + 450;

const ENCODINGS: [(&str, Encoding); 5] = [
    ("NONE", Encoding::None),
    ("PREFIX", Encoding::Prefix),
    ("DIFF", Encoding::Diff),
    ("FAST_DIFF", Encoding::FastDiff),
    ("ROW_INDEX_V1", Encoding::RowIndexV1),
];

fn sorted_keys(rows: usize, hashed: bool) -> Vec<String> {
    let key = |index: usize| {
        let id = (18_777_200_000 + index as u64).to_string();
        let hash = Md5::digest(&id);
        let prefix = if hashed { format!("{:02x}{:02x}", hash[0], hash[1]) } else { String::new() };
        format!("{prefix}{id}20170801142654645")
    };
    let mut keys: Vec<String> = (0..rows).map(key).collect();
    keys.sort();
    keys
}

#[test]
fn every_cell_and_block_is_exactly_as_long_as_in_hbase() {
    for (number, case) in vectors("encodings").iter().enumerate().filter(|(_, case)| case["includes_tags"] == false) {
        let family = unhex(&case["family"]);
        let cells = case["cells"].as_array().unwrap();
        let bytes: Vec<_> = cells.iter().map(|cell| ["row", "qualifier", "value"].map(|at| unhex(&cell[at]))).collect();
        for (name, encoding) in ENCODINGS {
            let expected = &case["encoded"][name];
            let mut block = Block::new(encoding, case["includes_mvcc"] == true);
            for (index, (cell, [row, qualifier, value])) in cells.iter().zip(&bytes).enumerate() {
                let [timestamp, kind, sequence_id] = ["ts", "type", "mvcc"].map(|at| cell[at].as_u64().unwrap());
                let before = block.encoded_len();
                block.push(Cell { row, family: &family, qualifier, timestamp, kind: kind as u8, value, sequence_id });
                assert_eq!(expected["per_cell"][index], block.encoded_len() - before, "{name} {number} cell {index}");
            }
            let payload = block.finish().len();
            assert_eq!(expected["block_payload"], payload, "{name} {number}");
            assert_eq!(expected["block_on_disk"], on_disk(payload), "{name} {number}");
        }
    }
}

#[test]
fn whole_files_are_within_a_tenth_of_a_percent() {
    for case in vectors("hfile_sizes") {
        let [rows, columns, length] = ["rows", "columns", "value_len"].map(|at| case[at].as_u64().unwrap() as usize);
        let keys = sorted_keys(rows, case["row_shape"] == "md5");
        let qualifiers: Vec<String> = (0..columns).map(|column| format!("c{column}")).collect();
        let values: Vec<Vec<u8>> = (0..=255).map(|byte| vec![byte; length]).collect();
        let cell = |index: usize| Cell {
            row: keys[index / columns].as_bytes(),
            family: b"info",
            qualifier: qualifiers[index % columns].as_bytes(),
            timestamp: 1_501_568_814_645,
            kind: PUT,
            value: &values[index % 256],
            ..Cell::default()
        };
        let cells: Vec<Cell> = (0..rows * columns).map(cell).collect();
        for (name, encoding) in ENCODINGS {
            let (file, expected) = (File::new(&cells, encoding, false, 65_536), &case["files"][name]);
            let ratio =
                (file.data_size(Compression::None) + FILE_OVERHEAD) as f64 / expected["file_bytes"].as_f64().unwrap();
            assert!((ratio - 1.0).abs() < 0.001, "{name} {rows}x{columns}: {ratio}");
            assert_eq!(expected["data_blocks"], file.blocks(), "{name} {rows}x{columns}");
        }
    }
}

/// Sizes after compression depend on every byte, so this checks the blocks' content too.
#[test]
fn compressed_files_are_within_one_and_a_half_percent() {
    let mut state = 1 ^ 0x5_DEEC_E66D_u64;
    let mut java_random = || {
        state = state.wrapping_mul(0x5_DEEC_E66D).wrapping_add(11) & ((1 << 48) - 1);
        state >> 16
    };
    let mut row = |key| (key, java_random() >> 8, [4, 16, 28].map(|shift| (java_random() >> shift).to_string()));
    let rows: Vec<_> = sorted_keys(20_000, true).into_iter().map(&mut row).collect();
    let mut cells = Vec::new();
    for (key, delay, values) in &rows {
        for (qualifier, value) in [b"c0", b"c1", b"c2"].into_iter().zip(values) {
            let (row, timestamp, value) = (key.as_bytes(), 1_501_568_814_645 + delay, value.as_bytes());
            cells.push(Cell { row, family: b"info", qualifier, timestamp, kind: PUT, value, ..Cell::default() });
        }
    }
    for (case, (name, encoding)) in vectors("hfile_codecs").iter().zip(ENCODINGS) {
        let file = File::new(&cells, encoding, true, 65_536);
        for (codec, compression) in
            [("SNAPPY", Compression::Snappy), ("LZ4", Compression::Lz4), ("GZ", Compression::Gz)]
        {
            let ratio = (file.data_size(compression) + FILE_OVERHEAD) as f64 / case[codec].as_f64().unwrap();
            assert!((ratio - 1.0).abs() < 0.015, "{name} {codec}: {ratio}");
        }
    }
}

#[test]
fn a_68_byte_cell_takes_144_bytes_of_heap_as_in_hbase() {
    assert_eq!(heap_size(68), 144);
}
