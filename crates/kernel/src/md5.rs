//! MD5 (RFC 1321) of many short strings at once, one to a SIMD lane. A string too long for one block
//! goes to the `md-5` crate, which the tests hold the lanes to.

use std::array::from_fn;
use std::ops::Range;

use md5::{Digest, Md5};
use wide::u32x4;

use crate::{Output, SLACK, Strings, hex_digits, write};

/// Each step of MD5 waits for the one before, so several vectors are stepped side by side.
const VECTORS: usize = 3;
const LANES: usize = 4 * VECTORS;
/// What fits in a block beside the padding byte and the length.
const LONGEST: usize = 55;

const START: [u32; 4] = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];
#[rustfmt::skip]
const SINES: [u32; 64] = [
    0xD76A_A478, 0xE8C7_B756, 0x2420_70DB, 0xC1BD_CEEE, 0xF57C_0FAF, 0x4787_C62A, 0xA830_4613, 0xFD46_9501,
    0x6980_98D8, 0x8B44_F7AF, 0xFFFF_5BB1, 0x895C_D7BE, 0x6B90_1122, 0xFD98_7193, 0xA679_438E, 0x49B4_0821,
    0xF61E_2562, 0xC040_B340, 0x265E_5A51, 0xE9B6_C7AA, 0xD62F_105D, 0x0244_1453, 0xD8A1_E681, 0xE7D3_FBC8,
    0x21E1_CDE6, 0xC337_07D6, 0xF4D5_0D87, 0x455A_14ED, 0xA9E3_E905, 0xFCEF_A3F8, 0x676F_02D9, 0x8D2A_4C8A,
    0xFFFA_3942, 0x8771_F681, 0x6D9D_6122, 0xFDE5_380C, 0xA4BE_EA44, 0x4BDE_CFA9, 0xF6BB_4B60, 0xBEBF_BC70,
    0x289B_7EC6, 0xEAA1_27FA, 0xD4EF_3085, 0x0488_1D05, 0xD9D4_D039, 0xE6DB_99E5, 0x1FA2_7CF8, 0xC4AC_5665,
    0xF429_2244, 0x432A_FF97, 0xAB94_23A7, 0xFC93_A039, 0x655B_59C3, 0x8F0C_CC92, 0xFFEF_F47D, 0x8584_5DD1,
    0x6FA8_7E4F, 0xFE2C_E6E0, 0xA301_4314, 0x4E08_11A1, 0xF753_7E82, 0xBD3A_F235, 0x2AD7_D2BB, 0xEB86_D391,
];

/// One word of every lane.
type Words = [u32; LANES];
type Vectors = [u32x4; VECTORS];

/// A part of each string's digest: `range` of its 32 hex digits if `hex`, and else of its 16 bytes.
pub fn digests(strings: Strings, hex: bool, range: Range<usize>, out: Output) {
    let (count, width) = (strings.ends.len(), range.len());
    let per_word = if hex { 8 } else { 4 };
    let words = range.start / per_word..range.end.div_ceil(per_word);
    let skipped = range.start % per_word;
    let spelt =
        |word: u32, skipped: usize| ((if hex { hex_digits(word) } else { word.into() }) >> (8 * skipped)).to_le_bytes();
    let mut block =
        Block { words: [[0; LANES]; 16], used: 0, width: strings.width().filter(|&width| width <= LONGEST) };

    Output { data: out.data, ends: out.ends }.of_width(count, width);
    // The last lanes may have no rows, and are written all the same.
    out.data.resize((count + LANES) * width + SLACK, 0);
    for first in (0..count).step_by(LANES) {
        let digests = block.digest(strings, first..count.min(first + LANES));
        let data = &mut out.data[first * width..];
        match &digests[words.clone()] {
            [] => {}
            [only] => only.iter().enumerate().for_each(|(lane, &word)| write(data, lane * width, spelt(word, skipped))),
            [head, rest @ ..] => {
                for lane in 0..LANES {
                    write(data, lane * width, spelt(head[lane], skipped));
                    for (index, word) in (1..).zip(rest) {
                        write(data, lane * width + index * per_word - skipped, spelt(word[lane], 0));
                    }
                }
            }
        }
    }
    out.data.truncate(count * width);
}

/// A padded block for each lane.
struct Block {
    words: [Words; 16],
    /// From this word on all are zero, but for the length.
    used: usize,
    /// The length of every string, if they are alike and fit.
    width: Option<usize>,
}

