//! How a table a period is dated and named.

use super::Design;
use crate::base::time::{DatePattern, MILLIS_PER_DAY, Period, Zone};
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

/// The field that `ordered_by` names; else the first time that is declared, or the first id that holds one.
fn clock(design: &Design) -> Option<&Field> {
    let dated = || design.fields.iter().filter(|field| field.span().is_some());
    let named = dated().find(|field| Some(field.name.as_str()) == design.writes.ordered_by.as_deref().map(str::trim));
    named.or_else(|| dated().find(|field| field.zone().is_some())).or_else(|| dated().next())
}
