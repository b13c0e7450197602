//! Declarations that describe a sample, so that simulated rows are like its own.

use std::collections::HashMap;

use super::Sample;
use super::infer::{declaration, infer_type};
use crate::base::bytes::Packed;
use crate::base::draft::{Draft, Edit, Setting};
use crate::base::time::{self, MILLIS_PER_DAY};
use crate::design::{Design, is_field_name};
use crate::key::fields::{Column, Field, FieldKind, Pattern, Value, decimal_text};

/// A value is named in `top` from this share of the rows, and from this many times an even share.
const HEAVY_SHARE: f64 = 0.05;
const HEAVY_TIMES: f64 = 3.0;
/// Values up to this long get a class for each place, if all are equally long.
const LONGEST_BY_PLACE: usize = 40;
const MOST_COLUMNS: usize = 32;

/// Whether declarations may hold values of the sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Values {
    Named,
    /// Heavy values become a skew, and bounds are rounded outwards.
    Withheld,
}

/// A column's values, the commonest first, with their counts.
struct Counts {
    values: Vec<(Value, usize)>,
    rows: usize,
}

impl Sample {
    /// A design that has a described field for each column with values. `None` for whole keys.
    pub fn as_design(&self) -> Option<Draft> {
        let is_field = |(name, cells): &&(String, Packed)| is_field_name(name) && cells.total_bytes() > 0;
        let columns = self.columns().iter().filter(is_field).take(MOST_COLUMNS);
        let typed = columns
            .map(|(name, cells)| Edit::set(&format!("fields.{name}"), declaration(infer_type(name, cells), cells)));
        let draft = Draft::default().with(&typed.collect::<Vec<_>>());
        let fields = Design::read(&draft).ok()?.fields;
        (!fields.is_empty()).then(|| draft.with(&self.declarations(&draft, &fields, Values::Named)))
    }

    /// The edits that describe these fields, all of which the sample must feed. They leave a design usable.
    pub fn declarations(&self, draft: &Draft, fields: &[Field], values: Values) -> Vec<Edit> {
        let Ok((usable, _)) = self.audit(fields) else { return Vec::new() };
        let columns = &usable.batch.columns;
        if usable.numbers.is_empty() && fields.len() > 1 {
            // One column that cannot be read does not keep the others from being described.
            return fields.chunks(1).flat_map(|field| self.declarations(draft, field, values)).collect();
        }
        if usable.numbers.is_empty() || columns.len() != fields.len() {
            return Vec::new();
        }
        let counts: Vec<Counts> = columns.iter().map(Counts::of).collect();
        let mut groups: Vec<Vec<Edit>> = Vec::new();
        for ((field, column), counts) in fields.iter().zip(columns).zip(&counts) {
            let path = |name: &str| format!("fields.{}.{name}", field.name);
            groups.push(Vec::from_iter(draft.get(&path("type")).is_none().then(|| Edit::set(&path("type"), "text"))));
            let settings = described(field, column, counts, values);
            groups.push(settings.into_iter().map(|(name, value)| Edit { path: path(name), value }).collect());
        }
        for (index, field) in fields.iter().enumerate() {
            let owner = owner_of(index, columns, &counts).map(|owner| fields[owner].name.as_str());
            groups.extend(owner.map(|owner| vec![Edit::set(&format!("fields.{}.belongs_to", field.name), owner)]));
        }
        // Not every field can have every setting, and the design's reader knows which.
        let mut kept: Vec<Edit> = Vec::new();
        for group in groups {
            if Design::read(&draft.with(&kept).with(&group)).is_ok() {
                kept.extend(group);
            }
        }
        kept
    }
}

