//! Joins, slices and hashes of strings.

use wide::{i8x16, i16x16};

use crate::{Output, Strings, write};

/// Copies `start..end` of `from` to `at`, and gives the copy's end.
#[inline(always)]
fn copy(from: Strings, mut start: usize, end: usize, data: &mut [u8], mut at: usize) -> usize {
    let copied = at + (end - start);
    loop {
        write(data, at, from.read::<16>(start));
        (start, at) = (start + 16, at + 16);
        if start >= end {
            return copied;
        }
    }
}

/// Copies `length` bytes of each row of one table to each row of another. A table is its bytes and the width of a row.
fn copy_column(from: (&[u8], usize), start: usize, length: usize, to: (&mut [u8], usize), at: usize) {
    /// Two copies of a constant size, which overlap, cover any length up to twice that.
    #[inline(always)]
    fn in_two<'a, const N: usize>(rows: impl Iterator<Item = (&'a [u8], &'a mut [u8])>, length: usize) {
        for (from, to) in rows {
            to[..N].copy_from_slice(&from[..N]);
            to[length - N..][..N].copy_from_slice(&from[length - N..][..N]);
        }
    }
    let rows = from.0.chunks_exact(from.1).zip(to.0.chunks_exact_mut(to.1));
    let rows = rows.map(|(from, to)| (&from[start..][..length], &mut to[at..][..length]));
    match length {
        1..=2 => in_two::<1>(rows, length),
        3 => in_two::<2>(rows, length),
        4..=8 => in_two::<4>(rows, length),
        9..=16 => in_two::<8>(rows, length),
        17..=32 => in_two::<16>(rows, length),
        _ => rows.for_each(|(from, to)| to.copy_from_slice(from)),
    }
}

/// Joins each row's strings. Every part has `count` of them.
pub fn join(parts: &[Strings], count: usize, out: Output) {
    if let Some(widths) = parts.iter().map(Strings::width).collect::<Option<Vec<usize>>>() {
        let (total, mut at) = (widths.iter().sum(), 0);
        let data = out.of_width(count, total);
        for (part, width) in parts.iter().zip(widths) {
            copy_column((part.data, width), 0, width, (data, total), at);
            at += width;
        }
        return;
    }
    out.fill(count, parts.iter().map(|part| part.data.len()).sum(), |row, data, at| {
        parts.iter().fold(at, |at, &part| {
            let (start, end) = part.span(row);
            copy(part, start, end, data, at)
        })
    });
}

/// The bytes `from..to` of each string, where a negative bound counts from the end and no bound is
/// the end. Gives false, and strings of no use, if one is out of range.
pub fn slice(strings: Strings, from: i32, to: Option<i32>, out: Output) -> bool {
    let mut in_range = true;
    out.fill(strings.ends.len(), strings.data.len(), |row, data, at| {
        let (start, end) = strings.span(row);
        let place = |bound: i32| (if bound < 0 { end } else { start }).wrapping_add_signed(bound as isize);
        let (from, to) = (place(from), to.map_or(end, place));
        if start <= from && from <= to && to <= end {
            return copy(strings, from, to, data, at);
        }
        in_range = false;
        at
    });
    in_range
}

/// The strings with these indexes.
pub fn gather(strings: Strings, indexes: &[usize], out: Output) {
    let spans = || indexes.iter().map(|&index| strings.span(index));
    out.fill(indexes.len(), spans().map(|(start, end)| end - start).sum(), |row, data, at| {
        let (start, end) = strings.span(indexes[row]);
        copy(strings, start, end, data, at)
    });
}

/// Each string's bytes, last first.
pub fn reverse(strings: Strings, out: Output) {
    out.fill(strings.ends.len(), strings.data.len(), |row, data, _| {
        let (start, end) = strings.span(row);
        data[start..end].iter_mut().zip(strings.data[start..end].iter().rev()).for_each(|(to, &from)| *to = from);
        end
    });
}

