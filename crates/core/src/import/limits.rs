//! The limits on a text that is read whole. They are checked as it arrives, so that nothing is read past them.

use super::Format;
use super::recognise::Content;
use crate::base::draft::MAX_DESIGN_BYTES;
use crate::base::error::Error;
use crate::base::regions::MAX_REGIONS;
use crate::base::words::{draft, import as say};

/// `status 'detailed'` takes about 100 MB for 200,000 regions.
pub(crate) const LONGEST_LISTING: usize = 128 << 20;
/// `scan 'hbase:meta'` takes up to 15 lines for each of 200,000 regions.
const MOST_LINES: usize = 3_000_000;
/// Of all tables together, and enough for two listings of the largest.
pub(super) const MOST_LISTED_REGIONS: usize = 500_000;

/// How much of a text has come.
#[derive(Default)]
pub(super) struct Extent {
    bytes: usize,
    line_feeds: usize,
    returns: usize,
}

impl Extent {
    /// Counts some more of the text, and fails if that passes a limit.
    pub fn add(&mut self, text: &str, content: Content) -> Result<(), Error> {
        self.bytes += text.len();
        self.line_feeds += memchr::memchr_iter(b'\n', text.as_bytes()).count();
        self.returns += memchr::memchr_iter(b'\r', text.as_bytes()).count();
        let lines = self.line_feeds.max(self.returns);
        if content == Content::Design && self.bytes > MAX_DESIGN_BYTES {
            return Err(draft::too_large(MAX_DESIGN_BYTES).into());
        }
        if content == Content::Listing(Some(Format::SplitsFile)) && lines >= MAX_REGIONS {
            return Err(say::many_splits(MAX_REGIONS - 1).into());
        }
        if self.bytes > LONGEST_LISTING {
            return Err(say::long_listing(LONGEST_LISTING).into());
        }
        if lines > MOST_LINES {
            return Err(say::many_lines(MOST_LINES).into());
        }
        Ok(())
    }
}
