//! Cuts a delimited record into cells. Beyond RFC 4180 it takes what people and spreadsheets write:
//! blanks around cells and their quotes, `="0123"`, Spark's `\"`, and a quote inside an unquoted cell.

/// Where a cell's text lies in its record.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    start: usize,
    end: usize,
    /// The byte that escapes a quote in it, and itself.
    escape: Option<u8>,
}

impl Cell {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// The text, with its escapes still in it.
    #[inline]
    pub fn raw(self, record: &str) -> &str {
        &record[self.start..self.end]
    }

    #[inline]
    pub fn append(self, record: &str, to: &mut Vec<u8>) {
        let text = self.raw(record).as_bytes();
        let Some(escape) = self.escape else { return to.extend_from_slice(text) };
        let mut bytes = text.iter().copied().peekable();
        while let Some(byte) = bytes.next() {
            to.push(bytes.next_if(|&next| byte == escape && (next == escape || next == b'"')).unwrap_or(byte));
        }
    }
}

/// Fills `cells`, and returns false if the record ends inside quotes. When the delimiter is a space,
/// a run of them counts as one.
pub(super) fn split(record: &str, delimiter: u8, cells: &mut Vec<Cell>) -> bool {
    cells.clear();
    let bytes = if delimiter == b' ' { record.trim_end() } else { record }.as_bytes();
    let is_blank = |byte: &&u8| **byte == b' ' || (**byte == b'\t' && !b"\t ".contains(&delimiter));
    let skip_spaces = |from: usize| from + bytes[from..].iter().take_while(is_blank).count();
    let mut at = 0;
    loop {
        let start = skip_spaces(at);
        let opening = start + usize::from(bytes.get(start) == Some(&b'='));
        let mut quoted = None;
        if bytes.get(opening) == Some(&b'"') {
            let whole = |cell: Cell| {
                let next = if delimiter == b' ' { cell.end + 1 } else { skip_spaces(cell.end + 1) };
                bytes.get(next).is_none_or(|&byte| byte == delimiter).then_some((cell, next))
            };
            let doubled = quoted_cell(bytes, opening + 1);
            quoted = doubled.and_then(whole).or_else(|| whole(backslashed_cell(bytes, opening + 1)?));
            if doubled.is_none() && quoted.is_none() {
                return false;
            }
        }
        let (cell, next) = quoted.unwrap_or_else(|| {
            let next = bytes[start..].iter().position(|&byte| byte == delimiter).map_or(bytes.len(), |n| start + n);
            (trimmed(record, start, next), next)
        });
        cells.push(cell);
        if next == bytes.len() {
            return true;
        }
        at = next + 1;
    }
}

/// The cell from `start` to `end` without the blanks around it, no-break spaces included.
#[inline]
fn trimmed(record: &str, start: usize, end: usize) -> Cell {
    let bytes = &record.as_bytes()[start..end];
    if bytes.first().is_none_or(u8::is_ascii_graphic) && bytes.last().is_none_or(u8::is_ascii_graphic) {
        return Cell { start, end, escape: None };
    }
    let text = record[start..end].trim_start();
    let start = end - text.len();
    Cell { start, end: start + text.trim_end().len(), escape: None }
}

/// The text from `start` to the closing quote.
fn quoted_cell(bytes: &[u8], start: usize) -> Option<Cell> {
    let mut at = start;
    loop {
        let end = at + bytes[at..].iter().position(|&byte| byte == b'"')?;
        if bytes.get(end + 1) != Some(&b'"') {
            return Some(Cell { start, end, escape: (at > start).then_some(b'"') });
        }
        at = end + 2;
    }
}

/// The same where a backslash escapes a quote.
fn backslashed_cell(bytes: &[u8], start: usize) -> Option<Cell> {
    let mut end = start;
    while *bytes.get(end)? != b'"' {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    Some(Cell { start, end, escape: Some(b'\\') })
}

/// Whether a line holds no values: it is empty, all delimiters, or a rule such as `+----+----+`.
#[inline]
pub(super) fn is_blank(line: &str, delimiter: u8) -> bool {
    let filler = |byte: u8| byte == delimiter || matches!(byte, b' ' | b'\t' | b'"');
    (line.bytes().all(filler) && line.matches('"').count().is_multiple_of(2))
        || (line.bytes().all(|byte| filler(byte) || b"-+=:|".contains(&byte)) && line.contains("---"))
}
