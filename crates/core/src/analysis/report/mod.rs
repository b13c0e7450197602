//! Everything that is known of a design, with its findings worst first and its verdicts.

mod carried;
mod doubts;
mod headline;
mod sample_findings;
mod tables;
mod verdict;
mod waivers;
mod workload;

use serde::{Deserialize, Serialize};

pub use carried::{carried, for_readers, withholding};
pub use sample_findings::findings as sample_findings;
pub use tables::Totals;
pub(crate) use tables::named;
pub use verdict::{Aspect, Verdict, Verdicts};
pub use workload::Section;

use crate::analysis::balance::Balance;
use crate::analysis::growth::{self, DEFAULT_HORIZON, Growth};
use crate::analysis::periods::Periods;
use crate::analysis::read_load::ReadLoad;
use crate::analysis::reads::{self, Cost, Routing};
use crate::analysis::storage::{self, Storage};
use crate::analysis::wide_rows::{self, RowLayout};
use crate::analysis::working_set::WorkingSet;
use crate::analysis::write_load::WriteLoad;
use crate::analysis::writes::{self, Writes};
use crate::base::finding::{Finding, Severity};
use crate::data::scenario::Scenario;
use crate::data::tally::Tally;
use crate::design::sizing::{self, Sizing};
use crate::design::{splits, version};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub sizing: Sizing,
    /// Absent when there are no rows: no key, and no sample of keys.
    pub balance: Option<Balance>,
    /// Absent when the order of writes is unknown.
    pub writes: Option<Writes>,
    /// Only in the whole report.
    pub growth: Option<Growth>,
    pub storage: Option<Storage>,
    /// Absent without a rate or a daily figure.
    pub write_load: Option<WriteLoad>,
    /// Absent without queries. Unless they have rates, it is only in the whole report.
    pub read_load: Option<ReadLoad>,
    pub working_set: Option<WorkingSet>,
    /// Tall rows against wide ones, for a table with a row a period.
    pub layouts: Vec<RowLayout>,
    /// For a table a period.
    pub periods: Option<Periods>,
    /// The cost of each of the design's queries that can be planned, on the table that it goes to.
    pub queries: Vec<Option<Cost>>,
    /// One for each query, if the design has second tables.
    pub routings: Vec<Routing>,
    /// The report on each second table, with the queries that go to it.
    pub indexes: Vec<Report>,
    /// Those of the second tables too.
    pub findings: Vec<Finding>,
    /// Each is the worst of all the tables'.
    pub verdicts: Verdicts,
    /// The worst of the three.
    pub verdict: Verdict,
}

impl Report {
    /// Only what the chart of regions shows, with no findings or verdict: the answer to a keystroke.
    pub fn glance(scenario: &Scenario, tally: &Tally) -> Report {
        let mut report = Report::of(scenario, Balance::glance(scenario, tally), Vec::new());
        report.take_carried_counts(scenario);
        report
    }

    fn of(scenario: &Scenario, balance: Option<Balance>, findings: Vec<Finding>) -> Report {
        Report {
            sizing: scenario.model.sizing.clone(),
            balance,
            writes: None,
            growth: None,
            storage: None,
            write_load: None,
            read_load: None,
            working_set: None,
            layouts: Vec::new(),
            periods: None,
            queries: Vec::new(),
            routings: Vec::new(),
            indexes: Vec::new(),
            findings,
            verdicts: Verdicts::default(),
            verdict: Verdict::default(),
        }
    }

    /// Size and stored balance only, which is quick enough to follow typing.
    pub fn of_balance(scenario: &Scenario, tally: &Tally) -> Report {
        let model = &scenario.model;
        let (balance, mut findings) =
            Balance::analyse(scenario, tally).map_or((None, Vec::new()), |(balance, found)| (Some(balance), found));
        findings.extend(sample_findings(scenario));
        findings.extend(model.key.iter().flat_map(|key| key.warnings.clone()));
        findings.extend(sizing::findings(&model.design, &model.sizing, model.regions.count()));
        findings.extend(version::findings(&model.design));
        findings.extend(splits::slip(&model.design));
        Report::of(scenario, balance, findings).concluded(scenario)
    }

