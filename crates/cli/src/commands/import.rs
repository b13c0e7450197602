//! `rowkey import`.

use std::path::PathBuf;

use clap::Args;
use rowkey_core::advice::Incident;
use rowkey_core::analysis::diagnosis::{Cluster, Collection};
use rowkey_core::base::units;
use rowkey_core::import::Options;
use rowkey_core::import::WrongFile;
use rowkey_core::output::{json, markdown};
use rowkey_core::{Error, Lang};
use serde_json::Value;

use crate::failure::Outcome;
use crate::output::{Output, remark};
use crate::source::{self, Corrections};
use crate::{files, text};

#[derive(Args)]
pub struct Arguments {
    /// Keys, CSV, JSON Lines, or what HBase prints about a table. Listings, keys and a design are joined
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Which table, when the listing has several [default: the one with most regions]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// How many region servers the cluster has
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    servers: Option<u32>,
    /// A region server's heap
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| units::size(text))]
    heap: Option<u64>,
    /// The time between two listings, such as 10min, if they do not hold it
    #[arg(long, value_name = "TIME", value_parser = elapsed)]
    elapsed: Option<i64>,
    /// Print only the table, or a sample's fields, as a design file
    #[arg(long, conflicts_with = "json")]
    design: bool,
    /// Print only the table's diagnosis, as Markdown
    #[arg(long, conflicts_with_all = ["json", "design"])]
    markdown: bool,
    #[command(flatten)]
    corrections: Corrections,
}

fn elapsed(text: &str) -> Result<i64, String> {
    units::elapsed(text).map_err(|error| error.to_string())
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    let read = |path: &PathBuf| source::read(path, arguments.corrections.applied_to(Options::default()));
    let cluster = Cluster {
        servers: arguments.servers.map(|count| count as usize),
        heap: arguments.heap,
        elapsed: arguments.elapsed,
    };
    let all = Collection::new(
        arguments.files.iter().map(read).collect::<Result<_, _>>()?,
        arguments.table.as_deref(),
        cluster,
    )?;
    let no_table = Error::from(WrongFile::NotAListing(all.readings[0].formats[0]));
    if arguments.design {
        let draft = all.design.ok_or(no_table)?;
        // The design has no place for what was left out of it.
        if let Some((table, _)) = all.table.filter(|(table, _)| !table.findings.is_empty()) {
            remark(&text::findings(&table.findings, output.lang));
        }
        return output.print(|| Value::Null, || draft.to_toml());
    }
    if arguments.markdown {
        let ((table, diagnosis), incident) = all.table.as_ref().zip(Incident::of_files(&all)).ok_or(no_table)?;
        return output.print(|| Value::Null, || markdown::diagnosis(table, diagnosis, &incident, output.lang));
    }
    output.print(|| json::imported(&all, output.lang), || as_text(&all, &arguments.files, output.lang))
}

fn as_text(all: &Collection, paths: &[PathBuf], lang: Lang) -> String {
    let reading = |(path, reading): (&PathBuf, _)| text::import::reading(&files::name(path), reading, lang);
    let mut text: String = paths.iter().zip(&all.readings).map(reading).collect();
    text.extend(all.table.iter().map(|(table, diagnosis)| text::import::verdict(table, &all.tables, diagnosis, lang)));
    text += &text::import::findings(&all.findings(), lang);
    let incident = Incident::of_files(all).unwrap_or_default();
    text += &text::import::incident(&incident, lang);
    text.extend(all.table.iter().map(|(table, diagnosis)| text::import::real_table(table, diagnosis, &incident, lang)));
    text.extend(all.sample.iter().map(|sample| text::import::sample(sample, lang)));
    text
}
