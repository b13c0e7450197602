//! Reads whatever an engineer has at hand: keys, tables of values, and what HBase prints about a table.
//!
//! An [`Importer`] takes a file's bytes piece by piece. It unpacks them, decodes them, tells the
//! format from the first lines (`recognise.rs`), and then either streams rows (`rows/`, a file to a format) or reads
//! the whole text as a listing (`listing/`, likewise).

mod counter;
mod encoding;
mod foreign;
mod format;
mod gzip;
mod importer;
mod limits;
mod lines;
mod listing;
mod quoted;
mod reading;
mod recognise;
mod rows;
pub mod ruby;
pub mod sampled;
mod script;
mod share;
mod tidy;
mod wrong_file;

use serde::{Deserialize, Serialize};

pub use counter::{Counter, Part};
pub use encoding::Encoding;
pub use format::Format;
pub use importer::Importer;
pub use lines::LONGEST_LINE;
pub(crate) use listing::groups;
pub use listing::{Blockage, Blocked, Listing, Region, Server, Table};
pub use reading::Reading;
pub use share::Share;
pub use wrong_file::WrongFile;

use crate::base::draft::{Draft, Setting};
use crate::base::error::Error;
use crate::base::words::import as say;
use crate::data::sample::{DateOrder, Sample};
use crate::design::Design;
use crate::key::Key;

/// How whole keys are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notation {
    /// `\xNN` in either case, and other text as UTF-8.
    #[default]
    Escaped,
    /// Two hex digits a byte. It is never guessed, since many real keys are hex text.
    Hex,
    /// Every character stands for itself, outer spaces and backslashes too.
    Plain,
}

/// What the caller hopes for. It settles only what the text leaves open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Want {
    #[default]
    Anything,
    Keys,
    Splits,
}

/// The user's corrections. What is `None` is guessed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub want: Want,
    /// The names that the design's key uses. They help to find the header.
    pub fields: Vec<String>,
    pub format: Option<Format>,
    pub encoding: Option<Encoding>,
    /// An ASCII character.
    pub delimiter: Option<u8>,
    pub header: Option<bool>,
    /// Names for the columns, from the left, in place of the header's.
    pub names: Vec<String>,
    /// The column that holds whole keys; empty for none, even if one is headed `rowkey`.
    pub key_column: Option<String>,
    pub notation: Notation,
    pub date_order: Option<DateOrder>,
    /// A design by whose key expression whole keys are read back into fields.
    pub decode_by: Option<Draft>,
}

impl Options {
    /// For a file of whole keys.
    pub fn for_keys() -> Options {
        Options { want: Want::Keys, ..Options::default() }
    }

    /// Options that know the names which a design's key and fields use.
    pub fn for_design(draft: &Draft) -> Options {
        let mut fields = crate::key::field_names(&draft.text("key"));
        if let Some(Setting::Table(declared)) = draft.get("fields") {
            fields.extend(declared.iter().map(|field| field.0.clone()));
        }
        Options { fields, ..Options::default() }
    }

    /// The same for a sample, whose whole keys are read back into the design's fields.
    pub fn for_sample(draft: &Draft) -> Options {
        Options { decode_by: Some(draft.clone()), ..Options::for_design(draft) }
    }
}

/// What a file held: at least one of a sample, a listing and a design.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub reading: Reading,
    pub sample: Option<Sample>,
    pub listing: Option<Listing>,
    pub design: Option<Draft>,
}

impl Imported {
    /// Where the keys must stay whole, a note says why. A design with no usable key leaves them so without one.
    pub fn decode_keys(&mut self, draft: &Draft) {
        let Some(sample) = self.sample.as_mut().filter(|sample| sample.columns().is_empty()) else { return };
        let Ok(design) = Design::read(draft) else { return };
        let Some(Ok(key)) = design.key.as_ref().map(|source| Key::compile(source, &design.fields)) else { return };
        match sample.decoded(&key) {
            Ok(decoded) => {
                *sample = decoded;
                self.reading.notes.push(crate::base::words::decode::decoded(&key.source));
            }
            Err(reason) => self.reading.notes.push(reason),
        }
    }
}

/// Reads a file that is all in memory.
pub fn read(bytes: &[u8], options: Options) -> Result<Imported, Error> {
    let mut importer = Importer::new(options);
    importer.push(bytes, &mut |_| {})?;
    importer.finish(&mut |_| {})
}

/// The text of a design file, in whichever encoding it was saved.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    if let Some(kind) = gzip::container(bytes) {
        return Err(say::not_a_design(kind).into());
    }
    let mut text = String::new();
    encoding::TextDecoder::new(None).push(bytes, true, &mut text);
    if text.contains('\0') {
        return Err(say::binary_design().into());
    }
    Ok(text)
}
