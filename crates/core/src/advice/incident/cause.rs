//! What the keys say of the load within a region.

use crate::advice::drift::steady_prefix;
use crate::analysis::diagnosis::{Spread, is_hot_end};
use crate::base::bytes;
use crate::base::words::{Arg, Message, incident as say};
use crate::data::rows::Drawn;
use crate::data::sample::{PieceKind, structure};
use crate::data::scenario::Scenario;
use crate::design::descriptor::KeptPrefix;
use crate::import::Table;
use crate::key::Key;
use crate::key::decode::written;

const KEYS_USED: usize = 100_000;
/// Fewer keys than this in a region say too little of where to split it.
const FEWEST_KEYS: usize = 50;

#[derive(Default)]
pub(super) struct Keys<'a> {
    key: Option<&'a Key>,
    drawn: Drawn,
    /// In key order.
    rows: Vec<Row>,
    /// Whether the key starts with something that moves with time.
    follows_time: bool,
    kept_prefix: Option<KeptPrefix>,
}

/// New rows go to one end of their steady prefix, so a split can part two prefixes and never one.
struct Row {
    steady: Vec<u8>,
    key: Vec<u8>,
    /// Its place among the drawn rows.
    place: usize,
}

/// Where to split a region, and the share of its load that comes before.
pub(super) struct Cut {
    pub key: Vec<u8>,
    pub before: f64,
}

impl<'a> Keys<'a> {
    pub fn new(rows: Option<&'a Scenario>, kept_prefix: Option<KeptPrefix>) -> Keys<'a> {
        let Some(scenario) = rows else { return Keys::default() };
        let (key, drawn) = (scenario.model.key.as_ref(), scenario.spread(KEYS_USED));
        let steady = match key {
            Some(key) => steady_prefix(key, &drawn).map(|prefix| drawn.keys_under(&prefix)),
            None => before_time(&drawn),
        };
        let Some(steady) = steady else { return Keys { follows_time: true, ..Keys::default() } };
        // Simulated values are not the table's, and one stretch of keys is no sample of it.
        let is_fair = scenario.sample.is_some() && !scenario.is_partial_scan();
        let pairs = steady.iter().zip(drawn.keys.iter()).enumerate().filter(|(_, (_, key))| is_fair && !key.is_empty());
        let mut rows: Vec<Row> =
            pairs.map(|(place, (steady, key))| Row { steady: steady.to_vec(), key: key.to_vec(), place }).collect();
        rows.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        Keys { key, drawn, rows, follows_time: false, kept_prefix }
    }

    pub fn are_known(&self) -> bool {
        self.follows_time || self.rows.len() >= FEWEST_KEYS
    }

    pub fn keep_prefixes_whole(&self) -> bool {
        self.kept_prefix.is_some() && !self.rows.is_empty()
    }

    fn within(&self, start: &[u8], end: &[u8]) -> &[Row] {
        let place = |bound: &[u8]| self.rows.partition_point(|row| row.key.as_slice() < bound);
        let rows =
            &self.rows[place(start)..if end.is_empty() { self.rows.len() } else { place(end).max(place(start)) }];
        if rows.len() < FEWEST_KEYS { &[] } else { rows }
    }

    /// The boundary between two steady prefixes that comes nearest to halving a region's load.
    pub fn cut(&self, start: &[u8], end: &[u8]) -> Option<Cut> {
        let rows = self.within(start, end);
        let whole =
            |at: usize| self.kept_prefix.as_ref().map_or(&rows[at].steady[..], |kept| kept.of(&rows[at].steady));
        let boundaries = (1..rows.len()).filter(|&at| whole(at) != whole(at - 1) && whole(at) > start);
        let at = boundaries.min_by_key(|&at| (2 * at).abs_diff(rows.len()))?;
        let (before, after) = (&rows[at - 1].key, whole(at));
        let shared = bytes::common_prefix(before, after);
        Some(Cut { key: after.get(..=shared)?.to_vec(), before: at as f64 / rows.len() as f64 })
    }

    /// Why the region at the top of `spread` is hot.
    pub fn cause(&self, table: &Table, spread: &Spread) -> Message {
        if self.follows_time {
            return say::follows_time();
        }
        let region = &table.regions[spread.top];
        let rows =
            region.start.as_ref().zip(region.end.as_ref()).map_or(&[][..], |(start, end)| self.within(start, end));
        if rows.is_empty() {
            return if is_hot_end(table, spread) { say::needs_keys_for_end() } else { say::needs_keys() };
        }
        let share_of = |count: usize| count as f64 / rows.len() as f64;
        let commonest =
            rows.chunk_by(|a, b| a.steady == b.steady).max_by_key(|same| same.len()).expect("there are rows");
        if share_of(commonest.len()) >= 0.5 {
            let value = self
                .heavy_values(commonest)
                .map_or_else(|| say::prefix(bytes::to_text(&commonest[0].steady)), |heavy| heavy.0);
            let is_one_row = commonest[0].key == commonest[commonest.len() - 1].key;
            let say = if is_one_row { say::one_row } else { say::one_end };
            return say(value, share_of(commonest.len()));
        }
        match self.heavy_values(rows) {
            Some((value, count)) => say::heavy_but_spread(value, share_of(count)),
            None => say::many_values(),
        }
    }

    /// The values of the key's first fields that most of these rows share, and how many rows those are.
    fn heavy_values(&self, rows: &[Row]) -> Option<(Message, usize)> {
        let key = self.key?;
        let (mut named, mut count) = (Vec::new(), 0);
        for field in key.used_fields().into_iter().take_while(|&field| !key.fields[field].moves_with_time()) {
            let mut values: Vec<_> = rows.iter().map(|row| self.drawn.batch.columns[field].value(row.place)).collect();
            values.sort_unstable();
            let Some(most) = values.chunk_by(|a, b| a == b).find(|same| 2 * same.len() >= rows.len()) else { break };
            named.push(say::value(&key.fields[field].name, written(&key.fields[field], &most[0])));
            count = most.len();
        }
        (!named.is_empty()).then(|| (say::values(named.into_iter().collect::<Arg>()), count))
    }
}

/// Whole keys up to what looks like a time. `None` if nothing but constants comes before it.
fn before_time(drawn: &Drawn) -> Option<bytes::Packed> {
    let pieces = structure(&drawn.keys);
    let Some(time) = pieces.iter().position(|piece| matches!(piece.kind, PieceKind::Time { .. })) else {
        return Some(drawn.keys.clone());
    };
    let varies = pieces[..time].iter().any(|piece| !matches!(piece.kind, PieceKind::Constant(_)));
    varies.then(|| drawn.keys.iter().map(|key| &key[..pieces[time].offset.min(key.len())]).collect())
}
