//! Rows that get the same key, so that one overwrites another.
//!
//! Collisions are too rare to sample, so their expected number follows from the fields: the table's
//! rows fall into ticks of whatever moves with time, and within a tick into the values of the rest.

use super::entities::Trial;
use super::evidence::{DRAWN_ROWS, Evidence, fingerprint, frequencies};
use super::opened::opened;
use super::pace::WrongSpan;
use crate::analysis::groups::Groups;
use crate::base::finding::Basis;
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::data::tally::Tally;
use crate::design::MAX_ROWS;
use crate::design::entity::Entity;
use crate::design::model::Model;
use crate::key::fields::{Field, Generator, Value, independent};
use crate::key::rewrite::Parts;
use crate::key::shape::{self, Facts};
use crate::key::{Expr, ExprKind, Function, Key};

/// This many equal pairs among the drawn rows make a better estimate than the key's structure does.
const PAIRS_TO_TRUST: f64 = 50.0;
/// Two standard deviations of that count.
const NOISE_MARGIN: f64 = 1.3;
/// After this many writes for each entity, hardly one has had none.
const WRITES_FOR_ALL: f64 = 20.0;
/// Where most entities that could be have no row, one of these numbers of writes for each row fills this share of them.
const FEWER_WRITES: [f64; 4] = [1.0, 1.2, 1.5, 2.0];
const FILLED_SHARE: f64 = 0.93;
/// A counter is followed for this many rows to see it come round.
const CYCLE_ROWS: usize = 2_048;

/// How many rows are overwritten: of a sample's kept rows, or else of the table's.
pub(crate) fn lost_rows(scenario: &Scenario) -> Option<f64> {
    Some(loss(&Evidence::new(scenario, &Tally::default()))?.lost)
}

/// The rows lost, out of how many, and how that is known.
pub(super) struct Loss {
    pub lost: f64,
    pub of: u64,
    pub basis: Basis,
}

impl Loss {
    fn assumed(lost: f64, model: &Model) -> Loss {
        Loss { lost, of: model.rows, basis: Basis::Assumed }
    }

    fn measured(lost: usize, of: usize) -> Loss {
        Loss { lost: lost as f64, of: of.max(1) as u64, basis: Basis::Measured }
    }

    pub fn share(&self) -> f64 {
        self.lost / self.of as f64
    }
}

/// How fast rows come decides how many share a time. Where the span and the size disagree on that, the worse counts.
pub(super) fn loss(evidence: &Evidence) -> Option<Loss> {
    let as_stated = loss_in_span(evidence)?;
    let Some(wrong) = WrongSpan::of(evidence.scenario) else { return Some(as_stated) };
    let over_lifetime = loss_in_span(&Evidence::new(&wrong.corrected(), &Tally::default()))?;
    Some(if as_stated.lost > over_lifetime.lost { as_stated } else { over_lifetime })
}

fn loss_in_span(evidence: &Evidence) -> Option<Loss> {
    let model = &evidence.scenario.model;
    if let (Some(key), Some(entity)) = (evidence.key, &model.design.entity) {
        return Some(entities_lost(evidence, key, entity));
    }
    Some(match &evidence.scenario.sample {
        Some(_) => repeated_keys(evidence.scenario),
        None => Loss::assumed(expected_loss(evidence, evidence.key?), model),
    })
}

/// The entities that get another's key. Writes to one entity are meant to share theirs.
fn entities_lost(evidence: &Evidence, key: &Key, entity: &Entity) -> Loss {
    let (scenario, model) = (evidence.scenario, &evidence.scenario.model);
    if scenario.sample.is_some() {
        let drawn = scenario.spread(scenario.len() as usize);
        let (entities, lost) = Trial::new(key, entity, &drawn).count_shared_keys();
        return Loss::measured(lost, entities);
    }
    let kept = kept_fields(evidence, key);
    let keeps_all = entity.whole_fields(&key.fields).iter().all(|field| kept.contains(field));
    if keeps_all && Trial::new(key, entity, &evidence.drawn).tells_periods_apart() {
        return Loss::assumed(0.0, model);
    }
    // The key's different values are set against those of a key that is just the entity.
    let fields = entity.evened(&key.fields);
    let plain: Parts = fields.iter().filter_map(|field| Some(entity.member(field)?.part(field).text())).collect();
    let Some(just_entity) = plain.compile(&fields) else { return Loss::assumed(0.0, model) };
    let evened = Key { fields, ..key.clone() };
    let writes = writes_to_fill(model, &just_entity);
    let kept_share = different_keys(model, &evened, writes) / different_keys(model, &just_entity, writes);
    // A key that also splits its entities has keys to spare. The drawn rows show if many are shared all the same.
    let drawn = written(model, key, writes).spread(DRAWN_ROWS);
    let (entities, shared) = Trial::new(key, entity, &drawn).count_shared_keys();
    let lost_share = (1.0 - kept_share).max(shared as f64 / entities.max(1) as f64);
    let lost = (model.rows as f64 * lost_share).max(lost_to_other_fields(model, &evened, entity, plain));
    Loss::assumed(lost, model)
}

