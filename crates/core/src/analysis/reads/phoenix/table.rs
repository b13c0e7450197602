//! The columns of the Phoenix table that has a design's keys.

use super::sql;
use crate::base::error::Error;
use crate::design::{Content, Design, TableColumn};
use crate::key::fields::{Field, Type};
use crate::key::shape::phoenix::{KeyColumn, PrimaryKey};
use crate::key::{ExprKind, Key, PhoenixType};

pub struct PhoenixTable<'a> {
    pub key: &'a Key,
    /// Unquoted.
    pub schema: Option<String>,
    /// Unquoted, and without the schema.
    pub own_name: String,
    /// As SQL spells it.
    pub name: String,
    pub primary: PrimaryKey,
    /// One for each column of `primary`, then the fields that none of those holds, then the design's other columns.
    pub columns: Vec<Column>,
}

pub struct Column {
    /// As SQL spells it, after its family if the design gives one.
    pub name: String,
    pub ty: PhoenixType,
    /// A column of the primary key has none.
    pub family: Option<String>,
    /// The field whose value it holds unchanged.
    pub field: Option<usize>,
}

impl<'a> PhoenixTable<'a> {
    /// An error says why Phoenix cannot have the table.
    pub fn new(design: &Design, key: &'a Key) -> Result<PhoenixTable<'a>, Error> {
        let primary = PrimaryKey::of(key).map_err(|error| error.in_setting("key"))?;
        let (schema, own_name) = schema_and_name(&design.table.name);
        let name = match schema {
            Some(schema) => format!("{}.{}", sql::name(schema)?, sql::name(own_name)?),
            None => sql::name(own_name)?,
        };
        let mut columns = key_columns(key, &primary)?;
        add_other_columns(design, key, &mut columns)?;
        Ok(PhoenixTable {
            key,
            schema: schema.map(str::to_owned),
            own_name: own_name.to_owned(),
            name,
            primary,
            columns,
        })
    }

    /// The columns of the primary key, each with what the writer puts in it.
    pub fn key_columns(&self) -> impl Iterator<Item = (&Column, &KeyColumn)> {
        self.columns.iter().zip(&self.primary.columns)
    }

    /// The column that holds a field's value.
    pub(crate) fn column_of(&self, field: usize) -> &Column {
        self.columns.iter().find(|column| column.field == Some(field)).expect("every field has a column")
    }
}

/// A namespace is a schema. So is what stands before a dot, since Phoenix calls `S.T` that in HBase.
fn schema_and_name(table: &str) -> (Option<&str>, &str) {
    let table = table.strip_prefix("default:").unwrap_or(table);
    match table.split_once(':').or_else(|| table.split_once('.')) {
        Some((schema, name)) if !name.is_empty() => (Some(schema), name),
        _ => (None, table),
    }
}

fn holds(columns: &[Column], field: usize) -> bool {
    columns.iter().any(|column| column.field == Some(field))
}

/// A column has its field's name only if it compares as the field does, which a number written as text does not.
fn key_columns(key: &Key, primary: &PrimaryKey) -> Result<Vec<Column>, Error> {
    let mut columns = Vec::new();
    for (index, KeyColumn { value, ty, .. }) in primary.columns.iter().enumerate() {
        let field = match value.kind {
            ExprKind::Field(field) if !holds(&columns, field) && compares_alike(&key.fields[field], *ty) => Some(field),
            _ => None,
        };
        let name = match field {
            Some(field) => key.fields[field].name.clone(),
            None => part_name(key, index),
        };
        columns.push(Column { name: sql::name(&name)?, ty: *ty, family: None, field });
    }
    Ok(columns)
}

fn compares_alike(field: &Field, ty: PhoenixType) -> bool {
    if field.scale().is_some() {
        return matches!(ty, PhoenixType::Decimal { .. });
    }
    field.ty().is_number() == ty.holds_number()
}

fn part_name(key: &Key, index: usize) -> String {
    let mut name = format!("part{}", index + 1);
    while key.fields.iter().any(|field| field.name == name) {
        name.push('_');
    }
    name
}

fn add_other_columns(design: &Design, key: &Key, columns: &mut Vec<Column>) -> Result<(), Error> {
    let mut cells: Vec<&TableColumn> = design.table.columns.iter().collect();
    for (index, field) in key.fields.iter().enumerate() {
        let cell = cells.iter().position(|cell| cell.name == field.name).map(|at| cells.remove(at));
        if holds(columns, index) {
            continue;
        }
        let (name, family) = match cell {
            Some(cell) => (cell_name(cell)?, cell.family.clone()),
            None => (sql::name(&field.name)?, design.table.families[0].name.clone()),
        };
        columns.push(Column { name, ty: field_type(field), family: Some(family), field: Some(index) });
    }
    for cell in cells {
        let ty = if cell.content == Content::Binary { PhoenixType::Varbinary } else { PhoenixType::Varchar };
        columns.push(Column { name: cell_name(cell)?, ty, family: Some(cell.family.clone()), field: None });
    }
    Ok(())
}

fn cell_name(cell: &TableColumn) -> Result<String, Error> {
    Ok(format!("{}.{}", sql::name(&cell.family)?, sql::name(&cell.name)?))
}

fn field_type(field: &Field) -> PhoenixType {
    if let Some(scale) = field.scale() {
        return PhoenixType::Decimal { scale };
    }
    match field.ty() {
        Type::Text => PhoenixType::Varchar,
        Type::Bytes => PhoenixType::Varbinary,
        Type::Int | Type::Long => PhoenixType::Integer { bytes: 8, unsigned: false },
        Type::Time => PhoenixType::Date { unsigned: false },
    }
}
