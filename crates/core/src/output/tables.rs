//! What the statements and the code for a design of several tables have in common.

use super::code::dialect::remark;
use crate::analysis::reads::table_models;
use crate::base::error::Error;
use crate::base::time;
use crate::base::words::{Lang, tables as say};
use crate::design::Holds;
use crate::design::calendar::Calendar;
use crate::design::indexes::{self, KEY_COLUMN};
use crate::design::model::Model;

/// The tables to create, the main one first, each with the queries that go to it. Of a table a period it is the first.
pub(super) fn to_create(model: &Model) -> Vec<Model> {
    let mut tables = table_models(model);
    if let Some(calendar) = Calendar::of(&model.design) {
        for Model { design, .. } in &mut tables {
            design.table.name = calendar.name(&design.table.name, calendar.first_start());
        }
    }
    tables
}

/// What whoever runs the code must know of the tables, as comments that start with `mark`.
pub(super) fn notes(model: &Model, mark: &str) -> String {
    let design = &model.design;
    let main = &design.table.name;
    let mut lines = Vec::new();
    for index in &design.indexes {
        let name = &index.name;
        match index.holds {
            Holds::Key => lines.extend([
                format!("{name} is an index: the column {KEY_COLUMN} of each row holds the key of a row of {main}."),
                "HBase has no transaction over two tables. Put the index's row first and the main row second. If the".to_owned(),
                "second put fails, the index points at no row, so readers must skip a get that finds nothing.".to_owned(),
            ]),
            Holds::Copy => lines.extend([
                format!("{name} holds a copy of each row of {main}, under another key."),
                "HBase has no transaction over two tables. If one of the two puts fails, the tables disagree until it is".to_owned(),
                "repeated. Give both puts the same timestamp, so that repeating them is safe.".to_owned(),
            ]),
        }
        lines.push(format!("When a field of the key of {name} changes, delete its old row there."));
    }
    if let Some(calendar) = Calendar::of(design) {
        lines.extend(period_notes(&calendar));
    }
    lines.iter().flat_map(|line| [mark, " ", line, "\n"]).collect()
}

/// The shell's commands that end the first period's tables. They are comments, so that pasting drops nothing.
pub(super) fn drops(model: &Model) -> String {
    let (Some(calendar), Some(retention)) = (Calendar::of(&model.design), model.design.row_lifetime()) else {
        return String::new();
    };
    let when = match calendar.first_start() {
        Some(start) => {
            format!("From {}", time::to_iso(calendar.next_start(start).saturating_add(retention), &calendar.zone))
        }
        None => format!("{} after its period ends", say::length(retention).text(Lang::En)),
    };
    let mut text = format!("\n# {when}, no row of this period is needed. Then run:\n");
    for table in to_create(model) {
        let name = crate::base::quote::ruby_text(&table.design.table.name);
        text += &format!("# disable {name}\n# drop {name}\n");
    }
    text
}

fn period_notes(calendar: &Calendar) -> Vec<String> {
    let (period, zone) = (calendar.period, calendar.zone.name());
    let length = match period.months {
        0 => say::length(period.millis).text(Lang::En),
        1 => "calendar month".to_owned(),
        _ => "calendar year".to_owned(),
    };
    let pattern = &calendar.pattern.source;
    let mut lines =
        vec![format!("There is a table for each {length}, whose name ends with its start as _{pattern} in {zone}.")];
    if period.pattern().is_none() {
        lines.push(format!("The periods are counted from 1970-01-01 00:00 in {zone}."));
    }
    let time = calendar.clock.map_or("own time".to_owned(), |field| remark(&field.name));
    lines.push(format!("Create each before its first row comes, and write a row to the table of its {time}."));
    lines
}

/// An error in the table at this place among those to create, as the whole design has it.
pub(super) fn of_table(error: Error, place: usize) -> Error {
    match place.checked_sub(1) {
        Some(index) => indexes::in_whole_design(error, index),
        None => error,
    }
}
