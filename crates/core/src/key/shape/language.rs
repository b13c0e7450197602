//! Sets of byte strings, described position by position.

use crate::base::bytes::{ByteSet, Packed};

/// Past this many forms, neighbours are merged, which loses precision but never a string.
const MAX_FORMS: usize = 1024;
/// Positions past this one are not told apart.
pub(super) const MAX_HEAD: usize = 128;

/// The strings that have a byte from each set of `head` in turn, and then the tail.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Form {
    pub head: Vec<ByteSet>,
    pub tail: Tail,
}

/// From `min` to `max` bytes out of one set. `usize::MAX` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tail {
    pub bytes: ByteSet,
    pub min: usize,
    pub max: usize,
}

impl Form {
    pub fn new(mut head: Vec<ByteSet>, mut tail: Tail) -> Form {
        for set in head.drain(MAX_HEAD.min(head.len())..) {
            tail =
                Tail { bytes: tail.bytes.union(set), min: tail.min.saturating_add(1), max: tail.max.saturating_add(1) };
        }
        Form { head, tail }
    }

    pub fn fixed(head: Vec<ByteSet>) -> Form {
        Form::new(head, Tail::default())
    }

    /// From `min` to `max` bytes out of one set.
    pub fn run(bytes: ByteSet, min: usize, max: usize) -> Form {
        let head = min.min(MAX_HEAD);
        let bytes_after = if max > head { bytes } else { ByteSet::EMPTY };
        let max = if max == usize::MAX { max } else { max - head };
        Form { head: vec![bytes; head], tail: Tail { bytes: bytes_after, min: min - head, max } }
    }

    pub fn min_len(&self) -> usize {
        self.head.len().saturating_add(self.tail.min)
    }

    pub fn max_len(&self) -> usize {
        self.head.len().saturating_add(self.tail.max)
    }

    pub fn at(&self, offset: usize) -> ByteSet {
        self.head.get(offset).copied().unwrap_or(if offset < self.max_len() { self.tail.bytes } else { ByteSet::EMPTY })
    }

    /// The bytes that can stand at `offset` or later.
    pub fn bytes_from(&self, offset: usize) -> ByteSet {
        self.head.iter().skip(offset).fold(self.tail.bytes, |all, set| all.union(*set))
    }

    fn then(&self, next: &Form) -> Form {
        if self.tail.max == 0 {
            return Form::new([&self.head[..], &next.head].concat(), next.tail);
        }
        let tail = Tail {
            bytes: self.tail.bytes.union(next.bytes_from(0)),
            min: self.tail.min.saturating_add(next.min_len()),
            max: self.tail.max.saturating_add(next.max_len()),
        };
        Form { head: self.head.clone(), tail }
    }

    /// One form that allows every string of `forms`, of which there is at least one.
    fn merge(forms: &[Form]) -> Form {
        let shared = forms.iter().map(|form| form.head.len()).min().unwrap_or(0);
        let mut merged = Form { head: vec![ByteSet::EMPTY; shared], tail: Tail { min: usize::MAX, ..Tail::default() } };
        for form in forms {
            merged.head.iter_mut().zip(&form.head).for_each(|(all, set)| *all = all.union(*set));
            let extra = form.head.len() - shared;
            merged.tail = Tail {
                bytes: merged.tail.bytes.union(form.bytes_from(shared)),
                min: merged.tail.min.min(form.tail.min.saturating_add(extra)),
                max: merged.tail.max.max(form.tail.max.saturating_add(extra)),
            };
        }
        merged
    }
}

/// A set of byte strings that includes every one that an expression can give, and perhaps more.
#[derive(Clone, Debug, PartialEq)]
pub struct Language {
    pub(super) forms: Vec<Form>,
}

impl From<Form> for Language {
    fn from(form: Form) -> Language {
        Language { forms: vec![form] }
    }
}

impl Language {
    /// Whether none of its strings starts with another. Of more than `most` strings it says no.
    pub(crate) fn is_prefix_free(&self, most: usize) -> bool {
        self.enumerate(most).is_some_and(|sorted| sorted.windows(2).all(|pair| !pair[1].starts_with(&pair[0])))
    }

    /// Joins neighbours that differ in one position only, which loses nothing.
    pub(super) fn new(forms: impl IntoIterator<Item = Form>) -> Language {
        let mut kept: Vec<Form> = Vec::new();
        for form in forms {
            let Some(last) =
                kept.last_mut().filter(|last| last.tail == form.tail && last.head.len() == form.head.len())
            else {
                kept.push(form);
                continue;
            };
            let mut differing = last.head.iter_mut().zip(&form.head).filter(|(a, b)| a != b);
            match (differing.next(), differing.next()) {
                (None, _) => {}
                (Some((set, other)), None) => *set = set.union(*other),
                _ => kept.push(form),
            }
        }
        Language { forms: kept }.within(MAX_FORMS)
    }

