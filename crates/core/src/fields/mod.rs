//! The fields that a key is made of: what the user declared of them, and their values.

use serde::{Deserialize, Serialize};

use crate::bytes::Packed;
use crate::time::Zone;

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

/// One value. Integers of both widths and times are numbers; the [`Type`] tells which.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Value {
    Text(String),
    Bytes(Vec<u8>),
    Number(i64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub kind: FieldKind,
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
        values: Vec<Value>,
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
}

impl Field {
    pub fn ty(&self) -> Type {
        match &self.kind {
            FieldKind::Choice { values, .. } if matches!(values.first(), Some(Value::Number(_))) => Type::Long,
            FieldKind::Text { .. } | FieldKind::Choice { .. } | FieldKind::Uuid => Type::Text,
            FieldKind::Integer { .. } | FieldKind::Sequence { .. } => Type::Long,
            FieldKind::Time { .. } => Type::Time,
        }
    }

    /// Whether the value follows the order in which rows are written.
    pub fn moves_with_time(&self) -> bool {
        matches!(self.kind, FieldKind::Sequence { .. } | FieldKind::Time { .. })
    }
}

/// What a text field's values look like: a small regular expression, matched against the whole value.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub source: String,
    pub root: PatternNode,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PatternNode {
    /// One character from these inclusive ranges, which are sorted and apart. A literal is a class of one.
    Class(Vec<(char, char)>),
    Sequence(Vec<PatternNode>),
    Either(Vec<PatternNode>),
    /// `max` is `None` for `*`, `+` and `{n,}`.
    Repeat {
        of: Box<PatternNode>,
        min: u32,
        max: Option<u32>,
    },
}

/// One field's values for a run of rows. Text is valid UTF-8.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Column {
    Text(Packed),
    Numbers(Vec<i64>),
}

/// A run of rows, with a column for each field of the key, in the key's order of fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub len: usize,
    pub columns: Vec<Column>,
}

impl Batch {
    /// One row's values.
    pub fn row(&self, index: usize) -> Vec<Value> {
        let value = |column: &Column| match column {
            Column::Text(texts) => Value::Text(String::from_utf8_lossy(texts.get(index)).into_owned()),
            Column::Numbers(numbers) => Value::Number(numbers[index]),
        };
        self.columns.iter().map(value).collect()
    }
}
