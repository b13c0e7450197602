//! Candidates that spread a table's rows: other splits, or a hash or a salt in front of the key.

use std::ops::RangeInclusive;

use super::candidate::{Approach, Candidate};
use super::maker::Maker;
use crate::advice::keys::{hash_scatter, repeat_chances, without_salt};
use crate::advice::splits::{METHODS, Screen};
use crate::analysis::reads::Query;
use crate::base::draft::Edit;
use crate::base::lists::distinct;
use crate::base::words::{Arg, fixes as say};
use crate::design::splits::Method;
use crate::key::Key;
use crate::key::fields::{FieldKind, Heavy, Value};
use crate::key::rewrite::{Part, Parts, SALT_BUCKETS, Salt, SaltHash, Style, hash_prefix, hex_digits_for};

/// A hash's input is varied enough when chance leaves each region within about this part of its share.
/// The fullest region is then some three times as far out, and still even.
const MAX_SCATTER: f64 = 0.06;

/// Every bucket is a range for some query, so a salt keeps to these many where the table's size allows.
const USUAL_BUCKETS: RangeInclusive<usize> = 8..=64;
const MOST_BUCKETS: usize = 1_000;

/// How many fields are tried as the input of a hash or a salt.
const INPUTS_TRIED: usize = 2;

pub(super) struct EvenSplits {
    pub method: Method,
    /// For a salt, all of its buckets.
    screened_regions: usize,
}

