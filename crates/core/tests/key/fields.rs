use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use rowkey_core::base::time::Zone;
use rowkey_core::key::fields::{Batch, Field, FieldKind, Generator, Pattern, Value, read_integer};

use crate::support::seeded;
use crate::{field, integer, patterned};

fn column(field: &Field, rows: u64) -> Vec<Value> {
    let mut batch = Batch::default();
    Generator::new(std::slice::from_ref(field), 1, rows).fill(&(0..rows).collect::<Vec<_>>(), &mut batch);
    (0..batch.len).map(|index| batch.row(index).remove(0)).collect()
}

fn counts(field: &Field, rows: u64) -> BTreeMap<Value, f64> {
    let mut counts = BTreeMap::new();
    column(field, rows).into_iter().for_each(|value| *counts.entry(value).or_insert(0.0) += 1.0);
    counts
}

/// Within five standard deviations.
fn assert_about(count: f64, expected: f64) {
    assert!((count - expected).abs() <= 5.0 * expected.sqrt(), "{count} is far from {expected}");
}

#[test]
fn patterns_count_texts_and_not_ways_to_match() {
    let counts = [
        ("1[3-8][0-9]{9}", 6e9),
        ("[1-9][0-9]{0,4}", 99_999.0),
        ("a|a|b", 2.0),
        ("[ab]?[ab]?", 7.0),
        (r"^(?:13\d|15[^4\D])-\w$", 19.0 * 63.0),
        ("[一-龥]", 20_902.0),
        ("", 1.0),
        ("a+", f64::INFINITY),
    ];
    for (source, count) in counts {
        assert_eq!(Pattern::parse(source).unwrap().count(), count, "{source}");
    }
    assert!((Pattern::parse("[0-9a-f]{32}").unwrap().count() / 2_f64.powi(128) - 1.0).abs() < 1e-9);
}

#[test]
fn a_bad_pattern_is_refused_at_its_place() {
    let refused = [
        ("ab[0-9", "unclosed", "[0-9"),
        ("a(b", "unclosed", "(b"),
        ("a)", "unopened", ")"),
        ("+86", "misplaced", "+"),
        ("[9-0]", "bad_range", "9-0"),
        ("a{3,2}", "bad_count", "{3,2}"),
        ("a{99999}", "bad_count", "{99999}"),
        (r"\p{L}", "unsupported", r"\p"),
        ("(?i)a", "unsupported", "(?i"),
        ("[[:digit:]]", "misplaced", "["),
        ("[^ -~]", "empty_class", "[^ -~]"),
    ];
    for (source, code, place) in refused {
        let error = Pattern::parse(source).unwrap_err();
        assert_eq!((error.code(), error.details().span.unwrap().of(source)), (&*format!("fields.{code}"), place));
    }
    for source in ["[ab]*a[ab]{30}", "((a{4000}){4000}){4000}", "(((){4000}){4000}){4000}", "(a?){4000}"] {
        assert_eq!(Pattern::parse(source).unwrap_err().code(), "fields.intricate_pattern");
    }
    assert_eq!(Pattern::parse(&"(".repeat(5000)).unwrap_err().code(), "fields.deep_pattern");
}

#[test]
fn generated_text_matches_its_pattern() {
    let sources =
        ["1[3-8][0-9]{9}", "[0-9a-f]{32}", "用户[0-9]{3}", "[一-龥]{2,3}", "[a-z]{5,300}", r"\w+@(qq|163)\.com", ""];
    for source in sources {
        let field = patterned("x", source, None, 0.0);
        assert!(column(&field, 300).iter().all(|value| field.allows(value)), "{source}");
    }
    let uuid = field("id", FieldKind::Uuid);
    assert!(column(&uuid, 300).iter().all(|value| uuid.allows(value)));
    assert!(!uuid.allows_text("6ba7b810-9dad-11d1-80b4-00c04fd430c8"));
}

