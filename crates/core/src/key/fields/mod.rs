//! The fields that a key is made of: what the user declared of them, and their values.
#![deny(clippy::wildcard_enum_match_arm)]

mod address;
mod automaton;
mod choices;
mod clock;
mod decimal;
mod extent;
mod generate;
mod ids;
mod odds;
mod pattern;
mod ranks;
mod read;
mod shares;
mod traits;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use address::Subnet;
pub(crate) use address::address_bytes;
pub use choices::Choices;
pub use decimal::decimal_text;
pub(crate) use decimal::{MAX_SCALE, read_decimal};
pub use extent::Extent;
pub use generate::{DEFAULT_PATTERN, Generator};
pub use ids::IdFormat;
pub(crate) use ids::{COUNTER_BITS, ID_LIFE, MAX_WORKERS, SNOWFLAKE_LIFE};
pub(crate) use ids::{RANDOM_UUID, fits_outline, symbol_bytes};
pub(crate) use odds::{Class, Odds};
pub use pattern::{Pattern, PatternNode};
pub use read::read_integer;
pub(crate) use shares::independent;
pub use shares::{Heavy, Late};

use crate::base::bytes::{Packed, push_decimal};
use crate::base::time::Zone;

/// The type of a field or of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    Text,
    Bytes,
    /// Java's `int`.
    Int,
    /// Java's `long`.
    Long,
    /// Epoch milliseconds.
    Time,
}

impl Type {
    /// Whether arithmetic applies: integers of both widths, and times.
    pub fn is_number(self) -> bool {
        match self {
            Type::Int | Type::Long | Type::Time => true,
            Type::Text | Type::Bytes => false,
        }
    }

    /// What `+` makes of values of these types: bytes if any is, and else text.
    pub(crate) fn of_join(mut items: impl Iterator<Item = Type>) -> Type {
        if items.any(|item| item == Type::Bytes) { Type::Bytes } else { Type::Text }
    }
}

/// One value. Integers of both widths and times are numbers; the [`Type`] tells which.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Value {
    Text(String),
    Bytes(Vec<u8>),
    Number(i64),
}

impl Value {
    /// Text if `ty` is text, and else bytes.
    pub fn from_bytes(bytes: Vec<u8>, ty: Type) -> Value {
        if ty != Type::Text {
            return Value::Bytes(bytes);
        }
        match String::from_utf8(bytes) {
            Ok(text) => Value::Text(text),
            Err(error) => Value::Text(String::from_utf8_lossy(error.as_bytes()).into_owned()),
        }
    }

    pub fn number(&self) -> Option<i64> {
        if let Value::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    /// [`Value::joined`] without a copy.
    pub(crate) fn into_joined(self) -> Vec<u8> {
        match self {
            Value::Text(text) => text.into_bytes(),
            Value::Bytes(bytes) => bytes,
            Value::Number(_) => self.joined(),
        }
    }

    /// The bytes that `+` joins: text as UTF-8, and a number as decimal text.
    pub fn joined(&self) -> Vec<u8> {
        let mut out = Vec::new();
        match self {
            Value::Text(text) => out.extend_from_slice(text.as_bytes()),
            Value::Bytes(bytes) => out.extend_from_slice(bytes),
            Value::Number(number) => push_decimal(&mut out, *number, 0),
        }
        out
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub kind: FieldKind,
    /// Named values with their shares of the rows. The rest follow `kind`.
    pub top: Vec<Heavy>,
    /// The field with only one of whose values each value of this one occurs.
    pub owner: Option<Arc<Field>>,
    /// For the time that orders the writes: how many rows arrive after it.
    pub late: Option<Late>,
}

/// A field's type and settings. A setting that is `None` was not declared, so proves nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldKind {
    /// `skew` is a Zipf exponent; 0 is uniform.
    Text {
        pattern: Option<Pattern>,
        distinct: Option<u64>,
        skew: f64,
    },
    Integer {
        min: Option<i64>,
        max: Option<i64>,
        skew: f64,
    },
    /// The values are all text or all numbers, and there is a weight for each.
    Choice {
        values: Choices,
        weights: Vec<f64>,
    },
    Uuid,
    Sequence {
        from: i64,
        step: i64,
    },
    /// `from` and `span` are milliseconds.
    Time {
        from: i64,
        span: i64,
        zone: Zone,
    },
    /// Milliseconds since `epoch`, a worker's number, and that worker's count of ids in that millisecond.
    Snowflake {
        from: i64,
        span: i64,
        epoch: i64,
        workers: u64,
    },
    /// Milliseconds since 1970, and then random bits.
    TimedId {
        format: IdFormat,
        from: i64,
        span: i64,
    },
    /// With no subnet, not even that every value is an address is known.
    Ip {
        subnet: Option<Subnet>,
        distinct: Option<u64>,
        skew: f64,
    },
    /// `min`, `max` and its values are unscaled. In a key its name stands for `decimal(unscaled, scale)`.
    Decimal {
        min: Option<i64>,
        max: Option<i64>,
        scale: u32,
        skew: f64,
    },
}

impl Field {
    pub fn new(name: &str, kind: FieldKind) -> Field {
        Field { name: name.to_owned(), kind, top: Vec::new(), owner: None, late: None }
    }

