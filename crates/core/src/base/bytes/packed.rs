//! Byte strings laid end to end.

use rowkey_kernel::{Output, Strings};
use serde::{Deserialize, Serialize};

use crate::base::lists::in_one_piece;

/// A list of byte strings in one reusable buffer, of up to 4 GB in all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Packed {
    #[serde(with = "in_one_piece")]
    data: Vec<u8>,
    #[serde(with = "in_one_piece")]
    ends: Vec<u32>,
}

impl Packed {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The length of all the strings together.
    pub fn total_bytes(&self) -> usize {
        self.data.len()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.data[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The strings in HBase's order.
    pub fn sorted(&self) -> Vec<&[u8]> {
        let mut items: Vec<&[u8]> = self.iter().collect();
        items.sort_unstable();
        items
    }

    #[inline]
    pub fn push(&mut self, item: &[u8]) {
        self.push_with(|data| data.extend_from_slice(item));
    }

    /// Adds the string that `write` appends to the buffer.
    #[inline]
    pub(crate) fn push_with<T>(&mut self, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let result = write(&mut self.data);
        self.ends.push(self.data.len() as u32);
        result
    }

    /// The list as the kernel's loops read it.
    pub(crate) fn strings(&self) -> Strings<'_> {
        Strings { data: &self.data, ends: &self.ends }
    }

    /// The list as the kernel's loops write it.
    pub(crate) fn output(&mut self) -> Output<'_> {
        Output { data: &mut self.data, ends: &mut self.ends }
    }

    /// Makes the list a copy of another, in the memory that it has.
    pub(crate) fn copy_from(&mut self, other: &Packed) {
        self.data.clone_from(&other.data);
        self.ends.clone_from(&other.ends);
    }

    /// Empties the list and keeps its memory.
    pub fn clear(&mut self) {
        self.data.clear();
        self.ends.clear();
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Packed {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Packed {
        let mut packed = Packed::default();
        items.into_iter().for_each(|item| packed.push(item.as_ref()));
        packed
    }
}
