//! Ids that start with the time at which they were made.

use super::{Field, FieldKind, Value};
use crate::base::random::mix;
use crate::base::time::{self, Zone};

pub(crate) const COUNTER_BITS: u32 = 12;
const WORKER_BITS: u32 = 10;
const TIME_SHIFT: u32 = WORKER_BITS + COUNTER_BITS;

pub(crate) const MAX_WORKERS: u64 = 1 << WORKER_BITS;
/// How many milliseconds after its epoch a snowflake id turns negative: 69 years.
pub(crate) const SNOWFLAKE_LIFE: i64 = 1 << (63 - TIME_SHIFT);
/// The first time that a ULID or a UUID cannot hold.
pub(crate) const ID_LIFE: i64 = 1 << 48;

const HEX: &[u8] = b"0123456789abcdef";
const CROCKFORD: &[u8] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// Enough to pick from the longer of those.
const BITS_PER_SYMBOL: usize = 5;

/// The spelling of an id of 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdFormat {
    Ulid,
    Uuid7,
}

/// A version 4 UUID as Java prints it, in the symbols of [`symbol_bytes`].
pub(crate) const RANDOM_UUID: &str = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";

/// What a symbol of an id's outline stands for.
pub(crate) fn symbol_bytes(symbol: &u8) -> &[u8] {
    match symbol {
        b'x' => HEX,
        b'y' => b"89ab",
        b'c' => CROCKFORD,
        b'o' => b"01234567",
        _ => std::slice::from_ref(symbol),
    }
}

pub(crate) fn fits_outline(text: &str, outline: &str) -> bool {
    let fits = |(byte, symbol): (u8, &u8)| symbol_bytes(symbol).contains(&byte);
    text.len() == outline.len() && text.bytes().zip(outline.as_bytes()).all(fits)
}

impl IdFormat {
    pub(crate) fn outline(self) -> &'static str {
        match self {
            IdFormat::Ulid => "occccccccccccccccccccccccc",
            IdFormat::Uuid7 => "xxxxxxxx-xxxx-7xxx-yxxx-xxxxxxxxxxxx",
        }
    }

    /// The digits, and how many of the first characters hold the time.
    fn time_spelling(self) -> (&'static [u8], usize) {
        match self {
            IdFormat::Ulid => (CROCKFORD, 10),
            IdFormat::Uuid7 => (HEX, 13),
        }
    }

    /// Appends the id of a millisecond. The rest of it is random.
    pub(super) fn write(self, millis: i64, mut bits: u64, out: &mut Vec<u8>) {
        let start = out.len();
        for symbols in self.outline().as_bytes().chunks(64 / BITS_PER_SYMBOL) {
            bits = mix(bits.wrapping_add(1));
            out.extend(symbols.iter().enumerate().map(|(place, symbol)| {
                let choices = symbol_bytes(symbol);
                choices[(bits >> (place * BITS_PER_SYMBOL)) as usize & (choices.len() - 1)]
            }));
        }
        self.set_time(millis, &mut out[start..]);
    }

    /// The least id of a millisecond.
    pub(crate) fn first_id(self, millis: i64) -> Vec<u8> {
        let mut id: Vec<u8> = self.outline().as_bytes().iter().map(|symbol| symbol_bytes(symbol)[0]).collect();
        self.set_time(millis, &mut id);
        id
    }

    fn set_time(self, millis: i64, id: &mut [u8]) {
        let (digits, length) = self.time_spelling();
        let mut rest = millis.clamp(0, ID_LIFE - 1) as u64;
        for digit in id.iter_mut().take(length).rev().filter(|digit| **digit != b'-') {
            *digit = digits[rest as usize & (digits.len() - 1)];
            rest >>= digits.len().ilog2();
        }
    }

    /// The first millisecond of the ids that start with this text, in either case.
    pub fn millis(self, text: &str) -> Option<i64> {
        let (digits, length) = self.time_spelling();
        let mut millis = 0;
        for (index, _) in self.outline().bytes().enumerate().take(length).filter(|(_, symbol)| *symbol != b'-') {
            let byte = text.as_bytes().get(index).unwrap_or(&b'0');
            let spelt = if self == IdFormat::Ulid { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() };
            millis = millis * digits.len() as i64 + digits.binary_search(&spelt).ok()? as i64;
        }
        Some(millis)
    }
}

