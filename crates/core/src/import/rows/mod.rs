//! The formats that hold rows. Each is a [`RowReader`], which is given one line after another.

mod cells;
pub(super) mod count;
mod csv;
mod header;
pub(super) mod json_lines;
pub(super) mod key_list;
pub(super) mod layout;
pub(super) mod scan;
pub(super) mod titles;

use std::mem::take;

use super::importer::Sink;
use super::lines::{self, LONGEST_LINE, LineCutter, LineTaker, Taken};
use super::share::Found;
use super::{Format, Imported, Notation, Options, Reading, Share, Want, tidy};
use crate::base::bytes::{self, MAX_KEY_LENGTH, Packed};
use crate::base::error::Error;
use crate::base::words::{self, Arg, Message, import as say};
use crate::data::sample::{
    Coverage, DateOrder, Keeper, Problems, Sample, SampleRows, check_cell, is_reformatted_number, same_name,
};

/// The most columns that a sample may have.
const MOST_COLUMNS: usize = 5_000;
/// How many lines of titles may stand above the header.
const MOST_TITLES: usize = 20;
/// Headings that say that a column holds whole keys.
const KEY_HEADINGS: [&str; 8] = ["rowkey", "rowkeys", "row", "key", "keys", "hbaserowkey", "行键", "行鍵"];

trait RowReader {
    fn line(&mut self, number: u64, line: &str, out: &mut Output);

    /// Takes at speed the ordinary lines that `text` starts with, of which the first has this number.
    /// It must make of them just what `line` would.
    fn ordinary_lines(&mut self, _number: u64, _text: &str, _out: &mut Output) -> Taken {
        Taken::default()
    }

    /// The lines that `text` starts with, if skipping them changes nothing in how later ones are read. Only a
    /// file that [can be shared](RowStream::can_be_shared) is asked.
    fn skippable_lines(&self, _number: u64, _text: &str) -> Taken {
        Taken::default()
    }

    /// Ends a record that runs over several lines, since no more of it will come.
    fn end_record(&mut self, _out: &mut Output) {}

    /// Called after the last line.
    fn finish(&mut self, _out: &mut Output) {}
}

/// Where a reader puts what it finds.
struct Output {
    /// The rows since the last were passed on.
    chunk: Sample,
    skipped: Problems,
    coverage: Coverage,
    doubt: Option<Message>,
    reading: Reading,
    notation: Notation,
    /// The column whose cells are taken as whole keys.
    key_column: Option<usize>,
    /// Reused for that cell's text, and for the key that it spells.
    cell: Vec<u8>,
    key: Vec<u8>,
}

impl Output {
    fn add_key(&mut self, line: u64, text: &str) {
        if let Err(cause) = self.read_key(text) {
            return self.skipped.add(line, cause);
        }
        if let SampleRows::Keys(keys) = &mut self.chunk.rows {
            keys.push(&self.key);
            self.chunk.lines.push(line);
        }
    }

    fn read_key(&mut self, text: &str) -> Result<(), Message> {
        check_cell(text.as_bytes())?;
        if self.notation != Notation::Plain && text.ends_with(".0") && is_reformatted_number(text) {
            return Err(words::sample::reformatted_number(text));
        }
        self.key.clear();
        match self.notation {
            Notation::Escaped => bytes::parse_into(text, &mut self.key),
            Notation::Plain => self.key.extend_from_slice(text.as_bytes()),
            Notation::Hex => key_list::read_hex(text, &mut self.key).ok_or_else(|| say::not_hex(text))?,
        }
        match self.key.len() {
            0 => Err(say::empty_key()),
            length if length > MAX_KEY_LENGTH => Err(say::long_key(length, MAX_KEY_LENGTH)),
            _ => Ok(()),
        }
    }

    /// Adds a row whose cell in each column is appended by `cell`.
    #[inline]
    fn add_row(&mut self, line: u64, mut cell: impl FnMut(usize, &mut Vec<u8>)) {
        if let Some(column) = self.key_column {
            let mut text = take(&mut self.cell);
            text.clear();
            cell(column, &mut text);
            self.add_key(line, &String::from_utf8_lossy(&text));
            self.cell = text;
        } else if let SampleRows::Columns(columns) = &mut self.chunk.rows {
            for (index, (_, cells)) in columns.iter_mut().enumerate() {
                cells.push_with(|data| cell(index, data));
            }
            self.chunk.lines.push(line);
        }
    }

    fn ignore(&mut self, number: u64, line: &str) {
        self.reading.ignored.add_line(number, line);
    }

    fn note(&mut self, note: Message) {
        if !self.reading.notes.contains(&note) {
            self.reading.notes.push(note);
        }
    }

    /// Declares the columns of a format that has them, and settles whether one holds whole keys.
    fn set_columns(&mut self, headings: &[String], options: &Options) -> Result<(), Error> {
        if headings.len() > MOST_COLUMNS {
            return Err(say::many_columns(headings.len(), MOST_COLUMNS).into());
        }
        let names = layout::column_names(headings, &options.names);
        self.key_column = key_column(&names, options)?;
        self.reading.key_column = self.key_column.map(|column| names[column].clone());
        if self.key_column.is_none() {
            self.chunk.rows = SampleRows::Columns(names.iter().map(|name| (name.clone(), Packed::default())).collect());
        }
        self.reading.columns = names;
        Ok(())
    }
}