/// About how many random writes it takes to reach as many entities as the table has rows.
fn writes_to_fill(model: &Model, just_entity: &Key) -> u64 {
    let writes = |each: f64| ((model.rows as f64 * each) as u64).min(MAX_ROWS);
    let fills = |&writes: &u64| different_keys(model, just_entity, writes) >= FILLED_SHARE * model.rows as f64;
    FEWER_WRITES.into_iter().map(writes).find(fills).unwrap_or(writes(WRITES_FOR_ALL))
}

fn different_keys(model: &Model, key: &Key, writes: u64) -> f64 {
    writes as f64 - loss_among(model, key, writes)
}

/// Under a key with a field that the entity does not fix, as a second table's is, each entity has one value of that
/// field at a time. Those that collide are then the rows that the entity's own parts would have kept apart.
fn lost_to_other_fields(model: &Model, key: &Key, entity: &Entity, mut own_parts: Parts) -> f64 {
    let is_other = |field: &Field| entity.member(field).is_none() && !entity.fixes(field, &key.fields);
    if !key.used_fields().into_iter().any(|field| is_other(&key.fields[field])) {
        return 0.0;
    }
    let mut parts = Parts::of(key);
    parts.append(&mut own_parts);
    let Some(with_entity) = parts.compile(&key.fields) else { return 0.0 };
    loss_among(model, key, model.rows) - loss_among(model, &with_entity, model.rows)
}

/// The table as so many writes under a key.
fn written(model: &Model, key: &Key, writes: u64) -> Scenario {
    Scenario::generated(Model { key: Some(key.clone()), rows: writes, ..Model::clone(model) })
}

pub(super) fn loss_among(model: &Model, key: &Key, writes: u64) -> f64 {
    expected_loss(&Evidence::new(&written(model, key, writes), &Tally::default()), key)
}

/// Among a sample's kept rows, how many repeat an earlier key.
fn repeated_keys(scenario: &Scenario) -> Loss {
    let (repeats, rows) = repeats_among(scenario.in_batches(scenario.len()));
    Loss::measured(repeats, rows)
}

/// How many rows repeat an earlier key, and how many have a key.
fn repeats_among(batches: impl Iterator<Item = Drawn>) -> (usize, usize) {
    let mut fingerprints = Vec::new();
    for batch in batches {
        fingerprints.extend(batch.built_keys().map(|key| fingerprint(1, key)));
    }
    let frequencies = frequencies(fingerprints);
    let built: usize = frequencies.iter().sum();
    (built - frequencies.len(), built)
}

fn expected_loss(evidence: &Evidence, key: &Key) -> f64 {
    let opened = opened(key, &kept_fields(evidence, key));
    opened.iter().chain([key]).map(|key| loss_of_parts(evidence, key)).fold(0.0, f64::max)
}

/// It takes the parts to be independent, and a hash to have whole fields for its inputs.
fn loss_of_parts(evidence: &Evidence, key: &Key) -> f64 {
    let rows = evidence.scenario.model.rows;
    let kept = kept_fields(evidence, key);
    let moves = |field: &usize| key.fields[*field].moves_with_time();
    let loses_something =
        |part: &&Expr| !part.is_repeatable() || part.fields().iter().any(|field| !kept.contains(field));
    // A hash of a time scatters like any other, unless that time also stands in the key unhashed.
    let is_plain = |field: &usize| key.parts.iter().any(|part| !part.is_hashed() && part.fields().contains(field));
    let follows_time = |field: &usize| moves(field) && is_plain(field);
    let (timed, others): (Vec<&Expr>, Vec<&Expr>) = key
        .parts
        .iter()
        .filter(|part| turns(part).is_none() && cycle(evidence, key, part, &kept).is_none())
        .filter(loses_something)
        .partition(|part| !part.fields().is_empty() && part.fields().iter().all(follows_time));

    let ticks_of = |field: &usize| match key.fields[*field].span() {
        Some(span) if !key.fields[*field].is_unique() => span as f64,
        Some(_) | None => rows as f64,
    };
    let ticks = kept.iter().filter(|field| moves(field)).map(ticks_of).fold(ticks(evidence, key, &timed), f64::max);
    let steady: Vec<usize> = independent(&key.fields, &kept).into_iter().filter(|field| !moves(field)).collect();
    let kept_values = by_values(key, &steady, rows);
    let (inputs, outputs) = lossy_values(evidence, key, &others, &kept);
    let (by_input, by_output) = (kept_values.times(&inputs), kept_values.times(&Groups::even(outputs)));

    // Rows collide because their inputs are equal, and then because different inputs give one output.
    let lost_of = |count: f64| {
        let equal_inputs = by_input.repeats(count);
        equal_inputs + by_output.repeats(count - equal_inputs)
    };
    // Each tick has `each` rows, or the whole numbers on either side of that.
    let salt_turns = key.parts.iter().find_map(turns).map_or(1.0, f64::from);
    let ticks =
        ticks * key.parts.iter().filter_map(|part| cycle(evidence, key, part, &kept)).fold(salt_turns, f64::max);
    let each = rows as f64 / ticks;
    let lost = ticks * (lost_of(each.floor()) * (1.0 - each.fract()) + lost_of(each.floor() + 1.0) * each.fract());
    let may_share_a_tick = each < 2.0 && ticks > 1.0 && !kept.iter().any(|&field| key.fields[field].is_unique());
    if may_share_a_tick { lost.max(lost_among_neighbours(evidence.scenario)) } else { lost }
}

