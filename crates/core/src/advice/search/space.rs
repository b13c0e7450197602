//! The new keys that are worth judging: orders of the fields, each behind several spreads.

use super::Kind;
use super::candidate::Candidate;
use super::layout::{Layout, Spread};
use super::problem::Problem;
use super::queries::WeightedQuery;
use super::survey::Survey;
use crate::advice::keys::hash_scatter;
use crate::base::lists::distinct;
use crate::key::rewrite::Style;

/// With no more fields than this in play, every order of them is tried.
const FEW_FIELDS: usize = 3;
/// How many of a query's fixed fields are tried in every order.
const PERMUTED_FIELDS: usize = 3;
/// Orders past this many are left out. They come from the lightest queries.
const MAX_ORDERS: usize = 64;
/// How many of an order's fields are tried alone as the input of a hash.
const HASHED_FIELDS: usize = 3;
/// A hash that leaves each place this far from its share, as a rule, cannot make an even table.
const MAX_SCATTER: f64 = 0.14;
/// The fewest buckets worth having, and the most that a reader can be asked to scan.
const FEW_BUCKETS: usize = 8;
const MOST_BUCKETS: usize = 10_000;

/// Each new key followed by its text form, where that differs. Of two equal keys, the earlier is the more usual.
pub(super) fn candidates(problem: &Problem, survey: &Survey) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for order in orders(problem, survey) {
        let wanted_newest_first = problem.queries.iter().filter_map(|query| query.newest);
        let newest = wanted_newest_first.into_iter().find(|field| order[1..].contains(field));
        for descending in distinct([newest, None]) {
            let binary = Layout::new(problem, Style::Binary).descending(descending);
            let text = Layout::new(problem, Style::Text).descending(descending);
            let (binary_body, text_body) = (binary.body(&order), text.body(&order));
            for spread in spreads(problem, survey, &order) {
                let short = binary.key(&spread, &binary_body);
                let readable = Some(text.key(&spread, &text_body)).filter(|readable| *readable != short);
                candidates.push(Candidate::new(Kind::NewKey, Some(short)));
                candidates.extend(readable.map(|readable| Candidate::new(Kind::TextKey, Some(readable))));
            }
        }
    }
    candidates
}

/// The key that spreads rows and keeps them apart as well as any can, whatever it does to reads.
pub(super) fn most_spread(problem: &Problem, survey: &Survey) -> String {
    let layout = Layout::new(problem, Style::Binary);
    layout.key(&Spread::Hash(survey.identity.clone()), &layout.body(&survey.identity))
}

/// The ways to spread a key that has these fields in this order.
pub(super) fn spreads(problem: &Problem, survey: &Survey, order: &[usize]) -> Vec<Spread> {
    let few = FEW_BUCKETS.next_multiple_of(problem.servers()).min(problem.regions);
    let bucket_counts = distinct([few, if problem.regions <= MOST_BUCKETS { problem.regions } else { few }]);

    let mut hashes = Vec::new();
    let mut salts = Vec::new();
    for input in hash_inputs(problem, survey, order, few) {
        // A query that does not fix the input must try every prefix: a hash has too many, a salt few.
        let fixes_it = |query: &WeightedQuery| input.iter().all(|field| query.fixed.contains(field));
        let is_known = problem.queries.is_empty() || order.starts_with(&input) || problem.queries.iter().any(fixes_it);
        if is_known && fills(survey, &input, problem.regions) {
            hashes.push(Spread::Hash(input.clone()));
        }
        for &buckets in bucket_counts.iter().filter(|&&buckets| fills(survey, &input, buckets)) {
            salts.push(Spread::Salt { fields: input.clone(), buckets });
        }
    }
    let mut spreads = [hashes, salts].concat();
    // Rows that are written together stay together under a key that leads with their time.
    if !problem.fields[order[0]].moves_with_time() {
        spreads.push(Spread::Nothing);
    }
    spreads.push(Spread::Reversed);
    spreads
}