type Settings = Vec<(&'static str, Option<Setting>)>;

fn described(field: &Field, column: &Column, counts: &Counts, values: Values) -> Settings {
    if field.span().is_some() {
        let readings = field.readings(column);
        let (first, last) = (readings.iter().min().copied().unwrap_or(0), readings.iter().max().copied().unwrap_or(0));
        let (first_day, last_day) = (first.div_euclid(MILLIS_PER_DAY), last.div_euclid(MILLIS_PER_DAY));
        let from = time::to_iso(first_day * MILLIS_PER_DAY, &time::Zone::default());
        return vec![("from", Some(from.into())), ("span", Some(format!("{}d", last_day - first_day + 1).into()))];
    }
    let numbers = || counts.values.iter().filter_map(|(value, _)| value.number());
    let (least, most) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
    let (least, most) = if values == Values::Named { (least, most) } else { widened(least, most) };
    let distinct = ("distinct", counts.distinct().map(|distinct| Setting::from(distinct as i64)));
    match field.kind {
        FieldKind::Text { .. } => {
            let pattern = ("pattern", pattern(counts).map(Setting::from));
            [vec![pattern, distinct], shares(field, counts, counts.distinct(), values)].concat()
        }
        FieldKind::Integer { .. } => {
            let bounds = vec![("min", Some(least.into())), ("max", Some(most.into()))];
            [bounds, shares(field, counts, Some(most.abs_diff(least).saturating_add(1)), values)].concat()
        }
        FieldKind::Decimal { scale, .. } => {
            vec![("min", Some(decimal_text(least, scale).into())), ("max", Some(decimal_text(most, scale).into()))]
        }
        FieldKind::Ip { .. } => {
            vec![distinct, ("skew", counts.distinct().and_then(|distinct| skew(counts, 0, distinct)))]
        }
        FieldKind::Choice { .. } | FieldKind::Uuid | FieldKind::Sequence { .. } => Vec::new(),
        FieldKind::Time { .. } | FieldKind::Snowflake { .. } | FieldKind::TimedId { .. } => Vec::new(),
    }
}

/// `top` and `skew`, for a field of so many values.
fn shares(field: &Field, counts: &Counts, distinct: Option<u64>, values: Values) -> Settings {
    let Some(distinct) = distinct else { return vec![("top", None), ("skew", None)] };
    let is_heavy = |count: usize| counts.share(count) >= HEAVY_SHARE.max(HEAVY_TIMES / distinct as f64);
    let heavy = counts.values.iter().take_while(|(_, count)| values == Values::Named && is_heavy(*count));
    let share = |count: usize| Setting::from((counts.share(count) * 1_000.0).floor() / 1_000.0);
    let top: Vec<(String, Setting)> = heavy.map(|(value, count)| (field.text_of(value), share(*count))).collect();
    vec![("skew", skew(counts, top.len(), distinct)), ("top", (!top.is_empty()).then_some(Setting::Table(top)))]
}

/// The Zipf exponent that gives the commonest value after the `named` ones its share. `None` if chance explains that.
fn skew(counts: &Counts, named: usize, distinct: u64) -> Option<Setting> {
    let rest = counts.values.get(named..).filter(|rest| !rest.is_empty())?;
    let (most, rows) = (rest[0].1 as f64, rest.iter().map(|(_, count)| *count as f64).sum::<f64>());
    let distinct = distinct.saturating_sub(named as u64).max(1);
    let even = rows / distinct as f64;
    if most <= even + 5.0 * even.sqrt() + 5.0 {
        return None;
    }
    let top_share =
        |skew: f64| Field::new("", FieldKind::Text { pattern: None, distinct: Some(distinct), skew }).top_share();
    let hundredths: Vec<u32> = (1..=1_000).collect();
    let found = hundredths.partition_point(|&skew| top_share(f64::from(skew) / 100.0) < most / rows);
    Some(Setting::from(f64::from(hundredths[found.min(999)]) / 100.0))
}

/// Each bound, moved outwards to two significant digits or to the end of the integers.
fn widened(least: i64, most: i64) -> (i64, i64) {
    let unit = |number: i64| 10_i64.pow(number.unsigned_abs().checked_ilog10().unwrap_or(0).saturating_sub(1));
    let below = least.rem_euclid(unit(least));
    let above = (unit(most) - most.rem_euclid(unit(most))) % unit(most);
    (least.saturating_sub(below), most.saturating_add(above))
}

/// Classes of characters, and no letter or digit of any one value. `None` if no pattern fits them all.
fn pattern(counts: &Counts) -> Option<String> {
    let texts: Vec<Vec<char>> =
        counts.values.iter().filter_map(|(value, _)| Some(value.text()?.chars().collect())).collect();
    let (shortest, longest) = (texts.iter().map(Vec::len).min()?, texts.iter().map(Vec::len).max()?);
    let mut pattern = String::new();
    if shortest == longest && longest <= LONGEST_BY_PLACE {
        let classes: Vec<String> = (0..longest).map(|at| class(texts.iter().map(|text| text[at]))).collect();
        for run in classes.chunk_by(|a, b| a == b) {
            pattern += &if run.len() == 1 { run[0].clone() } else { format!("{}{{{}}}", run[0], run.len()) };
        }
    } else {
        pattern = format!("{}{{{shortest},{longest}}}", class(texts.iter().flatten().copied()));
    }
    let field =
        Field::new("", FieldKind::Text { pattern: Some(Pattern::parse(&pattern).ok()?), distinct: None, skew: 0.0 });
    counts.values.iter().all(|(value, _)| field.allows(value)).then_some(pattern)
}

fn class(seen: impl Iterator<Item = char>) -> String {
    let seen: std::collections::BTreeSet<char> = seen.collect();
    let has = |low: char, high: char| seen.range(low..=high).next().is_some();
    let mut class = String::new();
    for (low, hex_end, after_hex, high) in [('a', 'f', 'g', 'z'), ('A', 'F', 'G', 'Z')] {
        if has(low, high) {
            let is_hex = has('0', '9') && !has(after_hex, high);
            class += &format!("{low}-{}", if is_hex { hex_end } else { high });
        }
    }
    for (low, high) in [('0', '9'), ('一', '龥')] {
        if has(low, high) {
            class += &format!("{low}-{high}");
        }
    }
    for mark in seen.iter().filter(|mark| mark.is_ascii() && !mark.is_ascii_alphanumeric()) {
        class += &if "\\]^-[".contains(*mark) { format!("\\{mark}") } else { mark.to_string() };
    }
    format!("[{class}]")
}

/// The column with the most values of those that follow from this one, if its own values repeat enough to tell.
fn owner_of(own: usize, columns: &[Column], counts: &[Counts]) -> Option<usize> {
    let values = counts[own].values.len();
    let follows = |&other: &usize| {
        let mut owners = HashMap::new();
        let agrees = |row| {
            let owner = columns[other].value(row).joined();
            *owners.entry(columns[own].value(row).joined()).or_insert_with(|| owner.clone()) == owner
        };
        (2..values).contains(&counts[other].values.len()) && (0..counts[own].rows).all(agrees)
    };
    let candidates = (0..columns.len()).filter(|_| 2 * values <= counts[own].rows);
    candidates.filter(follows).max_by_key(|&other| counts[other].values.len())
}

impl Counts {
    fn of(column: &Column) -> Counts {
        let mut all: Vec<Value> = (0..column.len()).map(|row| column.value(row)).collect();
        all.sort_unstable();
        let mut values: Vec<(Value, usize)> =
            all.chunk_by(|a, b| a == b).map(|same| (same[0].clone(), same.len())).collect();
        values.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        Counts { values, rows: all.len() }
    }

    fn share(&self, count: usize) -> f64 {
        count as f64 / self.rows as f64
    }

    fn distinct(&self) -> Option<u64> {
        let frequencies: Vec<usize> = self.values.iter().map(|(_, count)| *count).collect();
        estimated_values(&frequencies).map(|values| values.round() as u64)
    }
}

/// The values that were seen so often each, and those that the ones seen once and twice suggest were missed (Chao's
/// estimate). `None` when none repeats.
pub(crate) fn estimated_values(frequencies: &[usize]) -> Option<f64> {
    let seen = |times: usize| frequencies.iter().filter(|&&count| count == times).count() as f64;
    let (all, once, twice) = (frequencies.len() as f64, seen(1), seen(2));
    (once < all).then(|| all + once * (once - 1.0) / (2.0 * (twice + 1.0)))
}
