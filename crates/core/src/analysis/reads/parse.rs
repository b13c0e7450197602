//! Reads a query. Keywords are in any case.
//!
//! ```text
//! query     = ["where"] [condition {"and" condition}] [["and" | ","] first] [";"]
//! condition = name ("=" | "<" | "<=" | ">" | ">=") value
//!           | name "in" "(" value {"," value} ")"
//!           | name "in" ("'subnet'" | "last" duration)
//!           | name "between" value "and" value
//!           | name "like" ("'prefix%'" | "?")
//! first     = ("newest" | "oldest") count ["by" name]
//!           | "order" "by" name ["asc" | "desc"] "limit" count
//! value     = "?" | "'text'" | a number or a time
//! ```

use std::cmp::Ordering;

use super::condition::{Bound, Condition, First, Operand, Parameter, Query, Role};
use super::lex::{self, Kind, Token};
use crate::base::error::{Error, Span};
use crate::base::units;
use crate::base::words::{Arg, Message, query as say};
use crate::key::fields::{Field, Subnet, Type, Value};

/// The longest query, in bytes: room for an `in` list of thousands of UUIDs.
const MAX_LENGTH: usize = 200_000;

/// The longest text value, in bytes.
const MAX_VALUE_LENGTH: usize = 1_024;

const MAX_LIST_LENGTH: usize = 10_000;
const MAX_PARAMETERS: usize = 1_000;

impl Query {
    /// Reads a query over these fields, which are the key's.
    pub fn parse(source: &str, fields: &[Field]) -> Result<Query, Error> {
        Ok(Parser::run(source, fields)?.query)
    }
}

/// A condition as it is written. Its tokens are the field's name, the comparison, and the rest.
pub(super) struct Written {
    pub field: usize,
    pub tokens: Vec<Token>,
}

/// The conditions of a query, from left to right.
pub(super) fn written_conditions(source: &str, fields: &[Field]) -> Result<Vec<Written>, Error> {
    Ok(Parser::run(source, fields)?.written)
}

struct Parser<'a> {
    source: &'a str,
    fields: &'a [Field],
    tokens: Vec<Token>,
    at: usize,
    query: Query,
    written: Vec<Written>,
}

