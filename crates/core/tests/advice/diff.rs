//! What `diff` makes of a change.

use rowkey_core::advice::{self, ChangeKind, Diff};
use rowkey_core::base::draft::{Draft, Edit, Setting};
use rowkey_core::base::random::Random;
use rowkey_core::key::fields::Value;

use super::{draft, file, scenario};

fn diff(old: &Draft, edits: &[Edit]) -> Diff {
    advice::diff(&scenario(old, None), &scenario(&old.with(edits), None))
}

fn codes(diff: &Diff) -> Vec<&'static str> {
    diff.changes.iter().map(|change| change.kind.code()).collect()
}

#[test]
fn what_orphans_or_deletes_rows_is_breaking() {
    let old =
        file("examples/calls.toml").with(&[Edit::set("table.retention", "1y"), Edit::set("table.families", "d, e")]);
    let key = old.text("key");
    for (edit, code) in [
        (Edit::set("key", key.replace("md5", "sha1")), "keys_moved"),
        (Edit::set("table.retention", "30d"), "retention_shortened"),
        (Edit::remove("table.retention"), "retention_lost"),
        (Edit::set("table.families", "d"), "family_dropped"),
        (Edit::set("table.name", "calls2"), "table_renamed"),
        (Edit::set("key", "md5(time)[0:4] + reverse(text(time)) + md5(phone + time)"), "query_full_scan"),
    ] {
        let diff = diff(&old, &[edit]);
        assert!(diff.is_breaking() && codes(&diff).contains(&code), "{code}: {:?}", codes(&diff));
    }
    // Two hashes agree in four hex digits once in 65,536 rows.
    assert!(diff(&old, &[Edit::set("key", key.replace("md5", "sha1"))]).moved_share.unwrap() > 0.999);
}

#[test]
fn the_same_table_written_another_way_is_no_change() {
    let old = file("examples/calls.toml");
    let respelt = [
        Edit::set("key", "(md5(phone)[:4] + phone) + format(time, \"yyyyMMddHHmmssSSS\")"),
        Edit::set("table.region_size", "10240M"),
        Edit::set("queries.0.where", "phone=?  newest 20"),
    ];
    assert_eq!(diff(&old, &respelt), Diff { moved_share: Some(0.0), changes: Vec::new() });
    let more_regions = diff(&old, &[Edit::set("splits.regions", 50_i64)]);
    assert_eq!((more_regions.is_breaking(), codes(&more_regions)), (false, vec!["splits_changed"]));
}

#[test]
fn a_second_tables_keys_are_held_to_the_same_rule() {
    let old = file("examples/second-table.toml");
    let rehashed = diff(&old, &[Edit::set("indexes.0.key", old.text("indexes.0.key").replace("md5", "sha1"))]);
    assert_eq!((rehashed.moved_share, codes(&rehashed)), (Some(0.0), vec!["keys_moved"]));
    assert!(rehashed.changes[0].message.to_string().contains("orders_by_customer"));
    assert!(codes(&diff(&old, &[Edit::remove("indexes.1")])).contains(&"index_removed"));
    assert!(diff(&old, &[Edit::set("indexes.0.holds", "copy")]).is_breaking());
    assert_eq!(codes(&diff(&old, &[Edit::set("indexes.0.name", "by_customer_2")])), ["table_renamed"]);
    let other_hash = Edit::set("indexes.0.key", old.text("indexes.0.key").replace("md5", "sha1"));
    assert_eq!(codes(&diff(&old, &[Edit::set("indexes.0.name", "by_customer_2"), other_hash])), ["table_renamed"]);
    assert!(codes(&diff(&old, &[Edit::set("indexes.0.name", "default:orders_by_customer")])).is_empty());
}

#[test]
fn a_column_that_moves_to_another_family_loses_its_cells() {
    let with_columns = |families: &[&str]| {
        let column = |family: &&str| {
            Setting::table(vec![("family", (*family).into()), ("name", "a".into()), ("size", 8_i64.into())])
        };
        Edit::set("table.columns", Setting::List(families.iter().map(column).collect()))
    };
    let old = file("examples/calls.toml").with(&[Edit::set("table.families", "d, e"), with_columns(&["d"])]);
    let moved = diff(&old, &[with_columns(&["e"])]);
    assert!(moved.is_breaking() && codes(&moved).contains(&"column_moved"), "{:?}", codes(&moved));
    assert_eq!(codes(&diff(&old, &[Edit::set("table.columns.0.name", "z")])), ["column_moved"]);
    assert!(!diff(&old, &[with_columns(&["d", "e"])]).is_breaking());
    assert!(!diff(&old.with(&[with_columns(&["d", "e"])]), &[with_columns(&["e"])]).is_breaking());
}

/// The fields are small enough to try every row, and the parts differ in few rows or in none.
#[test]
fn no_change_is_harmless_when_a_rows_key_differs() {
    const PARTS: [&[&str]; 5] = [
        &[
            "pad(n, 5)",
            "pad(n % 100000, 5)",
            "pad(n % 59999, 5)",
            "pad(abs(n), 5)",
            "pad(n & 65535, 5)",
            "pad(n & 32767, 5)",
        ],
        &["int32(n)", "int32(int(n))", "int16(0) + int16(n)", "int32(n + 0 - 0)", "int32(n / 1)", "int32(n ^ 0)"],
        &["kind", "lower(kind)", "upper(kind)", "reverse(reverse(kind))", "kind[0:3]", "text(kind)"],
        &["md5(n)[0:4]", "md5(text(n))[:4]", "hex(md5_bytes(n))[0:4]", "md5(n % 60000)[0:4]", "md5(abs(n))[0:4]"],
        &["\"ab\"", "\"a\" + \"b\"", "\"\\x61b\"", "\"aB\""],
    ];
    let base = draft(
        "version = 1\nfields.n = { type = 'integer', min = 0, max = 60000 }\ntable.rows = 1000\n\
         fields.kind = { type = 'choice', values = ['app', 'web', 'Rare'], weights = [1, 1, 0.000001] }",
    );
    let (mut random, mut harmless, mut rarely_different) = (Random::new(5), 0, 0);
    for _ in 0..60 {
        let groups = [0; 2].map(|_| PARTS[random.below(5) as usize]);
        let mut key = || {
            groups
                .map(|group| group[random.below(group.len() as u64) as usize])
                .join(" + \"|\" + ")
                .replace("n + 0", "n")
        };
        let [old, new] = [key(), key()].map(|key| scenario(&base.with(&[Edit::set("key", Setting::from(key))]), None));
        let diff = advice::diff(&old, &new);
        let [old, new] = [&old, &new].map(|side| side.model.key.as_ref().unwrap());
        let kinds = ["app", "web", "Rare"];
        let rows = (0..=60_000).map(|n| (n, kinds[n as usize % 3])).chain(kinds.map(|kind| (60_000, kind)));
        let mut rows = rows.map(|(n, kind)| [Value::Number(n), Value::Text(kind.to_owned())]);
        let differs = rows.any(|row| old.build(&row, 0).ok() != new.build(&row, 0).ok());
        let warns =
            diff.changes.iter().any(|change| matches!(change.kind, ChangeKind::KeysMoved | ChangeKind::KeysMayMove));
        assert!(warns || !differs, "{} against {}", old.source, new.source);
        harmless += usize::from(!warns && old.source != new.source);
        rarely_different += usize::from(differs && diff.moved_share == Some(0.0));
    }
    assert!(harmless >= 5 && rarely_different >= 3, "{harmless} were harmless, and {rarely_different} differed rarely");
}
