//! Sizing and stored balance: worked examples, and designs that real users got wrong.
//! Each expected share is worked out by hand from the key's alphabet.

mod support;

use std::collections::HashSet;

use rowkey_core::analysis::balance::{Balance, Skew};
use rowkey_core::analysis::report::Report;
use rowkey_core::base::bytes;
use rowkey_core::base::draft::{Draft, Edit, Setting};
use rowkey_core::base::finding::{Finding, Severity};
use rowkey_core::base::random::Random;
use rowkey_core::base::words::Arg;
use rowkey_core::data::sample::{Sample, SampleRows};
use rowkey_core::data::scenario::Scenario;
use rowkey_core::data::tally::Tally;
use rowkey_core::design::examples;
use rowkey_core::design::model::Model;
use rowkey_core::{advice, calculator, output};

fn example(id: &str) -> Draft {
    Draft::from_toml(examples::find(id).unwrap().toml).unwrap()
}

fn case(name: &str) -> Draft {
    Draft::from_toml(&std::fs::read_to_string(support::repository().join(format!("tests/cases/{name}.toml"))).unwrap())
        .unwrap()
}

fn design(key: &str, rest: &str) -> Draft {
    Draft::from_toml(&format!("version = 1\nkey = '{key}'\n{rest}")).unwrap()
}

fn model(draft: &Draft) -> Model {
    Model::clone(&Scenario::read(draft, None).unwrap().model)
}

fn check_rows(draft: &Draft, count: u64) -> Report {
    let model = model(draft);
    let rows = Scenario::generated(model.clone());
    Report::of_balance(&rows, &Tally::of(&rows, 0..count))
}

fn check(draft: &Draft) -> Report {
    check_rows(draft, 100_000)
}

fn balance(report: &Report) -> &Balance {
    report.balance.as_ref().unwrap()
}

#[track_caller]
fn finding<'a>(report: &'a Report, code: &str) -> &'a Finding {
    report
        .findings
        .iter()
        .find(|finding| finding.code.name() == code)
        .unwrap_or_else(|| panic!("no {code} in {:#?}", report.findings))
}

fn alarms(report: &Report) -> Vec<&str> {
    report
        .findings
        .iter()
        .filter(|finding| finding.severity != Severity::Note)
        .map(|finding| finding.code.name())
        .collect()
}

#[track_caller]
fn assert_shares(report: &Report, expected: &[f64]) {
    let shares: Vec<f64> = (0..balance(report).rows.len()).map(|region| balance(report).share(region)).collect();
    assert_eq!(shares.len(), expected.len());
    let close =
        |(share, expected): (&f64, &f64)| (share - expected).abs() <= 5.0 * (expected * (1.0 - expected) / 1e5).sqrt();
    assert!(shares.iter().zip(expected).all(close), "{shares:?} is not {expected:?}");
}

fn unreachable(report: &Report) -> Vec<usize> {
    (0..balance(report).rows.len()).filter(|&region| balance(report).unreachable[region]).collect()
}

/// Applies a finding's first fix, which must remove it and leave the table even.
#[track_caller]
fn assert_fix_mends(draft: &Draft, code: &str) -> Draft {
    let tried = advice::with_fixes(&Scenario::generated(model(draft)), check(draft));
    let mended = draft.with(&finding(&tried, code).fixes[0].edits);
    let report = check(&mended);
    assert!(
        report.findings.iter().all(|finding| finding.code.name() != code),
        "{}{:#?}",
        mended.to_toml(),
        report.findings
    );
    assert!(!balance(&report).skew.uneven, "{}", mended.to_toml());
    mended
}

#[test]
fn region_counts_show_the_plain_quotient_and_then_headroom() {
    let sizing = model(&example("region-count")).sizing;
    assert_eq!((sizing.exact, sizing.regions), (665.6, 761));
    let size = |settings: &[(&str, &str)]| {
        calculator::model(&settings.iter().map(|&(path, value)| (path, Some(value))).collect::<Vec<_>>())
            .unwrap()
            .sizing
    };
    assert_eq!(size(&[("table.data", "2T")]).exact, 204.8);
    assert_eq!(size(&[("table.data", "6.5T"), ("cluster.servers", "12")]).regions, 768);
    assert_eq!(size(&[("table.data", "875G")]).regions, 100);
    assert_eq!(size(&[("table.data", "1250G"), ("table.compression_ratio", "0.7")]).regions, 100);
    assert_eq!(size(&[("table.daily", "100G"), ("table.retention", "90d")]).exact, 900.0);
    assert_eq!(
        size(&[("table.daily_rows", "1m"), ("table.retention", "10d"), ("table.row_size", "1K")]).data,
        1.024e10
    );
}

