//! Builds keys a batch at a time.

use super::Key;
use super::row_error::RowError;
use crate::bytes::Packed;
use crate::fields::Batch;

pub struct Builder {
    key: Key,
    errors: Vec<(usize, RowError)>,
}

impl Builder {
    pub fn new(key: &Key) -> Builder {
        Builder { key: key.clone(), errors: Vec::new() }
    }

    /// Replaces `keys` with a key for each row of the batch, whose numbers are `rows`. A row that fails
    /// has an empty key, and is in the result with its index in the batch, ascending.
    pub fn build(&mut self, batch: &Batch, rows: &[u64], keys: &mut Packed) -> &[(usize, RowError)] {
        keys.clear();
        self.errors.clear();
        for (index, &row) in rows.iter().enumerate() {
            let key = self.key.build(&batch.row(index), row);
            self.errors.extend(key.as_ref().err().map(|&error| (index, error)));
            keys.push(&key.unwrap_or_default());
        }
        &self.errors
    }
}
