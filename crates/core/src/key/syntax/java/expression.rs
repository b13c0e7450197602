//! Java's expressions, with its operators' ranks and its rule for `+`.

use super::methods::LONG_MAX;
use super::piece::{Form, Piece, Rank};
use super::{Java, MAX_DEPTH};
use crate::base::words::{java as say, key};
use crate::key::fields::Type;
use crate::key::reference;
use crate::key::syntax::lexer::{self, TokenKind, quote_text};

impl Java<'_> {
    /// An expression whose operators rank at least `least` in Java.
    pub(super) fn expression(&mut self, least: Rank) -> Option<Piece> {
        let mut left = self.unary()?;
        let mut bitwise = None;
        loop {
            let TokenKind::Mark(mark) = *self.peek(0) else { return Some(left) };
            let (rank, right_rank) = match mark {
                '&' | '^' => (Rank::Bitwise, Rank::Shift),
                '≪' | '≫' | '⋙' => (Rank::Shift, Rank::Join),
                '+' | '-' => (Rank::Join, Rank::Product),
                '*' | '/' | '%' => (Rank::Product, Rank::Atom),
                _ => return Some(left),
            };
            if rank < least {
                return Some(left);
            }
            if rank == Rank::Bitwise && *bitwise.get_or_insert(mark) != mark {
                return None;
            }
            self.at += 1;
            let right = self.expression(right_rank)?;
            left = self.binary(left, mark, right)?;
        }
    }

    pub(super) fn binary(&mut self, left: Piece, mark: char, right: Piece) -> Option<Piece> {
        if let Some(size) = self.add_sizes(&left, mark, &right) {
            return Some(size);
        }
        if mark == '-' && left.form == Form::FromEnd && left.text.is_empty() {
            return Some(Piece { text: right.text, ..left });
        }
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        let piece = if mark == '+' { self.sum(left, right) } else { self.arithmetic(&left, mark, &right) };
        self.bounded(piece?)
    }

    fn operand(&mut self, piece: Piece) -> Option<Piece> {
        let piece = self.settled(piece)?;
        match piece.form {
            // Java would print the array's address.
            Form::Plain if self.is_array(&piece) => None,
            Form::Plain | Form::Char => Some(piece),
            Form::Uuid => Some(Piece::plain(piece.text)),
            _ => None,
        }
    }

    fn sum(&mut self, left: Piece, right: Piece) -> Option<Piece> {
        for name in [&left, &right].into_iter().filter_map(|piece| piece.field.as_ref()) {
            let is_time = self.declared.iter().any(|field| field.name == *name && field.ty() == Type::Time);
            if is_time && self.typed.iter().all(|typed| typed.0 != *name) {
                self.assume(say::takes_millis(name));
            }
        }
        let is_string = |piece: &Piece| piece.form == Form::Plain && self.ty(piece) == Type::Text;
        let is_unsure = |piece: &Piece| {
            let is_known = |name: &String| {
                self.typed.iter().any(|typed| typed.0 == *name) || self.declared.iter().any(|field| field.name == *name)
            };
            piece.field.as_ref().is_some_and(|name| !is_known(name))
        };
        if [&left, &right].iter().any(|piece| is_string(piece) && !is_unsure(piece)) {
            return self.join(&[left, right], Form::Plain);
        }
        let are_joined = is_string(&left) || is_string(&right);
        self.rely_on_type(&left);
        self.rely_on_type(&right);
        if are_joined {
            return self.join(&[left, right], Form::Plain);
        }
        let are_numbers = [&left, &right].iter().all(|piece| piece.form == Form::Plain && self.ty(piece).is_number());
        are_numbers.then(|| Piece::call("add", &[&left.text, &right.text]))
    }

    fn arithmetic(&mut self, left: &Piece, mark: char, right: &Piece) -> Option<Piece> {
        if left.form != Form::Plain || right.form != Form::Plain {
            return None;
        }
        if mark == '-' && left.text == LONG_MAX {
            self.learn(right, Type::Long);
            return Some(Piece::call("reverse_time", &[&right.text]));
        }
        self.rely_on_type(left);
        self.rely_on_type(right);
        let (rank, left_rank, right_rank) = match mark {
            '-' => (Rank::Difference, Rank::Difference, Rank::Product),
            '&' | '^' | '≪' | '≫' | '⋙' => (Rank::Bitwise, Rank::Atom, Rank::Atom),
            '*' | '/' | '%' => (Rank::Product, Rank::Product, Rank::Atom),
            _ => return None,
        };
        let text = format!("{} {} {}", left.within(left_rank), lexer::spelling(mark), right.within(right_rank));
        Some(Piece { rank, ..Piece::plain(text) })
    }

    /// The pieces side by side, as text or bytes.
    pub(super) fn join(&self, pieces: &[Piece], form: Form) -> Option<Piece> {
        let pieces: Vec<&Piece> = pieces.iter().filter(|piece| piece.text != "\"\"").collect();
        let mut items: Vec<String> = pieces.iter().map(|piece| piece.within(Rank::Join)).collect();
        let Some(first) = pieces.first() else { return Some(Piece::atom("\"\"", form)) };
        let mut rank = if pieces.len() == 1 { first.rank } else { Rank::Join };
        if pieces.iter().take(2).all(|piece| self.ty(piece).is_number()) {
            items[0] = format!("text({})", first.text);
            rank = if pieces.len() == 1 { Rank::Atom } else { Rank::Join };
        }
        let is_value =
            |piece: &&Piece| matches!(piece.form, Form::Plain | Form::Utf8 | Form::Narrow | Form::Char | Form::Uuid);
        pieces.iter().all(is_value).then(|| Piece { rank, ..Piece::atom(items.join(" + "), form) })
    }

    fn unary(&mut self) -> Option<Piece> {
        self.depth += 1;
        let piece = if self.depth > MAX_DEPTH { self.fail_at_limit() } else { self.signed_or_cast() };
        self.depth -= 1;
        piece
    }

    fn signed_or_cast(&mut self) -> Option<Piece> {
        if self.eat('-') {
            let of = self.unary().filter(|of| of.form == Form::Plain)?;
            return Some(Piece::plain(format!("-{}", of.within(Rank::Atom))));
        }
        if let (TokenKind::Mark('('), TokenKind::Name(cast), TokenKind::Mark(')')) =
            (self.peek(0), self.peek(1), self.peek(2))
            && let Some(index) = ["byte", "short", "int", "long"].iter().position(|name| name == cast)
        {
            (self.at, self.is_java) = (self.at + 3, true);
            let of = self.unary()?;
            if of.form == Form::Char && index == 0 {
                return of.as_byte();
            }
            let of = Some(of).filter(|of| of.form == Form::Plain)?;
            self.learn(&of, Type::Long);
            let call = Piece::call(["int8", "int16", "int", "long"][index], &[&of.text]);
            return Some(call.as_form(if index < 2 { Form::Narrow } else { Form::Plain }));
        }
        let start = self.at;
        let mut piece = self.primary()?;
        while self.eat('.') {
            let name = self.name()?;
            let span = self.span_from(start);
            self.is_java = true;
            let arguments = if self.eat('(') { Some(self.list(')')?) } else { None };
            let member = self.member(&piece, &name, arguments.as_deref()).and_then(|piece| self.bounded(piece));
            piece = member.or_else(|| self.fail(span, |text, line| key::unknown_java(text, line)))?;
        }
        Some(piece)
    }

    fn primary(&mut self) -> Option<Piece> {
        let start = self.at;
        let token = self.tokens.get(start)?.clone();
        self.at += 1;
        match token.kind {
            TokenKind::Number(text) => lexer::number(&text, true).is_ok().then(|| Piece::plain(text)),
            TokenKind::Quoted(value) => {
                let form = if token.span.of(self.source).starts_with('\'') { Form::Char } else { Form::Plain };
                Some(Piece::atom(quote_text(&value.joined()), form))
            }
            TokenKind::Mark('(') => {
                let doubts = self.doubts.len();
                let inside = self.expression(Rank::Bitwise).filter(|_| self.eat(')'))?;
                // A number has no methods, so that `+` joined strings.
                if self.sees(0, '.') && inside.rank == Rank::Join {
                    self.doubts.truncate(doubts);
                }
                Some(inside)
            }
            TokenKind::Name(name) if name == "new" && matches!(self.peek(0), TokenKind::Name(_)) => self.construction(),
            TokenKind::Name(name) if self.eat('(') => self.bare_call(&name, start),
            TokenKind::Name(name) => self.named(name, start),
            TokenKind::Mark(_) | TokenKind::Invalid(_) | TokenKind::End => None,
        }
    }

    fn named(&mut self, name: String, start: usize) -> Option<Piece> {
        if let Some(place) = self.variable(&name) {
            if self.is_changing_member(place) {
                return self.fail(self.span_from(start), |name, line| say::changes(name, line));
            }
            return self.variables[place].value.clone();
        }
        let is_declared = self.declared.iter().any(|field| field.name == name);
        if is_declared || !name.starts_with(char::is_uppercase) {
            return self.field_for(&name, &name);
        }
        if name == "UTF_8" {
            return Some(Piece::plain("\"UTF-8\""));
        }
        if self.sees(0, '.') {
            return Some(Piece::atom(name, Form::Class));
        }
        self.fail(self.span_from(start), |name, line| say::unknown_constant(name, line))
    }

    /// A method of the paste, one that was imported statically, or in a line of both languages one of our functions.
    fn bare_call(&mut self, name: &str, start: usize) -> Option<Piece> {
        let span = self.span_from(start);
        let arguments = self.list(')')?;
        if let Some(method) = self.helper(name, arguments.len()) {
            return self.run(&method, &arguments);
        }
        let is_ours = !self.source.contains(';') && reference::entries().into_iter().any(|entry| entry.name() == name);
        if is_ours {
            return Some(Piece::call(
                name,
                &arguments.iter().map(|argument| argument.text.as_str()).collect::<Vec<_>>(),
            ));
        }
        let class = Piece::atom(if name == "toBytes" { "Bytes" } else { "" }, Form::Class);
        let called = self.member(&class, name, Some(&arguments));
        called.or_else(|| self.fail(span, |_, line| say::unknown_helper(name, line)))
    }

    /// What follows `new`.
    fn construction(&mut self) -> Option<Piece> {
        let start = self.at - 1;
        let mut class = self.name()?;
        while self.eat('.') {
            class = self.name()?;
        }
        self.is_java = true;
        if class == "byte" {
            ['[', ']', '{'].into_iter().try_for_each(|mark| self.expect(mark))?;
            return self.byte_list();
        }
        let span = self.span_from(start);
        self.expect('(')?;
        let arguments = self.list(')')?;
        let made = self.member(&Piece::atom(class, Form::Class), "new", Some(&arguments));
        made.or_else(|| self.fail(span, |text, line| key::unknown_java(text, line)))
    }

    /// The bytes up to a closing brace.
    pub(super) fn byte_list(&mut self) -> Option<Piece> {
        let bytes: Option<Vec<Piece>> = self.list('}')?.iter().map(Piece::as_byte).collect();
        self.join(&bytes?, Form::Plain)
    }

    fn list(&mut self, closing: char) -> Option<Vec<Piece>> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            if !items.is_empty() {
                self.expect(',')?;
            }
            items.push(self.expression(Rank::Bitwise)?);
        }
        Some(items)
    }
}
