//! Reads a key back into the fields that it holds.
//!
//! The bytes are cut into the key's pieces, each piece that can be undone gives a field, and the fields must then
//! build the same bytes again. A key that can be cut in two ways is refused.

mod place;
mod undo;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::bytes;
use crate::base::time;
use crate::base::words::{Message, decode as say};
use crate::key::fields::{Field, FieldKind, Type, Value};
use crate::key::shape::order::Order;
use crate::key::shape::pieces::pieces;
use crate::key::shape::{Facts, Language, retained_fields};
use crate::key::{Expr, Key};

/// From 2001 to 2286, in which epoch milliseconds have 13 digits.
const USUAL_TIMES: (i64, i64) = (1_000_000_000_000, 9_999_999_999_999);
/// A key of many pieces whose widths vary is given up after this many tries at a piece.
const MOST_TRIES: usize = 20_000;

pub struct Decoder<'a> {
    key: &'a Key,
    facts: Vec<Facts>,
    pieces: Vec<Piece>,
}

struct Piece {
    expr: Expr,
    /// The key's part that it is in.
    part: usize,
    language: Language,
    fields: Vec<usize>,
    tells: Tells,
}

/// What a piece gives back of its one field.
#[derive(Clone, Copy, PartialEq)]
enum Tells {
    Nothing,
    /// A stretch of values, as a date does of a time.
    Roughly,
    Exactly,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decoded {
    /// One for each of the key's fields; absent where the key does not give it back.
    pub values: Vec<Option<Value>>,
    /// Where each of the key's parts is.
    pub parts: Vec<Range<usize>>,
    /// Whether the values give every byte again, but for a salt that is drawn.
    pub is_whole: bool,
}

/// The state of cutting one key.
struct Cutting<'k> {
    bytes: &'k [u8],
    /// Where each piece that has been placed ends.
    ends: Vec<usize>,
    found: Vec<Decoded>,
    tries: usize,
    /// The furthest piece that did not fit, and where it would start.
    furthest: (usize, usize),
}

impl<'a> Decoder<'a> {
    pub fn new(key: &'a Key) -> Decoder<'a> {
        let facts: Vec<Facts> = key.fields.iter().map(facts_of).collect();
        let mut all = Vec::new();
        for (part, expr) in key.parts.iter().enumerate() {
            for expr in pieces(std::slice::from_ref(expr)) {
                let (language, tells) = (Facts::of(&expr, &facts).joined(), tells(&expr, &facts));
                all.push(Piece { fields: expr.fields(), expr, part, language, tells });
            }
        }
        Decoder { key, facts, pieces: all }
    }

    /// The fields that the key uses and does not give back.
    pub(crate) fn lost_fields(&self) -> Vec<&'a Field> {
        let is_told =
            |field: usize| self.pieces.iter().any(|piece| piece.tells != Tells::Nothing && piece.fields == [field]);
        let fields = self.key.fields.iter().enumerate();
        fields.filter(|(index, _)| self.key.uses(*index) && !is_told(*index)).map(|(_, field)| field).collect()
    }

    /// Fails with the reason why the bytes are no key of this expression.
    pub fn decode(&self, bytes: &[u8]) -> Result<Decoded, Message> {
        let mut cutting = Cutting { bytes, ends: Vec::new(), found: Vec::new(), tries: 0, furthest: (0, 0) };
        self.cut(&mut cutting);
        if cutting.found.len() > 1 || cutting.tries > MOST_TRIES {
            return Err(say::ambiguous(bytes::to_text(bytes)));
        }
        let (piece, offset) = cutting.furthest;
        cutting.found.pop().ok_or_else(|| match self.pieces.get(piece) {
            Some(piece) => say::misfit(bytes::to_text(bytes), offset, self.source_of(piece)),
            None if offset < bytes.len() => say::too_long(bytes::to_text(bytes), offset),
            None => say::contradicts(bytes::to_text(bytes)),
        })
    }

    /// Each field that a key gave back, with its value as a sample would write it.
    pub fn named(&self, decoded: &Decoded) -> Vec<(String, String)> {
        let given = self.key.fields.iter().zip(&decoded.values);
        given.filter_map(|(field, value)| Some((field.name.clone(), written(field, value.as_ref()?)))).collect()
    }

    fn source_of(&self, piece: &Piece) -> &str {
        self.key.parts[piece.part].span.of(&self.key.source)
    }

    /// Tries every width of the next piece. Two readings are enough to refuse the key.
    fn cut(&self, cutting: &mut Cutting) {
        let (next, start) = (cutting.ends.len(), cutting.ends.last().copied().unwrap_or(0));
        cutting.furthest = cutting.furthest.max((next, start));
        let Some(piece) = self.pieces.get(next) else {
            let decoded = (start == cutting.bytes.len()).then(|| self.read(cutting.bytes, &cutting.ends)).flatten();
            if let Some(decoded) = decoded.filter(|new| cutting.found.iter().all(|old| old.values != new.values)) {
                cutting.found.push(decoded);
            }
            return;
        };
        let longest = piece.language.width().map_or(cutting.bytes.len(), |width| start + width);
        for end in start + piece.language.min_len()..=longest.min(cutting.bytes.len()) {
            cutting.tries += 1;
            if cutting.found.len() > 1 || cutting.tries > MOST_TRIES {
                return;
            }
            if piece.language.contains(&cutting.bytes[start..end]) {
                cutting.ends.push(end);
                self.cut(cutting);
                cutting.ends.pop();
            }
        }
    }

