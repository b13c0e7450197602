//! Decimals, held as `BigDecimal` holds them: 12.50 is the unscaled value 1250 at a scale of 2.

use super::read_integer;
use crate::base::error::Error;
use crate::base::words::fields as say;

/// A 64-bit integer has at least this many digits.
pub(crate) const MAX_SCALE: u32 = 18;

/// The unscaled value of `12.5`, `-.25` or `1,234.50`. Nothing is rounded.
pub(crate) fn read_decimal(text: &str, scale: u32) -> Result<i64, Error> {
    let text = text.trim();
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    // With no point after it, the comma of `1,234` may be the point.
    let is_grouped = !fraction.is_empty() && !whole.starts_with(['-', '+']) && read_integer(whole).is_ok();
    if !(is_digits(whole) || is_grouped) || !is_digits(fraction) || whole.is_empty() && fraction.is_empty() {
        return Err(say::not_a_decimal(text).into());
    }
    let (fraction, places) = (fraction.trim_end_matches('0'), scale as usize);
    if fraction.len() > places {
        return Err(say::too_many_places(text, places).into());
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    let whole: String = whole.chars().filter(char::is_ascii_digit).collect();
    format!("{sign}0{whole}{fraction:0<places$}").parse().map_err(|_| say::huge_decimal(text, places).into())
}

/// `BigDecimal.valueOf(unscaled, scale).toPlainString()`.
pub fn decimal_text(unscaled: i64, scale: u32) -> String {
    let sign = if unscaled < 0 { "-" } else { "" };
    let (size, unit, places) = (unscaled.unsigned_abs(), 10_u64.pow(scale), scale as usize);
    if scale == 0 { unscaled.to_string() } else { format!("{sign}{}.{:0places$}", size / unit, size % unit) }
}
