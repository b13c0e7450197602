//! CSV, TSV and their kin.

use rowkey_kernel::lines::{CellCutter, unquoted};

use super::cells::{self, CellSplitter};
use super::layout::Layout;
use super::{Output, RowReader};
use crate::base::error::Error;
use crate::base::words::import as say;
use crate::data::sample::SampleRows;
use crate::import::Options;
use crate::import::lines::{LONGEST_LINE, Taken, is_chatter};

/// The most lines that one record may run over. Past that, its opening quote was a stray.
const MOST_LINES: usize = 200;

/// A record that is still inside quotes.
struct OpenRecord {
    text: String,
    first_line: u64,
    lines: usize,
}

pub(super) struct CsvReader {
    layout: Layout,
    /// The header's text. Files that were joined repeat it.
    header: String,
    /// Takes ordinary lines, many at a time.
    cutter: CellCutter,
    /// Takes all the others.
    splitter: CellSplitter,
    open: Option<OpenRecord>,
}

impl CsvReader {
    pub fn open(layout: Layout, options: &Options, out: &mut Output) -> Result<CsvReader, Error> {
        out.set_columns(&layout.headings, options)?;
        if layout.headings.len() > 1 {
            out.reading.delimiter = Some(layout.delimiter);
        }
        if layout.has_header {
            out.reading.header = Some(layout.first_line);
        }
        Ok(CsvReader {
            header: String::new(),
            cutter: CellCutter::new(layout.delimiter, layout.headings.len()),
            splitter: CellSplitter::new(layout.delimiter),
            open: None,
            layout,
        })
    }

    /// Whether this line is past the header, and continues no record.
    fn is_between_rows(&self, number: u64) -> bool {
        self.open.is_none() && number > self.layout.first_line
    }

    /// Whether the cells just cut fill the columns. A delimiter after the last cell or heading is no fault.
    fn fits(&self) -> bool {
        let headings = &self.layout.headings;
        let cells = &self.splitter.cells;
        if cells.len() >= headings.len() {
            cells.iter().skip(headings.len()).all(<[u8]>::is_empty)
        } else {
            self.layout.has_header && headings[cells.len()..].iter().all(String::is_empty)
        }
    }

    /// Adds the cells just cut from `record`.
    fn add(&self, number: u64, record: &str, out: &mut Output) {
        let cells = &self.splitter.cells;
        if self.fits() {
            out.add_row(number, |column, cell| {
                if column < cells.len() {
                    cell.extend_from_slice(cells.get(column));
                }
            });
        } else if cells.len() == 1 && (record.starts_with('#') || is_chatter(record)) {
            out.ignore(number, record);
        } else {
            out.skipped.add(number, say::ragged_row(cells.len(), self.layout.headings.len()));
        }
    }

    fn continue_record(&mut self, mut record: OpenRecord, line: &str, out: &mut Output) {
        record.text.push('\n');
        record.text.push_str(line);
        record.lines += 1;
        let is_closed = line.contains('"') && self.splitter.split(&record.text);
        if is_closed && self.fits() {
            self.add(record.first_line, &record.text, out);
        } else if is_closed || record.lines > MOST_LINES || record.text.len() > LONGEST_LINE {
            self.give_up_record(&record, out);
        } else {
            self.open = Some(record);
        }
    }

    /// Reads a record's lines one by one, so that a stray quote costs only its own row.
    fn give_up_record(&mut self, record: &OpenRecord, out: &mut Output) {
        for (line, number) in record.text.lines().zip(record.first_line..) {
            if cells::is_blank(line, self.layout.delimiter) {
                continue;
            }
            if self.splitter.split(line) {
                self.add(number, line, out);
            } else {
                out.skipped.add(number, say::open_quote());
            }
        }
    }
}

impl RowReader for CsvReader {
    fn line(&mut self, number: u64, line: &str, out: &mut Output) {
        if let Some(record) = self.open.take() {
            return self.continue_record(record, line, out);
        }
        if cells::is_blank(line, self.layout.delimiter) {
            return;
        }
        if number == self.layout.first_line && self.layout.has_header {
            line.clone_into(&mut self.header);
        } else if number < self.layout.first_line || line == self.header {
            out.ignore(number, line);
        } else if self.splitter.split(line) {
            self.add(number, line, out);
        } else {
            self.open = Some(OpenRecord { text: line.to_owned(), first_line: number, lines: 1 });
        }
    }

    fn ordinary_lines(&mut self, number: u64, text: &str, out: &mut Output) -> Taken {
        let SampleRows::Columns(columns) = &mut out.chunk.rows else { return Taken::default() };
        if !self.is_between_rows(number) || self.layout.delimiter == b' ' {
            return Taken::default();
        }
        let mut columns: Vec<_> = columns.iter_mut().map(|(_, cells)| cells.output()).collect();
        self.cutter.cut(text.as_bytes(), self.header.as_bytes(), &mut columns)
    }

    fn skippable_lines(&self, number: u64, text: &str) -> Taken {
        if self.is_between_rows(number) { unquoted(text.as_bytes()) } else { Taken::default() }
    }

    fn end_record(&mut self, out: &mut Output) {
        if let Some(record) = self.open.take() {
            self.give_up_record(&record, out);
        }
    }
}
