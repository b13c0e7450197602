//! Ranks the tables that a search has found sound, and keeps the few that someone would adopt.

use super::candidate::State;
use super::grade::{Aim, Evenness, Grades};
use super::problem::Problem;
use super::queries::routed;
use super::steps::Search;
use super::table::Table;
use super::{Advice, Kind, Proposal, Routed, SecondTable, explain, trade};
use crate::base::lists::distinct;
use crate::design::splits::Method;

/// A shorter key alone is worth adopting when it saves this share of a row.
pub(super) const WORTH_SAVING: f64 = 0.1;

/// A proposal before it is put into words.
pub(super) struct Pick {
    pub kind: Kind,
    pub table: Table,
    pub second: Option<SecondTable>,
    /// With a second table, the reads are graded together.
    pub grades: Grades,
}

impl Pick {
    fn alone(kind: Kind, table: &Table) -> Pick {
        Pick { kind, table: table.clone(), second: None, grades: table.grades }
    }

    pub fn reads(&self) -> Vec<Routed> {
        self.second.as_ref().map_or_else(|| routed(&self.table.reads, None), |second| second.reads.clone())
    }

    /// Whether it is the user's design, and `check` has no error or warning for it.
    pub fn is_kept_as_sound(&self) -> bool {
        self.kind == Kind::Current && self.table.judgement.faults().next().is_none()
    }
}

impl Search {
    /// What has been found so far.
    pub fn advice(&self, problem: &Problem) -> Advice {
        let picks = worth_adopting(problem, ranked(self.picks(problem)));
        let mut proposals = Vec::new();
        for (index, pick) in picks.iter().enumerate() {
            let best = (index > 0).then(|| &picks[0].table);
            proposals.push(Proposal {
                kind: pick.kind,
                table: pick.table.clone(),
                second: pick.second.clone(),
                reads: pick.reads(),
                trade: trade::sentence(problem, pick, self.current.as_ref().or(best), picks[0].second.is_some()),
            });
        }
        let is_planned = |state: &State| !matches!(state, State::Unplanned | State::Skipped);
        let considered = self.candidates.iter().filter(|candidate| is_planned(&candidate.state)).count();
        let obstacles = match picks.first() {
            Some(best) if self.is_done() => explain::obstacles(problem, self, best, considered),
            _ => Vec::new(),
        };
        Advice {
            summary: explain::summary(problem, self, &picks),
            obstacles,
            current: self.current.clone(),
            proposals,
            queries: problem.query_sources(),
            considered,
        }
    }

    fn picks(&self, problem: &Problem) -> Vec<Pick> {
        let mut places: Vec<usize> = (0..self.candidates.len()).collect();
        places.retain(|&index| self.candidates[index].kind < Kind::NewKey);
        let aims = [Aim::Reads, Aim::Balance, Aim::Writes, Aim::Bytes];
        places.extend(aims.into_iter().filter_map(|aim| self.best_new_key(aim, |each| each.table().is_some())));
        places.extend(self.text_form());

        let mut picks = Vec::new();
        for candidate in distinct(places).into_iter().map(|index| &self.candidates[index]) {
            picks.extend(candidate.table().map(|table| Pick::alone(candidate.kind, table)));
        }
        picks.extend(self.two_tables(problem));
        if picks.is_empty() && self.is_done() {
            picks.extend(self.reference.as_ref().map(|nearest| Pick::alone(self.kind_of(problem, nearest), nearest)));
        }
        picks
    }

    /// What a table changes, when it was not made as any kind of proposal.
    fn kind_of(&self, problem: &Problem, table: &Table) -> Kind {
        let splits = |table: &Table| (table.method, table.judgement.regions);
        if problem.has_whole_keys() {
            Kind::NewSplits
        } else if table.moved != Some(0.0) {
            Kind::NewKey
        } else if table.method != Method::Fitted && self.current.as_ref().map(splits) == Some(splits(table)) {
            Kind::Current
        } else {
            Kind::NewSplits
        }
    }

    fn two_tables(&self, problem: &Problem) -> Option<Pick> {
        let pair = self.best_pair(problem, false)?;
        let table = self.candidates[pair.first].table()?.clone();
        let second = SecondTable::new(problem, &table, self.candidates[pair.second].table()?.clone())?;
        let grades = Grades { reads: pair.reads, ..table.grades };
        Some(Pick { kind: Kind::TwoTables, table, second: Some(second), grades })
    }
}

