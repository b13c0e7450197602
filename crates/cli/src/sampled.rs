//! A design on the rows of a file, with every row counted.

use std::cell::OnceCell;
use std::path::Path;

use rowkey_core::Error;
use rowkey_core::balance::{Tallier, Tally};
use rowkey_core::design::Design;
use rowkey_core::import::{Counter, Imported, Options, Reading};
use rowkey_core::model::Model;
use rowkey_core::rows::Rows;
use rowkey_core::sample::Sample;

use crate::failure::Failure;
use crate::files::{self, DesignFile};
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
        let design = Design::read(&file.draft).map_err(|error| file.failure(error))?;
        let model_on = |sample: &Sample| Model::with_sample(design.clone(), Some(sample));
        let (imported, mut whole) = if design.splits.awaits_rows() {
            (source::read(path, options.clone())?, None)
        } else {
            count(file, path, options.clone(), &model_on)?
        };
        let reading = imported.reading.clone();
        let sample = source::sample_of(path, imported)?;
        let model = model_on(&sample).map_err(|error| file.failure(error))?;
        if whole.is_none() && !sample.is_whole() && path.is_file() {
            whole = count(file, path, options, &|_| Ok(model.clone()))?.1;
        }
        // The page counts a small file's kept rows, and the two must agree even on a random salt.
        let sampled = Sampled { whole: whole.filter(|_| !sample.is_whole()), model, sample, reading };
        let rows = sampled.rows()?;
        match rows.audit.unreadable.first_error().filter(|_| rows.is_empty()) {
            Some(error) => Err(Failure::from(error).in_file(&files::name(path))),
            None => Ok(sampled),
        }
    }

    pub fn rows(&self) -> Result<Rows<'_>, Error> {
        Rows::new(&self.model, Some(&self.sample))
    }

    pub fn tally(&self, rows: &Rows) -> Tally {
        self.whole.clone().unwrap_or_else(|| Tally::of(rows, 0..rows.count()))
    }
}

/// The model is made from the first rows, since only they tell which columns there are.
fn count(
    file: &DesignFile,
    path: &Path,
    options: Options,
    model_on: &dyn Fn(&Sample) -> Result<Model, Error>,
) -> Result<(Imported, Option<Tally>), Failure> {
    let model = OnceCell::new();
    let (mut counter, mut tallier) = (Counter::default(), None);
    let imported = source::stream(path, options, &mut |rows| {
        let model = model.get_or_init(|| model_on(rows)).as_ref().map_err(Error::clone)?;
        counter.add(model, tallier.get_or_insert_with(|| Tallier::new(model)), rows)
    });
    if let Some(Err(error)) = model.get() {
        return Err(file.failure(error.clone()));
    }
    Ok((imported?, tallier.map(|tallier| counter.finish(tallier.finish()))))
}