impl Block {
    fn digest(&mut self, strings: Strings, rows: Range<usize>) -> [Words; 4] {
        let (mut start, _) = strings.span(rows.start);
        if let Some(width) = self.width
            && let Some(data) = strings.data.get(start..start + LANES * width + 4)
        {
            self.load_alike(data, width);
            return compress(&self.words);
        }
        let mut has_long = false;
        for words in &mut self.words[..self.used] {
            *words = [0; LANES];
        }
        for (lane, &end) in (0..LANES).zip(&strings.ends[rows.clone()]) {
            let length = end as usize - start;
            if length <= LONGEST {
                self.load(lane, strings, start, length);
            }
            has_long |= length > LONGEST;
            start = end as usize;
        }
        let mut digests = compress(&self.words);
        if has_long {
            digest_long(strings, rows, &mut digests);
        }
        digests
    }

    /// Loads every lane from strings of one width, after which `data` has four more bytes.
    #[inline(always)]
    fn load_alike(&mut self, data: &[u8], width: usize) {
        let (whole, bits) = (width / 4, 8 * (width % 4));
        for (index, words) in self.words[..=whole].iter_mut().enumerate() {
            let (kept, padding) = if index < whole { (u32::MAX, 0) } else { (!(u32::MAX << bits), 0x80 << bits) };
            for (lane, word) in words.iter_mut().enumerate() {
                let bytes = data[4 * index + lane * width..].first_chunk().copied().unwrap_or_default();
                *word = u32::from_le_bytes(bytes) & kept | padding;
            }
        }
        self.words[14] = [8 * width as u32; LANES];
        self.used = self.used.max(whole + 1);
    }

    #[inline(always)]
    fn load(&mut self, lane: usize, strings: Strings, start: usize, length: usize) {
        let mut put = |pair: usize, bytes: u64| {
            self.words[2 * (pair % 8)][lane] = bytes as u32;
            self.words[2 * (pair % 8) + 1][lane] = (bytes >> 32) as u32;
        };
        let read = |pair: usize| u64::from_le_bytes(strings.read(start + 8 * pair));
        let (whole, bits) = (length / 8, 8 * (length % 8));
        (0..whole).for_each(|pair| put(pair, read(pair)));
        put(whole, read(whole) & !(u64::MAX << bits) | 0x80 << bits);
        self.words[14][lane] = 8 * length as u32;
        self.used = self.used.max(2 * whole + 2);
    }
}

#[cold]
fn digest_long(strings: Strings, rows: Range<usize>, digests: &mut [Words; 4]) {
    for (lane, (start, end)) in rows.map(|row| strings.span(row)).enumerate().filter(|(_, s)| s.1 - s.0 > LONGEST) {
        let digest = Md5::digest(&strings.data[start..end]);
        for (words, &bytes) in digests.iter_mut().zip(digest.as_chunks().0) {
            words[lane] = u32::from_le_bytes(bytes);
        }
    }
}

#[inline(never)]
fn compress(block: &[Words; 16]) -> [Words; 4] {
    let mut state: [Vectors; 4] = START.map(|word| [u32x4::splat(word); VECTORS]);
    round(&mut state, block, 0, [7, 12, 17, 22], |i| i, |b, c, d| d ^ (b & (c ^ d)));
    round(&mut state, block, 16, [5, 9, 14, 20], |i| 5 * i + 1, |b, c, d| (b & d) | (c & !d));
    round(&mut state, block, 32, [4, 11, 16, 23], |i| 3 * i + 5, |b, c, d| b ^ (c ^ d));
    round(&mut state, block, 48, [6, 10, 15, 21], |i| 7 * i, |b, c, d| c ^ (b | !d));
    let mut digests = [[0; LANES]; 4];
    for ((words, vectors), start) in digests.iter_mut().zip(state).zip(START) {
        for (words, vector) in words.as_chunks_mut().0.iter_mut().zip(vectors) {
            *words = (vector + u32x4::splat(start)).to_array();
        }
    }
    digests
}

/// Sixteen steps, the first of which is `first`. Step `i` adds the block's word `word(i)`, modulo 16.
#[inline(always)]
fn round(
    [a, b, c, d]: &mut [Vectors; 4],
    block: &[Words; 16],
    first: usize,
    rotations: [u32; 4],
    word: impl Fn(usize) -> usize,
    mix: impl Fn(u32x4, u32x4, u32x4) -> u32x4,
) {
    macro_rules! step {
        ($a:ident $b:ident $c:ident $d:ident, $index:expr, $bits:expr) => {
            let (sine, words) = (u32x4::splat(SINES[first + $index]), block[word($index) % 16].as_chunks().0);
            *$a = from_fn(|v| {
                let sum = $a[v] + sine + u32x4::from_array(words[v]) + mix($b[v], $c[v], $d[v]);
                $b[v] + (sum << $bits | sum >> (32 - $bits))
            });
        };
    }
    for four in 0..4 {
        step!(a b c d, 4 * four, rotations[0]);
        step!(d a b c, 4 * four + 1, rotations[1]);
        step!(c d a b, 4 * four + 2, rotations[2]);
        step!(b c d a, 4 * four + 3, rotations[3]);
    }
}
