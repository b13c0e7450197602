//! `[writes]` and `table.one_row_per`, which name fields and so are checked once those are read.

use super::declare::settings;
use super::kinds::{Duration, Number, Parsed};
use super::section::Section;
use crate::base::draft::Setting;
use crate::base::error::Error;
use crate::base::time::Period;
use crate::base::units;
use crate::base::words::{Arg, Message, workload as say};
use crate::design::entity::{Entity, Member};
use crate::design::{FurtherWrites, Table};
use crate::key::fields::{Field, Late};

/// Requests a second.
const MAX_RATE: f64 = 1e12;

settings! {
    /// `[writes]`.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Workload {
        /// Puts a second, on average.
        rate: Option<f64> = Parsed(rate);
        /// The peak, in times the average.
        peak: f64 = Number(1.0, 1e6), default "1";
        /// The field in whose order rows are written.
        ordered_by: Option<String> = Parsed(|name| Ok(name.trim().to_owned()));
        /// The share of rows that arrive after their time, and by how many milliseconds at most.
        late: f64 = Number(0.0, 1.0), default "0";
        late_by: i64 = Duration(1), default "1h";
    }
}

/// A count such as `200k`, or a fraction.
pub(super) fn rate(text: &str) -> Result<f64, Error> {
    let rate = units::count(text).map(|count| count as f64).or_else(|_| units::number(text))?;
    if rate > 0.0 && rate <= MAX_RATE { Ok(rate) } else { Err(say::bad_rate(text.trim(), MAX_RATE).into()) }
}

fn find<'a>(fields: &'a [Field], name: &str) -> Result<&'a Field, Error> {
    fields.iter().find(|field| field.name == name).ok_or_else(|| {
        let names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
        Error::from(say::no_such_field(name, names.iter().copied().collect::<Arg>())).suggest_nearest(name, &names)
    })
}

/// Tells the time that orders the writes how late they come.
pub(super) fn apply(writes: &Workload, fields: &mut [Field]) -> Result<(), Error> {
    let fail = |path: &str, message: Message| Error::from(message).in_setting(path);
    let ordered_by = writes.ordered_by.as_deref();
    if let Some(name) = ordered_by {
        let field = find(fields, name).map_err(|error| error.in_setting("writes.ordered_by"))?;
        if !field.moves_with_time() {
            return Err(fail("writes.ordered_by", say::does_not_rise(name)));
        }
    }
    if writes.late == 0.0 {
        return Ok(());
    }
    let mut times =
        fields.iter_mut().filter(|field| field.zone().is_some() && ordered_by.is_none_or(|name| name == field.name));
    match (times.next(), times.next()) {
        (Some(time), None) => time.late = Some(Late { share: writes.late, by: writes.late_by }),
        _ => return Err(fail("writes.late", say::late_needs_time())),
    }
    Ok(())
}

pub(super) fn entity(table: &Table, fields: &[Field]) -> Result<Option<Entity>, Error> {
    let typed: Vec<String> = table.one_row_per.iter().map(Setting::text).collect();
    let mut members: Vec<Member> = Vec::new();
    for item in typed.iter().flat_map(|item| item.split([',', '，'])).map(str::trim).filter(|item| !item.is_empty()) {
        let member = member(item, fields).map_err(|error| error.in_setting("table.one_row_per"))?;
        if members.iter().any(|earlier| earlier.field == member.field) {
            return Err(Error::from(say::member_twice(&member.field)).in_setting("table.one_row_per"));
        }
        members.push(member);
    }
    if members.is_empty() {
        return match table.further_writes {
            Some(_) => Err(Error::from(say::further_needs_entity()).in_setting("table.further_writes")),
            None => Ok(None),
        };
    }
    let has_period = members.iter().any(|member| member.period.is_some());
    let usual = if has_period { FurtherWrites::Cells } else { FurtherWrites::Updates };
    Ok(Some(Entity { members, further_writes: table.further_writes.unwrap_or(usual) }))
}

/// `user`, or `time/1h`.
fn member(item: &str, fields: &[Field]) -> Result<Member, Error> {
    let Some((name, period)) = item.rsplit_once('/').filter(|_| find(fields, item).is_err()) else {
        return Ok(Member { field: find(fields, item)?.name.clone(), period: None });
    };
    let field = find(fields, name.trim())?;
    if field.span().is_none() {
        return Err(say::period_needs_time(&field.name).into());
    }
    Ok(Member { field: field.name.clone(), period: Some(Period::parse(period)?) })
}
