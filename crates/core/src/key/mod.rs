//! The key language: an expression over fields that gives a row's key.

mod expr;

pub use expr::{Expr, ExprKind, Function, Operator, PhoenixType};

use crate::fields::Field;
use crate::finding::Finding;

/// A checked key expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub source: String,
    /// What [`ExprKind::Field`] indexes: the fields given to `compile`, used or not, in their order.
    pub fields: Vec<Field>,
    /// What the outermost `+` joins, left to right. Each part's bytes are its joined form: text as
    /// UTF-8, and a number as decimal text.
    pub parts: Vec<Expr>,
    /// What is legal but probably not meant, such as `k1-k2` or `YYYY`.
    pub warnings: Vec<Finding>,
}
