//! Queries as text, for those who edit and compare them.

use super::lex::{self, Kind, Token};
use crate::key::quote_name;

/// The query with a field renamed. A keyword or a value that is spelt like the field stays as it is.
pub fn rename(source: &str, old: &str, new: &str) -> String {
    let Ok(tokens) = lex::tokens(source) else { return source.to_owned() };
    let is = |token: &Token, word: &str| token.kind == Kind::Word && token.span.of(source).eq_ignore_ascii_case(word);
    let mut renamed = source.to_owned();
    for (index, pair) in tokens.windows(2).enumerate().rev() {
        let [token, next] = pair else { continue };
        let name = match &token.kind {
            Kind::Word => token.span.of(source),
            Kind::Quoted(name) => name,
            Kind::Sign(_) | Kind::End => continue,
        };
        let is_compared = matches!(next.kind, Kind::Sign("=" | "<" | "<=" | ">" | ">=" | "!="))
            || ["in", "between", "like"].iter().any(|word| is(next, word));
        let is_sorted_by = index > 0 && is(&tokens[index - 1], "by");
        if name == old && (is_compared || is_sorted_by) {
            renamed = token.span.replace(&renamed, &quote_name(new));
        }
    }
    renamed
}

/// Whether two queries differ only in spaces, quotes and the case of keywords.
pub(crate) fn same_query(one: &str, other: &str) -> bool {
    const KEYWORDS: &str = "and in last between like newest latest oldest order by asc desc limit where";
    let words = |source: &str| {
        let word = |token: Token| match token.kind {
            Kind::Word => {
                let text = token.span.of(source);
                KEYWORDS.split(' ').find(|keyword| keyword.eq_ignore_ascii_case(text)).unwrap_or(text).to_owned()
            }
            Kind::Quoted(text) => text,
            Kind::Sign(sign) => sign.to_owned(),
            Kind::End => String::new(),
        };
        lex::tokens(source).map_or_else(|_| vec![source.to_owned()], |tokens| tokens.into_iter().map(word).collect())
    };
    words(one) == words(other)
}
