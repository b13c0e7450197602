//! `rowkey advise`.

use std::path::PathBuf;

use clap::Args;
use rowkey_core::advice;
use rowkey_core::data::scenario::Scenario;
use rowkey_core::import::Options;
use rowkey_core::output::json;

use crate::failure::Outcome;
use crate::files::DesignFile;
use crate::output::Output;
use crate::source::Corrections;
use crate::{sampled, text};

#[derive(Args)]
pub struct Arguments {
    /// A design file; it needs fields or a sample, but no key
    design: PathBuf,
    /// Rows whose columns feed the fields: CSV or JSON Lines, perhaps gzipped
    #[arg(long, value_name = "FILE", conflicts_with = "keys")]
    sample: Option<PathBuf>,
    /// Whole rowkeys, for which only splits are searched
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    corrections: Corrections,
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    let file = DesignFile::read(&arguments.design)?;
    let (path, options) = match (&arguments.sample, &arguments.keys) {
        (Some(path), _) => (path, Options::for_sample(&file.draft)),
        (None, Some(path)) => (path, Options::for_keys()),
        (None, None) => return print(&file, &file.scenario()?, output),
    };
    let sampled = sampled::read(&file, path, arguments.corrections.applied_to(options))?;
    print(&file, &sampled.scenario, output)
}

fn print(file: &DesignFile, scenario: &Scenario, output: &Output) -> Outcome {
    let advice = advice::advise(scenario).map_err(|error| file.failure(error))?;
    output.print(|| json::advice(&file.draft, &advice, output.lang), || text::advice(&advice, output.lang))
}
