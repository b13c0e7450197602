//! The regions' shares without counting, for a key that starts with a digest of many different values.
//! Each digit of such a digest is equally likely, so a region's share is the width of its range.

use libm::log;

use crate::data::scenario::Scenario;
use crate::key::fields::Type;
use crate::key::function::Hashing;
use crate::key::shape::{self, Facts};
use crate::key::{Expr, ExprKind};

/// A digest of few values is lumpy. Shares are calculated only if that moves the fullest region's ratio by less than this.
const GREATEST_MARGIN: f64 = 0.02;

/// A split key that is longer than the digest is placed among what follows the digest in this many keys.
const TAILS: usize = 4_096;

pub(crate) struct ExactShares {
    pub shares: Vec<f64>,
    /// How far the fullest region's ratio to the mean may be from what these give.
    pub margin: f64,
}

/// How a key starts: constant bytes, then digits of a digest.
pub(super) struct DigestLead {
    constant: Vec<u8>,
    /// Ascending.
    alphabet: Vec<u8>,
    digits: usize,
    margin: f64,
}

/// How many standard deviations the greatest of so many noisy counts may lie from its true value.
pub(crate) fn deviations_of_greatest(counts: usize) -> f64 {
    (2.0 * log(counts as f64)).sqrt().max(1.96)
}

impl Scenario {
    pub(crate) fn exact_shares(&self) -> Option<ExactShares> {
        let (lead, splits) = (self.digest_lead()?, self.model.regions.splits());
        let length = lead.constant.len() + lead.digits;
        let drawn = self.spread(if splits.iter().any(|split| split.len() > length) { TAILS } else { 1 });
        let mut tails: Vec<&[u8]> = drawn.keys.iter().filter_map(|key| key.get(length..)).collect();
        tails.sort_unstable();
        if tails.len() < drawn.keys.len() {
            // Some rows have no key, and they may not be a fair part of the digest's values.
            return None;
        }
        let mut edges = vec![0.0];
        edges.extend(splits.iter().map(|split| lead.share_below(split, &tails)));
        edges.push(1.0);
        let shares = edges.windows(2).map(|edge| (edge[1] - edge[0]).max(0.0)).collect();
        Some(ExactShares { shares, margin: lead.margin })
    }

    pub(super) fn digest_lead(&self) -> Option<DigestLead> {
        let (model, key) = (&self.model, self.model.key.as_ref().filter(|_| self.sample.is_none())?);
        let constants: Vec<Vec<u8>> = key.parts.iter().map_while(|part| Some(part.constant()?.joined())).collect();
        let (part, rest) = key.parts[constants.len()..].split_first()?;
        let digest = if let ExprKind::Slice { of, .. } = &part.kind { of } else { part };
        // What follows must be independent of the digest.
        if digest.description()?.hashing != Hashing::Digest || rest.iter().any(Expr::has_digest) {
            return None;
        }
        let facts = Facts::all_declared(&key.fields);
        let mut inputs = shape::retained_fields(digest, &facts);
        inputs.sort_unstable();
        inputs.dedup();
        let mut repeat_chance = 1.0;
        for field in inputs.into_iter().map(|field| &key.fields[field]) {
            // One common value among many rare ones would fill a region, however seldom two rows agree.
            let chance = field.repeat_chance(model.rows);
            if field.distinct(model.rows) * chance <= 1.001 {
                repeat_chance *= chance;
            }
        }
        let regions = model.regions.count();
        let variance = regions as f64 * (repeat_chance + 1.0 / model.rows as f64);
        let margin = deviations_of_greatest(regions) * variance.sqrt();
        let alphabet = if digest.ty == Type::Text { b"0123456789abcdef".to_vec() } else { (0..=u8::MAX).collect() };
        let digits = Facts::of(part, &facts).joined().width()?;
        (margin <= GREATEST_MARGIN && digits > 0).then(|| DigestLead {
            constant: constants.concat(),
            alphabet,
            digits,
            margin,
        })
    }
}

impl DigestLead {
    /// The share of the keys that sort before `split`. `tails` are in order.
    fn share_below(&self, split: &[u8], tails: &[&[u8]]) -> f64 {
        let Some(rest) = split.strip_prefix(&self.constant[..]) else {
            return if split < &self.constant[..] { 0.0 } else { 1.0 };
        };
        let (mut below, mut width) = (0.0, 1.0);
        for byte in rest.iter().take(self.digits) {
            width /= self.alphabet.len() as f64;
            match self.alphabet.binary_search(byte) {
                Ok(lower) => below += width * lower as f64,
                Err(lower) => return below + width * lower as f64,
            }
        }
        let Some(tail) = rest.get(self.digits..) else { return below };
        below + width * tails.partition_point(|other| *other < tail) as f64 / tails.len() as f64
    }
}
