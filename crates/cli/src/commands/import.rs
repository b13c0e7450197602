//! `rowkey import`.

use std::path::PathBuf;

use clap::Args;
use rowkey_core::calculator::WrongFile;
use rowkey_core::draft::Draft;
use rowkey_core::finding::Finding;
use rowkey_core::import::{Cluster, Diagnosis, Listing, Options, Reading, Table};
use rowkey_core::sample::Sample;
use rowkey_core::{Error, Lang, json, units};
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::source::{self, Corrections};
use crate::{files, text};

#[derive(Args)]
pub struct Arguments {
    /// Keys, CSV, JSON Lines, or what HBase prints about a table. Several listings are joined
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
    /// Print only the table, as a design file
    #[arg(long, conflicts_with = "json")]
    design: bool,
    #[command(flatten)]
    corrections: Corrections,
}

/// All that the files held.
#[derive(Default)]
struct Found {
    readings: Vec<(String, Reading)>,
    sample: Option<Sample>,
    tables: Vec<String>,
    table: Option<(Table, Diagnosis)>,
    design: Option<Draft>,
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    let found = read(arguments)?;
    if arguments.design {
        let of_table = found.table.as_ref().map(|(table, _)| Draft::default().with(&table.edits()));
        let draft = of_table
            .or(found.design)
            .ok_or_else(|| Error::from(WrongFile::NotAListing(found.readings[0].1.formats[0])))?;
        return output.print(|| Value::Null, || draft.to_toml());
    }
    output.print(|| as_json(&found, output.lang), || as_text(&found, output.lang))
}

fn read(arguments: &Arguments) -> Result<Found, Failure> {
    let (mut found, mut listing) = (Found::default(), None::<Listing>);
    for path in &arguments.files {
        let imported = source::read(path, arguments.corrections.applied_to(Options::default()))?;
        if imported.sample.is_some() && found.sample.is_some() {
            return Err(Failure::from(Error::from(WrongFile::SecondSample)).in_file(&files::name(path)));
        }
        imported.listing.iter().for_each(|more| listing.get_or_insert_default().add(more));
        found.sample = found.sample.or(imported.sample);
        found.design = found.design.or(imported.design);
        found.readings.push((files::name(path), imported.reading));
    }
    if let Some(listing) = listing {
        let table = listing.table(arguments.table.as_deref())?;
        let cluster = Cluster { servers: arguments.servers.map(|count| count as usize), heap: arguments.heap };
        let diagnosis = Diagnosis::new(&table, cluster);
        (found.tables, found.table) = (listing.tables(), Some((table, diagnosis)));
    }
    Ok(found)
}

fn findings(found: &Found) -> Vec<Finding> {
    let of_table = found.table.iter().flat_map(|(_, diagnosis)| diagnosis.findings.clone());
    of_table.chain(found.sample.iter().flat_map(Sample::findings)).collect()
}

fn as_json(found: &Found, lang: Lang) -> Value {
    let mut value = json!({
        "format": found.readings[0].1.formats[0].name(),
        "files": found.readings.iter().map(|(_, reading)| json::reading(reading, lang)).collect::<Value>(),
        "findings": json::findings(&findings(found), lang),
    });
    let parts = [
        found.design.as_ref().map(|draft| json!({ "design": draft.to_toml() })),
        found.table.as_ref().map(|_| json!({ "tables": found.tables })),
        found.table.as_ref().map(|(table, diagnosis)| json::table(table, diagnosis, lang)),
        found.sample.as_ref().map(|sample| json::sample(sample, lang)),
    ];
    for part in parts {
        if let (Value::Object(all), Some(Value::Object(part))) = (&mut value, part) {
            all.extend(part);
        }
    }
    value
}

fn as_text(found: &Found, lang: Lang) -> String {
    let mut all: String =
        found.readings.iter().map(|(name, reading)| text::import::reading(name, reading, lang)).collect();
    all.extend(
        found.table.iter().map(|(table, diagnosis)| text::import::verdict(table, &found.tables, diagnosis, lang)),
    );
    all += &text::import::findings(&findings(found), lang);
    all.extend(found.table.iter().map(|(table, diagnosis)| text::import::real_table(table, diagnosis, lang)));
    all.extend(found.sample.iter().map(|sample| text::import::sample(sample, lang)));
    all
}
