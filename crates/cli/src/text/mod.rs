//! Results as text for a terminal. Messages follow `--lang`, and headings are English.

mod advice;
mod balance;
mod future;
pub mod import;
mod layout;
pub mod query;

use rowkey_core::Lang;
use rowkey_core::advice::Migration;
use rowkey_core::analysis::report::{Aspect, Report};
use rowkey_core::base::bytes;
use rowkey_core::base::finding::{Finding, Fix, Severity};
use rowkey_core::base::words::number;
use rowkey_core::design::model::{Model, TakenApart};
use rowkey_core::design::sizing::{Sizing, Step};
use rowkey_core::output::migration::File;

pub use self::advice::advice;
use self::layout::{section, table};
use crate::output::printable;

pub fn sizing(sizing: &Sizing, lang: Lang) -> String {
    let step = |step: &Step| vec![step.label.text(lang), step.working.text(lang)];
    let mut rows: Vec<Vec<String>> = sizing.steps.iter().map(step).collect();
    rows.push(vec!["Regions".to_owned(), number::count(sizing.regions)]);
    table(&rows)
}

pub fn findings(findings: &[Finding], lang: Lang) -> String {
    let finding = |finding: &Finding| {
        let severity = if finding.allowed.is_some() { "allowed" } else { finding.severity.name() };
        let reason = finding.allowed.iter().map(|reason| format!("  reason: {reason}\n"));
        let fixes: String = reason.chain(finding.fixes.iter().map(|each| fix(each, lang))).collect();
        printable(&format!("{severity}[{}]: {}\n{fixes}", finding.code.name(), finding.message.text(lang)))
    };
    findings.iter().map(finding).collect()
}

fn fix(fix: &Fix, lang: Lang) -> String {
    let worsens: String = fix.worsens.iter().map(|worse| format!("    worsens: {}\n", worse.text(lang))).collect();
    format!("  fix: {}\n{worsens}", fix.label.text(lang))
}

fn verdicts(report: &Report, lang: Lang) -> String {
    if report.balance.is_none() {
        return String::new();
    }
    let row = |aspect: Aspect| {
        let verdict = report.verdicts.or_missing(aspect);
        let severity = Severity::name_of_verdict(verdict.severity);
        vec![aspect.label().text(lang), severity.to_owned(), verdict.message.text(lang)]
    };
    table(&Aspect::ALL.map(row))
}

pub fn report(model: &Model, report: &Report, lang: Lang) -> String {
    let mut text = report.verdict.message.text(lang) + "\n";
    text += &section("Verdicts", &verdicts(report, lang));
    text += &section("Findings", &findings(&report.findings, lang));
    if report.balance.is_none() {
        // The size is all that there is to say of a design without a key.
        text += &section("Size", &sizing(&report.sizing, lang));
    }
    text += &query::costs(model, report, lang);
    for part in report.workload(model) {
        let sentences: String = part.sentences.iter().map(|sentence| sentence.text(lang) + "\n").collect();
        text += &section(&part.title.text(lang), &(future::figures(part.figures, lang) + &printable(&sentences)));
    }
    text
}

/// The reference tables of each of the design's tables.
pub fn details(model: &Model, report: &Report, lang: Lang) -> String {
    let mut text = String::new();
    if let Some(balance) = &report.balance {
        text += &section("Size", &sizing(&report.sizing, lang));
        text += &section("Regions", &balance::regions(model, balance));
    }
    text += &future::sections(model, report, lang);
    for (index, own) in model.indexes.iter().zip(&report.indexes) {
        text += &section(&format!("Table {}", index.design.table.name), &verdicts(own, lang));
        text += &details(index, own, lang);
    }
    text
}

pub fn decoded(taken: &TakenApart) -> String {
    let fields: Vec<_> = taken.fields.iter().map(|(name, value)| vec![name.clone(), value.clone()]).collect();
    let parts: Vec<_> = taken.parts.iter().map(|(source, part)| vec![source.clone(), bytes::to_text(part)]).collect();
    printable(&format!("{}{}\nRegion {}\n", table(&fields), section("Parts", &table(&parts)), taken.region))
}

pub fn migration(migration: &Migration, files: &[File], lang: Lang) -> String {
    let mut text = future::figures(migration.figures(), lang);
    for (number, step) in (1..).zip(migration.steps()) {
        let sentences: String = step.text.iter().map(|sentence| sentence.text(lang) + "\n").collect();
        text += &section(&format!("{number}. {}", step.title.text(lang)), &printable(&sentences));
    }
    text.extend(files.iter().map(|file| format!("\n== {}\n{}", file.name, file.code)));
    text
}
