//! A file of rows that is all in memory.

use rowkey_core::data::sample::DateOrder;
use rowkey_core::data::scenario::{Census, Scenario};
use rowkey_core::design::Design;
use rowkey_core::import::sampled::{RowFile, Sampled};
use rowkey_core::import::{Counter, Format, Imported, Options, Reading};
use rowkey_core::{Error, calculator};

use crate::convert::Given;

/// `corrections` is the format's name and the order of dates, each empty if it is to be guessed.
pub fn corrected(options: Options, corrections: &[String]) -> Result<Options, Error> {
    let [format, date_order] = corrections else { return Ok(options) };
    let formats: Vec<(Format, &str)> = Format::ALL.iter().map(|&format| (format, format.name())).collect();
    Ok(Options {
        format: calculator::choice("format", format, &formats)?,
        date_order: calculator::choice("date_order", date_order, &DateOrder::NAMED)?,
        ..options
    })
}

/// The design on a file's rows and how that file was read, or without a file on generated rows.
pub fn scenario(
    given: &Given,
    file: Option<&[u8]>,
    whole_keys: bool,
    corrections: &[String],
) -> Result<(Scenario, Option<Reading>), Error> {
    let Some(bytes) = file else { return Ok((given.scenario()?, None)) };
    let options = if whole_keys { Options::for_keys() } else { Options::for_sample(&given.draft) };
    let options = corrected(options, corrections)?;
    let Sampled { scenario, reading } = Sampled::read(&given.draft, &File { given, bytes, options })?;
    Ok((scenario, Some(reading)))
}

struct File<'a> {
    given: &'a Given,
    bytes: &'a [u8],
    options: Options,
}

impl RowFile for File<'_> {
    type Failure = Error;

    fn count(&self, design: Design) -> Result<(Imported, Option<Census>), Error> {
        let mut counter = Counter::new(design, self.options.clone());
        counter.push(self.bytes)?;
        counter.finish()
    }

    fn can_count_again(&self) -> bool {
        true
    }

    fn in_design(&self, error: Error) -> Error {
        self.given.locate(error)
    }

    fn in_file(&self, error: Error) -> Error {
        error
    }
}
