//! zlib's CRC-32. Libraries ship 16 KB of tables that do not compress, so these are made at first use.

use std::sync::LazyLock;

/// Table `n` gives the CRC of a byte that has `n` more after it.
static TABLES: LazyLock<Vec<[u32; 256]>> = LazyLock::new(|| {
    let shifted = |crc: u32, bits| (0..bits).fold(crc, |crc, _| (crc >> 1) ^ ((crc & 1) * 0xEDB8_8320));
    (1..=8).map(|bytes| std::array::from_fn(|byte| shifted(byte as u32, 8 * bytes))).collect()
});

/// The CRC of what gave `crc`, followed by `bytes`. That of nothing is 0.
pub fn update(crc: u32, bytes: &[u8]) -> u32 {
    let tables = &TABLES[..8];
    let (words, tail) = bytes.as_chunks();
    let crc = words.iter().fold(!crc, |crc, &word| {
        let bytes = (u64::from_le_bytes(word) ^ u64::from(crc)).to_le_bytes();
        tables.iter().rev().zip(bytes).fold(0, |crc, (table, byte)| crc ^ table[usize::from(byte)])
    });
    !tail.iter().fold(crc, |crc, &byte| (crc >> 8) ^ tables[0][usize::from(crc as u8 ^ byte)])
}
