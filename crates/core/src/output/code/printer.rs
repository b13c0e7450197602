//! Prints a key's expressions in another language.

use super::dialect::Dialect;
use super::templates::{self, Template, Wrapping, around, fill};
use crate::base::bytes::ByteSet;
use crate::base::error::Error;
use crate::base::words::export as say;
use crate::key::fields::{Field, Type, Value};
use crate::key::shape::Facts;
use crate::key::shape::pieces::same;
use crate::key::{Expr, ExprKind, Function, Key};

/// Some templates repeat an argument, so nesting them could grow the code without bound.
const MAX_EXPRESSION_BYTES: usize = 200_000;

pub(super) struct Printer<'a> {
    pub dialect: Dialect,
    pub key: &'a Key,
    /// The code for each field's value.
    pub fields: Vec<String>,
    /// Expressions whose values are in variables.
    pub variables: Vec<(&'a Expr, String)>,
    /// The name and the value of each constant that the printed code needs.
    pub constants: Vec<(String, String)>,
    /// The first reason that the printed code is of no use.
    pub refusal: Option<Error>,
    facts: Vec<Facts>,
}

/// What a field's variable is named after. Java and Python take a decimal's unscaled value, and say so.
pub(super) fn variable_stem(dialect: Dialect, field: &Field) -> String {
    let is_unscaled = field.scale().is_some() && dialect != Dialect::Spark;
    if is_unscaled { format!("{} unscaled", field.name) } else { field.name.clone() }
}

impl<'a> Printer<'a> {
    pub fn new(dialect: Dialect, key: &'a Key) -> Printer<'a> {
        let mut fields = Vec::new();
        for field in &key.fields {
            fields.push(dialect.name(&variable_stem(dialect, field), &fields));
        }
        let facts = Facts::all_declared(&key.fields);
        Printer { dialect, key, fields, variables: Vec::new(), constants: Vec::new(), refusal: None, facts }
    }

    pub fn refuse(&mut self, reason: impl Into<Error>, expr: &Expr) -> String {
        self.refusal.get_or_insert(reason.into().at(expr.span).in_setting("key"));
        String::new()
    }

    /// The name of a constant with this value: `stem`, numbered if another value has that.
    pub fn constant(&mut self, stem: &str, value: String) -> String {
        if let Some((name, _)) = self.constants.iter().find(|constant| constant.1 == value) {
            return name.clone();
        }
        self.own_constant(stem, value)
    }

    /// As [`Printer::constant`], but never shared with another of the same value.
    pub fn own_constant(&mut self, stem: &str, value: String) -> String {
        let earlier = self.constants.iter().filter(|constant| constant.0.starts_with(stem)).count();
        let name = if earlier == 0 { stem.to_owned() } else { format!("{stem}_{}", earlier + 1) };
        self.constants.push((name.clone(), value));
        name
    }

    /// Code for the value, in its own type. A time is epoch milliseconds.
    pub fn value(&mut self, expr: &Expr) -> String {
        if let Some((_, name)) = self.variables.iter().find(|variable| same(variable.0, expr)) {
            return name.clone();
        }
        if self.refusal.is_some() {
            return String::new();
        }
        let wrapping = if self.dialect == Dialect::Spark { templates::wrapping(expr, &self.facts) } else { None };
        let code = match wrapping {
            Some(Wrapping { template, operands }) => self.apply(template, &operands),
            None => self.usual_value(expr),
        };
        if code.len() > MAX_EXPRESSION_BYTES { self.refuse(say::too_long(MAX_EXPRESSION_BYTES), expr) } else { code }
    }

    fn usual_value(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Field(index) if expr.ty == Type::Time && self.dialect == Dialect::Spark => {
                format!("unix_millis({})", self.fields[*index])
            }
            ExprKind::Field(index) => match self.key.fields[*index].scale() {
                Some(scale) if self.dialect == Dialect::Spark => {
                    format!("CAST({} * {} AS BIGINT)", self.fields[*index], 10_u64.pow(scale))
                }
                _ => self.fields[*index].clone(),
            },
            ExprKind::Literal(value) => self.dialect.literal(value, expr.ty),
            ExprKind::Join(items) => self.join(items, expr.ty),
            ExprKind::Binary(operator, left, right) => {
                self.apply(templates::operator(*operator, expr.ty), &[left, right])
            }
            ExprKind::Slice { of, from, to } => self.slice(of, from.unwrap_or(0), *to),
            ExprKind::Format { time, pattern, zone } => self.date(time, pattern, zone),
            ExprKind::Call(function, arguments) => self.call(*function, arguments, expr),
        }
    }

    /// Code for the joined form as text. `expr` is not bytes.
    pub fn text(&mut self, expr: &Expr) -> String {
        let code = self.value(expr);
        let convert = self.dialect.pick(["Long.toString($0)", "str($0)", "CAST($0 AS STRING)"]);
        if expr.ty.is_number() { around(convert, [0; 2], &code) } else { code }
    }

    /// Code for the joined form as bytes.
    pub fn bytes(&mut self, expr: &Expr) -> String {
        match (&expr.kind, self.dialect) {
            _ if expr.ty == Type::Bytes => self.value(expr),
            (ExprKind::Literal(value), Dialect::Java | Dialect::Python) => self.dialect.bytes(&value.joined()),
            _ => around(self.dialect.pick(["utf8($0)", "$0.encode()", "CAST($0 AS BINARY)"]), [0; 2], &self.text(expr)),
        }
    }

