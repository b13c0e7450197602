//! `rowkey import`, `rowkey splits fitted`, and `rowkey check` on files.

use serde_json::{Value, json};

use crate::{rowkey, rowkey_reading};

fn file(name: &str, content: impl AsRef<[u8]>) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, content).unwrap();
    path
}

fn each(list: &Value, name: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[name].clone()).collect()
}

#[track_caller]
fn finding<'a>(report: &'a Value, code: &str) -> &'a str {
    let found = report["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == code);
    found.unwrap_or_else(|| panic!("no {code} in {}", report["findings"]))["message"].as_str().unwrap()
}

#[test]
fn import_prints_regions_or_keys() {
    let table = rowkey(&[
        "import",
        "--json",
        "tests/pastes/constructed/scan_meta.txt",
        "tests/pastes/constructed/du_h_2col.txt",
    ])
    .json();
    assert_eq!((&table["format"], &table["table"]), (&json!("meta"), &json!("shop:orders")));
    assert_eq!(each(&table["regions"], "end"), json!(["40000000", "80000000", "c0000000", ""]));
    assert_eq!(table["commands"][0], "split '0a7776993308caf864c342eb27328d68'");
    let scan = rowkey(&["import", "--json", "tests/pastes/constructed/scan_1x.txt"]).json();
    assert_eq!((&scan["format"], &scan["keys"][1]), (&json!("scan"), &json!("3c9e_north depot_1002")));
    assert!(finding(&scan, "biased_sample").contains("not a sample"));
    let text = rowkey(&["import", "tests/pastes/recorded/status_detailed.txt", "--table", "bin"]).stdout;
    assert!(text.contains("Other tables (--table): ns_boco:test") && text.contains(r"\x80\x00"), "{text}");
}

#[test]
fn an_imported_table_is_a_design_that_check_takes() {
    let design = rowkey(&["import", "--design", "tests/pastes/recorded/list_regions_binary.txt"]).stdout;
    let keys = file("three-keys.txt", "a\na|c\n\\x80\\x01\n");
    let report = rowkey_reading(&["check", "-", "--keys", &keys, "--json"], design.as_bytes()).json();
    assert_eq!(each(&report["regions"], "rows"), json!([0, 1, 0, 1, 0, 1]));
}

#[test]
fn the_shell_misreads_lower_case_escapes() {
    let keys: String = (0..1600).map(|row| format!("\\x{:02x}{row}\n", row % 16)).collect();
    let typed: Vec<String> = (1..16).map(|salt| format!("\\x{salt:02x}")).collect();
    for splits in [typed.join("\n"), format!("create 't', 'f', SPLITS => ['{}']", typed.join("', '"))] {
        let run = rowkey_reading(
            &["check", "--json", "--keys", "-", "--splits", &file("case19.txt", splits)],
            keys.as_bytes(),
        );
        let report = run.json();
        assert_eq!(
            (run.status, &report["summary"]["empty_regions"], &report["summary"]["hottest_share"]),
            (1, &json!(6), &json!(0.4375))
        );
        assert!(finding(&report, "misread_splits").contains("`x0a`"));
    }
    let design = format!("version = 1\n[splits]\nkeys = ['{}']", typed.join("', '"));
    let report =
        rowkey_reading(&["check", "--json", &file("case19.toml", design), "--keys", "-"], keys.as_bytes()).json();
    assert_eq!(report["summary"]["empty_regions"], 0);
    assert!(finding(&report, "misread_splits").contains("`x0a`"));
}

const PHONES: &str = "version = 1\nkey = 'msisdn[7:11] + msisdn'\n[fields]\nmsisdn = { type = 'text', pattern = '1[0-9]{10}' }\n\
    [splits]\nkeys = ['5', 'a']\n";

#[test]
fn every_row_of_a_large_sample_is_counted_and_one_row_withdraws_the_proof() {
    let rows: String = (0..300_000).map(|row| format!("x,{}\n", 13_900_000_000u64 + row)).collect();
    let check = |last: &str| {
        rowkey_reading(
            &["check", "--json", &file("phones.toml", PHONES), "--sample", "-"],
            format!("note,MSISDN\n{rows}{last}").as_bytes(),
        )
        .json()
    };
    let clean = check("");
    assert_eq!(each(&clean["regions"], "rows"), json!([150_000, 150_000, 0]));
    assert_eq!(each(&clean["regions"], "unreachable"), json!([false, false, true]));
    let broken = check("x,1390000beef\nx,1.87772E+10\n");
    assert_eq!((&broken["regions"][2]["rows"], &broken["regions"][2]["unreachable"]), (&json!(1), &json!(false)));
    assert!(finding(&broken, "broken_declaration").contains("`1390000beef` on line 300002"));
    assert!(finding(&broken, "bad_rows").contains("Line 300003: `msisdn`: `1.87772E+10`"));
}

