//! Writes the texts that numbers name: a pattern's matches, and UUIDs.

use std::sync::Arc;

use super::automaton::{Automaton, MAX_NUMBERED};
use super::odds::below;
use crate::bytes::Packed;
use crate::random::{draw, mix};

/// Writes a pattern's matches. An id is a match's number in sorted order if the matches are
/// numbered, and else a seed.
pub(super) enum Speller {
    /// Most patterns are a row of independent bytes, which tables spell several at a time.
    Fixed {
        width: usize,
        words: Vec<Word>,
    },
    General(Arc<Automaton>),
}

/// Neighbouring groups, last first, whose texts are few enough for one number to name.
pub(super) struct Word {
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
    pub fn new(automaton: &Arc<Automaton>) -> Speller {
        let Some(positions) = automaton.positions().filter(|positions| !positions.is_empty()) else {
            return Speller::General(automaton.clone());
        };
        let largest_table = if positions.len() <= 64 { 4096 } else { 128 };
        let mut words = vec![Word { count: 1, groups: Vec::new() }];
        let mut end = positions.len();
        while end > 0 {
            let group = Group::ending(&positions[..end], largest_table);
            end = group.at;
            let size = group.table.len() as u64;
            match words.last_mut().filter(|word| word.count.saturating_mul(size) <= MAX_NUMBERED) {
                Some(word) => {
                    word.count *= size;
                    word.groups.push(group);
                }
                None => words.push(Word { count: size, groups: vec![group] }),
            }
        }
        Speller::Fixed { width: positions.len(), words }
    }

    pub fn spell(&self, ids: &[u64], out: &mut Packed) {
        match self {
            Speller::General(automaton) => {
                out.clear();
                ids.iter().for_each(|&id| out.push_with(|text| automaton.write(id, text)));
            }
            Speller::Fixed { width, words } => {
                for (text, &id) in out.overwrite(ids.len(), *width).chunks_exact_mut(*width).zip(ids) {
                    for (index, word) in (0..).zip(words) {
                        word.spell(if words.len() == 1 { id } else { below(draw(id, index), word.count) }, text);
                    }
                }
            }
        }
    }
}

impl Word {
    fn spell(&self, mut number: u64, text: &mut [u8]) {
        for group in &self.groups {
            let size = group.table.len() as u64;
            let bytes = group.table[(number % size) as usize];
            text[group.at..][..group.width].copy_from_slice(&bytes[..group.width]);
            number /= size;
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
            let longer = bytes.iter().flat_map(|&first| group.table.iter().map(move |&[a, b, c, _]| [first, a, b, c]));
            group = Group { at: group.at - 1, width: group.width + 1, table: longer.collect() };
        }
        group
    }
}

/// Writes a version 4 UUID for each number of random bits, as `UUID.toString` does.
pub(super) fn spell_uuids(bits: &[u64], out: &mut Packed) {
    for (text, &bits) in out.overwrite(bits.len(), 36).chunks_exact_mut(36).zip(bits) {
        let high = bits & !0xF000 | 0x4000;
        let low = mix(bits) >> 2 | 1 << 63;
        let mut digits = (0..32).rev().map(|digit| (u128::from(high) << 64 | u128::from(low)) >> (4 * digit) & 15);
        for (at, byte) in text.iter_mut().enumerate() {
            let hyphen = matches!(at, 8 | 13 | 18 | 23);
            *byte = if hyphen { b'-' } else { b"0123456789abcdef"[digits.next().unwrap_or_default() as usize] };
        }
    }
}
