//! Generated code.

use serde_json::{Value, json};

use crate::output::Export;

pub fn export(export: &Export) -> Value {
    json!({ "target": export.target.name(), "file": export.file, "code": export.code })
}