    /// A text field of which nothing is declared.
    pub fn text(name: &str) -> Field {
        Field::new(name, FieldKind::Text { pattern: None, distinct: None, skew: 0.0 })
    }
}

/// One field's values for a run of rows. Text is valid UTF-8.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Column {
    Text(Packed),
    Numbers(Vec<i64>),
}

impl Column {
    pub(crate) fn len(&self) -> usize {
        match self {
            Column::Text(texts) => texts.len(),
            Column::Numbers(numbers) => numbers.len(),
        }
    }

    pub(crate) fn mean_bytes(&self) -> usize {
        match self {
            Column::Text(texts) => texts.total_bytes() / texts.len().max(1),
            Column::Numbers(_) => size_of::<i64>(),
        }
    }

    pub fn value(&self, index: usize) -> Value {
        match self {
            Column::Text(texts) => Value::Text(String::from_utf8_lossy(texts.get(index)).into_owned()),
            Column::Numbers(numbers) => Value::Number(numbers[index]),
        }
    }

    /// The column's texts, after making it a text column if it was not.
    fn texts_mut(&mut self) -> &mut Packed {
        match self {
            Column::Text(texts) => texts,
            Column::Numbers(_) => {
                *self = Column::Text(Packed::default());
                self.texts_mut()
            }
        }
    }

    fn emptied_numbers(&mut self) -> &mut Vec<i64> {
        match self {
            Column::Numbers(numbers) => {
                numbers.clear();
                numbers
            }
            Column::Text(_) => {
                *self = Column::Numbers(Vec::new());
                self.emptied_numbers()
            }
        }
    }
}

/// A run of rows, with a column for each field of the key, in the key's order of fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub len: usize,
    pub columns: Vec<Column>,
}

impl Batch {
    /// Makes `picked` hold the rows with these indexes.
    pub(crate) fn pick(&self, indexes: &[usize], picked: &mut Batch) {
        picked.len = indexes.len();
        picked.columns.resize(self.columns.len(), Column::Numbers(Vec::new()));
        for (from, to) in self.columns.iter().zip(&mut picked.columns) {
            match from {
                Column::Text(texts) => {
                    rowkey_kernel::strings::gather(texts.strings(), indexes, to.texts_mut().output())
                }
                Column::Numbers(numbers) => to.emptied_numbers().extend(indexes.iter().map(|&index| numbers[index])),
            }
        }
    }

    /// One row's values.
    pub fn row(&self, index: usize) -> Vec<Value> {
        self.columns.iter().map(|column| column.value(index)).collect()
    }
}
