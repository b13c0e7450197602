//! Random keys, rows and queries. No plan may miss a row, and an exact one may return no other.
//!
//! Rows are made here from awkward values, never by the generator, and a query is kept as a list of
//! tests that this file applies itself. `QUERY_CASES=100000` tries more.

use std::collections::BTreeMap;

use rowkey_core::analysis::reads::{Method, Parameter, Planner, Query, Recipe, Step};
use rowkey_core::base::bytes;
use rowkey_core::base::random::Random;
use rowkey_core::base::time::{self, Zone};
use rowkey_core::design::Design;
use rowkey_core::key::Key;
use rowkey_core::key::fields::{Field, FieldKind, Value};

const TEXTS: [&str; 10] = [
    r#"{ type = "text" }"#,
    r#"{ type = "text", distinct = 3 }"#,
    r#"{ type = "text", pattern = "[ab]{2}" }"#,
    r#"{ type = "text", pattern = "[a-z0-9]{4}", distinct = 20 }"#,
    r#"{ type = "text", pattern = "[ab1]{0,3}" }"#,
    r#"{ type = "text", pattern = "[a-z0-9]{1,12}", distinct = 50 }"#,
    r#"{ type = "text", pattern = "[aAb|:中 ]{1,3}" }"#,
    r#"{ type = "choice", values = ["a", "ab", "b", "a|", "A"] }"#,
    r#"{ type = "choice", values = ["a", "bb", "b1|", "中"] }"#,
    r#"{ type = "uuid" }"#,
];

const INTEGERS: [&str; 10] = [
    r#"{ type = "integer" }"#,
    r#"{ type = "integer", min = 0 }"#,
    r#"{ type = "integer", min = 0, max = 9 }"#,
    r#"{ type = "integer", min = -12, max = 12 }"#,
    r#"{ type = "integer", min = 1, max = 99999 }"#,
    r#"{ type = "integer", min = -70000, max = 70000 }"#,
    r#"{ type = "integer", min = 0, max = 4294967295 }"#,
    r#"{ type = "choice", values = [-1, 2, 10, 255] }"#,
    r#"{ type = "sequence", from = 1000 }"#,
    r#"{ type = "snowflake" }"#,
];

const ZONES: [&str; 6] =
    ["UTC", "+05:45", "America/New_York", "Australia/Lord_Howe", "America/St_Johns", "Asia/Shanghai"];

/// Clocks change at the first four, in the zones above.
const MOMENTS: [&str; 12] = [
    "2024-11-03T06:00:00Z",
    "2024-03-10T07:00:00Z",
    "2024-04-06T15:00:00Z",
    "2010-11-07T02:31:00Z",
    "2024-01-01T00:00:00Z",
    "2024-02-29T18:15:00Z",
    "1970-01-01T00:00:00Z",
    "1955-05-05T00:00:00Z",
    "2001-09-09T01:46:40Z",
    "2038-01-19T03:14:08Z",
    "2100-01-01T00:00:00Z",
    "2286-11-20T17:46:40Z",
];

/// `$` is the field.
const OF_TEXT: &str = r#"$; $; $; $; $; $; text($); bytes($); reverse($); upper($); lower($); hex($); base64($); desc($);
    desc(hex($)); unhex($); $[0:1]; $[-2:]; $[0:2]; ordered_text($); desc(ordered_text($)); phoenix($, "VARCHAR");
    phoenix($, "CHAR(4)"); phoenix($, "BINARY(4)"); phoenix($, "VARBINARY"); reverse($ + "|"); pad_right($, 4);
    pad_right($, 3, "a"); reverse_domain($); ($ + ":" + $)"#;

