//! Every finding code has an input that raises it, and a row in the manual.

use std::fmt::Write;

use rowkey_core::base::finding::Code;

use crate::rowkey_reading;

/// The fields that every case's key may use.
const FIELDS: &str = r#"
fields.id = { type = "uuid" }
fields.phone = { type = "text", pattern = "1[3-8][0-9]{9}" }
fields.word = { type = "text", pattern = "[a-z]{2,9}" }
fields.user = { type = "integer", min = 1, max = 1_000_000 }
fields.shop = { type = "integer", min = 1, max = 12 }
fields.star = { type = "integer", min = 1, max = 1_000_000, skew = 1.2 }
fields.time = { type = "time", span = "30d" }
"#;

const HASHED: &str = "md5(id)[0:4] + id";
const HEX: &str = "splits = { method = 'hex', regions = 16 }";
const FITTED: &str = "splits = { method = 'fitted', regions = 16 }";

/// A run of `rowkey`, with a design file, something on standard input, or both.
struct Case {
    design: Option<String>,
    arguments: &'static [&'static str],
    input: String,
}

/// Checks a design on generated rows.
fn check(key: &str, settings: &[&str]) -> Case {
    let design = format!("version = 1\nkey = '{key}'\n{}{FIELDS}", settings.join("\n"));
    Case { design: Some(design), arguments: &["check", "--rows", "20000"], input: String::new() }
}

fn query(key: &str, condition: &str) -> Case {
    check(key, &[HEX, &format!("queries = [{{ where = \"{condition}\" }}]")])
}

fn date(pattern: &str) -> Case {
    check(&format!("id + format(time, \"{pattern}\")"), &[])
}

fn on_columns(key: &str, settings: &[&str], csv: String) -> Case {
    Case { arguments: &["check", "--sample", "-"], input: csv, ..check(key, settings) }
}

fn on_keys(settings: &[&str], keys: String) -> Case {
    Case { arguments: &["check", "--keys", "-"], input: keys, ..check(HASHED, settings) }
}

fn import(text: &str) -> Case {
    Case { design: None, arguments: &["import", "-"], input: text.to_owned() }
}

