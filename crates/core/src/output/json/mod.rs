//! The JSON that the command line prints and the JavaScript API returns. These names are promises,
//! so they are written out here and never derived from the core's own types.

mod advice;
mod common;
mod diff;
mod export;
mod growth;
mod import;
mod migration;
mod query;
mod report;
mod storage;
mod workload;
mod writes;

pub use advice::advice;
pub use common::{error, findings};
pub use diff::diff;
pub use export::export;
pub use import::{fit, imported, reading};
pub use migration::migration;
pub use query::scan;
pub use report::{decoded, key, report, sizing, splits};
