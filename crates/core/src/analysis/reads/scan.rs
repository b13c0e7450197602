//! A recipe evaluated for one set of values: the bytes to give HBase.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::condition::{Bound, Condition, Operand, Query};
use super::fuzzy::Rule;
use super::recipe::{End, Filter, Loop, Piece, Recipe, Step, TextRange, Values};
use super::regex::{Regex, Term};
use crate::base::bytes::{KeyRange, MAX_KEY_LENGTH, Packed, prefix_stop};
use crate::key::fields::Value;
use crate::key::shape::order::{Order, Stretch};
use crate::key::{Expr, Key};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scan {
    /// Sorted and not overlapping. By themselves they hold every row that the query matches.
    pub ranges: Vec<KeyRange>,
    /// Whether each range is one key, its start.
    pub gets: bool,
    /// A `FuzzyRowFilter`, unless there are none.
    pub rules: Vec<Rule>,
    pub regex: Option<Regex>,
}

impl Scan {
    /// Whether the filter lets the key through.
    pub(super) fn passes(&self, key: &[u8]) -> bool {
        (self.rules.is_empty() || self.rules.iter().any(|rule| rule.passes(key)))
            && self.regex.as_ref().is_none_or(|regex| regex.matches(key))
    }
}

impl Recipe {
    /// `query` is the one that was planned, with its parameters bound.
    pub fn scan(&self, key: &Key, query: &Query) -> Scan {
        let values = Bindings { key, query };
        let mut ranges = Vec::new();
        // They are the same behind every prefix.
        let number_bounds = if let End::Numbers(order) = &self.end { values.numbers(order) } else { Vec::new() };
        values.each(&self.loops, &mut |row| {
            let steps: Vec<Cow<[Vec<u8>]>> = self.steps.iter().map(|step| values.step(step, row)).collect();
            each_prefix(&steps, &mut Vec::new(), &mut |prefix| {
                values.end(&self.end, &number_bounds, prefix, &mut ranges)
            });
        });
        let ranges = if self.joins_neighbours { KeyRange::join(ranges) } else { KeyRange::merge(ranges) };
        let mut scan = Scan { ranges, gets: self.end == End::Key, ..Scan::default() };
        match &self.filter {
            Some(filter) if filter.fuzzy => scan.rules = values.rules(filter),
            Some(filter) => scan.regex = values.regex(filter),
            None => return scan,
        }
        // A filter that no value is left for passes no row.
        if scan.rules.is_empty() && scan.regex.is_none() { Scan::default() } else { scan }
    }
}

/// Calls `visit` with `prefix` and each way to go on from it, which takes one string from every step.
fn each_prefix(steps: &[Cow<[Vec<u8>]>], prefix: &mut Vec<u8>, visit: &mut dyn FnMut(&[u8])) {
    let Some((first, rest)) = steps.split_first() else { return visit(prefix) };
    let length = prefix.len();
    for bytes in first.iter() {
        prefix.truncate(length);
        prefix.extend_from_slice(bytes);
        each_prefix(rest, prefix, visit);
    }
}

struct Bindings<'a> {
    key: &'a Key,
    query: &'a Query,
}

fn joined(expr: &Expr, row: &[Value]) -> Option<Vec<u8>> {
    expr.eval(row, 0).ok().map(Value::into_joined)
}

fn distinct(strings: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    let packed: Packed = strings.iter().collect();
    let mut sorted = packed.sorted();
    sorted.dedup();
    sorted.into_iter().map(<[u8]>::to_vec).collect()
}