#[test]
fn unusable_samples_exit_with_2_and_the_cause() {
    let design = file("phones-2.toml", PHONES);
    for (sample, cause) in [
        ("phone,city\n13900000000,x\n", "no column for the field `msisdn`. Its columns are `phone, city`"),
        ("msisdn,city\n1.39E+10,x\n", "Line 2: `msisdn`: `1.39E+10`"),
        ("msisdn,city\n", "header and no rows"),
        ("13900000000,x\n13900000001,y\n", "seems to have no header"),
        (&"k".repeat(40_000), "40,000 bytes long"),
    ] {
        let run = rowkey_reading(&["check", &design, "--sample", "-"], sample.as_bytes());
        assert!(run.status == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert!(rowkey_reading(&["check", "--keys", "-", "--splits", "-"], b"a\n").stderr.contains("Only one file"));
}

#[test]
fn a_design_may_be_in_any_encoding() {
    let design = "version = 1\nkey = '\"北京\" + id'\n[fields]\nid = { type = 'uuid' }\n[splits]\nkeys = ['北京8']\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{design}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, encoding_rs::GBK.encode(design).0.into_owned()] {
        let report = rowkey_reading(&["check", "--json", "-", "--rows", "100"], &bytes).json();
        assert_eq!(report["regions"][1]["start"], r"\xE5\x8C\x97\xE4\xBA\xAC8");
    }
}

#[test]
fn fitted_splits_are_a_splits_file_that_evens_the_keys() {
    let keys = file("squares.txt", (0..20_000u64).map(|row| format!("user_{}\n", row * row)).collect::<String>());
    let fitted = rowkey(&["splits", "fitted", "10", "--keys", &keys]);
    assert!(fitted.stdout.lines().count() == 9 && fitted.stderr.contains("Expect the fullest"), "{}", fitted.stderr);
    let report =
        rowkey_reading(&["check", "--json", "--keys", &keys, "--splits", "-"], fitted.stdout.as_bytes()).json();
    assert!(report["summary"]["hottest_share"].as_f64().unwrap() < 0.103);
    assert_eq!(report["findings"], json!([]));
}

#[test]
fn a_fitted_design_without_keys_is_fitted_to_its_rows() {
    let design = file(
        "fitted.toml",
        "version = 1\nkey = 'text(id)'\n[fields]\nid = { type = 'integer', min = 1, max = 1_500_000_000 }\n[splits]\nmethod = 'fitted'\nregions = 8",
    );
    let generated = rowkey(&["check", "--json", &design]).json();
    assert!(generated["summary"]["ratio"].as_f64().unwrap() < 1.06);
    let sample: String = (7_000..7_800).map(|id| format!("{id}\n")).collect();
    let sampled =
        rowkey_reading(&["check", "--json", &design, "--sample", "-"], format!("id\n{sample}").as_bytes()).json();
    assert_eq!(each(&sampled["regions"], "start"), json!(["", "71", "72", "73", "74", "75", "76", "77"]));
}

#[test]
fn raw_keys_get_findings_that_name_the_byte() {
    let check = |keys: String, splits: &str| {
        rowkey_reading(
            &["check", "--json", "--keys", "-", "--splits", &file("raw-splits.txt", splits)],
            keys.as_bytes(),
        )
        .json()
    };
    let digits = check((0..5_000).map(|row| format!("ord_{:04}\n", row * 2)).collect(), "ord_4\nord_8\nord_c\nord_e\n");
    assert!(finding(&digits, "splits_mismatch").starts_with("Byte 4 is a digit in every key seen"));
    let timed = check(
        (0..5_000u64).map(|row| format!("m|{}|{row}\n", 1_735_689_600_000 + row * 720)).collect(),
        "m|17356914\n",
    );
    assert!(finding(&timed, "time_led_key").contains("Bytes 2–14: a timestamp"));
    assert!(each(&timed["findings"], "basis").as_array().unwrap().iter().all(|basis| basis != "proved"));
}

#[test]
fn a_short_window_over_a_time_led_key_is_biased() {
    let rows: String = (0..600).map(|row| format!("2025-01-01 10:{:02}:{:02},{row}\n", row / 60, row % 60)).collect();
    let check = |key: &str| {
        let design = file(
            "timed.toml",
            format!(
                "version = 1\nkey = '{key}'\n[fields]\nt = {{ type = 'time' }}\n[splits]\nmethod = 'fitted'\nregions = 4"
            ),
        );
        rowkey_reading(&["check", "--json", &design, "--sample", "-"], format!("t,id\n{rows}").as_bytes()).json()
    };
    assert!(finding(&check("int64(reverse_time(t)) + id"), "biased_sample").contains("covers only 10 minutes"));
    assert!(!check("md5(t) + id").to_string().contains("biased_sample"));
}
