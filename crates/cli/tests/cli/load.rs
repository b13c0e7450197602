//! Tables that are hot or cannot split for a reason that lies in two settings together.

use serde_json::Value;

use crate::{rowkey, saved};

fn check(design: &str, rows: Option<String>) -> Value {
    let (path, rows) = (saved(&format!("version = 1\n{design}")), rows.map(|rows| saved(&rows)));
    let mut arguments = vec!["check", &path, "--json"];
    arguments.extend(rows.iter().flat_map(|rows| ["--sample", rows]));
    rowkey(&arguments).json()
}

fn severity<'a>(report: &'a Value, code: &str) -> &'a str {
    let mut findings = report["findings"].as_array().unwrap_or_else(|| panic!("{report}")).iter();
    findings.find(|finding| finding["code"] == code).map_or("none", |finding| finding["severity"].as_str().unwrap())
}

fn lines(header: &str, count: u64, line: impl Fn(u64) -> String) -> Option<String> {
    Some((0..count).fold(format!("{header}\n"), |text, row| text + &line(row) + "\n"))
}

#[test]
fn a_snowflake_salt_is_judged_at_the_pace_of_its_table() {
    // At 200 ids a second hardly two share a millisecond, so nearly every counter is 0.
    for pace in ["writes.rate = 200", "table.retention = '318d'"] {
        let design = format!(
            "key = 'int8(id % 16) + int64(id)'\nfields.id = {{ type = 'snowflake', workers = 4 }}
            splits.method = 'buckets'\ntable.rows = 5_500_000_000\ntable.row_size = 20\n{pace}"
        );
        assert!(check(&design, None)["summary"]["hottest_write_share"].as_f64().unwrap() > 0.95, "{pace}");
    }
}

#[test]
fn every_column_that_rises_is_drawn_together_in_a_thin_sample() {
    // Each run of 100,000 writes, and each minute's, has one bucket.
    let by_sequence = "key = 'pad(seq / 100000 % 16, 2) + int64(seq)'\nfields.seq.type = 'sequence'";
    let by_second_time = "key = 'pad(sent / 60000 % 16, 2) + int64(sent)'\nwrites.ordered_by = 'time'
        fields = { time = { type = 'time' }, sent = { type = 'time' } }";
    let start = 1_735_700_000_000;
    let row = |row: u64| format!("{},{},{}", 1 + row * 19_997, start + row * 4_321, start + row * 4_321 - 5);
    for design in [by_sequence, by_second_time] {
        let design = format!("{design}\nsplits.method = 'buckets'\ntable.rows = 400_000_000");
        let report = check(&design, lines("seq,time,sent", 20_000, row));
        assert_eq!(report["verdicts"]["writes"]["severity"], "error", "{design}");
    }
}

#[test]
fn an_export_of_consecutive_rows_is_left_as_it_is() {
    for key in ["md5(id)[0:4] + int64(id)", "md5(time)[0:4] + int64(id)"] {
        let design = format!(
            "key = '{key}'\nfields = {{ id = {{ type = 'sequence' }}, time = {{ type = 'time' }} }}
            splits = {{ method = 'hex', regions = 16 }}\ntable.rows = 500_000_000\nwrites.ordered_by = 'id'"
        );
        let report = check(&design, lines("id,time", 20_000, |row| format!("{row},{}", 1_735_700_000_000 + row * 7)));
        assert_eq!(report["verdicts"]["writes"]["severity"], "good", "{key}");
    }
}

#[test]
fn the_date_of_a_one_day_sample_moves_on() {
    // Tomorrow's rows all lie past today's, in the last region of each of the 8 buckets.
    let design = "key = 'int8(floor_mod(hashcode(id), 8)) + format(day, \"yyyyMMdd\") + id'
        fields = { id = { type = 'text' }, day = { type = 'time' } }
        splits = { method = 'fitted', regions = 40 }\ncluster.servers = 20";
    let report = check(design, lines("id,day", 20_000, |row| format!("{:08x},2025-03-04", row * 214_013)));
    assert_ne!(report["verdicts"]["writes"]["severity"], "good");
}

#[test]
fn a_time_tells_the_pace_where_a_sequence_orders_the_writes() {
    let design = "key = 'format(time, \"yyyy\") + md5(seq)[0:8]'\nwrites.ordered_by = 'seq'
        fields = { time = { type = 'time' }, seq = { type = 'sequence' } }\nsplits.keys = ['20254', '20258', '2025c']";
    assert_eq!(check(design, None)["writes"]["hot_from"]["date"], "2026-01-01");
}

#[test]
fn the_first_rows_of_a_table_are_all_read_from_one_region() {
    let design = "key = 'pad(score, 6) + id'\nsplits = { method = 'decimal', regions = 20 }
        fields = { score = { type = 'integer', min = 0, max = 999_999 }, id = { type = 'uuid' } }
        queries = [{ where = 'order by score desc limit 10', rate = 5000 }]";
    let report = check(design, None);
    assert_eq!((severity(&report, "read_hotspot"), &report["load"]["reads_per_second"]), ("error", &5000.0.into()));
}

#[test]
fn a_prefix_policy_is_held_to_its_largest_prefix_and_to_the_splits() {
    let with = |top: &str, splits: &str| {
        let design = format!(
            "key = 'tenant + \"#\" + id'\nsplits = {splits}\nfields.id.type = 'uuid'
            fields.tenant = {{ type = 'integer', min = 1000, max = 1999{top} }}
            table = {{ data = '1T', split_policy = 'DelimitedKeyPrefix', prefix_delimiter = '#' }}"
        );
        severity(&check(&design, None), "prefix_too_coarse").to_owned()
    };
    let (heavy, whole) = (", top = { 1500 = 0.1 }", "{ keys = ['125', '15', '175'] }");
    // A tenth of a terabyte is ten regions' worth.
    assert_eq!([with("", whole), with(heavy, whole)], ["none", "warning"]);
    assert_eq!(with(heavy, "{ method = 'fitted', regions = 120 }"), "warning");
}

#[test]
fn one_region_that_may_not_split_is_an_error_once_it_is_large() {
    let with = |data: &str| {
        let table = format!("table = {{ data = '{data}', split_policy = 'Disabled' }}");
        check(&format!("key = 'md5(id)'\nfields.id.type = 'uuid'\n{table}"), None)
    };
    assert_eq!([severity(&with("1T"), "too_few_regions"), severity(&with("1G"), "too_few_regions")], ["error", "none"]);
    assert!(!with("1T").to_string().contains("it splits"));
}