    /// Code that joins pieces of code, which are all text or all bytes.
    pub fn concat(&self, mut pieces: Vec<String>, ty: Type) -> String {
        match (self.dialect, pieces.len()) {
            (_, 0) if ty == Type::Text => self.dialect.text(""),
            (_, 0) => self.dialect.bytes(b""),
            (_, 1) => pieces.remove(0),
            (Dialect::Python, _) => pieces.join(" + "),
            (Dialect::Java, _) if ty == Type::Text => pieces.join(" + "),
            _ => format!("concat({})", pieces.join(", ")),
        }
    }

    fn join(&mut self, items: &[Expr], ty: Type) -> String {
        let pieces =
            items.iter().map(|item| if ty == Type::Text { self.text(item) } else { self.bytes(item) }).collect();
        self.concat(pieces, ty)
    }

    fn apply(&mut self, template: Template, arguments: &[&Expr]) -> String {
        // Printing an argument once for each mention would take exponential time.
        let mut printed: [Option<String>; 2] = [None, None];
        fill(self.dialect.pick(template.spellings), template.numbers, &mut |sign, index| {
            let print = || match sign {
                '#' => self.bytes(arguments[index]),
                '~' => self.text(arguments[index]),
                _ => self.value(arguments[index]),
            };
            printed[index].get_or_insert_with(print).clone()
        })
    }

    fn call(&mut self, function: Function, arguments: &[Expr], whole: &Expr) -> String {
        if function == Function::SparkHash {
            return self.spark_hash(arguments);
        }
        let template = templates::call(function, arguments);
        if function == Function::SaltIf {
            let values: Vec<String> = arguments[2..].iter().map(|value| self.text(value)).collect();
            let printed = [self.value(&arguments[0]), self.text(&arguments[1]), values.join(", ")];
            return fill(self.dialect.pick(template.spellings), [0; 2], &mut |_, index| printed[index].clone());
        }
        if self.dialect.pick(template.spellings).is_empty() {
            return self.refuse(say::spark_lacks(whole.span.of(&self.key.source)), whole);
        }
        let literal = |text| ExprKind::Literal(Value::from_bytes(text, Type::Text));
        let quoted =
            templates::quoted(function).map(|text| Expr { kind: literal(text), ty: Type::Text, span: whole.span });
        self.apply(template, &arguments.iter().chain(&quoted).collect::<Vec<_>>())
    }

    fn spark_hash(&mut self, arguments: &[Expr]) -> String {
        if self.dialect == Dialect::Spark {
            return format!(
                "hash({})",
                arguments.iter().map(|argument| self.value(argument)).collect::<Vec<_>>().join(", ")
            );
        }
        arguments.iter().fold("42".to_owned(), |seed, argument| {
            let template = self.dialect.pick(templates::function(Function::SparkHash, argument.ty).spellings);
            fill(template, [0; 2], &mut |sign, index| match (sign, index) {
                (_, 1) => seed.clone(),
                ('#', _) => self.bytes(argument),
                _ => self.value(argument),
            })
        })
    }

    fn slice(&mut self, of: &Expr, from: i32, to: Option<i32>) -> String {
        if self.dialect == Dialect::Spark {
            return self.spark_slice(of, from.into(), to.map(i64::from));
        }
        // A field's pattern is no proof here: the code should refuse a value that breaks it.
        let anything: Vec<Facts> = self.key.fields.iter().map(|field| Facts::any(field.ty())).collect();
        let language = Facts::of(of, &anything).joined();
        let fits = language.width().is_some_and(|width| {
            let at = |bound: i32| i64::from(bound) + if bound < 0 { width as i64 } else { 0 };
            let end = to.map_or(width as i64, at);
            0 <= at(from) && at(from) <= end && end <= width as i64
        });
        let simple = fits && (of.ty == Type::Bytes || language.alphabet().is_subset(&ByteSet::range(0, 0x7F)));
        self.apply(templates::slice(of.ty, from, to, simple), &[of])
    }

    /// Spark counts code points, so text that may hold a surrogate pair is cut as UTF-16.
    fn spark_slice(&mut self, of: &Expr, from: i64, to: Option<i64>) -> String {
        let as_units = of.ty == Type::Text && Facts::of(of, &self.facts).joined().alphabet().first_from(0xF0).is_some();
        let (code, unit) = (self.value(of), if as_units { 2 } else { 1 });
        let code = if as_units { format!("encode({code}, 'UTF-16BE')") } else { code };
        let start = from * unit + i64::from(from >= 0);
        let cut = match to.map(|to| (to, (to - from) * unit)) {
            None => format!("substring({code}, {start})"),
            Some((to, length)) if (to < 0) == (from < 0) => format!("substring({code}, {start}, {length})"),
            Some((_, less)) if less < 0 => format!("substring({code}, {start}, length({code}) - {})", -less),
            Some((_, length)) => format!("substring({code}, {start}, {length} - length({code}))"),
        };
        if as_units { format!("decode({cut}, 'UTF-16BE')") } else { cut }
    }
}
