//! The typed tree of a key expression, which the evaluator, `Shape`, the scan planner and the code
//! generators all read.

use crate::base::error::Span;
use crate::base::lists::distinct;
use crate::base::time::{DatePattern, Zone};
use crate::key::fields::{Type, Value};
use crate::key::function::{Description, Function, Hashing, Layout, Takes, Width};

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    /// Includes any brackets around the expression.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// An index into the key's fields.
    Field(usize),
    Literal(Value),
    /// `a + b + …` inside brackets or a call. It is bytes if any item is, else text.
    Join(Vec<Expr>),
    /// Java's arithmetic: 32-bit if both sides are, else 64-bit. `-x` is `0 - x`.
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// `of[from:to]` on text or bytes. A negative bound counts from the end.
    Slice {
        of: Box<Expr>,
        from: Option<i32>,
        to: Option<i32>,
    },
    /// `format(time, "pattern")`, with the zone resolved.
    Format {
        time: Box<Expr>,
        pattern: DatePattern,
        zone: Zone,
    },
    /// Optional arguments are filled in. Where a function takes text or bytes and is given a
    /// number, it takes the number's joined form, unless it says otherwise.
    Call(Function, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// Written `add(a, b)`.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Xor,
    /// A shift has the type of its left side. Its count is a literal below that type's width.
    ShiftLeft,
    ShiftRight,
    ShiftUnsigned,
}

impl Operator {
    /// Whether it needs brackets beside any other operator.
    pub(crate) fn is_bitwise(self) -> bool {
        matches!(self, Operator::And | Operator::Xor) || self.is_shift()
    }

    pub(crate) fn is_shift(self) -> bool {
        matches!(self, Operator::ShiftLeft | Operator::ShiftRight | Operator::ShiftUnsigned)
    }
}

impl Expr {
    /// The expressions directly inside this one.
    pub fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Field(_) | ExprKind::Literal(_) => Vec::new(),
            ExprKind::Join(items) | ExprKind::Call(_, items) => items.iter().collect(),
            ExprKind::Binary(_, left, right) => vec![left, right],
            ExprKind::Slice { of, .. } | ExprKind::Format { time: of, .. } => vec![of],
        }
    }

    /// This expression and every one inside it, outermost first.
    pub fn walk(&self) -> Vec<&Expr> {
        let (mut all, mut waiting) = (Vec::new(), vec![self]);
        while let Some(expr) = waiting.pop() {
            all.push(expr);
            waiting.extend(expr.children().into_iter().rev());
        }
        all
    }

    /// The fields that the value depends on, each once, in the order written.
    pub fn fields(&self) -> Vec<usize> {
        distinct(self.walk().into_iter().filter_map(Expr::as_field))
    }

    /// The field's index, if it is a field and nothing more.
    pub(crate) fn as_field(&self) -> Option<usize> {
        if let ExprKind::Field(index) = self.kind { Some(index) } else { None }
    }

    /// The value, if it is the same in every row.
    pub(crate) fn constant(&self) -> Option<Value> {
        (self.fields().is_empty() && self.is_repeatable()).then(|| self.eval(&[], 0).ok())?
    }

    /// Whether it is one letter in single quotes, which Java adds to a number.
    pub(crate) fn is_java_char(&self, source: &str) -> bool {
        let ExprKind::Literal(Value::Text(text)) = &self.kind else { return false };
        self.span.of(source).starts_with('\'') && text.encode_utf16().count() == 1
    }

    /// The description of its outermost function, if it is a call.
    pub fn description(&self) -> Option<Description> {
        if let ExprKind::Call(function, _) = self.kind { Some(function.describe()) } else { None }
    }

    /// Whether a function anywhere in it passes the test.
    pub fn calls(&self, test: impl Fn(&Description) -> bool) -> bool {
        self.walk().into_iter().filter_map(Expr::description).any(|description| test(&description))
    }

    /// Whether a hash is anywhere in it, so that its value says nothing of its input's order.
    pub(crate) fn is_hashed(&self) -> bool {
        self.calls(Description::hashes)
    }

    /// Whether it writes what is left of a division, as `int8(id % 16)` does.
    pub(crate) fn is_remainder(&self) -> bool {
        match &self.kind {
            ExprKind::Binary(operator, ..) => *operator == Operator::Remainder,
            ExprKind::Call(Function::FloorMod, _) => true,
            ExprKind::Call(_, arguments) => arguments.first().is_some_and(Expr::is_remainder),
            ExprKind::Field(_) | ExprKind::Literal(_) | ExprKind::Join(_) => false,
            ExprKind::Slice { .. } | ExprKind::Format { .. } => false,
        }
    }

    pub(crate) fn has_digest(&self) -> bool {
        self.calls(|function| function.hashing == Hashing::Digest)
    }

    /// Whether it is a whole digest in hex digits.
    pub(crate) fn is_hex_digest(&self) -> bool {
        self.ty == Type::Text && self.description().is_some_and(|function| function.hashing == Hashing::Digest)
    }

    /// Whether the value follows from the fields alone, with no random or round-robin salt in it.
    pub fn is_repeatable(&self) -> bool {
        !self.calls(|function| function.takes == Takes::Nothing)
    }

    /// The unscaled value and the scale, if it is a decimal.
    pub(crate) fn as_decimal(&self) -> Option<(&Expr, u32)> {
        let ExprKind::Call(Function::Decimal { scale }, arguments) = &self.kind else { return None };
        Some((&arguments[0], *scale))
    }

    /// Whether its encoding shows where it ends, so that no value starts with another.
    pub(crate) fn ends_itself(&self) -> bool {
        let ExprKind::Call(function, arguments) = &self.kind else { return false };
        let function = function.describe();
        let keeps_ends = matches!(function.layout, Layout::Unchanged | Layout::Spelt | Layout::Inverted);
        matches!(function.width, Width::SelfEnding(_)) || keeps_ends && arguments[0].ends_itself()
    }

    /// What is inside `text` or `pad`, and else the expression itself.
    pub(crate) fn without_digits(&self) -> &Expr {
        let ExprKind::Call(function, arguments) = &self.kind else { return self };
        let prints_input =
            self.ty == Type::Text && matches!(function.describe().layout, Layout::Unchanged | Layout::Decimal);
        if prints_input { &arguments[0] } else { self }
    }
}
