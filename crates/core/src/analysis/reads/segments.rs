//! The key as the planner sees it: a flat list of segments, each with its bytes and its order.

use crate::key::fields::{Field, Type, Value};
use crate::key::function::{Layout, Sorting};
use crate::key::shape::order::{Order, YEARS, join_dates, split_date};
use crate::key::shape::{Facts, Language, is_one_to_one};
use crate::key::{Expr, ExprKind, Function, Key};

/// From 1600 to 9999, in which a date's year is four digits by any calendar.
pub(super) const DATES: (i64, i64) = (-11_676_096_000_000, YEARS.1);

/// `Facts` allows some days for zones and weeks, which must not reach the year 10000.
const LAST_MONTH: i64 = 30 * 86_400_000;

/// Up to the year 2286, when epoch times grow a digit.
const THIRTEEN_DIGITS: (i64, i64) = (DATES.0, 9_999_999_999_999);

/// From 1901 to 2106: the times whose seconds fit 32 bits, with or without a sign.
const SECONDS_IN_32_BITS: (i64, i64) = (-(1 << 31) * 1000, (1 << 32) * 1000 - 1);

/// The most values of a segment that are compared with each other.
const FEW_STRINGS: usize = 256;

pub(super) struct Segment {
    pub expr: Expr,
    /// The part of the key that it starts in.
    pub part: usize,
    pub fields: Vec<usize>,
    pub language: Language,
    pub width: Option<usize>,
    /// Whether no value starts with another, so that matching one shows where the segment ends.
    pub prefix_free: bool,
    pub literal: Option<Vec<u8>>,
    pub repeatable: bool,
    /// The field that different bytes are proved to mean different values of.
    pub keeps: Option<usize>,
    pub order: Option<Order>,
}

/// `expected_ranges` has the values that each numeric field is expected to take.
pub(super) fn segments(key: &Key, facts: &[Facts], expected_ranges: &[Option<(i64, i64)>]) -> Vec<Segment> {
    let mut segments = Vec::new();
    for (part, whole) in with_dates_joined(&key.parts) {
        for expr in flatten(&whole) {
            let segment = Segment::new(key, part, expr, facts, expected_ranges);
            if segment.literal.as_ref().is_none_or(|bytes| !bytes.is_empty()) {
                segments.push(segment);
            }
        }
    }
    drop_unended_orders(&mut segments);
    segments
}

/// An open-ended encoding sorts only at the end of the key, or before a zero byte.
fn drop_unended_orders(segments: &mut [Segment]) {
    for at in 1..segments.len() {
        let is_zero = segments[at].literal.as_ref().is_some_and(|bytes| bytes.starts_with(&[0]));
        segments[at - 1].order.take_if(|order| order.open_ended && !is_zero);
    }
}

/// The parts with their indexes. A date that the next part continues, as `yyyyMMdd` is by `HHmmss`, is joined with it.
fn with_dates_joined(parts: &[Expr]) -> Vec<(usize, Expr)> {
    let mut joined: Vec<(usize, Expr)> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        // A text literal may stand between the two.
        let (between, parts_back) = match joined.last().map(|(_, last)| &last.kind) {
            Some(ExprKind::Literal(Value::Text(text))) => (text.as_str(), 2),
            _ => ("", 1),
        };
        if let Some(at) = joined.len().checked_sub(parts_back)
            && let Some(date) = join_dates(&joined[at].1, between, part)
        {
            joined.truncate(at + 1);
            joined[at].1 = date;
        } else {
            joined.push((index, part.clone()));
        }
    }
    joined
}

/// Expressions whose joined forms, end to end, are that of `expr`.
fn flatten(expr: &Expr) -> Vec<Expr> {
    let byte =
        |byte| vec![Expr { kind: ExprKind::Literal(Value::Bytes(vec![byte])), ty: Type::Bytes, span: expr.span }];
    match (&expr.kind, expr.description().map(|function| function.layout)) {
        (ExprKind::Join(items), _) | (ExprKind::Call(_, items), Some(Layout::Unchanged)) => {
            items.iter().flat_map(flatten).collect()
        }
        (ExprKind::Call(_, items), Some(Layout::Between(before, after))) => {
            [byte(before), flatten(&items[0]), byte(after)].concat()
        }
        _ => split_date(expr).map_or_else(|| vec![expr.clone()], Vec::from),
    }
}

pub(super) fn prints_date(expr: &Expr) -> bool {
    expr.walk().iter().any(|inner| matches!(inner.kind, ExprKind::Format { .. }))
}

