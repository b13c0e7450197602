//! `rowkey scan`, and the queries in `rowkey check`.

use serde_json::json;

use crate::{rowkey, rowkey_reading};

const DESIGN: &str = r#"
version = 1
key = 'a + "|" + pad(n, 2)'
[fields]
a = { type = "text", pattern = "[a-z]{1,9}" }
n = { type = "integer", min = 0, max = 99 }
c = { type = "uuid" }
"#;

#[test]
fn every_method_lists_ranges_that_hold_its_rows() {
    for (query, method, ranges) in [
        ("a = 'x' and n between 1 and 9", "range", json!([{ "start": "x|01", "stop": "x|10" }])),
        ("a = 'x' and n = 7", "get", json!([{ "start": "x|07", "stop": "x|07\\x00" }])),
        ("a = 'x' newest 2 by n", "prefix", json!([{ "start": "x|", "stop": "x}" }])),
        ("a in ('y', 'x')", "multi_range", json!([{ "start": "x|", "stop": "x}" }, { "start": "y|", "stop": "y}" }])),
        ("n = 7", "regex", json!([{ "start": "", "stop": "" }])),
        ("c = ?", "full", json!([{ "start": "", "stop": "" }])),
        ("n > 99", "none", json!([])),
    ] {
        let plan = rowkey_reading(&["scan", "-", "--where", query, "--json"], DESIGN.as_bytes()).json();
        assert_eq!((&plan["method"], &plan["ranges"]), (&json!(method), &ranges), "{query}");
    }
}

#[test]
fn the_text_has_the_command_to_paste() {
    let run = rowkey_reading(&["scan", "-", "--where", "a = 'x'"], DESIGN.as_bytes());
    assert!(run.stdout.starts_with("Prefix scan") && run.stdout.contains(r#"{STARTROW => "x|", STOPROW => "x}"}"#));
}

#[test]
fn an_unknown_field_is_unusable_input() {
    let run = rowkey(&["scan", "examples/hashed.toml", "--where", "msisdm = ?"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("There is no field `msisdm`") && run.stderr.contains("Did you mean `msisdn`?"));
}

#[test]
fn check_prices_each_query_and_warns_of_a_full_scan() {
    let report = rowkey(&["check", "examples/middle-field.toml", "--json"]).json();
    assert_eq!([&report["queries"][0]["method"], &report["queries"][1]["method"]], ["regex", "prefix"]);
    assert_eq!(report["queries"][0]["cost"]["regions"], 20);
    assert!(report["findings"].as_array().unwrap().iter().any(|finding| finding["code"] == "query_full_scan"));
}

#[test]
fn a_scan_is_tried_on_a_sample() {
    let sample =
        "msisdn,time\n13800000001,2017-08-01T01:00\n13800000002,2017-08-01T02:00\n13800000001,2017-08-01T03:00\n";
    let arguments = ["scan", "examples/hashed.toml", "--where", "msisdn = '13800000001'", "--sample", "-", "--json"];
    let trial = &rowkey_reading(&arguments, sample.as_bytes()).json()["trial"];
    assert_eq!(["rows_read", "seeks", "wanted", "missed", "extra"].map(|name| &trial[name]), [2, 1, 2, 0, 0]);
    assert!(rowkey_reading(&arguments[..6], sample.as_bytes()).stdout.contains("replayed on 3 rows of the sample"));
}

#[test]
fn one_row_in_a_large_file_withdraws_a_plans_assumption() {
    let design = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("two-kinds.toml");
    let toml = "version = 1\nkey = 'kind + id'\nfields.kind = { type = 'choice', values = ['a', 'b'] }
        fields.id = { type = 'text' }\nqueries = [{ where = 'kind = \"c\"' }]";
    std::fs::write(&design, toml).unwrap();
    // A fifth of the rows are kept, so of three places for the odd one, some are not.
    for place in [10, 20, 30] {
        let rows = |count: usize| "a,1\n".repeat(count);
        let sample = format!("kind,id\n{}c,2\n{}", rows(place), rows(1_000_000));
        let run = |command: &[&str]| {
            let arguments = [command, &[design.to_str().unwrap(), "--sample", "-", "--json"]].concat();
            rowkey_reading(&arguments, sample.as_bytes()).json()
        };
        let plan = run(&["scan", "--where", "kind = 'c'"]);
        assert_eq!(plan["ranges"], json!([{ "start": "c", "stop": "d" }]));
        assert_eq!(plan["trial"]["findings"][0]["code"], "broken_declaration");
        assert_eq!(run(&["check"])["queries"][0]["method"], "prefix");
    }
}

#[test]
fn open_bounds_are_not_planned_a_second_at_a_time() {
    let design = "version = 1\nkey = 'int32(t / 1000) + id'\nfields.id = { type = 'text', pattern = '[a-z]{4}' }
        fields.t = { type = 'time', from = '2024-01-01T00:00:00Z', span = '1d' }";
    let plan = rowkey_reading(&["scan", "-", "--where", "id = ? and t between ? and ?", "--json"], design.as_bytes());
    assert_eq!(plan.json()["cost"]["ranges"], 1);
}
