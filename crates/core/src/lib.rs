//! Works out whether an HBase rowkey will hold before the table exists.
//!
//! The items documented here are the Rust API, and keep working in every later release. The hidden
//! modules serve Rowkey Lab's own front ends and change with them.

// Each module uses only those above it, except that `model` draws `rows` to fit splits that were not saved.
#[doc(hidden)]
pub mod words;

#[doc(hidden)]
pub mod error;

#[doc(hidden)]
pub mod bytes;

#[doc(hidden)]
pub mod random;

#[doc(hidden)]
pub mod units;

#[doc(hidden)]
pub mod quote;

#[doc(hidden)]
pub mod draft;

#[doc(hidden)]
pub mod finding;

#[doc(hidden)]
pub mod figure;

#[doc(hidden)]
pub mod time;

#[doc(hidden)]
pub mod fields;

#[doc(hidden)]
pub mod key;

#[doc(hidden)]
pub mod splits;

#[doc(hidden)]
pub mod shape;

#[doc(hidden)]
pub mod design;

#[doc(hidden)]
pub mod sizing;

#[doc(hidden)]
pub mod sample;

#[doc(hidden)]
pub mod model;

#[doc(hidden)]
pub mod rows;

#[doc(hidden)]
pub mod balance;

#[doc(hidden)]
pub mod writes;

#[doc(hidden)]
pub mod storage;

#[doc(hidden)]
pub mod growth;

#[doc(hidden)]
pub mod query;

#[doc(hidden)]
pub mod import;

#[doc(hidden)]
pub mod report;

#[doc(hidden)]
pub mod advice;

#[doc(hidden)]
pub mod export;

#[doc(hidden)]
pub mod json;

#[doc(hidden)]
pub mod examples;

#[doc(hidden)]
pub mod link;

#[doc(hidden)]
pub mod review;

#[doc(hidden)]
pub mod calculator;

#[doc(hidden)]
pub mod sampled;

mod api;

pub use api::{Design, Report};
pub use error::Error;
pub use words::Lang;