#[test]
fn a_count_without_headroom_says_how_far_the_data_must_shrink() {
    for (data, regions, share) in [("6.5T", 600i64, "78.9%"), ("2T", 200, "85.4%")] {
        let draft =
            example("region-count").with(&[Edit::set("table.data", data), Edit::set("splits.regions", regions)]);
        assert!(finding(&check(&draft), "too_few_regions").message.to_string().contains(share));
    }
}

#[test]
fn the_create_example_keeps_split_options_out_of_the_family() {
    let expected = "# Leave out the next line if the namespace exists.
create_namespace 'ns_boco'
create 'ns_boco:test',
  {NAME => 'info', COMPRESSION => 'SNAPPY'},
  {MAX_FILESIZE => '10737418240',
   SPLIT_POLICY => 'org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy',
   NUMREGIONS => 600, SPLITALGO => 'HexStringSplit'}
";
    assert_eq!(output::statements::shell::create(&model(&example("create"))), expected);
    let bounded = example("create").with(&[Edit::set("splits.regions", 4i64), Edit::set("splits.last", "ff")]);
    assert!(output::statements::shell::create(&model(&bounded)).ends_with("SPLITS => ['40', '80', 'c0']}\n"));
}

#[test]
fn the_hashed_key_is_even() {
    let draft = example("hashed");
    let key = calculator::key_of(&model(&draft), &[("msisdn", "18777210656"), ("time", "2017-08-01 14:26:54.645")]);
    assert_eq!(key.unwrap(), b"41c11877721065620170801142654645");
    let report = check(&draft);
    assert_shares(&report, &[0.025; 40]);
    assert_eq!((alarms(&report), report.verdict.severity), (vec![], None));
}

#[test]
fn the_unhashed_key_cannot_reach_half_the_regions() {
    let draft = example("unhashed");
    let key = calculator::key_of(&model(&draft), &[("msisdn", "18777210656"), ("time", "2017-08-01 14:26:54.645")]);
    assert_eq!(key.unwrap(), b"06561877721065620170801142654645");
    let report = check(&draft);
    assert_eq!(unreachable(&report), [4, 9, 14, 19].into_iter().chain(24..40).collect::<Vec<_>>());
    let near = |share: f64| (0..40).filter(|&region| (balance(&report).share(region) - share).abs() < 0.004).count();
    assert_eq!((near(1.0 / 15.0), near(1.0 / 30.0), balance(&report).empty_regions), (10, 10, 20));
    assert!(
        finding(&report, "unreachable_regions")
            .message
            .to_string()
            .contains("Byte 0, from `msisdn[7:11]`, is always a digit")
    );
    assert_eq!(assert_fix_mends(&draft, "unreachable_regions").text("splits.method"), "decimal");
}

#[test]
fn manual_splits_give_each_server_two_regions() {
    let model = model(&example("manual-splits"));
    assert_eq!(
        (0..model.regions.count()).map(|region| model.server_of(region)).collect::<Vec<_>>(),
        [0, 1, 2, 0, 1, 2]
    );
    assert_shares(&check(&example("manual-splits")), &[1.0 / 6.0; 6]);
}

#[test]
fn letters_leave_the_first_region_empty() {
    let regions = model(&example("letters")).regions;
    assert_eq!([b"a-abc001", b"b-abc002", b"c-abc003"].map(|key| regions.locate(key)), [1, 2, 3]);
    let report = check(&example("letters"));
    assert_eq!((unreachable(&report), alarms(&report)), (vec![0], vec![]));
}

