//! Faults of the key itself, whatever the splits.

use super::Balance;
use super::evidence::Evidence;
use crate::base::draft::Edit;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::words::{self, key_checks as say};
use crate::key::fields::Type;
use crate::key::rewrite::{self, Delimiter, Part};
use crate::key::shape::{self, Facts};
use crate::key::{Expr, ExprKind, Key, Operator};

/// Keys of 10 to 100 bytes are usual.
const USUAL_LENGTH: f64 = 100.0;
const NOTABLE_LENGTH: f64 = 64.0;
/// A number with more values than this is an id, not a salt.
const MAX_SALTS: i64 = 65_536;

pub(super) fn findings(evidence: &Evidence, balance: &Balance) -> Vec<Finding> {
    let mut findings = vec![row_errors(evidence), long_keys(evidence, balance)];
    if let Some(key) = evidence.key {
        findings.extend([negative_salt(evidence, key), unpadded_salt(evidence, key), run_together(evidence, key)]);
        findings.push(skew_within_owner(evidence, key));
    }
    findings.into_iter().flatten().collect()
}

fn row_errors(evidence: &Evidence) -> Option<Finding> {
    let tally = evidence.tally;
    let (row, cause) = tally.failure.clone()?;
    // A streamed file numbers its rows by their lines, and kept rows by their place among those kept.
    let line = evidence
        .scenario
        .sample
        .as_ref()
        .map(|sample| if evidence.scenario.tally_of_file().is_some() { row } else { sample.lines[row as usize] });
    let cause = line.map_or(cause.clone(), |line| words::error::on_line(line, cause));
    let message = say::row_errors(tally.failed, tally.failed + tally.counted(), cause);
    let drawn = &evidence.drawn;
    let failing = drawn.keys.iter().position(<[u8]>::is_empty).zip(evidence.key);
    let span = failing.and_then(|(at, key)| key.build(&drawn.batch.row(at), drawn.numbers[at]).err()?.span);
    Some(Finding { span, ..Finding::new(Code::RowErrors, Severity::Error, Basis::Measured, message) })
}

fn long_keys(evidence: &Evidence, balance: &Balance) -> Option<Finding> {
    let length = balance.key_length.mean;
    let severity = [(USUAL_LENGTH, Severity::Warning), (NOTABLE_LENGTH, Severity::Note)]
        .into_iter()
        .find(|(most, _)| length > *most)?
        .1;
    let model = &evidence.scenario.model;
    let finding = Finding::new(
        Code::LongKey,
        severity,
        Basis::Measured,
        say::long_key(length, length * model.rows as f64, model.rows),
    );
    let Some(key) = evidence.key else { return Some(finding) };
    let row = evidence.drawn.batch.row(0);
    let width = |part: &&Expr| part.eval(&row, 0).map_or(0, |value| value.joined().len());
    // The leading part is left alone, since the splits depend on it.
    let longest = key
        .parts
        .iter()
        .skip(1)
        .filter(|part| !part.fields().is_empty())
        .max_by_key(width)
        .filter(|part| width(part) > 32);
    let Some(part) = longest else { return Some(finding) };
    let digest = Part::of(key, part).digest();
    Some(
        finding
            .at(part.span)
            .fix(say::use_instead(digest.source()), vec![Edit::set("key", rewrite::replace(key, part, &digest))]),
    )
}

/// Under owners that are all alike, a `skew` makes no value heavy, which may not be what was meant.
fn skew_within_owner(evidence: &Evidence, key: &Key) -> Option<Finding> {
    if evidence.scenario.sample.is_some() {
        return None;
    }
    let mut skewed = key.used_fields().into_iter().map(|field| &key.fields[field]).filter(|field| field.skew() > 0.0);
    skewed.find_map(|field| {
        let owner = field.owner.as_ref().filter(|owner| owner.odds().is_none_or(|odds| !odds.is_skewed()))?;
        let message = say::skew_within_owner(&field.name, &owner.name, field.top_share());
        Some(Finding::new(Code::SkewWithinOwner, Severity::Note, Basis::Assumed, message))
    })
}

