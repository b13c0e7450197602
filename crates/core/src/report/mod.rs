//! Everything that is known of a design, with its findings worst first and a verdict.

mod verdict;

use serde::{Deserialize, Serialize};

pub use verdict::Verdict;

use crate::balance::{Balance, Tally};
use crate::finding::{Finding, Severity};
use crate::rows::Rows;
use crate::sizing::{self, Sizing};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub sizing: Sizing,
    /// Absent when there are no rows: no key, and no sample of keys.
    pub balance: Option<Balance>,
    pub findings: Vec<Finding>,
    pub verdict: Verdict,
}

impl Report {
    /// Size and stored balance only, which is quick enough to follow typing.
    pub fn of_balance(rows: &Rows, tally: &Tally) -> Report {
        let model = rows.model;
        let (balance, mut findings) =
            Balance::analyse(rows, tally).map_or((None, Vec::new()), |(balance, found)| (Some(balance), found));
        findings.extend(model.key.iter().flat_map(|key| key.warnings.clone()));
        findings.extend(sizing::findings(&model.design, &model.sizing, model.regions.count()));
        Report { sizing: model.sizing.clone(), balance, findings, verdict: Verdict::default() }.concluded(rows)
    }

    /// The whole report.
    pub fn new(rows: &Rows, tally: &Tally) -> Report {
        Report::of_balance(rows, tally)
    }

    /// The whole report at the default row count, counted on this thread.
    pub fn count(rows: &Rows) -> Report {
        Report::new(rows, &Tally::of(rows, 0..rows.count()))
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    /// Orders the findings, keeping their order within a severity, and draws the verdict.
    fn concluded(mut self, rows: &Rows) -> Report {
        let found = std::mem::take(&mut self.findings);
        for severity in [Severity::Error, Severity::Warning, Severity::Note] {
            self.findings.extend(found.iter().filter(|finding| finding.severity == severity).cloned());
        }
        self.verdict = Verdict::of(&self, rows);
        self
    }
}
