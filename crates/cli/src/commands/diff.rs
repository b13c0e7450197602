//! `rowkey diff`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use rowkey_core::Lang;
use rowkey_core::advice::{self, Diff};
use rowkey_core::output::{json, markdown};

use crate::failure::Outcome;
use crate::files::DesignFile;
use crate::output::{Output, printable};
use crate::sampled::{self, OptionalSample};

#[derive(Args)]
pub struct Arguments {
    /// The design that the table has
    old: PathBuf,
    /// The design that it would get
    new: PathBuf,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    sample: OptionalSample,
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    sampled::require_rereadable(arguments.sample.sample.as_deref())?;
    let old = arguments.sample.scenario(&DesignFile::read(&arguments.old)?)?;
    let new = arguments.sample.scenario(&DesignFile::read(&arguments.new)?)?;
    let diff = advice::diff(&old, &new);
    let as_text = || {
        if arguments.markdown { markdown::diff(&new.model, &diff, output.lang) } else { text(&diff, output.lang) }
    };
    output.print(|| json::diff(&diff, output.lang), as_text)?;
    Ok(ExitCode::from(u8::from(diff.is_breaking())))
}

fn text(diff: &Diff, lang: Lang) -> String {
    let mut text = diff.headline().text(lang) + "\n";
    for change in &diff.changes {
        let mark = if change.kind.is_breaking() { "breaking" } else { "change" };
        text += &format!("{mark}[{}]: {}\n", change.kind.code(), change.message.text(lang));
    }
    printable(&text)
}
