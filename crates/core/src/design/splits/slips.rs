//! Manual split keys that are valid bytes, and almost surely not the ones meant.

use crate::base::draft::Setting;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::words::{Message, design as say};
use crate::design::Design;
use crate::design::splits::Method;

pub(crate) fn slip(design: &Design) -> Option<Finding> {
    let typed = design.draft.get("splits.keys").filter(|_| design.splits.method == Method::Manual)?;
    let keys =
        if let Setting::List(keys) = typed { keys.iter().map(Setting::text).collect() } else { vec![typed.text()] };
    let (key, cause) = keys.iter().flat_map(|key| key.lines()).find_map(|key| Some((key, cause(key)?)))?;
    Some(Finding::new(Code::MisreadSplits, Severity::Warning, Basis::Proved, say::split_slip(key, cause)))
}

fn cause(key: &str) -> Option<Message> {
    let is_byte =
        |after: &str| after.get(..2).is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    let is_wrapped =
        |open: char, close: char| key.len() > 2 && key.starts_with(open) && key.trim_end_matches(',').ends_with(close);
    if !key.split("\\x").skip(1).all(is_byte) {
        Some(say::slip_escape())
    } else if is_wrapped('[', ']') || key.contains(", ") {
        Some(say::slip_list())
    } else if is_wrapped('\'', '\'') || is_wrapped('"', '"') {
        Some(say::slip_quotes())
    } else {
        (key.starts_with(' ') && !key.trim().is_empty()).then(say::slip_space)
    }
}