    /// The fields of the first pieces, which end at `ends`. `None` if no values give those bytes.
    fn read(&self, bytes: &[u8], ends: &[usize]) -> Option<Decoded> {
        let starts = [0].into_iter().chain(ends.iter().copied());
        let cut: Vec<(&Piece, &[u8])> = self
            .pieces
            .iter()
            .zip(starts.zip(ends))
            .map(|(piece, (start, &end))| (piece, &bytes[start..end]))
            .collect();
        let mut values = vec![None; self.key.fields.len()];
        let mut is_exact = vec![false; values.len()];
        for field in 0..values.len() {
            let own: Vec<(&Piece, &[u8])> = cut.iter().copied().filter(|(piece, _)| piece.fields == [field]).collect();
            if own.iter().any(|(piece, _)| piece.tells != Tells::Nothing) {
                values[field] = Some(self.value_of(field, &own)?);
                is_exact[field] = own.iter().any(|(piece, _)| piece.tells == Tells::Exactly);
            }
        }

        let row: Vec<Value> = values.iter().map(|value| value.clone().unwrap_or(Value::Number(0))).collect();
        let mut is_whole = true;
        for (piece, bytes) in cut.iter().filter(|(piece, _)| piece.expr.is_repeatable()) {
            let is_known = piece.fields.iter().all(|&field| values[field].is_some());
            if is_known && piece.expr.eval(&row, 0).is_ok_and(|value| value.joined() == *bytes) {
                continue;
            }
            if piece.fields.iter().all(|&field| is_exact[field]) {
                return None;
            }
            is_whole = false;
        }
        let end_of =
            |part: usize| self.pieces.iter().zip(ends).rfind(|(piece, _)| piece.part < part).map_or(0, |(_, &end)| end);
        let parts = (0..self.key.parts.len()).map(|part| end_of(part)..end_of(part + 1)).collect();
        Some(Decoded { values, parts, is_whole })
    }

    /// A value that gives all of the field's own pieces, hashes aside, their bytes.
    fn value_of(&self, field: usize, own: &[(&Piece, &[u8])]) -> Option<Value> {
        let plain = || own.iter().filter(|(piece, _)| !piece.expr.is_hashed() && piece.expr.is_repeatable());
        let fits = |value: &Value| {
            plain().all(|(piece, bytes)| piece.expr.bytes_of(field, value).is_some_and(|given| given == **bytes))
        };
        let told = own.iter().filter(|(piece, _)| piece.tells != Tells::Nothing);
        let mut guesses = told.filter_map(|(piece, bytes)| undo::by_guessing(&piece.expr, field, bytes));
        if let Some(value) = guesses.find(fits) {
            return Some(value);
        }
        // A date in one piece narrows the time enough for the hour in another to have an order.
        let whole = self.facts[field].range()?;
        let mut domain = whole;
        for (piece, bytes) in plain().chain(plain()) {
            domain = undo::by_search(&piece.expr, domain, bytes).unwrap_or(domain);
        }
        let halved = plain().filter_map(|(piece, bytes)| undo::by_halving(&piece.expr, field, domain, bytes));
        if let Some(value) = halved.filter(|_| domain != whole).find(fits) {
            return Some(value);
        }
        let value = Value::Number(domain.0);
        let is_rough = own.iter().all(|(piece, _)| piece.tells != Tells::Exactly);
        (fits(&value) || (is_rough && domain != whole)).then_some(value)
    }
}

/// A time's `from` and `span` say which rows to simulate, and not which there are.
fn facts_of(field: &Field) -> Facts {
    match field.kind {
        FieldKind::Time { from, .. } => Facts::between(USUAL_TIMES.0.min(from), USUAL_TIMES.1),
        FieldKind::Text { .. }
        | FieldKind::Integer { .. }
        | FieldKind::Choice { .. }
        | FieldKind::Uuid
        | FieldKind::Sequence { .. }
        | FieldKind::Snowflake { .. }
        | FieldKind::TimedId { .. }
        | FieldKind::Ip { .. }
        | FieldKind::Decimal { .. } => Facts::declared(field),
    }
}

fn tells(piece: &Expr, facts: &[Facts]) -> Tells {
    let [field] = piece.fields()[..] else { return Tells::Nothing };
    if piece.is_hashed() || !piece.is_repeatable() {
        return Tells::Nothing;
    }
    if retained_fields(piece, facts).contains(&field) {
        return Tells::Exactly;
    }
    match facts[field].range().and_then(|domain| Order::of(piece, domain)) {
        Some(order) if order.strict && order.apart => Tells::Exactly,
        Some(order) if order.stretches.len() == 1 => Tells::Roughly,
        _ => Tells::Nothing,
    }
}

/// A value as a person or a sample writes it.
pub fn written(field: &Field, value: &Value) -> String {
    match (field.ty(), value.number(), field.zone()) {
        (Type::Time, Some(millis), Some(zone)) => time::to_iso(millis, zone),
        _ => field.text_of(value),
    }
}
