//! Mistakes that people make with scans, and the plans that avoid them.

use rowkey_core::analysis::reads::{self, Cure, Method, ScenarioPlanner};
use rowkey_core::base::bytes::KeyRange;
use rowkey_core::data::scenario::Scenario;
use rowkey_core::design::examples;
use rowkey_core::design::model::Model;

use crate::{TIME, model, notes, plan, ranges};

const USER: &str = r#"user = { type = "text", pattern = "[a-z]{3}" }"#;

fn returns(plan: &rowkey_core::analysis::reads::Plan, key: &[u8]) -> bool {
    !plan.scan.replay(&[key], false, 1).returned.is_empty()
}

#[test]
fn reversed_time_runs_from_the_key_before_the_end_to_the_key_before_the_start() {
    let (a, b) = (1_709_300_000_000_i64, 1_709_400_000_000_i64);
    let query = format!("time >= {a} and time < {b}");
    let binary = plan(&model("int64(reverse_time(time))", &[TIME]), &query);
    let key = |time: i64| (i64::MAX - time).to_be_bytes().to_vec();
    assert_eq!(binary.scan.ranges, [KeyRange { start: key(b - 1), stop: key(a - 1) }]);
    let text = plan(&model("text(reverse_time(time))", &[TIME]), &query);
    assert_eq!(ranges(&text), [format!("{}..{}", i64::MAX - (b - 1), i64::MAX - (a - 1))]);
    assert!([binary, text].iter().all(|plan| plan.cost.method == Method::Range && plan.residual.is_empty()));
}

