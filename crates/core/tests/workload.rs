//! The examples of everyday workloads, and the case studies of HBase's reference guide. Each expected figure is
//! worked out here from the design's own numbers.

use rowkey_core::analysis::reads::ScenarioPlanner;
use rowkey_core::analysis::report::Report;
use rowkey_core::base::draft::{Draft, Edit};
use rowkey_core::base::random::Random;
use rowkey_core::data::sample::{Sample, SampleRows, Values};
use rowkey_core::data::scenario::Scenario;
use rowkey_core::design::examples;
use rowkey_core::import::{self, Options};
use rowkey_core::output::{Target, json};
use rowkey_core::{Lang, advice};
use serde_json::{Value, json};

fn example(id: &str) -> Draft {
    examples::find(id).unwrap().draft()
}

fn check(draft: &Draft) -> Value {
    let scenario = Scenario::read(draft, None).unwrap();
    json::report(&scenario.model, &advice::check(&scenario), Lang::En)
}

fn written(toml: &str) -> Draft {
    Draft::from_toml(&format!("version = 1\n{toml}")).unwrap()
}

fn faults(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    let faults = findings.filter(|finding| finding["severity"] != "note" && finding["allowed"].is_null());
    faults.map(|finding| finding["code"].as_str().unwrap()).collect()
}

fn finding<'a>(report: &'a Value, code: &str) -> &'a Value {
    let found = report["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == code);
    found.unwrap_or_else(|| panic!("no {code} among {:?}", faults(report)))
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, within: f64) {
    let value = value.as_f64().unwrap();
    assert!((value / expected - 1.0).abs() <= within, "{value} is not near {expected}");
}

#[test]
fn the_page_opens_on_an_example_with_no_finding() {
    assert_eq!(check(&examples::ALL[0].draft())["findings"], json!([]));
}

#[test]
fn a_customer_has_one_row_however_often_it_is_written() {
    let report = check(&example("customers"));
    assert_eq!(faults(&report), [""; 0]);
    assert_near(&report["size"]["data_bytes"], 50e6 * 2000.0, 0.0);
    assert_near(&report["load"]["peak_puts_per_second"], 15_000.0, 0.0);
    assert_near(&report["load"]["busiest_region_puts_per_second"], 5_000.0 / 12.0, 0.1);
    assert_eq!(report["queries"][0]["method"], "get");

    // Undeclared, 50 million draws from 50 million customers lose 1/e of themselves.
    let edits = [Edit::remove("table.one_row_per"), Edit::remove("writes"), Edit::set("table.rows", 50_000_000_i64)];
    let undeclared = check(&example("customers").with(&edits));
    let collisions = finding(&undeclared, "key_collisions");
    assert!(collisions["message"].as_str().unwrap().contains("36.8%"), "{collisions}");
    assert_eq!(collisions["fixes"][0]["edits"][0]["setting"], "table.one_row_per");
}

#[test]
fn a_heavy_tenant_is_hot_for_writes_and_reads() {
    let report = check(&example("tenants"));
    // Its region also has a fortieth of the other tenants.
    let share = 0.35 + 0.65 / 40.0;
    assert_near(&report["summary"]["hottest_write_share"], share, 0.05);
    assert_near(&report["summary"]["hottest_read_share"], share, 0.05);
    assert_near(&report["load"]["working_set_bytes"], 500.0 * 3_600.0 * 250.0, 0.001);
    for aspect in ["writes", "reads"] {
        assert_eq!(report["verdicts"][aspect]["severity"], "error");
        assert!(report["verdicts"][aspect]["message"].as_str().unwrap().contains("`acme`"));
    }
    let fixes = report["findings"].as_array().unwrap().iter().flat_map(|finding| finding["fixes"].as_array().unwrap());
    assert!(fixes.into_iter().any(|fix| fix["edits"].to_string().contains("salt_if")), "{}", report["findings"]);
}

#[test]
fn a_row_for_each_device_and_hour_has_no_collision() {
    let report = check(&example("metrics"));
    assert_eq!(faults(&report), [""; 0]);
    assert_eq!(report["size"]["rows"], 200_000 * 24 * 30);
    let layouts = report["row_layouts"].as_array().unwrap();
    let own = layouts.iter().find(|layout| layout["designed"] == true).unwrap();
    assert_near(&own["cells_per_row"], 60.0, 0.001);
    assert_near(&layouts[0]["rows"], 200_000.0 * 1_440.0 * 30.0, 0.001);
}

