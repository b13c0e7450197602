//! `rowkey export`.

use std::path::PathBuf;

use clap::Args;
use rowkey_core::export::Target;
use rowkey_core::json;
use rowkey_core::model::Input;

use crate::failure::Outcome;
use crate::files::DesignFile;
use crate::output::Output;

#[derive(Args)]
pub struct Arguments {
    /// What to write
    #[arg(value_parser = Target::NAMES, ignore_case = true)]
    target: String,
    /// The design file
    design: PathBuf,
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    let target = Target::parse(&arguments.target)?;
    let file = DesignFile::read(&arguments.design)?;
    let model = file.model(Input::Generated)?;
    let code = target.code(&model).map_err(|error| file.failure(error))?;
    output.print(|| json::export(target, &model, &code), || code.clone())
}
