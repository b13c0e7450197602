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
    let attributes = "{ MIN_VERSIONS = 1, REPLICATION_SCOPE = 1, ENCRYPTION = 'AES' }";
    let lasting = index(&format!("[{{ name = 'd', retention = '1d', versions = 3, attributes = {attributes} }}]"));
    assert!(!lasting.contains("TTL") && lasting.contains("REPLICATION_SCOPE") && lasting.contains("AES"), "{lasting}");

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
    assert_eq!(tables("and t >= '2026-06-01'")[1], "20260601");
    assert!(tables("and t in last 3d")[0].starts_with("# Run this on"));
    assert_eq!(tables(""), ["# Run this on the table of each period that may hold its rows.", "20250101"]);
}

#[test]
fn periods_are_dated_by_the_field_that_orders_the_writes() {
    let born = "born = { type = 'time', from = '1980-05-05' }";
    let by_time = design("u", &[born, FIELDS[0], FIELDS[1]], "table.period = '1d'\nwrites.ordered_by = 't'");
    let by_key = design("u + int64(t)", &[born, FIELDS[0], FIELDS[1]], "table.period = '1d'");
    let by_birth = design("u", &[born, FIELDS[0], FIELDS[1]], "table.period = '1d'");
    assert!(rowkey(&["diff", &by_time, &by_birth]).stdout.contains("breaking[period_changed]"));
    let by_id = design("md5(id)", &["id = { type = 'snowflake', from = '2025-01-01' }"], "table.period = '1d'");
    for dated in [by_time, by_key, by_id] {
        assert!(creates(&[&dated])[0].starts_with("'my_table_20250101'"));
    }
}

fn size(path: &str) -> Value {
    rowkey(&["check", path, "--json", "--rows", "1000"]).json()["size"].clone()
}

const TWO_TTLS: &str = "table.families = [{ name = 'a', retention = '1d' }, { name = 'b', retention = '365d' }]
table.columns = [{ family = 'a', name = 'c', size = 5000 }, { family = 'b', name = 'c', size = 10 }]";

#[test]
fn a_periods_table_is_sized_for_when_it_is_full() {
    let daily = design("u", &FIELDS, &format!("table.period = '1d'\ntable.daily = '500G'\n{TWO_TTLS}"));
    assert_eq!(size(&daily)["data_bytes"].as_f64(), Some((500_u64 << 30) as f64));
    // Every user is written on every day.
    let users = ["u = { type = 'integer', min = 1, max = 20_000 }"];
    let table = "table = { period = '1d', retention = '30d', daily_rows = 1_000_000, one_row_per = ['u'] }";
    assert_eq!(size(&design("md5(u)", &users, table))["rows"], 20_000);
}