#[test]
fn case_1_hand_picked_hex_splits() {
    let draft = case("01-hex-on-hand-picked-splits");
    assert_shares(&check(&draft), &[0.1875, 0.1875, 0.1875, 0.25, 0.1875]);
    assert_eq!(assert_fix_mends(&draft, "uneven_regions").text("splits.method"), "hex");
}

#[test]
fn case_2_a_date_in_front() {
    let draft = case("02-date-first");
    let report = check(&draft);
    assert_shares(&report, &[1.0, 0.0, 0.0, 0.0]);
    // Other years could reach regions 1 and 2: a span proves nothing.
    assert_eq!(unreachable(&report), [3]);
    assert!(assert_fix_mends(&draft, "no_spread").text("key").starts_with("md5(id)[0:4] + "));
}

#[test]
fn case_3_a_salt_left_out() {
    let report = check(&case("03-salt-left-out"));
    assert_eq!((balance(&report).share(15), unreachable(&report).len()), (1.0, 15));
}

#[test]
fn case_4_one_wasted_region_is_a_note() {
    let (draft, sixth) = (case("04-bar-splits"), 1.0 / 6.0);
    let report = check(&draft);
    assert_shares(&report, &[sixth, sixth, sixth, sixth, sixth, sixth, 0.0]);
    assert_eq!((unreachable(&report), alarms(&report)), (vec![6], vec![]));
    assert_eq!(model(&assert_fix_mends(&draft, "unreachable_regions")).regions.count(), 6);
    let with_bar = draft.with(&[Edit::set("key", draft.text("key").replace("\"_\"", "\"|\""))]);
    assert_eq!(unreachable(&check(&with_bar)), [0]);
}

#[test]
fn case_5_the_bounds_of_a_range_are_split_keys() {
    let report = check(&case("05-range-bounds"));
    assert_shares(&report, &[0.0, 1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0]);
    assert_eq!(unreachable(&report), [0, 4]);
}

#[test]
fn case_6_a_negative_salt() {
    let draft = case("06-negative-salt");
    let report = check(&draft);
    assert_shares(&report, &[0.5625, 0.0625, 0.0625, 0.0625, 0.0625, 0.0625, 0.0625, 0.0625]);
    assert!(finding(&report, "negative_salt").message.to_string().contains("15 salts"));
    assert_eq!(model(&assert_fix_mends(&draft, "negative_salt")).regions.count(), 8);
    let keys = Setting::List((1..8).map(|salt| format!("\\x00\\x0{salt}").into()).collect());
    let binary = draft.with(&[Edit::set("key", "int16(hashcode(id) % 8) + id"), Edit::set("splits.keys", keys)]);
    assert_shares(&check(&binary), &[0.125, 0.0625, 0.0625, 0.0625, 0.0625, 0.0625, 0.0625, 0.5]);
}

#[test]
fn case_7_few_values_limit_any_hash() {
    let draft = case("07-few-series");
    let used = |seed: i64| 20 - balance(&check_rows(&draft.with(&[Edit::set("seed", seed)]), 2_000)).empty_regions;
    // 20 × (1 − 0.95^20) = 12.83, with a standard deviation of 1.4 for one seed.
    let mean = (0..50).map(used).sum::<usize>() as f64 / 50.0;
    assert!((mean - 12.83).abs() < 0.7, "{mean}");
    assert_fix_mends(&draft, "few_distinct_values");
}

#[test]
fn case_16_the_memstore_bounds_written_regions() {
    let draft = Draft::from_toml(
        "version = 1\nsplits = { method = 'hex', regions = 20_000 }\ncluster = { servers = 30, heap = '16G' }",
    );
    let report = check(&draft.unwrap());
    assert_eq!(report.sizing.memstore_regions, Some(51));
    let message = finding(&report, "too_many_regions").message.to_string();
    assert!(message.contains("667 regions") && message.contains("9.83 MB"), "{message}");
}

#[test]
fn cases_17_and_18_the_wrong_alphabet() {
    for (name, empty, share) in [("17-uuid-on-uniform", 14, 0.625), ("18-upper-case-hex", 6, 0.4375)] {
        let report = check(&case(name));
        assert_eq!((balance(&report).empty_regions, unreachable(&report).len()), (empty, empty));
        assert!((balance(&report).skew.share - share).abs() < 0.008);
    }
    assert_eq!(assert_fix_mends(&case("17-uuid-on-uniform"), "unreachable_regions").text("splits.method"), "hex");
}