impl<'a> Parser<'a> {
    fn run(source: &'a str, fields: &'a [Field]) -> Result<Parser<'a>, Error> {
        if source.len() > MAX_LENGTH {
            return Err(say::too_long(source.len(), MAX_LENGTH).into());
        }
        let tokens = lex::tokens(source)?;
        let mut parser = Parser { source, fields, tokens, at: 0, query: Query::default(), written: Vec::new() };
        parser.query()?;
        Ok(parser)
    }

    fn token(&self) -> &Token {
        &self.tokens[self.at]
    }

    fn text(&self) -> &str {
        self.token().span.of(self.source)
    }

    fn is(&self, expected: &str) -> bool {
        match self.token().kind {
            Kind::Sign(sign) => sign == expected,
            Kind::Word => self.text().eq_ignore_ascii_case(expected),
            _ => false,
        }
    }

    fn take(&mut self, expected: &str) -> bool {
        let found = self.is(expected);
        if found {
            self.at += 1;
        }
        found
    }

    fn fail<T>(&self, message: Message) -> Result<T, Error> {
        Err(Error::from(message).at(self.token().span))
    }

    fn unexpected<T>(&self, wanted: Message) -> Result<T, Error> {
        self.fail(match self.token().kind {
            Kind::End => say::ends_early(wanted),
            _ if self.is("or") => say::no_or(),
            _ if self.is("not") || self.is("!=") => say::no_negation(),
            _ if self.is("limit") => say::limit_needs_order(),
            _ => say::unexpected(wanted, self.text()),
        })
    }

    fn expect(&mut self, expected: &str) -> Result<(), Error> {
        if self.take(expected) { Ok(()) } else { self.unexpected(say::want_word(expected)) }
    }

    /// Whether the next word is this keyword, and not a field of the same name.
    fn take_keyword(&mut self, keyword: &str) -> bool {
        let is_field = self.fields.iter().any(|field| field.name == self.text());
        let compared = self.tokens.get(self.at + 1).is_some_and(|next| match next.kind {
            Kind::Sign(sign) => sign != "?",
            _ => ["in", "between", "like"].iter().any(|word| next.span.of(self.source).eq_ignore_ascii_case(word)),
        });
        !(is_field && compared) && self.take(keyword)
    }

    fn query(&mut self) -> Result<(), Error> {
        if self.token().kind == Kind::End {
            return self.fail(say::empty());
        }
        self.take_keyword("where");
        while !self.first()? {
            self.condition()?;
            if !self.take("and") {
                let comma = self.take(",");
                if !self.first()? && comma {
                    self.at -= 1;
                }
                break;
            }
        }
        self.take(";");
        if self.token().kind == Kind::End { Ok(()) } else { self.unexpected(say::want_and()) }
    }

    fn field(&mut self) -> Result<usize, Error> {
        let name = match &self.token().kind {
            Kind::Word if !self.is("not") => self.text(),
            Kind::Quoted(name) => name,
            _ => return self.unexpected(say::want_field()),
        };
        let Some(index) = self.fields.iter().position(|field| field.name == name) else {
            let names: Vec<&str> = self.fields.iter().map(|field| field.name.as_str()).collect();
            let known: Arg = names.iter().copied().collect();
            let message = if names.is_empty() { say::no_fields(name) } else { say::unknown_field(name, known) };
            return Err(Error::from(message).at(self.token().span).suggest_nearest(name, &names));
        };
        self.at += 1;
        Ok(index)
    }

    fn condition(&mut self) -> Result<(), Error> {
        let first = self.at;
        let field = self.field()?;
        let mut condition = Condition { field, ..Condition::default() };
        if self.take("=") {
            condition.one_of = Some(vec![self.operand(field, Role::Equal)?]);
        } else if self.take("in") {
            self.within(&mut condition)?;
        } else if self.take("between") {
            condition.low = self.bound(field, Role::Low, true)?;
            self.expect("and")?;
            condition.high = self.bound(field, Role::High, true)?;
        } else if self.take(">") {
            condition.low = self.bound(field, Role::Low, false)?;
        } else if self.take(">=") {
            condition.low = self.bound(field, Role::Low, true)?;
        } else if self.take("<") {
            condition.high = self.bound(field, Role::High, false)?;
        } else if self.take("<=") {
            condition.high = self.bound(field, Role::High, true)?;
        } else if self.is("like") {
            self.like(&mut condition)?;
        } else {
            return self.unexpected(say::want_comparison());
        }
        self.written.push(Written { field, tokens: self.tokens[first..self.at].to_vec() });
        let span = Span::new(self.tokens[first].span.start, self.tokens[self.at - 1].span.end);
        match self.query.conditions.iter_mut().find(|earlier| earlier.field == field) {
            None => self.query.conditions.push(condition),
            Some(earlier) => {
                tighten(earlier, condition).ok_or(Error::from(say::repeated(&self.fields[field].name)).at(span))?
            }
        }
        Ok(())
    }

    fn bound(&mut self, field: usize, role: Role, included: bool) -> Result<Option<Bound>, Error> {
        let (declared, span) = (&self.fields[field], self.token().span);
        if declared.is_address() {
            return self.fail(say::address_bound(&declared.name));
        }
        let operand = self.operand(field, role)?;
        if let Some(first_id) = operand.text().and_then(|text| declared.first_id_of_time(text)) {
            return Err(Error::from(say::time_for_id(&declared.name)).at(span).suggest(format!("'{first_id}'")));
        }
        Ok(Some(Bound { operand, included }))
    }

    /// What follows `in`: a stretch of time up to now, a subnet or a list.
    fn within(&mut self, condition: &mut Condition) -> Result<(), Error> {
        let declared = &self.fields[condition.field];
        if self.is("last") {
            return self.recent(condition);
        }
        if let Kind::Quoted(text) = &self.token().kind {
            if !declared.is_address() {
                return self.fail(say::subnet_needs_ip(&declared.name));
            }
            condition.subnet = Some(Subnet::parse(text).map_err(|error| error.at(self.token().span))?);
            self.at += 1;
        } else {
            condition.one_of = Some(self.list(condition.field)?);
        }
        Ok(())
    }

    /// The caller gives both ends, as for `between ? and ?`.
    fn recent(&mut self, condition: &mut Condition) -> Result<(), Error> {
        let (field, declared) = (condition.field, &self.fields[condition.field]);
        if declared.span().is_none() {
            return self.fail(say::last_needs_time(&declared.name));
        }
        let start = self.tokens[self.at - 1].span.start;
        self.at += 1;
        if self.token().kind != Kind::Word {
            return self.unexpected(say::want_duration());
        }
        let mut written = self.token().span;
        let has_unit = !self.text().ends_with(|last: char| last.is_ascii_digit());
        self.at += 1;
        if !has_unit && self.token().kind == Kind::Word && !self.is("and") {
            written.end = self.token().span.end;
            self.at += 1;
        }
        let text = written.of(self.source);
        let counted = if text.starts_with(char::is_alphabetic) { format!("1{text}") } else { text.to_owned() };
        condition.recent = Some(units::duration(&counted).map_err(|error| error.at(written))?.max(1));
        let mut bound = |role, span| {
            self.query.parameters.push(Parameter { field, role, ty: declared.ty(), span });
            Some(Bound { operand: Operand::Parameter(self.query.parameters.len() - 1), included: true })
        };
        condition.low = bound(Role::Low, Span::new(start, written.end));
        condition.high = bound(Role::High, Span::new(written.end, written.end));
        Ok(())
    }

    fn list(&mut self, field: usize) -> Result<Vec<Operand>, Error> {
        if self.is("?") {
            return Err(Error::from(say::list_length()).at(self.token().span).suggest("(?, ?, ?)"));
        }
        self.expect("(")?;
        let mut list = vec![self.operand(field, Role::Equal)?];
        while self.take(",") {
            if list.len() == MAX_LIST_LENGTH {
                return self.fail(say::long_list(MAX_LIST_LENGTH));
            }
            list.push(self.operand(field, Role::Equal)?);
        }
        self.expect(")")?;
        Ok(list)
    }

    /// In a pattern only a last `%` is a wildcard. `_` is itself, since keys are full of them.
    fn like(&mut self, condition: &mut Condition) -> Result<(), Error> {
        let field = &self.fields[condition.field];
        if field.ty() != Type::Text {
            return self.fail(say::like_needs_text(&field.name));
        }
        self.at += 1;
        let span = self.token().span;
        let operand = self.operand(condition.field, Role::Prefix)?;
        let Some(pattern) = operand.text() else {
            condition.prefix = Some(operand);
            return Ok(());
        };
        let mut text = String::new();
        let mut open = false;
        let mut letters = pattern.chars().peekable();
        while let Some(letter) = letters.next() {
            match letter {
                '%' => open = true,
                _ if open => return Err(Error::from(say::like_prefix_only()).at(span)),
                '\\' => text.push(letters.next_if(|next| "%_\\".contains(*next)).unwrap_or('\\')),
                _ => text.push(letter),
            }
        }
        if !open {
            let with_wildcard = format!("'{}%'", pattern.trim_end_matches('*').replace('\'', "''"));
            return Err(Error::from(say::like_needs_wildcard()).at(span).suggest(with_wildcard));
        }
        condition.prefix = Some(Operand::Value(Value::Text(text)));
        Ok(())
    }

    fn operand(&mut self, field: usize, role: Role) -> Result<Operand, Error> {
        let declared = &self.fields[field];
        let span = self.token().span;
        if self.is("?") && self.query.parameters.len() >= MAX_PARAMETERS {
            return self.fail(say::many_parameters(MAX_PARAMETERS));
        }
        if self.take("?") {
            let ty = if role == Role::Count { Type::Int } else { declared.ty() };
            self.query.parameters.push(Parameter { field, role, ty, span });
            return Ok(Operand::Parameter(self.query.parameters.len() - 1));
        }
        let text = match &self.token().kind {
            Kind::Quoted(text) => text,
            Kind::Word if self.text().starts_with(|first: char| first.is_ascii_digit() || "-+".contains(first)) => {
                self.text()
            }
            Kind::Word if declared.ty() == Type::Text && role != Role::Count && !self.is("and") => {
                let quoted = format!("'{}'", self.text());
                return Err(Error::from(say::text_needs_quotes()).at(span).suggest(quoted));
            }
            _ => return self.unexpected(say::want_value()),
        };
        let value = if role == Role::Count {
            let count = text.parse::<i32>().ok().filter(|&count| count > 0);
            Value::Number(count.ok_or(Error::from(say::bad_count(text)).at(span))?.into())
        } else if declared.ty() != Type::Text {
            declared.read(text).map_err(|error| error.at(span))?
        } else if text.len() > MAX_VALUE_LENGTH {
            return self.fail(say::value_too_long(text.len(), MAX_VALUE_LENGTH));
        } else {
            Value::Text(text.to_owned())
        };
        self.at += 1;
        Ok(Operand::Value(value))
    }

    /// Reads `newest N` or one of its other forms, if it comes next.
    fn first(&mut self) -> Result<bool, Error> {
        let span = self.token().span;
        let newest = self.take_keyword("newest") || self.take_keyword("latest");
        self.query.first = Some(if newest || self.take_keyword("oldest") {
            // The count is read after the field that follows it, since a `?` belongs to a field.
            let count_at = self.at;
            if self.token().kind != Kind::End {
                self.at += 1;
            }
            let field = if self.take("by") { self.field()? } else { self.clock(span)? };
            let end = std::mem::replace(&mut self.at, count_at);
            let count = self.operand(field, Role::Count)?;
            self.at = end;
            First { field, newest, count }
        } else if self.take_keyword("order") {
            self.expect("by")?;
            let field = self.field()?;
            let newest = !self.take("asc") && self.take("desc");
            self.expect("limit")?;
            First { field, newest, count: self.operand(field, Role::Count)? }
        } else {
            return Ok(false);
        });
        Ok(true)
    }

    /// The field that `newest` goes by when none is named: the only time, or else the only sequence.
    fn clock(&self, span: Span) -> Result<usize, Error> {
        let has_time = self.fields.iter().any(|field| field.ty() == Type::Time);
        let is_clock = |field: &Field| if has_time { field.ty() == Type::Time } else { field.moves_with_time() };
        let mut clocks = (0..self.fields.len()).filter(|&index| is_clock(&self.fields[index]));
        match (clocks.next(), clocks.next()) {
            (Some(only), None) => Ok(only),
            _ => Err(Error::from(say::newest_by_what()).at(span)),
        }
    }
}

