//! Reads a key as the primary key of a Phoenix table that writes the same bytes.

use super::Facts;
use super::pieces::{constant, pieces, same};
use crate::base::bytes::{ByteSet, Packed};
use crate::base::error::Error;
use crate::base::words::phoenix as say;
use crate::key::fields::{Type, Value};
use crate::key::{Expr, ExprKind, Function, Key, PhoenixType};

#[derive(Clone, Debug, PartialEq)]
pub struct PrimaryKey {
    /// `SALT_BUCKETS`; 0 is unsalted.
    pub buckets: u32,
    pub columns: Vec<KeyColumn>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KeyColumn {
    /// What the writer puts in the column.
    pub value: Expr,
    pub ty: PhoenixType,
    pub descending: bool,
}

impl PrimaryKey {
    /// An error says why no Phoenix table has this key.
    pub fn of(key: &Key) -> Result<PrimaryKey, Error> {
        let facts = Facts::all_declared(&key.fields);
        let mut rest = pieces(&key.parts);
        let buckets = take_salt(&mut rest)?;
        let mut columns = Vec::new();
        while !rest.is_empty() {
            let piece = rest.remove(0);
            let column = take_column(&piece, &mut rest, &facts, piece.span.of(&key.source));
            columns.push(column.map_err(|error| error.at(piece.span))?);
        }
        Ok(PrimaryKey { buckets, columns })
    }

    /// Where Phoenix splits a salted table.
    pub fn salt_splits(&self) -> Packed {
        (1..self.buckets).map(|bucket| self.padded(&[bucket as u8])).collect()
    }

    /// A split point as Phoenix stores it: with zeros up to the shortest key that can start with it.
    pub fn padded(&self, point: &[u8]) -> Vec<u8> {
        let mut end = usize::from(self.buckets > 0);
        for (index, column) in self.columns.iter().enumerate() {
            let is_last = index + 1 == self.columns.len();
            let separator = point.iter().skip(end).position(|&byte| byte == 0);
            end = match (column.ty.width(), separator) {
                (Some(width), _) => end + width,
                // Once padding has begun, even a last column of varying length takes a byte.
                (None, _) if is_last && end <= point.len() => break,
                (None, Some(length)) => end + length + 1,
                (None, None) => end.max(point.len()) + 1,
            };
        }
        let mut padded = point.to_vec();
        padded.resize(end.max(point.len()), 0);
        padded
    }
}

fn take_salt(all: &mut Vec<Expr>) -> Result<u32, Error> {
    let Some(ExprKind::Call(Function::PhoenixSalt { buckets }, hashed)) = all.first().map(|piece| &piece.kind) else {
        return Ok(0);
    };
    let (buckets, hashed, salt) = (*buckets, pieces(hashed), all.remove(0));
    if hashed.len() == all.len() && hashed.iter().zip(all).all(|(a, b)| same(a, b)) {
        Ok(buckets)
    } else {
        Err(Error::from(say::partial_salt()).at(salt.span))
    }
}

/// The column that `piece` is. Its separator is taken from the front of `rest`.
fn take_column(piece: &Expr, rest: &mut Vec<Expr>, facts: &[Facts], source: &str) -> Result<KeyColumn, Error> {
    let (encoded, descending) = match &piece.kind {
        ExprKind::Call(Function::Desc, arguments) => (&arguments[0], true),
        _ => (piece, false),
    };
    let separator = if descending { 0xFF } else { 0 };
    let separated = rest.first().and_then(constant).is_some_and(|next| next[0] == separator);
    // The last column has a separator only when it is descending.
    let ends_key = rest.len() == 1 && constant(&rest[0]) == Some(&[separator]);
    let closed = if descending { separated } else { rest.is_empty() || separated && !ends_key };

    let (value, ty) = match &encoded.kind {
        ExprKind::Call(Function::Phoenix(ty), arguments) => (&arguments[0], *ty),
        _ => infer_type(encoded, facts, closed),
    };
    match ty {
        PhoenixType::Varchar | PhoenixType::Decimal { .. } if !closed && ends_key && !descending => {
            return Err(say::trailing_separator().into());
        }
        PhoenixType::Varchar | PhoenixType::Decimal { .. } if !closed => {
            return Err(say::no_separator(source, if descending { "\\xFF" } else { "\\x00" }).into());
        }
        PhoenixType::Varchar | PhoenixType::Decimal { .. } if separated => drop_first_byte(rest),
        PhoenixType::Varbinary if descending || !rest.is_empty() => return Err(say::varying_bytes(source).into()),
        PhoenixType::Varchar | PhoenixType::Varbinary | PhoenixType::Char(_) | PhoenixType::Binary(_) => {}
        PhoenixType::Integer { .. } | PhoenixType::Date { .. } | PhoenixType::Time { .. } => {}
        PhoenixType::Timestamp { .. } | PhoenixType::Decimal { .. } => {}
    }
    Ok(KeyColumn { value: value.clone(), ty, descending })
}

/// The type that stores a plain HBase encoding unchanged, and what the column then holds.
fn infer_type<'a>(encoded: &'a Expr, facts: &[Facts], closed: bool) -> (&'a Expr, PhoenixType) {
    if let ExprKind::Call(Function::BigEndian { bytes }, arguments) = &encoded.kind {
        let (number, most) = (&arguments[0], i64::MAX >> (64 - 8 * bytes));
        if number.ty == Type::Time && *bytes == 8 {
            return (number, PhoenixType::Date { unsigned: true });
        }
        if Facts::of(number, facts).range().is_some_and(|(min, max)| min >= 0 && max <= most) {
            return (number, PhoenixType::Integer { bytes: *bytes, unsigned: true });
        }
    }
    let language = Facts::of(encoded, facts).joined();
    let is_ascii = language.alphabet().is_subset(&ByteSet::range(1, 0x7F));
    let is_text = encoded.ty != Type::Bytes || constant(encoded).is_some() && is_ascii;
    let ty = match language.width().filter(|&width| width > 0) {
        _ if is_text && closed => PhoenixType::Varchar,
        Some(width) if is_text && is_ascii => PhoenixType::Char(width),
        Some(width) => PhoenixType::Binary(width),
        None if is_text => PhoenixType::Varchar,
        None => PhoenixType::Varbinary,
    };
    (encoded, ty)
}

fn drop_first_byte(rest: &mut Vec<Expr>) {
    match &mut rest[0].kind {
        ExprKind::Literal(Value::Bytes(bytes)) if bytes.len() > 1 => drop(bytes.remove(0)),
        _ => drop(rest.remove(0)),
    }
}
