//! The shell's `SPLITS_FILE`: a key a line, through `Bytes.toBytesBinary`, with nothing trimmed.

use super::schema::Schema;
use super::table::manual_splits;
use super::{Format, ListingReader, Paste};
use crate::base::bytes::{self, Packed};
use crate::base::error::Error;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::regions::Regions;
use crate::base::words::import as say;
use crate::import::foreign::Survey;
use crate::import::tidy::{Padding, has_escape};

/// Nothing tells a splits file from a list of keys, so the user has to.
pub(crate) const READER: ListingReader = ListingReader { format: Format::SplitsFile, recognises: |_| false, read };

/// A split key as it was typed, as HBase reads it, and as its writer most likely meant it.
pub(super) struct TypedKey {
    pub line: u64,
    pub typed: String,
    pub read: Vec<u8>,
    pub meant: Vec<u8>,
}

fn unquote(line: &str) -> Option<&str> {
    let bare = line.trim().trim_end_matches(',');
    ['\'', '"'].into_iter().find_map(|quote| bare.strip_prefix(quote)?.strip_suffix(quote))
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let mut keys = Vec::new();
    let padding = Padding::of(paste.lines);
    // A binary key may start and end with a quote by chance.
    let quotes_wrap = !paste.lines.iter().any(|line| has_escape(line))
        || paste.lines.iter().filter(|line| unquote(line).is_some()).count() * 2 > paste.lines.len();
    for (&typed, line) in paste.lines.iter().zip(1..) {
        if typed.is_empty() {
            return Err(Error::from(say::blank_split()).on_line(line));
        }
        let meant = bytes::parse(unquote(typed).filter(|_| quotes_wrap).unwrap_or(padding.strip(typed)));
        keys.push(TypedKey { line, typed: typed.to_owned(), read: bytes::parse_as_hbase(typed), meant });
    }
    if let Some(doubt) = Survey::of_splits(paste.lines).doubt() {
        paste.warn(Code::DoubtfulKeys, doubt);
    }
    if paste.had_byte_order_mark {
        paste.warn(Code::MisreadSplits, say::splits_byte_order_mark());
    }
    let splits = Some(boundaries(&keys, paste)?);
    paste.used.fill(true);
    paste.found.schemas.push(Schema { splits, ..Schema::default() });
    Ok(())
}

/// The regions that HBase makes of the keys, with a warning if they are not the ones meant.
pub(super) fn boundaries(keys: &[TypedKey], paste: &mut Paste) -> Result<Regions, Error> {
    let regions = Regions::new(&keys.iter().map(|key| &key.read).collect::<Packed>());
    let mut misread = keys.iter().filter(|key| key.read != key.meant);
    let Some(first) = misread.next() else { return regions };
    let cause = match &first.typed {
        typed if !typed.is_ascii() => say::cause_not_ascii(),
        typed if typed.starts_with('"') && !first.meant.is_ascii() && first.read.len() <= first.meant.len() => {
            say::cause_double_quotes()
        }
        typed if typed.contains("\\x") && first.read.contains(&b'x') => say::cause_lower_case(),
        _ => say::cause_untrimmed(),
    };
    let (read, meant) = (bytes::to_text(&first.read), bytes::to_text(&first.meant));
    let message = say::misread_splits(first.line, &first.typed, read, meant, cause, misread.count() + 1);
    let regions =
        regions.map_err(|error| say::misread_and_refused(message.clone(), error.details().message.clone()))?;
    let mut finding = Finding::new(Code::MisreadSplits, Severity::Warning, Basis::Proved, message);
    if let Ok(meant) = Regions::new(&keys.iter().map(|key| &key.meant).collect::<Packed>()) {
        finding = finding.fix(say::use_meant_splits(), manual_splits(&meant));
    }
    paste.found.findings.push(finding);
    Ok(regions)
}