fn lines(count: u64, line: impl Fn(u64) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// `list_regions` of equally large and busy regions, dealt in turn to these servers.
fn listing(regions: usize, servers: &[u32]) -> String {
    let boundary = |region: usize| if region.is_multiple_of(regions) { String::new() } else { format!("{region:04}") };
    let mut text = String::new();
    for region in 0..regions {
        let (server, start, end) = (servers[region % servers.len()], boundary(region), boundary(region + 1));
        writeln!(text, " rs{server},16020,1 | t,{start},1.{region:032x}. | {start} | {end} | 900 | 5000 | 1.0 |")
            .unwrap();
    }
    text
}

/// There is no catch-all arm, so a new code does not compile until it has a case.
fn case(code: Code) -> Case {
    let uneven_listing = include_str!("../../../../tests/pastes/constructed/list_regions.txt");
    match code {
        Code::UnreachableRegions => check("phone", &[HEX]),
        Code::HotRow => check("md5(star)[0:4] + star", &[HEX, "table.one_row_per = ['star']", "writes.rate = 1000"]),
        Code::LargeRow => {
            check("int8(shop)", &["table = { one_row_per = ['shop'], further_writes = 'cells', rows = 1e9 }"])
        }
        Code::TextOrder => {
            check("ip + id", &["fields.ip.type = 'ip'", FITTED, "queries = [{ where = \"ip in '10.0.0.0/20'\" }]"])
        }
        Code::ManyGets => check(
            HASHED,
            &[HEX, "queries = [{ where = 'shop = ?' }]", "indexes = [{ name = 'by_shop', key = 'int8(shop) + id' }]"],
        ),
        Code::ReadHotspot => {
            check("md5(star)[0:4] + star + \"#\" + id", &[HEX, "queries = [{ where = 'star = ?', rate = 100 }]"])
        }
        Code::WorkingSet => check(
            "md5(user)[0:4] + int32(user) + int64(time)",
            &[
                "table.data = '9T'",
                "cluster = { servers = 2, heap = '4G' }",
                "queries = [{ where = 'user = ? and time in last 7d' }]",
            ],
        ),
        Code::SplitEntity => check("int32(user) + int64(time)", &["table.one_row_per = ['user']"]),
        Code::UnusedWaiver => check(HASHED, &["allow = [{ code = 'long_key', reason = 'It once was' }]"]),
        Code::EmptyRegions => import(uneven_listing),
        Code::NoSpread => check("int64(time) + id", &["splits = { method = 'uniform', regions = 16 }"]),
        Code::SplitsMismatch => on_keys(&[HEX], lines(4_000, |n| format!("{:04}", n * 7_919 % 10_000))),
        Code::ShortPrefix => check("md5(id)[0:1] + \"-\" + id", &["splits = { method = 'hex', regions = 12 }"]),
        Code::FewDistinctValues => check("md5(shop)[0:4] + id", &[HEX]),
        Code::HeavyValue => check("md5(star)[0:4] + id", &[HEX]),
        Code::UnevenRegions => check("id", &["splits = { method = 'manual', keys = ['1', '2', '3'] }"]),

        Code::SplitsExpire => check(r#"format(time, "yyyyMM") + id"#, &[FITTED]),
        Code::WriteHotspot => check("int64(time) + id", &[FITTED]),
        Code::HotRegion => import(uneven_listing),
        Code::IdleServers => {
            let splits = "splits = { method = 'fitted', regions = 100 }";
            check("int8(round_robin(5)) + int64(time) + id", &[splits, "cluster.servers = 10"])
        }

        Code::EarlySplit => check(HASHED, &[HEX, "table.data = '100G'", "cluster.servers = 16"]),
        Code::PrefixTooCoarse => {
            check(HASHED, &[HEX, "table = { data = '2T', split_policy = 'KeyPrefix', prefix_length = 1 }"])
        }
        Code::ExpiredRegions => check("int64(time) + id", &["table = { daily = '100G', retention = '30d' }"]),
        Code::RepeatedNames => {
            let column = |name| format!("{{ family = 'd', name = '{name}', size = 4 }}");
            check(HASHED, &[&format!("table.columns = [{}]", ["height", "width", "depth"].map(column).join(", "))])
        }

        Code::QueryFullScan => query(HASHED, "user = ?"),
        Code::QueryCostly => query("md5(shop)[0:4] + int8(shop) + id", "shop = ? and user = ?"),
        Code::QueryMatchesNothing => query(HASHED, "shop = 13"),
        Code::QueryInvalid => query(HASHED, "shop = 1 or shop = 2"),

        Code::RowErrors => check("word[0:20] + id", &[]),
        Code::KeyCollisions => check("md5(user)[0:4] + user", &[HEX]),
        Code::AmbiguousKey => check("text(user) + shop + \"|\" + id", &[]),
        Code::LongKey => check("sha256(id) + id + phone", &[HEX]),
        Code::NegativeSalt => check("text(hashcode(id) % 8) + id", &[]),
        Code::UnpaddedSalt => check("text(crc32(id) % 16) + id", &[]),
        Code::DashSubtracts => check("user-shop", &[]),
        Code::WeekYear => date("YYYYMMdd"),
        Code::TwelveHourClock => date("yyyyMMddhh"),
        Code::DayOfYear => date("yyyyMMDD"),
        Code::MonthForMinute => date("yyyyMMddHHMM"),
        Code::MinuteForMonth => date("yyyymmdd"),
        Code::MillisForSecond => date("yyyyMMddHHmmSS"),
        Code::AbsOverflow => check("pad(abs(hashcode(id)) % 10, 2) + id", &[]),

        Code::TooFewRegions => check(HASHED, &[HEX, "table.data = '1T'"]),
        Code::TooManyRegions => check(HASHED, &["splits = { method = 'hex', regions = 200 }", "table.data = '10G'"]),
        Code::UnevenServers => check(HASHED, &[HEX, "cluster.servers = 12"]),
        Code::TooManyFamilies => check(HASHED, &["table.families = ['a', 'b', 'c']"]),
        Code::NotInVersion => check(HASHED, &[HEX, "table.encoding = 'ROW_INDEX_V1'", "cluster.hbase_version = '1.2'"]),
        Code::ConflictingSizes => check(HASHED, &["table = { data = '1G', daily = '1G', retention = '7d' }"]),
        Code::ConflictingSpan => check("id + int64(time)", &["table.retention = '3y'"]),
        Code::SkewWithinOwner => {
            let org = "fields.org = { type = 'integer', min = 1, max = 1000 }";
            let member = "fields.member = { type = 'integer', min = 1, max = 9000, skew = 1.3, belongs_to = 'org' }";
            check("md5(member)[0:4] + id", &[HEX, org, member])
        }
        Code::RowsFollowKey => check(HASHED, &["table = { data = '1G', columns = [{ name = 'v', size = 9 }] }"]),
        Code::LapsedRatio => check(HASHED, &["table = { compression_ratio = 0.5, measured = '0.5 of 00000000' }"]),
        Code::NoRetention => check(HASHED, &["table.daily = '1G'"]),

        Code::BadRows => {
            on_columns("int32(user)", &[], format!("user,word\n{}many,ab\n", lines(20, |n| format!("{},ab", n + 1))))
        }
        Code::BrokenDeclaration => on_columns("int8(shop)", &[], "shop,word\n1,ab\n13,cd\n".to_owned()),
        Code::BiasedSample => {
            let rows = lines(300, |minute| format!("{},ab", 1_750_000_000_000 + minute * 60_000));
            on_columns("int64(time) + word", &[], format!("time,word\n{rows}"))
        }
        Code::TimeLedKey => on_keys(&[], lines(300, |minute| format!("{}_a", 1_750_000_000_000 + minute * 60_001))),
        Code::KeyNotApplied => on_keys(&[], lines(20, |n| format!("key{n}"))),
        Code::HotKey => on_keys(&[FITTED], lines(4_000, |n| format!("key{}", n * (n % 2)))),
        Code::FewKeys => on_keys(&[FITTED], lines(4_000, |n| format!("key{}", n % 5))),
        Code::SmallSample => on_keys(&[FITTED], lines(200, |n| format!("key{n}"))),

        Code::UnevenSizes => import(uneven_listing),
        Code::BadAssignment => import(&listing(40, &[1, 1, 1, 1, 1, 1, 2, 3])),
        Code::DoubtfulKeys => import("/target\n/dist\n*.log\n"),
        Code::ExactQuantiles => on_keys(&[HEX], include_str!("../../../../tests/faults/reading/count.txt").to_owned()),
        Code::BlockedRegion => import(include_str!("../../../../tests/faults/reading/too-busy.log")),
        Code::OneServer => import(&listing(40, &[1])),
        Code::CrowdedServers => import(&listing(600, &[1, 2])),
        Code::IncompleteListing => import(&listing(8, &[1, 2]).replace("| 0003 | 0004 |", "| 0003 | 00035 |")),
        Code::MisreadSplits => import(r"create 't', 'd', SPLITS => ['\x0a']"),
        Code::NotInDesign => import("CREATE TABLE t (k VARCHAR PRIMARY KEY) IMMUTABLE_ROWS = true;"),
        Code::AssumedValues => import("CREATE TABLE t (k VARCHAR PRIMARY KEY);"),
        Code::IgnoredSplits => import("create 't', {NAME => 'd', SPLITS => ['a']}"),
        Code::IgnoredSetting => import("create 't', 'd', {TTL => 60}"),
        Code::UnreadSetting => import("create 't', 'd', {SPLIT_POLICY => 'com.acme.Policy'}"),
        Code::SeveralTables => import("create 't', 'd'\ncreate 'u', 'd'"),
        Code::SplitsElsewhere => import("create 't', 'd', SPLITS_FILE => 'splits.txt'"),
    }
}

/// The codes that a case raises, or why it could not run.
fn raised(code: Code) -> Vec<String> {
    let case = case(code);
    let path = format!("{}/{}.toml", env!("CARGO_TARGET_TMPDIR"), code.name());
    let mut arguments = [case.arguments, &["--json"]].concat();
    if let Some(design) = &case.design {
        std::fs::write(&path, design).unwrap();
        arguments.push(&path);
    }
    let report = rowkey_reading(&arguments, case.input.as_bytes()).json();
    match report["findings"].as_array() {
        Some(findings) => findings.iter().map(|finding| finding["code"].as_str().unwrap().to_owned()).collect(),
        None => vec![report["error"]["message"].to_string()],
    }
}

#[test]
fn every_code_is_raised_by_its_case() {
    let mut missed = Vec::new();
    for &code in Code::ALL {
        let raised = raised(code);
        if !raised.iter().any(|name| name == code.name()) {
            missed.push(format!("the case for {} gave {raised:?}", code.name()));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn the_manual_lists_every_code_and_no_other() {
    let rows = include_str!("../../../../docs/findings.md").lines().filter(|line| line.starts_with("| `"));
    let first_cells = rows.map(|row| row.split('|').nth(1).unwrap());
    let listed: Vec<&str> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let names: Vec<&str> = Code::ALL.iter().map(|code| code.name()).collect();
    for name in &names {
        assert!(listed.contains(name), "docs/findings.md has no row for `{name}`");
    }
    for name in &listed {
        assert!(names.contains(name), "docs/findings.md lists `{name}`, which is no code");
    }
}
