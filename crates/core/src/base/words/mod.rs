//! Everything that the core says. A [`Message`] is data, and its words come from the catalogue of a
//! [`Lang`] in `words/`. The build generates a module here for each of the catalogue's areas.

mod fill;
pub mod number;
mod suggest;

use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

pub use fill::{Piece, fill};
pub(crate) use suggest::nearest;

include!(concat!(env!("OUT_DIR"), "/words.rs"));

/// A language that messages come in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Lang {
    /// English.
    #[default]
    En,
    /// Simplified Chinese.
    ZhHans,
    /// Traditional Chinese.
    ZhHant,
}

impl Lang {
    /// The language for a BCP 47 tag or a POSIX locale such as `zh-TW` or `zh_CN.UTF-8`.
    pub fn from_tag(tag: &str) -> Option<Lang> {
        let tag = tag.to_ascii_lowercase();
        let mut subtags = tag.split(['-', '_', '.']);
        match (subtags.next()?, subtags.next()) {
            ("en", _) => Some(Lang::En),
            ("zh", Some("hant" | "tw" | "hk" | "mo")) => Some(Lang::ZhHant),
            ("zh", _) => Some(Lang::ZhHans),
            _ => None,
        }
    }

    /// The BCP 47 tag.
    pub fn tag(self) -> &'static str {
        ["en", "zh-Hans", "zh-Hant"][self as usize]
    }
}

/// A value in a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Arg {
    Text(String),
    Integer(i64),
    Number(f64),
    Message(Message),
    /// Printed with the language's list separator.
    List(Vec<Arg>),
}

macro_rules! arg_from {
    ($($source:ty => |$value:ident| $arg:expr,)*) => {$(
        impl From<$source> for Arg {
            fn from($value: $source) -> Arg {
                $arg
            }
        }
    )*};
}

arg_from! {
    &str => |text| Arg::Text(text.to_owned()),
    &String => |text| Arg::Text(text.clone()),
    String => |text| Arg::Text(text),
    char => |letter| Arg::Text(letter.to_string()),
    i32 => |number| Arg::Integer(number.into()),
    u32 => |number| Arg::Integer(number.into()),
    i64 => |number| Arg::Integer(number),
    u64 => |number| i64::try_from(number).map_or(Arg::Number(number as f64), Arg::Integer),
    usize => |number| Arg::from(number as u64),
    f64 => |number| Arg::Number(number),
    Message => |message| Arg::Message(message),
}

impl<T: Into<Arg>> FromIterator<T> for Arg {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Arg {
        Arg::List(items.into_iter().map(Into::into).collect())
    }
}

/// A sentence as data: which one, and the values in it. `Display` gives the English.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    id: u32,
    args: Vec<Arg>,
}

impl Message {
    #[inline(never)]
    fn new(id: u32, args: Vec<Arg>) -> Message {
        Message { id, args }
    }

    /// The message's name in the catalogue, as `area.name`.
    pub fn code(&self) -> &'static str {
        self.line(0).split(' ').next().unwrap_or_default()
    }

    /// The values, by the names that the catalogue gives them.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, &Arg)> {
        self.line(0).split(' ').skip(1).zip(&self.args)
    }

    /// Plain text, with code between backticks.
    pub fn text(&self, lang: Lang) -> String {
        self.pieces(lang).iter().map(Piece::to_string).collect()
    }

    /// The text cut into prose and code. Backticks in a value are just text.
    pub fn pieces(&self, lang: Lang) -> Vec<Piece> {
        fill(self.template(lang), &self.args, lang)
    }

    fn template(&self, lang: Lang) -> &'static str {
        self.line(lang as usize + 1)
    }

    fn line(&self, table: usize) -> &'static str {
        static LINES: [OnceLock<Vec<&str>>; 4] = [const { OnceLock::new() }; 4];
        let source = if table == 0 { SIGNATURES } else { TEXTS[table - 1] };
        let lines = LINES[table].get_or_init(|| source.split('\n').collect());
        IDS.iter().position(|&id| id == self.id).map_or("", |index| lines[index])
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(Lang::En))
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {self}", self.code())
    }
}
