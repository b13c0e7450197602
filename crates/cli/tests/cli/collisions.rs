//! Rows that share a key, where the size, the span, a sample and `one_row_per` each have a say.

use serde_json::Value;

use crate::{design, rowkey, saved};

const DEVICES: &str = "dev = { type = 'integer', min = 1, max = 1000 }";

fn check(path: &str, more: &[&str]) -> Value {
    rowkey(&[&["check", path, "--json"], more].concat()).json()
}

/// The severity and the message of the finding with this code.
fn found(report: &Value, code: &str) -> String {
    let mut findings = report["findings"].as_array().unwrap_or_else(|| panic!("{report}")).iter();
    let finding = findings.find(|finding| finding["code"] == code);
    finding.map_or_else(String::new, |finding| format!("{} {}", finding["severity"], finding["message"]))
}

#[test]
fn collisions_follow_the_pace_that_the_size_gives() {
    let with = |span: &str, table: &str| {
        let time = format!("t = {{ type = 'time'{span} }}");
        check(&design("md5(dev)[0:4] + int16(dev) + int64(t)", &[DEVICES, &time], table), &[])
    };
    // 46.3 rows a millisecond fall on 1,000 devices, so each repeats one of the 22.6 before it with a chance of 2.2%.
    let quick = with(", span = '1y'", "table = { daily_rows = 4_000_000_000, retention = '1d' }");
    assert!(found(&quick, "key_collisions").starts_with("\"error\""), "{}", quick["findings"]);
    assert!(found(&quick, "key_collisions").contains("(2.2"), "{}", quick["findings"]);
    assert!(found(&quick, "conflicting_span").contains("The simulated rows cover"));
    // A row every 8.6 ms, which a span left at one day would crowd 365 times as much.
    let slow = with("", "table = { daily_rows = 10_000_000, retention = '365d' }");
    assert!(!found(&slow, "key_collisions").contains("error"), "{}", slow["findings"]);
}

#[test]
fn an_hour_of_the_day_comes_round_within_the_retention() {
    let table = "table = { one_row_per = ['dev', 't/1h'], retention = '90d' }";
    let path = design("md5(dev)[0:4] + int16(dev) + format(t, \"HH\")", &[DEVICES, "t = { type = 'time' }"], table);
    // 89 of 90 days is 98.9%, and the estimate is within a point.
    assert!(found(&check(&path, &[]), "key_collisions").contains("(98."));
}

#[test]
fn a_thin_sample_does_not_clear_a_key_that_collides_at_full_size() {
    let rows: String = (0..2_000).map(|row| format!("{},{}\n", 1 + row % 1_000, 1_735_700_000 + row * 600)).collect();
    let rows = saved(&format!("dev,t\n{rows}"));
    let with = |tail: &str| {
        let table = "table = { daily_rows = 50_000_000, retention = '30d' }";
        let path = design(&format!("md5(dev)[0:4] + int16(dev) + {tail}"), &[DEVICES, "t = { type = 'time' }"], table);
        found(&check(&path, &["--sample", &rows]), "key_collisions")
    };
    // 579 rows a second on 1,000 devices: 1 - (1 - e^-0.579) / 0.579 of them are lost.
    let by_second = with("int32(t / 1000)");
    assert!(by_second.starts_with("\"warning\"") && by_second.contains("24.1%"), "{by_second}");
    assert_eq!(with("int64(t)"), "");
}

#[test]
fn sampled_entities_that_share_a_key_are_an_error() {
    let fields = ["user = { type = 'integer', min = 0, max = 99 }", "item = { type = 'integer', min = 0, max = 9 }"];
    let path = design("md5(user)[0:4] + int8(user)", &fields, "table.one_row_per = ['user', 'item']");
    let rows: String = (0..1_000).map(|row| format!("{},{}\n", row / 10, row % 10)).collect();
    let all = found(&check(&path, &["--sample", &saved(&format!("user,item\n{rows}"))]), "key_collisions");
    assert!(all.starts_with("\"error\"") && all.contains("900 of 1,000"), "{all}");
    let without_items = check(&path, &["--sample", &saved(&format!("user,other\n{rows}"))]);
    assert!(found(&without_items, "key_collisions").contains("90%"), "{}", without_items["findings"]);
}

#[test]
fn a_row_that_a_sample_updates_often_is_stored_once() {
    let line = |row: u64| format!("{},{}\n", if row.is_multiple_of(2) { 0 } else { row }, 1_735_700_000_000 + row);
    let rows = saved(&("user,t\n".to_owned() + &(0..20_000).map(line).collect::<String>()));
    let fields = ["user = { type = 'integer', min = 0, max = 19_999 }", "t = { type = 'time' }"];
    let path = design("md5(user)[0:4] + int32(user)", &fields, "table.one_row_per = ['user']");
    let report = check(&path, &["--sample", &rows]);
    assert_eq!(
        (&report["summary"]["rows"], &report["verdicts"]["storage"]["severity"]),
        (&10_001.into(), &"good".into())
    );
    // Half of the writes, and an eighth of the rest.
    assert!((report["summary"]["hottest_write_share"].as_f64().unwrap() - 0.5625).abs() < 0.03, "{}", report["writes"]);
}

#[test]
fn a_sample_at_full_pace_refutes_the_declarations() {
    // 500 devices report every ten seconds, and so never twice in one.
    let rows: String = (0..5_000).map(|row| format!("{},{}\n", 1 + row % 500, 1_735_700_000 + row / 50)).collect();
    let fields = ["dev = { type = 'integer', min = 1, max = 500 }", "t = { type = 'time' }"];
    let table = "table = { daily_rows = 4_320_000, retention = '30d' }";
    let path = design("md5(dev)[0:4] + int16(dev) + int32(t / 1000)", &fields, table);
    assert_eq!(found(&check(&path, &["--sample", &saved(&format!("dev,t\n{rows}"))]), "key_collisions"), "");
}

#[test]
fn a_time_that_does_not_order_the_writes_keeps_its_span() {
    let fields = [DEVICES, "created = { type = 'time', span = '30d' }", "due = { type = 'time', span = '5y' }"];
    for order in ["writes.ordered_by = 'created'", ""] {
        let path =
            design("md5(dev)[0:4] + int16(dev) + int64(due)", &fields, &format!("table.retention = '30d'\n{order}"));
        assert_eq!(found(&check(&path, &[]), "conflicting_span"), "");
    }
}

#[test]
fn an_updated_row_is_what_its_last_line_says() {
    let rows: String =
        ["new", "done"].iter().flat_map(|state| (0..100).map(move |id| format!("{id},{state}\n"))).collect();
    let (rows, fields) =
        (saved(&format!("id,state\n{rows}")), ["id = { type = 'integer' }", "state = { type = 'text' }"]);
    let (plain, updated) =
        (design("int32(id)", &fields, ""), design("int32(id)", &fields, "table.one_row_per = ['id']"));
    let plan = rowkey(&["scan", &updated, "--sample", &rows, "--where", "state = 'done'", "--json"]).json();
    assert_eq!(plan["trial"]["wanted"], 100);
    let respelt = design("int32(id) + \"\"", &fields, "table.one_row_per = ['id']");
    assert_eq!(rowkey(&["diff", &plain, &respelt, "--sample", &rows, "--json"]).json()["moved_share"], 0.0);
}
