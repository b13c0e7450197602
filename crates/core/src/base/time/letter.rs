//! The letters of a `SimpleDateFormat` pattern.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum DateLetter {
    Year = b'y',
    /// The year that the week's Saturday is in.
    WeekYear = b'Y',
    /// A number, or from three letters an English name.
    Month = b'M',
    Week = b'w',
    Day = b'd',
    DayOfYear = b'D',
    /// Monday is 1.
    WeekdayNumber = b'u',
    WeekdayName = b'E',
    /// `AM` or `PM`.
    HalfDay = b'a',
    Hour = b'H',
    Hour1To24 = b'k',
    Hour0To11 = b'K',
    Hour1To12 = b'h',
    Minute = b'm',
    Second = b's',
    Millisecond = b'S',
    /// `+0800`.
    Offset = b'Z',
    /// `+08`, `+0800` or `+08:00`, and `Z` for UTC.
    IsoOffset = b'X',
}

impl DateLetter {
    pub(super) fn of(symbol: char) -> Option<DateLetter> {
        use DateLetter::*;
        let dates = [Year, WeekYear, Month, Week, Day, DayOfYear, WeekdayNumber, WeekdayName];
        let hours = [HalfDay, Hour, Hour1To24, Hour0To11, Hour1To12];
        let rest = [Minute, Second, Millisecond, Offset, IsoOffset];
        dates.into_iter().chain(hours).chain(rest).find(|letter| letter.symbol() == symbol)
    }

    pub(crate) fn symbol(self) -> char {
        char::from(self as u8)
    }

    /// As it is written in a pattern.
    pub fn repeated(self, count: usize) -> String {
        self.symbol().to_string().repeat(count)
    }

    pub(crate) fn is_offset(self) -> bool {
        use DateLetter::*;
        match self {
            Offset | IsoOffset => true,
            Year | WeekYear | Month | Week | Day | DayOfYear | WeekdayNumber | WeekdayName | HalfDay => false,
            Hour | Hour1To24 | Hour0To11 | Hour1To12 | Minute | Second | Millisecond => false,
        }
    }
}
