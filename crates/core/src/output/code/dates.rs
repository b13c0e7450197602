//! `SimpleDateFormat` patterns for languages that do not have that class.
//!
//! Runs of letters that the language's own formatter prints alike go to it. Every other letter is
//! worked out as a number and padded.

use super::dialect::Dialect;
use super::printer::Printer;
use super::templates::{around, fill};
use crate::base::time::{DateItem, DateLetter, DatePattern, Zone};
use crate::base::words::export as say;
use crate::key::fields::Type;
use crate::key::{Expr, ExprKind, Key};

/// The zone to which Spark's session is set: the key's own, unless it has several.
pub(super) fn session_zone(key: &Key) -> Option<&str> {
    let mut zones = key.parts.iter().flat_map(Expr::walk).filter_map(|expr| match &expr.kind {
        ExprKind::Format { zone, .. } => Some(zone.name()),
        _ => None,
    });
    let first = zones.next()?;
    Some(if zones.all(|zone| zone == first) { first } else { "UTC" })
}

/// The item in the notation of Python's `strftime` or Spark's `date_format`, where that prints the same.
pub(super) fn native(item: &DateItem, dialect: Dialect) -> Option<String> {
    match *item {
        DateItem::Literal(ref text) => text.bytes().all(|byte| b"-_:/.| ".contains(&byte)).then(|| text.clone()),
        DateItem::Letter { letter, count } if dialect == Dialect::Spark => {
            spark_count(letter, count).map(|count| letter.repeated(count))
        }
        DateItem::Letter { letter, count } => python_directive(letter, count).map(str::to_owned),
    }
}

/// How many of the letter make Spark print what `count` make Java print.
fn spark_count(letter: DateLetter, count: usize) -> Option<usize> {
    use DateLetter::*;
    match letter {
        Year => matches!(count, 1 | 2 | 4).then_some(count),
        Month | WeekdayName => Some(count.min(4)),
        Day | Hour | Hour1To24 | Hour0To11 | Hour1To12 | Minute | Second => (count <= 2).then_some(count),
        DayOfYear => (count <= 3).then_some(count),
        Millisecond => (count == 3).then_some(count),
        IsoOffset => Some(count),
        HalfDay | Offset => Some(1),
        WeekYear | Week | WeekdayNumber => None,
    }
}

fn python_directive(letter: DateLetter, count: usize) -> Option<&'static str> {
    use DateLetter::*;
    match letter {
        Year if count == 2 => Some("%y"),
        Year => (count <= 4).then_some("%Y"),
        Month if count >= 4 => Some("%B"),
        Month if count == 3 => Some("%b"),
        Month => (count == 2).then_some("%m"),
        Day => (count == 2).then_some("%d"),
        DayOfYear => (count == 3).then_some("%j"),
        WeekdayName => Some(if count <= 3 { "%a" } else { "%A" }),
        HalfDay => Some("%p"),
        Hour => (count == 2).then_some("%H"),
        Hour1To12 => (count == 2).then_some("%I"),
        Minute => (count == 2).then_some("%M"),
        Second => (count == 2).then_some("%S"),
        Offset => Some("%z"),
        WeekYear | Week | WeekdayNumber | Hour1To24 | Hour0To11 | Millisecond | IsoOffset => None,
    }
}

/// A letter's number in Python and in Spark, from the local time `$0` and the epoch milliseconds `@1`.
fn number(letter: DateLetter) -> [&'static str; 2] {
    use DateLetter::*;
    match letter {
        Year => ["$0.year", "year($0)"],
        WeekYear => ["_saturday($0).year", "year(next_day(date_sub($0, 1), 'SAT'))"],
        Week => {
            ["(_saturday($0).timetuple().tm_yday + 6) // 7", "(dayofyear(next_day(date_sub($0, 1), 'SAT')) + 6) div 7"]
        }
        Month => ["$0.month", "month($0)"],
        Day => ["$0.day", "day($0)"],
        DayOfYear => ["$0.timetuple().tm_yday", "dayofyear($0)"],
        WeekdayNumber => ["$0.isoweekday()", "weekday($0) + 1"],
        Hour => ["$0.hour", "hour($0)"],
        Hour1To24 => ["$0.hour or 24", "(hour($0) + 23) % 24 + 1"],
        Hour0To11 => ["$0.hour % 12", "hour($0) % 12"],
        Hour1To12 => ["$0.hour % 12 or 12", "(hour($0) + 11) % 12 + 1"],
        Minute => ["$0.minute", "minute($0)"],
        Second => ["$0.second", "second($0)"],
        Millisecond => ["@1 % 1000", "pmod($1, 1000)"],
        WeekdayName | HalfDay | Offset | IsoOffset => unreachable!("these print no number, and have other spellings"),
    }
}

