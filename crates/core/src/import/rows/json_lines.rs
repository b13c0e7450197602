//! JSON Lines: an object on each line. Numbers keep their digits, however many, and the members of
//! an inner object become columns named `outer_inner`.

use super::{MOST_COLUMNS, Output, RowReader};
use crate::bytes::Packed;
use crate::error::Error;
use crate::import::Options;
use crate::words::import as say;

/// How deep objects may nest.
const DEEPEST: usize = 32;

/// The object on a line, also where the lines are the items of one array.
fn object(line: &str) -> &str {
    line.trim().trim_start_matches(['[', '\u{FEFF}']).trim_end_matches([',', ']']).trim()
}

pub(super) fn recognises(head: &[&str]) -> bool {
    let mut lines = head.iter().map(|line| object(line)).filter(|line| !line.is_empty()).take(20);
    lines.any(|line| line.strip_prefix('{').is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with('"')))
}

/// The members of one object, in buffers that the next one reuses.
#[derive(Default)]
struct Members {
    names: Packed,
    values: Packed,
    path: Vec<u8>,
}

impl Members {
    fn read(&mut self, object: &str) -> Option<()> {
        self.names.clear();
        self.values.clear();
        self.path.clear();
        self.object(object.as_bytes(), 0)?.is_empty().then_some(())
    }

    /// Reads the object that `text` starts with, and returns what follows it.
    fn object<'a>(&mut self, text: &'a [u8], depth: usize) -> Option<&'a [u8]> {
        let mut rest = expect(text, b'{').filter(|_| depth < DEEPEST)?;
        if let Some(after) = expect(rest, b'}') {
            return Some(after);
        }
        let outer = self.path.len();
        loop {
            self.path.truncate(outer);
            rest = expect(string(expect(rest, b'"')?, &mut self.path)?, b':')?.trim_ascii_start();
            if rest.first() == Some(&b'{') {
                self.path.push(b'_');
                rest = self.object(rest, depth + 1)?;
            } else {
                self.names.push(&self.path);
                rest = self.values.push_with(|data| value(rest, data))?;
            }
            match expect(rest, b',') {
                Some(after) => rest = after,
                None => return expect(rest, b'}'),
            }
        }
    }
}

fn expect(text: &[u8], mark: u8) -> Option<&[u8]> {
    text.trim_ascii_start().strip_prefix(&[mark])
}

/// Appends a value as a cell: `null` is empty, and an array stays as it was written.
fn value<'a>(text: &'a [u8], cell: &mut Vec<u8>) -> Option<&'a [u8]> {
    let length = match text {
        [b'"', rest @ ..] => return string(rest, cell),
        [b'n', b'u', b'l', b'l', rest @ ..] => return Some(rest),
        [b'[', ..] => array_length(text)?,
        _ => text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count(),
    };
    cell.extend_from_slice(&text[..length]);
    (length > 0).then(|| &text[length..])
}

fn array_length(text: &[u8]) -> Option<usize> {
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    let end = text.iter().position(|&byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' if !in_string => depth += 1,
            b']' if !in_string => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    Some(end? + 1)
}

/// Appends the string whose opening quote came just before `text`, and returns what follows it.
fn string<'a>(mut text: &'a [u8], to: &mut Vec<u8>) -> Option<&'a [u8]> {
    loop {
        let (plain, rest) = text.split_at(text.iter().position(|&byte| byte == b'"' || byte == b'\\')?);
        to.extend_from_slice(plain);
        text = match rest {
            [b'"', rest @ ..] => return Some(rest),
            [_, b'u', rest @ ..] => unicode_escape(rest, to)?,
            [_, letter, rest @ ..] => {
                to.push(b"\"\\/\x08\x0C\n\r\t"[b"\"\\/bfnrt".iter().position(|known| known == letter)?]);
                rest
            }
            _ => return None,
        };
    }
}

fn unicode_escape<'a>(text: &'a [u8], to: &mut Vec<u8>) -> Option<&'a [u8]> {
    let unit = |digits: &[u8]| {
        digits.get(..4)?.iter().try_fold(0, |sum, &d| Some(sum * 16 + char::from(d).to_digit(16)? as u16))
    };
    let first = unit(text)?;
    let second = text[4..].strip_prefix(b"\\u").and_then(unit).unwrap_or_default();
    let letter = char::decode_utf16([first, second]).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
    to.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
    Some(&text[if letter.len_utf16() == 2 { 10 } else { 4 }..])
}

pub(super) struct Reader {
    /// The member that fills each column: every name that the first lines use.
    columns: Packed,
    members: Members,
}

impl Reader {
    pub fn open(head: &[&str], options: &Options, out: &mut Output) -> Result<Reader, Error> {
        let (mut columns, mut members) = (Packed::default(), Members::default());
        for line in head {
            if members.read(object(line)).is_some() {
                for name in members.names.iter() {
                    if columns.len() <= MOST_COLUMNS && columns.iter().all(|known| known != name) {
                        columns.push(name);
                    }
                }
            }
        }
        if columns.is_empty() {
            return Err(say::not_json_lines().into());
        }
        let headings: Vec<String> = columns.iter().map(|name| String::from_utf8_lossy(name).into_owned()).collect();
        out.set_columns(&headings, options)?;
        Ok(Reader { columns, members })
    }
}

impl RowReader for Reader {
    fn line(&mut self, number: u64, line: &str, out: &mut Output) {
        let object = object(line);
        if object.is_empty() {
            return;
        }
        if self.members.read(object).is_none() {
            return out.skipped.add(number, say::not_json_object());
        }
        let Members { names, values, .. } = &self.members;
        out.add_row(number, |column, data| {
            // Members nearly always come in the same order.
            let is_it = |&member: &usize| member < names.len() && names.get(member) == self.columns.get(column);
            if let Some(member) = Some(column).filter(is_it).or_else(|| (0..names.len()).find(is_it)) {
                data.extend_from_slice(values.get(member));
            }
        });
    }
}
