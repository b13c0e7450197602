//! `rowkey splits`.

use std::path::{Path, PathBuf};

use clap::Args;
use rowkey_core::Error;
use rowkey_core::base::regions::MAX_REGIONS;
use rowkey_core::base::units;
use rowkey_core::calculator;
use rowkey_core::data::sample::SampleRows;
use rowkey_core::design::splits;
use rowkey_core::import::{Options, WrongFile};
use rowkey_core::output::json;
use rowkey_core::output::statements::shell;

use crate::failure::{Failure, Outcome};
use crate::output::{Output, remark};
use crate::source::{self, Corrections};
use crate::{files, text};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// HexStringSplit, DecimalStringSplit, UniformSplit, createTable's start and end, or the quantiles of --keys
    #[arg(value_parser = ["hex", "decimal", "uniform", "range", "fitted"])]
    method: String,
    /// How many regions; there is one key fewer
    #[arg(value_name = "N")]
    regions: String,
    /// The lower bound
    #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
    first: Option<String>,
    /// The upper bound
    #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
    last: Option<String>,
    /// For fitted splits: a list of keys, a column of a table, or the output of `scan` or `count`
    #[arg(long, value_name = "FILE", required_if_eq("method", "fitted"), conflicts_with_all = ["first", "last"])]
    keys: Option<PathBuf>,
    #[command(flatten)]
    corrections: Corrections,
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    if let Some(path) = arguments.keys.as_ref().filter(|_| arguments.method == "fitted") {
        return fitted(arguments, path, output);
    }
    let settings = [
        ("splits.method", "METHOD", Some(arguments.method.as_str())),
        ("splits.regions", "N", Some(&arguments.regions)),
        ("splits.first", "--first", arguments.first.as_deref()),
        ("splits.last", "--last", arguments.last.as_deref()),
    ];
    let model = calculator::model(&settings.map(|(path, _, value)| (path, value)))
        .map_err(|error| Failure::in_flag(error, &settings.map(|(path, flag, _)| (path, flag))))?;
    output.print(|| json::splits(&model.regions), || shell::splits_file(&model.regions))
}

/// Standard output stays a valid splits file, so what there is to say goes to standard error.
fn fitted(arguments: &Arguments, path: &Path, output: &Output) -> Outcome {
    let count = units::count(&arguments.regions).map_err(|error| error.in_setting("N"))?;
    let count = usize::try_from(count).unwrap_or(MAX_REGIONS + 1);
    splits::check_count(count, 1).map_err(|error| error.rename_setting("N"))?;
    let imported = source::read(path, arguments.corrections.applied_to(Options::for_keys()))?;
    let reading = text::import::reading(&files::name(path), &imported.reading, output.lang);
    let format = imported.reading.formats[0];
    let sample = source::sample_of(path, imported)?;
    let SampleRows::Keys(keys) = &sample.rows else { return Err(Error::from(WrongFile::NotASample(format)).into()) };
    let mut fit = splits::fit(keys, count)?;
    fit.findings.extend(sample.findings());
    if !output.json {
        remark(&format!(
            "{reading}{}\n{}",
            fit.outlook().text(output.lang),
            text::findings(&fit.findings, output.lang)
        ));
    }
    output.print(|| json::fit(&fit, output.lang), || shell::splits_file(&fit.regions))
}
