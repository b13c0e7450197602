//! `diff` and `migrate`, where a change of one setting alters what another means.

use serde_json::Value;

use crate::{design, rowkey, rowkey_reading, saved};

const USER: &str = "u = { type = 'text', pattern = '[a-z]{8}', distinct = 1000 }";

fn breaking(old: &str, new: &str, more: &[&str]) -> Vec<String> {
    let diff = rowkey(&[&["diff", old, new, "--json"], more].concat()).json();
    let changes = diff["changes"].as_array().unwrap_or_else(|| panic!("{diff}")).iter();
    changes.filter(|change| change["breaking"] == true).map(|change| change["code"].as_str().unwrap().into()).collect()
}

fn migrate(old: &str, new: &str, more: &[&str]) -> Value {
    rowkey(&[&["migrate", old, new, "--json"], more].concat()).json()
}

fn priced(tail: &str, scale: u32) -> String {
    let price = format!("price = {{ type = 'decimal', min = 1, max = 999, scale = {scale} }}");
    design(&format!("md5(u)[0:4] + u + {tail}"), &[USER, &price], "")
}

#[test]
fn another_scale_moves_the_keys_that_hold_the_unscaled_integer() {
    // 1.50 is 150 at one scale and 1500 at the other, but Phoenix's and HBase's decimals hold only the amount.
    let unscaled = "int64(unscaled(price))";
    assert_eq!(breaking(&priced(unscaled, 2), &priced(unscaled, 3), &[]), ["keys_moved"]);
    let (old, new) = (priced("ordered_decimal(price)", 2), priced("ordered_decimal(price)", 3));
    assert_eq!(rowkey(&["diff", &old, &new, "--json"]).json()["moved_share"], 0.0);
    assert_eq!(migrate(&priced(unscaled, 2), &priced(unscaled, 3), &[])["error"]["code"], "migration.rescaled");
}

#[test]
fn cells_that_are_read_in_another_way_move_their_keys() {
    let rows = saved("id,t\n007,2025-01-01 10:00:00\n012,2025-01-02 10:00:00\n");
    let with = |id: &str, zone: &str| {
        let fields = [format!("id = {{ type = '{id}' }}"), format!("t = {{ type = 'time', zone = '{zone}' }}")];
        design("md5(id)[0:4] + int64(t)", &[&fields[0], &fields[1]], "")
    };
    let old = with("integer", "UTC");
    for new in [with("text", "UTC"), with("integer", "+02:00")] {
        assert_eq!(breaking(&old, &new, &["--sample", &rows]), ["keys_moved"]);
    }
    assert!(breaking(&old, &old, &["--sample", &rows]).is_empty());
    let piped = rowkey_reading(&["diff", &old, &old, "--sample", "-"], b"id,t\n");
    assert!(piped.status == 2 && piped.stderr.contains("once for each design"), "{}", piped.stderr);
}

#[test]
fn each_snowflake_keeps_its_own_epoch() {
    let with = |year: u32| {
        let second = format!("b = {{ type = 'snowflake', epoch = '{year}-01-01' }}");
        design("md5(a)[0:4] + int64(a) + int64(b)", &["a = { type = 'snowflake', epoch = '2015-01-01' }", &second], "")
    };
    assert_eq!(breaking(&with(2020), &with(2015), &[]), ["keys_may_move"]);
}

#[test]
fn fewer_versions_that_outlive_the_ttl_delete_cells() {
    let with = |retention: &str, least: u32| {
        let family = format!("{{ name = 'd', versions = 3, {retention} attributes = {{ MIN_VERSIONS = {least} }} }}");
        design("md5(u)[0:4] + u", &[USER], &format!("table.families = [{family}]"))
    };
    let ttl = "retention = '30d',";
    assert_eq!(breaking(&with(ttl, 1), &with(ttl, 0), &[]), ["versions_reduced"]);
    assert!(breaking(&with(ttl, 0), &with(ttl, 1), &[]).is_empty());
    assert!(breaking(&with("", 1), &with("", 0), &[]).is_empty());
}

#[test]
fn a_migration_judges_the_new_key_on_the_old_rows() {
    const TIME: &str = "t = { type = 'time' }";
    let old = design("md5(u)[0:4] + u + int64(t)", &[USER, TIME], "table.rows = 1_000_000");
    // A million rows would become a thousand, whatever the new design says of its own.
    let of_entities = design("md5(u)[0:4] + u", &[USER, TIME], "table.one_row_per = ['u']");
    let of_other_values = design("md5(u)[0:4] + u", &["u = { type = 'text', pattern = '[a-z]{12}' }"], "");
    for new in [of_entities, of_other_values] {
        assert_eq!(migrate(&old, &new, &[])["error"]["code"], "migration.merges_rows");
    }
}

#[test]
fn a_migration_reads_a_column_as_it_is_declared() {
    let fields = ["u = { type = 'uuid' }", "n = { type = 'integer' }"];
    let table = "table.families = ['d', 'e', 'f']\ntable.columns = [
        { family = 'd', name = 'n', size = 8, content = 'text' },
        { family = 'e', name = 'n', size = 8, content = 'binary' },
        { family = 'f', name = 'n', size = 8 },
    ]";
    let (old, new) = (design("u", &fields, table), design("u + int64(n)", &fields, table));
    for (column, is_text) in [("n=d:n", true), ("n=e:n", false), ("n=f:n", false)] {
        let files = migrate(&old, &new, &["--column", column])["files"].to_string();
        assert_eq!(files.contains("Long.parseLong(Bytes.toString(cell("), is_text, "{column}");
    }
}

#[test]
fn a_migration_tells_of_an_index_that_holds_the_old_keys() {
    let fields = ["u = { type = 'uuid' }", "n = { type = 'integer' }"];
    let old = design("u", &fields, "indexes = [{ name = 'by_n', key = 'int32(n) + u' }]");
    let steps = migrate(&old, &design("unhex(u)", &fields, ""), &[])["steps"].to_string();
    assert!(steps.contains("The index `by_n` holds the keys of"), "{steps}");
}

#[test]
fn a_ttl_cannot_hide_among_the_attributes() {
    for attribute in ["TTL = 60", "VERSIONS = 5"] {
        let path =
            design("u", &[USER], &format!("table.families = [{{ name = 'd', attributes = {{ {attribute} }} }}]"));
        assert_eq!(rowkey(&["check", &path, "--json"]).json()["error"]["code"], "design.has_a_setting");
    }
}

#[test]
fn the_default_namespace_is_no_other_name() {
    let named = |name: &str| design("u", &[USER], &format!("table.name = '{name}'"));
    assert!(breaking(&named("default:t"), &named("t"), &[]).is_empty());
    assert_eq!(breaking(&named("ns:t"), &named("t"), &[]), ["table_renamed"]);
}
