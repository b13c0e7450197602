//! `rowkey scan`.

use std::path::PathBuf;

use clap::Args;
use rowkey_core::import::Options;
use rowkey_core::output::answer::{Answer, Unanswered};
use rowkey_core::output::json;

use crate::failure::{Failure, Outcome};
use crate::files::{self, DesignFile};
use crate::output::Output;
use crate::source::Corrections;
use crate::{sampled, text};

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
    let (file, query, lang) = (DesignFile::read(&arguments.design)?, &arguments.query, output.lang);
    let options = arguments.corrections.applied_to(Options::for_sample(&file.draft));
    let sampled = arguments.sample.as_ref().map(|path| sampled::read(&file, path, options)).transpose()?;
    let whole = sampled.as_ref().map_or_else(|| file.scenario(), |sampled| Ok(sampled.scenario.clone()))?;
    let answer = Answer::new(&whole, query).map_err(|unanswered| match unanswered {
        Unanswered::Design(error) => file.failure(error),
        Unanswered::Query(error) => Failure::from(error.in_setting("--where")).pointing_into(query),
    })?;

    let as_json = || json::scan(&answer, sampled.as_ref().map(|sampled| &sampled.reading), lang);
    let as_text = || {
        let mut text = String::new();
        if let Some((path, sampled)) = arguments.sample.as_ref().zip(sampled.as_ref()) {
            text += &text::import::reading(&files::name(path), &sampled.reading, lang);
            text += &(text::import::findings(&answer.sample_findings, lang) + "\n");
        }
        text.extend(answer.routing.sentence(&whole.model.design).map(|sentence| sentence.text(lang) + "\n"));
        text + &text::query::plan(&answer.plan, answer.code.as_ref(), answer.trial.as_ref(), lang)
    };
    output.print(as_json, as_text)
}