#[test]
fn only_the_time_that_dates_the_tables_narrows_them() {
    let more = "table = { period = '1d', retention = '30d' }
        queries = [{ where = \"u = ? and due between '2025-01-02' and '2025-01-03'\" }]";
    let path = design("u + int64(t)", &[FIELDS[0], FIELDS[1], "due = { type = 'time' }"], more);
    let report = rowkey(&["check", &path, "--json"]).json();
    assert_eq!(report["periods"]["queries"][0]["tables"], 31);
    assert!(report["verdicts"]["reads"]["message"].as_str().unwrap().contains("asks all 31"));
}

#[test]
fn a_table_is_dropped_only_when_nothing_of_it_lasts() {
    let script = |families: &str| {
        let table = format!("table = {{ period = '1mo', retention = '90d', families = {families}, COLUMNS }}");
        let table = table.replace("COLUMNS", "columns = [{ family = 'd', name = 'c', size = 9 }]");
        rowkey(&["export", "shell", &design("u", &FIELDS, &table)]).stdout
    };
    assert!(script("['d']").contains("# drop ") && script("['d']").contains("each calendar month"));
    for lasting in [
        "[{ name = 'd', versions = 2, attributes = { MIN_VERSIONS = 1 } }]",
        "['d', { name = 'ledger', retention = 'forever' }]",
    ] {
        assert!(script(lasting).contains("create ") && !script(lasting).contains("drop "), "{lasting}");
    }
}

#[test]
fn a_copy_stores_and_writes_as_much_as_its_main_table() {
    const COPY: &str = "indexes = [{ name = 'copy', key = 'reverse(u) + int32(t / 3600000)', holds = 'copy' }]";
    let fields = ["u = { type = 'text', pattern = '[a-z]{8}', distinct = 1000 }", FIELDS[1]];
    let wide = "table = { one_row_per = ['u', 't/1h'], further_writes = 'cells', daily_rows = 1_440_000 }";
    for table in [&format!("table.daily_rows = 1_000_000\ntable.row_size = 1000\n{TWO_TTLS}"), wide] {
        let path = design("u + int32(t / 3600000)", &fields, &format!("{table}\n{COPY}"));
        let text = rowkey(&["check", &path, "--details"]).stdout;
        assert!(text.contains("2.00× the main table's") && text.contains("2.00× the bytes of one table"), "{text}");
    }
}

#[test]
fn a_busy_entity_has_one_row_in_an_index_too() {
    let user = ["u = { type = 'integer', min = 1, max = 1_000_000, top = { 1 = 0.5 } }"];
    let index = "{ name = 'ix', key = 'sha1(u)[0:4] + int32(u)', splits = { method = 'hex', regions = 8 } }";
    let path = design("md5(u)", &user, &format!("table.one_row_per = ['u']\nindexes = [{index}]"));
    let verdicts = &rowkey(&["check", &path, "--json"]).json()["indexes"][0]["report"]["verdicts"];
    assert_eq!((&verdicts["storage"]["severity"], &verdicts["writes"]["severity"]), (&json!("good"), &json!("error")));
}

#[test]
fn whole_keys_say_what_they_leave_unchecked() {
    let report = rowkey(&["check", ORDERS, "--keys", &crate::saved("0a\n1b\n2c\n")]).stdout;
    assert!(report.contains("were not checked: `orders_by_customer, orders_by_shop`"), "{report}");
    assert!(!report.contains("add the queries"), "{report}");
}

#[test]
fn each_table_has_its_own_turn_of_a_round_robin() {
    let index = "indexes = [{ name = 'ix', key = 'pad(round_robin(4), 1) + reverse(u)' }]";
    let code = rowkey(&["export", "python", &design("pad(round_robin(4), 1) + u", &FIELDS, index)]).stdout;
    assert_eq!(["next(_ROWS)", "next(_ROWS_2)"].map(|draw| code.matches(draw).count()), [1, 1], "{code}");
}

#[test]
fn an_export_blames_the_table_that_it_cannot_write() {
    let index =
        "indexes = [{ name = 'ix', key = 'text(t) + u', holds = 'copy' }, { name = 'thin', key = 'int64(t) + u' }]
        queries = [{ where = 't = ?' }]";
    let path = design("u + int64(t)", &FIELDS, index);
    let phoenix = |table: &str| rowkey(&["export", "phoenix", &path, "--table", table, "--json"]).json();
    assert_eq!(phoenix("ix")["error"]["setting"], "indexes.0.key");
    assert_eq!(phoenix("thin")["error"]["code"], "export.phoenix_indexes");
    assert!(phoenix("my_table")["code"].as_str().unwrap().contains("CREATE INDEX"));
}

#[test]
fn updates_do_not_quicken_the_times_of_a_second_table() {
    // A million orders over a day, of 10,000 customers: two share a customer and a millisecond less than once.
    let fields =
        ["o = { type = 'integer', min = 1, max = 1_000_000 }", "c = { type = 'integer', min = 1, max = 10_000 }"];
    let more = "table = { one_row_per = ['o'], rows = 1_000_000 }\nwrites.rate = 50_000
        indexes = [{ name = 'ix', key = 'md5(c)[0:4] + int32(c) + int64(t)' }]";
    let report = rowkey(&["check", &design("md5(o)[0:4] + int32(o)", &[fields[0], fields[1], FIELDS[1]], more)]);
    assert!(report.status == 0 && !report.stdout.contains("warning[key_collisions]"), "{}", report.stdout);
}
