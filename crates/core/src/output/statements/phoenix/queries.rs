//! How each of the design's queries is served: by the primary key where it can be, and else by an index.

use super::comment;
use crate::analysis::reads::phoenix::{Access, Column, PhoenixTable, Select, sql};
use crate::analysis::reads::{Planner, Query};
use crate::base::error::Error;
use crate::design::model::Model;
use crate::key::PhoenixType;
use crate::output::code::dialect::remark;
use crate::output::code::scans::queries;

const MAX_BUCKETS: usize = 256;
/// An index has this many salt buckets, or fewer for a small table, when the design does not count its servers.
const USUAL_BUCKETS: usize = 16;

const NEEDS_CODEC: &str = "Phoenix makes an index only if each region server has hbase.regionserver.wal.codec set to\n\
    org.apache.hadoop.hbase.regionserver.wal.IndexedWALEditCodec (error 1029).";

pub(super) fn sections(model: &Model, table: &PhoenixTable) -> Result<String, Error> {
    let planner = Planner::new(table.key, model.rows, model.regions.count());
    let mut writer = QueryWriter { model, table, planner, indexes: Vec::new() };
    let mut out = String::new();
    for (text, query) in queries(model, &table.key.fields)? {
        out += &format!("\n-- For: {}\n{}", remark(text), writer.section(&query)?);
    }
    Ok(out)
}

struct QueryWriter<'a> {
    model: &'a Model,
    table: &'a PhoenixTable<'a>,
    planner: Planner<'a>,
    /// The fields of each index so far.
    indexes: Vec<Vec<usize>>,
}

impl QueryWriter<'_> {
    fn section(&mut self, query: &Query) -> Result<String, Error> {
        let Some(select) = Select::by_key(self.table, &self.planner, query) else {
            if query.conditions.iter().any(|condition| condition.subnet.is_some()) {
                let advice =
                    "Phoenix has no test for a subnet. Keep the address as its bytes, and ask for a range of those.";
                return Ok(comment(advice));
            }
            return Ok(comment("Phoenix has no LIKE for a binary column. Ask for a range of its bytes."));
        };
        let fields = indexed_fields(query);
        if !self.needs_index(query, &select, &fields) {
            let lead = match select.access {
                Access::PointLookup => "The primary key serves it with a point lookup:",
                Access::RangeScan => "The primary key serves it with a range scan:",
                Access::SkipScan => "The primary key serves it with a skip scan:",
                Access::FullScan => "An index would gain nothing over a scan of the table:",
            };
            return Ok(with_select(lead, &select.sql));
        }
        if let Some(Column { name, .. }) = self.misplaced_bytes(&fields) {
            let reason = format!(
                "The primary key does not serve it, and no index can: {name} is VARBINARY, which Phoenix allows only\n\
                 last in an index's key (error 1005). Give it a fixed width, or make it VARCHAR."
            );
            return Ok(comment(&reason));
        }
        self.index_section(query, fields)
    }

    fn needs_index(&self, query: &Query, select: &Select, fields: &[usize]) -> bool {
        let leading: Vec<Option<usize>> = self.table.key_columns().map(|(column, _)| column.field).collect();
        let sorts_as_table = fields.iter().enumerate().all(|(index, &field)| leading.get(index) == Some(&Some(field)));
        if sorts_as_table {
            return false;
        }
        let cost = self.planner.cost(query);
        match select.access {
            Access::PointLookup => false,
            Access::RangeScan => cost.is_poor(),
            Access::SkipScan => cost.is_poor() && select.skip_scan_cost(&self.planner, query).is_poor(),
            // No index helps a query that returns most of the table.
            Access::FullScan => 2.0 * cost.rows_returned < self.model.rows as f64,
        }
    }

    /// A `VARBINARY` that is not last in the index's key: the indexed columns, then the rest of the table's key.
    fn misplaced_bytes(&self, fields: &[usize]) -> Option<&Column> {
        let mut key: Vec<&Column> = fields.iter().map(|&field| self.table.column_of(field)).collect();
        key.extend(self.table.key_columns().map(|(column, _)| column).filter(|column| !is_among(column, fields)));
        key.pop();
        key.into_iter().find(|column| column.ty == PhoenixType::Varbinary)
    }

    /// An earlier index serves as well if it starts with the same fields.
    fn index_section(&mut self, query: &Query, fields: Vec<usize>) -> Result<String, Error> {
        let earlier = self.indexes.iter().position(|index| index.starts_with(&fields));
        let number = earlier.unwrap_or(self.indexes.len()) + 1;
        let name = sql::name(&format!("{}_index{number}", self.table.own_name))?;
        let mut out = String::new();
        if earlier.is_none() {
            if self.indexes.is_empty() {
                out += &comment(NEEDS_CODEC);
            }
            out += &self.create_index(&name, &fields);
            self.indexes.push(fields);
        }
        if let Some(select) = Select::by_fields(self.table, query) {
            out += &with_select(&format!("The primary key does not serve it, and the index {name} does:"), &select);
        }
        Ok(out)
    }

    /// It covers the other columns, or Phoenix would not use it for them.
    fn create_index(&self, name: &str, fields: &[usize]) -> String {
        let indexed: Vec<&str> = fields.iter().map(|&field| self.table.column_of(field).name.as_str()).collect();
        let others = self.table.columns.iter().filter(|column| column.family.is_some() && !is_among(column, fields));
        let covered: Vec<&str> = others.map(|column| column.name.as_str()).collect();
        let mut statement = format!("CREATE INDEX {name} ON {} ({})\n", self.table.name, indexed.join(", "));
        if !covered.is_empty() {
            statement += &format!("INCLUDE ({})\n", covered.join(", "));
        }
        statement + &format!("SALT_BUCKETS = {};\n", self.index_buckets())
    }

    /// An index takes every write that the table does, so it too must start on every server.
    /// Each lookup reads all its buckets, so it gets no more than that takes.
    fn index_buckets(&self) -> usize {
        let regions = self.model.regions.count().max(self.model.sizing.regions as usize);
        self.model.design.cluster.servers.unwrap_or(regions.min(USUAL_BUCKETS)).clamp(2, MAX_BUCKETS)
    }
}

fn is_among(column: &Column, fields: &[usize]) -> bool {
    column.field.is_some_and(|field| fields.contains(&field))
}

fn with_select(lead: &str, select: &str) -> String {
    let indented: String = select.lines().flat_map(|line| ["  ", line, "\n"]).collect();
    comment(lead) + &comment(&indented)
}

/// The fields that a query fixes, then the first that it bounds or sorts by: no later one narrows a scan.
fn indexed_fields(query: &Query) -> Vec<usize> {
    let (fixed, bounded): (Vec<_>, Vec<_>) = query.conditions.iter().partition(|condition| condition.one_of.is_some());
    let mut fields: Vec<usize> = fixed.iter().map(|condition| condition.field).collect();
    let last = match bounded.first() {
        Some(condition) => Some(condition.field),
        None => query.first.as_ref().map(|first| first.field),
    };
    if let Some(last) = last
        && !fields.contains(&last)
    {
        fields.push(last);
    }
    fields
}
