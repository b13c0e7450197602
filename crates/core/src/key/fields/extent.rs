//! How long a text field's values can be, which tells what a count may skip.

use super::generate::generated;
use super::pattern::{OPEN_REPEATS, PatternNode};
use super::{Column, Field, FieldKind, Subnet};

/// Bounds on the length of some strings, in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub min: usize,
    pub max: usize,
    /// Whether they are sure to be ASCII.
    pub ascii: bool,
}

impl Extent {
    /// Any 64-bit integer as decimal text.
    pub(crate) const NUMBER: Extent = Extent { min: 1, max: 20, ascii: true };
    const DOTTED: Extent = Extent { min: 7, max: 15, ascii: true };
    /// From `::` to six groups and a dotted address.
    pub(crate) const IPV6: Extent = Extent { min: 2, max: 45, ascii: true };

    pub(crate) fn exactly(length: usize, ascii: bool) -> Extent {
        Extent { min: length, max: length, ascii }
    }

    pub(crate) fn of(bytes: &[u8]) -> Extent {
        Extent::exactly(bytes.len(), bytes.is_ascii())
    }

    pub(crate) fn followed_by(self, next: Extent) -> Extent {
        let (min, max) = (self.min.saturating_add(next.min), self.max.saturating_add(next.max));
        Extent { min, max, ascii: self.ascii && next.ascii }
    }

    fn either(options: impl Iterator<Item = Extent>) -> Extent {
        let either =
            |a: Extent, b: Extent| Extent { min: a.min.min(b.min), max: a.max.max(b.max), ascii: a.ascii && b.ascii };
        options.reduce(either).unwrap_or(Extent::of(b""))
    }

    /// Of every value that is generated for a field.
    pub fn generated(field: &Field) -> Extent {
        match &field.kind {
            FieldKind::Text { pattern, .. } => {
                let named = field.top.iter().map(|heavy| Extent::of(&heavy.value.joined()));
                Extent::either(named.chain([Extent::of_pattern(&generated(pattern).root)]))
            }
            FieldKind::Choice { values, .. } => Extent::either(values.iter().map(|value| Extent::of(&value.joined()))),
            FieldKind::Uuid => Extent::exactly(36, true),
            FieldKind::TimedId { format, .. } => Extent::exactly(format.outline().len(), true),
            FieldKind::Ip { subnet, .. } if Subnet::in_use(*subnet).is_v4() => Extent::DOTTED,
            FieldKind::Ip { .. } => Extent::IPV6,
            FieldKind::Integer { .. } | FieldKind::Sequence { .. } | FieldKind::Time { .. } => Extent::NUMBER,
            FieldKind::Snowflake { .. } | FieldKind::Decimal { .. } => Extent::NUMBER,
        }
    }

    /// Of the values in a column.
    pub fn measured(column: &Column) -> Extent {
        let Column::Text(texts) = column else { return Extent::NUMBER };
        let (min, max) = rowkey_kernel::strings::lengths(texts.strings());
        Extent { min: min.min(max), max, ascii: rowkey_kernel::is_ascii(texts.strings().data) }
    }

    fn of_pattern(node: &PatternNode) -> Extent {
        match node {
            PatternNode::Class(ranges) => {
                let ends = ranges.iter().flat_map(|&(low, high)| [low, high]);
                Extent::either(ends.map(|end| Extent::exactly(end.len_utf8(), end.is_ascii())))
            }
            PatternNode::Sequence(items) => {
                items.iter().map(Extent::of_pattern).fold(Extent::of(b""), Extent::followed_by)
            }
            PatternNode::Either(options) => Extent::either(options.iter().map(Extent::of_pattern)),
            PatternNode::Repeat { of, min, max } => {
                let (once, max) = (Extent::of_pattern(of), max.unwrap_or(min + OPEN_REPEATS));
                Extent {
                    min: once.min.saturating_mul(*min as usize),
                    max: once.max.saturating_mul(max as usize),
                    ..once
                }
            }
        }
    }
}