/// Issues snowflake ids. The rows of a millisecond go round the workers, from one that is picked at random.
pub(super) struct Snowflakes {
    epoch: i64,
    workers: u64,
    seed: u64,
}

impl Snowflakes {
    /// There are more than `workers` if so few could not number the rows of a millisecond.
    pub fn new(epoch: i64, workers: u64, rows_per_millisecond: u64, seed: u64) -> Snowflakes {
        let workers = workers.max(rows_per_millisecond.div_ceil(1 << COUNTER_BITS)).clamp(1, MAX_WORKERS);
        Snowflakes { epoch, workers, seed }
    }

    /// The id of the row that has `earlier` rows before it in its millisecond.
    #[inline(always)]
    pub fn id(&self, millis: i64, earlier: u64) -> i64 {
        let first_worker = mix(self.seed ^ millis as u64) % self.workers;
        if earlier == 0 {
            return first_snowflake(millis, self.epoch) | (first_worker << COUNTER_BITS) as i64;
        }
        let worker = (first_worker + earlier) % self.workers;
        let counter = earlier / self.workers % (1 << COUNTER_BITS);
        first_snowflake(millis, self.epoch) | (worker << COUNTER_BITS | counter) as i64
    }
}

/// The least id of a millisecond.
pub(super) fn first_snowflake(millis: i64, epoch: i64) -> i64 {
    millis.saturating_sub(epoch).clamp(0, SNOWFLAKE_LIFE - 1) << TIME_SHIFT
}

impl Field {
    /// The time that a value holds, in epoch milliseconds, if the field follows a clock.
    pub fn millis(&self, value: &Value) -> Option<i64> {
        match &self.kind {
            FieldKind::Time { .. } => value.number(),
            FieldKind::Snowflake { epoch, .. } => Some(epoch + (value.number()? >> TIME_SHIFT)),
            FieldKind::TimedId { format, .. } => format.millis(value.text()?),
            FieldKind::Text { .. } | FieldKind::Integer { .. } | FieldKind::Choice { .. } | FieldKind::Uuid => None,
            FieldKind::Sequence { .. } | FieldKind::Ip { .. } | FieldKind::Decimal { .. } => None,
        }
    }

    /// If the field holds ULIDs or version 7 UUIDs, and the text is a time in UTC that starts no such id: the least
    /// id of that time.
    pub(crate) fn first_id_of_time(&self, text: &str) -> Option<String> {
        let FieldKind::TimedId { format, .. } = self.kind else { return None };
        if format.outline().get(..text.len()).is_some_and(|start| fits_outline(text, start)) {
            return None;
        }
        String::from_utf8(format.first_id(time::parse(text, &Zone::default()).ok()?)).ok()
    }

    /// The value as it would be had it been made at another time, if the field follows a clock.
    pub fn moved_to(&self, value: &Value, millis: i64) -> Option<Value> {
        match &self.kind {
            FieldKind::Time { .. } => Some(Value::Number(millis)),
            FieldKind::Snowflake { epoch, .. } => {
                Some(Value::Number(first_snowflake(millis, *epoch) | value.number()? & ((1 << TIME_SHIFT) - 1)))
            }
            FieldKind::TimedId { format, .. } => {
                let mut id = value.joined();
                format.set_time(millis, &mut id);
                String::from_utf8(id).ok().map(Value::Text)
            }
            FieldKind::Text { .. } | FieldKind::Integer { .. } | FieldKind::Choice { .. } | FieldKind::Uuid => None,
            FieldKind::Sequence { .. } | FieldKind::Ip { .. } | FieldKind::Decimal { .. } => None,
        }
    }
}