/// Rows come at uneven times, so two can share a tick that has one or none on average. A run of rows shows that.
fn lost_among_neighbours(scenario: &Scenario) -> f64 {
    let Some(run) = scenario.run(0, DRAWN_ROWS) else { return 0.0 };
    let (repeats, rows) = repeats_among([run].into_iter());
    scenario.model.rows as f64 * repeats as f64 / rows.max(1) as f64
}

/// The rows grouped by their values in fields that are independent.
fn by_values(key: &Key, fields: &[usize], rows: u64) -> Groups {
    let by_value = |field: &Field| match field.odds() {
        Some(odds) => Groups::of(&odds),
        None => Groups::even(1.0 / field.repeat_chance(rows)),
    };
    fields.iter().fold(Groups::even(1.0), |all, &field| all.times(&by_value(&key.fields[field])))
}

/// The buckets of a round-robin salt, which deals out a tick's rows and so divides it. One writer is assumed.
fn turns(part: &Expr) -> Option<u32> {
    part.walk().into_iter().filter(|_| part.fields().is_empty()).find_map(|expr| match expr.kind {
        ExprKind::Call(Function::RoundRobin { buckets }, _) => Some(buckets),
        _ => None,
    })
}

/// After how many rows a part comes round again, if it counts them, as `int32(seq)` and `seq % 1000` do. A tick's
/// rows are consecutive, so such a part keeps that many of them apart.
fn cycle(evidence: &Evidence, key: &Key, part: &Expr, kept: &[usize]) -> Option<f64> {
    let [field] = part.fields()[..] else { return None };
    let is_sequence = key.fields[field].moves_with_time() && key.fields[field].span().is_none();
    if !is_sequence || kept.contains(&field) || part.is_hashed() || !part.is_repeatable() {
        return None;
    }
    let run = evidence.scenario.run(0, CYCLE_ROWS)?;
    let value = |row: usize| fingerprint_of(&[part], &run.batch.row(row), run.numbers[row]);
    let values: Vec<u64> = (0..run.batch.len).map(value).collect();
    let different = frequencies(values.clone()).len();
    if different == values.len() {
        return Some(possible_values(evidence, &[part]));
    }
    let comes_round = values.iter().zip(&values[different..]).all(|(earlier, later)| earlier == later);
    (comes_round && different > 1).then_some(different as f64)
}

fn kept_fields(evidence: &Evidence, key: &Key) -> Vec<usize> {
    let kept = shape::retained_together(&key.parts, &evidence.expected);
    (0..key.fields.len()).filter(|field| kept.contains(field)).collect()
}

/// How many different values some parts take over the table, when they depend on time alone: the
/// rows over the length of a run of equal values, unless the values come round again.
fn ticks(evidence: &Evidence, key: &Key, parts: &[&Expr]) -> f64 {
    if parts.is_empty() {
        return 1.0;
    }
    let model = &evidence.scenario.model;
    let generator = Generator::new(&key.fields, model.design.seed, model.rows);
    let at = |row: u64| fingerprint_of(parts, &generator.row(row), row);
    let run_around = |&row: &u64| {
        let value = at(row);
        let after = extent(model.rows - 1 - row, &|step| at(row + step) == value);
        1.0 / (after + 1 + extent(row, &|step| at(row - step) == value)) as f64
    };
    let probes = &evidence.drawn.numbers[..evidence.drawn.numbers.len().min(16)];
    let runs = model.rows as f64 * probes.iter().map(run_around).sum::<f64>() / probes.len() as f64;
    measured_values(evidence, parts, &[]).map_or(runs, |values| values.min(runs)).min(possible_values(evidence, parts))
}

