//! `rowkey scan`.

use std::path::PathBuf;

use clap::Args;
use rowkey_core::json;
use rowkey_core::model::Input;
use rowkey_core::query::Reader;
use rowkey_core::rows::Rows;

use crate::failure::{Failure, Outcome};
use crate::files::DesignFile;
use crate::output::Output;
use crate::text;

#[derive(Args)]
pub struct Arguments {
    /// A design file
    design: PathBuf,
    /// The query, such as "user = 'ann' and time >= '2024-05-01' newest 10". A value may be ?
    #[arg(long = "where", value_name = "QUERY")]
    query: String,
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    let file = DesignFile::read(&arguments.design)?;
    let model = file.model(Input::Generated)?;
    let rows = Rows::new(&model, None).map_err(|error| file.failure(error))?;
    let reader = Reader::new(&rows).map_err(|error| file.failure(error))?;
    let plan = reader.plan(&arguments.query);
    let plan = plan.map_err(|error| Failure::from(error.in_setting("--where")).pointing_into(&arguments.query))?;
    output.print(|| json::scan(&plan, output.lang), || text::query::plan(&plan, output.lang))
}
