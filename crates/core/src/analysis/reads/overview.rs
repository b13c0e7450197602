//! All of a design's queries at a glance, and one of them in full.

use serde::{Deserialize, Serialize};

use super::estimate::Cost;
use super::plan::{Plan, ScenarioPlanner};
use super::routing::{Routing, routings};
use super::trial::Trial;
use crate::base::error::Error;
use crate::base::lists::distinct;
use crate::data::scenario::Scenario;
use crate::key::fields::{Field, Type};
use crate::key::{Key, quote_name};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// One for each query.
    pub costs: Vec<Result<WeighedCost, Error>>,
    pub plan: Option<Plan>,
    pub trial: Option<Trial>,
    /// The table that the plan is of.
    pub routing: Routing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeighedCost {
    pub cost: Cost,
    /// The query's share of all the work of reading, by weight.
    pub share: f64,
}

impl Overview {
    /// Plans the query with this index, and tries it if asked to. A query's error is among the costs.
    pub fn new(scenario: &Scenario, chosen: usize, with_trial: bool) -> Result<Overview, Error> {
        let (queries, routings) = (&scenario.model.design.queries, routings(scenario));
        let seconds: Vec<Scenario> = (0..scenario.model.indexes.len()).map(|place| scenario.index(place)).collect();
        let planners: Result<Vec<_>, Error> =
            [scenario].into_iter().chain(&seconds).map(ScenarioPlanner::new).collect();
        let planners = planners?;
        let of_keys: Vec<_> = planners.iter().map(|planned| planned.planner(&planned.key)).collect();
        let table_of = |query: usize| routings[query].index.map_or(0, |place| place + 1);
        let planner_of = |query: usize| &planners[table_of(query)];
        let mut overview = Overview { costs: Vec::new(), plan: None, trial: None, routing: Routing::default() };
        if let Some(query) = queries.get(chosen) {
            let planner = planner_of(chosen);
            overview.routing = routings[chosen];
            overview.plan = planner.plan(&query.condition).ok();
            if with_trial {
                overview.trial = planner.trial(&query.condition).ok();
            }
        }
        for (index, query) in queries.iter().enumerate() {
            let cost = match &overview.plan {
                Some(plan) if index == chosen => Ok(plan.cost),
                _ => planner_of(index).cost(&of_keys[table_of(index)], &query.condition),
            };
            let cost = cost.map(|cost| cost.with_gets(routings[index].gets));
            overview.costs.push(cost.map(|cost| WeighedCost { cost, share: cost.score() * query.weight }));
        }
        let all_work: f64 = overview.costs.iter().flatten().map(|weighed| weighed.share).sum();
        for weighed in overview.costs.iter_mut().flatten() {
            weighed.share /= all_work.max(f64::MIN_POSITIVE);
        }
        Ok(overview)
    }
}

/// Queries that people are likely to ask of a key: by each field, and by the first with the time.
pub fn starters(key: &Key) -> Vec<String> {
    starters_of(&key.fields, key.used_fields().into_iter().map(|field| &key.fields[field]).collect())
}

/// The same of some fields, before there is a key.
pub fn starters_of(all: &[Field], used: Vec<&Field>) -> Vec<String> {
    let is_time = |field: &Field| field.ty() == Type::Time;
    let condition = |field: &Field| {
        let name = quote_name(&field.name);
        if is_time(field) { format!("{name} between ? and ?") } else { format!("{name} = ?") }
    };
    let mut starters = Vec::new();
    if let Some(time) = used.iter().find(|field| is_time(field))
        && let Some(other) = used.iter().find(|field| !is_time(field))
    {
        starters.push(format!("{} and {}", condition(other), condition(time)));
        let is_only_time = all.iter().filter(|field| is_time(field)).count() == 1;
        let by = if is_only_time { String::new() } else { format!(" by {}", quote_name(&time.name)) };
        starters.push(format!("{} newest 10{by}", condition(other)));
    }
    starters.extend(used.into_iter().map(condition));
    distinct(starters)
}