#[test]
fn a_celebritys_room_is_named_and_a_salt_from_a_snowflake_is_no_salt() {
    let report = check(&example("chat"));
    assert_near(&report["summary"]["hottest_write_share"], 0.2 + 0.8 / 60.0, 0.08);
    assert!(report["verdicts"]["writes"]["message"].as_str().unwrap().contains("`42`"));

    // 200 ids a second from 32 workers are nearly all the first of their millisecond, and so end in twelve zero bits.
    let salted = [
        Edit::set("key", "pad(message % 16, 2) + int64(message)"),
        Edit::remove("splits"),
        Edit::set("splits.method", "buckets"),
    ];
    assert!(check(&example("chat").with(&salted))["summary"]["hottest_share"].as_f64().unwrap() > 0.98);
}

#[test]
fn a_subnet_is_one_range_of_its_share() {
    let report = check(&example("flows"));
    assert_eq!((faults(&report), &report["queries"][0]["cost"]["ranges"]), (vec![], &json!(1)));
    assert_near(&report["queries"][0]["cost"]["rows_read"], 2e9 / 4_096.0, 0.01);
}

#[test]
fn a_table_a_day() {
    let report = check(&example("daily-tables"));
    assert_near(&report["size"]["exact"], 665.6, 1e-9);
    let periods = &report["periods"];
    assert_eq!([&periods["tables"], &periods["regions"], &periods["regions_written"]], [7, 5_600, 800]);
    // Three days reach into four dates.
    assert_eq!(periods["queries"][0], json!({ "tables": 4, "scans": 4 }));
    let statements = Target::Shell.code(&Scenario::read(&example("daily-tables"), None).unwrap().model).unwrap();
    for expected in ["create 'signals_20260101'", "# From 2026-01-09", "\n# drop 'signals_20260101'"] {
        assert!(statements.contains(expected), "{statements}");
    }
}

#[test]
fn each_query_goes_to_its_table_and_a_thin_index_pays_for_its_gets() {
    let report = check(&example("second-table"));
    let queries = report["queries"].as_array().unwrap();
    let tables: Vec<&Value> = queries.iter().map(|query| &query["table"]).collect();
    assert_eq!(tables, ["orders", "orders_by_customer", "orders_by_shop", "orders"]);
    // A customer has 15 orders, and a range of time is taken to hold a hundredth of them. Each needs a get.
    assert_near(&queries[1]["gets"], 0.15, 0.1);
    assert_eq!(queries[2]["gets"], 0.0);
    assert_eq!(
        (faults(&report), &finding(&report, "query_full_scan")["allowed"]),
        (vec![], &json!("The monthly audit"))
    );
    // An index's cell has HBase's 20 bytes, its key of 32, a family and a qualifier of one each, and the main key.
    assert_near(&report["totals"]["stored_bytes"], 300e6 * (400.0 + 70.0 + 416.0), 0.001);
    assert_eq!(report["totals"]["regions"], 36);
}

#[test]
fn a_second_tables_fix_changes_that_table() {
    let draft = example("second-table").with(&[Edit::set("indexes.0.splits.method", "decimal")]);
    let report = check(&draft);
    let fault = &report["findings"][0];
    assert!(fault["message"].as_str().unwrap().contains("orders_by_customer"), "{fault}");
    let edits = fault["fixes"][0]["edits"].as_array().unwrap();
    assert!(edits.iter().all(|edit| edit["setting"].as_str().unwrap().starts_with("indexes.0.")), "{fault}");
}

#[test]
fn adopting_two_tables_keeps_both() {
    let scenario = Scenario::read(&example("orders"), None).unwrap();
    let best = advice::advise(&scenario).unwrap().proposals.remove(0);
    let report = check(&example("orders").with(&best.edits()));
    assert_eq!((faults(&report), &report["totals"]["tables"]), (vec![], &json!(2)));
}

