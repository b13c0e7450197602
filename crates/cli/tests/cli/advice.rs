//! `rowkey advise`.

use super::{rowkey, rowkey_reading};

#[test]
fn every_candidate_passes_check_with_the_same_figures() {
    let advice = rowkey(&["advise", "examples/unhashed.toml", "--json"]).json();
    let candidates = advice["candidates"].as_array().unwrap();
    assert_eq!((&candidates[0]["kind"], &candidates[0]["splits"]), (&"new_splits".into(), &"decimal".into()));
    for candidate in candidates {
        let check = rowkey_reading(&["check", "-", "--json"], candidate["design"].as_str().unwrap().as_bytes());
        assert_eq!(check.status, 0, "{}", check.stdout);
        assert_eq!(check.json()["summary"]["hottest_write_share"], candidate["hottest_write_share"]);
        assert!(check.json()["summary"]["ratio"].as_f64() <= candidate["ratio"].as_f64());
    }
}

#[test]
fn text_names_the_key_and_the_trade() {
    let run = rowkey(&["advise", "examples/unhashed.toml"]);
    assert!(run.stdout.starts_with("Keep your key"), "{}", run.stdout);
    assert!(run.stdout.contains("1. Same key, new splits") && run.stdout.contains("Gains: even regions"));
}

#[test]
fn a_sample_feeds_the_fields() {
    let rows: String =
        (0..3_000).map(|row| format!("139{:08},{}\n", row * 7_919, 1_501_545_600_000_u64 + row)).collect();
    let arguments = ["advise", "examples/unhashed.toml", "--sample", "-", "--json"];
    let advice = rowkey_reading(&arguments, format!("msisdn,time\n{rows}").as_bytes()).json();
    let best = advice["candidates"][0]["design"].as_str().unwrap();
    assert_eq!(rowkey_reading(&["check", "-"], best.as_bytes()).status, 0);
}

#[test]
fn a_design_without_fields_is_unusable() {
    let run = rowkey(&["advise", "examples/region-count.toml"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("Declare the table's fields"), "{}", run.stderr);
}
