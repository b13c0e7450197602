//! Helpers that the test binaries share. Each binary uses only some of them.
#![allow(dead_code)]

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The cases of `tests/vectors/<name>.json`: what real HBase, Phoenix, Spark or the JDK gave.
pub fn vectors(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(repository().join(format!("tests/vectors/{name}.json"))).unwrap();
    let cases = serde_json::from_str::<Value>(&text).unwrap()["cases"].as_array().unwrap().clone();
    assert!(!cases.is_empty());
    cases
}

/// The bytes of a vector's hex string.
pub fn unhex(value: &Value) -> Vec<u8> {
    let text = value.as_str().unwrap();
    (0..text.len()).step_by(2).map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap()).collect()
}

/// A property test's settings: the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
