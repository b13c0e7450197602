//! `rowkey key`.

use clap::Args;
use rowkey_core::base::bytes;
use rowkey_core::calculator;
use rowkey_core::output::json;

use crate::failure::{Failure, Outcome};
use crate::output::{Output, remark};
use crate::text;

#[derive(Args)]
pub struct Arguments {
    /// A key expression, such as 'md5(id)[0:4] + id'
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Each field's value. It is text, unless written as name:integer=7, name:decimal=1.50 or name:time=1501597614645
    #[arg(value_name = "NAME=VALUE", value_parser = assignment)]
    values: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write name=value, and put the expression in quotes")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub fn run(arguments: &Arguments, output: &Output) -> Outcome {
    let values: Vec<(&str, &str)> =
        arguments.values.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
    let (key, checked) = calculator::key(&arguments.expression, &values)
        .map_err(|error| Failure::in_flag(error, &[("key", "EXPR")]).pointing_into(&arguments.expression))?;
    if !output.json {
        remark(&text::findings(&checked.warnings, output.lang));
    }
    output.print(|| json::key(&key, &checked.warnings, output.lang), || bytes::to_text(&key) + "\n")
}
