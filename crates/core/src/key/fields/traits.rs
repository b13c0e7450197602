//! What each type of field is like. The analyses ask these, and keep no lists of types.

use super::{Field, FieldKind, IdFormat, Subnet, Type, Value, decimal_text};
use crate::base::time::Zone;

impl Field {
    /// The type of its values in a row. A decimal's is that of its unscaled value.
    pub fn ty(&self) -> Type {
        match &self.kind {
            FieldKind::Choice { values, .. } if matches!(values.first(), Some(Value::Number(_))) => Type::Long,
            FieldKind::Text { .. } | FieldKind::Choice { .. } | FieldKind::Uuid => Type::Text,
            FieldKind::TimedId { .. } | FieldKind::Ip { .. } => Type::Text,
            FieldKind::Integer { .. } | FieldKind::Sequence { .. } => Type::Long,
            FieldKind::Snowflake { .. } | FieldKind::Decimal { .. } => Type::Long,
            FieldKind::Time { .. } => Type::Time,
        }
    }

    /// Its kind, less all that a row could contradict.
    pub(crate) fn undeclared(&self) -> FieldKind {
        let any_integer = FieldKind::Integer { min: None, max: None, skew: 0.0 };
        match self.kind {
            FieldKind::Choice { .. } if self.ty().is_number() => any_integer,
            FieldKind::Integer { .. } | FieldKind::Sequence { .. } => any_integer,
            FieldKind::Time { .. } | FieldKind::Snowflake { .. } => any_integer,
            FieldKind::Text { .. } | FieldKind::Choice { .. } => Field::text(&self.name).kind,
            FieldKind::Uuid | FieldKind::TimedId { .. } => Field::text(&self.name).kind,
            FieldKind::Ip { .. } => FieldKind::Ip { subnet: None, distinct: None, skew: 0.0 },
            FieldKind::Decimal { scale, .. } => FieldKind::Decimal { min: None, max: None, scale, skew: 0.0 },
        }
    }

    /// Whether the value follows the order in which rows are written.
    pub(crate) fn moves_with_time(&self) -> bool {
        match self.kind {
            FieldKind::Sequence { .. } | FieldKind::Time { .. } => true,
            FieldKind::Snowflake { .. } | FieldKind::TimedId { .. } => true,
            FieldKind::Text { .. } | FieldKind::Integer { .. } | FieldKind::Choice { .. } | FieldKind::Uuid => false,
            FieldKind::Ip { .. } | FieldKind::Decimal { .. } => false,
        }
    }

    /// Whether its type alone keeps rows apart.
    pub(crate) fn is_unique(&self) -> bool {
        match self.kind {
            FieldKind::Uuid | FieldKind::Sequence { .. } => true,
            FieldKind::Snowflake { .. } | FieldKind::TimedId { .. } => true,
            FieldKind::Text { .. } | FieldKind::Integer { .. } | FieldKind::Choice { .. } => false,
            FieldKind::Time { .. } | FieldKind::Ip { .. } | FieldKind::Decimal { .. } => false,
        }
    }

    /// The milliseconds over which its values are written, if they follow a clock.
    pub fn span(&self) -> Option<i64> {
        self.period().map(|(_, span)| span)
    }

    /// The millisecond from which its values are written, and their span.
    pub(crate) fn period(&self) -> Option<(i64, i64)> {
        match self.kind {
            FieldKind::Time { from, span, .. }
            | FieldKind::Snowflake { from, span, .. }
            | FieldKind::TimedId { from, span, .. } => Some((from, span)),
            FieldKind::Text { .. } | FieldKind::Integer { .. } | FieldKind::Choice { .. } | FieldKind::Uuid => None,
            FieldKind::Sequence { .. } | FieldKind::Ip { .. } | FieldKind::Decimal { .. } => None,
        }
    }

    /// Makes it cover another stretch of time, if it follows a clock.
    pub(crate) fn set_span(&mut self, millis: i64) {
        if let FieldKind::Time { span, .. } | FieldKind::Snowflake { span, .. } | FieldKind::TimedId { span, .. } =
            &mut self.kind
        {
            *span = millis;
        }
    }

    /// The zone in which its values are read and shown as dates, if it is a time.
    pub(crate) fn zone(&self) -> Option<&Zone> {
        if let FieldKind::Time { zone, .. } = &self.kind { Some(zone) } else { None }
    }

    /// The digits after its point, if it is a decimal.
    pub fn scale(&self) -> Option<u32> {
        if let FieldKind::Decimal { scale, .. } = self.kind { Some(scale) } else { None }
    }

    /// Whether the two hold the same amount as different integers.
    pub(crate) fn is_rescaled_from(&self, old: &Field) -> bool {
        let are_numbers = self.ty().is_number() && old.ty().is_number();
        are_numbers && self.scale().unwrap_or(0) != old.scale().unwrap_or(0)
    }

    /// Where its values are generated, if they are addresses.
    pub fn subnet(&self) -> Option<Subnet> {
        if let FieldKind::Ip { subnet, .. } = self.kind { Some(Subnet::in_use(subnet)) } else { None }
    }

    pub(crate) fn is_address(&self) -> bool {
        self.subnet().is_some()
    }

    /// Whether it is a UUID of either version.
    pub(crate) fn is_uuid(&self) -> bool {
        matches!(self.kind, FieldKind::Uuid | FieldKind::TimedId { format: IdFormat::Uuid7, .. })
    }

    /// A value as its field's name joins it.
    pub fn text_of(&self, value: &Value) -> String {
        match self.scale().zip(value.number()) {
            Some((scale, unscaled)) => decimal_text(unscaled, scale),
            None => String::from_utf8_lossy(&value.joined()).into_owned(),
        }
    }
}
