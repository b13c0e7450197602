//! A listing that is read together with the table's design or its statement.

use crate::{design, rowkey, saved};

const FIELDS: [&str; 2] = ["user = { type = 'text', pattern = '[a-z]{4}' }", "n = { type = 'sequence' }"];
const TABLES: &str = "table = { name = 't', families = ['cf'], retention = '7d', versions = 3 }
cluster.hbase_version = '2.4'
indexes = [{ name = 'by_n', key = 'pad(n, 6) + user' }]";

/// Four regions on four servers, of which the first takes nearly all requests.
fn listing(table: &str) -> String {
    let bounds = ["", "b", "m", "t", ""];
    let mut text = "SERVER_NAME | REGION_NAME | START_KEY | END_KEY | SIZE | REQ | LOCALITY |\n".to_owned();
    for region in 0..4 {
        let (start, end, requests) = (bounds[region], bounds[region + 1], if region == 0 { 900_000 } else { 1_000 });
        let name = format!("{table},{start},1735700000000.{region:032x}.");
        text += &format!("rs{region},16020,1 | {name} | {start} | {end} | 900 | {requests} | 1.0 |\n");
    }
    saved(&text)
}

#[test]
fn a_design_keeps_what_the_listing_does_not_tell() {
    let known = design("user + pad(n, 6)", &FIELDS, TABLES);
    let merged = rowkey(&["import", &listing("t"), &known, "--design"]).stdout;
    assert!(["cf", "7d", "2.4", "by_n"].iter().all(|kept| merged.contains(kept)), "{merged}");
    // What `import` wrote, with its `versions`, is a design in turn.
    assert_eq!(rowkey(&["import", &saved(&merged), "--json"]).json()["format"], "design");
    let of_another = rowkey(&["import", &listing("other"), &known, "--design"]).stdout;
    assert!(of_another.contains("user + pad(n, 6)") && !of_another.contains("7d"), "{of_another}");
}

#[test]
fn a_second_tables_listing_gets_its_own_key() {
    let known = design("user + pad(n, 6)", &FIELDS, TABLES);
    let merged = rowkey(&["import", &listing("by_n"), &known, "--design"]).stdout;
    assert!(merged.contains("pad(n, 6) + user") && !merged.contains("user + pad(n, 6)"), "{merged}");
}

#[test]
fn splits_are_advised_only_as_the_table_allows() {
    let keys = saved(&(0..2_000).map(|row| format!("acme|{:04}\n", row * 7919 % 10_000)).collect::<String>());
    let advised = |options: &str| {
        let statement = saved(&format!("create 't', 'd'{options}\n"));
        rowkey(&["import", &listing("t"), &keys, &statement]).stdout
    };
    assert!(advised("").contains("split 't', \"acme|") && !advised("").contains("# alter"));
    assert!(advised(", {SPLIT_ENABLED => false}").contains("# alter 't', SPLIT_ENABLED => true"));
    let policy = "SPLIT_POLICY => 'org.apache.hadoop.hbase.regionserver.KeyPrefixRegionSplitPolicy'";
    for options in [
        format!(", {{{policy}, METADATA => {{'KeyPrefixRegionSplitPolicy.prefix_length' => '4'}}}}"),
        ", {CONFIGURATION => {'hbase.regionserver.region.split_restriction.type' => 'DelimitedKeyPrefix', \
         'hbase.regionserver.region.split_restriction.delimiter' => '|'}}"
            .to_owned(),
    ] {
        let text = advised(&options);
        assert!(!text.contains("split 't'") && text.contains("each key prefix in one region"), "{text}");
    }
}
