//! Which of a design's tables each query goes to.

use serde::{Deserialize, Serialize};

use super::condition::Query;
use super::estimate::Cost;
use super::plan::{ScenarioPlanner, about_rows};
use crate::base::words::{Message, tables as say};
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::design::{Design, Holds};
use crate::key::Key;

/// Where a query goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Routing {
    /// The place of its second table, unless it goes to the main one.
    pub index: Option<usize>,
    /// How many rows it then fetches from the main table, if the second holds only keys.
    pub gets: f64,
}

impl Routing {
    /// Which table to scan and what to do next, unless it is the main one.
    pub fn sentence(self, design: &Design) -> Option<Message> {
        let index = &design.indexes[self.index?];
        Some(match index.holds {
            Holds::Key => say::asks_thin_index(&index.name, about_rows(self.gets)),
            Holds::Copy => say::asks_index(&index.name),
        })
    }
}

/// The gets that follow a scan of a thin index. A condition or an order that the index's key cannot tell is
/// taken from the row.
pub(crate) fn gets_after(cost: &Cost, query: &Query, index_key: &Key) -> f64 {
    let tested = query.conditions.iter().map(|condition| condition.field);
    let is_told = tested.chain(query.first.as_ref().map(|first| first.field)).all(|field| index_key.uses(field));
    if is_told { cost.rows_returned } else { cost.rows_read }
}

/// For each query, the table that answers it with the least work. The main table wins a tie.
pub fn routings(scenario: &Scenario) -> Vec<Routing> {
    let model = &scenario.model;
    let mut best = vec![Routing::default(); model.design.queries.len()];
    if model.indexes.is_empty() {
        return best;
    }
    let mut least_scores = vec![f64::INFINITY; best.len()];
    let places = (0..model.indexes.len()).map(Some);
    for place in [None].into_iter().chain(places) {
        let table = place.map_or_else(|| scenario.clone(), |place| scenario.index(place));
        let Ok(planned) = ScenarioPlanner::new(&table) else { continue };
        let planner = planned.planner(&planned.key);
        let is_thin = place.is_some_and(|place| model.design.indexes[place].holds == Holds::Key);
        for (at, typed) in model.design.queries.iter().enumerate() {
            let Ok(query) = planned.parse(&typed.condition) else { continue };
            let cost = planner.cost(&query);
            let gets = if is_thin { gets_after(&cost, &query, &planned.key) } else { 0.0 };
            let score = cost.with_gets(gets).score();
            if score < least_scores[at] {
                least_scores[at] = score;
                best[at] = Routing { index: place, gets };
            }
        }
    }
    best
}

/// Each table alone with the queries that go to it, the main one first.
pub fn tables(scenario: &Scenario, routings: &[Routing]) -> Vec<Scenario> {
    if scenario.model.indexes.is_empty() {
        return vec![scenario.clone()];
    }
    let mut tables = vec![scenario.serving(&|query| routings[query].index.is_none())];
    for place in 0..scenario.model.indexes.len() {
        tables.push(scenario.index(place).serving(&|query| routings[query].index == Some(place)));
    }
    tables
}

/// The same for code, which is written from the fields' declarations.
pub(crate) fn table_models(model: &Model) -> Vec<Model> {
    let scenario = Scenario::generated(model.clone());
    tables(&scenario, &routings(&scenario)).iter().map(|table| Model::clone(&table.model)).collect()
}

/// The table of a design that answers one query best, which need not be among the design's own.
pub(crate) fn table_for(scenario: &Scenario, source: &str) -> (Scenario, Routing) {
    let mut model = Model::clone(&scenario.model);
    model.design.queries = vec![crate::design::Query { condition: source.to_owned(), weight: 1.0, rate: None }];
    let routing = scenario.under(model).map_or(Routing::default(), |asked| routings(&asked)[0]);
    (routing.index.map_or_else(|| scenario.clone(), |place| scenario.index(place)), routing)
}
