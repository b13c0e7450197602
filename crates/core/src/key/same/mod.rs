//! Whether two keys are sure to give every row the same bytes. Rows that were tried and agreed are no proof, since
//! one in a million can still differ, so this may fail to prove what is true but never proves what is false.

mod normal;

use crate::key::fields::Value;
use crate::key::shape::Facts;
use crate::key::{Expr, ExprKind, Key};
use normal::Normaliser;

/// Where two keys differ in writing, they are compared on every row if the fields there allow no more than this many.
const MOST_COMBINATIONS: usize = 100_000;

/// `places` gives, for each field of `new`, the field of `old` that holds the same values, if one does. The rows are
/// those that `old` declares.
pub(crate) fn gives_same_bytes(old: &Key, new: &Key, places: &[Option<usize>]) -> bool {
    let facts = Facts::all_declared(&old.fields);
    let own_places: Vec<Option<usize>> = (0..old.fields.len()).map(Some).collect();
    let pieces = |key: &Key, places| Normaliser { fields: &old.fields, facts: &facts, places }.pieces(&key.parts);
    let (Some(before), Some(after)) = (pieces(old, &own_places), pieces(new, places)) else { return false };

    let start = before.iter().zip(&after).take_while(|(old, new)| old == new).count();
    let (before, after) = (&before[start..], &after[start..]);
    let end = before.iter().rev().zip(after.iter().rev()).take_while(|(old, new)| old == new).count();
    let (before, after) = (&before[..before.len() - end], &after[..after.len() - end]);
    if agree_on_every_row(before, after, old, &facts) {
        return true;
    }
    // Fields that have too many values together can have few enough apart.
    let agree = |(one, other): (&Expr, &Expr)| {
        one == other || agree_on_every_row(std::slice::from_ref(one), std::slice::from_ref(other), old, &facts)
    };
    before.len() == after.len() && before.iter().zip(after).all(agree)
}

/// Whether two expressions of one key are the same but for their places in it. Two random salts never are.
pub(crate) fn is_written_alike(one: &Expr, other: &Expr) -> bool {
    let same_step = match (&one.kind, &other.kind) {
        (ExprKind::Join(_), ExprKind::Join(_)) => true,
        (ExprKind::Binary(operator, ..), ExprKind::Binary(same, ..)) => operator == same,
        (ExprKind::Call(function, _), ExprKind::Call(same, _)) => function == same && one.is_repeatable(),
        (ExprKind::Slice { from, to, .. }, ExprKind::Slice { from: same_from, to: same_to, .. }) => {
            from == same_from && to == same_to
        }
        (ExprKind::Format { pattern, zone, .. }, ExprKind::Format { pattern: same_pattern, zone: same_zone, .. }) => {
            pattern == same_pattern && zone == same_zone
        }
        (kind, same) => kind == same,
    };
    if !same_step {
        return false;
    }
    let (inputs, others) = (one.children(), other.children());
    inputs.len() == others.len() && inputs.into_iter().zip(others).all(|(one, other)| is_written_alike(one, other))
}

/// False also when there are too many rows to try.
fn agree_on_every_row(before: &[Expr], after: &[Expr], key: &Key, facts: &[Facts]) -> bool {
    if !before.iter().chain(after).all(Expr::is_repeatable) {
        return false;
    }
    let mut combinations = 1;
    let mut choices = Vec::new();
    for (index, field) in key.fields.iter().enumerate() {
        if !before.iter().chain(after).any(|piece| piece.fields().contains(&index)) {
            choices.push(vec![Value::Number(0)]);
            continue;
        }
        let values = facts[index].values(field.ty(), MOST_COMBINATIONS / combinations);
        let Some(values) = values.filter(|values| !values.is_empty()) else { return false };
        combinations *= values.len();
        choices.push(values);
    }
    (0..combinations).all(|number| {
        let row = combination(&choices, number);
        let stored = bytes_of(before, &row);
        // A row that the old key cannot build was never stored.
        stored.is_none() || stored == bytes_of(after, &row)
    })
}

fn combination(choices: &[Vec<Value>], mut number: usize) -> Vec<Value> {
    let mut row = Vec::new();
    for values in choices {
        row.push(values[number % values.len()].clone());
        number /= values.len();
    }
    row
}

fn bytes_of(pieces: &[Expr], row: &[Value]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for piece in pieces {
        bytes.extend(piece.eval(row, 0).ok()?.joined());
    }
    Some(bytes)
}
