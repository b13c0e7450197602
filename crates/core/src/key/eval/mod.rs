//! Evaluates an expression for one row. `Builder` gives the same keys many at a time.

mod builder;
pub(super) mod hashes;
mod heads;
mod node;
mod operators;
mod row_error;

use std::slice;

pub use builder::Builder;
pub(super) use operators::slice_bounds;
use row_error::check_length;
pub use row_error::{Fault, RowError};

use crate::key::fields::Value;
use crate::key::function::{Evaluate, Rule};
use crate::key::{Expr, ExprKind, Key};

impl Key {
    /// `values` has one for each of the key's fields. `row` matters only to `random` and `round_robin`.
    pub fn build(&self, values: &[Value], row: u64) -> Result<Vec<u8>, RowError> {
        self.build_parts(values, row).map(|parts| parts.concat())
    }

    /// The bytes of each part.
    pub fn build_parts(&self, values: &[Value], row: u64) -> Result<Vec<Vec<u8>>, RowError> {
        let parts = joined(&self.parts, values, row)?;
        check_length(parts.iter().map(Vec::len).sum())?;
        Ok(parts)
    }
}

impl Expr {
    /// The value of an expression that uses only this field.
    pub(crate) fn eval_of(&self, field: usize, value: &Value) -> Option<Value> {
        let mut values = vec![Value::Number(0); field];
        values.push(value.clone());
        self.eval(&values, 0).ok()
    }

    /// The same in its joined form.
    pub(crate) fn bytes_of(&self, field: usize, value: &Value) -> Option<Vec<u8>> {
        self.eval_of(field, value).map(Value::into_joined)
    }

    /// Only the values of the fields that the expression uses are read.
    pub fn eval(&self, values: &[Value], row: u64) -> Result<Value, RowError> {
        let here = |fault: Fault| fault.at(self.span);
        Ok(match &self.kind {
            ExprKind::Field(index) => {
                let fits = |value: &&Value| matches!(value, Value::Number(_)) == self.ty.is_number();
                values.get(*index).filter(fits).ok_or(here(Fault::NoValue))?.clone()
            }
            ExprKind::Literal(value) => value.clone(),
            ExprKind::Join(items) => Value::from_bytes(joined(items, values, row)?.concat(), self.ty),
            ExprKind::Binary(operator, left, right) => {
                let result =
                    operators::arithmetic(*operator, self.ty, left.number(values, row)?, right.number(values, row)?);
                Value::Number(operators::wrap(result.map_err(here)?, self.ty))
            }
            ExprKind::Slice { of, from, to } => {
                let whole = of.eval(values, row)?.into_joined();
                Value::from_bytes(operators::slice(&whole, self.ty, *from, *to).map_err(here)?.to_vec(), self.ty)
            }
            ExprKind::Format { time, pattern, zone } => Value::Text(pattern.format(time.number(values, row)?, zone)),
            ExprKind::Call(function, arguments) => self.call(function.describe().evaluate, arguments, values, row)?,
        })
    }

    fn number(&self, values: &[Value], row: u64) -> Result<i64, RowError> {
        if let Value::Number(number) = self.eval(values, row)? { Ok(number) } else { Err(Fault::NoValue.at(self.span)) }
    }

    fn call(&self, evaluate: Evaluate, arguments: &[Expr], values: &[Value], row: u64) -> Result<Value, RowError> {
        let here = |fault: Fault| fault.at(self.span);
        let mut number = 0;
        let mut bytes = Vec::new();
        match evaluate.rule {
            Rule::FromRow(rule) => rule(self.span.start, &[row], slice::from_mut(&mut number)),
            Rule::Number(rule) => {
                number = arguments[0].number(values, row)?;
                rule(slice::from_mut(&mut number));
            }
            Rule::Pair(rule) => {
                number = arguments[0].number(values, row)?;
                let second = arguments[1].number(values, row)?;
                let mut outcome = Ok(());
                rule(slice::from_mut(&mut number), &[second], &mut |_, fault| outcome = Err(fault));
                outcome.map_err(here)?;
            }
            Rule::Hash { start, of_bytes, of_numbers } => {
                number = start;
                for argument in arguments {
                    match (argument.eval(values, row)?, &of_numbers) {
                        (Value::Number(input), Some(rule)) => rule(&[input], argument.ty, slice::from_mut(&mut number)),
                        (input, _) => number = of_bytes(&input.into_joined(), argument.ty, number),
                    }
                }
            }
            Rule::IfListed => {
                let salt = arguments[0].number(values, row)?;
                let texts = joined(&arguments[1..], values, row)?;
                number = if texts[1..].contains(&texts[0]) { salt } else { 0 };
            }
            Rule::WriteNumber(rule) => {
                rule(arguments[0].number(values, row)?, arguments[0].ty, &mut bytes).map_err(here)?;
            }
            Rule::WriteBytes(rule) => {
                let input = arguments[0].eval(values, row)?.into_joined();
                rule(&input, arguments[0].ty, &mut bytes).map_err(here)?;
            }
        }
        if self.ty.is_number() {
            Ok(Value::Number(operators::wrap(number, self.ty)))
        } else {
            Ok(Value::from_bytes(bytes, self.ty))
        }
    }
}

fn joined(items: &[Expr], values: &[Value], row: u64) -> Result<Vec<Vec<u8>>, RowError> {
    items.iter().map(|item| Ok(item.eval(values, row)?.into_joined())).collect()
}
