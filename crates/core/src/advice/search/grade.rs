//! Figures as grades, so that noise and trifles decide nothing. A lower grade is better.

use serde::{Deserialize, Serialize};

use super::problem::Problem;
use super::queries::Read;
use crate::advice::judge::MANY_RANGES;
use crate::analysis::balance::{Balance, EVEN_RATIO};
use crate::analysis::writes::Writes;
use crate::key::fields::FieldKind;
use crate::key::{Expr, Key};

/// Reads that are this many doublings dearer outweigh any saving, even that of a second table.
pub(super) const FAR_DEARER: u32 = 5;
/// What a plan's cost is multiplied by when it has too many ranges, and more than one a region.
const UNWIELDY_FACTOR: f64 = 64.0;
/// Up to this ratio of the fullest region to the mean, a table is as even as any.
const FLAT_RATIO: f64 = 1.1;
/// Leaves room for fresh rows to come out a little worse.
const SAFE_RATIO: f64 = EVEN_RATIO - 0.01;
/// Every salt counts as at least this long, lest three bytes always put a salt byte before hex digits.
const SALT_BYTES: usize = 4;
/// How many rows a key's length is taken from.
const WEIGHED_ROWS: usize = 16;
/// A moment tells of a server's share only if it has this many rows for each.
const ROWS_PER_SERVER: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Grades {
    pub reads: ReadGrades,
    pub balance: Evenness,
    /// One more for each doubling of the busiest server's writes.
    pub writes: u32,
    pub bytes: u32,
}

/// In order of importance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct ReadGrades {
    /// The thousandths of the queries' weight that need a full scan.
    pub full_scans: u32,
    /// Whether `check` would find fault with some query.
    pub fails_a_query: bool,
    /// One more for each doubling of the mean cost of the queries that need no full scan.
    pub cost: u32,
    /// The mean of each query's doublings, in quarters. It keeps one dear query from hiding what a key does
    /// to the cheap ones.
    pub each_cost: u32,
}

impl ReadGrades {
    /// Whether it has fewer full scans or a lower cost. Each of two can beat the other.
    pub fn beats(&self, other: &ReadGrades) -> bool {
        self.full_scans < other.full_scans || self.cost < other.cost
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Evenness {
    /// Even whatever the fields' values.
    #[default]
    ByChance,
    /// Even while the values stay spread as they are.
    AsSeen,
    Barely,
    Uneven,
}

/// What a new key can be the best at.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    Reads,
    Balance,
    Writes,
    Bytes,
}

/// Grades in some order of importance, to be compared as words are in a dictionary.
pub(super) type Rank = [u32; 8];

impl Grades {
    /// The best that a key can do under any splits.
    pub fn hoped(problem: &Problem, key: &Key, reads: &[Read]) -> Grades {
        let is_uuid = |part: &Expr| part.fields().iter().all(|&field| key.fields[field].kind == FieldKind::Uuid);
        let leading = key.parts.iter().find(|part| !part.fields().is_empty());
        let is_random = leading.is_some_and(|part| part.is_hashed() || is_uuid(part));
        Grades {
            reads: ReadGrades::of(problem, reads.iter().copied()),
            balance: if is_random { Evenness::ByChance } else { Evenness::AsSeen },
            writes: 0,
            bytes: graded_length(problem, key),
        }
    }

    /// Whether these are at least as good in every way. Nothing makes up for a full scan, or for far dearer reads.
    pub fn matches(&self, other: &Grades) -> bool {
        let (own, theirs) = (&self.reads, &other.reads);
        if own.full_scans != theirs.full_scans {
            return own.full_scans < theirs.full_scans;
        }
        if own.fails_a_query && !theirs.fails_a_query {
            return false;
        }
        let is_as_good_on_rows = self.balance <= other.balance && self.writes <= other.writes;
        let is_as_good = own.cost <= theirs.cost && is_as_good_on_rows && self.bytes <= other.bytes;
        is_as_good || own.cost + FAR_DEARER <= theirs.cost
    }

