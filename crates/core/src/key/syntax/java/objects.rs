//! The objects that statements change: builders, buffers, digests and formatters.

use super::Java;
use super::piece::{Form, Piece};
use crate::base::words::java as say;
use crate::key::fields::Type;
use crate::key::shape::Facts;

#[derive(Clone)]
pub(super) enum Object {
    Builder(Piece),
    Buffer {
        capacity: Size,
        parts: Vec<Piece>,
    },
    /// A `MessageDigest` or a `CRC32`, with the name of our function for it.
    Hasher {
        function: &'static str,
        parts: Vec<Piece>,
    },
    DateFormat {
        pattern: String,
        zone: Option<String>,
    },
    /// A `DecimalFormat` of so many zeros.
    Zeros(usize),
    Size(Size),
}

/// So many bytes, and those of some arrays.
#[derive(Clone, Default)]
pub(super) struct Size {
    bytes: usize,
    arrays: Vec<String>,
}

impl Java<'_> {
    pub(super) fn object(&mut self, object: Object) -> Piece {
        self.objects.push(object);
        Piece::atom("", Form::Object(self.objects.len() - 1))
    }

    pub(super) fn length_of(&mut self, array: &Piece) -> Piece {
        self.object(Object::Size(Size { bytes: 0, arrays: vec![array.text.clone()] }))
    }

    fn size(&self, piece: &Piece) -> Option<Size> {
        if let Form::Object(place) = piece.form {
            return if let Object::Size(size) = &self.objects[place] { Some(size.clone()) } else { None };
        }
        Some(Size { bytes: self.compile(piece)?.1.constant()?.number()?.try_into().ok()?, arrays: Vec::new() })
    }

    pub(super) fn add_sizes(&mut self, left: &Piece, mark: char, right: &Piece) -> Option<Piece> {
        let has_length = [left, right].iter().any(|piece| matches!(piece.form, Form::Object(_)));
        let (left, right) = (mark == '+' && has_length).then(|| self.size(left).zip(self.size(right)))??;
        Some(self.object(Object::Size(Size {
            bytes: left.bytes + right.bytes,
            arrays: [left.arrays, right.arrays].concat(),
        })))
    }

    pub(super) fn buffer(&mut self, capacity: &Piece) -> Option<Piece> {
        let capacity = self.size(capacity)?;
        Some(self.object(Object::Buffer { capacity, parts: Vec::new() }))
    }

    /// A value to compute with: a builder's text, or else the piece itself. An unknown helper's digest has none.
    pub(super) fn settled(&mut self, piece: Piece) -> Option<Piece> {
        match piece.form {
            Form::Object(place) => {
                if let Object::Builder(text) = &self.objects[place] {
                    Some(text.clone())
                } else {
                    None
                }
            }
            Form::Digest => self.fail(self.span_from(self.at.saturating_sub(1)), |_, line| say::hex_or_bytes(line)),
            _ => Some(piece),
        }
    }

    pub(super) fn digest_as_hex(&mut self, digest: &Piece) -> Piece {
        self.assume(say::takes_hex());
        digest.as_form(Form::Plain)
    }

    /// Calls a method of the object at `place`, which it may change.
    pub(super) fn call_object(&mut self, place: usize, name: &str, arguments: &[Piece]) -> Option<Piece> {
        let itself = Piece::atom("", Form::Object(place));
        let changed = match (self.objects[place].clone(), name, arguments) {
            (Object::Builder(text), "toString", []) => return Some(text),
            (Object::Builder(text), "substring", _) => return self.member(&text, name, Some(arguments)),
            (Object::Builder(text), "reverse", []) => Object::Builder(Piece::call("reverse", &[&text.text])),
            (Object::Builder(text), "append", [more]) => {
                let more = self.appended(more)?;
                Object::Builder(self.join(&[text, more], Form::Plain)?)
            }
            (Object::Builder(text), "insert", [at, more]) if at.text == "0" => {
                let more = self.appended(more)?;
                Object::Builder(self.join(&[more, text], Form::Plain)?)
            }
            (Object::Buffer { capacity, parts }, "array", []) => return self.array(capacity, parts),
            (Object::Buffer { capacity, mut parts }, _, [value]) => {
                parts.push(self.put(name, value)?);
                Object::Buffer { capacity, parts }
            }
            (Object::Hasher { function, mut parts }, "update", [bytes]) if self.is_array(bytes) => {
                parts.push(bytes.clone());
                Object::Hasher { function, parts }
            }
            (Object::Hasher { function, mut parts }, "digest" | "getValue", [] | [_]) => {
                parts.extend(arguments.iter().cloned());
                let hash = Piece::call(function, &[&self.join(&parts, Form::Plain)?.text]);
                if name == "digest" {
                    self.objects[place] = Object::Hasher { function, parts: Vec::new() };
                }
                return Some(hash);
            }
            (Object::DateFormat { pattern, .. }, "setTimeZone", [zone]) => {
                Object::DateFormat { pattern, zone: Some(zone.text.clone()) }
            }
            (Object::DateFormat { pattern, zone }, "format", [time]) => {
                return self.formatted_time(time, &pattern, zone.as_deref());
            }
            (Object::Zeros(width), "format", [number]) if number.form == Form::Plain => {
                self.learn(number, Type::Long);
                return self.zero_filled(number, width);
            }
            _ => return None,
        };
        self.objects[place] = changed;
        Some(itself)
    }

    fn appended(&mut self, more: &Piece) -> Option<Piece> {
        self.settled(more.clone()).filter(|more| more.form != Form::Narrow && !self.is_array(more))
    }

    pub(super) fn is_array(&self, piece: &Piece) -> bool {
        piece.form == Form::Utf8 || (piece.form == Form::Plain && self.ty(piece) == Type::Bytes)
    }

    pub(super) fn formatted_time(&mut self, time: &Piece, pattern: &str, zone: Option<&str>) -> Option<Piece> {
        self.learn(time, Type::Time);
        if zone.is_none() {
            self.assume(say::takes_zone());
        }
        let arguments: Vec<&str> = [time.text.as_str(), pattern].into_iter().chain(zone).collect();
        matches!(time.form, Form::Plain | Form::Date).then(|| Piece::call("format", &arguments))
    }

    /// Where Java's zeros and `pad`'s differ for a negative number: `DecimalFormat` does not count the sign, and
    /// `leftPad` puts them before it.
    pub(super) fn zero_filled(&mut self, number: &Piece, width: usize) -> Option<Piece> {
        let (fields, expr) = self.compile(number)?;
        let facts = Facts::all_declared(&fields);
        if Facts::usual(&expr, &facts).range()?.0 < 0 {
            if expr.is_hashed() {
                return None;
            }
            self.assume(say::takes_positive(&number.text));
        }
        Some(Piece::call("pad", &[&number.text, &width.to_string()]))
    }

    fn put(&mut self, method: &str, value: &Piece) -> Option<Piece> {
        let (function, ty) = match (method, value.form) {
            ("put", Form::Narrow) => return value.as_byte(),
            ("put", _) => return self.is_array(value).then(|| value.clone()),
            ("putShort", Form::Narrow) if value.text.starts_with("int16(") => return Some(value.clone()),
            ("putInt", Form::Plain) => ("int32", Type::Int),
            ("putLong", Form::Plain) => ("int64", Type::Long),
            _ => return None,
        };
        self.learn(value, ty);
        Some(Piece::call(function, &[&value.text]))
    }

    /// `array()` has the whole capacity, with zeros after what was put.
    fn array(&mut self, mut capacity: Size, mut parts: Vec<Piece>) -> Option<Piece> {
        let mut varying = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let (fields, expr) = self.compile(part)?;
            let facts = Facts::all_declared(&fields);
            if let Some(counted) = capacity.arrays.iter().position(|array| *array == part.text) {
                capacity.arrays.remove(counted);
            } else if let Some(width) = Facts::usual(&expr, &facts).joined().width() {
                capacity.bytes = capacity.bytes.checked_sub(width)?;
            } else {
                varying.push(index);
            }
        }
        match varying[..] {
            _ if !capacity.arrays.is_empty() || capacity.bytes > 256 => return None,
            [] if capacity.bytes > 0 => parts.push(Piece::plain(format!("\"{}\"", "\\x00".repeat(capacity.bytes)))),
            [] => {}
            [index] => {
                // The slice refuses a value that is too short, so no row gets other bytes than in Java.
                self.assume(say::fills_buffer(&parts[index].text, capacity.bytes));
                parts[index] = Piece::call("bytes", &[&parts[index].text]).slice("0", &capacity.bytes.to_string());
            }
            _ => return None,
        }
        self.join(&parts, Form::Utf8)
    }
}
