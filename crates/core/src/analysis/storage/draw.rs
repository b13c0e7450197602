//! From a design's rows to the cells that are measured.

use serde::{Deserialize, Serialize};

use super::cell::heap_size;
use super::neighbours::{Part, neighbours};
use super::stretch::{MEASURED_BYTES, Stretch, rows_in};
use crate::base::bytes::Packed;
use crate::base::random::Random;
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::design::sizing::CELL_OVERHEAD;
use crate::design::{Compression, Content, TableColumn};
use crate::key::{Expr, ExprKind, Key, Operator};

/// Enough rows to see how the key's bytes vary. Long keys get fewer.
const DRAWN_ROWS: usize = 3_000;
const KEY_BYTES: f64 = 1e6;

/// Snappy skips ahead where it finds no match, so its sizes vary by several percent from block to block. It is quick,
/// and is measured on this many times the bytes.
const MORE_FOR_SNAPPY: f64 = 16.0;

/// Where cells' timestamps start, and how far they spread when the design has no time: 2024, and a year.
const EPOCH: f64 = 1.704e12;
const ASSUMED_SPAN: f64 = 3.15e10;

/// The raw bytes of a row, summed over its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anatomy {
    pub cells: usize,
    pub key: f64,
    pub family: f64,
    pub qualifier: f64,
    pub value: f64,
}

impl Anatomy {
    pub(super) fn new(columns: &[TableColumn], key_length: f64) -> Anatomy {
        let sum = |bytes: fn(&TableColumn) -> u64| columns.iter().map(bytes).sum::<u64>() as f64;
        Anatomy {
            cells: columns.len(),
            key: key_length * columns.len() as f64,
            family: sum(|column| column.family.len() as u64),
            qualifier: sum(|column| column.name.len() as u64),
            value: sum(|column| column.size),
        }
    }

    pub fn total(&self) -> f64 {
        (self.cells as u64 * CELL_OVERHEAD) as f64 + self.key + self.family + self.qualifier + self.value
    }
}

/// The heap that the memstore takes for each raw byte.
pub(crate) fn heap_ratio(model: &Model) -> f64 {
    let cell = (model.row_size as f64 / model.design.table.columns.len().max(1) as f64).max(CELL_OVERHEAD as f64);
    heap_size(cell as u64) as f64 / cell
}

pub(super) fn stretch(scenario: &Scenario) -> Option<(Anatomy, Stretch)> {
    let model = &scenario.model;
    let families = &model.design.table.families;
    let affordable = KEY_BYTES / scenario.spread(100).mean_key_length()?;
    let drawn = scenario.spread((affordable as usize).clamp(100, DRAWN_ROWS));
    let key_length = drawn.mean_key_length()?;
    let columns = columns(model, key_length);
    let anatomy = Anatomy::new(&columns, key_length);

    let uses_snappy = families.iter().any(|family| family.compression == Compression::Snappy);
    let length = if uses_snappy { MORE_FOR_SNAPPY * MEASURED_BYTES } else { MEASURED_BYTES };
    let count = rows_in(length, anatomy.total());
    let made = neighbours(&parts(scenario, &drawn), model.rows as f64, count, &mut Random::new(model.design.seed));
    let span = model.sizing.lifetime.unwrap_or(ASSUMED_SPAN);
    let timestamps = made.times.iter().map(|time| (EPOCH + time * span) as u64).collect();
    Some((anatomy, Stretch::new(made.keys, timestamps, families, &columns, length)))
}

/// The declared columns, or else one that makes up the row size.
fn columns(model: &Model, key_length: f64) -> Vec<TableColumn> {
    let table = &model.design.table;
    if !table.columns.is_empty() {
        return table.columns.clone();
    }
    let family = table.families[0].name.clone();
    let name = "v".to_owned();
    let beside_value = CELL_OVERHEAD as f64 + key_length + (family.len() + name.len()) as f64;
    let size = (model.row_size as f64 - beside_value).round() as u64;
    vec![TableColumn { family, name, size, content: Content::Text }]
}

/// A sample's keys are one part, since its fields' declarations need not describe it.
fn parts(scenario: &Scenario, drawn: &Drawn) -> Vec<Part> {
    let Some(key) = scenario.model.key.as_ref().filter(|_| scenario.sample.is_none()) else {
        let values = drawn.built_keys().collect();
        return vec![Part { values, in_turn: false, most: f64::INFINITY }];
    };
    let part = |(index, expr)| Part {
        values: Packed::default(),
        in_turn: comes_in_turn(key, expr),
        most: most_values(key, &key.parts[..=index], scenario.model.rows),
    };
    let mut parts: Vec<Part> = key.parts.iter().enumerate().map(part).collect();
    for (index, &number) in drawn.numbers.iter().enumerate() {
        // A row whose key cannot be built is not stored. The balance reports it.
        let Ok(built) = key.build_parts(&drawn.batch.row(index), number) else { continue };
        for (part, bytes) in parts.iter_mut().zip(&built) {
            part.values.push(bytes);
        }
    }
    parts
}

/// Whether the expression follows only times and sequences, and keeps near ones near.
fn comes_in_turn(key: &Key, expr: &Expr) -> bool {
    expr.walk().iter().all(|expr| match &expr.kind {
        ExprKind::Field(field) => key.fields[*field].moves_with_time(),
        ExprKind::Binary(operator, ..) => !matches!(operator, Operator::Remainder | Operator::And),
        ExprKind::Call(function, _) => function.describe().keeps_order(),
        _ => true,
    })
}

/// How many values the fields of these parts have between them. Times and sequences rise together,
/// so only the finest counts.
fn most_values(key: &Key, parts: &[Expr], rows: u64) -> f64 {
    let (mut moving, mut others) = (1.0_f64, 1.0);
    for (index, field) in key.fields.iter().enumerate() {
        if parts.iter().any(|part| part.fields().contains(&index)) {
            let values = 1.0 / field.repeat_chance(rows);
            if field.moves_with_time() { moving = moving.max(values) } else { others *= values }
        }
    }
    if parts.iter().all(Expr::is_repeatable) { moving * others } else { f64::INFINITY }
}
