//! Hot moments: which designs have them, why, and what mends them.

use std::ops::Range;

use rowkey_core::analysis::writes::{HeatMap, Path, Writes};
use rowkey_core::base::bytes::Packed;
use rowkey_core::base::draft::{Draft, Edit};
use rowkey_core::base::finding::Severity;
use rowkey_core::base::random::mix;
use rowkey_core::data::sample::{Sample, SampleRows};
use rowkey_core::data::scenario::Scenario;

use crate::{HASHED, HEX_16, assert_near, draft, finding, model, report, rows, set};

const BUCKETS: &str = "splits.method = 'buckets'";
const BY_DAY: &str = r#"format(time, "yyyyMMdd") + id"#;
const PERIOD_SALT: &str = "pad(floor_mod(murmur3(time / 900000), 16), 2) + id";
const MONTHS: &str = "splits = { method = 'manual', keys = ['201709', '201710', '201711', '201712', '201801', \
    '201802', '201803', '201804', '201805', '201806', '201807'] }";

fn writes(draft: &Draft) -> Writes {
    Writes::new(&rows(&model(draft))).unwrap()
}

#[test]
fn keys_that_follow_time_are_hot_and_every_fix_mends_them() {
    let cases = [
        (BY_DAY, "splits = { method = 'hex', regions = 4 }", Path::Stripe(0)),
        (BY_DAY, MONTHS, Path::Diagonal),
        (PERIOD_SALT, BUCKETS, Path::Jumping),
        ("int64(reverse_time(time)) + id", "splits = { method = 'uniform', regions = 16 }", Path::Stripe(7)),
        ("int64(reverse_time(time)) + id", "", Path::Diagonal),
        ("text(n)", "cluster.servers = 5", Path::Diagonal),
    ];
    for (key, rest, path) in cases {
        let design = draft(key, rest);
        let writes = writes(&design);
        let hotspot = writes.hotspot.unwrap_or_else(|| panic!("{key} is not hot"));
        assert_eq!((writes.hottest_write_share, writes.busy_regions), (1.0, 1), "{key}");
        assert_eq!((hotspot.path, hotspot.splits_at_fault), (path, false), "{key}");
        assert_eq!(report(&design).verdict.severity, Some(Severity::Error), "{key}");

        let fixes = crate::fixes(&design, "write_hotspot");
        assert_eq!(fixes.len(), 2, "{key}");
        for fix in fixes {
            let mended = report(&design.with(&fix.edits));
            assert!(!mended.has_errors(), "{key}, {}: {:?}", fix.label, mended.findings);
            assert!(mended.writes.unwrap().hottest_write_share < 0.6);
        }
    }
}

#[test]
fn a_table_that_is_even_on_disk_can_have_a_bad_verdict() {
    let report = report(&draft(PERIOD_SALT, BUCKETS));
    assert!(!report.balance.unwrap().skew.uneven);
    assert_eq!(
        report.verdict.message.to_string(),
        "Hot: even on disk, but one region at a time takes 100% of the writes"
    );
}

#[test]
fn spread_keys_are_not_hot_at_any_region_count() {
    for regions in [2, 3, 16, 40, 600, 20_000] {
        for servers in [1, 10, 5_000] {
            let rest = format!("splits = {{ method = 'hex', regions = {regions} }}\ncluster.servers = {servers}");
            let writes = writes(&draft(HASHED, &rest));
            assert!(writes.moments.iter().all(|moment| !moment.hot), "{regions} regions, {servers} servers");
        }
    }
    assert!(!writes(&draft(HASHED, "")).is_hot());
    assert!(!writes(&draft("text(device) + time", "")).is_hot());
}

#[test]
fn a_moment_is_a_second_or_a_thousand_rows() {
    // The salt changes every 100 rows, so 1,000 rows touch 10 or 11 buckets and 4,000 touch 40 or 41.
    let design = draft("pad(n / 100 % 64, 2) + n", "splits = { method = 'decimal', regions = 100 }");
    let slow = writes(&set(&design, "table.rows", "1000000"));
    assert_eq!((slow.hottest_write_share, slow.busy_regions), (0.1, 11));
    let fast = writes(&set(&design, "table.rows", &(4_000_u64 * 86_400 * 365).to_string()));
    assert_eq!((fast.hottest_write_share, fast.busy_regions), (0.025, 41));
}

#[test]
fn sampling_a_long_moment_does_not_beat_against_a_modulo() {
    let design = draft("pad(n % 16, 2) + n", BUCKETS);
    let writes = writes(&set(&design, "table.rows", &(64_000_u64 * 86_400 * 365).to_string()));
    assert_eq!(writes.busy_regions, 16);
    assert_near(writes.hottest_write_share, 1.0 / 16.0, 0.2);
}

#[test]
fn random_keys_on_the_wrong_splits_blame_the_splits_once() {
    let design = draft("id", "splits = { method = 'uniform', regions = 16 }");
    let writes = writes(&design);
    assert_near(writes.hottest_write_share, 0.625, 0.05);
    assert!(writes.hotspot.unwrap().splits_at_fault);
    assert!(finding(&design, "write_hotspot").is_none() && finding(&design, "hot_region").is_none());
}

#[test]
fn a_hot_region_is_an_error_even_when_the_stored_skew_is_not() {
    let design = draft("tenant + id", "splits = { method = 'manual', keys = ['c'] }");
    assert_eq!(report(&design).verdict.severity, Some(Severity::Error));
    let fix = &crate::fixes(&design, "hot_region")[0];
    assert_near(writes(&design.with(&fix.edits)).hottest_write_share, 0.5, 0.1);
}