#[test]
fn every_match_is_equally_likely() {
    for (source, texts) in [("[a-c][0-9]x[01]", 60), ("[ab]?[ab]?|ab|c{3}", 8)] {
        let counts = counts(&patterned("x", source, None, 0.0), 30_000);
        assert_eq!(counts.len(), texts);
        counts.values().for_each(|&count| assert_about(count, 30_000.0 / texts as f64));
    }
}

#[test]
fn each_place_of_a_long_text_is_even_and_apart_from_the_next() {
    let texts: Vec<Vec<u8>> =
        column(&patterned("a", "[a-c]{90}中[0-9]{30}", None, 0.0), 9_000).iter().map(Value::joined).collect();
    assert!(texts.iter().all(|text| text.len() == 123 && text[90..93] == *"中".as_bytes()));
    let count = |at: usize, pair: &[u8]| texts.iter().filter(|text| text[at..].starts_with(pair)).count() as f64;
    (0..89).for_each(|at| assert_about(count(at, b"ac"), 1_000.0));
    (93..122).for_each(|at| assert_about(count(at, b"90"), 90.0));
}

#[test]
fn distinct_gives_exactly_that_many_values() {
    for (source, distinct, expected) in [
        ("[0-9]{3}", 999, 999),
        ("[0-9]{3}", 5000, 1000),
        ("1[3-8][0-9]{9}", 700, 700),
        ("[ab]{0,5}[ab]{0,5}", 1500, 1500),
        ("[0-9a-f]{40}", 20, 20),
        ("[a-z]{1,30}", 300, 300),
        ("x", 1, 1),
    ] {
        assert_eq!(counts(&patterned("x", source, Some(distinct), 0.0), 30_000).len(), expected, "{source}");
    }
}

#[test]
fn few_distinct_values_are_scattered_over_the_pattern() {
    let values = counts(&patterned("x", "[0-9]{8}", Some(3000), 0.0), 60_000);
    for (position, digit) in [(0, b'0'), (0, b'9'), (4, b'5'), (7, b'0'), (7, b'3')] {
        assert_about(values.keys().filter(|value| value.joined()[position] == digit).count() as f64, 300.0);
    }
}

#[test]
fn skew_follows_zipfs_law() {
    let zipf = integer("n", 1, 100_000, 1.1);
    let counts = counts(&zipf, 100_000);
    let weight = |rank: i64| (rank as f64).powf(-1.1);
    let total: f64 = (1..=100_000).map(weight).sum();
    for ranks in [1..=1, 2..=2, 10..=10, 100..=999, 50_000..=100_000] {
        let count = ranks.clone().filter_map(|rank| counts.get(&Value::Number(rank))).sum();
        assert_about(count, 100_000.0 * ranks.map(weight).sum::<f64>() / total);
    }
    assert_about(counts.len() as f64, zipf.distinct(100_000));
    let chance: f64 = (1..=100_000).map(|rank| (weight(rank) / total).powi(2)).sum();
    assert!((zipf.repeat_chance(100_000) / chance - 1.0).abs() < 1e-3);
}

#[test]
fn choices_follow_their_weights() {
    let values = ["a", "b", "never"].map(|text| Value::Text(text.to_owned())).to_vec();
    let choice = field("c", FieldKind::Choice { values: values.clone().into(), weights: vec![9.0, 1.0, 0.0] });
    let counts = counts(&choice, 20_000);
    assert_eq!(counts.len(), 2);
    assert_about(counts[&values[1]], 2000.0);
    assert!((choice.repeat_chance(20_000) - 0.82).abs() < 1e-12);
}

#[test]
fn times_rise_through_their_span_at_no_fixed_pace() {
    for (span, rows) in [(86_400_000, 5400), (700, 5000), (0, 10)] {
        let time = field("t", FieldKind::Time { from: 1000, span, zone: Zone::default() });
        let times = column(&time, rows);
        assert!(times.is_sorted() && times[0] >= Value::Number(1000));
        assert!(times[rows as usize - 1] < Value::Number(1000 + span.max(1)));
        let counts = counts(&time, rows);
        assert_eq!(counts.len() as f64, time.distinct(rows));
        let pairs: f64 = counts.values().map(|count| count * (count - 1.0)).sum();
        assert!((time.repeat_chance(rows) - pairs / (rows * (rows - 1)) as f64).abs() < 1e-12);
    }
    let time = field("t", FieldKind::Time { from: 0, span: 86_400_000, zone: Zone::default() });
    let last_digits: BTreeSet<_> = column(&time, 5400).iter().map(|value| value.joined().pop()).collect();
    assert_eq!(last_digits.len(), 10);
}

