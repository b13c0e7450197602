//! Times as epoch milliseconds: zones, and Java's `SimpleDateFormat` patterns.

/// A fixed offset or an IANA zone. The default is UTC.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Zone {
    /// As the user wrote it; empty for UTC.
    name: String,
}

impl Zone {
    pub fn name(&self) -> &str {
        if self.name.is_empty() { "UTC" } else { &self.name }
    }
}

/// A `SimpleDateFormat` pattern.
#[derive(Clone, Debug, PartialEq)]
pub struct DatePattern {
    pub source: String,
    pub items: Vec<DateItem>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DateItem {
    Literal(String),
    /// A pattern letter, `count` times over. The count is a minimum width, except in `yy`.
    Letter {
        letter: char,
        count: usize,
    },
}
