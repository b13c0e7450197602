use crate::{rowkey, rowkey_reading};

#[test]
fn prints_the_code_alone() {
    let run = rowkey(&["export", "shell", "examples/create.toml"]);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    assert!(run.stdout.contains("create 'ns_boco:test'") && run.stdout.contains("NUMREGIONS => 600"), "{}", run.stdout);
    assert_eq!(rowkey(&["export", "splits", "examples/letters.toml"]).stdout, "a\nb\nc\n");
}

#[test]
fn json_names_the_file_that_java_needs() {
    let json = rowkey(&["export", "Java", "examples/time-series.toml", "--json"]).json();
    assert_eq!((json["target"].as_str(), json["file"].as_str()), (Some("java"), Some("ReadingsKey.java")));
    assert!(json["code"].as_str().unwrap().contains("public final class ReadingsKey {"));
}

#[test]
fn a_refusal_names_the_line_and_prints_no_code() {
    let run =
        rowkey_reading(&["export", "spark", "-"], b"version = 1\nkey = 'murmur3(a) + a'\n[fields.a]\ntype = 'text'\n");
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains("`murmur3(a)`") && run.stderr.to_lowercase().contains("line 2"), "{}", run.stderr);
}

#[test]
fn an_unknown_target_lists_the_known_ones() {
    let run = rowkey(&["export", "scala", "examples/uuid.toml"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("java-admin"), "{}", run.stderr);
}

#[test]
fn phoenix_gets_nothing_that_its_version_lacks_or_a_terminal_hides() {
    let script = |more: &str| rowkey(&["export", "phoenix", &crate::design("u", &["u = { type = 'uuid' }"], more)]);
    assert_eq!(script("table.compression = 'LZMA'\ncluster.hbase_version = '1.2'").status, 2);
    let text = script("table = { split_policy = 'DelimitedKeyPrefix', prefix_delimiter = '\\x00' }").stdout;
    assert!(text.contains("so it is left out") && !text.contains('\0'), "{text}");
}