/// The column whose cells are whole keys, if any is.
fn key_column(names: &[String], options: &Options) -> Result<Option<usize>, Error> {
    let find = |wanted: &str| names.iter().position(|name| same_name(name, wanted));
    let listed = || names.iter().collect::<Arg>();
    match options.key_column.as_deref() {
        Some("") => Ok(None),
        Some(name) => match find(name) {
            Some(column) => Ok(Some(column)),
            None => Err(say::no_key_column(name, listed()).into()),
        },
        None if options.want == Want::Keys => match KEY_HEADINGS.into_iter().find_map(find) {
            Some(column) => Ok(Some(column)),
            None if names.len() == 1 => Ok(Some(0)),
            None => Err(say::which_column(listed()).into()),
        },
        None if options.fields.iter().any(|field| find(field).is_some()) => Ok(None),
        None => Ok(find("rowkey")),
    }
}

/// Hands a [`LineCutter`]'s lines to a reader.
struct LineFeeder<'a> {
    reader: &'a mut dyn RowReader,
    out: &'a mut Output,
    wants_rows: bool,
}

impl LineTaker for LineFeeder<'_> {
    fn line(&mut self, number: u64, line: &str) {
        if line.len() > LONGEST_LINE {
            self.reader.end_record(self.out);
            self.out.skipped.add(number, say::long_line(LONGEST_LINE));
        } else {
            // Files that were joined each bring their byte order mark.
            self.reader.line(number, line.strip_prefix('\u{FEFF}').unwrap_or(line), self.out);
        }
    }

    fn lines(&mut self, number: u64, text: &str) -> Taken {
        if !self.wants_rows {
            let skipped = self.reader.skippable_lines(number, text);
            if skipped.lines > 0 {
                return skipped;
            }
        }
        let taken = self.reader.ordinary_lines(number, text, self.out);
        rowkey_kernel::lines::number(number, taken.lines, &mut self.out.chunk.lines);
        taken
    }
}

/// Text in, rows out.
pub(super) struct RowStream {
    cutter: LineCutter,
    reader: Box<dyn RowReader>,
    out: Output,
    keeper: Keeper,
    /// How many blocks of text have come.
    blocks: usize,
}

impl RowStream {
    /// Prepares a reader from the first lines. They must then be pushed like the rest.
    pub fn open(format: Format, head: &str, options: &Options) -> Result<RowStream, Error> {
        let mut out = Output {
            chunk: Sample::new(SampleRows::Keys(Packed::default())),
            skipped: Problems::default(),
            coverage: Coverage::Fair,
            doubt: None,
            reading: Reading::default(),
            notation: options.notation,
            key_column: None,
            cell: Vec::new(),
            key: Vec::new(),
        };
        let lines = lines::split(head);
        let reader: Box<dyn RowReader> = match format {
            Format::Scan => Box::new(scan::ScanReader::open(&lines::split(&tidy::clean(head)), &mut out)),
            Format::Count => Box::new(count::CountReader::default()),
            Format::JsonLines => Box::new(json_lines::JsonLinesReader::open(&lines, options, &mut out)?),
            Format::Csv => {
                let layout = layout::find(&lines, options).ok_or_else(say::no_rows)?;
                Box::new(csv::CsvReader::open(layout, options, &mut out)?)
            }
            _ => Box::new(key_list::KeyListReader::open(&lines, options, &mut out)),
        };
        out.reading.formats.push(format);
        if !out.chunk.columns().is_empty() {
            out.chunk.date_order = options.date_order.unwrap_or_else(|| DateOrder::of(&lines));
        }
        Ok(RowStream { cutter: LineCutter::default(), reader, out, keeper: Keeper::default(), blocks: 0 })
    }

    /// The other formats' readers carry more from line to line, or would save nothing by it.
    pub fn can_be_shared(&self) -> bool {
        self.out.reading.formats == [Format::Csv]
    }

    pub fn push(&mut self, text: &str, last: bool, share: Share, sink: Sink) {
        let has_turn = !self.can_be_shared() || share.has_turn(self.blocks);
        self.blocks += 1;
        if has_turn {
            self.read(text, last, true);
            if !self.out.chunk.is_empty() {
                self.out.chunk.total = self.out.chunk.len() as u64;
                self.keeper.add(&self.out.chunk);
                sink(&self.out.chunk);
            }
        } else {
            // The reader whose turn it is tells of this block's problems.
            let (skipped, ignored) = (take(&mut self.out.skipped), take(&mut self.out.reading.ignored));
            self.read(text, last, false);
            (self.out.skipped, self.out.reading.ignored) = (skipped, ignored);
        }
        self.out.chunk.clear();
    }

    fn read(&mut self, text: &str, last: bool, wants_rows: bool) {
        self.cutter.push(text, last, &mut LineFeeder { reader: &mut *self.reader, out: &mut self.out, wants_rows });
        if last {
            self.reader.end_record(&mut self.out);
            self.reader.finish(&mut self.out);
        }
    }

    pub fn into_found(mut self) -> Found {
        self.keeper.thin();
        Found { keeper: self.keeper, skipped: self.out.skipped, ignored: self.out.reading.ignored }
    }

    /// Adds what another reader found in its share of the file.
    pub fn merge(&mut self, other: Found) {
        self.keeper.merge(other.keeper);
        self.out.skipped.merge(other.skipped);
        self.out.reading.ignored.merge(other.ignored);
    }

    pub fn finish(self) -> Result<Imported, Error> {
        let Output { skipped, coverage, doubt, reading, .. } = self.out;
        if let Some(kept) = self.keeper.finish() {
            return Ok(Imported {
                reading,
                sample: Some(Sample { skipped, coverage, doubt, ..kept }),
                ..Imported::default()
            });
        }
        if let Some(error) = skipped.first_error() {
            return Err(error);
        }
        match reading.header {
            Some(line) => Err(words::error::on_line(line, say::only_a_header()).into()),
            None => Err(say::no_rows().into()),
        }
    }
}
