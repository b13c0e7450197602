//! A design together with its rows: what every analysis judges.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::base::draft::{Draft, Edit};
use crate::base::error::Error;
use crate::data::rows::Source;
use crate::data::sample::{Audit, Coverage, Sample};
use crate::data::tally::Tally;
use crate::design::model::{Input, Model};
use crate::design::{self, Design, FurtherWrites, indexes};
use crate::key::Key;
use crate::key::fields::Field;

/// A design's model, its rows, and what the whole of their file showed. Its parts are shared, so a clone is cheap.
///
/// The methods that draw rows are in [`rows`](super::rows).
#[derive(Clone)]
pub struct Scenario {
    pub model: Arc<Model>,
    /// The user's own rows. Without them, rows are generated from the fields' declarations.
    pub sample: Option<Arc<Sample>>,
    census: Option<Arc<Census>>,
    /// The declarations that a census found broken. They outlast an edit, which the census itself does not.
    refuted: Vec<Field>,
    /// Made on first use, since that reads every kept row of a sample.
    source: Arc<OnceLock<Source>>,
}

/// What every row of a file showed under one design, when the file has more rows than its sample keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Census {
    /// Its rows are numbered by their lines.
    pub tally: Tally,
    pub audit: Audit,
}

impl Census {
    /// Adds that of other rows of the same file.
    pub fn merge(&mut self, other: Census) {
        self.tally.merge(&other.tally);
        self.audit.merge(other.audit);
    }
}

impl Scenario {
    /// Compiles a design for a sample's rows, or for generated ones, and fits its splits if they await rows.
    pub fn new(design: Design, sample: Option<Arc<Sample>>) -> Result<Scenario, Error> {
        let model = Model::unfitted(design, &input(sample.as_deref()))?;
        Scenario { sample, ..Scenario::generated(model) }.with_columns_checked()?.fitted()
    }

    pub fn read(draft: &Draft, sample: Option<Arc<Sample>>) -> Result<Scenario, Error> {
        Scenario::new(Design::read(draft)?, sample)
    }

    /// A design file on generated rows.
    pub fn from_toml(text: &str) -> Result<Scenario, Error> {
        Scenario::new(Design::from_toml(text)?, None).map_err(|error| design::locate(error, text))
    }

    /// A finished model on generated rows.
    pub fn generated(model: Model) -> Scenario {
        Scenario { model: Arc::new(model), sample: None, census: None, refuted: Vec::new(), source: Arc::default() }
    }

    /// Adds the census of the sample's file, which must have been taken under this design.
    pub fn with_census(mut self, census: Census) -> Scenario {
        let broken = self.key_fields().iter().filter(|field| census.audit.breaks(field));
        self.refuted = broken.cloned().collect();
        self.census = Some(Arc::new(census));
        self
    }

    /// The same rows under the design that these edits make.
    pub fn edited(&self, edits: &[Edit]) -> Result<Scenario, Error> {
        self.redesigned(Design::read(&self.model.design.draft.with(edits))?)
    }

    /// The same rows under another design.
    pub fn redesigned(&self, design: Design) -> Result<Scenario, Error> {
        self.under(Model::unfitted(design, &input(self.sample.as_deref()))?)?.fitted()
    }

    /// The same rows under another model. A sample is read again only if the key's fields differ.
    pub fn under(&self, model: Model) -> Result<Scenario, Error> {
        self.of_model(model).with_columns_checked()
    }

    fn of_model(&self, model: Model) -> Scenario {
        let mut next = Scenario { model: Arc::new(model), census: None, ..self.clone() };
        if !self.has_the_rows_of(&next) {
            next.source = Arc::default();
        }
        next
    }

    /// The second table at this place, on the same rows.
    pub fn index(&self, place: usize) -> Scenario {
        self.of_model(self.model.indexes[place].clone())
    }

    /// The same table without its second ones, and with only some of its queries. The others are left blank, so that
    /// each keeps its place.
    pub(crate) fn serving(&self, serves: &dyn Fn(usize) -> bool) -> Scenario {
        let mut model = self.model.without_indexes();
        let design = &mut model.design;
        for (index, query) in design.queries.iter_mut().enumerate().filter(|(index, _)| !serves(*index)) {
            query.condition.clear();
            design.draft.apply(&[Edit::set(&format!("queries.{index}.where"), "")]);
        }
        Scenario { census: self.census.clone(), ..self.of_model(model) }
    }