    pub fn literal(bytes: &[u8]) -> Language {
        Form::fixed(bytes.iter().map(|&byte| ByteSet::of(&[byte])).collect()).into()
    }

    fn within(self, forms: usize) -> Language {
        if self.forms.len() <= forms {
            return self;
        }
        Language { forms: self.forms.chunks(self.forms.len().div_ceil(forms)).map(Form::merge).collect() }
    }

    /// Each string of this language followed by each of `next`. The leading bytes decide the
    /// region, so it is `next` that gives up precision, and all of it once they are far behind.
    pub fn then(&self, next: &Language) -> Language {
        let room = if self.min_len() >= 16 { 1 } else { (MAX_FORMS / self.forms.len().max(1)).max(1) };
        let next = next.clone().within(room);
        Language::new(self.forms.iter().flat_map(|first| next.forms.iter().map(|second| first.then(second))))
    }

    pub(crate) fn map(&self, change: &dyn Fn(&Form) -> Form) -> Language {
        Language::new(self.forms.iter().map(change))
    }

    /// With each byte replaced by what `change` makes of it.
    pub(crate) fn map_bytes(&self, change: &dyn Fn(u8) -> u8) -> Language {
        let set = |set: &ByteSet| set.iter().map(change).collect();
        self.map(&|form| Form {
            head: form.head.iter().map(set).collect(),
            tail: Tail { bytes: set(&form.tail.bytes), ..form.tail },
        })
    }

    pub(crate) fn min_len(&self) -> usize {
        self.forms.iter().map(Form::min_len).min().unwrap_or(0)
    }

    /// `None` when no limit is known.
    pub(crate) fn max_len(&self) -> Option<usize> {
        Some(self.forms.iter().map(Form::max_len).max().unwrap_or(0)).filter(|&length| length != usize::MAX)
    }

    /// The length, if every string has the same.
    pub fn width(&self) -> Option<usize> {
        self.max_len().filter(|&length| length == self.min_len())
    }

    pub(crate) fn bytes_at(&self, offset: usize) -> ByteSet {
        self.forms.iter().fold(ByteSet::EMPTY, |all, form| all.union(form.at(offset)))
    }

    /// The bytes that can stand anywhere.
    pub fn alphabet(&self) -> ByteSet {
        self.forms.iter().fold(ByteSet::EMPTY, |all, form| all.union(form.bytes_from(0)))
    }

    /// At most how many strings there are.
    pub fn count(&self) -> f64 {
        let of = |form: &Form| {
            let Tail { bytes, min, max } = form.tail;
            let tails = (bytes.len() as f64).powf(max as f64) * ((max - min) as f64 + 1.0);
            form.head.iter().fold(tails, |count, set| count * set.len() as f64)
        };
        self.forms.iter().map(of).sum()
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.count() <= 1.0
    }

    /// As [`Language::count`], if [`Language::enumerate`] can list the strings at all.
    pub(crate) fn listed_count(&self) -> Option<f64> {
        self.forms.iter().all(|form| form.tail.max == 0).then(|| self.count())
    }

    /// Every string, sorted, unless there may be more than `limit`.
    pub fn enumerate(&self, limit: usize) -> Option<Vec<Vec<u8>>> {
        if self.listed_count()? > limit as f64 {
            return None;
        }
        let mut all = Packed::default();
        for form in &self.forms {
            let positions: Vec<Vec<u8>> = form.head.iter().map(|set| set.iter().collect()).collect();
            for mut number in 0..positions.iter().map(Vec::len).product() {
                all.push_with(|string| {
                    // The last byte changes fastest, so that a form's strings come sorted.
                    let start = string.len();
                    string.resize(start + positions.len(), 0);
                    for (byte, choices) in string[start..].iter_mut().zip(&positions).rev() {
                        *byte = choices[number % choices.len()];
                        number /= choices.len();
                    }
                });
            }
        }
        let mut sorted = all.sorted();
        sorted.dedup();
        Some(sorted.into_iter().map(<[u8]>::to_vec).collect())
    }

    pub fn contains(&self, string: &[u8]) -> bool {
        self.forms.iter().any(|form| {
            (form.min_len()..=form.max_len()).contains(&string.len())
                && string.iter().enumerate().all(|(offset, &byte)| form.at(offset).contains(byte))
        })
    }
}
