//! From JavaScript's values to the core's, and back.

use rowkey_core::base::draft::{Draft, Edit, Setting};
use rowkey_core::data::scenario::Scenario;
use rowkey_core::design::{self, link};
use rowkey_core::output::json;
use rowkey_core::{Error, Lang};
use serde::Serialize;
use serde_json::Value;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;

/// `Number.MAX_SAFE_INTEGER`.
const MAX_SAFE: u64 = (1 << 53) - 1;

/// The result of `work` as plain objects, or its error as one. An unknown language is English.
pub fn answer(lang: &str, work: &dyn Fn(Lang) -> Result<Value, Error>) -> Result<JsValue, JsValue> {
    let lang = Lang::from_tag(lang).unwrap_or_default();
    work(lang).map(plain).map_err(|error| plain(json::error(&error, lang)))
}

pub fn plain(mut value: Value) -> JsValue {
    keep_digits(&mut value);
    value.serialize(&Serializer::json_compatible()).expect("every number is now safe")
}

/// Turns the integers that a JavaScript number would round into text.
fn keep_digits(value: &mut Value) {
    match value {
        Value::Number(number) if number.as_i128().is_some_and(|whole| whole.unsigned_abs() > MAX_SAFE.into()) => {
            *value = number.to_string().into();
        }
        Value::Array(items) => items.iter_mut().for_each(keep_digits),
        Value::Object(entries) => entries.values_mut().for_each(keep_digits),
        _ => {}
    }
}

pub fn pairs(flat: &[String]) -> Vec<(&str, &str)> {
    flat.chunks_exact(2).map(|pair| (pair[0].as_str(), pair[1].as_str())).collect()
}

/// A design as the caller gave it: TOML, a link, or an object.
pub struct Given {
    pub draft: Draft,
    /// The text, so that an error can name its line.
    source: Option<String>,
}

impl Given {
    pub fn read(design: &JsValue) -> Result<Given, Error> {
        let source = design.as_string();
        let draft = if let Some(text) = &source {
            link::open(text)?
        } else if let Some(Setting::Table(entries)) = setting(&from_js(design)) {
            let edits = entries.into_iter().map(|(path, value)| Edit { path, value: Some(value) });
            Draft::default().with(&edits.collect::<Vec<_>>())
        } else {
            Draft::default()
        };
        Ok(Given { draft, source })
    }

    /// The design on generated rows.
    pub fn scenario(&self) -> Result<Scenario, Error> {
        Scenario::read(&self.draft, None).map_err(|error| self.locate(error))
    }

    pub fn locate(&self, error: Error) -> Error {
        design::locate(error, self.source.as_deref().unwrap_or_default())
    }
}

/// A fix's `edits`, as a finding's JSON has them.
pub fn edits(edits: &JsValue) -> Vec<Edit> {
    let edit = |edit: &Value| Some(Edit { path: edit["setting"].as_str()?.to_owned(), value: setting(&edit["value"]) });
    from_js(edits).as_array().into_iter().flatten().filter_map(edit).collect()
}

fn from_js(value: &JsValue) -> Value {
    serde_wasm_bindgen::from_value(value.clone()).expect("index.js passes only what JSON can hold")
}

/// `null` is a setting that is left out.
fn setting(value: &Value) -> Option<Setting> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(value) => Setting::Bool(*value),
        Value::Number(number) => number.as_i64().map(Setting::Integer).or(number.as_f64().map(Setting::Float))?,
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => Setting::List(items.iter().map(setting).collect::<Option<_>>()?),
        Value::Object(entries) => {
            Setting::Table(entries.iter().filter_map(|(name, value)| Some((name.clone(), setting(value)?))).collect())
        }
    })
}
