//! What an expression can be, worked out from what its fields can be.

use super::language::{Form, Language};
use super::numbers::Numbers;
use super::{addresses, dates, patterns, slices};
use crate::base::bytes::ByteSet;
use crate::key::fields::{Field, FieldKind, RANDOM_UUID, Subnet, Type, Value};
use crate::key::function::Hashing;
use crate::key::{Expr, ExprKind};

/// An operation with at most this many combinations of inputs is run on each, which is exact.
const MAX_COMBINATIONS: usize = 512;

/// A set that holds every value that an expression can have, and perhaps more.
#[derive(Clone, Debug, PartialEq)]
pub struct Facts(Set);

#[derive(Clone, Debug, PartialEq)]
enum Set {
    Numbers(Numbers),
    /// Text or bytes, listed.
    Listed(Vec<Value>),
    /// Text or bytes, described.
    Strings(Language),
    /// The text of a subnet's addresses.
    Addresses(Subnet),
}

impl From<Numbers> for Facts {
    fn from(numbers: Numbers) -> Facts {
        Facts(Set::Numbers(numbers))
    }
}

impl From<Language> for Facts {
    fn from(language: Language) -> Facts {
        Facts(Set::Strings(language))
    }
}

impl From<Subnet> for Facts {
    fn from(subnet: Subnet) -> Facts {
        Facts(Set::Addresses(subnet))
    }
}

impl From<Form> for Facts {
    fn from(form: Form) -> Facts {
        Language::from(form).into()
    }
}

impl Facts {
    /// Any value of a type.
    pub fn any(ty: Type) -> Facts {
        match ty {
            Type::Text => patterns::any_text(0, usize::MAX).into(),
            Type::Bytes => Form::run(ByteSet::ALL, 0, usize::MAX).into(),
            Type::Int | Type::Long | Type::Time => Numbers::all(ty).into(),
        }
    }

    /// The numbers from `min` to `max`, both included.
    pub fn between(min: i64, max: i64) -> Facts {
        Numbers::between(min, max).into()
    }

    pub fn exactly(value: &Value) -> Facts {
        Facts::one_of(std::slice::from_ref(value))
    }

    /// `values` are of one type, and there is at least one.
    pub fn one_of(values: &[Value]) -> Facts {
        let point = |value: &Value| if let Value::Number(number) = *value { Some((number, number)) } else { None };
        match values.iter().map(point).collect() {
            Some(points) => Numbers::new(points).into(),
            None => Facts(Set::Listed(values.to_vec())),
        }
    }

    pub(crate) fn all_declared(fields: &[Field]) -> Vec<Facts> {
        fields.iter().map(Facts::declared).collect()
    }

    /// What the field's declaration allows. A time's or a sequence's `from` promises nothing.
    pub fn declared(field: &Field) -> Facts {
        match &field.kind {
            FieldKind::Text { pattern: Some(pattern), .. } => patterns::matches_of(&pattern.root).into(),
            FieldKind::Integer { min, max, .. } | FieldKind::Decimal { min, max, .. } => {
                Facts::between(min.unwrap_or(i64::MIN), max.unwrap_or(i64::MAX))
            }
            FieldKind::Choice { values, .. } => Facts::one_of(values),
            FieldKind::Uuid => patterns::outlined(RANDOM_UUID).into(),
            FieldKind::TimedId { format, .. } => patterns::outlined(format.outline()).into(),
            FieldKind::Snowflake { .. } => Facts::between(0, i64::MAX),
            FieldKind::Ip { subnet, .. } => subnet.map_or_else(|| Facts::any(Type::Text), Facts::from),
            FieldKind::Text { pattern: None, .. } | FieldKind::Sequence { .. } | FieldKind::Time { .. } => {
                Facts::any(field.ty())
            }
        }
    }

    /// The ids that are made in a field's span, if they are texts that start with a time. No proof.
    pub(crate) fn of_ids(field: &Field) -> Option<Facts> {
        let FieldKind::TimedId { format, from, span } = field.kind else { return None };
        let mut form = patterns::outlined(format.outline()).forms.remove(0);
        let [first, last] = [from, from + span.max(1) - 1].map(|millis| format.first_id(millis));
        for ((set, low), high) in form.head.iter_mut().zip(first).zip(last) {
            *set = set.iter().filter(|byte| (low..=high).contains(byte)).collect();
            if low != high {
                break;
            }
        }
        Some(form.into())
    }

    /// What `expr` can be when each field is what `fields` says of it.
    pub fn of(expr: &Expr, fields: &[Facts]) -> Facts {
        derive(Reader::Other, expr, fields, false)
    }

    /// As [`Facts::of`], but overlooking that `abs` leaves one integer in 2³² negative. No proof.
    pub fn usual(expr: &Expr, fields: &[Facts]) -> Facts {
        derive(Reader::Other, expr, fields, true)
    }

    /// The least and the greatest, for numbers.
    pub fn range(&self) -> Option<(i64, i64)> {
        if let Set::Numbers(numbers) = &self.0 { Some(numbers.bounds()) } else { None }
    }

    /// Where its values lie, if they are known to be addresses.
    pub fn subnet(&self) -> Option<Subnet> {
        if let Set::Addresses(subnet) = self.0 { Some(subnet) } else { None }
    }

