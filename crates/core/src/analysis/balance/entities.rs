//! Holds the key to `one_row_per`, both ways: one entity must have one key, and two must not share it.

use super::evidence::{Evidence, fingerprint, frequencies};
use crate::base::draft::{Edit, Setting};
use crate::base::finding::{Basis, Code, Finding, Fix, Severity};
use crate::base::time::{Period, Zone};
use crate::base::units::DAY;
use crate::base::words::{Arg, workload as say};
use crate::data::rows::Drawn;
use crate::design::FurtherWrites;
use crate::design::entity::{Entity, Member};
use crate::key::fields::{Field, Value};
use crate::key::{Expr, Key};

/// How many rows are written a second time, to see what key that gives.
const TRIED_ROWS: usize = 256;
/// How many periods, and how many days, a key is followed for.
const TRIED_STEPS: i64 = 1_500;
/// The periods that a key is tried for, when it is not said to have one.
const USUAL_PERIODS: [&str; 9] = ["1min", "5min", "10min", "15min", "1h", "1d", "1w", "1mo", "1y"];
/// With fewer entities than this, a key is more likely to lack a field than to name an entity.
const FEWEST_ENTITIES: f64 = 1_000.0;

/// A key and an entity, with some rows to try them on.
pub(super) struct Trial<'a> {
    key: &'a Key,
    entity: &'a Entity,
    drawn: &'a Drawn,
    /// Whether periods follow each time's own zone, and not UTC.
    in_own_zone: bool,
}

