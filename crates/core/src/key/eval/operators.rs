//! What the operators and slices do to one value. The evaluator and the batch builder both come through these.

use super::Fault;
use crate::key::Operator;
use crate::key::fields::Type;

/// Cuts a result to its type's width, as Java's arithmetic does.
#[inline(always)]
pub(super) fn wrap(number: i64, ty: Type) -> i64 {
    if ty == Type::Int { (number as i32).into() } else { number }
}

#[inline(always)]
pub(super) fn arithmetic(operator: Operator, ty: Type, left: i64, right: i64) -> Result<i64, Fault> {
    Ok(match operator {
        Operator::Divide | Operator::Remainder if right == 0 => return Err(Fault::DivisionByZero),
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide => left.wrapping_div(right),
        Operator::Remainder => left.wrapping_rem(right),
        Operator::And => left & right,
        Operator::Xor => left ^ right,
        Operator::ShiftLeft => left.wrapping_shl(right as u32),
        Operator::ShiftRight => left.wrapping_shr(right as u32),
        Operator::ShiftUnsigned if ty == Type::Int => (left as u32).wrapping_shr(right as u32).into(),
        Operator::ShiftUnsigned => (left as u64).wrapping_shr(right as u32) as i64,
    })
}

/// `bytes[from:to]`, counted in UTF-16 units if `ty` is text.
#[inline]
pub(super) fn slice(bytes: &[u8], ty: Type, from: Option<i32>, to: Option<i32>) -> Result<&[u8], Fault> {
    if ty == Type::Bytes || bytes.is_ascii() {
        return slice_bounds(bytes.len(), from, to).map(|(from, to)| &bytes[from..to]);
    }
    let units = |byte: u8| usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xF0);
    let (from, to) = slice_bounds(bytes.iter().map(|&byte| units(byte)).sum(), from, to)?;
    let offset = |unit: usize| {
        let (mut at, mut passed) = (0, 0);
        while at < bytes.len() && (passed < unit || units(bytes[at]) == 0) {
            passed += units(bytes[at]);
            at += 1;
        }
        if passed == unit || from == to { Ok(at) } else { Err(Fault::SplitCharacter) }
    };
    Ok(&bytes[offset(from)?..offset(to)?])
}

#[inline]
pub(in crate::key) fn slice_bounds(length: usize, from: Option<i32>, to: Option<i32>) -> Result<(usize, usize), Fault> {
    let place = |bound: i32| if bound < 0 { length.checked_add_signed(bound as isize) } else { Some(bound as usize) };
    let bounds = from.map_or(Some(0), place).zip(to.map_or(Some(length), place));
    bounds.filter(|&(from, to)| from <= to && to <= length).ok_or(Fault::SliceOutOfRange { length })
}
