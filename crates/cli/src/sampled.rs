//! A design on the rows of a file, with every row counted.

use std::path::Path;

use rowkey_core::Error;
use rowkey_core::balance::Tally;
use rowkey_core::design::Design;
use rowkey_core::import::{Counter, Imported, Options, Reading};
use rowkey_core::model::Model;
use rowkey_core::rows::Rows;
use rowkey_core::sample::{Audit, Sample};

use crate::failure::Failure;
use crate::files::DesignFile;
use crate::source;

pub struct Sampled {
    pub model: Model,
    pub sample: Sample,
    pub reading: Reading,
    /// Of the whole file, when it has more rows than are kept.
    whole: Option<Tally>,
}

impl Sampled {
    /// One pass over the file does it, unless the splits are fitted to it: then counting takes a second,
    /// which a pipe cannot give, so there the kept rows are counted.
    pub fn read(file: &DesignFile, path: &Path, options: Options) -> Result<Sampled, Failure> {
        let mut design = Design::read(&file.draft).map_err(|error| file.failure(error))?;
        let (imported, mut whole) = count(file, design.clone(), path, options.clone())?;
        let reading = imported.reading.clone();
        let sample = source::sample_of(path, imported)?;
        let model = Model::with_sample(design.clone(), Some(&sample)).map_err(|error| file.failure(error))?;
        if design.splits.awaits_rows() && !sample.is_whole() && path.is_file() {
            design.splits.keys = model.regions.splits().clone();
            whole = count(file, design, path, options)?.1;
        }
        let sampled = Sampled { model, sample, reading, whole };
        let rows = sampled.rows()?;
        match rows.audit.unreadable.first_error().filter(|_| rows.is_empty()) {
            Some(error) => Err(source::failure(path, error)),
            None => Ok(sampled),
        }
    }

    pub fn rows(&self) -> Result<Rows<'_>, Error> {
        Rows::new(&self.model, Some(&self.sample))
    }

    /// What is wrong with the whole file, when it has more rows than are kept.
    pub fn audit(&self) -> Option<&Audit> {
        self.whole.as_ref()?.audit.as_ref()
    }

    pub fn tally(&self, rows: &Rows) -> Tally {
        self.whole.clone().unwrap_or_else(|| Tally::of(rows, 0..rows.count()))
    }
}

fn count(
    file: &DesignFile,
    design: Design,
    path: &Path,
    options: Options,
) -> Result<(Imported, Option<Tally>), Failure> {
    let mut counter = Counter::new(design, options, source::decoders);
    source::stream(path, &mut |block| {
        counter.push(block).map_err(|error| source::failure(path, error))?;
        counter.misfit().map_or(Ok(()), |error| Err(file.failure(error.clone())))
    })?;
    counter.finish().map_err(|error| source::failure(path, error))
}
