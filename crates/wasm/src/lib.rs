//! The wasm half of the JavaScript package. `js/index.js` is the API: it checks its arguments and calls
//! these functions, which answer with the command line's JSON.

mod convert;
mod file;

use js_sys::Uint8Array;
use rowkey_core::analysis::diagnosis::{Cluster, Collection};
use rowkey_core::base::{bytes, units};
use rowkey_core::design::link;
use rowkey_core::design::model::Model;
use rowkey_core::import::{self, Options};
use rowkey_core::output::answer::{Answer, Unanswered};
use rowkey_core::output::{Export, Target, json, markdown, migration};
use rowkey_core::{Error, advice, calculator};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use self::convert::{Given, answer, pairs};

/// `settings` is paths and values in turn.
#[wasm_bindgen]
pub fn size(settings: Vec<String>, lang: &str) -> Result<JsValue, JsValue> {
    answer(lang, &|lang| Ok(json::sizing(&quick_model(&settings)?.sizing, lang)))
}

#[wasm_bindgen]
pub fn splits(settings: Vec<String>, lang: &str) -> Result<JsValue, JsValue> {
    answer(lang, &|_| Ok(json::splits(&quick_model(&settings)?.regions)))
}

/// `values` is typed names and values in turn.
#[wasm_bindgen]
pub fn key(expression: &str, values: Vec<String>, lang: &str) -> Result<JsValue, JsValue> {
    answer(lang, &|lang| {
        let (key, checked) = calculator::key(expression, &pairs(&values))?;
        Ok(json::key(&key, &checked.warnings, lang))
    })
}

#[wasm_bindgen]
pub fn check(
    design: JsValue,
    file: Option<Vec<u8>>,
    whole_keys: bool,
    corrections: Vec<String>,
    lang: &str,
) -> Result<JsValue, JsValue> {
    answer(lang, &|lang| {
        let (scenario, reading) = file::scenario(&Given::read(&design)?, file.as_deref(), whole_keys, &corrections)?;
        let mut report = json::report(&scenario.model, &advice::check(&scenario), lang);
        if let Some(reading) = reading {
            report["sample"] = json::reading(&reading, lang);
        }
        Ok(report)
    })
}

#[wasm_bindgen]
pub fn scan(
    design: JsValue,
    condition: &str,
    sample: Option<Vec<u8>>,
    corrections: Vec<String>,
    lang: &str,
) -> Result<JsValue, JsValue> {
    answer(lang, &|lang| {
        let (whole, reading) = file::scenario(&Given::read(&design)?, sample.as_deref(), false, &corrections)?;
        match Answer::new(&whole, condition) {
            Ok(answer) => Ok(json::scan(&answer, reading.as_ref(), lang)),
            Err(Unanswered::Design(error)) => Err(error),
            Err(Unanswered::Query(error)) => Err(error.in_setting("where")),
        }
    })
}

#[wasm_bindgen]
pub fn diff(
    old: JsValue,
    new: JsValue,
    sample: Option<Vec<u8>>,
    corrections: Vec<String>,
    lang: &str,
) -> Result<JsValue, JsValue> {
    answer(lang, &|lang| {
        let (old, _) = file::scenario(&Given::read(&old)?, sample.as_deref(), false, &corrections)?;
        let (new, _) = file::scenario(&Given::read(&new)?, sample.as_deref(), false, &corrections)?;
        let diff = advice::diff(&old, &new);
        let mut value = json::diff(&diff, lang);
        value["markdown"] = markdown::diff(&new.model, &diff, lang).into();
        Ok(value)
    })
}

#[wasm_bindgen]
pub fn advise(
    design: JsValue,
    file: Option<Vec<u8>>,
    whole_keys: bool,
    corrections: Vec<String>,
    lang: &str,
) -> Result<JsValue, JsValue> {
    answer(lang, &|lang| {
        let given = Given::read(&design)?;
        let (scenario, _) = file::scenario(&given, file.as_deref(), whole_keys, &corrections)?;
        Ok(json::advice(&given.draft, &advice::advise(&scenario)?, lang))
    })
}

