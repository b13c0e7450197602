//! A whole key on each line.

use super::{KEY_HEADINGS, Output, RowReader};
use crate::bytes::{ByteSet, MAX_KEY_LENGTH};
use crate::import::lines::{is_chatter, is_row_count};
use crate::import::{Notation, Options};
use crate::sample::{SampleRows, identifier, same_name};
use crate::words::import as say;

const MOST_TITLES: usize = 20;

/// Where the keys begin. Lines count from 1.
pub(super) struct Start {
    pub header: Option<u64>,
    pub first_key: u64,
}

/// Finds the titles and the heading above a list. Any text can be a key, so a line is taken for one
/// of those only if it is unlike all the lines below.
pub(super) fn start(head: &[&str], options: &Options) -> Start {
    let lines: Vec<(&str, u64)> =
        head.iter().map(|line| unquote(line.trim())).zip(1..).filter(|line| !line.0.is_empty()).take(200).collect();
    let mut at = lines.iter().take_while(|line| is_chatter(line.0)).count();
    if options.header != Some(false) && options.notation != Notation::Plain {
        let is_prose = |line: &(&str, u64)| line.0.contains(' ') || line.0.starts_with('#');
        let prose = lines[at..].iter().take_while(|line| is_prose(line)).count();
        let below = &lines[at + prose..];
        let is_alone = below.len() > prose.max(2) && !below.iter().any(|line| is_prose(line) && !is_chatter(line.0));
        let known = lines.iter().take(MOST_TITLES).position(|line| is_known_heading(line.0, options));
        match known.filter(|&known| known <= at + prose) {
            Some(known) => at = known,
            None if prose <= MOST_TITLES && is_alone => at += prose,
            None => {}
        }
    }
    let Some(&(first, number)) = lines.get(at) else { return Start { header: None, first_key: 1 } };
    if options.header.unwrap_or_else(|| is_known_heading(first, options) || is_odd_one_out(first, &lines[at + 1..])) {
        Start { header: Some(number), first_key: number + 1 }
    } else {
        Start { header: None, first_key: number }
    }
}

fn is_known_heading(line: &str, options: &Options) -> bool {
    KEY_HEADINGS.into_iter().chain(options.fields.iter().map(String::as_str)).any(|name| same_name(name, line))
}

/// A word above lines that all have digits, and that are not spelt with its letters.
fn is_odd_one_out(first: &str, below: &[(&str, u64)]) -> bool {
    let has_digit = |line: &str| line.contains(|c: char| c.is_ascii_digit());
    let alphabet: ByteSet = below.iter().flat_map(|line| line.0.bytes()).collect();
    let is_word = identifier(first) == first && !has_digit(first) && first.len() > 1;
    let foreign = first.bytes().filter(|&byte| !alphabet.contains(byte)).count();
    let alike = below.iter().all(|line| has_digit(line.0) && !line.0.contains("\\x"));
    is_word && below.len() >= 3 && alike && foreign * 2 >= first.len()
}

/// The text between the double quotes that a spreadsheet put around a line.
pub(super) fn unquote(line: &str) -> &str {
    let quoted = line.strip_prefix('=').unwrap_or(line);
    quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(line)
}

/// Takes `0a1f`, `0x0A1F` and `0a 1f`.
pub(super) fn read_hex(text: &str, key: &mut Vec<u8>) -> Option<()> {
    let text = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    let mut digits = text.chars().filter(|&c| c != ' ').map(|c| c.to_digit(16));
    while let Some(high) = digits.next() {
        key.push((high? * 16 + digits.next()??) as u8);
    }
    Some(())
}

pub(super) struct Reader {
    start: Start,
    /// Whether the keys are wrapped in quotes: all of the first are, or those that hold a comma.
    quoted: bool,
    /// Whether keys have spaces, so that one may look like a log line.
    spaced: bool,
    trimmed: bool,
}

impl Reader {
    pub fn open(head: &[&str], options: &Options, out: &mut Output) -> Reader {
        let start = start(head, options);
        out.reading.header = start.header;
        let keys =
            || head.iter().skip(start.first_key as usize - 1).map(|line| line.trim()).filter(|line| !line.is_empty());
        let is_quoted = |line: &str| unquote(line).len() < line.len();
        let by_need = keys().all(|line| is_quoted(line) == unquote(line).contains([',', '"']));
        let quoted = options.notation != Notation::Plain && keys().any(is_quoted) && (keys().all(is_quoted) || by_need);
        if quoted {
            out.note(say::quotes_removed());
        }
        let spaced = keys().filter(|line| line.contains(' ')).count() * 2 > keys().count();
        Reader { start, quoted, spaced, trimmed: false }
    }
}

impl RowReader for Reader {
    fn ordinary_lines(&mut self, number: u64, text: &str, out: &mut Output) -> (usize, usize) {
        match &mut out.chunk.rows {
            SampleRows::Keys(keys) if number >= self.start.first_key && out.notation != Notation::Hex => {
                rowkey_kernel::lines::cut_keys(text.as_bytes(), MAX_KEY_LENGTH, &mut keys.output())
            }
            _ => (0, 0),
        }
    }

    fn line(&mut self, number: u64, line: &str, out: &mut Output) {
        let key = if out.notation == Notation::Plain { line } else { line.trim().trim_start_matches('\u{FEFF}') };
        if key.is_empty() || Some(number) == self.start.header {
            return;
        }
        if number < self.start.first_key || (!self.spaced && (is_chatter(line) || is_row_count(line))) {
            return out.ignore(number, line);
        }
        if key.len() < line.len() && !std::mem::replace(&mut self.trimmed, true) {
            out.note(say::spaces_removed(number));
        }
        match if self.quoted { unquote(key) } else { key } {
            inner if inner.len() < key.len() && inner.contains('"') => {
                out.add_key(number, &inner.replace("\"\"", "\""))
            }
            key => out.add_key(number, key),
        }
    }
}
