//! Which fields an expression keeps whole.

use super::facts::Facts;
use crate::key::fields::{Field, Value};
use crate::key::function::OneToOne;
use crate::key::{Expr, ExprKind, Operator};

/// The fields for which different values give different results. A whole digest counts as keeping
/// its input. A join counts as keeping its items, though items of varying width can run together.
pub(crate) fn retained_fields(expr: &Expr, fields: &[Facts]) -> Vec<usize> {
    retained_values(expr, fields).into_iter().filter_map(Expr::as_field).collect()
}

/// The innermost expressions that it keeps whole: fields, and steps that lose something.
pub(super) fn retained_values<'a>(expr: &'a Expr, fields: &[Facts]) -> Vec<&'a Expr> {
    let is_literal = |expr: &Expr| matches!(expr.kind, ExprKind::Literal(ref value) if *value != Value::Number(0));
    let keeps_inputs = match &expr.kind {
        ExprKind::Field(_) | ExprKind::Literal(_) | ExprKind::Format { .. } => false,
        ExprKind::Join(_) => true,
        ExprKind::Binary(Operator::Add | Operator::Subtract | Operator::Xor, left, right) => {
            left.fields().is_empty() || right.fields().is_empty()
        }
        ExprKind::Binary(Operator::Multiply, left, right) => is_literal(left) || is_literal(right),
        ExprKind::Binary(..) => false,
        ExprKind::Slice { of, .. } => {
            let width = Facts::of(expr, fields).joined().width();
            width.is_some() && width == Facts::of(of, fields).joined().width()
        }
        ExprKind::Call(function, arguments) => {
            keeps_input(function.describe().one_to_one, || Facts::of(&arguments[0], fields).range())
        }
    };
    if !keeps_inputs {
        return vec![expr];
    }
    expr.children().into_iter().flat_map(|child| retained_values(child, fields)).collect()
}

fn keeps_input(one_to_one: OneToOne, range: impl Fn() -> Option<(i64, i64)>) -> bool {
    match one_to_one {
        OneToOne::No => false,
        OneToOne::IfSpanFits(bytes) => {
            range().is_some_and(|(min, max)| u128::from(max.abs_diff(min)) < 1 << (8 * bytes))
        }
        OneToOne::IfNotNegative => range().is_some_and(|(min, _)| min >= 0),
        OneToOne::Yes | OneToOne::InPractice => true,
        OneToOne::ButForCase | OneToOne::ButForHexSpelling | OneToOne::ButForFiller(_) => true,
        OneToOne::ButForAddressSpelling => true,
    }
}

/// Whether an expression of one field is proved to keep its values apart. That is stricter than
/// [`retained_fields`], which overlooks what seldom makes two values one.
pub(crate) fn is_one_to_one(expr: &Expr, field: &Field, facts: &[Facts]) -> bool {
    !retained_fields(expr, facts).is_empty() && !expr.walk().iter().any(|inner| may_confuse(inner, field, facts))
}

/// Whether the outermost step, which `retained_fields` passed, can still make two values one.
fn may_confuse(expr: &Expr, field: &Field, facts: &[Facts]) -> bool {
    match &expr.kind {
        ExprKind::Join(items) => items.iter().filter(|item| !item.fields().is_empty()).count() > 1,
        ExprKind::Binary(operator, ..) => *operator == Operator::Multiply,
        ExprKind::Call(function, arguments) => match function.describe().one_to_one {
            OneToOne::ButForCase => {
                let is_digest_of_field = arguments[0].has_digest() && arguments[0].walk().len() == 2;
                !is_digest_of_field
            }
            OneToOne::ButForHexSpelling => {
                let is_uuid = matches!(arguments[0].kind, ExprKind::Field(_)) && field.is_uuid();
                !is_uuid
            }
            // Two spellings of an address are one value.
            OneToOne::ButForAddressSpelling => !(matches!(arguments[0].kind, ExprKind::Field(_)) && field.is_address()),
            OneToOne::ButForFiller(filler) => Facts::of(&arguments[0], facts).joined().alphabet().contains(filler),
            OneToOne::No | OneToOne::Yes | OneToOne::InPractice => false,
            OneToOne::IfSpanFits(_) | OneToOne::IfNotNegative => false,
        },
        ExprKind::Field(_) | ExprKind::Literal(_) | ExprKind::Slice { .. } | ExprKind::Format { .. } => false,
    }
}
