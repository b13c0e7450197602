//! Split keys, and the regions between them.

mod regions;

pub use regions::{MAX_REGIONS, Regions};
