//! Which fields some parts keep whole between them, as `id % 16` and `id / 16` do, or `p[7:]` and `p[0:7]`.

use super::facts::Facts;
use super::retained::retained_values;
use crate::key::eval::slice_bounds;
use crate::key::fields::Value;
use crate::key::function::OneToOne;
use crate::key::same::is_written_alike;
use crate::key::{Expr, ExprKind, Function, Operator};

/// A text with no greatest length is tried at this many bytes past its least.
const LONG_TEXT: usize = 256;

/// As [`retained_fields`](super::retained_fields), for all of a key's parts. It serves estimates, and is no proof.
pub(crate) fn retained_together(parts: &[Expr], fields: &[Facts]) -> Vec<usize> {
    let mut values: Vec<&Expr> = parts.iter().flat_map(|part| retained_values(part, fields)).collect();
    let mut pieces: Vec<Piece> = values.iter().filter_map(|value| Piece::of(value)).collect();
    while let Some(Piece { whole, cut }) = pieces.pop() {
        let others = pieces.extract_if(.., |piece| is_written_alike(piece.whole, whole));
        let cuts: Vec<Cut> = others.map(|piece| piece.cut).chain([cut]).collect();
        if cover(&cuts, &Facts::of(whole, fields)) {
            values.extend(retained_values(whole, fields));
        }
    }
    values.into_iter().filter_map(Expr::as_field).collect()
}

struct Piece<'a> {
    whole: &'a Expr,
    cut: Cut,
}

#[derive(Clone, Copy)]
enum Cut {
    /// `whole / unit % modulus`.
    Digits {
        unit: u128,
        modulus: Option<u128>,
    },
    Slice {
        from: Option<i32>,
        to: Option<i32>,
    },
}

impl Piece<'_> {
    fn of(expr: &Expr) -> Option<Piece<'_>> {
        if let ExprKind::Slice { of, from, to } = &expr.kind {
            return Some(Piece { whole: of, cut: Cut::Slice { from: *from, to: *to } });
        }
        let (rest, modulus) = remainder(expr).map_or((expr, None), |(rest, modulus)| (rest, Some(modulus)));
        let (whole, unit) = quotient(rest).unwrap_or((rest, 1));
        (unit > 1 || modulus.is_some()).then_some(Piece { whole, cut: Cut::Digits { unit, modulus } })
    }
}

/// What it takes a remainder of, and by what.
fn remainder(expr: &Expr) -> Option<(&Expr, u128)> {
    match &expr.kind {
        ExprKind::Binary(Operator::Remainder, of, by) => Some((of, positive(by)?)),
        ExprKind::Binary(Operator::And, of, mask) => {
            let by = positive(mask)? + 1;
            by.is_power_of_two().then_some((of, by))
        }
        ExprKind::Call(Function::FloorMod, arguments) => Some((&arguments[0], positive(&arguments[1])?)),
        ExprKind::Call(function, arguments) => match function.describe().one_to_one {
            OneToOne::IfSpanFits(bytes) => Some((&arguments[0], 1 << (8 * bytes))),
            _ => None,
        },
        _ => None,
    }
}

/// What it divides, and by what.
fn quotient(expr: &Expr) -> Option<(&Expr, u128)> {
    match &expr.kind {
        ExprKind::Binary(Operator::Divide, of, by) => Some((of, positive(by)?)),
        ExprKind::Binary(Operator::ShiftRight | Operator::ShiftUnsigned, of, bits) => Some((of, 1 << positive(bits)?)),
        _ => None,
    }
}

fn positive(expr: &Expr) -> Option<u128> {
    let Value::Number(number @ 1..) = expr.constant()? else { return None };
    Some(number as u128)
}

fn cover(cuts: &[Cut], whole: &Facts) -> bool {
    if let Some((least, greatest)) = whole.range() {
        return cover_numbers(cuts, greatest.abs_diff(least).into());
    }
    let strings = whole.joined();
    let lengths = [strings.min_len(), strings.max_len().unwrap_or(strings.min_len() + LONG_TEXT)];
    lengths.into_iter().all(|length| {
        let bounds =
            |cut: &Cut| if let Cut::Slice { from, to } = *cut { slice_bounds(length, from, to).ok() } else { None };
        let slices: Vec<(usize, usize)> = cuts.iter().filter_map(bounds).collect();
        let is_sliced = |offset: usize| slices.iter().any(|&(start, end)| (start..end).contains(&offset));
        (0..length).all(|offset| is_sliced(offset) || strings.bytes_at(offset).len() == 1)
    })
}

/// Whether the cuts tell apart all numbers that lie within `spread` of each other.
fn cover_numbers(cuts: &[Cut], spread: u128) -> bool {
    // The number's remainder by this is known so far.
    let mut known = 1_u128;
    while known <= spread {
        let reach = |cut: &Cut| match *cut {
            Cut::Digits { unit, modulus } if known.is_multiple_of(unit) => {
                Some(modulus.map_or(u128::MAX, |modulus| unit * modulus))
            }
            Cut::Digits { .. } | Cut::Slice { .. } => None,
        };
        match cuts.iter().filter_map(reach).max() {
            Some(further) if further > known => known = further,
            _ => return false,
        }
    }
    true
}
