//! `rowkey scan`.

use std::path::PathBuf;

use clap::Args;
use rowkey_core::import::Options;
use rowkey_core::model::Input;
use rowkey_core::query::Reader;
use rowkey_core::rows::Rows;
use rowkey_core::{Error, json};

use crate::failure::{Failure, Outcome};
use crate::files::DesignFile;
use crate::output::Output;
use crate::sampled::Sampled;
use crate::source::Corrections;
use crate::text;

#[derive(Args)]
pub struct Arguments {
    /// A design file
    design: PathBuf,
    /// The query, such as "user = 'ann' and time >= '2024-05-01' newest 10". A value may be ?
    #[arg(long = "where", value_name = "QUERY")]
    query: String,
    /// Rows whose columns feed the fields. The query is priced on them, and its scan tried on them
    #[arg(long, value_name = "FILE")]
    sample: Option<PathBuf>,
    #[command(flatten)]
    corrections: Corrections,
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    let file = DesignFile::read(&arguments.design)?;
    let Some(path) = &arguments.sample else {
        let model = file.model(Input::Generated)?;
        let rows = Rows::new(&model, None).map_err(|error| file.failure(error))?;
        return print(&file, &rows, &arguments.query, output);
    };
    let sampled = Sampled::read(&file, path, arguments.corrections.applied_to(Options::for_design(&file.draft)))?;
    print(&file, &sampled.rows()?, &arguments.query, output)
}

fn print(file: &DesignFile, rows: &Rows, query: &str, output: &Output) -> Outcome {
    let reader = Reader::new(rows).map_err(|error| file.failure(error))?;
    let in_query = |error: Error| Failure::from(error.in_setting("--where")).pointing_into(query);
    let plan = reader.plan(query).map_err(in_query)?;
    let trial = rows.sample.map(|_| reader.trial(query)).transpose().map_err(in_query)?;
    let (trial, lang) = (trial.as_ref(), output.lang);
    output.print(|| json::scan(&plan, trial, lang), || text::query::plan(&plan, trial, lang))
}
