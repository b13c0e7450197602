//! Tells what a text is, by asking each reader whether the text is its own. Keys come last, since
//! any line could be one, and only if the text looks like nothing else.

use super::foreign::{self, Survey};
use super::listing::{self, ListingReader};
use super::rows::{count, json_lines, key_list, layout, scan};
use super::{Format, Notation, Options, Want, lines, quoted, tidy};
use crate::base::error::Error;
use crate::base::words::import as say;

/// The readers of whole texts. All that recognise a text read it, in this order, so a session may hold several formats.
pub(super) const LISTING_READERS: &[ListingReader] = &[
    listing::list_regions::READER,
    listing::get_splits::READER,
    listing::status::READER,
    listing::meta::READER,
    listing::master_page::READER,
    listing::du::READER,
    listing::jmx::READER,
    listing::busy_log::READER,
    listing::site::READER,
    listing::describe::READER,
    listing::create::READER,
    listing::phoenix::READER,
    listing::splits_file::READER,
];

/// What a text holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Content {
    Design,
    /// What the listing readers read: the one of this format, or else all that recognise it.
    Listing(Option<Format>),
    Rows(Format),
    /// A shell session with both a listing and the rows of a `scan` or a `count`.
    Session(Format),
}

/// What the text that starts with `head` holds.
pub(super) fn content(head: &str, options: &Options) -> Result<Content, Error> {
    let raw = lines::split(head);
    if let Some(index) = raw.iter().position(|line| line.contains('\0')) {
        return Err(Error::from(say::binary_file()).on_line(index as u64 + 1));
    }
    if let Some(format) = options.format {
        return chosen(format, &raw, options);
    }
    if is_design(&raw) {
        return Ok(Content::Design);
    }

    let cleaned = tidy::clean(head);
    let printed = quoted::printed_lines(&cleaned);
    let is_keys_in_array = options.want == Want::Keys && lines::list_start(&printed).is_some();
    let is_listing = !is_keys_in_array && LISTING_READERS.iter().any(|reader| (reader.recognises)(&printed));
    match (shell_rows(&printed), is_listing) {
        (Some(format), true) => return Ok(Content::Session(format)),
        (Some(format), false) => return Ok(Content::Rows(format)),
        (None, true) => return Ok(Content::Listing(None)),
        (None, false) => {}
    }

    if options.want == Want::Splits {
        refuse_as_splits(&raw)?;
        return Ok(Content::Listing(Some(Format::SplitsFile)));
    }
    if json_lines::recognises(&raw) {
        return Ok(Content::Rows(Format::JsonLines));
    }
    key_list::refuse_literals(&raw, options)?;
    let layout = layout::find(&raw, options);
    // Prose and code have commas too, but not the same number on every line.
    let is_surely_table = layout::insists_on_table(options)
        || layout.as_ref().is_some_and(|layout| layout.is_sure_table(&raw) || layout.names_a_field(options));
    if !is_surely_table && options.notation != Notation::Plain {
        Survey::of_keys(&raw, options).refuse_foreign()?;
    }
    Ok(Content::Rows(if layout.is_some() { Format::Csv } else { Format::Keys }))
}

/// Fails unless every line could be a split key.
fn refuse_as_splits(head: &[&str]) -> Result<(), Error> {
    let refusal = |what| Err(foreign::refusal(what, Format::SplitsFile).into());
    if json_lines::recognises(head) {
        return refusal(say::json());
    }
    Survey::of_splits(head).refuse_foreign()?;
    if layout::find(head, &Options::for_keys()).is_some() {
        return refusal(say::a_table());
    }
    Ok(())
}

/// The content of a text whose format the user gave.
fn chosen(format: Format, head: &[&str], options: &Options) -> Result<Content, Error> {
    if format == Format::Design {
        return Ok(Content::Design);
    }
    if LISTING_READERS.iter().any(|reader| reader.format == format) {
        return Ok(Content::Listing(Some(format)));
    }
    if format == Format::Keys {
        key_list::refuse_literals(head, options)?;
    }
    Ok(Content::Rows(format))
}

/// The command of the HBase shell whose rows the lines hold.
fn shell_rows(lines: &[&str]) -> Option<Format> {
    if scan::recognises(lines) {
        Some(Format::Scan)
    } else if count::recognises(lines) {
        Some(Format::Count)
    } else {
        None
    }
}

/// Every design says `version = 1`, once and near the top.
fn is_design(lines: &[&str]) -> bool {
    let top = &lines[..lines.len().min(100)];
    let sets_version = |line: &&str| line.split_once('=').is_some_and(|(name, _)| name.trim() == "version");
    let before_tables = top.iter().copied().take_while(|line| !line.trim_start().starts_with('['));
    top.iter().any(sets_version) && before_tables.filter(sets_version).count() <= 1
}
