//! Writes and rewrites keys. A field's menu, a finding's fix and the adviser choose what to change, and this
//! module alone spells it, as a person would have typed it.

mod delimiter;
mod part;
mod parts;
mod phoenix;
mod spread;
pub mod transform;

pub use delimiter::Delimiter;
pub use part::Part;
pub use parts::Parts;
pub use phoenix::PhoenixColumn;
pub(crate) use phoenix::phoenix_key;
pub use spread::{SALT_BUCKETS, Salt, SaltHash, Style};
pub(crate) use spread::{after_prefix, hash_prefix, hex_digits_for, letter_salt};

use crate::key::{Expr, Key};

/// The key's source with `new` in place of one of its expressions. The rest stays as it was typed.
pub fn replace(key: &Key, old: &Expr, new: &Part) -> String {
    old.span.replace(&key.source, new.source())
}

/// The key's source with `new` joined on after one of its parts. The rest stays as it was typed.
pub(crate) fn insert_after(key: &Key, part: &Expr, new: Part) -> String {
    part.span.replace(&key.source, &Parts::from(vec![Part::of(key, part), new]).source())
}

/// The key's source with `new` joined on at its end.
pub fn append(key: &Key, new: Part) -> String {
    Parts::from(vec![Part::rest_of(key, 0), new]).source()
}
