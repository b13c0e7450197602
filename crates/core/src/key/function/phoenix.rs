//! Phoenix's column types and their ascending bytes.

use super::*;
use crate::base::bytes::ByteSet;
use crate::base::error::Error;
use crate::base::words::{self, key as say};
use crate::key::Fault;
use crate::key::fields::Type;
use crate::key::shape::{Form, Language};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhoenixType {
    Varchar,
    Varbinary,
    Char(usize),
    Binary(usize),
    /// TINYINT, SMALLINT, INTEGER and BIGINT, and their UNSIGNED forms.
    Integer {
        bytes: usize,
        unsigned: bool,
    },
    Date {
        unsigned: bool,
    },
    Time {
        unsigned: bool,
    },
    Timestamp {
        unsigned: bool,
    },
    /// `scale` is that of the value that is written.
    Decimal {
        scale: u32,
    },
}

const MAX_WIDTH: usize = 4096;

const NAMED: [(&str, PhoenixType); 17] = {
    use PhoenixType::*;
    [
        ("VARCHAR", Varchar),
        ("VARBINARY", Varbinary),
        ("TINYINT", Integer { bytes: 1, unsigned: false }),
        ("SMALLINT", Integer { bytes: 2, unsigned: false }),
        ("INTEGER", Integer { bytes: 4, unsigned: false }),
        ("BIGINT", Integer { bytes: 8, unsigned: false }),
        ("UNSIGNED_TINYINT", Integer { bytes: 1, unsigned: true }),
        ("UNSIGNED_SMALLINT", Integer { bytes: 2, unsigned: true }),
        ("UNSIGNED_INT", Integer { bytes: 4, unsigned: true }),
        ("UNSIGNED_LONG", Integer { bytes: 8, unsigned: true }),
        ("DECIMAL", Decimal { scale: 0 }),
        ("DATE", Date { unsigned: false }),
        ("TIME", Time { unsigned: false }),
        ("TIMESTAMP", Timestamp { unsigned: false }),
        ("UNSIGNED_DATE", Date { unsigned: true }),
        ("UNSIGNED_TIME", Time { unsigned: true }),
        ("UNSIGNED_TIMESTAMP", Timestamp { unsigned: true }),
    ]
};

impl PhoenixType {
    /// Reads a type as Phoenix's DDL writes it, in any case.
    pub fn parse(text: &str) -> Result<PhoenixType, Error> {
        let upper = text.to_ascii_uppercase().replace(' ', "");
        let sized = upper.strip_suffix(')').and_then(|rest| rest.split_once('('));
        let width = sized.and_then(|(_, width)| width.parse().ok()).filter(|width| (1..=MAX_WIDTH).contains(width));
        match (sized.map(|(name, _)| name), width) {
            (Some("CHAR"), Some(width)) => Ok(PhoenixType::Char(width)),
            (Some("BINARY"), Some(width)) => Ok(PhoenixType::Binary(width)),
            (Some("CHAR" | "BINARY"), None) => Err(say::phoenix_width(text, MAX_WIDTH).into()),
            (Some("DECIMAL"), _) => Err(Error::from(say::phoenix_rounds()).suggest("\"DECIMAL\"")),
            (Some("VARCHAR"), Some(_)) => Ok(PhoenixType::Varchar),
            _ => NAMED.iter().find(|named| named.0 == upper).map(|named| named.1).ok_or_else(|| {
                let nearest = words::nearest(&upper, &PhoenixType::names().collect::<Vec<_>>());
                let error = Error::from(say::unknown_phoenix_type(text));
                nearest.into_iter().fold(error, |error, name| error.suggest(format!("\"{name}\"")))
            }),
        }
    }

    /// A name for each type.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.iter().map(|named| named.0).chain(["CHAR(8)", "BINARY(8)"])
    }

    /// As Phoenix's DDL writes it.
    pub fn name(self) -> String {
        if let PhoenixType::Char(width) = self {
            return format!("CHAR({width})");
        }
        if let PhoenixType::Binary(width) = self {
            return format!("BINARY({width})");
        }
        let named = if let PhoenixType::Decimal { .. } = self { PhoenixType::Decimal { scale: 0 } } else { self };
        let (name, _) = NAMED.iter().find(|(_, column)| *column == named).expect("every other type is named");
        (*name).to_owned()
    }

    /// Whether its value is a number or a time, and not text or bytes.
    pub fn holds_number(self) -> bool {
        use PhoenixType::*;
        match self {
            Varchar | Varbinary | Char(_) | Binary(_) => false,
            Integer { .. } | Decimal { .. } | Date { .. } | Time { .. } | Timestamp { .. } => true,
        }
    }

    /// `None` for the types of variable width.
    pub fn width(self) -> Option<usize> {
        match self {
            PhoenixType::Varchar | PhoenixType::Varbinary | PhoenixType::Decimal { .. } => None,
            PhoenixType::Char(bytes) | PhoenixType::Binary(bytes) | PhoenixType::Integer { bytes, .. } => Some(bytes),
            PhoenixType::Date { .. } | PhoenixType::Time { .. } => Some(8),
            PhoenixType::Timestamp { .. } => Some(12),
        }
    }
}

