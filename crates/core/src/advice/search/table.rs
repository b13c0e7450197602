//! A key on its splits, judged.

use serde::{Deserialize, Serialize};

use super::grade::{self, Evenness, Grades};
use super::problem::Problem;
use super::queries::Read;
use crate::advice::fixes;
use crate::advice::judge::{self, Judgement};
use crate::advice::splits::{ratio_on_other_values, steady_fit};
use crate::advice::work::Work;
use crate::analysis::report::Report;
use crate::analysis::writes::Writes;
use crate::base::draft::Edit;
use crate::base::error::Error;
use crate::base::finding::Finding;
use crate::base::words::advice as say;
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::design::splits::{self, Fit, Method};
use crate::key::Key;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Absent for a sample of whole keys.
    pub key: Option<String>,
    pub method: Method,
    /// What turns the user's design into this one.
    pub edits: Vec<Edit>,
    pub judgement: Judgement,
    /// The judgement's costs of the queries that have any weight.
    pub reads: Vec<Read>,
    /// The share of rows whose key differs from the one that they have now, if they have one.
    pub moved: Option<f64>,
    /// For newly fitted splits, the ratio to expect on rows that they have not seen.
    pub(super) expected_ratio: Option<f64>,
    /// Whether even one moment is hot, which is fewer than a finding takes.
    pub(super) has_hot_moment: bool,
    pub(super) grades: Grades,
}

impl Table {
    /// Judges the user's design with this key, or with none its whole keys, on splits by this method.
    /// `None` when they make no table. What it takes is added to `work` either way.
    pub(super) fn judge(problem: &Problem, key: Option<&str>, method: Method, work: &mut Work) -> Option<Table> {
        let mut edits = key.map_or_else(Vec::new, |key| problem.key_edits(key));
        edits.extend(splits::edits(method, problem.regions));
        let mut fit = None;
        if method == Method::Fitted {
            work.add(Work::of_fitting(problem.scenario, problem.regions));
            fit = Some(steady_fit(problem.scenario, &edits, problem.regions)?);
        }
        edits.extend(fit.as_ref().map(Fit::saved));
        let scenario = problem.scenario.edited(&edits).ok()?;
        work.add(Work::of_judging(&scenario, scenario.count()));
        let expected = fit.map(|fit| ratio_on_other_values(&scenario).unwrap_or(fit.expected_ratio));
        Table::new(problem, &scenario, &judge::report(&scenario), edits, expected).ok()
    }

    /// Fails when no row gives a key, or a query cannot be planned.
    pub(in crate::advice) fn new(
        problem: &Problem,
        scenario: &Scenario,
        report: &Report,
        edits: Vec<Edit>,
        expected_ratio: Option<f64>,
    ) -> Result<Table, Error> {
        let model = &scenario.model;
        let balance = report.balance.as_ref().ok_or_else(say::no_keys)?;
        let judgement = Judgement::of(scenario, report);
        let mut reads = Vec::new();
        for query in &problem.queries {
            let cost = judgement.queries[query.index].cost.ok_or_else(|| say::cannot_plan(&query.source))?;
            reads.push(Read::new(cost, model.rows));
        }

        let key = model.key.as_ref().and_then(|key| problem.compile(&key.source));
        let method = model.design.splits.method;
        let mut grades = key.as_ref().map_or_else(Grades::default, |key| Grades::hoped(problem, key, &reads));
        grades.balance = grades.balance.max(Evenness::of(balance, expected_ratio));
        if method == Method::Fitted {
            grades.balance = grades.balance.max(Evenness::AsSeen);
        }
        if let Some(writes) = &report.writes {
            grades.writes = grade::of_writes(writes, problem.servers().min(problem.regions));
        }
        let moved = match (problem.own_key(), &key) {
            (Some(own), Some(key)) => Some(moved_share(&problem.drawn, &own, key)),
            _ => None,
        };
        Ok(Table {
            key: model.key.as_ref().map(|key| key.source.clone()),
            method,
            edits,
            judgement,
            reads,
            moved,
            expected_ratio,
            has_hot_moment: report.writes.as_ref().is_some_and(has_hot_moment),
            grades,
        })
    }

    /// Errors and warnings, but for those on queries, which `reads` tell of.
    pub fn faults(&self) -> impl Iterator<Item = &Finding> {
        self.judgement.findings.iter().filter(|finding| is_fault_of_table(finding))
    }

    /// Gives its faults the fixes that `check` would. `scenario` must be its own. What it takes is added to `work`.
    pub(super) fn try_fixes(&mut self, scenario: &Scenario, work: &mut Work) {
        if self.faults().next().is_none() {
            return;
        }
        work.add(Work::of_judging(scenario, scenario.count()));
        let report = judge::report(scenario);
        let mut faults = report.findings.clone();
        faults.retain(is_fault_of_table);
        work.add(fixes::mend_each(scenario, &report, &mut faults));
        let own = self.judgement.findings.iter_mut().filter(|finding| is_fault_of_table(finding));
        for (own, mended) in own.zip(faults) {
            *own = mended;
        }
    }

    pub(super) fn ratio(&self) -> f64 {
        self.judgement.ratio.expect("a table has rows")
    }

    pub(in crate::advice) fn key_bytes(&self) -> f64 {
        self.judgement.key_bytes.expect("a table has rows")
    }
}

/// Queries and second tables are told of apart.
pub(super) fn is_fault_of_table(finding: &Finding) -> bool {
    finding.is_fault() && finding.query.is_none() && finding.index.is_none()
}

pub(super) fn has_hot_moment(writes: &Writes) -> bool {
    writes.is_hot() || writes.moments.iter().any(|moment| moment.hot)
}

/// The share of the drawn rows to which two keys give different bytes.
fn moved_share(drawn: &Drawn, before: &Key, after: &Key) -> f64 {
    let (before, after) = (drawn.keys_under(before), drawn.keys_under(after));
    let moved = before.iter().zip(after.iter()).filter(|(old, new)| old != new).count();
    moved as f64 / before.len().max(1) as f64
}
