//! Stored balance: how the table's rows lie across its regions, and why.

mod causes;
mod collisions;
mod describe;
mod entities;
mod evidence;
mod key_checks;
mod opened;
mod overwriting;
mod pace;
mod quantiles;
mod skew;
mod unreachable;

use serde::{Deserialize, Serialize};

pub(crate) use collisions::lost_rows;
pub(crate) use describe::{describe_bytes, region_list};
pub(crate) use evidence::field_frequencies;
pub use skew::Skew;
pub(crate) use skew::{EVEN_RATIO, surprise};

use self::evidence::Evidence;
use crate::base::finding::Finding;
use crate::base::lists::in_one_piece;
use crate::data::exact::deviations_of_greatest;
use crate::data::scenario::Scenario;
use crate::data::tally::Tally;
use crate::design::model::Model;

/// Exact shares are judged as a count of so many rows that chance plays no part.
const NOISELESS_ROWS: f64 = 1e12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Balance {
    /// The counted rows of each region.
    #[serde(with = "in_one_piece")]
    pub rows: Vec<u64>,
    /// Whether each region is proved out of every key's reach.
    pub unreachable: Vec<bool>,
    /// The counted rows of each server.
    pub server_rows: Vec<u64>,
    pub counted: u64,
    /// Whether every row of the table was counted, so that there is no sampling error.
    pub complete: bool,
    /// Each region's share, where the key lets that be calculated.
    pub exact_shares: Option<Vec<f64>>,
    /// How far the fullest region's ratio to the mean may be from the truth.
    pub ratio_margin: f64,
    /// Regions in which no counted row landed.
    pub empty_regions: usize,
    /// Across regions. A single empty region among four or more does not make it uneven.
    pub skew: Skew,
    pub server_skew: Skew,
    pub key_length: KeyLength,
}

/// In bytes, over some thousands of rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeyLength {
    pub min: usize,
    pub mean: f64,
    pub max: usize,
}

impl Balance {
    /// The figures and what they show to be wrong; `None` when there are no rows to count.
    pub(crate) fn analyse(scenario: &Scenario, tally: &Tally) -> Option<(Balance, Vec<Finding>)> {
        if scenario.is_empty() || tally.rows.len() != scenario.model.regions.count() {
            return None;
        }
        let evidence = Evidence::new(scenario, tally);
        let balance = Balance::new(&evidence);
        let mut findings = key_checks::findings(&evidence, &balance);
        findings.extend(overwriting::finding(&evidence));
        findings.extend(pace::WrongSpan::of(scenario).map(|wrong| wrong.finding()));
        findings.extend(entities::split_entity(&evidence));
        findings.extend(entities::moving_index(&evidence));
        findings.extend(causes::findings(&evidence, &balance));
        findings.extend(quantiles::Bounds::new(scenario, &tally.rows).map(|bounds| bounds.finding()));
        Some((balance, findings))
    }

    /// The figures alone, with the keys' lengths from only a few rows.
    pub fn glance(scenario: &Scenario, tally: &Tally) -> Option<Balance> {
        (tally.counted() > 0).then(|| Balance::new(&Evidence::drawing(scenario, tally, 16)))
    }