const OF_NUMBER: &str = r#"text($); text($); pad($, 1); pad($, 2); pad($, 5); pad($, 13); pad($, 19); pad_hex($, 2);
    pad_hex($, 16); upper(pad_hex(int($), 8)); int8($); int16($); int32($); int64($); int64($); desc(int64($));
    desc(pad($, 5)); hex(int32($)); base64(int64($)); ordered_int32($); ordered_int64($); desc(ordered_int64($));
    phoenix($, "INTEGER"); phoenix($, "UNSIGNED_LONG"); phoenix($, "TINYINT"); phoenix($, "BIGINT"); reverse(pad($, 5));
    pad($, 5)[0:3]; int64($)[0:7]; int64($)[4:]; text($)[0:-1]; text($ / 10); pad($ / 1000, 10); int32($ / 1000);
    int32($ / -7); int64(int($) / 10); int64($ * 4); int64($ * -3); int64(add($, 5)); int16(100 - $); int32(2147483647 - $ / 1000);
    int64(abs($)); int32(abs(int($))); int64(long($)); int64(-$); int64($ ^ 0x8000000000000000); int64($ ^ -1);
    int64($ ^ 5); int64($ & -16); int32($ & 0xFFFF); int8($ % 4); text($ % 3); pad($ % 100000, 5); int64($ - $ % 10);
    int64($ - floor_mod($, 100)); int64($ >> 3); int32(int($) >>> 1); int64($ << 2); pick($, "abc"); decimal($, 2);
    ordered_decimal(decimal($, 1)); desc(ordered_decimal($)); phoenix(decimal($, 2), "DECIMAL"); desc(phoenix($, "DECIMAL"));
    phoenix(decimal($, 3), "DECIMAL") + "\x00"; int8(floor_mod($, 5)); int64(reverse_time($)); text(reverse_time($))"#;

const OF_TIME: &str = r#"format($, "yyyyMMddHHmmssSSS"); format($, "yyyyMMddHHmmssSSS"); format($, "yyyy-MM-dd'T'HH:mm:ss");
    format($, "yyyyMMddHHmm"); format($, "yyyyMMddHH"); format($, "yyyyMMdd"); format($, "yyyyMM"); format($, "yyyy");
    format($, "yyyyDDDHH"); format($, "yyMMddHH"); format($, "yyyyMMddhhmm"); format($, "yyyy-M-d"); format($, "ddMMyyyy");
    format($, "yyyyMMdd") + format($, "HHmmss"); format($, "yyyyMM") + "T" + format($, "'x'ddhh");
    format($, "yyyyMMdd", "+03:00") + format($, "HH"); format($, "YYYYww"); format($, "HHmmss"); format($, "yyyy年MM月dd日"); format($, "yyyyMMMdd"); format($, "yyyyMMddHHZ");
    format($, "yyyyMMddHHmm", "America/New_York"); format($ - 3600000, "yyyyMMdd"); format($, "yyyyMMddHH")[0:8];
    desc(format($, "yyyyMMddHHmmss")); reverse(format($, "yyyyMMdd")); format($ / 900000 * 900000, "yyyyMMddHHmm");
    int64($); int64($); text($); int64(reverse_time($)); int64(reverse_time($)); text(reverse_time($)); int32($ / 1000);
    int32($ / 3600000); int16($ / 86400000); int32($ / 1000 - $ / 1000 % 3600); int8($ / 3600000 % 24);
    phoenix($, "DATE"); desc(phoenix($, "TIMESTAMP")); phoenix($, "UNSIGNED_TIME")"#;

const OF_ANY: &str = r#"md5($)[0:1]; md5($); sha1($)[0:2]; sha256($)[0:1]; md5_bytes($)[0:1]; sha1_bytes($); sha256_bytes($)[0:1];
    text(hashcode($) % 3); pad(abs(hive_hash($)) % 4, 2); int8(floor_mod(spark_hash($), 3)); int8(murmur3($) & 3);
    int32(hbase_murmur($, 7)); text(hbase_jenkins($) & 1); pad(crc32($) % 12, 1); phoenix_salt($, 4); opentsdb_salt($, 3, 2);
    text(random(3)); int8(round_robin(2)); md5(text($) + a)[0:1];
    int8(salt_if(crc32($) % 3, a, "a", "ab"))"#;

const DELIMITERS: [&str; 10] = ["|", ":", "-", "#", "1", "a", r"\x00", r"\xFF", r"\xFF\xFF", "|x"];

fn pick<T: Clone>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len() as u64) as usize].clone()
}

