//! Translates pasted Java into the key language, to offer in place of a syntax error.
//!
//! It runs the Java on expressions instead of values: each variable holds the key expression for its value. Where the
//! bytes depend on something that the paste does not say, it asks instead of offering a translation.

mod expression;
mod methods;
mod objects;
mod other_languages;
mod piece;
mod statements;

use self::objects::Object;
use self::piece::{Form, Piece, Rank};
use self::statements::Method;
use super::lexer::{self, Token, TokenKind, quote_name};
use super::parser;
use crate::base::error::{Error, Span};
use crate::base::time::Zone;
use crate::base::words::balance::sentences;
use crate::base::words::{Arg, Message, java as say, key};
use crate::key::fields::{Field, FieldKind, Type};

/// Each call compiles its arguments to learn their types, so the translation is kept this short.
const MAX_LENGTH: usize = 2_000;
const MAX_DEPTH: usize = 32;
/// Helper methods that call each other twice would otherwise take for ever.
const MAX_STEPS: usize = 5_000;

pub struct Translation {
    pub key: String,
    /// The name and the type of each field that the Java gives a type, unless it is declared so already.
    pub fields: Vec<(String, &'static str)>,
    /// What it takes for granted.
    assumptions: Vec<Message>,
}

/// If `source` is a program, an error that says so, with its translation if there is one.
pub(crate) fn explain(source: &str, fields: &[Field]) -> Option<Error> {
    let whole = Span::new(0, source.len());
    if let Some(language) = other_languages::recognise(source) {
        return Some(Error::from(say::other_language(language)).at(whole));
    }
    Some(match translate(source, fields)? {
        Err(error) => error,
        Ok(Translation { key, fields, assumptions }) => {
            let declared = fields.iter().map(|(name, ty)| say::typed(name, *ty));
            let mut more = Vec::from_iter((!fields.is_empty()).then(|| say::declares(declared.collect::<Arg>())));
            more.extend(assumptions);
            let more = more.into_iter().reduce(sentences).unwrap_or_else(say::is_exact);
            Error::from(key::java(more)).at(whole).suggest(key)
        }
    })
}

/// `None` if `source` is not Java.
pub fn translate(source: &str, fields: &[Field]) -> Option<Result<Translation, Error>> {
    if source.len() > lexer::MAX_SOURCE_LENGTH {
        return None;
    }
    // A later line may show a value's type, as `putLong` does. The first reading only gathers those.
    let mut first = Java::new(source, fields, Vec::new());
    first.program();
    let mut java = Java::new(source, fields, first.typed);
    let key = java.program().filter(|key| matches!(key.form, Form::Plain | Form::Utf8 | Form::Narrow));
    if !java.is_java {
        return None;
    }
    let Some(key) = key.filter(|_| java.doubts.is_empty()) else { return Some(Err(java.refusal())) };
    if key.text.matches("random(").count() > java.draws.max(source.matches("random(").count()) {
        return Some(Err(Error::from(say::draw_used_twice()).at(Span::new(0, source.len()))));
    }
    let used = super::field_names(&key.text);
    let is_news = |(name, ty): &(String, Type)| {
        let declared = fields.iter().find(|field| field.name == *name);
        used.contains(name) && declared.is_none_or(|field| field.ty().is_number() != ty.is_number())
    };
    let name_of = |ty: Type| {
        if ty == Type::Time {
            "time"
        } else if ty.is_number() {
            "integer"
        } else {
            "text"
        }
    };
    let fields =
        java.typed.iter().filter(|typed| is_news(typed)).map(|(name, ty)| (name.clone(), name_of(*ty))).collect();
    Some(Ok(Translation { key: key.text, fields, assumptions: java.assumptions }))
}

struct Java<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    at: usize,
    depth: usize,
    steps: usize,
    /// The design's fields.
    declared: &'a [Field],
    /// The types that the Java itself gives to fields. They win over the design's.
    typed: Vec<(String, Type)>,
    methods: Vec<Method>,
    /// The class's constants, and then the running method's variables.
    variables: Vec<Variable>,
    /// Where the class's end and the running method's start, while one runs.
    frame: Option<Frame>,
    /// Each field, and the Java that it stands for.
    origins: Vec<(String, String)>,
    /// How many random numbers were drawn.
    draws: usize,
    objects: Vec<Object>,
    /// Whether anything was read that only Java has.
    is_java: bool,
    /// Why reading stopped.
    failure: Option<Error>,
    /// Fields whose unknown type decides some bytes.
    doubts: Vec<String>,
    assumptions: Vec<Message>,
}