    /// Serving the queries comes first, then the aim, and then the other grades.
    pub fn rank(&self, aim: Aim) -> Rank {
        let ReadGrades { full_scans, fails_a_query, cost, each_cost } = self.reads;
        let balance = self.balance as u32;
        let aimed = match aim {
            Aim::Reads => cost,
            Aim::Balance => balance,
            Aim::Writes => self.writes,
            Aim::Bytes => self.bytes,
        };
        [full_scans, fails_a_query.into(), aimed, cost, balance, self.writes, self.bytes, each_cost]
    }
}

impl ReadGrades {
    /// `reads` has one for each of the problem's queries.
    pub fn of(problem: &Problem, reads: impl Iterator<Item = Read>) -> ReadGrades {
        let all_weight: f64 = problem.queries.iter().map(|query| query.weight).sum();
        let mut grades = ReadGrades::default();
        let mut scanning_share = 0.0;
        let mut mean_cost = 0.0;
        let mut mean_doublings = 0.0;
        for (query, read) in problem.queries.iter().zip(reads) {
            let share = query.weight / all_weight;
            grades.fails_a_query |= read.cost.is_poor();
            if read.is_full_scan {
                scanning_share += share;
                continue;
            }
            let is_unwieldy = read.cost.ranges > MANY_RANGES.max(problem.regions as f64);
            let cost = if is_unwieldy { read.cost.score() * UNWIELDY_FACTOR } else { read.cost.score() };
            mean_cost += share * cost;
            mean_doublings += share * f64::from(doublings(cost));
        }
        grades.full_scans = (1_000.0 * scanning_share).ceil() as u32;
        if mean_cost > 0.0 {
            grades.cost = doublings(mean_cost / (1.0 - scanning_share));
        }
        grades.each_cost = (4.0 * mean_doublings) as u32;
        grades
    }
}

impl Evenness {
    /// `expected` is the ratio that newly fitted splits can expect on rows that they have not seen.
    pub fn of(balance: &Balance, expected: Option<f64>) -> Evenness {
        let regions = balance.rows.len() as f64;
        if balance.skew.uneven || regions < 2.0 || balance.counted == 0 {
            return Evenness::Uneven;
        }
        let ratio = balance.skew.ratio.max(expected.unwrap_or(0.0));
        let noise = if balance.complete || expected.is_some() {
            0.0
        } else {
            regions * sampling_noise(regions, balance.skew.share, balance.counted as f64)
        };
        // So few rows can only show that a table is uneven, and these do not.
        let is_mostly_noise = noise > EVEN_RATIO - FLAT_RATIO;
        if ratio >= SAFE_RATIO && !is_mostly_noise {
            Evenness::Uneven
        } else if ratio - noise < FLAT_RATIO {
            Evenness::ByChance
        } else {
            Evenness::Barely
        }
    }
}

/// Writes cannot be spread wider than the servers, so more regions than that gain nothing.
pub(super) fn of_writes(writes: &Writes, servers: usize) -> u32 {
    let rows = writes.rows_per_moment as f64;
    let noise = sampling_noise(writes.busy_regions as f64, writes.hottest_write_share, rows);
    let busiest = (writes.hottest_write_share - noise).max(1.0 / writes.busy_servers.max(1) as f64);
    let times_even = busiest * (servers as f64).min(rows / ROWS_PER_SERVER);
    // The root rounds to the nearest power of two, so that an even spread is well inside its grade.
    doublings(times_even * std::f64::consts::SQRT_2)
}

/// How far chance puts the greatest of some equal shares above its true value.
fn sampling_noise(places: f64, share: f64, rows: f64) -> f64 {
    (2.0 * libm::log(places.max(1.0)) * share / rows.max(1.0)).sqrt()
}

fn doublings(figure: f64) -> u32 {
    (figure as u64).max(1).ilog2()
}

/// The mean length of a few rows' keys, with a short salt counted as longer.
fn graded_length(problem: &Problem, key: &Key) -> u32 {
    let drawn = &problem.drawn;
    let is_salted = key.parts[0].is_hashed();
    let mut lengths = Vec::new();
    for row in 0..drawn.batch.len.min(WEIGHED_ROWS) {
        // Rows without a key are the judge's to find.
        let Ok(parts) = key.build_parts(&drawn.batch.row(row), drawn.numbers[row]) else { continue };
        let padding = if is_salted { SALT_BYTES.saturating_sub(parts[0].len()) } else { 0 };
        lengths.push(padding + parts.iter().map(Vec::len).sum::<usize>());
    }
    (lengths.iter().sum::<usize>() as f64 / lengths.len().max(1) as f64).round() as u32
}
