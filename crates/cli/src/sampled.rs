//! A file of rows on disk or on standard input.

use std::path::{Path, PathBuf};

use clap::Args;
use rowkey_core::data::scenario::{Census, Scenario};
use rowkey_core::design::Design;
use rowkey_core::import::sampled::{RowFile, Sampled};
use rowkey_core::import::{Counter, Imported, Options};
use rowkey_core::{Error, calculator};

use crate::failure::Failure;
use crate::files::{self, DesignFile};
use crate::source::{self, Corrections};

pub fn read(design: &DesignFile, path: &Path, options: Options) -> Result<Sampled, Failure> {
    Sampled::read(&design.draft, &File { design, path, options })
}

/// Refuses standard input for a command that reads its rows once for each of several designs.
pub fn require_rereadable(path: Option<&Path>) -> Result<(), Failure> {
    if path.is_some_and(files::is_standard_input) {
        let cause = "the rows are read once for each design, so they cannot be standard input. Save them in a file";
        return Err(calculator::usage_error(cause).into());
    }
    Ok(())
}

/// Real rows for a command that can do without.
#[derive(Args)]
pub struct OptionalSample {
    /// Rows whose columns feed the fields: CSV or JSON Lines, perhaps gzipped
    #[arg(long, value_name = "FILE")]
    pub sample: Option<PathBuf>,
    #[command(flatten)]
    corrections: Corrections,
}

impl OptionalSample {
    pub fn scenario(&self, design: &DesignFile) -> Result<Scenario, Failure> {
        let Some(path) = &self.sample else { return design.scenario() };
        Ok(read(design, path, self.corrections.applied_to(Options::for_sample(&design.draft)))?.scenario)
    }
}

struct File<'a> {
    design: &'a DesignFile,
    path: &'a Path,
    options: Options,
}

impl RowFile for File<'_> {
    type Failure = Failure;

    fn count(&self, design: Design) -> Result<(Imported, Option<Census>), Failure> {
        let mut counter = Counter::new(design, self.options.clone());
        source::stream(self.path, &mut |block| {
            counter.push(block).map_err(|error| self.in_file(error))?;
            counter.misfit().map_or(Ok(()), |error| Err(self.in_design(error.clone())))
        })?;
        counter.finish().map_err(|error| self.in_file(error))
    }

    fn can_count_again(&self) -> bool {
        self.path.is_file()
    }

    fn in_design(&self, error: Error) -> Failure {
        self.design.failure(error)
    }

    fn in_file(&self, error: Error) -> Failure {
        source::failure(self.path, error)
    }
}
