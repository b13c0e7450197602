//! Cuts the ordinary lines of a file into cells. It stops at the first line that needs any thought,
//! such as one with padding, a doubled quote or the wrong number of cells, and leaves that to its caller.

use wide::u8x16;

use crate::{Output, Strings};

/// Appends the cells of the ordinary lines that `text` starts with, and gives how many bytes and lines
/// they were. A line that equals `header` is not ordinary. The delimiter is not a space.
pub fn cut_cells(text: &[u8], delimiter: u8, header: &[u8], columns: &mut [Output]) -> (usize, usize) {
    let (text, mut at, mut lines) = (Strings { data: text, ends: &[] }, 0, 0);
    while at < text.data.len() {
        let is_header = header.first() == Some(&text.data[at]) && text.data[at..].starts_with(header);
        let Some(next) = cut_row(text, at, delimiter, columns, is_header) else { break };
        (at, lines) = (next, lines + 1);
    }
    (at, lines)
}

/// Gives where the next line starts, or else leaves the columns as they were.
#[inline(always)]
fn cut_row(text: Strings, mut at: usize, delimiter: u8, columns: &mut [Output], refused: bool) -> Option<usize> {
    let (count, mut filled) = (columns.len(), 0);
    for column in columns.iter_mut().filter(|_| !refused) {
        let Some((start, end, after)) = cell(text, at, delimiter) else { break };
        let is_last = filled + 1 == count;
        let next = if is_last {
            line_end(text.data, after)
        } else {
            (text.data.get(after) == Some(&delimiter)).then_some(after + 1)
        };
        // What starts like this may be a blank row or a rule.
        let is_filler =
            |first: u8| matches!(first, b' ' | b'\t' | b'-' | b'+' | b'=' | b':' | b'|') || first == delimiter;
        let Some(next) = next.filter(|_| filled > 0 || (start < end && !is_filler(text.data[start]))) else { break };
        append(text, start, end, column);
        (at, filled) = (next, filled + 1);
    }
    if filled == count {
        return Some(at);
    }
    for column in &mut columns[..filled] {
        column.ends.pop();
        column.data.truncate(column.ends.last().map_or(0, |&end| end as usize));
    }
    None
}

/// Where a cell's text starts and ends, and what comes after the cell.
#[inline(always)]
fn cell(text: Strings, at: usize, delimiter: u8) -> Option<(usize, usize, usize)> {
    if *text.data.get(at)? == b'"' {
        let end = find(text, at + 1, [b'"', b'\n', b'\r'])?;
        return (text.data[end] == b'"').then_some((at + 1, end, end + 1));
    }
    let end = find(text, at, [delimiter, b'"', b'\n', b'\r'])?;
    is_trimmed(&text.data[at..end]).then_some((at, end, end))
}

/// Where the first of some bytes is, from `at` on.
#[inline(always)]
fn find<const N: usize>(text: Strings, mut at: usize, wanted: [u8; N]) -> Option<usize> {
    while at < text.data.len() {
        let bytes = u8x16::from_array(text.read(at));
        let found = wanted.iter().fold(u8x16::splat(0), |found, &byte| found | bytes.simd_eq(u8x16::splat(byte)));
        if found.to_bitmask() != 0 {
            // The padding past the end could pass for a delimiter of 0.
            return Some(at + found.to_bitmask().trailing_zeros() as usize).filter(|&at| at < text.data.len());
        }
        at += 16;
    }
    None
}

/// Whether the text surely has no blank at either end. The bytes that can lead a Unicode space or a
/// byte order mark count as blanks.
#[inline(always)]
fn is_trimmed(text: &[u8]) -> bool {
    let is_solid = |byte: &u8| !matches!(byte, 0..=b' ' | 0xC2 | 0xE1..=0xE3 | 0xEF);
    if let [b'!'..=b'~', .., b'!'..=b'~'] = text {
        return true;
    }
    text.first().is_none_or(is_solid) && text.iter().rfind(|byte| !(0x80..0xC0).contains(*byte)).is_none_or(is_solid)
}

/// As [`cut_cells`], for whole keys of up to `longest` bytes. One with a space, a quote, an escape or a
/// damaged character is not ordinary, nor is one that could be a prompt, `1.8E+10` or `18777210656.0`.
pub fn cut_keys(text: &[u8], longest: usize, header: &[u8], keys: &mut Output) -> (usize, usize) {
    let (strings, mut at, mut lines) = (Strings { data: text, ends: &[] }, 0, 0);
    while let Some(end) = find(strings, at, *b"\n\r \"\\`\xEF") {
        let (key, length) = (&text[at..end], end - at);
        let is_odd = matches!(key, [b'1'..=b'9', b'.' | b',' | b'E', ..] | [.., b'.', b'0'] | [.., b'>' | b'*']);
        let is_header = key.first() == header.first() && key == header;
        let is_ordinary = (1..=longest).contains(&length) && is_trimmed(key) && !is_odd && !is_header;
        let Some(next) = line_end(text, end).filter(|_| is_ordinary) else { break };
        append(strings, at, end, keys);
        (at, lines) = (next, lines + 1);
    }
    (at, lines)
}

/// Appends `count` numbers from `first` on.
pub fn number(first: u64, count: usize, numbers: &mut Vec<u64>) {
    numbers.extend((0..count as u64).map(|offset| first + offset));
}

/// Keeps the strings whose flag is set, in place.
pub fn retain(strings: Output, keep: &[bool]) {
    let (mut start, mut length, mut count) = (0, 0, 0);
    for (index, &keep) in keep.iter().enumerate() {
        let end = strings.ends[index] as usize;
        if keep {
            strings.data.copy_within(start..end, length);
            length += end - start;
            strings.ends[count] = length as u32;
            count += 1;
        }
        start = end;
    }
    strings.data.truncate(length);
    strings.ends.truncate(count);
}

#[inline(always)]
fn line_end(text: &[u8], at: usize) -> Option<usize> {
    match text.get(at..)? {
        [b'\n', ..] => Some(at + 1),
        [b'\r', b'\n', ..] => Some(at + 2),
        _ => None,
    }
}

#[inline(always)]
fn append(text: Strings, start: usize, end: usize, to: &mut Output) {
    let length = to.data.len() + end - start;
    if end - start <= 32 {
        to.data.extend_from_slice(&text.read::<32>(start));
        to.data.truncate(length);
    } else {
        to.data.extend_from_slice(&text.data[start..end]);
    }
    to.ends.push(length as u32);
}