impl<'a> Trial<'a> {
    /// A day may start at local midnight or at that of UTC. The key shows which is meant.
    pub fn new(key: &'a Key, entity: &'a Entity, drawn: &'a Drawn) -> Trial<'a> {
        let in_utc = Trial { key, entity, drawn, in_own_zone: false };
        if in_utc.keeps_its_key() { in_utc } else { Trial { in_own_zone: true, ..in_utc } }
    }

    fn period_number(&self, field: &Field, period: Period, millis: i64) -> i64 {
        period.number(millis, field.zone().filter(|_| self.in_own_zone).unwrap_or(&Zone::default()))
    }

    /// Each row, with the one after it.
    fn pairs(&self) -> impl Iterator<Item = (Vec<Value>, Vec<Value>)> {
        let batch = &self.drawn.batch;
        (1..batch.len.min(TRIED_ROWS)).map(|row| (batch.row(row - 1), batch.row(row)))
    }

    /// A further write to the same entity: what the entity does not fix comes from `other`.
    fn written_again(&self, row: &[Value], other: &[Value], turn: i64) -> Vec<Value> {
        let fields = &self.key.fields;
        let value = |(index, field): (usize, &Field)| match self.entity.member(field).and_then(|member| member.period) {
            Some(period) => self.within_period(field, period, &row[index], turn),
            None if self.entity.fixes(field, fields) => row[index].clone(),
            None => other[index].clone(),
        };
        fields.iter().enumerate().map(value).collect()
    }

    /// Another time of the same period.
    fn within_period(&self, field: &Field, period: Period, value: &Value, turn: i64) -> Value {
        let moved = field.millis(value).and_then(|millis| {
            let step = 1 + turn * period.millis / TRIED_ROWS as i64;
            let is_within =
                |&other: &i64| self.period_number(field, period, other) == self.period_number(field, period, millis);
            field.moved_to(
                value,
                [millis.saturating_add(step), millis.saturating_sub(step)].into_iter().find(is_within)?,
            )
        });
        moved.unwrap_or_else(|| value.clone())
    }

    fn keeps_its_key(&self) -> bool {
        self.varying_parts().next().is_none()
    }

    /// For each entity that a second write gives another key, the place of the first part that differs.
    fn varying_parts(&self) -> impl Iterator<Item = usize> {
        let varying = |(turn, (row, other)): (u64, (Vec<Value>, Vec<Value>))| {
            let first = self.key.build_parts(&row, 2 * turn).ok()?;
            let second = self.key.build_parts(&self.written_again(&row, &other, turn as i64), 2 * turn + 1).ok()?;
            first.iter().zip(&second).position(|(first, second)| first != second)
        };
        (0..).zip(self.pairs()).filter_map(varying)
    }

    fn varies(&self, part: &Expr) -> bool {
        let mut pairs = (0..).zip(self.pairs());
        pairs.any(|(turn, (row, other))| {
            part.eval(&row, 0).ok() != part.eval(&self.written_again(&row, &other, turn), 0).ok()
        })
    }

    /// Whether the key changes from each period to the next, and to those far away.
    pub fn tells_periods_apart(&self) -> bool {
        let changes = |index: usize, period: Period| {
            let field = &self.key.fields[index];
            self.pairs().all(|(row, other)| {
                let Some(millis) = field.millis(&row[index]) else { return true };
                let times = [millis.saturating_add(period.millis), field.millis(&other[index]).unwrap_or(millis)];
                let is_other =
                    |&time: &i64| self.period_number(field, period, time) != self.period_number(field, period, millis);
                times.into_iter().filter(is_other).filter_map(|time| field.moved_to(&row[index], time)).all(|moved| {
                    let mut later = row.clone();
                    later[index] = moved;
                    self.key.build(&row, 0).ok().is_none_or(|key| self.key.build(&later, 0).ok() != Some(key))
                })
            })
        };
        let mut fields = self.key.fields.iter().enumerate();
        fields.all(|(index, field)| {
            self.entity
                .member(field)
                .and_then(|member| member.period)
                .is_none_or(|period| changes(index, period) && !self.comes_round(index, period))
        })
    }

    /// Whether a row's key returns within the span: a few periods away, or at the same time of another day.
    fn comes_round(&self, index: usize, period: Period) -> bool {
        let Some((row, _)) = self.pairs().next() else { return false };
        let field = &self.key.fields[index];
        let (Some(start), Some(span), Ok(key)) = (field.millis(&row[index]), field.span(), self.key.build(&row, 0))
        else {
            return false;
        };
        let offsets = [period.millis, DAY]
            .into_iter()
            .flat_map(|step| (1..=TRIED_STEPS).map(move |count| step.saturating_mul(count)));
        let either_way = |offset: i64| [start.saturating_add(offset), start.saturating_sub(offset)];
        let times = offsets.filter(|&offset| offset < span).flat_map(either_way);
        let is_other =
            |&time: &i64| self.period_number(field, period, time) != self.period_number(field, period, start);
        times.filter(is_other).filter_map(|time| field.moved_to(&row[index], time)).any(|moved| {
            let mut later = row.clone();
            later[index] = moved;
            self.key.build(&later, 0).is_ok_and(|later| later == key)
        })
    }

    /// Among the drawn rows: how many entities there are, and how many of them share a key with another.
    pub fn count_shared_keys(&self) -> (usize, usize) {
        let (mut keys, mut pairs) = (Vec::new(), Vec::new());
        for (row, key) in self.drawn.keys.iter().enumerate().filter(|(_, key)| !key.is_empty()) {
            keys.push(fingerprint(1, key));
            pairs.push(self.key.fields.iter().enumerate().fold(fingerprint(1, key), |hash, (index, field)| {
                let Some(member) = self.entity.member(field) else { return hash };
                let value = self.drawn.batch.columns[index].value(row);
                match member.period.zip(field.millis(&value)) {
                    Some((period, millis)) => {
                        fingerprint(hash, &self.period_number(field, period, millis).to_be_bytes())
                    }
                    None => fingerprint(hash, &value.joined()),
                }
            }));
        }
        let entities = frequencies(pairs).len();
        (entities, entities - frequencies(keys).len())
    }
}

/// One entity gets several keys, so an update leaves the old row behind.
pub(super) fn split_entity(evidence: &Evidence) -> Option<Finding> {
    let (key, entity) = (evidence.key?, evidence.scenario.model.design.own_entity()?);
    let part = &key.parts[Trial::new(key, entity, &evidence.drawn).varying_parts().min()?];
    let members: Arg = evidence.scenario.model.design.table.one_row_per.iter().map(Setting::text).collect();
    let message = say::split_entity(members, evidence.source(part));
    let finding = Finding::new(Code::SplitEntity, Severity::Error, Basis::Measured, message).at(part.span);
    let (Some(&member), [field]) = (entity.whole_fields(&key.fields).first(), &part.fields()[..]) else {
        return Some(finding);
    };
    let (member, owner) = (&key.fields[member].name, &key.fields[*field].name);
    Some(finding.fix(
        say::declare_owner(member, owner),
        vec![Edit::set(&format!("fields.{member}.belongs_to"), owner.as_str())],
    ))
}

/// A second table is sized as one row for each of the main table's, though a key that follows time changes with updates.
pub(super) fn moving_index(evidence: &Evidence) -> Option<Finding> {
    let design = &evidence.scenario.model.design;
    let (key, entity) = (evidence.key?, design.updated_entity().filter(|_| design.own_entity().is_none())?);
    let trial = Trial::new(key, entity, &evidence.drawn);
    let part = key.parts.iter().find(|part| key.moves_with_time(part) && trial.varies(part))?;
    let message = say::moving_index(evidence.source(part));
    Some(Finding::new(Code::SplitEntity, Severity::Note, Basis::Assumed, message).at(part.span))
}

/// The declaration under which a key's collisions are meant, if the key looks like an entity's: it has fields that
/// stay, and no time finer than a minute.
pub(super) fn declaration(evidence: &Evidence) -> Option<Fix> {
    let key = evidence.key.filter(|key| key.parts.iter().all(|part| part.is_repeatable()))?;
    let used = key.fields.iter().enumerate().filter(|(index, _)| key.uses(*index)).map(|(_, field)| field);
    let (moving, steady): (Vec<&Field>, Vec<&Field>) = used.partition(|field| field.moves_with_time());
    let mut items: Vec<String> = steady.iter().map(|field| field.name.clone()).collect();
    let members = steady.iter().map(|field| Member { field: field.name.clone(), period: None }).collect();
    let entity = Entity { members, further_writes: FurtherWrites::Updates };
    let mut entities = entity.combinations(&key.fields).unwrap_or(f64::INFINITY);
    match moving[..] {
        [] => {}
        [time] => {
            let fits = |period: &Period| {
                let mut entity = entity.clone();
                entity.members.push(Member { field: time.name.clone(), period: Some(*period) });
                let trial = Trial::new(key, &entity, &evidence.drawn);
                trial.keeps_its_key() && trial.tells_periods_apart()
            };
            let span = time.span()?;
            let (name, period) =
                USUAL_PERIODS.iter().find_map(|name| Some((name, Period::parse(name).ok().filter(fits)?)))?;
            items.push(format!("{}/{name}", time.name));
            entities *= (span as f64 / period.millis as f64).ceil();
        }
        _ => return None,
    }
    let label = say::declare_entity(items.iter().collect::<Arg>());
    let edits = vec![Edit::set("table.one_row_per", Setting::List(items.into_iter().map(Setting::from).collect()))];
    (!steady.is_empty() && entities >= FEWEST_ENTITIES).then(|| Fix::new(label, edits))
}
