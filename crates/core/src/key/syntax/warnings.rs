//! Keys that are legal but probably not meant.

use super::expr::{Expr, ExprKind, Operator};
use super::lexer::{is_word_char, quote_name, quote_text};
use super::typing::{Typer, quote_joined};
use crate::base::draft::Edit;
use crate::base::error::{Error, Span};
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::time::{DateItem, DatePattern};
use crate::base::words::{Message, key as say};
use crate::key::fields::{Field, Type, Value};
use crate::key::function::{Function, Hashing};

impl Typer<'_> {
    /// Adds a warning whose fix writes `better` over the span.
    fn warn(&mut self, code: Code, message: Message, span: Span, better: &str) {
        let edit = Edit::set("key", span.replace(self.source, better));
        let finding = Finding::new(code, Severity::Warning, Basis::Proved, message);
        self.warnings.push(finding.at(span).fix(say::write_instead(better), vec![edit]));
    }

    /// `k1-k2`: an error for text, and a warning for numbers, unless brackets of its own show that it is meant.
    pub(crate) fn dashed_fields(&mut self, fields: &[&Field], span: Span) -> Result<(), Error> {
        let joined = fields.iter().map(|field| quote_name(&field.name)).collect::<Vec<_>>().join(&quote_joined('-'));
        if fields.iter().any(|field| !field.ty().is_number()) {
            return Err(Error::from(say::dash_between_text()).at(span).suggest(joined));
        }
        if !self.has_own_brackets(span) {
            self.warn(Code::DashSubtracts, say::dash_subtracts(span.of(self.source)), span, &joined);
        }
        Ok(())
    }

    fn has_own_brackets(&self, span: Span) -> bool {
        let before = self.source[..span.start].trim_end().strip_suffix(['(', '（']);
        before.is_some_and(|before| !before.trim_end().ends_with(is_word_char))
    }

    /// Letters that people write for their neighbours in the other case.
    pub(crate) fn warn_of_letters(&mut self, pattern: &DatePattern, span: Span) {
        let letter =
            |item: &DateItem| if let DateItem::Letter { letter, .. } = item { Some(letter.symbol()) } else { None };
        let letters: Vec<char> = pattern.items.iter().filter_map(letter).collect();
        let has = |letter| letters.contains(&letter);
        for (index, run) in letter_runs(&pattern.source).into_iter().enumerate() {
            let (before, after) = (index.checked_sub(1).map(|index| letters[index]), letters.get(index + 1));
            let typed = run.of(&pattern.source);
            let (code, message, meant) = match (before, letters[index], after) {
                (_, 'Y', _) if !has('w') => (Code::WeekYear, say::week_year(typed), typed.to_ascii_lowercase()),
                (_, 'h' | 'K', _) if !has('a') => (Code::TwelveHourClock, say::twelve_hours(typed), "HH".into()),
                (_, 'D', _) if has('M') || has('m') && !has('H') => {
                    (Code::DayOfYear, say::day_of_year(typed), "dd".into())
                }
                (Some('H' | 'h' | 'k' | 'K'), 'M', _) => {
                    (Code::MonthForMinute, say::month_for_minute(typed), "mm".into())
                }
                (Some('y' | 'Y'), 'm', _) | (None, 'm', Some('d' | 'D')) | (Some('d'), 'm', Some('y' | 'Y')) => {
                    (Code::MinuteForMonth, say::minute_for_month(typed), "MM".into())
                }
                (_, 'S', _) if has('m') && !has('s') => {
                    (Code::MillisForSecond, say::millis_for_second(typed), "ss".into())
                }
                _ => continue,
            };
            self.warn(code, message, span, &quote_text(run.replace(&pattern.source, &meant).as_bytes()));
        }
    }

    /// Remainders of hashes that can be negative. `guarded` says that the value's sign is dealt with further out.
    pub(crate) fn warn_of_signs(&mut self, expr: &Expr, guarded: bool) {
        if let ExprKind::Binary(Operator::Remainder, left, right) = &expr.kind
            && !guarded
        {
            let divisor = self.text_of(right).to_owned();
            let is_power_of_two =
                matches!(right.kind, ExprKind::Literal(Value::Number(n)) if n.unsigned_abs().is_power_of_two());
            if is_signed_hash(left) {
                let better = format!("floor_mod({}, {divisor})", self.text_of(left));
                self.warn(Code::NegativeSalt, say::negative_salt(self.text_of(expr)), expr.span, &better);
            } else if let ExprKind::Call(Function::Abs, hash) = &left.kind
                && is_signed_hash(&hash[0])
                && !is_power_of_two
            {
                let better = format!("abs({} % {divisor})", self.text_of(&hash[0]));
                self.warn(Code::AbsOverflow, say::abs_overflow(self.text_of(left)), expr.span, &better);
            }
        }
        let guards = match &expr.kind {
            ExprKind::Call(function, _) => function.describe().drops_sign(),
            ExprKind::Binary(operator, ..) => matches!(operator, Operator::Add | Operator::And),
            _ => false,
        };
        for child in expr.children() {
            self.warn_of_signs(child, guards);
        }
    }
}

fn is_signed_hash(expr: &Expr) -> bool {
    let ExprKind::Call(function, arguments) = &expr.kind else { return false };
    match function.describe().hashing {
        Hashing::Signed => true,
        Hashing::SignedUnlessSmall => matches!(arguments[0].ty, Type::Text | Type::Bytes | Type::Time),
        Hashing::No | Hashing::Digest | Hashing::Unsigned => false,
    }
}

/// Where each run of a pattern letter stands in a date pattern.
fn letter_runs(pattern: &str) -> Vec<Span> {
    let (mut runs, mut at, mut quoted) = (Vec::new(), 0, false);
    for run in pattern.as_bytes().chunk_by(|a, b| a == b) {
        quoted ^= run[0] == b'\'' && run.len() % 2 == 1;
        if !quoted && run[0].is_ascii_alphabetic() {
            runs.push(Span::new(at, at + run.len()));
        }
        at += run.len();
    }
    runs
}