/// A column's ascending bytes, without a separator.
pub(super) fn column(column: PhoenixType) -> Description {
    match column {
        PhoenixType::Varchar => varying(Takes::TextOrNumber),
        PhoenixType::Varbinary => varying(Takes::Anything),
        PhoenixType::Char(width) => filled(Type::Text, width),
        PhoenixType::Binary(width) => filled(Type::Bytes, width),
        PhoenixType::Integer { bytes, unsigned } => number(bytes, unsigned, 0),
        PhoenixType::Date { unsigned } | PhoenixType::Time { unsigned } => number(8, unsigned, 0),
        PhoenixType::Decimal { scale } => decimals::phoenix(scale),
        // Its last four bytes are nanoseconds.
        PhoenixType::Timestamp { unsigned } => number(8, unsigned, 4),
    }
}

fn varying(takes: Takes) -> Description {
    Description { sorting: Sorting::KeptInside, ..text::unchanged(takes, Type::Bytes) }
}

/// CHAR holds ASCII text and is filled with spaces. BINARY is filled with zeros.
fn filled(holds: Type, width: usize) -> Description {
    let is_char = holds == Type::Text;
    let filler = if is_char { b' ' } else { 0 };
    let filled_form = move |form: &Form| {
        let filler_at = |offset: usize| if offset < form.min_len() { ByteSet::EMPTY } else { ByteSet::of(&[filler]) };
        Form::fixed((0..width).map(|offset| form.at(offset).union(filler_at(offset))).collect())
    };
    Description {
        takes: if is_char { Takes::TextOrNumber } else { Takes::Anything },
        gives: Gives::Always(Type::Bytes),
        width: Width::Fixed(width),
        hashing: Hashing::No,
        layout: Layout::Filled(filler),
        sorting: Sorting::KeptInside,
        one_to_one: OneToOne::ButForFiller(filler),
        fails: Fails::OnSomeInputs,
        evaluate: Evaluate::try_write_bytes(move |bytes, _, out| {
            if is_char && !bytes.is_ascii() {
                return Err(Fault::NotAscii);
            }
            if bytes.len() > width {
                return Err(Fault::TooWide { length: bytes.len(), width });
            }
            out.extend_from_slice(bytes);
            out.resize(out.len() + width - bytes.len(), filler);
            Ok(())
        }),
        shape: Box::new(move |inputs| inputs.joined().map(&filled_form).into()),
    }
}

/// A number in `bytes` bytes, and then `zeros` zero bytes. Unless it is unsigned, its sign bit is flipped.
fn number(bytes: usize, unsigned: bool, zeros: usize) -> Description {
    Description {
        takes: Takes::Number,
        gives: Gives::Always(Type::Bytes),
        width: Width::Fixed(bytes + zeros),
        hashing: Hashing::No,
        layout: Layout::Other,
        sorting: Sorting::in_stretches(move |chain, _| chain.keep_fitting(8 * bytes as u32, unsigned)),
        one_to_one: OneToOne::Yes,
        fails: if bytes < 8 || unsigned { Fails::OnSomeInputs } else { Fails::Never },
        evaluate: Evaluate::try_write_number(move |number, _, out| {
            let spare_bits = 64 - 8 * bytes;
            let at_top = number << spare_bits;
            if at_top >> spare_bits != number || unsigned && number < 0 {
                return Err(Fault::OutOfRange { number });
            }
            let stored = if unsigned { at_top } else { at_top ^ i64::MIN };
            out.extend_from_slice(&stored.to_be_bytes()[..bytes]);
            out.resize(out.len() + zeros, 0);
            Ok(())
        }),
        shape: Box::new(move |inputs| {
            let stored = inputs.number().big_endian(bytes, !unsigned);
            if zeros == 0 { stored } else { stored.then(&Language::literal(&vec![0; zeros])) }.into()
        }),
    }
}
