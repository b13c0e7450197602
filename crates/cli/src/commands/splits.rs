//! `rowkey splits`.

use clap::Args;
use rowkey_core::export::shell;
use rowkey_core::{calculator, json};

use crate::failure::{Failure, Outcome};
use crate::output::Output;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// HexStringSplit, DecimalStringSplit, UniformSplit, or createTable's start and end
    #[arg(value_parser = ["hex", "decimal", "uniform", "range"])]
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
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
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