#[test]
fn the_guides_log_data() {
    let fields = "fields.time = { type = 'time', span = '30d' }\nfields.host = { type = 'integer', min = 1, max = 20000 }\n\
        fields.event = { type = 'sequence' }\nqueries = [{ where = 'time between ? and ?' }]\n";
    let design =
        |key: &str, splits: &str| check(&written(&format!("key = '{key}'\nsplits = {{ {splits} }}\n{fields}")));
    let time_first = design("int64(time) + int32(host) + int64(event)", "method = 'fitted', regions = 16");
    assert_eq!(time_first["verdicts"]["writes"]["severity"], "error");
    let bucketed = design("int8(floor_mod(time, 16)) + int64(time) + int32(host) + int64(event)", "method = 'buckets'");
    assert_eq!(
        (&bucketed["verdicts"]["writes"]["severity"], &bucketed["queries"][0]["cost"]["ranges"]),
        (&json!("good"), &json!(16))
    );
    let host_first = design("md5_bytes(host) + int64(time) + int64(event)", "method = 'uniform', regions = 16");
    assert_eq!(
        (&host_first["verdicts"]["writes"]["severity"], &host_first["queries"][0]["cost"]["ranges"]),
        (&json!("good"), &json!(20_000))
    );
}

#[test]
fn the_guides_customers_and_orders() {
    let fields = "fields.customer = { type = 'integer', min = 1, max = 1_000_000 }\nsplits = { method = 'uniform', regions = 8 }\n\
        fields.order = { type = 'integer', min = 1, max = 20_000_000, belongs_to = 'customer' }\nqueries = [{ where = 'customer = ?' }]\n";
    let design =
        |key: &str, entity: &str| check(&written(&format!("key = '{key}'\ntable.one_row_per = [{entity}]\n{fields}")));
    let report = design("md5_bytes(customer) + md5_bytes(order)", "'order'");
    assert_eq!((faults(&report), &report["size"]["rows"]), (vec![], &json!(20_000_000)));
    assert_near(&report["queries"][0]["cost"]["rows_returned"], 20.0, 0.1);
    assert!(faults(&design("md5_bytes(customer)", "'order'")).contains(&"key_collisions"));
    assert!(faults(&design("md5_bytes(customer) + md5_bytes(order)", "'customer'")).contains(&"split_entity"));
}

#[test]
fn the_guides_tall_and_wide() {
    let all_in_one_row = [
        Edit::set("key", "md5(device)[0:4] + int32(device)"),
        Edit::set("table.one_row_per", "device"),
        Edit::set("table.further_writes", "cells"),
        Edit::set("table.row_size", 50_000_i64),
    ];
    assert!(faults(&check(&example("metrics").with(&all_in_one_row))).contains(&"large_row"));
    let report = check(&example("metrics"));
    let (tall, wide) = (&report["row_layouts"][0], report["row_layouts"].as_array().unwrap().last().unwrap());
    // Every cell repeats its key, so a wide row saves little until its cells are packed into one.
    assert_near(&wide["data_bytes"], tall["data_bytes"].as_f64().unwrap(), 0.1);
    assert!(wide["packed_bytes"].as_f64().unwrap() < 0.5 * tall["data_bytes"].as_f64().unwrap());
}

#[test]
fn impossible_workloads_are_refused_at_their_place() {
    for (edit, place, words) in [
        (Edit::set("fields.tenant.belongs_to", "user"), "fields.user.belongs_to", "tenant → user → tenant"),
        (Edit::set("fields.tenant.top.beta", 0.7), "fields.tenant.top", "105%"),
        (Edit::set("fields.user.belongs_to", "tenat"), "fields.user.belongs_to", "tenat"),
        (Edit::set("table.one_row_per", "tenant/1h"), "table.one_row_per", "tenant"),
        (Edit::set("allow.0.code", "long_key"), "allow.0.reason", ""),
        (Edit::set("writes.rate", "0"), "writes.rate", ""),
    ] {
        let error = Scenario::read(&example("tenants").with(&[edit]), None).err().unwrap();
        assert_eq!(error.details().setting.as_deref(), Some(place));
        assert!(error.to_string().contains(words), "{error}");
    }
}

/// 20,000 rows in which `north` has 40%, each of 500 tills is in one of 50 shops, and the days are in March.
fn sample_of_tills() -> import::Imported {
    let mut random = Random::new(3);
    let mut csv = "city,till,shop,time\n".to_owned();
    for _ in 0..20_000 {
        let city = if random.unit() < 0.4 {
            "north".to_owned()
        } else {
            format!("town{}", char::from(b'a' + random.below(26) as u8))
        };
        let till = random.below(500);
        csv += &format!("{city},{},S-{:03},2026-03-{:02}T10:00:00Z\n", 1_017 + till, till % 50, 1 + random.below(10));
    }
    import::read(csv.as_bytes(), Options::default()).unwrap()
}

