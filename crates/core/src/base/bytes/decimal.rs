//! Integers as decimal text.

/// Appends `number` as Java's `%0Nd` prints it: zeros fill it to `width`, of which a minus sign takes one.
pub(crate) fn push_decimal(out: &mut Vec<u8>, number: i64, width: usize) {
    // Most of a date is pairs of digits.
    if width == 2 && (0..100).contains(&number) {
        return out.extend([b'0' + number as u8 / 10, b'0' + number as u8 % 10]);
    }
    let mut rest = number.unsigned_abs();
    if number < 0 {
        out.push(b'-');
    }
    let digits = rest.checked_ilog10().map_or(1, |log| log as usize + 1);
    out.resize(out.len() + digits.max(width.saturating_sub(usize::from(number < 0))), b'0');
    for digit in out.iter_mut().rev().take(digits) {
        *digit += (rest % 10) as u8;
        rest /= 10;
    }
}
