//! `rowkey migrate`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use rowkey_core::Error;
use rowkey_core::output::json;
use rowkey_core::output::migration::{self, File};

use crate::failure::{Failure, Outcome};
use crate::files::{self, DesignFile};
use crate::output::Output;
use crate::text;

#[derive(Args)]
pub struct Arguments {
    /// The design that the table has
    old: PathBuf,
    /// The design that its rows move to
    new: PathBuf,
    /// The column that holds a field which the old key does not. May be repeated
    #[arg(long, value_name = "FIELD=FAMILY:QUALIFIER", value_parser = column)]
    column: Vec<(String, String)>,
    /// Save the statements and the code in this folder, and print only the plan
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

fn column(text: &str) -> Result<(String, String), &'static str> {
    let (field, column) = text.split_once('=').ok_or("write FIELD=FAMILY:QUALIFIER")?;
    Ok((field.to_owned(), column.to_owned()))
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    let (old, new) = (DesignFile::read(&arguments.old)?, DesignFile::read(&arguments.new)?);
    // Only the new design is faulted by a setting. Other errors say which design they mean.
    let failure = |error: Error| if error.details().setting.is_some() { new.failure(error) } else { error.into() };
    let plan = migration::plan(&old.scenario()?, &new.scenario()?, &arguments.column).map_err(failure)?;
    let files = migration::files(&plan)?;
    if let Some(folder) = &arguments.out {
        save(folder, &files)?;
    }
    let printed = if arguments.out.is_some() { &[][..] } else { &files };
    output.print(|| json::migration(&plan, &files, output.lang), || text::migration(&plan, printed, output.lang))
}

fn save(folder: &Path, all: &[File]) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| Failure::io(&files::name(folder), &error))?;
    for file in all {
        let path = folder.join(&file.name);
        fs::write(&path, &file.code).map_err(|error| Failure::io(&files::name(&path), &error))?;
    }
    Ok(())
}
