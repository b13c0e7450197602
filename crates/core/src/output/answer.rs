//! All that is told of one query that is asked of a design.

use super::statements::scan::ScanCode;
use crate::analysis::reads::{self, Plan, Routing, ScenarioPlanner, Trial};
use crate::analysis::report::sample_findings;
use crate::base::error::Error;
use crate::base::finding::Finding;
use crate::data::scenario::Scenario;

pub struct Answer {
    /// The table that answers the query best, and its name.
    pub routing: Routing,
    pub table: String,
    pub plan: Plan,
    pub code: Option<ScanCode>,
    /// The scan on the sample's rows, if there is a sample.
    pub trial: Option<Trial>,
    pub sample_findings: Vec<Finding>,
}

/// Where the fault lies that keeps a query from being answered.
#[derive(Debug)]
pub enum Unanswered {
    Design(Error),
    Query(Error),
}

impl Answer {
    pub fn new(whole: &Scenario, query: &str) -> Result<Answer, Unanswered> {
        let (scenario, routing) = reads::table_for(whole, query);
        let planner = ScenarioPlanner::new(&scenario).map_err(Unanswered::Design)?;
        let plan = planner.plan(query).map_err(Unanswered::Query)?;
        let trial = scenario.sample.as_ref().map(|_| planner.trial(query)).transpose().map_err(Unanswered::Query)?;
        Ok(Answer {
            routing,
            table: scenario.model.design.table.name.clone(),
            code: ScanCode::of(&scenario, &plan),
            plan,
            trial,
            sample_findings: sample_findings(&scenario),
        })
    }
}
