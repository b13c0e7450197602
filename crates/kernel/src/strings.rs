//! Joins, slices and hashes of strings.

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

/// Joins each row's strings. Every part has `count` of them.
pub fn join(parts: &[Strings], count: usize, out: Output) {
    let piece = |part: Strings, row, data: &mut [u8], at| {
        let (start, end) = part.span(row);
        copy(part, start, end, data, at)
    };
    let capacity = parts.iter().map(|part| part.data.len()).sum();
    match *parts {
        [a, b] => out.fill(count, capacity, |row, data, at| {
            let at = piece(a, row, data, at);
            piece(b, row, data, at)
        }),
        _ => out.fill(count, capacity, |row, data, at| parts.iter().fold(at, |at, &part| piece(part, row, data, at))),
    }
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
    strings.spans().fold((usize::MAX, 0), |(min, max), (start, end)| (min.min(end - start), max.max(end - start)))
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

/// Appends [`poly31`] of each string.
pub fn poly31_all(start: i32, strings: Strings, out: &mut Vec<i64>) {
    out.extend(strings.spans().map(|(from, to)| i64::from(poly31(start, &strings.data[from..to]))));
}
