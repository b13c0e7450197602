//! What a user's design adds to the listings of a table.

use super::Table;
use crate::base::draft::{Draft, Edit};
use crate::design::indexes::exchanged;
use crate::design::plain_name;

/// Of any table's design: its rows and their use.
const ROWS: [&str; 8] =
    ["key", "fields", "seed", "queries", "writes", "table.one_row_per", "table.further_writes", "table.columns"];
/// A second table has the main one's fields, but not its queries or its cells.
const OF_SECOND_TABLE: [&str; 5] = ["key", "fields", "seed", "writes", "cluster"];
/// The listings give the size, and they are of one period's table.
const MEASURED: [&str; 7] = ["data", "rows", "daily", "daily_rows", "measured", "compression_ratio", "period"];

/// The settings of `known` that hold for the listed table, and that its listings cannot tell.
pub(super) fn unlisted(table: &Table, known: &Draft) -> Draft {
    let is_listed = |path: &str| is_same_table(&table.name, &known.text(path), known.get("table.period").is_some());
    if let Some(place) = known.items("indexes").iter().position(|index| is_listed(&format!("{index}.name"))) {
        return only(&exchanged(known, place), &OF_SECOND_TABLE);
    }
    let mut paths = [&ROWS[..], &["notes"]].concat();
    if known.get("table.name").is_none() || is_listed("table.name") {
        paths.extend(["indexes", "allow", "cluster"]);
        let is_described = table.settings.iter().any(|edit| edit.path == "table.families");
        if !is_described {
            paths.push("table");
        }
    }
    only(known, &paths).with(&MEASURED.map(|name| Edit::remove(&format!("table.{name}"))))
}

fn only(draft: &Draft, paths: &[&str]) -> Draft {
    let kept: Vec<Edit> = paths.iter().filter_map(|path| Some(Edit::set(path, draft.get(path)?.clone()))).collect();
    Draft::default().with(&kept)
}

/// The name of a period's table ends with its date.
fn is_same_table(listed: &str, designed: &str, is_dated: bool) -> bool {
    let is_date = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match plain_name(listed).strip_prefix(plain_name(designed)) {
        Some("") => true,
        Some(rest) => is_dated && rest.strip_prefix('_').is_some_and(is_date),
        None => false,
    }
}
