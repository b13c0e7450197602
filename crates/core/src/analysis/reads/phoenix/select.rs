//! A query as a `SELECT`, and how Phoenix will read the table for it.
//!
//! Phoenix knows nothing of how a computed column follows from the fields. So the statement tests
//! such columns as well, wherever the query settles them, and the fields' own columns make it exact.

use super::key_tests::{self, ColumnTests, Computed, Narrowing, Test};
use super::table::PhoenixTable;
use crate::analysis::reads::route::{Known, Route, RowFilter};
use crate::analysis::reads::search::Search;
use crate::analysis::reads::{Cost, First, Planner, Query};

/// How Phoenix reads, in the words of its `EXPLAIN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    PointLookup,
    RangeScan,
    SkipScan,
    FullScan,
}

pub struct Select {
    pub sql: String,
    pub access: Access,
    /// The fields whose conditions narrow what is read of the primary key.
    narrowing_fields: Vec<usize>,
}

impl Select {
    /// The statement that makes the most of the primary key. `None` if Phoenix cannot ask the query.
    pub fn by_key(table: &PhoenixTable, planner: &Planner, query: &Query) -> Option<Select> {
        let mut by_column = Vec::new();
        for (column, written) in table.key_columns() {
            by_column.push(match column.field.and_then(|field| query.condition(field)) {
                Some(condition) => Some(key_tests::of_field(column, condition)?),
                None => Computed { planner, query, column, value: &written.value }.tests(),
            });
        }
        let access = trim(table, &mut by_column);
        let mut narrowing_fields = Vec::new();
        let mut tests = Vec::new();
        for (asked, written) in by_column.into_iter().zip(&table.primary.columns) {
            if let Some(asked) = asked {
                narrowing_fields.extend(written.value.fields());
                tests.extend(asked.tests);
            }
        }
        for condition in &query.conditions {
            let column = table.column_of(condition.field);
            if column.family.is_some() {
                tests.extend(key_tests::of_field(column, condition)?.tests);
            }
        }
        // Without the hint, Phoenix uses no column after one that is open or has a range.
        let hint = if access == Access::SkipScan { "/*+ SKIP_SCAN */ " } else { "" };
        let order = query.first.as_ref().map(|first| order_by_key(table, planner, query, first));
        Some(Select { sql: statement(table, hint, &tests, order), access, narrowing_fields })
    }

    /// Phoenix seeks as a fuzzy filter does, but it knows where columns end, and can seek to a bound.
    pub(crate) fn skip_scan_cost(&self, planner: &Planner, query: &Query) -> Cost {
        let search = Search::new(planner, query);
        let known = |at: usize| {
            let is_asked = search.segments[at].fields.iter().any(|field| self.narrowing_fields.contains(field));
            let is_column = search.keeps(at).is_some() || search.order(at).is_some();
            if is_asked && is_column { Known::Start } else { Known::Not }
        };
        let known = (0..search.segments.len()).map(known).collect();
        search.cost(&Route { filter: Some(RowFilter { fuzzy: true, looped: Vec::new(), known }), ..Route::default() })
    }

    /// The statement that tests only the fields' own columns, for an index on them to serve.
    pub fn by_fields(table: &PhoenixTable, query: &Query) -> Option<String> {
        let mut tests = Vec::new();
        for condition in &query.conditions {
            tests.extend(key_tests::of_field(table.column_of(condition.field), condition)?.tests);
        }
        let order = query.first.as_ref().map(|first| order_by(&table.column_of(first.field).name, first.newest, first));
        Some(statement(table, "", &tests, order))
    }
}

/// Drops the tests of constant columns that narrow nothing, and says what those left make Phoenix do.
fn trim(table: &PhoenixTable, by_column: &mut Vec<Option<ColumnTests>>) -> Access {
    let narrowings: Vec<Option<Narrowing>> =
        by_column.iter().map(|asked| asked.as_ref().map(|asked| asked.narrowing)).collect();
    let is_listed = |narrowing: &Option<Narrowing>| narrowing.is_some_and(|narrowing| narrowing != Narrowing::Range);
    if narrowings.iter().all(is_listed) {
        return Access::PointLookup;
    }
    let narrows =
        |&index: &usize| narrowings[index].is_some() && !table.primary.columns[index].value.fields().is_empty();
    let Some(last) = (0..narrowings.len()).rfind(narrows) else {
        by_column.clear();
        return Access::FullScan;
    };
    by_column.truncate(last + 1);
    let has_one_prefix = narrowings[..last].iter().all(|&narrowing| narrowing == Some(Narrowing::OneValue));
    if has_one_prefix && narrowings[last] != Some(Narrowing::SeveralValues) {
        Access::RangeScan
    } else {
        Access::SkipScan
    }
}

/// Sorting by a column of the key, where one sorts as the field does, lets Phoenix stop at the limit.
fn order_by_key(table: &PhoenixTable, planner: &Planner, query: &Query, first: &First) -> String {
    for (column, written) in table.key_columns() {
        if let Some(reverses) = (Computed { planner, query, column, value: &written.value }).reverses(first.field) {
            return order_by(&column.name, first.newest != reverses, first);
        }
    }
    order_by(&table.column_of(first.field).name, first.newest, first)
}

fn order_by(column: &str, descending: bool, first: &First) -> String {
    let direction = if descending { " DESC" } else { "" };
    let count = first.count.number().map_or_else(|| "?".to_owned(), |count| count.to_string());
    format!("ORDER BY {column}{direction} LIMIT {count}")
}

/// It is one line, unless a test has a note.
fn statement(table: &PhoenixTable, hint: &str, tests: &[Test], order: Option<String>) -> String {
    let mut clauses = vec![format!("SELECT {hint}* FROM {}", table.name)];
    for (index, Test { sql, note }) in tests.iter().enumerate() {
        let keyword = if index == 0 { "WHERE" } else { "AND" };
        clauses.push(match note {
            Some(note) => format!("{keyword} {sql} -- {note}"),
            None => format!("{keyword} {sql}"),
        });
    }
    clauses.extend(order);
    clauses.join(if tests.iter().any(|test| test.note.is_some()) { "\n  " } else { " " })
}
