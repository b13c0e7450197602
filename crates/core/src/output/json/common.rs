//! Errors and findings.

use serde_json::{Value, json};

use crate::base::draft::{Edit, Setting};
use crate::base::error::{Error, Span};
use crate::base::finding::{Basis, Finding, Fix};
use crate::base::words::{Lang, Message};

pub fn error(error: &Error, lang: Lang) -> Value {
    let details = error.details();
    json!({
        "code": error.code(),
        "message": error.describe(lang),
        "setting": details.setting,
        "line": details.line,
        "span": details.span.map(span),
        "suggestions": details.suggestions,
    })
}

pub fn findings(findings: &[Finding], lang: Lang) -> Value {
    findings.iter().map(|each| finding(each, lang)).collect()
}

pub(super) fn finding(finding: &Finding, lang: Lang) -> Value {
    json!({
        "code": finding.code.name(),
        "severity": finding.severity.name(),
        "message": finding.message.text(lang),
        "basis": basis(finding.basis),
        "span": finding.span.map(span),
        "allowed": finding.allowed,
        "fixes": finding.fixes.iter().map(|each| fix(each, lang)).collect::<Value>(),
    })
}

fn fix(fix: &Fix, lang: Lang) -> Value {
    let edit = |edit: &Edit| json!({ "setting": edit.path, "value": edit.value.as_ref().map(setting) });
    json!({
        "label": fix.label.text(lang),
        "edits": fix.edits.iter().map(edit).collect::<Value>(),
        "worsens": fix.worsens.iter().map(|worse| worse.text(lang)).collect::<Value>(),
    })
}

/// An integer too large for a JavaScript number becomes text, which every setting also reads.
fn setting(value: &Setting) -> Value {
    match value {
        Setting::Integer(number) if number.unsigned_abs() < 1 << 53 => json!(number),
        Setting::Text(_) | Setting::Integer(_) => json!(value.text()),
        Setting::Float(number) => json!(number),
        Setting::Bool(value) => json!(value),
        Setting::List(items) => items.iter().map(setting).collect(),
        Setting::Table(entries) => entries.iter().map(|(name, value)| (name.clone(), setting(value))).collect(),
    }
}

pub(super) fn basis(basis: Basis) -> &'static str {
    match basis {
        Basis::Proved => "proved",
        Basis::Measured => "measured",
        Basis::Assumed => "assumed",
    }
}

fn span(span: Span) -> Value {
    json!({ "start": span.start, "end": span.end })
}

pub(super) fn sentences(messages: &[Message], lang: Lang) -> Value {
    messages.iter().map(|message| message.text(lang)).collect()
}

/// A count of bytes or events, which the models keep as a float.
pub(super) fn whole(number: f64) -> Value {
    if number < u64::MAX as f64 { json!(number.round() as u64) } else { json!(number) }
}
