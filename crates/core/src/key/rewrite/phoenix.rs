//! The key that Phoenix writes for the columns of a primary key.

use super::{Part, Parts};
use crate::key::PhoenixType;
use crate::key::fields::Type;

pub struct PhoenixColumn {
    pub value: Part,
    pub ty: PhoenixType,
    pub descending: bool,
}

/// `buckets` is `SALT_BUCKETS`, where 0 is unsalted.
pub(crate) fn phoenix_key(columns: &[PhoenixColumn], buckets: u32) -> String {
    let mut parts = Vec::new();
    for (index, PhoenixColumn { value, ty, descending }) in columns.iter().enumerate() {
        let has_separator = matches!(ty, PhoenixType::Varchar | PhoenixType::Decimal { .. });
        let stored = if *ty == PhoenixType::Varchar {
            value.clone()
        } else {
            Part::new(format!("phoenix({}, \"{}\")", value.source(), ty.name()), Type::Bytes)
        };
        parts.push(if *descending { stored.inside("desc", Type::Bytes) } else { stored });
        // The last column has a separator only when it is descending.
        if has_separator && *descending {
            parts.push(Part::literal(&[0xFF]));
        } else if has_separator && index + 1 < columns.len() {
            parts.push(Part::literal(&[0]));
        }
    }
    let unsalted = Parts::from(parts).source();
    if buckets == 0 { unsalted } else { format!("phoenix_salt({unsalted}, {buckets}) + {unsalted}") }
}
