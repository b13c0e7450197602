//! Sets of bytes and of regions, in words.

use crate::base::bytes::{self, ByteSet};
use crate::base::words::{Arg, Message, balance as say};

/// How many runs a list names before it trails off.
const RUNS_SHOWN: usize = 8;

/// What a byte can be, to follow "is always": "a digit", or "one of `0-9 A-F`".
pub(crate) fn describe_bytes(set: ByteSet) -> Message {
    let digits = ByteSet::range(b'0', b'9');
    let text = |byte: usize| bytes::to_text(&[byte as u8]);
    if set == digits {
        say::a_digit()
    } else if set == digits.union(ByteSet::range(b'a', b'f')) {
        say::a_lower_hex_digit()
    } else if set == digits.union(ByteSet::range(b'A', b'F')) {
        say::an_upper_hex_digit()
    } else if set.is_empty() {
        say::absent()
    } else if set.len() == 1 {
        crate::base::words::error::code(bytes::to_text(&set.iter().collect::<Vec<u8>>()))
    } else {
        say::one_of(runs(&mut set.iter().map(usize::from), &text, "-").join(" "))
    }
}

/// Ascending region numbers as `4, 9, 24–39`.
pub(crate) fn region_list(regions: &mut dyn Iterator<Item = usize>) -> Arg {
    runs(regions, &|region| region.to_string(), "–").into_iter().collect()
}

fn runs(numbers: &mut dyn Iterator<Item = usize>, text: &dyn Fn(usize) -> String, dash: &str) -> Vec<String> {
    let numbers: Vec<usize> = numbers.collect();
    let run = |(index, run): (usize, &[usize])| match run {
        _ if index == RUNS_SHOWN => "…".to_owned(),
        [first, .., last] => format!("{}{dash}{}", text(*first), text(*last)),
        _ => text(run[0]),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).take(RUNS_SHOWN + 1).enumerate().map(run).collect()
}
