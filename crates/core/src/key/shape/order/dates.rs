//! Which date patterns sort as time does.

use super::DAY;
use super::arithmetic::Chain;
use crate::base::error::Span;
use crate::base::time::{DateItem, DateLetter, DatePattern, Zone};
use crate::key::{Expr, ExprKind};

/// The first and last millisecond of the years 1 to 9999 in UTC, in which `yyyy` is four digits that rise.
pub(crate) const YEARS: (i64, i64) = (-62_135_769_600_000, 253_402_300_799_999);

/// The years in which `yy` rises: 2000 to 2099.
const CENTURY: (i64, i64) = (946_684_800_000, 4_102_444_799_999);

/// The leading items of a pattern that sort as time does.
struct SortedHead {
    items: usize,
    /// The shortest period that they tell apart.
    period: i64,
}

fn sorted_head(pattern: &DatePattern) -> Option<SortedHead> {
    let mut before = None;
    let mut period = None;
    for (index, item) in pattern.items.iter().enumerate() {
        let &DateItem::Letter { letter, count } = item else { continue };
        let Some(finer) = sorted_period(before, letter, count) else {
            return Some(SortedHead { items: index, period: period? });
        };
        before = Some(letter);
        period = Some(finer);
    }
    Some(SortedHead { items: pattern.items.len(), period: period? })
}

/// A letter's shortest period, if it has one width and is the next finer unit after the letter before it.
fn sorted_period(before: Option<DateLetter>, letter: DateLetter, count: usize) -> Option<i64> {
    use DateLetter::*;
    let (sorts, period) = match letter {
        // October 1582 lost ten days. Two ys are the year within its century, and three Ms a month's name.
        Year => (before.is_none() && (count >= 4 || count == 2), 355 * DAY),
        Month => (before == Some(Year) && count == 2, 21 * DAY),
        DayOfYear => (before == Some(Year) && count >= 3, DAY),
        Day => (before == Some(Month) && count >= 2, DAY),
        Hour => ((before == Some(Day) || before == Some(DayOfYear)) && count >= 2, 3_600_000),
        Minute => (before == Some(Hour) && count >= 2, 60_000),
        Second => (before == Some(Minute) && count >= 2, 1_000),
        Millisecond => (before == Some(Second) && count >= 3, 1),
        WeekYear | Week | WeekdayNumber | WeekdayName | HalfDay => return None,
        Hour1To24 | Hour0To11 | Hour1To12 | Offset | IsoOffset => return None,
    };
    sorts.then_some(period)
}

/// Splits a date whose pattern stops sorting part of the way, as `yyyyMMddhhmm` does, into the
/// part that sorts and the rest.
pub(crate) fn split_date(expr: &Expr) -> Option<[Expr; 2]> {
    let ExprKind::Format { time, pattern, zone } = &expr.kind else { return None };
    let (head, rest) = pattern.items.split_at(sorted_head(pattern)?.items);
    let date = |items: &[DateItem]| {
        let source = items.iter().map(spell).collect();
        let pattern = DatePattern { source, items: items.to_vec() };
        Expr { kind: ExprKind::Format { time: time.clone(), pattern, zone: zone.clone() }, ..*expr }
    };
    (!rest.is_empty()).then(|| [date(head), date(rest)])
}

/// One date for `first + between + second`, if they print the same time and more of it then sorts.
pub(crate) fn join_dates(first: &Expr, between: &str, second: &Expr) -> Option<Expr> {
    let (ExprKind::Format { time, pattern, zone }, ExprKind::Format { time: again, pattern: more, zone: same }) =
        (&first.kind, &second.kind)
    else {
        return None;
    };
    let mut items = pattern.items.clone();
    let literal = (!between.is_empty()).then(|| DateItem::Literal(between.to_owned()));
    for item in literal.iter().chain(&more.items) {
        match (items.last_mut(), item) {
            (Some(DateItem::Literal(text)), DateItem::Literal(next)) => text.push_str(next),
            _ => items.push(item.clone()),
        }
    }
    let joined = DatePattern { source: items.iter().map(spell).collect(), items };
    let is_finer = sorted_head(&joined)?.period < sorted_head(pattern)?.period;
    (is_finer && time.kind == again.kind && zone == same).then(|| Expr {
        kind: ExprKind::Format { time: time.clone(), pattern: joined, zone: zone.clone() },
        ty: first.ty,
        span: Span::new(first.span.start, second.span.end),
    })
}

fn spell(item: &DateItem) -> String {
    match item {
        DateItem::Letter { letter, count } => letter.repeated(*count),
        DateItem::Literal(text) if text.contains(|letter: char| letter.is_ascii_alphabetic()) => {
            format!("'{}'", text.replace('\'', "''"))
        }
        DateItem::Literal(text) => text.replace('\'', "''"),
    }
}

/// As `super::encode`, for a date. Times outside the years in which the pattern sorts are dropped.
pub(super) fn encode(
    time: &Expr,
    pattern: &DatePattern,
    zone: &mut Zone,
    domain: (i64, i64),
) -> Option<(Chain, Option<Zone>)> {
    let period = sorted_head(pattern).filter(|head| head.items == pattern.items.len())?.period;
    let short_year = pattern.items.contains(&DateItem::Letter { letter: DateLetter::Year, count: 2 });
    let (first, last) = if short_year { CENTURY } else { YEARS };
    let clocks = zone.fixed_offset().is_none().then(|| std::mem::take(zone));
    let margin = if clocks.is_some() { DAY } else { 0 };
    let mut chain = Chain::of(time, (domain.0.saturating_sub(margin), domain.1.saturating_add(margin)))?;
    if clocks.is_some() && !chain.is_plain() {
        return None;
    }
    let offset = i64::from(zone.offset_at(0));
    chain.keep((first - offset).into(), (last - offset).into())?;
    chain.coarsen(period.into());
    Some((chain, clocks))
}
