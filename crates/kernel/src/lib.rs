//! The loops that run for every row, each over a whole batch. This is part of `rowkey-core`, with no
//! stable API. It is a crate of its own so that it is compiled for speed where the rest is compiled
//! for size, which also means that nothing here may be generic over its caller.
//!
//! In WebAssembly a copy of a few bytes whose length is not constant costs more than a row's other
//! work. So these loops move 8 or 16 bytes at a time, and let the next string overwrite the excess.

pub mod crc32;
pub mod lines;
pub mod locate;
pub mod md5;
pub mod numbers;
pub mod random;
pub mod spell;
pub mod strings;

use wide::u8x16;

/// Byte strings laid end to end: string `i` ends at `ends[i]`.
#[derive(Clone, Copy)]
pub struct Strings<'a> {
    pub data: &'a [u8],
    pub ends: &'a [u32],
}

/// Strings to be written, in memory that is reused.
pub struct Output<'a> {
    pub data: &'a mut Vec<u8>,
    pub ends: &'a mut Vec<u32>,
}

/// How far past its end a string may be written.
const SLACK: usize = 32;

/// As the standard library's, which in wasm takes four bytes at a time.
#[inline(never)]
pub fn is_ascii(bytes: &[u8]) -> bool {
    let (chunks, rest) = bytes.as_chunks::<16>();
    let any = chunks.iter().fold(u8x16::splat(0), |any, &chunk| any | u8x16::from_array(chunk));
    any.to_bitmask() == 0 && rest.is_ascii()
}

impl Strings<'_> {
    /// Each string's start and end.
    #[inline(always)]
    fn spans(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut start = 0;
        self.ends.iter().map(move |&end| (std::mem::replace(&mut start, end as usize), end as usize))
    }

    #[inline(always)]
    fn span(&self, index: usize) -> (usize, usize) {
        (if index == 0 { 0 } else { self.ends[index - 1] as usize }, self.ends[index] as usize)
    }

    /// The length of every string, if they are all the same and not empty. Most keys' parts are.
    fn width(&self) -> Option<usize> {
        let width = *self.ends.first()?;
        let differences =
            self.ends.iter().zip(&self.ends[1..]).fold(0, |any, (start, end)| any | (end - start) ^ width);
        (differences == 0 && width > 0).then_some(width as usize)
    }

    /// `N` bytes from `at`, with zeros past the end of the data.
    #[inline(always)]
    fn read<const N: usize>(&self, at: usize) -> [u8; N] {
        #[cold]
        fn last<const N: usize>(rest: &[u8]) -> [u8; N] {
            let mut bytes = [0; N];
            bytes[..rest.len()].copy_from_slice(rest);
            bytes
        }
        let rest = &self.data[at..];
        rest.first_chunk().copied().unwrap_or_else(|| last(rest))
    }
}

impl<'a> Output<'a> {
    /// Makes `count` strings of one width, and gives their bytes to be overwritten.
    fn of_width(self, count: usize, width: usize) -> &'a mut [u8] {
        self.data.resize(count * width, 0);
        self.ends.resize(count, 0);
        self.ends.iter_mut().zip(1..).for_each(|(end, row)| *end = row * width as u32);
        self.data
    }

    /// Makes `count` strings. `write(index, data, at)` writes one from `at`, and gives its end.
    /// Between them they take at most `capacity` bytes.
    #[inline(always)]
    fn fill(self, count: usize, capacity: usize, mut write: impl FnMut(usize, &mut [u8], usize) -> usize) {
        self.data.resize(capacity + SLACK, 0);
        self.ends.resize(count, 0);
        let (data, mut at) = (self.data.as_mut_slice(), 0);
        for (index, end) in self.ends.iter_mut().enumerate() {
            at = write(index, data, at);
            *end = at as u32;
        }
        self.data.truncate(at);
    }
}

#[inline(always)]
fn write<const N: usize>(data: &mut [u8], at: usize, bytes: [u8; N]) {
    data[at..][..N].copy_from_slice(&bytes);
}

/// The eight hex digits of four bytes, both in memory order when stored little-endian.
#[inline(always)]
fn hex_digits(bytes: u32) -> u64 {
    let pairs = (u64::from(bytes) | u64::from(bytes) << 16) & 0x0000_FFFF_0000_FFFF;
    let spread = (pairs | pairs << 8) & 0x00FF_00FF_00FF_00FF;
    let nibbles = (spread >> 4 | spread << 8) & 0x0F0F_0F0F_0F0F_0F0F;
    let letters = (nibbles + 0x0606_0606_0606_0606) >> 4 & 0x0101_0101_0101_0101;
    nibbles + 0x3030_3030_3030_3030 + letters * u64::from(b'a' - b'0' - 10)
}
