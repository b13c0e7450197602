//! Keys that cannot lose more rows than a given one, and whose losses are easier to see.
//!
//! Rows that agree in a part's inputs agree in that part. So a hash of `time / 1000` tells apart no more rows than
//! `time / 1000` does, however many values it has, and beside `time / 1000` it adds nothing.

use crate::key::same::is_written_alike;
use crate::key::{Expr, ExprKind, Key};

/// The key with parts replaced by their inputs, where that shows something lost before a hash or in several parts.
pub(super) fn opened(key: &Key, kept: &[usize]) -> Vec<Key> {
    let loses_something = |expr: &Expr| expr.fields().iter().any(|field| !kept.contains(field));
    let is_step = |expr: &&Expr| !matches!(expr.kind, ExprKind::Field(_) | ExprKind::Join(_)) && loses_something(expr);
    let steps: Vec<&Expr> = key.parts.iter().flat_map(Expr::walk).filter(is_step).collect();
    let is_repeated = |step: &&Expr| steps.iter().filter(|other| is_written_alike(step, other)).nth(1).is_some();
    let repeated: Vec<&Expr> = steps.iter().copied().filter(is_repeated).collect();
    let is_shared = |expr: &Expr| repeated.iter().any(|&step| std::ptr::eq(step, expr));

    let down_to_shared = inputs(key, &|expr| !is_shared(expr) && expr.walk().into_iter().any(is_shared));
    let without_hashes = inputs(key, &Expr::is_hashed);
    let mut keys = Vec::new();
    for parts in [down_to_shared, without_hashes] {
        let is_new = parts != key.parts && keys.iter().all(|other: &Key| other.parts != parts);
        if is_new && parts.iter().any(|part| is_step(&part)) {
            keys.push(Key { parts, ..key.clone() });
        }
    }
    keys
}

/// The key's parts, each once, after all that `opens` has given way to what is inside it.
fn inputs(key: &Key, opens: &dyn Fn(&Expr) -> bool) -> Vec<Expr> {
    let mut inputs: Vec<Expr> = Vec::new();
    let mut waiting: Vec<&Expr> = key.parts.iter().rev().collect();
    while let Some(expr) = waiting.pop() {
        if opens(expr) || matches!(expr.kind, ExprKind::Join(_)) {
            waiting.extend(expr.children().into_iter().rev());
        } else if inputs.iter().all(|input| !is_written_alike(input, expr)) {
            inputs.push(expr.clone());
        }
    }
    inputs
}