#[wasm_bindgen(js_name = importFile)]
pub fn import_file(
    files: Vec<JsValue>,
    table: Option<String>,
    elapsed: Option<String>,
    corrections: Vec<String>,
    lang: &str,
) -> Result<JsValue, JsValue> {
    answer(lang, &|lang| {
        let options = file::corrected(Options::default(), &corrections)?;
        let read = |file: &JsValue| import::read(&Uint8Array::new(file).to_vec(), options.clone());
        let elapsed =
            elapsed.as_deref().map(units::elapsed).transpose().map_err(|error| error.in_setting("elapsed"))?;
        let cluster = Cluster { elapsed, ..Cluster::default() };
        let all = Collection::new(files.iter().map(read).collect::<Result<_, _>>()?, table.as_deref(), cluster)?;
        Ok(json::imported(&all, lang))
    })
}

#[wasm_bindgen]
pub fn decode(design: JsValue, key: &str, lang: &str) -> Result<JsValue, JsValue> {
    answer(lang, &|_| Ok(json::decoded(&Given::read(&design)?.scenario()?.model.take_apart(&bytes::parse(key))?)))
}

/// `columns` is fields' names and their columns in turn.
#[wasm_bindgen]
pub fn migrate(old: JsValue, new: JsValue, columns: Vec<String>, lang: &str) -> Result<JsValue, JsValue> {
    answer(lang, &|lang| {
        let columns: Vec<_> =
            pairs(&columns).into_iter().map(|(field, column)| (field.to_owned(), column.to_owned())).collect();
        let plan = migration::plan(&Given::read(&old)?.scenario()?, &Given::read(&new)?.scenario()?, &columns)?;
        Ok(json::migration(&plan, &migration::files(&plan)?, lang))
    })
}

#[wasm_bindgen(js_name = exportCode)]
pub fn export_code(design: JsValue, target: &str, table: Option<String>, lang: &str) -> Result<JsValue, JsValue> {
    answer(lang, &|_| {
        let (target, model) = (Target::parse(target)?, Given::read(&design)?.scenario()?.model);
        let place = table.as_ref().map(|name| model.place_of(name)).transpose()?;
        Ok(json::export(&Export::new(target, &model, place)?))
    })
}

#[wasm_bindgen]
pub fn review(
    design: JsValue,
    site: &str,
    beside: Vec<JsValue>,
    sample: Option<Vec<u8>>,
    corrections: Vec<String>,
    lang: &str,
) -> Result<JsValue, JsValue> {
    answer(lang, &|lang| {
        let (scenario, _) = file::scenario(&Given::read(&design)?, sample.as_deref(), false, &corrections)?;
        let mut others = Vec::new();
        for other in &beside {
            others.push(Given::read(other)?.draft);
        }
        Ok(markdown::review(&scenario, &advice::check(&scenario), &others, site, lang)?.into())
    })
}

#[wasm_bindgen]
pub fn link(design: JsValue, site: &str, lang: &str) -> Result<JsValue, JsValue> {
    answer(lang, &|_| link::to(site, &Given::read(&design)?.draft).map(Value::String))
}

#[wasm_bindgen(js_name = toToml)]
pub fn to_toml(design: JsValue, edits: JsValue, lang: &str) -> Result<JsValue, JsValue> {
    answer(lang, &|_| {
        let edited = Given::read(&design)?.draft.with(&convert::edits(&edits));
        Ok(design.as_string().map_or_else(|| edited.to_toml(), |text| edited.to_toml_over(&text)).into())
    })
}

fn quick_model(settings: &[String]) -> Result<Model, Error> {
    calculator::model(&pairs(settings).into_iter().map(|(path, value)| (path, Some(value))).collect::<Vec<_>>())
}