    /// Every finding and the final verdict, without the figures on growth and storage.
    pub fn of_findings(scenario: &Scenario, tally: &Tally) -> Report {
        tables::report(scenario, tally, Report::findings_of_table)
    }

    fn findings_of_table(scenario: &Scenario, tally: &Tally) -> Report {
        let model = &scenario.model;
        let mut report = Report::of_balance(scenario, tally);
        report.writes = Writes::new(scenario);
        let is_uneven = report.balance.as_ref().is_some_and(|balance| balance.skew.uneven);
        let of_storage = report.findings.iter().filter(|finding| is_uneven && Aspect::of(finding) == Aspect::Storage);
        let uneven = of_storage.map(|finding| finding.severity).min();
        // A hotspot comes first, because its fix mends the stored balance too.
        report.findings.splice(..0, report.writes.as_ref().and_then(|writes| writes.finding(scenario, uneven)));
        if let Some(key) = model.key.as_ref().filter(|_| !is_uneven) {
            report.findings.extend(writes::expiry(scenario).map(|expiry| expiry.finding(key)));
        }
        report.findings.extend(growth::findings(scenario, &tally.rows));
        report.findings.extend(storage::finding(scenario));
        report.findings.extend(reads::findings(scenario));
        report.queries = reads::costs(scenario);
        report.findings.extend(wide_rows::findings(model));
        if model.design.queries.iter().any(|query| query.rate.is_some()) {
            report.read_load = ReadLoad::new(scenario);
        }
        report.findings.extend(report.read_load.as_ref().and_then(ReadLoad::finding));
        report.working_set = WorkingSet::new(model);
        report.findings.extend(report.working_set.as_ref().and_then(WorkingSet::finding));
        report.write_load = WriteLoad::new(model, report.writes.as_ref(), report.balance.as_ref());
        report.layouts =
            wide_rows::layouts(model, report.balance.as_ref().map_or(0.0, |balance| balance.key_length.mean));
        report.periods = Periods::new(model, &report.queries);
        report.concluded(scenario)
    }

    /// The whole report.
    pub fn new(scenario: &Scenario, tally: &Tally) -> Report {
        tables::report(scenario, tally, Report::whole_of_table)
    }

    fn whole_of_table(scenario: &Scenario, tally: &Tally) -> Report {
        let mut report = Report::findings_of_table(scenario, tally);
        report.growth = Some(Growth::new(scenario, &tally.rows, DEFAULT_HORIZON));
        report.storage = Storage::new(scenario);
        report.read_load = report.read_load.or_else(|| ReadLoad::new(scenario));
        report
    }

    /// The whole report at the default row count, counted on this thread.
    pub fn count(scenario: &Scenario) -> Report {
        Report::new(scenario, &scenario.tally())
    }

    /// Adds what was found outside the design, such as in a splits file.
    pub fn with_findings(mut self, mut findings: Vec<Finding>, scenario: &Scenario) -> Report {
        findings.append(&mut self.findings);
        Report { findings, ..self }.concluded(scenario)
    }

    /// Where a query goes.
    pub fn routing(&self, query: usize) -> Routing {
        self.routings.get(query).copied().unwrap_or_default()
    }

    pub fn has_errors(&self) -> bool {
        self.reaches(Severity::Error)
    }

    /// Whether a finding that the design does not accept is at least this grave.
    pub fn reaches(&self, severity: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity <= severity && finding.allowed.is_none())
    }

    /// Applies the waivers, orders the findings, keeping their order within a severity, and draws the verdicts.
    fn concluded(mut self, scenario: &Scenario) -> Report {
        self.take_carried_counts(scenario);
        self.take_carried_findings(scenario);
        waivers::apply(&scenario.model.design, &mut self.findings);
        self.findings.sort_by_key(|finding| (finding.allowed.is_some(), finding.severity));
        self.verdicts = Verdicts::of(&self, scenario);
        self.take_carried_verdicts(scenario);
        self.verdict = self.verdicts.headline();
        self
    }
}