#[test]
fn case_19_lower_case_escapes_as_the_shell_reads_them() {
    let read = |salt: u8| bytes::to_text(&bytes::parse_as_hbase(&format!("\\x{salt:02x}"))).into();
    let draft = design("int8(floor_mod(murmur3(id), 16)) + id", "fields.id = { type = 'uuid' }");
    let report = check(&draft.with(&[Edit::set("splits.keys", Setting::List((1..16).map(read).collect()))]));
    assert_eq!(unreachable(&report), [10, 11, 12, 13, 14, 15]);
    assert!((balance(&report).share(9) - 0.4375).abs() < 0.008);
}

#[test]
fn skew_is_told_from_noise() {
    let draft = |digits: u8, regions: i64| {
        let edits = [
            Edit::set("key", format!("md5(msisdn)[0:{digits}] + msisdn + int64(time)")),
            Edit::set("splits.regions", regions),
        ];
        example("hashed").with(&edits).with(&[Edit::remove("cluster")])
    };
    assert_eq!(alarms(&check(&draft(2, 200))), ["short_prefix"]);
    assert_fix_mends(&draft(2, 200), "short_prefix");
    for (regions, rows) in [(600, 5_000), (600, 400_000), (5_000, 20_000), (5_000, 1_000_000)] {
        assert_eq!(alarms(&check_rows(&draft(4, regions), rows)), [""; 0], "{regions} regions, {rows} rows");
    }
}

#[test]
fn a_fair_spread_is_not_called_uneven() {
    let mut random = Random::new(7);
    for (bins, rows) in [(2, 10), (5, 50), (40, 100), (40, 2_000), (1_000, 3_000)] {
        let called = (0..200).filter(|_| {
            let mut counts = vec![0; bins];
            (0..rows).for_each(|_| counts[random.below(bins as u64) as usize] += 1);
            Skew::of(&counts).uneven
        });
        assert_eq!(called.count(), 0, "{rows} rows in {bins} bins");
    }
    assert!(Skew::of(&[12, 0, 0, 0, 0, 0, 0, 0]).uneven);
}

#[test]
fn tallies_do_not_depend_on_how_work_is_divided() {
    let model = model(&design(
        "int8(100 / (n % 50)) + int64(n)",
        "fields.n = { type = 'sequence' }\nsplits = { method = 'uniform', regions = 64 }",
    ));
    let rows = Scenario::generated(model.clone());
    let mut pieces = Tally::default();
    [7_001..10_000, 0..13, 13..7_001].into_iter().for_each(|places| pieces.merge(&Tally::of(&rows, places)));
    assert_eq!(pieces, Tally::of(&rows, 0..10_000));
    assert!((150..250).contains(&pieces.failed), "one row in 50 divides by zero, not {}", pieces.failed);
    assert_eq!(alarms(&Report::of_balance(&rows, &pieces))[0], "row_errors");
}

#[test]
fn sampling_does_not_beat_against_a_modulus() {
    let draft =
        design("pad(floor_mod(n, 10), 1) + int64(n)", "fields.n = { type = 'sequence' }\nsplits.method = 'buckets'");
    assert_shares(&check(&draft), &[0.1; 10]);
}

