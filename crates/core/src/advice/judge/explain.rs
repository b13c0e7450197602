//! Setbacks as sentences.

use super::{QueryChange, Setback};
use crate::analysis::reads::{Cost, Method};
use crate::base::finding::Severity;
use crate::base::words::{Message, judge as say};

impl Setback {
    pub fn sentence(&self) -> Message {
        match self {
            Setback::Finding { finding, was: None } => {
                say::new_finding(severity(finding.severity), finding.code.name(), finding.message.clone())
            }
            Setback::Finding { finding, was: Some(_) } => {
                say::graver_finding(finding.code.name(), severity(finding.severity), finding.message.clone())
            }
            Setback::Query(change) => change.sentence(),
            Setback::Ratio(change) => say::ratio(change.before, change.after),
            Setback::WriteShare(change) => say::write_share(change.before, change.after),
            Setback::ReadRate(change) => say::read_rate(change.before, change.after),
            Setback::KeyBytes(change) => say::key_bytes(change.before, change.after),
            Setback::BinaryKeys => say::binary_keys(),
        }
    }
}

impl QueryChange {
    pub fn sentence(&self) -> Message {
        say::query(&self.source, describe_cost(&self.before), describe_cost(&self.after))
    }
}

/// The method and the work of one run of a query, as a phrase.
pub(in crate::advice) fn describe_cost(cost: &Cost) -> Message {
    let rows = cost.rows_read.ceil();
    match cost.method {
        Method::None => say::no_read(),
        // Through a thin index, each row that is found takes another.
        Method::Get | Method::MultiGet => say::gets(cost.ranges.max(cost.seeks)),
        Method::Prefix | Method::Range | Method::MultiRange => say::ranges(cost.ranges, rows),
        Method::Fuzzy => say::fuzzy_scan(cost.ranges, cost.seeks, rows),
        Method::Regex => say::regex_scan(cost.ranges, rows),
        Method::Full => say::full_scan(rows),
    }
}

fn severity(severity: Severity) -> Message {
    match severity {
        Severity::Error => say::error(),
        Severity::Warning => say::warning(),
        Severity::Note => say::note(),
    }
}
