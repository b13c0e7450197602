//! `rowkey check`.

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

use clap::Args;
use rowkey_core::balance::Tally;
use rowkey_core::model::Input;
use rowkey_core::report::Report;
use rowkey_core::rows::Rows;
use rowkey_core::{json, units};

use crate::failure::Outcome;
use crate::files::DesignFile;
use crate::output::Output;
use crate::text;

/// About a minute's work.
const MAX_ROWS: u64 = 1_000_000_000;

#[derive(Args)]
pub struct Arguments {
    /// A design file
    design: PathBuf,
    /// How many generated rows to count [default: 400 a region, from 400,000 to 8 million]
    #[arg(long, value_name = "N", value_parser = row_count)]
    rows: Option<u64>,
}

fn row_count(text: &str) -> Result<u64, String> {
    match units::count(text).map_err(|error| error.to_string())? {
        count @ 1..=MAX_ROWS => Ok(count),
        _ => Err("count from 1 row to a billion".to_owned()),
    }
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    let file = DesignFile::read(&arguments.design)?;
    let model = file.model(Input::Generated)?;
    let rows = Rows::new(&model, None).map_err(|error| file.failure(error))?;
    let report = Report::new(&rows, &count(&rows, arguments.rows.unwrap_or(rows.count())));
    output.print(|| json::report(&model, &report, output.lang), || text::report(&model, &report, output.lang))?;
    Ok(ExitCode::from(u8::from(report.has_errors())))
}

/// Counts on every core.
fn count(rows: &Rows, count: u64) -> Tally {
    let threads = thread::available_parallelism().map_or(1, NonZero::get) as u64;
    let mut tally = Tally::default();
    thread::scope(|scope| {
        let share =
            |index: u64| scope.spawn(move || Tally::of(rows, count * index / threads..count * (index + 1) / threads));
        for worker in (0..threads).map(share).collect::<Vec<_>>() {
            tally.merge(&worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    });
    tally
}