#[test]
fn expected_collisions_agree_with_building_every_key() {
    let rest = "table.rows = 60_000\n[fields]
        id = { type = 'integer', min = 0, max = 99_999 }
        user = { type = 'text', pattern = '[a-z]{8}', distinct = 500 }
        kind = { type = 'choice', values = ['a', 'b', 'c'] }
        n = { type = 'sequence' }
        t = { type = 'time', from = '2024-01-01', span = '3d' }
        uuid = { type = 'uuid' }";
    for key in [
        "int64(id)",
        "md5(id)[0:4]",
        "user + kind",
        "md5(user)[0:2] + user + format(t, \"yyyyMMddHHmm\")",
        "int64(id) + format(t, \"yyyyMMdd\")",
        "user + format(t, \"HH\")",
        "kind + int64(n / 4)",
        "user + int32(random(100))",
        "int64(t / 60000) + kind",
        "user + int64(t)",
        "int64(n)",
        "md5(n)[0:5]",
        "int8(round_robin(8)) + int64(n / 4)",
        "int8(round_robin(8)) + int64(n / 20)",
        "int16(murmur3(n)) + kind",
        // What is lost before a hash stays lost, and a salt of the other parts adds nothing to them.
        "md5(user + t / 600000)[0:4] + user + int32(t / 600000)",
        "md5(user + format(t, \"yyyyMMddHH\"))",
        "md5(user + t / 600000)[0:8] + int32(t / 600000)",
        "phoenix_salt(user + int32(t / 600000), 20) + user + int32(t / 600000)",
        "int8(floor_mod(hashcode(user + format(t, \"yyyyMMdd\")), 16)) + user + int32(t / 600000)",
        "md5(uuid[0:5])[0:4] + uuid[0:5]",
        "md5(uuid[0:5])",
        "reverse(uuid[0:5])[0:2] + uuid[0:5]",
        "int8(crc32(uuid) % 1000000 % 16) + int32(crc32(uuid) % 1000000)",
        "md5(id)[0:1] + md5(uuid[0:4])[0:4] + uuid[0:4]",
        "md5(uuid)[0:1] + uuid[0:4]",
        // Pieces that hold all of a field between them lose nothing of it.
        "int8(id % 16) + int32(id / 16)",
        "md5(id / 1000)[0:4] + pad(id / 1000, 5) + pad(id % 1000, 3)",
        "int8(id) + int8(id >> 8) + int8(id >> 16)",
        "int8(id & 15) + int8(id / 16 % 100) + int8(id / 1600)",
        "md5(pad(id, 5)[2:])[0:4] + pad(id, 5)[2:] + pad(id, 5)[0:2]",
        "md5(pad(id, 8)[3:])[0:4] + pad(id, 8)[3:]",
        "md5(n / 1000)[0:4] + pad(n / 1000, 9) + pad(n % 1000, 3)",
        "md5(uuid[0:3])[0:4] + uuid[3:] + uuid[0:3]",
        // A piece of a random salt is like no other piece, itself included.
        "user + int8(random(1000) % 100)",
        "user + pad(random(1000), 3)[0:2]",
        "int8(random(1024)) + user",
        "md5(int32(id)[1:])[0:2] + int32(id)[1:] + int64(t / 86400000)",
    ] {
        let model = model(&design(key, rest));
        let rows = Scenario::generated(model.clone());
        let drawn = rows.run(0, 60_000).unwrap();
        let lost = (60_000 - drawn.keys.iter().collect::<HashSet<_>>().len()) as f64;
        let report = Report::of_balance(&rows, &Tally::of(&rows, 0..1_000));
        let expected =
            report.findings.iter().find(|finding| finding.code.name() == "key_collisions").map_or(0.0, first_number);
        assert!(
            (expected - lost).abs() <= 0.1 * lost + 3.0 * lost.sqrt() + 1.0,
            "{key}: {expected} expected, {lost} lost"
        );
    }
    assert_fix_mends(&design("md5(user)[0:4] + user", rest), "key_collisions");
}

fn first_number(finding: &Finding) -> f64 {
    let Some((_, Arg::Message(count))) = finding.message.values().next() else { panic!() };
    let Some((_, Arg::Number(lost))) = count.values().next() else { panic!() };
    *lost
}

#[test]
fn each_fault_of_a_key_has_a_fix_that_removes_it() {
    let rest = "splits = { method = 'hex', regions = 16 }\n[fields]
        id = { type = 'uuid' }
        url = { type = 'text', pattern = '[a-z]{120}' }
        a = { type = 'integer', min = 0, max = 99_999 }
        b = { type = 'text', pattern = '[0-9]{1,9}' }";
    for (key, code) in [
        ("md5(id)[0:4] + id + url", "long_key"),
        ("floor_mod(hashcode(id), 16) + \"_\" + id", "unpadded_salt"),
        ("md5(id)[0:4] + a + b + id", "ambiguous_key"),
    ] {
        assert_fix_mends(&design(key, rest), code);
    }
    assert_fix_mends(&example("hashed").with(&[Edit::set("table.families", "a, b, c")]), "too_many_families");
    assert_fix_mends(&example("hashed").with(&[Edit::set("splits.regions", 15i64)]), "too_few_regions");
    assert_fix_mends(&example("hashed").with(&[Edit::set("splits.regions", 41i64)]), "uneven_servers");
}

