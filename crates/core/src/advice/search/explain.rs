//! The advice in words: how the user's design stands, and what even the best proposal cannot do.

use super::Kind;
use super::problem::Problem;
use super::shortlist::{Pick, WORTH_SAVING, saved_share};
use super::steps::Search;
use super::table::Table;
use crate::advice::judge::{tells_of_hot_writes, tells_of_uneven_rows};
use crate::advice::keys::more_variety;
use crate::analysis::balance::EVEN_RATIO;
use crate::base::finding::Code;
use crate::base::words::balance::sentences;
use crate::base::words::{Message, advice as say};
use crate::design::splits::Method;

impl Kind {
    pub fn title(self) -> Message {
        match self {
            Kind::Current => say::current(),
            Kind::NewSplits => say::new_splits(),
            Kind::EditedKey => say::edited_key(),
            Kind::NewKey => say::new_key(),
            Kind::TextKey => say::text_key(),
            Kind::TwoTables => say::two_tables(),
        }
    }
}

pub struct TableFigure {
    pub label: Message,
    pub value: Message,
    pub is_fault: bool,
}

impl Table {
    /// Always the same ones, in the same order.
    pub fn figures(&self) -> Vec<TableFigure> {
        let judgement = &self.judgement;
        let figure = |label, value, is_fault| TableFigure { label, value, is_fault };
        let write_share = judgement.write_share.map_or_else(say::unknown, say::busiest_value);
        vec![
            figure(
                say::splits(),
                say::splits_value(method_name(self.method), judgement.regions),
                judgement.regions == 1,
            ),
            figure(say::fullest(), say::fullest_value(self.ratio()), judgement.is_uneven()),
            figure(say::busiest(), write_share, judgement.is_hot()),
            figure(say::key_length(), say::key_length_value(self.key_bytes().round()), false),
        ]
    }
}

pub(super) fn summary(problem: &Problem, search: &Search, picks: &[Pick]) -> Message {
    let Some(best) = picks.first() else {
        return if search.is_done() { say::no_keys() } else { say::nothing_yet() };
    };
    if !search.is_done() {
        return say::best_so_far();
    }
    let judgement = &best.table.judgement;
    if judgement.is_uneven() || judgement.is_hot() || judgement.regions < 2 {
        return say::nothing_sound();
    }
    let has_faults = judgement.faults().next().is_some();
    match best.kind {
        Kind::Current if !best.is_kept_as_sound() => say::kept_with_faults(),
        Kind::Current => sound_as_it_is(problem, best, &picks[1..]),
        Kind::NewSplits if has_faults => say::splits_mend_in_part(),
        Kind::NewSplits => say::splits_mend(),
        Kind::EditedKey if has_faults => say::edit_mends_in_part(),
        Kind::EditedKey => say::edit_mends(),
        Kind::TwoTables => say::needs_two_tables(),
        Kind::NewKey | Kind::TextKey if search.current.is_none() => say::best_for_fields(),
        Kind::NewKey | Kind::TextKey => say::new_key_is_better(),
    }
}

fn sound_as_it_is(problem: &Problem, current: &Pick, others: &[Pick]) -> Message {
    let reads_better = |other: &Pick| other.grades.reads.beats(&current.grades.reads);
    let saving = others.iter().map(|other| saved_share(problem, &current.table, &other.table)).fold(0.0, f64::max);
    let spreads_better =
        |other: &Pick| other.grades.balance < current.grades.balance || other.grades.writes < current.grades.writes;
    if others.iter().any(reads_better) {
        say::sound_but_slower()
    } else if saving >= WORTH_SAVING {
        say::good_but_long(saving)
    } else if others.iter().any(spreads_better) {
        say::sound_but_less_even()
    } else {
        say::as_good_as_any()
    }
}

pub(super) fn obstacles(problem: &Problem, search: &Search, best: &Pick, considered: usize) -> Vec<Message> {
    let mut obstacles = Vec::new();
    if problem.has_whole_keys() {
        obstacles.push(say::whole_keys());
    }
    obstacles.extend(on_spread(problem, &best.table));
    for fault in best.table.faults() {
        match fault.code {
            Code::KeyCollisions => obstacles.push(say::not_unique(fault.message.clone())),
            code if tells_of_uneven_rows(code) || tells_of_hot_writes(code) => {}
            _ => obstacles.push(fault.message.clone()),
        }
    }
    obstacles.extend(on_queries(problem, search, best));
    let of_second_tables = best.table.judgement.faults().filter(|fault| fault.index.is_some());
    obstacles.extend(of_second_tables.map(|fault| fault.message.clone()));
    if search.stopped_early {
        obstacles.push(say::stopped_early(considered));
    }
    obstacles
}

fn on_spread(problem: &Problem, table: &Table) -> Vec<Message> {
    let judgement = &table.judgement;
    let mut obstacles = Vec::new();
    let lacks_keys_to_fit =
        table.method == Method::Fitted && table.expected_ratio.is_some() && judgement.regions < problem.regions;
    let has_empty_regions = judgement.findings.iter().any(|finding| tells_of_uneven_rows(finding.code));
    if judgement.is_uneven() || lacks_keys_to_fit {
        let ratio = table.ratio() * problem.regions as f64 / judgement.regions as f64;
        obstacles.push(say::too_few_keys(problem.regions, ratio));
    } else if let Some(expected) = table.expected_ratio.filter(|&expected| expected >= EVEN_RATIO) {
        obstacles.push(say::too_few_rows_to_fit(judgement.regions, expected));
    } else if table.ratio() >= EVEN_RATIO && !has_empty_regions {
        obstacles.push(say::within_noise(table.ratio()));
    }
    if let Some(share) = judgement.write_share.filter(|_| judgement.is_hot()) {
        obstacles.push(sentences(say::too_few_writers(share), more_variety(&problem.model.design)));
    }
    obstacles
}

fn on_queries(problem: &Problem, search: &Search, best: &Pick) -> Vec<Message> {
    let mut obstacles = Vec::new();
    for (index, (query, routed)) in problem.queries.iter().zip(best.reads()).enumerate() {
        let mut tried = search.candidates.iter().filter_map(|candidate| candidate.reads.get(index));
        let table = best.second.as_ref().filter(|_| routed.in_second).map_or(&best.table, |second| &second.table);
        let fault = table.judgement.faults().find(|fault| fault.query == Some(query.index));
        if !routed.read.is_full_scan {
            obstacles.extend(fault.map(|fault| fault.message.clone()));
        } else if search.stopped_early || tried.any(|read| !read.is_full_scan) {
            obstacles.push(say::needs_own_table(&query.source));
        } else {
            obstacles.push(say::never_narrowed(&query.source));
        }
    }
    obstacles
}

fn method_name(method: Method) -> Message {
    match method {
        Method::None => say::by_none(),
        Method::Hex => say::by_hex(),
        Method::Decimal => say::by_decimal(),
        Method::Uniform => say::by_uniform(),
        Method::Range => say::by_range(),
        Method::Manual => say::by_manual(),
        Method::Buckets => say::by_buckets(),
        Method::Fitted => say::by_fitted(),
    }
}
