//! `rowkey check`.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;

use clap::{Args, ValueEnum};
use rowkey_core::advice;
use rowkey_core::analysis::report::Report;
use rowkey_core::base::finding::{Finding, Severity};
use rowkey_core::base::units;
use rowkey_core::data::scenario::Scenario;
use rowkey_core::data::tally::Tally;
use rowkey_core::import::WrongFile;
use rowkey_core::import::{Options, Reading};
use rowkey_core::output::json;
use rowkey_core::{Error, Lang};

use crate::failure::{Failure, Outcome, UNUSABLE};
use crate::files::{self, DesignFile};
use crate::output::{Output, printable};
use crate::source::{self, Corrections};
use crate::{sampled, text};

/// About a minute's work.
const MAX_ROWS: u64 = 1_000_000_000;

#[derive(Args)]
pub struct Arguments {
    /// One design file or several
    #[arg(value_name = "DESIGN", required_unless_present_all = ["keys", "splits"])]
    designs: Vec<PathBuf>,
    /// The mildest finding that makes the exit status 1
    #[arg(long, value_enum, value_name = "SEVERITY", default_value_t = FailOn::Error)]
    fail_on: FailOn,
    /// Also print the reference tables: size, regions, writes, growth and storage
    #[arg(long)]
    details: bool,
    /// Rows whose columns feed the fields: CSV or JSON Lines, perhaps gzipped. Whole keys are decoded into fields
    #[arg(long, value_name = "FILE", conflicts_with_all = ["keys", "rows"])]
    sample: Option<PathBuf>,
    /// Whole rowkeys, counted as they are: a list, a column of a table, or the output of `scan` or `count`
    #[arg(long, value_name = "FILE", conflicts_with = "rows")]
    keys: Option<PathBuf>,
    /// Splits in place of the design's: a SPLITS_FILE, a `create` statement or a listing of regions
    #[arg(long, value_name = "FILE")]
    splits: Option<PathBuf>,
    /// Which table, when that listing has several
    #[arg(long, value_name = "NAME", requires = "splits")]
    table: Option<String>,
    /// How many generated rows to count [default: enough to settle the ratio, from 400,000 to 16 million]
    #[arg(long, value_name = "N", value_parser = row_count)]
    rows: Option<u64>,
    #[command(flatten)]
    corrections: Corrections,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Note,
}

impl FailOn {
    fn severity(self) -> Severity {
        match self {
            FailOn::Error => Severity::Error,
            FailOn::Warning => Severity::Warning,
            FailOn::Note => Severity::Note,
        }
    }
}

/// One design, checked.
struct Checked<'a> {
    scenario: Scenario,
    report: Report,
    sample: Option<(&'a Path, Reading)>,
}

fn row_count(text: &str) -> Result<u64, String> {
    match units::count(text).map_err(|error| error.to_string())? {
        count @ 1..=MAX_ROWS => Ok(count),
        _ => Err("count from 1 row to a billion".to_owned()),
    }
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    if arguments.designs.len() > 1 {
        return run_several(arguments, output);
    }
    let checked = check(arguments.designs.first(), arguments)?;
    output.print(|| checked.json(output.lang), || checked.text(arguments, output.lang))?;
    Ok(ExitCode::from(checked.status(arguments)))
}

/// A design that cannot be used does not keep the others from being checked. The worst status is that of all.
fn run_several(arguments: &Arguments, output: &Output) -> Outcome {
    sampled::require_rereadable(arguments.sample.as_deref().or(arguments.keys.as_deref()))?;
    let (mut status, mut values, mut texts) = (0, Vec::new(), Vec::new());
    for path in &arguments.designs {
        let name = files::name(path);
        let mut value = match check(Some(path), arguments) {
            Ok(checked) => {
                status = status.max(checked.status(arguments));
                texts.push(format!("== {}\n{}", printable(&name), checked.text(arguments, output.lang)));
                checked.json(output.lang)
            }
            Err(failure) => {
                status = UNUSABLE;
                failure.tell(output.lang);
                failure.json(output.lang)
            }
        };
        value["file"] = name.into();
        values.push(value);
    }
    output.print(|| serde_json::json!({ "designs": values }), || texts.join("\n"))?;
    Ok(ExitCode::from(status))
}

