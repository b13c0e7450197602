//! A design compiled: its key, its regions and its size. Every analysis starts from a [`Model`].

use serde::{Deserialize, Serialize};

use crate::base::draft::{Draft, Edit};
use crate::base::error::Error;
use crate::base::names::same_name;
use crate::base::regions::Regions;
use crate::base::words;
use crate::design::sizing::Sizing;
use crate::design::splits::{Fit, Method};
use crate::design::{Design, FurtherWrites, Holds, indexes};
use crate::key::decode::Decoder;
use crate::key::fields::{Field, Generator};
use crate::key::shape::{self, Shape};
use crate::key::{self, Expr, Key};

/// Where the rows come from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// The fields' declarations.
    #[default]
    Generated,
    /// A sample of whole keys, to which the key expression does not apply.
    Keys,
    /// A sample with these columns.
    Columns(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub design: Design,
    /// Absent when the design has no key, or the input is whole keys.
    pub key: Option<Key>,
    /// Present with the key.
    pub shape: Option<Shape>,
    pub regions: Regions,
    /// Present when the splits were fitted just now, and not saved in the design.
    pub fit: Option<Fit>,
    pub sizing: Sizing,
    /// The table's rows, given or assumed.
    pub rows: u64,
    pub row_size: u64,
    /// 1 when the design does not say.
    pub servers: usize,
    /// One for each of the design's second tables, unless the input is whole keys.
    pub indexes: Vec<Model>,
}

/// A key in the terms of its design.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TakenApart {
    /// The name and the value of each field that it gives back.
    pub fields: Vec<(String, String)>,
    /// The source and the bytes of each part.
    pub parts: Vec<(String, Vec<u8>)>,
    pub region: usize,
}

impl Model {
    pub fn take_apart(&self, bytes: &[u8]) -> Result<TakenApart, Error> {
        let key = self.key.as_ref().ok_or_else(|| Error::from(words::design::needed()).in_setting("key"))?;
        let decoder = Decoder::new(key);
        let decoded = decoder.decode(bytes)?;
        let parts = key.parts.iter().zip(&decoded.parts);
        Ok(TakenApart {
            fields: decoder.named(&decoded),
            parts: parts
                .map(|(part, place)| (part.span.of(&key.source).to_owned(), bytes[place.clone()].to_vec()))
                .collect(),
            region: self.regions.locate(bytes),
        })
    }

    /// Fails on splits that are still to be fitted: those need rows, and so a `Scenario`.
    pub fn new(design: Design, input: Input) -> Result<Model, Error> {
        let model = Model::unfitted(design, &input)?;
        if model.tables().any(|table| table.design.splits.awaits_rows()) {
            return Err(Error::from(words::fit::no_rows()).in_setting("splits.method"));
        }
        Ok(model)
    }

    /// Splits that are still to be fitted are left as one region.
    pub(crate) fn unfitted(design: Design, input: &Input) -> Result<Model, Error> {
        let key = design.key.as_deref().map(|source| compile(source, &design, input)).transpose();
        let key = key.map_err(|error| error.in_setting("key"))?.flatten();
        let needs_length = !design.table.columns.is_empty();
        let key_length = key.as_ref().filter(|_| needs_length).map_or(0, |key| mean_length(key, design.seed));
        let sizing = Sizing::new(&design, key_length);
        let regions = match design.splits.resolve(sizing.regions_to_make())? {
            Some(regions) => regions,
            None if design.splits.method == Method::Buckets => {
                let key = key.as_ref().ok_or_else(|| words::shape::no_salt().into());
                key.and_then(shape::bucket_regions).map_err(|error| error.in_setting("splits.method"))?
            }
            None => Regions::default(),
        };
        let mut model = Model {
            shape: key.as_ref().map(Shape::new),
            rows: sizing.rows,
            row_size: sizing.row_size,
            servers: design.cluster.servers.unwrap_or(1),
            design,
            key,
            regions,
            fit: None,
            sizing,
            indexes: Vec::new(),
        };
        for place in (0..model.design.indexes.len()).filter(|_| *input != Input::Keys) {
            let index = model.index(place, input).map_err(|error| indexes::in_whole_design(error, place))?;
            model.indexes.push(index);
        }
        Ok(model)
    }

