//! Reads a sample's cells as the types of the fields that they feed.

use serde::{Deserialize, Serialize};

use super::{DateOrder, Problems, Sample};
use crate::base::bytes::Packed;
use crate::base::error::Error;
use crate::base::names;
use crate::base::words::{Arg, Message, sample as say};
use crate::key::fields::{Batch, Column, Field, Type, Value};

/// What is wrong with rows, given the fields that they feed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    /// Rows with a cell that is not of its field's type. They are left out.
    pub unreadable: Problems,
    /// By field, the rows whose value its declaration rules out. They are counted like any other,
    /// and nothing can be proved from that declaration.
    pub broken: Vec<(String, Problems)>,
}

impl Audit {
    /// Whether some row has a value that the field's declaration rules out.
    pub(crate) fn breaks(&self, field: &Field) -> bool {
        self.broken.iter().any(|(name, _)| *name == field.name)
    }

    fn add_broken(&mut self, field: &str, line: u64, cell: &str) {
        self.broken_in(field).add(line, crate::base::words::error::code(cell));
    }

    fn broken_in(&mut self, field: &str) -> &mut Problems {
        let place = self.broken.iter().position(|(name, _)| name == field).unwrap_or_else(|| {
            self.broken.push((field.to_owned(), Problems::default()));
            self.broken.len() - 1
        });
        &mut self.broken[place].1
    }

    /// Adds what is wrong with other rows of the same file.
    pub(crate) fn merge(&mut self, other: Audit) {
        self.unreadable.merge(other.unreadable);
        for (field, problems) in other.broken {
            self.broken_in(&field).merge(problems);
        }
        self.broken.sort_by_key(|(_, problems)| problems.first.first().map(|(line, _)| *line));
    }
}

/// Refuses a cell whose real content is lost, since hashing what is left would mislead.
#[inline]
pub(crate) fn check_cell(cell: &[u8]) -> Result<(), Message> {
    if is_rounded_number(cell) {
        return Err(say::rounded_number(&*String::from_utf8_lossy(cell)));
    }
    if !cell.is_ascii() && cell.windows(3).any(|three| three == "\u{FFFD}".as_bytes()) {
        return Err(say::undecodable(&*String::from_utf8_lossy(cell)));
    }
    Ok(())
}

/// `1.87772E+10`, `1,87772E+10` or `2E+10`: a long number as a spreadsheet saves it.
#[inline]
fn is_rounded_number(cell: &[u8]) -> bool {
    let digits = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
    match cell {
        [b'1'..=b'9', b'E', b'+', exponent @ ..] => exponent.len() == 2 && digits(exponent),
        [b'1'..=b'9', b'.' | b',', rest @ ..] => match rest {
            [fraction @ .., b'E' | b'e', b'+', b'0'..=b'9', b'0'..=b'9']
            | [fraction @ .., b'E' | b'e', b'1'..=b'9', b'0'..=b'9']
            | [fraction @ .., b'E', b'7'..=b'9'] => digits(fraction),
            _ => false,
        },
        _ => false,
    }
}

/// Turns rows of text into a [`Batch`], with no allocation for a good row.
pub struct CellReader {
    fields: Vec<Field>,
    /// The column that feeds each field.
    columns: Vec<usize>,
    /// The row that was last read.
    values: Vec<Value>,
}

impl CellReader {
    /// Finds each field's column in `sample`, whatever the heading's case and punctuation.
    pub fn new(sample: &Sample, fields: &[Field]) -> Result<CellReader, Error> {
        let known: Vec<&str> = sample.columns().iter().map(|column| column.0.as_str()).collect();
        let column = |field: &Field| {
            let missing = || {
                let message = say::no_column(&field.name, known.iter().copied().collect::<Arg>());
                if known.starts_with(&["c1"]) { say::no_header(message) } else { message }
            };
            names::position(&known, &field.name).ok_or_else(|| Error::from(missing()))
        };
        let blank =
            |field: &Field| if field.ty() == Type::Text { Value::Text(String::new()) } else { Value::Number(0) };
        let columns = fields.iter().map(column).collect::<Result<_, _>>()?;
        Ok(CellReader { fields: fields.to_vec(), columns, values: fields.iter().map(blank).collect() })
    }

    pub fn empty_batch(&self) -> Batch {
        let column = |value: &Value| match value {
            Value::Number(_) => Column::Numbers(Vec::new()),
            _ => Column::Text(Packed::default()),
        };
        Batch { len: 0, columns: self.values.iter().map(column).collect() }
    }

