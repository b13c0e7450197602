//! All that the replay takes from the product.
//!
//! Its claims come as the JSON that users get. Besides those, the replay borrows only what is exact and tested
//! elsewhere: the readers of designs and queries, the bytes of a key, and the bounds and filter of a scan.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use rowkey_core::advice::{Problem, Search};
use rowkey_core::analysis::reads::{Planner, Query, Recipe};
use rowkey_core::analysis::report::Report;
use rowkey_core::base::bytes::Packed;
use rowkey_core::base::draft::{Edit, Setting};
use rowkey_core::data::scenario::Scenario;
use rowkey_core::key::fields::{Batch, Column, Field, Type, Value};
use rowkey_core::key::{Builder, Key};
use rowkey_core::output::answer::Answer;
use rowkey_core::output::json;
use rowkey_core::{Lang, advice};
use serde_json::Value as Json;

use crate::queries::{Measured, Runs};
use crate::rows::Row;
use crate::table::Table;

pub struct Design {
    pub text: String,
    pub key: Key,
    pub splits: Vec<Vec<u8>>,
    pub rows: u64,
    pub servers: Option<usize>,
    pub queries: Vec<String>,
    scenario: Scenario,
    report: OnceCell<Json>,
    table: OnceCell<Option<Table>>,
    efforts: RefCell<HashMap<String, Measured>>,
}

impl Design {
    pub fn read(text: &str) -> Result<Design, String> {
        let scenario = Scenario::from_toml(text).map_err(|error| format!("the design is refused: {error}\n{text}"))?;
        let model = &scenario.model;
        Ok(Design {
            text: text.to_owned(),
            key: model.key.clone().ok_or("the design has no key")?,
            splits: (1..model.regions.count()).map(|region| model.regions.start(region).to_vec()).collect(),
            rows: model.rows,
            servers: model.design.cluster.servers,
            queries: model.design.queries.iter().map(|query| query.condition.clone()).collect(),
            scenario,
            report: OnceCell::new(),
            table: OnceCell::new(),
            efforts: RefCell::default(),
        })
    }

    pub fn fields(&self) -> &[Field] {
        &self.key.fields
    }

    /// As they are written. Where rows are updated, the key has them as they are stored.
    pub fn declared_fields(&self) -> &[Field] {
        &self.scenario.model.design.fields
    }

    /// The replay's table, unless it is too large to build.
    pub fn table(&self) -> Option<&Table> {
        self.table.get_or_init(|| Table::build(self)).as_ref()
    }

    /// The rows that a query reads in the replay's table, and ten for each seek.
    pub fn effort(&self, query: &str) -> Measured {
        let replay = || Runs::new(self, self.table().unwrap(), query).mean(|work| work.rows_read + 10 * work.seeks);
        *self.efforts.borrow_mut().entry(query.to_owned()).or_insert_with(replay)
    }

    pub fn regions(&self) -> usize {
        self.splits.len() + 1
    }

    /// What `rowkey check --json` prints, less the fixes and the figures that no finding rests on.
    pub fn report(&self) -> &Json {
        self.report.get_or_init(|| self.json(&Report::of_findings(&self.scenario, &self.scenario.tally())))
    }

    /// The same with the fixes.
    pub fn report_with_fixes(&self) -> Json {
        let report = Report::of_findings(&self.scenario, &self.scenario.tally());
        self.json(&advice::with_fixes(&self.scenario, report))
    }

    fn json(&self, report: &Report) -> Json {
        json::report(&self.scenario.model, report, Lang::En)
    }

    /// What `rowkey scan --json` prints for each of the design's queries.
    pub fn plans(&self) -> Vec<Json> {
        let answer = |query: &String| Answer::new(&self.scenario, query).unwrap();
        self.queries.iter().map(|query| json::scan(&answer(query), None, Lang::En)).collect()
    }

    /// What `rowkey advise --json` prints, less the fixes of its tables' findings.
    pub fn advice(&self) -> Json {
        let (problem, mut search) = (Problem::of_main_table(&self.scenario).unwrap(), Search::default());
        while search.step(&problem) {}
        json::advice(&self.scenario.model.design.draft, &search.advice(&problem), Lang::En)
    }

    /// The design after a fix from a report's JSON.
    pub fn fixed(&self, fix: &Json) -> Result<Design, String> {
        let edit =
            |edit: &Json| Edit { path: edit["setting"].as_str().unwrap().to_owned(), value: setting(&edit["value"]) };
        let edits: Vec<Edit> = fix["edits"].as_array().unwrap().iter().map(edit).collect();
        Design::read(&self.scenario.model.design.draft.with(&edits).to_toml())
    }

    pub fn keys(&self, rows: &[Row]) -> Packed {
        let column = |(index, field): (usize, &Field)| {
            let values = rows.iter().map(|row| &row.values[index]);
            match field.ty() {
                Type::Text => Column::Text(values.map(Value::joined).collect()),
                _ => Column::Numbers(values.map(number).collect()),
            }
        };
        let batch = Batch { len: rows.len(), columns: self.fields().iter().enumerate().map(column).collect() };
        let numbers: Vec<u64> = rows.iter().map(|row| row.number).collect();
        let mut keys = Packed::default();
        assert_eq!(Builder::new(&self.key).build(&batch, &numbers, &mut keys), [], "rows have no key");
        keys
    }

    pub fn query(&self, source: &str) -> Query {
        Query::parse(source, self.fields()).unwrap()
    }

    /// What the exported code computes a query's scan from, whatever values its `?`s are given.
    pub fn recipe(&self, query: &Query) -> Recipe {
        Planner::new(&self.key, self.rows, self.regions()).recipe(query)
    }
}

pub fn number(value: &Value) -> i64 {
    match value {
        Value::Number(number) => *number,
        other => panic!("{other:?} is no number"),
    }
}

fn setting(value: &Json) -> Option<Setting> {
    Some(match value {
        Json::Null => return None,
        Json::Bool(flag) => Setting::Bool(*flag),
        Json::Number(number) => number.as_i64().map_or(Setting::Float(number.as_f64()?), Setting::Integer),
        Json::String(text) => Setting::Text(text.clone()),
        Json::Array(items) => Setting::List(items.iter().filter_map(setting).collect()),
        Json::Object(entries) => {
            Setting::Table(entries.iter().map(|(name, value)| (name.clone(), setting(value).unwrap())).collect())
        }
    })
}