/// What proposals are ranked by, in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ProposalRank {
    /// A design that `check` finds sound is kept.
    needs_a_change: bool,
    full_scans: u32,
    fails_a_query: bool,
    /// Reads count only from several times the cheapest.
    dear_reads: u32,
    is_barely_even: bool,
    writes: u32,
    /// The smaller change is the better. A key's text form ranks with it, and is listed after it.
    change: Kind,
    reads: u32,
    balance: Evenness,
}

fn ranked(mut picks: Vec<Pick>) -> Vec<Pick> {
    let Some(cheapest) = picks.iter().map(|pick| pick.grades.reads).min() else { return picks };
    picks.sort_by_key(|pick| {
        let grades = &pick.grades;
        ProposalRank {
            needs_a_change: !pick.is_kept_as_sound(),
            full_scans: grades.reads.full_scans,
            fails_a_query: grades.reads.fails_a_query,
            dear_reads: grades.reads.cost.max(cheapest.cost + 1),
            is_barely_even: grades.balance >= Evenness::Barely,
            writes: grades.writes,
            change: if pick.kind == Kind::TextKey { Kind::NewKey } else { pick.kind },
            reads: grades.reads.cost,
            balance: grades.balance,
        }
    });
    picks
}

/// Keeps the best, and each later one that reads about as well and has an advantage over all before it.
fn worth_adopting(problem: &Problem, ranked: Vec<Pick>) -> Vec<Pick> {
    let mut kept: Vec<Pick> = Vec::new();
    for pick in ranked {
        let singles: Vec<&Pick> = kept.iter().filter(|earlier| earlier.second.is_none()).collect();
        let is_worth_it = match pick.kind {
            _ if kept.is_empty() => true,
            // It has a fault that an earlier proposal mends.
            Kind::Current => false,
            Kind::TwoTables => true,
            Kind::TextKey if singles.iter().all(|earlier| earlier.kind != Kind::NewKey) => false,
            Kind::NewSplits | Kind::EditedKey | Kind::NewKey | Kind::TextKey => {
                // Someone whose rows are already written may well bear slow reads to keep their keys.
                let reads_suffice = pick.kind == Kind::NewSplits
                    || singles.first().is_none_or(|best| reads_about_as_well(&pick.grades, &best.grades));
                reads_suffice && singles.iter().all(|earlier| has_advantage(problem, &pick, earlier))
            }
        };
        if is_worth_it {
            kept.push(pick);
        }
    }
    kept
}

fn reads_about_as_well(own: &Grades, best: &Grades) -> bool {
    let (own, best) = (&own.reads, &best.reads);
    let fails_no_more = own.full_scans <= best.full_scans && own.fails_a_query <= best.fails_a_query;
    // Within two grades, and in quarters of a grade for each query.
    fails_no_more && own.cost <= best.cost + 1 && own.each_cost <= best.each_cost + 4
}

fn has_advantage(problem: &Problem, pick: &Pick, other: &Pick) -> bool {
    let (own, theirs) = (&pick.grades, &other.grades);
    let is_smaller_change = pick.kind <= Kind::EditedKey && pick.kind < other.kind;
    let reads_better = own.reads.beats(&theirs.reads);
    // Nobody rewrites keys that lie evenly, merely so that a hash should keep them so.
    let is_even_enough = other.kind <= Kind::NewSplits && theirs.balance <= Evenness::AsSeen;
    let spreads_better = own.balance < theirs.balance && !is_even_enough || own.writes < theirs.writes;
    let is_shorter = saved_share(problem, &other.table, &pick.table) >= WORTH_SAVING;
    let is_more_readable = other.table.judgement.binary && !pick.table.judgement.binary;
    is_smaller_change || reads_better || spreads_better || is_shorter || is_more_readable
}

/// The share of a row that the shorter key saves. Every cell repeats its key.
pub(super) fn saved_share(problem: &Problem, longer: &Table, shorter: &Table) -> f64 {
    let cells = problem.model.design.table.columns.len().max(1);
    (longer.key_bytes() - shorter.key_bytes()) * cells as f64 / problem.model.row_size as f64
}
