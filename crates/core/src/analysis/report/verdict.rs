//! The verdicts on storage, writes and reads. The worst of them heads a report.

use serde::{Deserialize, Serialize};

use super::Report;
use super::doubts::cannot_judge;
use crate::analysis::balance::EVEN_RATIO;
use crate::base::finding::{Code, Finding, Severity};
use crate::base::words::{Message, tables, verdict as say};
use crate::data::scenario::Scenario;

/// A ratio that may be further than this from the truth is given with its margin.
const SETTLED_MARGIN: f64 = 0.03;

/// What a verdict is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aspect {
    #[default]
    Storage,
    Writes,
    Reads,
}

impl Aspect {
    pub const ALL: [Aspect; 3] = [Aspect::Storage, Aspect::Writes, Aspect::Reads];

    /// The verdict that a finding counts against. Faults of the key and of the size count against storage.
    pub fn of(finding: &Finding) -> Aspect {
        if finding.query.is_some() || matches!(finding.code, Code::ReadHotspot | Code::WorkingSet) {
            Aspect::Reads
        } else if matches!(finding.code, Code::WriteHotspot | Code::HotRegion | Code::IdleServers | Code::HotRow) {
            Aspect::Writes
        } else {
            Aspect::Storage
        }
    }

    pub fn label(self) -> Message {
        match self {
            Aspect::Storage => say::storage(),
            Aspect::Writes => say::writes(),
            Aspect::Reads => say::reads(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// `None` is good. A note means that there is nothing to judge by.
    pub severity: Option<Severity>,
    pub message: Message,
}

impl Default for Verdict {
    fn default() -> Verdict {
        Verdict { severity: Some(Severity::Note), message: say::no_rows() }
    }
}

impl Verdict {
    /// Least is worst.
    fn rank(&self) -> (bool, Option<Severity>) {
        (self.severity.is_none(), self.severity)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdicts {
    /// Absent when there are no rows, and nothing is wrong with the size.
    pub storage: Option<Verdict>,
    /// Absent when the order of writes is unknown.
    pub writes: Option<Verdict>,
    /// Absent when the design names no query.
    pub reads: Option<Verdict>,
    pub worst: Aspect,
    /// Whether there are queries, and no key expression to plan them by.
    lacks_key: bool,
}

impl Verdicts {
    pub(super) fn of(report: &Report, scenario: &Scenario) -> Verdicts {
        let mut verdicts = Verdicts {
            storage: storage(report, scenario),
            writes: writes(report, scenario),
            reads: reads(report, scenario),
            worst: Aspect::Storage,
            lacks_key: scenario.model.key.is_none() && !scenario.model.design.queries.is_empty(),
        };
        for (own, index) in report.indexes.iter().zip(&scenario.model.design.indexes) {
            take_if_worse(&mut verdicts.storage, own.verdicts.storage.as_ref(), &index.name);
            take_if_worse(&mut verdicts.writes, own.verdicts.writes.as_ref(), &index.name);
        }
        // Of two that are as bad, a hot key leads, since mending it mends the stored balance too.
        let hotspot = report.writes.as_ref().and_then(|writes| writes.hotspot.as_ref());
        let order = if hotspot.is_some_and(|hotspot| !hotspot.splits_at_fault) {
            [Aspect::Writes, Aspect::Storage, Aspect::Reads]
        } else {
            Aspect::ALL
        };
        verdicts.choose_worst(order);
        verdicts
    }

    /// Of two that are as bad, the one that is earlier in `order`.
    pub(super) fn choose_worst(&mut self, order: [Aspect; 3]) {
        let given = order.into_iter().filter_map(|aspect| Some((aspect, self.get(aspect)?)));
        self.worst = given.min_by_key(|(_, verdict)| verdict.rank()).map_or(Aspect::Storage, |(worst, _)| worst);
    }

    pub fn get(&self, aspect: Aspect) -> Option<&Verdict> {
        match aspect {
            Aspect::Storage => self.storage.as_ref(),
            Aspect::Writes => self.writes.as_ref(),
            Aspect::Reads => self.reads.as_ref(),
        }
    }

    /// The verdict, or else a note of what is missing for one.
    pub fn or_missing(&self, aspect: Aspect) -> Verdict {
        let message = match aspect {
            Aspect::Storage => say::no_rows(),
            Aspect::Writes => say::no_order(),
            Aspect::Reads if self.lacks_key => say::no_plans(),
            Aspect::Reads => say::no_queries(),
        };
        self.get(aspect).cloned().unwrap_or(Verdict { severity: Some(Severity::Note), message })
    }

    pub fn headline(&self) -> Verdict {
        self.or_missing(self.worst)
    }
}

fn take_if_worse(verdict: &mut Option<Verdict>, other: Option<&Verdict>, table: &str) {
    if let Some(other) = other.filter(|other| verdict.as_ref().is_none_or(|own| other.rank() < own.rank())) {
        *verdict = Some(Verdict { severity: other.severity, message: tables::in_table(table, other.message.clone()) });
    }
}

/// The errors and warnings that count against one verdict, worst first. A second table's storage and writes count
/// through its own verdicts.
fn faults(report: &Report, aspect: Aspect) -> Vec<&Finding> {
    let is_own = |finding: &Finding| aspect == Aspect::Reads || report.indexes.is_empty() || finding.index.is_none();
    let counts = |finding: &&Finding| finding.is_fault() && Aspect::of(finding) == aspect && is_own(finding);
    report.findings.iter().filter(counts).collect()
}

fn has_waived(report: &Report, aspect: Aspect) -> bool {
    report.findings.iter().any(|finding| finding.allowed.is_some() && Aspect::of(finding) == aspect)
}

/// A table that is uneven or hot does not turn green for being accepted.
fn waived(message: Message) -> Verdict {
    Verdict { severity: Some(Severity::Note), message: say::accepted(message) }
}

fn storage(report: &Report, scenario: &Scenario) -> Option<Verdict> {
    let faults = faults(report, Aspect::Storage);
    let worst = faults.first().map(|finding| finding.severity);
    let Some(balance) = &report.balance else {
        if scenario.sample.is_some() && scenario.model.key.is_some() {
            return Some(Verdict { severity: worst.or(Some(Severity::Note)), message: say::no_readable_rows() });
        }
        return worst.map(|_| Verdict { severity: worst, message: say::no_rows() });
    };
    if let Some(message) = cannot_judge(balance, scenario) {
        let loses_rows = faults.first().is_some_and(|worst| worst.code == Code::KeyCollisions);
        let message = if loses_rows { say::rows_collide() } else { message };
        return Some(Verdict { severity: worst.or(Some(Severity::Note)), message });
    }
    let ratio = balance.skew.ratio;
    let message = match (balance.skew.uneven, balance.empty_regions) {
        (true, 0) => say::uneven(ratio),
        (true, empty) => say::uneven_with_empty(ratio, empty, balance.rows.len()),
        _ if matches!(faults[..], [fault] if fault.code == Code::SplitsExpire) => say::even_until_expiry(),
        _ if worst.is_some() => say::even_but(faults.len()),
        (false, 1) if ratio >= 1.1 => say::even_but_one_empty(ratio),
        _ if ratio >= EVEN_RATIO => say::even_within_noise(ratio),
        _ => say::even(ratio),
    };
    if balance.skew.uneven && worst.is_none() && has_waived(report, Aspect::Storage) {
        return Some(waived(message));
    }
    if worst.is_none() && balance.empty_regions == 1 && ratio >= EVEN_RATIO {
        return Some(Verdict { severity: Some(Severity::Note), message });
    }
    let shows_ratio = balance.skew.uneven || worst.is_none();
    if shows_ratio && scenario.sample.is_none() && balance.ratio_margin > SETTLED_MARGIN {
        return Some(Verdict { severity: worst, message: say::with_margin(message, balance.ratio_margin) });
    }
    Some(Verdict { severity: worst, message })
}

fn writes(report: &Report, scenario: &Scenario) -> Option<Verdict> {
    let (writes, balance) = (report.writes.as_ref()?, report.balance.as_ref()?);
    if let Some(hotspot) = &writes.hotspot {
        let mut message = match &writes.hot_from {
            Some(when) => say::hot_later(when.onwards(), hotspot.share),
            None if balance.rows.len() == 1 => say::hot_unsplit(hotspot.share),
            None if balance.skew.uneven => say::hot(hotspot.share),
            None => say::hot_but_even(hotspot.share),
        };
        if let Some(heavy) = &writes.heavy_value {
            message = say::with_value(message, &heavy.field, &heavy.value);
        }
        if let Some(column) = &writes.ordered_by {
            message = say::in_order_of(message, column);
        }
        // A hotspot that the splits cause is told of by the finding on the stored table.
        let is_told = |aspect| has_waived(report, aspect) && faults(report, aspect).is_empty();
        if is_told(Aspect::Writes) || (hotspot.splits_at_fault && is_told(Aspect::Storage)) {
            return Some(waived(message));
        }
        return Some(Verdict { severity: Some(hotspot.severity), message });
    }
    if let Some(fault) = faults(report, Aspect::Writes).first() {
        let message = if fault.code == Code::HotRow { say::hot_row() } else { say::narrow(writes.busy_regions) };
        return Some(Verdict { severity: Some(fault.severity), message });
    }
    Some(match cannot_judge(balance, scenario) {
        Some(message) => Verdict { severity: Some(Severity::Note), message },
        None => Verdict { severity: None, message: say::spread(writes.hottest_write_share) },
    })
}

fn reads(report: &Report, scenario: &Scenario) -> Option<Verdict> {
    let planned = report.queries.iter().flatten().count();
    let faults = faults(report, Aspect::Reads);
    if let Some(hot) = faults.first().filter(|worst| worst.code == Code::ReadHotspot) {
        let table = hot.index.and_then(|place| report.indexes.get(place)).unwrap_or(report);
        let load = table.read_load.as_ref()?;
        let message = say::hot_reads(load.hotspot?.share);
        let named = load.heavy_value.as_ref().map(|heavy| say::with_value(message.clone(), &heavy.field, &heavy.value));
        return Some(Verdict { severity: Some(hot.severity), message: named.unwrap_or(message) });
    }
    if let Some(worst) = faults.first() {
        let asked = scenario.model.design.queries.iter().filter(|query| !query.is_blank()).count();
        let mut failed: Vec<usize> = faults.iter().filter_map(|fault| fault.query).collect();
        failed.sort_unstable();
        failed.dedup();
        let is_cost = |fault: &&Finding| matches!(fault.code, Code::QueryFullScan | Code::QueryCostly | Code::ManyGets);
        let message = if faults.iter().all(is_cost) {
            say::costly_queries(failed.len(), asked)
        } else {
            say::faulty_queries(failed.len(), asked)
        };
        return Some(Verdict { severity: Some(worst.severity), message });
    }
    if planned == 0 {
        return None;
    }
    let poor = report.queries.iter().flatten().filter(|cost| cost.is_poor()).count();
    let message = if has_waived(report, Aspect::Reads) {
        say::served_but_accepted()
    } else if let Some(periods) = &report.periods
        && let queries @ 1.. = periods.queries_asking_all()
    {
        say::served_by_all_tables(queries, periods.tables + 1)
    } else if poor == 0 {
        say::served(planned)
    } else {
        say::served_but_rare(poor)
    };
    Some(Verdict { severity: None, message })
}
