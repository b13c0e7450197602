//! What one row stands for, in a table whose rows are written again: `table.one_row_per`.

use super::FurtherWrites;
use crate::base::time::{Period, Zone};
use crate::key::fields::{Field, Value, independent};
use crate::key::rewrite::Part;

#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    /// At least one.
    pub members: Vec<Member>,
    pub further_writes: FurtherWrites,
}

/// A field, or a period of a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub field: String,
    pub period: Option<Period>,
}

impl Member {
    /// The member's field as a part of a key, with no more of a time than its period.
    pub fn part(&self, field: &Field) -> Part {
        match self.period {
            Some(period) => Part::period_of(field, period),
            None => Part::field(field),
        }
    }
}

impl Entity {
    pub fn member(&self, field: &Field) -> Option<&Member> {
        self.members.iter().find(|member| member.field == field.name)
    }

    /// What tells rows apart in a member's value: all of it, or the number of its period in its own zone.
    pub(crate) fn identity(&self, field: &Field, value: Value) -> Value {
        match self.member(field).and_then(|member| member.period).zip(field.millis(&value)) {
            Some((period, millis)) => Value::Number(period.number(millis, field.zone().unwrap_or(&Zone::default()))),
            None => value,
        }
    }

    /// Whether a row has one value of this field: it is a member with no period, or such a member belongs to it.
    pub fn fixes(&self, field: &Field, fields: &[Field]) -> bool {
        let mut whole = self.whole_fields(fields).into_iter().map(|member| &fields[member]);
        whole.any(|member| member.name == field.name || member.belongs_to(field))
    }

    /// The places of the members that have no period, less those that follow from another.
    pub(crate) fn whole_fields(&self, fields: &[Field]) -> Vec<usize> {
        let is_whole = |&index: &usize| self.member(&fields[index]).is_some_and(|member| member.period.is_none());
        independent(fields, &(0..fields.len()).filter(is_whole).collect::<Vec<_>>())
    }

    /// The shortest of its periods.
    pub fn period(&self) -> Option<Period> {
        self.members.iter().filter_map(|member| member.period).min_by_key(|period| period.millis)
    }

    /// How many different rows one period can have, or the whole table if there are no periods. `None` if a member
    /// has a new value in nearly every write.
    pub(crate) fn combinations(&self, fields: &[Field]) -> Option<f64> {
        self.whole_fields(fields).into_iter().map(|field| Some(fields[field].evened().value_count()? as f64)).product()
    }

    /// The share of a period's writes that its busiest row takes.
    pub(crate) fn heaviest_share(&self, fields: &[Field]) -> f64 {
        self.whole_fields(fields).into_iter().map(|field| fields[field].top_share()).product()
    }

    /// How many rows so many writes of one period fill. Equally common values are taken to come in turn, as the
    /// readings of devices do. The most varied of the skewed members is drawn by its odds.
    pub(crate) fn rows_filled(&self, fields: &[Field], writes: f64) -> f64 {
        let Some(combinations) = self.combinations(fields) else { return writes };
        let odds = self.whole_fields(fields).into_iter().filter_map(|field| fields[field].odds());
        let Some(skewed) = odds.filter(|odds| odds.is_skewed()).max_by_key(|odds| odds.count()) else {
            return combinations.min(writes);
        };
        let others = (combinations / skewed.count() as f64).max(1.0);
        (others * skewed.distinct((writes / others).ceil() as u64)).min(writes).min(combinations)
    }

    /// The fields as the stored rows have them. An update adds no row, so a busy entity weighs no more than any other.
    pub(crate) fn as_stored(&self, fields: &[Field]) -> Vec<Field> {
        if self.further_writes == FurtherWrites::Updates { self.evened(fields) } else { fields.to_vec() }
    }

    /// The fields, with every row equally likely.
    pub(crate) fn evened(&self, fields: &[Field]) -> Vec<Field> {
        let whole = self.whole_fields(fields);
        let evened =
            |(index, field): (usize, &Field)| if whole.contains(&index) { field.evened() } else { field.clone() };
        fields.iter().enumerate().map(evened).collect()
    }
}
