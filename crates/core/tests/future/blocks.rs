//! Blocks and whole files against what HBase wrote.

use md5::{Digest, Md5};
use rowkey_core::design::{Compression, Encoding};
use rowkey_core::storage::{Block, Cell, Extras, File, PUT, heap_size, on_disk};

use crate::support::{unhex, vectors};

const ENCODINGS: [(&str, Encoding); 5] = [
    ("NONE", Encoding::None),
    ("PREFIX", Encoding::Prefix),
    ("DIFF", Encoding::Diff),
    ("FAST_DIFF", Encoding::FastDiff),
    ("ROW_INDEX_V1", Encoding::RowIndexV1),
];

#[test]
fn every_cell_and_block_is_exactly_as_long_as_in_hbase() {
    for (number, case) in vectors("encodings").iter().enumerate() {
        let family = unhex(&case["family"]);
        let extras = Extras { sequence_id: case["includes_mvcc"] == true, tags: case["includes_tags"] == true };
        let cells = case["cells"].as_array().unwrap();
        let bytes: Vec<_> = cells.iter().map(|cell| ["row", "qualifier", "value"].map(|at| unhex(&cell[at]))).collect();
        for (name, encoding) in ENCODINGS {
            let expected = &case["encoded"][name];
            let mut block = Block::new(encoding, extras);
            for (index, (cell, [row, qualifier, value])) in cells.iter().zip(&bytes).enumerate() {
                let [timestamp, kind, sequence_id, tags] =
                    ["ts", "type", "mvcc", "tags_len"].map(|at| cell[at].as_u64().unwrap());
                let (before, tags) = (block.encoded_len(), &[7; 64][..tags as usize]);
                block.push(Cell { row, family: &family, qualifier, timestamp, kind: kind as u8, value, tags, sequence_id });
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
        let row = |index: usize| {
            let id = (18_777_200_000 + index as u64).to_string();
            let hash = Md5::digest(&id);
            let prefix = if case["row_shape"] == "md5" { format!("{:02x}{:02x}", hash[0], hash[1]) } else { "".into() };
            format!("{prefix}{id}20170801142654645")
        };
        let mut keys: Vec<String> = (0..rows).map(row).collect();
        keys.sort();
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
            let (file, expected) = (File::new(&cells, encoding, Extras::default(), 65_536), &case["files"][name]);
            let ratio = file.size(Compression::None) as f64 / expected["file_bytes"].as_f64().unwrap();
            assert!((ratio - 1.0).abs() < 0.001, "{name} {rows}x{columns}: {ratio}");
            assert_eq!(expected["data_blocks"], file.blocks(), "{name} {rows}x{columns}");
        }
    }
}

#[test]
fn a_68_byte_cell_takes_144_bytes_of_heap_as_in_hbase() {
    assert_eq!(heap_size(68), 144);
}
