//! What is put in front of a key to spread its rows: hash prefixes and salts.

use super::Part;
use crate::key::fields::{Field, Type, Value};
use crate::key::{Key, quote_text};

/// A salt's buckets when nothing asks for another number.
pub const SALT_BUCKETS: usize = 16;

/// How numbers are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// As short as can be.
    Binary,
    /// Readable in the shell.
    Text,
}

/// Enough hex digits to give each region ten or more prefixes, and at least the customary four.
pub(crate) fn hex_digits_for(regions: usize) -> usize {
    (4..8).find(|&digits| 1 << (4 * digits) >= regions * 10).unwrap_or(8)
}

/// The first hex digits of the input's MD5.
pub(crate) fn hash_prefix(input: &Part, digits: usize) -> Part {
    input.inside("md5", Type::Text).first(digits)
}

/// One of the first letters of the alphabet, by the input's hash. There are up to 26 buckets.
pub(crate) fn letter_salt(input: &Part, buckets: usize) -> Part {
    let letters: Vec<u8> = (b'a'..=b'z').take(buckets).collect();
    Part::new(format!("pick(crc32({}), {})", input.source(), quote_text(&letters)), Type::Text)
}

/// The index of the part that follows the key's first part and any delimiter after that.
pub(crate) fn after_prefix(key: &Key) -> Option<usize> {
    (1..key.parts.len()).find(|&index| !key.parts[index].fields().is_empty())
}

/// A bucket's number, at one width for all the buckets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Salt {
    pub hash: SaltHash,
    /// At least one.
    pub buckets: usize,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaltHash {
    Crc32,
    Hashcode,
    Murmur3,
}

impl SaltHash {
    /// `String.hashCode` needs no library. `Long.hashCode` would keep the low bits as they are, which in ids
    /// and times are often constant.
    pub(crate) fn usual_for(ty: Type) -> SaltHash {
        if ty.is_number() { SaltHash::Crc32 } else { SaltHash::Hashcode }
    }
}

impl Salt {
    pub fn of(self, input: &Part) -> Part {
        self.written(&self.bucket(input))
    }

    /// The salt in the rows where `field` has one of the `heavy` values, and bucket 0 in the rest.
    pub(crate) fn only_for(self, input: &Part, field: &Field, heavy: &[Value]) -> Part {
        let mut arguments = vec![self.bucket(input).source().to_owned(), Part::field(field).source().to_owned()];
        arguments.extend(heavy.iter().map(|value| quote_text(field.text_of(value).as_bytes())));
        self.written(&Part::new(format!("salt_if({})", arguments.join(", ")), Type::Long))
    }

    fn bucket(self, input: &Part) -> Part {
        let buckets = Part::new(self.buckets.to_string(), Type::Int);
        match self.hash {
            // A CRC is never negative.
            SaltHash::Crc32 => Part::new(format!("crc32({}) % {}", input.source(), self.buckets), Type::Long),
            SaltHash::Hashcode => input.inside("hashcode", Type::Int).floor_mod(&buckets),
            SaltHash::Murmur3 => input.inside("murmur3", Type::Int).floor_mod(&buckets),
        }
    }

    fn written(self, bucket: &Part) -> Part {
        match (self.style, self.buckets) {
            (Style::Text, _) => bucket.padded_up_to(self.buckets as i64 - 1),
            (Style::Binary, ..=256) => bucket.big_endian(1),
            (Style::Binary, ..=65_536) => bucket.big_endian(2),
            (Style::Binary, _) => bucket.big_endian(4),
        }
    }
}
