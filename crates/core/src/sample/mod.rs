//! What is kept of the user's own rows: a bounded set of them, and what is known of the rest.

use serde::{Deserialize, Serialize};

use crate::bytes::Packed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// All the rows if they are few; else a fair choice that does not depend on their order.
    pub rows: SampleRows,
    /// How many rows the source had.
    pub total: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SampleRows {
    /// Whole rowkeys. The design's key expression does not apply to them.
    Keys(Packed),
    /// Named columns of text, which feed the fields of the same names.
    Columns(Vec<(String, Packed)>),
}
