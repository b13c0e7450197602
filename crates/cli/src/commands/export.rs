//! `rowkey export`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use rowkey_core::data::scenario::Scenario;
use rowkey_core::output::{Export, Target, json, markdown};
use rowkey_core::{advice, calculator};

use crate::failure::Outcome;
use crate::files::DesignFile;
use crate::output::{Output, remark};
use crate::sampled::OptionalSample;

/// The one target that is a report on the design rather than code for it.
const MARKDOWN: &str = "markdown";

#[derive(Args)]
pub struct Arguments {
    /// What to write: code, or a design review in Markdown
    #[arg(value_parser = PossibleValuesParser::new(Target::NAMES.into_iter().chain([MARKDOWN])), ignore_case = true)]
    target: String,
    /// The design file
    design: PathBuf,
    /// Where Rowkey Lab is hosted, for the review's link back
    #[arg(long, value_name = "URL", default_value = "rowkey-lab.html")]
    site: String,
    /// A design that was weighed against this one, for the review to say why it lost. May be repeated
    #[arg(long, value_name = "DESIGN")]
    beside: Vec<PathBuf>,
    /// One table of a design that has several
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    #[command(flatten)]
    sample: OptionalSample,
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    let is_review = arguments.target.eq_ignore_ascii_case(MARKDOWN);
    if is_review && arguments.table.is_some() {
        return Err(calculator::usage_error("`markdown` reviews all the tables, and takes no `--table`").into());
    }
    if !is_review && !arguments.beside.is_empty() {
        return Err(calculator::usage_error("`--beside` is only for `markdown`").into());
    }
    let file = DesignFile::read(&arguments.design)?;
    let scenario = arguments.sample.scenario(&file)?;
    if is_review {
        return markdown(&scenario, arguments, output);
    }
    let target = Target::parse(&arguments.target)?;
    let place = arguments.table.as_ref().map(|name| scenario.model.place_of(name)).transpose();
    let place = place.map_err(|error| error.in_setting("--table"))?;
    let export = Export::new(target, &scenario.model, place).map_err(|error| file.failure(error))?;
    output.print(|| json::export(&export), || export.code.clone())
}

fn markdown(scenario: &Scenario, arguments: &Arguments, output: &Output) -> Outcome {
    if let Some(warning) = rowkey_core::design::link::warning(&scenario.model.design.draft) {
        remark(&format!("warning: {}\n", warning.text(output.lang)));
    }
    let mut others = Vec::new();
    for path in &arguments.beside {
        others.push(DesignFile::read(path)?.draft);
    }
    let text = markdown::review(scenario, &advice::check(scenario), &others, &arguments.site, output.lang)?;
    output.print(|| serde_json::json!({ "target": MARKDOWN, "file": markdown::FILE, "code": text }), || text.clone())
}
