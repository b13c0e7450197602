//! What every layer speaks in: messages, errors, findings, bytes, units, times and drafts.

pub mod bytes;
pub mod draft;
pub mod error;
pub mod figure;
pub mod finding;
pub mod lists;
pub mod names;
pub mod quote;
pub mod random;
pub mod regions;
pub mod time;
pub mod units;
pub mod words;