fn random_key(random: &mut Random) -> Option<Key> {
    let fields = [
        format!("a = {}", pick(random, &TEXTS)),
        format!("b = {}", pick(random, &TEXTS)),
        format!("n = {}", pick(random, &INTEGERS)),
        format!("t = {{ type = 'time', from = '2024-01-01', span = '30d', zone = '{}' }}", pick(random, &ZONES)),
    ];
    let design = Design::from_toml(&format!("version = 1\n[fields]\n{}", fields.join("\n"))).unwrap();
    let mut parts = Vec::new();
    for _ in 0..=random.below(4) {
        let (name, usual) =
            pick(random, &[("a", OF_TEXT), ("b", OF_TEXT), ("n", OF_NUMBER), ("t", OF_TIME), ("t", OF_TIME)]);
        let forms: Vec<&str> = if random.below(6) == 0 { OF_ANY } else { usual }.split(';').collect();
        parts.push(pick(random, &forms).trim().replace('$', name));
        if random.below(3) == 0 {
            parts.push(format!("\"{}\"", pick(random, &DELIMITERS)));
        }
    }
    Key::compile(&parts.join(" + "), &design.fields).ok()
}

/// Values that the field's declaration allows, close together so that they collide and interleave.
fn pool(random: &mut Random, field: &Field) -> Vec<Value> {
    let moments = [(); 2].map(|()| time::parse(pick(random, &MOMENTS), &Zone::default()).unwrap());
    let mut candidate = || match &field.kind {
        FieldKind::Choice { values, .. } => pick(random, values),
        FieldKind::Uuid => {
            Value::Text(format!("{:08x}-0000-4000-8000-00000000000{}", random.below(3) << 28, random.below(3)))
        }
        FieldKind::Text { .. } => {
            let letters = ["a", "a", "b", "b", "1", "|", ":", "A", " ", "#", "中", "\0", "z"];
            Value::Text((0..random.below(5)).map(|_| pick(random, &letters)).collect())
        }
        FieldKind::Time { .. } => {
            let unit = pick(random, &[1, 1_000, 60_000, 900_000, 1_200_000, 3_600_000, 86_400_000]);
            Value::Number(
                moments[usize::from(random.below(5) == 0)] + unit * (random.below(7) as i64 - 3)
                    - random.below(2) as i64,
            )
        }
        _ => {
            let edges = [0, 0, 10, 10, 100, 128, 256, 1_000, 12_345, 65_536, 99_999, 1 << 31, 1 << 32, i64::MAX];
            Value::Number((pick(random, &edges) * pick(random, &[1, 1, -1])).saturating_add(random.below(5) as i64 - 2))
        }
    };
    std::iter::repeat_with(&mut candidate).filter(|value| field.allows(value)).take(14).collect()
}

struct Test {
    field: usize,
    operator: &'static str,
    values: Vec<Value>,
}

impl Test {
    fn passes(&self, row: &[Value]) -> bool {
        let (value, first) = (&row[self.field], &self.values[0]);
        match self.operator {
            "=" | "in" => self.values.contains(value),
            "between" => first <= value && *value <= self.values[1],
            "like" => value.joined().starts_with(&first.joined()),
            "<" => value < first,
            "<=" => value <= first,
            ">" => value > first,
            _ => value >= first,
        }
    }

    /// With `parameters`, each value is a `?`, and goes there.
    fn write(&self, fields: &[Field], mut parameters: Option<&mut Vec<Value>>) -> String {
        let field = &fields[self.field];
        let literal = |value: &Value| match (&mut parameters, value) {
            (Some(parameters), _) => {
                parameters.push(value.clone());
                "?".to_owned()
            }
            (_, Value::Text(text)) => format!("'{text}{}'", if self.operator == "like" { "%" } else { "" }),
            (_, &Value::Number(millis)) if field.name == "t" => format!("'{}'", time::to_iso(millis, &Zone::default())),
            (_, value) => String::from_utf8(value.joined()).unwrap(),
        };
        let values: Vec<String> = self.values.iter().map(literal).collect();
        let values = if self.operator == "in" { format!("({})", values.join(", ")) } else { values.join(" and ") };
        format!("{} {} {values}", field.name, self.operator)
    }
}