#[test]
fn a_sample_is_described_by_declarations() {
    let sample = sample_of_tills().sample.unwrap();
    let draft = sample.as_design().unwrap();
    for (path, value) in [
        ("city.pattern", "[a-z]{5}"),
        ("city.distinct", "27"),
        ("shop.pattern", "[A-Z][\\-][0-9]{3}"),
        ("till.min", "1017"),
        ("till.max", "1516"),
        ("till.belongs_to", "shop"),
        ("time.span", "10d"),
    ] {
        assert_eq!(draft.text(&format!("fields.{path}")), value, "{path}");
    }
    assert!((draft.text("fields.city.top.north").parse::<f64>().unwrap() - 0.4).abs() < 0.02);

    let fields = rowkey_core::design::Design::read(&draft).unwrap().fields;
    let withheld = draft.with(&sample.declarations(&draft, &fields, Values::Withheld)).to_toml();
    assert!(
        ["north", "1017", "1516"].iter().all(|value| !withheld.contains(value)) && withheld.contains("skew"),
        "{withheld}"
    );
}

#[test]
fn a_reader_without_the_sample_gets_its_verdicts_until_an_edit() {
    let draft = written("key = 'md5(city)[0:4] + till + time'\nsplits = { method = 'hex', regions = 40 }");
    let scenario = Scenario::read(&draft, sample_of_tills().sample.map(Into::into)).unwrap();
    let report = advice::check(&scenario);
    let sent = json::report(&scenario.model, &report, Lang::En);
    let text = rowkey_core::analysis::report::for_readers(&scenario, &report, Values::Withheld).to_toml();
    assert!(!text.contains("north"), "{text}");

    let received = Draft::from_toml(&text).unwrap();
    let seen = check(&received);
    let rows = |report: &Value| {
        report["regions"].as_array().unwrap().iter().map(|region| region["rows"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(rows(&seen), rows(&sent));
    assert_eq!(seen["verdicts"]["storage"]["severity"], "error");
    assert!(
        seen["verdict"]["message"].as_str().unwrap().contains("20,000 rows that you do not have"),
        "{}",
        seen["verdict"]
    );
    let edited = check(&received.with(&[Edit::set("splits.regions", 41_i64)]));
    assert!(!edited["verdict"]["message"].as_str().unwrap().contains("do not have"));
    assert_eq!(edited["verdicts"]["storage"]["severity"], "error");
}

#[test]
fn saving_keeps_comments_and_order() {
    let original = "# Ours\nversion = 1\n\n[table] # sized in May\nrows = 1_000_000 # roughly\nname = 't'\n\n\
        # The first\n[[queries]]\nwhere = 'a = ?'\n\n# The second\n[[queries]]\nwhere = 'b = ?'\n";
    let draft = Draft::from_toml(original).unwrap();
    assert_eq!(draft.to_toml_over(original), original);
    let edited =
        draft.with(&[Edit::set("table.rows", 5_i64), Edit::remove("queries.0"), Edit::set("splits.method", "hex")]);
    let saved = edited.to_toml_over(original);
    let expected = "# Ours\nversion = 1\n\n[table] # sized in May\nrows = 5 # roughly\nname = 't'\n\n\
        # The second\n[[queries]]\nwhere = 'b = ?'\n\n[splits]\nmethod = \"hex\"\n";
    assert_eq!(saved, expected);
}

#[test]
fn a_second_table_of_entities_collides_only_if_its_key_drops_one_of_their_fields() {
    let with_key = |key: &str| {
        let index = [("name", "second"), ("key", key), ("splits.method", "hex"), ("splits.regions", "8")];
        check(&example("metrics").with(&index.map(|(name, value)| Edit::set(&format!("indexes.0.{name}"), value))))
    };
    let whole = with_key("md5(device)[0:4] + int32(time / 3600000) + int32(device)");
    assert!(!faults(&whole).contains(&"key_collisions"), "{}", whole["findings"]);
    assert!(faults(&with_key("md5(device)[0:4] + int32(device)")).contains(&"key_collisions"));
}

#[test]
fn a_key_whose_period_comes_round_merges_entities() {
    // 720 hours share the 360 keys of a twelve-hour clock, or the 168 of a week.
    for time in [r#"format(time, "yyyyMMddhh")"#, "int16(time / 3600000 % 168)"] {
        let key = format!("md5(device)[0:4] + int32(device) + {time}");
        let report = check(&example("metrics").with(&[Edit::set("key", key)]));
        assert_eq!(finding(&report, "key_collisions")["severity"], "error", "{time}");
    }
}

#[test]
fn a_rate_of_cells_sizes_the_table_as_a_daily_count_does() {
    let by_rate = [Edit::remove("table.daily_rows"), Edit::set("writes.rate", "3333.333")];
    let bytes = check(&example("metrics").with(&by_rate))["size"]["data_bytes"].clone();
    assert_near(&bytes, 288e6 * 30.0 * 50.0, 0.001);
}

#[test]
fn a_busy_rows_puts_are_its_regions() {
    let report = check(&written(
        "key = 'md5(user)[0:4] + int32(user)'\nsplits = { method = 'hex', regions = 12 }\nwrites.rate = 500_000\n\
         fields.user = { type = 'integer', min = 1, max = 5_000_000, top = { 7 = 0.02 } }\ntable.one_row_per = ['user']",
    ));
    assert_near(&report["load"]["busiest_region_puts_per_second"], 500e3 * (0.02 + 0.98 / 12.0), 0.05);
}

#[test]
fn another_zone_for_daily_tables_and_another_epoch_are_breaking() {
    for (id, edit) in [
        ("daily-tables", Edit::set("fields.time.zone", "-08:00")),
        ("chat", Edit::set("fields.message.epoch", "2020-01-01")),
    ] {
        let [old, new] = [example(id), example(id).with(&[edit])].map(|draft| Scenario::read(&draft, None).unwrap());
        assert!(advice::diff(&old, &new).is_breaking(), "{id}");
    }
}

#[test]
fn only_the_heavy_tenant_is_read_in_every_bucket() {
    let key =
        r##"int8(salt_if(crc32(user) % 16, tenant, "acme")) + tenant + "#" + int64(reverse_time(time)) + int32(user)"##;
    let salted = example("tenants").with(&[Edit::set("key", key), Edit::set("splits.method", "fitted")]);
    let scenario = Scenario::read(&salted, None).unwrap();
    let planner = ScenarioPlanner::new(&scenario).unwrap();
    let plan = |tenants: &str| planner.plan(&format!("tenant {tenants} and time in last 1h")).unwrap();
    assert_eq!(plan("= 'acme'").scan.ranges.len(), 16);
    assert_eq!(plan("= 'zeta'").scan.ranges.len(), 1);
    assert_eq!(plan("in ('acme', 'zeta')").scan.ranges.len(), 17);
    let mean: f64 = 0.35 * 16.0 + 0.65;
    assert_eq!(plan("= ?").cost.ranges, mean.round());
    let requests = Report::count(&scenario).read_load.unwrap().rate.unwrap();
    assert_near(&json!(requests), 40.0 * mean, 0.1);
}

#[test]
fn the_heavy_value_is_blamed_and_salted_alone() {
    for (name, part) in [("tenants", "`md5(tenant)[0:4]` puts"), ("chat", "`md5(room)[0:4]` puts")] {
        let report = check(&example(name));
        let message = finding(&report, "write_hotspot")["message"].as_str().unwrap();
        assert!(message.contains(part), "{message}");
    }
    let advice = advice::advise(&Scenario::read(&example("chat"), None).unwrap()).unwrap();
    let best = advice.proposals[0].table.key.as_ref().unwrap();
    assert!(best.contains("salt_if"), "{best}");
}

#[test]
fn a_salt_for_hot_reads_owns_up_to_its_requests() {
    let report = check(&written(
        r#"key = 'md5(tenant)[0:4] + tenant + int64(time) + unhex(id)'
        fields = { tenant = { type = "text", pattern = "[a-z]{4}" }, time = { type = "time" }, id = { type = "uuid" } }
        splits = { method = "hex", regions = 20 }
        cluster.servers = 10
        queries = [{ where = "tenant = 'acme' and time in last 1h", rate = 5000 }]"#,
    ));
    let fix = &finding(&report, "read_hotspot")["fixes"][0];
    assert!(fix["label"].as_str().unwrap().ends_with("20 buckets"), "{fix}");
    assert!(fix["worsens"].to_string().contains("from 5,000 to 100,000 a second"), "{fix}");
}

#[test]
fn a_key_at_odds_with_its_entity_is_given_the_entitys() {
    let cases = [
        ("int32(time / 86400000)", r#"["device", "time/1h"]"#, "key_collisions", " + int64(time / 3600000)"),
        ("int64(time)", r#"["device", "time/1h"]"#, "split_entity", " + int64(time / 3600000)"),
        ("int64(time)", r#"["device"]"#, "split_entity", ""),
    ];
    for (time, entity, code, mended) in cases {
        let report = check(&written(&format!(
            r#"key = 'md5(device)[0:4] + int32(device) + {time}'
            fields = {{ device = {{ type = "integer", min = 1, max = 200_000 }}, time = {{ type = "time" }} }}
            splits = {{ method = "hex", regions = 8 }}
            table = {{ one_row_per = {entity}, daily_rows = 10_000_000, retention = "30d" }}"#
        )));
        let fixes = finding(&report, code)["fixes"].as_array().unwrap();
        let edit = json!([{ "setting": "key", "value": format!("md5(device)[0:4] + int32(device){mended}") }]);
        assert_eq!(fixes.iter().map(|fix| &fix["edits"]).collect::<Vec<_>>(), [&edit]);
    }
}

#[test]
fn a_salt_that_does_nothing_is_explained_and_replaced() {
    let report = check(&written(
        r#"key = 'int8(id % 16) + int64(id)'
        fields.id = { type = "snowflake", span = "90d" }
        splits.method = "buckets"
        table.retention = "90d"
        writes.rate = 200"#,
    ));
    let hotspot = finding(&report, "write_hotspot");
    assert!(hotspot["message"].as_str().unwrap().contains("restarts each millisecond"), "{hotspot}");
    assert!(hotspot["fixes"][0]["edits"].to_string().contains("md5(int64(id))[0:4] + int64(id)"), "{hotspot}");
    assert!(!hotspot["fixes"].to_string().contains("int8(id % 16)"), "{hotspot}");
}

#[test]
fn a_hot_row_is_not_told_to_change_its_key() {
    let design = written(
        r#"key = 'md5(page)[0:4] + page'
        fields.page = { type = "text", pattern = "[a-z]{4,12}", distinct = 10_000_000, top = { home = 0.3 } }
        splits = { method = "hex", regions = 20 }
        table.one_row_per = ["page"]
        cluster.servers = 10"#,
    );
    let advice = advice::advise(&Scenario::read(&design, None).unwrap()).unwrap();
    let said = json::advice(&design, &advice, Lang::En);
    assert_eq!(said["candidates"][0]["kind"], "current");
    assert!(said["obstacles"].to_string().contains("would break `one_row_per`"), "{}", said["obstacles"]);
}

#[test]
fn lost_rows_lead_the_verdict_of_a_table_that_is_not_split() {
    let report = check(&written("key = 'int32(n)'\nfields.n = { type = 'integer', max = 999 }\ntable.rows = 100_000"));
    assert_eq!(report["verdict"]["message"], "Rows are lost: some get the same key");
}

#[test]
fn withheld_bounds_hold_the_values_at_the_ends_of_the_integers() {
    for values in [[i64::MAX - 2_000, i64::MAX - 1], [i64::MIN, i64::MIN + 5], [-1_234, -1_001]] {
        let cells = values.iter().map(i64::to_string).collect();
        let sample = Sample::new(SampleRows::Columns(vec![("n".to_owned(), cells)]));
        let draft = Draft::from_toml("version = 1\nfields.n.type = 'integer'").unwrap();
        let fields = rowkey_core::design::Design::read(&draft).unwrap().fields;
        let declared = draft.with(&sample.declarations(&draft, &fields, Values::Withheld));
        let [min, max] =
            ["min", "max"].map(|bound| declared.text(&format!("fields.n.{bound}")).parse::<i64>().unwrap());
        assert!(min <= values[0] && values[1] <= max, "{values:?}: {min} to {max}");
    }
}

#[test]
fn entities_that_are_few_of_those_possible_collide_as_any_rows_do() {
    for field in ["type = 'uuid'", "type = 'integer', min = 1, max = 50_000_000_000"] {
        let table = "table = { rows = 100_000_000, one_row_per = ['user'] }";
        let report = check(&written(&format!("key = 'md5(user)[0:8]'\nfields.user = {{ {field} }}\n{table}")));
        // Of n rows on N keys, 1 - (1 - e^(-n/N)) N/n are lost.
        let message = finding(&report, "key_collisions")["message"].as_str().unwrap();
        assert!(message.contains("(1.16%)") || message.contains("(1.15%)"), "{field}: {message}");
    }
}

#[test]
fn no_more_rows_are_lost_than_there_are() {
    let design = "key = 'int32(n)'\nfields.n = { type = 'integer', min = 1, max = 9 }\ntable.rows = 1_296_000_000";
    let report = check(&written(design));
    let message = finding(&report, "key_collisions")["message"].as_str().unwrap();
    assert!(message.starts_with("About 1,290,000,000 of 1,296,000,000 rows (>99.9%)"), "{message}");
}

#[test]
fn an_index_by_the_time_of_an_update_is_told_to_delete_its_old_rows() {
    let with_index = |key: &str| {
        check(&written(&format!(
            "key = 'md5(device)[0:4] + int32(device)'
            fields.device = {{ type = 'integer', min = 1, max = 100_000 }}
            fields.shop = {{ type = 'integer', min = 1, max = 100_000 }}
            fields.time = {{ type = 'time' }}
            table.one_row_per = ['device']
            indexes = [{{ name = 'by_other', key = '{key}' }}]"
        )))
    };
    let by_time = with_index("md5(device)[0:4] + int64(time) + int32(device)");
    let note = finding(&by_time, "split_entity");
    assert_eq!(note["severity"], "note");
    assert!(note["message"].as_str().unwrap().contains("`int64(time)` follows time"));
    assert!(!with_index("md5(shop)[0:4] + int32(shop) + int32(device)").to_string().contains("split_entity"));
}

#[test]
fn a_salt_from_a_snowflakes_worker_is_not_blamed_on_its_counter() {
    let design = "key = 'int8(((id >> 12) & 1023) % 16) + int64(id)'
        fields.id = { type = 'snowflake', workers = 3 }
        splits.method = 'buckets'
        table.retention = '30d'
        writes.rate = 20_000";
    let report = check(&written(design));
    assert!(finding(&report, "write_hotspot")["message"].as_str().unwrap().contains("the number of the worker"));
}

#[test]
fn a_thin_index_that_lacks_the_order_fetches_every_row_to_sort_it() {
    let gets = |key: &str| {
        let report = check(&written(&format!(
            "key = 'md5(order)[0:4] + int64(order)'
            fields.order = {{ type = 'sequence' }}
            fields.shop = {{ type = 'integer', min = 1, max = 20_000 }}
            fields.t = {{ type = 'time', span = '365d' }}
            table.rows = 100_000_000
            indexes = [{{ name = 'by_shop', key = 'md5(shop)[0:4] + int32(shop) + {key}' }}]
            queries = [{{ where = 'shop = ? newest 10 by t' }}]"
        )));
        report["queries"][0]["gets"].clone()
    };
    assert_near(&gets("int64(order)"), 100_000_000.0 / 20_000.0, 0.01);
    assert_near(&gets("int64(t) + int64(order)"), 10.0, 0.01);
}

#[test]
fn pieces_of_an_entitys_id_keep_entities_apart_only_if_they_leave_no_gap() {
    let collides = |key: &str| {
        let rest = "fields.user = { type = 'integer', min = 1, max = 50_000_000 }
            table = { rows = 50_000_000, one_row_per = ['user'] }";
        faults(&check(&written(&format!("key = '{key}'\n{rest}")))).contains(&"key_collisions")
    };
    assert!(!collides("md5(user / 1000)[0:4] + pad(user / 1000, 5) + pad(user % 1000, 3)"));
    assert!(!collides("pad(user, 8)[4:] + pad(user, 8)[0:4]"));
    assert!(collides("md5(user / 1000)[0:4] + pad(user / 1000, 5) + pad(user % 100, 2)"));
    assert!(collides("pad(user, 8)[4:] + pad(user, 8)[0:3]"));
}