impl Maker<'_> {
    /// Splits that suit the key as it is.
    pub(crate) fn other_splits(&self, regions: usize) -> Approach {
        let mut candidates = Vec::new();
        for even in self.even_splits(self.key(), regions) {
            let label = match even.method {
                Method::Buckets => say::use_buckets(even.screened_regions),
                Method::Hex => say::use_hex(),
                Method::Decimal => say::use_decimal(),
                Method::Uniform => say::use_uniform(),
                Method::Fitted | Method::None | Method::Range | Method::Manual => say::use_fitted(),
            };
            candidates.push(Candidate::new(label, Vec::new()).split_by(even.method, regions));
        }
        candidates
    }

    /// The methods under which a few rows lie evenly. Whole keys that start with a time outgrow any fitted splits.
    pub(crate) fn even_splits(&self, key: Option<&Key>, regions: usize) -> Vec<EvenSplits> {
        let screen = Screen::new(key, self.drawn(), regions);
        let leads_with_time = self.scenario.sample.as_ref().is_some_and(|sample| sample.leading_time().is_some());
        let methods = METHODS.into_iter().filter(|&method| !(method == Method::Fitted && leads_with_time));
        let even = |method| Some(EvenSplits { method, screened_regions: screen.even_regions(method)?.count() });
        methods.filter_map(even).collect()
    }

    /// A hash, which spreads best, and a salt, which keeps a range scan to one range for each bucket.
    pub fn prefixes(&self, regions: usize) -> Vec<Approach> {
        match self.key() {
            Some(key) => vec![self.salted_if_heavy(key, regions), self.hashed(key, regions), self.salted(key)],
            None => Vec::new(),
        }
    }

    /// A salt for the named heavy values of the key's first field, so that reads of all other values stay one scan.
    fn salted_if_heavy(&self, key: &Key, regions: usize) -> Approach {
        let fields = key.used_fields();
        let Some((&first, others)) = fields.split_first() else { return Vec::new() };
        let field = &key.fields[first];
        let heavy: Vec<&Heavy> = field.top.iter().filter(|heavy| heavy.share * regions as f64 > 1.0).collect();
        let Some(greatest) = heavy.iter().map(|heavy| heavy.share).reduce(f64::max) else { return Vec::new() };
        let values: Vec<Value> = heavy.iter().map(|heavy| heavy.value.clone()).collect();

        let fewest = (greatest * regions as f64).ceil() as usize;
        let mut candidates = Vec::new();
        // Splits cannot divide a bucket, so the fewest may leave the regions uneven.
        for buckets in [fewest, 4 * fewest].map(|buckets| buckets.min(MOST_BUCKETS)) {
            let varied = self.varied_fields(key, buckets).into_iter().find(|varied| others.contains(varied));
            let Some(input) = varied.or(others.last().copied()).map(|input| &key.fields[input]) else { break };
            let salt = Salt { hash: SaltHash::usual_for(input.ty()), buckets, style: Style::Text };
            let source = led_by(salt.only_for(&Part::field(input), field, &values), key);
            let names: Arg = values.iter().map(|value| field.text_of(value)).collect();
            let candidate = Candidate::new(say::salt_heavy(names, buckets), vec![Edit::set("key", source)]);
            candidates.push(candidate.split_by(Method::Fitted, regions));
        }
        candidates
    }

    /// Hex digits of an MD5: of a varied field, so that reads by that field stay one scan, or else of the whole key.
    pub fn hashed(&self, key: &Key, regions: usize) -> Approach {
        let body = without_salt(key);
        let fields = self.varied_fields(&body, regions).into_iter().take(INPUTS_TRIED);
        let mut inputs: Vec<Part> = fields.map(|field| Part::field(&key.fields[field])).collect();
        if !self.has_too_few_values(key, regions) {
            inputs.push(Part::rest_of(&body, 0));
        }
        let mut candidates = Vec::new();
        for input in distinct(inputs) {
            let prefix = hash_prefix(&input, hex_digits_for(regions));
            let label = say::lead_with(prefix.source());
            let source = led_by(prefix, &body);
            if source != key.source {
                candidates.push(Candidate::new(label, vec![Edit::set("key", source)]).split_by(Method::Hex, regions));
            }
        }
        candidates
    }

    /// A salt from a varied field, or else from a sequence or a time, with a region for each bucket.
    pub fn salted(&self, key: &Key) -> Approach {
        let body = without_salt(key);
        let mut moving = body.used_fields();
        moving.retain(|&field| key.fields[field].moves_with_time());
        // Rows that are written together can share their time, but not their place in a sequence.
        moving.sort_by_key(|&field| !matches!(key.fields[field].kind, FieldKind::Sequence { .. }));

        let mut candidates = Vec::new();
        for buckets in self.bucket_counts() {
            let inputs = self.varied_fields(&body, buckets).into_iter().chain(moving.iter().copied());
            for field in inputs.take(INPUTS_TRIED).map(|field| &key.fields[field]) {
                let salt = Salt { hash: SaltHash::usual_for(field.ty()), buckets, style: Style::Text };
                let edits = vec![Edit::set("key", led_by(salt.of(&Part::field(field)), &body))];
                candidates.push(
                    Candidate::new(say::use_salt(&field.name, buckets), edits).split_by(Method::Buckets, buckets),
                );
            }
        }
        candidates
    }

    /// A bucket for each region that the table's size needs, and then the usual few. Each server gets as many.
    fn bucket_counts(&self) -> Vec<usize> {
        let model = &self.scenario.model;
        let for_size =
            if model.sizing.declared { model.sizing.regions.min(MOST_BUCKETS as u64) as usize } else { SALT_BUCKETS };
        let usual = for_size.clamp(*USUAL_BUCKETS.start(), *USUAL_BUCKETS.end());
        let counts = [for_size.max(usual), usual];
        distinct(counts.map(|count| count.next_multiple_of(model.servers).min(MOST_BUCKETS)))
    }

    /// The key's fields that can fill so many places and do not follow time. Those that queries fix come first,
    /// since a query that knows a hash's input need not try every prefix.
    fn varied_fields(&self, key: &Key, places: usize) -> Vec<usize> {
        let chances = repeat_chances(self.scenario, &key.fields, self.drawn());
        let mut fields = key.used_fields();
        fields.retain(|&field| !key.fields[field].moves_with_time());
        fields.retain(|&field| hash_scatter(chances[field], places) <= MAX_SCATTER);

        let mut weights = vec![0.0; key.fields.len()];
        for typed in &self.scenario.model.design.queries {
            // A query that cannot be read has a finding of its own.
            let Ok(query) = Query::parse(&typed.condition, &key.fields) else { continue };
            for condition in query.conditions.iter().filter(|condition| condition.one_of.is_some()) {
                weights[condition.field] += typed.weight;
            }
        }
        fields.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        fields
    }

    /// In effect, how many values the key's fields have between them.
    pub(crate) fn values_of(&self, key: &Key) -> f64 {
        let chances = repeat_chances(self.scenario, &key.fields, self.drawn());
        1.0 / key.used_fields().iter().map(|&field| chances[field]).product::<f64>()
    }

    /// Whether even a hash of the whole key would leave so many regions uneven.
    pub(crate) fn has_too_few_values(&self, key: &Key, regions: usize) -> bool {
        hash_scatter(1.0 / self.values_of(key), regions) > 2.0 * MAX_SCATTER
    }
}

fn led_by(prefix: Part, body: &Key) -> String {
    Parts::from(vec![prefix, Part::rest_of(body, 0)]).source()
}
