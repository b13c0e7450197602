//! Numbers as strings.

use crate::{Output, write};

const ZEROS: u64 = 0x3030_3030_3030_3030;
const EIGHT_DIGITS: u64 = 100_000_000;

/// The low `bytes` bytes of each number, big-endian.
pub fn big_endian(numbers: &[i64], bytes: usize, out: Output) {
    out.fill(numbers.len(), numbers.len() * bytes, |row, data, at| {
        write(data, at, (numbers[row] << (64 - 8 * bytes)).to_be_bytes());
        at + bytes
    });
}

/// Each number as Java's `%0Nd` prints it.
pub fn decimal(numbers: &[i64], width: usize, out: Output) {
    out.fill(numbers.len(), numbers.len() * width.max(20), |row, data, start| {
        let size = numbers[row].unsigned_abs();
        let digits = size.checked_ilog10().map_or(1, |log| log as usize + 1);
        let mut at = start + usize::from(numbers[row] < 0);
        let end = (at + digits).max(start + width);
        data[start] = b'-';
        // Zeros fill all but the 20 places that a number can need.
        while end - at > 20 {
            data[at] = b'0';
            at += 1;
        }
        let places = end - at;
        let mut put = |group: u64, places: usize| {
            write(data, at, (eight_digits(group) >> (64 - 8 * places)).to_le_bytes());
            at += places;
        };
        if places > 16 {
            put(size / (EIGHT_DIGITS * EIGHT_DIGITS), places - 16);
        }
        if places > 8 {
            put(size / EIGHT_DIGITS % EIGHT_DIGITS, places.min(16) - 8);
        }
        put(size % EIGHT_DIGITS, places.min(8));
        end
    });
}

/// The digits of a number below 10^8, the first in the lowest byte. Each step halves every lane at once.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let fours = u64::from(number as u32 / 10_000) | u64::from(number as u32 % 10_000) << 32;
    let hundreds = (fours * 5243) >> 19 & 0x0000_007F_0000_007F;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (twos * 103) >> 10 & 0x000F_000F_000F_000F;
    (tens | (twos - 10 * tens) << 8) + ZEROS
}