/// One varied field, the first two fields, a leading time, and all the fields.
fn hash_inputs(problem: &Problem, survey: &Survey, order: &[usize], fewest_places: usize) -> Vec<Vec<usize>> {
    let moves = |field: usize| problem.fields[field].moves_with_time();
    let varied = order.iter().filter(|&&field| !moves(field) && fills(survey, &[field], fewest_places));
    let mut inputs: Vec<Vec<usize>> = varied.take(HASHED_FIELDS).map(|&field| vec![field]).collect();
    if let &[first, second, _, ..] = order
        && !moves(first)
        && !moves(second)
    {
        let after_the_first = usize::from(inputs.first().is_some_and(|input| *input == [first]));
        inputs.insert(after_the_first, vec![first, second]);
    }
    if moves(order[0]) {
        inputs.push(vec![order[0]]);
    }
    inputs.push(order.to_vec());
    distinct(inputs)
}

/// Whether a hash of these fields could fill so many places evenly.
fn fills(survey: &Survey, fields: &[usize], places: usize) -> bool {
    hash_scatter(fields.iter().map(|&field| survey.chances[field]).product(), places) <= MAX_SCATTER
}

/// A query gains only from fields at the key's start, so each order starts with some of the queries' fields.
/// The fields that keep rows apart follow.
fn orders(problem: &Problem, survey: &Survey) -> Vec<Vec<usize>> {
    let mut by_weight: Vec<&WeightedQuery> = problem.queries.iter().collect();
    by_weight.sort_by(|a, b| b.weight.total_cmp(&a.weight));

    let mut starts: Vec<Vec<usize>> = by_weight.iter().map(|query| query.fields()).collect();
    starts.extend(by_weight.iter().flat_map(|query| shared_starts(query, &by_weight)));
    starts.extend(by_weight.iter().flat_map(|query| partial_starts(query)));
    starts.extend(survey.identity.iter().map(|&field| vec![field]));
    let queried = problem.queries.iter().flat_map(WeightedQuery::fields);
    let in_play = distinct(queried.chain(survey.identity.iter().copied()));
    if in_play.len() <= FEW_FIELDS {
        starts.extend(arrangements(&in_play));
    }

    let mut orders = Vec::new();
    for start in starts {
        let order = distinct([&start[..], &survey.identity].concat());
        if !order.is_empty() && !orders.contains(&order) {
            orders.push(order);
        }
        if orders.len() == MAX_ORDERS {
            break;
        }
    }
    orders
}

/// Starts that serve this query together with one that fixes more: the fields that both fix, those that only
/// the other does, and then this query's bounded field. It then takes a range for each value of the middle ones.
fn shared_starts(query: &WeightedQuery, all: &[&WeightedQuery]) -> Vec<Vec<usize>> {
    let fixes_more = |other: &&&WeightedQuery| {
        other.fixed.len() > query.fixed.len() && query.fixed.iter().all(|field| other.fixed.contains(field))
    };
    if query.fixed.is_empty() || query.ranged.is_empty() {
        return Vec::new();
    }
    let start = |other: &&WeightedQuery| distinct([&query.fixed[..], &other.fixed, &query.ranged].concat());
    all.iter().filter(fixes_more).map(start).collect()
}

/// Some or all of a query's fixed fields in every order, each with and without a bounded field after them.
fn partial_starts(query: &WeightedQuery) -> Vec<Vec<usize>> {
    let (permuted, rest) = query.fixed.split_at(query.fixed.len().min(PERMUTED_FIELDS));
    let mut starts = Vec::new();
    for mut start in arrangements(permuted) {
        if start.len() == permuted.len() {
            start.extend(rest);
        }
        starts.extend(query.ranged.iter().map(|&ranged| [&start[..], &[ranged]].concat()));
        starts.push(start);
    }
    starts
}

/// Every order of every choice of these fields, the shortest first and the empty one included.
fn arrangements(fields: &[usize]) -> Vec<Vec<usize>> {
    let mut all: Vec<Vec<usize>> = vec![Vec::new()];
    let mut next = 0;
    while let Some(start) = all.get(next).cloned() {
        let unused = fields.iter().filter(|field| !start.contains(field));
        all.extend(unused.map(|&field| [&start[..], &[field]].concat()));
        next += 1;
    }
    all
}
