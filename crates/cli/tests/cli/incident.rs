//! From a hot table to a new key: rates, the story, decoding, pasted Java and the migration.

use std::fs;

use serde_json::json;

use crate::{rowkey, rowkey_reading, saved};

const FIRST: &str = "tests/faults/incident/list-regions-first.txt";
const SECOND: &str = "tests/faults/incident/list-regions-second.txt";

fn fault(name: &str) -> String {
    fs::read_to_string(format!("{}/../../tests/faults/incident/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn two_listings_blame_the_region_that_is_hot_now() {
    let both = rowkey(&["import", FIRST, SECOND, "--elapsed", "10min", "--json"]).json();
    assert_eq!([&both["regions"][0]["recent_requests"], &both["regions"][9]["recent_requests"]], [4_292, 671]);
    assert_eq!(both["regions"][0]["requests_per_second"], 4_292.0 / 600.0);
    let hot = both["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == "hot_region").unwrap();
    assert!(hot["message"].as_str().unwrap().starts_with("Region 0 took 4,292 of the 12,000"), "{hot}");
    assert!(!both["commands"].to_string().contains("split "), "nothing says that a split would help");

    let untimed = rowkey(&["import", FIRST, SECOND, "--json"]).json();
    assert_eq!(
        (&untimed["regions"][0]["requests_per_second"], &untimed["diagnosis"]),
        (&json!(null), &both["diagnosis"])
    );
    let one = rowkey(&["import", SECOND, "--json"]).json();
    assert!(
        one["counted"].as_str().unwrap().contains("lifetime totals")
            && one["counted"].as_str().unwrap().contains("list_regions 'pay'")
    );
}

#[test]
fn the_interval_comes_from_the_paste_and_a_moved_region_counts_from_its_move() {
    let moved = fault("list-regions-second.txt").replacen("localhost,46187", "localhost,34735", 1);
    for [first, second] in [
        ["2026-12-25 10:00:00 +0000", "=> 2026-12-25 10:05:00 +0000"],
        ["Fri Dec 25 23:58:00 UTC 2026", "Sat Dec 26 00:03:00 UTC 2026"],
    ] {
        let session = format!("{first}\n{}{second}\n{moved}", fault("list-regions-first.txt"));
        let read = rowkey_reading(&["import", "-", "--json"], session.as_bytes()).json();
        assert_eq!(
            (&read["elapsed_seconds"], &read["regions"][0]["recent_requests"]),
            (&json!(300.0), &read["regions"][0]["requests"])
        );
        assert!(read["counted"].as_str().unwrap().contains("1 region moved"), "{}", read["counted"]);
    }
}

const PAYMENTS: &str = "version = 1\nkey = 'shop + \"|\" + TAIL'\nfields.shop = { type = 'text', pattern = '[0-9a-f]{4}' }\n\
    fields.time = { type = 'time' }\nfields.card = { type = 'integer', min = 0, max = 999999 }\n";

/// The shop `0bad` has 30% of the keys, in region 0.
fn story(tail: &str, key_of: fn(u64) -> String) -> serde_json::Value {
    let design = saved(&PAYMENTS.replace("TAIL", tail));
    let shop = |row: u64| if row % 10 < 3 { "0bad".to_owned() } else { format!("{:04x}", row * 40_503 % 65_536) };
    let keys: String = (0..5_000).map(|row| format!("{}|{}\n", shop(row), key_of(row))).collect();
    rowkey_reading(&["import", FIRST, SECOND, &design, "-", "--json"], keys.as_bytes()).json()
}

fn advised(story: &serde_json::Value) -> &str {
    let options = story["options"].as_array().unwrap();
    assert_eq!(options[0]["option"], "nothing");
    options.iter().find(|option| option["advised"] == true).unwrap()["option"].as_str().unwrap()
}

#[test]
fn a_heavy_value_is_named_and_split_only_if_that_helps() {
    let by_card = story("pad(card, 6)", |row| format!("{:06}", row * 7_919 % 1_000_000));
    assert!(by_card["story"].to_string().contains("`shop` `0bad`"), "{}", by_card["story"]);
    assert_eq!(advised(&by_card), "split");
    assert!(
        by_card["rounds"][0]["commands"][0].as_str().unwrap().starts_with("split 'pay', \"0bad|"),
        "{}",
        by_card["rounds"]
    );

    let by_time = story("time", |row| (1_790_000_000_000 + row * 100).to_string());
    assert!(by_time["story"].to_string().contains("follow time"), "{}", by_time["story"]);
    assert!(!by_time["commands"].to_string().contains("0bad|1"), "{}", by_time["commands"]);
}

#[test]
fn whole_keys_feed_the_fields_and_misfits_are_counted() {
    let design = saved(&PAYMENTS.replace("TAIL", "time"));
    let decoded = rowkey(&["decode", &design, "0bad|1790000000000", "--json"]).json();
    assert_eq!(decoded["fields"], json!({ "shop": "0bad", "time": "2026-09-21T14:13:20Z" }));
    assert_eq!(rowkey(&["decode", &design, "0bad"]).status, 2);

    let keys: String =
        (0..3_000_u64).map(|row| format!("{:04x}|{}\n", row * 40_503 % 65_536, 1_790_000_000_000 + row)).collect();
    let input = keys + "stray\n";
    let sampled = rowkey_reading(&["check", &design, "--sample", "-", "--json"], input.as_bytes()).json();
    assert_eq!((&sampled["summary"]["rows"], sampled["writes"].is_object()), (&json!(3_000), true));
    assert!(sampled["findings"].to_string().contains("`stray` does not fit"), "{}", sampled["findings"]);
    assert_eq!(
        rowkey_reading(&["check", &design, "--keys", "-", "--json"], input.as_bytes()).json()["summary"]["rows"],
        3_001
    );
}

#[test]
fn whole_methods_are_translated_and_what_is_unknown_is_asked() {
    let explain =
        |source: &str, values: &[&str]| rowkey(&[&["key", "--json", source], values].concat()).json()["error"].clone();
    let key = |file: &str, values: &[&str]| {
        let error = explain(&fault(file), values);
        let translation = error["suggestions"][0].as_str().unwrap_or_else(|| panic!("{file}: {error}"));
        rowkey(&[&["key", translation], values].concat()).stdout.trim_end().to_owned()
    };
    assert_eq!(key("WholeMethod.java", &["badge=K-204"]), "4828e1|K-204");
    assert_eq!(key("HexHelper.java", &["badge=K-204"]), "4828e1|K-204");
    assert_eq!(key("Reassigned.java", &["card=4400", "day=20240301"]), "04/4400/20240301");
    assert_eq!(explain(&fault("Clock.java"), &["gate=G"])["suggestions"], json!(["gate + int64(time)"]));
    let with_constant = format!("static final int BUCKETS = 64;\n{}", fault("Writer.java"));
    let writer = explain(&with_constant, &[]);
    assert_eq!(
        writer["suggestions"][0],
        "pad(abs(hashcode(merchantId)) % 64, 2) + merchantId + int64(reverse_time(ts)) + int64(txnId)"
    );
    assert!(writer["message"].as_str().unwrap().contains("`ts` (integer)"), "{writer}");
    assert!(explain(&fault("Buffer.java"), &[])["suggestions"][0].as_str().unwrap().contains("bytes(merchantId)[0:8]"));

    for (source, words) in [
        (fault("Writer.java"), "`BUCKETS` on line 2"),
        (fault("Clock.java"), "whether `gate` is"),
        (fault("key.py.txt"), "This is Python"),
        ("val key = id.take(4) + id".to_owned(), "This is Scala"),
        ("return Bytes.add(Util.md5(id), id.getBytes());".to_owned(), "hex digits or raw bytes"),
        ("String key = \"\";\nfor (String part : parts) key += part;\nreturn key;".to_owned(), "line 2"),
        ("static String key(long n) {\n  if (n < 0) return \"x\";\n  return \"\" + n;\n}".to_owned(), "line 2"),
    ] {
        let error = explain(&source, &[]);
        assert!(
            error["message"].as_str().unwrap().contains(words) && error["suggestions"] == json!([]),
            "{source}: {error}"
        );
    }
}

#[test]
fn a_migration_names_the_column_that_the_old_key_lacks_and_destroys_nothing() {
    let old = saved(&(PAYMENTS.replace("TAIL", "time") + "table = { name = 'pay', data = '2T', retention = '30d' }"));
    let new = saved(&(PAYMENTS.replace("TAIL", "int32(card) + int64(time)") + "table.name = 'pay'"));
    let plan = rowkey(&["migrate", &old, &new, "--column", "card=d:c", "--json"]).json();
    assert_eq!(
        (&plan["new_table"], &plan["extra_bytes"], &plan["wait_seconds"]),
        (&json!("pay_v2"), &json!(2_u64 << 40), &json!(30 * 86_400))
    );
    assert_eq!(plan["fields"][2], json!({ "field": "card", "column": "d:c" }));
    let statements = plan["files"][0]["code"].as_str().unwrap();
    let destroying: Vec<&str> =
        statements.lines().filter(|line| line.contains("drop ") || line.contains("disable ")).collect();
    assert!(destroying.len() == 4 && destroying.iter().all(|line| line.starts_with("# ")), "{statements}");
    let salted = saved(&PAYMENTS.replace("TAIL", "random(4)"));
    assert_eq!(rowkey(&["migrate", &old, &salted, "--json"]).json()["error"]["code"], "migration.drawn_salt");
}

#[test]
fn listings_may_come_newest_first() {
    let read = rowkey(&["import", SECOND, FIRST, "--json"]).json();
    assert_eq!([&read["regions"][0]["recent_requests"], &read["regions"][9]["recent_requests"]], [4_292, 671]);
    assert!(read["counted"].as_str().unwrap().contains("taken for the later one"), "{}", read["counted"]);
}

#[test]
fn a_migration_that_would_lose_cells_is_refused() {
    let design = |tail: &str, table: &str| saved(&(PAYMENTS.replace("TAIL", tail) + table));
    let kept = "table = { rows = 1_000_000, retention = '7d', versions = 5 }";
    let old = design("time", kept);
    for (tail, table, code) in [
        ("int64(time)", kept.replace("7d", "1d"), "migration.keeps_less"),
        ("int64(time)", kept.replace("= 5", "= 1"), "migration.keeps_less"),
        ("int32(time / 86400000)", kept.to_owned(), "migration.merges_rows"),
    ] {
        let new = design(tail, &table);
        assert_eq!(rowkey(&["migrate", &old, &new, "--json"]).json()["error"]["code"], code, "{tail} {table}");
    }

    let lasting =
        "table = { retention = '7d', versions = 5, families = [{ name = 'd', attributes = { MIN_VERSIONS = 1 } }] }";
    let (old, new) = (design("time", lasting), design("int64(time)", lasting));
    let plan = rowkey(&["migrate", &old, &new, "--json"]).json();
    assert!(plan["steps"].is_array() && plan["wait_seconds"].is_null(), "{plan}");
}