/// Adds a later condition to an earlier one on the same field. `None` if they say the same kind of
/// thing and a `?` hides which is tighter.
fn tighten(earlier: &mut Condition, later: Condition) -> Option<()> {
    tighten_bound(&mut earlier.low, later.low, Ordering::Greater)?;
    tighten_bound(&mut earlier.high, later.high, Ordering::Less)?;
    match (&mut earlier.one_of, later.one_of) {
        (Some(kept), Some(list)) => {
            if kept.iter().chain(&list).any(|operand| operand.value().is_none()) {
                return None;
            }
            kept.retain(|operand| list.contains(operand));
        }
        (kept @ None, list) => *kept = list,
        _ => {}
    }
    earlier.recent = earlier.recent.or(later.recent);
    if let Some(subnet) = later.subnet {
        match earlier.subnet.map_or(Some(subnet), |kept| kept.within(subnet)) {
            Some(both) => earlier.subnet = Some(both),
            None => earlier.one_of = Some(Vec::new()),
        }
    }
    if let Some(prefix) = later.prefix {
        match &earlier.prefix {
            Some(kept) if kept.text()?.starts_with(prefix.text()?) => {}
            Some(kept) if !prefix.text()?.starts_with(kept.text()?) => earlier.one_of = Some(Vec::new()),
            _ => earlier.prefix = Some(prefix),
        }
    }
    Some(())
}

fn tighten_bound(kept: &mut Option<Bound>, later: Option<Bound>, tighter: Ordering) -> Option<()> {
    let Some(later) = later else { return Some(()) };
    let order = match kept {
        Some(kept) => later.operand.value()?.cmp(kept.operand.value()?),
        None => tighter,
    };
    if order == tighter || (order.is_eq() && !later.included) {
        *kept = Some(later);
    }
    Some(())
}
