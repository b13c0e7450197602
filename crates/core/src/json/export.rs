//! Generated code.

use serde_json::{Value, json};

use crate::export::Target;
use crate::model::Model;

pub fn export(target: Target, model: &Model, code: &str) -> Value {
    json!({ "target": target.name(), "file": target.file_name(model), "code": code })
}
