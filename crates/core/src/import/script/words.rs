//! Bash's quotes and variables.

use std::collections::BTreeMap;

use super::split_word;

/// How much text a script's variables may expand to.
pub(crate) const MOST_EXPANDED: usize = 32 << 20;

/// How deep `${A:-${B:-…}}` may nest.
const DEEPEST: usize = 16;

#[derive(Clone, Default)]
pub struct Word {
    pub text: String,
    /// The first thing in it whose value the script does not give. It stands in `text` as it was typed.
    pub unknown: Option<String>,
}

impl Word {
    pub fn unknown(typed: &str) -> Word {
        Word { text: typed.to_owned(), unknown: Some(typed.chars().take(40).collect()) }
    }

    pub fn append(&mut self, more: &Word) {
        self.text += &more.text;
        if self.unknown.is_none() {
            self.unknown.clone_from(&more.unknown);
        }
    }
}

pub enum Token {
    Word(Word),
    /// `<<END`. Variables are filled in unless the mark has quotes.
    HereDocument {
        mark: String,
        expands: bool,
    },
    /// `|`, `;` or `&`, which end a command.
    Separator,
    /// `>` or `<`, with the name of its file.
    Redirection,
}

#[derive(Default)]
pub struct Variables {
    pub values: BTreeMap<String, Word>,
    pub expanded: usize,
}

/// Each method gives `None` for a quote or a bracket that is never closed.
pub struct Lexer<'a, 'v> {
    pub rest: &'a str,
    variables: &'v mut Variables,
    depth: usize,
}

impl<'a, 'v> Lexer<'a, 'v> {
    pub fn new(rest: &'a str, variables: &'v mut Variables) -> Lexer<'a, 'v> {
        Lexer { rest, variables, depth: 0 }
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn letter(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn until(&mut self, close: char) -> Option<&'a str> {
        let (inside, rest) = self.rest.split_once(close)?;
        self.rest = rest;
        Some(inside)
    }

    /// Whether the line ends after any blanks and comment.
    pub(crate) fn is_at_line_end(&mut self) -> bool {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
        self.rest.is_empty() || self.rest.starts_with('\n')
    }

    pub(crate) fn token(&mut self) -> Option<Token> {
        if self.eat("<<<") {
            return Some(Token::Separator);
        }
        if self.eat("<<-") || self.eat("<<") {
            self.rest = self.rest.trim_start_matches(' ');
            let expands = !self.rest.starts_with(['\'', '"', '\\']);
            return Some(Token::HereDocument { mark: self.word()?.text, expands });
        }
        if ["2>", "1>", "&>", ">", "<"].iter().any(|mark| self.eat(mark)) {
            self.rest = self.rest.trim_start_matches(['>', '&', ' ']);
            return self.word().map(|_| Token::Redirection);
        }
        if ["|", ";", "&", "(", ")"].iter().any(|mark| self.eat(mark)) {
            return Some(Token::Separator);
        }
        self.word().map(Token::Word)
    }

    fn word(&mut self) -> Option<Word> {
        self.unquoted(&[' ', '\t', '\n', '|', ';', '&', '<', '>', '(', ')'])
    }

    fn unquoted(&mut self, ends: &[char]) -> Option<Word> {
        let mut word = Word::default();
        while !self.rest.is_empty() && !self.rest.starts_with(ends) {
            if self.eat("'") {
                word.text += self.until('\'')?;
            } else if self.eat("\"") {
                word.append(&self.expanding(Some('"'))?);
            } else if self.eat("\\") {
                word.text.extend(self.letter().filter(|&letter| letter != '\n'));
            } else {
                self.letter_or_expansion(&mut word)?;
            }
        }
        Some(word)
    }

    /// The inside of double quotes or, with no `close`, the whole of a here-document.
    pub(crate) fn expanding(&mut self, close: Option<char>) -> Option<Word> {
        let mut word = Word::default();
        while self.rest.chars().next() != close {
            if !self.eat("\\") {
                self.letter_or_expansion(&mut word)?;
            } else if self.rest.starts_with(|next| matches!(next, '\\' | '$' | '`') || Some(next) == close) {
                word.text.extend(self.letter());
            } else if !self.eat("\n") {
                word.text.push('\\');
            }
        }
        self.letter();
        Some(word)
    }

    fn letter_or_expansion(&mut self, word: &mut Word) -> Option<()> {
        let start = self.rest;
        let value = match self.letter()? {
            '`' => self.until('`').map(|_| None)?,
            '$' if self.eat("(") => self.until(')').map(|_| None)?,
            '$' if self.eat("{") => self.braced()?,
            '$' if self.rest.starts_with(['@', '*', '#', '?', '$']) => self.letter().map(|_| None)?,
            '$' if !split_word(self.rest).0.is_empty() => self.variable(),
            letter => {
                word.text.push(letter);
                return Some(());
            }
        };
        word.append(&value.unwrap_or_else(|| Word::unknown(&start[..start.len() - self.rest.len()])));
        Some(())
    }

    fn variable(&mut self) -> Option<Word> {
        let (name, rest) = split_word(self.rest);
        self.rest = rest;
        let value = self.variables.values.get(name)?;
        self.variables.expanded = self.variables.expanded.saturating_add(value.text.len());
        (self.variables.expanded <= MOST_EXPANDED).then(|| value.clone())
    }

    /// `${NAME}`, or `${NAME:-default}`, for which the environment is taken to be empty. The inner
    /// `None` is a value that is not known.
    fn braced(&mut self) -> Option<Option<Word>> {
        let value = self.variable();
        if self.eat("}") {
            return Some(value);
        }
        let replaces_empty = self.eat(":");
        if self.depth == DEEPEST || !(self.eat("-") || self.eat("=")) {
            return self.until('}').map(|_| None);
        }
        self.depth += 1;
        let default = self.unquoted(&['}'])?;
        self.depth -= 1;
        let value = value.filter(|value| !(replaces_empty && value.text.is_empty()));
        self.eat("}").then(|| value.or(Some(default)))
    }
}
