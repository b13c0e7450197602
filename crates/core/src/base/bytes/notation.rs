//! HBase's `\xNN` notation, and plain hex.

fn push_hex(text: &mut String, byte: u8, digits: &[u8; 16]) {
    text.extend([byte >> 4, byte & 15].map(|half| char::from(digits[usize::from(half)])));
}

fn hex_pair(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

/// Prints a key as `Bytes.toStringBinary` does.
pub fn to_text(key: &[u8]) -> String {
    let mut text = String::with_capacity(key.len());
    for &byte in key {
        if (0x20..=0x7E).contains(&byte) && byte != b'\\' {
            text.push(char::from(byte));
        } else {
            text.push_str("\\x");
            push_hex(&mut text, byte, b"0123456789ABCDEF");
        }
    }
    text
}

/// Reads a key as people mean it: `\xNN` in either case, and other text as UTF-8.
pub fn parse(text: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(text.len());
    parse_into(text, &mut key);
    key
}

/// [`parse`], appending to a buffer.
pub(crate) fn parse_into(text: &str, key: &mut Vec<u8>) {
    let mut rest = text.as_bytes();
    while let Some(backslash) = rest.iter().position(|&byte| byte == b'\\') {
        let escape = if let [_, b'x', high, low, ..] = rest[backslash..] { hex_pair(high, low) } else { None };
        key.extend_from_slice(&rest[..backslash]);
        key.push(escape.unwrap_or(b'\\'));
        rest = &rest[backslash + if escape.is_some() { 4 } else { 1 }..];
    }
    key.extend_from_slice(rest);
}

/// Reads a key as `Bytes.toBytesBinary` does: a lower-case escape only loses its backslash, and
/// any other UTF-16 unit gives its low eight bits.
pub fn parse_as_hbase(text: &str) -> Vec<u8> {
    let upper_hex = |unit: u16| u8::try_from(unit).ok().filter(|byte| !byte.is_ascii_lowercase());
    let units: Vec<u16> = text.encode_utf16().collect();
    let mut key = Vec::with_capacity(units.len());
    let mut rest = units.as_slice();
    while let Some(&first) = rest.first() {
        let mut used = 1;
        if let [0x5C, 0x78, high, low, ..] = *rest {
            if let Some(byte) = upper_hex(high).zip(upper_hex(low)).and_then(|(high, low)| hex_pair(high, low)) {
                key.push(byte);
                used = 4;
            }
        } else {
            key.push(first as u8);
        }
        rest = &rest[used..];
    }
    key
}

/// Lower-case hex, two digits a byte.
pub fn to_hex(key: &[u8]) -> String {
    let mut text = String::with_capacity(key.len() * 2);
    key.iter().for_each(|&byte| push_hex(&mut text, byte, b"0123456789abcdef"));
    text
}

/// Reads hex in either case, two digits a byte.
pub fn from_hex(text: &str) -> Option<Vec<u8>> {
    text.as_bytes().chunks(2).map(|pair| hex_pair(pair[0], *pair.get(1)?)).collect()
}
