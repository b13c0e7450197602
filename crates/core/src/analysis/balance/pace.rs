//! Generated times run through their `span`, which need not be as long as the table takes to fill.

use crate::base::draft::Edit;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::units;
use crate::base::words::key_checks as say;
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::design::sizing::differ;
use crate::key::fields::Field;

/// A time in the key whose span is at odds with the retention or the daily volume.
pub(super) struct WrongSpan<'a> {
    model: &'a Model,
    field: &'a Field,
    /// The milliseconds of writes that the table holds.
    lifetime: i64,
}

impl<'a> WrongSpan<'a> {
    pub fn of(scenario: &'a Scenario) -> Option<WrongSpan<'a>> {
        let model = &*scenario.model;
        let key = model.key.as_ref().filter(|_| scenario.sample.is_none())?;
        let (design, lifetime) = (&model.design, model.sizing.lifetime_as_span()?);
        let has_stated_span = design.span.is_some();
        if !has_stated_span {
            // The times follow the lifetime already.
            return None;
        }
        let agrees = |field: &Field| field.span().is_some_and(|span| !differ(span as f64, lifetime as f64));
        let mut times =
            key.used_fields().into_iter().map(|field| &key.fields[field]).filter(|field| field.span().is_some());
        // A time that does not order the writes, such as a due date, may span what it likes.
        let field = match design.writes.ordered_by.as_deref() {
            Some(clock) => times.find(|field| field.name == clock)?,
            None if design.fields.iter().any(agrees) => return None,
            None => times.next()?,
        };
        (!agrees(field)).then_some(WrongSpan { model, field, lifetime })
    }

    /// The table with its rows written over its lifetime.
    pub fn corrected(&self) -> Scenario {
        let mut model = self.model.clone();
        let mut fields = model.key.iter_mut().flat_map(|key| &mut key.fields);
        fields.find(|field| field.name == self.field.name).expect("the key uses it").set_span(self.lifetime);
        Scenario::generated(model)
    }

    pub fn finding(&self) -> Finding {
        let span = units::rough_duration(self.lifetime);
        let message = say::wrong_span(&self.field.name, self.field.span().unwrap_or(0), self.lifetime);
        Finding::new(Code::ConflictingSpan, Severity::Note, Basis::Assumed, message)
            .fix(say::use_span(&span), vec![Edit::set(&format!("fields.{}.span", self.field.name), span)])
    }
}
