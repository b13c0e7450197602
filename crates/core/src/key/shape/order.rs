//! Where a part of the key keeps the order of the number or time that it is made from.
//!
//! Few encodings keep it everywhere: negatives follow positives in binary, `10` sorts before `9` in
//! text, and a cast wraps. So the field's values are cut into stretches, and within each the part
//! never changes direction. It has one width there too, unless it is an encoding of decimals.

mod arithmetic;
mod dates;

pub(crate) use arithmetic::{Chain, Widths, last_where};
pub(crate) use dates::{YEARS, join_dates, split_date};

use crate::base::bytes::{self, KeyRange};
use crate::base::time::Zone;
use crate::base::units::DAY;
use crate::key::fields::Value;
use crate::key::function::Sorting;
use crate::key::{Expr, ExprKind};

/// Enough for every length of a decimal number of either sign.
const MAX_STRETCHES: usize = 48;

/// A cast that wraps more often than this over the field's values is a salt, not an encoding.
const MAX_WRAPS: usize = 4;

/// Values of the field from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub low: i64,
    pub high: i64,
    /// Whether greater values give smaller bytes.
    pub descending: bool,
}

/// How an expression of one numeric field sorts.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub field: usize,
    /// What to evaluate on values that [`Order::cover`] gave.
    pub expr: Expr,
    /// The zone, when the expression prints the time on clocks that change. The stretches and `expr`
    /// are then in wall-clock milliseconds, which do sort.
    pub clocks: Option<Zone>,
    /// Ascending. A value outside all of them is outside the domain asked about, or has no key.
    pub stretches: Vec<Stretch>,
    /// Away from a stretch's ends, at least this many consecutive values share their bytes.
    pub stride: i64,
    /// Whether different values within a stretch give different bytes.
    pub strict: bool,
    /// Whether the keys of one stretch never fall among those of another.
    pub apart: bool,
    /// Whether a value's bytes can start with those of a lesser one, as in Phoenix's `DECIMAL`. The order then
    /// holds only at the end of the key, or before a zero byte.
    pub open_ended: bool,
}

impl Order {
    /// The order of `expr` while its one field is within `domain`. `None` when it has none that we can prove.
    pub fn of(expr: &Expr, domain: (i64, i64)) -> Option<Order> {
        let mut expr = expr.clone();
        let whole = expr.span;
        let (encoding, cropped) = unwrap(&mut expr);
        let is_wrapped = encoding.span != whole;
        let (chain, clocks) = encode(encoding, domain)?;
        let open_ended = chain.widths == Widths::OpenEnded;
        if chain.widths != Widths::Equal && cropped || open_ended && is_wrapped {
            return None;
        }
        let Chain { field, stride, strict, .. } = chain;
        let strict = strict && !cropped && !open_ended && clocks.is_none();
        let mut order = Order { field, expr, clocks, stretches: Vec::new(), stride, strict, apart: true, open_ended };
        let mut ends: Vec<[Vec<u8>; 2]> = Vec::new();
        for (low, high) in chain.pieces {
            order.add(low, high, &mut ends)?;
        }
        let spans: Vec<_> = ends.iter().map(|[a, b]| KeyRange::between(a, b)).collect();
        order.apart = (0..spans.len()).all(|index| spans[..index].iter().all(|other| !other.meets(&spans[index])));
        (!spans.is_empty()).then_some(order)
    }

    /// Adds a stretch, or lengthens the last one if the bytes carry on in the same direction.
    fn add(&mut self, low: i64, high: i64, ends: &mut Vec<[Vec<u8>; 2]>) -> Option<()> {
        let (first, last) = (self.bytes(low)?, self.bytes(high)?);
        if let (Some(stretch), Some([start, end])) = (self.stretches.last_mut(), ends.last_mut()) {
            let rises = *start <= *end && *end < first && first <= last;
            let falls = *start >= *end && *end > first && first >= last;
            if stretch.high + 1 == low && end.len() == first.len() && (rises || falls) {
                (stretch.high, stretch.descending, *end) = (high, falls, last);
                return Some(());
            }
        }
        self.stretches.push(Stretch { low, high, descending: first > last });
        ends.push([first, last]);
        Some(())
    }

    /// The part's bytes for a value within a stretch.
    pub fn bytes(&self, value: i64) -> Option<Vec<u8>> {
        self.expr.bytes_of(self.field, &Value::Number(value))
    }

    /// The part's width, if it is the same in every stretch.
    pub fn width(&self) -> Option<usize> {
        let mut widths = self.stretches.iter().map(|stretch| self.bytes(stretch.low).map(|bytes| bytes.len()));
        let first = widths.next()??;
        widths.all(|width| width == Some(first)).then_some(first)
    }

    /// The least and the greatest of the field's values that a stretch holds.
    pub(crate) fn domain(&self) -> (i64, i64) {
        let instant = |end: i64| self.clocks.as_ref().map_or(end, |zone| zone.instant(end));
        (instant(self.stretches[0].low), instant(self.stretches[self.stretches.len() - 1].high))
    }

