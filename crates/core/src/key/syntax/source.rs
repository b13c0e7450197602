//! What an editor can know of an expression from its tokens alone, valid or not.

use super::lexer::{self, MAX_SOURCE_LENGTH, Token, TokenKind, quote_name};
use crate::base::error::Span;
use crate::base::lists::distinct;

/// The names that an expression uses as fields, each once, in the order written.
pub fn field_names(source: &str) -> Vec<String> {
    distinct(field_tokens(source).into_iter().map(|(name, _)| name))
}

/// The expression with a field renamed. Strings and functions of the same name stay as they are.
pub fn rename(source: &str, old: &str, new: &str) -> String {
    let uses = field_tokens(source).into_iter().filter(|(name, _)| name == old);
    uses.rev().fold(source.to_owned(), |source, (_, span)| span.replace(&source, &quote_name(new)))
}

/// What the outermost `+` joins. For a valid key these are the spans of its parts.
pub fn part_spans(source: &str) -> Vec<Span> {
    let mut depth = 0_usize;
    let tokens = tokens(source);
    let parts = tokens.split(|token| {
        match token.kind {
            TokenKind::Mark('(' | '[') => depth += 1,
            TokenKind::Mark(')' | ']') => depth = depth.saturating_sub(1),
            _ => {}
        }
        token.kind == TokenKind::End || depth == 0 && token.kind == TokenKind::Mark('+')
    });
    parts.filter_map(|part| Some(Span::new(part.first()?.span.start, part.last()?.span.end))).collect()
}

fn tokens(source: &str) -> Vec<Token> {
    lexer::tokens(if source.len() > MAX_SOURCE_LENGTH { "" } else { source })
}

/// Leaves out functions, and the classes, methods and keywords of pasted Java.
fn field_tokens(source: &str) -> Vec<(String, Span)> {
    let tokens = tokens(source);
    let mut fields = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let TokenKind::Name(name) = &token.kind else { continue };
        let is_member = index > 0 && tokens[index - 1].kind == TokenKind::Mark('.');
        let is_field = match tokens[index + 1].kind {
            TokenKind::Mark('.') => !name.starts_with(|c: char| c.is_ascii_uppercase()),
            TokenKind::Mark('(') => false,
            TokenKind::Name(_) => name != "new",
            _ => true,
        };
        if is_field && !is_member {
            fields.push((name.clone(), token.span));
        }
    }
    fields
}
