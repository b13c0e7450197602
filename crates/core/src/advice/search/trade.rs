//! What a proposal gains and gives up, in one sentence.

use super::Kind;
use super::grade::Evenness;
use super::problem::Problem;
use super::shortlist::Pick;
use super::table::{Table, is_fault_of_table};
use crate::advice::judge::{QueryChange, Setback, setbacks, tells_of_hot_writes, tells_of_uneven_rows};
use crate::analysis::balance::EVEN_RATIO;
use crate::base::finding::{Code, Finding};
use crate::base::words::{Arg, Message, advice as say};
use crate::design::Holds;

#[derive(Default)]
struct Trade {
    gains: Vec<Message>,
    losses: Vec<Message>,
}

/// `base` is what the proposal is set beside: the user's design or, with none, the best proposal.
pub(super) fn sentence(problem: &Problem, pick: &Pick, base: Option<&Table>, best_has_two: bool) -> Message {
    let base = base.filter(|_| pick.kind != Kind::Current);
    let mut trade = Trade::default();
    if best_has_two && pick.second.is_none() {
        trade.gains.push(say::one_table());
    }
    trade.on_spread(&pick.table, base);
    trade.on_reads(problem, pick, base);
    match base {
        Some(base) => trade.on_figures(&pick.table, base),
        None if pick.table.judgement.binary => trade.losses.push(say::binary()),
        None => {}
    }
    trade.on_upkeep(problem, pick);

    let list = |items: Vec<Message>| items.into_iter().collect::<Arg>();
    match (trade.gains.is_empty(), trade.losses.is_empty()) {
        (false, true) => say::gains_only(list(trade.gains)),
        (false, false) => say::gains_and_losses(list(trade.gains), list(trade.losses)),
        (true, false) => say::losses_only(list(trade.losses)),
        (true, true) => say::no_difference(),
    }
}

impl Trade {
    fn on_spread(&mut self, table: &Table, base: Option<&Table>) {
        let judgement = &table.judgement;
        let has_no_regions_to_compare = base.is_none_or(|base| base.judgement.regions == 1);
        let is_even = !judgement.is_uneven() && table.ratio() < EVEN_RATIO && table.grades.balance != Evenness::Uneven;
        if has_no_regions_to_compare && is_even {
            let is_calm = judgement.write_share.is_some() && !judgement.is_hot();
            self.gains.push(if is_calm { say::even_and_calm() } else { say::even() });
        }
        let rested_on_values = base.is_some_and(|base| base.grades.balance == Evenness::AsSeen);
        if table.grades.balance == Evenness::AsSeen && !rested_on_values {
            self.losses.push(say::rests_on_values());
        } else if table.grades.balance == Evenness::ByChance && rested_on_values {
            self.gains.push(say::holds_anyway());
        }
    }

    fn on_reads(&mut self, problem: &Problem, pick: &Pick, base: Option<&Table>) {
        let reads = pick.reads();
        for (index, (query, routed)) in problem.queries.iter().zip(&reads).enumerate() {
            let (source, read) = (&query.source, routed.read);
            if read.is_full_scan {
                self.losses.push(say::full_scan(source));
                continue;
            }
            let Some(before) = base.map(|base| base.reads[index]) else {
                if read.cost.ranges > 1.0 {
                    self.losses.push(say::many_ranges(source, read.cost.ranges));
                }
                continue;
            };
            let change = QueryChange { source: source.clone(), before: before.cost, after: read.cost };
            let undone = QueryChange { source: source.clone(), before: read.cost, after: before.cost };
            if before.is_full_scan {
                self.gains.push(say::no_full_scan(source));
            } else if undone.is_notably_dearer() {
                self.gains.push(say::cheaper(source, undone.factor()));
            } else if change.is_notably_dearer() {
                self.losses.push(say::dearer(source, change.factor()));
            } else if read.cost.ranges > before.cost.ranges {
                self.losses.push(say::many_ranges(source, read.cost.ranges));
            }
        }
        if base.is_none() && !reads.is_empty() && reads.iter().all(|routed| !routed.read.is_full_scan) {
            self.gains.push(say::serves_all());
        }
    }

    /// The judge's setbacks are the losses, and those of going back are the gains.
    fn on_figures(&mut self, table: &Table, base: &Table) {
        let was_split = base.judgement.regions > 1;
        for undone in setbacks(&table.judgement, &base.judgement) {
            self.gains.extend(match undone {
                Setback::Ratio(ratio) if was_split => Some(say::evens(ratio.before, ratio.after)),
                Setback::WriteShare(share) if was_split => Some(say::spreads_writes(share.before, share.after)),
                Setback::KeyBytes(bytes) => Some(say::shorter(bytes.after.round() - bytes.before.round())),
                Setback::BinaryKeys => Some(say::readable()),
                Setback::Finding { finding, .. } => mended(&finding, table),
                Setback::Ratio(_) | Setback::WriteShare(_) | Setback::ReadRate(_) | Setback::Query(_) => None,
            });
        }
        for setback in setbacks(&base.judgement, &table.judgement) {
            self.losses.extend(match setback {
                Setback::Ratio(ratio) if was_split => Some(say::less_even(ratio.after, ratio.before)),
                Setback::WriteShare(share) => Some(say::narrows_writes(share.after, share.before)),
                Setback::ReadRate(rate) => Some(say::more_requests(rate.after, rate.before)),
                Setback::KeyBytes(bytes) => Some(say::longer(bytes.after.round() - bytes.before.round())),
                Setback::BinaryKeys => Some(say::binary()),
                Setback::Finding { finding, .. } if is_fault_of_table(&finding) => {
                    Some(say::brings(finding.code.name()))
                }
                Setback::Ratio(_) | Setback::Finding { .. } | Setback::Query(_) => None,
            });
        }
    }

    fn on_upkeep(&mut self, problem: &Problem, pick: &Pick) {
        let moved = if problem.has_whole_keys() { Some(0.0) } else { pick.table.moved };
        match moved {
            Some(moved) if moved > 0.0 => self.losses.push(say::rewrites(moved)),
            Some(_) if pick.kind != Kind::Current => self.gains.push(say::keeps_keys()),
            _ => {}
        }
        if moved.is_some_and(|moved| moved > 0.0) && problem.model.design.table_descriptor().kept_prefix().is_some() {
            self.losses.push(say::prefix_policy());
        }
        self.losses.extend(pick.second.as_ref().map(|second| match second.holds {
            Holds::Key => say::thin_index(second.most_gets.ceil()),
            Holds::Copy => say::written_twice(second.most_gets.ceil()),
        }));
    }
}

/// The gain of being rid of a finding.
fn mended(finding: &Finding, table: &Table) -> Option<Message> {
    let is_gone = table.judgement.findings_like(finding).next().is_none();
    match finding.code {
        Code::KeyCollisions => is_gone.then(say::ends_collisions),
        _ if !is_fault_of_table(finding) => None,
        Code::TooFewRegions | Code::TooManyRegions => Some(say::better_count(table.judgement.regions)),
        // The figures tell of these.
        code if tells_of_uneven_rows(code) || tells_of_hot_writes(code) => None,
        code => is_gone.then(|| say::ends(code.name())),
    }
}