impl Bindings<'_> {
    fn values(&self, Loop { field, values }: &Loop) -> Vec<Value> {
        let condition = self.query.condition(*field);
        let mut values = match values {
            Values::Listed => {
                let list = condition.into_iter().flat_map(|condition| condition.one_of.iter().flatten());
                list.filter_map(Operand::value).cloned().collect()
            }
            Values::Declared(values) => values.clone(),
            &Values::Between(low, high) => (low..=high).map(Value::Number).collect(),
        };
        values.retain(|value| self.key.fields[*field].allows(value) && condition.is_none_or(|c| c.is_within(value)));
        values
    }

    /// Calls `visit` with a row for each combination of the loops' values.
    fn each(&self, loops: &[Loop], visit: &mut dyn FnMut(&[Value])) {
        let lists: Vec<Vec<Value>> = loops.iter().map(|each| self.values(each)).collect();
        let mut row = vec![Value::Number(0); self.key.fields.len()];
        for mut number in 0..lists.iter().map(Vec::len).product() {
            for (each, list) in loops.iter().zip(&lists) {
                row[each.field] = list[number % list.len()].clone();
                number /= list.len();
            }
            visit(&row);
        }
    }

    fn cover<'o>(&self, order: &'o Order) -> Vec<(Stretch, &'o Stretch)> {
        let limits = self.query.condition(order.field).and_then(|condition| condition.narrow((i64::MIN, i64::MAX)));
        limits.map(|(low, high)| order.cover(low, high)).unwrap_or_default()
    }

    fn step<'s>(&self, step: &'s Step, row: &[Value]) -> Cow<'s, [Vec<u8>]> {
        match step {
            Step::Computed(expr) => joined(expr, row).into_iter().collect(),
            Step::HeavyBuckets(buckets, heavy) if !heavy.values.contains(&row[heavy.field]) => buckets[..1].into(),
            Step::Buckets(buckets) | Step::HeavyBuckets(buckets, _) => buckets.into(),
            Step::Periods(order) => {
                let mut periods = Vec::new();
                for (piece, _) in self.cover(order) {
                    let mut moment = piece.low;
                    while moment < piece.high {
                        periods.extend(order.bytes(moment));
                        moment = moment.saturating_add(order.stride);
                    }
                    periods.extend(order.bytes(piece.high));
                }
                distinct(periods).into()
            }
        }
    }

    /// The first bytes of a segment whose field has a `like`.
    fn start(&self, field: usize, expr: &Expr) -> Option<Vec<u8>> {
        let prefix = self.query.condition(field)?.prefix.as_ref()?.value()?;
        expr.bytes_of(field, prefix)
    }

    fn end(&self, end: &End, number_bounds: &[KeyRange], prefix: &[u8], ranges: &mut Vec<KeyRange>) {
        match end {
            // HBase has no such row, and refuses to get one.
            End::Key if prefix.is_empty() || prefix.len() > MAX_KEY_LENGTH => {}
            End::Key => ranges.push(KeyRange::key(prefix)),
            End::Prefix => ranges.push(KeyRange::prefix(prefix)),
            End::StartsWith { field, expr } => {
                ranges.extend(self.start(*field, expr).map(|start| KeyRange::prefix(&[prefix, &start].concat())));
            }
            End::Numbers(_) => {
                for bounds in number_bounds {
                    let stop =
                        if bounds.stop.is_empty() { prefix_stop(prefix) } else { [prefix, &bounds.stop].concat() };
                    ranges.push(KeyRange { start: [prefix, &bounds.start].concat(), stop });
                }
            }
            End::Text(text) => {
                if let Some(condition) = self.query.condition(text.field) {
                    text_ranges(text, condition, prefix, ranges);
                }
            }
        }
    }

    /// The bounds of an ordered segment's own bytes.
    fn numbers(&self, order: &Order) -> Vec<KeyRange> {
        let mut ranges = Vec::new();
        let Some(Condition { low, high, .. }) = self.query.condition(order.field) else { return ranges };
        for (piece, whole) in self.cover(order) {
            // Where a bound has no bytes, the whole prefix is read: too much, but never too little.
            let mut bounds = order.bounds(piece, whole).unwrap_or(KeyRange::prefix(&[]));
            // Where the query has no bound, the prefix's own end reads better than the year 9999.
            let (first, last) = if piece.descending { (high, low) } else { (low, high) };
            for (bound, bytes) in [(first, &mut bounds.start), (last, &mut bounds.stop)] {
                if bound.is_none() && order.stretches.len() == 1 {
                    bytes.clear();
                }
            }
            ranges.push(bounds);
        }
        ranges
    }

    fn fixed(&self, piece: &Piece, row: &[Value]) -> Option<Vec<u8>> {
        match piece {
            Piece::Computed(expr) => joined(expr, row),
            Piece::StartsWith { field, expr } => self.start(*field, expr),
            Piece::Any(_) | Piece::Until(_) | Piece::Rest => None,
        }
    }

    fn rules(&self, filter: &Filter) -> Vec<Rule> {
        let mut rules = Vec::new();
        self.each(&filter.loops, &mut |row| {
            let mut rule = Rule::default();
            for piece in &filter.pieces {
                let (bytes, mask) = match (piece, self.fixed(piece, row)) {
                    (&Piece::Any(width), _) => (vec![b'?'; width], 1),
                    (_, Some(bytes)) => (bytes, 0),
                    (_, None) => return,
                };
                rule.key.extend(bytes);
                rule.mask.resize(rule.key.len(), mask);
            }
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        });
        rules
    }

    fn regex(&self, filter: &Filter) -> Option<Regex> {
        let term = |piece: &Piece| match *piece {
            Piece::Any(width) => Some(Term::Any(width)),
            Piece::Until(byte) => Some(Term::Run(Some(byte))),
            Piece::Rest => Some(Term::Run(None)),
            Piece::Computed(_) | Piece::StartsWith { .. } => {
                let mut strings = Vec::new();
                self.each(&filter.loops, &mut |row| strings.extend(self.fixed(piece, row)));
                (!strings.is_empty()).then(|| Term::OneOf(distinct(strings)))
            }
        };
        filter.pieces.iter().map(term).collect::<Option<_>>().map(Regex)
    }
}

fn text_ranges(text: &TextRange, condition: &Condition, prefix: &[u8], ranges: &mut Vec<KeyRange>) {
    fn read(bound: &Option<Bound>) -> Option<(&str, bool)> {
        bound.as_ref().and_then(|bound| Some((bound.operand.text()?, bound.included)))
    }
    let start_of = |value: &str| [prefix, value.as_bytes()].concat();
    let keys_of = |value: &str| {
        if text.last {
            KeyRange::key(&start_of(value))
        } else {
            KeyRange::prefix(&[start_of(value), text.closing.clone()].concat())
        }
    };
    let start = match read(&condition.low) {
        Some((low, false)) if text.in_order && !keys_of(low).stop.is_empty() => keys_of(low).stop,
        Some((low, _)) => start_of(low),
        None => prefix.to_vec(),
    };
    let Some((high, included)) = read(&condition.high) else {
        return ranges.push(KeyRange { start, stop: prefix_stop(prefix) });
    };
    // Nothing is less than the empty text, and an empty stop row would mean the table's end.
    if included || !high.is_empty() {
        ranges.push(KeyRange { start, stop: if included { keys_of(high).stop } else { start_of(high) } });
    }
    if text.last {
        return;
    }
    for (end, _) in high.char_indices() {
        let shorter = &high[..end];
        if shorter.len() >= text.min_len && condition.is_within(&Value::Text(shorter.to_owned())) {
            ranges.push(keys_of(shorter));
        }
    }
}
