//! The key language: an expression over fields that gives a row's key.

pub mod decode;
mod eval;
pub mod fields;
pub mod function;
pub mod rewrite;
pub(crate) mod same;
pub mod shape;
mod syntax;

pub use eval::{Builder, Fault, RowError};
pub use function::{Function, PhoenixType, reference};
pub use rewrite::transform;
pub(crate) use same::gives_same_bytes;
pub(crate) use syntax::working_bytes;
pub use syntax::{Completion, Completions, complete, field_names, part_spans, rename};
pub use syntax::{Expr, ExprKind, Operator, quote_name, quote_text};
pub use syntax::{Translation, translate_java};

use crate::base::error::Error;
use crate::base::finding::Finding;
use crate::base::lists::distinct;
use crate::key::fields::Field;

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

impl Key {
    /// Reads and checks an expression. An error's span is within `source`, and for pasted Java its
    /// suggestion is the translation.
    pub fn compile(source: &str, fields: &[Field]) -> Result<Key, Error> {
        let (parts, warnings) =
            syntax::parse(source, fields).map_err(|error| syntax::explain_java(source, fields).unwrap_or(error))?;
        Ok(Key { source: source.to_owned(), fields: fields.to_vec(), parts, warnings })
    }

    /// Whether any part reads the field with this index.
    pub fn uses(&self, field: usize) -> bool {
        self.parts.iter().any(|part| part.fields().contains(&field))
    }

    /// The fields that it uses, in the order in which it first does.
    pub(crate) fn used_fields(&self) -> Vec<usize> {
        distinct(self.parts.iter().flat_map(Expr::fields))
    }

    /// Whether a part has a field that follows the order in which rows are written.
    pub(crate) fn moves_with_time(&self, part: &Expr) -> bool {
        part.fields().iter().any(|&field| self.fields[field].moves_with_time())
    }
}
