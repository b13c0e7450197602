//! Which tables a query must be run on, where there is one for each period.

use super::condition::{Condition, Operand, Query};
use crate::design::calendar::Calendar;
use crate::key::fields::Field;

/// A time past these, about the years 0 and 10,000, is an open end and not a table's date.
const DATES: std::ops::Range<i64> = -62_000_000_000_000..254_000_000_000_000;

/// When the period of each of those tables starts, earliest first. `None` if the query's values do not keep it to
/// `most` of them or fewer.
pub(crate) fn periods_reached(calendar: &Calendar, query: &Query, fields: &[Field], most: usize) -> Option<Vec<i64>> {
    let clock = calendar.place_of_clock(fields)?;
    let Condition { one_of, low, high, .. } = query.condition(clock)?;
    let millis = |operand: &Operand| millis(&fields[clock], operand);
    let mut starts = Vec::new();
    if let Some(listed) = one_of {
        for operand in listed {
            starts.push(calendar.start(millis(operand)?));
        }
        starts.sort_unstable();
        starts.dedup();
    } else {
        let (low, high) = (low.as_ref()?, high.as_ref()?);
        // Ids of the last millisecond can lie below a bound that is left out.
        let leaves_out_its_time = !high.included && fields[clock].zone().is_some();
        let last = millis(&high.operand)? - i64::from(leaves_out_its_time);
        let mut start = calendar.start(millis(&low.operand)?);
        while start <= last && starts.len() <= most {
            starts.push(start);
            start = calendar.next_start(start).max(start + 1);
        }
    }
    (1..=most).contains(&starts.len()).then_some(starts)
}

/// The start of a period that the query reaches, by whichever bound it gives.
pub(super) fn a_period_reached(calendar: &Calendar, query: &Query, fields: &[Field]) -> Option<i64> {
    let clock = calendar.place_of_clock(fields)?;
    let Condition { low, high, .. } = query.condition(clock)?;
    let from = low.as_ref().and_then(|low| millis(&fields[clock], &low.operand));
    let until = || Some(millis(&fields[clock], &high.as_ref()?.operand)? - 1);
    Some(calendar.start(from.or_else(until)?))
}

fn millis(clock: &Field, operand: &Operand) -> Option<i64> {
    clock.millis(operand.value()?).filter(|time| DATES.contains(time))
}
