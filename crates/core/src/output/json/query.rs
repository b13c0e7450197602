//! Plans of queries.

use serde_json::{Value, json};

use crate::analysis::reads::fuzzy::Rule;
use crate::analysis::reads::{Alternative, Cost, Regex, Remedy, Routing, Trial};
use crate::analysis::report::Report;
use crate::base::bytes::{self, KeyRange};
use crate::base::words::Lang;
use crate::design::model::Model;
use crate::import::Reading;
use crate::output::answer::Answer;

/// `reading` is how the sample was read, if the query was tried on one.
pub fn scan(answer: &Answer, reading: Option<&Reading>, lang: Lang) -> Value {
    let (plan, code) = (&answer.plan, answer.code.as_ref());
    let range =
        |range: &KeyRange| json!({ "start": bytes::to_text(&range.start), "stop": bytes::to_text(&range.stop) });
    let rule = |rule: &Rule| json!({ "key": bytes::to_text(&rule.key), "mask": bytes::to_text(&rule.mask) });
    let alternative = |other: &Alternative| json!({ "method": other.method.name(), "cost": other.cost.as_ref().map(cost), "reason": other.reason.text(lang) });
    let remedy = |remedy: &Remedy| {
        json!({
            "remedy": remedy.cure.name(),
            "cost": remedy.cost.as_ref().map(cost),
            "price": remedy.price.text(lang),
            "code": remedy.code,
        })
    };
    let trial = |(trial, reading): (&Trial, &Reading)| {
        json!({
            "rows_read": trial.rows_read,
            "seeks": trial.seeks,
            "wanted": trial.wanted,
            "missed": trial.missed,
            "extra": trial.extra,
            "sample": super::reading(reading, lang),
            "findings": super::findings(&answer.sample_findings, lang),
        })
    };
    json!({
        "method": plan.cost.method.name(),
        "example": plan.example,
        "exact": plan.residual.is_empty(),
        "filter_afterwards": plan.residual,
        "ranges": plan.scan.ranges.iter().map(range).collect::<Value>(),
        "fuzzy_rules": plan.scan.rules.iter().map(rule).collect::<Value>(),
        "regex": plan.scan.regex.as_ref().map(Regex::source),
        "reversed": plan.reading.is_some_and(|reading| reading.reversed),
        "limit": plan.limit,
        "cost": cost(&plan.cost),
        "notes": plan.notes.iter().map(|note| note.text(lang)).collect::<Value>(),
        "methods": plan.alternatives.iter().map(alternative).collect::<Value>(),
        "remedies": plan.remedies.iter().map(remedy).collect::<Value>(),
        "shell": code.map(|code| &code.shell),
        "java": code.map(|code| &code.java),
        "trial": answer.trial.as_ref().zip(reading).map(trial),
        "table": answer.table,
        "gets": rows(answer.routing.gets),
    })
}

/// The design's queries that are routed so. One that cannot be planned has a null method and cost.
pub(super) fn queries(model: &Model, report: &Report, is_listed: &dyn Fn(Routing) -> bool) -> Value {
    let entry = |(place, query): (usize, &crate::design::Query)| {
        let (planned, routing) = (report.queries[place], report.routing(place));
        json!({
            "where": query.condition,
            "weight": query.weight,
            "rate": query.rate,
            "table": model.design.table_name(routing.index),
            "gets": rows(routing.gets),
            "method": planned.map(|cost| cost.method.name()),
            "cost": planned.as_ref().map(cost),
        })
    };
    let queries = model.design.queries.iter().enumerate().take(report.queries.len());
    queries.filter(|(place, _)| is_listed(report.routing(*place))).map(entry).collect()
}

pub(super) fn cost(cost: &Cost) -> Value {
    json!({
        "ranges": cost.ranges as u64,
        "regions": cost.regions as u64,
        "seeks": cost.seeks as u64,
        "rows_read": rows(cost.rows_read),
        "rows_returned": rows(cost.rows_returned),
    })
}

/// A mean number of rows, to two places.
fn rows(rows: f64) -> f64 {
    (rows * 100.0).round() / 100.0
}
