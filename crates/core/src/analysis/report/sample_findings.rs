//! What is wrong with the user's own rows and split keys, and how far they can be trusted.

use crate::analysis::writes::sorted_places;
use crate::base::bytes;
use crate::base::draft::Edit;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::time::{self, Zone};
use crate::base::words::{Arg, sample as say};
use crate::data::sample::{Problems, Sample};
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::design::splits::Method;
use crate::key::fields::{Column, Field, FieldKind, Type};

/// How many lines a finding names.
const LINES_NAMED: usize = 5;

pub fn findings(scenario: &Scenario) -> Vec<Finding> {
    let mut findings: Vec<Finding> = lower_case_escape(&scenario.model).into_iter().collect();
    findings.extend(scenario.model.fit.iter().flat_map(|fit| fit.findings.clone()));
    let Some(sample) = &scenario.sample else { return findings };
    let audit = scenario.audit();
    let audited = if scenario.census().is_some() { sample.total } else { sample.len() as u64 };
    findings.extend(sample.findings());
    findings.extend(audit.unreadable.finding(audited));
    findings.extend(audit.broken.iter().map(|(field, problems)| broken_declaration(&scenario.model, field, problems)));

    findings.extend(short_window(scenario, sample));
    let design = &scenario.model.design;
    if scenario.whole_keys().is_some() && design.key.is_some() {
        let mut message = say::key_not_applied();
        if !design.indexes.is_empty() {
            let names: Arg = design.indexes.iter().map(|index| &index.name).collect();
            message = crate::base::words::balance::sentences(message, say::indexes_unchecked(names));
        }
        findings.push(Finding::new(Code::KeyNotApplied, Severity::Note, Basis::Assumed, message));
    }
    findings
}

fn broken_declaration(model: &Model, field: &str, problems: &Problems) -> Finding {
    let examples: Arg =
        problems.first.iter().take(LINES_NAMED).map(|(line, cell)| say::on_line(cell.clone(), *line)).collect();
    let message = say::broken_declaration(problems.count, field, examples);
    let path = |setting: &str| format!("fields.{field}.{setting}");
    let limits = ["pattern", "min", "max", "values", "weights", "cidr"];
    let mut edits = limits.map(|setting| Edit::remove(&path(setting))).to_vec();
    match model.design.fields.iter().find(|declared| declared.name == field).map(Field::undeclared) {
        Some(FieldKind::Integer { .. }) => edits.push(Edit::set(&path("type"), "integer")),
        Some(FieldKind::Text { .. }) => edits.push(Edit::set(&path("type"), "text")),
        _ => {}
    }
    Finding::new(Code::BrokenDeclaration, Severity::Warning, Basis::Measured, message)
        .fix(say::drop_declaration(field), edits)
}

/// Under a key that leads with a time, a sample shows only where its own stretch of time went.
fn short_window(scenario: &Scenario, sample: &Sample) -> Option<Finding> {
    let (model, key) = (&scenario.model, scenario.model.key.as_ref()?);
    let part = model.leading_part()?;
    let field = part.fields().into_iter().find(|&field| key.fields[field].ty() == Type::Time)?;
    let drawn = scenario.spread(sample.len().min(8_192));
    let Column::Numbers(times) = drawn.batch.columns.get(field)? else { return None };
    let by_time = sorted_places(times);
    // A hash, a remainder or a reversal of the time does not move one way with it.
    let value = |&row: &usize| part.eval(&drawn.batch.row(row), row as u64).ok().map(|value| value.joined());
    let values: Vec<Vec<u8>> = by_time.iter().step_by(by_time.len().div_ceil(256).max(1)).filter_map(value).collect();
    if !values.is_sorted() && !values.iter().rev().is_sorted() {
        return None;
    }
    let (first, last) = (*times.iter().min()?, *times.iter().max()?);
    let severity = if model.design.splits.method == Method::Fitted { Severity::Warning } else { Severity::Note };
    let message =
        say::short_window(part.span.of(&key.source), last.saturating_sub(first), time::to_iso(first, &Zone::default()));
    Some(Finding::new(Code::BiasedSample, severity, Basis::Measured, message).at(part.span))
}

/// A design takes `\x0a` for a byte, but the statement that it was copied from did not.
fn lower_case_escape(model: &Model) -> Option<Finding> {
    let keys = (model.design.splits.method == Method::Manual).then(|| model.design.draft.text("splits.keys"))?;
    let is_misread = |key: &&str| {
        key.is_ascii() && bytes::parse(key) != bytes::parse_as_hbase(key) && bytes::parse(key).len() < key.len()
    };
    let typed = keys.lines().find(is_misread)?;
    let message = say::lower_case_escape(
        typed,
        bytes::to_text(&bytes::parse_as_hbase(typed)),
        bytes::to_text(&bytes::parse(typed)),
    );
    let finding = Finding::new(Code::MisreadSplits, Severity::Warning, Basis::Proved, message);
    Some(finding.fix(say::use_upper_case(), vec![model.regions.keys_edit()]))
}