fn check<'a>(design: Option<&PathBuf>, arguments: &'a Arguments) -> Result<Checked<'a>, Failure> {
    let mut file = design.map_or(Ok(DesignFile::blank()), |path| DesignFile::read(path))?;
    let mut findings = Vec::new();
    if let Some(path) = &arguments.splits {
        findings = take_splits(&mut file, path, arguments)?;
    }
    let Some(path) = arguments.sample.as_ref().or(arguments.keys.as_ref()) else {
        let scenario = file.scenario()?;
        let tally = count(&scenario, arguments.rows.unwrap_or(scenario.count()));
        return Ok(Checked { report: report(&scenario, &tally, findings), scenario, sample: None });
    };
    let options = if arguments.keys.is_some() { Options::for_keys() } else { Options::for_sample(&file.draft) };
    let corrections = &arguments.corrections;
    let options =
        if arguments.splits.is_some() { corrections.applied_to_rows(options) } else { corrections.applied_to(options) };
    let sampled = sampled::read(&file, path, options)?;
    let scenario = sampled.scenario;
    let report = report(&scenario, &scenario.tally(), findings);
    Ok(Checked { scenario, report, sample: Some((path, sampled.reading)) })
}

/// `findings` are those of the splits file.
fn report(scenario: &Scenario, tally: &Tally, findings: Vec<Finding>) -> Report {
    advice::with_fixes(scenario, Report::new(scenario, tally).with_findings(findings, scenario))
}

/// Puts a file's splits into the design, and returns what is wrong with them.
fn take_splits(file: &mut DesignFile, path: &Path, arguments: &Arguments) -> Result<Vec<Finding>, Failure> {
    let imported = source::read(path, arguments.corrections.for_splits())?;
    let table = arguments.table.as_deref();
    let listing = imported.listing.ok_or(Error::from(WrongFile::NotAListing(imported.reading.formats[0])));
    let read =
        listing.and_then(|listing| listing.table(table)).and_then(|table| Ok((table.split_edits()?, table.findings)));
    let (edits, findings) = read.map_err(|error| source::failure(path, error))?;
    file.draft.apply(&edits);
    Ok(findings)
}

impl Checked<'_> {
    fn status(&self, arguments: &Arguments) -> u8 {
        u8::from(self.report.reaches(arguments.fail_on.severity()))
    }

    fn json(&self, lang: Lang) -> serde_json::Value {
        let mut value = json::report(&self.scenario.model, &self.report, lang);
        if let Some((_, reading)) = &self.sample {
            value["sample"] = json::reading(reading, lang);
        }
        value
    }

    fn text(&self, arguments: &Arguments, lang: Lang) -> String {
        let mut text = String::new();
        if let Some((path, reading)) = &self.sample {
            text = text::import::reading(&files::name(path), reading, lang) + "\n";
        }
        text += &text::report(&self.scenario.model, &self.report, lang);
        if arguments.details {
            text + &text::details(&self.scenario.model, &self.report, lang)
        } else {
            text + "\n--details adds the tables of size, regions, writes, growth and storage.\n"
        }
    }
}

/// Counts on every core.
fn count(scenario: &Scenario, count: u64) -> Tally {
    let threads = thread::available_parallelism().map_or(1, NonZero::get) as u64;
    let mut tally = Tally::default();
    thread::scope(|scope| {
        let share = |index: u64| {
            scope.spawn(move || Tally::of(scenario, count * index / threads..count * (index + 1) / threads))
        };
        for worker in (0..threads).map(share).collect::<Vec<_>>() {
            tally.merge(&worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    });
    tally
}
