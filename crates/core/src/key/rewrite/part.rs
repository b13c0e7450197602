//! One part of a key that is being written.

use crate::base::time::{MILLIS_PER_DAY, Period};
use crate::key::fields::{Field, FieldKind, Type};
use crate::key::{Expr, ExprKind, Key, quote_name, quote_text};

/// An expression that is fit to stand beside a `+`.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    source: String,
    ty: Type,
    /// Whether it is a letter in single quotes, which Java adds to a number.
    is_char: bool,
}

impl Part {
    pub(super) fn new(source: String, ty: Type) -> Part {
        Part { source, ty, is_char: false }
    }

    /// One of a key's expressions, as it was typed.
    pub fn of(key: &Key, expr: &Expr) -> Part {
        let typed = expr.span.of(&key.source);
        let needs_brackets = matches!(
            &expr.kind,
            ExprKind::Binary(operator, left, _) if operator.is_bitwise() && left.span.start == expr.span.start
        );
        let source = if needs_brackets { format!("({typed})") } else { typed.to_owned() };
        Part { source, ty: expr.ty, is_char: expr.is_java_char(&key.source) }
    }

    /// The key from its part at `first` to its end, as it was typed.
    pub(crate) fn rest_of(key: &Key, first: usize) -> Part {
        match &key.parts[first..] {
            [only] => Part::of(key, only),
            parts => {
                let typed = key.source[parts[0].span.start..].trim_end();
                Part::new(typed.to_owned(), Type::of_join(parts.iter().map(|part| part.ty)))
            }
        }
    }

    pub fn field(field: &Field) -> Part {
        Part::named(&field.name, if field.scale().is_some() { Type::Text } else { field.ty() })
    }

    /// The field as rows hold it: for a decimal, its unscaled value.
    pub fn stored(field: &Field) -> Part {
        let value = Part::field(field);
        if field.scale().is_some() { value.inside("unscaled", Type::Long) } else { value }
    }

    /// Bytes that sort as the field's values do, if its text does not.
    pub fn in_order(field: &Field) -> Option<Part> {
        let value = Part::field(field);
        if field.is_address() {
            return Some(value.inside("ip_bytes", Type::Bytes));
        }
        field.scale().map(|_| value.inside("ordered_decimal", Type::Bytes))
    }

    /// The period that holds a field's time: a number, or for months and local days a date.
    pub(crate) fn period_of(field: &Field, period: Period) -> Part {
        let name = quote_name(&field.name);
        let is_local =
            field.zone().is_some_and(|zone| zone.fixed_offset() != Some(0)) && period.millis >= MILLIS_PER_DAY;
        match (&field.kind, period.pattern()) {
            (FieldKind::Time { .. }, Some(pattern)) if period.months > 0 || is_local => {
                Part::new(format!("format({name}, \"{pattern}\")"), Type::Text)
            }
            (FieldKind::Time { .. }, _) => Part::new(format!("{name} / {}", period.millis), Type::Long),
            (FieldKind::Snowflake { epoch, .. }, _) => {
                Part::new(format!("add({name} >> 22, {epoch}) / {}", period.millis), Type::Long)
            }
            // The time in an id that is text cannot be divided.
            (FieldKind::TimedId { .. }, _) => Part::field(field),
            (
                FieldKind::Text { .. }
                | FieldKind::Integer { .. }
                | FieldKind::Choice { .. }
                | FieldKind::Uuid
                | FieldKind::Sequence { .. }
                | FieldKind::Ip { .. }
                | FieldKind::Decimal { .. },
                _,
            ) => Part::field(field),
        }
    }

    /// A field that the design may not have yet.
    pub fn named(name: &str, ty: Type) -> Part {
        Part::new(quote_name(name), ty)
    }

    pub fn literal(bytes: &[u8]) -> Part {
        Part::new(quote_text(bytes), if str::from_utf8(bytes).is_ok() { Type::Text } else { Type::Bytes })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn ty(&self) -> Type {
        self.ty
    }

    /// Whether Java would read `self + next` at the start of a key as a sum, which the key language refuses.
    pub(crate) fn adds_to(&self, next: &Part) -> bool {
        match (self.ty.is_number(), next.ty.is_number()) {
            (true, true) => true,
            (true, false) => next.is_char,
            (false, true) => self.is_char,
            (false, false) => false,
        }
    }

    pub(super) fn inside(&self, function: &str, ty: Type) -> Part {
        Part::new(format!("{function}({})", self.source), ty)
    }

    pub fn text(&self) -> Part {
        self.inside("text", Type::Text)
    }

    pub fn padded(&self, width: usize) -> Part {
        Part::new(format!("pad({}, {width})", self.source), Type::Text)
    }

    /// Padded to the digits of its greatest value.
    pub(crate) fn padded_up_to(&self, max: i64) -> Part {
        self.padded(max.to_string().len())
    }

    /// `bytes` is 1, 2, 4 or 8.
    pub fn big_endian(&self, bytes: usize) -> Part {
        self.inside(&format!("int{}", 8 * bytes), Type::Bytes)
    }

    /// Eight bytes behind a tag, in which negative numbers sort first.
    pub fn ordered(&self) -> Part {
        self.inside("ordered_int64", Type::Bytes)
    }

    pub(crate) fn padded_right(&self, width: usize, filler: u8) -> Part {
        Part::new(format!("pad_right({}, {width}, {})", self.source, quote_text(&[filler])), Type::Text)
    }

    pub(crate) fn hexed(&self) -> Part {
        self.inside("hex", Type::Text)
    }

    pub(crate) fn inverted(&self) -> Part {
        self.inside("desc", Type::Bytes)
    }

    pub(crate) fn unhexed(&self) -> Part {
        self.inside("unhex", Type::Bytes)
    }

    pub fn reversed(&self) -> Part {
        self.inside("reverse", if self.ty == Type::Bytes { Type::Bytes } else { Type::Text })
    }

    pub(crate) fn newest_first(&self) -> Part {
        self.inside("reverse_time", Type::Long)
    }

    /// The 16 bytes of its MD5.
    pub fn digest(&self) -> Part {
        self.inside("md5_bytes", Type::Bytes)
    }

    /// The first letters or bytes of a call or a field.
    pub fn first(&self, length: usize) -> Part {
        Part::new(format!("{}[0:{length}]", self.source), self.ty)
    }

    pub fn floor_mod(&self, modulus: &Part) -> Part {
        Part::new(format!("floor_mod({}, {})", self.source, modulus.source), modulus.ty)
    }
}
