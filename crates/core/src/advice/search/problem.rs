//! What every candidate shares: the fields, the queries, the rows and the number of regions.

use super::queries::WeightedQuery;
use crate::advice::splits::SCREENED_ROWS;
use crate::analysis::reads;
use crate::analysis::writes::judged_servers;
use crate::base::draft::{Edit, Setting};
use crate::base::error::Error;
use crate::base::finding::Severity;
use crate::base::words::advice as say;
use crate::data::rows::Drawn;
use crate::data::sample::{self, Sample};
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::design::splits::Splits;
use crate::design::{self, Design, sizing};
use crate::key::fields::Field;
use crate::key::{self, Key};

/// For a design that gives neither splits nor a size.
const USUAL_REGIONS: usize = 16;
/// How many of a sample's columns are taken for fields, when there is no key to tell which matter.
const MAX_COLUMNS: usize = 32;

pub struct Problem<'a> {
    /// The user's design and rows.
    pub(super) scenario: &'a Scenario,
    pub(super) model: &'a Model,
    /// Enough of the sample to screen by, since every use of a sample reads all of it.
    pub(super) thin: Scenario,
    /// What a key may use, less any declarations that the sample breaks. Empty for a sample of whole keys.
    pub(super) fields: Vec<Field>,
    pub(super) queries: Vec<WeightedQuery>,
    /// How many regions a proposal should have.
    pub(super) regions: usize,
    /// Some rows, with a column for each of `fields`.
    pub(super) drawn: Drawn,
    /// How many values each field seems to have. Empty without a sample.
    pub(super) value_counts: Vec<f64>,
}

impl<'a> Problem<'a> {
    /// Fails when there is nothing to make a key of, or a query cannot be read.
    pub(in crate::advice) fn new(scenario: &'a Scenario) -> Result<Problem<'a>, Error> {
        let model = &*scenario.model;
        let sample = scenario.sample.as_deref();
        let mut problem = Problem {
            scenario,
            model,
            thin: match sample {
                Some(sample) => scenario.on_sample(sample.thinned(SCREENED_ROWS)),
                None => scenario.clone(),
            },
            fields: usable_fields(model, sample),
            queries: Vec::new(),
            regions: region_count(model),
            drawn: Drawn::default(),
            value_counts: Vec::new(),
        };
        if problem.has_whole_keys() {
            return Ok(problem);
        }
        if problem.fields.is_empty() {
            return Err(say::needs_fields().into());
        }
        problem.queries = WeightedQuery::all(&model.design, &problem.fields)?;
        problem.drawn = problem.draw()?;
        if sample.is_some() {
            if let Some(key) = problem.probe(scenario)?.trusted_key() {
                problem.fields = key.fields;
            }
            problem.value_counts = reads::value_counts(&problem.drawn.batch);
        }
        Ok(problem)
    }

    /// Leaves out the queries that go to a second table, which ask nothing of the main one's key.
    pub fn of_main_table(scenario: &'a Scenario) -> Result<Problem<'a>, Error> {
        let mut problem = Problem::new(scenario)?;
        let routings = reads::routings(scenario);
        problem.queries.retain(|query| routings[query.index].index.is_none());
        Ok(problem)
    }

    /// The rows that candidates are screened on, with all the fields.
    fn draw(&self) -> Result<Drawn, Error> {
        let probe = self.probe(&self.thin)?;
        probe.require_readable_rows()?;
        Ok(probe.spread(SCREENED_ROWS))
    }

    /// A scenario's rows under some key that has all the fields.
    fn probe(&self, scenario: &Scenario) -> Result<Scenario, Error> {
        self.unsplit(scenario, self.fields.first().map(|field| key::quote_name(&field.name)).as_deref())
    }

    /// The queries that have any weight, as they were typed.
    pub(in crate::advice) fn query_sources(&self) -> Vec<String> {
        self.queries.iter().map(|query| query.source.clone()).collect()
    }

    pub(super) fn has_whole_keys(&self) -> bool {
        self.scenario.whole_keys().is_some()
    }

    pub(super) fn servers(&self) -> usize {
        judged_servers(self.model)
    }

    /// The user's key, unless the sample is whole keys.
    pub(super) fn own_key(&self) -> Option<Key> {
        self.compile(&self.model.key.as_ref()?.source)
    }

    pub(in crate::advice) fn compile(&self, source: &str) -> Option<Key> {
        Key::compile(source, &self.fields).ok()
    }

    /// A scenario's rows in one region, under this key.
    pub(super) fn unsplit(&self, scenario: &Scenario, key: Option<&str>) -> Result<Scenario, Error> {
        let (key, fields) = (key.map(str::to_owned), self.fields.clone());
        scenario.redesigned(Design { key, fields, splits: Splits::default(), ..self.model.design.clone() })
    }

    /// The edits that set a key. They declare the sample's columns that it or a query uses, so that
    /// the design stands without the sample.
    pub(super) fn key_edits(&self, source: &str) -> Vec<Edit> {
        let used = key::field_names(source);
        let mut edits = vec![Edit::set("key", source)];
        for (index, field) in self.fields.iter().enumerate() {
            let needed = used.contains(&field.name) || self.queries.iter().any(|query| query.fields().contains(&index));
            if needed && self.model.design.fields.iter().all(|declared| declared.name != field.name) {
                edits.push(declare_text(&field.name));
            }
        }
        edits
    }
}

pub(in crate::advice) fn declare_text(name: &str) -> Edit {
    Edit::set(&format!("fields.{name}"), Setting::table(vec![("type", "text".into())]))
}

/// The user's count, unless it is one or the recommended count would end a warning.
fn region_count(model: &Model) -> usize {
    let warnings = |count: usize| {
        let findings = sizing::findings(&model.design, &model.sizing, count);
        findings.iter().filter(|finding| finding.severity != Severity::Note).count()
    };
    let recommended = if model.sizing.declared {
        model.sizing.regions_to_make().max(2)
    } else {
        USUAL_REGIONS.next_multiple_of(model.servers)
    };
    let own = model.regions.count();
    if own > 1 && warnings(own) <= warnings(recommended) { own } else { recommended }
}

fn usable_fields(model: &Model, sample: Option<&Sample>) -> Vec<Field> {
    match (&model.key, sample) {
        (Some(key), _) => key.fields.clone(),
        (None, None) => model.design.fields.clone(),
        (None, Some(sample)) => {
            let mut fields = model.design.fields.clone();
            fields.retain(|field| sample.columns().iter().any(|column| sample::same_name(&column.0, &field.name)));
            for (index, (heading, _)) in sample.columns().iter().enumerate() {
                let is_queried = model.design.queries.iter().any(|query| query.condition.contains(heading));
                let is_new = !fields.iter().any(|field| sample::same_name(heading, &field.name));
                let name = if design::is_field_name(heading) { heading.clone() } else { sample::identifier(heading) };
                if is_new && (is_queried || index < MAX_COLUMNS) && design::is_field_name(&name) {
                    fields.push(Field::text(&name));
                }
            }
            fields
        }
    }
}
