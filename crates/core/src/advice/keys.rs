//! What fixes and proposals both need to know of a key and its fields.

use crate::analysis::balance::field_frequencies;
use crate::base::words::{Message, fixes as say};
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::design::Design;
use crate::design::entity::Entity;
use crate::key::fields::Field;
use crate::key::rewrite::{Part, Parts, after_prefix};
use crate::key::shape::{Facts, retained_fields};
use crate::key::{Expr, Key};

/// The fields for which different values give these parts different bytes.
pub(super) fn kept_whole(key: &Key, parts: &[Expr]) -> Vec<usize> {
    let declared = Facts::all_declared(&key.fields);
    parts.iter().flat_map(|part| retained_fields(part, &declared)).collect()
}

/// The key without a leading salt and the delimiter after that. A hash stays if it is all that the key has of an id.
pub(super) fn without_salt(key: &Key) -> Key {
    let Some(start) = after_prefix(key) else { return key.clone() };
    let (first, rest) = (&key.parts[0], &key.parts[start..]);
    let is_scattering = first.is_hashed() || first.is_remainder();
    let is_salt = is_scattering && kept_whole(key, &key.parts[..1]).is_empty() || !first.is_repeatable();
    let comes_again = |field: &usize| rest.iter().any(|part| part.fields().contains(field));
    let is_spare = first.fields().iter().all(|field| comes_again(field) || key.fields[*field].moves_with_time());
    if !is_salt || !is_spare {
        return key.clone();
    }
    Parts::from(Parts::of(key).split_off(start)).compile(&key.fields).unwrap_or_else(|| key.clone())
}

/// For each field, the chance that two rows agree in it. `drawn` has a column for each.
pub(super) fn repeat_chances(scenario: &Scenario, fields: &[Field], drawn: &Drawn) -> Vec<f64> {
    if scenario.sample.is_none() {
        return fields.iter().map(|field| field.repeat_chance(scenario.model.rows)).collect();
    }
    let measured = |field: usize| {
        let pairs: usize = field_frequencies(&drawn.batch, &[field]).iter().map(|count| count * (count - 1)).sum();
        pairs as f64 / (drawn.batch.len * drawn.batch.len).max(1) as f64
    };
    (0..fields.len()).map(measured).collect()
}

/// How far chance leaves a place's share from even, as a part of that share, when a hash deals values to so many places.
pub(super) fn hash_scatter(repeat_chance: f64, places: usize) -> f64 {
    (repeat_chance * places as f64).sqrt()
}

/// What would help where the key's fields have too few values to spread.
pub(super) fn more_variety(design: &Design) -> Message {
    if design.entity.is_some() { say::relieve_the_rows() } else { say::add_a_field() }
}

/// The key with just what `one_row_per` names: each period in place of its time, no part that changes from one write
/// to the next, and at its end any member that it lacks.
pub(super) fn for_entity(key: &Key, entity: &Entity) -> Option<Key> {
    let written = |field: &Field| {
        let part = entity.member(field)?.part(field);
        Some(if part.ty().is_number() { part.big_endian(8) } else { part })
    };
    let is_fixed = |field: &usize| entity.fixes(&key.fields[*field], &key.fields);
    let (mut parts, mut held) = (Parts::default(), Vec::new());
    for part in key.parts.iter().filter(|part| part.is_repeatable()) {
        let fields = part.fields();
        if fields.iter().all(is_fixed) {
            parts.push(Part::of(key, part));
            held.extend(kept_whole(key, std::slice::from_ref(part)));
        } else if let [field] = fields[..]
            && !held.contains(&field)
            && !part.is_hashed()
        {
            parts.extend(written(&key.fields[field]));
            held.push(field);
        }
    }
    let missing = (0..key.fields.len()).filter(|field| !held.contains(field));
    parts.extend(missing.filter_map(|field| written(&key.fields[field])));
    parts.compile(&key.fields)
}
