//! What was written against a release still works. `tests/release-1/README.md` describes the files.

#[path = "../../../tests/release-1/program.rs"]
mod program;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use rowkey_core::advice::ChangeKind;
use rowkey_core::base::finding::Code;
use rowkey_core::design::examples;
use serde_json::Value;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests");
const RELEASES: [&str; 2] = ["release-1", "release-2"];

fn lines_of(release: &str, name: &str) -> Vec<String> {
    fs::read_to_string(format!("{TESTS}/{release}/{name}")).unwrap().lines().map(str::to_owned).collect()
}

fn rowkey(release: &str, arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_rowkey"))
        .args(arguments)
        .current_dir(format!("{TESTS}/{release}"))
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_rust_program_still_works() {
    program::run().unwrap();
}

#[test]
fn every_flag_and_its_values_are_still_offered() {
    for promise in RELEASES.into_iter().flat_map(|release| lines_of(release, "flags.txt")) {
        let words: Vec<&str> = promise.split(' ').collect();
        let (command, flag, values) = (words[0], words[1], &words[2..]);
        let help = rowkey(".", &[command, "-h"]);
        let line = help.lines().find(|line| line.split_whitespace().next() == Some(flag));
        let offered: Vec<&str> = line.unwrap_or_else(|| panic!("gone: {promise}")).split([' ', ',', ']']).collect();
        assert!(values.iter().all(|value| offered.contains(value)), "a value is gone: {promise}");
    }
}

/// Adds the path of `value` and of all within it, both alone and followed by its type.
fn collect_names(path: &str, value: &Value, names: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| collect_names(&format!("{path}[]"), item, names));
            "array"
        }
        Value::Object(members) => {
            members.iter().for_each(|(name, member)| collect_names(&format!("{path}.{name}"), member, names));
            "object"
        }
    };
    names.extend([path.to_owned(), format!("{path} {kind}")]);
}

#[test]
fn every_json_name_is_still_printed_with_its_type() {
    RELEASES.into_iter().for_each(check_json_names);
}

fn check_json_names(release: &str) {
    let mut names = BTreeSet::new();
    for command in lines_of(release, "commands.txt") {
        let arguments: Vec<&str> = command.split(' ').chain(["--json"]).collect();
        let json: Value = serde_json::from_str(&rowkey(release, &arguments)).unwrap();
        assert_eq!(json.get("error").is_some(), command.contains("broken"), "{command}: {json}");
        for (name, value) in json.as_object().unwrap() {
            collect_names(&format!("{} {name}", arguments[0]), value, &mut names);
        }
    }
    let mut gone = lines_of(release, "json-names.txt");
    gone.retain(|name| !names.contains(name));
    assert!(gone.is_empty(), "{gone:#?}");
}

#[test]
fn every_code_and_example_is_still_there() {
    let findings = Code::ALL.iter().map(|code| format!("finding {}", code.name()));
    let changes = ChangeKind::ALL.iter().map(|kind| format!("change {}", kind.code()));
    let examples = examples::ALL.iter().map(|example| format!("example {}", example.id));
    let today: BTreeSet<String> = findings.chain(changes).chain(examples).collect();
    let mut gone = lines_of("release-2", "codes.txt");
    gone.retain(|code| !today.contains(code));
    assert!(gone.is_empty(), "{gone:#?}");
}