    /// Fills `batch` with the usable rows of `sample`, and `usable` with their numbers.
    pub fn read_all(&mut self, sample: &Sample, batch: &mut Batch, usable: &mut Vec<u64>, audit: &mut Audit) {
        usable.clear();
        if self.read_faultless(sample, batch) {
            return usable.extend(0..batch.len as u64);
        }
        batch.len = 0;
        for column in &mut batch.columns {
            match column {
                Column::Text(texts) => texts.clear(),
                Column::Numbers(numbers) => numbers.clear(),
            }
        }
        for (row, &line) in sample.lines.iter().enumerate() {
            if let Err(cause) = self.read(sample, row, batch) {
                audit.unreadable.add(line, cause);
                continue;
            }
            usable.push(row as u64);
            for ((field, value), &column) in self.fields.iter().zip(&self.values).zip(&self.columns) {
                if !field.allows(value) {
                    audit.add_broken(&field.name, line, &String::from_utf8_lossy(sample.columns()[column].1.get(row)));
                }
            }
        }
    }

    /// Reads a column at a time, which is far quicker, if no row has anything to report.
    fn read_faultless(&self, sample: &Sample, batch: &mut Batch) -> bool {
        batch.len = sample.lines.len();
        self.fields.iter().zip(&self.columns).zip(&mut batch.columns).all(|((field, &index), column)| {
            let cells = &sample.columns()[index].1;
            let bytes = cells.strings().data;
            let is_text = field.ty() == Type::Text;
            let may_be_damaged = !rowkey_kernel::is_ascii(bytes) || memchr::memchr2(b'E', b'e', bytes).is_some();
            let may_be_reformatted = is_text && memchr::memchr2(b'.', b',', bytes).is_some();
            let is_refused = |cell: &[u8]| {
                check_cell(cell).is_err() || may_be_reformatted && str::from_utf8(cell).is_ok_and(is_reformatted_number)
            };
            !((may_be_damaged || may_be_reformatted) && cells.iter().any(is_refused))
                && field.read_column(cells, column)
        })
    }

    /// Adds one row to `batch`, unless a cell of it cannot be read.
    pub(super) fn read(&mut self, sample: &Sample, row: usize, batch: &mut Batch) -> Result<(), Message> {
        for ((field, value), &column) in self.fields.iter().zip(&mut self.values).zip(&self.columns) {
            read_cell(field, sample.columns()[column].1.get(row), sample.date_order, value)
                .map_err(|cause| crate::base::words::error::in_setting(&field.name, cause))?;
        }
        for (value, column) in self.values.iter().zip(&mut batch.columns) {
            match (value, column) {
                (Value::Text(text), Column::Text(texts)) => texts.push(text.as_bytes()),
                (Value::Number(number), Column::Numbers(numbers)) => numbers.push(*number),
                _ => {}
            }
        }
        batch.len += 1;
        Ok(())
    }
}

fn read_cell(field: &Field, cell: &[u8], order: DateOrder, value: &mut Value) -> Result<(), Message> {
    check_cell(cell)?;
    let cell = str::from_utf8(cell).unwrap_or_default();
    match value {
        Value::Text(_) if is_reformatted_number(cell) => return Err(say::reformatted_number(cell)),
        Value::Text(text) => cell.clone_into(text),
        _ if cell.is_empty() => return Err(say::empty_cell()),
        _ if field.ty() == Type::Time && is_serial_date(cell) => return Err(say::serial_date(cell)),
        _ if field.ty() == Type::Time && order.leaves_open(cell) => return Err(say::date_order_unknown(cell)),
        _ => {
            let reordered = |error| order.year_first(cell).and_then(|cell| field.read(&cell).ok()).ok_or(error);
            *value = field.read(cell).or_else(reordered).map_err(|error: Error| error.details().message.clone())?;
        }
    }
    Ok(())
}

/// `18777210656.0` or `18,777,210,656`: a long id that a data frame or a spreadsheet took for a number.
pub(crate) fn is_reformatted_number(cell: &str) -> bool {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let has_point = cell.strip_suffix(".0").is_some_and(|whole| whole.len() >= 7 && digits(whole));
    let groups = || cell.split(',');
    has_point
        || (cell.len() >= 13
            && groups().all(|group| group.len() <= 3 && digits(group))
            && groups().skip(1).all(|group| group.len() == 3))
}

/// A day from 2000 to 2039 as a spreadsheet counts it, which as milliseconds would be a moment of 1970.
fn is_serial_date(cell: &str) -> bool {
    cell.find(['.', ',']).unwrap_or(cell.len()) == 5
        && cell[..5].parse().is_ok_and(|day: u32| (36_526..51_136).contains(&day))
}
