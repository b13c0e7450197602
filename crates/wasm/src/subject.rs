//! A design together with its rows, generated or read from a file.

use rowkey_core::Error;
use rowkey_core::balance::Tally;
use rowkey_core::calculator::WrongFile;
use rowkey_core::design::Design;
use rowkey_core::import::{Counter, Decoder, Encoding, Imported, Options, Reading, Want};
use rowkey_core::model::Model;
use rowkey_core::rows::Rows;
use rowkey_core::sample::{Audit, Sample};
use wasm_bindgen::prelude::*;

use crate::convert::Given;

pub struct Subject {
    model: Model,
    sample: Option<Sample>,
    pub reading: Option<Reading>,
    /// Of the whole file, when it has more rows than the sample keeps.
    whole: Option<Tally>,
}

impl Subject {
    pub fn new(given: &Given, file: Option<&[u8]>, whole_keys: bool) -> Result<Subject, Error> {
        let Some(file) = file else {
            return Ok(Subject { model: given.model(None)?, sample: None, reading: None, whole: None });
        };
        let options = if whole_keys {
            Options { want: Want::Keys, ..Options::default() }
        } else {
            Options::for_design(&given.draft)
        };
        let mut design = Design::read(&given.draft).map_err(|error| given.locate(error))?;
        let (imported, mut whole) = count(&design, file, &options)?;
        let reading = Some(imported.reading.clone());
        let sample = imported.sample.ok_or(WrongFile::NotASample(imported.reading.formats[0]))?;
        let model = given.model(Some(&sample))?;
        if design.splits.awaits_rows() && !sample.is_whole() {
            design.splits.keys = model.regions.splits().clone();
            whole = count(&design, file, &options)?.1;
        }
        Ok(Subject { model, sample: Some(sample), reading, whole })
    }

    pub fn rows(&self) -> Result<Rows<'_>, Error> {
        let rows = Rows::new(&self.model, self.sample.as_ref())?;
        rows.audit.unreadable.first_error().filter(|_| rows.is_empty()).map_or(Ok(rows), Err)
    }

    pub fn audit(&self) -> Option<&Audit> {
        self.whole.as_ref()?.audit.as_ref()
    }

    pub fn tally(&self, rows: &Rows) -> Tally {
        self.whole.clone().unwrap_or_else(|| Tally::of(rows, 0..rows.count()))
    }
}

fn count(design: &Design, file: &[u8], options: &Options) -> Result<(Imported, Option<Tally>), Error> {
    let mut counter = Counter::new(design.clone(), options.clone(), decoders);
    counter.push(file)?;
    counter.finish()
}

#[wasm_bindgen]
extern "C" {
    type TextDecoder;

    #[wasm_bindgen(constructor, catch)]
    fn new(label: &str) -> Result<TextDecoder, JsValue>;

    #[wasm_bindgen(method, js_name = decode)]
    fn decode_with(this: &TextDecoder, bytes: &[u8], options: &JsValue) -> String;
}

impl Decoder for TextDecoder {
    fn decode(&mut self, bytes: &[u8], last: bool, text: &mut String) {
        text.push_str(&self.decode_with(bytes, &crate::convert::plain(serde_json::json!({ "stream": !last }))));
    }
}

pub fn decoders(encoding: Encoding) -> Option<Box<dyn Decoder>> {
    Some(Box::new(TextDecoder::new(encoding.label()).ok()?))
}