#[derive(Clone, Copy)]
struct Frame {
    members: usize,
    locals: usize,
}

#[derive(Clone)]
struct Variable {
    name: String,
    /// As it was declared, such as `long` or `byte[]`.
    ty: String,
    value: Option<Piece>,
}

impl<'a> Java<'a> {
    fn new(source: &'a str, declared: &'a [Field], typed: Vec<(String, Type)>) -> Java<'a> {
        Java {
            source,
            tokens: lexer::tokens(&without_comments(source)),
            at: 0,
            depth: 0,
            steps: 0,
            declared,
            typed,
            methods: Vec::new(),
            variables: Vec::new(),
            frame: None,
            origins: Vec::new(),
            draws: 0,
            objects: Vec::new(),
            is_java: false,
            failure: None,
            doubts: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    fn peek(&self, ahead: usize) -> &TokenKind {
        self.tokens.get(self.at + ahead).map_or(&TokenKind::End, |token| &token.kind)
    }

    fn sees(&self, ahead: usize, mark: char) -> bool {
        *self.peek(ahead) == TokenKind::Mark(mark)
    }

    fn sees_word(&self, word: &str) -> bool {
        matches!(self.peek(0), TokenKind::Name(name) if name == word)
    }

    fn eat(&mut self, mark: char) -> bool {
        let found = self.sees(0, mark);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, mark: char) -> Option<()> {
        self.eat(mark).then_some(())
    }

    fn name(&mut self) -> Option<String> {
        let TokenKind::Name(name) = self.peek(0).clone() else { return None };
        self.at += 1;
        Some(name)
    }

    /// From the start of the token at `first` to the end of the last one read.
    fn span_from(&self, first: usize) -> Span {
        let token = |index: usize| self.tokens[index.min(self.tokens.len() - 1)].span;
        Span::new(token(first).start, token(self.at.saturating_sub(1).max(first)).end)
    }

    /// Notes why there is no translation, unless something further inside has.
    fn fail<T>(&mut self, span: Span, message: impl FnOnce(&str, usize) -> Message) -> Option<T> {
        let line = self.source[..span.start].matches('\n').count() + 1;
        let text = span.of(self.source);
        self.failure.get_or_insert_with(|| Error::from(message(text, line)).at(span));
        None
    }

    fn fail_at_limit<T>(&mut self) -> Option<T> {
        self.fail(Span::new(0, self.source.len()), |_, _| say::past_limits(MAX_DEPTH, MAX_STEPS, MAX_LENGTH))
    }

    /// The piece, unless it has grown too long.
    fn bounded(&mut self, piece: Piece) -> Option<Piece> {
        if piece.text.len() > MAX_LENGTH { self.fail_at_limit() } else { Some(piece) }
    }

    fn refusal(mut self) -> Error {
        if let Some(name) = self.doubts.first().filter(|_| self.failure.is_none()) {
            return Error::from(say::unknown_type(name)).at(Span::new(0, self.source.len()));
        }
        let at = self.span_from(self.at).start.min(self.source.trim_end().len());
        let start = self.source[..at].rfind('\n').map_or(0, |end| end + 1);
        let line = self.source[start..].lines().next().unwrap_or_default();
        let start = start + (line.len() - line.trim_start().len());
        self.fail::<()>(Span::new(start, start + line.trim().len()), |text, line| key::unknown_java(text, line));
        self.failure.expect("it was just set")
    }

    fn assume(&mut self, assumption: Message) {
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }

    /// The field that a name of the Java stands for, whatever its case and underscores.
    fn field(&self, name: &str) -> Piece {
        let alike = |field: &&Field| field.name.replace('_', "").eq_ignore_ascii_case(&name.replace('_', ""));
        let declared =
            self.declared.iter().find(|field| field.name == name).or_else(|| self.declared.iter().find(alike));
        let name = declared.map_or(name, |field| &field.name);
        let mut piece = Piece { field: Some(name.to_owned()), ..Piece::plain(quote_name(name)) };
        // Where the design says otherwise, the translation must not give the bytes of the design's type.
        match (self.typed.iter().find(|typed| typed.0 == name).map(|typed| typed.1), declared.map(Field::ty)) {
            (Some(Type::Int), _) => piece.text = format!("int({})", piece.text),
            (Some(Type::Text), Some(ty)) if ty != Type::Text => piece.text = format!("text({})", piece.text),
            (Some(Type::Long | Type::Time), Some(Type::Text)) => piece.text = format!("long({})", piece.text),
            _ => {}
        }
        piece
    }

    /// The field for a value of the Java, unless another of its values has that field already.
    fn field_for(&mut self, name: &str, origin: &str) -> Option<Piece> {
        let piece = self.field(name);
        let field = piece.field.clone()?;
        match self.origins.iter().find(|(known, _)| *known == field).cloned() {
            Some((_, other)) if other != origin => {
                let span = self.span_from(self.at.saturating_sub(1));
                return self.fail(span, |_, _| say::one_field_for_two(&other, origin, &field));
            }
            Some(_) => {}
            None => self.origins.push((field, origin.to_owned())),
        }
        Some(piece)
    }

    /// The place of the variable that a name means here. A method does not see those of its caller.
    fn variable(&self, name: &str) -> Option<usize> {
        let is_seen = |place: &usize| self.frame.is_none_or(|frame| !(frame.members..frame.locals).contains(place));
        (0..self.variables.len()).rev().filter(is_seen).find(|&place| self.variables[place].name == name)
    }

    /// Whether a variable is the class's, and something in the paste gives it a second value.
    fn is_changing_member(&self, place: usize) -> bool {
        let name = TokenKind::Name(self.variables[place].name.clone());
        let is_assignment = |tokens: &&[Token]| match [&tokens[1].kind, &tokens[2].kind] {
            [TokenKind::Mark('='), next] => *next != TokenKind::Mark('='),
            [TokenKind::Mark(first), TokenKind::Mark(second)] => {
                "+-*/%^&".contains(*first) && (*second == '=' || second == first)
            }
            _ => false,
        };
        let assignments = self.tokens.windows(3).filter(|tokens| tokens[0].kind == name).filter(is_assignment);
        self.frame.is_some_and(|frame| place < frame.members) && assignments.count() > 1
    }

    /// Notes that a piece has this type, if it is a field that has none yet.
    fn learn(&mut self, piece: &Piece, ty: Type) {
        if let Some(name) = piece.field.as_ref().filter(|name| self.typed.iter().all(|typed| typed.0 != **name)) {
            self.typed.push((name.clone(), ty));
        }
    }

    /// Notes that the bytes depend on whether a piece is a string, an `int` or a `long`.
    fn rely_on_type(&mut self, piece: &Piece) {
        let Some(name) = piece.field.as_ref().filter(|name| self.typed.iter().all(|typed| typed.0 != **name)) else {
            return;
        };
        match self.declared.iter().find(|field| field.name == *name) {
            None => self.doubts.push(name.clone()),
            Some(field) if field.ty() == Type::Long => self.assume(say::takes_long(name)),
            Some(_) => {}
        }
    }

    fn compile(&self, piece: &Piece) -> Option<(Vec<Field>, crate::key::Expr)> {
        let field = |name: String| {
            let declared = self.declared.iter().find(|field| field.name == name);
            match self.typed.iter().find(|typed| typed.0 == name).map(|typed| typed.1) {
                Some(ty) if ty.is_number() && declared.is_none_or(|field| !field.ty().is_number()) => {
                    let time = FieldKind::Time { from: 0, span: 1, zone: Zone::default() };
                    Field::new(
                        &name,
                        if ty == Type::Time { time } else { FieldKind::Integer { min: None, max: None, skew: 0.0 } },
                    )
                }
                _ => declared.cloned().unwrap_or_else(|| Field::text(&name)),
            }
        };
        let fields: Vec<Field> = super::field_names(&piece.text).into_iter().map(field).collect();
        let (mut parts, _) = parser::parse(&piece.within(Rank::Atom), &fields).ok()?;
        Some((fields, parts.swap_remove(0)))
    }

    /// Text, unless it compiles to something else.
    fn ty(&self, piece: &Piece) -> Type {
        self.compile(piece).map_or(Type::Text, |(_, expr)| expr.ty)
    }
}

/// Comments become spaces, so that every place stays where it was.
fn without_comments(source: &str) -> String {
    let (mut code, mut rest) = (String::new(), source);
    while let Some(first) = rest.chars().next() {
        let comment = match rest.get(..2) {
            Some("//") => rest.find('\n').unwrap_or(rest.len()),
            Some("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ => 0,
        };
        let length = match first {
            _ if comment > 0 => comment,
            '"' | '\'' => literal_length(rest, first),
            _ => first.len_utf8(),
        };
        code += &if comment > 0 { " ".repeat(length) } else { rest[..length].to_owned() };
        rest = &rest[length..];
    }
    code
}

fn literal_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, letter) in text.char_indices().skip(1) {
        if letter == quote && !is_escaped {
            return at + 1;
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    text.len()
}
