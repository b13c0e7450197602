//! Undoes what a terminal, a web page or an editor did to text, and leaves the spaces that belong to keys.

use std::borrow::Cow;

/// Drops a terminal's colour codes, and turns a web page's no-break spaces back into spaces.
pub(super) fn clean(text: &str) -> Cow<'_, str> {
    if memchr::memchr2(0x1B, 0xA0, text.as_bytes()).is_none() {
        return text.into();
    }
    let mut pieces = text.split('\x1B');
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        kept.push_str(piece.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |parts| parts.1));
    }
    kept.replace('\u{A0}', " ").into()
}

fn depth(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// How far HBase's output was indented after it was printed.
pub(super) fn indent(lines: &[&str]) -> usize {
    let is_cell = |line: &str| line.contains(" column=");
    let mut filled = lines.iter().copied().filter(|line| !line.trim().is_empty()).peekable();
    // A selection often starts after the first line's indent.
    filled.next_if(|line| depth(line) == 0 && !is_cell(line));
    // These are printed at the margin, so they show the indent even with prose around the paste.
    let is_heading = |line: &&str| match line.trim() {
        line if line.starts_with("ROW ") => line.ends_with("COLUMN+CELL"),
        line if line.starts_with("Name") => line.contains("\tRegion Server"),
        line => line.starts_with("Total number of splits ="),
    };
    // The shell itself puts one space before a scan's row.
    let added = |line: &str| depth(line).saturating_sub(usize::from(is_cell(line)));
    filled.clone().find(is_heading).map(depth).or_else(|| filled.map(added).min()).unwrap_or_default()
}

pub(super) fn unindent(line: &str, indent: usize) -> &str {
    &line[depth(line).min(indent)..]
}

pub(super) fn unindented<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let indent = indent(lines);
    lines.iter().map(|line| unindent(line, indent)).collect()
}

/// Whether a line has a `\xNN`. Where keys do, any byte may start or end one, and 0x20 prints as a space.
pub(super) fn has_escape(line: &str) -> bool {
    let is_escape = |four: &[u8]| four.starts_with(b"\\x") && four[2..].iter().all(u8::is_ascii_hexdigit);
    line.as_bytes().windows(4).any(is_escape)
}

/// How many spaces at each end of a line are not part of its key.
#[derive(Clone, Copy)]
pub(super) struct Padding {
    left: usize,
    right: usize,
}

impl Padding {
    /// Around text, every space is padding. Around binary keys, only those that all the lines share.
    pub fn of(keys: &[&str]) -> Padding {
        if !keys.iter().any(|key| has_escape(key)) {
            return Padding { left: usize::MAX, right: usize::MAX };
        }
        let shared = |trim: fn(&str) -> &str| {
            let least = keys.iter().map(|key| key.len() - trim(key).len()).min();
            least.filter(|_| keys.len() > 1).unwrap_or_default()
        };
        // A terminal fills lines out to one width.
        let is_filled_out = keys.iter().all(|key| key.len() == keys[0].len())
            && keys.iter().filter(|key| key.ends_with("  ")).count() * 2 > keys.len();
        Padding {
            left: shared(|key| key.trim_start_matches(' ')),
            right: if is_filled_out { usize::MAX } else { shared(|key| key.trim_end_matches(' ')) },
        }
    }

    /// Blanks other than 0x20 always go, since a key would have them as escapes.
    pub fn strip(self, line: &str) -> &str {
        let is_padding = |mut spaces: usize| {
            move |c: char| match c {
                ' ' if spaces == 0 => false,
                ' ' => {
                    spaces -= 1;
                    true
                }
                _ => c.is_whitespace() || c == '\u{FEFF}',
            }
        };
        line.trim_start_matches(is_padding(self.left)).trim_end_matches(is_padding(self.right))
    }
}
