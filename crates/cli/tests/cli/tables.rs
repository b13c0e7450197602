//! Designs of several tables: second ones, and one for each period.

use serde_json::{Value, json};

use crate::{design, rowkey};

const ORDERS: &str = "examples/second-table.toml";
const FIELDS: [&str; 2] = ["u = { type = 'uuid' }", "t = { type = 'time', from = '2025-01-01' }"];

fn creates(arguments: &[&str]) -> Vec<String> {
    let script = rowkey(&[&["export", "shell"], arguments].concat()).stdout;
    script.split("\ncreate ").skip(1).chain(script.strip_prefix("create ")).map(str::to_owned).collect()
}

#[test]
fn one_table_can_be_exported_alone() {
    assert_eq!(creates(&[ORDERS]).len(), 3);
    for name in ["orders", "orders_by_shop"] {
        let only = creates(&[ORDERS, "--table", name]);
        assert!(only.len() == 1 && only[0].starts_with(&format!("'{name}',")), "{only:?}");
    }
    assert_eq!(rowkey(&["export", "markdown", ORDERS, "--table", "orders"]).status, 2);
    assert_eq!(rowkey(&["export", "shell", ORDERS, "--beside", ORDERS]).status, 2);
}

#[test]
fn a_second_table_lists_only_the_queries_that_go_to_it() {
    let report = rowkey(&["check", ORDERS, "--json"]).json();
    for index in report["indexes"].as_array().unwrap() {
        let all = report["queries"].as_array().unwrap().iter();
        let own: Value = all.filter(|query| query["table"] == index["name"]).cloned().collect();
        assert!(own != json!([]) && index["report"]["queries"] == own, "{}", index["report"]["queries"]);
    }
}

#[test]
fn entities_collide_in_a_second_table_as_often_as_rows_do() {
    // When n rows each draw one of n values, a share of 1/e of them repeat an earlier one.
    let fields = [
        "u = { type = 'text', pattern = '[a-z]{8}', distinct = 1_000_000 }",
        "c = { type = 'integer', min = 1, max = 1_000_000 }",
    ];
    let index = "table.one_row_per = ['u']\nindexes = [{ name = 'by_c', key = 'md5(c)[0:4] + int32(c)' }]";
    let report = rowkey(&["check", &design("md5(u)[0:4] + u", &fields, index)]).stdout;
    assert!(report.contains("error[key_collisions]") && report.contains("36.8%"), "{report}");
}

fn with_thin_index(families: &str) -> String {
    design("u", &FIELDS, &format!("table.families = {families}\nindexes = [{{ name = 'ix', key = 'md5(t) + u' }}]"))
}

#[test]
fn a_thin_index_lasts_and_is_replicated_as_its_main_rows_are() {
    let index = |families: &str| creates(&[&with_thin_index(families), "--table", "ix"]).remove(0);
    assert!(index("['d', 'e']").contains("{NAME => 'd'}"));
    assert!(index("[{ name = 'd', retention = '1d' }]").contains("TTL => 86400"));
    let attributes = "{ MIN_VERSIONS = 1, REPLICATION_SCOPE = 1 }";
    let lasting = index(&format!("[{{ name = 'd', retention = '1d', versions = 3, attributes = {attributes} }}]"));
    assert!(!lasting.contains("TTL") && lasting.contains("REPLICATION_SCOPE"), "{lasting}");

    let old = with_thin_index("['d']");
    assert_eq!(rowkey(&["diff", &old, &with_thin_index("['d', 'e']")]).status, 0);
    assert_eq!(rowkey(&["diff", &old, &with_thin_index("['e', 'd']")]).status, 1);
}

#[test]
fn the_adviser_tells_of_a_second_table_that_stays_hot() {
    let index = "indexes = [{ name = 'by_time', key = 'int64(t) + u', splits = { method = 'hex', regions = 8 } }]";
    let advice = rowkey(&["advise", &design("u", &FIELDS, index)]).stdout;
    assert!(advice.contains("still has the faults below") && advice.contains("`by_time`"), "{advice}");
}

#[test]
fn a_scan_goes_to_the_table_of_each_period_that_it_reaches() {
    let daily = design("md5(u)[0:4] + u + int64(t)", &FIELDS, "table.period = '1d'");
    let tables = |query: &str| {
        let plan = rowkey(&["scan", &daily, "--where", &format!("u = ? {query}"), "--json"]).json();
        let name = |line: &str| line.split('\'').nth(1).unwrap_or(line).replace("my_table_", "");
        plan["shell"].as_str().unwrap().lines().map(name).collect::<Vec<_>>()
    };
    let days = "and t >= '2025-02-27' and t < '2025-03-02'";
    assert_eq!(tables(days), ["20250227", "20250228", "20250301"]);
    assert_eq!(tables(&format!("{days} newest 5")), ["20250301", "20250228", "20250227"]);
    assert_eq!(tables("and t in ('2025-05-02 01:00', '2025-01-09 23:59')").first().unwrap(), "20250109");
    assert_eq!(tables(""), ["# Run this on the table of each period that may hold its rows.", "20250101"]);
}

#[test]
fn periods_are_dated_by_the_field_that_orders_the_writes() {
    let born = "born = { type = 'time', from = '1980-05-05' }";
    let by_time = design("u", &[born, FIELDS[0], FIELDS[1]], "table.period = '1d'\nwrites.ordered_by = 't'");
    let by_id = design("md5(id)", &["id = { type = 'snowflake', from = '2025-01-01' }"], "table.period = '1d'");
    for dated in [by_time, by_id] {
        assert!(creates(&[&dated])[0].starts_with("'my_table_20250101'"));
    }
}