/// The greatest step up to `limit` for which `same` holds, by doubling and then halving.
fn extent(limit: u64, same: &dyn Fn(u64) -> bool) -> u64 {
    let (mut reached, mut stride) = (0, 1);
    while stride <= limit - reached && same(reached + stride) {
        (reached, stride) = (reached + stride, stride * 2);
    }
    while stride > 1 {
        stride /= 2;
        if stride <= limit - reached && same(reached + stride) {
            reached += stride;
        }
    }
    reached
}

/// The inputs that some parts have beside the fields that the key keeps whole, and in effect how many outputs
/// those fall into.
fn lossy_values(evidence: &Evidence, key: &Key, parts: &[&Expr], kept: &[usize]) -> (Groups, f64) {
    if parts.is_empty() {
        return (Groups::even(1.0), f64::INFINITY);
    }
    let rows = evidence.scenario.model.rows;
    let adds = |field: &usize| !kept.contains(field) && parts.iter().any(|part| part.fields().contains(field));
    let used: Vec<usize> = (0..key.fields.len()).filter(|field| kept.contains(field) || adds(field)).collect();
    let added: Vec<usize> = independent(&key.fields, &used).into_iter().filter(adds).collect();
    let is_repeatable = parts.iter().all(|part| part.is_repeatable());
    let inputs = if is_repeatable { by_values(key, &added, rows) } else { Groups::even(f64::INFINITY) };
    // Of the chance that two rows agree, equal inputs explain a part, and the outputs the rest.
    let agreeing = measured_agreement(evidence, parts, kept).max(derived_agreement(evidence, key, parts, &added));
    let unexplained = agreeing - NOISE_MARGIN * inputs.repeats(2.0);
    (inputs, possible_values(evidence, parts).min(1.0 / unexplained.max(0.0)))
}

/// The chance that two rows agree in some parts, by the odds of the `added` fields. They can agree in one part for
/// their equal inputs, and in another by chance.
fn derived_agreement(evidence: &Evidence, key: &Key, parts: &[&Expr], added: &[usize]) -> f64 {
    let rows = evidence.scenario.model.rows;
    let agreement = |part: &&Expr| {
        let own: Vec<usize> = added.iter().copied().filter(|field| part.fields().contains(field)).collect();
        let equal_inputs =
            if part.is_repeatable() && !own.is_empty() { by_values(key, &own, rows).repeats(2.0) } else { 0.0 };
        equal_inputs + (1.0 - equal_inputs) / possible_values(evidence, &[part])
    };
    parts.iter().map(agreement).product()
}

/// The same chance among the drawn rows; 0 if too few agree to tell. Rows that collide agree in the kept fields, on
/// which a part may depend, as a salt for heavy values does. So rows that agree in those are tried first.
fn measured_agreement(evidence: &Evidence, parts: &[&Expr], kept: &[usize]) -> f64 {
    let given: Vec<usize> =
        kept.iter().copied().filter(|field| parts.iter().any(|part| part.fields().contains(field))).collect();
    let mut values = measured_values(evidence, parts, &given);
    if values.is_none() && !given.is_empty() {
        values = measured_values(evidence, parts, &[]);
    }
    values.map_or(0.0, |values| 1.0 / values)
}

fn possible_values(evidence: &Evidence, parts: &[&Expr]) -> f64 {
    parts.iter().map(|part| Facts::usual(part, &evidence.expected).joined().count()).product()
}

/// One over the chance that two drawn rows which agree in the `given` fields agree in these parts too, if enough of
/// them do to tell.
fn measured_values(evidence: &Evidence, parts: &[&Expr], given: &[usize]) -> Option<f64> {
    let drawn = &evidence.drawn;
    let (mut in_given, mut in_all) = (Vec::new(), Vec::new());
    for row in 0..drawn.batch.len.min(2_048) {
        let values = drawn.batch.row(row);
        let of_given = given.iter().fold(0, |hash, &field| fingerprint(hash, &values[field].joined()));
        in_given.push(of_given);
        in_all.push(of_given ^ fingerprint_of(parts, &values, drawn.numbers[row]));
    }
    let pairs = |all: Vec<u64>| frequencies(all).iter().map(|&count| (count * (count - 1) / 2) as f64).sum::<f64>();
    let agreeing = pairs(in_all);
    (agreeing >= PAIRS_TO_TRUST).then(|| pairs(in_given) / agreeing)
}

fn fingerprint_of(parts: &[&Expr], values: &[Value], row: u64) -> u64 {
    parts.iter().fold(1, |hash, part| part.eval(values, row).map_or(hash, |value| fingerprint(hash, &value.joined())))
}
