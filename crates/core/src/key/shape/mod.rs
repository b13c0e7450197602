//! What a key's structure proves about its bytes.
//!
//! The analysis is sound: every key that the expression can give, from values that the fields'
//! declarations allow, is in [`Shape::language`]. Where it cannot tell, it allows more. Only
//! `pattern`, `min`, `max`, `values`, `cidr` and the forms of ids count as declarations.

mod addresses;
mod dates;
mod facts;
mod language;
mod numbers;
pub mod order;
mod patterns;
pub mod phoenix;
pub(crate) mod pieces;
mod reach;
mod retained;
mod slices;
mod together;

pub use facts::Facts;
pub(super) use facts::Inputs;
pub use language::Language;
pub(super) use language::{Form, Tail};
pub(super) use numbers::Numbers;
pub(super) use patterns::{hex_digits, is_ascii};
pub use reach::Fault;
pub(crate) use retained::{is_one_to_one, retained_fields};
pub(crate) use together::retained_together;

use crate::base::error::{Error, Span};
use crate::base::regions::Regions;
use crate::base::words::shape as say;
use crate::key::Key;
use crate::key::fields::Field;

/// The most buckets that a salt may have for each to get a region.
const MAX_BUCKETS: usize = 65_536;

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// One for each of the key's parts.
    pub parts: Vec<PartShape>,
    /// Every key that can be built.
    pub language: Language,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PartShape {
    pub span: Span,
    /// The fields that it depends on.
    pub fields: Vec<usize>,
    /// Every run of bytes that it can be.
    pub language: Language,
    /// Whether it depends on a time or a sequence.
    pub moves_with_time: bool,
}

impl Shape {
    pub fn new(key: &Key) -> Shape {
        Shape::given(key, &Facts::all_declared(&key.fields))
    }

    /// The shape when each field is what `fields` says of it.
    pub fn given(key: &Key, fields: &[Facts]) -> Shape {
        let parts = key.parts.iter().map(|part| PartShape {
            span: part.span,
            fields: part.fields(),
            language: Facts::of(part, fields).joined(),
            moves_with_time: key.moves_with_time(part),
        });
        let parts: Vec<PartShape> = parts.collect();
        Shape { language: concatenate(parts.iter().map(|part| &part.language)), parts }
    }

    /// The first part that can supply the key's byte at `offset`.
    pub(crate) fn part_at(&self, offset: usize) -> Option<usize> {
        let mut end = 0usize;
        self.parts.iter().position(|part| {
            end = end.saturating_add(part.language.max_len().unwrap_or(usize::MAX));
            offset < end
        })
    }

    /// The first part that is not the same in every key.
    pub(crate) fn leading_part(&self) -> Option<usize> {
        self.parts.iter().position(|part| !part.language.is_constant())
    }
}

fn concatenate<'a>(languages: impl Iterator<Item = &'a Language>) -> Language {
    languages.fold(Language::literal(b""), |all, next| all.then(next))
}

/// Nothing proves that a time or an id is positive, but no one wants regions for the negative
/// remainders of one that starts at zero or above. Split keys need no proof.
fn without_unlikely_negatives(field: &Field) -> Facts {
    let declared = Facts::declared(field);
    match (declared.range(), field.generated_range(u32::MAX.into())) {
        (Some((i64::MIN, max)), Some((0.., _))) => Facts::between(0, max),
        _ => declared,
    }
}

/// One region for each value of the key's leading part. A salted Phoenix key is split as Phoenix splits it.
pub(crate) fn bucket_regions(key: &Key) -> Result<Regions, Error> {
    if let Some(salted) = phoenix::PrimaryKey::of(key).ok().filter(|primary| primary.buckets > 0) {
        return Regions::new(&salted.salt_splits());
    }
    let fields: Vec<Facts> = key.fields.iter().map(without_unlikely_negatives).collect();
    let parts: Vec<Language> = key.parts.iter().map(|part| Facts::usual(part, &fields).joined()).collect();
    let salt = parts.iter().position(|part| !part.is_constant()).ok_or_else(say::no_salt)?;
    // `1_…` sorts after `10_…`, so salts of several widths are split with the delimiter after them.
    let varies = parts[salt].max_len() != Some(parts[salt].min_len());
    let delimiters = if varies { parts[salt + 1..].iter().take_while(|part| part.is_constant()).count() } else { 0 };
    let prefixes = concatenate(parts[..=salt + delimiters].iter()).enumerate(MAX_BUCKETS);
    let prefixes = prefixes.ok_or_else(|| say::too_many_buckets(key.parts[salt].span.of(&key.source), MAX_BUCKETS))?;
    Regions::new(&prefixes.iter().skip(1).collect())
}
