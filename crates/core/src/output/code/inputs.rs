//! What generated code builds a key from, and the rows on which it checks itself.

use super::printer::Printer;
use crate::key::fields::{FieldKind, Generator, Type, Value};
use crate::key::function::Takes;
use crate::key::shape::pieces::same;
use crate::key::{Expr, Key};

const EXAMPLES: usize = 3;

/// Rows to try in search of examples, since some may have no key.
const TRIES: u64 = 60;

/// Text for a field with no pattern. It is long enough for most slices, and tests the encoding.
const WIDE_TEXT: &str = "0123456789abcdef0123456789abcdef 行键😀";

/// One of the arguments that give a key.
pub(super) struct Input {
    pub name: String,
    pub ty: Type,
    /// For a decimal, whose values here are unscaled.
    pub scale: Option<u32>,
}

/// A value for each input, and the key that they give.
pub(super) struct Example {
    pub values: Vec<Value>,
    pub key: Vec<u8>,
}

/// Each `random` and `round_robin` in the key, in the order written.
fn salts(key: &Key) -> Vec<&Expr> {
    let mut salts: Vec<&Expr> = Vec::new();
    for expr in key.parts.iter().flat_map(Expr::walk) {
        let is_salt = expr.description().is_some_and(|function| function.takes == Takes::Nothing);
        if is_salt && !salts.iter().any(|salt| same(salt, expr)) {
            salts.push(expr);
        }
    }
    salts
}

/// What generated code takes to give the key of a row: the fields that it uses, and then its salts.
pub fn arguments(key: &Key, values: &[Value], row: u64) -> Vec<Value> {
    let fields = values.iter().enumerate().filter(|(field, _)| key.uses(*field)).map(|(_, value)| value.clone());
    fields.chain(salts(key).iter().filter_map(|salt| salt.eval(values, row).ok())).collect()
}

/// Generated rows, never a sample's, since code is passed around.
pub(super) fn examples(key: &Key, seed: u64) -> Vec<Example> {
    let generator = Generator::new(&key.fields, seed, TRIES);
    let mut examples: Vec<Example> = Vec::new();
    for attempt in 0..TRIES {
        let row = attempt * 23 % TRIES;
        let mut values = generator.row(row);
        for (value, field) in values.iter_mut().zip(&key.fields) {
            if attempt % 2 == 1 && matches!(field.kind, FieldKind::Text { pattern: None, .. }) {
                *value = Value::Text(WIDE_TEXT.to_owned());
            }
        }
        if let Ok(built) = key.build(&values, row)
            && examples.len() < EXAMPLES
            && examples.iter().all(|example| example.key != built)
        {
            examples.push(Example { values: arguments(key, &values, row), key: built });
        }
    }
    examples
}

impl Printer<'_> {
    /// The fields that the key uses.
    pub(crate) fn field_inputs(&self) -> Vec<Input> {
        let used = (0..self.fields.len()).filter(|&field| self.key.uses(field));
        used.map(|field| Input {
            name: self.fields[field].clone(),
            ty: self.key.fields[field].ty(),
            scale: self.key.fields[field].scale(),
        })
        .collect()
    }

    /// Gives each salt a variable, and returns it with the code that draws its value.
    pub(crate) fn salt_inputs(&mut self) -> Vec<(Input, String)> {
        let all = salts(self.key);
        let name = |salt| {
            let (name, draw) = (self.new_name("salt"), self.value(salt));
            self.variables.push((salt, name.clone()));
            (Input { name, ty: Type::Int, scale: None }, draw)
        };
        all.into_iter().map(name).collect()
    }

    /// A name that no field or variable has.
    pub(crate) fn new_name(&self, text: &str) -> String {
        let variables = self.variables.iter().map(|variable| variable.1.clone());
        self.dialect.name(text, &self.fields.iter().cloned().chain(variables).collect::<Vec<_>>())
    }
}
