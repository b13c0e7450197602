//! Quick sums that need no design file, as the command line and the two APIs offer them.

use crate::base::draft::{Draft, Edit};
use crate::base::error::Error;
use crate::base::time::Zone;
use crate::base::words::calculator as say;
use crate::design::Design;
use crate::design::model::{Input, Model};
use crate::key::Key;
use crate::key::fields::{Field, FieldKind, MAX_SCALE, Value};

/// The model of a design that has only these settings, given by path. Those that are `None` are left out.
pub fn model(settings: &[(&str, Option<&str>)]) -> Result<Model, Error> {
    let mut edits = Vec::new();
    for &(path, text) in settings {
        match text {
            // A design takes an empty setting for an absent one, but here it is an unset variable.
            Some("") if path != "splits.first" => return Err(Error::from(say::empty()).in_setting(path)),
            Some(text) => edits.push(Edit::set(path, text)),
            None => {}
        }
    }
    Model::new(Design::read(&Draft::default().with(&edits))?, Input::Generated)
}

/// The value that an option's text names. An empty text names none.
pub fn choice<T: Copy>(option: &str, text: &str, choices: &[(T, &str)]) -> Result<Option<T>, Error> {
    if text.is_empty() {
        return Ok(None);
    }
    if let Some(&(value, _)) = choices.iter().find(|(_, name)| *name == text) {
        return Ok(Some(value));
    }
    let names: Vec<&str> = choices.iter().map(|&(_, name)| name).collect();
    let error = Error::from(crate::base::words::design::unknown_choice(text, names.join(", ")));
    Err(error.suggest_nearest(text, &names).in_setting(option))
}

/// One key, and its checked expression. Each value is named `name` for text, or with its type, as `name:integer` is.
pub fn key(source: &str, values: &[(&str, &str)]) -> Result<(Vec<u8>, Key), Error> {
    let (mut fields, mut row): (Vec<Field>, Vec<Value>) = (Vec::new(), Vec::new());
    for &(name, text) in values {
        let (field, value) = typed_value(name, text).map_err(|error| error.in_setting(name))?;
        if fields.iter().any(|known| known.name == field.name) {
            return Err(say::given_twice(field.name).into());
        }
        fields.push(field);
        row.push(value);
    }
    let built = Key::compile(source, &fields).and_then(|key| Ok((key.build(&row, 0)?, key)));
    built.map_err(|error| error.in_setting("key"))
}

fn typed_value(name: &str, text: &str) -> Result<(Field, Value), Error> {
    const TYPES: [&str; 4] = ["text", "integer", "time", "decimal"];
    let (name, ty) = name.rsplit_once(':').unwrap_or((name, "text"));
    let kind = match ty {
        "text" => Field::text(name).kind,
        "integer" => FieldKind::Integer { min: None, max: None, skew: 0.0 },
        "decimal" => {
            let places = text.trim().split_once('.').map_or(0, |(_, fraction)| fraction.len());
            FieldKind::Decimal { min: None, max: None, scale: (places as u32).min(MAX_SCALE), skew: 0.0 }
        }
        "time" => FieldKind::Time { from: 0, span: 1, zone: Zone::default() },
        _ => {
            return Err(Error::from(crate::base::words::design::unknown_choice(ty, TYPES.join(", ")))
                .suggest_nearest(ty, &TYPES));
        }
    };
    let field = Field::new(name, kind);
    // A lone number is milliseconds, as in Java, whatever unit its length might suggest in a sample.
    let value = match text.parse() {
        Ok(millis) if ty == "time" => Value::Number(millis),
        _ => field.read(text)?,
    };
    Ok((field, value))
}

/// One key of a design, from the text of each field that it uses.
pub fn key_of(model: &Model, values: &[(&str, &str)]) -> Result<Vec<u8>, Error> {
    let key = model.key.as_ref().ok_or_else(|| Error::from(crate::base::words::design::needed()).in_setting("key"))?;
    let read = |(index, field): (usize, &Field)| match values.iter().find(|value| value.0 == field.name) {
        Some((name, text)) => field.read(text).map_err(|error| error.in_setting(name)),
        None if key.uses(index) => Err(say::no_value(&field.name).into()),
        None => Ok(Value::Number(0)),
    };
    Ok(key.build(&key.fields.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?, 0)?)
}

/// A front end's failure to read or write a file, as an error like any other.
pub fn io_error(error: &std::io::Error) -> Error {
    say::io(error.to_string()).into()
}

/// A front end's complaint about its own arguments, as an error like any other.
pub fn usage_error(cause: &str) -> Error {
    say::usage(cause).into()
}
