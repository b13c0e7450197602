//! Small changes to the user's own key.

use super::layout::{Layout, Spread};
use super::problem::Problem;
use super::queries::WeightedQuery;
use super::space::spreads;
use super::survey::Survey;
use super::table::Table;
use crate::advice::keys::{for_entity, kept_whole, without_salt};
use crate::base::finding::Code;
use crate::base::lists::distinct;
use crate::key::rewrite::transform::{self, Transform};
use crate::key::rewrite::{Parts, Style};
use crate::key::shape::Facts;
use crate::key::{ExprKind, Key};

/// How many queried fields are tried at the key's front.
const MAX_MOVED: usize = 6;

/// Edited keys in the user's own style, the smallest change first. `fixed_keys` are those that the fixes of
/// the user's design would try.
pub(super) fn keys(problem: &Problem, survey: &Survey, current: &Table, fixed_keys: &[String]) -> Vec<String> {
    let Some(own) = problem.own_key() else { return Vec::new() };
    let layout = Layout::new(problem, if current.judgement.binary { Style::Binary } else { Style::Text });
    let loses_rows = current.faults().any(|fault| fault.code == Code::KeyCollisions);
    let mended = match problem.model.design.own_entity() {
        _ if !loses_rows => None,
        Some(entity) => for_entity(&own, entity),
        None => with_identity(survey, &layout, &own),
    };
    let unique = mended.unwrap_or(own);
    let bare = without_salt(&unique);

    let mut bodies = vec![bare.clone()];
    let ranged = distinct(problem.queries.iter().flat_map(|query| query.ranged.iter().copied()));
    bodies.extend(ranged.into_iter().filter_map(|field| padded(problem, &bare, field)));
    let queried = distinct(problem.queries.iter().flat_map(WeightedQuery::fields));
    bodies.extend(queried.into_iter().take(MAX_MOVED).filter_map(|field| led_by(&layout, &bare, field)));

    let mut keys = vec![unique.source];
    keys.extend_from_slice(fixed_keys);
    for body in bodies {
        keys.push(body.source.clone());
        let order = body.used_fields();
        if order.is_empty() || body.parts[0].is_hashed() {
            continue;
        }
        let parts = Parts::of(&body);
        let prefixes = spreads(problem, survey, &order).into_iter().filter(|spread| *spread != Spread::Nothing);
        keys.extend(prefixes.map(|spread| layout.key(&spread, &parts)));
    }
    keys
}

/// The key, ended with each field that keeps rows apart and that it does not hold whole.
fn with_identity(survey: &Survey, layout: &Layout, key: &Key) -> Option<Key> {
    let kept = kept_whole(key, &key.parts);
    let missing: Vec<usize> = survey.identity.iter().copied().filter(|field| !kept.contains(field)).collect();
    let mut parts = Parts::of(key);
    if let ExprKind::Field(last) = key.parts.last()?.kind
        && !missing.is_empty()
    {
        parts.extend(layout.delimiter(last));
    }
    parts.append(&mut layout.body(&missing));
    parts.compile(&key.fields)
}

fn padded(problem: &Problem, key: &Key, field: usize) -> Option<Key> {
    let (_, max) = Facts::declared(&key.fields[field]).range()?;
    problem.compile(&transform::apply(key, field, Transform::Pad { width: max.to_string().len() })?)
}

/// The key with a field moved to its front, or put there if the key lacks it.
fn led_by(layout: &Layout, key: &Key, field: usize) -> Option<Key> {
    let mut rest = Parts::of(key);
    let is_the_field = |index: &usize| {
        key.parts[*index].fields() == [field] && kept_whole(key, &key.parts[*index..=*index]) == [field]
    };
    let is_delimiter = |index: usize| key.parts.get(index).is_some_and(|part| part.fields().is_empty());
    if let Some(index) = (0..key.parts.len()).find(is_the_field) {
        rest.remove(index);
        // Its delimiter goes with it: the one after it, or at the key's end the one before.
        if is_delimiter(index + 1) {
            rest.remove(index);
        } else if index == rest.len() && index > 0 && is_delimiter(index - 1) {
            rest.pop();
        }
    }
    let mut parts = Parts::from(vec![layout.written(field)]);
    if !rest.is_empty() {
        parts.extend(layout.delimiter(field));
    }
    parts.append(&mut rest);
    parts.compile(&key.fields)
}