    fn new(evidence: &Evidence) -> Balance {
        let (model, tally) = (&evidence.scenario.model, evidence.tally);
        let server_rows = by_server(model, &tally.rows);
        let unreachable = match &evidence.shape {
            Some(shape) => shape.language.reachable(&model.regions).into_iter().map(|reached| !reached).collect(),
            None => vec![false; tally.rows.len()],
        };
        let lengths = evidence.drawn.built_keys().map(<[u8]>::len);
        let key_length = KeyLength {
            min: lengths.clone().min().unwrap_or(0),
            max: lengths.max().unwrap_or(0),
            mean: evidence.drawn.mean_key_length().unwrap_or(0.0),
        };
        let complete = evidence.scenario.sample.is_none() && tally.counted() + tally.failed == model.rows;
        let exact = if complete || tally.failed > 0 { None } else { evidence.scenario.exact_shares() };
        let mut skew = match &exact {
            Some(exact) => region_skew(&rows_of(&exact.shares, NOISELESS_ROWS)),
            None => region_skew(&tally.rows),
        };
        skew.uneven |= quantiles::Bounds::new(evidence.scenario, &tally.rows).is_some_and(|bounds| bounds.prove_skew());
        let ratio_margin = match &exact {
            Some(exact) => exact.margin,
            None if complete => 0.0,
            None => counting_margin(skew, tally),
        };
        Balance {
            rows: tally.rows.clone(),
            unreachable,
            counted: tally.counted(),
            complete,
            exact_shares: exact.map(|exact| exact.shares),
            ratio_margin,
            empty_regions: tally.rows.iter().filter(|&&rows| rows == 0).count(),
            skew,
            server_skew: Skew::of(&server_rows),
            server_rows,
            key_length,
        }
    }

    /// From counts that were made elsewhere. `simulated` tells what they cannot.
    pub(crate) fn of_counts(model: &Model, rows: &[u64], simulated: Option<&Balance>) -> Balance {
        let (tally, skew) = (Tally { rows: rows.to_vec(), ..Tally::default() }, region_skew(rows));
        let server_rows = by_server(model, rows);
        Balance {
            unreachable: vec![false; rows.len()],
            counted: tally.counted(),
            complete: false,
            exact_shares: None,
            ratio_margin: counting_margin(skew, &tally),
            empty_regions: rows.iter().filter(|&&rows| rows == 0).count(),
            skew,
            server_skew: Skew::of(&server_rows),
            server_rows,
            key_length: simulated.map_or_else(KeyLength::default, |balance| balance.key_length),
            rows: tally.rows,
        }
    }

    /// A region's fraction of the rows.
    pub fn share(&self, region: usize) -> f64 {
        match &self.exact_shares {
            Some(shares) => shares[region],
            None => self.rows[region] as f64 / self.counted.max(1) as f64,
        }
    }

    /// The counted rows of each region, without their noise if the shares are exact.
    pub fn expected_rows(&self) -> Vec<u64> {
        match &self.exact_shares {
            Some(shares) => rows_of(shares, self.counted as f64),
            None => self.rows.clone(),
        }
    }

    /// Half the width of a share's 95% confidence interval.
    pub fn sampling_error(&self, share: f64) -> f64 {
        if self.exact_shares.is_some() {
            return share * self.ratio_margin;
        }
        if self.complete { 0.0 } else { 1.96 * (share * (1.0 - share) / self.counted.max(1) as f64).sqrt() }
    }
}

fn rows_of(shares: &[f64], rows: f64) -> Vec<u64> {
    shares.iter().map(|share| (share * rows).round() as u64).collect()
}

fn counting_margin(skew: Skew, tally: &Tally) -> f64 {
    // Only regions that are about as full as the fullest can be taken for it.
    let most = tally.rows[skew.fullest] as f64;
    let rivals = tally.rows.iter().filter(|&&rows| rows as f64 >= most - 8.0 * most.sqrt()).count();
    let deviation = (skew.share * (1.0 - skew.share) / tally.counted().max(1) as f64).sqrt();
    deviations_of_greatest(rivals) * deviation * tally.rows.len() as f64
}

/// As [`Skew::of`], but one wasted region among four or more is let pass.
pub(crate) fn region_skew(rows: &[u64]) -> Skew {
    let mut skew = Skew::of(rows);
    if skew.uneven && rows.len() >= 4 && rows.iter().filter(|&&rows| rows == 0).count() == 1 {
        skew.uneven =
            skew::is_uneven(rows[skew.fullest] as f64, rows.iter().sum::<u64>() as f64, rows.len() as f64 - 1.0);
    }
    skew
}

fn by_server(model: &Model, rows: &[u64]) -> Vec<u64> {
    let mut server_rows = vec![0; model.servers];
    rows.iter().enumerate().for_each(|(region, rows)| server_rows[model.server_of(region)] += rows);
    server_rows
}
