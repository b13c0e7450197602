//! How a table splits as it grows, and what a bulk load into it looks like.

mod fill;
mod policy;
mod simulate;

pub use fill::Fill;
pub use policy::{Rule, default_policy, jitter};
pub use simulate::{History, Ingest, MAX_SIMULATED_REGIONS, Split, simulate};
