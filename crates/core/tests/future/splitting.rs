//! The split policies against HBase, and the simulation against recorded runs and brute force.

use std::collections::BTreeMap;

use rowkey_core::analysis::growth::{Fill, Ingest, Rule, default_policy, jitter, simulate};
use rowkey_core::base::random::{Random, mix};
use rowkey_core::design::SplitPolicy;

use crate::support::vectors;

/// Each new row sorts after all the others.
const RISING: Fill = Fill { lanes: 1.0, steps: 1e9, falling: false };
const MB: f64 = 1_048_576.0;
const NEWEST: u32 = u32::MAX;

fn ingest(fill: Fill, rule: Rule, bytes: f64, region_size: f64) -> Ingest {
    Ingest {
        fill,
        bytes,
        described: bytes,
        kept: f64::INFINITY,
        rule,
        region_size,
        flush_size: MB,
        flush_file: 0.0,
        jitter: 0.0,
        servers: 1,
        split_limit: usize::MAX,
        prefixes: None,
        seed: 1,
    }
}

#[test]
fn thresholds_equal_those_of_hbase() {
    for case in vectors("split_policy") {
        let rule = if case["policy"] == "SteppingSplitPolicy" { Rule::Stepping } else { Rule::Cubic };
        let [initial, most, regions, threshold] =
            ["initial_size", "max_file_size", "table_regions_on_server", "threshold"]
                .map(|at| case[at].as_f64().unwrap());
        assert_eq!(rule.threshold(regions as usize, initial / 2.0, most), threshold, "{case}");
    }
}

#[test]
fn the_old_rule_gives_the_well_known_table() {
    let thresholds = [1, 3, 5, 7, 9, 11].map(|r| Rule::Square.threshold(r, 128.0, 10_240.0));
    assert_eq!(thresholds, [128.0, 1152.0, 3200.0, 6272.0, 10_240.0, 10_240.0]);
}

#[test]
fn each_version_has_its_default() {
    let expected = [
        ([0, 92, NEWEST], Rule::Constant),
        ([0, 94, 16], Rule::Square),
        ([0, 94, 17], Rule::Cubic),
        ([0, 96, 1], Rule::Square),
        ([0, 96, 2], Rule::Cubic),
        ([0, 98, 0], Rule::Square),
        ([0, 98, NEWEST], Rule::Cubic),
        ([1, NEWEST, NEWEST], Rule::Cubic),
        ([2, 0, 0], Rule::Stepping),
        ([3, NEWEST, NEWEST], Rule::Stepping),
    ];
    for (version, rule) in expected {
        assert_eq!(Rule::of(default_policy(version), version), rule, "{version:?}");
    }
    assert_eq!(Rule::of(SplitPolicy::DelimitedKeyPrefix, [2, 6, 7]), Rule::Cubic);
    assert_eq!([jitter([1, 0, NEWEST]), jitter([1, 1, 0])], [0.0, 0.125]);
}

/// HBase 2.6.7 on one server, with ascending keys, 1 MB flushes, 24 MB regions and no jitter.
#[test]
fn splits_come_within_ten_percent_of_recorded_runs() {
    let runs: [(Rule, &[f64]); 3] = [
        (Rule::Constant, &[24.5, 36.5, 47.5, 59.5, 70.5]),
        (Rule::Stepping, &[2.5, 25.75, 36.75, 48.75, 59.75, 71.75]),
        (Rule::Cubic, &[2.5, 17.75, 32.75, 45.0, 56.0, 68.0]),
    ];
    // The runs' cell size is not known, so try flushes of small cells and of large ones.
    for flush_file in [0.55 * MB, MB] {
        for (rule, recorded) in runs {
            let history = simulate(&Ingest { flush_file, ..ingest(RISING, rule, 76.0 * MB, 24.0 * MB) }, &[1.0]);
            assert_eq!(history.splits.len(), recorded.len(), "{rule:?}");
            for (split, recorded) in history.splits.iter().zip(recorded) {
                assert!((split.written / MB / recorded - 1.0).abs() < 0.1, "{rule:?}: {split:?} for {recorded}");
            }
        }
    }
}

/// Writes rows of one byte, one at a time, and returns how many had been written at each split.
fn brute_force(keys: &[u64], limit: usize, kept: usize) -> Vec<f64> {
    let mut regions = BTreeMap::from([(0, Vec::new())]);
    let mut splits = Vec::new();
    for (now, &key) in keys.iter().enumerate() {
        let rows: &mut Vec<(u64, usize)> = regions.range_mut(..=key).next_back().unwrap().1;
        rows.push((key, now));
        if rows.len() > limit {
            rows.retain(|&(_, written)| now - written < kept);
        }
        if rows.len() > limit {
            rows.sort();
            let upper = rows.split_off(rows.len() / 2);
            regions.insert(upper[0].0, upper);
            splits.push(now as f64);
        }
    }
    splits
}