    /// The pieces of the stretches that hold the field's values from `low` to `high`, each with
    /// the stretch that it is of.
    pub(crate) fn cover(&self, low: i64, high: i64) -> Vec<(Stretch, &Stretch)> {
        let (low, high) = self.clocks.as_ref().map_or((low, high), |zone| wall_clock(zone, low, high));
        let pieces = self.stretches.iter().map(|whole| {
            (Stretch { low: whole.low.max(low), high: whole.high.min(high), descending: whole.descending }, whole)
        });
        pieces.filter(|(piece, _)| piece.low <= piece.high).collect()
    }

    /// The bounds of the part for a piece of a stretch: from the bytes of the end that sorts first,
    /// to the `prefix_stop` of those of the other. Where the stretches are `apart` and the value a
    /// stride further on has other bytes, they are the stop instead: `0010` reads better than `000:`.
    pub fn bounds(&self, piece: Stretch, whole: &Stretch) -> Option<KeyRange> {
        let (first, last, edge, step) = if piece.descending {
            (piece.high, piece.low, whole.low, -1)
        } else {
            (piece.low, piece.high, whole.high, 1)
        };
        let last_bytes = self.bytes(last)?;
        let beyond = last + step * self.stride.min(last.abs_diff(edge).try_into().unwrap_or(i64::MAX));
        let next = if self.apart { self.bytes(beyond) } else { None };
        let stop = next.filter(|next| *next != last_bytes).unwrap_or_else(|| bytes::prefix_stop(&last_bytes));
        Some(KeyRange { start: self.bytes(first)?, stop })
    }

    /// Whether the bytes of the values from `low` to `high` are apart from those of all other values.
    pub(crate) fn isolates(&self, low: i64, high: i64) -> bool {
        let spans = |low, high| -> Vec<KeyRange> {
            self.cover(low, high).into_iter().filter_map(|(piece, whole)| self.bounds(piece, whole)).collect()
        };
        let below = low.checked_sub(1).map(|end| spans(i64::MIN, end));
        let above = high.checked_add(1).map(|start| spans(start, i64::MAX));
        let inside = spans(low, high);
        below.iter().chain(&above).flatten().all(|other| inside.iter().all(|span| !span.meets(other)))
    }
}

/// The earliest and latest that the zone's clocks show from `low` to `high`. They are not the
/// readings at those two moments if the clocks go back just after the one or just before the other.
fn wall_clock(zone: &Zone, low: i64, high: i64) -> (i64, i64) {
    let (low, high) =
        (low.clamp(YEARS.0 - 2 * DAY, YEARS.1 + 2 * DAY), high.clamp(YEARS.0 - 2 * DAY, YEARS.1 + 2 * DAY));
    let offset = |time: i64| i64::from(zone.offset_at(time.max(low).min(high)));
    let (at_low, at_high) = (offset(low), offset(high));
    let back_after = (at_low - offset(low + DAY)).max(0);
    let back_before = (offset(high - DAY) - at_high).max(0);
    (low + at_low.min(offset(low + back_after)), high + at_high.max(offset(high - back_before)))
}

/// The expression inside any functions that keep or mirror the order of equally long strings, and
/// whether one of them drops the end of the string.
fn unwrap(expr: &mut Expr) -> (&mut Expr, bool) {
    let crops = matches!(expr.kind, ExprKind::Slice { from: None | Some(0), .. });
    let wraps = crops
        || expr.description().is_some_and(|function| match function.sorting {
            Sorting::Kept | Sorting::KeptInDigits | Sorting::Mirrored => true,
            Sorting::Lost | Sorting::KeptInside | Sorting::InStretches(_) | Sorting::InCycles(_) => false,
        });
    if !wraps {
        return (expr, false);
    }
    let (inner, cropped) = match &mut expr.kind {
        ExprKind::Call(_, arguments) => unwrap(&mut arguments[0]),
        ExprKind::Slice { of, .. } => unwrap(of),
        _ => unreachable!("only calls and slices wrap"),
    };
    (inner, cropped || crops)
}

/// Cuts the domain wherever the encoding of a number changes its width or its direction. A date in
/// a zone whose clocks change is rewritten to print wall-clock time, and that zone is returned.
fn encode(expr: &mut Expr, domain: (i64, i64)) -> Option<(Chain, Option<Zone>)> {
    if let ExprKind::Format { time, pattern, zone } = &mut expr.kind {
        return dates::encode(time, pattern, zone, domain);
    }
    let chain = match &expr.kind {
        ExprKind::Call(function, arguments) if !expr.ty.is_number() => Chain::call(*function, arguments, domain)?,
        _ => {
            let mut chain = Chain::of(expr, domain)?;
            chain.decimal(1)?;
            chain
        }
    };
    Some((chain, None))
}
