//! Sizes, counts and durations, read as people type them.

mod decimal;

use decimal::Decimal;

use crate::base::error::Error;
use crate::base::words::units as say;

pub(crate) const KB: u64 = 1 << 10;
pub const MB: u64 = 1 << 20;
pub const GB: u64 = 1 << 30;
/// In milliseconds.
pub(crate) const DAY: i64 = 86_400_000;

/// The longest text that is read as a quantity.
const LONGEST: usize = 80;

/// Unit names, separated by spaces, and what they multiply by.
type Units = [(&'static str, u64)];

const SIZES: &Units = &[
    (" b byte bytes 字节 位元組", 1),
    ("k kb kib kilobyte kilobytes", KB),
    ("m mb mib megabyte megabytes", MB),
    ("g gb gib gigabyte gigabytes", GB),
    ("t tb tib terabyte terabytes", 1 << 40),
    ("p pb pib petabyte petabytes", 1 << 50),
];

const COUNTS: &Units = &[
    ("", 1),
    ("k thousand 千", 1_000),
    ("万 萬", 10_000),
    ("m million", 1_000_000),
    ("亿 億", 100_000_000),
    ("b bn billion", 1_000_000_000),
    ("trillion", 1_000_000_000_000),
];

const DURATIONS: &Units = &[
    ("ms millisecond milliseconds 毫秒", 1),
    ("s sec secs second seconds 秒", 1_000),
    ("m min mins minute minutes 分 分钟 分鐘", 60_000),
    ("h hr hrs hour hours 小时 小時", 3_600_000),
    ("d day days 天 日", DAY as u64),
    ("w week weeks 周 週", 7 * DAY as u64),
    ("mo month months 月 个月 個月", 30 * DAY as u64),
    ("y yr yrs year years 年", 365 * DAY as u64),
];

/// Bytes, in binary units: `6.5t`, `6.5 TB`, `6,5T`, `10737418240`.
pub fn size(text: &str) -> Result<u64, Error> {
    let plain = plain(text)?;
    let (number, unit) = split_unit(&plain);
    let factor = factor(SIZES, unit).filter(|_| !number.is_empty()).ok_or_else(|| say::not_a_size(text.trim()))?;
    let number = Decimal::read(number, unit, factor == 1)?;
    if factor == 1 && !number.is_whole() {
        return Err(Error::from(say::size_needs_unit(text.trim()))
            .suggest(format!("{plain}G"))
            .suggest(format!("{plain}T")));
    }
    number.times(factor).ok_or_else(|| say::too_large(text.trim()).into())
}

/// A whole number of things: `40`, `50,000,000`, `50m`, `1e9`, `5亿`.
pub fn count(text: &str) -> Result<u64, Error> {
    let plain = plain(text)?;
    let (number, unit) = split_unit(&plain);
    let factor = factor(COUNTS, unit).filter(|_| !number.is_empty()).ok_or_else(|| say::not_a_count(text.trim()))?;
    let number = Decimal::read(number, unit, factor == 1)?;
    if factor == 1 && !number.is_whole() {
        return Err(say::not_a_count(text.trim()).into());
    }
    number.times(factor).ok_or_else(|| say::too_large(text.trim()).into())
}

/// A 64-bit integer: a [`count`] or a `0x` literal, with or without a sign.
pub fn integer(text: &str) -> Result<i64, Error> {
    let plain = plain(text)?;
    let digits = plain.strip_prefix(['-', '−']);
    let sign = if digits.is_some() { -1 } else { 1 };
    let digits = digits.unwrap_or(&plain);
    if !digits.starts_with(|c: char| c.is_ascii_digit()) {
        return Err(say::not_an_integer(text.trim()).into());
    }
    let magnitude = match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).map_err(|_| say::not_an_integer(text.trim()))?,
        None => count(digits)?,
    };
    i64::try_from(sign * i128::from(magnitude)).map_err(|_| say::too_large(text.trim()).into())
}

/// A number that is not negative: `0.9`, `0,9`, `90%`.
pub fn number(text: &str) -> Result<f64, Error> {
    let plain = plain(text)?;
    match split_unit(&plain) {
        (number, unit @ ("" | "%")) if !number.is_empty() => {
            Ok(Decimal::read(number, unit, false)?.to_f64() / if unit.is_empty() { 1.0 } else { 100.0 })
        }
        _ => Err(say::not_a_number(text.trim()).into()),
    }
}

/// Milliseconds: `1d`, `90 days`, `1h30m`. A month is 30 days and a year is 365.
pub fn duration(text: &str) -> Result<i64, Error> {
    let plain = plain(text)?;
    if let Some(number) = plain.strip_suffix('M').filter(|rest| !rest.ends_with(char::is_alphabetic)) {
        let error = Error::from(say::months_or_minutes(text.trim()));
        return Err(error.suggest(format!("{number}mo")).suggest(format!("{number}min")));
    }
    let (mut rest, mut total) = (plain.as_str(), 0i64);
    loop {
        let (number, after) = split_unit(rest);
        let (unit, after) = after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
        let factor = factor(DURATIONS, unit.trim()).filter(|_| !number.is_empty());
        let factor = factor.ok_or_else(|| say::not_a_duration(text.trim()))?;
        let millis = Decimal::read(number, unit, false)?.times(factor).and_then(|millis| i64::try_from(millis).ok());
        total = millis.and_then(|millis| total.checked_add(millis)).ok_or_else(|| say::too_large(text.trim()))?;
        if after.is_empty() {
            return Ok(total);
        }
        rest = after;
    }
}

/// Trimmed, with full-width forms and typographic spaces made ASCII.
fn plain(text: &str) -> Result<String, Error> {
    if text.trim().chars().count() > LONGEST {
        return Err(say::too_long(LONGEST).into());
    }
    let ascii = |c: char| match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
        '。' => '.',
        '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    Ok(text.trim().trim_start_matches('+').chars().map(ascii).collect())
}

/// The number at the start of `text`, exponent included, and what follows it.
fn split_unit(text: &str) -> (&str, &str) {
    let end_of_digits = |from: usize| {
        text[from..].find(|c: char| !c.is_ascii_digit() && !".,_' ".contains(c)).map_or(text.len(), |at| from + at)
    };
    let mut end = end_of_digits(0);
    if let Some(exponent) =
        text[end..].strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest))
        && exponent.starts_with(|c: char| c.is_ascii_digit())
    {
        end = end_of_digits(text.len() - exponent.len());
    }
    (text[..end].trim_end(), &text[end..])
}

fn factor(units: &Units, unit: &str) -> Option<u64> {
    units.iter().find(|(names, _)| names.split(' ').any(|name| name.eq_ignore_ascii_case(unit))).map(|unit| unit.1)
}

/// A [`duration`] in which something happened, so not zero.
pub fn elapsed(text: &str) -> Result<i64, Error> {
    let millis = duration(text)?;
    if millis > 0 { Ok(millis) } else { Err(say::no_time().into()) }
}

/// About so many milliseconds, as [`duration`] reads them.
pub fn rough_duration(millis: i64) -> String {
    if millis % DAY == 0 || millis > 10 * DAY { format!("{}d", millis / DAY) } else { format!("{}s", millis / 1_000) }
}
