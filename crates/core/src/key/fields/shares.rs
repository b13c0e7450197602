//! How a field's rows divide among its values, where that takes more than its type: named values, and the field
//! that it belongs to.

use super::odds::Odds;
use super::{Field, FieldKind, Value};

/// A named value and its share of the rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Heavy {
    pub value: Value,
    pub share: f64,
}

/// A share of the rows is written up to so many milliseconds after its time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Late {
    pub share: f64,
    pub by: i64,
}

impl Field {
    /// The share of the rows that have one of the named values.
    pub(crate) fn named_share(&self) -> f64 {
        self.top.iter().map(|heavy| heavy.share).sum()
    }

    /// How many values it has, the named ones included. `None` if it has no odds.
    pub(crate) fn value_count(&self) -> Option<u64> {
        self.own_odds(0).map(|odds| odds.count())
    }

    /// The odds of all its values: the named ones, and then the rest. `None` if the values follow the row's number,
    /// or are equally likely and too many to rank.
    pub(crate) fn odds(&self) -> Option<Odds> {
        let named: Vec<f64> = self.top.iter().map(|heavy| heavy.share).collect();
        let rest = match &self.owner {
            Some(owner) if self.skew() > 0.0 => self.odds_within(owner),
            Some(_) | None => self.unnamed_odds(),
        };
        if named.is_empty() { rest } else { Some(rest.unwrap_or_else(|| Odds::zipf(COUNTLESS, 0.0)).after(&named)) }
    }

    /// The odds of the values that are not named, among themselves.
    pub(crate) fn unnamed_odds(&self) -> Option<Odds> {
        self.own_odds(self.top.len() as u64)
    }

    /// The skew holds among the values of each owner.
    fn odds_within(&self, owner: &Field) -> Option<Odds> {
        let (values, owners) = (self.unnamed_odds()?.count() as f64, owner.odds()?);
        let spare = values - owners.count() as f64;
        let values_of = |share: f64| match owner.owner {
            Some(_) => values / owners.count() as f64,
            None => 1.0 + share * spare,
        };
        Some(owners.divided(&|share| Odds::zipf(values_of(share) as u64, self.skew())))
    }

    pub(crate) fn skew(&self) -> f64 {
        match self.kind {
            FieldKind::Text { skew, .. } | FieldKind::Integer { skew, .. } => skew,
            FieldKind::Ip { skew, .. } | FieldKind::Decimal { skew, .. } => skew,
            FieldKind::Choice { .. } | FieldKind::Uuid | FieldKind::Sequence { .. } | FieldKind::Time { .. } => 0.0,
            FieldKind::Snowflake { .. } | FieldKind::TimedId { .. } => 0.0,
        }
    }

    /// The share of the rows that its commonest value has; 0 if its values are countless.
    pub fn top_share(&self) -> f64 {
        self.odds().map_or(0.0, |odds| odds.greatest_share())
    }

    /// The values that the user named or listed, and that each have at least this share.
    pub(crate) fn values_from_share(&self, least: f64) -> Vec<Heavy> {
        let mut heavy = self.top.clone();
        if let FieldKind::Choice { values, weights } = &self.kind {
            let total: f64 = weights.iter().sum();
            let listed = values.iter().zip(weights).filter(|(_, weight)| **weight >= least * total);
            heavy.extend(listed.map(|(value, weight)| Heavy { value: value.clone(), share: weight / total }));
        }
        heavy.retain(|heavy| heavy.share >= least);
        heavy
    }

    /// A value's share of the rows, if the user gave it one.
    pub(crate) fn declared_share(&self, value: &Value) -> Option<f64> {
        self.values_from_share(0.0).into_iter().find(|heavy| heavy.value == *value).map(|heavy| heavy.share)
    }

    /// The same field with every value equally likely, as they are in a table that has one row for each.
    pub(crate) fn evened(&self) -> Field {
        let mut field = Field { top: Vec::new(), ..self.clone() };
        match &mut field.kind {
            FieldKind::Text { skew, .. } | FieldKind::Integer { skew, .. } => *skew = 0.0,
            FieldKind::Ip { skew, .. } | FieldKind::Decimal { skew, .. } => *skew = 0.0,
            FieldKind::Choice { weights, .. } => weights.fill(1.0),
            FieldKind::Uuid | FieldKind::Sequence { .. } | FieldKind::Time { .. } => {}
            FieldKind::Snowflake { .. } | FieldKind::TimedId { .. } => {}
        }
        field
    }

    /// Whether its value tells that of `other`, to which it belongs directly or through other fields.
    pub fn belongs_to(&self, other: &Field) -> bool {
        self.owner.as_ref().is_some_and(|owner| owner.name == other.name || owner.belongs_to(other))
    }
}

/// Stands for the number of values of a field that has too many to rank.
const COUNTLESS: u64 = 1 << 62;

/// These fields, less those whose values follow from another's.
pub(crate) fn independent(fields: &[Field], chosen: &[usize]) -> Vec<usize> {
    let follows = |field: usize| chosen.iter().any(|&other| fields[other].belongs_to(&fields[field]));
    chosen.iter().copied().filter(|&field| !follows(field)).collect()
}
