//! Statements and code to paste. Where a target cannot express a design, the result is an error
//! that says why, never something near it.

pub mod answer;
pub mod code;
pub mod json;
pub mod markdown;
pub mod migration;
pub mod statements;
mod tables;

use serde::{Deserialize, Serialize};

use self::code::{dialect, program, spark};
use self::statements::{admin, cbt, phoenix, shell};
use crate::analysis::reads::table_models;
use crate::base::error::Error;
use crate::base::words::{Message, export as say};
use crate::design::model::Model;
use crate::design::{Holds, version};
use crate::key::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Shell,
    Splits,
    Java,
    Python,
    JavaAdmin,
    Spark,
    Phoenix,
    Cbt,
}

impl Target {
    pub const ALL: [Target; 8] = {
        use Target::*;
        [Shell, Splits, Java, Python, JavaAdmin, Spark, Phoenix, Cbt]
    };

    /// As `rowkey export` takes them, in the order of [`Target::ALL`].
    pub const NAMES: [&str; 8] = ["shell", "splits", "java", "python", "java-admin", "spark", "phoenix", "cbt"];

    pub fn name(self) -> &'static str {
        Target::NAMES[self as usize]
    }

    /// The target of this name, in any case.
    pub fn parse(name: &str) -> Result<Target, Error> {
        let unknown =
            || Error::from(say::unknown_target(name, Target::NAMES.join(", "))).suggest_nearest(name, &Target::NAMES);
        Target::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }

    /// The product's own name, which is the same in every language.
    pub fn title(self) -> &'static str {
        ["HBase shell", "SPLITS_FILE", "Java", "Python", "Java Admin", "Spark SQL", "Phoenix", "Bigtable"]
            [self as usize]
    }

    /// What the code does, in a sentence.
    pub fn about(self) -> Message {
        match self {
            Target::Shell => say::about_shell(),
            Target::Splits => say::about_splits(),
            Target::Java | Target::Python => say::about_program(),
            Target::JavaAdmin => say::about_admin(),
            Target::Spark => say::about_spark(),
            Target::Phoenix => say::about_phoenix(),
            Target::Cbt => say::about_cbt(),
        }
    }

    /// What to save the code as. Java needs the name of its class.
    pub fn file_name(self, model: &Model) -> String {
        let (role, extension) = match self {
            Target::Shell => ("create", "rb"),
            Target::Splits => ("splits", "txt"),
            Target::Java => ("key", "java"),
            Target::Python => ("key", "py"),
            Target::JavaAdmin => ("table", "java"),
            Target::Spark => ("spark", "sql"),
            Target::Phoenix => ("phoenix", "sql"),
            Target::Cbt => ("cbt", "sh"),
        };
        let words = program::name_words(model, role);
        format!("{}.{extension}", if extension == "java" { dialect::capitalised(&words) } else { words.join("_") })
    }

    /// The code for all of a design's tables. A splits file is the main table's.
    pub fn code(self, model: &Model) -> Result<String, Error> {
        let each = |mark: &str, code: fn(&Model) -> Result<String, Error>| {
            let mut scripts = Vec::new();
            for (place, table) in tables::to_create(model).iter().enumerate() {
                scripts.push(code(table).map_err(|error| tables::of_table(error, place))?);
            }
            Ok(tables::notes(model, mark) + &scripts.join("\n"))
        };
        match self {
            Target::Shell => version::check(&model.design).map(|()| shell::create(model)),
            Target::Splits => Ok(shell::splits_file(&model.regions)),
            Target::Java => program::java(model, key_of(model)?),
            Target::Python => program::python(model, key_of(model)?),
            Target::JavaAdmin => admin::class(model),
            Target::Spark => each("--", |table| spark::script(table, key_of(table)?)),
            Target::Phoenix if model.indexes.is_empty() => {
                version::check(&model.design)?;
                each("--", |table| phoenix::statements(table, key_of(table)?))
            }
            Target::Phoenix => Err(Error::from(say::phoenix_indexes()).in_setting("indexes")),
            Target::Cbt => each("#", cbt::command),
        }
    }
}

/// Code, and the name to save it under.
pub struct Export {
    pub target: Target,
    pub file: String,
    pub code: String,
}

impl Export {
    /// For the table at a [place](Model::place_of), or with none for them all.
    pub fn new(target: Target, model: &Model, place: Option<usize>) -> Result<Export, Error> {
        let Some(place) = place else {
            return Ok(Export { target, file: target.file_name(model), code: target.code(model)? });
        };
        let table = match (target, place.checked_sub(1)) {
            // Phoenix is given all the queries, and proposes its own indexes for them.
            (Target::Phoenix, None) => model.without_indexes(),
            (Target::Phoenix, Some(index)) if model.design.indexes[index].holds == Holds::Key => {
                return Err(Error::from(say::phoenix_indexes()).in_setting("indexes"));
            }
            _ => table_models(model).swap_remove(place),
        };
        Export::new(target, &table, None).map_err(|error| tables::of_table(error, place))
    }
}

fn key_of(model: &Model) -> Result<&Key, Error> {
    let reason = if model.design.key.is_some() { say::whole_keys() } else { say::no_key() };
    model.key.as_ref().ok_or_else(|| Error::from(reason))
}
