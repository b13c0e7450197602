//! Reads the files that commands are given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rowkey_core::Error;
use rowkey_core::design::{self, Design};
use rowkey_core::draft::{Draft, MAX_DESIGN_BYTES};
use rowkey_core::model::{Input, Model};

use crate::failure::Failure;

/// A file's name in messages.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> Result<Box<dyn Read>, Failure> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|error| Failure::io(&name(path), &error))?))
}

/// A design file, kept so that later errors can name their line in it.
pub struct DesignFile {
    name: String,
    text: String,
    pub draft: Draft,
}

impl DesignFile {
    pub fn read(path: &Path) -> Result<DesignFile, Failure> {
        let (name, mut text) = (name(path), String::new());
        open(path)?
            .take(MAX_DESIGN_BYTES as u64 + 1)
            .read_to_string(&mut text)
            .map_err(|error| Failure::io(&name, &error))?;
        let draft = Draft::from_toml(&text).map_err(|error| Failure::from(error).in_file(&name))?;
        Ok(DesignFile { name, text, draft })
    }

    pub fn model(&self, input: Input) -> Result<Model, Failure> {
        Design::read(&self.draft).and_then(|design| Model::new(design, input)).map_err(|error| self.failure(error))
    }

    /// An error in one of this file's settings, with its line and the text that it points into.
    pub fn failure(&self, error: Error) -> Failure {
        let source = error.details().setting.as_ref().map(|path| self.draft.text(path)).unwrap_or_default();
        Failure::from(design::locate(error, &self.text)).in_file(&self.name).pointing_into(&source)
    }
}
