//! What is read from files that are not what they seem, and the flags that say otherwise.

use crate::{design, rowkey, rowkey_reading, saved};

fn fault(name: &str) -> String {
    format!("tests/faults/reading/{name}")
}

#[test]
fn a_count_bounds_the_fullest_region() {
    let report = rowkey(&["check", "--keys", &fault("count.txt"), "--splits", &fault("count.splits")]).stdout;
    // Rows 7,000,000 to 12,000,000 are from `SE` on, and perhaps all after row 6,000,000.
    assert!(report.contains("Uneven") && report.contains("5,000,001"), "{report}");
}

#[test]
fn fitting_names_the_cause_when_no_row_can_be_read() {
    let run = rowkey(&["check", &fault("date-serial.toml"), "--sample", &fault("date-serial.csv")]);
    assert!(run.stderr.contains("date-serial.csv") && run.stderr.contains("count of days"), "{}", run.stderr);
}

#[test]
fn a_workbook_is_no_design() {
    let run = rowkey_reading(&["check", "-"], b"PK\x03\x04\x14\0\x06\0\x08\0");
    assert!(run.stderr.contains("xlsx") && !run.stderr.contains("PK"), "{}", run.stderr);
}

#[test]
fn only_the_user_can_make_prose_a_splits_file() {
    let (design, prose) = (fault("parcels.toml"), b"Why is this table hot?\n");
    let arguments = ["check", &design, "--rows", "1000", "--splits", "-", "--json"];
    let refused = rowkey_reading(&arguments, prose).json();
    assert!(refused["error"]["message"].as_str().unwrap().contains("--format splits_file"), "{refused}");
    let forced = rowkey_reading(&[&arguments[..], &["--format", "splits_file"]].concat(), prose).json();
    assert_eq!(forced["regions"].as_array().unwrap().len(), 2);
    for name in ["hbase-site.xml", "too-busy.log"] {
        assert!(rowkey(&["check", &design, "--splits", &fault(name)]).stderr.contains("no split keys"), "{name}");
    }
}

#[test]
fn the_order_of_dates_can_be_given() {
    let design = fault("date-serial.toml");
    let rows = b"msisdn,time,amount,city\n13098338420,5/6/24 10:00,1,Oslo\n13098338421,5/7/24 10:00,2,Oslo\n";
    let arguments = ["check", &design, "--sample", "-"];
    assert!(rowkey_reading(&arguments, rows).stderr.contains("--date-order"));
    assert_eq!(rowkey_reading(&[&arguments[..], &["--date-order", "mdy"]].concat(), rows).stderr, "");
}

#[test]
fn an_empty_or_unreadable_column_leaves_the_others_described() {
    let row = |row: usize| format!("{},01/08/2017 00:00:{row:02},\n", 13_800_000_000 + row * 7_919);
    let csv = "phone,time,\n".to_owned() + &(0..40).map(row).collect::<String>();
    let design = crate::rowkey_reading(&["import", "-", "--design"], csv.as_bytes()).stdout;
    assert!(design.contains("phone = { type = \"text\", pattern = \"[0-9]{11}\" }"), "{design}");
    assert_eq!(design.matches("type =").count(), 2, "{design}");
}

#[test]
fn the_adviser_reads_dates_as_check_does() {
    let day = |row: usize| format!("{row},{}/04/2025 10:00:00\n", 1 + row % 28);
    let rows = saved(&("id,t\n".to_owned() + &(0..200).map(day).collect::<String>()));
    let path = design("int64(t) + id", &["id = { type = 'text' }", "t = { type = 'time' }"], "");
    let advice = rowkey(&["advise", &path, "--sample", &rows, "--json"]).json();
    assert!(advice["candidates"].as_array().is_some_and(|found| !found.is_empty()), "{advice}");
}

#[test]
fn the_limits_of_any_field_can_be_dropped() {
    for (field, cell, limit) in [
        ("x = { type = 'decimal', min = 0, max = 9 }", "12.50", "fields.x.max"),
        ("x = { type = 'ip', cidr = '10.0.0.0/8' }", "192.168.0.1", "fields.x.cidr"),
    ] {
        let (path, rows) = (design("md5(x)", &[field], ""), saved(&format!("x,y\n{cell},1\n")));
        let report = rowkey(&["check", &path, "--sample", &rows, "--json"]).json();
        let mut findings = report["findings"].as_array().unwrap().iter();
        let edits = findings.find(|found| found["code"] == "broken_declaration").unwrap()["fixes"].to_string();
        assert!(edits.contains(limit) && !edits.contains("fields.x.type"), "{edits}");
    }
}

#[test]
fn a_format_that_holds_no_rows_is_refused_for_a_sample() {
    let (path, rows) = (design("md5(x)", &["x = { type = 'text' }"], ""), saved("x,y\na,1\n"));
    assert_eq!(rowkey(&["check", &path, "--sample", &rows, "--format", "jmx"]).status, 2);
    assert_eq!(rowkey(&["export", "shell", &path, "--sample", &rows, "--format", "jmx"]).status, 2);
}

#[test]
fn a_refusal_at_a_limit_names_the_limit() {
    let deep = saved(&format!("{}1{}\n", "{\"a\": ".repeat(33), "}".repeat(33)));
    let named = design("1", &[], &format!("table.name = '{}'", "a".repeat(256)));
    let java = format!("byte[] key = Bytes.toBytes({}id{});", "(".repeat(40), ")".repeat(40));
    for (arguments, limit) in [
        (["import", &deep], "32 levels"),
        (["check", &named], "255 bytes"),
        (["key", "phoenix(\"a\", \"CHAR(4097)\")"], "1 to 4,096"),
        (["key", &java], "32 levels"),
    ] {
        let run = rowkey(&arguments);
        assert!(run.status == 2 && run.stderr.contains(limit), "{}", run.stderr);
    }
}
