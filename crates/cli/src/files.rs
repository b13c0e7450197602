//! Reads the files that commands are given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rowkey_core::base::draft::{Draft, MAX_DESIGN_BYTES};
use rowkey_core::data::scenario::Scenario;
use rowkey_core::design;
use rowkey_core::import::WrongFile;
use rowkey_core::{Error, import};

use crate::failure::Failure;

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file's name in messages.
pub fn name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> Result<Box<dyn Read>, Failure> {
    if is_standard_input(path) {
        static TAKEN: AtomicBool = AtomicBool::new(false);
        if TAKEN.swap(true, Ordering::Relaxed) {
            return Err(Error::from(WrongFile::SecondStandardInput).into());
        }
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
        let (name, mut bytes) = (name(path), Vec::new());
        open(path)?
            .take(MAX_DESIGN_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Failure::io(&name, &error))?;
        let in_file = |error| Failure::from(error).in_file(&name);
        // A file that was cut at the limit must stay over it, whatever its encoding, to be refused.
        let is_cut = bytes.len() > MAX_DESIGN_BYTES;
        let text = if is_cut {
            String::from_utf8_lossy(&bytes).into_owned()
        } else {
            import::decode(&bytes).map_err(in_file)?
        };
        let draft = Draft::from_toml(&text).map_err(in_file)?;
        Ok(DesignFile { name, text, draft })
    }

    /// A design with no settings, for a command that was given none.
    pub fn blank() -> DesignFile {
        DesignFile { name: "the design".to_owned(), text: String::new(), draft: Draft::default() }
    }

    /// The design on generated rows.
    pub fn scenario(&self) -> Result<Scenario, Failure> {
        Scenario::read(&self.draft, None).map_err(|error| self.failure(error))
    }

    /// An error in one of this file's settings, with its line and the text that it points into.
    pub fn failure(&self, error: Error) -> Failure {
        let source = error.details().setting.as_ref().map(|path| self.draft.text(path)).unwrap_or_default();
        Failure::from(design::locate(error, &self.text)).in_file(&self.name).pointing_into(&source)
    }
}
