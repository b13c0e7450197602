//! A class's constants and methods, and the statements in them.

use super::piece::{Form, Piece, Rank};
use super::{Frame, Java, MAX_STEPS, Variable};
use crate::base::words::java as say;
use crate::key::fields::Type;
use crate::key::syntax::lexer::TokenKind;

const MODIFIERS: [&str; 6] = ["public", "private", "protected", "static", "final", "synchronized"];

#[derive(Clone)]
pub(super) struct Method {
    name: String,
    returns: String,
    /// They have no values.
    parameters: Vec<Variable>,
    /// The first token of its body.
    body: usize,
    /// Whether another method calls it.
    is_helper: bool,
}

/// How a statement ends.
enum Flow {
    /// With the value that it assigned or computed, which is the key if nothing follows.
    Next(Option<Piece>),
    Return(Piece),
}

impl Java<'_> {
    /// The key of loose statements, or else of the one method that no other calls.
    pub(super) fn program(&mut self) -> Option<Piece> {
        let last = self.block()?;
        let entries: Vec<Method> =
            self.methods.iter().filter(|method| !method.is_helper && method.returns != "void").cloned().collect();
        let key = match (last, &entries[..]) {
            (Flow::Return(key) | Flow::Next(Some(key)), []) => key,
            (_, [entry]) => {
                let arguments: Option<Vec<Piece>> = entry.parameters.iter().map(|each| self.parameter(each)).collect();
                self.run(entry, &arguments?)?
            }
            (_, [first, second, ..]) => {
                return self.fail(self.span_from(0), |_, _| say::several_methods(&first.name, &second.name));
            }
            (Flow::Next(None), []) => return None,
        };
        self.settled(key)
    }

    /// The field that a parameter of the entry stands for.
    fn parameter(&mut self, parameter: &Variable) -> Option<Piece> {
        let (ty, form) = match parameter.ty.as_str() {
            "String" | "CharSequence" => (Type::Text, Form::Plain),
            "UUID" => (Type::Text, Form::Uuid),
            "long" | "Long" => (Type::Long, Form::Plain),
            "int" | "Integer" => (Type::Int, Form::Plain),
            "Date" | "Instant" | "Timestamp" => (Type::Time, Form::Date),
            "byte[]" => {
                self.assume(say::takes_utf8(&parameter.name));
                (Type::Text, Form::Utf8)
            }
            _ => return Some(Piece::atom(&parameter.name, Form::Bean)),
        };
        self.learn(&self.field(&parameter.name), ty);
        Some(self.field_for(&parameter.name, &parameter.name)?.as_form(form))
    }

    /// `None` also if the paste has no such method.
    pub(super) fn helper(&self, name: &str, arguments: usize) -> Option<Method> {
        let mut alike =
            self.methods.iter().filter(|method| method.name == name && method.parameters.len() == arguments);
        alike.next().filter(|_| alike.next().is_none()).cloned()
    }

    pub(super) fn run(&mut self, method: &Method, arguments: &[Piece]) -> Option<Piece> {
        let (caller, outer) = (self.at, self.variables.len());
        for (parameter, argument) in method.parameters.iter().zip(arguments) {
            let value = Some(self.converted(argument.clone(), &parameter.ty)?);
            self.variables.push(Variable { value, ..parameter.clone() });
        }
        let callers = self.frame;
        self.frame = Some(Frame { members: callers.map_or(outer, |frame| frame.members), locals: outer });
        self.at = method.body;
        let Flow::Return(value) = self.block()? else { return None };
        let value = self.converted(value, &method.returns)?;
        self.variables.truncate(outer);
        self.frame = callers;
        self.at = caller;
        Some(value)
    }

    /// Statements up to a `return`, a closing brace or the end.
    fn block(&mut self) -> Option<Flow> {
        let mut last = None;
        while *self.peek(0) != TokenKind::End && !self.sees(0, '}') {
            self.steps += 1;
            if self.steps >= MAX_STEPS {
                return self.fail_at_limit();
            }
            match self.statement()? {
                Flow::Next(value) => last = value.or(last),
                returned => return Some(returned),
            }
        }
        Some(Flow::Next(last))
    }

    fn statement(&mut self) -> Option<Flow> {
        while self.skip_modifier() {
            self.is_java = true;
        }
        let is_keyword = |java: &Self, word: &str, next: char| java.sees_word(word) && java.sees(1, next);
        let is_followed_by_name = matches!(self.peek(1), TokenKind::Name(_));
        if (self.sees_word("import") || self.sees_word("package")) && is_followed_by_name {
            return self.skip_past(';');
        }
        if self.sees_word("class") && is_followed_by_name {
            // Its closing brace ends the paste.
            return self.skip_past('{');
        }
        if is_keyword(self, "if", '(') {
            return self.guard();
        }
        if is_keyword(self, "try", '{') {
            return self.attempt();
        }
        if self.sees_word("return") {
            (self.at, self.is_java) = (self.at + 1, true);
            return self.expression(Rank::Bitwise).filter(|_| self.ends_statement()).map(Flow::Return);
        }
        let value = match self.declaration() {
            Some(variable) if self.sees(0, '(') => return self.define(variable),
            Some(variable) => self.initialise(variable)?,
            None => Some(self.assignment_or_call()?),
        };
        self.ends_statement().then_some(Flow::Next(value))
    }

    fn ends_statement(&mut self) -> bool {
        let has_semicolon = self.eat(';');
        self.is_java |= has_semicolon;
        has_semicolon || *self.peek(0) == TokenKind::End
    }

    fn skip_modifier(&mut self) -> bool {
        if self.sees(0, '@') && matches!(self.peek(1), TokenKind::Name(_)) {
            self.at += 2;
            self.skip_brackets('(', ')');
            return true;
        }
        let is_modifier =
            MODIFIERS.iter().any(|word| self.sees_word(word)) && matches!(self.peek(1), TokenKind::Name(_));
        self.at += usize::from(is_modifier);
        is_modifier
    }

    fn skip_past(&mut self, mark: char) -> Option<Flow> {
        self.is_java = true;
        self.at += self.tokens[self.at..].iter().position(|token| token.kind == TokenKind::Mark(mark))? + 1;
        Some(Flow::Next(None))
    }

    /// Skips what is in brackets, if they open here.
    fn skip_brackets(&mut self, opening: char, closing: char) {
        let mut depth = usize::from(self.eat(opening));
        while depth > 0 && *self.peek(0) != TokenKind::End {
            depth = depth + usize::from(self.sees(0, opening)) - usize::from(self.sees(0, closing));
            self.at += 1;
        }
    }

    /// An `if` that only throws changes no key. Any other has no translation.
    fn guard(&mut self) -> Option<Flow> {
        let start = self.at;
        (self.at, self.is_java) = (start + 1, true);
        self.skip_brackets('(', ')');
        let has_braces = self.eat('{');
        if !self.sees_word("throw") {
            self.at = start;
            return None;
        }
        self.skip_past(';').filter(|_| !has_braces || self.eat('}'))
    }

    /// The `catch` of a `try` is for an algorithm or a charset that every JVM has.
    fn attempt(&mut self) -> Option<Flow> {
        (self.at, self.is_java, self.depth) = (self.at + 2, true, self.depth + 1);
        let flow = if self.depth > super::MAX_DEPTH { self.fail_at_limit() } else { self.block() }?;
        self.depth -= 1;
        if matches!(flow, Flow::Next(_)) {
            self.expect('}')?;
            while self.sees_word("catch") {
                self.at += 1;
                self.skip_brackets('(', ')');
                self.skip_brackets('{', '}');
            }
        }
        Some(flow)
    }

    /// `Type name`, if that is what comes.
    fn declaration(&mut self) -> Option<Variable> {
        let start = self.at;
        let mut ty = self.name()?;
        while self.sees(0, '.') && matches!(self.peek(1), TokenKind::Name(_)) {
            self.at += 1;
            ty = self.name()?;
        }
        if self.sees(0, '[') && self.sees(1, ']') {
            self.at += 2;
            ty += "[]";
        }
        let Some(name) =
            self.name().filter(|_| ty != "new" && ['=', ';', '(', ',', ')'].iter().any(|&mark| self.sees(0, mark)))
        else {
            self.at = start;
            return None;
        };
        Some(Variable { name, ty, value: None })
    }

    fn define(&mut self, Variable { name, ty: returns, .. }: Variable) -> Option<Flow> {
        self.expect('(')?;
        let mut parameters = Vec::new();
        while !self.eat(')') {
            while self.skip_modifier() {}
            parameters.push(self.declaration()?);
            self.eat(',');
        }
        self.at += self.tokens[self.at..].iter().position(|token| token.kind == TokenKind::Mark('{'))?;
        let body = self.at + 1;
        self.skip_brackets('{', '}');
        let is_call = |at: &usize| {
            let is_member = at.checked_sub(1).is_some_and(|before| self.tokens[before].kind == TokenKind::Mark('.'));
            self.tokens[*at].kind == TokenKind::Name(name.clone())
                && self.tokens[at + 1].kind == TokenKind::Mark('(')
                && !is_member
        };
        let is_helper = (0..self.tokens.len() - 1).filter(is_call).count() > 1;
        self.methods.push(Method { name, returns, parameters, body, is_helper });
        self.is_java = true;
        Some(Flow::Next(None))
    }

    /// The outer `None` is a failure.
    fn initialise(&mut self, mut variable: Variable) -> Option<Option<Piece>> {
        self.is_java |= self.sees(0, '=') || self.sees(0, ';');
        if self.eat('=') {
            let value = if variable.ty == "byte[]" && self.eat('{') {
                self.byte_list()
            } else {
                self.expression(Rank::Bitwise)
            }?;
            variable.value = Some(self.converted(value, &variable.ty)?);
        }
        self.variables.push(variable.clone());
        Some(variable.value)
    }

    fn assignment_or_call(&mut self) -> Option<Piece> {
        let place = if let TokenKind::Name(name) = self.peek(0) { self.variable(name) } else { None };
        if place.is_some_and(|place| self.is_changing_member(place)) {
            return self.fail(self.span_from(self.at), |name, line| say::changes(name, line));
        }
        let (place, operator) = match (place, self.peek(1)) {
            (Some(place), TokenKind::Mark('=')) => (place, None),
            (Some(place), &TokenKind::Mark(operator)) if self.sees(2, '=') => (place, Some(operator)),
            _ => return self.expression(Rank::Bitwise),
        };
        self.at += 2 + usize::from(operator.is_some());
        let Variable { ty, value: old, .. } = self.variables[place].clone();
        let mut value = self.expression(Rank::Bitwise)?;
        if let Some(operator) = operator {
            value = self.binary(old?, operator, value)?;
            // Such an assignment casts its result.
            if ty == "int" && self.ty(&value) != Type::Int {
                value = Piece::call("int", &[&value.text]);
            }
        }
        self.variables[place].value = Some(self.converted(value, &ty)?);
        self.variables[place].value.clone()
    }

    /// A value as a variable of this type holds it.
    fn converted(&mut self, value: Piece, ty: &str) -> Option<Piece> {
        match (ty, value.form) {
            ("String", Form::Digest) => return Some(self.digest_as_hex(&value)),
            ("byte[]", Form::Digest) => return Some(Piece::plain(value.text.replacen('(', "_bytes(", 1))),
            ("String", _) => self.learn(&value, Type::Text),
            ("Date" | "Instant" | "Timestamp", Form::Plain) => {
                self.learn(&value, Type::Time);
                return Some(value.as_form(Form::Date));
            }
            ("UUID", Form::Plain) => return Some(value.as_form(Form::Uuid)),
            ("byte", Form::Plain) => return Some(Piece::call("int8", &[&value.text]).as_form(Form::Narrow)),
            ("short", Form::Plain) => return Some(Piece::call("int16", &[&value.text]).as_form(Form::Narrow)),
            ("int" | "Integer" | "long" | "Long", Form::Narrow | Form::Char) | ("float" | "double", _) => return None,
            ("char" | "Character", form) if form != Form::Char => return None,
            ("int" | "Integer", _) => self.learn(&value, Type::Int),
            ("long" | "Long", _) if self.ty(&value) == Type::Int => return Some(Piece::call("long", &[&value.text])),
            ("long" | "Long", _) => self.learn(&value, Type::Long),
            _ => {}
        }
        Some(value)
    }
}
