//! The marks that show where a part of varying width ends.

use super::Part;
use crate::base::bytes::{self, ByteSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter(pub u8);

impl Delimiter {
    /// Sorts before letters and digits, so the values in front of it keep their order.
    pub(crate) const SORTING: Delimiter = Delimiter(b'#');
    /// Seldom found in data.
    pub(crate) const BAR: Delimiter = Delimiter(b'|');
    /// Sorts before everything and is hardly ever in text, but is hard to read in the shell.
    pub(crate) const ZERO: Delimiter = Delimiter(0);
    const UNDERSCORE: Delimiter = Delimiter(b'_');

    /// The most usual mark that is not among these bytes.
    pub fn outside(alphabet: ByteSet) -> Delimiter {
        let usual = [Delimiter::UNDERSCORE, Delimiter::BAR, Delimiter::SORTING];
        usual.into_iter().find(|mark| !alphabet.contains(mark.0)).unwrap_or(Delimiter::ZERO)
    }

    pub fn part(self) -> Part {
        Part::literal(&[self.0])
    }

    /// In `\xNN` notation, for a message.
    pub fn text(self) -> String {
        bytes::to_text(&[self.0])
    }
}
