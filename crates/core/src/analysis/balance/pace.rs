//! Generated times run through their `span`, which need not be as long as the table takes to fill.

use crate::base::draft::Edit;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::units::DAY;
use crate::base::words::key_checks as say;
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::design::sizing::differ;
use crate::key::fields::Field;

/// A table that fills more slowly than this is not planned for as a whole.
const LONGEST_LIFE: f64 = 20.0 * 365.0 * DAY as f64;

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
        let lifetime = model.sizing.lifetime.filter(|millis| (1_000.0..=LONGEST_LIFE).contains(millis))?;
        let mut used = key.used_fields().into_iter().map(|field| &key.fields[field]);
        let field = used.find(|field| field.span().is_some())?;
        differ(field.span()? as f64, lifetime).then_some(WrongSpan { model, field, lifetime: lifetime as i64 })
    }

    /// Whether the design gives the span, and does not leave it at its default.
    pub fn is_stated(&self) -> bool {
        self.model.design.gives(&self.path())
    }

    fn path(&self) -> String {
        format!("fields.{}.span", self.field.name)
    }

    /// The table with its rows written over its lifetime.
    pub fn corrected(&self) -> Scenario {
        let mut model = self.model.clone();
        let mut fields = model.key.iter_mut().flat_map(|key| &mut key.fields);
        fields.find(|field| field.name == self.field.name).expect("the key uses it").set_span(self.lifetime);
        Scenario::generated(model)
    }

    pub fn finding(&self) -> Finding {
        let in_days = self.lifetime % DAY == 0 || self.lifetime > 10 * DAY;
        let span = if in_days { format!("{}d", self.lifetime / DAY) } else { format!("{}s", self.lifetime / 1_000) };
        let message = say::wrong_span(&self.field.name, self.field.span().unwrap_or(0), self.lifetime);
        Finding::new(Code::ConflictingSpan, Severity::Note, Basis::Assumed, message)
            .fix(say::use_span(&span), vec![Edit::set(&self.path(), span)])
    }
}
