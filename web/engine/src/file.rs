//! Reads a file that arrives a slice at a time.

use std::cell::RefCell;

use rowkey_core::Error;
use rowkey_core::base::lists::in_one_piece;
use rowkey_core::base::words::Message;
use rowkey_core::data::sample::{self, SampleRows};
use rowkey_core::data::scenario::Census;
use rowkey_core::import::{Counter, Imported, Options, Part, Share};
use serde::{Deserialize, Serialize};

use crate::{Subject, wire};

pub type Streamed = Result<Read, Error>;

/// The answer to a slice.
#[derive(Serialize, Deserialize)]
pub enum Progress {
    /// There is no work to share, as for a listing.
    Reading,
    Sharing,
    Part(EncodedPart),
    Ended(Box<Streamed>),
}

/// All that the second worker found. The page passes it on to the first unread.
#[derive(Serialize, Deserialize)]
pub struct EncodedPart(#[serde(with = "in_one_piece")] Vec<u8>);

/// What a file held.
#[derive(Default, Serialize, Deserialize)]
pub struct Read {
    pub imported: Imported,
    /// Of all the rows, if they are more than the sample keeps.
    pub census: Option<Census>,
    /// Each column's inferred type, or what whole keys are made of.
    pub types: Vec<String>,
    pub structure: Vec<Message>,
}

/// Where the attached bytes lie in their file.
#[derive(Serialize, Deserialize)]
pub struct Slice {
    /// Only with the first.
    pub options: Option<Options>,
    pub share: Share,
    pub is_last: bool,
    /// With the first worker's last slice, what the second found.
    pub part: Option<EncodedPart>,
    /// Without this the file is only counted.
    pub wants_sample: bool,
}

thread_local! {
    /// The file that this worker is in the middle of.
    static COUNTER: RefCell<Option<Counter>> = const { RefCell::new(None) };
}

/// `None` if this worker has not had the file's first slice.
pub fn take_slice(subject: &Subject, slice: Slice, bytes: &[u8]) -> Option<Progress> {
    let Slice { options, share, is_last, part, wants_sample } = slice;
    let begin = |options| Counter::new(subject.whole.model.design.clone(), options);
    let mut counter = options.map(begin).or(COUNTER.take())?.sharing(share);
    if let Err(error) = counter.push(bytes) {
        return Some(Progress::Ended(Box::new(Err(error))));
    }
    if !is_last {
        let progress = if counter.can_be_shared() { Progress::Sharing } else { Progress::Reading };
        COUNTER.set(Some(counter));
        return Some(progress);
    }
    if share.place > 0 {
        return Some(match counter.into_part() {
            Ok(part) => Progress::Part(EncodedPart(wire::encode(&part))),
            Err(error) => Progress::Ended(Box::new(Err(error))),
        });
    }
    let parts: Vec<Part> = part.iter().map(|part| wire::decode(&part.0).ok()).collect::<Option<_>>()?;
    let read = |(imported, census)| Read { census, ..if wants_sample { described(imported) } else { Read::default() } };
    Some(Progress::Ended(Box::new(counter.finish_with(parts).map(read))))
}

fn described(imported: Imported) -> Read {
    let mut read = Read::default();
    match imported.sample.as_ref().map(|sample| &sample.rows) {
        Some(SampleRows::Keys(keys)) => {
            read.structure = sample::structure(keys).iter().map(sample::Piece::describe).collect();
        }
        Some(SampleRows::Columns(columns)) => {
            read.types = columns.iter().map(|(name, cells)| sample::infer_type(name, cells).to_owned()).collect();
        }
        None => {}
    }
    Read { imported, ..read }
}