    fn index(&self, place: usize, input: &Input) -> Result<Model, Error> {
        let own_key = compile(&self.design.indexes[place].key, &self.design, input);
        let own_key = own_key.map_err(|error| error.in_setting("key"))?;
        let length = |key: &Option<Key>| key.as_ref().map_or(0, |key| mean_length(key, self.design.seed));
        let (main_length, own_length) = (length(&self.key), length(&own_key));
        let mut index = Model::unfitted(indexes::design(self, place, main_length, own_length)?, input)?;
        // Its size is settled, but its rows are still the main table's entities, which its key must keep apart.
        index.design.entity = self.design.entity.clone();
        if self.design.indexes[place].holds == Holds::Copy {
            index.sizing.put_bytes = indexes::copy_size(self.sizing.put_bytes, main_length, own_length);
        } else if let Some(entity) = &mut index.design.entity {
            entity.further_writes = FurtherWrites::Updates;
        }
        if index.design.entity.is_some() {
            index.sizing.lifetime = self.sizing.lifetime;
            index.key = compile(&self.design.indexes[place].key, &index.design, input)?;
        }
        Ok(index)
    }

    /// The main table, and then the second ones.
    pub fn tables(&self) -> impl Iterator<Item = &Model> {
        std::iter::once(self).chain(&self.indexes)
    }

    /// The model of a design file whose splits need no fitting.
    pub fn from_toml(text: &str) -> Result<Model, Error> {
        Model::new(Design::from_toml(text)?, Input::Generated).map_err(|error| crate::design::locate(error, text))
    }

    /// The size and the splits of a draft whose key, fields or queries are broken, if those do not bear on them.
    pub fn without_key(draft: &Draft) -> Option<Model> {
        let design = Design::read(&draft.with(&["key", "fields", "queries", "indexes"].map(Edit::remove))).ok()?;
        // A measured ratio rests on the key, and the size of an endless table on a time field's span.
        let table = &design.table;
        let is_endless = (table.daily.is_some()
            || table.daily_rows.is_some()
            || design.writes.rate.is_some()
            || table.period.is_some())
            && table.families.iter().any(|family| family.retention.is_none());
        let stands_alone =
            table.columns.is_empty() && table.measured.is_none() && !is_endless && !design.splits.awaits_rows();
        stands_alone.then(|| Model::new(design, Input::Generated).ok())?
    }

    /// The first part of the key that is not the same in every row.
    pub(crate) fn leading_part(&self) -> Option<&Expr> {
        Some(&self.key.as_ref()?.parts[self.shape.as_ref()?.leading_part()?])
    }

    /// The server that a region is assumed to be on: neighbours go to different servers, as after `create`.
    pub fn server_of(&self, region: usize) -> usize {
        region % self.servers
    }
}

fn compile(source: &str, design: &Design, input: &Input) -> Result<Option<Key>, Error> {
    match input {
        Input::Generated => match &design.entity {
            Some(entity) => Key::compile(source, &entity.as_stored(&design.fields)).map(Some),
            None => Key::compile(source, &design.fields).map(Some),
        },
        Input::Keys => Ok(None),
        Input::Columns(columns) => Key::compile(source, &sample_fields(source, design, columns)).map(Some),
    }
}

/// The declared fields that the sample feeds or the key needs, then the other columns as text. Only
/// columns that the design mentions are read, unless a name matches none: then all are there to suggest.
fn sample_fields(source: &str, design: &Design, columns: &[String]) -> Vec<Field> {
    let used = key::field_names(source);
    let has_column = |name: &str| columns.iter().any(|column| same_name(column, name));
    let mut fields = design.fields.clone();
    fields.retain(|field| used.contains(&field.name) || has_column(&field.name));
    let misspelt = used.iter().any(|name| !has_column(name));
    let queried = |column: &&String| misspelt || design.queries.iter().any(|query| query.condition.contains(*column));
    for name in used.iter().filter(|name| has_column(name)).chain(columns.iter().filter(queried)) {
        if fields.iter().all(|field| field.name != *name) {
            fields.push(Field::text(name));
        }
    }
    fields
}

fn mean_length(key: &Key, seed: u64) -> u64 {
    const ROWS: u64 = 32;
    let generator = Generator::new(&key.fields, seed, ROWS);
    let length = |row| key.build(&generator.row(row), row).map_or(0, |key| key.len() as u64);
    ((0..ROWS).map(length).sum::<u64>() + ROWS / 2) / ROWS
}