#[test]
fn a_delimiter_closes_a_prefix() {
    let fields = [
        r#"salt = { type = "integer", min = 0, max = 15 }"#,
        r#"id = { type = "integer", min = 1, max = 99999 }"#,
        USER,
    ];
    let closed = plan(&model(r#"salt + ":" + id + ":" + user"#, &fields), "salt = 10 and id = 123");
    assert_eq!((closed.cost.method, ranges(&closed)), (Method::Prefix, vec!["10:123:..10:123;".to_owned()]));
    assert!(closed.residual.is_empty());
    let open = plan(&model(r#"salt + ":" + id + time"#, &[fields[0], fields[1], TIME]), "salt = 10 and id = 123");
    assert_eq!((ranges(&open), &open.residual[..]), (vec!["10:123..10:124".to_owned()], &["id".to_owned()][..]));
}

#[test]
fn a_salt_of_the_whole_key_takes_a_range_for_each_bucket() {
    let fields = [r#"dataset = { type = "text", pattern = "[a-z]{4}", distinct = 50 }"#, r#"id = { type = "uuid" }"#];
    let model = model("pad(floor_mod(hashcode(dataset + id), 100), 2) + dataset + id", &fields);
    let salted = plan(&model, "dataset = 'logs'");
    assert_eq!((salted.cost.method, salted.cost.ranges), (Method::MultiRange, 100.0));
    assert_eq!(ranges(&salted), (0..100).map(|salt| format!("{salt:02}logs..{salt:02}logt")).collect::<Vec<_>>());
    assert_eq!(plan(&model, "dataset = ? and id = ?").cost.method, Method::Get);
}

#[test]
fn unpadded_ids_are_never_one_range_between_their_texts() {
    let model = model("text(id)", &[r#"id = { type = "integer", min = 1, max = 99999 }"#]);
    let keys: Vec<String> = (1..=99_999).map(|id| id.to_string()).collect();
    let within = |start: &str, stop: &str| keys.iter().filter(|key| (start..stop).contains(&key.as_str())).count();
    assert_eq!((within("1", "2"), within("9", "11")), (11_111, 0));
    for (query, wanted) in [("id between 1 and 2", vec!["1", "2"]), ("id between 9 and 11", vec!["9", "10", "11"])] {
        let plan = plan(&model, query);
        assert_eq!(keys.iter().filter(|key| returns(&plan, key.as_bytes())).collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn no_mask_is_laid_over_ids_of_varying_width() {
    let fields = [
        r#"id = { type = "integer", min = 1, max = 9999 }"#,
        r#"action = { type = "integer", min = 10, max = 99 }"#,
        TIME,
    ];
    let unpadded = plan(&model(r#"id + "_" + action + "_" + time"#, &fields), "action = 99");
    let fuzzy = unpadded.remedies.iter().find(|remedy| remedy.cure == Cure::Fuzzy);
    assert!(unpadded.scan.rules.is_empty() && fuzzy.is_none_or(|fuzzy| fuzzy.price.code() == "plan.no_offsets"));
    assert!(unpadded.alternatives.iter().all(|other| other.method != Method::Fuzzy));
    assert!((1..=9_999).all(|id| returns(&unpadded, format!("{id}_99_1709300000000").as_bytes())));
}

#[test]
fn the_middle_field_has_every_remedy_and_its_designs_serve_the_query() {
    let draft = examples::find("middle-field").unwrap().draft();
    let open = |edits| Model::clone(&Scenario::read(&draft.with(edits), None).unwrap().model);
    let middle = plan(&open(&[]), "k2 = ?");
    assert_eq!((middle.cost.method, ranges(&middle)), (Method::Regex, vec!["..".to_owned()]));
    let cures: Vec<Cure> = middle.remedies.iter().map(|remedy| remedy.cure).collect();
    assert_eq!(
        cures,
        [Cure::Reorder, Cure::SecondTable, Cure::FewValuesFirst, Cure::Fuzzy, Cure::Regex, Cure::SkipScan]
    );
    let [reorder, second, few, ..] = &middle.remedies[..] else { unreachable!() };
    assert_eq!(reorder.price.code(), "remedy.rewrite_and_lose");
    assert_eq!(second.code.as_deref(), Some(r#"k2 + "-" + k1 + "-" + k3"#));
    let second = rowkey_core::design::model::Model::clone(&open(&second.edits).indexes[0]);
    // HBase's 20 bytes, a family, a qualifier, and both keys of 23.
    assert_eq!((&second.design.table.name[..], second.rows, second.row_size), ("orders_by_k2", 500_000_000, 68));
    assert_eq!(plan(&second, "k2 = ?").cost.method, Method::Prefix);
    assert_eq!(plan(&open(&few.edits), "k2 = ?").scan.ranges.len(), 4);
}

#[test]
fn millions_of_prefixes_are_refused_with_their_count() {
    let plan = plan(
        &model("md5(user)[0:6] + int64(time) + user", &[r#"user = { type = "uuid" }"#, TIME]),
        "time >= '2024-03-30'",
    );
    let refusal = plan.alternatives.iter().find(|other| other.method == Method::MultiRange).unwrap();
    assert_eq!(
        refusal.reason.to_string(),
        "Enumerating `md5(user)[0:6]` would make about 16,800,000 prefixes, and the limit is 100,000."
    );
    assert_eq!(plan.cost.method, Method::Full);
}

#[test]
fn bounds_follow_signs_and_trailing_ff() {
    let fields = [r#"n = { type = "integer", min = -30000, max = 30000 }"#, USER];
    let model = model("int16(n) + user", &fields);
    assert_eq!(ranges(&plan(&model, "n between -300 and 300")), [r"\x00\x00..\x01-", r"\xFE\xD4.."]);
    assert_eq!(ranges(&plan(&model, "n = 255")), [r"\x00\xFF..\x01"]);
    assert_eq!(ranges(&plan(&model, "n = -1")), [r"\xFF\xFF.."]);
    for impossible in ["n between 9 and 1", "n > 30000", "n = 1 and n = 2", "user = 'toolong'"] {
        let plan = plan(&model, impossible);
        assert_eq!((plan.cost.method, plan.scan.ranges.len()), (Method::None, 0), "{impossible}");
    }
}

#[test]
fn a_coarse_date_is_exact_only_for_whole_periods() {
    let daily = model(r#"user + format(time, "yyyyMMdd")"#, &[USER, TIME]);
    let whole = plan(&daily, "user = 'ann' and time >= '2024-03-05' and time < '2024-03-20'");
    assert_eq!((ranges(&whole), notes(&whole)), (vec!["ann20240305..ann20240320".to_owned()], vec!["assumes"]));
    let part = plan(&daily, "user = 'ann' and time between '2024-03-05T12:00' and '2024-03-19T12:00'");
    assert_eq!((ranges(&part), notes(&part)), (ranges(&whole), vec!["filter", "assumes"]));
    let unsorted =
        plan(&model(r#"user + format(time, "ddMMyyyy")"#, &[USER, TIME]), "user = 'ann' and time >= '2024-03-05'");
    assert_eq!((ranges(&unsorted), &unsorted.residual[..]), (vec!["ann..ano".to_owned()], &["time".to_owned()][..]));
}

#[test]
fn a_range_covers_the_hour_that_the_clocks_repeat() {
    // 01:30 comes before the change in New York, and 01:10 after it.
    let model = model(r#"format(time, "yyyyMMddHHmm", "America/New_York") + user"#, &[USER, TIME]);
    let plan = plan(&model, "time between '2024-11-03T01:30-04:00' and '2024-11-03T01:10-05:00'");
    assert!(["202411030100ann", "202411030159ann"].iter().all(|key| returns(&plan, key.as_bytes())));
}

#[test]
fn a_short_year_is_not_trusted_past_its_century_on_the_local_clock() {
    // In Shanghai this is already 2100, which prints as `00`.
    let model = model(r#"format(time, "yyMMddHH", "Asia/Shanghai") + user"#, &[USER, TIME]);
    assert!(returns(&plan(&model, "time between '2099-12-31T12:00Z' and '2099-12-31T22:00Z'"), b"00010106ann"));
}

#[test]
fn a_date_in_two_parts_is_bounded_as_one_and_choices_need_no_delimiter() {
    let kind = r#"kind = { type = "choice", values = ["in", "out"] }"#;
    let model = model(r#"kind + format(time, "yyyyMMdd") + "_" + format(time, "HHmm") + user"#, &[kind, USER, TIME]);
    let plan = plan(&model, "kind = 'in' and time >= '2024-03-05T10:00' and time < '2024-03-05T11:00'");
    assert_eq!((ranges(&plan), plan.residual.len()), (vec!["in20240305_1000..in20240305_1100".to_owned()], 0));
}

#[test]
fn a_bound_at_either_end_of_time_is_planned_without_enumerating_the_days() {
    let model = model(r#"format(time, "yyyyMMdd") + user"#, &[USER, TIME]);
    assert_eq!(plan(&model, "user = ? and time between ? and '9999-12-31'").scan.ranges.len(), 1);
    assert!(plan(&model, &format!("time between ? and {}", i64::MIN)).scan.ranges.len() <= 1);
}

#[test]
fn periods_before_a_fixed_field_are_enumerated() {
    let model = model(r#"format(time, "yyyyMMdd") + user + int64(time)"#, &[USER, TIME]);
    let plan = plan(&model, "user = 'ann' and time between '2024-03-05T12:00' and '2024-03-07T01:00'");
    let starts: Vec<String> = ranges(&plan).iter().map(|range| range[..11].to_owned()).collect();
    assert_eq!(starts, ["20240305ann", "20240306ann", "20240307ann"]);
    assert!(plan.residual.is_empty());
}

#[test]
fn every_example_with_a_query_finds_all_of_its_rows_and_reports_what_is_slow() {
    let mut found = Vec::new();
    for example in examples::ALL {
        let model = Model::from_toml(example.toml).unwrap();
        if model.key.is_none() {
            continue;
        }
        let rows = Scenario::generated(model.clone());
        for query in &model.design.queries {
            let trial = ScenarioPlanner::new(&rows).unwrap().trial(&query.condition).unwrap();
            assert!(trial.wanted > 0 && trial.missed == 0, "{}: {}", example.id, query.condition);
        }
        found.extend(reads::findings(&rows).into_iter().map(|finding| (example.id, finding.code.name())));
    }
    assert!(found.contains(&("middle-field", "query_full_scan")), "{found:?}");
    assert!(found.iter().all(|(id, code)| *id != "hashed" && *code != "query_invalid"), "{found:?}");
}

const OWNER: &str = r#"owner = { type = "integer", min = 1, max = 20 }"#;
const ULID: &str = r#"id = { type = "ulid", from = "2025-01-01", span = "365d" }"#;
const UUID_7: &str = r#"id = { type = "uuid", version = 7, from = "2025-01-01", span = "365d" }"#;

#[test]
fn the_newest_ids_are_at_one_end_of_their_prefix() {
    for (part, id, reversed) in [("id", ULID, true), ("desc(id)", ULID, false), ("unhex(id)", UUID_7, true)] {
        let model = model(&format!("int8(owner) + {part}"), &[OWNER, id]);
        let newest = plan(&model, "owner = 7 newest 10");
        assert_eq!((newest.reading.unwrap().reversed, newest.limit), (reversed, Some(10)), "{part}");
        assert!(newest.cost.rows_read < 12.0, "{part}");

        let drawn = Scenario::generated(model).spread(2_000);
        let rows = (0..drawn.batch.len).map(|row| (drawn.keys.get(row), drawn.batch.row(row)));
        let mut own: Vec<_> = rows.filter(|(key, _)| key[0] == 7).collect();
        own.sort();
        if reversed {
            own.reverse();
        }
        assert!(own.len() > 50 && own.windows(2).all(|pair| pair[0].1 > pair[1].1), "{part}");
    }
    for part in ["reverse(id)", "md5(id)", "lower(id)[2:]"] {
        assert_eq!(plan(&model(&format!("int8(owner) + {part}"), &[OWNER, ULID]), "owner = 7 newest 10").reading, None);
    }
}

#[test]
fn bounds_that_would_be_compared_as_the_wrong_text_are_refused() {
    let refusal = |field: &str, query: &str| {
        let scenario = Scenario::generated(model("id", &[field]));
        ScenarioPlanner::new(&scenario).unwrap().plan(query).err()
    };
    // 2025-06-01 is 1,748,736,000,000 ms, which is 019728c9c000 in hex.
    let date = refusal(UUID_7, "id >= '2025-06-01'").unwrap();
    assert_eq!(date.details().suggestions, ["'019728c9-c000-7000-8000-000000000000'"]);
    assert_eq!(refusal(ULID, "id < '2025-06-01T12:00'").unwrap().code(), "query.time_for_id");
    assert!(refusal(ULID, "id between '01JW' and '01K0'").is_none());
    let addresses = refusal(r#"id = { type = "ip" }"#, "id between '10.0.0.20' and '10.0.0.100'");
    assert_eq!(addresses.unwrap().code(), "query.address_bound");
}
