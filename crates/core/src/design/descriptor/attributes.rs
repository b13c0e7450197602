//! Settings that a design carries for HBase without knowing what they mean.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::base::bytes;
use crate::base::draft::Setting;
use crate::base::error::Error;
use crate::base::words::design as say;

/// The most in one table or family.
pub(crate) const MAX_ATTRIBUTES: usize = 1_000;

/// Names and values as HBase holds them, in the order in which they were given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributes(Vec<(String, String)>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|&(own, _)| own == name).map(|(_, value)| value)
    }

    /// Replaces the value of that name, or else adds it at the end.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        match self.0.iter_mut().find(|(own, _)| own == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.0.push((name.to_owned(), value.to_string())),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        let index = self.0.iter().position(|(own, _)| own == name)?;
        Some(self.0.remove(index).1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads a table of names and values, or text with `name = value` on each line.
    pub fn read(setting: &Setting) -> Result<Attributes, Error> {
        let mut attributes = Attributes::default();
        match setting {
            Setting::Table(entries) => attributes.add_table("", entries)?,
            Setting::Text(text) => {
                for line in text.lines().filter(|line| !line.trim().is_empty()) {
                    let (name, value) = line.split_once('=').ok_or_else(|| say::expected_pair(line.trim()))?;
                    if value.starts_with('>') {
                        return Err(say::expected_pair(line.trim()).into());
                    }
                    attributes.add(name.trim(), value.trim())?;
                }
            }
            other => return Err(say::expected_pair(other.text()).into()),
        }
        Ok(attributes)
    }

    /// TOML makes nested tables of a dotted name that has no quotes, and those are joined again.
    fn add_table(&mut self, stem: &str, entries: &[(String, Setting)]) -> Result<(), Error> {
        for (name, value) in entries {
            match value {
                Setting::Table(inner) => self.add_table(&format!("{stem}{name}."), inner)?,
                Setting::List(_) => return Err(say::expected_pair(name).into()),
                value => self.add(&format!("{stem}{name}"), &value.text())?,
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &str, value: &str) -> Result<(), Error> {
        if name.is_empty() {
            return Err(say::expected_pair(format!("= {value}")).into());
        }
        if self.len() == MAX_ATTRIBUTES {
            return Err(say::too_many(MAX_ATTRIBUTES).into());
        }
        let name = unescaped(name)?;
        if self.get(&name).is_some() {
            return Err(say::duplicate_attribute(name).into());
        }
        self.0.push((name, unescaped(value)?));
        Ok(())
    }

    /// As a design file holds them.
    pub fn setting(&self) -> Setting {
        Setting::Table(self.iter().map(|(name, value)| (escaped(name), escaped(value).into())).collect())
    }

    /// As a box shows them, one a line.
    pub fn lines(&self) -> String {
        let line = |(name, value)| format!("{} = {}", escaped(name).replace('=', "\\x3D"), escaped(value));
        self.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// Text in which `\xNN` is a byte. The shell hands a setting to HBase as text, so the bytes must be UTF-8.
pub(crate) fn unescaped(text: &str) -> Result<String, Error> {
    String::from_utf8(bytes::parse(text)).map_err(|_| say::not_text(text).into())
}

/// The reverse, which escapes what a box could not show or would lose.
pub fn escaped(text: &str) -> String {
    let mut out = String::new();
    for (at, letter) in text.char_indices() {
        let rest = &text[at + letter.len_utf8()..];
        let is_outer_space = letter.is_whitespace() && (at == 0 || rest.is_empty());
        if letter.is_control() || is_outer_space || (letter == '\\' && rest.starts_with('x')) {
            for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(out, "\\x{byte:02X}");
            }
        } else {
            out.push(letter);
        }
    }
    out
}
