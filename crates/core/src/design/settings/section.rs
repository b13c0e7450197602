//! Reads the settings of one table of a draft. Every error names its setting.

use super::{Declaration, home_of};
use crate::base::draft::Setting;
use crate::base::error::Error;
use crate::base::words::{Message, design as say};

pub(super) struct Section<'a> {
    path: String,
    entries: &'a [(String, Setting)],
    declared: &'static [Declaration],
    /// The section that gives the defaults of the settings with these names.
    parent: Option<(&'a Section<'a>, &'static [&'static str])>,
}

impl<'a> Section<'a> {
    /// A table that is absent reads as an empty one.
    pub fn new(path: String, value: Option<&'a Setting>) -> Result<Section<'a>, Error> {
        match value {
            Some(Setting::Table(entries)) => Ok(Section { path, entries, declared: &[], parent: None }),
            None => Ok(Section { path, entries: &[], declared: &[], parent: None }),
            Some(_) => Err(Error::from(say::expected_table()).in_setting(&path)),
        }
    }

    pub fn entries(&self) -> &'a [(String, Setting)] {
        self.entries
    }

    pub fn path_of(&self, name: &str) -> String {
        if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) }
    }

    pub fn error(&self, name: &str, message: Message) -> Error {
        Error::from(message).in_setting(&self.path_of(name))
    }

    pub fn get(&self, name: &str) -> Option<&'a Setting> {
        self.entries.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    /// Refuses a setting that is not in `known`, and says where it belongs or what it is nearest to.
    pub fn only(&self, known: &[&str]) -> Result<(), Error> {
        let Some((name, _)) = self.entries.iter().find(|entry| !known.contains(&entry.0.as_str())) else {
            return Ok(());
        };
        Err(match home_of(name).filter(|_| !self.path.starts_with("fields.")) {
            Some(table) if table.is_empty() => self.error(name, say::belongs_at_top(name)),
            Some(table) => self.error(name, say::belongs_in(name, table)),
            None => self.error(name, say::unknown_setting(name, known.join(", "))).suggest_nearest(name, known),
        })
    }

    /// The section with these settings' defaults. Any other setting is refused.
    pub fn declaring(self, declared: &'static [Declaration]) -> Result<Section<'a>, Error> {
        self.only(&declared.iter().map(|setting| setting.name).collect::<Vec<_>>())?;
        Ok(self.with_defaults(declared))
    }

    pub fn with_defaults(self, declared: &'static [Declaration]) -> Section<'a> {
        Section { declared, ..self }
    }

    pub fn inheriting(self, parent: &'a Section<'a>, names: &'static [&'static str]) -> Section<'a> {
        Section { parent: Some((parent, names)), ..self }
    }

    pub fn default_of(&self, name: &str) -> Option<&'static str> {
        self.declared.iter().find(|setting| setting.name == name)?.default
    }

    /// Whether a setting is this word, in place of a quantity.
    pub fn is_word(&self, name: &str, word: &str) -> bool {
        matches!(self.text(name), Ok(Some(text)) if text.trim().eq_ignore_ascii_case(word))
    }

    pub fn needed<T>(&self, name: &str, value: Option<T>) -> Result<T, Error> {
        value.ok_or_else(|| self.error(name, say::needed()))
    }

    /// A single value as text, or its default. Empty text counts as left out.
    pub fn text(&self, name: &str) -> Result<Option<String>, Error> {
        match self.get(name) {
            Some(Setting::List(_) | Setting::Table(_)) => Err(self.error(name, say::expected_value())),
            Some(value) if !value.text().is_empty() => Ok(Some(value.text())),
            _ => match self.parent {
                Some((parent, names)) if names.contains(&name) => parent.text(name),
                _ => Ok(self.default_of(name).map(str::to_owned)),
            },
        }
    }

    /// A list's items. A single value is a list of its lines.
    pub fn list(&self, name: &str) -> Result<Vec<Setting>, Error> {
        match self.get(name) {
            Some(Setting::List(items))
                if items.iter().any(|item| matches!(item, Setting::List(_) | Setting::Table(_))) =>
            {
                Err(self.error(name, say::expected_values()))
            }
            Some(Setting::List(items)) => Ok(items.clone()),
            _ => match self.text(name)? {
                Some(text) => Ok(text.lines().filter(|line| !line.is_empty()).map(Setting::typed).collect()),
                None => Ok(Vec::new()),
            },
        }
    }

    pub fn read<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T, Error>) -> Result<Option<T>, Error> {
        self.text(name)?.map(|text| parse(&text)).transpose().map_err(|error| error.in_setting(&self.path_of(name)))
    }

    /// Which of `names` a setting is. Case and punctuation are free, and HBase's class names work.
    pub fn position(&self, name: &str, names: &[&str]) -> Result<Option<usize>, Error> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        position_among(&text, names)
            .map(Some)
            .ok_or_else(|| self.error(name, say::unknown_choice(&text, names.join(", "))).suggest_nearest(&text, names))
    }
}

/// Which of the names was typed, in any case or as HBase's class.
pub(crate) fn position_among(typed: &str, names: &[&str]) -> Option<usize> {
    const SUFFIXES: [&str; 5] = ["", "split", "stringsplit", "splitpolicy", "regionsplitpolicy"];
    let fold = |name: &str| name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase().replace(['_', '-', ' '], "");
    let typed = fold(typed);
    names.iter().position(|name| typed.strip_prefix(&fold(name)).is_some_and(|rest| SUFFIXES.contains(&rest)))
}