    /// Every value, as type `ty`, unless there may be more than `limit`.
    pub fn values(&self, ty: Type, limit: usize) -> Option<Vec<Value>> {
        match &self.0 {
            Set::Numbers(numbers) => Some(numbers.list(limit)?.into_iter().map(Value::Number).collect()),
            Set::Listed(values) => (values.len() <= limit).then(|| values.clone()),
            Set::Addresses(subnet) => addresses::list(*subnet, limit),
            Set::Strings(language) => {
                let value = |bytes| {
                    if ty == Type::Text {
                        String::from_utf8(bytes).ok().map(Value::Text)
                    } else {
                        Some(Value::Bytes(bytes))
                    }
                };
                Some(language.enumerate(limit)?.into_iter().filter_map(value).collect())
            }
        }
    }

    /// The bytes that the value gives when it is joined into a key.
    pub fn joined(&self) -> Language {
        match &self.0 {
            Set::Numbers(numbers) => numbers.decimal(0),
            Set::Listed(values) => {
                let strings: crate::base::bytes::Packed = values.iter().map(Value::joined).collect();
                Language::new(strings.sorted().into_iter().flat_map(|string| Language::literal(string).forms))
            }
            Set::Strings(language) => language.clone(),
            Set::Addresses(subnet) => addresses::texts(*subnet),
        }
    }

    pub(crate) fn numbers(&self) -> Numbers {
        if let Set::Numbers(numbers) = &self.0 { numbers.clone() } else { Numbers::all(Type::Long) }
    }
}

/// What a function's shape rule is told of a call.
pub(crate) struct Inputs<'a> {
    /// What each argument can be.
    pub facts: &'a [Facts],
    pub arguments: &'a [Expr],
    pub result: Type,
    /// Whether to overlook what is very rare, as [`Facts::usual`] does.
    pub usual: bool,
}

impl Inputs<'_> {
    pub fn first(&self) -> &Facts {
        &self.facts[0]
    }

    pub fn number(&self) -> Numbers {
        self.first().numbers()
    }

    pub fn joined(&self) -> Language {
        self.first().joined()
    }
}

/// What takes an expression's value.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    /// It has no use for a description of strings, which is slow to make for a join.
    Hash,
    Other,
}

fn derive(reader: Reader, expr: &Expr, fields: &[Facts], usual: bool) -> Facts {
    let is_hash = expr.description().is_some_and(|function| function.hashing != Hashing::No);
    let own = if is_hash { Reader::Hash } else { Reader::Other };
    let inputs: Vec<Facts> = expr.children().into_iter().map(|child| derive(own, child, fields, usual)).collect();
    if let Some(facts) = try_each(expr, &inputs) {
        return facts;
    }
    match &expr.kind {
        ExprKind::Field(index) => fields[*index].clone(),
        ExprKind::Literal(value) => Facts::exactly(value),
        ExprKind::Join(_) if reader == Reader::Hash => Form::run(ByteSet::ALL, 0, usize::MAX).into(),
        ExprKind::Join(_) => inputs.iter().fold(Language::literal(b""), |all, next| all.then(&next.joined())).into(),
        ExprKind::Binary(operator, ..) => inputs[0].numbers().apply(*operator, &inputs[1].numbers(), expr.ty).into(),
        ExprKind::Slice { from, to, .. } => slices::slice(&inputs[0].joined(), *from, *to, expr.ty).into(),
        ExprKind::Format { pattern, .. } => dates::formatted(pattern, &inputs[0].numbers()).into(),
        ExprKind::Call(function, arguments) => {
            (function.describe().shape)(&Inputs { facts: &inputs, arguments, result: expr.ty, usual })
        }
    }
}

/// Runs the outermost operation of `expr` on every combination of its inputs, if those are few.
fn try_each(expr: &Expr, inputs: &[Facts]) -> Option<Facts> {
    if inputs.is_empty() {
        return None;
    }
    let mut combinations = 1;
    let mut choices = Vec::new();
    for (child, facts) in expr.children().into_iter().zip(inputs) {
        let values = facts.values(child.ty, MAX_COMBINATIONS / combinations).filter(|values| !values.is_empty())?;
        combinations *= values.len();
        choices.push(values);
    }
    let operation = with_fields_for_children(expr);
    let run = |mut number: usize| {
        let pick = |values: &Vec<Value>| {
            let value = values[number % values.len()].clone();
            number /= values.len();
            value
        };
        operation.eval(&choices.iter().map(pick).collect::<Vec<_>>(), 0).ok()
    };
    let results: Vec<Value> = (0..combinations).filter_map(run).collect();
    (!results.is_empty()).then(|| Facts::one_of(&results))
}

/// `expr` with its nth child replaced by field n.
fn with_fields_for_children(expr: &Expr) -> Expr {
    let mut operation = expr.clone();
    let children: Vec<&mut Expr> = match &mut operation.kind {
        ExprKind::Field(_) | ExprKind::Literal(_) => Vec::new(),
        ExprKind::Join(items) | ExprKind::Call(_, items) => items.iter_mut().collect(),
        ExprKind::Binary(_, left, right) => vec![left, right],
        ExprKind::Slice { of, .. } | ExprKind::Format { time: of, .. } => vec![of],
    };
    children.into_iter().enumerate().for_each(|(index, child)| child.kind = ExprKind::Field(index));
    operation
}
