//! What the rows tell of the fields: how varied each is, and which of them tell rows apart.

use super::layout::Layout;
use super::problem::Problem;
use crate::advice::keys::repeat_chances;
use crate::analysis::balance;
use crate::design::Member;
use crate::key::fields::Field;
use crate::key::rewrite::Style;

/// How many fields are tried as tie-breakers.
const MAX_TIE_BREAKERS: usize = 8;
/// An expected loss under this rounds to no row at all.
const NO_ROW: f64 = 0.5;

pub(super) struct Survey {
    /// For each field, the chance that two rows agree in it.
    pub chances: Vec<f64>,
    /// The fields that every new key holds: those of the user's key, then any that keep rows apart.
    pub identity: Vec<usize>,
}

impl Survey {
    pub fn new(problem: &Problem) -> Survey {
        let chances = repeat_chances(problem.scenario, &problem.fields, &problem.drawn);
        let mut by_variety: Vec<usize> = (0..problem.fields.len()).collect();
        by_variety.sort_by(|&a, &b| chances[a].total_cmp(&chances[b]));
        if let Some(entity) = &problem.model.design.entity {
            // A key that holds more than its entity would give one entity several rows.
            let members = |wanted: &dyn Fn(&Member) -> bool| -> Vec<usize> {
                (0..chances.len()).filter(|&field| entity.member(&problem.fields[field]).is_some_and(wanted)).collect()
            };
            let identity = [entity.whole_fields(&problem.fields), members(&|member| member.period.is_some())].concat();
            return Survey { chances, identity };
        }
        let start = match problem.own_key() {
            Some(key) if !key.used_fields().is_empty() => key.used_fields(),
            _ => starting_fields(&problem.fields, &by_variety),
        };
        Survey { chances, identity: with_tie_breakers(problem, start, &by_variety) }
    }
}

/// A field that is unique by its type. Any other may repeat more in the real table than in these rows,
/// so failing that it is the most varied field and the time.
fn starting_fields(fields: &[Field], by_variety: &[usize]) -> Vec<usize> {
    let most_varied =
        |is_wanted: fn(&Field) -> bool| by_variety.iter().copied().find(|&field| is_wanted(&fields[field]));
    if let Some(unique) = most_varied(Field::is_unique) {
        return vec![unique];
    }
    let steady = most_varied(|field| !field.moves_with_time());
    steady.into_iter().chain(most_varied(Field::moves_with_time)).collect()
}

/// Adds fields, the most varied first, for as long as rows would overwrite one another.
fn with_tie_breakers(problem: &Problem, mut identity: Vec<usize>, by_variety: &[usize]) -> Vec<usize> {
    let others: Vec<usize> = by_variety.iter().copied().filter(|field| !identity.contains(field)).collect();
    let mut lost = lost_rows(problem, &identity);
    for field in others.into_iter().take(MAX_TIE_BREAKERS) {
        if lost < NO_ROW {
            break;
        }
        let lost_with_it = lost_rows(problem, &[&identity[..], &[field]].concat());
        if lost_with_it < lost {
            identity.push(field);
            lost = lost_with_it;
        }
    }
    identity
}

/// The rows that a key of these fields loses to collisions: all of them, if it makes no key.
fn lost_rows(problem: &Problem, fields: &[usize]) -> f64 {
    let key = Layout::new(problem, Style::Binary).body(fields).source();
    let lost = problem.unsplit(problem.scenario, Some(&key)).ok().and_then(|keyed| balance::lost_rows(&keyed));
    lost.unwrap_or(f64::INFINITY)
}
