//! The new keys that are worth judging: orders of the fields, each behind several spreads.

use super::Kind;
use super::layout::{Layout, Spread, Style};
use super::problem::Problem;
use super::reads::Asked;
use super::survey::{Survey, distinct};

/// With no more fields than this in play, every order of them is tried.
const FEW_FIELDS: usize = 3;
/// How many of a query's fixed fields are tried in every order.
const PERMUTED_FIELDS: usize = 3;
/// Orders past this many are left out. They come from the lightest queries.
const MAX_ORDERS: usize = 64;
/// A hash deals values to n places within about √(n × the chance that two rows agree) of evenly, so
/// past this product it cannot pass.
const MAX_CLUMPING: f64 = 0.02;
/// The fewest buckets worth having, and the most that fit in a byte.
const FEW_BUCKETS: usize = 8;
const BYTE_BUCKETS: usize = 256;

/// Each new key followed by its text form, where that differs. Of two equal keys, the earlier is the more usual.
pub(super) fn keys(problem: &Problem, survey: &Survey) -> Vec<(Kind, String)> {
    let mut keys = Vec::new();
    let mut layouts = [Layout::new(problem, Style::Binary), Layout::new(problem, Style::Text)];
    for order in orders(problem, survey) {
        let newest = problem.queries.iter().find_map(|asked| asked.newest.filter(|field| order[1..].contains(field)));
        for descending in newest.map(Some).into_iter().chain([None]) {
            layouts.iter_mut().for_each(|layout| layout.descending = descending);
            let [binary, text] = &layouts;
            let (binary_body, text_body) = (binary.body(&order), text.body(&order));
            for spread in spreads(problem, survey, &order) {
                let (short, readable) = (binary.key(&spread, &binary_body), text.key(&spread, &text_body));
                let differs = short != readable;
                keys.push((Kind::NewKey, short));
                keys.extend(differs.then_some((Kind::TextKey, readable)));
            }
        }
    }
    keys
}

/// The key that spreads rows and keeps them apart as well as any can, whatever it does to reads.
pub(super) fn most_spread(problem: &Problem, survey: &Survey) -> String {
    let layout = Layout::new(problem, Style::Binary);
    layout.key(&Spread::Hash(survey.identity.clone()), &layout.body(&survey.identity))
}

/// The ways to spread a key that has these fields in this order.
pub(super) fn spreads(problem: &Problem, survey: &Survey, order: &[usize]) -> Vec<Spread> {
    let moves = |field: &usize| problem.fields[*field].moves_with_time();
    let mut inputs: Vec<Vec<usize>> = order.iter().filter(|field| !moves(field)).map(|&field| vec![field]).collect();
    if order.len() > 2 && !order[..2].iter().any(moves) {
        inputs.insert(1, order[..2].to_vec());
    }
    inputs.extend(order.first().filter(|field| moves(field) && order.len() > 1).map(|&field| vec![field]));
    if !inputs.iter().any(|input| input == order) {
        inputs.push(order.to_vec());
    }

    let few = FEW_BUCKETS.next_multiple_of(problem.servers()).min(problem.regions);
    let counts = distinct(vec![few, if problem.regions <= BYTE_BUCKETS { problem.regions } else { few }]);
    let fills = |input: &[usize], places: usize| {
        input.iter().map(|&field| survey.chances[field]).product::<f64>() * places as f64 <= MAX_CLUMPING
    };
    let (mut spreads, mut salts) = (Vec::new(), Vec::new());
    for input in inputs {
        // A query that does not fix the input must try every prefix: a hash has too many, a salt few.
        let is_fixed = |asked: &Asked| input.iter().all(|field| asked.fixed.contains(field));
        let is_known = problem.queries.is_empty() || order.starts_with(&input) || problem.queries.iter().any(is_fixed);
        if is_known && fills(&input, problem.regions) {
            spreads.push(Spread::Hash(input.clone()));
        }
        let counts = counts.iter().filter(|&&buckets| fills(&input, buckets));
        salts.extend(counts.map(|&buckets| Spread::Salt(input.clone(), buckets)));
    }
    spreads.append(&mut salts);
    // Rows that are written together stay together under a key that leads with their time.
    spreads.extend((!moves(&order[0])).then_some(Spread::Nothing));
    spreads.push(Spread::Reversed);
    spreads
}

/// A query gains only from fields at the key's start, so each order starts with some of one query's
/// fields. The fields that keep rows apart follow.
fn orders(problem: &Problem, survey: &Survey) -> Vec<Vec<usize>> {
    let queried = distinct(problem.queries.iter().flat_map(Asked::fields).collect());
    let in_play = distinct([&queried[..], &survey.identity].concat());
    let mut by_weight: Vec<&Asked> = Vec::new();
    for asked in &problem.queries {
        by_weight.insert(by_weight.partition_point(|other| other.weight >= asked.weight), asked);
    }

    let mut heads: Vec<Vec<usize>> = by_weight.iter().map(|asked| asked.fields()).collect();
    for asked in by_weight {
        let (permuted, rest) = asked.fixed.split_at(asked.fixed.len().min(PERMUTED_FIELDS));
        for mut head in sequences(permuted) {
            if head.len() == permuted.len() {
                head.extend(rest);
            }
            heads.extend(asked.ranged.iter().map(|&ranged| [&head[..], &[ranged]].concat()));
            heads.push(head);
        }
    }
    heads.extend(survey.identity.iter().map(|&field| vec![field]));
    if in_play.len() <= FEW_FIELDS {
        heads.extend(sequences(&in_play));
    }

    let mut orders: Vec<Vec<usize>> = Vec::new();
    for head in heads {
        let order = distinct([&head[..], &survey.identity].concat());
        if !order.is_empty() && orders.len() < MAX_ORDERS && !orders.contains(&order) {
            orders.push(order);
        }
    }
    orders
}

/// Every order of every choice of these fields, the empty one included.
fn sequences(fields: &[usize]) -> Vec<Vec<usize>> {
    let mut all: Vec<Vec<usize>> = vec![Vec::new()];
    let mut next = 0;
    while let Some(start) = all.get(next).cloned() {
        all.extend(fields.iter().filter(|field| !start.contains(field)).map(|&field| [&start[..], &[field]].concat()));
        next += 1;
    }
    all
}