#[test]
fn a_value_depends_on_neither_its_neighbours_nor_other_fields() {
    let fields = [integer("a", i64::MIN, i64::MAX, 0.0), patterned("b", "[a-z]{2,9}", Some(999), 1.0)];
    let both = Generator::new(&fields, 1, 500);
    for (index, field) in fields.iter().enumerate() {
        assert_eq!((0..500).map(|row| both.row(row).remove(index)).collect::<Vec<_>>(), column(field, 500));
    }
    assert_ne!(column(&integer("a", 0, 999, 0.0), 9), column(&integer("b", 0, 999, 0.0), 9));
    assert_ne!(both.row(0), Generator::new(&fields, 2, 500).row(0));
}

#[test]
fn integers_are_read_as_files_hold_them() {
    for (text, number) in [(" 42 ", 42), ("+7", 7), ("007", 7), ("-1,234,567", -1_234_567), ("42.0", 42)] {
        assert_eq!(read_integer(text), Ok(number));
    }
    for text in ["", "1.5", "1,5", "1.000", "0x10", "四"] {
        assert_eq!(read_integer(text).unwrap_err().code(), "fields.not_an_integer", "{text}");
    }
    assert_eq!(read_integer("1.87772E+10").unwrap_err().code(), "fields.rounded_integer");
    assert_eq!(read_integer("9223372036854775808").unwrap_err().code(), "fields.huge_integer");
}

/// A pattern over `a` and `b`, and every text that it matches.
fn small_pattern() -> impl Strategy<Value = (String, BTreeSet<String>)> {
    fn product(left: &BTreeSet<String>, right: &BTreeSet<String>) -> BTreeSet<String> {
        left.iter().flat_map(|a| right.iter().map(move |b| format!("{a}{b}"))).collect()
    }
    let leaf = |source: &str, texts: &[&str]| Just((source.to_owned(), texts.iter().map(|t| t.to_string()).collect()));
    prop_oneof![leaf("a", &["a"]), leaf("b", &["b"]), leaf("[ab]", &["a", "b"])].prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), inner, 0..4).prop_map(|((a, first), (b, second), operator)| match operator {
            0 => (a + &b, product(&first, &second)),
            1 => (format!("({a}|{b})"), &first | &second),
            2 => (format!("({a})?"), &first | &BTreeSet::from([String::new()])),
            _ => (format!("({a}){{1,2}}"), &first | &product(&first, &first)),
        })
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn patterns_agree_with_brute_force((source, texts) in small_pattern(), other in "[ab]{0,5}") {
        let pattern = Pattern::parse(&source).unwrap();
        prop_assert_eq!(pattern.count(), texts.len() as f64);
        prop_assert!(texts.iter().all(|text| pattern.matches(text)));
        prop_assert_eq!(pattern.matches(&other), texts.contains(&other));
        let generated = counts(&patterned("x", &source, None, 0.0), 20 * texts.len() as u64);
        prop_assert_eq!(generated.into_keys().collect::<Vec<_>>(), texts.into_iter().map(Value::Text).collect::<Vec<_>>());
    }

    #[test]
    fn any_pattern_is_read_or_refused(source in r"[ab0-2\[\](){},|*+?^$.\\中-]{0,12}") {
        if Pattern::parse(&source).is_ok() {
            let field = patterned("x", &source, None, 0.0);
            prop_assert!(column(&field, 5).iter().all(|value| field.allows(value)));
        }
        prop_assert!(Pattern::parse(&Pattern::escape(&source)).unwrap().matches(&source));
    }
}