fn random_tests(random: &mut Random, key: &Key, pools: &[Vec<Value>]) -> Vec<Test> {
    let mut tests = Vec::new();
    for (field, pool) in pools.iter().enumerate() {
        if random.below(10) >= if key.uses(field) { 8 } else { 1 } {
            continue;
        }
        let is_text = matches!(pool[0], Value::Text(_));
        let operator = pick(random, &["=", "=", "=", "in", "between", "between", "<", "<=", ">", ">=", "like", "like"]);
        let operator = if operator == "like" && !is_text { "between" } else { operator };
        let count = match operator {
            "in" => 3,
            "between" => 2,
            _ => 1,
        };
        let mut values: Vec<Value> = (0..count).map(|_| pick(random, pool)).collect();
        for value in &mut values {
            match value {
                Value::Text(text) if operator == "like" || random.below(6) == 0 => {
                    let (kept, added) = (random.below(4) as usize, pick(random, &["", "", "", "|", "a", "\0"]));
                    *text = text.chars().take(kept).collect::<String>() + added;
                }
                Value::Number(number) if random.below(6) == 0 => *number = number.saturating_add(1),
                _ => {}
            }
        }
        values.sort();
        tests.push(Test { field, operator, values });
    }
    tests
}

fn is_as_assumed(recipe: &Recipe, field: usize, value: &Value) -> bool {
    let mut assumed = recipe.assumptions.iter().filter(|assumption| assumption.field == field);
    assumed.all(|assumption| (Value::Number(assumption.low)..=Value::Number(assumption.high)).contains(value))
}

/// The rows that keep to what the recipe states that it assumes, in the order of their keys.
fn table(
    random: &mut Random,
    key: &Key,
    pools: &[Vec<Value>],
    tests: &[Test],
    recipe: &Recipe,
) -> Vec<(Vec<u8>, Vec<Value>)> {
    let mut table = Vec::new();
    for number in 0..150 {
        let mut row: Vec<Value> = pools.iter().map(|pool| pick(random, pool)).collect();
        for test in tests {
            let named = pick(random, &test.values);
            if random.below(2) == 0 && key.fields[test.field].allows(&named) {
                row[test.field] = named;
            }
        }
        let as_assumed = row.iter().enumerate().all(|(field, value)| is_as_assumed(recipe, field, value));
        table.extend(key.build(&row, number).ok().filter(|_| as_assumed).map(|key| (key, row)));
    }
    table.sort();
    table
}

