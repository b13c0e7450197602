//! What is wrong with a design's queries.

use super::plan::{ScenarioPlanner, about_rows};
use super::planner::Planner;
use super::recipe::Method;
use super::search::Search;
use crate::base::draft::Edit;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::words::{Arg, key_checks, remedy as say};
use crate::data::scenario::Scenario;
use crate::key::rewrite::{self, Part};
use crate::key::{Expr, ExprKind};

/// A query with less than this share of all the weight is rare enough to be allowed a slow plan.
const RARE_SHARE: f64 = 0.01;
/// But not if it runs once a minute or more.
const RARE_RATE: f64 = 1.0 / 60.0;

pub fn findings(scenario: &Scenario) -> Vec<Finding> {
    let queries = &scenario.model.design.queries;
    if queries.is_empty() {
        return Vec::new();
    }
    // Without a key there is nothing to plan by.
    let Ok(planned) = ScenarioPlanner::new(scenario) else { return Vec::new() };
    let planner = planned.planner(&planned.key);
    let total: f64 = queries.iter().map(|query| query.weight).sum();
    let mut findings = Vec::new();
    for (index, query) in queries.iter().enumerate().filter(|(_, query)| !query.is_blank()) {
        let is_rare = query.weight <= RARE_SHARE * total && query.rate.is_none_or(|rate| rate < RARE_RATE);
        let found = [planned.finding(&planner, &query.condition, is_rare), planned.text_order(&query.condition)];
        findings.extend(found.into_iter().flatten().map(|finding| Finding { query: Some(index), ..finding }));
    }
    findings
}

impl ScenarioPlanner<'_> {
    /// The query goes by the order of an address or a decimal that the key holds as text, where `9` follows `10`.
    fn text_order(&self, source: &str) -> Option<Finding> {
        let query = self.parse(source).ok()?;
        let ranged = query.conditions.iter().filter(|condition| condition.is_bounded() || condition.subnet.is_some());
        let mut fields = ranged.map(|condition| condition.field).chain(query.first.as_ref().map(|first| first.field));
        fields.find_map(|field| {
            let ordered = Part::in_order(&self.key.fields[field])?;
            let is_text = |part: &&Expr| matches!(part.kind, ExprKind::Field(_)) || part.as_decimal().is_some();
            let part = self.key.parts.iter().filter(is_text).find(|part| part.fields() == [field])?;
            let name = &self.key.fields[field].name;
            let message = if self.key.fields[field].is_address() {
                say::dotted_order(source, name)
            } else {
                say::decimal_order(source, name)
            };
            let edits = vec![Edit::set("key", rewrite::replace(&self.key, part, &ordered))];
            let finding = Finding::new(Code::TextOrder, Severity::Warning, Basis::Proved, message).at(part.span);
            Some(finding.fix(key_checks::use_instead(ordered.source()), edits))
        })
    }

    fn finding(&self, planner: &Planner, source: &str, is_rare: bool) -> Option<Finding> {
        let query = match self.parse(source) {
            Ok(query) => query,
            Err(error) => {
                let message = say::invalid(source, Arg::from(error.details().message.clone()));
                return Some(Finding::new(Code::QueryInvalid, Severity::Error, Basis::Proved, message));
            }
        };
        let search = Search::new(planner, &query);
        let routes = search.routes();
        let cost = search.cost(routes.best());
        let read = about_rows(cost.rows_read);
        let returned = about_rows(cost.rows_returned);
        let (code, basis, message) = match cost.method {
            Method::None => {
                (Code::QueryMatchesNothing, Basis::Proved, say::about(source, search.describe(routes.best(), &cost)))
            }
            _ if !cost.is_poor() => return None,
            Method::Regex | Method::Full => (
                Code::QueryFullScan,
                Basis::Assumed,
                say::full_scan(source, read, returned, search.why_not(Method::Prefix, &routes)),
            ),
            _ => (Code::QueryCostly, Basis::Assumed, say::costly(source, read, about_rows(cost.seeks), returned)),
        };
        Some(Finding::new(code, if is_rare { Severity::Note } else { Severity::Warning }, basis, message))
    }
}
