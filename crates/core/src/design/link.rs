//! A design in an address. Links live in wikis for years, so whatever a release has written, every
//! later release must read.
//!
//! The `design` parameter is the format's version, a dot, and the draft's TOML as zlib in URL-safe
//! base64. It holds the draft rather than the checked design, so unfinished work survives too.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::splits::Method;
use crate::base::draft::Draft;
use crate::base::error::Error;
use crate::base::words::{Message, link as say};
use crate::design::examples::{self, Example};

const FORMAT: u32 = 1;

/// The design is last, so that a link which is cut off says so and loses nothing silently.
pub const PARAMETERS: [&str; 4] = ["panel", "theme", "lang", "design"];

/// Stands in for `design`, with the name of one of the examples.
pub const EXAMPLE: &str = "example";

/// The longest `design` parameter. Firefox refuses an address of twice this.
pub const MAX_PACKED: usize = 500_000;

/// The largest design in a link, as TOML.
const MAX_UNPACKED: usize = 8 << 20;

/// Web servers, and so some wikis and chat tools, cut or refuse an address longer than this.
pub const SAFE_LENGTH: usize = 8_000;

/// The value of the `design` parameter.
pub fn pack(draft: &Draft) -> Result<String, Error> {
    let toml = draft.to_toml();
    if toml.len() > MAX_UNPACKED {
        return Err(say::design_too_large(MAX_PACKED, MAX_UNPACKED).into());
    }
    let mut bytes = compress_to_vec_zlib(toml.as_bytes(), 9);
    // Markdown leaves a closing `_` or `-` out of a bare link. Only a whole group of three bytes can end in one.
    if bytes.len().is_multiple_of(3) {
        bytes.push(0);
    }
    let packed = format!("{FORMAT}.{}", URL_SAFE_NO_PAD.encode(bytes));
    if packed.len() > MAX_PACKED { Err(say::design_too_large(MAX_PACKED, MAX_UNPACKED).into()) } else { Ok(packed) }
}

/// The draft in the value of a `design` parameter.
pub fn unpack(packed: &str) -> Result<Draft, Error> {
    let too_large = || say::too_large(MAX_PACKED, MAX_UNPACKED);
    if packed.len() > MAX_PACKED {
        return Err(too_large().into());
    }
    let (format, data) = packed.split_once('.').unwrap_or((packed, ""));
    match format.parse() {
        Ok(FORMAT) => {}
        Ok(newer) if newer > FORMAT => return Err(say::newer(newer, FORMAT).into()),
        _ => return Err(if packed.is_empty() { say::cut_off() } else { say::damaged() }.into()),
    }
    let bytes = decompress_to_vec_zlib_with_limit(&decode(data), MAX_UNPACKED).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => too_large(),
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => say::cut_off(),
        _ => say::damaged(),
    })?;
    Draft::from_toml(str::from_utf8(&bytes).map_err(|_| say::damaged())?)
}

/// The bytes of the base64 that `text` starts with. Mail breaks long links and prose adds a stop or a
/// bracket; neither matters, since zlib's checksum tells whether the design is whole.
fn decode(text: &str) -> Vec<u8> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let unbroken = text.replace("%20", "").replace("%0A", "").replace("%0D", "");
    let mut digits: Vec<u8> =
        unbroken.bytes().filter(|byte| !byte.is_ascii_whitespace()).take_while(is_digit).collect();
    let whole_bytes = digits.len() * 3 / 4;
    digits.resize(digits.len().next_multiple_of(4), b'A');
    let mut bytes = URL_SAFE_NO_PAD.decode(digits).expect("they are whole groups of digits");
    bytes.truncate(whole_bytes);
    bytes
}

/// The value of a parameter of an address. The query counts too, after the fragment, because some
/// wikis rebuild an address and drop its fragment.
pub fn parameter<'a>(address: &'a str, name: &str) -> Option<&'a str> {
    let (rest, fragment) = address.split_once('#').unwrap_or((address, ""));
    let query = rest.split_once('?').map_or("", |(_, query)| query);
    let mut pairs = fragment.split('&').chain(query.split('&'));
    // An address that was escaped for HTML once too often has `&amp;`.
    pairs.find_map(|pair| pair.trim_start_matches("amp;").strip_prefix(name)?.strip_prefix('='))
}

/// An address without its fragment, and without our parameters in its query.
pub fn app_address(address: &str) -> String {
    let address = address.split('#').next().unwrap_or(address).trim();
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let is_ours = |name: &str| name.is_empty() || name == EXAMPLE || PARAMETERS.contains(&name);
    let is_theirs = |pair: &&str| !is_ours(pair.split('=').next().unwrap_or(pair));
    query.split('&').filter(is_theirs).fold(path.to_owned(), |kept, pair| {
        let joint = if kept.len() == path.len() { "?" } else { "&" };
        kept + joint + pair
    })
}

/// The address of the app at `app`, with a value for each of [`PARAMETERS`]. Empty ones are left out.
pub fn address(app: &str, values: [&str; 4]) -> String {
    let mut address = app_address(app);
    let given = PARAMETERS.into_iter().zip(values).filter(|(_, value)| !value.is_empty());
    for (index, (name, value)) in given.enumerate() {
        address.extend([if index == 0 { "#" } else { "&" }, name, "=", value]);
    }
    address
}

/// The draft that the `example` parameter names.
pub fn example(id: &str) -> Result<Draft, Error> {
    examples::find(id).map(Example::draft).ok_or_else(|| say::unknown_example(id).into())
}

/// The link that opens a draft in the app at the address `app`.
pub fn to(app: &str, draft: &Draft) -> Result<String, Error> {
    Ok(address(app, ["", "", "", &pack(draft)?]))
}

/// The draft in what someone pasted: a link, or else TOML.
pub fn open(text: &str) -> Result<Draft, Error> {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    match parameter(first_word, "design").and(parameter(text.trim(), "design")) {
        Some(packed) => unpack(packed),
        None => Draft::from_toml(text),
    }
}

/// What to know before sharing a draft: that it holds split keys which were cut from real rows. They stay
/// in the draft when another method is picked.
pub fn warning(draft: &Draft) -> Option<Message> {
    let are_typed = draft.text("splits.method").trim().is_empty() || Method::typed_in(draft) == Some(Method::Manual);
    (!are_typed && !draft.text("splits.keys").is_empty()).then(say::fitted)
}
