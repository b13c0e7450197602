//! The Rust API. Its types are opaque, so that the core can change under them.

use std::sync::Arc;

use crate::analysis::report;
use crate::base::error::Error;
use crate::base::words::Lang;
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::output::json;
use crate::{advice, calculator, output};

/// A checked design.
///
/// ```
/// let design = rowkey_core::Design::from_toml(
///     r#"
///     version = 1
///     key = "md5(id)[0:4] + id"
///     fields.id = { type = "uuid" }
///     splits = { method = "hex", regions = 4 }
///     "#,
/// )?;
/// assert_eq!(design.split_keys(), [b"40000000", b"80000000", b"c0000000"]);
///
/// let key = design.key(&[("id", "a")])?;
/// assert_eq!((key.as_slice(), design.region_of(&key)), (&b"0cc1a"[..], 0));
/// assert!(!design.check()?.has_errors());
/// # Ok::<(), rowkey_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Design(Arc<Model>);

impl Design {
    /// Reads a design file.
    pub fn from_toml(text: &str) -> Result<Design, Error> {
        Scenario::from_toml(text).map(|scenario| Design(scenario.model))
    }

    /// The region count that the table's size calls for.
    pub fn recommended_regions(&self) -> u64 {
        self.0.sizing.regions
    }

    /// The split keys, ascending.
    pub fn split_keys(&self) -> Vec<&[u8]> {
        self.0.regions.splits().iter().collect()
    }

    /// The region that holds a key, from 0.
    pub fn region_of(&self, key: &[u8]) -> usize {
        self.0.regions.locate(key)
    }

    /// One row's key, from pairs of a field's name and its value, written as in a sample.
    pub fn key(&self, values: &[(&str, &str)]) -> Result<Vec<u8>, Error> {
        calculator::key_of(&self.0, values)
    }

    /// The HBase shell's statement that creates the table.
    pub fn create_statement(&self) -> String {
        output::statements::shell::create(&self.0)
    }

    /// Analyses the design on generated rows.
    pub fn check(&self) -> Result<Report, Error> {
        let scenario = Scenario::generated(Model::clone(&self.0));
        Ok(Report { report: advice::check(&scenario), model: self.0.clone() })
    }
}

/// What [`Design::check`] found.
#[derive(Clone, Debug)]
pub struct Report {
    model: Arc<Model>,
    report: report::Report,
}

impl Report {
    /// Whether any finding that the design does not allow is an error.
    pub fn has_errors(&self) -> bool {
        self.report.has_errors()
    }

    /// The whole report, as `rowkey check --json` prints it.
    pub fn to_json(&self, lang: Lang) -> String {
        json::report(&self.model, &self.report, lang).to_string()
    }
}
