//! How a table a period is dated and named.

use super::Design;
use crate::base::time::{DatePattern, MILLIS_PER_DAY, Period, Zone};
use crate::key;
use crate::key::fields::{Field, FieldKind};

pub(crate) struct Calendar<'a> {
    pub period: Period,
    pub pattern: DatePattern,
    pub zone: Zone,
    /// The field that decides a row's table, if any holds a time.
    pub clock: Option<&'a Field>,
}

impl<'a> Calendar<'a> {
    /// `None` for a design of one lasting table.
    pub fn of(design: &'a Design) -> Option<Calendar<'a>> {
        let period = design.table.period?;
        let is_whole_days = period.millis % MILLIS_PER_DAY == 0;
        let pattern = period.pattern().unwrap_or(if is_whole_days { "yyyyMMdd" } else { "yyyyMMddHHmmss" });
        let clock = clock(design);
        Some(Calendar {
            period,
            pattern: DatePattern::parse(pattern).expect("these patterns are valid"),
            zone: clock.and_then(Field::zone).cloned().unwrap_or_default(),
            clock,
        })
    }

    pub fn place_of_clock(&self, fields: &[Field]) -> Option<usize> {
        let clock = self.clock?;
        fields.iter().position(|field| field.name == clock.name)
    }

    /// When the period of the first row starts.
    pub fn first_start(&self) -> Option<i64> {
        match self.clock?.kind {
            FieldKind::Time { from, .. } | FieldKind::Snowflake { from, .. } | FieldKind::TimedId { from, .. } => {
                Some(self.start(from))
            }
            _ => None,
        }
    }

    pub fn start(&self, millis: i64) -> i64 {
        self.period.start(millis, &self.zone)
    }

    pub fn next_start(&self, start: i64) -> i64 {
        self.start(start + self.period.millis * 3 / 2)
    }

    /// The name of a table for the period that starts then. With no start, it shows the pattern.
    pub fn name(&self, table: &str, start: Option<i64>) -> String {
        let date = start.map(|start| self.pattern.format(start, &self.zone));
        format!("{table}_{}", date.as_ref().unwrap_or(&self.pattern.source))
    }
}

/// The field that `ordered_by` names. Else a time comes before an id that holds one, and the key's before any other.
fn clock(design: &Design) -> Option<&Field> {
    let dated = || design.fields.iter().filter(|field| field.span().is_some());
    let ordered_by = design.writes.ordered_by.as_deref();
    if let Some(named) = dated().find(|field| Some(field.name.as_str()) == ordered_by) {
        return Some(named);
    }
    let in_key = key::field_names(design.key.as_deref().unwrap_or_default());
    let place_in_key = |field: &Field| in_key.iter().position(|name| *name == field.name).unwrap_or(usize::MAX);
    let first_time = dated().filter(|field| field.zone().is_some()).min_by_key(|field| place_in_key(field));
    first_time.or_else(|| dated().min_by_key(|field| place_in_key(field)))
}