#[test]
fn a_remainder_of_an_id_or_a_time_has_no_negative_buckets() {
    let rest = "splits.method = 'buckets'\n[fields]
        id = { type = 'sequence' }
        t = { type = 'time' }
        n = { type = 'integer', max = 99_999 }
        signed = { type = 'integer', min = -99, max = 99 }";
    for (salt, regions) in
        [("pad(id % 16, 2)", 16), ("int8(t % 16)", 16), ("int8(n % 200)", 200), ("int8(signed % 4)", 7)]
    {
        assert_eq!(model(&design(&format!("{salt} + int64(id)"), rest)).regions.count(), regions, "{salt}");
    }
}

#[test]
fn salts_of_varying_width_get_a_region_each() {
    let draft =
        design("floor_mod(hashcode(id), 12) + \"_\" + id", "fields.id = { type = 'uuid' }\nsplits.method = 'buckets'");
    assert_shares(&check(&draft), &[1.0 / 12.0; 12]);
    let with_abs = draft.with(&[Edit::set("key", "pad(abs(hashcode(id)) % 10, 2) + id")]);
    assert_eq!(model(&with_abs).regions.start(1), b"01");
}

#[test]
fn a_sample_that_breaks_a_declaration_withdraws_the_proof() {
    let report_of = |last: &str| {
        let numbers = (0..99).map(|n| format!("1380013{:04}", n * 101)).chain([last.to_owned()]);
        let columns = vec![
            ("msisdn".to_owned(), numbers.collect()),
            ("time".to_owned(), ["1501597614645"; 100].iter().collect()),
        ];
        let sample = Sample::new(SampleRows::Columns(columns));
        let rows = Scenario::read(&example("unhashed"), Some(sample.into())).unwrap();
        Report::of_balance(&rows, &Tally::of(&rows, 0..rows.count()))
    };
    assert_eq!(unreachable(&report_of("13800139999")).len(), 20);
    let broken = report_of("1380013ffff");
    assert_eq!((unreachable(&broken), balance(&broken).rows[39]), (vec![], 1));
}

#[test]
fn unusable_designs_name_their_setting_and_line() {
    let nested = format!("key = '{}id'", "(".repeat(10_000));
    let long = format!("key = '\"{}\"'", "k".repeat(40_000));
    for (text, setting, says) in [
        ("splits = { method = 'hex', regions = 0 }", "splits.regions", "at least one region"),
        ("splits = { method = 'hex', regions = 200_001 }", "splits.regions", "200,000"),
        ("splits = { method = 'manual', keys = ['a', 'a'] }", "splits.keys", "twice"),
        ("splits.method = 'hexx'", "splits.method", "Did you mean `hex`?"),
        ("table.regoin_size = '10G'", "table.regoin_size", "Did you mean `region_size`?"),
        ("table.servers = 3", "table.servers", "[cluster]"),
        ("table.data = '6,500G'", "table.data", "ambiguous"),
        ("table.name = \"t'; drop 'x\"", "table.name", "refuses"),
        ("fields.n = { type = 'integer', min = 2, max = 1 }", "fields.n.max", "below"),
        ("fields.n = { type = 'text', patern = 'a' }", "fields.n.patern", "Did you mean `pattern`?"),
        (&nested, "key", "limit"),
        (&long, "key", ""),
    ] {
        let error = Model::from_toml(&format!("version = 1\n{text}")).unwrap_err();
        assert_eq!((error.details().setting.as_deref(), error.details().line), (Some(setting), Some(2)), "{error}");
        assert!(error.to_string().contains(says), "{error}");
    }
    assert_eq!(Model::from_toml("version = 2\nnew_thing = 1").unwrap_err().code(), "design.newer_version");
    assert_eq!(Model::from_toml("").unwrap_err().code(), "design.needs_version");
}