/// Returns the method, whether the plan is exact, and how many rows matched.
fn check(seed: u64) -> Option<(Method, bool, usize)> {
    let random = &mut Random::new(seed);
    let key = random_key(random)?;
    let pools: Vec<Vec<Value>> = key.fields.iter().map(|field| pool(random, field)).collect();
    let (tests, mut values) = (random_tests(random, &key, &pools), Vec::new());
    let mut write = |test: &Test| test.write(&key.fields, (random.below(3) == 0).then_some(&mut values));
    let mut source = tests.iter().map(&mut write).collect::<Vec<_>>().join(" and ");
    let first =
        (source.is_empty() || random.below(4) == 0).then(|| (pick(random, &[0, 1, 2, 3, 3]), random.below(2) == 0));
    if let Some((field, newest)) = first {
        source += &format!(" {} 3 by {}", if newest { "newest" } else { "oldest" }, key.fields[field].name);
    }
    let query = Query::parse(&source, &key.fields).unwrap_or_else(|error| panic!("{error} in {source}"));
    let planner = Planner::new(&key, pick(random, &[1_000, 1_000_000_000_000]), 10);
    let (recipe, method) = (planner.recipe(&query), planner.cost(&query).method);
    // A caller who binds bounds centuries apart gets every hour between them. Here that would only take time.
    let periods = |step: &Step| matches!(step, Step::Periods(_));
    let is_wide = |test: &Test| matches!(test.values[..], [Value::Number(low), Value::Number(high)] if high.abs_diff(low) > 1 << 31);
    if !values.is_empty() && recipe.steps.iter().any(periods) && tests.iter().any(is_wide) {
        return None;
    }
    let breaks = |(parameter, value): (&Parameter, &Value)| !is_as_assumed(&recipe, parameter.field, value);
    if query.parameters.iter().zip(&values).any(breaks) {
        return None;
    }
    let scan = recipe.scan(&key, &query.bind(&values));
    let context = || {
        format!(
            "seed {seed}: {} with {source:?} {values:?} ({method:?})\n{:?}",
            key.source,
            key.fields.iter().map(describe).collect::<Vec<_>>()
        )
    };
    assert!(
        scan.ranges.windows(2).all(|pair| !pair[0].stop.is_empty() && pair[0].stop <= pair[1].start),
        "{}",
        context()
    );

    let table = table(random, &key, &pools, &tests, &recipe);
    let keys: Vec<&[u8]> = table.iter().map(|entry| &entry.0[..]).collect();
    let returned = scan.replay(&keys, false, usize::MAX).returned;
    let matches = |at: &usize| tests.iter().all(|test| test.passes(&table[*at].1));
    for (at, (key, row)) in table.iter().enumerate() {
        let key = bytes::to_text(key);
        assert!(!matches(&at) || returned.contains(&at), "missed {key} {row:?}\n{}", context());
        let settled = || tests.iter().all(|test| recipe.residual.contains(&test.field) || test.passes(row));
        assert!(!returned.contains(&at) || settled(), "extra {key} {row:?}\n{}", context());
    }
    if let (Some((field, newest)), Some(reading)) = (first, recipe.reading.filter(|reading| reading.limit)) {
        // A limit may rest on HBase holding one row for each key.
        let mut table = table.clone();
        table.dedup_by(|a, b| a.0 == b.0);
        let keys: Vec<&[u8]> = table.iter().map(|entry| &entry.0[..]).collect();
        let matches = |at: &usize| tests.iter().all(|test| test.passes(&table[*at].1));
        let best = |rows: Vec<usize>| {
            let mut values: Vec<&Value> = rows.into_iter().filter(matches).map(|at| &table[at].1[field]).collect();
            values.sort_by(|a, b| if newest { b.cmp(a) } else { a.cmp(b) });
            values.truncate(3);
            values
        };
        assert_eq!(
            best(scan.replay(&keys, reading.reversed, 3).returned),
            best((0..table.len()).collect()),
            "{}",
            context()
        );
    }
    Some((method, recipe.residual.is_empty(), (0..table.len()).filter(matches).count()))
}

fn describe(field: &Field) -> String {
    match &field.kind {
        FieldKind::Text { pattern, .. } => format!("{:?}", pattern.as_ref().map(|pattern| &pattern.source)),
        FieldKind::Time { zone, .. } => zone.name().to_owned(),
        other => format!("{other:?}"),
    }
}

#[test]
fn no_plan_misses_a_row_and_an_exact_plan_returns_no_other() {
    let cases = std::env::var("QUERY_CASES").map_or(2_000, |cases| cases.parse().unwrap());
    let mut seen: BTreeMap<(Method, bool), usize> = BTreeMap::new();
    let mut failed = Vec::new();
    for seed in 0..cases {
        match std::panic::catch_unwind(|| check(seed)) {
            Ok(Some((method, exact, matched))) => *seen.entry((method, exact)).or_default() += usize::from(matched > 0),
            Ok(None) => {}
            Err(_) => failed.push(seed),
        }
    }
    println!("plans with matching rows: {seen:?}");
    assert!(failed.is_empty(), "{} seeds failed: {failed:?}", failed.len());
    // Every method must have been tried on rows that match, both where it is exact and where it is not.
    for method in
        [Method::Get, Method::MultiGet, Method::Prefix, Method::Range, Method::MultiRange, Method::Fuzzy, Method::Regex]
    {
        assert!([true, false].iter().all(|&exact| seen.get(&(method, exact)) >= Some(&3)), "{method:?} in {seen:?}");
    }
}