#[test]
fn the_formulas_agree_with_writing_every_row() {
    const ROWS: u64 = 200_000;
    type KeyOfRow<'a> = &'a dyn Fn(u64) -> u64;
    let noise = |row: u64| mix(row) >> 32;
    let patterns: [(&str, KeyOfRow, f64); 6] = [
        ("hashed", &noise, 1.0),
        ("rising", &|row| row, 1.0),
        ("falling", &|row| ROWS - row, 1.0),
        ("salted", &|row| (noise(row) % 8) << 32 | row, 8.0),
        ("day, then hash", &|row| (row / 20_000) << 32 | noise(row), 1.0),
        ("salt, day, hash", &|row| (mix(!row) % 4) << 48 | (row / 40_000) << 32 | noise(row), 4.0),
    ];
    for (name, key, lanes) in patterns {
        let keys: Vec<u64> = (0..ROWS).map(key).collect();
        let mut random = Random::new(1);
        let mut drawn: Vec<u64> = (0..4_096).map(|_| random.below(ROWS)).collect();
        drawn.sort_by_key(|&row| keys[row as usize]);
        let fill = Fill::from_times(&drawn.iter().map(|&row| row as f64 / ROWS as f64).collect::<Vec<_>>());
        assert_eq!((fill.lanes, fill.falling), (lanes, name == "falling"), "{name}");
        for kept in [ROWS as usize, 70_000] {
            let expected = brute_force(&keys, 3_000, kept);
            let run = Ingest { kept: kept as f64, ..ingest(fill, Rule::Constant, ROWS as f64, 3_000.0) };
            let splits = simulate(&run, &[1.0]).splits;
            let ratio = splits.len() as f64 / expected.len() as f64;
            assert!((ratio - 1.0).abs() < 0.15, "{name}, {kept}: {} for {}, {fill:?}", splits.len(), expected.len());
            // Early splits fall at the edge of a salt, and luck decides which side gets its new rows.
            for index in [0, expected.len() / 2] {
                assert!((splits[index].written / expected[index] - 1.0).abs() < 0.1, "{name}, {kept}: split {index}");
            }
        }
    }
}

#[test]
fn rising_keys_leave_regions_half_full_and_a_ttl_leaves_them_empty() {
    let run = ingest(RISING, Rule::Constant, 1_002.0, 10.0);
    let sizes = simulate(&run, &[1.0]).sizes;
    assert_eq!((sizes.len(), sizes.iter().filter(|&&size| (size - 5.0).abs() < 0.01).count()), (200, 199));
    let sizes = simulate(&Ingest { kept: 101.0, ..run }, &[1.0]).sizes;
    assert_eq!((sizes.len(), sizes.iter().filter(|&&size| size < 0.01).count()), (200, 180));
}

#[test]
fn r_is_counted_on_each_server() {
    let run = Ingest { servers: 10, ..ingest(Fill::EVEN, Rule::Stepping, 1_000.0 * MB, 10_000.0 * MB) };
    assert_eq!(simulate(&run, &[0.1; 10]).splits.len(), 10);
    assert_eq!(simulate(&run, &[0.05; 20]).splits.len(), 0);
    assert_eq!(simulate(&run, &[1.0]).sizes.len(), 20);
}

#[test]
fn jitter_spreads_splits_over_an_eighth_either_way() {
    let run = Ingest { jitter: 0.125, ..ingest(Fill::EVEN, Rule::Constant, 1_200.0, 1.0) };
    let splits = simulate(&run, &[0.001; 1_000]).splits;
    assert_eq!(splits.len(), 1_000);
    assert!((875.0..880.0).contains(&splits[0].written) && (1_120.0..1_125.0).contains(&splits[999].written));
}

#[test]
fn a_key_prefix_is_never_split() {
    let history = simulate(&Ingest { prefixes: Some(8.0), ..ingest(Fill::EVEN, Rule::Constant, 800.0, 10.0) }, &[1.0]);
    assert!(history.blocked_by_prefix);
    assert_eq!(history.sizes, [100.0; 8]);
}

#[test]
fn nothing_splits_when_disabled_or_at_the_servers_limit() {
    assert!(simulate(&ingest(Fill::EVEN, Rule::Never, 1e15, 1.0), &[1.0]).splits.is_empty());
    let run = Ingest { servers: 3, split_limit: 1_000, ..ingest(Fill::EVEN, Rule::Constant, 1e6, 1.0) };
    assert_eq!(simulate(&run, &[1.0]).sizes.len(), 3_000);
}