impl Printer<'_> {
    /// Code for `format(time, pattern)`.
    pub fn date(&mut self, time: &Expr, pattern: &DatePattern, zone: &Zone) -> String {
        let millis = self.value(time);
        if self.dialect == Dialect::Java {
            return format!("{}.get().format(new Date({millis}))", self.date_format(pattern, zone));
        }
        let is_python = self.dialect == Dialect::Python;
        let local = if is_python {
            format!("_local({millis}, {})", self.zone(zone))
        } else {
            self.spark_time(time, pattern, zone)
        };
        let mut pieces = Vec::new();
        let mut run = String::new();
        for item in pattern.items.iter().map(Some).chain([None]) {
            let spelling = item.and_then(|item| native(item, self.dialect));
            // Spark would read two like letters in a row as one longer field.
            let touches = |next: &String| {
                !is_python && next.starts_with(|first: char| first.is_ascii_alphabetic() && run.ends_with(first))
            };
            if !run.is_empty() && spelling.as_ref().is_none_or(touches) {
                let text = self.dialect.text(&std::mem::take(&mut run));
                pieces.push(if is_python {
                    format!("{local}.strftime({text})")
                } else {
                    format!("date_format({local}, {text})")
                });
            }
            match (spelling, item) {
                (Some(spelling), _) => run += &spelling,
                (None, Some(DateItem::Literal(text))) => pieces.push(self.dialect.text(text)),
                (None, Some(&DateItem::Letter { letter, count })) => {
                    pieces.push(self.letter(letter, count, &local, &millis))
                }
                (None, None) => {}
            }
        }
        self.concat(pieces, Type::Text)
    }

    fn letter(&self, letter: DateLetter, count: usize, local: &str, millis: &str) -> String {
        if letter == DateLetter::IsoOffset {
            return format!("_iso_offset({local}, {count})");
        }
        let [python, spark] = number(letter);
        let number =
            fill(self.dialect.pick(["", python, spark]), [0; 2], &mut |_, index| [local, millis][index].to_owned());
        let number = if (letter, count) == (DateLetter::WeekYear, 2) { number + " % 100" } else { number };
        around(
            self.dialect.pick(["", "format($0, \"0$ad\")", "format_string('%0$ad', $0)"]),
            [count as i64, 0],
            &number,
        )
    }

    /// The Java constant that holds the pattern's formatter.
    pub(crate) fn date_format(&mut self, pattern: &DatePattern, zone: &Zone) -> String {
        let arguments = [&pattern.source, zone.name()].map(|text| self.dialect.text(text));
        self.constant("DATE_FORMAT", format!("dateFormat({})", arguments.join(", ")))
    }

    /// Python's object for a zone.
    pub fn zone(&mut self, zone: &Zone) -> String {
        match zone.fixed_offset() {
            Some(0) => "timezone.utc".to_owned(),
            Some(offset) if offset % 3_600_000 == 0 => {
                self.constant("_ZONE", format!("timezone(timedelta(hours={}))", offset / 3_600_000))
            }
            Some(offset) => self.constant("_ZONE", format!("timezone(timedelta(seconds={}))", offset / 1000)),
            None => self.constant("_ZONE", format!("ZoneInfo({})", self.dialect.text(zone.name()))),
        }
    }

    /// A timestamp that shows the zone's clock in the session's zone.
    fn spark_time(&mut self, time: &Expr, pattern: &DatePattern, zone: &Zone) -> String {
        let timestamp = match time.kind {
            ExprKind::Field(index) if time.ty == Type::Time => self.fields[index].clone(),
            _ => format!("timestamp_millis({})", self.value(time)),
        };
        if session_zone(self.key) == Some(zone.name()) {
            timestamp
        } else if pattern.items.iter().any(|item| matches!(item, DateItem::Letter { letter, .. } if letter.is_offset()))
        {
            self.refuse(say::spark_offsets(), time)
        } else {
            format!("from_utc_timestamp({timestamp}, {})", self.dialect.text(zone.name()))
        }
    }
}