#[test]
fn one_busy_tenant_is_a_hotspot_only_when_its_rows_are_in_order() {
    assert!(!writes(&draft("tenant + time + id", BUCKETS)).hotspot.unwrap().splits_at_fault);
    assert!(writes(&draft("tenant + id", BUCKETS)).hotspot.unwrap().splits_at_fault);
}

#[test]
fn few_buckets_leave_servers_idle() {
    let keys = (0..4).flat_map(|salt| {
        (0..4).map(move |quarter| format!("'{salt}{}'", 1_501_545_600_000_u64 + quarter * 7_884_000_000))
    });
    let rest = format!(
        "cluster.servers = 8\nsplits = {{ method = 'manual', keys = [{}] }}",
        keys.skip(1).collect::<Vec<_>>().join(", ")
    );
    let design = draft("text(crc32(id) % 4) + time + id", &rest);
    assert_eq!(writes(&design).hotspot.unwrap().severity, Severity::Warning);
    let fix = &crate::fixes(&design, "idle_servers")[0];
    assert_eq!(writes(&design.with(&fix.edits)).busy_servers, 8);
}

#[test]
fn a_year_in_under_a_hundred_columns_still_shows_a_salt_that_moves_every_quarter_hour() {
    let model = model(&draft(PERIOD_SALT, BUCKETS));
    let year = HeatMap::new(&rows(&model), None).unwrap();
    assert!(year.columns.iter().all(|column| column.moment.hot && column.moment.share >= 0.5));
    let moves =
        |map: &HeatMap| map.columns.windows(2).filter(|pair| pair[0].moment.region != pair[1].moment.region).count();
    assert!(moves(&year) > 80);
    assert!((2..=5).contains(&moves(&HeatMap::new(&rows(&model), Some(3_600_000.0)).unwrap())));
}

#[test]
fn an_unsplit_table_is_mapped_in_equal_parts_of_its_rows() {
    let map = HeatMap::new(&rows(&model(&draft("int64(time) + id", ""))), None).unwrap();
    assert!(map.parts_of_rows);
    for (index, column) in map.columns.iter().enumerate() {
        assert!(column.moment.region.abs_diff(index * map.regions / map.columns.len()) <= 2);
    }
}

fn sampled_writes(draft: &Draft, rows: SampleRows) -> Option<Writes> {
    let sample = Sample::new(rows);
    Writes::new(&Scenario::read(draft, Some(sample.into())).unwrap())
}

#[test]
fn a_sample_tells_the_order_of_writes_only_by_a_time_column() {
    let ids: Packed = (0..5_000).map(|row| format!("{:016x}", mix(row))).collect();
    let times: Packed = (0..5_000).map(|row| (1_501_545_600_000 + mix(!row) % 31_536_000_000).to_string()).collect();
    let design = |key: &str, splits: &str| {
        let design = draft(key, &format!("table.rows = 1_000_000_000\n{splits}"));
        design.with(&[Edit::remove("fields.id")])
    };
    let both = || SampleRows::Columns(vec![("id".into(), ids.clone()), ("time".into(), times.clone())]);
    assert_eq!(sampled_writes(&design("id", HEX_16), SampleRows::Keys(ids.clone())), None);
    assert_eq!(sampled_writes(&design("id", HEX_16), SampleRows::Columns(vec![("id".into(), ids.clone())])), None);
    assert!(!sampled_writes(&design("id + time", HEX_16), both()).unwrap().is_hot());
    assert!(!sampled_writes(&design("md5(time)[0:4] + id", HEX_16), both()).unwrap().is_hot());
    assert_eq!(sampled_writes(&design(BY_DAY, MONTHS), both()).unwrap().hottest_write_share, 1.0);
    let sample = Sample::new(both());
    let rows = Scenario::read(&design(BY_DAY, MONTHS), Some(sample.into())).unwrap();
    assert_eq!(rowkey_core::advice::check(&rows).findings[0].fixes.len(), 2);
    // The sample has a row every two hours, and the salt changes every 15 minutes.
    assert_eq!(sampled_writes(&design(PERIOD_SALT, BUCKETS), both()).unwrap().hottest_write_share, 1.0);
}

#[test]
fn a_sample_that_turns_hot_at_its_end_is_hot_now() {
    const ROWS: u64 = 60_000;
    let design = draft("md5(id)[0:4] + id + int64(time)", HEX_16).with(&[Edit::remove("fields.id")]);
    let busy_in = |busy: Range<u64>| {
        let id = |row| format!("{:016x}", if busy.contains(&row) && row % 10 < 7 { 0 } else { mix(row) });
        let times: Packed = (0..ROWS).map(|row| (1_501_545_600_000 + 10 * row).to_string()).collect();
        let columns = vec![("id".into(), (0..ROWS).map(id).collect()), ("time".into(), times)];
        sampled_writes(&design, SampleRows::Columns(columns)).unwrap()
    };
    // The report looks at one instant in each fifteenth of the rows.
    let fifteenth = ROWS / 15;
    let lately = busy_in(13 * fifteenth - 500..ROWS);
    let hotspot = lately.hotspot.unwrap();
    assert_eq!(hotspot.severity, Severity::Error);
    assert!((hotspot.share - (0.7 + 0.3 / 16.0)).abs() < 0.03, "{}", hotspot.share);
    assert_eq!(lately.heavy_value.unwrap().value, "0".repeat(16));
    assert_eq!(busy_in(14 * fifteenth..ROWS).hotspot.unwrap().severity, Severity::Warning);
    assert!(!busy_in(5 * fifteenth..6 * fifteenth).is_hot());
}
