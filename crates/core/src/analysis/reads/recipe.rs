//! A plan in symbolic form. It holds for any values of the query's `?`s, so a code generator can
//! print it, and `Recipe::scan` evaluates it for one set of values:
//!
//! ```text
//! for each combination of the loops' values:
//!     for each combination of the steps' bytes, joined into a prefix:
//!         add the ranges that `end` makes of the prefix
//! sort the ranges, and merge those that overlap
//! ```
//!
//! In every expression `ExprKind::Field(i)` is the key's field i. A combination for which an
//! expression fails, such as a slice out of range, has no rows and is passed over.

use serde::{Deserialize, Serialize};

use crate::key::Expr;
use crate::key::fields::Value;
use crate::key::shape::order::Order;

/// The most ranges or gets that a plan enumerates.
pub(crate) const MAX_RANGES: usize = 100_000;

/// The most rules in a `FuzzyRowFilter`, which tries each of them on every row that it sees.
pub(crate) const MAX_RULES: usize = 1_000;

/// A way to read, roughly cheapest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Method {
    /// No row can match, so nothing is read.
    None,
    Get,
    MultiGet,
    Prefix,
    Range,
    MultiRange,
    Fuzzy,
    Regex,
    Full,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// Whether neighbouring prefixes are read as one range, as those of a subnet are.
    pub joins_neighbours: bool,
    pub loops: Vec<Loop>,
    /// The key's leading bytes, left to right.
    pub steps: Vec<Step>,
    pub end: End,
    /// What the server applies within the ranges.
    pub filter: Option<Filter>,
    /// The fields whose conditions the reader must check on the rows that come back. With none the
    /// plan is exact, for any values that the fields' declarations allow.
    pub residual: Vec<usize>,
    /// For `newest N` and `oldest N`, when each range holds its rows in the order of that field.
    pub reading: Option<Reading>,
    /// What must hold, beyond the declarations, for the plan to be right.
    pub assumptions: Vec<Assumption>,
}

/// That a numeric field is from `low` to `high`, both included, in every row and every parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assumption {
    pub field: usize,
    pub low: i64,
    pub high: i64,
}

/// Gives a field each of its values in turn, passing over those that the query's condition on the
/// field refuses. `field = ?` is a loop of one value.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub field: usize,
    pub values: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// The condition's `one_of`.
    Listed,
    /// All that the field's declaration allows.
    Declared(Vec<Value>),
    /// Every integer from the first to the second, both included.
    Between(i64, i64),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// The expression's joined form. A literal is one of these.
    Computed(Expr),
    /// Each of these: a salt that cannot be recomputed.
    Buckets(Vec<Vec<u8>>),
    /// Each of these if the field has one of the heavy values, and else only the first.
    HeavyBuckets(Vec<Vec<u8>>, HeavyValues),
    /// Each period, such as a day, that the bounds of the order's field touch. For each stretch that
    /// [`Order::cover`] gives, evaluate the order's expression at `low`, `low + stride`, … and `high`.
    Periods(Order),
}

/// The values that `salt_if` salts. A loop gives their field.
#[derive(Clone, Debug, PartialEq)]
pub struct HeavyValues {
    pub field: usize,
    pub values: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum End {
    /// The prefix is a whole key: get it.
    Key,
    /// From the prefix to `prefix_stop(prefix)`. With an empty prefix that is the whole table.
    Prefix,
    /// As `Prefix`, after adding `expr` evaluated with `field` set to its condition's `prefix`.
    StartsWith {
        field: usize,
        expr: Expr,
    },
    /// A range for each stretch that the bounds of the order's field touch: see [`Order::bounds`].
    Numbers(Order),
    Text(TextRange),
}

/// Bounds on a text field that comes next in the key as it is. With `after(v)` standing for
/// `prefix + v + "\0"` if `last`, else for `prefix_stop(prefix + v + closing)`:
///
/// - start at `prefix + low`, or at `after(low)` if `low` is excluded and `in_order`;
/// - stop at `after(high)`, or at `prefix + high` if `high` is excluded;
/// - unless `last`, add the range from `prefix + v + closing` to `after(v)` for each `v` that is a
///   proper prefix of `high`, has at least `min_len` bytes and passes the condition: `a|` sorts
///   after `ab`, though `a` is less.
#[derive(Clone, Debug, PartialEq)]
pub struct TextRange {
    pub field: usize,
    /// The literal that follows the field, if one does.
    pub closing: Vec<u8>,
    /// Whether the key ends with the field.
    pub last: bool,
    /// Whether the keys of a value come before those of every longer value that starts with it.
    pub in_order: bool,
    pub min_len: usize,
}

/// A filter on the key's bytes, from its first byte on.
#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    /// A `FuzzyRowFilter` has a rule for each combination of the loops. Otherwise it is a `RowFilter`
    /// with a regex over the whole key, in which a piece stands for any of its values.
    pub fuzzy: bool,
    pub loops: Vec<Loop>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Computed(Expr),
    /// As [`End::StartsWith`]. It ends a fuzzy rule; in a regex a piece for the rest follows it.
    StartsWith {
        field: usize,
        expr: Expr,
    },
    /// This many bytes of anything.
    Any(usize),
    /// Any number of bytes other than this one. Only in a regex.
    Until(u8),
    /// Any number of any bytes. Only in a regex.
    Rest,
}

/// How to find the first N rows. With several ranges, take N from each and keep the best N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// Whether the wanted rows are at the end of each range.
    pub reversed: bool,
    /// Whether the scan itself can stop at N rows. If not, the reader has rows to filter or ties to
    /// sort, and closes the scan when it has enough.
    pub limit: bool,
}

impl Recipe {
    /// Whether the number of ranges depends on the values that are asked for, so that no one of them tells the mean.
    pub(super) fn fans_out_by_value(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::HeavyBuckets(..)))
    }
}