/// Java's `%` keeps the sign of its left side.
fn negative_salt(evidence: &Evidence, key: &Key) -> Option<Finding> {
    let is_negative = |expr: &Expr| Facts::usual(expr, &evidence.expected).range().is_some_and(|(min, _)| min < 0);
    let (salt, hash, buckets) = key.parts.iter().find_map(|part| bare_remainder(part, &is_negative))?;
    let (min, max) = Facts::usual(salt, &evidence.expected).range()?;
    let mended = Part::of(key, hash).floor_mod(&Part::of(key, buckets));
    let edits = vec![Edit::set("key", rewrite::replace(key, salt, &mended))];
    let message = say::negative_salt(evidence.source(salt), min, max, max as f64 - min as f64 + 1.0);
    Some(
        Finding::new(Code::NegativeSalt, Severity::Error, Basis::Proved, message)
            .at(salt.span)
            .fix(say::use_instead(mended.source()), edits),
    )
}

/// A `%` whose negative results reach the key, with its two sides.
fn bare_remainder<'a>(expr: &'a Expr, is_negative: &dyn Fn(&Expr) -> bool) -> Option<(&'a Expr, &'a Expr, &'a Expr)> {
    match &expr.kind {
        _ if expr.ty.is_number() && !is_negative(expr) => None,
        ExprKind::Call(function, _) if !expr.ty.is_number() && function.describe().drops_sign() => None,
        ExprKind::Binary(Operator::Remainder, left, right) => Some((expr, left, right)),
        _ => expr.children().into_iter().find_map(|child| bare_remainder(child, is_negative)),
    }
}

fn unpadded_salt(evidence: &Evidence, key: &Key) -> Option<Finding> {
    let part = evidence.leading_part()?;
    let number = part.without_digits();
    let (min, max) = Facts::usual(number, &evidence.expected).range()?;
    let varies = Facts::usual(part, &evidence.expected).joined().width().is_none();
    if matches!(number.kind, ExprKind::Field(_)) || number.ty == Type::Time || min < 0 || max >= MAX_SALTS || !varies {
        return None;
    }
    let padded = Part::of(key, number).padded_up_to(max);
    let edits = vec![Edit::set("key", rewrite::replace(key, part, &padded))];
    let finding = Finding::new(
        Code::UnpaddedSalt,
        Severity::Warning,
        Basis::Proved,
        say::unpadded_salt(evidence.source(part), min, max),
    );
    Some(finding.at(part.span).fix(say::use_instead(padded.source()), edits))
}

/// Two parts of varying width with nothing to mark where the first ends: `1` + `23` is `12` + `3`.
fn run_together(evidence: &Evidence, key: &Key) -> Option<Finding> {
    let languages: Vec<_> = key.parts.iter().map(|part| Facts::usual(part, &evidence.expected).joined()).collect();
    let is_seen_to_vary = |part: &Expr| {
        let batch = &evidence.drawn.batch;
        let mut widths = (0..batch.len).filter_map(|row| Some(part.eval(&batch.row(row), 0).ok()?.joined().len()));
        evidence.scenario.sample.is_none() || widths.next().is_some_and(|first| widths.any(|width| width != first))
    };
    let varies = |index: usize| {
        languages[index].width().is_none()
            && is_seen_to_vary(&key.parts[index])
            && !key.parts[index].ends_itself()
            && !shape::retained_fields(&key.parts[index], &evidence.expected).is_empty()
    };
    let blurs = |index: usize| {
        let (this, next) = (&languages[index], &languages[index + 1]);
        let could_continue = |byte: u8| {
            (this.min_len()..this.max_len().unwrap_or(usize::MAX)).take(64).any(|at| this.bytes_at(at).contains(byte))
        };
        !this.is_prefix_free(1_000) && !next.is_constant() && next.bytes_at(0).iter().any(could_continue)
    };
    let first =
        (0..key.parts.len().saturating_sub(1)).find(|&index| varies(index) && varies(index + 1) && blurs(index))?;
    let (left, right) = (&key.parts[first], &key.parts[first + 1]);
    let message = say::run_together(evidence.source(left), evidence.source(right));
    let finding = Finding::new(Code::AmbiguousKey, Severity::Warning, Basis::Assumed, message).at(left.span);
    let delimiter = Delimiter::outside(languages[first].alphabet());
    let delimited = rewrite::insert_after(key, left, delimiter.part());
    Some(finding.fix(say::add_delimiter(delimiter.text()), vec![Edit::set("key", delimited)]))
}
