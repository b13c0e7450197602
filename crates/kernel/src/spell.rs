//! Writes the texts that numbers name: matches of a pattern of fixed width, and UUIDs.

use crate::random::{below, draw, mix};
use crate::{Output, hex_digits, write};

/// Texts are numbered while there are at most this many. Beyond it a number is a seed for its text.
pub const MAX_NUMBERED: u64 = 1 << 62;

/// A word of up to so many texts is spelt by multiplying, which is several times quicker than dividing.
const SHORT_WORD: u64 = 1 << 30;

/// Spells the texts that have one of a set of bytes at each position, several positions at a time.
pub struct Speller {
    width: usize,
    /// Last first.
    words: Vec<Word>,
    /// Long random texts are spelt one after another, since going down their columns would miss the cache at each byte.
    by_rows: bool,
}

/// Neighbouring groups, last first, whose texts are few enough for one number to name.
struct Word {
    count: u64,
    groups: Vec<Group>,
}

/// Up to four neighbouring bytes, and everything that they can spell, in order.
struct Group {
    at: usize,
    width: usize,
    table: Vec<[u8; 4]>,
}

impl Speller {
    /// Each position has 1 to 128 bytes, ascending.
    pub fn new(positions: &[Vec<u8>]) -> Speller {
        let is_long = positions.len() > 64;
        let texts = positions.iter().fold(1_u64, |texts, bytes| texts.saturating_mul(bytes.len() as u64));
        let largest_table = if is_long { 128 } else { 10_000 };
        let by_rows = is_long && texts > MAX_NUMBERED;
        let largest_word = if by_rows { SHORT_WORD } else { MAX_NUMBERED };
        let mut words: Vec<Word> = Vec::new();
        let mut end = positions.len();
        while end > 0 {
            let group = Group::ending(&positions[..end], largest_table);
            end = group.at;
            let size = group.table.len() as u64;
            match words.last_mut().filter(|word| word.count.saturating_mul(size) <= largest_word) {
                Some(word) => {
                    word.count *= size;
                    word.groups.push(group);
                }
                None => words.push(Word { count: size, groups: vec![group] }),
            }
        }
        Speller { width: positions.len(), words, by_rows }
    }

    /// An id is a text's number in sorted order if the texts are numbered, and else a seed. The ids are used up.
    pub fn spell(&self, ids: &mut [u64], out: Output) {
        let texts = out.of_width(ids.len(), self.width);
        if self.by_rows {
            for (&id, text) in ids.iter().zip(texts.chunks_exact_mut(self.width)) {
                (0..).zip(&self.words).for_each(|(index, word)| word.spell_at_random(draw(id, index), text));
            }
            return;
        }
        if let [word] = &self.words[..] {
            return word.spell(ids, self.width, texts);
        }
        for (index, word) in (0..).zip(&self.words) {
            let mut numbers: Vec<u64> = ids.iter().map(|&id| below(draw(id, index), word.count)).collect();
            word.spell(&mut numbers, self.width, texts);
        }
    }
}

impl Word {
    /// The bits are a fraction. Multiplied by a group's size, its whole part picks the group's bytes.
    #[inline(always)]
    fn spell_at_random(&self, bits: u64, text: &mut [u8]) {
        const FRACTION_BITS: u32 = 56;
        let mut number = bits;
        for group in &self.groups {
            number = (number & ((1 << FRACTION_BITS) - 1)) * group.table.len() as u64;
            let bytes = group.table[(number >> FRACTION_BITS) as usize];
            text[group.at] = bytes[0];
            if group.width > 1 {
                text[group.at..][..group.width].copy_from_slice(&bytes[..group.width]);
            }
        }
    }

    fn spell(&self, numbers: &mut [u64], width: usize, texts: &mut [u8]) {
        let mut count = self.count;
        for group in &self.groups {
            match group.width {
                1 => group.spell::<1>(numbers, count, width, texts),
                2 => group.spell::<2>(numbers, count, width, texts),
                3 => group.spell::<3>(numbers, count, width, texts),
                _ => group.spell::<4>(numbers, count, width, texts),
            }
            count /= group.table.len() as u64;
        }
    }
}

impl Group {
    /// The longest group at the end of `positions`.
    fn ending(positions: &[Vec<u8>], largest_table: usize) -> Group {
        let mut group = Group { at: positions.len(), width: 0, table: vec![[0; 4]] };
        for bytes in positions.iter().rev().take(4) {
            if group.table.len() * bytes.len() > largest_table {
                break;
            }
            let mut table = Vec::with_capacity(group.table.len() * bytes.len());
            for &first in bytes {
                table.extend(group.table.iter().map(|&[a, b, c, _]| [first, a, b, c]));
            }
            group = Group { at: group.at - 1, width: group.width + 1, table };
        }
        group
    }

    /// Spells the last digit of each number, which is below `count`, and divides it away.
    #[inline(always)]
    fn spell<const WIDTH: usize>(&self, numbers: &mut [u64], count: u64, width: usize, texts: &mut [u8]) {
        let size = self.table.len() as u64;
        let rows = numbers.iter_mut().zip(texts.chunks_exact_mut(width));
        let put = |text: &mut [u8], digit: u64| {
            text[self.at..][..WIDTH].copy_from_slice(&self.table[digit as usize][..WIDTH])
        };
        let divide = |number: &mut u64, quotient: u64| std::mem::replace(number, quotient) - quotient * size;
        if count == size {
            rows.for_each(|(number, text)| put(text, std::mem::take(number)));
        } else if count <= SHORT_WORD {
            // Multiplying by a reciprocal that is rounded up divides exactly while its error stays under 1 / size.
            let shift = (count * 2).ilog2() + (size * 2).ilog2();
            let reciprocal = (1_u64 << shift).div_ceil(size);
            rows.for_each(|(number, text)| put(text, divide(number, (*number * reciprocal) >> shift)));
        } else {
            rows.for_each(|(number, text)| put(text, divide(number, *number / size)));
        }
    }
}

/// A version 4 UUID for each number of random bits, as `UUID.toString` prints it.
pub fn uuids(bits: &[u64], out: Output) {
    out.fill(bits.len(), 36 * bits.len(), |row, data, at| {
        let (high, low) = (bits[row] & !0xF000 | 0x4000, mix(bits[row]) >> 2 | 1 << 63);
        let digits = |half: u64| hex_digits((half as u32).swap_bytes());
        let (second, third) = (digits(high), digits(low >> 32));
        let text = &mut data[at..][..36];
        write(text, 0, digits(high >> 32).to_le_bytes());
        for (place, four) in [(8, second), (13, second >> 32), (18, third), (23, third >> 32)] {
            write(text, place, (four << 8 | u64::from(b'-')).to_le_bytes());
        }
        write(text, 28, digits(low).to_le_bytes());
        at + 36
    });
}