/// What `expr` can be. Where it prints a date, times are taken to be within [`DATES`].
pub(super) fn language(expr: &Expr, fields: &[Field], facts: &[Facts]) -> Language {
    if !prints_date(expr) {
        return Facts::of(expr, facts).joined();
    }
    let dated = |(field, facts): (&Field, &Facts)| match facts.range() {
        Some((low, high)) if field.ty() == Type::Time && low <= DATES.1 - LAST_MONTH && high >= DATES.0 => {
            Facts::between(low.max(DATES.0), if high > DATES.1 { DATES.1 - LAST_MONTH } else { high })
        }
        _ => facts.clone(),
    };
    Facts::of(expr, &fields.iter().zip(facts).map(dated).collect::<Vec<_>>()).joined()
}

/// The order over all that the field is declared to be. Failing that, or for a time if it has fewer
/// stretches, the order over a usual domain that holds `expected`, which a plan then has to assume.
pub(super) fn order(expr: &Expr, field: &Field, declared: (i64, i64), expected: (i64, i64)) -> Option<Order> {
    let within = |(low, high): (i64, i64)| {
        if low <= expected.0 && expected.1 <= high { Order::of(expr, (low, high)) } else { None }
    };
    if field.ty() != Type::Time {
        // An integer with no `min` or no `max` is assumed to fit the `int` that it is cast to.
        let low = if declared.0 == i64::MIN { i32::MIN.into() } else { declared.0 };
        let high = if declared.1 == i64::MAX { i32::MAX.into() } else { declared.1 };
        return Order::of(expr, declared).or_else(|| within((low, high)));
    }
    let orders = [declared, DATES, THIRTEEN_DIGITS].into_iter().filter_map(within);
    orders.min_by_key(|order| order.stretches.len()).or_else(|| within(SECONDS_IN_32_BITS))
}

impl Segment {
    fn new(key: &Key, part: usize, expr: Expr, facts: &[Facts], expected_ranges: &[Option<(i64, i64)>]) -> Segment {
        let language = language(&expr, &key.fields, facts);
        let width = language.width();
        let mut segment = Segment {
            part,
            fields: expr.fields(),
            width,
            prefix_free: width.is_some() || expr.ends_itself() || language.is_prefix_free(FEW_STRINGS),
            language,
            literal: expr.constant().map(|value| value.joined()),
            repeatable: expr.is_repeatable(),
            keeps: None,
            order: None,
            expr,
        };
        if let [field] = segment.fields[..] {
            if segment.repeatable && is_one_to_one(&segment.expr, &key.fields[field], facts) {
                segment.keeps = Some(field);
            }
            if let (Some(declared), Some(expected)) = (facts[field].range(), expected_ranges[field]) {
                segment.order = order(&segment.expr, &key.fields[field], declared, expected);
            }
        }
        segment
    }

    /// Its fields, less these.
    pub fn fields_outside(&self, fields: &[usize]) -> Vec<usize> {
        self.fields.iter().copied().filter(|field| !fields.contains(field)).collect()
    }

    pub fn is_field(&self) -> bool {
        matches!(self.expr.kind, ExprKind::Field(_))
    }

    /// An expression that turns a prefix of the segment's text field into a prefix of the segment.
    pub fn prefix_expr(&self) -> Option<&Expr> {
        fn maps_bytes(expr: &Expr) -> bool {
            match &expr.kind {
                ExprKind::Field(_) => expr.ty == Type::Text,
                ExprKind::Call(Function::ToBytes, of) => maps_bytes(&of[0]),
                ExprKind::Call(function, of) => {
                    matches!(function.describe().layout, Layout::Spelt | Layout::Inverted) && maps_bytes(&of[0])
                }
                _ => false,
            }
        }
        let unpadded = match &self.expr.kind {
            ExprKind::Call(function, of) if matches!(function.describe().layout, Layout::Filled(_)) => of.first()?,
            _ => &self.expr,
        };
        maps_bytes(unpadded).then_some(unpadded)
    }

    /// Whether its bytes fall as its text field rises. `None` unless they have one width and sort by that text.
    pub fn descends_with_text(&self, field: &Field) -> Option<bool> {
        fn descends(expr: &Expr, field: &Field) -> Option<bool> {
            match &expr.kind {
                ExprKind::Field(_) => (expr.ty == Type::Text).then_some(false),
                ExprKind::Call(Function::Unhex, of) => {
                    (field.is_uuid() && matches!(of[0].kind, ExprKind::Field(_))).then_some(false)
                }
                ExprKind::Call(function, of) => {
                    let function = function.describe();
                    match (function.layout, function.sorting) {
                        (Layout::Unchanged | Layout::Spelt, Sorting::Kept) => descends(&of[0], field),
                        (Layout::Inverted, Sorting::Mirrored) => descends(&of[0], field).map(|falls| !falls),
                        _ => None,
                    }
                }
                _ => None,
            }
        }
        self.width.and(descends(&self.expr, field))
    }

    /// Whether the first byte of `next` shows where this segment ends.
    pub fn is_ended_by(&self, next: &Segment) -> bool {
        let alphabet = self.language.alphabet();
        next.language.min_len() > 0 && !next.language.bytes_at(0).iter().any(|byte| alphabet.contains(byte))
    }
}
