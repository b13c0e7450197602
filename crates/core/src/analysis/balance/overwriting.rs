//! The finding on rows that share a key.

use super::collisions::{Loss, loss, loss_among};
use super::entities;
use super::evidence::Evidence;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::words::balance::sentences;
use crate::base::words::{Message, key_checks as say};
use crate::data::scenario::Scenario;
use crate::data::tally::Tally;
use crate::design::model::{Input, Model};
use crate::key::Key;
use crate::key::fields::{Field, FieldKind};

/// Shares of the rows lost, from which a collision is an error and a warning.
const ERROR_SHARE: f64 = 0.01;
const WARNING_SHARE: f64 = 0.0001;
/// A sample that should have so many repeated keys by the declarations, and has none, refutes them.
const TELLING_REPEATS: f64 = 5.0;

pub(super) fn finding(evidence: &Evidence) -> Option<Finding> {
    // With no key at all, the row errors say everything.
    evidence.drawn.built_keys().next()?;
    let loss = loss(evidence)?;
    let share = if loss.lost < 0.5 { 0.0 } else { loss.share() };
    if share < WARNING_SHARE
        && let Some(unseen) = unseen_by_sample(evidence)
    {
        return Some(told(evidence, Severity::Warning, unseen.basis, say::beyond_the_sample(counted(&unseen))));
    }
    // Keys that repeat in a sample may be updates, unless the design says what a row stands for.
    let is_surely_lost = loss.basis == Basis::Assumed || evidence.scenario.model.design.entity.is_some();
    let severity = match share {
        0.0 => return None,
        ERROR_SHARE.. if is_surely_lost => Severity::Error,
        WARNING_SHARE.. => Severity::Warning,
        _ => Severity::Note,
    };
    Some(told(evidence, severity, loss.basis, counted(&loss)))
}

fn counted(loss: &Loss) -> Message {
    if loss.basis == Basis::Measured {
        say::repeated_keys(loss.lost, loss.of, loss.share())
    } else {
        // It is printed to three digits, which must not round it past the rows that there are.
        let last_digit = 10_u64.pow(loss.of.max(100).ilog10() - 2);
        let most = loss.of - loss.of % last_digit;
        say::expected_collisions(loss.lost.round().min(most as f64), loss.of, loss.share())
    }
}

fn told(evidence: &Evidence, severity: Severity, basis: Basis, count: Message) -> Finding {
    let design = &evidence.scenario.model.design;
    let versions = design.table.families.iter().fold(u32::MAX, |fewest, family| fewest.min(family.versions));
    let outcome = if versions == 1 { say::older_is_lost() } else { say::older_becomes_version(versions) };
    let finding = Finding::new(Code::KeyCollisions, severity, basis, sentences(count, outcome));
    let may_be_meant = severity != Severity::Note && design.entity.is_none();
    let declaration = if may_be_meant { entities::declaration(evidence) } else { None };
    Finding { fixes: Vec::from_iter(declaration), ..finding }
}

/// The grave loss that the declarations give at full size, where the sample could not have shown it: it is a thin part
/// of its table, or it lacks a field that tells rows apart.
fn unseen_by_sample(evidence: &Evidence) -> Option<Loss> {
    let scenario = evidence.scenario;
    let (sample, model, own_key) = (scenario.sample.as_ref()?, &scenario.model, scenario.model.key.as_ref()?);
    let is_fed = |name: &str| own_key.fields.iter().any(|field| field.name == name);
    let lacks_a_member = model.design.entity.iter().flat_map(|entity| &entity.members).any(|one| !is_fed(&one.field));
    let is_a_part = model.sizing.declared && model.rows > sample.total;
    if !(lacks_a_member || is_a_part) || !scenario.audit().broken.is_empty() {
        return None;
    }
    let declared = Model::unfitted(model.design.clone(), &Input::Generated).ok()?;
    let key = declared.key.clone()?;
    if !key.used_fields().into_iter().all(|field| tells_its_values(&key.fields[field], &declared)) {
        return None;
    }
    let declared = Scenario::generated(declared);
    let loss = loss(&Evidence::new(&declared, &Tally::default())).filter(|loss| loss.share() >= ERROR_SHARE)?;
    let would_show =
        !lacks_a_member && loss_among(&declared.model, &as_sampled(key, evidence), scenario.len()) >= TELLING_REPEATS;
    (!would_show).then_some(loss)
}

/// The key with each time running through only the stretch that the sample covers.
fn as_sampled(mut key: Key, evidence: &Evidence) -> Key {
    let sampled = evidence.key.iter().flat_map(|own| &own.fields).zip(&evidence.drawn.batch.columns);
    for (seen, column) in sampled.filter(|(seen, _)| seen.span().is_some()) {
        let times = seen.readings(column);
        let stretch = times.iter().max().zip(times.iter().min()).map_or(1, |(last, first)| last.saturating_sub(*first));
        key.fields.iter_mut().filter(|field| field.name == seen.name).for_each(|field| field.set_span(stretch.max(1)));
    }
    key
}

/// Whether the design says how many values a field has, and does not leave that to a default.
fn tells_its_values(field: &Field, model: &Model) -> bool {
    match field.kind {
        FieldKind::Integer { min, max, .. } | FieldKind::Decimal { min, max, .. } => min.is_some() && max.is_some(),
        _ => field.span().is_none() || model.sizing.lifetime.is_some(),
    }
}