    /// The rows as they are written. They differ from those that are stored where a busy row is updated often.
    pub(crate) fn as_written(&self) -> Scenario {
        let declared = &self.model.design.fields;
        match &self.model.key {
            Some(key) if self.sample.is_none() && self.model.design.entity.is_some() && key.fields != *declared => {
                let key = Key { fields: declared.clone(), ..key.clone() };
                self.of_model(Model { key: Some(key), ..Model::clone(&self.model) })
            }
            Some(_) if self.sample.is_some() && self.model.design.updated_entity().is_some() => {
                let mut model = Model::clone(&self.model);
                // Then each of the sample's lines counts.
                model.design.entity.iter_mut().for_each(|entity| entity.further_writes = FurtherWrites::Cells);
                self.of_model(model)
            }
            _ => self.clone(),
        }
    }

    /// The same model on some of its sample's rows.
    pub(crate) fn on_sample(&self, sample: Sample) -> Scenario {
        Scenario { sample: Some(Arc::new(sample)), census: None, source: Arc::default(), ..self.clone() }
    }

    /// Whether the sample is one stretch of keys, which says nothing of the others.
    pub(crate) fn is_partial_scan(&self) -> bool {
        self.sample.as_ref().is_some_and(|sample| sample.coverage == Coverage::PartialScan)
    }

    pub fn census(&self) -> Option<&Census> {
        self.census.as_deref()
    }

    /// The census's count, unless the file's lines are updates: only among the kept ones can those be told from rows.
    pub fn tally_of_file(&self) -> Option<&Tally> {
        let has_updates = self.model.key.is_some() && self.model.design.updated_entity().is_some();
        self.census().filter(|_| !has_updates).map(|census| &census.tally)
    }

    /// The count of the whole file if there is one, or else of the default number of rows, on this thread.
    pub fn tally(&self) -> Tally {
        match self.tally_of_file() {
            Some(tally) => tally.clone(),
            None => Tally::of(self, 0..self.count()),
        }
    }

    /// What is wrong with the sample: with all of its file, once that has been counted.
    pub fn audit(&self) -> &Audit {
        match &self.census {
            Some(census) => &census.audit,
            None => self.source().audit(),
        }
    }

    /// Fails, with the first cause, when none of a sample's kept rows can be read.
    pub(crate) fn require_readable_rows(&self) -> Result<(), Error> {
        match self.source().audit().unreadable.first_error() {
            Some(error) if self.is_empty() => Err(error),
            _ => Ok(()),
        }
    }

    /// The key to prove things from: a field whose declaration the sample breaks has only its type left.
    pub(crate) fn trusted_key(&self) -> Option<Key> {
        let mut key = self.model.key.clone()?;
        for field in &mut key.fields {
            if self.audit().breaks(field) || self.refuted.contains(field) {
                field.kind = field.undeclared();
            }
        }
        Some(key)
    }

    pub(super) fn source(&self) -> &Source {
        self.source.get_or_init(|| Source::new(&self.model, self.sample.as_deref()))
    }

    fn key_fields(&self) -> &[Field] {
        self.model.key.as_ref().map_or(&[], |key| &key.fields)
    }

    fn has_the_rows_of(&self, other: &Scenario) -> bool {
        let same_fields = self.key_fields() == other.key_fields();
        let both_have_keys = self.model.key.is_some() == other.model.key.is_some();
        let same_generator = self.model.design.seed == other.model.design.seed && self.model.rows == other.model.rows;
        let same_updates = self.model.design.updated_entity() == other.model.design.updated_entity();
        same_fields && both_have_keys && if self.sample.is_some() { same_updates } else { same_generator }
    }

    /// Fails when the sample has no column for one of the key's fields.
    fn with_columns_checked(self) -> Result<Scenario, Error> {
        if let Some(sample) = &self.sample {
            sample.batch(self.key_fields(), &[]).map_err(|error| error.in_setting("key"))?;
            for (place, key) in self.model.indexes.iter().filter_map(|index| index.key.as_ref()).enumerate() {
                sample.batch(&key.fields, &[]).map_err(|error| error.in_setting(&format!("indexes.{place}.key")))?;
            }
        }
        Ok(self)
    }

    fn fitted(mut self) -> Result<Scenario, Error> {
        let splits = &self.model.design.splits;
        if splits.awaits_rows() {
            self.require_readable_rows()?;
            let regions = splits.regions.unwrap_or(self.model.sizing.regions_to_make());
            let fit = self.fit(regions).map_err(|error| error.in_setting("splits.method"))?;
            let model = Arc::make_mut(&mut self.model);
            model.regions = fit.regions.clone();
            model.fit = Some(fit);
        }
        for place in 0..self.model.indexes.len() {
            if self.model.indexes[place].design.splits.awaits_rows() {
                let fitted = self.index(place).fitted().map_err(|error| indexes::in_whole_design(error, place))?;
                Arc::make_mut(&mut self.model).indexes[place] = Arc::unwrap_or_clone(fitted.model);
            }
        }
        Ok(self)
    }
}

fn input(sample: Option<&Sample>) -> Input {
    sample.map_or(Input::Generated, Sample::input)
}
