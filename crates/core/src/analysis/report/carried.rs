//! Carries what a sample showed to a reader who does not have it, and shows it to that reader.

use super::{Aspect, Report, Verdict};
use crate::analysis::balance::Balance;
use crate::base::draft::{Draft, Edit, Setting};
use crate::base::finding::{Basis, Finding, Severity};
use crate::base::words::{Message, carried as say};
use crate::data::sample::Values;
use crate::data::scenario::Scenario;
use crate::design::splits::Method;
use crate::design::{Choice, Sampled, fingerprint};

/// The design as a link or a file should hold it: with declarations that describe the sample, and with its verdicts
/// and counts. `report` must be the scenario's.
pub fn for_readers(scenario: &Scenario, report: &Report, values: Values) -> Draft {
    let (model, mut draft) = (&scenario.model, scenario.model.design.draft.clone());
    let Some(sample) = &scenario.sample else { return draft };
    if let Some(key) = &model.key {
        draft.apply(&sample.declarations(&draft, &key.fields, values));
    }
    if values == Values::Withheld {
        draft.apply(&withholding(&draft));
    }

    let Some(balance) = &report.balance else { return draft };
    let regions = balance.rows.iter().map(|&rows| Setting::from(rows as i64)).collect();
    let mut settings = vec![
        ("of", fingerprint(&draft).into()),
        ("rows", (sample.total as i64).into()),
        ("regions", Setting::List(regions)),
    ];
    let write_share =
        report.writes.as_ref().map(|writes| writes.hotspot.map_or(writes.hottest_write_share, |hot| hot.share));
    settings.extend(write_share.map(|share| ("write_share", ((share * 1e4).round() / 1e4).into())));
    for (aspect, name) in Aspect::ALL.into_iter().zip(["storage", "writes", "reads"]) {
        settings.extend(
            report.verdicts.get(aspect).map(|verdict| (name, Severity::name_of_verdict(verdict.severity).into())),
        );
    }
    let mut findings: Vec<(&str, Setting)> = Vec::new();
    for fault in report.findings.iter().filter(|finding| finding.is_fault() && rests_on_rows(finding)) {
        if findings.iter().all(|(code, _)| *code != fault.code.name()) {
            findings.push((fault.code.name(), fault.severity.name().into()));
        }
    }
    settings.extend((!findings.is_empty()).then(|| ("findings", Setting::table(findings))));
    draft.with(&[Edit::set("sampled", Setting::table(settings))])
}

/// The edits that take out the split keys which were cut from real rows. A table with no key keeps them, since its
/// reader would have nothing to make others from.
pub fn withholding(draft: &Draft) -> Vec<Edit> {
    let indexes = draft.items("indexes").into_iter();
    let tables = [String::new()].into_iter().chain(indexes.map(|path| path + "."));
    let has = |table: &str, setting: &str| draft.get(&format!("{table}{setting}")).is_some();
    // Fitted keys stay in a design when it goes over to a method that ignores them.
    let are_typed = |table: &str| ["", Method::Manual.name()].contains(&&*draft.text(&format!("{table}splits.method")));
    let cut_from_rows = tables.filter(|table| !are_typed(table) && has(table, "key") && has(table, "splits.keys"));
    cut_from_rows.map(|table| Edit::remove(&format!("{table}splits.keys"))).collect()
}

fn rests_on_rows(finding: &Finding) -> bool {
    Aspect::of(finding) != Aspect::Reads && finding.index.is_none()
}

/// What was carried, while the design is the one that was measured and the reader has no rows of their own.
pub fn carried(scenario: &Scenario) -> Option<&Sampled> {
    let sampled = scenario.model.design.sampled.as_ref().filter(|_| scenario.sample.is_none())?;
    (sampled.regions.iter().sum::<u64>() > 0).then_some(sampled)
}

impl Report {
    pub(super) fn take_carried_counts(&mut self, scenario: &Scenario) {
        if let Some(sampled) =
            carried(scenario).filter(|sampled| sampled.regions.len() == scenario.model.regions.count())
        {
            self.balance = Some(Balance::of_counts(&scenario.model, &sampled.regions, self.balance.as_ref()));
        }
    }

    /// Simulated rows explain a fault that the real ones had too, and have no say on any other.
    pub(super) fn take_carried_findings(&mut self, scenario: &Scenario) {
        let Some(sampled) = carried(scenario) else { return };
        let was_found = |finding: &Finding| sampled.findings.contains(&(finding.code, finding.severity));
        self.findings.retain(|finding| !finding.is_fault() || !rests_on_rows(finding) || was_found(finding));
        let is_simulated = |finding: &&mut Finding| finding.basis == Basis::Measured && was_found(finding);
        for finding in self.findings.iter_mut().filter(is_simulated) {
            if ![say::finding("").code(), say::also_simulated("").code()].contains(&finding.message.code()) {
                finding.message = say::also_simulated(finding.message.clone());
            }
        }
        for &(code, severity) in &sampled.findings {
            if self.findings.iter().all(|finding| (finding.code, finding.severity) != (code, severity)) {
                self.findings.push(Finding::new(code, severity, Basis::Measured, say::finding(code.name())));
            }
        }
    }

    pub(super) fn take_carried_verdicts(&mut self, scenario: &Scenario) {
        let Some(sampled) = carried(scenario) else { return };
        let skew = crate::analysis::balance::region_skew(&sampled.regions);
        let verdict = |severity: Option<Option<Severity>>, message: Message| {
            Some(Verdict { severity: severity?, message: say::measured_elsewhere(message, sampled.rows) })
        };
        let [storage, writes, reads] = sampled.verdicts;
        let spread = if skew.uneven { say::uneven(skew.ratio) } else { say::even(skew.ratio) };
        self.verdicts.storage = verdict(storage, spread);
        self.verdicts.writes = sampled.write_share.and_then(|share| verdict(writes, say::writes(share)));
        if self.verdicts.reads.as_ref().map(|own| own.severity) != reads {
            self.verdicts.reads = verdict(reads, if reads == Some(None) { say::served() } else { say::not_served() });
        }
        self.verdicts.choose_worst(Aspect::ALL);
    }
}