/// The shortest and the longest length.
pub fn lengths(strings: Strings) -> (usize, usize) {
    let widen = |(min, max): (usize, usize), (start, end): (usize, usize)| (min.min(end - start), max.max(end - start));
    strings.width().map_or_else(|| strings.spans().fold((usize::MAX, 0), widen), |width| (width, width))
}

/// `h = 31 * h + byte` over signed bytes: `Arrays.hashCode` from 1, and from 0 `String.hashCode` of ASCII.
#[inline]
pub fn poly31(start: i32, bytes: &[u8]) -> i32 {
    let step = |hash: i32, &byte: &u8| hash.wrapping_mul(31).wrapping_add((byte as i8).into());
    let (words, tail) = bytes.as_chunks::<4>();
    // Four bytes are summed apart from the running hash, so that they do not wait for it.
    let word = |hash: i32, word: &[u8; 4]| hash.wrapping_mul(31 * 31 * 31 * 31).wrapping_add(word.iter().fold(0, step));
    tail.iter().fold(words.iter().fold(start, word), step)
}

/// Carries each hash on over its string, as [`poly31`] does.
pub fn poly31_all(strings: Strings, hashes: &mut [i64]) {
    let carried = |hash: i64, from: usize, length: usize| {
        let sum = poly31_of_first(length, strings.read(from));
        i64::from((hash as i32).wrapping_mul(POWERS_OF_31[length]).wrapping_add(sum))
    };
    match strings.width() {
        Some(1) => {
            for (hash, &byte) in hashes.iter_mut().zip(strings.data) {
                *hash = poly31(*hash as i32, &[byte]).into();
            }
        }
        Some(width @ ..=16) => {
            for (row, hash) in hashes.iter_mut().enumerate() {
                *hash = carried(*hash, row * width, width);
            }
        }
        Some(_) | None => {
            for (hash, (mut from, to)) in hashes.iter_mut().zip(strings.spans()) {
                while to - from > 16 {
                    *hash = carried(*hash, from, 16);
                    from += 16;
                }
                *hash = carried(*hash, from, to - from);
            }
        }
    }
}

const POWERS_OF_31: [i32; 17] = {
    let mut powers = [1_i32; 17];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1].wrapping_mul(31);
        exponent += 1;
    }
    powers
};

/// [`poly31`] from 0 of the first few of sixteen bytes. SIMD multiplies 16 bits, so each power comes in two halves.
#[inline(always)]
fn poly31_of_first(length: usize, bytes: [u8; 16]) -> i32 {
    /// From 31^15 down to 1, and then zeros for the bytes past the end.
    static HALVES: [[i16; 32]; 2] = {
        let mut halves = [[0; 32]; 2];
        let mut place = 0;
        while place < 16 {
            let power = POWERS_OF_31[15 - place];
            halves[0][place] = power as i16;
            halves[1][place] = (power.wrapping_sub(power as i16 as i32) >> 16) as i16;
            place += 1;
        }
        halves
    };
    let bytes = i16x16::from_i8x16(i8x16::from_array(bytes.map(u8::cast_signed)));
    let times =
        |half: &[i16; 32]| bytes.dot(i16x16::from_array(*half[16 - length..].first_chunk().unwrap_or(&[0; 16])));
    let high = times(&HALVES[1]) << 16_u32;
    (times(&HALVES[0]) + high).reduce_add()
}

/// Whether every string has one byte for each position, from that position's set.
pub fn all_spelt_from(strings: Strings, positions: &[Vec<u8>]) -> bool {
    let fits = |(at, bytes): (usize, &Vec<u8>)| {
        let mut is_allowed = [false; 256];
        bytes.iter().for_each(|&byte| is_allowed[usize::from(byte)] = true);
        strings.data.chunks_exact(positions.len()).all(|string| is_allowed[usize::from(string[at])])
    };
    strings.width() == Some(positions.len()) && positions.iter().enumerate().all(fits)
}
